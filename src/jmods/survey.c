#include "jmods/survey.h"

#include "base/path.h"
#include "base/text.h"
#include "format/delta.h"
#include "format/jmod.h"
#include "jmods/hashes.h"
#include "jmods/layout.h"
#include "jmods/schedule.h"

/* What the modules add up to, for one message about them all. */
struct totals {
	_Atomic size_t changed;
	_Atomic size_t missing;
	_Atomic size_t other_deflate;
};

struct job {
	const struct survey *survey;
	struct record *record;
	bool whole_file_hashes;
	struct totals totals;
};

/* The work on one module. */
struct surveyor {
	struct job *job;
	const struct install *install;
	enum survey_mode mode;
	const struct jimage_module *classes;
	struct module *rows;
	bool matching; /* the jmod's own bytes are wanted, and zlib has given them so far */
	struct layout_item item;
	struct layout_state state;
	struct buffer layout;
	struct buffer content;
	struct buffer scratch;
	struct deflater deflater;
};

static void surveyor_release(struct surveyor *work)
{
	buffer_release(&work->layout);
	buffer_release(&work->content);
	buffer_release(&work->scratch);
	deflater_release(&work->deflater);
}

/* Makes ENTRY hold the current content: as a delta against BASE, unless that is empty. */
static int store(struct surveyor *work, struct entry *entry, struct span base)
{
	_cleanup_buffer_ struct buffer frame = { 0 };
	struct span content = buffer_span(&work->content);
	int r;

	entry->has_digest = true;
	entry->digest = digest_of(content);
	if (base.size == 0 && content.size <= PACK_MAX_ENTRY) {
		entry->form = FORM_WHOLE;
		return module_keep(work->rows, entry, &work->content);
	}

	entry->form = base.size > 0 ? FORM_DELTA : FORM_PACKED;
	entry->installed = digest_of(base);
	r = delta_encode(base, content, DELTA_QUICK, &frame);
	return r < 0 ? r : module_keep(work->rows, entry, &frame);
}

/* Notes that the record will not give this entry back. Returns 0, as for one that is left out. */
static int give_up(struct surveyor *work, _Atomic size_t *total)
{
	work->rows->original = false;
	++*total;
	return 0;
}

/* This and survey_file() return 1, or 0 for an entry that is left out. */
static int survey_class(struct surveyor *work, const char *name)
{
	const struct jimage_resource *resource =
		jimage_find(work->classes, name + strlen(JMOD_CLASSES));
	struct span installed = span_of("");
	struct entry *entry;
	int r;

	if (!resource && work->mode != SURVEY_FULL)
		return give_up(work, &work->job->totals.missing);
	if (resource) {
		r = install_read(work->install, resource, &work->scratch, &installed);
		if (r < 0)
			return r;
		work->item.index = (size_t)(resource - work->classes->items);
		work->item.in_image = span_equal(installed, buffer_span(&work->content));
	}
	if (work->item.in_image)
		return 1;

	if (work->mode == SURVEY_LEAN ||
	    (work->mode == SURVEY_IMAGE &&
	     !install_resource_is(work->install, resource, RULE_REWRITTEN))) {
		give_up(work, &work->job->totals.changed);
		work->item.in_image = true;
		return 1;
	}
	entry = module_add(work->rows, work->install, span_of(name));
	r = entry ? store(work, entry, installed) : -ENOMEM;
	return r < 0 ? r : 1;
}

/* Some packagers move lib/jli/libjli.so up into lib/. */
static int map_installed(struct surveyor *work, struct entry *entry, struct mapping *file,
			 bool *outside)
{
	_cleanup_free_ char *moved = NULL;
	int r = entry->path ? install_map(work->install, entry->path, file, outside) : -ENOENT;

	if (r != -ENOENT || !starts_with(entry->name, "lib/"))
		return r;
	moved = path_join("lib", path_name(entry->name));
	r = moved ? install_map(work->install, moved, file, outside) : -ENOMEM;
	return r < 0 ? r : module_move(work->rows, entry, TAKE_PTR(moved));
}

static int survey_file(struct surveyor *work, const char *name);

/* Distributions compress manual pages. */
static int survey_compressed(struct surveyor *work, const char *name)
{
	_cleanup_free_ char *compressed = text_format("%s.gz", name);

	return compressed ? survey_file(work, compressed) : -ENOMEM;
}

static int survey_file(struct surveyor *work, const char *name)
{
	_cleanup_mapping_ struct mapping installed = { 0 };
	struct entry *entry = module_add(work->rows, work->install, span_of(name));
	bool outside = false;
	bool same;
	int r;

	if (!entry)
		return -ENOMEM;
	r = map_installed(work, entry, &installed, &outside);
	if (r == -ENOMEM)
		return r;
	same = r >= 0 && span_equal(installed.bytes, buffer_span(&work->content));

	if (r < 0 && work->mode != SURVEY_FULL) {
		work->rows->entries.count--;
		if (starts_with(name, "man/") && !ends_with(name, ".gz"))
			return survey_compressed(work, name);
		return give_up(work, &work->job->totals.missing);
	}
	if (!same && work->mode != SURVEY_FULL)
		give_up(work, &work->job->totals.changed);

	/* What a link leads to outside the JDK belongs to some other package, or to nobody. */
	if (r < 0 || ((same || work->mode == SURVEY_FULL) && work->mode != SURVEY_LEAN &&
		      (entry->editable || outside ||
		       rules_match(&work->install->rules, RULE_OPTIONAL, entry->path)))) {
		r = store(work, entry, span_of(""));
	} else if (!same && work->mode == SURVEY_FULL) {
		r = store(work, entry, installed.bytes);
	} else {
		/* Licences are most of the rows, and nothing depends on their text. */
		entry->has_digest = work->mode != SURVEY_LEAN || !starts_with(name, "legal/");
		entry->digest = digest_of(installed.bytes);
	}
	return r < 0 ? r : 1;
}

