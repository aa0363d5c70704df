#include "agent/natives.h"

#include <dlfcn.h>

#include "agent/stub.h"
#include "base/text.h"
#include "format/classfile.h"
#include "format/elf.h"
#include "format/mangle.h"
#include "java/release.h"

/* The JVM's events and a native method have no other way to find this. */
static struct {
	jvmtiEnv *jvmti;
	struct lookup *lookup;
	jclass loader_class, reflection_class;
	jmethodID find_native, load;
	jmethodID check_access; /* NULL where there are no native-access rules */
	jobject runtime;
} state;

/* The method that is being called for the first time. */
struct native {
	JNIEnv *env;
	jclass class;
	jobject loader;
	jstring java_name;
	struct buffer class_name;
	struct buffer symbols[2]; /* without the signature, and with it */
};

/* What a library that provides the class has for the method. */
enum offer {
	OFFERS_OTHERS,
	OFFERS_UNKNOWN, /* it exports nothing of the class, so JNI_OnLoad may register it */
	OFFERS_METHOD,
	OFFERS_SECOND_COPY, /* of a library that the class has already */
};

static void native_release(struct native *native)
{
	buffer_release(&native->class_name);
	buffer_release(&native->symbols[0]);
	buffer_release(&native->symbols[1]);
}

static bool name_class(jclass class, struct buffer *name)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	TOOL_MEMORY(type, state.jvmti);

	if ((*state.jvmti)->GetClassSignature(state.jvmti, class, &type.text, NULL) !=
	    JVMTI_ERROR_NONE)
		return false;
	utf8_append_modified(&text, span_slice(span_of(type.text), 1, strlen(type.text) - 1));
	class_name_append(name, buffer_span(&text));
	return !text.failed && !name->failed;
}

/* Searches the libraries that the class's loader has, as the JVM would. */
static void *find_loaded(const struct native *native, const char *symbol)
{
	JNIEnv *env = native->env;
	jstring name = java_threw(env) ? NULL : (*env)->NewStringUTF(env, symbol);
	jlong address;

	if (!name)
		return NULL;
	if (state.check_access)
		address = (*env)->CallStaticLongMethod(env, state.loader_class, state.find_native,
						       native->loader, native->class, name,
						       native->java_name);
	else
		address = (*env)->CallStaticLongMethod(env, state.loader_class, state.find_native,
						       native->loader, name);
	(*env)->DeleteLocalRef(env, name);
	return java_threw(env) ? NULL : (void *)(uintptr_t)address; // NOLINT(*-no-int-to-ptr)
}

static enum offer examine(const struct native *native, const char *path)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_elf_ struct elf_library elf = { 0 };
	_cleanup_buffer_ struct buffer class = { 0 };
	enum offer offer = OFFERS_UNKNOWN;
	struct cause cause;
	struct elf_walk walk = { &elf, &cause, .error = 0 };
	bool loaded = false;

	if (file_open(path, &file) < 0 || elf_library_open(&elf, &file, &cause) < 0)
		return OFFERS_OTHERS;
	while (elf_next_export(&walk)) {
		if (!demangle_jni(walk.export.name, &class) ||
		    !span_equal(buffer_span(&class), buffer_span(&native->class_name)))
			continue;
		loaded = loaded || find_loaded(native, walk.export.name);
		if (streq(walk.export.name, buffer_text(&native->symbols[0])) ||
		    streq(walk.export.name, buffer_text(&native->symbols[1])))
			offer = OFFERS_METHOD;
		else if (offer == OFFERS_UNKNOWN)
			offer = OFFERS_OTHERS;
	}
	return loaded && offer == OFFERS_METHOD ? OFFERS_SECOND_COPY : offer;
}

/* The path and a preference are the user's choice, but the order of two names is no one's. */
static bool are_variants(const struct recorded_file *a, const struct recorded_file *b)
{
	return !a->preferred && a->rank >> 32 == b->rank >> 32 &&
	       !identity_equal(&a->identity, &b->identity);
}

/* The library to load, or NULL. */
static const char *choose_library(const struct native *native)
{
	_cleanup_providers_ struct providers found = { 0 };
	const struct recorded_file *chosen = NULL;

	if (!java_succeeded(native->env,
			    lookup_natives(state.lookup, buffer_text(&native->class_name), &found)))
		return NULL;

	for (size_t i = 0; i < found.count; i++) {
		const struct recorded_file *file = found.items[i].file;
		enum offer offer;

		if (chosen && !are_variants(chosen, file))
			continue;
		if (!chosen && !lookup_unchanged(state.lookup, file))
			return NULL;
		offer = examine(native, file->path);
		if (offer == OFFERS_OTHERS)
			continue;
		if (offer == OFFERS_SECOND_COPY)
			return NULL;
		if (chosen)
			log_warning(
				state.lookup->ctx,
				"%s: loading %s, though %s differs and would do too; remove one, or"
				" load the right one first",
				buffer_text(&native->class_name), chosen->path, file->path);
		else
			chosen = file;
	}
	return chosen ? chosen->path : NULL;
}

