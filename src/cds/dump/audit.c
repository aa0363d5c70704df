#include "cds/dump/audit.h"

#include "base/table.h"
#include "cds/dump/locate.h"
#include "format/class-log.h"
#include "format/classfile.h"
#include "format/jmod.h"
#include "java/file-url.h"
#include "java/jar-path.h"

struct loaded_class {
	char *name; /* a/b/C */
	int jar;    /* its index in the closure, or NO_JAR */
	uint64_t size;
	uint32_t crc;
	bool doubted;
};

/* What the manifests of its jars say of a package. */
struct package_facts {
	size_t last_jar; /* from 1 */
	bool is_split;
	bool is_disputed;
	struct digest description;
};

struct audit {
	const struct dump_directory *dir;
	const struct closure *closure;
	struct doubts *doubts;
	ARRAY(struct loaded_class) classes;
	struct strings guarded; /* the packages of signed and sealed jars */
	bool preloads;          /* the JVM will define the packages in an order of its own */
	struct table packages;
	struct jmod_writer copies; /* with no data if none are wanted */
};

static void audit_release(struct audit *audit)
{
	for (size_t i = 0; i < audit->classes.count; i++)
		free(audit->classes.items[i].name);
	free(audit->classes.items);
	strings_release(&audit->guarded);
	table_destroy(&audit->packages, free);
	jmod_writer_release(&audit->copies);
}

static int doubt(struct audit *audit, struct loaded_class *class, const char *why)
{
	if (audit->doubts->classes.count == 0)
		cause_format(&audit->doubts->first, "%s %s", class->name, why);
	class->doubted = true;
	return strings_add(&audit->doubts->classes, class->name);
}

/* Sets *INDEX to that of the jar to which a file: URL leads. */
static int find_jar(const struct closure *closure, struct span url, int *index)
{
	_cleanup_buffer_ struct buffer path = { 0 };
	_cleanup_free_ char *real = NULL;

	*index = NO_JAR;
	if (!span_starts_with(url, "file:") ||
	    !url_decode(span_slice(url, strlen("file:"), url.size), &path))
		return 0;
	real = realpath(buffer_text(&path), NULL);
	for (size_t i = 0; real && *index == NO_JAR && i < closure->jars.count; i++)
		if (streq(closure->jars.items[i].real, real))
			*index = (int)i;
	return path.failed || (!real && errno == ENOMEM) ? -ENOMEM : 0;
}

static int add_class(struct audit *audit, const struct logged_class *logged)
{
	struct loaded_class *class;
	int jar;

	if (find_jar(audit->closure, logged->source, &jar) < 0)
		return -ENOMEM;
	/* HotSpot archives nothing of these. A training run may have loaded an agent's classes. */
	if (jar == NO_JAR ? !audit->dir->app->exact
			  : jar_stays_out(&audit->closure->jars.items[jar]))
		return 0;

	class = ARRAY_ADD(&audit->classes);
	if (!class)
		return -ENOMEM;
	*class = (struct loaded_class){ span_dup(logged->name), jar, logged->size, logged->crc,
					false };
	if (!class->name)
		return -ENOMEM;
	text_replace(class->name, '.', '/');
	return jar == NO_JAR ? doubt(audit, class, "came from none of the application's jars") : 0;
}

static int read_log(struct audit *audit, const char *path, uint64_t *count)
{
	_cleanup_mapping_ struct mapping log = { 0 };
	struct logged_class logged;
	int r = mapping_open(path, &log);

	*count = 0;
	if (r < 0)
		return log_errno(audit->dir->ctx, r, path);
	for (struct lines lines = lines_of(log.bytes); class_log_next(&lines, &logged); ++*count)
		if (logged.by_app_loader && span_starts_with(logged.source, "file:") &&
		    !span_ends_with(logged.source, "/") && add_class(audit, &logged) < 0)
			return -ENOMEM;
	return *count > 0 ? 0 : log_error(audit->dir->ctx, -EBADMSG, "java logged no class");
}

static int open_identified(const struct context *ctx, const struct closure_jar *identified,
			   struct jar *jar)
{
	struct digest content;
	struct cause cause;
	int r = jar_open(jar, identified->real, &cause);

	if (r >= 0)
		r = digest_file(&jar->file, &content);
	if (r == -ENOMEM || (r >= 0 && digest_equal(content, identified->id.content)))
		return r;
	return log_error(ctx, -ESTALE, "%s: changed during the dump", identified->path);
}

/* The copy has the bytes that the jar stores, under NAME. */
static int copy_class(struct audit *audit, const struct jar *jar, struct zip_entry entry,
		      const char *name)
{
	_cleanup_buffer_ struct buffer stored = { 0 };
	struct cause cause;
	uint64_t offset;
	int r = zip_locate(&jar->zip, &entry, &offset, &cause);

	if (r >= 0)
		r = file_append_to(&jar->file, offset, entry.stored_size, &stored);
	if (r < 0)
		return log_errno(audit->dir->ctx, r, name);
	entry.name = span_of(name);
	jmod_start_entry(&audit->copies, &entry);
	jmod_write_content(&audit->copies, buffer_span(&stored));
	jmod_end_entry(&audit->copies, &entry);
	return 0;
}

