#include "cli/linkage.h"

#include "base/path.h"
#include "linkage/build-depends.h"
#include "linkage/path-files.h"

/* With no JDK, a multi-release jar is read as the oldest that we know would. */
enum {
	ASSUMED_RELEASE = 11
};

int linkage_locate(const struct linkage *linkage, const char *name, char **real)
{
	_cleanup_free_ char *located = NULL;
	int r = linkage->queried.root.directory && name[0] == '/'
			? root_resolve(&linkage->queried.root, name, real)
			: -ENOENT;

	if (r >= 0 || r == -ENOMEM)
		return r;
	r = path_locate(name, &located);
	return r < 0 ? r : root_realpath(&linkage->queried.root, located, real);
}

static int add_files(const struct linkage *linkage, const struct strings *names,
		     struct strings *files)
{
	for (size_t i = 0; i < names->count; i++) {
		_cleanup_free_ char *real = NULL;
		int r = linkage_locate(linkage, names->items[i], &real);

		if (r < 0)
			return log_errno(linkage->libraries.ctx, r, names->items[i]);
		if (!strings_contain(files, real) && strings_take(files, TAKE_PTR(real)) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* They go last, so that a class path that has them too keeps its order. */
static int add_given(const struct invocation *call, unsigned options, struct linkage *linkage)
{
	int r = add_files(linkage, flag_values(call, "with"), &linkage->with);

	if (r >= 0)
		r = strings_add_all(&linkage->given, &linkage->with);
	if (r >= 0 && (options & LINKAGE_EXAMINES_OPERANDS) && linkage->operands.count > 1)
		r = strings_add_all(&linkage->given, &linkage->operands);
	strings_sort(&linkage->given);
	return r < 0 ? r : path_add_files(&linkage->libraries, &linkage->given);
}

static int open_jdk(const struct invocation *call, unsigned options, struct jdk_modules *modules)
{
	_cleanup_free_ char *java = NULL;

	if ((options & LINKAGE_NEEDS_JDK) || flag_set(call, "jdk") ||
	    jdk_find_java(&silent_context, NULL, &java) >= 0)
		return open_jdk_modules(call, "jdk", modules);
	log_warning(call->ctx,
		    "found no JDK, so a jar may be named for a class of one; pass --jdk");
	modules->release = ASSUMED_RELEASE;
	return 0;
}

static int add_packages(const struct invocation *call, unsigned options, struct linkage *linkage)
{
	int r;

	linkage->libraries.packages = &linkage->packages;
	r = queried_packages(call->ctx, &linkage->queried, INSTALLED_RELATIONS,
			     (options & LINKAGE_PROPOSES) && !flag_set(call, "relations")
				     ? &linkage->operands
				     : NULL,
			     &linkage->packages);
	if (r < 0)
		return r;
	if (flag_set(call, "from"))
		return build_depends_restrict(&linkage->libraries, flag_values(call, "from"));
	return options & LINKAGE_NEEDS_PATH
		       ? path_add_packaged(&linkage->libraries, NULL)
		       : path_add_declared(&linkage->libraries, &linkage->operands);
}

int linkage_open(const struct invocation *call, unsigned options, struct linkage *linkage)
{
	bool is_system = (options & LINKAGE_DEFAULT_PATH) && path_is_default(call);
	int r = queried_open(call, &linkage->queried);

	if (r < 0)
		return r;
	if (((options & LINKAGE_OF_PACKAGES) || flag_set(call, "from")) && !is_system)
		return usage_error(
			call,
			"this is about the system's packages, so it takes no --path or JVMDB_PATH");
	linkage->libraries = libraries_of(call->ctx, &linkage->path, &linkage->jdk);
	linkage->libraries.root = &linkage->queried.root;
	linkage->libraries.given = &linkage->given;
	linkage->libraries.strict = flag_set(call, "strict");
	linkage->path.as_ext = !is_system && !(options & LINKAGE_PROPOSES);
	r = options & LINKAGE_OF_PACKAGES ? 0
					  : add_files(linkage, &call->operands, &linkage->operands);
	if (r >= 0 && ((options & LINKAGE_DEFAULT_PATH) || flag_set(call, "path")))
		r = queried_add_path(call, &linkage->queried, &linkage->path);
	if (r >= 0)
		r = check_search_path(call, &linkage->path);
	if (r >= 0 && is_system)
		r = add_packages(call, options, linkage);
	if (r >= 0 && (options & LINKAGE_NEEDS_PATH))
		r = need_search_path(call, &linkage->path);
	linkage->search = (struct class_search){ !is_system, linkage->path.count, &linkage->with };
	if (r >= 0)
		r = add_given(call, options, linkage);
	return r < 0 ? r : open_jdk(call, options, &linkage->jdk);
}

void linkage_close(struct linkage *linkage)
{
	libraries_release(&linkage->libraries);
	packages_release(&linkage->packages);
	strings_release(&linkage->with);
	strings_release(&linkage->given);
	strings_release(&linkage->operands);
	jdk_modules_close(&linkage->jdk);
	search_path_close(&linkage->path);
	queried_close(&linkage->queried);
}
