#include "launch/forward/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): the dynamic linker gives addresses as numbers. */

static uintptr_t dynamic_value(const struct link_map *map, int64_t tag)
{
	for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == tag)
			return entry->d_un.d_ptr;
	return 0;
}

/* Some dynamic linkers add the library's address to these, and some do not. */
static const void *dynamic_address(const struct link_map *map, int64_t tag)
{
	uintptr_t value = dynamic_value(map, tag);

	return (const void *)(value < map->l_addr ? value + map->l_addr : value);
}

/* Looks from relocation number FIRST of the table that those two tags describe. */
static any_function **find_slot(const struct link_map *map, int64_t table_tag, int64_t size_tag,
				size_t first, const char *name)
{
	const ElfW(Rela) *table = dynamic_address(map, table_tag);
	const ElfW(Sym) *symbols = dynamic_address(map, DT_SYMTAB);
	const char *names = dynamic_address(map, DT_STRTAB);
	size_t count = dynamic_value(map, size_tag) / sizeof(*table);

	for (size_t i = first; i < count; i++)
		if (strcmp(names + symbols[ELF64_R_SYM((uint64_t)table[i].r_info)].st_name, name) ==
		    0)
			return (any_function **)(map->l_addr + table[i].r_offset);
	return NULL;
}

/* The dynamic linker has made the whole pages of that segment read-only. */
static int is_read_only(struct dl_phdr_info *library, size_t size, void *page)
{
	uintptr_t mask = ~((uintptr_t)sysconf(_SC_PAGESIZE) - 1);

	(void)size;
	for (size_t i = 0; i < library->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
		uintptr_t start = library->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_GNU_RELRO && (uintptr_t)page >= (start & mask) &&
		    (uintptr_t)page < ((start + segment->p_memsz) & mask))
			return true;
	}
	return false;
}

any_function *import_redirect(void *library, const char *name, any_function *replacement)
{
	size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
	struct link_map *map;
	any_function **slot;
	any_function *old;
	void *page;

	/* Archives are rewritten only for 64-bit machines, whose relocations have this form. */
	if (sizeof(void *) != sizeof(uint64_t) || !library ||
	    dlinfo(library, RTLD_DI_LINKMAP, &map) < 0)
		return NULL;
	slot = find_slot(map, DT_JMPREL, DT_PLTRELSZ, 0, name);
	if (!slot)
		slot = find_slot(map, DT_RELA, DT_RELASZ, dynamic_value(map, DT_RELACOUNT), name);
	page = (void *)((uintptr_t)slot & ~(page_size - 1));
	if (!slot || mprotect(page, page_size, PROT_READ | PROT_WRITE) < 0)
		return NULL;
	old = *slot;
	*slot = replacement;
	if (dl_iterate_phdr(is_read_only, page))
		mprotect(page, page_size, PROT_READ);
	return old;
}

/* NOLINTEND(performance-no-int-to-ptr) */
