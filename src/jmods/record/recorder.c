#include "jmods/record/recorder.h"

#include "base/path.h"
#include "base/text.h"
#include "format/delta.h"
#include "format/elf-debug.h"
#include "format/jmod.h"
#include "jmods/module/layout.h"
#include "jmods/module/schedule.h"
#include "jmods/record/hashes.h"

struct recorder {
	const struct install *install;
	enum record_mode mode;
	const struct strings *jmods;
	struct record *record;
	enum hash_scope hash_scope;
	/* What the modules add up to, for one message about them all. */
	_Atomic size_t changed;
	_Atomic size_t missing;
	_Atomic size_t other_deflate;
};

/* The work on one jmod. */
struct jmod_recorder {
	struct recorder *recorder;
	const struct jimage_module *classes;
	struct recorded_module *module;
	const char *path;
	struct jmod jmod;
	bool matching; /* the jmod's own bytes are wanted, and zlib has given them so far */
	struct deflater deflater;
	struct layout_state state;
	struct cause cause;

	/* The entry at hand. */
	size_t position;
	struct pieces content; /* the jmod's, or else those of STRIPPED */
	struct buffer stripped;
	struct base base;
	struct layout_item item;
};

static void jmod_recorder_release(struct jmod_recorder *work)
{
	jmod_close(&work->jmod);
	deflater_release(&work->deflater);
	buffer_release(&work->stripped);
	base_close(&work->base);
}

static bool keeps_originals(enum record_mode mode)
{
	return mode != RECORD_LEAN && mode != RECORD_IMAGE;
}

/* Logs a failure to read the jmod. */
static int check(const struct jmod_recorder *work, int r)
{
	return r < 0 ? log_cause(work->recorder->install->ctx, r, work->path, &work->cause) : 0;
}

static int add_to_layout(struct jmod_recorder *work)
{
	if (work->module->rows.ordered)
		layout_append(&work->state, &work->module->layout, &work->item);
	return buffer_status(&work->module->layout);
}

/* Makes ENTRY hold the content: if AS_DELTA, as a delta against what is installed. */
static int store(struct jmod_recorder *work, struct entry *entry, bool as_delta)
{
	const struct pieces base = as_delta ? work->base.pieces : pieces_of(span_of(""));
	const struct pieces *content = &work->content;
	const bool stripped = work->stripped.size > 0; /* so the jmod does not have these bytes */
	_cleanup_buffer_ struct buffer data = { 0 };
	int r = check(work, digest_pieces(content, &entry->digest, &work->cause));

	if (r < 0)
		return r;
	if (digest_pieces(&base, &entry->base_digest, NULL) < 0)
		return -ENOMEM;
	entry->has_digest = true;
	entry->is_delta = base.size > 0;
	entry->size = content->size;

	if (!entry->is_delta && content->size <= PACK_MAX_ENTRY) {
		entry->form = FORM_WHOLE;
		buffer_append(&data, pieces_span(content));
		return module_keep(&work->module->rows, entry, &data);
	}
	if (stripped || (entry->is_delta && MAX(content->size, base.size) <= JMOD_LARGE_ENTRY)) {
		r = delta_encode(pieces_span(&base), pieces_span(content), DELTA_QUICK, &data);
		if (r < 0)
			return r;
		entry->form = FORM_FRAME;
		if (stripped || data.size <= PIECE_SIZE)
			return module_keep(&work->module->rows, entry, &data);
	}
	entry->form = FORM_IN_JMOD;
	entry->jmod = work->path;
	entry->position = work->position;
	return 0;
}

/* Notes that the record will not give this entry back as it was. */
static void give_up(struct jmod_recorder *work, _Atomic size_t *total)
{
	work->module->rows.original = false;
	++*total;
}

static int record_class(struct jmod_recorder *work, const char *name)
{
	struct recorder *recorder = work->recorder;
	const struct entry installed = {
		.resource = jimage_find(work->classes, name + strlen(JMOD_CLASSES)),
	};
	struct entry *entry;
	int r = base_open(&work->base, recorder->install, &installed);

	if (!installed.resource && !keeps_originals(recorder->mode)) {
		give_up(work, &recorder->missing);
		return 0;
	}
	if (installed.resource) {
		if (r < 0)
			return r;
		work->item.index = (size_t)(installed.resource - work->classes->items);
		r = pieces_compare(&work->base.pieces, &work->content, &work->item.in_image,
				   &work->cause);
		if (r < 0)
			return check(work, r);
	}
	if (!work->item.in_image &&
	    (recorder->mode == RECORD_LEAN ||
	     (recorder->mode == RECORD_IMAGE &&
	      !install_resource_is(recorder->install, installed.resource, RULE_REWRITTEN)))) {
		give_up(work, &recorder->changed);
		work->item.in_image = true;
	}
	if (work->item.in_image)
		return add_to_layout(work);

	entry = module_add(&work->module->rows, recorder->install, span_of(name));
	r = entry ? store(work, entry, true) : -ENOMEM;
	return r < 0 ? r : add_to_layout(work);
}

