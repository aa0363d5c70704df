#include "link/native/locale.h"

#include <ctype.h>
#include <stdio.h>

#include "base/text.h"
#include "java/release.h"

enum {
	MAX_CHAIN = 16, /* Bokmål with every part has twelve locales before the root */
	MAX_ANCESTORS = 8,
};

#define SET_PART(part, text) set_part(part, sizeof(part), span_of(text))

static const struct locale root;
static const struct locale nynorsk = { "no", "", "NO", "NY" };

/* The three locales whose variants are too short for a language tag. */
static const struct {
	struct locale locale;
	const char *older_tag;
	const char *tag;
} irregular[] = {
	{ { "ja", "", "JP", "JP" }, "ja-JP-JP", "ja-JP-u-ca-japanese-x-lvariant-JP" },
	{ { "th", "", "TH", "TH" }, "th-TH-TH", "th-TH-u-nu-thai-x-lvariant-TH" },
	{ { "no", "", "NO", "NY" }, "no-NO-NY", "nn-NO" },
};

static const struct {
	char old[3];
	char new[3];
} renamed[] = { { "iw", "he" }, { "ji", "yi" }, { "in", "id" } };

/* The first region of a script is the one that stands for it. */
static const struct {
	const char *script;
	const char *region;
} chinese[] = {
	{ "Hans", "CN" }, { "Hans", "SG" }, { "Hant", "TW" }, { "Hant", "HK" }, { "Hant", "MO" }
};

/* Locales from the most particular on. The root ends each, and is left out. */
struct chain {
	struct locale items[MAX_CHAIN];
	size_t count;
};

static bool is_same(const struct locale *a, const struct locale *b)
{
	return memcmp(a, b, sizeof(*a)) == 0;
}

static void set_part(char *part, size_t capacity, struct span text)
{
	memset(part, 0, capacity);
	memcpy(part, text.data, MIN(text.size, capacity - 1));
}

/* Takes the next subtag of REST for PART if it fits, has at least LEAST bytes, and passes TEST. */
static void take_part(struct span *rest, char *part, size_t capacity, size_t least,
		      int (*test)(int))
{
	struct span after = *rest;
	struct span subtag = span_split(&after, '-');

	if (*part || subtag.size < least || subtag.size >= capacity)
		return;
	for (size_t i = 0; i < subtag.size; i++)
		if (!test(subtag.data[i]))
			return;
	set_part(part, capacity, subtag);
	*rest = after;
}

bool locale_parse(struct span tag, struct locale *locale)
{
	*locale = root;
	if (tag.size == 0 || span_is(tag, "und"))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(irregular); i++)
		if (span_is(tag, irregular[i].older_tag)) {
			*locale = irregular[i].locale;
			return true;
		}
	take_part(&tag, locale->language, sizeof(locale->language), 2, islower);
	take_part(&tag, locale->script, sizeof(locale->script), 4, isalpha);
	take_part(&tag, locale->region, sizeof(locale->region), 3, isdigit);
	take_part(&tag, locale->region, sizeof(locale->region), 2, isupper);
	take_part(&tag, locale->variant, sizeof(locale->variant), 5, isalnum);
	/* jlink looks at two letters only. */
	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++)
		if (starts_with(locale->language, renamed[i].old))
			memcpy(locale->language, renamed[i].new, 2);
	return *locale->language && tag.size == 0;
}

static struct locale_tag tag_of(const char *text)
{
	struct locale_tag tag;

	SET_PART(tag.text, text);
	return tag;
}

struct locale_tag locale_tag(const struct locale *locale)
{
	struct locale_tag tag;

	for (size_t i = 0; i < ARRAY_SIZE(irregular); i++)
		if (is_same(locale, &irregular[i].locale))
			return tag_of(irregular[i].tag);
	snprintf(tag.text, sizeof(tag.text), "%s%s%s%s%s%s%s",
		 *locale->language ? locale->language : "und", *locale->script ? "-" : "",
		 locale->script, *locale->region ? "-" : "", locale->region,
		 *locale->variant ? "-" : "", locale->variant);
	return tag;
}

struct locale_tag locale_older_tag(const struct locale *locale, unsigned release)
{
	const char *language = streq(locale->language, "nn") ? "no" : locale->language;

	for (size_t i = 0; i < ARRAY_SIZE(irregular); i++)
		if (streq(language, irregular[i].locale.language) &&
		    streq(locale->region, irregular[i].locale.region))
			return tag_of(irregular[i].older_tag);
	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++)
		if (streq(language, renamed[i].new) && !release_has(release, NEW_LANGUAGE_CODES)) {
			struct locale_tag tag = locale_tag(locale);

			memcpy(tag.text, renamed[i].old, 2);
			return tag;
		}
	return tag_of("");
}

bool locales_contain(const struct locales *locales, const struct locale *locale)
{
	for (size_t i = 0; i < locales->count; i++)
		if (is_same(&locales->items[i], locale))
			return true;
	return false;
}

int locales_add(struct locales *locales, const struct locale *locale)
{
	struct locale *added;

	if (locales_contain(locales, locale))
		return 0;
	added = ARRAY_ADD(locales);
	if (added)
		*added = *locale;
	return added ? 0 : -ENOMEM;
}

