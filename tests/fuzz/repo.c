/* Package files, and a repository's database. */
#include "base/text.h"
#include "classdb/write/skeleton-names.h"
#include "format/osgi.h"
#include "format/pom.h"
#include "fuzz.h"
#include "linkage/linkcheck.h"
#include "linkage/path-files.h"
#include "linkage/requirements.h"
#include "repo/names.h"
#include "repo/package-file.h"
#include "repo/version.h"
#include "system/obsoletes.h"
#include "system/repo-system.h"

static struct cause cause;

static void describe_and_name(struct package_record *package)
{
	const struct package_record *list[] = { package };
	struct repo_system system = { .repository.packages = { package, 1, 1 } };
	_cleanup_(packages_release) struct packages packages = { 0 };
	_cleanup_strings_ struct strings obsolete = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };

	if (layout_add(&system.layout, package) < 0 ||
	    repo_system_packages(&system, &packages) < 0 ||
	    obsoletes_find(&system.repository, &system.repository, &packages, &obsolete) < 0 ||
	    sql_create(&sql, &repository_format) < 0 ||
	    names_save(&quiet, &(struct package_records){ list, 1, 1 }, &sql) < 0)
		abort();
	layout_release(&system.layout);
}

/* What a package gives has to be good for a database. */
static void fuzz_package(struct span input)
{
	_cleanup_file_ struct file file = FILE_CLOSED;

	if (file_open(input_file(input), &file) < 0)
		abort();
	for (enum package_format format = 0; format < FORMAT_APK; format++) {
		_cleanup_package_record_ struct package_record package = { .format = format };

		if (package_file_read(&file, PACKAGE_WHOLE, &package, &cause) >= 0)
			describe_and_name(&package);
	}
}

static void fuzz_version(struct span input)
{
	_cleanup_free_ char *a = span_dup(span_split(&input, ' '));
	_cleanup_free_ char *b = span_dup(input);

	for (enum package_format format = 0; format < FORMAT_COUNT; format++)
		version_meets(format, a, input);
	for (enum package_format format = 0; format < FORMAT_COUNT; format++)
		if (version_compare(format, a, a) != 0 ||
		    (version_compare(format, a, b) < 0) != (version_compare(format, b, a) > 0))
			abort();
}

static int touch_dependency(void *data, const struct pom_dependency *dependency)
{
	(void)data;
	touch(dependency->artifact);
	touch(dependency->scope);
	return 0;
}

static int touch_import(void *data, struct span name, bool is_optional)
{
	(void)data;
	(void)is_optional;
	touch(name);
	return 0;
}

static void fuzz_marks(struct span input)
{
	pom_dependencies(input, touch_dependency, NULL);
	osgi_names(input, touch_import, NULL);
}

static void ask_of(const struct skeleton_source *source)
{
	static const char jar[] = TREE_ROOT "/a.jar";
	static struct jdk_modules modules;
	const struct strings jars = { (char *[]){ (char *)jar }, 1, 0 };
	_cleanup_(file_tree_release) struct file_tree tree = { 0 };
	_cleanup_(root_close) struct root root = { 0 };
	_cleanup_libraries_ struct libraries libraries = libraries_of(&quiet, NULL, &modules);
	_cleanup_requirements_ struct requirements requirements = { 0 };
	_cleanup_findings_ struct findings findings = { 0 };
	_cleanup_library_ struct library library = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };

	if ((modules.release == 0 &&
	     (jdk_open(&quiet, "jdk", &jdk) < 0 || jdk_modules_open(&quiet, &jdk, &modules) < 0)) ||
	    file_tree_add(&tree, span_of("/a.jar"), (struct tree_node){ NODE_FILE, source }) < 0 ||
	    root_open_tree(&tree, &root) < 0)
		abort();
	libraries.root = &root;
	library_of_skeleton(&library, "a.jar", source, &cause);
	requirements_find(&libraries, &jars, &(struct strings){ 0 }, &requirements);
	linkcheck(&libraries,
		  &(struct linkcheck_request){ &jars, &(struct class_search){ 0 },
					       &(struct module_options){ 0 },
					       &(struct replacements){ 0 } },
		  &findings);
}

/* No mutation would get through zstd, so the input is the two sections as they are before it. */
static void fuzz_skeleton(struct span input)
{
	_cleanup_package_record_ struct package_record package = { 0 };
	struct packaged_file *file = package_add_file(&package, strdup("/a.jar"));
	struct cursor cursor = cursor_be(input);
	struct span listing = cursor_take(&cursor, cursor_u16(&cursor));

	if (!file || skeleton_compress(listing, &file->bytes.sections[SECTION_LISTING]) < 0 ||
	    skeleton_compress(cursor_take(&cursor, cursor_left(&cursor)),
			      &file->bytes.sections[SECTION_CLASSES]) < 0)
		abort();
	ask_of(&file->source);
}

static void fuzz_repository(struct span input)
{
	_cleanup_(repo_system_close) struct repo_system system = { .layout.base = NULL };
	_cleanup_(packages_release) struct packages packages = { 0 };

	if (repo_system_open(&quiet, input_file(input), &system) >= 0)
		repo_system_packages(&system, &packages);
}

const struct target repo_targets[] = {
	{ "package", fuzz_package },   { "version", fuzz_version },       { "marks", fuzz_marks },
	{ "skeleton", fuzz_skeleton }, { "repository", fuzz_repository }, { 0 },
};
