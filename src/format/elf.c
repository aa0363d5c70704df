#include "format/elf.h"

#include <limits.h>
#include <pthread.h>

#include "base/cursor.h"

bool elf_has_magic(struct span start)
{
	return span_starts_with(start, ELFMAG);
}

static int corrupt(struct cause *cause, const char *part)
{
	/* libelf does not name its codes, but its failed malloc() leaves errno behind. */
	if (errno == ENOMEM)
		return -ENOMEM;
	return cause_set(cause, -EBADMSG, "truncated or corrupt ELF file: cannot read its %s",
			 part);
}

static bool inside_file(const struct elf_library *library, uint64_t offset, uint64_t size)
{
	return size == 0 || (offset <= library->file->size && size <= library->file->size - offset);
}

/* Returns the file offset of ADDRESS, or UINT64_MAX. */
static uint64_t offset_of(const struct elf_library *library, uint64_t address)
{
	GElf_Phdr segment;

	for (size_t i = 0; i < library->segment_count; i++)
		if (gelf_getphdr(library->elf, (int)i, &segment) && segment.p_type == PT_LOAD &&
		    address >= segment.p_vaddr && address - segment.p_vaddr < segment.p_filesz)
			return segment.p_offset + (address - segment.p_vaddr);
	return UINT64_MAX;
}

int elf_read_word(const struct elf_library *library, uint64_t address, uint32_t *word,
		  struct cause *cause)
{
	uint8_t bytes[4];
	struct cursor cursor = { .bytes = { bytes, 4 }, .big_endian = library->big_endian };
	int r = file_read(library->file, offset_of(library, address), bytes, sizeof(bytes));

	if (r < 0)
		return r == -ENODATA ? corrupt(cause, "data") : cause_errno(cause, r);
	*word = cursor_u32(&cursor);
	return 0;
}

static Elf_Data *chunk(const struct elf_library *library, uint64_t offset, uint64_t size,
		       Elf_Type type)
{
	if (size == 0 || !inside_file(library, offset, size))
		return NULL;
	return elf_getdata_rawchunk(library->elf, (int64_t)offset, (size_t)size, type);
}

static int use_tables(struct elf_library *library, Elf_Data *symbols, const Elf_Data *names,
		      struct cause *cause)
{
	if (!symbols || !names || !names->d_buf)
		return corrupt(cause, "dynamic symbols");
	library->symbols = symbols;
	library->symbol_count =
		symbols->d_size / gelf_fsize(library->elf, ELF_T_SYM, 1, EV_CURRENT);
	library->names = (struct span){ names->d_buf, names->d_size };
	return 0;
}

static int tables_from_sections(struct elf_library *library, struct cause *cause)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(library->elf, section));) {
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header))
			return corrupt(cause, "section headers");
		if (header.sh_type == SHT_DYNSYM)
			return use_tables(
				library, elf_getdata(section, NULL),
				elf_getdata(elf_getscn(library->elf, header.sh_link), NULL), cause);
	}
	return NOT_A_LIBRARY; /* separated debug information */
}

/* The table does not state the count: the last symbol ends the chain that starts last. */
static int count_from_gnu_hash(const struct elf_library *library, uint64_t address, uint32_t *count,
			       struct cause *cause)
{
	enum {
		BUCKETS,
		FIRST_SYMBOL,
		BLOOM_WORDS,
		HEADER_WORDS = 4
	};
	uint32_t header[HEADER_WORDS] = { 0 };
	uint32_t word = 0;
	uint32_t last = 0;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < HEADER_WORDS; i++, address += 4)
		r = elf_read_word(library, address, &header[i], cause);
	address += gelf_fsize(library->elf, ELF_T_ADDR, 1, EV_CURRENT) * header[BLOOM_WORDS];
	for (size_t i = 0; r >= 0 && i < header[BUCKETS]; i++, address += 4) {
		r = elf_read_word(library, address, &word, cause);
		last = MAX(last, word);
	}

	*count = MAX(last, header[FIRST_SYMBOL]);
	for (word = 0; r >= 0 && last >= header[FIRST_SYMBOL] && !(word & 1); ++*count)
		r = elf_read_word(library, address + 4ULL * (*count - header[FIRST_SYMBOL]), &word,
				  cause);
	return r;
}

/* For a library whose section headers were stripped: it loads all the same. */
static int tables_from_segment(struct elf_library *library, const GElf_Phdr *segment,
			       struct cause *cause)
{
	Elf_Data *dynamic = chunk(library, segment->p_offset, segment->p_filesz, ELF_T_DYN);
	uint64_t values[DT_NUM] = { 0 };
	uint64_t gnu_hash = 0;
	uint32_t count = 0;
	GElf_Dyn entry;
	int r;

	for (int i = 0; gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++) {
		if (entry.d_tag == DT_GNU_HASH)
			gnu_hash = entry.d_un.d_ptr;
		else if (entry.d_tag > 0 && entry.d_tag < DT_NUM)
			values[entry.d_tag] = entry.d_un.d_val;
	}
	if (gnu_hash == 0 && values[DT_HASH] == 0)
		return corrupt(cause, "dynamic symbols");

