#include "image/app/additions.h"

#include <limits.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "format/jmod.h"
#include "image/launcher/settings.h"
#include "java/nested.h"

/* A container has others mounted there. */
#define MOUNTED "/dev/* /proc/* /run/* /sys/* /tmp/*"

static int add(const struct context *ctx, struct additions *additions, const char *path,
	       size_t length, bool is_named)
{
	struct addition *addition = ARRAY_ADD(additions);

	if (!addition || !(addition->path = strndup(path, length)))
		return -ENOMEM;
	addition->is_named = is_named;
	addition->real = realpath(addition->path, NULL);
	return addition->real ? 0 : log_errno(ctx, last_error(), addition->path);
}

bool addition_may_link(const char *path)
{
	return jmod_name_valid(span_of(path + 1)) &&
	       !text_any_of(MOUNTED, text_matches, span_of(path));
}

bool addition_keeps_path(const struct addition *addition)
{
	char real[PATH_MAX];

	return addition->link && realpath(addition->link, real) && streq(real, addition->real);
}

bool addition_is_program(const struct addition *addition)
{
	struct stat status;

	return stat(addition->real, &status) == 0 && S_ISREG(status.st_mode) &&
	       (status.st_mode & S_IXOTH) && !nested_is_archive(span_of(addition->real));
}

int additions_parse(const struct context *ctx, struct additions *additions, const char *text,
		    bool has_root)
{
	const char *sign = file_exists(text) ? NULL : strrchr(text, '=');
	int r = add(ctx, additions, text, sign ? (size_t)(sign - text) : strlen(text), true);
	struct addition *addition;
	char *place;

	if (r < 0 || !sign)
		return r;
	addition = &additions->items[additions->count - 1];
	place = text_format("%s%s", sign + 1,
			    ends_with(sign, "/") ? path_name(addition->real) : "");
	if (!place)
		return -ENOMEM;
	if (*place == '/') {
		addition->link = place;
		return has_root && addition_may_link(place)
			       ? 0
			       : log_error(
					 ctx, -EINVAL,
					 "--add %s: an absolute place takes --oci, has no . or .., and is not where a container has mounts",
					 text);
	}
	addition->place = place;
	if (!jmod_name_valid(span_of(place)) || strchr(place, ':') || streq(place, SETTINGS_PATH) ||
	    streq(place, ARCHIVE_PATH))
		return log_error(
			ctx, -EINVAL,
			"--add %s: the place must be a free path from the top of the image, such as app/conf",
			text);
	return 0;
}

static bool leads_to(const struct addition *outer, const struct addition *inner)
{
	const char *rest = outer->link && inner->link ? path_below(inner->link, outer->link) : NULL;
	_cleanup_free_ char *path = rest ? path_join(outer->real, rest) : NULL;
	char real[PATH_MAX];

	return path && realpath(path, real) && streq(real, inner->real);
}

void additions_drop_inner_links(struct additions *additions)
{
	for (size_t i = 0; i < additions->count; i++)
		for (size_t j = 0; j < additions->count; j++)
			if (leads_to(&additions->items[j], &additions->items[i]))
				free(TAKE_PTR(additions->items[i].link));
}

int additions_imply(const struct context *ctx, struct additions *additions, const char *path)
{
	return add(ctx, additions, path, strlen(path), false);
}

void additions_release(struct additions *additions)
{
	for (size_t i = 0; i < additions->count; i++) {
		free(additions->items[i].path);
		free(additions->items[i].real);
		free(additions->items[i].place);
		free(additions->items[i].link);
	}
	free(additions->items);
}