static int check_bytes(struct audit *audit, const struct jar *jar,
		       const struct jar_entries *entries, struct loaded_class *class)
{
	const struct app *app = audit->dir->app;
	_cleanup_free_ char *name = text_format("%s.class", class->name);
	_cleanup_buffer_ struct buffer bytes = { 0 };
	const struct jar_entry *entry = name ? jar_entries_find(entries, span_of(name)) : NULL;
	struct cause cause;
	int r = entry ? zip_read(&jar->zip, &entry->stored, CLASS_MAX_SIZE, &bytes, &cause)
		      : -ENOENT;

	if (!name || r == -ENOMEM)
		return -ENOMEM;
	if (r < 0 || entry->stored.size != class->size || entry->stored.crc != class->crc)
		return doubt(audit, class, "is not what its jar's checksum says");
	if (audit->copies.data && app_jdk_has(app, REREADS_BY_LOADER))
		return doubt(audit, class,
			     "would crash this JDK if an agent met it after an upgrade");
	if (audit->copies.data)
		return copy_class(audit, jar, entry->stored, name);
	if (app->exact && app_rereads_base_entries(app) && entry->release > 0)
		return doubt(audit, class, "has a version that a later agent would miss");
	return 0;
}

static int guard_packages(struct audit *audit, const struct jar_entries *entries)
{
	for (size_t i = 0; i < entries->count; i++)
		if (span_ends_with(entries->items[i].name, ".class") &&
		    strings_take(&audit->guarded, span_dup(class_package(entries->items[i].name))) <
			    0)
			return -ENOMEM;
	strings_sort(&audit->guarded);
	return 0;
}

/* A Package gets its titles and versions from the jar of whichever class is loaded first. */
static int describe_packages(struct audit *audit, size_t index, const struct jar *jar,
			     const struct jar_entries *entries)
{
	_cleanup_buffer_ struct buffer manifest = { 0 };
	struct digest description = { 0 };
	struct cause cause;
	struct span name;

	if (jar_manifest(&jar->zip, &manifest, &cause) == -ENOMEM)
		return -ENOMEM;
	if (strcasestr(buffer_text(&manifest), "Implementation-") ||
	    strcasestr(buffer_text(&manifest), "Specification-"))
		description = digest_of(buffer_span(&manifest));
	for (size_t i = 0; i < entries->count; i++) {
		struct package_facts *facts;

		if (!jar_path_is_class(entries->items[i].name, &name) || !span_contains(name, '/'))
			continue;
		facts = table_intern(&audit->packages, class_package(name), sizeof(*facts));
		if (!facts)
			return -ENOMEM;
		facts->is_disputed |=
			facts->last_jar > 0 && !digest_equal(facts->description, description);
		facts->is_split |= facts->last_jar > 0 && facts->last_jar != index + 1;
		facts->last_jar = index + 1;
		facts->description = description;
	}
	return 0;
}

static int check_jar(struct audit *audit, size_t index)
{
	const struct closure_jar *identified = &audit->closure->jars.items[index];
	const struct dump_directory *dir = audit->dir;
	_cleanup_(jar_entries_release) struct jar_entries entries = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = open_identified(dir->ctx, identified, &jar);

	if (r < 0)
		return r;
	r = jar_entries_read(&entries, &jar.zip, dir->app->jdk->feature, &cause);
	if (r < 0)
		return log_cause(dir->ctx, r, identified->path, &cause);
	if (audit->preloads && describe_packages(audit, index, &jar, &entries) < 0)
		return -ENOMEM;
	if (dir->app->exact && (identified->traits & (JAR_SIGNED | JAR_SEALED)))
		r = guard_packages(audit, &entries);
	for (size_t i = 0; r >= 0 && i < audit->classes.count; i++)
		if (audit->classes.items[i].jar == (int)index)
			r = check_bytes(audit, &jar, &entries, &audit->classes.items[i]);
	return r;
}

static int check_package(struct audit *audit, struct loaded_class *class)
{
	_cleanup_free_ char *package = span_dup(class_package(span_of(class->name)));
	const struct package_facts *facts;

	if (!package)
		return -ENOMEM;
	facts = table_get(&audit->packages, span_of(package));
	/* No seal or signature can be violated within one jar, and an image gets no other. */
	if (facts && !facts->is_split && audit->dir->app->for_image)
		return 0;
	if (facts && facts->is_disputed)
		return doubt(audit, class, "is in a package that two jars describe differently");
	return strings_search(&audit->guarded, package)
		       ? doubt(audit, class, "is in a package of a signed or sealed jar")
		       : 0;
}

static bool is_on_class_path(const struct audit *audit, const struct loaded_class *class)
{
	return !class->doubted && !audit->closure->jars.items[class->jar].id.is_module;
}