/* Does what System.load() in the class itself would. Returns the method's address, or NULL. */
static void *load_library(const struct native *native, const char *path)
{
	JNIEnv *env = native->env;
	jstring name = java_file_name(env, path);
	void *address = NULL;
	void *handle;

	if (name && state.check_access)
		(*env)->CallStaticVoidMethod(env, state.reflection_class, state.check_access,
					     native->class, native->class, native->java_name,
					     JNI_TRUE);
	if (!java_threw(env))
		(*env)->CallVoidMethod(env, state.runtime, state.load, native->class, name);

	/* The loader would not know the library yet if its JNI_OnLoad led here. */
	handle = java_threw(env) ? NULL : dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
	for (size_t i = 0; handle && !address && i < ARRAY_SIZE(native->symbols); i++)
		address = dlsym(handle, buffer_text(&native->symbols[i]));
	if (handle)
		dlclose(handle);
	return address;
}

static void *find_address(const struct native *native)
{
	void *address = find_loaded(native, buffer_text(&native->symbols[0]));
	const char *path;

	if (!address)
		address = find_loaded(native, buffer_text(&native->symbols[1]));
	if (address || java_threw(native->env))
		return address;
	path = choose_library(native);
	return path ? load_library(native, path) : NULL;
}

static void resolve(JNIEnv *env, jmethodID method)
{
	_cleanup_(native_release) struct native native = { .env = env };
	jvmtiEnv *jvmti = state.jvmti;
	TOOL_MEMORY(owner, jvmti);
	TOOL_MEMORY(name, jvmti);
	TOOL_MEMORY(type, jvmti);
	void *address;

	(*jvmti)->GetMethodDeclaringClass(jvmti, method, &native.class);
	(*jvmti)->GetClassLoader(jvmti, native.class, &native.loader);
	(*jvmti)->GetClassSignature(jvmti, native.class, &owner.text, NULL);
	(*jvmti)->GetMethodName(jvmti, method, &name.text, &type.text, NULL);
	if (!owner.text || !name.text || !name_class(native.class, &native.class_name))
		return;

	native.java_name = (*env)->NewStringUTF(env, name.text);
	mangle_jni(&native.symbols[0], owner.text, name.text, NULL);
	mangle_jni(&native.symbols[1], owner.text, name.text, type.text);
	address =
		native.symbols[0].failed || native.symbols[1].failed ? NULL : find_address(&native);
	if (address)
		(*env)->RegisterNatives(env, native.class,
					&(JNINativeMethod){ name.text, type.text, address }, 1);
}

static bool has_library(jclass class)
{
	_cleanup_providers_ struct providers found = { 0 };
	_cleanup_buffer_ struct buffer name = { 0 };

	return name_class(class, &name) &&
	       lookup_natives(state.lookup, buffer_text(&name), &found) >= 0 && found.count > 0;
}

void JNICALL natives_prepare_class(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass class)
{
	TOOL_MEMORY(list, jvmti);
	jobject loader = NULL;
	jint count = 0;

	(void)thread;
	(*jvmti)->GetClassLoader(jvmti, class, &loader);
	if (!loader || !has_library(class))
		return;

	(*jvmti)->GetClassMethods(jvmti, class, &count, &list.methods);
	for (jint i = 0; i < count; i++) {
		jboolean is_native = JNI_FALSE;

		(*jvmti)->IsMethodNative(jvmti, list.methods[i], &is_native);
		/* A method without a stub is left to the JVM. */
		if (is_native && stub_register(jvmti, env, class, list.methods[i], resolve) < 0)
			(*env)->ExceptionClear(env);
	}
}

const char *natives_install(jvmtiEnv *jvmti, JNIEnv *env, struct lookup *lookup)
{
	bool restricted = release_has(lookup->release, NATIVE_ACCESS_RULES);
	struct binder binder = { .env = env };
	jclass runtime = bind_class(&binder, "java/lang/Runtime");
	jmethodID get_runtime =
		bind_static(&binder, runtime, "getRuntime", "()Ljava/lang/Runtime;");

	state.jvmti = jvmti;
	state.lookup = lookup;
	state.load = bind_method(&binder, runtime, "load0", "(" JAVA_CLASS JAVA_STRING ")V");
	state.loader_class = bind_class(&binder, "java/lang/ClassLoader");
	state.find_native =
		bind_static(&binder, state.loader_class, "findNative",
			    restricted ? "(" JAVA_LOADER JAVA_CLASS JAVA_STRING JAVA_STRING ")J"
				       : "(" JAVA_LOADER JAVA_STRING ")J");
	if (restricted) {
		state.reflection_class = bind_class(&binder, "jdk/internal/reflect/Reflection");
		state.check_access =
			bind_static(&binder, state.reflection_class, "ensureNativeAccess",
				    "(" JAVA_CLASS JAVA_CLASS JAVA_STRING "Z)V");
	}
	if (!binder.missing)
		state.runtime =
			(*env)->NewGlobalRef(env, java_call_static(env, runtime, get_runtime));
	return binder.missing;
}
