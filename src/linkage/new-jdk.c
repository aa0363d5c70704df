#include "linkage/new-jdk.h"

#include "base/mutex.h"
#include "base/parallel.h"
#include "base/text.h"

/* A package may still name an older one, which no distribution has. */
enum {
	OLDEST_RUNTIME = 8
};

/*
 * What tells a finding from the others, for the caller to free; or NULL. Of a class that is absent
 * or undeclared, only one user is reported, which need not be the same one on both JDKs.
 */
static char *key_of(const struct finding *finding)
{
	if (finding->verdict == VERDICT_UNDECLARED)
		return text_format("%s\t%s", finding->jar, finding->provider);
	if (finding->verdict == VERDICT_ABSENT)
		return text_format("%s\t%s", finding->jar, finding->target);
	/* A method that threw unless an option was set may now throw always. */
	return text_format("%s\t%s\t%s\t%d\t%s", finding->jar, finding->class, finding->target,
			   finding->error, finding->verdict == VERDICT_THROWS ? finding->why : "");
}

/* A class that the old JDK could not even load does not break on the new one. */
static char *class_key_of(const struct finding *finding)
{
	return text_format("%s\t\t%s", finding->jar, finding->class);
}

static int list_known(const struct findings *findings, struct strings *keys)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->items[i];

		if (finding->verdict != VERDICT_POSSIBLE &&
		    strings_take(keys, (finding->error == LINK_VERSION ? class_key_of
								       : key_of)(finding)) < 0)
			return -ENOMEM;
	}
	strings_sort(keys);
	return 0;
}

struct sieve {
	const struct strings *known;
	bool *has_failed;
};

static bool is_known(struct finding *finding, const struct finding *previous, const void *data)
{
	const struct sieve *sieve = data;
	_cleanup_free_ char *key = key_of(finding);
	_cleanup_free_ char *class = class_key_of(finding);

	(void)previous;
	*sieve->has_failed |= !key || !class;
	return !key || !class || strings_search(sieve->known, key) ||
	       strings_search(sieve->known, class);
}

struct runtime_check {
	struct libraries *libraries;
	struct strings jars;
	pthread_mutex_t mutex; /* guards the findings */
	struct findings *out;
};

struct runtime_user {
	struct runtime_check *check;
	unsigned release; /* the oldest that its package accepts */
};

static int check_newest(void *data, const struct parsed_class *newest)
{
	const struct runtime_user *user = data;
	_cleanup_free_ char *why = NULL;

	if (newest->body.release <= user->release)
		return 0;
	why = text_format("needs Java %u, and its package accepts Java %u", newest->body.release,
			  user->release);
	LOCK_SCOPE(&user->check->mutex);
	return why ? findings_add(
			     user->check->out, VERDICT_BROKEN, newest->source, newest->body.name,
			     &(struct failure){
				     LINK_VERSION, { .owner = newest->body.name }, .why = why })
		   : -ENOMEM;
}

static int check_runtime(void *data, size_t index)
{
	struct runtime_check *check = data;
	const char *path = check->jars.items[index];
	const struct package *owner = packages_owner(check->libraries->packages, path);
	struct runtime_user user = { check, owner ? MAX(owner->runtime, OLDEST_RUNTIME) : 0 };

	if (!owner || owner->runtime == 0)
		return 0;
	return subject_visit_newest(check->libraries->root, path, user.release, check_newest,
				    &user);
}

static void runtime_check_release(struct runtime_check *check)
{
	strings_release(&check->jars);
}

static int check_runtimes(struct libraries *libraries, struct findings *out)
{
	_cleanup_(runtime_check_release) struct runtime_check check = {
		libraries, .mutex = PTHREAD_MUTEX_INITIALIZER, out
	};
	int r = packages_list_jars(libraries->packages, NULL, &(struct table){ 0 }, &check.jars);

	return r < 0 ? r
		     : parallel_for(libraries->ctx, "Reading versions", check.jars.count,
				    check_runtime, &check);
}

int new_jdk_check(struct libraries *libraries, const struct jdk_modules *new,
		  const struct linkcheck_request *request, struct findings *out)
{
	_cleanup_strings_ struct strings known = { 0 };
	bool has_failed = false;
	const struct context *ctx = libraries->ctx;
	const struct context quiet = context_without_warnings(ctx);
	int r;

	/* The second check repeats each warning of the first. */
	libraries->ctx = &quiet;
	r = linkcheck(libraries, request, out);
	libraries->ctx = ctx;
	if (r >= 0)
		r = list_known(out, &known);
	if (r < 0)
		return r;
	findings_release(out);
	libraries_release(libraries);
	libraries->old_jdk = libraries->jdk;
	libraries->jdk = new;
	r = linkcheck(libraries, request, out);
	if (r < 0)
		return r;
	findings_drop(out, is_known, &(struct sieve){ &known, &has_failed });
	r = has_failed ? -ENOMEM : check_runtimes(libraries, out);
	findings_order(out);
	return r;
}
