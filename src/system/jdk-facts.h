/* All that the plan for one JDK depends on, so that deciding needs no file. */
#pragma once

#include "jmods/packaged.h"
#include "system/owner.h"
#include "system/plan.h"

enum jdk_presence {
	JDK_WHOLE,
	JDK_NO_IMAGE, /* its directory has no lib/modules */
	JDK_TOO_NEW,  /* WHY says how */
	JDK_EXPOSED,  /* another user can change it, so nothing more is known */
	JDK_GONE,
};

enum record_state {
	RECORD_ABSENT,
	RECORD_OF_JMODS, /* it was made from the original jmods that are there */
	RECORD_OF_IMAGE, /* it was not, but it fits the image */
	RECORD_OF_OTHER_BUILD,
	RECORD_UNREADABLE, /* WHY says how */
};

/* What the configuration asks for this JDK. */
struct jdk_wishes {
	bool record, strip, wrap, restore, no_debug;
	bool certain; /* what is not asked for is unwanted */
};

struct jdk_facts {
	enum jdk_presence presence;
	struct cause why;
	/* The ledger's notes, by kind, or NULL where it has no entry. */
	const char *notes[LEDGER_KIND_COUNT];
	bool ledger_lost;
	bool killed; /* a run has left a lock behind */

	enum packaged_state jmods;
	char lacking[NAME_MAX + 1]; /* a module that has no jmod, or "" */
	bool has_leftovers;         /* of jmods that were being stripped */
	bool half_upgraded;         /* its jmods and its image are not yet of one build */
	struct owner_note owner;    /* of the jmods, or "" if it was not looked up */
	bool owned;                 /* that is a package */
	bool purged;                /* there is evidence that the package which had them is gone */

	enum record_state record;
	bool record_is_packaged;
	bool record_holds_debug, record_omits_debug;
	char record_digest[2 * sizeof(struct digest) + 1]; /* in hex, if restoring is wished */
	int64_t record_size, jmods_size;

	bool has_jlink;
	bool wrapped; /* every launcher that is there */
	bool stock_is_packaged;

	bool has_notice; /* of either name */
	bool is_husk;    /* it has no image, and no file but ours */

	bool under_apk; /* see jdk/apk.h */
	bool needs_local_names;
	bool record_is_local;
	bool local_superseded;
};

/* In place of an owner that rpm hides: the jmods went while jlink stayed, so not with a package. */
#define NOTE_NEEDED "needed"

/* It writes nothing, and logs why it fails. */
int jdk_observe(const struct system *system, const char *path, const struct jdk_wishes *wishes,
		struct jdk_facts *facts);
/* It reads and writes nothing but the plan. */
void jdk_decide(const struct topic *topic, const struct jdk_facts *facts,
		const struct jdk_wishes *wishes);
