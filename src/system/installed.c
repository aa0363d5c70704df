#include "system/installed.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "system/owner.h"

#define PACMAN_DIRECTORY "/var/lib/pacman/local"

/* The field of a manager's descriptions that has a relation. */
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

static const struct field *field_named(struct span name)
{
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (span_is(name, fields[i].name))
			return &fields[i];
	return NULL;
}

static struct span before_any(struct span text, const char *ends)
{
	size_t size = 0;

	while (size < text.size && !strchr(ends, text.data[size]))
		size++;
	return span_slice(text, 0, size);
}

/* How a manager writes a list: what is between its items, and what ends the name in one. */
struct list_syntax {
	const char *separators;
	const char *name_ends;
};

static int relate_list(struct packages *packages, struct package *package,
		       const struct field *field, struct span list, struct list_syntax syntax)
{
	int r = 0;

	while (r >= 0 && package && field && list.size > 0) {
		struct span item = before_any(list, syntax.separators);
		struct span name = before_any(span_trim(item), syntax.name_ends);

		list = span_slice(list, MIN(item.size + 1, list.size), list.size);
		if (name.size > 0)
			r = packages_relate(packages, package, field->relation, name);
	}
	return r;
}

static int describe(struct packages *packages, struct span name, struct package **package)
{
	*package = packages_add(packages, span_trim(name));
	if (*package)
		(*package)->is_described = true;
	return *package ? 0 : -ENOMEM;
}

/* Lines of FIELD:VALUE, which may go on in indented lines. A package starts at its NAME_FIELD. */
static int read_stanzas(struct packages *packages, const char *path, const char *name_field,
			struct list_syntax syntax)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	const struct field *field = NULL;
	struct package *package = NULL;
	int r = root_map(packages->root, path, &file);

	for (struct span rest = file.bytes; r >= 0 && rest.size > 0;) {
		struct span line = span_split(&rest, '\n');

		if (!span_starts_with(line, " ")) {
			struct span name = span_split(&line, ':');

			field = field_named(name);
			if (span_is(name, name_field))
				r = describe(packages, line, &package);
			/* What is left of a package that was removed leads nowhere. */
			if (span_is(name, "Status") &&
			    (span_has(line, "config-files") || span_has(line, "not-installed")))
				package = NULL;
		}
		if (r >= 0)
			r = relate_list(packages, package, field, line, syntax);
	}
	return r;
}

/* A line %FIELD% is followed by one for each value. */
static int read_pacman_description(struct packages *packages, const char *name)
{
	_cleanup_free_ char *path = text_format(PACMAN_DIRECTORY "/%s/desc", name);
	_cleanup_mapping_ struct mapping file = { 0 };
	struct span heading = span_of("");
	struct package *package = NULL;
	int r = path ? root_map(packages->root, path, &file) : -ENOMEM;

	for (struct span rest = file.bytes; r >= 0 && rest.size > 0;) {
		struct span line = span_trim(span_split(&rest, '\n'));

		if (heading.size == 0 || line.size == 0)
			heading = line;
		else if (span_is(heading, "%NAME%"))
			r = describe(packages, line, &package);
		else
			r = relate_list(packages, package, field_named(heading), line,
					(struct list_syntax){ "", ":<=> " });
	}
	return r == -ENOENT || r == -ENOTDIR ? 0 : r;
}

static int read_relations(struct packages *packages, enum package_manager manager)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r;

	if (manager == MANAGER_DPKG)
		return read_stanzas(packages, "/var/lib/dpkg/status", "Package",
				    (struct list_syntax){ ",|", ": (" });
	if (manager == MANAGER_APK)
		return read_stanzas(packages, "/lib/apk/db/installed", "P",
				    (struct list_syntax){ " ", "<=>~" });
	r = root_list(packages->root, PACMAN_DIRECTORY, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = read_pacman_description(packages, names.items[i]);
	return r;
}

static int add_if_jar(void *packages, enum package_manager manager, struct span name,
		      struct span path)
{
	struct package *package;

	if (!packages_keep(path))
		return 0;
	package = packages_add(packages, manager == MANAGER_DPKG ? span_split(&name, ':') : name);
	return package ? packages_add_jar(packages, package, path) : -ENOMEM;
}

int rpm_query(const struct context *ctx, const struct root *root, const char *database,
	      const char *mode, const char *format, const struct strings *operands,
	      struct buffer *output)
{
	_cleanup_strings_ struct strings argv = { 0 };
	struct span text;
	int status;

