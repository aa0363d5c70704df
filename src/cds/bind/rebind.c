#include "cds/bind/rebind.h"

#include "base/text.h"

static int check_pinned(const struct inspection *old, const struct app *app, bool moves,
			struct cause *cause)
{
	const struct cds_record *record = &old->record;

	for (size_t i = 0; i < MIN(record->slots.count, old->jsa.paths.count); i++) {
		const struct jsa_path *path = &old->jsa.paths.items[i];
		int slot = record->slots.items[i];
		const struct closure_jar *jar =
			slot == NO_JAR ? NULL : cds_record_jar(record, app, (size_t)slot);

		if (jar &&
		    (cds_record_pins_jars(record) ||
		     (jar->id.is_module && app_jdk_has(app, PINNED_MODULES))) &&
		    (moves || !streq(jar->path, path->name)))
			return cause_set(cause, -ENOTSUP,
					 "JDK %u keeps the places of %s inside the archive, "
					 "so it cannot follow %s; dump it again",
					 record->jdk_feature,
					 jar->id.is_module ? "modules" : "jars", path->name);
	}
	return 0;
}

int rebind_inspected(const struct context *ctx, struct inspection *old, const struct app *app,
		     struct bind_options binding, const struct lock *output)
{
	_cleanup_archive_ struct cds_archive archive = { 0 };
	struct digest before = digest_of(old->file.bytes);
	struct cause cause;
	bool current;
	int r = check_pinned(old, app, binding.root, &cause);

	archive.record = old->record;
	old->record = (struct cds_record){ 0 };
	if (r >= 0)
		r = bind_archive(&old->jsa, app, binding, &archive, &cause);
	if (r < 0)
		return log_cause(ctx, r, output->target, &cause);

	/* A crash between the two files then leaves a pair that still belongs together. */
	if (!digest_equal(before, archive.record.archive_digest))
		archive.record.previous_archive_digest = before;
	archive.record.checked_stat_digest = (struct digest){ 0 };
	current = atomic_is_current(output, pieces_of(buffer_span(&archive.bytes)));
	r = cds_archive_save(ctx, &archive, output, 0644);
	if (r < 0)
		return r;
	log_info(ctx, current ? "%s: up to date" : "%s: rebound", output->target);
	return 0;
}

static int open_old(const struct rebind_request *request, struct inspection *old,
		    struct cause *cause)
{
	int r = inspection_open(old, request->archive, cause);

	if (r < 0)
		return r;
	if (!old->has_record)
		return cause_set(
			cause, -ENOENT,
			"has no record beside it, so nothing tells whether the jars are the "
			"same; make it with 'jvmdb cds dump'");
	if (!old->has_layout || old->record.slots.count == 0)
		return cause_set(cause, -EPROTONOSUPPORT,
				 "cannot rebind it: this jvmdb does not know the layout "
				 "of its format, %u; dump it again",
				 old->jsa.format);
	return request->jdk ? inspection_check_jdk(old, request->jdk, cause) : 0;
}

int cds_rebind(const struct context *ctx, const struct rebind_request *request)
{
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_inspection_ struct inspection old = { 0 };
	_cleanup_app_ struct app app = { 0 };
	struct jdk maker = { 0 };
	struct cause cause;
	int r = lock_acquire(ctx, request->output, &lock);

	if (r < 0)
		return r;
	r = open_old(request, &old, &cause);
	maker.feature = old.record.jdk_feature;
	if (r >= 0)
		r = app_open(&app, &maker, request->command, &cause);
	if (r >= 0)
		r = cds_record_match(&old.record, &app, &cause);
	if (r < 0)
		return log_cause(ctx, r, request->archive, &cause);
	r = cds_archive_check_target(ctx, request->output);
	return r < 0 ? r : rebind_inspected(ctx, &old, &app, request->binding, &lock);
}
