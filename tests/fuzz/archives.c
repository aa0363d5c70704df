/*
 * CDS archives. One has megabytes and little of it is parsed, so an input picks one of ./archives
 * and lists changes to its header and its table of paths. The CRCs are then mended.
 */
#include "base/digest.h"
#include "base/path.h"
#include "format/jsa-layout.h"
#include "format/jsa.h"
#include "fuzz.h"

struct sample {
	struct buffer bytes;
	struct jsa jsa;
};

static ARRAY(struct sample) samples;
static struct cause cause;

static void load_samples(void)
{
	_cleanup_strings_ struct strings names = { 0 };

	directory_list("archives", &names);
	for (size_t i = 0; i < names.count; i++) {
		_cleanup_free_ char *path = path_join("archives", names.items[i]);
		struct sample *sample = ARRAY_ADD(&samples);

		if (file_load(path, INT32_MAX, &sample->bytes) < 0 ||
		    jsa_open(&sample->jsa, buffer_span(&sample->bytes), &cause) < 0)
			abort();
	}
}

/* An offset near the header, or near a part of the table. */
static uint64_t take_offset(struct cursor *input, const struct jsa *jsa)
{
	uint8_t choice = cursor_u8(input);
	const struct jsa_path *path = &jsa->paths.items[(choice >> 3) % jsa->paths.count];
	const uint64_t anchors[] = { path->record, path->pointer, jsa->table_owner,
				     (uint64_t)((const uint8_t *)path->name - jsa->bytes.data) };

	if (choice & 4)
		return cursor_u16(input) % 2048;
	return anchors[choice & 3] + cursor_u8(input) - 16;
}

static void put_crc(struct buffer *file, size_t offset, uint64_t start, uint64_t end)
{
	uint32_t crc;

	if (start > end || end > file->size)
		return;
	crc = crc32_of(span_slice(buffer_span(file), (size_t)start, (size_t)end));
	memcpy(file->data + offset, &crc, sizeof(crc));
}

/* Returns whether the file then opens. */
static bool mend(struct buffer *file, struct jsa *jsa, bool regions)
{
	const struct jsa_layout *layout = jsa->layout;

	for (size_t i = 0; regions && i < jsa->region_count; i++)
		if (jsa->regions[i].used > 0)
			put_crc(file,
				layout->region.start + i * layout->region.stride +
					layout->region.crc.offset,
				jsa->regions[i].offset,
				jsa->regions[i].offset + jsa->regions[i].used);
	if (layout)
		put_crc(file, JSA_HEADER_CRC, layout->crc_start, jsa->header_size);
	jsa_close(jsa);
	return jsa_open(jsa, buffer_span(file), &cause) >= 0;
}

static void rewrite(const struct jsa *jsa, const char *name)
{
	_cleanup_free_ struct jsa_edit *edits = calloc(jsa->paths.count, sizeof(*edits));
	_cleanup_buffer_ struct buffer out = { 0 };

	for (size_t i = 0; i < jsa->paths.count; i++)
		edits[i] = (struct jsa_edit){ name, i, 1, i % 3, i % 2, i % 2 };
	jsa_rewrite(jsa, edits, name, &out, &cause);
}

static void fuzz_archive(struct span bytes)
{
	static struct buffer file;
	_cleanup_jsa_ struct jsa jsa = { 0 };
	struct cursor input = cursor_le(bytes);
	const struct sample *sample;
	char name[256] = "";

	if (samples.count == 0)
		load_samples();
	if (samples.count == 0)
		abort();
	sample = &samples.items[cursor_u8(&input) % samples.count];
	memset(name, '/', cursor_u8(&input));
	buffer_truncate(&file, 0);
	buffer_append(&file, buffer_span(&sample->bytes));
	while (cursor_left(&input) > 0) {
		uint64_t offset = take_offset(&input, &sample->jsa);

		file.data[offset % file.size] = cursor_u8(&input);
	}

	jsa_open(&jsa, buffer_span(&file), &cause);
	if (mend(&file, &jsa, false) && name[0] && mend(&file, &jsa, true))
		rewrite(&jsa, name);
}

const struct target archive_targets[] = { { "archive", fuzz_archive }, { 0 } };
