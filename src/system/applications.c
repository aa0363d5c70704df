/* The CDS archives of the applications that have asked for one. */
#include "base/path.h"
#include "base/text.h"
#include "cds/store.h"
#include "system/dump.h"
#include "system/pass.h"

#define JOB "cds"
#define DEFAULT_JAVA "/usr/bin/java"

struct subject {
	struct pass *pass;
	const struct application *application;
	struct java_command command;
	struct jdk jdk;
	struct app app;
	struct cache cache;
	char *note; /* for the ledger: the class list's digest, a space, and the name */
};

static void subject_release(struct subject *subject)
{
	cache_close(&subject->cache);
	app_close(&subject->app);
	jdk_close(&subject->jdk);
	java_command_release(&subject->command);
	free(subject->note);
}

/* An archive that it has stays, since what it waits for may come back. Returns 0. */
static int postpone(const struct subject *subject, const char *what, const char *why)
{
	const struct ledger *ledger = &subject->pass->ledger;
	const char *name = subject->application->name;

	for (size_t i = 0; i < ledger->deeds.count; i++) {
		struct deed *deed = &ledger->deeds.items[i];
		const char *space = strchr(deed->note, ' ');

		deed->wanted |= deed->kind == DEED_ARCHIVE && space && streq(space + 1, name);
	}
	return pass_note(subject->pass, JOB, name, HEALTH_PENDING, "%s: %s", what, why);
}

static int build_command(struct subject *subject)
{
	const struct application *application = subject->application;
	_cleanup_buffer_ struct buffer class_path = { 0 };
	_cleanup_strings_ struct strings words = { 0 };
	struct cause cause = { "it needs either a jar, or a class-path" };
	int r = !application->jar == (application->class_path.count == 0) ? -EINVAL : 0;

	for (size_t i = 0; r >= 0 && i < application->options.count; i++)
		r = strings_add(&words, application->options.items[i]);
	for (size_t i = 0; i < application->class_path.count; i++)
		buffer_printf(&class_path, "%s%s", i > 0 ? ":" : "",
			      application->class_path.items[i]);

	if (r >= 0)
		r = class_path.failed ? -ENOMEM
				      : strings_add(&words, application->jar ? "-jar" : "-cp");
	if (r >= 0)
		r = strings_add(&words,
				application->jar ? application->jar : buffer_text(&class_path));
	if (r >= 0 && application->main_class && !application->jar)
		r = strings_add(&words, application->main_class);
	if (r >= 0)
		r = java_command_parse(&words, &subject->command, &cause);
	return r < 0 ? log_cause(subject->pass->ctx, r, application->name, &cause) : 0;
}

/* This and the next return 1, or 0 if the application is pending. */
static int open_jdk(struct subject *subject)
{
	const char *home = subject->application->jdk;
	_cleanup_free_ char *java = home ? path_join(home, "bin/java") : strdup(DEFAULT_JAVA);
	_cleanup_free_ char *settings = NULL;
	struct cause cause;
	int r = java ? jdk_open_java(java, &subject->jdk, &cause) : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM ? r : postpone(subject, "no JDK yet", cause.text);
	/* Debian links it into /etc, where it appears only when the JRE is configured. */
	settings = path_join(subject->jdk.home, "lib/jvm.cfg");
	if (settings && access(settings, R_OK) < 0)
		return postpone(subject, subject->jdk.home, "not configured yet");
	return settings ? 1 : -ENOMEM;
}

static int open_app(struct subject *subject)
{
	const struct application *application = subject->application;
	_cleanup_file_ struct file list = FILE_CLOSED;
	char hex[2 * sizeof(struct digest) + 1];
	struct digest digest = { 0 };
	struct cause cause;
	int r = app_open(&subject->app, &subject->jdk, &subject->command, &cause);

	if (r < 0)
		return log_cause(subject->pass->ctx, r, application->name, &cause);
	if (subject->app.closure.jars.count == 0)
		return postpone(subject, subject->app.class_path, "no jar is there yet");

	r = application->class_list ? file_open(application->class_list, &list) : 0;
	if (r >= 0 && application->class_list)
		r = digest_file(&list, &digest);
	if (r < 0)
		return log_errno(subject->pass->ctx, r, application->class_list);
	hex_encode(HASH_SPAN(digest), hex);
	subject->note = text_format("%s %s", hex, application->name);
	return subject->note ? 1 : -ENOMEM;
}

