#include "cds/dump/dump.h"

#include <fcntl.h>

#include "base/path.h"
#include "base/text.h"
#include "cds/bind/hold.h"
#include "cds/dump/audit.h"
#include "cds/dump/loaders.h"
#include "cds/dump/stage.h"
#include "format/class-log.h"
#include "format/classlist.h"

#define NO_ACCESS "IllegalAccessError: failed to access class "
#define ACCESSOR " from class "
/* The dump has failed on a class that is now among the doubts. */
#define DUMP_AGAIN (-EALREADY)

enum {
	/* A class that is hidden can have the dump load others, which may be in doubt in their
	 * turn. */
	MAX_ROUNDS = 8
};

/* What a dump from a class list works with. */
struct list_dump {
	const struct dump_directory *dir;
	enum jsa_kind kind;
	struct span list;
	char *output;
	char *log;
	struct doubts doubts;
	struct loader_classes loader_classes;
	struct buffer *copies; /* of the classes, or NULL if the archive is to have none */
};

static void list_dump_release(struct list_dump *dump)
{
	free(dump->output);
	free(dump->log);
	doubts_release(&dump->doubts);
	loader_classes_close(&dump->loader_classes);
}

/* The class path that the application runs with, as far as it is archived. NULL is -ENOMEM. */
static char *run_class_path(const struct app *app, bool full_path)
{
	return full_path ? app_full_class_path(app) : strdup(buffer_text(&app->closure.vm_text));
}

/* An archive replaces the JDK's own, so it must have the JDK's usual classes too. */
static int append_usual_classes(const struct app *app, unsigned features, struct buffer *list)
{
	_cleanup_free_ char *path = path_join(app->jdk->home, "lib/classlist");
	_cleanup_buffer_ struct buffer text = { 0 };

	if (!path || file_load(path, CLASSLIST_MAX_SIZE, &text) == -ENOMEM)
		return -ENOMEM;
	classlist_filter(buffer_span(&text), features & CLASSLIST_LAMBDAS, list);
	return buffer_status(list);
}

/*
 * Some releases resolve each superclass that a class names, whether or not its code does, and give
 * up if it has no access to one. Gives -ECANCELED if that is not what java has SAID.
 */
static int doubt_accessor(struct doubts *doubts, const char *said)
{
	const char *error = strstr(said, NO_ACCESS);
	const char *name = error ? strstr(error, ACCESSOR) : NULL;
	_cleanup_free_ char *class = NULL;

	if (!name)
		return -ECANCELED;
	name += strlen(ACCESSOR);
	class = text_replace(strndup(name, strcspn(name, " \n")), '.', '/');
	if (!class || strings_search(&doubts->classes, class))
		return class ? -ECANCELED : -ENOMEM;
	cause_format(&doubts->first, "%s stops this JDK's dump", class);
	if (strings_add(&doubts->classes, class) < 0)
		return -ENOMEM;
	strings_sort(&doubts->classes);
	return DUMP_AGAIN;
}

static int run_dump(struct list_dump *dump, struct span list, const char *class_path,
		    struct cause *cause)
{
	_cleanup_free_ char *archive = archive_option(JSA_STATIC, dump->output);
	_cleanup_free_ char *log = class_log_option(dump->log);
	_cleanup_buffer_ struct buffer said = { 0 };
	_cleanup_free_ char *option = NULL;
	_cleanup_free_ char *path = NULL;
	int r = dump_directory_write(dump->dir, "class.list", list, &path);

	if (r < 0)
		return cause_errno(cause, r);
	option = text_format("-XX:SharedClassListFile=%s", path);
	if (!option || !archive || !log)
		return -ENOMEM;
	unlink(dump->log);
	r = dump_directory_java(
		dump->dir, class_path,
		(const char *[]){ "-Xshare:dump", option, archive, log,
				  dump->kind == JSA_AOT ? "-XX:+AOTClassLinking" : NULL, NULL },
		&said, cause);
	return r == -ECANCELED ? doubt_accessor(&dump->doubts, buffer_text(&said)) : r;
}