	if (strings_add_split(&argv, "/usr/bin/env rpm --root", ' ') < 0 ||
	    strings_add(&argv, root->directory ? root->directory : "/") < 0 ||
	    strings_add(&argv, "--dbpath") < 0 ||
	    strings_take(&argv, path_directory(database)) < 0 || strings_add(&argv, mode) < 0 ||
	    strings_add(&argv, "--qf") < 0 || strings_add(&argv, format) < 0 ||
	    strings_add_all(&argv, operands) < 0)
		return -ENOMEM;
	status = process_run(&(struct process){ .argv = argv.items, .output = output });
	if (status < 0)
		return log_errno(ctx, status, "rpm");
	text = buffer_span(output);
	if (span_starts_with(text, "error: cannot open") || span_starts_with(text, "/usr/bin/env:"))
		return log_error(ctx, -EIO, "%s: cannot be read: %.*s", database,
				 SPAN_ARGS(span_trim(text)));
	return 0;
}

/* A rich dependency, (A or B >= 1), counts for each of its words. */
static int relate_rpm(struct packages *packages, struct package *package, const struct field *field,
		      struct span text)
{
	bool is_rich = span_starts_with(text, "(");
	int r = 0;

	while (r >= 0 && package && field && text.size > 0) {
		struct span word = span_split(&text, ' ');
		int depth = 0;

		while (span_starts_with(word, "("))
			span_split(&word, '(');
		for (size_t i = 0; is_rich && i < word.size; i++) {
			depth += (word.data[i] == '(') - (word.data[i] == ')');
			if (depth < 0)
				word.size = i;
		}
		r = packages_relate(packages, package, field->relation, word);
	}
	return r;
}

static int rpm_owns_any(const struct context *ctx, const struct root *root, const char *database,
			const struct strings *files, bool *answer)
{
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_buffer_ struct buffer output = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < files->count; i++)
		if (!root->directory || path_within(files->items[i], root->directory))
			r = strings_add(&paths, root_inside(root, files->items[i]));
	if (r >= 0 && paths.count > 0)
		r = rpm_query(ctx, root, database, "-qf", "\\towned\\n", &paths, &output);
	*answer = span_has(buffer_span(&output), "\towned\n");
	return r;
}

static int read_rpm(const struct context *ctx, enum installed_detail detail,
		    const struct strings *files, struct packages *packages)
{
#define RPM_JARS "Package %{NAME}\\n[File %{FILENAMES}\\n]"
	static const char *const formats[] = {
		[INSTALLED_JARS] = RPM_JARS,
		[INSTALLED_RELATIONS] = RPM_JARS
		"[Depends %{REQUIRENAME}\\n][Recommends %{RECOMMENDNAME}\\n]"
		"[Suggests %{SUGGESTNAME}\\n][Enhances %{ENHANCENAME}\\n][Provides %{PROVIDENAME}\\n]",
	};
	_cleanup_buffer_ struct buffer output = { 0 };
	struct package *package = NULL;
	const char *database;
	bool is_wanted = !files;
	int r = owners_rpm_database(packages->root, &database);

	if (r >= 0 && database && files)
		r = rpm_owns_any(ctx, packages->root, database, files, &is_wanted);
	if (r >= 0 && database && is_wanted)
		r = rpm_query(ctx, packages->root, database, "-qa", formats[detail],
			      &(struct strings){ 0 }, &output);
	for (struct span rest = buffer_span(&output); r >= 0 && rest.size > 0;) {
		struct span line = span_split(&rest, '\n');
		struct span name = span_split(&line, ' ');

		if (span_is(name, "Package"))
			r = describe(packages, line, &package);
		else if (!span_is(name, "File"))
			r = relate_rpm(packages, package, field_named(name), line);
		else if (package && packages_keep(line))
			r = packages_add_jar(packages, package, span_slice(line, 1, line.size));
	}
	return r;
}

int installed_read(const struct context *ctx, enum installed_detail detail,
		   const struct strings *files, struct packages *packages)
{
	for (enum package_manager manager = MANAGER_DPKG; manager < MANAGER_UNKNOWN; manager++) {
		int r = owners_walk(packages->root, manager, add_if_jar, packages);

		if (r >= 0 && detail == INSTALLED_RELATIONS)
			r = read_relations(packages, manager);
		if (r < 0 && r != -ENOENT && r != -ENOTDIR)
			return log_errno(ctx, r, "the lists of installed packages");
	}
	return read_rpm(ctx, detail, files, packages);
}
