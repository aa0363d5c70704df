#include "classdb/query/find.h"

#include "base/text.h"
#include "format/classfile.h"

static bool is_class(const struct provider *provider, const struct provider *previous,
		     const void *data)
{
	(void)previous;
	(void)data;
	return provider->kind != KIND_RESOURCE;
}

static bool is_winner(const struct provider *provider, const struct provider *previous,
		      const void *data)
{
	(void)data;
	return !previous || !providers_compete(provider, previous);
}

/* A link in one directory may lead to a file of another. */
static bool is_same_file(const struct root *root, const struct recorded_file *a,
			 const struct recorded_file *b)
{
	_cleanup_free_ char *one = NULL;
	_cleanup_free_ char *other = NULL;

	return a == b || (identity_equal(&a->identity, &b->identity) &&
			  root_realpath(root, a->path, &one) >= 0 &&
			  root_realpath(root, b->path, &other) >= 0 && streq(one, other));
}

struct found {
	const struct root *root;
	const struct providers *all;
};

static bool is_another_file(const struct provider *provider, const struct provider *previous,
			    const void *data)
{
	const struct found *found = data;
	const struct providers *all = found->all;

	for (size_t i = previous ? (size_t)(previous - all->items) + 1 : 0;
	     i > 0 && providers_compete(provider, &all->items[i - 1]); i--)
		if (is_same_file(found->root, provider->file, all->items[i - 1].file))
			return false;
	return true;
}

void find_keep_winners(struct providers *providers)
{
	providers_filter(providers, is_winner, NULL);
}

static void settle(const struct root *root, struct providers *providers, enum find_scope scope)
{
	providers_sort(providers);
	providers_filter(providers, scope == FIND_ALL ? is_another_file : is_winner,
			 &(struct found){ root, providers });
}

/* Looks for NAME as it stands, and as the path of a class file. */
static int search_spellings(const struct context *ctx, struct search_path *path, const char *name,
			    int (*search)(const struct context *, struct search_path *,
					  const char *, struct providers *),
			    struct providers *out)
{
	_cleanup_buffer_ struct buffer class = { 0 };
	struct span stem = span_of(name);

	if (span_ends_with(stem, ".class"))
		stem.size -= strlen(".class");
	class_name_append(&class, stem);
	if (class.failed)
		return -ENOMEM;

	if (!streq(buffer_text(&class), name)) {
		int r = search(ctx, path, buffer_text(&class), out);

		if (r < 0)
			return r;
		providers_filter(out, is_class, NULL);
	}
	return search(ctx, path, name, out);
}

int find_name(const struct context *ctx, const struct root *root, struct search_path *path,
	      const char *name, enum find_scope scope, struct providers *out)
{
	_cleanup_free_ char *pattern = NULL;
	int r = search_spellings(ctx, path, name, search_name, out);

	if (r < 0)
		return r;
	/* A resource may have brackets in its name, so the exact match comes first. */
	if (strchr(name, '*') || (out->count == 0 && strpbrk(name, "?["))) {
		pattern = strdup(name);
		if (!pattern)
			return -ENOMEM;
		/* The shell's negation, in SQLite's spelling. */
		for (char *set = pattern; (set = strstr(set, "[!"));)
			*++set = '^';
		r = search_spellings(ctx, path, pattern, search_glob, out);
	}
	if (r < 0)
		return r;
	settle(root, out, scope);
	return 0;
}

static bool has_bytes(const struct provider *provider, const struct provider *previous,
		      const void *data)
{
	const struct provider *wanted = data;

	(void)previous;
	return provider->kind == KIND_CLASS && provider->crc == wanted->crc &&
	       provider->size == wanted->size;
}

int find_bytes(const struct context *ctx, const struct root *root, struct search_path *path,
	       const char *file, enum find_scope scope, struct providers *out)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_buffer_ struct buffer name = { 0 };
	struct cause cause;
	int r = file_load(file, CLASS_MAX_SIZE, &bytes);

	if (r < 0)
		return log_errno(ctx, r, file);
	r = classfile_open(&class, buffer_span(&bytes), &cause);
	if (r >= 0)
		r = classfile_name(&class, &name, &cause);
	if (r < 0)
		return log_cause(ctx, r, file, &cause);

	r = search_name(ctx, path, buffer_text(&name), out);
	if (r < 0)
		return r;
	providers_filter(out, has_bytes,
			 &(struct provider){ .crc = crc32_of(class.bytes), .size = bytes.size });

	r = search_binding(ctx, path, md5_of(pieces_of(class.bytes)), out);
	if (r < 0)
		return r;
	settle(root, out, scope);
	return 0;
}
