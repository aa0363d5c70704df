#include "launch/record.h"

#include "base/path.h"
#include "cds/dump/directory.h"
#include "cds/dump/recording.h"
#include "cds/queue/live.h"
#include "format/class-log.h"
#include "launch/reply.h"

int record_probe_base(const struct cache *cache, const struct app *app, struct cause *cause)
{
	_cleanup_free_ char *target = path_join(cache->directory, "probe");
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_dump_directory_ struct dump_directory dir = { 0 };
	const struct context ctx = cause_context(cause);
	struct cause why;
	int r = target ? lock_acquire(&ctx, target, &lock) : -ENOMEM;

	if (r >= 0)
		r = dump_directory_open(&ctx, app, &lock, &dir);
	if (r < 0)
		return r;
	r = dump_directory_java(
		&dir, "",
		(const char *[]){ "-Xshare:on",
				  dump_has_main_module(app) ? "--dry-run" : "-version", NULL },
		NULL, &why);
	return r < 0 ? log_cause(&ctx, r, "the base archive cannot be used", &why) : 0;
}

/* The options go last, where an -Xlog:disable of the program's does not undo them. */
int record_reply(const struct app *app, enum jsa_kind kind, struct buffer *items,
		 struct cause *cause)
{
	char list[] = HELD_LIST_PATH, log[] = HELD_LOG_PATH;
	_cleanup_strings_ struct strings options = { 0 };
	int first = memory_file_make(cause);
	int second = first < 0 ? first : memory_file_make(cause);

	if (second < 0)
		return second;
	reply_add_file(items, HELD_LOG, first);
	reply_add_file(items, kind == JSA_DYNAMIC ? HELD_LAYER : HELD_LIST, second);
	if (kind == JSA_DYNAMIC) {
		reply_add(items, ITEM_LAST_OPTION, "-XX:ArchiveClassesAtExit=" HELD_LAYER_PATH);
		reply_take(items, ITEM_LAST_OPTION, class_log_option(log));
	} else {
		items->failed |=
			recording_options(&(struct recording){ list, log }, app, &options) < 0;
		reply_add_all(items, ITEM_LAST_OPTION, &options);
	}
	return first;
}
