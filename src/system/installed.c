#include "system/installed.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "java/script-places.h"
#include "system/owner.h"
#include "system/relations.h"

#define PACMAN_DIRECTORY "/var/lib/pacman/local"

/* Lines of FIELD:VALUE, which may go on in indented lines. A package starts at its NAME_FIELD. */
static int read_stanzas(struct packages *packages, const char *path, const char *name_field,
			enum package_format format)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	struct span field = span_of("");
	struct package *package = NULL;
	int r = root_map(packages->root, path, &file);

	for (struct span rest = file.bytes; r >= 0 && rest.size > 0;) {
		struct span line = span_split(&rest, '\n');

		if (!span_starts_with(line, " ")) {
			field = span_split(&line, ':');
			if (span_is(field, name_field))
				r = relations_describe(packages, line, &package);
			/* What is left of a package that was removed leads nowhere. */
			if (span_is(field, "Status") &&
			    (span_has(line, "config-files") || span_has(line, "not-installed")))
				package = NULL;
		}
		if (r >= 0)
			r = relations_add(packages, package, format, field, line);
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
			r = relations_describe(packages, line, &package);
		else
			r = relations_add(packages, package, FORMAT_PACMAN, heading, line);
	}
	return r == -ENOENT || r == -ENOTDIR ? 0 : r;
}

static int read_relations(struct packages *packages, enum package_manager manager)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r;

	if (manager == MANAGER_DPKG)
		return read_stanzas(packages, "/var/lib/dpkg/status", "Package", FORMAT_DEB);
	if (manager == MANAGER_APK)
		return read_stanzas(packages, "/lib/apk/db/installed", "P", FORMAT_APK);
	r = root_list(packages->root, PACMAN_DIRECTORY, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = read_pacman_description(packages, names.items[i]);
	return r;
}

/* PATH lacks its first slash. */
static int add_file(struct packages *packages, struct package *package, struct span path)
{
	if (path_may_name_jars(path))
		return strings_take(&package->unread, text_format("/%.*s", SPAN_ARGS(path)));
	return listing_is_packaged(path) ? packages_add_jar(packages, package, path) : 0;
}

static int add_listed(void *packages, enum package_manager manager, struct span name,
		      struct span path)
{
	struct package *package;

	if (!listing_is_packaged(path) && !path_may_name_jars(path))
		return 0;
	package = packages_add(packages, manager == MANAGER_DPKG ? span_split(&name, ':') : name);
	return package ? add_file(packages, package, path) : -ENOMEM;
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
		"Version %|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\\n"
		"[Depends %{REQUIRENAME} %{REQUIREFLAGS:depflags} %{REQUIREVERSION}\\n][Recommends %{RECOMMENDNAME}\\n]"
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
			r = relations_describe(packages, line, &package);
		else if (!span_is(name, "File"))
			r = relations_add(packages, package, FORMAT_RPM, name, line);
		else if (package && line.size > 0)
			r = add_file(packages, package, span_slice(line, 1, line.size));
	}
	return r;
}

int installed_read(const struct context *ctx, enum installed_detail detail,
		   const struct strings *files, struct packages *packages)
{
	for (enum package_manager manager = MANAGER_DPKG; manager < MANAGER_UNKNOWN; manager++) {
		int r = owners_walk(packages->root, manager, add_listed, packages);

		if (r >= 0 && detail == INSTALLED_RELATIONS)
			r = read_relations(packages, manager);
		if (r < 0 && r != -ENOENT && r != -ENOTDIR)
			return log_errno(ctx, r, "the lists of installed packages");
	}
	return read_rpm(ctx, detail, files, packages);
}
