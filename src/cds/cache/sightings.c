#include "cds/cache/sightings.h"

#include <fcntl.h>
#include <stdio.h>
#include <time.h>

#include "base/file.h"

struct sighting {
	struct digest key;
	char name[48]; /* empty once it has come back */
};

enum {
	SLOTS = CACHE_SMALLEST_FILE / sizeof(struct sighting)
};

static bool put(int fd, size_t slot, const struct sighting *sighting)
{
	return pwrite(fd, sighting, sizeof(*sighting), (off_t)(slot * sizeof(*sighting))) ==
	       sizeof(*sighting);
}

/* Of two that are written at once one may be lost, and is then seen for the first time again. */
bool sighting_repeats(const struct cache *cache, struct digest key, const char *name)
{
	_cleanup_free_ char *path =
		cache_path(cache, digest_of(span_of(SUFFIX_SIGHTINGS)), NULL, SUFFIX_SIGHTINGS);
	_cleanup_free_ struct sighting *slots = calloc(SLOTS, sizeof(*slots));
	_cleanup_close_ int fd =
		path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600)
		     : -1;
	ssize_t size = slots && fd >= 0 ? read(fd, slots, SLOTS * sizeof(*slots)) : -1;
	struct sighting sighting = { .key = key };
	size_t count;
	struct timespec now;

	if (size < 0)
		return false;
	count = (size_t)size / sizeof(*slots);
	for (size_t i = 0; i < count; i++)
		if (digest_equal(slots[i].key, key))
			return !slots[i].name[0] || put(fd, i, &sighting);

	snprintf(sighting.name, sizeof(sighting.name), "%s", name);
	clock_gettime(CLOCK_MONOTONIC, &now);
	put(fd, count < SLOTS ? count : (size_t)now.tv_nsec / 1000 % SLOTS, &sighting);
	return false;
}

int sightings_list(const char *path, struct strings *names)
{
	_cleanup_buffer_ struct buffer file = { 0 };
	int r = file_load(path, SLOTS * sizeof(struct sighting), &file);

	for (size_t i = 0; r >= 0 && i < file.size / sizeof(struct sighting); i++) {
		const struct sighting *sighting = (const struct sighting *)(void *)file.data + i;

		if (sighting->name[0])
			r = strings_take(names, strndup(sighting->name, sizeof(sighting->name)));
	}
	strings_sort(names);
	return r == -ENOMEM ? r : 0;
}
