#include "linkage/depends.h"

#include "base/mutex.h"
#include "base/parallel.h"
#include "base/text.h"
#include "linkage/natives.h"
#include "linkage/path-files.h"
#include "linkage/users.h"

/* One use of a library by the subject. */
struct link {
	const char *file;
	struct digest digest;
	enum kind kind;
	struct span class;
	struct span user;
};

struct collector {
	struct libraries *libraries;
	const struct strings *files;
	ARRAY(struct digest) targets;    /* of those files, if their users are wanted */
	const struct class_set *classes; /* of those, if nothing else can lead to them; or NULL */
	struct dependencies *out;
	pthread_mutex_t *mutex; /* guards that */
	const struct strings *subjects;
	const char *subject;
	struct loader loaders[2]; /* the second may have no stages */
};

static int note(struct collector *collector, const char *file, const struct link *link,
		const char *rival)
{
	struct dependencies *out = collector->out;
	struct dependency *found = NULL;

	LOCK_SCOPE(collector->mutex);
	if (strings_contain(collector->files, file))
		return 0;
	for (size_t i = out->count; !found && i > 0; i--)
		if (streq(out->items[i - 1].file, file))
			found = &out->items[i - 1];
	if (!found) {
		found = ARRAY_ADD(out);
		if (!found)
			return -ENOMEM;
		*found =
			(struct dependency){ strdup(file), link->kind, class_name_text(link->class),
					     .needed_by = class_name_text(link->user) };
		if (!found->file || !found->class || !found->needed_by)
			return -ENOMEM;
	}
	return rival && !strings_contain(&found->rivals, rival) ? strings_add(&found->rivals, rival)
								: 0;
}

static bool is_target(const struct collector *collector, const struct link *link)
{
	for (size_t i = 0; i < collector->targets.count; i++)
		if (digest_equal(collector->targets.items[i], link->digest))
			return true;
	return false;
}

/* RIVAL may be NULL. A jar that could as well be using a library counts among its users. */
static int add_link(struct collector *collector, const struct link *link, const struct link *rival)
{
	if (collector->targets.count == 0)
		return note(collector, link->file, link, rival ? rival->file : NULL);
	if (is_target(collector, link))
		return note(collector, collector->subject, link, rival ? rival->file : NULL);
	return rival && is_target(collector, rival)
		       ? note(collector, collector->subject, link, link->file)
		       : 0;
}

static int add_need(struct collector *collector, const struct need *need)
{
	const struct link link = { need->source->path, need->source->digest, KIND_CLASS, need->name,
				   need->user->body.name };
	int r = add_link(collector, &link, NULL);

	for (size_t i = 0; r >= 0 && i < need->rivals.count; i++)
		r = add_link(collector, &link,
			     &(struct link){ need->rivals.items[i]->path,
					     .digest = need->rivals.items[i]->digest });
	return r;
}

static int add_natives(struct collector *collector, const struct scope *scope,
		       const struct class_body *class)
{
	_cleanup_native_binding_ struct native_binding binding = { 0 };
	int r = native_bind(scope, class, &binding);
	const struct recorded_file *best = binding.best, *rival = binding.rival;

	if (r < 0 || !best)
		return r;
	return add_link(collector,
			&(struct link){ best->path, best->identity.digest, KIND_JNI, class->name,
					class->name },
			rival ? &(struct link){ rival->path, .digest = rival->identity.digest }
			      : NULL);
}

static int add_needs(struct collector *collector, const struct scope *scope)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < scope->named_count; i++)
		if (need_is_external(scope, scope->needs.items[i]) &&
		    !table_get(&scope->subject->owners, scope->needs.items[i]->name))
			r = add_need(collector, scope->needs.items[i]);
	return r;
}

/* Most users leave no choice of where the targets' classes come from, and need no other class. */
static int examine_quickly(struct collector *collector, bool *is_done)
{
	_cleanup_subject_ struct subject subject = { 0 };
	_cleanup_scope_ struct scope scope = scope_of(collector->loaders, &subject);
	struct cause cause;
	int r = subject_open(collector->libraries, collector->subject, SUBJECT_NAMES, &subject,
			     &cause);

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	r = scope_open_some(&scope, collector->classes, is_done);
	return r < 0 || !*is_done ? r : add_needs(collector, &scope);
}

static int examine_in(struct collector *collector, const struct loader *loader,
		      const struct subject *subject)
{
	_cleanup_scope_ struct scope scope = scope_of(loader, subject);
	int r = scope_open(&scope, EDGES_NEEDED);

	if (r >= 0)
		r = add_needs(collector, &scope);
	for (size_t i = 0; r >= 0 && loader == collector->loaders && i < subject->classes.count;
	     i++)
		if (!subject->classes.items[i].entry->parsed->damage)
			r = add_natives(collector, &scope,
					&subject->classes.items[i].entry->parsed->body);
	return r;
}

