/* Makes the skeleton of a jar or of a shared library. */
#pragma once

#include "java/skeleton.h"

/* A zeroed one is empty. */
struct skeleton_bytes {
	struct buffer sections[SECTION_COUNT];
	bool has_natives;       /* the file has symbols for Java */
	uint64_t expanded_size; /* of all that had to be read */
};

/* ZIP is NULL unless FILE is a jar. */
int skeleton_write(const struct file *file, const struct zip *zip, bool is_elf,
		   struct skeleton_bytes *out, struct cause *cause);
/* One that only says WHY its file cannot be read. It gives 0 or -ENOMEM. */
int skeleton_write_damage(const struct cause *why, struct skeleton_bytes *out);
/* Replaces the content of OUT with a section as it is stored. It gives 0 or -ENOMEM. */
int skeleton_compress(struct span section, struct buffer *out);

size_t skeleton_bytes_size(const struct skeleton_bytes *bytes);
void skeleton_bytes_release(struct skeleton_bytes *bytes);
