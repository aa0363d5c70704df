#include "agent/jars.h"

#include <search.h>

#include "base/path.h"
#include "java/class-path.h"

struct added_jar {
	char *path;
	jobject reader;
};

static jobject empty_class_path(struct binder *binder, jclass class)
{
	jmethodID constructor = bind_method(binder, class, "<init>", "(" JAVA_STRING "Z)V");
	JNIEnv *env = binder->env;

	if (binder->missing)
		return NULL;
	return (*env)->NewGlobalRef(env, java_new(env, class, constructor, NULL, JNI_FALSE));
}

bool jars_init(struct jars *jars, struct binder *binder, const struct lookup *lookup)
{
	jclass class = bind_class(binder, CLASS_PATH_CLASS);

	*jars = (struct jars){
		.lookup = lookup,
		.class_path_class = class,
		.exception_class = bind_class(binder, "java/lang/Exception"),
		.to_url = bind_static(binder, class, "toFileURL", "(" JAVA_STRING ")" JAVA_URL),
		.open = bind_method(binder, class, "getLoader",
				    "(" JAVA_URL ")L" CLASS_PATH_CLASS "$Loader;"),
		.references = bind_method(binder, bind_class(binder, CLASS_PATH_CLASS "$Loader"),
					  "getClassPath", "()[" JAVA_URL),
		.add_url = bind_method(binder, class, "addURL", "(" JAVA_URL ")V"),
		.url_path = bind_method(binder, bind_class(binder, "java/net/URL"), "getPath",
					"()" JAVA_STRING),
	};
	jars->opener = empty_class_path(binder, class);
	jars->beyond = empty_class_path(binder, class);
	return jars->opener && jars->beyond;
}

/* It is canonical, as that of an entry of the class path is. */
static jobject url_of(const struct jars *jars, JNIEnv *env, const char *path)
{
	return java_call_static(env, jars->class_path_class, jars->to_url,
				java_file_name(env, path));
}

static void add_reference(const struct jars *jars, JNIEnv *env, jobject url)
{
	_cleanup_buffer_ struct buffer path = { 0 };
	_cleanup_free_ char *directory = NULL;

	if (!java_text(env, java_call(env, url, jars->url_path), &path))
		return;
	directory = path_directory(buffer_text(&path));
	if (!directory || strings_contain(&jars->lookup->directories, directory))
		return;

	/* If it leads to an ext jar after all, the same URL will show that. */
	if (is_symlink(buffer_text(&path)))
		url = url_of(jars, env, buffer_text(&path));
	if (url)
		(*env)->CallVoidMethod(env, jars->beyond, jars->add_url, url);
}

static jobject open_reader(const struct jars *jars, JNIEnv *env, const char *path)
{
	jobject url = url_of(jars, env, path);
	jobject reader = url ? java_call(env, jars->opener, jars->open, url) : NULL;
	jobjectArray references = reader ? java_call(env, reader, jars->references) : NULL;
	jsize count = references ? (*env)->GetArrayLength(env, references) : 0;

	for (jsize i = 0; i < count && !java_threw(env) && (*env)->PushLocalFrame(env, 8) == 0;
	     i++) {
		jobject reference = (*env)->GetObjectArrayElement(env, references, i);

		if (reference)
			add_reference(jars, env, reference);
		(*env)->PopLocalFrame(env, NULL);
	}
	return java_threw(env) ? NULL : reader;
}

/* An Exception only means that this is no jar for the JDK. An Error is the program's to see. */
static bool pass_over_exception(const struct jars *jars, JNIEnv *env)
{
	jthrowable thrown = (*env)->ExceptionOccurred(env);

	(*env)->ExceptionClear(env);
	if (!thrown || (*env)->IsInstanceOf(env, thrown, jars->exception_class))
		return true;
	(*env)->Throw(env, thrown);
	return false;
}

static int compare_jars(const void *a, const void *b)
{
	return strcmp(((const struct added_jar *)a)->path, ((const struct added_jar *)b)->path);
}

static jobject find_or_open(struct jars *jars, JNIEnv *env, const char *path)
{
	struct added_jar **known =
		tfind(&(struct added_jar){ .path = (char *)path }, &jars->tree, compare_jars);
	_cleanup_free_ struct added_jar *jar = NULL;
	_cleanup_free_ char *copy = NULL;
	jobject reader;

	if (known)
		return (*known)->reader;

	reader = open_reader(jars, env, path);
	if (!pass_over_exception(jars, env))
		return NULL;
	if (!reader)
		log_warning(jars->lookup->ctx, "%s: the JDK cannot open it", path);

	jar = malloc(sizeof(*jar));
	copy = strdup(path);
	if (!jar || !copy)
		return reader;
	*jar = (struct added_jar){ copy, (*env)->NewGlobalRef(env, reader) };
	if (tsearch(jar, &jars->tree, compare_jars)) {
		jar = NULL;
		copy = NULL;
	}
	return reader;
}

jobject jars_open(struct jars *jars, JNIEnv *env, const char *path)
{
	jobject reader;

	if (java_threw(env) || (*env)->MonitorEnter(env, jars->opener) != JNI_OK)
		return NULL;
	reader = find_or_open(jars, env, path);
	(*env)->MonitorExit(env, jars->opener);
	return reader;
}

struct referrer {
	const struct lookup *lookup;
	const char *path;
};

static int stop_if_outside(void *data, const struct class_path_url *url)
{
	const struct referrer *referrer = data;
	_cleanup_free_ char *directory = path_directory(url->text);

	if (!strchr(url->text, '/'))
		return is_symlink(referrer->path) ? -EXDEV : 0;
	return directory && !strings_contain(&referrer->lookup->directories, directory) ? -EXDEV
											: 0;
}

static bool leads_outside(const struct lookup *lookup, const char *path)
{
	_cleanup_buffer_ struct buffer manifest = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;

	return jar_open(&jar, path, &cause) >= 0 &&
	       jar_manifest(&jar.zip, &manifest, &cause) >= 0 &&
	       class_path_visit_manifest(path, buffer_span(&manifest), stop_if_outside,
					 &(struct referrer){ lookup, path }) == -EXDEV;
}

void jars_extend(struct jars *jars, JNIEnv *env)
{
	_cleanup_strings_ struct strings all = { 0 };

	if (jars->extended || !java_succeeded(env, lookup_all_jars(jars->lookup, &all)))
		return;
	for (size_t i = 0; i < all.count && !java_threw(env); i++) {
		if (leads_outside(jars->lookup, all.items[i]) &&
		    (*env)->PushLocalFrame(env, 16) == 0) {
			jars_open(jars, env, all.items[i]);
			(*env)->PopLocalFrame(env, NULL);
		}
	}
	jars->extended = !java_threw(env);
}
