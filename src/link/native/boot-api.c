#include "link/native/boot-api.h"

#include "base/text.h"
#include "format/class-body.h"
#include "link/native/options.h"

#define BUILDER INTERNAL "Builder"
#define HASHES INTERNAL "ModuleHashes"
#define OBJECT TYPE(OBJECT_CLASS)
#define SET TYPE("java/util/Set")
#define LIST TYPE("java/util/List")
#define ENTRY TYPE("java/util/Map$Entry")
#define CLAUSE(kind) TYPE(DESCRIPTOR "$" kind)

#define CONSTRUCTOR(class, parameters)                                        \
	{                                                                     \
		OP_INVOKESPECIAL, class, "<init>", "(" parameters ")V", false \
	}
#define COLLECTION(class, name, parameters, result)                                        \
	{                                                                                  \
		OP_INVOKESTATIC, "java/util/" class, name, "(" parameters ")" result, true \
	}
#define SETTER(name, parameter)                                                         \
	{                                                                               \
		OP_INVOKEVIRTUAL, BUILDER, name, "(" parameter ")" TYPE(BUILDER), false \
	}
#define FACTORY(kind, parameters)                                                            \
	{                                                                                    \
		OP_INVOKESTATIC, BUILDER, "new" kind, "(" parameters ")" CLAUSE(kind), false \
	}

const struct member boot_members[BOOT_MEMBER_COUNT] = {
	[OBJECT_NEW] = CONSTRUCTOR(OBJECT_CLASS, ""),
	[SET_OF_0] = COLLECTION("Set", "of", "", SET),
	[SET_OF_1] = COLLECTION("Set", "of", OBJECT, SET),
	[SET_OF_2] = COLLECTION("Set", "of", OBJECT OBJECT, SET),
	[SET_OF_ARRAY] = COLLECTION("Set", "of", "[" OBJECT, SET),
	[LIST_OF_ARRAY] = COLLECTION("List", "of", "[" OBJECT, LIST),
	[MAP_ENTRY] = COLLECTION("Map", "entry", OBJECT OBJECT, ENTRY),
	[MAP_OF_ENTRIES] = COLLECTION("Map", "ofEntries", "[" ENTRY, TYPE("java/util/Map")),
	[BUILDER_NEW] = CONSTRUCTOR(BUILDER, STRING_TYPE),
	[BUILDER_OPEN] = SETTER("open", "Z"),
	[BUILDER_SYNTHETIC] = SETTER("synthetic", "Z"),
	[BUILDER_MANDATED] = SETTER("mandated", "Z"),
	[BUILDER_REQUIRES] = SETTER("requires", "[" CLAUSE("Requires")),
	[BUILDER_EXPORTS] = SETTER("exports", "[" CLAUSE("Exports")),
	[BUILDER_OPENS] = SETTER("opens", "[" CLAUSE("Opens")),
	[BUILDER_USES] = SETTER("uses", SET),
	[BUILDER_PROVIDES] = SETTER("provides", "[" CLAUSE("Provides")),
	[BUILDER_PACKAGES] = SETTER("packages", SET),
	[BUILDER_VERSION] = SETTER("version", STRING_TYPE),
	[BUILDER_MAIN_CLASS] = SETTER("mainClass", STRING_TYPE),
	[BUILDER_BUILD] = { OP_INVOKEVIRTUAL, BUILDER, "build", "(I)" TYPE(DESCRIPTOR), false },
	[NEW_REQUIRES] = FACTORY("Requires", SET STRING_TYPE),
	[NEW_VERSIONED_REQUIRES] = FACTORY("Requires", SET STRING_TYPE STRING_TYPE),
	[NEW_EXPORTS] = FACTORY("Exports", SET STRING_TYPE),
	[NEW_QUALIFIED_EXPORTS] = FACTORY("Exports", SET STRING_TYPE SET),
	[NEW_OPENS] = FACTORY("Opens", SET STRING_TYPE),
	[NEW_QUALIFIED_OPENS] = FACTORY("Opens", SET STRING_TYPE SET),
	[NEW_PROVIDES] = FACTORY("Provides", STRING_TYPE LIST),
	[TARGET_NEW] = CONSTRUCTOR(INTERNAL "ModuleTarget", STRING_TYPE),
	[RESOLUTION_NEW] = CONSTRUCTOR(INTERNAL "ModuleResolution", "I"),
	[HASHES_NEW] = CONSTRUCTOR(HASHES "$Builder", STRING_TYPE "I"),
	[HASHES_ADD] = { OP_INVOKEVIRTUAL, HASHES "$Builder", "hashForModule",
			 "(" STRING_TYPE "[B)" TYPE(HASHES "$Builder"), false },
	[HASHES_BUILD] = { OP_INVOKEVIRTUAL, HASHES "$Builder", "build", "()" TYPE(HASHES), false },
};

int boot_api_decline(const struct entry_reader *reader, const char *class, const char *what)
{
	const struct install *install = reader->jdk->install;

	return decline(install->ctx, "%s: jvmdb does not know the internals of this JDK (%s: %s)",
		       install->files.home, class, what);
}

int boot_api_methods(struct entry_reader *reader, const struct java_module *base, const char *class,
		     struct strings *methods)
{
	_cleanup_free_ char *name = text_format("%s.class", class);
	_cleanup_classfile_ struct classfile file = { 0 };
	_cleanup_class_body_ struct class_body body = { 0 };
	const struct link_entry *entry;
	struct cause cause;
	struct span bytes;
	int r;

	if (!name)
		return -ENOMEM;
	entry = link_module_resource(base, span_of(name));
	if (!entry)
		return boot_api_decline(reader, class, "no such class");
	r = entry_read_whole(reader, base, entry, &bytes);
	if (r < 0)
		return r;
	r = classfile_open(&file, bytes, &cause);
	if (r >= 0)
		r = class_body_read(&body, &file, &cause);
	if (r < 0)
		return r == -ENOMEM ? r : boot_api_decline(reader, class, cause.text);

	for (size_t i = 0; r >= 0 && i < body.members.count; i++) {
		const struct class_member *member = &body.members.items[i];

		if (is_method(member->descriptor))
			r = strings_take(methods, text_format("%.*s%.*s", SPAN_ARGS(member->name),
							      SPAN_ARGS(member->descriptor)));
	}
	return r;
}

int boot_api_check(struct entry_reader *reader, const struct java_module *base)
{
	_cleanup_strings_ struct strings methods = { 0 };

	for (const struct member *member = boot_members; member < boot_members + BOOT_MEMBER_COUNT;
	     member++) {
		_cleanup_free_ char *method = text_format("%s%s", member->name, member->descriptor);
		int r = method ? 0 : -ENOMEM;

		if (r >= 0 && (member == boot_members || !streq(member[-1].owner, member->owner))) {
			strings_release(&methods);
			r = boot_api_methods(reader, base, member->owner, &methods);
		}
		if (r < 0)
			return r;
		if (!strings_contain(&methods, method))
			return boot_api_decline(reader, member->owner, method);
	}
	return 0;
}
