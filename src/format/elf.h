/* The exports and needs of an ELF shared library of any class, byte order and machine. It is never
 * loaded. */
#pragma once

#include <gelf.h>

#include "base/context.h"
#include "base/file.h"

struct elf_library {
	const struct file *file; /* borrowed */
	Elf *elf;
	bool big_endian;
	uint64_t end; /* of the section headers, which a linker puts last */
	size_t segment_count;
	GElf_Phdr dynamic;
	Elf_Data *symbols;
	size_t symbol_count;
	struct span names;
};

struct elf_export {
	const char *name; /* borrowed from the library */
	uint64_t address;
	bool is_data;
};

#define _cleanup_elf_ _cleanup_(elf_library_close)

bool elf_has_magic(struct span start);

/* The error for a sound ELF file of another type. */
#define NOT_A_LIBRARY (-ENOEXEC)

int elf_library_open(struct elf_library *library, const struct file *file, struct cause *cause);
void elf_library_close(struct elf_library *library);

struct elf_walk {
	const struct elf_library *library;
	struct cause *cause;
	size_t position;
	struct elf_export export;
	int error; /* once it is set, the walk ends */
};

bool elf_next_export(struct elf_walk *walk);
/* Reads the 32-bit word that the library would have at ADDRESS. */
int elf_read_word(const struct elf_library *library, uint64_t address, uint32_t *word,
		  struct cause *cause);
/*
 * Adds the DT_NEEDED of the library or the program at PATH to NAMES. RUN_PATHS may be NULL, and
 * the first that it gets is the one that counts.
 */
int elf_needs_read(const char *path, struct strings *names, struct strings *run_paths,
		   struct cause *cause);

/* What a program and a library must share to be loaded together. */
struct elf_platform {
	unsigned char ident[2]; /* the class and the byte order */
	uint16_t machine;
	char interpreter[256]; /* empty for a library */
};

static inline bool elf_same_machine(const struct elf_platform *a, const struct elf_platform *b)
{
	return a->machine == b->machine && a->ident[0] == b->ident[0] && a->ident[1] == b->ident[1];
}

/* Gives -ENOEXEC if the file is not ELF. */
int elf_platform_of(const char *path, struct elf_platform *platform);
