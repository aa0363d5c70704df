#include "linkage/library-names.h"

#include "base/path.h"
#include "base/text.h"
#include "linkage/natives.h"

/* What one jar loads. */
struct loads {
	struct strings files; /* libNAME.so, or an absolute path */
	bool has_computed;    /* name, which only a run would show */
};

struct name_check {
	const struct scope *after;
	struct loads old, new;
	struct table seen; /* the libraries, by their paths */
};

static void name_check_release(struct name_check *check)
{
	strings_release(&check->old.files);
	strings_release(&check->new.files);
	table_release(&check->seen);
}

/* Another jar's loadLibrary() may add a version to the name that it is given. */
static int add_load(struct loads *loads, const struct subject *subject, const struct class_use *use)
{
	if (!member_loads_library(&use->member)) {
		loads->has_computed |= span_is(use->member.name, "loadLibrary") &&
				       !table_get(&subject->owners, use->member.owner);
		return 0;
	}
	loads->has_computed |= use->constant.size == 0;
	return use->constant.size == 0 ? 0
	       : span_is(use->member.name, "load")
		       ? strings_take(&loads->files, span_dup(use->constant))
		       : strings_take(&loads->files,
				      text_format("lib%.*s.so", SPAN_ARGS(use->constant)));
}

static int list_loads(const struct subject *subject, struct loads *loads)
{
	int r = 0;

	for (size_t i = 0; i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		for (size_t j = 0; r >= 0 && !class->damage && j < class->uses.count; j++)
			r = add_load(loads, subject, &class->uses.items[j]);
	}
	strings_sort(&loads->files);
	return r;
}

/* Whether one of the loads leads to the library REAL. A name is looked for beside it and PLACE. */
static int leads_to(const struct root *root, const struct loads *loads, const char *place,
		    const char *real, bool *answer)
{
	for (size_t i = 0; !*answer && i < 2 * loads->files.count; i++) {
		const char *file = loads->files.items[i / 2];
		const char *beside = root_inside(root, i % 2 ? place : real);
		int size = *file == '/' ? 0 : (int)(path_name(beside) - beside);
		_cleanup_free_ char *path = text_format("%.*s%s", size, beside, file);
		_cleanup_free_ char *found = NULL;

		if (!path || root_resolve(root, path, &found) == -ENOMEM)
			return -ENOMEM;
		*answer = found && streq(found, real);
	}
	return 0;
}

/* Whether a library's package was built with the jar's, and stays. A rebuild adds to its version.
 */
static bool is_left_behind(const struct package *library, const struct package *jar)
{
	return library && !library->successor && library->version && jar && jar->version &&
	       starts_with(library->version, jar->version);
}

/* Sets *WHY to a phrase unless the new jar is known to load LIBRARY, or to leave that to others. */
static int judge(const struct name_check *check, const struct recorded_file *library,
		 const char **why)
{
	struct libraries *libraries = check->after->libraries;
	const struct replacements *replacements = check->after->replacements;
	const struct replacement *replacement = replacement_recorded(replacements, library);
	const char *real = libraries_real(libraries, library->path);
	bool is_upload = replacements->root.tree, was_named = false, is_named = false;
	const struct package *owner;

	if (!real || libraries_owner(libraries, library->path, &owner) < 0 ||
	    leads_to(libraries->root, &check->old, library->path, real, &was_named) < 0 ||
	    leads_to(is_upload ? &replacements->root : libraries->root, &check->new, library->path,
		     is_upload && replacement ? replacement->new.path : real, &is_named) < 0)
		return -ENOMEM;
	if (is_named)
		return 0;
	if (was_named && !check->new.has_computed)
		*why = "is in a library that the new jar no longer loads by its name";
	else if (check->new.has_computed && is_upload &&
		 !replacement &&is_left_behind(owner, check->after->package))
		*why = "is in a library that is not uploaded with the jar, which computes its name";
	return 0;
}

static int check_class(struct name_check *check, const struct subject_class *class,
		       struct findings *findings)
{
	_cleanup_native_binding_ struct native_binding binding = { 0 };
	const struct class_body *body = &class->entry->parsed->body;
	const char *why = NULL;
	int r = class->entry->parsed->damage ? 0 : native_bind(check->after, body, &binding);

	if (r < 0 || !binding.best || table_get(&check->seen, span_of(binding.best->path)))
		return r;
	r = table_put(&check->seen, span_of(binding.best->path), check);
	if (r >= 0)
		r = judge(check, binding.best, &why);
	return r < 0 || !why ? r : native_report(&binding, class->part, body, why, findings);
}

int library_names_check(const struct scope *after, struct findings *findings)
{
	_cleanup_(name_check_release) struct name_check check = { .after = after };
	const struct subject *new = after->subject, *old = after->before->subject;
	int r = list_loads(new, &check.new);

	/* A jar may bring its library along, and one that is added had none before. */
	if (r < 0 || (check.new.files.count == 0 && !check.new.has_computed) ||
	    new->embedded.symbols.count > 0 || old->classes.count == 0)
		return r;
	r = list_loads(old, &check.old);
	for (size_t i = 0; r >= 0 && i < new->classes.count; i++)
		r = check_class(&check, &new->classes.items[i], findings);
	return r;
}
