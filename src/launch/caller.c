#include "launch/caller.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "base/process.h"
#include "base/text.h"
#include "cds/cache/cache.h"
#include "cds/held.h"

enum {
	ANSWER_MILLISECONDS = 3000
};

int cds_mode(void)
{
	static const struct {
		const char *name;
		int mode;
	} modes[] = {
		{ "", MODE_AUTO },          { "auto", MODE_AUTO }, { "static", JSA_STATIC },
		{ "dynamic", JSA_DYNAMIC }, { "aot", JSA_AOT },    { "off", MODE_OFF },
	};
	const char *value = getenv(MODE_VARIABLE);

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (span_is(span_trim(span_of(value ? value : "")), modes[i].name))
			return modes[i].mode;
	return MODE_UNKNOWN;
}

int caller_check(exclusions_reader *read_exclusions, struct exclusions *exclusions,
		 struct cause *cause)
{
	struct rlimit descriptors;
	int r;

	if (cds_mode() < 0)
		return cause_set(cause, -EINVAL, "JVMDB_CDS is %s%s", getenv(MODE_VARIABLE),
				 cds_mode() == MODE_OFF
					 ? ""
					 : ", and not auto, static, dynamic, aot or off");
	if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0 && descriptors.rlim_cur < HELD_END)
		return cause_set(cause, -EMFILE, "'ulimit -n' is below %d", HELD_END);
	r = read_exclusions(exclusions, cause);
	return r < 0 ? r : exclusions_check_user(exclusions, cause);
}

static bool find_no_cache_fault(const void *cause)
{
	struct cause why = { "out of memory" };
	int r = cache_check_user(&why);

	*(struct cause *)cause = why;
	return r >= 0;
}

/* A child looks, since the home directory may not answer. */
static int check_cache(struct cause *cause)
{
	struct cause *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	bool sound;
	int r = 0;

	if (shared == MAP_FAILED)
		return -ENOMEM;
	sound = process_try(find_no_cache_fault, shared, ANSWER_MILLISECONDS);
	if (!sound && shared->text[0])
		r = cause_set(cause, -EPERM, "no archive is made: %s", shared->text);
	else if (!sound)
		r = cause_set(cause, -ETIMEDOUT,
			      "no archive is used: the directory of the cache does not answer");
	munmap(shared, sizeof(*shared));
	return r;
}

int caller_explain(exclusions_reader *read_exclusions, struct cause *cause)
{
	_cleanup_exclusions_ struct exclusions exclusions = { 0 };
	struct cause why = { "out of memory" };
	int r = caller_check(read_exclusions, &exclusions, &why);

	*cause = why;
	return r < 0 ? cause_set(cause, r, "no archive is used: %s", why.text) : check_cache(cause);
}
