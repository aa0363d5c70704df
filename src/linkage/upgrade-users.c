/* Which classes an upgrade changes, and so which jars have to be checked. */
#include "base/text.h"
#include "format/mangle.h"
#include "java/package-guard.h"
#include "linkage/copies.h"
#include "linkage/losses.h"
#include "linkage/upgrade.h"

/* Adds the classes of SOURCE that OTHER lacks, or has with other bytes. OTHER may be NULL. */
static int list_differing(const struct code_source *source, const struct code_source *other,
			  struct class_set *classes)
{
	for (size_t i = 0; i < source->classes.count; i++) {
		const struct class_entry *entry = &source->classes.items[i];
		const struct class_entry *copy =
			other ? code_source_find(other, entry->name) : NULL;

		if ((!copy || copy->stored.crc != entry->stored.crc ||
		     copy->stored.size != entry->stored.size) &&
		    class_set_add(classes, entry->name) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Adds the classes of those JARS that are not among OTHERS. */
static int list_unshared(const struct code_sources *jars, const struct code_sources *others,
			 struct class_set *classes)
{
	for (size_t i = 0; i < jars->count; i++)
		if (!code_sources_contain(others, jars->items[i]) &&
		    list_differing(jars->items[i], NULL, classes) < 0)
			return -ENOMEM;
	return 0;
}

/* A user may have had a jar only through the Class-Path of the old one. */
static int list_changed(struct upgrade *upgrade, size_t index)
{
	const struct replacement *replacement = &upgrade->replacements->items[index];
	const struct code_source *old = replacement->old_jar, *new = replacement->new_jar;
	const struct code_sources *before = &upgrade->changes[index].before;
	const struct code_sources *after = replacement->is_moved ? &(struct code_sources){ 0 }
								 : &upgrade->changes[index].after;
	struct class_set *changed = &upgrade->changed;
	int r = replacement->old->identity.contents == CONTENTS_JAR || replacement->place
			? 0
			: users_list_classes(upgrade->own.before.libraries, replacement->old,
					     changed);

	if (r < 0 || !old)
		return r;
	if (list_differing(old, replacement->is_moved ? NULL : new, changed) < 0 ||
	    list_differing(new, source_is_guarded(new) ? NULL : old, changed) < 0 ||
	    list_unshared(before, after, changed) < 0 || list_unshared(after, before, changed) < 0)
		return -ENOMEM;
	return 0;
}

/* An upload's scripts or links may drop a jar, though none of its own has changed. */
static int list_dropped(struct upgrade *upgrade, const struct launcher *launcher)
{
	_cleanup_code_sources_ struct code_sources lost = { 0 };
	int r = launcher->package->successor
			? replacements_list_lost(upgrade->replacements, &launcher->before,
						 &launcher->after, &lost)
			: 0;

	for (size_t i = 0; r >= 0 && i < lost.count; i++)
		r = list_differing(lost.items[i], NULL, &upgrade->changed);
	return r;
}

static bool any_is_moved(const struct replacements *replacements)
{
	for (size_t i = 0; i < replacements->count; i++)
		if (replacements->items[i].is_moved && replacements->items[i].old_jar)
			return true;
	return false;
}

int upgrade_check_class_path(const struct upgrade *upgrade, const struct code_source *jar,
			     struct findings *findings)
{
	return any_is_moved(upgrade->replacements)
		       ? losses_in_class_path(&upgrade->own.before, &upgrade->own.after, jar,
					      findings)
		       : 0;
}

/* Those that can be hurt though they name no class of a new jar. */
static int is_silent_user(const void *data, const struct subject *subject, bool *answer)
{
	const struct upgrade *upgrade = data;
	const struct code_source *jar = subject_file(subject);
	_cleanup_code_sources_ struct code_sources closure = { 0 };
	_cleanup_findings_ struct findings losses = { 0 };
	int r = upgrade_check_class_path(upgrade, jar, &losses);

	*answer |= losses.count > 0;
	for (size_t i = 0; r >= 0 && i < upgrade->replacements->count; i++) {
		const struct code_source *new = upgrade->replacements->items[i].new_jar;

		if (upgrade->changes[i].needs.uses.count > 0 && closure.count == 0 &&
		    code_source_is_program(jar))
			r = loader_closure(&upgrade->own.after, jar, NULL, &closure);
		*answer |= new && ((upgrade->changes[i].needs.uses.count > 0 &&
				    code_sources_contain(&closure, new)) ||
				   ((source_is_guarded(new) || source_is_guarded(jar)) &&
				    copies_share_a_package(jar, new)));
	}
	return r;
}

/* A jar that has none of these is no silent user. */
static unsigned silent_traits(const struct upgrade *upgrade)
{
	unsigned traits = TRAIT_GUARDED | (any_is_moved(upgrade->replacements) ? TRAIT_JAR : 0);

	for (size_t i = 0; i < upgrade->replacements->count; i++) {
		const struct code_source *new = upgrade->replacements->items[i].new_jar;

		traits |= (upgrade->changes[i].needs.uses.count > 0 ? TRAIT_PROGRAM : 0) |
			  (new &&source_is_guarded(new) ? TRAIT_JAR : 0);
	}
	return traits;
}

/* Marks as changed what the jar or the JNI library at PATH provides, if it can be read. */
static int list_provided(struct upgrade *upgrade, const char *path)
{
	struct libraries *libraries = upgrade->own.before.libraries;
	struct jni_exports exports = { 0 };
	_cleanup_buffer_ struct buffer class = { 0 };
	struct code_source *jar;
	struct cause cause;
	int r = libraries_open(libraries, path, &jar, &cause);

	if (r >= 0)
		return list_differing(jar, NULL, &upgrade->changed);
	if (r != -ENOMEM)
		r = libraries_read_exports(libraries, path, &exports, &cause);
	for (size_t i = 0; r >= 0 && i < exports.symbols.count; i++)
		if (demangle_jni(exports.symbols.items[i], &class))
			r = class_set_add(&upgrade->changed,
					  span_of(text_replace((char *)class.data, '.', '/')));
	strings_release(&exports.symbols);
	return r == -ENOMEM || class.failed ? -ENOMEM : 0;
}

int upgrade_find_users(struct upgrade *upgrade, const struct strings *jars, struct strings *users)
{
	_cleanup_class_set_ struct class_set needy = { 0 };
	int r = 0;

	/* A descriptor can change what any class sees. */
	if (upgrade->view->before.layer->sources.count > 0)
		return strings_add_all(users, jars);
	for (size_t i = 0; r >= 0 && i < upgrade->replacements->count; i++) {
		const struct new_needs *needs = &upgrade->changes[i].needs;

		r = list_changed(upgrade, i);
		if (r >= 0 && needs->uses.count > 0)
			r = list_differing(needs->replacement->new_jar, NULL, &needy);
		/* A class that cannot run a method is hurt by a new call of that. */
		for (size_t j = 0; r >= 0 && j < needs->uses.count; j++)
			if (needs->uses.items[j].use.kind == OP_INVOKEINTERFACE ||
			    needs->uses.items[j].use.kind == OP_INVOKEVIRTUAL)
				r = class_set_add(&upgrade->changed,
						  needs->uses.items[j].use.member.owner);
	}
	for (size_t i = 0; r >= 0 && i < upgrade->replacements->out_of_reach.count; i++)
		r = list_provided(upgrade, upgrade->replacements->out_of_reach.items[i]);
	for (size_t i = 0; r >= 0 && i < upgrade->launchers.count; i++)
		r = list_dropped(upgrade, &upgrade->launchers.items[i]);
	upgrade->is_narrowed = true;
	return r < 0 ? r
		     : users_find(upgrade->own.before.libraries, jars,
				  &(struct user_query){ USERS_THROUGH_SUBCLASSES, &upgrade->changed,
							&needy, is_silent_user, upgrade,
							silent_traits(upgrade) },
				  users);
}