	r = gnu_hash ? count_from_gnu_hash(library, gnu_hash, &count, cause)
		     : elf_read_word(library, values[DT_HASH] + 4, &count, cause);
	if (r < 0)
		return r;
	return use_tables(
		library,
		chunk(library, offset_of(library, values[DT_SYMTAB]),
		      (uint64_t)count * gelf_fsize(library->elf, ELF_T_SYM, 1, EV_CURRENT),
		      ELF_T_SYM),
		chunk(library, offset_of(library, values[DT_STRTAB]), values[DT_STRSZ], ELF_T_BYTE),
		cause);
}

static void initialise_libelf(void)
{
	elf_version(EV_CURRENT);
}

static void begin(struct elf_library *library, const struct file *file)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, initialise_libelf);
	errno = 0;
	*library = (struct elf_library){ file, .elf = elf_begin(file->fd, ELF_C_READ, NULL) };
}

static int open_object(struct elf_library *library, const struct file *file, bool may_be_program,
		       struct cause *cause)
{
	GElf_Ehdr header;

	begin(library, file);
	if (!gelf_getehdr(library->elf, &header))
		return corrupt(cause, "header");
	if (header.e_type != ET_DYN && (header.e_type != ET_EXEC || !may_be_program))
		return NOT_A_LIBRARY;

	library->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	library->segment_count = header.e_phnum;
	/* libelf takes section headers that are cut off for none at all. */
	if (!inside_file(library, header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize))
		return corrupt(cause, "section headers");
	library->end = header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;

	for (size_t i = 0; i < library->segment_count; i++) {
		GElf_Phdr segment;

		if (!gelf_getphdr(library->elf, (int)i, &segment) ||
		    !inside_file(library, segment.p_offset, segment.p_filesz))
			return corrupt(cause, "segments");
		if (segment.p_type == PT_DYNAMIC)
			library->dynamic = segment;
	}
	return header.e_shnum > 0 ? tables_from_sections(library, cause)
				  : tables_from_segment(library, &library->dynamic, cause);
}

int elf_library_open(struct elf_library *library, const struct file *file, struct cause *cause)
{
	return open_object(library, file, false, cause);
}

void elf_library_close(struct elf_library *library)
{
	elf_end(TAKE_PTR(library->elf));
}

bool elf_next_export(struct elf_walk *walk)
{
	const struct elf_library *library = walk->library;

	while (walk->error == 0 && walk->position < MIN(library->symbol_count, INT_MAX)) {
		struct cursor names = cursor_le(library->names);
		GElf_Sym symbol;

		if (!gelf_getsym(library->symbols, (int)walk->position++, &symbol)) {
			walk->error = corrupt(walk->cause, "dynamic symbols");
			break;
		}
		if (symbol.st_shndx == SHN_UNDEF || GELF_ST_BIND(symbol.st_info) == STB_LOCAL ||
		    GELF_ST_VISIBILITY(symbol.st_other) == STV_HIDDEN ||
		    GELF_ST_VISIBILITY(symbol.st_other) == STV_INTERNAL)
			continue;

		cursor_seek(&names, symbol.st_name);
		walk->export = (struct elf_export){ cursor_string(&names), symbol.st_value,
						    GELF_ST_TYPE(symbol.st_info) == STT_OBJECT };
		if (!names.overrun)
			return true;
		walk->error = corrupt(walk->cause, "symbol names");
	}
	return false;
}

static int add_names(const struct elf_library *library, int64_t tag, struct strings *names)
{
	Elf_Data *dynamic =
		chunk(library, library->dynamic.p_offset, library->dynamic.p_filesz, ELF_T_DYN);
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++) {
		struct cursor strings = cursor_le(library->names);
		const char *name;

		if (entry.d_tag != tag)
			continue;
		cursor_seek(&strings, entry.d_un.d_val);
		name = cursor_string(&strings);
		if (!strings.overrun && strings_add(names, name) < 0)
			return -ENOMEM;
	}
	return 0;
}

int elf_needs_read(const char *path, struct strings *names, struct strings *run_paths,
		   struct cause *cause)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_elf_ struct elf_library library = { 0 };
	int r = file_open(path, &file);

	if (r < 0)
		return cause_errno(cause, r);
	r = open_object(&library, &file, true, cause);
	if (r >= 0 && run_paths)
		r = add_names(&library, DT_RUNPATH, run_paths);
	if (r >= 0 && run_paths)
		r = add_names(&library, DT_RPATH, run_paths);
	return r < 0 ? r : add_names(&library, DT_NEEDED, names);
}

int elf_platform_of(const char *path, struct elf_platform *platform)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_elf_ struct elf_library object = { 0 };
	GElf_Phdr segment;
	GElf_Ehdr header;
	int r = file_open(path, &file);

	if (r < 0)
		return r;
	begin(&object, &file);
	if (!gelf_getehdr(object.elf, &header))
		return -ENOEXEC;
	*platform = (struct elf_platform){ { header.e_ident[EI_CLASS], header.e_ident[EI_DATA] },
					   header.e_machine,
					   "" };
	for (int i = 0; i < header.e_phnum && gelf_getphdr(object.elf, i, &segment); i++)
		if (segment.p_type == PT_INTERP)
			return file_read(
				&file, segment.p_offset, platform->interpreter,
				(size_t)MIN(segment.p_filesz, sizeof(platform->interpreter) - 1));
	return 0;
}
