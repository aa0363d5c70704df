#include "agent/class-path.h"

#include "agent/jars.h"
#include "agent/subclass.h"
#include "java/release.h"

#define RESOURCE "Ljdk/internal/loader/Resource;"

enum question {
	CLASS_FILE,
	ONE_URL,
	ALL_URLS,
	QUESTION_COUNT,
};

/* A JVM has one application class loader, and a native method has no other way to find this. */
static struct {
	jvmtiEnv *jvmti;
	struct lookup *lookup;
	struct jars jars;
	jmethodID of_class_path[QUESTION_COUNT];
	jmethodID of_jar[ALL_URLS];
	jmethodID find_class; /* the loader's method that asks, and then defines the class */
	jclass map_class, collections_class;
	jmethodID new_map, put, values, enumerate, has_more, next, to_string;
} state;

static jobject ask_jar(JNIEnv *env, const char *path, enum question question, jstring name,
		       jboolean check)
{
	jobject reader;

	if (java_threw(env) || (*env)->PushLocalFrame(env, 16) < 0)
		return NULL;
	reader = jars_open(&state.jars, env, path);
	return (*env)->PopLocalFrame(
		env, reader ? java_call(env, reader, state.of_jar[question], name, check) : NULL);
}

static bool find_jars(JNIEnv *env, jstring name, size_t limit, struct strings *jars)
{
	_cleanup_buffer_ struct buffer text = { 0 };

	return java_text(env, name, &text) &&
	       java_succeeded(env, lookup_jars(state.lookup, buffer_text(&text), limit, jars));
}

static jobject ask_jars(JNIEnv *env, enum question question, jstring name, jboolean check)
{
	_cleanup_strings_ struct strings winner = { 0 };
	_cleanup_strings_ struct strings all = { 0 };
	jobject found;

	if (!find_jars(env, name, 1, &winner) || winner.count == 0)
		return NULL;
	found = ask_jar(env, winner.items[0], question, name, check);

	/* A jar may lack the entry of a directory, and the JDK may not want a versioned one. */
	if (!found && find_jars(env, name, SIZE_MAX, &all))
		for (size_t i = 0; !found && i < all.count; i++)
			found = ask_jar(env, all.items[i], question, name, check);
	return found;
}

static jobject ask_class_path(JNIEnv *env, jobject class_path, enum question question, jstring name,
			      jboolean check)
{
	return java_call_exact(env, class_path, state.jars.class_path_class,
			       state.of_class_path[question], name, check);
}

/* Whether the loader asks from within the definition of another class, which needs the answer. */
static bool is_defining(void)
{
	jvmtiFrameInfo frames[24];
	unsigned found = 0;
	jint count = 0;

	(*state.jvmti)->GetStackTrace(state.jvmti, NULL, 0, ARRAY_SIZE(frames), frames, &count);
	for (jint i = 0; i < count; i++)
		found += frames[i].method == state.find_class;
	return found > 1;
}

static jobject first_answer(JNIEnv *env, jobject self, enum question question, jstring name,
			    jboolean check)
{
	jobject found = ask_jars(env, question, name, check);

	if (!found)
		found = ask_class_path(env, self, question, name, check);
	if (!found)
		found = ask_class_path(env, state.jars.beyond, question, name, check);
	if (found || java_threw(env) || !is_defining())
		return found;

	/* On a class path, a superclass may be there thanks to some other jar's Class-Path. */
	jars_extend(&state.jars, env);
	return ask_class_path(env, state.jars.beyond, question, name, check);
}

/* A jar that is reached in two ways counts once, as on a class path. */
static void add_url(JNIEnv *env, jobject map, jobject url)
{
	if (!url || (*env)->PushLocalFrame(env, 2) < 0)
		return;
	java_call(env, map, state.put, java_call(env, url, state.to_string), url);
	(*env)->PopLocalFrame(env, NULL);
	(*env)->DeleteLocalRef(env, url);
}

static void add_urls(JNIEnv *env, jobject map, jobject urls)
{
	while (!java_threw(env) && (*env)->CallBooleanMethod(env, urls, state.has_more))
		add_url(env, map, java_call(env, urls, state.next));
}

static jobject all_answers(JNIEnv *env, jobject self, jstring name, jboolean check)
{
	_cleanup_strings_ struct strings jars = { 0 };
	jobject map = java_new(env, state.map_class, state.new_map);

	if (find_jars(env, name, SIZE_MAX, &jars))
		for (size_t i = 0; i < jars.count; i++)
			add_url(env, map, ask_jar(env, jars.items[i], ONE_URL, name, check));
	add_urls(env, map, ask_class_path(env, self, ALL_URLS, name, check));
	add_urls(env, map, ask_class_path(env, state.jars.beyond, ALL_URLS, name, check));
	return java_call_static(env, state.collections_class, state.enumerate,
				java_call(env, map, state.values));
}

/* class_path_install() asks with no name, to see that the JVM finds these methods. */
static jobject answer(JNIEnv *env, jobject self, enum question question, jstring name,
		      jboolean check)
{
	if (!name)
		return NULL;
	return question == ALL_URLS ? all_answers(env, self, name, check)
				    : first_answer(env, self, question, name, check);
}

