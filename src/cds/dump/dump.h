/* Making an archive that java is proven to accept. No application code runs here. */
#pragma once

#include "cds/bind/bind.h"
#include "cds/dump/directory.h"

enum dump_use {
	FOR_JAVA,
	FOR_JAVA_ANY_MTIME,
	/* Only the forwarding libjvm can use it. See bind/hold.h. */
	FOR_CACHE,
};

/* KIND is JSA_STATIC or JSA_AOT. LIST is a class list. */
int dump_from_list(const struct dump_directory *dir, enum jsa_kind kind, struct span list,
		   enum dump_use use, struct cds_archive *archive);
/* Takes the archive at PATH, which a run of the application has left along with the class LOG. */
int dump_adopt(const struct dump_directory *dir, enum jsa_kind kind, const char *path,
	       const char *log, enum dump_use use, struct cds_archive *archive);
