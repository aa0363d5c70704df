#include "classdb/read/identity.h"

#include "format/elf.h"

int identity_read(const struct file *file, struct zip *zip, struct identity *identity,
		  struct cause *cause)
{
	uint8_t magic[4];
	struct span start = { magic, (size_t)MIN(file->size, sizeof(magic)) };
	int r;

	*identity = (struct identity){ .size = file->size };
	r = zip_open(zip, file, cause);
	if (r < 0 && r != NOT_A_ZIP)
		return r;
	if (r == 0)
		identity->contents = CONTENTS_JAR;

	r = file_read(file, 0, magic, start.size);
	if (r >= 0 && elf_has_magic(start)) {
		identity->contents |= CONTENTS_ELF;
		r = digest_file(file, &identity->digest);
	} else {
		identity->digest = jar_digest(zip);
	}
	return r < 0 ? cause_errno(cause, r) : 0;
}

void identity_from_row(struct sql *sql, sqlite3_stmt *row, int first, struct identity *identity)
{
	identity->contents = (unsigned)sqlite3_column_int(row, first);
	identity->size = (uint64_t)sqlite3_column_int64(row, first + 1);
	sql_fixed(sql, row, first + 2, identity->digest.bytes, sizeof(identity->digest.bytes));
}
