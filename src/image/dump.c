#include "image/dump.h"

#include "base/path.h"
#include "base/text.h"
#include "image/launcher/settings.h"

#define SEALED "Sealed: true\n"

static bool can_archive_modules(const struct image_dump *dump)
{
	const struct strings *places = &dump->program->module_path;

	for (size_t i = 0; i < places->count; i++) {
		_cleanup_free_ char *path = path_join(dump->top, places->items[i]);

		if (path && is_directory(path))
			return false;
	}
	return places->count == 0 || release_has(dump->runtime.feature, MOVABLE_MODULES);
}

static int open_app(struct image_dump *dump, struct cause *cause)
{
	struct exact_options options = { .for_run = true };
	_cleanup_strings_ struct strings words = { 0 };
	int r = program_words(dump->program, dump->top, &words);

	if (r >= 0)
		r = jdk_open_home(dump->top, &dump->runtime, cause);
	/* This machine's environment is not the image's. */
	if (r >= 0)
		r = java_command_parse_alone(&words, &dump->command, cause);
	if (r < 0)
		return log_cause(dump->ctx, r, "the new image", cause);
	options.for_image = can_archive_modules(dump);
	r = app_open_exact(&dump->app, &dump->runtime, &dump->command, &options, cause);
	return r < 0 && r != -ENOMEM ? NO_ARCHIVE_SERVES : r;
}

int image_dump_open(struct image_dump *dump, const char *purpose, struct cause *cause)
{
	_cleanup_free_ char *archive = NULL;
	int r = program_copy(dump->program, purpose, &dump->top);

	if (r < 0)
		return r;
	archive = text_format("%s.jsa", dump->top);
	r = archive ? open_app(dump, cause) : -ENOMEM;
	if (r >= 0)
		r = lock_acquire(dump->ctx, archive, &dump->lock);
	return r < 0 ? r : dump_directory_open(dump->ctx, &dump->app, &dump->lock, &dump->dir);
}

/*
 * The JDK gives an archived class its Package from the manifest that the archive keeps. A module's
 * packages have no titles or versions and are sealed, so its manifest is made to say just that.
 */
static void blank_module_manifests(const struct jsa *jsa, struct buffer *bytes)
{
	for (size_t i = 0; i < jsa->paths.count; i++) {
		const struct jsa_path *path = &jsa->paths.items[i];
		uint8_t *manifest;

		if (!path->is_module || path->manifest.size < strlen(SEALED))
			continue;
		manifest = bytes->data + (path->manifest.data - bytes->data);
		memset(mempcpy(manifest, SEALED, strlen(SEALED)), '\n',
		       path->manifest.size - strlen(SEALED));
	}
}

int image_dump_pin(struct image_dump *dump, struct buffer *bytes, struct cause *cause)
{
	const struct bind_options options = { .any_mtime = true, dump->top, PINNED_TOP };
	struct cds_record *record = &dump->archive.record;
	_cleanup_jsa_ struct jsa jsa = { 0 };
	int r = jsa_open(&jsa, buffer_span(bytes), cause);

	if (r >= 0 && record->slots.count == 0)
		r = bind_find_slots(&jsa, &dump->app, record, cause);
	if (r < 0)
		return r;
	blank_module_manifests(&jsa, bytes);
	return bind_archive(&jsa, &dump->app, options, &dump->archive, cause);
}

void image_dump_release(struct image_dump *dump)
{
	cds_archive_release(&dump->archive);
	dump_directory_close(&dump->dir);
	lock_release(&dump->lock);
	app_close(&dump->app);
	java_command_release(&dump->command);
	jdk_close(&dump->runtime);
	free(dump->top);
}
