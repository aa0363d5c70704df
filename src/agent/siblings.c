#include "agent/siblings.h"

#include <dlfcn.h>

#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"

enum {
	/* It also ends a circle. */
	MAX_DEPTH = 8
};

/*
 * The JDK's native method that opens a library takes up to five objects and booleans, and each has
 * a register or a stack slot of its own.
 */
typedef jboolean load_fn(JNIEnv *env, jobject self, void *a, void *b, void *c, void *d, void *e);

/* A native method has no other way to find this. */
static struct {
	const struct lookup *lookup;
	load_fn *load;
	bool name_is_second;
} state;

static char *find_sibling(const char *name)
{
	const struct strings *directories = &state.lookup->directories;

	for (size_t i = 0; !strchr(name, '/') && i < directories->count; i++) {
		_cleanup_free_ char *path = path_join(directories->items[i], name);

		if (path && file_exists(path))
			return TAKE_PTR(path);
	}
	return NULL;
}

/* Once a library is loaded, ld.so finds it by its soname. What fails here, the JDK will report. */
static void load_needs(const char *path, unsigned depth)
{
	_cleanup_strings_ struct strings needs = { 0 };
	struct cause cause;

	if (depth == MAX_DEPTH || elf_needs_read(path, &needs, NULL, &cause) < 0)
		return;
	for (size_t i = 0; i < needs.count; i++) {
		_cleanup_free_ char *sibling = find_sibling(needs.items[i]);

		if (!sibling || dlopen(needs.items[i], RTLD_LAZY | RTLD_NOLOAD))
			continue;
		load_needs(sibling, depth + 1);
		dlopen(sibling, RTLD_LAZY);
	}
}

/* The JDK has resolved links, so the file may lie elsewhere than its name in the directory. */
static bool is_in_ext_directory(const char *path)
{
	_cleanup_free_ char *directory = path_directory(path);
	_cleanup_free_ char *sibling = find_sibling(path_name(path));

	return sibling || (directory && strings_contain(&state.lookup->directories, directory));
}

static jboolean load_with_siblings(JNIEnv *env, jobject self, void *a, void *b, void *c, void *d,
				   void *e)
{
	_cleanup_buffer_ struct buffer path = { 0 };

	if (!java_text(env, state.name_is_second ? b : a, &path))
		return JNI_FALSE;
	if (is_in_ext_directory(buffer_text(&path)))
		load_needs(buffer_text(&path), 0);
	return state.load(env, self, a, b, c, d, e);
}

void JNICALL siblings_bind_method(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jmethodID method,
				  void *address, void **new_address)
{
	static const char *const loaders[] = {
		"Java_java_lang_ClassLoader_00024NativeLibrary_load0",
		"Java_jdk_internal_loader_NativeLibraries_load"
	};
	load_fn *replacement = load_with_siblings;
	Dl_info symbol;

	(void)jvmti, (void)env, (void)thread, (void)method;
	/* The method may be bound before JVMTI can tell its name. */
	if (state.load || !dladdr(address, &symbol) || !symbol.dli_sname)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(loaders); i++) {
		if (!streq(symbol.dli_sname, loaders[i]))
			continue;
		state.name_is_second = i > 0;
		memcpy(&state.load, &address, sizeof(address));
		memcpy(new_address, &replacement, sizeof(address));
	}
}

void siblings_install(jvmtiEnv *jvmti, const struct lookup *lookup)
{
	state.lookup = lookup;
	(*jvmti)->AddCapabilities(
		jvmti, &(jvmtiCapabilities){ .can_generate_native_method_bind_events = 1 });
	(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND,
					   NULL);
}
