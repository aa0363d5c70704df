#include "format/jsa-layout.h"

/* clang-format off */
/* What the releases from 25 on have in common. */
#define CLASS_LOCATIONS \
	.crc_start = 16, .header_size = { 12, 4 }, .alignment = { 504, 8 }, \
	.region = { 24, 96, 5, .crc = { 0, 4 }, .offset = { 24, 8 }, .address = { 32, 8 }, \
		    .used = { 40, 8 } }, \
	.base.name_offset = { 16, 4 }, .base.name_size = { 20, 4 }, \
	.table.indirect = true, .table.first_module = { 12, 4 }, .table.prefix_size = { 32, 8 }, \
	.record = { 48, .name_size = { 0, 8 }, .manifest_size = { 8, 8 }, \
		    .check_mtime = { 16, 1 }, .from_manifest = { 17, 1 }, .type = { 20, 4 }, \
		    .mtime = { 32, 8 }, .file_size = { 40, 8 }, \
		    .multi_release = { 18, 1 }, .missing_type = 2 }

static const struct jsa_layout layouts[] = {
	{
		.feature = 11, .format = 5, .static_size = 928, .crc_start = 8, .vm = 632,
		.alignment = { 520, 8 }, .core_size = { 608, 8 },
		.region = { 16, 56, 8, .crc = { 0, 4 }, .offset = { 8, 8 }, .address = { 16, 8 },
			    .used = { 24, 8 } },
		.table = { .address = { 904, 8 }, .count = { 892, 4 }, .first_module = { 914, 2 },
			   .text_size = { 888, 4 } },
		.record = { 40, .type = { 0, 4 }, .mtime = { 8, 8 }, .file_size = { 16, 8 },
			    .name_pointer = { 24, 8 }, .missing_type = -1 },
	},
	{
		.feature = 17, .format = 11, .static_size = 952, .dynamic_size = 984,
		.crc_start = 8, .vm = 617,
		.header_size = { 520, 8 }, .alignment = { 528, 8 }, .base_address = { 912, 8 },
		.region = { 16, 72, 7, .crc = { 0, 4 }, .offset = { 24, 8 }, .address = { 32, 8 },
			    .used = { 40, 8 } },
		.base = { .crcs = 948, .name_size = { 880, 8 }, .is_default = { 616, 1 } },
		.table = { .address = { 888, 8 }, .count = { 896, 4 }, .first_module = { 902, 2 } },
		.record = { 40, .type = { 0, 1 }, .from_manifest = { 2, 1 }, .mtime = { 8, 8 },
			    .file_size = { 16, 8 }, .name_pointer = { 24, 8 }, .missing_type = 3 },
	},
	{
		.feature = 21, .format = 18, .static_size = 784, .dynamic_size = 808,
		.crc_start = 16, .vm = 472,
		.header_size = { 12, 4 }, .alignment = { 376, 8 }, .base_address = { 752, 8 },
		.region = { 24, 88, 4, .crc = { 0, 4 }, .offset = { 24, 8 }, .address = { 32, 8 },
			    .used = { 40, 8 } },
		.base = { .crcs = 784, .name_offset = { 16, 4 }, .name_size = { 20, 4 } },
		.table = { .address = { 728, 8 }, .first_module = { 738, 2 },
			   .prefix_size = { 468, 4 } },
		.record = { 40, .type = { 0, 1 }, .from_manifest = { 2, 1 }, .mtime = { 8, 8 },
			    .file_size = { 16, 8 }, .name_pointer = { 24, 8 }, .missing_type = 3 },
	},
	{
		.feature = 25, .format = 19, .static_size = 984, .dynamic_size = 1008, .vm = 584,
		.base_address = { 856, 8 }, .aot_linked = { 874, 1 }, .base.crcs = 984,
		.table.address = { 840, 8 }, CLASS_LOCATIONS,
	},
	{
		.feature = 26, .format = 19, .static_size = 1032, .dynamic_size = 1056, .vm = 584,
		.base_address = { 856, 8 }, .aot_linked = { 873, 1 }, .base.crcs = 1032,
		.table.address = { 840, 8 }, CLASS_LOCATIONS,
	},
	{
		.feature = 27, .format = 20, .static_size = 1016, .dynamic_size = 1040, .vm = 572,
		.base_address = { 840, 8 }, .aot_linked = { 857, 1 }, .base.crcs = 1016,
		.table.address = { 828, 4 }, .table.address_shift = 3, CLASS_LOCATIONS,
	},
};
/* clang-format on */

const struct jsa_layout *jsa_layout_find(uint32_t format, const struct jsa_layout *after)
{
	for (const struct jsa_layout *layout = after ? after + 1 : layouts;
	     layout < layouts + ARRAY_SIZE(layouts); layout++)
		if (layout->format == format)
			return layout;
	return NULL;
}

const struct jsa_layout *jsa_layout_nearest(unsigned feature)
{
	const struct jsa_layout *nearest = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
		if (layouts[i].base.name_offset.width &&
		    (!nearest || layouts[i].feature <= feature))
			nearest = &layouts[i];
	return nearest;
}
