#include "java/closure.h"

#include "base/path.h"
#include "base/text.h"
#include "java/class-directory.h"
#include "java/class-path.h"
#include "java/file-url.h"
#include "java/module-finder.h"

#define NOT_A_JAR "is not a jar"
#define ODD_NAME "has a name that an archive cannot keep"
#define GUARD_LEFT_OUT "cannot be archived, and a signed or sealed jar is left out with it"

struct closure_walk {
	struct closure *closure;
	struct closure_rules rules;
	struct strings seen; /* the paths of the jars met so far */
	bool guarded;        /* a jar that is left out is signed or sealed */
	bool may_pass;       /* a directory is worth a look, since more may follow it */
};

static int visit(struct closure_walk *walk, struct closure_jar *jar);

static void closure_jar_release(struct closure_jar *jar)
{
	free(jar->id.name);
	free(jar->path);
	free(jar->real);
	free(jar->entry);
	*jar = (struct closure_jar){ 0 };
}

/* Fills in what the file at JAR->real tells, as jar_facts_get() does. */
static int read_jar(struct jar_memo *memo, struct closure_jar *jar, const struct jar_facts **facts)
{
	struct stat status;
	int r = jar_facts_get(memo, jar->real, &status, facts);

	if (r < 0)
		return r;
	jar->id.size = (*facts)->size;
	jar->id.digest = (*facts)->directory;
	jar->id.content = (*facts)->content;
	jar->traits = (*facts)->traits;
	jar->stat_digest = (*facts)->stat_digest;
	jar->mtime = (uint64_t)status.st_mtime;
	return 0;
}

bool jar_is_linked(const struct closure_jar *jar)
{
	return !jar->id.is_module && !streq(jar->path, jar->real);
}

static int stop_at(struct closure *closure, const char *path, const char *why)
{
	closure->stops++;
	if (closure->stop)
		return 0;
	closure->stop = strdup(path);
	closure->why_stop = why;
	return closure->stop ? 0 : -ENOMEM;
}

/* Whether PATH can go on a class path, and comes back from HotSpot's own form of UTF-8 intact. */
static bool can_be_named(const char *path)
{
	for (const char *next = path; *next; next++)
		if (*next == ':' || (uint8_t)*next >= 0xf0)
			return false;
	return utf8_valid(span_of(path));
}

/* A CodeSource keeps the text of its Class-Path entry, and a path does not tell what that was. */
static bool has_needless_escape(const char *url)
{
	for (; (url = strchr(url, '%')); url++)
		if (!starts_with(url, "%20"))
			return true;
	return false;
}

/* The jar whose Class-Path is being followed. */
struct referrer {
	struct closure_walk *walk;
	bool absolute;
};

static int visit_url(void *data, const struct class_path_url *url)
{
	const struct referrer *referrer = data;
	struct closure_walk *walk = referrer->walk;
	_cleanup_(closure_jar_release) struct closure_jar jar = { 0 };
	const char *rest = url->plain;

	if (!rest)
		return stop_at(walk->closure, url->text, NOT_A_JAR);
	if (walk->rules.exact && has_needless_escape(rest) &&
	    stop_at(walk->closure, url->text, ODD_NAME) < 0)
		return -ENOMEM;

	jar.absolute =
		referrer->absolute || rest != url->text || rest[0] == '/' || strchr(rest, '%');
	jar.path = strdup(url->path);
	jar.id.name = strdup(path_name(url->path));
	if (!jar.path || !jar.id.name)
		return -ENOMEM;
	walk->closure->revisited |= (strstr(rest, "./") || strstr(rest, "//")) &&
				    strings_contain(&walk->seen, jar.path);
	jar.real = realpath(jar.path, NULL);
	if (!jar.real)
		return errno == ENOENT ? 0 : stop_at(walk->closure, jar.path, NOT_A_JAR);
	walk->closure->split |= !walk->closure->stop && walk->may_pass && is_directory(jar.real);
	return visit(walk, &jar);
}

/* Takes JAR over, unless the same file is there already and hides it. */
static int add_jar(struct closure *closure, struct closure_jar *jar)
{
	struct closure_jar *added;

	for (size_t i = 0; i < closure->jars.count; i++)
		if (closure->jars.items[i].id.is_module == jar->id.is_module &&
		    streq(closure->jars.items[i].real, jar->real))
			return 0;

	added = ARRAY_ADD(&closure->jars);
	if (!added)
		return -ENOMEM;
	*added = *jar;
	*jar = (struct closure_jar){ 0 };
	return 0;
}

/* Why the archive ends before JAR, or NULL. */
static const char *find_stop(const struct closure_walk *walk, const struct closure_jar *jar)
{
	bool (*is_fit)(const char *) = walk->rules.exact ? url_is_certain : can_be_named;

	if (!is_fit(jar->path) || !is_fit(jar->real))
		return ODD_NAME;
	if (jar->traits & JAR_ODD_MANIFEST)
		return "has a manifest that HotSpot and the class loader read differently";
	/* Only the first jar is sure to be open before the program can set one. */
	if (walk->rules.exact && walk->rules.has_security_manager && (jar->traits & JAR_PREFIXED) &&
	    (walk->seen.count > 0 || jar->is_ext))
		return "starts with something else, which a security manager would refuse";
	return walk->seen.count >= CLOSURE_MAX_JARS ? "is one jar too many" : NULL;
}

