/* Recording a JDK's jmods, and removing them. */
#pragma once

#include "jmods/record/recorder.h"

struct record_options {
	enum record_mode mode;
	bool keep_record;   /* prove the record that is there, and make none */
	bool configured;    /* the mode comes from jvmdb.conf, so advice must too */
	const char *notice; /* the name of the one that a strip leaves, or NULL */
};

/*
 * Brings lib/jmod_resources up to date and proves it. A record that the jmods at hand could not
 * remake is kept.
 */
int jmods_record(const struct install *install, struct record_options options);
/* Does that, and then removes the jmods that it has proven. */
int jmods_strip(const struct install *install, struct record_options options);

/* Removes only the jmods that were restored. */
int jmods_remove_restored(const struct install *install);