void locales_release(struct locales *locales)
{
	free(locales->items);
}

/* Appends LOCALE with its variant and then with its region, as far as it has those. */
static void append_particular(struct chain *chain, struct locale locale)
{
	if (*locale.variant)
		chain->items[chain->count++] = locale;
	SET_PART(locale.variant, "");
	if (*locale.region)
		chain->items[chain->count++] = locale;
}

/* Drops the variant and the region, and does that again without the script. */
static struct chain plain_chain(struct locale locale)
{
	bool is_chinese = streq(locale.language, "zh");
	struct chain chain = { 0 };
	struct locale general = root;

	for (size_t i = 0; is_chinese && i < ARRAY_SIZE(chinese); i++)
		if (!*locale.script && streq(locale.region, chinese[i].region))
			SET_PART(locale.script, chinese[i].script);
	SET_PART(general.language, locale.language);
	append_particular(&chain, locale);
	if (*locale.script) {
		chain.items[chain.count] = general;
		SET_PART(chain.items[chain.count].script, locale.script);
		chain.count++;
		for (size_t i = 0; is_chinese && i < ARRAY_SIZE(chinese); i++)
			if (!*locale.region && streq(locale.script, chinese[i].script))
				SET_PART(locale.region, chinese[i].region);
		SET_PART(locale.script, "");
		append_particular(&chain, locale);
	}
	if (*locale.language)
		chain.items[chain.count++] = general;
	return chain;
}

/* Bokmål has two codes, which take turns. */
static struct chain bokmal_chain(const struct locale *locale, unsigned release)
{
	bool no_first = streq(locale->language, "no") && release_has(release, NEW_LANGUAGE_CODES);
	struct chain plain = plain_chain(*locale);
	struct chain chain = { .count = 2 * plain.count };

	for (size_t i = 0; i < chain.count; i++) {
		chain.items[i] = plain.items[i / 2];
		SET_PART(chain.items[i].language, (i % 2 == 0) == no_first ? "no" : "nb");
	}
	return chain;
}

/* What ResourceBundle tries. */
static struct chain bundle_chain(const struct locale *locale, unsigned release)
{
	bool is_old_nynorsk = is_same(locale, &nynorsk);
	struct chain chain =
		plain_chain(is_old_nynorsk ? (struct locale){ "nn", "", "NO", "" } : *locale);

	if (is_old_nynorsk || streq(locale->language, "nn")) {
		append_particular(&chain, nynorsk);
		chain.items[chain.count++] = (struct locale){ .language = "no" };
	} else if (streq(locale->language, "no") || streq(locale->language, "nb")) {
		return bokmal_chain(locale, release);
	}
	return chain;
}

/* Whether CLDR gives LOCALE a parent of its own. An unusual script inherits from the root. */
static bool find_parent(const struct locale_tables *tables, const struct locale *locale,
			struct locale *parent)
{
	struct locale_tag tag = locale_tag(locale);
	char word[sizeof(locale->language) + 2];

	FOR_EACH_ROW (row, tables, PARENT_LOCALES)
		if (span_is(row->value, tag.text))
			return locale_parse(row->key, parent);
	if (!*locale->script || *locale->region)
		return false;
	*parent = root;
	snprintf(word, sizeof(word), " %s ", locale->language);
	FOR_EACH_ROW (row, tables, LIKELY_SCRIPTS)
		if (span_has(row->value, word))
			return !span_is(row->key, locale->script);
	return false;
}

/* Adds LOCALE's chain, but goes on with another wherever CLDR names a parent that is not next. */
static int add_inherited(struct locales *locales, const struct locale_tables *tables,
			 const struct locale *locale, unsigned depth)
{
	struct chain chain = bundle_chain(locale, tables->release);
	struct locale parent;

	for (size_t i = 0; i < chain.count && depth < MAX_ANCESTORS; i++) {
		if (locales_add(locales, &chain.items[i]) < 0)
			return -ENOMEM;
		if (!find_parent(tables, &chain.items[i], &parent) ||
		    is_same(&parent, i + 1 < chain.count ? &chain.items[i + 1] : &root))
			continue;
		/* The chain of Norwegian would lead back here. */
		if (streq(locale_tag(&parent).text, "no"))
			return locales_add(locales, &parent);
		return add_inherited(locales, tables, &parent, depth + 1);
	}
	return 0;
}

int locales_add_fallbacks(struct locales *locales, const struct locale_tables *tables,
			  const struct locale *locale)
{
	struct chain chain = bundle_chain(locale, tables->release);
	struct locale_tag tag = locale_tag(locale);
	struct locale alias;

	for (size_t i = 0; i < chain.count; i++)
		if (locales_add(locales, &chain.items[i]) < 0)
			return -ENOMEM;
	FOR_EACH_ROW (row, tables, LOCALE_ALIASES)
		if (span_is(row->key, tag.text) && locale_parse(row->value, &alias))
			return add_inherited(locales, tables, &alias, 0);
	return add_inherited(locales, tables, locale, 0);
}
