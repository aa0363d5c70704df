#include "cds/inspect.h"

#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "cds/base-archive.h"
#include "cds/layout.h"

enum {
	/* HotSpot replaces the end of a longer description by a hash. */
	VM_KEPT = 240
};

int inspection_open(struct inspection *inspection, const char *path, struct cause *cause)
{
	struct cause record_cause;
	int r = mapping_open(path, &inspection->file);

	if (r < 0)
		return cause_errno(cause, r);
	r = jsa_open(&inspection->jsa, inspection->file.bytes, cause);
	if (r >= 0)
		r = jsa_verify(&inspection->jsa, cause);
	if (r < 0 && r != -EPROTONOSUPPORT)
		return r;
	inspection->has_layout = r >= 0;

	r = cds_record_load(&inspection->record, path, &record_cause);
	if (r == -ENOENT)
		return inspection->has_layout ? 0 : -EPROTONOSUPPORT;
	if (r < 0)
		return cause_set(cause, r, "%s", record_cause.text);
	if (!cds_record_covers(&inspection->record, inspection->file.bytes))
		return inspection->has_layout
			       ? cause_set(
					 cause, -EBADMSG,
					 "damaged or replaced: it is not the archive that its record describes")
			       : -EPROTONOSUPPORT;
	inspection->has_record = true;
	return 0;
}

void inspection_close(struct inspection *inspection)
{
	cds_record_release(&inspection->record);
	jsa_close(&inspection->jsa);
	mapping_close(&inspection->file);
}

/* A VM describes itself by a string in its library, and accepts only archives that repeat it. */
static int check_vm(const struct jsa *jsa, const struct jdk *jdk, struct cause *cause)
{
	_cleanup_free_ char *library = path_join(jdk->home, "lib/server/libjvm.so");
	_cleanup_free_ char *modules = path_join(jdk->home, "lib/modules");
	_cleanup_mapping_ struct mapping file = { 0 };
	struct stat status;

	if (!library || !modules)
		return -ENOMEM;
	if (mapping_open(library, &file) < 0 ||
	    !memmem(file.bytes.data, file.bytes.size, jsa->vm, strnlen(jsa->vm, VM_KEPT)) ||
	    stat(modules, &status) < 0 || (uint64_t)status.st_size != jsa->paths.items[0].size)
		return cause_set(cause, -ESTALE,
				 "the JDK differs: %s is not the one that made it: %s", jdk->home,
				 jsa->vm);
	return 0;
}

int inspection_check_jdk(const struct inspection *inspection, const struct jdk *jdk,
			 struct cause *cause)
{
	const struct cds_record *record = &inspection->record;

	if (!inspection->has_record)
		return check_vm(&inspection->jsa, jdk, cause);
	if (digest_equal(record->jdk_fingerprint, jdk->fingerprint))
		return 0;
	if (record->jdk_feature != jdk->feature)
		return cause_set(cause, -ESTALE,
				 "the JDK differs: it was made by JDK %u, and %s is JDK %u",
				 record->jdk_feature, jdk->home, jdk->feature);
	return cause_set(cause, -ESTALE,
			 "the JDK differs: it was made by another build of JDK %u than %s",
			 jdk->feature, jdk->home);
}

/* An AOT cache holds the graph of modules, so these must be the same on both sides. */
static const char *module_option_not_in(const struct strings *options, const struct strings *others)
{
	for (size_t i = 0; i < options->count; i++)
		if ((starts_with(options->items[i], "--add-") ||
		     starts_with(options->items[i], "--enable-native-access=")) &&
		    !strings_contain(others, options->items[i]))
			return options->items[i];
	return NULL;
}

static int check_aot_flags(const struct cds_record *record, const struct flags *flags,
			   struct cause *cause)
{
	const char *then = module_option_not_in(&record->shaping, &flags->shaping);
	const char *now = module_option_not_in(&flags->shaping, &record->shaping);

	if (flags->no_aot)
		return cause_set(cause, -ESTALE, "an AOT cache is not used with %s", flags->no_aot);
	return then || now ? flags_differ(then, now, cause) : 0;
}

static int check_flags(const struct inspection *inspection, const struct app *app,
		       struct cause *cause)
{
	const struct cds_record *record = &inspection->record;
	const char *share = java_command_value(app->command, "-Xshare:");
	int r;

	if (share && streq(share, "off"))
		return cause_set(cause, -ESTALE, "the command has -Xshare:off");
	if (!inspection->has_record)
		return 0;
	r = layout_compare(record->jdk_feature, &record->shaping, &app->flags.shaping, cause);
	return r < 0 || record->kind != JSA_AOT ? r : check_aot_flags(record, &app->flags, cause);
}

