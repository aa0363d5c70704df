/* Properties of the archive reader and rewriter, on small archives of every layout. */
#include "base/digest.h"
#include "format/jsa-layout.h"
#include "format/jsa.h"
#include "unit.h"

enum {
	PAGE = 4096,
	FILE_SIZE = 4 * PAGE,
	PATHS = 4,
	/* Where things are in the second region, from the start of the file. */
	OWNER = 2 * PAGE,
	TABLE = OWNER + 64,
	RECORDS = TABLE + 256,
	RECORD_ROOM = 128,
	LONGEST_NAME = 3 * PAGE,
};

#define BASE 0x800000000ULL
#define MANIFEST "Main-Class: A\n"

static const uint32_t formats[] = { 5, 11, 18, 19, 20 };
static const struct jsa_field word = { 0, 8 };
static const struct jsa_field half_word = { 0, 4 };

static void put(uint8_t *file, uint64_t start, struct jsa_field field, uint64_t value)
{
	for (size_t i = 0; i < field.width; i++)
		file[start + field.offset + i] = (uint8_t)(value >> (8 * i));
}

static void put_text(uint8_t *file, uint64_t start, const char *text)
{
	memcpy(file + start, text, strlen(text) + 1);
}

static uint64_t pointer_to(uint64_t offset)
{
	return BASE + offset - PAGE;
}

static void seal(const struct jsa_layout *layout, uint8_t *file)
{
	put(file, JSA_HEADER_CRC, half_word,
	    crc32_of((struct span){ file + layout->crc_start,
				    (size_t)(layout->static_size - layout->crc_start) }));
}

static void build_paths(const struct jsa_layout *layout, uint8_t *file)
{
	put(file, OWNER, word, pointer_to(TABLE));
	put(file, TABLE, half_word, PATHS);
	put(file, 0, layout->table.count, PATHS);
	put(file, layout->table.indirect ? OWNER : 0, layout->table.first_module, PATHS);
	put(file, 0, layout->table.address,
	    (pointer_to(layout->table.indirect ? OWNER : TABLE) -
	     (layout->base_address.width ? BASE : 0)) >>
		    layout->table.address_shift);

	for (uint64_t i = 0; i < PATHS; i++) {
		uint64_t spare = RECORDS + i * RECORD_ROOM;
		uint64_t record =
			layout->table.count.width ? TABLE + 8 + i * layout->record.size : spare;
		uint64_t name = spare + layout->record.size;

		if (record == spare)
			put(file, TABLE + 8 + 8 * i, word, pointer_to(record));
		put(file, record, layout->record.file_size, 100 + i);
		put(file, record, layout->record.name_pointer, pointer_to(name));
		put(file, record, layout->record.name_size, strlen("/old.jar"));
		put(file, record, layout->record.manifest_size, strlen(MANIFEST));
		if (layout->record.name_pointer.width) {
			put(file, name, half_word, sizeof("/old.jar"));
			name += half_word.width;
		}
		put_text(file, name, "/old.jar");
		put_text(file, name + sizeof("/old.jar"), MANIFEST);
	}
}

/* Two regions that are mapped as a block, with ROOM bytes free after them, and one that is not. */
static void build(const struct jsa_layout *layout, size_t room, uint8_t *file)
{
	memset(file, 0, FILE_SIZE);
	memset(file + PAGE, 'a', PAGE);
	memset(file + 3 * PAGE, 'c', PAGE);
	put(file, 0, half_word, 0xf00baba2);
	put(file, JSA_FORMAT, half_word, layout->format);
	put(file, 0, layout->header_size, layout->static_size);
	put(file, 0, layout->alignment, PAGE);
	put(file, 0, layout->base_address, BASE);
	put(file, 0, layout->table.text_size, sizeof("old") + half_word.width);
	put_text(file, layout->static_size, "old");
	put(file, layout->static_size + sizeof("old"), half_word, JSA_TEXT_CLASS_PATH);
	build_paths(layout, file);

	for (uint64_t i = 0; i < 3; i++) {
		uint64_t start = layout->region.start + i * layout->region.stride;
		size_t used = i == 1 ? PAGE - room : PAGE;

		put(file, start, layout->region.offset, (i + 1) * PAGE);
		put(file, start, layout->region.used, used);
		put(file, start, layout->region.address,
		    i == 2 ? 0 : i * PAGE + (layout->base_address.width ? 0 : BASE));
		put(file, start, layout->region.crc,
		    crc32_of((struct span){ file + (i + 1) * PAGE, used }));
	}
	seal(layout, file);
}

static void random_name(char *name)
{
	size_t length = 1 + random_below(random_below(2) ? 16 : LONGEST_NAME - 1);

	for (size_t i = 0; i < length; i++)
		name[i] = (char)('a' + random_below(26));
	name[length] = '\0';
}

