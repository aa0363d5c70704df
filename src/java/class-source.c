#include "java/class-source.h"

#include "base/text.h"
#include "java/file-url.h"
#include "java/nested.h"

static bool take_prefix(struct span *text, const char *prefix)
{
	if (!span_starts_with(*text, prefix))
		return false;
	*text = span_slice(*text, strlen(prefix), text->size);
	return true;
}

/* Takes from REST what precedes the first MARK, or all of it, and drops the mark. */
static struct span take_until(struct span *rest, const char *mark)
{
	const uint8_t *found = memmem(rest->data, rest->size, mark, strlen(mark));
	struct span part = span_slice(*rest, 0, found ? (size_t)(found - rest->data) : rest->size);

	*rest = span_slice(*rest, found ? part.size + strlen(mark) : rest->size, rest->size);
	return part;
}

static int decode(struct span text, char **out)
{
	_cleanup_buffer_ struct buffer decoded = { 0 };

	if (!url_decode(text, &decoded))
		return -EINVAL;
	*out = decoded.failed ? NULL : strdup(buffer_text(&decoded));
	return *out ? 0 : -ENOMEM;
}

int class_source_parse(struct span url, struct class_source *source)
{
	struct span path, inner;
	int r;

	if (take_prefix(&url, "jar:nested:"))
		path = take_until(&url, "/!");
	else if (take_prefix(&url, "jar:file:") || take_prefix(&url, "file:"))
		path = take_until(&url, "!/");
	else
		return -EINVAL;
	inner = take_until(&url, "!/");
	if (url.size > 0 || !span_starts_with(path, "/") || span_ends_with(path, "/"))
		return -EINVAL;
	inner.size -= span_ends_with(inner, "/");
	r = decode(path, &source->path);
	return r < 0 ? r : decode(inner, &source->inner);
}

void class_source_release(struct class_source *source)
{
	free(TAKE_PTR(source->path));
	free(TAKE_PTR(source->inner));
}

/* Puts the nested jar in the place of the one that holds it. */
static int enter(struct jar *jar, const struct zip_entry *entry, struct cause *cause)
{
	struct file inner = FILE_CLOSED;
	int r = nested_extract(&jar->zip, entry, &inner, cause);

	jar_close(jar);
	jar->file = inner;
	return r < 0 ? r : zip_open(&jar->zip, &jar->file, cause);
}

int class_source_open(const struct class_source *source, struct jar *jar, const char **prefix,
		      struct cause *cause)
{
	struct zip_walk walk = zip_walk_of(&jar->zip, cause);
	int r = jar_open(jar, source->path, cause);

	*prefix = source->inner;
	if (r < 0 || !*source->inner)
		return r;
	while (zip_next(&walk)) {
		if (span_is(walk.entry.name, source->inner)) {
			*prefix = "";
			return enter(jar, &walk.entry, cause);
		}
	}
	return walk.error;
}