static unsigned list_features(const struct app *app)
{
	return CLASSLIST_LOADERS | (app_jdk_has(app, CLEAN_CLASS_LISTS) ? CLASSLIST_ORIGINS : 0U) |
	       (app_jdk_has(app, LISTED_LAMBDAS) ? CLASSLIST_LAMBDAS : 0U) |
	       (app_jdk_has(app, LISTED_CONSTANTS) ? CLASSLIST_CONSTANTS : 0U);
}

/* One line about a jar that has gone stops a dump, so each failure leaves out more of the list. */
static int dump_file(struct list_dump *dump, const char *class_path)
{
	static const unsigned attempts[] = { ~0U, CLASSLIST_LAMBDAS | CLASSLIST_CONSTANTS,
					     CLASSLIST_LAMBDAS, 0 };
	const struct dump_directory *dir = dump->dir;
	struct digest tried = { 0 };
	struct cause cause;
	int r = -ECANCELED;

	for (size_t i = 0; r == -ECANCELED && i < ARRAY_SIZE(attempts); i++) {
		unsigned features = attempts[i] & list_features(dir->app);
		_cleanup_buffer_ struct buffer whole = { 0 };
		_cleanup_buffer_ struct buffer text = { 0 };

		classlist_filter(dump->list, features & ~(unsigned)CLASSLIST_ORIGINS, &whole);
		classlist_without(buffer_span(&whole), &dump->doubts.classes, &text);
		if (whole.failed ||
		    ((features & CLASSLIST_ORIGINS) &&
		     loader_classes_append(&dump->loader_classes, &text) < 0) ||
		    append_usual_classes(dir->app, features, &text) < 0)
			return -ENOMEM;
		if (digest_equal(tried, digest_of(buffer_span(&text))))
			continue;
		if (i > 0)
			log_info(dir->ctx, "%s; trying a simpler class list", cause.text);
		tried = digest_of(buffer_span(&text));
		r = run_dump(dump, buffer_span(&text), class_path, &cause);
	}
	return r < 0 && r != DUMP_AGAIN ? log_cause(dir->ctx, r, "the dump failed", &cause) : r;
}

static int refuse(const struct context *ctx, const struct doubts *doubts)
{
	return log_error(ctx, -ENOTSUP, "the archive is not kept: %s", doubts->first.text);
}

/*
 * Dumps until no class is in doubt. Unless it is given a CLASS_PATH, it stages one. With that, only
 * the list leaves a class out.
 */
static int dump_audited(struct list_dump *dump, const char *class_path, struct cds_record *record)
{
	for (unsigned round = 0; round < MAX_ROUNDS; round++) {
		_cleanup_doubts_ struct doubts found = { 0 };
		_cleanup_free_ char *staged = NULL;
		size_t known = dump->doubts.classes.count;
		int r = class_path ? 0 : stage_jars(dump->dir, &dump->doubts.classes, &staged);

		if (r < 0)
			return r;
		r = dump_file(dump, class_path ? class_path : staged);
		if (r == DUMP_AGAIN)
			continue;
		if (r < 0)
			return r;
		r = audit_classes(dump->dir, dump->log, record, &found, dump->copies);
		if (r < 0 || found.classes.count == 0)
			return r;

		if (strings_add_all(&dump->doubts.classes, &found.classes) < 0)
			return -ENOMEM;
		strings_sort(&dump->doubts.classes);
		dump->doubts.first = found.first;
		if (dump->doubts.classes.count == known)
			break;
	}
	return refuse(dump->dir->ctx, &dump->doubts);
}