/* Rewrites BYTES with random names, and checks that the result says just that. */
static void check_rewrite(struct span bytes, struct buffer *out)
{
	static char names[PATHS][LONGEST_NAME];
	_cleanup_jsa_ struct jsa old = { 0 };
	_cleanup_jsa_ struct jsa new = { 0 };
	struct jsa_edit edits[PATHS];
	struct cause cause;

	for (size_t i = 0; i < PATHS; i++) {
		random_name(names[i]);
		edits[i] = (struct jsa_edit){ names[i],        i,    random_below(3), 0,
					      random_below(2), false };
	}
	CHECK(jsa_open(&old, bytes, &cause) == 0);
	CHECK(jsa_rewrite(&old, edits, names[0], out, &cause) == 0);
	CHECK(jsa_open(&new, buffer_span(out), &cause) == 0);
	CHECK(jsa_verify(&new, &cause) == 0);

	CHECK(new.paths.count == PATHS);
	CHECK(!new.class_path || strcmp(new.class_path, names[0]) == 0);
	for (size_t i = 1; i < PATHS; i++) {
		const struct jsa_path *path = &new.paths.items[i];

		CHECK(strcmp(path->name, names[i]) == 0);
		CHECK(path->size == 100 + i && path->mtime == edits[i].mtime);
		CHECK(!new.layout->record.from_manifest.width ||
		      path->from_manifest == edits[i].from_manifest);
		CHECK(!new.layout->record.manifest_size.width ||
		      strcmp(path->name + strlen(path->name) + 1, MANIFEST) == 0);
	}
	for (size_t i = 0; i < 3; i++) {
		CHECK(new.regions[i].address ==
		      old.regions[i].address &&new.regions[i].offset % PAGE == 0);
		CHECK(i == 1 || new.regions[i].crc == old.regions[i].crc);
	}
}

static void test_rewrites(const struct jsa_layout *layout)
{
	static uint8_t file[FILE_SIZE];
	_cleanup_buffer_ struct buffer once = { 0 };
	_cleanup_buffer_ struct buffer twice = { 0 };

	build(layout, random_below(2) ? 0 : random_below(PAGE / 2), file);
	check_rewrite((struct span){ file, FILE_SIZE }, &once);
	check_rewrite(buffer_span(&once), &twice);
}

/* The header's CRC is mended, or nothing past it would be read. */
static void test_damage(const struct jsa_layout *layout)
{
	_cleanup_free_ uint8_t *file = malloc(FILE_SIZE);
	_cleanup_free_ struct jsa_edit *edits = NULL;
	_cleanup_buffer_ struct buffer out = { 0 };
	_cleanup_jsa_ struct jsa jsa = { 0 };
	size_t size = random_below(8) ? FILE_SIZE : random_below(FILE_SIZE);
	bool in_table = random_below(2);
	struct cause cause;

	CHECK(file != NULL);
	build(layout, 8, file);
	mutate(file + (in_table ? OWNER : 0),
	       in_table ? RECORDS + PATHS * RECORD_ROOM - OWNER : layout->static_size + 16U);
	seal(layout, file);
	if (jsa_open(&jsa, (struct span){ file, size }, &cause) < 0)
		return;

	jsa_verify(&jsa, &cause);
	edits = calloc(jsa.paths.count, sizeof(*edits));
	CHECK(edits != NULL);
	for (size_t i = 0; i < jsa.paths.count; i++)
		edits[i] = (struct jsa_edit){
			i % 2 ? "/a" : "/a/much/longer/name.jar", i, 1, i % 3, true, i % 2
		};
	CHECK(jsa_rewrite(&jsa, edits, "text", &out, &cause) != -ENOMEM);
}

static void test_refusals(const struct jsa_layout *layout)
{
	static uint8_t file[FILE_SIZE];
	const struct span bytes = { file, FILE_SIZE };
	struct jsa jsa = { 0 };
	struct cause cause;

	build(layout, 0, file);
	file[PAGE] ^= 1;
	CHECK(jsa_open(&jsa, bytes, &cause) == 0 && jsa_verify(&jsa, &cause) == -EBADMSG);
	jsa_close(&jsa);
	file[layout->vm] ^= 1;
	CHECK(jsa_open(&jsa, bytes, &cause) == -EPROTONOSUPPORT);
	put(file, 0, half_word, 0xa2ab0bf0);
	CHECK(jsa_open(&jsa, bytes, &cause) == -EPROTONOSUPPORT);
	CHECK(strstr(cause.text, "big-endian") && !strstr(cause.text, "damaged"));
	file[0] ^= 1;
	CHECK(jsa_open(&jsa, bytes, &cause) == -ENOEXEC);
}

int main(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		for (const struct jsa_layout *layout = NULL;
		     (layout = jsa_layout_find(formats[i], layout));) {
			test_refusals(layout);
			for (int round = 0; round < 100; round++)
				test_rewrites(layout);
			for (int round = 0; round < 3000; round++)
				test_damage(layout);
		}
	return 0;
}
