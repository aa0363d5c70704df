/*
 * What tells one build of a JDK from another: lib/modules and the VM. Moving or touching the JDK
 * keeps it, and so does any change to jmods/ or bin/.
 */
#pragma once

#include "base/digest.h"
#include "jdk/files.h"

/* Stored files hold each of the two, so neither can change. */
enum fingerprint_depth {
	/* The sizes, the image's index and the VM's build ID: what every launch can afford. */
	FINGERPRINT_QUICK,
	/* Every byte, for restored jmods, which no JVM will check again. */
	FINGERPRINT_WHOLE,
};

/* It fails if lib/modules cannot be read, and does not log. */
int jdk_fingerprint(const struct jdk_files *files, enum fingerprint_depth depth,
		    struct digest *out);