/* URL is where the loader finds the class. `jvmdb java` relies on knowing its very text. */
static int check_place(struct audit *audit, struct loaded_class *class, const char *url)
{
	const char *end = starts_with(url, "jar:") ? strrchr(url, '!') : NULL;
	struct span place =
		end ? span_slice(span_of(url), strlen("jar:"), (size_t)(end - url)) : span_of("");
	_cleanup_free_ char *expected = url_of_path(audit->closure->jars.items[class->jar].path);
	int jar;

	if (!expected || find_jar(audit->closure, place, &jar) < 0)
		return -ENOMEM;
	if (jar == class->jar && (!audit->dir->app->exact || span_is(place, expected)))
		return 0;
	return doubt(audit, class, "is not from where the class loader takes it");
}

static int check_places(struct audit *audit)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_strings_ struct strings urls = { 0 };
	struct cause cause;
	size_t next = 0;
	int r;

	for (size_t i = 0; i < audit->classes.count; i++)
		if (is_on_class_path(audit, &audit->classes.items[i]) &&
		    strings_add(&names, audit->classes.items[i].name) < 0)
			return -ENOMEM;
	r = names.count > 0 ? locate_classes(audit->dir, &names, &urls, &cause) : 0;
	if (r < 0)
		return log_cause(audit->dir->ctx, r, "the check of the dump", &cause);
	for (size_t i = 0; r >= 0 && next < urls.count; i++)
		if (is_on_class_path(audit, &audit->classes.items[i]))
			r = check_place(audit, &audit->classes.items[i], urls.items[next++]);
	return r;
}

int audit_classes(const struct dump_directory *dir, const char *log, struct cds_record *record,
		  struct doubts *doubts, struct buffer *copies)
{
	_cleanup_(audit_release) struct audit audit = { dir, &dir->app->closure, .doubts = doubts,
							.copies = { buffer_sink, copies,
								    .is_jar = true } };
	int r = read_log(&audit, log, &record->classes);

	if (copies)
		buffer_truncate(copies, 0);
	audit.preloads = dir->app->exact && record->kind == JSA_AOT;
	for (size_t i = 0; r >= 0 && i < record->jars.count; i++) {
		record->jars.items[i].shared = false;
		r = check_jar(&audit, i);
	}
	for (size_t i = 0; r >= 0 && i < audit.classes.count; i++) {
		struct loaded_class *class = &audit.classes.items[i];

		if (class->jar != NO_JAR)
			record->jars.items[class->jar].shared = true;
		r = check_package(&audit, class);
	}
	if (r < 0)
		return r;
	if (copies && (jmod_write_end(&audit.copies) < 0 || copies->failed))
		return -ENOMEM;
	r = check_places(&audit);
	strings_sort(&doubts->classes);
	return r;
}

int audit_packages(const struct dump_directory *dir, struct strings *packages)
{
	_cleanup_(audit_release) struct audit audit = { dir, &dir->app->closure, .preloads = true };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < audit.closure->jars.count; i++)
		r = check_jar(&audit, i);
	for (size_t i = 0; r >= 0 && i < audit.packages.capacity; i++) {
		const struct package_facts *facts = audit.packages.slots[i].value;
		const char *name = (const char *)audit.packages.slots[i].key.data;

		if (facts && facts->is_split &&
		    (facts->is_disputed || strings_search(&audit.guarded, name)))
			r = strings_add(packages, name);
	}
	strings_sort(packages);
	return r;
}

static bool is_in_table(const struct cds_record *record, const struct closure_jar *jar,
			size_t index)
{
	for (size_t i = 0; i < record->slots.count; i++)
		if (record->slots.items[i] == (int)index)
			return true;
	return record->slots.count == 0 && !jar->absolute;
}

int audit_manifests(const struct dump_directory *dir, const struct cds_record *record,
		    struct span archive)
{
	for (size_t i = 0; i < record->jars.count; i++) {
		const struct closure_jar *identified = &dir->app->closure.jars.items[i];
		_cleanup_buffer_ struct buffer manifest = { 0 };
		_cleanup_jar_ struct jar jar = JAR_CLOSED;
		struct cause cause;
		int r;

		if (!record->jars.items[i].shared || identified->id.is_module ||
		    (identified->traits & JAR_SIGNED) || !is_in_table(record, identified, i))
			continue;
		r = open_identified(dir->ctx, identified, &jar);
		if (r < 0)
			return r;
		r = jar_manifest(&jar.zip, &manifest, &cause);
		if (r < 0)
			return log_cause(dir->ctx, r, identified->path, &cause);
		/* Some releases take a manifest with digests for that of a signed jar, and archive
		 * neither. */
		if (!strstr(buffer_text(&manifest), "-Digest") &&
		    !span_has(archive, buffer_text(&manifest)))
			return log_error(dir->ctx, -ESTALE,
					 "%s: the archive has another manifest for it",
					 identified->path);
	}
	return 0;
}
