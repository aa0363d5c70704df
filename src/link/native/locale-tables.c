#include "link/native/locale-tables.h"

#include "java/release.h"
#include "link/native/options.h"

static const char *const classes[LOCALE_TABLE_CLASSES] = {
	"sun/util/cldr/CLDRBaseLocaleDataMetaInfo.class",
	"sun/util/cldr/CLDRBaseLocaleDataMetaInfo$CLDRMapHolder.class",
	"sun/util/locale/LocaleEquivalentMaps.class",
};

static int read_class(const struct install *install, size_t index, struct locale_tables *tables)
{
	const struct jimage_resource *resource =
		jimage_find(jimage_module(&install->image, JAVA_BASE), classes[index]);
	struct cause cause;
	struct span bytes;
	int r = resource ? install_read(install, resource, &tables->classes[index], &bytes) : 0;

	if (r < 0 || !resource)
		return r;
	r = class_tables_read(bytes, &tables->rows, &cause);
	if (r >= 0 || r == -ENOMEM)
		return r;
	return decline(install->ctx, "%s: %s: %s", install->files.home, classes[index], cause.text);
}

int locale_tables_read(const struct link_jdk *jdk, struct locale_tables *tables)
{
	static const char *const needed[] = { PARENT_LOCALES, LOCALE_ALIASES, SAME_LANGUAGE,
					      SAME_LANGUAGES, SAME_REGION };
	bool known = release_has(jdk->release, KNOWN_LOCALE_FILTER);
	int r = 0;

	tables->release = jdk->release;
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(classes); i++)
		r = read_class(jdk->install, i, tables);
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++)
		known &= locale_tables_next(tables, needed[i], NULL) != NULL;
	if (r < 0 || known)
		return r;
	return decline(jdk->install->ctx,
		       "--include-locales: jvmdb does not know how %s relates locales",
		       jdk->install->files.home);
}

void locale_tables_release(struct locale_tables *tables)
{
	free(tables->rows.items);
	for (size_t i = 0; i < ARRAY_SIZE(tables->classes); i++)
		buffer_release(&tables->classes[i]);
}

const struct table_row *locale_tables_next(const struct locale_tables *tables, const char *table,
					   const struct table_row *after)
{
	struct span name = span_of(table);

	for (size_t i = after ? (size_t)(after - tables->rows.items) + 1 : 0;
	     i < tables->rows.count; i++)
		if (span_equal(tables->rows.items[i].table, name))
			return &tables->rows.items[i];
	return NULL;
}