static int match_deflate(struct surveyor *work, const struct zip *zip,
			 const struct zip_entry *original, struct cause *cause)
{
	int r = zip_read_stored(zip, original, &work->scratch, cause);

	if (r >= 0)
		r = original->method != ZIP_DEFLATED
			    ? 0
			    : deflate_match(&work->deflater, buffer_span(&work->content),
					    buffer_span(&work->scratch), &work->item.settings);
	if (r == 0) {
		work->matching = false;
		work->job->totals.other_deflate++;
	}
	return r;
}

static int survey_entries(struct surveyor *work, const struct zip *zip, const char *path)
{
	struct zip_entry original;
	struct cause cause;
	size_t position = 0;
	int r;

	while ((r = zip_next(zip, &position, &original, &cause)) > 0) {
		_cleanup_free_ char *name = span_dup(original.name);

		if (!name)
			return -ENOMEM;
		r = jmod_name_valid(original.name)
			    ? zip_read(zip, &original, ZIP_MAX_ENTRY, &work->content, &cause)
			    : cause_set(&cause, -EBADMSG, "entry %s has an unsafe name", name);
		if (r >= 0 && work->matching)
			r = match_deflate(work, zip, &original, &cause);
		if (r < 0)
			break;

		work->item.in_image = false;
		work->item.time = original.time;
		r = starts_with(name, JMOD_CLASSES) ? survey_class(work, name)
						    : survey_file(work, name);
		if (r < 0)
			return r;
		if (r > 0)
			layout_append(&work->state, &work->layout, &work->item);
	}
	return r < 0 ? log_cause(work->install->ctx, r, path, &cause)
		     : buffer_status(&work->layout);
}

static int survey_module(void *data, size_t index)
{
	struct job *job = data;
	const struct install *install = job->survey->install;
	const char *path = job->survey->jmods->items[index];
	struct recorded_module *module = &job->record->modules.items[index];
	_cleanup_jmod_ struct jmod jmod = JMOD_CLOSED;
	_cleanup_(surveyor_release) struct surveyor work = {
		.job = job,
		.install = install,
		.mode = job->survey->mode,
		.classes = &install->image.modules.items[index],
		.rows = &module->rows,
		.item.settings = DEFLATE_USUAL,
		.state = LAYOUT_START,
	};
	struct cause cause;
	int r;

	module->rows.name = work.classes->name;
	r = install_digest_module(install, work.classes, &module->image_digest);
	if (r < 0 || !*path)
		return r;

	r = jmod_open(&jmod, path, &cause);
	if (r < 0)
		return log_cause(install->ctx, r, path, &cause);
	/* An image needs a jmod's own bytes only where jlink will hash them. */
	work.matching = (work.mode == SURVEY_FULL && !job->survey->entries_only) ||
			(work.mode == SURVEY_IMAGE && job->whole_file_hashes &&
			 !streq(module->rows.name, JAVA_BASE));
	module->rows.has_file_digest = work.matching || work.mode == SURVEY_LEAN;
	module->rows.file_size = (uint32_t)jmod.file.size;
	r = digest_file(&jmod.file, &module->rows.file_digest);
	if (r < 0)
		return log_errno(install->ctx, r, path);

	module->rows.original = work.mode != SURVEY_LEAN;
	r = survey_entries(&work, &jmod.zip, path);
	if (work.mode == SURVEY_IMAGE)
		module->rows.has_file_digest = work.matching;
	module->rows.ordered = work.mode != SURVEY_LEAN;
	if (module->rows.ordered)
		buffer_append(&module->layout, buffer_span(&work.layout));
	return r < 0 ? r : buffer_status(&module->layout);
}

int survey_run(const struct survey *survey, struct record *record)
{
	const struct install *install = survey->install;
	struct job job = { .survey = survey, .record = record };
	int r = hashes_cover_whole_file(install);

	if (r < 0)
		return r;
	job.whole_file_hashes = r > 0;
	while (record->modules.count < install->image.modules.count)
		if (!ARRAY_ADD(&record->modules))
			return -ENOMEM;

	r = schedule_modules(install, "recording", survey_module, &job);
	if (r < 0)
		return r;

	if (survey->mode == SURVEY_FULL && job.totals.other_deflate > 0)
		log_warning(
			install->ctx,
			"%s: this machine's zlib cannot give the bytes of %zu jmods; their entries are recorded exactly",
			install->files.home, (size_t)job.totals.other_deflate);
	if (survey->mode == SURVEY_LEAN)
		log_info(
			install->ctx,
			"%s: a lean record leaves out %zu entries that are not installed, and takes %zu that differ as they are installed",
			install->files.home, (size_t)job.totals.missing,
			(size_t)job.totals.changed);
	return 0;
}
