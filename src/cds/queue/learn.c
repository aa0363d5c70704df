#include "cds/queue/learn.h"

#include "base/text.h"
#include "format/classlist.h"

/* An agent that attaches would not see the classes of an AOT cache being loaded. */
static const char *const signs_of_agents[] = {
	"sun/instrument/InstrumentationImpl",
	"com/sun/tools/attach/VirtualMachine",
};

static int add_ext_jars(const struct cache *cache, struct dump_job *job,
			const struct recording *recording)
{
	_cleanup_ext_jars_ struct ext_jars before = job->ext;
	_cleanup_buffer_ struct buffer log = { 0 };
	struct digest state = job->app.ext_state;
	struct cause cause;
	int r = recording_load(recording->log, &log);

	job->ext = (struct ext_jars){ 0 };
	if (r >= 0)
		r = ext_jars_learn(&before, buffer_span(&log), &job->ext);
	if (r >= 0)
		r = dump_job_open(job, cache, &cause);
	return r >= 0 && !digest_equal(job->app.ext_state, state) ? -ESTALE : r;
}

static bool reached_main(const struct app *app, const struct recording *recording,
			 const struct recorded *recorded)
{
	_cleanup_buffer_ struct buffer text = { 0 };

	return recorded->lines.count > 0 &&
	       (!app->main_class ||
		(recording_load(!app_jdk_has(app, CLEAN_CLASS_LISTS) ? recording->log
								     : recording->list,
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

/* A class that the archive's own list has, and that was missed all the same, cannot be archived. */
static int compare(const struct cache *cache, struct dump_job *job, struct recorded *recorded,
		   struct buffer *list)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_strings_ struct strings known = { 0 };
	struct lesson *lesson = &job->lesson;
	bool is_its_list;

	if (history_load_text(cache, job->key, SUFFIX_CLASSES, &text) < 0 ||
	    classlist_split(buffer_span(&text), &known) < 0 || merge(&known, &recorded->lines) < 0)
		return -ENOMEM;
	is_its_list =
		job->archive && digest_equal(job->archive_list, digest_of(buffer_span(&text)));

	*lesson = (struct lesson){ recorded->shared, recorded->unshared, recorded->hidden,
				   .cut_short = job->report.cut_short };
	for (size_t i = 0; i < recorded->missed.count; i++)
		lesson->fresh += !is_its_list || !strings_search(&known, recorded->missed.items[i]);
	if (!job->archive || history_is_much(lesson->fresh, lesson->shared + lesson->unshared))
		classlist_join(&recorded->lines, list);
	return buffer_status(list);
}

int learn_from_recording(const struct cache *cache, struct dump_job *job,
			 const struct recording *recording, struct history *history,
			 struct buffer *list)
{
	_cleanup_recorded_ struct recorded recorded = { 0 };
	int r = job->app.ext ? add_ext_jars(cache, job, recording) : 0;

	if (r >= 0)
		r = recording_read(recording, &job->app, &recorded);
	if (r < 0)
		return r;
	if (!reached_main(&job->app, recording, &recorded))
		return -ENODATA;
	for (size_t i = 0; i < ARRAY_SIZE(signs_of_agents); i++)
		history->needs_static |= strings_search(&recorded.lines, signs_of_agents[i]);
	return compare(cache, job, &recorded, list);
}