/* Takes JAR over, unless it is at or after the stop. */
static int place(struct closure_walk *walk, struct closure_jar *jar)
{
	struct closure *closure = walk->closure;
	const char *why = find_stop(walk, jar);

	jar->position = walk->seen.count;
	if (strings_add(&walk->seen, jar->path) < 0)
		return -ENOMEM;
	if (!why && !closure->stop)
		return add_jar(closure, jar);
	closure->dropped = true;
	walk->guarded |= (jar->traits & (JAR_SIGNED | JAR_SEALED)) != 0;
	return stop_at(closure, jar->path, why);
}

static bool is_over(const struct closure_walk *walk)
{
	return walk->closure->dropped &&
	       (!walk->rules.exact || walk->guarded || walk->seen.count > CLOSURE_MAX_JARS);
}

static int pass_or_stop(struct closure_walk *walk, const struct closure_jar *entry)
{
	bool classless = false;

	if (walk->may_pass && !walk->closure->stop && url_is_certain(entry->real) &&
	    directory_is_classless(entry->real, &classless) < 0)
		return -ENOMEM;
	if (!classless)
		return stop_at(walk->closure, entry->path, NOT_A_JAR);
	walk->closure->passed++;
	return strings_add(&walk->seen, entry->path);
}

static int visit(struct closure_walk *walk, struct closure_jar *jar)
{
	struct closure *closure = walk->closure;
	const struct jar_facts *facts;
	bool absolute = jar->absolute;
	const char *path;
	int r;

	if (is_over(walk) || strings_contain(&walk->seen, jar->path))
		return 0;
	r = read_jar(walk->rules.memo, jar, &facts);
	if (r < 0)
		return r == -ENOMEM ? r : pass_or_stop(walk, jar);
	if (!closure->main_class) {
		closure->launcher_agent = facts->traits & JAR_LAUNCHER_AGENT;
		closure->main_class = strdup(facts->main_class);
	}
	if (!closure->main_class || place(walk, jar) < 0)
		return -ENOMEM;

	path = walk->seen.items[walk->seen.count - 1];
	walk->may_pass = walk->rules.exact;
	/* An index takes the place of Class-Path, and may bring in jars of its own. */
	if (walk->rules.reads_jar_index && (facts->traits & JAR_INDEXES_ITSELF))
		return 0;
	if (walk->rules.reads_jar_index && (facts->traits & JAR_INDEXES_OTHERS) &&
	    stop_at(closure, path, "has an INDEX.LIST of other jars") < 0)
		return -ENOMEM;
	return class_path_visit(path, facts->class_path, visit_url,
				&(struct referrer){ walk, absolute });
}

static bool has_jar(const struct closure *closure, const char *real)
{
	for (size_t i = 0; i < closure->jars.count; i++)
		if (streq(closure->jars.items[i].real, real))
			return true;
	return false;
}

/* Java resolves the links of the class path's own entries. */
static int visit_listed(struct closure_walk *walk, const char *entry)
{
	_cleanup_(closure_jar_release) struct closure_jar jar = { 0 };
	_cleanup_free_ char *real = NULL;
	bool stopped = walk->closure->stop;
	int r;

	jar.real = realpath(*entry ? entry : ".", NULL);
	if (!jar.real)
		return errno == ENOENT && !strstr(entry, "..")
			       ? 0
			       : stop_at(walk->closure, entry, NOT_A_JAR);
	jar.path = strdup(jar.real);
	jar.id.name = strdup(path_name(entry));
	jar.entry = strdup(entry);
	real = strdup(jar.real);
	r = jar.entry && jar.path && jar.id.name && real ? visit(walk, &jar) : -ENOMEM;
	if (r < 0 || stopped || !has_jar(walk->closure, real))
		return r;
	return strings_take(&walk->closure->listed, TAKE_PTR(real));
}

static void drop_jars(struct closure *closure)
{
	while (closure->jars.count > 0)
		closure_jar_release(&closure->jars.items[--closure->jars.count]);
	strings_release(&closure->listed);
	closure->text_length = 0;
	buffer_release(&closure->vm_text);
	closure->split = closure->revisited = closure->respelled = false;
}

/* The class loader follows no Class-Path of theirs, and so one that is unfit holds up no other. */
static int add_ext_jar(struct closure_walk *walk, const char *real)
{
	_cleanup_(closure_jar_release) struct closure_jar jar = {
		.id.name = strdup(path_name(real)),
		.path = strdup(real),
		.real = strdup(real),
		.absolute = true,
		.is_ext = true,
	};
	const struct jar_facts *facts;
	int r = jar.id.name && jar.path && jar.real ? read_jar(walk->rules.memo, &jar, &facts)
						    : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	if (!find_stop(walk, &jar))
		return add_jar(walk->closure, &jar);
	if (!(jar.traits & (JAR_SIGNED | JAR_SEALED)))
		return 0;
	walk->guarded = walk->closure->dropped = true;
	return stop_at(walk->closure, real, GUARD_LEFT_OUT);
}

