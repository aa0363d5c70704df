#include "java/class-source.h"

#include <sys/mman.h>

#include "base/output.h"
#include "base/text.h"
#include "java/file-url.h"

enum {
	NESTED_JAR_MAX_SIZE = 256 << 20
};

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
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct output copy = { 0 };
	int r = zip_read(&jar->zip, entry, NESTED_JAR_MAX_SIZE, &bytes, cause);

	if (r < 0)
		return r;
	jar_close(jar);
	jar->file = (struct file){ memfd_create("nested-jar", MFD_CLOEXEC), bytes.size };
	copy.fd = jar->file.fd;
	output_write(&copy, buffer_span(&bytes));
	r = output_flush(&copy);
	return r < 0 ? cause_errno(cause, r) : zip_open(&jar->zip, &jar->file, cause);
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
