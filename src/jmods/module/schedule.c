#include "jmods/module/schedule.h"

#include "base/parallel.h"
#include "base/scratch.h"

struct turn {
	size_t index;
	uint64_t size;
};

struct schedule {
	const struct mapping *image;
	const struct turn *turns;
	int (*work)(void *data, size_t index);
	void *data;
};

static int compare_turns(const void *a, const void *b)
{
	return COMPARE(((const struct turn *)b)->size, ((const struct turn *)a)->size);
}

static int take_turn(void *data, size_t index)
{
	const struct schedule *schedule = data;
	int r;

	if (scratch_interrupted())
		return -EINTR;
	r = schedule->work(schedule->data, schedule->turns[index].index);
	mapping_forget(schedule->image);
	return r;
}

int schedule_modules(const struct install *install, const char *task,
		     int (*work)(void *data, size_t index), void *data)
{
	size_t count = install->image.modules.count;
	_cleanup_free_ struct turn *turns = calloc(count, sizeof(*turns));
	struct schedule schedule = { &install->image_file, turns, work, data };

	/* Each module would seem to have no classes. */
	if (install->image.listing != JIMAGE_ALL)
		return -EINVAL;
	if (!turns)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		const struct jimage_module *module = &install->image.modules.items[i];

		turns[i].index = i;
		for (size_t j = 0; j < module->count; j++)
			turns[i].size += module->items[j].size;
	}
	array_sort(turns, count, sizeof(*turns), compare_turns);
	return parallel_for(install->ctx, task, count, take_turn, &schedule);
}
