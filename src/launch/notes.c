#include "launch/notes.h"

#include "cds/cache/sightings.h"
#include "cds/queue/outcome.h"

void notes_add(struct notes *notes, struct digest key, char *why)
{
	struct note *note = ARRAY_ADD(&notes->list);

	if (note)
		*note = (struct note){ key, why };
	else
		free(why);
}

void notes_write(const struct notes *notes, const struct cache *cache, const char *program,
		 bool guest)
{
	for (size_t i = 0; i < notes->list.count; i++) {
		const struct note *note = &notes->list.items[i];

		if (note->why && (!guest || sighting_is_known(cache, note->key)))
			outcome_decline(cache, note->key, program, note->why);
		else
			sighting_note(cache, note->key, note->why ? "" : program);
	}
}

void notes_release(struct notes *notes)
{
	for (size_t i = 0; i < notes->list.count; i++)
		free(notes->list.items[i].why);
	free(notes->list.items);
}
