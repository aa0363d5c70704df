#include "link/native/locale-filter.h"

#include "base/text.h"
#include "link/native/locale-ranges.h"
#include "link/native/locale.h"
#include "link/native/options.h"
#include "link/native/reader.h"

#define LOCALE_LISTS "LocaleDataMetaInfo.class"
#define CLASS_SUFFIX ".class"

struct filter {
	const struct link_jdk *jdk;
	struct java_module *module;
	struct locale_tables tables;
	struct strings ranges;
	struct strings kept; /* the tags of the bundles that stay, sorted */
};

static void filter_release(struct filter *filter)
{
	locale_tables_release(&filter->tables);
	strings_release(&filter->ranges);
	strings_release(&filter->kept);
}

static int add_tag(struct strings *tags, struct locale_tag tag)
{
	return !*tag.text || strings_contain(tags, tag.text) ? 0 : strings_add(tags, tag.text);
}

/* Adds to NEEDED the locales that the ranges match, each with what it falls back on. */
static int match(const struct filter *filter, const struct locales *offered, struct locales *needed)
{
	_cleanup_locales_ struct locales matched = { 0 };
	int r = 0;

	for (size_t i = 0; i < filter->ranges.count; i++)
		for (size_t j = 0; r >= 0 && j < offered->count; j++) {
			struct locale_tag tag = locale_tag(&offered->items[j]);
			struct locale tagged;

			/* The JDK matches tags, and makes a locale of each again: no_NO_NY becomes
			 * nn_NO. */
			if (locale_range_matches(filter->ranges.items[i], tag.text))
				r = locales_add(&matched, locale_parse(span_of(tag.text), &tagged)
								  ? &tagged
								  : &offered->items[j]);
		}
	for (size_t i = 0; r >= 0 && i < matched.count; i++)
		r = locales_add_fallbacks(needed, &filter->tables, &matched.items[i]);
	return r;
}

/* Adds to CHOSEN the tags, old and new, of those locales among TAGS that are needed. */
static int choose(const struct filter *filter, const struct strings *tags, struct strings *chosen)
{
	_cleanup_locales_ struct locales offered = { 0 };
	_cleanup_locales_ struct locales needed = { 0 };
	int r;

	for (size_t i = 0; i < tags->count; i++) {
		struct locale locale;

		if (!locale_parse(span_of(tags->items[i]), &locale))
			return decline(filter->jdk->install->ctx,
				       "%s: jvmdb does not know the form of the locale %s",
				       filter->module->path, tags->items[i]);
		if (locales_add(&offered, &locale) < 0)
			return -ENOMEM;
	}
	r = match(filter, &offered, &needed);
	for (size_t i = 0; r >= 0 && i < needed.count; i++) {
		if (!locales_contain(&offered, &needed.items[i]))
			continue;
		r = add_tag(chosen, locale_tag(&needed.items[i]));
		if (r >= 0)
			r = add_tag(chosen,
				    locale_older_tag(&needed.items[i], filter->jdk->release));
	}
	return r;
}

/* Of ext/FormatData_pt_BR.class, sets KIND to all before _pt_BR, and returns pt-BR. Or nothing. */
static struct locale_tag bundle_tag(struct span name, struct span *kind)
{
	struct locale_tag tag = { "" };

	*kind = span_split(&name, '_');
	if (span_has(*kind, "/ext/") && span_ends_with(name, CLASS_SUFFIX) &&
	    name.size < sizeof(tag.text))
		memcpy(tag.text, name.data, name.size - strlen(CLASS_SUFFIX));
	text_replace(tag.text, '_', '-');
	return tag;
}

static int choose_bundles(struct filter *filter)
{
	_cleanup_strings_ struct strings tags = { 0 };
	const struct link_entries *resources = &filter->module->contents->resources;
	/* These two differ from others only by a calendar or by digits, and have no bundle. */
	int r = strings_add_split(&tags, "ja-JP-JP th-TH-TH", ' ');

	for (size_t i = 0; r >= 0 && i < resources->count; i++) {
		struct span kind;
		struct locale_tag tag = bundle_tag(resources->items[i].name, &kind);

		if (*tag.text && (span_ends_with(kind, "Data") || span_ends_with(kind, "Names")))
			r = strings_add(&tags, tag.text);
	}
	strings_sort(&tags);
	if (r >= 0)
		r = choose(filter, &tags, &filter->kept);
	if (r >= 0 && strings_contain(&filter->kept, "zh-HK"))
		r = strings_add(&filter->kept, "zh-TW");
	strings_sort(&filter->kept);
	return r;
}

