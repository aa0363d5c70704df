#include "cli/linkage.h"

#include "base/path.h"
#include "classdb/query/places.h"

/* With no JDK, a multi-release jar is read as the oldest that we know would. */
enum {
	ASSUMED_RELEASE = 11
};

int linkage_locate(const struct linkage *linkage, const char *name, char **real)
{
	_cleanup_free_ char *located = NULL;
	int r = linkage->root.directory && name[0] == '/' ? root_resolve(&linkage->root, name, real)
							  : -ENOENT;

	if (r >= 0 || r == -ENOMEM)
		return r;
	r = path_locate(name, &located);
	return r < 0 ? r : root_realpath(&linkage->root, located, real);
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
	int r = add_files(linkage, flag_values(call, "with"), &linkage->given);

	if (r >= 0 && (options & LINKAGE_EXAMINES_OPERANDS) && linkage->operands.count > 1)
		r = strings_add_all(&linkage->given, &linkage->operands);
	strings_sort(&linkage->given);
	return r < 0 ? r
		     : places_add_libraries(call->ctx, &linkage->path, &linkage->given, BY_NAME);
}

static int open_jdk(const struct invocation *call, unsigned options, struct jdk_modules *modules)
{
	_cleanup_free_ char *java = NULL;

	if ((options & LINKAGE_NEEDS_JDK) || flag_set(call, "jdk") ||
	    jdk_find_java(&silent_context, NULL, &java) >= 0)
		return open_jdk_modules(call, modules);
	log_warning(call->ctx,
		    "found no JDK, so a jar may be named for a class of one; pass --jdk");
	modules->release = ASSUMED_RELEASE;
	return 0;
}

int linkage_open(const struct invocation *call, unsigned options, struct linkage *linkage)
{
	int r = root_open(call->ctx, flag_value(call, "root"), &linkage->root);

	if (r < 0)
		return r;
	linkage->libraries = (struct libraries){
		call->ctx,     &linkage->root,  &linkage->path,
		&linkage->jdk, &linkage->given, .strict = flag_set(call, "strict"),
	};
	r = add_files(linkage, &call->operands, &linkage->operands);
	if (r >= 0 && ((options & LINKAGE_DEFAULT_PATH) || flag_set(call, "path")))
		r = (options & LINKAGE_NEEDS_PATH ? open_search_path
						  : add_search_path)(call, &linkage->path);
	if (r < 0)
		return r;
	r = check_search_path(call, &linkage->path);
	if (r < 0)
		return r;
	r = add_given(call, options, linkage);
	return r < 0 ? r : open_jdk(call, options, &linkage->jdk);
}

void linkage_close(struct linkage *linkage)
{
	libraries_release(&linkage->libraries);
	strings_release(&linkage->given);
	strings_release(&linkage->operands);
	jdk_modules_close(&linkage->jdk);
	search_path_close(&linkage->path);
	root_close(&linkage->root);
}
