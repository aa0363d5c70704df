#include "jmods/record/prove.h"

#include "base/cursor.h"
#include "base/parallel.h"
#include "format/elf-debug.h"
#include "jmods/module/content.h"
#include "jmods/module/schedule.h"

struct proof {
	const struct source *source;
	const struct strings *paths;
	_Atomic size_t unusual; /* jmods whose zip headers our writer does not give */
};

struct entry_comparison {
	const struct context *ctx;
	const struct record *record;
	const struct strings *paths;
};

/* Ends the loop with -EBADE at a jmod that is not the recorded one. */
static int compare_file(void *data, size_t index)
{
	const struct entry_comparison *comparison = data;
	const char *path = comparison->paths->items[index];

	return *path ? module_check_file(comparison->ctx,
					 &comparison->record->modules.items[index].rows, path)
		     : -EBADE;
}

int record_is_of(const struct install *install, const struct record *record,
		 const struct strings *paths, bool *same)
{
	struct entry_comparison comparison = { install->ctx, record, paths };
	int r = record->modules.count == paths->count
			? parallel_for(install->ctx, NULL, paths->count, compare_file, &comparison)
			: -EBADE;

	*same = r >= 0;
	return r == -EBADE ? 0 : r;
}

/* The proof of one jmod. */
struct jmod_proof {
	const struct source *source;
	const struct module *module;
	size_t proven; /* of the module's entries */
	struct jmod jmod;
	struct content rebuilt;
	struct buffer stripped;
	struct jmod_writer writer; /* which compares, and does not write */
};

static void jmod_proof_release(struct jmod_proof *proof)
{
	jmod_close(&proof->jmod);
	content_release(&proof->rebuilt);
	buffer_release(&proof->stripped);
	jmod_writer_release(&proof->writer);
}

static int differs(struct cause *cause, struct span name)
{
	return cause_set(cause, -EBADE, "entry %.*s is not as " RECORD_NAME " would rebuild it",
			 SPAN_ARGS(name));
}

/* Recording has found how each entry deflates, so the writer gets the streams ready made. */
static void compare_headers(struct jmod_proof *proof, const struct entry *entry)
{
	const struct pieces stored = pieces_within(&proof->jmod.mapping, proof->jmod.stored);
	struct zip_entry header = proof->jmod.entry;

	header.time = entry->time;
	jmod_start_entry(&proof->writer, &header);
	pieces_each(&stored, jmod_write_content, &proof->writer, NULL);
	jmod_end_entry(&proof->writer, &header);
}

static int prove_entry(struct jmod_proof *proof, const struct zip_entry *original,
		       struct cause *cause)
{
	const struct module *module = proof->module;
	const struct omission *omission = module_find_omission(module, original->name);
	const struct entry *entry = proof->proven < module->entries.count
					    ? &module->entries.items[proof->proven]
					    : NULL;
	struct pieces wanted;
	bool equal;
	int r;

	if (!entry || !span_is(original->name, entry->name))
		return omission && omission->size == original->size
			       ? 0
			       : differs(cause, original->name);
	proof->proven++;
	r = content_read(&proof->rebuilt, proof->source, entry);
	if (r < 0)
		return cause_set(cause, r, "entry %s cannot be rebuilt", entry->name);
	r = jmod_read(&proof->jmod, original, cause);
	if (r < 0)
		return r;

	wanted = proof->jmod.content;
	if (omission) {
		r = elf_remove_debug(&wanted, JMOD_LARGE_ENTRY, &proof->stripped, cause);
		if (r < 0)
			return r;
		wanted = pieces_of(buffer_span(&proof->stripped));
	}
	r = pieces_compare(&proof->rebuilt.pieces, &wanted, &equal, cause);
	if (r < 0)
		return r;
	if (!equal || proof->rebuilt.substitute)
		return differs(cause, original->name);
	if (module->original)
		compare_headers(proof, entry);
	return 0;
}

static int prove_entries(struct jmod_proof *proof, struct cause *cause)
{
	const struct module *module = proof->module;
	struct zip_walk walk = zip_walk_of(&proof->jmod.zip, cause);

	while (zip_next(&walk))
		walk.error = prove_entry(proof, &walk.entry, cause);
	if (walk.error == 0 && proof->proven < module->entries.count)
		return differs(cause, span_of(module->entries.items[proof->proven].name));
	return walk.error;
}

static int prove_full(struct proof *all, const struct module *module, const char *path)
{
	const struct context *ctx = all->source->install->ctx;
	struct cursor original;
	_cleanup_(jmod_proof_release) struct jmod_proof proof = {
		all->source,
		module,
		.writer = { cursor_expect, .data = &original },
	};
	struct cause cause;
	int r = jmod_open(&proof.jmod, path, &cause);

	if (r < 0)
		return log_cause(ctx, r, path, &cause);
	original = cursor_le(proof.jmod.mapping.bytes);
	r = prove_entries(&proof, &cause);
	if (r < 0)
		return log_cause(ctx, r, path, &cause);
	if (!module->original)
		return 0;

	r = jmod_write_end(&proof.writer);
	all->unusual += original.overrun || cursor_left(&original) > 0;
	return r < 0 ? log_errno(ctx, r, path) : 0;
}

static int prove_lean(const struct source *source, const struct module *module, const char *path)
{
	_cleanup_content_ struct content rebuilt = { 0 };
	int r = module_check_file(source->install->ctx, module, path);

	if (r == -EBADE)
		return log_error(source->install->ctx, r,
				 "%s: not the jmod that " RECORD_NAME " was made from", path);
	for (size_t i = 0; r >= 0 && i < module->entries.count; i++)
		r = content_read(&rebuilt, source, &module->entries.items[i]);
	return r;
}

static int prove_module(void *data, size_t index)
{
	struct proof *proof = data;
	const char *path = proof->paths->items[index];
	_cleanup_module_ struct module module = { 0 };
	int r;

	if (!*path)
		return 0;
	r = source_describe(proof->source, proof->source->install->image.modules.items[index].name,
			    &module);
	if (r < 0)
		return r;
	return module.original || module.omissions.count > 0
		       ? prove_full(proof, &module, path)
		       : prove_lean(proof->source, &module, path);
}

int prove_jmods(const struct source *source, const struct strings *paths)
{
	struct proof proof = { source, paths, 0 };
	int r = schedule_modules(source->install, "proving", prove_module, &proof);

	if (r < 0)
		return r;
	if (proof.unusual > 0)
		log_warning(
			source->install->ctx,
			"%s: the zip headers of %zu jmods will not come back the same; their entries will",
			source->install->files.home, (size_t)proof.unusual);
	return r;
}
