#include "jmods/module/content.h"

#include "base/sha2.h"
#include "format/delta.h"
#include "jmods/module/schedule.h"

static int read_piece(void *data, uint64_t offset, struct span *piece, struct cause *cause)
{
	struct content *content = data;
	const struct pieces none = pieces_of(span_of(""));
	int r = piece_table_read(content->source->record.pieces, content->entry, offset,
				 content->entry->is_delta ? &content->base.pieces : &none,
				 &content->decoded, cause);

	*piece = buffer_span(&content->decoded);
	return r;
}

static int decode_frame(struct content *content)
{
	const struct entry *entry = content->entry;
	int r = delta_decode(entry->is_delta ? pieces_span(&content->base.pieces) : span_of(""),
			     entry->data, DELTA_MAX_SIZE, &content->decoded);

	if (r == -ENOMEM)
		return r;
	content->pieces = pieces_of(buffer_span(&content->decoded));
	if (r < 0 || (entry->has_digest &&
		      !digest_equal(digest_of(buffer_span(&content->decoded)), entry->digest)))
		return log_error(content->source->install->ctx, -EBADMSG,
				 "%s: damaged: entry %s is wrong", content->origin, entry->name);
	return 0;
}

static int read_from_jmod(struct content *content)
{
	const struct entry *entry = content->entry;
	struct cause cause;
	int r;

	jmod_close(&content->jmod);
	r = jmod_open_entry(&content->jmod, entry->jmod, entry->position, &cause);
	content->origin = entry->jmod;
	content->pieces = content->jmod.content;
	return r < 0 ? log_cause(content->source->install->ctx, r, entry->jmod, &cause) : 0;
}

/* The base is open and is the right one, if the entry needs it. */
static int read_original(struct content *content)
{
	const struct entry *entry = content->entry;

	switch (entry->form) {
	case FORM_INSTALLED:
		content->pieces = content->base.pieces;
		return 0;
	case FORM_WHOLE:
		content->pieces = pieces_of(entry->data);
		return 0;
	case FORM_FRAME:
		return decode_frame(content);
	case FORM_PIECES:
		content->pieces =
			(struct pieces){ entry->size, .read = read_piece, .data = content };
		return 0;
	default:
		return read_from_jmod(content);
	}
}

static bool has_sha512(const struct mapping *file, struct span wanted)
{
	char digits[2 * sizeof(struct sha512) + 1];
	struct sha512_ctx state;
	struct sha512 hash;

	sha512_init(&state);
	mapping_each(file, sha512_add, &state);
	hash = sha512_end(&state);
	hex_encode(HASH_SPAN(hash), digits);
	return span_is(wanted, digits);
}

/* Gives -ESTALE, without logging it, for an installed file that is not the one described. */
static int check_file(const struct entry *entry, const struct mapping *file)
{
	struct digest digest;

	if (!entry->is_delta && !entry->has_digest)
		return entry->sha512.size == 0 || has_sha512(file, entry->sha512) ? 0 : -ESTALE;
	if (digest_within(file, file->bytes, &digest) < 0)
		return -ENOMEM;
	return digest_equal(digest, entry->is_delta ? entry->base_digest : entry->digest) ? 0
											  : -ESTALE;
}

static int read_missing_file(struct content *content, int error)
{
	const struct source *source = content->source;
	const struct entry *entry = content->entry;
	const char *why = error == -ENOENT ? "missing" : error_text(error);

	if (entry_is_whole(entry))
		return read_original(content);
	if (!entry->editable && source->trust == TAKE_ORIGINALS)
		return log_error(source->install->ctx, -ESTALE, "%s/%s: %s",
				 source->install->files.home, entry->path, why);
	log_warning(source->install->ctx, "%s/%s: %s; left out", source->install->files.home,
		    entry->path, why);
	content->left_out = content->substitute = true;
	return 0;
}

static int read_file(struct content *content)
{
	const struct source *source = content->source;
	const struct install *install = source->install;
	const struct entry *entry = content->entry;
	int r = base_open(&content->base, install, entry);

	if (r < 0)
		return r == -ENOMEM ? r : read_missing_file(content, r);
	r = source->trust == TAKE_INSTALLED ? -ESTALE : check_file(entry, &content->base.file);
	if (r != -ESTALE)
		return r < 0 ? r : read_original(content);

	if (source->trust == TAKE_ORIGINALS && (!entry->editable || entry->is_delta))
		return log_error(install->ctx, r, "%s/%s: changed since %s", install->files.home,
				 entry->path, source_since(source));
	if (source->trust != TAKE_INSTALLED)
		log_warning(install->ctx, "%s/%s: changed since %s; taken as it is now",
			    install->files.home, entry->path, source_since(source));
	content->pieces = content->base.pieces;
	content->substitute = true;
	return 0;
}

int content_read(struct content *content, const struct source *source, const struct entry *entry)
{
	int r;

	content->source = source;
	content->entry = entry;
	content->origin = source->install->record_path;
	content->pieces = pieces_of(span_of(""));
	content->left_out = content->substitute = false;
	if (entry->path && (source->trust == TAKE_INSTALLED || !entry_is_whole(entry)))
		return read_file(content);
	if (entry_is_whole(entry))
		return read_original(content);

	/* The image was checked when the module was described. */
	r = base_open(&content->base, source->install, entry);
	if (r == -ENOENT)
		return log_error(source->install->ctx, -EBADMSG, "%s: damaged: entry %s is wrong",
				 content->origin, entry->name);
	return r < 0 ? r : read_original(content);
}

int content_each(const struct content *content, span_sink *take, void *data)
{
	struct cause cause;
	int r = pieces_each(&content->pieces, take, data, &cause);

	return r < 0 ? log_cause(content->source->install->ctx, r, content->origin, &cause) : 0;
}

void content_release(struct content *content)
{
	base_close(&content->base);
	buffer_release(&content->decoded);
	jmod_close(&content->jmod);
}

struct verification {
	const struct source *source;
	_Atomic bool stale;
};

static void discard(void *data, struct span bytes)
{
	(void)data;
	(void)bytes;
}

static int verify_module(void *data, size_t index)
{
	struct verification *verification = data;
	const struct source *source = verification->source;
	_cleanup_module_ struct module module = { 0 };
	_cleanup_content_ struct content content = { 0 };
	int r = source_describe(source, source->install->image.modules.items[index].name, &module);

	if (r == -ESTALE)
		verification->stale = true;
	if (r < 0)
		return r == -ESTALE ? 0 : r;
	for (size_t i = 0; i < module.entries.count; i++) {
		r = content_read(&content, source, &module.entries.items[i]);
		if (r == -ESTALE) {
			verification->stale = true;
			continue;
		}
		if (r < 0)
			return r;
		r = content_each(&content, discard, NULL);
		if (r < 0)
			return r;
	}
	return 0;
}

int content_verify_all(const struct source *source)
{
	const struct install *install = source->install;
	struct verification verification = { source, false };
	int r = schedule_modules(install, "verifying", verify_module, &verification);

	for (size_t i = 0; source->kind == SOURCE_RECORD && i < source->record.modules.count; i++) {
		const char *name = source->record.modules.items[i].rows.name;

		if (!jimage_module(&install->image, name))
			r = log_error(install->ctx, r < 0 ? r : -ESTALE, "%s: module %s is missing",
				      install->image_path, name);
	}
	return r >= 0 && verification.stale ? -ESTALE : r;
}