/* Gives -EPROTONOSUPPORT, and logs no error, if the layout is not known. */
static int bind_file(const struct dump_directory *dir, const char *path, enum dump_use use,
		     struct span copies, struct cds_archive *archive)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_jsa_ struct jsa jsa = { 0 };
	struct cause cause;
	int r = mapping_open(path, &file);

	if (r < 0)
		return log_error(dir->ctx, r, "java left no archive: %s", error_text(r));
	r = jsa_open(&jsa, file.bytes, &cause);
	if (r >= 0)
		r = jsa_verify(&jsa, &cause);
	if (r >= 0)
		r = bind_find_slots(&jsa, dir->app, &archive->record, &cause);
	if (r >= 0)
		r = use == FOR_CACHE
			    ? hold_archive(&jsa, copies, archive, &cause)
			    : bind_archive(&jsa, dir->app,
					   (struct bind_options){ .any_mtime = use != FOR_JAVA },
					   archive, &cause);
	if (r != -EPROTONOSUPPORT && r != -EBADMSG)
		return r < 0 ? log_cause(dir->ctx, r, "the new archive", &cause) : 0;

	if (use == FOR_CACHE && archive->record.jars.count > 0)
		return log_error(
			dir->ctx, -ENOTSUP,
			"this JDK's archives cannot be made safe from a change of their jars: %s",
			cause.text);
	/* If it is really damaged, java will say so. */
	log_info(dir->ctx, "the new archive cannot be rebound: %s", cause.text);
	archive->record.slots.count = 0;
	return -EPROTONOSUPPORT;
}

/* Keeps an archive of unknown layout as it is, for these very paths and mtimes. */
static int keep_file(const struct dump_directory *dir, const char *path,
		     struct cds_archive *archive)
{
	int r;

	buffer_truncate(&archive->bytes, 0);
	r = file_load(path, SIZE_MAX, &archive->bytes);
	if (r < 0)
		return log_errno(dir->ctx, r, path);
	archive->record.archive_digest = digest_of(buffer_span(&archive->bytes));
	return app_paths_digest(dir->app, &archive->record.paths_digest);
}

/* Returns the descriptor, which a JVM then inherits. */
static int hold_file(const struct context *ctx, const char *path)
{
	_cleanup_close_ int file = open(path, O_RDONLY | O_CLOEXEC);
	_cleanup_close_ int held = file < 0 ? -1 : fcntl(file, F_DUPFD, HELD_ARCHIVE);

	return held == HELD_ARCHIVE ? take_fd(&held)
				    : log_error(ctx, -EMFILE,
						"descriptor %d is not to be had; raise 'ulimit -n'",
						HELD_ARCHIVE);
}

/* FULL_PATH tells whether the application will run with its full class path. */
static int prove(const struct dump_directory *dir, const struct cds_archive *archive,
		 enum dump_use use, bool full_path)
{
	enum jsa_kind kind = archive->record.kind;
	/* The main module decides which modules there are. A dry run initializes no class of it. */
	const char *stop = dump_has_main_module(dir->app) ? "--dry-run" : "-version";
	_cleanup_free_ char *class_path = run_class_path(dir->app, full_path);
	_cleanup_free_ char *option = NULL;
	_cleanup_free_ char *path = NULL;
	_cleanup_close_ int held = -1;
	struct cause cause;
	int r = audit_manifests(dir, &archive->record, buffer_span(&archive->bytes));

	if (r < 0)
		return r;
	r = dump_directory_write(dir, ARCHIVE_NAME, buffer_span(&archive->bytes), &path);
	if (r < 0)
		return r;
	if (use == FOR_CACHE && (held = hold_file(dir->ctx, path)) < 0)
		return held;
	option = archive_option(kind, held < 0 ? path : HELD_ARCHIVE_PATH);
	if (!option || !class_path)
		return -ENOMEM;
	r = dump_directory_java(dir, class_path,
				(const char *[]){ kind == JSA_AOT ? "-XX:AOTMode=on" : "-Xshare:on",
						  "-XX:+VerifySharedSpaces", option, stop, NULL },
				NULL, &cause);
	if (r < 0)
		return log_cause(dir->ctx, r, "java refuses the new archive", &cause);