int inspection_check(const struct inspection *inspection, const struct app *app,
		     struct cause *cause)
{
	struct base_archive base = { 0 };
	int r = inspection_check_jdk(inspection, app->jdk, cause);

	if (r >= 0 && inspection->has_layout && inspection->jsa.kind == JSA_DYNAMIC)
		r = base_archive_check(&inspection->jsa, app->jdk->home, &base, cause);
	free(base.path);
	if (r < 0)
		return r;
	r = check_flags(inspection, app, cause);
	if (r < 0)
		return r;
	r = inspection->has_record ? cds_record_match(&inspection->record, app, cause) : 0;
	return r < 0 || (inspection->record.slots.count != 0 &&
			 !cds_record_pins_jars(&inspection->record))
		       ? r
		       : inspection_check_place(inspection, app, cause);
}

static bool leads_to(const char *path, const char *real)
{
	_cleanup_free_ char *found = realpath(path, NULL);

	return found && streq(found, real);
}

static int check_file(const struct jsa_path *path, struct cause *cause)
{
	struct stat status;

	if (stat(path->name, &status) < 0)
		return path->missing ? 0 : cause_set(cause, -ESTALE, "%s is gone", path->name);
	if (path->missing)
		return cause_set(cause, -ESTALE, "%s was not there at the dump", path->name);
	if (S_ISDIR(status.st_mode))
		return 0;
	if ((uint64_t)status.st_size != path->size)
		return cause_set(cause, -ESTALE, "%s: the size is %jd, and was %" PRIu64,
				 path->name, (intmax_t)status.st_size, path->size);
	if (path->mtime != 0 && (uint64_t)status.st_mtime != path->mtime)
		return cause_set(cause, -ESTALE, "%s: its mtime has changed", path->name);
	return 0;
}

/* The jar that the table's entry number INDEX has to be, or NULL. LISTED counts the class path. */
static const char *expected_file(const struct inspection *inspection, const struct app *app,
				 size_t index, size_t *listed)
{
	const struct cds_record *record = &inspection->record;
	const struct jsa_path *path = &inspection->jsa.paths.items[index];

	if (index < record->slots.count && record->slots.items[index] != NO_JAR) {
		const struct closure_jar *jar =
			cds_record_jar(record, app, (size_t)record->slots.items[index]);

		if (!jar || !leads_to(path->name, jar->real))
			return jar ? jar->real : "nothing";
	}
	if (inspection->jsa.class_path || path->from_manifest || path->is_module || path->missing ||
	    is_directory(path->name))
		return NULL;
	return *listed < app->closure.listed.count ? app->closure.listed.items[(*listed)++]
						   : "nothing";
}

static int check_table(const struct inspection *inspection, const struct app *app,
		       struct cause *cause)
{
	const struct jsa *jsa = &inspection->jsa;
	size_t listed = 0;

	for (size_t i = 1; i < jsa->paths.count; i++) {
		const struct jsa_path *path = &jsa->paths.items[i];
		const char *expected = expected_file(inspection, app, i, &listed);
		int r;

		if (expected && !leads_to(path->name, expected))
			return cause_set(cause, -ESTALE,
					 "the archive has %s where the command has %s", path->name,
					 expected);
		r = check_file(path, cause);
		if (r < 0)
			return r;
	}
	if (jsa->class_path && !starts_with(app->class_path, jsa->class_path))
		return cause_set(cause, -ESTALE, "the class path must start with the text %s",
				 jsa->class_path);
	return 0;
}

int inspection_check_place(const struct inspection *inspection, const struct app *app,
			   struct cause *cause)
{
	struct digest place;

	if (inspection->has_layout)
		return check_table(inspection, app, cause);
	if (app_paths_digest(app, &place) < 0)
		return -ENOMEM;
	if (!digest_equal(place, inspection->record.paths_digest))
		return cause_set(cause, -ESTALE,
				 "the jars were moved or touched, and format %u cannot be rebound",
				 inspection->jsa.format);
	return 0;
}

const char *inspection_find_outside(const struct inspection *inspection, const char *tree)
{
	for (size_t i = 1; i < inspection->jsa.paths.count; i++) {
		const struct jsa_path *path = &inspection->jsa.paths.items[i];
		_cleanup_free_ char *real = path->missing ? NULL : realpath(path->name, NULL);

		if (real && !(path_within(real, tree) &&
			      (path->name[0] != '/' || path_within(path->name, tree))))
			return path->name;
	}
	return NULL;
}