/* Returns 1 if it has a current archive, or 0. */
static int keep_archive(struct subject *subject)
{
	struct pass *pass = subject->pass;
	struct stored found = { 0 };
	_cleanup_free_ char *path = NULL;
	struct deed *deed;
	int r = store_find(pass->ctx, &(struct cache){ 0 }, &subject->cache, &subject->app,
			   JSA_STATIC, &found);

	path = found.path;
	if (r <= 0)
		return r;
	/* One that is wanted already serves another application with the same jars. */
	deed = ledger_find(&pass->ledger, DEED_ARCHIVE, path);
	if (!deed || (!deed->wanted && !streq(deed->note, subject->note)))
		return 0;
	deed->wanted = true;
	r = pass_note(pass, JOB, subject->application->name, HEALTH_CURRENT, "%s", path);
	return r < 0 ? r : 1;
}

static int make_archive(struct subject *subject)
{
	const struct application *application = subject->application;
	struct pass *pass = subject->pass;
	_cleanup_free_ char *path = NULL;
	int r = pass_note(pass, JOB, application->name, HEALTH_STALE,
			  "no archive is of its present jars, JDK and class list");

	if (r < 0 || !pass->act)
		return r;
	r = system_dump(pass->ctx, &pass->config, &subject->cache, &subject->app,
			application->class_list, &path);
	if (r < 0)
		return log_error(pass->ctx, r, "%s: no archive was made; it still runs without",
				 application->name);
	return ledger_want(&pass->ledger, DEED_ARCHIVE, path, subject->note);
}

static int keep_one(struct pass *pass, const struct application *application)
{
	_cleanup_(subject_release) struct subject subject = { pass, .application = application };
	struct cause cause;
	int r;

	if (pass->root.directory)
		return postpone(&subject, "under a root",
				"no JVM runs until the system itself refreshes");
	r = build_command(&subject);
	if (r >= 0)
		r = open_jdk(&subject);
	if (r > 0)
		r = open_app(&subject);
	if (r <= 0)
		return r;

	r = cache_open(&subject.cache, CACHE_SYSTEM, pass->act, &cause);
	if (r < 0 && (r != -ENOENT || pass->act))
		return log_cause(pass->ctx, r, "the cache", &cause);
	r = keep_archive(&subject);
	return r == 0 ? make_archive(&subject) : r;
}

int applications_keep(struct pass *pass)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < pass->config.applications.count; i++) {
		const struct application *application = &pass->config.applications.items[i];

		if (!application->disabled)
			r = pass_settle(pass, JOB, application->name, keep_one(pass, application));
	}
	return r;
}

int applications_undo(struct pass *pass, const struct deed *deed)
{
	static const char *const suffixes[] = { "", RECORD_SUFFIX };
	_cleanup_free_ char *directory = path_directory(deed->path);
	_cleanup_free_ char *host = NULL;
	int r = directory ? root_resolve(&pass->root, directory, &host) : -ENOMEM;

	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(pass->ctx, r, directory);
	r = pass_note(pass, JOB, deed->path, HEALTH_STALE, "no application wants it any more");
	for (size_t i = 0; r >= 0 && pass->act && i < ARRAY_SIZE(suffixes); i++) {
		_cleanup_free_ char *file =
			text_format("%s/%s%s", host, path_name(deed->path), suffixes[i]);

		if (!file || (unlink(file) < 0 && errno != ENOENT))
			return log_errno(pass->ctx, last_error(), deed->path);
	}
	if (pass->act)
		rmdir(host);
	return r;
}
