#include "agent/subclass.h"

#include "format/classfile.h"
#include "java/release.h"

#define UNSAFE_CLASS "jdk/internal/misc/Unsafe"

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

/*
 * Fields are set through Unsafe, since from JDK 26 on the JVM warns of JNI code that sets a final
 * one.
 */
struct field_copier {
	JNIEnv *env;
	jobject from, to;
	jobject unsafe;
	jmethodID offset_of, get_byte, put_byte, put_reference;
};

static bool bind_unsafe(struct field_copier *copier, unsigned release)
{
	struct binder binder = { .env = copier->env };
	jclass class = bind_class(&binder, UNSAFE_CLASS);
	jmethodID get = bind_static(&binder, class, "getUnsafe", "()L" UNSAFE_CLASS ";");

	copier->offset_of =
		bind_method(&binder, class, "objectFieldOffset", "(" JAVA_CLASS JAVA_STRING ")J");
	copier->get_byte = bind_method(&binder, class, "getByte", "(" JAVA_OBJECT "J)B");
	copier->put_byte = bind_method(&binder, class, "putByte", "(" JAVA_OBJECT "JB)V");
	copier->put_reference =
		bind_method(&binder, class,
			    release_has(release, UNSAFE_REFERENCES) ? "putReference" : "putObject",
			    "(" JAVA_OBJECT "J" JAVA_OBJECT ")V");
	copier->unsafe = binder.missing ? NULL : java_call_static(copier->env, class, get);
	return copier->unsafe != NULL;
}

static void copy_primitive(const struct field_copier *copier, jlong offset, char type)
{
	const jlong end = offset + (strchr("ZB", type)   ? 1
				    : strchr("CS", type) ? 2
				    : strchr("IF", type) ? 4
							 : 8);
	JNIEnv *env = copier->env;

	for (; offset < end && !java_threw(env); offset++) {
		jbyte byte = (*env)->CallByteMethod(env, copier->unsafe, copier->get_byte,
						    copier->from, offset);

		if (!java_threw(env))
			(*env)->CallVoidMethod(env, copier->unsafe, copier->put_byte, copier->to,
					       offset, byte);
	}
}

static bool copy_field(jvmtiEnv *jvmti, const struct field_copier *copier, jclass class,
		       jfieldID field)
{
	JNIEnv *env = copier->env;
	TOOL_MEMORY(name, jvmti);
	TOOL_MEMORY(type, jvmti);
	jstring java_name;
	jlong offset;
	jint flags;

	if ((*jvmti)->GetFieldModifiers(jvmti, class, field, &flags) != JVMTI_ERROR_NONE ||
	    (*jvmti)->GetFieldName(jvmti, class, field, &name.text, &type.text, NULL) !=
		    JVMTI_ERROR_NONE)
		return false;
	if (flags & ACCESS_STATIC)
		return true;

	java_name = (*env)->NewStringUTF(env, name.text);
	offset = java_name ? (*env)->CallLongMethod(env, copier->unsafe, copier->offset_of, class,
						    java_name)
			   : 0;
	if (java_threw(env))
		return false;
	if (strchr("L[", type.text[0]))
		(*env)->CallVoidMethod(env, copier->unsafe, copier->put_reference, copier->to,
				       offset, (*env)->GetObjectField(env, copier->from, field));
	else
		copy_primitive(copier, offset, type.text[0]);
	return !java_threw(env);
}

jobject subclass_adopt(jvmtiEnv *jvmti, JNIEnv *env, unsigned release, jclass subclass,
		       jobject original)
{
	TOOL_MEMORY(list, jvmti);
	jclass parent = (*env)->GetObjectClass(env, original);
	struct field_copier copier = { env, original, .to = (*env)->AllocObject(env, subclass) };
	jint count;

	if (!copier.to || !bind_unsafe(&copier, release) ||
	    (*jvmti)->GetClassFields(jvmti, parent, &count, &list.fields) != JVMTI_ERROR_NONE)
		return NULL;
	for (jint i = 0; i < count; i++)
		if (!copy_field(jvmti, &copier, parent, list.fields[i]))
			return NULL;
	return copier.to;
}
