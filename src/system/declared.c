#include "system/declared.h"

#include "base/path.h"
#include "base/text.h"

#define DEFAULT_JAVA "/usr/bin/java"

static int list_words(const struct application *application, struct strings *words)
{
	_cleanup_buffer_ struct buffer class_path = { 0 };

	if (strings_add_all(words, &application->options) < 0)
		return -ENOMEM;
	if (application->jar)
		return strings_add(words, "-jar") < 0 ? -ENOMEM
						      : strings_add(words, application->jar);

	for (size_t i = 0; i < application->class_path.count; i++)
		buffer_printf(&class_path, "%s%s", i > 0 ? ":" : "",
			      application->class_path.items[i]);
	if (class_path.failed || strings_add(words, "-cp") < 0 ||
	    strings_add(words, buffer_text(&class_path)) < 0)
		return -ENOMEM;
	return application->main_class ? strings_add(words, application->main_class) : 0;
}

static int read_command(const struct context *ctx, struct declared *declared)
{
	const struct application *application = declared->application;
	_cleanup_strings_ struct strings words = { 0 };
	struct cause cause;
	int r;

	if (!application->jar == (application->class_path.count == 0))
		return log_error(ctx, -EINVAL, "%s: it needs either a jar, or a class-path",
				 application->name);
	if (list_words(application, &words) < 0)
		return -ENOMEM;
	r = java_command_parse(&words, &declared->command, &cause);
	return r < 0 ? log_cause(ctx, r, application->name, &cause) : 0;
}

static int open_jdk(struct declared *declared, struct cause *cause)
{
	const char *home = declared->application->jdk;
	_cleanup_free_ char *java = home ? path_join(home, "bin/java") : strdup(DEFAULT_JAVA);
	_cleanup_free_ char *settings = NULL;
	struct cause why;
	int r = java ? jdk_open_java(java, &declared->jdk, &why) : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM ? r : cause_set(cause, -EAGAIN, "no JDK yet: %s", why.text);
	/* Debian links it into /etc, where it appears only when the JRE is configured. */
	settings = path_join(declared->jdk.home, "lib/jvm.cfg");
	if (settings && access(settings, R_OK) < 0)
		return cause_set(cause, -EAGAIN, "%s: not configured yet", declared->jdk.home);
	return settings ? 0 : -ENOMEM;
}

static int identify(const struct system *system, struct declared *declared)
{
	const struct config *config = &system->config;
	const char *list = declared->application->class_list;
	_cleanup_free_ char *attempt = NULL;
	char hex[2 * sizeof(struct digest) + 1];
	struct digest digest = { 0 };
	int r = list ? digest_path(list, &digest) : 0;

	if (r < 0)
		return log_errno(system->ctx, r, list);
	hex_encode(HASH_SPAN(digest), hex);
	declared->note = text_format("%s %s", hex, declared->application->name);
	attempt = text_format("%s %u %ju %s", hex, config->time_limit,
			      (uintmax_t)config->cache_limit, config->user ? config->user : "");
	if (!declared->note || !attempt)
		return -ENOMEM;
	declared->attempt = digest_of(span_of(attempt));
	return app_identity(&declared->app, JSA_STATIC, &declared->identity);
}

int declared_open(const struct system *system, const struct application *application,
		  struct declared *declared, struct cause *cause)
{
	int r;

	declared->application = application;
	if (system->root.directory)
		return cause_set(cause, -EAGAIN,
				 "under a root: no JVM runs until the system itself refreshes");
	r = read_command(system->ctx, declared);
	if (r < 0)
		return r;
	r = open_jdk(declared, cause);
	if (r < 0)
		return r;
	r = app_open_exact(&declared->app, &declared->jdk, &declared->command,
			   &(struct exact_options){ 0 }, cause);
	if (r < 0)
		return log_cause(system->ctx, r, application->name, cause);
	if (declared->app.closure.jars.count == 0 && !declared->app.closure.dropped)
		return cause_set(cause, -EAGAIN, "%s: no jar is there yet",
				 declared->app.class_path);
	return identify(system, declared);
}

void declared_close(struct declared *declared)
{
	app_close(&declared->app);
	jdk_close(&declared->jdk);
	java_command_release(&declared->command);
	free(declared->note);
}

char *declared_marker(const struct declared *declared, const struct cache *cache)
{
	return cache_path(cache, declared->identity, &declared->attempt, SUFFIX_FAILED);
}

int system_cache_open(const struct system *system, enum cache_access access, struct cache *cache)
{
	struct cause cause;
	int r = cache_open(cache, CACHE_SYSTEM, access, system->config.cache_limit, &cause);

	if (r < 0 && (r != -ENOENT || access == CACHE_CREATE))
		return log_cause(system->ctx, r, "the cache", &cause);
	return r;
}
