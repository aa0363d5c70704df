/* Finds the fields of a header whose layout is in no table. */
#include "format/jsa-layout.h"
#include "format/jsa.h"

enum {
	WORD = 8,
	MIN_PAGE = 4096,
	MAX_PAGE = 2 << 20,
	MAX_STRIDE = 160,
	MAX_HEADER = 1 << 15,
	/* How many words after the VM's name the table may be, and after that the base address. */
	TABLE_PLACES = 6,
	BASE_PLACES = 8,
};

static uint64_t word_at(struct span header, uint64_t offset)
{
	struct cursor cursor = cursor_le(header);

	return jsa_get(&cursor, offset, (struct jsa_field){ 0, WORD });
}

static bool is_page_size(uint64_t value)
{
	return value >= MIN_PAGE && value <= MAX_PAGE && (value & (value - 1)) == 0;
}

/* The second region follows the first in the file as it does in memory. */
static bool find_stride(struct span header, struct jsa_layout *layout)
{
	uint64_t first = layout->region.start;
	uint64_t offset = word_at(header, first + layout->region.offset.offset);
	uint64_t address = word_at(header, first + layout->region.address.offset);
	uint64_t used = word_at(header, first + layout->region.used.offset);

	for (unsigned stride = layout->region.used.offset + WORD; stride <= MAX_STRIDE;
	     stride += WORD) {
		uint64_t distance =
			word_at(header, first + stride + layout->region.offset.offset) - offset;

		layout->region.stride = (uint16_t)stride;
		if (used > 0 && distance >= used && distance - used < MAX_PAGE &&
		    word_at(header, first + stride + layout->region.address.offset) - address ==
			    distance)
			return true;
	}
	return false;
}

/* The regions are followed by the size of a page. */
static bool find_alignment(struct span header, struct jsa_layout *layout)
{
	for (unsigned count = 3; count <= JSA_MAX_REGIONS; count++) {
		layout->region.count = (uint16_t)count;
		layout->alignment.offset =
			(uint16_t)(layout->region.start + count * layout->region.stride);
		if (is_page_size(word_at(header, layout->alignment.offset)))
			return true;
	}
	return false;
}

static bool find_vm(struct span header, struct jsa_layout *layout)
{
	for (size_t at = layout->alignment.offset; at + JSA_VM_SIZE <= header.size;
	     at += sizeof(uint32_t)) {
		size_t end = at;

		while (end < header.size && header.data[end] >= ' ' && header.data[end] <= '~')
			end++;
		layout->vm = (uint16_t)at;
		if (span_has(span_slice(header, at, end), " VM ("))
			return true;
	}
	return false;
}

static unsigned feature_of(struct span vm)
{
	const char *mark = " VM (";
	const uint8_t *digit =
		(const uint8_t *)memmem(vm.data, vm.size, mark, strlen(mark)) + strlen(mark);
	unsigned feature = 0;

	for (; digit < vm.data + vm.size && *digit >= '0' && *digit <= '9' && feature < 100;
	     digit++)
		feature = 10 * feature + (unsigned)(*digit - '0');
	return feature;
}

/* A field keeps its distance from the one that it goes with. */
static void move(struct jsa_field *field, int distance)
{
	field->offset = (uint16_t)(field->offset + distance);
}

/* What all releases from 21 on have in the same place tells which of them the file is like. */
static bool find_nearest(struct span file, struct jsa_layout *layout,
			 const struct jsa_layout **like)
{
	struct jsa_layout found = *jsa_layout_nearest(0);
	struct cursor cursor = cursor_le(file);
	uint64_t size =
		jsa_get(&cursor, 0, found.header_size) - jsa_get(&cursor, 0, found.base.name_size);
	struct span header = span_slice(file, 0, (size_t)MIN(size, file.size));

	if (size > MAX_HEADER || !find_stride(header, &found) || !find_alignment(header, &found) ||
	    !find_vm(header, &found))
		return false;
	found.feature = feature_of(span_slice(header, found.vm, header.size));
	*like = jsa_layout_nearest(found.feature);
	*layout = **like;
	layout->feature = found.feature;
	layout->region = found.region;
	layout->alignment = found.alignment;
	layout->vm = found.vm;
	layout->static_size = layout->dynamic_size = (uint16_t)size;
	return true;
}

bool jsa_layout_guess(struct span file, unsigned attempt, struct jsa_layout *layout)
{
	const struct jsa_layout *like;

	if (attempt >= TABLE_PLACES * BASE_PLACES || !find_nearest(file, layout, &like))
		return false;
	/* A layer's header ends with the CRCs of its base's header and regions. */
	layout->base.crcs =
		(uint16_t)((layout->static_size - sizeof(uint32_t) * (layout->region.count + 1U)) /
			   WORD * WORD);

	layout->table.address.offset =
		(uint16_t)(layout->vm + JSA_VM_SIZE +
			   (size_t)layout->table.address.width * (attempt / BASE_PLACES));
	layout->base_address.offset = (uint16_t)(WORD * (layout->table.address.offset / WORD +
							 attempt % BASE_PLACES + 1U));
	move(&layout->aot_linked, layout->base_address.offset - like->base_address.offset);
	if (!layout->table.indirect) {
		move(&layout->table.first_module,
		     layout->table.address.offset - like->table.address.offset);
		move(&layout->table.prefix_size, layout->vm - like->vm);
	}
	return true;
}
