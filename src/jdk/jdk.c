#include "jdk/jdk.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "java/jar.h"
#include "jdk/fingerprint.h"

enum {
	RELEASE_MAX_SIZE = 1 << 20
};

/* The number that VERSION starts with, or 0. */
static unsigned leading_number(struct span version)
{
	unsigned number = 0;

	for (size_t i = 0; i < MIN(version.size, 4); i++) {
		if (version.data[i] < '0' || version.data[i] > '9')
			break;
		number = 10 * number + (unsigned)(version.data[i] - '0');
	}
	return number;
}

int jdk_release_value(const char *home, const char *key, struct buffer *value)
{
	_cleanup_free_ char *path = path_join(home, "release");
	_cleanup_buffer_ struct buffer text = { 0 };
	struct span line;
	int r = path ? file_load(path, RELEASE_MAX_SIZE, &text) : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	for (struct lines lines = lines_of(buffer_span(&text)); lines_next(&lines, &line);) {
		if (!span_is(span_trim(span_split(&line, '=')), key))
			continue;
		if (span_contains(line, '"'))
			span_split(&line, '"');
		buffer_append(value, span_trim(span_split(&line, '"')));
		break;
	}
	return buffer_status(value);
}

/* This and the next return the feature version, 0 if they cannot tell, or -ENOMEM. */
static int feature_from_release(const char *home)
{
	_cleanup_buffer_ struct buffer version = { 0 };
	int r = jdk_release_value(home, "JAVA_VERSION", &version);

	return r < 0 ? r : (int)leading_number(buffer_span(&version));
}

/* Some builds ship no release file, but every runtime image has this jar. */
static int feature_from_jrt_fs(const char *home)
{
	_cleanup_free_ char *path = path_join(home, "lib/jrt-fs.jar");
	_cleanup_buffer_ struct buffer version = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = path ? jar_open(&jar, path, &cause) : -ENOMEM;

	if (r == 0)
		r = jar_attribute(&jar.zip, "Implementation-Version", &version, &cause);
	return r == -ENOMEM ? r : (int)leading_number(buffer_span(&version));
}

int jdk_open_home(const char *directory, struct jdk *jdk, struct cause *cause)
{
	_cleanup_free_ char *home = realpath(directory, NULL);
	char host[] = "";
	const struct jdk_files files = { home, home, { (char *[]){ host }, 1, 0 } };
	struct digest fingerprint;
	int r;

	if (!home) {
		r = last_error();
		return cause_errno(cause, r);
	}
	r = jdk_fingerprint(&files, FINGERPRINT_QUICK, &fingerprint);
	if (r < 0)
		return cause_set(cause, r, "not a JDK of version 11 or later: lib/modules: %s",
				 error_text(r));
	r = feature_from_release(home);
	if (r == 0)
		r = feature_from_jrt_fs(home);
	if (r == 0)
		return cause_set(cause, -ENOEXEC,
				 "neither release nor lib/jrt-fs.jar tells the JDK's version");
	if (r < 0)
		return r;

	*jdk = (struct jdk){ TAKE_PTR(home), (unsigned)r, fingerprint };
	return 0;
}

int jdk_home_of(const char *java, char **home, struct cause *cause)
{
	_cleanup_free_ char *real = realpath(java, NULL);

	if (!real) {
		int r = last_error();

		return cause_errno(cause, r);
	}
	if (!ends_with(real, "/bin/java"))
		return cause_set(cause, -ENOEXEC, "not the bin/java of a JDK; pass --jdk");
	real[MAX(strlen(real) - strlen("/bin/java"), 1)] = '\0';
	*home = TAKE_PTR(real);
	return 0;
}

int jdk_open_java(const char *java, struct jdk *jdk, struct cause *cause)
{
	_cleanup_free_ char *home = NULL;
	int r = jdk_home_of(java, &home, cause);

	return r < 0 ? r : jdk_open_home(home, jdk, cause);
}

/* Sets *JAVA if DIRECTORY/NAME is a program other than ours. */
static int try_java(struct span directory, const char *name, char **java)
{
	_cleanup_free_ char *path = text_format("%.*s/%s", SPAN_ARGS(directory), name);

	if (!path)
		return -ENOMEM;
	if (access(path, X_OK) == 0 && !is_directory(path) && !process_is_self(path))
		*java = TAKE_PTR(path);
	return 0;
}

static int search_java(const struct context *ctx, char **java)
{
	static const char *const variables[] = { "JVMDB_JDK", "JAVA_HOME" };
	const char *search = getenv("PATH");
	struct span rest = span_of(search ? search : "/usr/bin:/bin");

	*java = NULL;
	for (size_t i = 0; !*java && i < ARRAY_SIZE(variables); i++) {
		const char *home = getenv(variables[i]);

		if (home && *home && try_java(span_of(home), "bin/java", java) < 0)
			return -ENOMEM;
	}
	while (!*java && rest.size > 0) {
		struct span directory = span_split(&rest, ':');

		if (try_java(directory.size > 0 ? directory : span_of("."), "java", java) < 0)
			return -ENOMEM;
	}
	if (!*java)
		return log_error(ctx, -ENOENT,
				 "no java under JAVA_HOME or on PATH; set one, or pass --jdk");
	return 0;
}

int jdk_find_java(const struct context *ctx, const char *directory, char **java)
{
	_cleanup_free_ char *path = NULL;

	if (!directory)
		return search_java(ctx, java);

	path = path_join(directory, "bin/java");
	if (!path)
		return -ENOMEM;
	if (access(path, X_OK) < 0)
		return log_errno(ctx, last_error(), path);
	if (process_is_self(path))
		return search_java(ctx, java);
	*java = TAKE_PTR(path);
	return 0;
}

int jdk_java_words(const struct jdk *jdk, struct strings *argv)
{
	_cleanup_free_ char *java = path_join(jdk->home, "bin/java");
	char *stand_in = NULL;
	int r;

	if (!java || file_exists(java))
		return strings_take(argv, TAKE_PTR(java));
	r = process_installed_path(JVMDB_LIBEXECDIR, "jvmdb-java", &stand_in);
	if (r >= 0)
		r = strings_take(argv, stand_in);
	return r < 0 ? r : strings_add(argv, jdk->home);
}

int jdk_open(const struct context *ctx, const char *directory, struct jdk *jdk)
{
	_cleanup_free_ char *java = NULL;
	struct cause cause;
	int r;

	if (directory) {
		r = jdk_open_home(directory, jdk, &cause);
		return r < 0 ? log_cause(ctx, r, directory, &cause) : 0;
	}

	r = search_java(ctx, &java);
	if (r < 0)
		return r;
	r = jdk_open_java(java, jdk, &cause);
	return r < 0 ? log_cause(ctx, r, java, &cause) : 0;
}

void jdk_close(struct jdk *jdk)
{
	free(jdk->home);
	*jdk = (struct jdk){ 0 };
}