/* java -jar takes a target from the Class-Path, whatever an ext directory has before it. */
static int examine_own_class_path(struct collector *collector, const struct subject *subject)
{
	_cleanup_code_sources_ struct code_sources closure = { 0 };
	int r = loader_closure(&collector->loaders[1], subject_file(subject), NULL, &closure);

	for (size_t i = 0; r >= 0 && i < closure.count; i++)
		if (is_target(collector, &(struct link){ .digest = closure.items[i]->digest }))
			return examine_in(collector, &collector->loaders[1], subject);
	return r;
}

static int examine(void *data, size_t index)
{
	struct collector *shared = data;
	struct libraries *libraries = shared->libraries;
	const char *path = shared->subjects->items[index];
	struct collector collector = *shared;
	HOLD_CLASSES(libraries);
	_cleanup_subject_ struct subject subject = { 0 };
	struct cause cause;
	bool is_done = false;
	int r;

	collector.subject = path;
	r = collector.classes ? examine_quickly(&collector, &is_done) : 0;
	if (r < 0 || is_done)
		return r;
	r = subject_open(libraries, path, SUBJECT_CLASSES, &subject, &cause);
	if (r < 0)
		return collector.targets.count > 0 ? libraries_skip(libraries, r, path, cause.text)
						   : log_cause(libraries->ctx, r, path, &cause);
	r = collector.loaders[1].stages.count > 0 ? examine_own_class_path(&collector, &subject)
						  : 0;
	return r < 0 ? r : examine_in(&collector, &collector.loaders[0], &subject);
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct dependency *)a)->file, ((const struct dependency *)b)->file);
}

/* Each user makes an item of its own, so only those can be examined side by side. */
static int examine_all(struct collector *collector, const struct strings *subjects)
{
	int r = 0;

	collector->subjects = subjects;
	if (collector->targets.count > 0)
		r = parallel_for(collector->libraries->ctx, NULL, subjects->count, examine,
				 collector);
	for (size_t i = 0; r >= 0 && collector->targets.count == 0 && i < subjects->count; i++)
		r = examine(collector, i);
	if (r >= 0)
		ARRAY_SORT(collector->out, compare_files);
	return r;
}

static void collector_release(struct collector *collector)
{
	free(collector->targets.items);
	loader_release(&collector->loaders[0]);
	loader_release(&collector->loaders[1]);
}

int depends_find(struct libraries *libraries, const struct strings *files, struct dependencies *out)
{
	pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	_cleanup_(collector_release) struct collector collector = {
		libraries, files, .out = out, &mutex, .loaders[0].libraries = libraries
	};
	int r = loader_add_search(&collector.loaders[0],
				  &(struct class_search){ .as_loaded = false });

	return r < 0 ? r : examine_all(&collector, files);
}

static int add_target(struct collector *collector, const char *path, struct class_set *classes)
{
	struct digest *target = ARRAY_ADD(&collector->targets);
	const struct recorded_file *file;
	int r = target ? path_include(collector->libraries, path, &file) : -ENOMEM;

	if (r < 0)
		return r;
	*target = file->identity.digest;
	if (file->identity.contents & CONTENTS_ELF)
		collector->classes = NULL;
	return users_list_classes(collector->libraries, file, classes);
}

int depends_reverse(struct libraries *libraries, const struct class_search *search,
		    const struct strings *files, struct dependencies *out)
{
	pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	_cleanup_(collector_release) struct collector collector = {
		libraries, files, .out = out, &mutex,
		.loaders = { { .libraries = libraries }, { .libraries = libraries } }
	};
	_cleanup_class_set_ struct class_set classes = { 0 };
	_cleanup_strings_ struct strings users = { 0 };
	_cleanup_strings_ struct strings jars = { 0 };
	int r = 0;

	collector.classes = search->as_loaded ? NULL : &classes;
	for (size_t i = 0; r >= 0 && i < files->count; i++)
		r = add_target(&collector, files->items[i], &classes);
	if (r >= 0)
		r = loader_add_search(&collector.loaders[0], search);
	if (r >= 0 && search->as_loaded)
		r = loader_add_stage(&collector.loaders[1], STAGE_SUBJECT);
	if (r >= 0)
		r = loader_list_jars(&collector.loaders[0], &jars);
	if (r >= 0)
		r = users_find(libraries, &jars,
			       &(struct user_query){ USERS_DIRECT, .classes = &classes }, &users);
	return r < 0 ? r : examine_all(&collector, &users);
}

void dependencies_release(struct dependencies *dependencies)
{
	for (size_t i = 0; i < dependencies->count; i++) {
		struct dependency *dependency = &dependencies->items[i];

		free(dependency->file);
		free(dependency->class);
		free(dependency->needed_by);
		strings_release(&dependency->rivals);
	}
	free(dependencies->items);
}
