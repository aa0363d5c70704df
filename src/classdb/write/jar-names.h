/* The names that a jar provides. */
#pragma once

#include "classdb/write/library.h"

int jar_add_names(struct library *library, const struct zip *zip, struct cause *cause);
/* Those of a class folder in it. FOLDER ends with a slash. */
int jar_add_folder_names(struct library *library, const struct zip *zip, const char *folder,
			 struct cause *cause);
/* Adds one entry, of which only the name, the CRC and the size count. */
int jar_add_name(struct library *library, const struct zip_entry *entry);
/* Adds the name that ENTRY has in a multi-release jar, if it is that of some release. */
int jar_add_versioned_name(struct library *library, const struct zip_entry *entry);
