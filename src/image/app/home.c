#include "image/app/home.h"

#include "base/context.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

/* A program whose jar is in one of these finds its other files from the directory above. */
#define JAR_DIRECTORIES "bin boot lib"
#define SYSTEM_JAR_DIRECTORIES "/bin /boot /lib /usr/bin /usr/lib /usr/local/bin /usr/local/lib"

static int take_jar(struct home *home, char *real)
{
	_cleanup_free_ char *scripts = NULL;
	bool is_above;

	home->jar = real;
	home->anchor = path_directory(real);
	if (!home->anchor)
		return -ENOMEM;
	is_above = text_any_of(JAR_DIRECTORIES, span_is, span_of(path_name(home->anchor))) &&
		   !text_any_of(SYSTEM_JAR_DIRECTORIES, span_is, span_of(home->anchor));
	home->path = is_above ? path_directory(home->anchor) : strdup(home->anchor);
	scripts = home->path ? path_join(home->path, "bin") : NULL;
	home->is_distribution = is_above && scripts && is_directory(scripts);
	return scripts ? 0 : -ENOMEM;
}

int home_find(struct home *home, const char *paths)
{
	for (struct span rest = span_of(paths); !home->jar && rest.size > 0;) {
		_cleanup_free_ char *path = span_dup(span_split(&rest, ':'));
		_cleanup_free_ char *trimmed = path ? path_trim(path) : NULL;
		_cleanup_free_ char *real = trimmed ? realpath(trimmed, NULL) : NULL;

		if (!real && errno == ENOMEM)
			return -ENOMEM;
		if (real && !is_directory(real))
			return take_jar(home, TAKE_PTR(real));
	}
	return 0;
}

void home_release(struct home *home)
{
	free(home->jar);
	free(home->anchor);
	free(home->path);
}

int place_keeping_way(const char *located, const char *directory, const char *base, char **place)
{
	const char *rest = directory ? path_below(located, directory) : NULL;

	*place = NULL;
	return rest && !strchr(rest, ':') && !(*place = path_join(base, rest)) ? -ENOMEM : 0;
}
