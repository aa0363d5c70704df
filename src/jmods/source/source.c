#include "jmods/source/source.h"

#include "jmods/record/recorder.h"

static const struct {
	const char *name;
	const char *since;
	int (*describe)(const struct source *source, struct module *module);
} kinds[] = {
	[SOURCE_RECORD] = { "record", RECORD_NAME " was recorded", recorded_describe },
	[SOURCE_RUNTIME_LINK] = { "jep493", "the JDK was built", runtime_link_describe },
	[SOURCE_BARE] = { "image", "it was found", bare_describe },
};

static int open_without_record(struct source *source)
{
	source->kind = runtime_link_present(source->install) ? SOURCE_RUNTIME_LINK : SOURCE_BARE;
	return source->kind == SOURCE_BARE ? bare_open(source) : 0;
}

int source_open(const struct install *install, enum source_trust trust, struct source *source)
{
	struct cause cause;
	bool fits;
	int r;

	*source = (struct source){ install, SOURCE_RECORD, .trust = trust };
	if (!file_exists(install->record_path))
		return open_without_record(source);
	r = record_load(install, &source->record, &cause);
	if (r < 0)
		return log_cause(install->ctx, r, install->record_path, &cause);
	if (trust != TAKE_INSTALLED)
		return 0;

	/* The record of an older JDK would miss the files that this one has added. */
	r = record_fits_image(install, &source->record, &fits);
	if (r < 0 || fits)
		return r;
	log_warning(install->ctx, "%s: made for another " JAVA_BASE ", and not used",
		    install->record_path);
	record_release(&source->record);
	return open_without_record(source);
}

int source_open_best(const struct install *install, const struct packaged *own,
		     enum source_trust trust, struct source *source)
{
	int r;

	if (!packaged_are_whole(own))
		return source_open(install, trust, source);
	*source = (struct source){ install, SOURCE_RECORD, .trust = trust };
	r = packaged_paths(install, own, &source->jmods);
	return r < 0 ? r : record_make(install, RECORD_ENTRIES, &source->jmods, &source->record);
}

void source_close(struct source *source)
{
	record_release(&source->record);
	strings_release(&source->files);
	strings_release(&source->jmods);
}

const char *source_since(const struct source *source)
{
	return kinds[source->kind].since;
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
	if (error != -ESTALE || source->trust == TAKE_INSTALLED)
		return error;
	return log_error(source->install->ctx, error,
			 "reinstall the JDK, or pass --installed to use its files as they are now");
}
