#include "repo/description.h"

#include <limits.h>
#include <strings.h>

#include "base/text.h"

enum {
	MAX_RELATIONS_MB = 16
};

enum field_kind {
	FIELD_NAME,
	FIELD_VERSION,
	FIELD_ARCHITECTURE,
	FIELD_RELATION,
};

static const struct field {
	const char *name;
	enum field_kind kind;
	const char *relation;
} fields[] = {
	{ "Package", FIELD_NAME, NULL },
	{ "Version", FIELD_VERSION, NULL },
	{ "Architecture", FIELD_ARCHITECTURE, NULL },
	{ "Pre-Depends", FIELD_RELATION, "Depends" },
	{ "Depends", FIELD_RELATION, "Depends" },
	{ "Recommends", FIELD_RELATION, "Suggests" },
	{ "Suggests", FIELD_RELATION, "Suggests" },
	{ "Enhances", FIELD_RELATION, "Suggests" },
	{ "Provides", FIELD_RELATION, "Provides" },
	{ "Conflicts", FIELD_RELATION, "Conflicts" },
	{ "Breaks", FIELD_RELATION, "Conflicts" },
	{ "Replaces", FIELD_RELATION, "Replaces" },
	{ "pkgname", FIELD_NAME, NULL },
	{ "pkgver", FIELD_VERSION, NULL },
	{ "arch", FIELD_ARCHITECTURE, NULL },
	{ "depend", FIELD_RELATION, "Depends" },
	{ "optdepend", FIELD_RELATION, "Suggests" },
	{ "conflict", FIELD_RELATION, "Conflicts" },
};

/* A relation keeps its version where that tells a runtime, or which package has to go. */
static const struct rpm_relation {
	const char *relation;
	enum rpm_tag names, flags, versions; /* the last two may be 0 */
} rpm_relations[] = {
	{ "Depends", RPM_REQUIRE_NAMES, RPM_REQUIRE_FLAGS, RPM_REQUIRE_VERSIONS },
	{ "Suggests", .names = RPM_RECOMMEND_NAMES },
	{ "Suggests", .names = RPM_SUGGEST_NAMES },
	{ "Suggests", .names = RPM_ENHANCE_NAMES },
	{ "Provides", .names = RPM_PROVIDE_NAMES },
	{ "Conflicts", RPM_CONFLICT_NAMES, RPM_CONFLICT_FLAGS, RPM_CONFLICT_VERSIONS },
	{ "Replaces", RPM_OBSOLETE_NAMES, RPM_OBSOLETE_FLAGS, RPM_OBSOLETE_VERSIONS },
};

static const struct field *field_named(struct span name)
{
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (name.size == strlen(fields[i].name) &&
		    strncasecmp((const char *)name.data, fields[i].name, name.size) == 0)
			return &fields[i];
	return NULL;
}

/* A line of the relations holds no control character. */
static void append_value(struct buffer *relations, struct span value)
{
	buffer_append_byte(relations, ' ');
	for (size_t i = 0; i < value.size; i++)
		buffer_append_byte(relations, MAX(value.data[i], ' '));
}

static void start_relation(struct buffer *relations, const char *relation, struct span value)
{
	buffer_append(relations, span_of(relations->size > 0 ? "\n" : ""));
	buffer_append(relations, span_of(relation));
	append_value(relations, value);
}

static bool is_word(struct span text)
{
	for (size_t i = 0; i < text.size; i++)
		if (text.data[i] <= ' ' || text.data[i] > '~' || text.data[i] == '/')
			return false;
	return text.size > 0 && text.size <= NAME_MAX;
}

/* WORDS are its name, version and architecture. */
static int name_package(struct package_record *package, const struct span *words,
			struct cause *cause)
{
	if (!is_word(words[FIELD_NAME]) || !is_word(words[FIELD_VERSION]))
		return cause_set(cause, -EBADMSG, "its %s is missing or malformed",
				 is_word(words[FIELD_NAME]) ? "version" : "name");
	if (package->relations.size >> 20 >= MAX_RELATIONS_MB)
		return cause_set(cause, -EFBIG, "its relations are over the limit of %d MB",
				 MAX_RELATIONS_MB);
	package->name = span_dup(words[FIELD_NAME]);
	package->version = span_dup(words[FIELD_VERSION]);
	package->architecture = is_word(words[FIELD_ARCHITECTURE])
					? span_dup(words[FIELD_ARCHITECTURE])
					: strdup("");
	return package->name && package->version && package->architecture
		       ? buffer_status(&package->relations)
		       : -ENOMEM;
}

int description_of_text(struct package_record *package, struct span text, struct cause *cause)
{
	struct span words[FIELD_RELATION] = { 0 };
	const struct field *field = NULL;

	while (text.size > 0) {
		struct span line = span_split(&text, '\n');

		if (package->format == FORMAT_DEB &&
		    (span_starts_with(line, " ") || span_starts_with(line, "\t"))) {
			if (field && field->kind == FIELD_RELATION)
				append_value(&package->relations, span_trim(line));
			continue;
		}
		field = field_named(
			span_trim(span_split(&line, package->format == FORMAT_DEB ? ':' : '=')));
		if (field && field->kind == FIELD_RELATION)
			start_relation(&package->relations, field->relation, span_trim(line));
		else if (field)
			words[field->kind] = span_trim(line);
	}
	return name_package(package, words, cause);
}

static bool add_rpm_relations(struct package_record *package, const struct rpm_header *header,
			      const struct rpm_relation *kind)
{
	struct rpm_values names = rpm_header_find(header, kind->names);
	struct rpm_values flags = rpm_header_find(header, kind->flags);
	struct rpm_values versions = rpm_header_find(header, kind->versions);

	for (; names.count > 0 && !names.cursor.overrun &&
	       package->relations.size >> 20 < MAX_RELATIONS_MB;
	     names.count--) {
		const char *name = cursor_string(&names.cursor);
		const char *version = cursor_string(&versions.cursor);
		uint32_t sense = cursor_u32(&flags.cursor);

		if (starts_with(name, "rpmlib("))
			continue;
		start_relation(&package->relations, kind->relation, span_of(name));
		if (!*version)
			continue;
		buffer_printf(&package->relations, " %s%s%s", sense & RPM_LESS ? "<" : "",
			      sense & RPM_GREATER ? ">" : "", sense & RPM_EQUAL ? "=" : "");
		append_value(&package->relations, span_of(version));
	}
	return !names.cursor.overrun;
}

int description_of_rpm(struct package_record *package, const struct rpm_header *header,
		       struct cause *cause)
{
	_cleanup_buffer_ struct buffer version = { 0 };
	struct rpm_values epoch = rpm_header_find(header, RPM_EPOCH);

	for (size_t i = 0; i < ARRAY_SIZE(rpm_relations); i++)
		if (!add_rpm_relations(package, header, &rpm_relations[i]))
			return cause_set(cause, -EBADMSG, "its header is truncated or corrupt");
	if (epoch.count > 0)
		buffer_printf(&version, "%u:", cursor_u32(&epoch.cursor));
	buffer_append(&version, rpm_header_text(header, RPM_VERSION));
	buffer_append_byte(&version, '-');
	buffer_append(&version, rpm_header_text(header, RPM_RELEASE));
	return version.failed
		       ? -ENOMEM
		       : name_package(package,
				      (struct span[]){ rpm_header_text(header, RPM_NAME),
						       buffer_span(&version),
						       rpm_header_text(header, RPM_ARCHITECTURE) },
				      cause);
}
