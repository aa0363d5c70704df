#include "lib/loaded.h"

#include <dlfcn.h>

#include "classdb/read/stale.h"
#include "format/elf.h"
#include "format/mangle.h"

static int compare_symbols(const void *a, const void *b)
{
	return strcmp(((const struct class_symbol *)a)->class,
		      ((const struct class_symbol *)b)->class);
}

static int read_symbols(struct loaded *loaded, const struct file *file, struct cause *cause)
{
	_cleanup_elf_ struct elf_library elf = { 0 };
	_cleanup_buffer_ struct buffer class = { 0 };
	struct elf_walk walk = { &elf, cause, .error = elf_library_open(&elf, file, cause) };

	while (elf_next_export(&walk)) {
		struct class_symbol *added;

		if (!demangle_gcj(walk.export.name, &class))
			continue;
		added = ARRAY_ADD(&loaded->symbols);
		if (!added)
			return -ENOMEM;
		*added = (struct class_symbol){ strdup(buffer_text(&class)),
						strdup(walk.export.name) };
		if (!added->class || !added->symbol)
			return -ENOMEM;
	}
	ARRAY_SORT(&loaded->symbols, compare_symbols);
	return class.failed ? -ENOMEM : walk.error == NOT_A_LIBRARY ? 0 : walk.error;
}

int loaded_open(const struct context *ctx, const struct recorded_file *record,
		struct loaded *loaded)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_zip_ struct zip zip = { 0 };
	struct cause cause;
	int r = stale_open(ctx, record, &file, &zip);

	if (r < 0)
		return r;
	r = read_symbols(loaded, &file, &cause);
	if (r < 0)
		return log_cause(ctx, r, record->path, &cause);

	loaded->record = record;
	loaded->handle = dlopen(record->path, RTLD_LAZY | RTLD_LOCAL);
	return loaded->handle ? 0 : log_error(ctx, -ELIBACC, "%s", dlerror());
}

void *loaded_class(const struct loaded *loaded, const char *class)
{
	const struct class_symbol key = { .class = (char *)class };
	const struct class_symbol *found = ARRAY_FIND(&loaded->symbols, &key, compare_symbols);

	return found ? dlsym(loaded->handle, found->symbol) : NULL;
}

void loaded_release(struct loaded *loaded)
{
	for (size_t i = 0; i < loaded->symbols.count; i++) {
		free(loaded->symbols.items[i].class);
		free(loaded->symbols.items[i].symbol);
	}
	free(loaded->symbols.items);
	*loaded = (struct loaded){ 0 };
}
