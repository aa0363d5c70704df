#include "cds/dump/dump.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/dump/stage.h"
#include "format/classlist.h"

/* The class path that the application runs with, as far as it is archived. NULL is -ENOMEM. */
static char *run_class_path(const struct app *app, bool full_path)
{
	return full_path ? app_full_class_path(app)
			 : strndup(app->class_path, app->closure.text_length);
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

static int run_dump(const struct dump_directory *dir, enum jsa_kind kind, struct span list,
		    const char *class_path, const char *output, struct cause *cause)
{
	_cleanup_free_ char *archive = archive_option(JSA_STATIC, output);
	_cleanup_free_ char *option = NULL;
	_cleanup_free_ char *path = NULL;
	int r = dump_directory_write(dir, "classes", list, &path);

	if (r < 0)
		return cause_errno(cause, r);
	option = text_format("-XX:SharedClassListFile=%s", path);
	if (!option || !archive)
		return -ENOMEM;
	return dump_directory_java(
		dir, class_path,
		(const char *[]){ "-Xshare:dump", option, archive,
				  kind == JSA_AOT ? "-XX:+AOTClassLinking" : NULL, NULL },
		cause);
}

/* One line about a jar that has gone stops a dump, so each failure leaves out more of the list. */
static int dump_file(const struct dump_directory *dir, enum jsa_kind kind, struct span list,
		     const char *class_path, const char *output)
{
	static const unsigned attempts[] = { ~0U, CLASSLIST_LAMBDAS, 0 };
	struct digest tried = { 0 };
	struct cause cause;
	int r = -ECANCELED;

	for (size_t i = 0; r == -ECANCELED && i < ARRAY_SIZE(attempts); i++) {
		unsigned features = attempts[i] & dir->app->release->list_features;
		_cleanup_buffer_ struct buffer text = { 0 };

		classlist_filter(list, features, &text);
		if (append_usual_classes(dir->app, features, &text) < 0)
			return -ENOMEM;
		if (digest_equal(tried, digest_of(buffer_span(&text))))
			continue;
		if (i > 0)
			log_info(dir->ctx, "%s; trying a simpler class list", cause.text);
		tried = digest_of(buffer_span(&text));
		r = run_dump(dir, kind, buffer_span(&text), class_path, output, &cause);
	}
	return r < 0 ? log_cause(dir->ctx, r, "the dump failed", &cause) : 0;
}

/* Gives -EPROTONOSUPPORT, and logs no error, if the layout is not known. */
static int bind_file(const struct dump_directory *dir, const char *path, enum dump_use use,
		     struct cds_archive *archive)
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
		r = bind_archive(&jsa, dir->app,
				 (struct bind_options){ .any_mtime = use != FOR_JAVA }, archive,
				 &cause);
	if (r != -EPROTONOSUPPORT && r != -EBADMSG)
		return r < 0 ? log_cause(dir->ctx, r, "the new archive", &cause) : 0;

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
	return app_paths_digest(dir->app, true, &archive->record.paths_digest);
}

/* FULL_PATH tells whether the application will run with its full class path. */
static int prove(const struct dump_directory *dir, const struct cds_archive *archive,
		 bool full_path)
{
	enum jsa_kind kind = archive->record.kind;
	/* The main module decides which modules there are. A dry run initializes no class of it. */
	const char *stop = dir->app->command->kind == MAIN_MODULE ? "--dry-run" : "-version";
	_cleanup_free_ char *class_path = run_class_path(dir->app, full_path);
	_cleanup_free_ char *option = NULL;
	_cleanup_free_ char *path = NULL;
	struct cause cause;
	int r = dump_directory_write(dir, "proof", buffer_span(&archive->bytes), &path);

	if (r < 0)
		return r;
	option = archive_option(kind, path);
	if (!option || !class_path)
		return -ENOMEM;
	r = dump_directory_java(dir, class_path,
				(const char *[]){ kind == JSA_AOT ? "-XX:AOTMode=on" : "-Xshare:on",
						  "-XX:+VerifySharedSpaces", option, stop, NULL },
				&cause);
	if (r < 0)
		return log_cause(dir->ctx, r, "java refuses the new archive", &cause);

	r = app_check_unchanged(dir->app);
	return r == -ESTALE ? log_error(dir->ctx, r, "the jars changed during the dump") : r;
}

int dump_from_list(const struct dump_directory *dir, enum jsa_kind kind, struct span list,
		   enum dump_use use, struct cds_archive *archive)
{
	bool full_path = use == FOR_CACHE && app_needs_full_class_path(dir->app);
	_cleanup_free_ char *everything = NULL;
	_cleanup_free_ char *as_run = run_class_path(dir->app, full_path);
	_cleanup_free_ char *path = path_join(dir->directory.path, "archive");
	int r = as_run && path ? stage_jars(dir, &everything) : -ENOMEM;

	if (r < 0)
		return r;
	if (cds_record_describe(&archive->record, dir->app, kind) < 0)
		return -ENOMEM;
	r = dump_file(dir, kind, list, everything, path);
	if (r < 0)
		return r;
	r = stage_finish(dir);
	if (r < 0)
		return r;
	r = bind_file(dir, path, use, archive);
	if (r != -EPROTONOSUPPORT)
		return r < 0 ? r : prove(dir, archive, false);

	if (app_needs_aliases(dir->app))
		return log_error(
			dir->ctx, -ENOTSUP,
			"the layout of this JDK's archives is not known, and a Class-Path entry is a link or a directory");
	r = streq(as_run, everything) ? 0 : dump_file(dir, kind, list, as_run, path);
	if (r < 0)
		return r;
	r = keep_file(dir, path, archive);
	return r < 0 ? r : prove(dir, archive, full_path);
}

int dump_adopt(const struct dump_directory *dir, enum jsa_kind kind, const char *path,
	       bool full_path, enum dump_use use, struct cds_archive *archive)
{
	int r = cds_record_describe(&archive->record, dir->app, kind);

	if (r >= 0)
		r = bind_file(dir, path, use, archive);
	if (r != -EPROTONOSUPPORT)
		return r < 0 ? r : prove(dir, archive, false);

	if (full_path && use != FOR_CACHE)
		log_warning(dir->ctx, "with this JDK, plain java can use the archive only if the "
				      "Class-Path entries are on its class path too");
	r = keep_file(dir, path, archive);
	return r < 0 ? r : prove(dir, archive, full_path);
}
