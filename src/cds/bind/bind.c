#include "cds/bind/bind.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/held.h"

struct path_table {
	const struct jsa *jsa;
	const struct app *app;
	const struct cds_record *record;
	struct bind_options options;
	struct jsa_edit *edits;
	struct strings names; /* owns those that were made here */
};

static int find_slot(const struct jsa_path *path, const struct app *app, int *slot,
		     struct cause *cause)
{
	const char *directory = path->name[0] == '/' ? NULL : app->command->directory;
	_cleanup_free_ char *name =
		directory ? path_join(directory, path->name) : strdup(path->name);
	_cleanup_free_ char *real = name && !path->missing ? realpath(name, NULL) : NULL;

	if (!name)
		return -ENOMEM;
	*slot = NO_JAR;
	for (size_t i = 0; real && i < app->closure.jars.count; i++) {
		const struct closure_jar *jar = &app->closure.jars.items[i];

		if (jar->id.is_module != path->is_module || !streq(jar->real, real))
			continue;
		if (jar->id.size != path->size)
			return cause_set(cause, -ESTALE, "%s: changed during the dump", jar->path);
		*slot = (int)i;
	}
	if (*slot != NO_JAR || path->missing || streq(path_name(path->name), FRONT_JAR) ||
	    (real && is_directory(real) && !path->is_module))
		return 0;
	return cause_set(cause, real ? -ENOTSUP : -ESTALE, "%s: not one of the application's jars",
			 path->name);
}

int bind_find_slots(const struct jsa *jsa, const struct app *app, struct cds_record *record,
		    struct cause *cause)
{
	_cleanup_free_ char *modules = path_join(app->jdk->home, "lib/modules");
	struct stat status;
	int r = 0;

	if (!modules)
		return -ENOMEM;
	if (stat(modules, &status) < 0 || (uint64_t)status.st_size != jsa->paths.items[0].size)
		return cause_set(cause, -EPROTONOSUPPORT,
				 "its table does not start with lib/modules");

	for (size_t i = 0; r >= 0 && i < jsa->paths.count; i++) {
		int *slot = ARRAY_ADD(&record->slots);

		if (!slot)
			return -ENOMEM;
		*slot = NO_JAR;
		if (i > 0)
			r = find_slot(&jsa->paths.items[i], app, slot, cause);
	}
	return r;
}

/* The jar of the table's entry number INDEX, or NULL. */
static const struct closure_jar *jar_of(const struct path_table *table, size_t index)
{
	int slot = table->record->slots.items[index];

	return slot == NO_JAR ? NULL : cds_record_jar(table->record, table->app, (size_t)slot);
}

static int set_name(struct path_table *table, size_t index, char *name)
{
	table->edits[index].name = name;
	return strings_take(&table->names, name);
}

/* The entries that HotSpot compares with the class path must be the first of it, in order. */
static int plan_jars(struct path_table *table, struct cause *cause)
{
	const struct strings *listed = &table->app->closure.listed;
	size_t matched =
		table->options.new_root && table->app->closure.respelled ? listed->count : 0;

	for (size_t i = 1; i < table->jsa->paths.count; i++) {
		const struct jsa_path *path = &table->jsa->paths.items[i];
		const struct closure_jar *jar = jar_of(table, i);
		struct jsa_edit *edit = &table->edits[i];

		*edit = (struct jsa_edit){ path->name, i, .from_manifest = path->from_manifest };
		if (!jar)
			continue;
		if (jar->id.size != path->size && !starts_with(path->name, HELD_JAR_PREFIX))
			return cause_set(cause, -EBADMSG, "it disagrees with its record about %s",
					 jar->id.name);

		edit->name = jar->path;
		edit->size = jar->id.size;
		edit->mtime = table->options.any_mtime ? 0 : jar->mtime;
		edit->from_manifest = !jar->id.is_module;
		if (!jar->id.is_module && matched < listed->count &&
		    streq(listed->items[matched], jar->real)) {
			edit->from_manifest = false;
			matched++;
		}
	}
	return 0;
}

/* HotSpot checks that a missing file stays missing, so its name moves with the nearest jar. */
static int plan_missing(struct path_table *table, size_t index)
{
	const char *name = table->jsa->paths.items[index].name;
	_cleanup_free_ char *moved = NULL;
	const struct closure_jar *nearest = NULL;
	size_t longest = 0;

	for (size_t i = 1; i < table->jsa->paths.count; i++) {
		const char *old = table->jsa->paths.items[i].name;
		size_t length = (size_t)(path_name(old) - old);

		if (length > longest && strncmp(old, name, length) == 0 && jar_of(table, i)) {
			nearest = jar_of(table, i);
			longest = length;
		}
	}
	if (!nearest)
		return 0;

	moved = text_format("%.*s%s", (int)(path_name(nearest->path) - nearest->path),
			    nearest->path, name + longest);
	/* It is then a jar that the dump was kept from seeing. */
	if (moved && file_exists(moved))
		return set_name(table, index, text_format("%s.absent", moved));
	return set_name(table, index, TAKE_PTR(moved));
}

