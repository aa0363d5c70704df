#include "linkage/runtime.h"

#include "base/mutex.h"
#include "base/parallel.h"
#include "base/text.h"

/* A package may still name an older one, which no distribution has. */
enum {
	OLDEST_RUNTIME = 8
};

struct runtime_check {
	struct libraries *libraries;
	struct strings jars;
	pthread_mutex_t mutex; /* guards the findings */
	struct findings *out;
};

struct runtime_user {
	struct runtime_check *check;
	unsigned release;              /* the oldest that its package accepts */
	unsigned known;                /* classes up to this release were too new already */
	const struct code_source *jar; /* to tell of, or NULL for the class's own */
};

/* PACKAGE may be NULL. It gives 0 if that does not say. */
static unsigned accepted_by(const struct package *package)
{
	return package && package->runtime > 0 ? MAX(package->runtime, OLDEST_RUNTIME) : 0;
}

static int check_newest(void *data, const struct parsed_class *newest)
{
	const struct runtime_user *user = data;
	_cleanup_free_ char *why = NULL;

	if (newest->body.release <= MAX(user->release, user->known))
		return 0;
	why = text_format("needs Java %u, and its package accepts Java %u", newest->body.release,
			  user->release);
	LOCK_SCOPE(&user->check->mutex);
	return why ? findings_add(user->check->out, VERDICT_BROKEN,
				  user->jar ? user->jar : newest->source, newest->body.name,
				  &(struct failure){ LINK_VERSION,
						     { .owner = newest->body.name },
						     .why = why })
		   : -ENOMEM;
}

static int check_jar(void *data, size_t index)
{
	struct runtime_check *check = data;
	const char *path = check->jars.items[index];
	struct runtime_user user = { check, .release = accepted_by(packages_owner(
						    check->libraries->packages, path)) };

	return user.release == 0 ? 0
				 : subject_visit_newest(check->libraries->root, path, user.release,
							check_newest, &user);
}

static void runtime_check_release(struct runtime_check *check)
{
	strings_release(&check->jars);
}

int runtime_check_all(struct libraries *libraries, struct findings *out)
{
	_cleanup_(runtime_check_release) struct runtime_check check = {
		libraries, .mutex = PTHREAD_MUTEX_INITIALIZER, out
	};
	int r = packages_list_jars(libraries->packages, NULL, &(struct table){ 0 }, &check.jars);

	return r < 0 ? r
		     : parallel_for(libraries->ctx, "Reading versions", check.jars.count, check_jar,
				    &check);
}

static int note_known(void *data, const struct parsed_class *newest)
{
	((struct runtime_user *)data)->known = newest->body.release;
	return 0;
}

static const struct parsed_class *find_preview(const struct subject *subject)
{
	for (size_t i = 0; i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		if (!class->damage && class->body.is_preview)
			return class;
	}
	return NULL;
}

int runtime_check_upload(const struct libraries *libraries, const struct replacements *replacements,
			 const struct replacement *replacement, const struct subject *old,
			 struct findings *out)
{
	const struct package *owner = replacement->owner;
	const struct parsed_class *preview = find_preview(&replacement->new_subject);
	struct runtime_user user = {
		&(struct runtime_check){ .mutex = PTHREAD_MUTEX_INITIALIZER, out },
		accepted_by(owner ? owner->successor : NULL), .jar = replacement->new_jar
	};
	unsigned before;
	int r = 0;

	if (preview && preview->body.release == libraries->jdk->release && !find_preview(old))
		return findings_add(out, VERDICT_BROKEN, replacement->new_jar, preview->body.name,
				    &(struct failure){ LINK_VERSION,
						       { .owner = preview->body.name },
						       .why = "needs java --enable-preview" });
	if (user.release == 0 || replacement->is_removed)
		return 0;
	before = accepted_by(packages_owner(libraries->packages, replacement->old->path));
	if (!replacement->place && before > 0 && before <= user.release)
		r = subject_visit_newest(libraries->root, replacement->old->path, user.release,
					 note_known, &user);
	return r < 0 ? r
		     : subject_visit_newest(&replacements->root, replacement->new.path,
					    user.release, check_newest, &user);
}
