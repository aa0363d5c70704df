/* Blocks of names read back as they were written, and a damaged one is read safely. */
#include "classdb/read/block.h"
#include "unit.h"

enum {
	ITEMS = 40,
	NAME_SIZE = 200
};

static void random_item(struct block_item *item, uint8_t *name)
{
	size_t size = random_below(NAME_SIZE);

	/* Mostly one letter, so that neighbours share long prefixes. */
	for (size_t i = 0; i < size; i++)
		name[i] = random_below(50) ? 'a' : (uint8_t)(1 + random_below(255));
	*item = (struct block_item){
		.name = { name, size },
		.kind = (enum kind)random_below(KIND_COUNT),
		.file = random_below(UINT32_MAX) >> random_below(32),
		.release = (uint16_t)random_below(UINT16_MAX),
		.crc = random_below(UINT32_MAX),
		.size = UINT64_MAX >> random_below(64),
	};
}

static void check_reads_back(struct span block, const struct block_item *items)
{
	_cleanup_block_reader_ struct block_reader reader = block_reader_of(block);
	struct block_item item;

	for (const struct block_item *want = items; want < items + ITEMS; want++) {
		CHECK(block_next(&reader, &item));
		CHECK(span_equal(item.name, want->name) && item.kind == want->kind);
		CHECK(item.file == want->file && item.release == want->release);
		CHECK(item.crc == want->crc && item.size == want->size);
	}
	CHECK(!block_next(&reader, &item) && reader.error == 0);
}

static void check_stays_inside(struct span block)
{
	_cleanup_block_reader_ struct block_reader reader = block_reader_of(block);
	struct block_item item;

	while (block_next(&reader, &item))
		CHECK(item.kind < KIND_COUNT && item.name.size <= block.size);
}

int main(void)
{
	for (int round = 0; round < 500; round++) {
		_cleanup_buffer_ struct buffer block = { 0 };
		struct block_item items[ITEMS];
		uint8_t names[ITEMS][NAME_SIZE];

		for (size_t i = 0; i < ITEMS; i++) {
			random_item(&items[i], names[i]);
			block_append(&block, i > 0 ? items[i - 1].name : span_of(""), &items[i]);
		}
		check_reads_back(buffer_span(&block), items);
		mutate(block.data, block.size);
		check_stays_inside(buffer_span(&block));
	}
	return 0;
}
