#include "cds/queue/learn.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/cache/trim.h"
#include "format/classlist.h"

/* An agent that attaches would not see the classes of an AOT cache being loaded. */
static const char *const signs_of_agents[] = {
	"sun/instrument/InstrumentationImpl",
	"com/sun/tools/attach/VirtualMachine",
};

static int add_ext_jars(const struct archive_order *order, const struct recording *recording,
			struct next_dump *next)
{
	const struct app *app = order->app;
	_cleanup_buffer_ struct buffer log = { 0 };
	struct cause cause;
	int r = recording_load(recording->log, &log);

	if (r < 0)
		return r;
	r = ext_jars_learn(app->ext, buffer_span(&log), &next->ext);
	if (r < 0)
		return r;
	next->app = &next->with_ext;
	r = app_open_exact(&next->with_ext, app->jdk, app->command,
			   &(struct exact_options){ .ext = &next->ext }, &cause);
	return r >= 0 && !digest_equal(next->with_ext.ext_state, app->ext_state) ? -ESTALE : r;
}

static bool reached_main(const struct app *app, const struct recording *recording,
			 const struct recorded *recorded)
{
	_cleanup_buffer_ struct buffer text = { 0 };

	return recorded->lines.count > 0 &&
	       (!app->main_class ||
		(recording_load(app->release->records_by_log ? recording->log : recording->list,
				&text) >= 0 &&
		 classlist_has(buffer_span(&text), app->main_class)));
}

/* Of two origins of a class, the later counts. */
static int merge(const struct strings *known, struct strings *lines)
{
	_cleanup_strings_ struct strings placed = { 0 };

	for (size_t i = 0; i < lines->count; i++)
		if (strstr(lines->items[i], CLASSLIST_ORIGIN) &&
		    strings_take(&placed, strndup(lines->items[i], strcspn(lines->items[i], " "))) <
			    0)
			return -ENOMEM;
	strings_sort(&placed);
	for (size_t i = 0; i < known->count; i++) {
		const char *line = known->items[i];
		_cleanup_free_ char *name = strndup(line, strcspn(line, " "));

		if (!name || ((!strstr(line, CLASSLIST_ORIGIN) || !strings_search(&placed, name)) &&
			      strings_add(lines, line) < 0))
			return -ENOMEM;
	}
	strings_sort(lines);
	return 0;
}

static enum jsa_kind choose_kind(const struct archive_order *order, const struct strings *lines)
{
	for (size_t i = 0; !order->kind_is_fixed && i < ARRAY_SIZE(signs_of_agents); i++)
		if (strings_search(lines, signs_of_agents[i]))
			return JSA_STATIC;
	return order->kind;
}

/* A class that the archive's own list has, and that was missed all the same, cannot be archived. */
static int compare(const struct archive_order *order, struct recorded *recorded,
		   struct next_dump *next)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_strings_ struct strings known = { 0 };
	struct lesson *lesson = &next->lesson;
	bool is_its_list;

	if (history_load_text(order->cache, order->key, SUFFIX_CLASSES, &text) < 0 ||
	    classlist_split(buffer_span(&text), &known) < 0 || merge(&known, &recorded->lines) < 0)
		return -ENOMEM;
	is_its_list = order->record &&
		      digest_equal(order->record->class_list_digest, digest_of(buffer_span(&text)));

	*lesson =
		(struct lesson){ recorded->shared, recorded->unshared, .hidden = recorded->hidden };
	for (size_t i = 0; i < recorded->missed.count; i++)
		lesson->fresh += !is_its_list || !strings_search(&known, recorded->missed.items[i]);
	next->kind = choose_kind(order, &recorded->lines);
	if (!order->record || history_is_much(lesson->fresh, lesson->shared + lesson->unshared))
		classlist_join(&recorded->lines, &next->list);
	return buffer_status(&next->list);
}

int next_dump_read(const struct archive_order *order, const struct recording *recording,
		   struct next_dump *next)
{
	_cleanup_recorded_ struct recorded recorded = { 0 };
	int r;

	next->app = order->app;
	r = order->app->ext ? add_ext_jars(order, recording, next) : 0;
	if (r < 0)
		return r;
	r = recording_read(recording, next->app, &recorded);
	if (r < 0)
		return r;
	return reached_main(next->app, recording, &recorded) ? compare(order, &recorded, next)
							     : -ENODATA;
}

void next_dump_release(struct next_dump *next)
{
	buffer_release(&next->list);
	app_close(&next->with_ext);
	ext_jars_release(&next->ext);
}

/* Those of one identity differ only in where their jars are, and the new one can be rebound. */
static int remove_like(const struct context *ctx, const struct cache *cache, const char *like,
		       const char *kept)
{
	_cleanup_strings_ struct strings paths = { 0 };
	size_t length = (size_t)(strrchr(like, '-') - like);
	int r = cache_list(cache, NULL, SUFFIX_ARCHIVE, &paths);

	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		if (strncmp(paths.items[i], like, length) == 0 && !streq(paths.items[i], kept))
			r = cache_remove(ctx, paths.items[i]);
	return r;
}

int next_dump_keep(const struct context *ctx, const struct archive_order *order,
		   const struct next_dump *next, const char *path)
{
	_cleanup_buffer_ struct buffer jars = { 0 };
	int r = history_save_text(ctx, order->cache, order->key, SUFFIX_CLASSES,
				  buffer_span(&next->list));

	ext_jars_write(&next->ext, &jars);
	if (r >= 0 && order->app->ext)
		r = jars.failed ? -ENOMEM
				: history_save_text(ctx, order->cache, order->key, SUFFIX_EXT_JARS,
						    buffer_span(&jars));
	return r < 0 || !order->archive ? r : remove_like(ctx, order->cache, order->archive, path);
}