/* Some packagers move lib/jli/libjli.so up into lib/. */
static int open_installed_file(struct jmod_recorder *work, struct entry *entry)
{
	const struct install *install = work->recorder->install;
	_cleanup_free_ char *moved = NULL;
	int r = base_open(&work->base, install, entry);

	if (r != -ENOENT || !starts_with(entry->name, "lib/"))
		return r;
	moved = path_join("lib", path_name(entry->name));
	r = moved ? base_open(&work->base, install, &(struct entry){ .path = moved }) : -ENOMEM;
	return r < 0 ? r : module_move(&work->module->rows, entry, TAKE_PTR(moved));
}

static int omit(struct jmod_recorder *work, uint64_t size)
{
	work->module->rows.original = work->matching = false;
	return module_omit(&work->module->rows, work->jmod.entry.name, size);
}

/* Takes the debug sections out of the content, unless the installed file has them too. */
static int omit_debug_sections(struct jmod_recorder *work)
{
	bool installed;
	int r = elf_find_debug(&work->base.pieces, &installed, &work->cause);

	if (r < 0 || installed)
		return check(work, r);
	r = elf_remove_debug(&work->content, JMOD_LARGE_ENTRY, &work->stripped, &work->cause);
	if (r < 0 || work->stripped.size == 0)
		return check(work, r);
	work->content = pieces_of(buffer_span(&work->stripped));
	return omit(work, work->jmod.entry.size - work->stripped.size);
}

/* What a link leads to outside the JDK belongs to some other package, or to nobody. */
static bool may_change(const struct jmod_recorder *work, const struct entry *entry)
{
	return entry->editable || work->base.outside ||
	       rules_match(&work->recorder->install->rules, RULE_OPTIONAL, entry->path);
}

static int record_installed_file(struct jmod_recorder *work, struct entry *entry)
{
	enum record_mode mode = work->recorder->mode;
	bool same;
	int r = pieces_compare(&work->base.pieces, &work->content, &same, &work->cause);

	if (r < 0)
		return check(work, r);
	if (!same && !keeps_originals(mode))
		give_up(work, &work->recorder->changed);
	if ((same ? mode != RECORD_LEAN : keeps_originals(mode)) && may_change(work, entry))
		return store(work, entry, false);
	if (!same && keeps_originals(mode))
		return store(work, entry, true);

	/* Licences are most of the rows, and nothing depends on their text. */
	entry->has_digest = mode != RECORD_LEAN || !starts_with(entry->name, "legal/");
	return digest_pieces(&work->base.pieces, &entry->digest, NULL);
}

static int record_file(struct jmod_recorder *work, const char *name);

static int record_missing_file(struct jmod_recorder *work, const char *name)
{
	_cleanup_free_ char *compressed = NULL;

	if (!starts_with(name, "man/") || ends_with(name, ".gz")) {
		give_up(work, &work->recorder->missing);
		return 0;
	}
	/* Distributions compress manual pages. */
	compressed = text_format("%s.gz", name);
	return compressed ? record_file(work, compressed) : -ENOMEM;
}

static int record_file(struct jmod_recorder *work, const char *name)
{
	const struct recorder *recorder = work->recorder;
	struct module *rows = &work->module->rows;
	struct entry *entry = module_add(rows, recorder->install, span_of(name));
	int r = entry ? open_installed_file(work, entry) : -ENOMEM;
	bool installed = r >= 0;

	if (r == -ENOMEM)
		return r;
	if (!installed && !keeps_originals(recorder->mode)) {
		rows->entries.count--;
		return record_missing_file(work, name);
	}
	if (!installed && recorder->mode == RECORD_NO_DEBUG &&
	    entry_is_debug(recorder->install, entry)) {
		rows->entries.count--;
		return omit(work, work->content.size);
	}

	r = recorder->mode == RECORD_NO_DEBUG ? omit_debug_sections(work) : 0;
	if (r < 0)
		return r;
	r = installed ? record_installed_file(work, entry) : store(work, entry, false);
	return r < 0 ? r : add_to_layout(work);
}

static int match_deflate(struct jmod_recorder *work)
{
	const struct jmod *jmod = &work->jmod;
	int r = jmod->entry.method != ZIP_DEFLATED
			? -ESRCH
			: deflate_match(&work->deflater, &jmod->content, jmod->stored,
					&work->item.settings, &work->cause);

	if (r != -ESRCH)
		return check(work, r);
	work->matching = false;
	work->recorder->other_deflate++;
	return 0;
}