/* The JVM finds these by name: it would warn of RegisterNatives on a class of the boot loader. */
#define EXPORT(method, type, ...)                                                             \
	JNIEXPORT jobject JNICALL Java_jdk_internal_loader_JvmdbClassPath_##method##__##type( \
		JNIEnv *env, jobject self, __VA_ARGS__)
#define OVERRIDE(method, question)                                          \
	EXPORT(method, Ljava_lang_String_2, jstring name);                  \
	EXPORT(method, Ljava_lang_String_2Z, jstring name, jboolean check); \
	EXPORT(method, Ljava_lang_String_2, jstring name)                   \
	{                                                                   \
		return answer(env, self, question, name, JNI_FALSE);        \
	}                                                                   \
	EXPORT(method, Ljava_lang_String_2Z, jstring name, jboolean check)  \
	{                                                                   \
		return answer(env, self, question, name, check);            \
	}

OVERRIDE(getResource, CLASS_FILE)
OVERRIDE(findResource, ONE_URL)
OVERRIDE(findResources, ALL_URLS)

#define QUESTIONS(parameters)                                                \
	{                                                                    \
		{ "getResource", "(" parameters ")" RESOURCE },              \
			{ "findResource", "(" parameters ")" JAVA_URL },     \
		{                                                            \
			"findResources", "(" parameters ")" JAVA_ENUMERATION \
		}                                                            \
	}

/* The second parameter is for the security manager. */
static const struct method checked_questions[] = QUESTIONS(JAVA_STRING "Z");
static const struct method plain_questions[] = QUESTIONS(JAVA_STRING);

static void bind_questions(struct binder *binder, const struct method *methods)
{
	jclass reader = bind_class(binder, CLASS_PATH_CLASS "$Loader");

	for (size_t i = 0; i < QUESTION_COUNT; i++)
		state.of_class_path[i] = bind_method(binder, state.jars.class_path_class,
						     methods[i].name, methods[i].signature);
	for (size_t i = 0; i < ARRAY_SIZE(state.of_jar); i++)
		state.of_jar[i] =
			bind_method(binder, reader, methods[i].name, methods[i].signature);
}

static void bind_collections(struct binder *binder)
{
	jclass enumeration = bind_class(binder, "java/util/Enumeration");
	jclass map = bind_class(binder, "java/util/LinkedHashMap");

	state.map_class = map;
	state.new_map = bind_method(binder, map, "<init>", "()V");
	state.put = bind_method(binder, map, "putIfAbsent",
				"(" JAVA_OBJECT JAVA_OBJECT ")" JAVA_OBJECT);
	state.values = bind_method(binder, map, "values", "()Ljava/util/Collection;");
	state.collections_class = bind_class(binder, "java/util/Collections");
	state.enumerate = bind_static(binder, state.collections_class, "enumeration",
				      "(Ljava/util/Collection;)" JAVA_ENUMERATION);
	state.has_more = bind_method(binder, enumeration, "hasMoreElements", "()Z");
	state.next = bind_method(binder, enumeration, "nextElement", "()" JAVA_OBJECT);
	state.to_string = bind_method(binder, bind_class(binder, "java/lang/Object"), "toString",
				      "()" JAVA_STRING);
}

const char *class_path_install(jvmtiEnv *jvmti, JNIEnv *env, struct lookup *lookup)
{
	const struct method *questions = release_has(lookup->release, SECURITY_MANAGER)
						 ? checked_questions
						 : plain_questions;
	struct binder binder = { .env = env };
	jclass loaders = bind_class(&binder, "jdk/internal/loader/ClassLoaders");
	jmethodID get_loader = bind_static(&binder, loaders, "appClassLoader", "()" JAVA_LOADER);
	jclass builtin = bind_class(&binder, "jdk/internal/loader/BuiltinClassLoader");
	jfieldID field = bind_field(&binder, builtin, "ucp", "L" CLASS_PATH_CLASS ";");
	jobject loader, original, replacement = NULL;
	jclass subclass = NULL;

	state.jvmti = jvmti;
	state.lookup = lookup;
	state.find_class = bind_method(&binder, builtin, "findClassOnClassPathOrNull",
				       "(" JAVA_STRING ")" JAVA_CLASS);
	bind_collections(&binder);
	if (jars_init(&state.jars, &binder, lookup))
		bind_questions(&binder, questions);
	if (binder.missing)
		return binder.missing;

	loader = java_call_static(env, loaders, get_loader);
	original = loader ? (*env)->GetObjectField(env, loader, field) : NULL;
	if (original)
		subclass = subclass_define(env, "jdk/internal/loader/JvmdbClassPath",
					   CLASS_PATH_CLASS, questions, QUESTION_COUNT);
	if (subclass)
		replacement = subclass_adopt(jvmti, env, lookup->release, subclass, original);
	if (replacement)
		java_call(env, replacement, state.of_class_path[CLASS_FILE], NULL, JNI_FALSE);
	if (!replacement || java_threw(env)) {
		(*env)->ExceptionClear(env);
		return CLASS_PATH_CLASS;
	}
	(*env)->SetObjectField(env, loader, field, replacement);
	return NULL;
}
