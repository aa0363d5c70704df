/* The members of java.base through which an image describes its modules to the JVM. */
#pragma once

#include "format/class-writer.h"
#include "link/native/reader.h"

#define INTERNAL "jdk/internal/module/"
#define SYSTEM_MODULES INTERNAL "SystemModules"
#define SYSTEM_MODULES_MAP INTERNAL "SystemModulesMap"
#define DESCRIPTOR "java/lang/module/ModuleDescriptor"
/* The type of a class, in a descriptor. */
#define TYPE(class) "L" class ";"
#define STRING_TYPE TYPE("java/lang/String")

enum boot_member {
	OBJECT_NEW,
	SET_OF_0,
	SET_OF_1,
	SET_OF_2,
	SET_OF_ARRAY,
	LIST_OF_ARRAY,
	MAP_ENTRY,
	MAP_OF_ENTRIES,
	BUILDER_NEW,
	BUILDER_OPEN,
	BUILDER_SYNTHETIC,
	BUILDER_MANDATED,
	BUILDER_REQUIRES,
	BUILDER_EXPORTS,
	BUILDER_OPENS,
	BUILDER_USES,
	BUILDER_PROVIDES,
	BUILDER_PACKAGES,
	BUILDER_VERSION,
	BUILDER_MAIN_CLASS,
	BUILDER_BUILD,
	NEW_REQUIRES,
	NEW_VERSIONED_REQUIRES,
	NEW_EXPORTS,
	NEW_QUALIFIED_EXPORTS,
	NEW_OPENS,
	NEW_QUALIFIED_OPENS,
	NEW_PROVIDES,
	TARGET_NEW,
	RESOLUTION_NEW,
	HASHES_NEW,
	HASHES_ADD,
	HASHES_BUILD,
	BOOT_MEMBER_COUNT,
};

extern const struct member boot_members[BOOT_MEMBER_COUNT];

/* These read a class of the module BASE, and decline the JDK if it is not as they expect. */

/* It has all the members above. */
int boot_api_check(struct entry_reader *reader, const struct java_module *base);
/* Adds the methods that CLASS declares, each as its name and descriptor in one. */
int boot_api_methods(struct entry_reader *reader, const struct java_module *base, const char *class,
		     struct strings *methods);
/* Says that we do not know WHAT of CLASS. */
int boot_api_decline(const struct entry_reader *reader, const char *class, const char *what);