/* Appends ENTRY, which has just been visited, as HotSpot is to get it. */
static bool respell(const struct closure_walk *walk, const char *entry, struct buffer *text)
{
	_cleanup_free_ char *real =
		walk->closure->passed > 0 ? realpath(*entry ? entry : ".", NULL) : NULL;
	bool passed = real && is_directory(real);

	buffer_printf(text, "%s%s", passed ? DETOUR : "", passed ? real : entry);
	return passed;
}

static int visit_class_path(struct closure_walk *walk, const char *class_path)
{
	struct closure *closure = walk->closure;
	_cleanup_free_ char *copy = strdup(class_path);
	_cleanup_buffer_ struct buffer pending = { 0 };
	bool respelled = false;
	int r = copy ? 0 : -ENOMEM;

	for (char *rest = copy; r >= 0 && rest && !is_over(walk);) {
		const char *entry = strsep(&rest, ":");
		size_t before = closure->listed.count;

		walk->may_pass = walk->rules.exact && rest;
		r = visit_listed(walk, entry);
		buffer_append(&pending, span_of(entry > copy ? ":" : ""));
		respelled |= respell(walk, entry, &pending);
		if (closure->listed.count == before)
			continue;
		closure->split |= closure->stop != NULL;
		closure->text_length = (size_t)(entry - copy) + strlen(entry);
		closure->respelled = respelled;
		buffer_append(&closure->vm_text, buffer_span(&pending));
		buffer_truncate(&pending, 0);
	}
	return pending.failed || closure->vm_text.failed ? -ENOMEM : r;
}

int closure_add_class_path(struct closure *closure, struct closure_rules rules,
			   const char *class_path)
{
	struct closure_walk walk = { closure, rules, .guarded = false };
	int r = 0;

	for (size_t i = 0; r >= 0 && rules.ext_jars && i < rules.ext_jars->count; i++)
		r = add_ext_jar(&walk, rules.ext_jars->items[i]);
	if (r >= 0)
		r = visit_class_path(&walk, class_path);
	/* It may guard a package that an earlier jar shares, and no identity covers it. */
	if (rules.exact && walk.guarded && closure->jars.count > 0) {
		drop_jars(closure);
		closure->why_stop = GUARD_LEFT_OUT;
	}
	strings_release(&walk.seen);
	return r;
}

/* Java makes a module's path absolute, and leaves its links and dots alone. */
static int add_module(struct closure *closure, struct jar_memo *memo, const char *path,
		      struct cause *cause)
{
	_cleanup_(closure_jar_release) struct closure_jar jar = { .id.is_module = true };
	_cleanup_free_ char *here = path[0] == '/' ? strdup("/") : getcwd(NULL, 0);
	const struct jar_facts *facts;
	int r;

	jar.real = realpath(path, NULL);
	if (!jar.real || !here) {
		r = last_error();
		return r == -ENOENT ? 0 : cause_set(cause, r, "%s: %s", path, error_text(r));
	}
	jar.path = path[0] == '/' ? strdup(path) : path_join(here, path);
	jar.id.name = strdup(path_name(path));
	r = jar.path && jar.id.name ? read_jar(memo, &jar, &facts) : -ENOMEM;
	if (r < 0 && r != -ENOMEM)
		return cause_set(cause, -EINVAL, "%s: a module that is not a jar", path);
	if (closure->jars.count >= CLOSURE_MAX_JARS)
		return cause_set(cause, -EINVAL, "more than %d jars", CLOSURE_MAX_JARS);
	return r < 0 ? r : add_jar(closure, &jar);
}

int closure_add_module_path(struct closure *closure, struct jar_memo *memo, const char *module_path,
			    struct cause *cause)
{
	_cleanup_strings_ struct strings files = { 0 };
	_cleanup_free_ char *copy = strdup(module_path);
	int r = copy ? 0 : -ENOMEM;

	for (char *rest = copy; rest;) {
		const char *entry = strsep(&rest, ":");

		r = module_path_files(*entry ? entry : ".", PHASE_RUN, &files);
		if (r < 0)
			return cause_set(cause, r, "%s: %s", *entry ? entry : ".", error_text(r));
	}
	for (size_t i = 0; r >= 0 && i < files.count; i++)
		r = add_module(closure, memo, files.items[i], cause);
	return r;
}

/* A directory at the very end is a stop without having been looked through. */
bool closure_misses_classes(const struct closure *closure)
{
	bool classless = false;

	if (closure->stops != 1)
		return closure->stops > 1;
	return directory_is_classless(closure->stop, &classless) < 0 || !classless;
}

void closure_release(struct closure *closure)
{
	drop_jars(closure);
	free(closure->jars.items);
	free(closure->stop);
	free(closure->main_class);
	*closure = (struct closure){ 0 };
}
