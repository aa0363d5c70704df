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

static char *sightings_path(const struct cache *cache)
{
	return cache_path(cache, digest_of(span_of(SUFFIX_SIGHTINGS)), NULL, SUFFIX_SIGHTINGS);
}

/* Leaves in FILE the whole slots, and returns the one with KEY, or NULL. */
static const struct sighting *find(const char *path, struct digest key, struct buffer *file)
{
	if (!path || file_load(path, SLOTS * sizeof(struct sighting), file) < 0)
		buffer_truncate(file, 0);
	for (size_t i = 0; i < file->size / sizeof(struct sighting); i++) {
		const struct sighting *sighting = (const struct sighting *)(void *)file->data + i;

		if (digest_equal(sighting->key, key))
			return sighting;
	}
	return NULL;
}

bool sighting_is_known(const struct cache *cache, struct digest key)
{
	_cleanup_free_ char *path = sightings_path(cache);
	_cleanup_buffer_ struct buffer file = { 0 };

	return find(path, key, &file);
}

void sighting_note(const struct cache *cache, struct digest key, const char *name)
{
	_cleanup_free_ char *path = sightings_path(cache);
	_cleanup_buffer_ struct buffer file = { 0 };
	_cleanup_close_ int fd = -1;
	const struct sighting *known = find(path, key, &file);
	struct sighting sighting = { .key = key };
	size_t slot = file.size / sizeof(sighting);
	struct timespec now;

	if (!path || (known && !known->name[0]))
		return;
	clock_gettime(CLOCK_MONOTONIC, &now);
	if (known)
		slot = (size_t)((const uint8_t *)known - file.data) / sizeof(sighting);
	else if (slot == SLOTS)
		slot = (size_t)now.tv_nsec / 1000 % SLOTS;
	snprintf(sighting.name, sizeof(sighting.name), "%s", known ? "" : name);
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
	put(fd, slot, &sighting);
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
