#include "jmods/record/record.h"

#include "base/text.h"

void record_release(struct record *record)
{
	for (size_t i = 0; i < record->modules.count; i++) {
		module_release(&record->modules.items[i].rows);
		buffer_release(&record->modules.items[i].layout);
	}
	for (size_t i = 0; i < record->packs.count; i++)
		buffer_release(&record->packs.items[i]);
	free(record->modules.items);
	free(record->packs.items);
	piece_table_close(record->pieces);
	*record = (struct record){ 0 };
}

const struct recorded_module *record_find(const struct record *record, const char *name)
{
	for (size_t i = 0; i < record->modules.count; i++)
		if (streq(record->modules.items[i].rows.name, name))
			return &record->modules.items[i];
	return NULL;
}

bool record_is_lean(const struct record *record)
{
	return !record_find(record, JAVA_BASE)->rows.ordered;
}

bool record_omits_debug(const struct record *record)
{
	for (size_t i = 0; i < record->modules.count; i++)
		if (record->modules.items[i].rows.omissions.count > 0)
			return true;
	return false;
}

bool record_holds_debug(const struct install *install, const struct record *record)
{
	for (size_t i = 0; i < record->modules.count; i++) {
		const struct module *rows = &record->modules.items[i].rows;

		for (size_t j = 0; j < rows->entries.count; j++) {
			const struct entry *entry = &rows->entries.items[j];
			_cleanup_base_ struct base base = BASE_NONE;

			if (entry_is_whole(entry) && entry_is_debug(install, entry) &&
			    base_open(&base, install, entry) == -ENOENT)
				return true;
		}
	}
	return false;
}

void record_log_omissions(const struct install *install, const struct record *record,
			  enum log_level level)
{
	const struct omission *largest = NULL;
	uint64_t total = 0;
	size_t count = 0;

	for (size_t i = 0; i < record->modules.count; i++) {
		const struct module *rows = &record->modules.items[i].rows;

		for (size_t j = 0; j < rows->omissions.count; j++, count++) {
			const struct omission *omission = &rows->omissions.items[j];

			total += omission->size;
			if (!largest || omission->size > largest->size)
				largest = omission;
		}
	}
	if (largest)
		log_message(
			install->ctx, level,
			"%s: %.1f MB of debug information is left out, of %zu files, above all %s; 'jvmdb jmods list' names them",
			install->files.home, (double)total / 1e6, count, largest->name);
}
