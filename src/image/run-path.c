#include "image/run-path.h"

#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"

static const char *after_origin(const char *path)
{
	const char *rest = path_below(path, "$ORIGIN");

	return rest ? rest : path_below(path, "${ORIGIN}");
}

static int visit_need(const char *origin, const char *run_path, const char *name,
		      int (*visit)(void *, const struct run_path_need *), void *data)
{
	for (struct span rest = span_of(run_path); rest.size > 0;) {
		struct span directory = span_split(&rest, ':');
		_cleanup_free_ char *spelled = text_format("%.*s/%s", SPAN_ARGS(directory), name);
		const char *way = spelled ? after_origin(spelled) : NULL;
		_cleanup_free_ char *moved = way ? path_join(origin, way) : NULL;
		const char *path = way ? moved : spelled;

		if (!path)
			return -ENOMEM;
		if (*path == '/' && directory.size > 0 && access(path, R_OK) == 0)
			return visit(data, &(struct run_path_need){ name, path, way });
	}
	return visit(data, &(struct run_path_need){ .name = name });
}

int run_path_walk(const char *path, int (*visit)(void *data, const struct run_path_need *need),
		  void *data)
{
	_cleanup_strings_ struct strings run_paths = { 0 };
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_free_ char *located = NULL;
	struct cause cause;
	int r = elf_needs_read(path, &names, &run_paths, &cause);

	if (r >= 0)
		r = path_locate(path, &located);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	*strrchr(located, '/') = '\0';
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = visit_need(located, run_paths.count > 0 ? run_paths.items[0] : "",
			       names.items[i], visit, data);
	return r;
}
