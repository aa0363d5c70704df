#include "linkage/new-jdk.h"

#include "base/text.h"
#include "linkage/runtime.h"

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
	r = has_failed ? -ENOMEM : runtime_check_all(libraries, out);
	findings_order(out);
	return r;
}
