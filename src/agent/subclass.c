#include "agent/subclass.h"

#include "format/classfile.h"

/* The constants are the two names, the two classes, and then each method's name and type. */
enum {
	JAVA_11 = 55,
	OWN_CLASS = 3,
	PARENT_CLASS = 4,
	FIRST_METHOD = 5,
};

static void add_u16(struct buffer *out, size_t value)
{
	buffer_append_be(out, value, 2);
}

static void add_text(struct buffer *out, const char *text)
{
	buffer_append_byte(out, POOL_UTF8);
	add_u16(out, strlen(text));
	buffer_append(out, span_of(text));
}

jclass subclass_define(JNIEnv *env, const char *name, const char *parent,
		       const struct method *methods, size_t count)
{
	_cleanup_buffer_ struct buffer out = { 0 };

	buffer_append_be(&out, 0xcafebabe, 4);
	buffer_append_be(&out, JAVA_11, 4);
	add_u16(&out, FIRST_METHOD + 2 * count);
	add_text(&out, name);
	add_text(&out, parent);
	for (size_t text = 1; text <= 2; text++) {
		buffer_append_byte(&out, POOL_CLASS);
		add_u16(&out, text);
	}
	for (size_t i = 0; i < count; i++) {
		add_text(&out, methods[i].name);
		add_text(&out, methods[i].signature);
	}

	add_u16(&out, ACCESS_FINAL);
	add_u16(&out, OWN_CLASS);
	add_u16(&out, PARENT_CLASS);
	add_u16(&out, 0); /* interfaces */
	add_u16(&out, 0); /* fields */
	add_u16(&out, count);
	for (size_t i = 0; i < count; i++) {
		add_u16(&out, ACCESS_PUBLIC | ACCESS_NATIVE);
		add_u16(&out, FIRST_METHOD + 2 * i);
		add_u16(&out, FIRST_METHOD + 2 * i + 1);
		add_u16(&out, 0); /* attributes */
	}
	add_u16(&out, 0); /* attributes */
	if (out.failed)
		return NULL;

	return (*env)->DefineClass(env, name, NULL, (const jbyte *)out.data, (jsize)out.size);
}

static bool copy_field(jvmtiEnv *jvmti, JNIEnv *env, jclass class, jfieldID field, jobject from,
		       jobject to)
{
	TOOL_MEMORY(type, jvmti);
	jint flags;

	if ((*jvmti)->GetFieldModifiers(jvmti, class, field, &flags) != JVMTI_ERROR_NONE ||
	    (*jvmti)->GetFieldName(jvmti, class, field, NULL, &type.text, NULL) != JVMTI_ERROR_NONE)
		return false;
	if (flags & ACCESS_STATIC)
		return true;

	if (type.text[0] == 'Z')
		(*env)->SetBooleanField(env, to, field, (*env)->GetBooleanField(env, from, field));
	else if (strchr("L[", type.text[0]))
		(*env)->SetObjectField(env, to, field, (*env)->GetObjectField(env, from, field));
	else
		return false;
	return true;
}

jobject subclass_adopt(jvmtiEnv *jvmti, JNIEnv *env, jclass subclass, jobject original)
{
	TOOL_MEMORY(list, jvmti);
	jclass parent = (*env)->GetObjectClass(env, original);
	jobject copy = (*env)->AllocObject(env, subclass);
	jint count;

	if (!copy ||
	    (*jvmti)->GetClassFields(jvmti, parent, &count, &list.fields) != JVMTI_ERROR_NONE)
		return NULL;
	for (jint i = 0; i < count; i++)
		if (!copy_field(jvmti, env, parent, list.fields[i], original, copy))
			return NULL;
	return copy;
}
