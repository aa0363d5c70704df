#include "system/relations.h"

#include <ctype.h>
#include <errno.h>

static const struct field {
	const char *name;
	enum relation relation;
} fields[] = {
	{ "Depends", RELATION_DEPENDS },     { "Pre-Depends", RELATION_DEPENDS },
	{ "Recommends", RELATION_SUGGESTS }, { "Suggests", RELATION_SUGGESTS },
	{ "Enhances", RELATION_SUGGESTS },   { "Provides", RELATION_PROVIDES },
	{ "%DEPENDS%", RELATION_DEPENDS },   { "%OPTDEPENDS%", RELATION_SUGGESTS },
	{ "%PROVIDES%", RELATION_PROVIDES }, { "D", RELATION_DEPENDS },
	{ "p", RELATION_PROVIDES },
};

/* What is between the items of a list, and what ends the name in one. */
static const struct {
	char separator;
	const char *name_ends;
} syntaxes[FORMAT_COUNT] = {
	[FORMAT_DEB] = { ',', ": (" },
	[FORMAT_RPM] = { '\n', " " },
	[FORMAT_PACMAN] = { '\n', ":<=> " },
	[FORMAT_APK] = { ' ', "<=>~" },
};

static struct span before_any(struct span text, const char *ends)
{
	size_t size = 0;

	while (size < text.size && !strchr(ends, text.data[size]))
		size++;
	return span_slice(text, 0, size);
}

static struct span after(struct span text, struct span start)
{
	return span_slice(text, start.size, text.size);
}

/* 17 of "17.0.2", and 8 of "1.8.0"; or 0. */
static unsigned release_in(struct span text)
{
	unsigned release = 0;

	for (size_t i = span_starts_with(text, "1.") ? 2 : 0;
	     i < text.size && isdigit(text.data[i]) && release < 1000; i++)
		release = 10 * release + (unsigned)(text.data[i] - '0');
	return release;
}

/*
 * Whether it is made of such words as default-jre-headless, java8-runtime and java-17-openjdk are.
 */
static bool is_runtime(struct span name, unsigned *release)
{
	static const char *const words[] = { "java",    "jre",     "jdk",      "openjdk",
					     "default", "runtime", "headless", "devel",
					     "sdk",     "base",    "",         "environment" };

	while (name.size > 0) {
		struct span part = span_split(&name, '-'), word = before_any(part, "0123456789");
		bool is_known = false;

		for (size_t i = 0; i < ARRAY_SIZE(words); i++)
			is_known |= span_is(word, words[i]);
		if (!is_known)
			return false;
		*release = MAX(*release, release_in(after(part, word)));
	}
	return true;
}

/*
 * Whether one alternative is a Java runtime. *RELEASE is then the oldest that it stands for, or 0
 * if it does not say. REST follows its name.
 */
static bool read_runtime(struct span name, struct span rest, unsigned *release)
{
	struct span version = after(rest, before_any(rest, "0123456789"));
	unsigned named = 0;

	if (!(span_starts_with(name, "j") || span_has(name, "-j") ||
	      span_starts_with(name, "openjdk")) ||
	    !is_runtime(name, &named))
		return false;
	if (span_contains(version, ':'))
		span_split(&version, ':');
	*release = named > 0 || span_contains(rest, '<') ? named : release_in(version);
	return true;
}

/* A word of one of rpm's rich dependencies, less the brackets that are not part of its name. */
static struct span rich_name(struct span word)
{
	int depth = 0;

	while (span_starts_with(word, "("))
		span_split(&word, '(');
	for (size_t i = 0; i < word.size; i++) {
		depth += (word.data[i] == '(') - (word.data[i] == ')');
		if (depth < 0)
			word.size = i;
	}
	return word;
}

/* A rich dependency, (A or B >= 1), has an alternative at each word. */
static int add_item(struct packages *packages, struct package *package, enum package_format format,
		    enum relation relation, struct span item)
{
	bool is_rich = format == FORMAT_RPM && span_starts_with(item, "(");
	const size_t first = package->depends.count;
	struct alternatives *added;
	unsigned oldest = 0;

	while (item.size > 0) {
		struct span choice = span_trim(span_split(&item, is_rich ? ' ' : '|'));
		struct span name = is_rich ? rich_name(choice)
					   : before_any(choice, syntaxes[format].name_ends);
		bool has_version = span_starts_with(item, ">") || span_starts_with(item, "=");
		unsigned release = 0;

		package->needs_runtime |=
			read_runtime(name,
				     is_rich && has_version
					     ? span_slice(item, 0, MIN(item.size, 32))
					     : after(choice, name),
				     &release) &&
			relation != RELATION_PROVIDES;
		if (name.size > 0 && packages_relate(packages, package, relation, name) < 0)
			return -ENOMEM;
		oldest = oldest == 0 || (release > 0 && release < oldest) ? release : oldest;
	}
	if (relation == RELATION_DEPENDS)
		package->runtime = MAX(package->runtime, oldest);
	if (package->depends.count <= first + 1)
		return 0;
	added = ARRAY_ADD(&package->alternatives);
	if (added)
		*added = (struct alternatives){ first, package->depends.count };
	return added ? 0 : -ENOMEM;
}

int relations_add(struct packages *packages, struct package *package, enum package_format format,
		  struct span field, struct span list)
{
	int r = 0;

	if (package && !package->version &&
	    (span_is(field, "Version") || span_is(field, "%VERSION%") || span_is(field, "V")))
		return (package->version = span_dup(span_trim(list))) ? 0 : -ENOMEM;
	for (size_t i = 0; package && i < ARRAY_SIZE(fields); i++)
		while (r >= 0 && list.size > 0 && span_is(field, fields[i].name))
			r = add_item(packages, package, format, fields[i].relation,
				     span_split(&list, syntaxes[format].separator));
	return r;
}

struct span relations_take(enum package_format format, struct span *list, struct span *constraint)
{
	struct span item = span_trim(span_split(list, syntaxes[format].separator));
	struct span name = before_any(item, syntaxes[format].name_ends);

	*constraint = after(item, before_any(item, "<=>"));
	return name;
}

int relations_describe(struct packages *packages, struct span name, struct package **package)
{
	*package = packages_add(packages, span_trim(name));
	if (*package)
		(*package)->is_described = true;
	return *package ? 0 : -ENOMEM;
}