/*
 * No archived class comes from the other entries, such as a directory at the end. HotSpot would
 * still look for them at their old places, so they become one more name for the first jar.
 */
static int plan_others(struct path_table *table)
{
	size_t first = 1;

	while (first < table->jsa->paths.count && !jar_of(table, first))
		first++;

	for (size_t i = 1; i < table->jsa->paths.count; i++) {
		if (jar_of(table, i))
			continue;
		if (table->jsa->paths.items[i].missing) {
			if (plan_missing(table, i) < 0)
				return -ENOMEM;
		} else if (first < table->jsa->paths.count) {
			table->edits[i] = table->edits[first];
			table->edits[i].from_manifest = true;
		}
	}
	return 0;
}

static const char *without_root(const char *path, const char *root)
{
	return root && path_within(path, root) ? path + strlen(root) : path;
}

/* The class path as the application will write it, as far as it is archived. NULL is -ENOMEM. */
static char *class_path_text(const struct app *app, const char *root)
{
	_cleanup_free_ char *copy = strdup(buffer_text(&app->closure.vm_text));
	_cleanup_buffer_ struct buffer text = { 0 };

	if (!copy || !root)
		return TAKE_PTR(copy);
	for (char *rest = copy; rest;) {
		const char *entry = strsep(&rest, ":");
		_cleanup_free_ char *located = NULL;

		if (path_locate(entry, &located) == -ENOMEM)
			return NULL;
		buffer_printf(&text, "%s%s", without_root(located ? located : entry, root),
			      rest ? ":" : "");
	}
	return text.failed ? NULL : strdup(buffer_text(&text));
}

static void path_table_release(struct path_table *table)
{
	strings_release(&table->names);
}

int bind_archive(const struct jsa *jsa, const struct app *app, struct bind_options options,
		 struct cds_archive *archive, struct cause *cause)
{
	_cleanup_free_ struct jsa_edit *edits = calloc(jsa->paths.count, sizeof(*edits));
	_cleanup_free_ char *text = class_path_text(app, options.root);
	_cleanup_(path_table_release) struct path_table table = { jsa,     app,   &archive->record,
								  options, edits, { 0 } };
	int r;

	if (!edits || !text)
		return -ENOMEM;
	if (archive->record.slots.count != jsa->paths.count)
		return cause_set(cause, -EBADMSG, "it disagrees with its record about its jars");

	r = plan_jars(&table, cause);
	if (r < 0)
		return r;
	r = plan_others(&table);
	for (size_t i = 1; r >= 0 && i < jsa->paths.count; i++) {
		const char *rest = without_root(edits[i].name, options.root);

		if (rest != edits[i].name)
			r = set_name(&table, i,
				     text_format("%s%s", options.new_root ? options.new_root : "",
						 rest));
	}
	if (r < 0)
		return r;
	r = jsa_rewrite(jsa, edits, options.new_root ? NULL : text, &archive->bytes, cause);
	if (r < 0)
		return r;
	archive->record.archive_digest = digest_of(buffer_span(&archive->bytes));
	return 0;
}

int cds_archive_check_target(const struct context *ctx, const char *path)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	int r = mapping_open(path, &file);

	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(ctx, r, path);
	if (span_starts_with(file.bytes, "PK"))
		return log_error(ctx, -EEXIST, "%s: a jar, which an archive is not to replace",
				 path);
	return 0;
}

int cds_archive_save(const struct context *ctx, const struct cds_archive *archive,
		     const struct lock *lock, mode_t mode)
{
	_cleanup_atomic_ struct atomic_file file = { 0 };
	int r;

	if (atomic_is_current(lock, pieces_of(buffer_span(&archive->bytes))))
		return cds_record_save(ctx, &archive->record, lock->target);

	/* If the disk is full, it shows while the old pair is still whole. */
	r = atomic_open(ctx, lock, mode, &file);
	if (r < 0)
		return r;
	output_write(&file.output, buffer_span(&archive->bytes));
	if (output_flush(&file.output) >= 0)
		r = cds_record_save(ctx, &archive->record, lock->target);
	return r < 0 ? r : atomic_commit(ctx, &file);
}

void cds_archive_release(struct cds_archive *archive)
{
	buffer_release(&archive->bytes);
	cds_record_release(&archive->record);
}