static int record_entry(struct jmod_recorder *work, const struct zip_entry *original)
{
	_cleanup_free_ char *name = span_dup(original->name);
	int r;

	if (!name)
		return -ENOMEM;
	r = jmod_name_valid(original->name)
		    ? jmod_read(&work->jmod, original, &work->cause)
		    : cause_set(&work->cause, -EBADMSG, "entry %s has an unsafe name", name);
	if (r < 0)
		return check(work, r);
	r = work->matching ? match_deflate(work) : 0;
	if (r < 0)
		return r;

	buffer_truncate(&work->stripped, 0);
	work->content = work->jmod.content;
	work->item.in_image = false;
	work->item.time = original->time;
	return starts_with(name, JMOD_CLASSES) ? record_class(work, name) : record_file(work, name);
}

/* Matching is most of the work, and is for nothing if the jmod turns out to lose an entry. */
static int give_up_matching_early(struct jmod_recorder *work)
{
	const struct install *install = work->recorder->install;
	struct zip_walk walk = zip_walk_of(&work->jmod.zip, &work->cause);

	while (work->matching && zip_next(&walk)) {
		_cleanup_free_ char *name = NULL;
		struct entry entry = { 0 };

		if (span_starts_with(walk.entry.name, JMOD_CLASSES))
			continue;
		entry.name = entry.path = name = span_dup(walk.entry.name);
		if (!name)
			return -ENOMEM;
		work->matching = !entry_is_debug(install, &entry) ||
				 base_open(&work->base, install, &entry) != -ENOENT;
	}
	return 0;
}

static bool wants_own_bytes(const struct recorder *recorder, const char *module)
{
	/* An image needs them only where jlink will hash them. */
	if (recorder->mode == RECORD_IMAGE)
		return recorder->hash_scope == HASH_WHOLE_FILE && !streq(module, JAVA_BASE);
	return recorder->mode == RECORD_FULL || recorder->mode == RECORD_NO_DEBUG;
}

static int record_jmod(struct jmod_recorder *work)
{
	enum record_mode mode = work->recorder->mode;
	struct module *rows = &work->module->rows;
	const struct mapping *file = &work->jmod.mapping;
	struct zip_walk walk = zip_walk_of(&work->jmod.zip, &work->cause);
	int r = jmod_open(&work->jmod, work->path, &work->cause);

	if (r < 0)
		return check(work, r);
	work->matching = wants_own_bytes(work->recorder, rows->name);
	rows->original = rows->ordered = mode != RECORD_LEAN;
	rows->has_file_digest = mode != RECORD_ENTRIES;
	rows->file_size = (uint32_t)file->bytes.size;
	if (digest_within(file, file->bytes, &rows->file_digest) < 0 ||
	    (mode == RECORD_NO_DEBUG && give_up_matching_early(work) < 0))
		return -ENOMEM;

	for (; zip_next(&walk); work->position = walk.position) {
		r = record_entry(work, &walk.entry);
		if (r < 0)
			return r;
	}
	if (mode == RECORD_IMAGE)
		rows->has_file_digest = work->matching;
	return check(work, walk.error);
}

static int record_module(void *data, size_t index)
{
	struct recorder *recorder = data;
	_cleanup_(jmod_recorder_release) struct jmod_recorder work = {
		.recorder = recorder,
		.classes = &recorder->install->image.modules.items[index],
		.module = &recorder->record->modules.items[index],
		.path = recorder->jmods->items[index],
		.item.settings = DEFLATE_USUAL,
		.state = LAYOUT_START,
	};
	int r = install_digest_module(recorder->install, work.classes, &work.module->image_digest);

	work.module->rows.name = work.classes->name;
	return r < 0 || !*work.path ? r : record_jmod(&work);
}

int record_make(const struct install *install, enum record_mode mode, const struct strings *jmods,
		struct record *record)
{
	struct recorder recorder = { install, mode, jmods, .record = record };
	int r = hashes_find_scope(install, &recorder.hash_scope);

	if (r < 0)
		return r;
	while (record->modules.count < install->image.modules.count)
		if (!ARRAY_ADD(&record->modules))
			return -ENOMEM;

	r = schedule_modules(install, "recording", record_module, &recorder);
	if (r < 0)
		return r;

	if (mode != RECORD_IMAGE && recorder.other_deflate > 0)
		log_warning(
			install->ctx,
			"%s: this machine's zlib cannot give the bytes of %zu jmods; their entries are recorded exactly",
			install->files.home, (size_t)recorder.other_deflate);
	if (mode == RECORD_LEAN)
		log_info(
			install->ctx,
			"%s: a lean record leaves out %zu entries that are not installed, and takes %zu that differ as they are installed",
			install->files.home, (size_t)recorder.missing, (size_t)recorder.changed);
	return 0;
}
