/* Tells of what a system's configuration says to no effect, which is most often a typing error. */
#include <grp.h>
#include <pwd.h>

#include "base/path.h"
#include "base/text.h"
#include "java/jar.h"
#include "system/plan.h"

enum {
	SMALLEST_ARCHIVE = 1 << 16
};

static bool is_pattern(const char *text)
{
	return strpbrk(text, "*?[");
}

static bool is_list(const char *text)
{
	return strpbrk(text, ":,") || strstr(text, " /");
}

/* Any error but its absence is told of by the job. */
static int is_absent(const struct system *system, const char *path, bool *absent)
{
	_cleanup_free_ char *host = NULL;
	int r = path ? root_resolve(&system->root, path, &host) : -ENOMEM;

	*absent = r == -ENOENT || r == -ENOTDIR;
	return r == -ENOMEM ? r : 0;
}

/* What is left of a JDK that refresh has worked on counts too. */
static int is_jdk(const struct system *system, const char *home, bool *jdk)
{
	_cleanup_free_ char *image = path_join(home, "lib/modules");
	bool absent;
	int r = is_absent(system, image, &absent);

	*jdk = !absent;
	for (enum ledger_kind kind = 0; kind < LEDGER_KIND_COUNT; kind++)
		*jdk |= kind != LEDGER_DATABASE && ledger_find(&system->ledger, kind, home);
	return r;
}

/* Here and below, *FAULT stays NULL if there is none. */
static int check_path(const struct system *system, const struct reference *reference,
		      const char **fault)
{
	const char *path = reference->text;
	bool is_jar = reference->referent == NAMES_JAR;
	bool absent;
	int r = is_absent(system, path, &absent);

	if (r < 0 || !absent || (is_jar && ends_with(path, "/*")))
		return r;
	if (is_list(path))
		*fault = is_jar ? "names nothing; put a colon between two jars"
				: "names nothing; give each path a line of its own";
	else if (is_pattern(path))
		*fault = "names nothing; this key takes no pattern";
	/* A package may name what another package is to bring. */
	else if (!reference->is_packaged)
		*fault = "names nothing";
	return 0;
}

static int list_candidates(const struct system *system, const struct reference *reference,
			   struct strings *homes)
{
	_cleanup_strings_ struct strings known = { 0 };

	if (reference->referent == NAMES_JDKS)
		return root_glob(&system->root, reference->text, homes);
	if (system_list_jdks(system, &silent_context, &known) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < known.count; i++) {
		bool has;

		if (system_pattern_has_jdk(system, reference->text, known.items[i], &has) < 0 ||
		    (has && strings_add(homes, known.items[i]) < 0))
			return -ENOMEM;
	}
	return 0;
}

static int check_jdks(const struct system *system, const struct reference *reference,
		      const char **fault)
{
	_cleanup_strings_ struct strings homes = { 0 };
	bool found = false;
	int r = list_candidates(system, reference, &homes);

	for (size_t i = 0; r >= 0 && !found && i < homes.count; i++)
		r = is_jdk(system, homes.items[i], &found);
	if (r < 0 || found)
		return r;
	if (is_list(reference->text))
		*fault = "matches no JDK; give each path a line of its own";
	else if (is_pattern(reference->text))
		*fault = "matches no JDK";
	else if (homes.count > 0)
		*fault = "matches no JDK; name the directory that has lib/modules";
	else
		*fault = reference->referent == NAMES_KNOWN_JDKS
				 ? "matches no JDK; one outside /usr/lib/jvm needs 'jdk =' too"
				 : "matches no JDK";
	return 0;
}

/* The accounts of a system under a root cannot be looked up. */
static const char *check_user(const struct system *system, const char *word)
{
	const char *name = word + (word[0] == '@');

	if (system->root.directory || is_pattern(name) || !name[strspn(name, "0123456789")])
		return NULL;
	if (name > word)
		return getgrnam(name) ? NULL : "names no group";
	return getpwnam(name) ? NULL : "names no user";
}

static int check_program(const struct system *system, const char *word, const char **fault)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	_cleanup_free_ char *host = NULL;
	struct cause cause;
	int r;

	if (word[0] != '/' || is_pattern(word))
		return 0;
	r = root_resolve(&system->root, word, &host);
	if (r >= 0)
		r = jar_open(&jar, host, &cause);
	if (r < 0 && r != -EACCES)
		*fault = "names no jar; for a script, give the name that 'jvmdb cds list' shows";
	return r == -ENOMEM ? r : 0;
}

static int check(const struct system *system, const struct reference *reference, const char **fault)
{
	int r = 0;

	if (reference->referent == NAMES_DIRECTORY || reference->referent == NAMES_JAR ||
	    reference->referent == NAMES_JDK)
		r = check_path(system, reference, fault);
	if (r < 0 || *fault || reference->is_packaged)
		return r;
	switch (reference->referent) {
	case NAMES_JDK:
	case NAMES_JDKS:
	case NAMES_KNOWN_JDKS:
		return check_jdks(system, reference, fault);
	case NAMES_USER:
		*fault = check_user(system, reference->text);
		return 0;
	case NAMES_PROGRAM:
		return check_program(system, reference->text, fault);
	default:
		return 0;
	}
}

/* It takes TEXT, which is NULL if it could not be allocated. */
static void tell(const struct system *system, struct plan *plan, const char *file, char *text)
{
	if (text) {
		log_warning(system->ctx, "%s: %s", file, text);
		plan_note(&((struct topic){ plan, JOB_CONFIG, file, NULL }), HEALTH_SKIPPED, "%s",
			  text);
	}
	plan->failed |= !text;
	free(text);
}

int plan_settings(const struct system *system, struct plan *plan)
{
	const struct config *config = &system->config;

	for (size_t i = 0; i < config->references.count; i++) {
		const struct reference *reference = &config->references.items[i];
		const char *fault = NULL;

		if (check(system, reference, &fault) < 0)
			return -ENOMEM;
		if (fault)
			tell(system, plan, reference->file,
			     text_format("%s = %s %s", reference->key, reference->text, fault));
	}
	for (size_t i = 0; i < config->misnamed.count; i++)
		tell(system, plan, config->misnamed.items[i],
		     strdup("it is not read, since its name does not end in .conf"));
	if (config->cache_limit > 0 && config->cache_limit < SMALLEST_ARCHIVE)
		tell(system, plan, "cache-limit",
		     text_format("%ju bytes hold no archive; give a unit, as in 500M",
				 (uintmax_t)config->cache_limit));
	if (config->incomplete)
		plan_settle(&(struct topic){ plan, JOB_CONFIG, "a drop-in", NULL }, -EINVAL);
	return plan_status(plan);
}
