#include "cds/record.h"

#include <inttypes.h>

#include "base/text.h"
#include "cds/name.h"

int cds_record_describe(struct cds_record *record, const struct app *app, enum jsa_kind kind)
{
	const char *name = app->command->kind == MAIN_MODULE ? app->command->main : app->main_class;

	record->kind = kind;
	record->main = strdup(name ? name : "");
	record->name = program_name(app->command);
	record->jdk_home = strdup(app->jdk->home);
	record->jdk_feature = app->jdk->feature;
	record->jdk_fingerprint = app->jdk->fingerprint;
	if (!record->main || !record->name ||
	    app_identity(app, JSA_STATIC, &record->history_key) < 0 || !record->jdk_home ||
	    strings_add_all(&record->shaping, &app->flags.shaping) < 0 ||
	    strings_add_all(&record->layout, &app->flags.layout) < 0)
		return -ENOMEM;

	for (size_t i = 0; i < app->closure.jars.count; i++) {
		struct recorded_jar *jar = ARRAY_ADD(&record->jars);

		if (!jar)
			return -ENOMEM;
		jar->id = app->closure.jars.items[i].id;
		jar->id.name = strdup(jar->id.name);
		if (!jar->id.name)
			return -ENOMEM;
	}
	return 0;
}

void cds_record_release(struct cds_record *record)
{
	for (size_t i = 0; i < record->jars.count; i++)
		free(record->jars.items[i].id.name);
	free(record->jars.items);
	free(record->slots.items);
	free(record->main);
	free(record->name);
	free(record->jdk_home);
	strings_release(&record->shaping);
	strings_release(&record->layout);
	*record = (struct cds_record){ 0 };
}

bool cds_record_covers(const struct cds_record *record, struct span archive)
{
	struct digest digest = digest_of(archive);

	return digest_equal(digest, record->archive_digest) ||
	       digest_equal(digest, record->previous_archive_digest);
}

/* How many jars before number INDEX are on the same path as it. */
static size_t rank_of(const struct cds_record *record, size_t index)
{
	size_t first = 0;

	while (record->jars.items[first].id.is_module != record->jars.items[index].id.is_module)
		first++;
	return index - first;
}

static const struct closure_jar *jar_at(const struct app *app, bool is_module, size_t rank)
{
	const struct closure_jar *jars = app->closure.jars.items;
	size_t index = 0;

	while (index < app->closure.jars.count && jars[index].id.is_module != is_module)
		index++;
	index += rank;
	return index < app->closure.jars.count && jars[index].id.is_module == is_module
		       ? &jars[index]
		       : NULL;
}

const struct closure_jar *cds_record_jar(const struct cds_record *record, const struct app *app,
					 size_t index)
{
	return jar_at(app, record->jars.items[index].id.is_module, rank_of(record, index));
}

static bool has_jar_named(const struct app *app, const char *name)
{
	for (size_t i = 0; i < app->closure.jars.count; i++)
		if (streq(app->closure.jars.items[i].id.name, name))
			return true;
	return false;
}

static int match_jar(const struct cds_record *record, const struct app *app, size_t index,
		     struct cause *cause)
{
	const struct jar_identity *old = &record->jars.items[index].id;
	const struct closure_jar *jar = cds_record_jar(record, app, index);
	const char *where = old->is_module ? "module path" : "class path";

	if (!jar && !old->is_module && app->closure.stop)
		return cause_set(cause, -ESTALE,
				 "the class path has %s, which is not a plain jar, "
				 "where the archive has %s",
				 app->closure.stop, old->name);
	if (!jar)
		return cause_set(cause, -ESTALE, "%s is missing from the %s", old->name, where);
	if (!streq(jar->id.name, old->name))
		return cause_set(
			cause, -ESTALE, "%s: jar %zu of the %s is %s, and the archive has %s",
			has_jar_named(app, old->name) ? "the order differs" : "a name differs",
			rank_of(record, index) + 1, where, jar->id.name, old->name);
	if (jar->id.size != old->size)
		return cause_set(cause, -ESTALE,
				 "%s: its content differs: the size is %" PRIu64
				 ", and was %" PRIu64,
				 jar->path, jar->id.size, old->size);
	if (!digest_equal(jar->id.digest, old->digest) ||
	    (!digest_equal(old->content, (struct digest){ 0 }) &&
	     !digest_equal(jar->id.content, old->content)))
		return cause_set(cause, -ESTALE,
				 "%s: its content differs: the same size, but another digest",
				 jar->path);
	return 0;
}

int cds_record_match(const struct cds_record *record, const struct app *app, struct cause *cause)
{
	const struct closure_jar *extra;
	size_t modules = 0;

	for (size_t i = 0; i < record->jars.count; i++) {
		int r = match_jar(record, app, i, cause);

		if (r < 0)
			return r;
		modules += record->jars.items[i].id.is_module;
	}
	extra = jar_at(app, true, modules);
	return extra ? cause_set(cause, -ESTALE, "%s is new on the module path", extra->path) : 0;
}
