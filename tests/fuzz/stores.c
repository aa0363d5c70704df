/* Our own files. Their seal is mended first, or no change would get past it. */
#include "cds/record.h"
#include "classdb/query/conflicts.h"
#include "classdb/query/find.h"
#include "classdb/read/stale.h"
#include "classdb/write/catalog.h"
#include "fuzz.h"
#include "jmods/module/content.h"
#include "jmods/module/layout.h"
#include "system/config.h"

static const char *sealed_file(struct span input)
{
	_cleanup_buffer_ struct buffer copy = { 0 };

	buffer_append(&copy, input);
	sql_seal(copy.data, copy.size);
	return input_file(buffer_span(&copy));
}

static void fuzz_class_database(struct span input)
{
	_cleanup_search_path_ struct search_path path = { 0 };
	_cleanup_conflicts_ struct conflicts conflicts = { 0 };
	_cleanup_providers_ struct providers found = { 0 };
	_cleanup_catalog_ struct catalog catalog = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };
	const char *file = sealed_file(input);

	if (catalog_init(&quiet, &catalog, file) >= 0 &&
	    catalog_load(&catalog, file, LOAD_ALL, &sql) >= 0)
		catalog_sort(&catalog);
	if (search_path_add(&quiet, &path, file) < 0)
		return;
	find_name(&quiet, &(struct root){ 0 }, &path, "p/A*", FIND_ALL, &found);
	search_binding(&quiet, &path, md5_of(pieces_of(span_of("a"))), &found);
	conflicts_find(&quiet, &path, true, &conflicts);
}

/* In a record, this is inside a zstd frame that no mutation would get through. */
static void fuzz_jmod_layout(struct span input)
{
	struct layout_state state = LAYOUT_START;
	struct cursor cursor = cursor_le(input);
	struct layout_item item;

	while (layout_next(&state, &cursor, &item))
		;
}

/* ./jdk is the JDK that the seeds were recorded from. Its record is a link to the input. */
static void fuzz_jmod_record(struct span input)
{
	static struct install install;
	_cleanup_source_ struct source source = { 0 };

	if (!install.ctx &&
	    install_open(&quiet, &(struct install_request){ .place.home = "jdk", .rules = "rules" },
			 &install) < 0)
		abort();
	sealed_file(input);
	fuzz_jmod_layout(span_slice(input, input.size - MIN(input.size, 64), input.size));
	if (source_open(&install, TAKE_ORIGINALS, &source) >= 0)
		content_verify_all(&source);
}

/* ./archive.jvmdb is a link to the input. */
static void fuzz_cds_record(struct span input)
{
	_cleanup_cds_record_ struct cds_record record = { 0 };
	struct cause cause;

	sealed_file(input);
	if (cds_record_load(&record, "archive", &cause) < 0)
		return;
	touch(span_of(jsa_kind_name(record.kind)));
	for (size_t i = 0; i < record.slots.count; i++)
		if (record.slots.items[i] != NO_JAR)
			touch(span_of(record.jars.items[record.slots.items[i]].id.name));
}

/* ./etc/jvmdb/jvmdb.conf is a link to the input. */
static void fuzz_config(struct span input)
{
	_cleanup_(config_release) struct config config = { 0 };
	static struct root root;

	input_file(input);
	if (!root.directory && root_open(&quiet, ".", &root) < 0)
		abort();
	config_load(&quiet, &root, &config);
}

const struct target store_targets[] = {
	{ "class-database", fuzz_class_database },
	{ "jmod-record", fuzz_jmod_record },
	{ "cds-record", fuzz_cds_record },
	{ "config", fuzz_config },
	{ 0 },
};
