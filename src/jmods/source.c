#include "jmods/source.h"

#include "base/sha2.h"
#include "format/delta.h"
#include "jmods/schedule.h"
#include "jmods/survey.h"

static const struct {
	const char *name;
	const char *since; /* ends "changed since" */
	int (*describe)(const struct source *source, struct module *module);
} kinds[] = {
	[SOURCE_RECORD] = { "record", RECORD_NAME " was recorded", recorded_describe },
	[SOURCE_RUNTIME_LINK] = { "jep493", "the JDK was built", runtime_link_describe },
	[SOURCE_BARE] = { "image", "it was found", bare_describe },
};

/* Returns 1, or 0 if there is no record to use. */
static int open_record(struct source *source)
{
	const struct install *install = source->install;
	struct cause cause;
	int r;

	if (!file_exists(install->record_path))
		return 0;
	r = record_load(install, &source->record, &cause);
	if (r < 0)
		return log_cause(install->ctx, r, install->record_path, &cause);

	/* The record of an older JDK would miss the files that this one has added. */
	r = source->installed ? recorded_is_foreign(source) : 0;
	if (r > 0)
		log_warning(install->ctx, "%s: made for another " JAVA_BASE ", and not used",
			    install->record_path);
	return r < 0 ? r : r == 0;
}

int source_open(const struct install *install, bool installed, struct source *source)
{
	int r;

	*source = (struct source){ install, SOURCE_RECORD, .installed = installed };
	r = open_record(source);
	if (r != 0)
		return MIN(r, 0);
	source->kind = runtime_link_present(install) ? SOURCE_RUNTIME_LINK : SOURCE_BARE;
	return source->kind == SOURCE_BARE ? bare_open(source) : 0;
}

int source_open_jmods(const struct install *install, const struct strings *paths, bool installed,
		      struct source *source)
{
	const struct survey survey = { install, SURVEY_FULL, paths, .entries_only = true };

	*source = (struct source){ install, SOURCE_RECORD, .installed = installed };
	return survey_run(&survey, &source->record);
}

void source_close(struct source *source)
{
	record_release(&source->record);
	strings_release(&source->files);
}

const char *source_name(enum source_kind kind)
{
	return kinds[kind].name;
}

void source_state_limits(const struct source *source)
{
	if (source->kind != SOURCE_BARE)
		return;
	log_warning(
		source->install->ctx,
		"%s: no record of its jmods, so they are made from the files as installed, unchecked",
		source->install->files.home);
	log_warning(
		source->install->ctx,
		"the original bytes cannot be had, nor what was edited, deleted, stripped or left out by jlink");
}

int source_describe(const struct source *source, const char *name, struct module *module)
{
	module->name = name;
	return kinds[source->kind].describe(source, module);
}

int source_advise(const struct source *source, int error)
{
	if (error != -ESTALE || source->installed)
		return error;
	return log_error(source->install->ctx, error,
			 "reinstall the JDK, or pass --installed to use its files as they are now");
}

static int decode(const struct source *source, const struct entry *entry, struct span base,
		  struct content *content)
{
	int r = 0;

	content->bytes = entry->data;
	if (entry->form != FORM_WHOLE) {
		r = delta_decode(base, entry->data, DELTA_MAX_SIZE, &content->decoded);
		content->bytes = buffer_span(&content->decoded);
	}
	if (r == -ENOMEM)
		return r;
	if (r < 0 || (entry->has_digest && !digest_equal(digest_of(content->bytes), entry->digest)))
		return log_error(source->install->ctx, -EBADMSG, "%s: damaged: entry %s is wrong",
				 source->install->record_path, entry->name);
	return 1;
}