static bool is_kept(const struct filter *filter, struct span name)
{
	static const char *const always[] = { MODULE_INFO, LOCALE_LISTS, "LocaleDataProvider.class",
					      "/ext/FormatData.class", "/ext/TimeZoneNames.class" };
	struct span kind;

	for (size_t i = 0; i < ARRAY_SIZE(always); i++)
		if (span_ends_with(name, always[i]))
			return true;
	if (span_ends_with(name, "/thai_dict") || span_ends_with(name, "BreakIteratorData_th"))
		return strings_search(&filter->kept, "th");
	return strings_search(&filter->kept, bundle_tag(name, &kind).text);
}

/* Writes over LIST, at TARGET, those of its tags that are needed, and then spaces. */
static int shorten_list(const struct filter *filter, struct span list, uint8_t *target)
{
	_cleanup_strings_ struct strings tags = { 0 };
	_cleanup_strings_ struct strings chosen = { 0 };
	_cleanup_free_ char *text = span_dup(list);
	int r = text ? strings_add_split(&tags, text, ' ') : -ENOMEM;

	if (r >= 0)
		r = choose(filter, &tags, &chosen);
	memset(target, ' ', list.size);
	for (size_t i = 0, size = 0; r >= 0 && i < chosen.count; i++) {
		struct span tag = span_of(chosen.items[i]);

		if (!strings_contain(&tags, chosen.items[i]))
			continue;
		memcpy(target + size, tag.data, tag.size);
		size += tag.size + 1;
	}
	return r;
}

/* The lists of the class are its constants that start with a space. */
static int shorten_lists(const struct filter *filter, const struct link_entry *entry)
{
	_cleanup_entry_reader_ struct entry_reader reader = { .jdk = filter->jdk };
	_cleanup_classfile_ struct classfile class = { 0 };
	_cleanup_buffer_ struct buffer edited = { 0 };
	_cleanup_free_ char *name = span_dup(entry->name);
	struct cause cause;
	struct span bytes;
	int r = name ? entry_read_whole(&reader, filter->module, entry, &bytes) : -ENOMEM;

	if (r < 0)
		return r;
	r = classfile_open(&class, bytes, &cause);
	if (r < 0)
		return log_cause(filter->jdk->install->ctx, r, filter->module->path, &cause);
	buffer_append(&edited, bytes);
	r = buffer_status(&edited);
	for (uint16_t i = 1; r >= 0 && i < class.pool_count; i++) {
		struct span text = classfile_text(&class, i);

		if (span_starts_with(text, " "))
			r = shorten_list(filter, text, edited.data + (text.data - bytes.data));
	}
	return r < 0 ? r : link_module_put(filter->module, name, &edited);
}

int locale_filter_apply(const struct link_jdk *jdk, const char *list, struct java_module *module)
{
	_cleanup_(filter_release) struct filter filter = { jdk, .module = module };
	const struct context *ctx = jdk->install->ctx;
	struct link_entries *resources = &module->contents->resources;
	size_t count = 0;
	int r = locale_tables_read(jdk, &filter.tables);

	if (r >= 0)
		r = locale_ranges_parse(ctx, &filter.tables, list, &filter.ranges);
	if (r >= 0)
		r = choose_bundles(&filter);
	if (r < 0)
		return r;
	if (filter.kept.count == 0)
		return log_error(ctx, -ENOENT,
				 "--include-locales %s: " LOCALE_MODULE " has no such locale",
				 list);

	for (size_t i = 0; i < resources->count; i++)
		if (is_kept(&filter, resources->items[i].name))
			resources->items[count++] = resources->items[i];
	resources->count = count;
	/* jlink's filter takes the module's legal notices too. */
	module->contents->files.count = 0;
	for (size_t i = 0; r >= 0 && i < resources->count; i++)
		if (span_ends_with(resources->items[i].name, LOCALE_LISTS))
			r = shorten_lists(&filter, &resources->items[i]);
	return r;
}
