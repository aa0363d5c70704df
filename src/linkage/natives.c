#include "linkage/natives.h"

/* Takes from the unbound methods those that EXPORTS has, and counts all that it has. */
static int bind_to(const struct jni_exports *exports, const struct class_body *class,
		   struct native_binding *binding, size_t *count)
{
	size_t kept = 0;
	bool found;

	*count = 0;
	for (size_t i = 0; i < class->members.count; i++) {
		if (!(class->members.items[i].flags & ACC_NATIVE))
			continue;
		if (jni_exports_find(exports, class->name, &class->members.items[i], &found) < 0)
			return -ENOMEM;
		*count += found;
		/* By custom, this one binds the others. */
		binding->may_register |=
			found && span_is(class->members.items[i].name, "registerNatives");
	}
	for (size_t i = 0; i < binding->unbound.count; i++) {
		if (jni_exports_find(exports, class->name, &binding->unbound.items[i], &found) < 0)
			return -ENOMEM;
		if (!found)
			binding->unbound.items[kept++] = binding->unbound.items[i];
	}
	binding->unbound.count = kept;
	binding->may_register |= exports->has_on_load;
	return 0;
}

static int bind_to_path(const struct scope *scope, const struct class_body *class,
			struct native_binding *binding)
{
	size_t most = 0;

	for (size_t i = 0; i < binding->libraries.count; i++) {
		const struct recorded_file *file = binding->libraries.items[i].file;
		const struct recorded_file *best = binding->best;
		const struct jni_exports *exports;
		size_t count;
		int r = loader_native(scope->loader, file, &exports);

		if (r < 0)
			return r;
		if (bind_to(exports, class, binding, &count) < 0)
			return -ENOMEM;
		if (best && best->preferred)
			continue;
		if (!best || count > most) {
			binding->best = file;
			binding->rival = NULL;
			most = count;
		} else if (count == most && !identity_equal(&file->identity, &best->identity)) {
			binding->rival = file;
		}
	}
	return 0;
}

int native_is_declared(const struct scope *scope, const struct recorded_file *library, bool *answer)
{
	const struct replacement *replacement =
		replacement_recorded(scope->loader->replacements, library);
	const struct package *owner = replacement ? replacement->owner : NULL;

	if (!owner && scope->distances &&
	    libraries_owner(scope->libraries, library->path, &owner) < 0)
		return -ENOMEM;
	*answer = !scope->distances || !owner ||
		  scope->distances[owner->index] != DISTANCE_UNDECLARED;
	return 0;
}

/* If the subject's package leads to some of the libraries, the others hide nothing. */
static int keep_declared(const struct scope *scope, struct providers *libraries)
{
	size_t kept = 0;

	for (size_t i = 0; libraries->count > 1 && i < libraries->count; i++) {
		bool is_declared;

		if (native_is_declared(scope, libraries->items[i].file, &is_declared) < 0)
			return -ENOMEM;
		if (is_declared)
			providers_keep(libraries, i, &kept);
	}
	if (kept > 0)
		providers_truncate(libraries, kept);
	return 0;
}

int native_bind(const struct scope *scope, const struct class_body *class,
		struct native_binding *binding)
{
	size_t count;
	int r;

	for (size_t i = 0; i < class->members.count; i++) {
		struct class_member *added;

		if (!(class->members.items[i].flags & ACC_NATIVE))
			continue;
		added = ARRAY_ADD(&binding->unbound);
		if (!added)
			return -ENOMEM;
		*added = class->members.items[i];
	}
	binding->method_count = binding->unbound.count;
	if (binding->method_count == 0)
		return 0;
	if (bind_to(&scope->subject->embedded, class, binding, &count) < 0)
		return -ENOMEM;
	r = libraries_providers(scope->libraries, class->name, KIND_JNI, &binding->libraries);
	if (r >= 0)
		r = keep_declared(scope, &binding->libraries);
	return r < 0 ? r : bind_to_path(scope, class, binding);
}

/* One method of a class is enough to tell of that. */
int native_report(const struct native_binding *binding, const struct code_source *jar,
		  const struct class_body *class, const char *why, struct findings *findings)
{
	const struct class_member *method = class->members.items;

	while (!(method->flags & ACC_NATIVE))
		method++;
	return findings_add(findings, VERDICT_BROKEN, jar, class->name,
			    &(struct failure){ LINK_NO_NATIVE,
					       { class->name, method->name, method->descriptor },
					       why,
					       .provider = &(struct code_source){
						       .path = binding->best->path } });
}

void native_binding_release(struct native_binding *binding)
{
	providers_release(&binding->libraries);
	free(binding->unbound.items);
}