static bool is_as_described(const struct entry *entry, struct span installed)
{
	char digits[2 * sizeof(struct sha512) + 1];
	struct sha512 hash;

	if (entry->form == FORM_DELTA)
		return digest_equal(digest_of(installed), entry->installed);
	if (entry->has_digest)
		return digest_equal(digest_of(installed), entry->digest);
	if (entry->sha512.size == 0)
		return true;
	hash = sha512_of(installed);
	hex_encode(HASH_SPAN(hash), digits);
	return span_is(entry->sha512, digits);
}

static int read_file(const struct source *source, const struct entry *entry,
		     struct content *content)
{
	const struct context *ctx = source->install->ctx;
	const char *home = source->install->files.home;
	int r = install_map(source->install, entry->path, &content->file, NULL);

	if (r == -ENOMEM)
		return r;
	if (r < 0 && (entry->form == FORM_WHOLE || entry->form == FORM_PACKED))
		return decode(source, entry, span_of(""), content);
	if (r < 0 && !entry->editable && !source->installed)
		return log_error(ctx, -ESTALE, "%s/%s: %s", home, entry->path,
				 r == -ENOENT ? "missing" : error_text(r));

	content->bytes = content->file.bytes;
	content->substitute = true;
	if (r < 0) {
		log_warning(ctx, "%s/%s: %s; left out", home, entry->path,
			    r == -ENOENT ? "missing" : error_text(r));
		return 0;
	}
	if (source->installed)
		return 1;
	if (is_as_described(entry, content->bytes)) {
		content->substitute = false;
		return entry->form == FORM_DELTA ? decode(source, entry, content->bytes, content)
						 : 1;
	}
	if (!entry->editable || entry->form == FORM_DELTA)
		return log_error(ctx, -ESTALE, "%s/%s: changed since %s", home, entry->path,
				 kinds[source->kind].since);
	log_warning(ctx, "%s/%s: changed since %s; taken as it is now", home, entry->path,
		    kinds[source->kind].since);
	return 1;
}

int source_read(const struct source *source, const struct entry *entry, struct content *content)
{
	bool self_contained = entry->form == FORM_WHOLE || entry->form == FORM_PACKED;
	int r;

	mapping_close(&content->file);
	content->substitute = false;
	if (entry->path && (source->installed || !self_contained))
		return read_file(source, entry, content);
	if (self_contained || !entry->resource)
		return decode(source, entry, span_of(""), content);

	/* The image was checked when the module was described. */
	r = install_read(source->install, entry->resource, &content->resource, &content->bytes);
	if (r < 0)
		return r;
	return entry->form == FORM_DELTA ? decode(source, entry, content->bytes, content) : 1;
}

void content_release(struct content *content)
{
	mapping_close(&content->file);
	buffer_release(&content->resource);
	buffer_release(&content->decoded);
}

struct check {
	const struct source *source;
	_Atomic bool stale;
};

static int check_module(void *data, size_t index)
{
	struct check *check = data;
	_cleanup_module_ struct module module = { 0 };
	_cleanup_content_ struct content content = { 0 };
	int r = source_describe(check->source,
				check->source->install->image.modules.items[index].name, &module);
	bool stale = r == -ESTALE;

	for (size_t i = 0; r >= 0 && i < module.entries.count; i++) {
		r = source_read(check->source, &module.entries.items[i], &content);
		if (r == -ESTALE) {
			stale = true;
			r = 0;
		}
	}
	if (stale)
		check->stale = true;
	return r == -ESTALE ? 0 : MIN(r, 0);
}

int source_verify(const struct source *source)
{
	const struct install *install = source->install;
	struct check check = { source, false };
	int r = schedule_modules(install, "verifying", check_module, &check);

	for (size_t i = 0; source->kind == SOURCE_RECORD && i < source->record.modules.count; i++) {
		const char *name = source->record.modules.items[i].rows.name;

		if (!jimage_module(&install->image, name))
			r = log_error(install->ctx, r < 0 ? r : -ESTALE, "%s: module %s is missing",
				      install->image_path, name);
	}
	return r >= 0 && check.stale ? -ESTALE : r;
}