	r = app_check_unchanged(dir->app);
	return r == -ESTALE ? log_error(dir->ctx, r, "the jars changed during the dump") : r;
}

/* An archive that cannot be bound must be dumped with the class path that it is to serve. */
static int dump_unbound(struct list_dump *dump, struct cds_archive *archive)
{
	const struct dump_directory *dir = dump->dir;
	_cleanup_free_ char *as_run = run_class_path(dir->app, false);
	_cleanup_free_ char *staged = NULL;
	int r;

	if (app_needs_aliases(dir->app))
		return log_error(
			dir->ctx, -ENOTSUP,
			"the layout of this JDK's archives is not known, and a Class-Path entry is a link or a directory");
	r = as_run ? stage_jars(dir, &dump->doubts.classes, &staged) : -ENOMEM;
	if (r >= 0 && !streq(as_run, staged))
		r = dump_audited(dump, as_run, &archive->record);
	return r < 0 ? r : keep_file(dir, dump->output, archive);
}

int dump_from_list(const struct dump_directory *dir, enum jsa_kind kind, struct span list,
		   enum dump_use use, struct cds_archive *archive)
{
	_cleanup_buffer_ struct buffer copies = { 0 };
	_cleanup_free_ char *as_run = NULL;
	_cleanup_(list_dump_release) struct list_dump dump = {
		dir,
		kind,
		list,
		path_join(dir->directory.path, ARCHIVE_NAME),
		.log = path_join(dir->directory.path, CLASS_LOG_NAME),
		.copies = use == FOR_CACHE ? &copies : NULL,
	};
	int r;

	if (!dump.output || !dump.log || cds_record_describe(&archive->record, dir->app, kind) < 0)
		return -ENOMEM;
	r = loader_classes_open(&dump.loader_classes, list, dir->app->jdk->feature);
	if (r < 0)
		return log_errno(dir->ctx, r, "the classes of custom loaders");
	/* The places of staged jars would stay in it. */
	if (cds_record_pins_jars(&archive->record) && !(as_run = run_class_path(dir->app, false)))
		return -ENOMEM;
	r = dump_audited(&dump, as_run, &archive->record);
	if (r < 0)
		return r;
	r = bind_file(dir, dump.output, use, buffer_span(&copies), archive);
	if (r == -EPROTONOSUPPORT)
		r = dump_unbound(&dump, archive);
	if (r < 0)
		return r;
	if (dump.doubts.classes.count > 0)
		log_warning(dir->ctx, "classes left out: %zu; %s", dump.doubts.classes.count,
			    dump.doubts.first.text);
	return prove(dir, archive, use, false);
}

int dump_adopt(const struct dump_directory *dir, enum jsa_kind kind, const char *path,
	       const char *log, enum dump_use use, struct cds_archive *archive)
{
	_cleanup_doubts_ struct doubts doubts = { 0 };
	_cleanup_buffer_ struct buffer copies = { 0 };
	bool full_path = app_needs_full_class_path(dir->app);
	int r = cds_record_describe(&archive->record, dir->app, kind);

	if (r < 0)
		return r;
	r = audit_classes(dir, log, &archive->record, &doubts, use == FOR_CACHE ? &copies : NULL);
	if (r < 0 || doubts.classes.count > 0)
		return r < 0 ? r : refuse(dir->ctx, &doubts);
	r = bind_file(dir, path, use, buffer_span(&copies), archive);
	if (r != -EPROTONOSUPPORT)
		return r < 0 ? r : prove(dir, archive, use, false);

	if (full_path)
		log_warning(dir->ctx, "with this JDK, plain java can use the archive only if the "
				      "Class-Path entries are on its class path too");
	r = keep_file(dir, path, archive);
	return r < 0 ? r : prove(dir, archive, use, full_path);
}
