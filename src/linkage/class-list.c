#include "linkage/class-list.h"

#include "base/text.h"
#include "format/classlist.h"
#include "linkage/walk.h"

enum {
	/* Those of Maven and Ant have a few dozen. */
	LAUNCHER_MAX_CLASSES = 200
};

/* The application's jars, with no JDK before them. A zeroed one is closed. It must not move. */
struct app_scope {
	struct jdk_modules no_modules;
	struct libraries libraries;
	struct loader loader;
	struct scope scope;
};

static void app_scope_close(struct app_scope *jars)
{
	scope_release(&jars->scope);
	loader_release(&jars->loader);
	libraries_release(&jars->libraries);
}

/* With a RELEASE of 0, no versioned entry counts. */
static int app_scope_open(const struct context *ctx, const struct app *app, unsigned release,
			  struct app_scope *jars)
{
	struct code_source *source;
	int r = 0;

	jars->no_modules.release = release;
	jars->libraries = libraries_of(ctx, NULL, &jars->no_modules);
	jars->loader.libraries = &jars->libraries;
	jars->scope = scope_of(&jars->loader, NULL);
	for (size_t i = 0; r >= 0 && i < app->closure.jars.count; i++)
		r = loader_add_file(&jars->loader, app->closure.jars.items[i].real, &source);
	return r;
}

/* A list must suit any JDK, so it follows no versioned entry. */
static int reach_start(const struct context *ctx, const struct app *app, struct app_scope *jars)
{
	const struct need *need;
	int r = app_scope_open(ctx, app, 0, jars);

	if (r < 0 || jars->loader.stages.count == 0)
		return r;
	if (app->main_class)
		return walk_add(&jars->scope, NULL, span_of(app->main_class), &need);
	for (size_t i = 0; r >= 0 && i < jars->loader.stages.items[0].jars.count; i++)
		r = walk_add_all(&jars->scope, jars->loader.stages.items[0].jars.items[i]);
	return r;
}

int class_list_of_app(const struct context *ctx, const struct app *app, struct buffer *list)
{
	_cleanup_(app_scope_close) struct app_scope jars = { 0 };
	struct scope *scope = &jars.scope;
	int r = reach_start(ctx, app, &jars);

	if (r < 0)
		return r;
	if (scope->needs.count == 0 || !scope->needs.items[0]->source)
		return log_error(ctx, -ENOENT, "%s is in none of the jars that can be archived",
				 app->main_class ? app->main_class : "a class");
	for (size_t i = 0; r >= 0 && i < scope->needs.count; i++) {
		utf8_append_modified(list, scope->needs.items[i]->name);
		buffer_append_byte(list, '\n');
		r = walk_follow(scope, scope->needs.items[i], EDGES_LIKELY, NULL);
	}
	return r < 0 ? r : buffer_status(list);
}

/* A line that says where its class is from is about a loader of the program's own. */
static int find_in_jars(struct scope *scope, struct span list, bool *found)
{
	struct span line;
	int r = 0;

	for (struct lines lines = lines_of(list); r >= 0 && !*found && lines_next(&lines, &line);) {
		const struct need *need;

		*found = span_has(line, " source: ") || span_has(line, CLASSLIST_ORIGIN);
		r = walk_add(scope, NULL, span_split(&line, ' '), &need);
		*found |= r >= 0 && need->source;
	}
	return r;
}

static int find_in_jdk(const struct context *ctx, const struct jdk *jdk, struct span list,
		       bool *found)
{
	_cleanup_jdk_modules_ struct jdk_modules modules = { 0 };
	struct cause cause;
	struct span line;
	int r = jdk_modules_open(ctx, jdk, &modules);

	for (struct lines lines = lines_of(list); r >= 0 && !*found && lines_next(&lines, &line);) {
		_cleanup_buffer_ struct buffer bytes = { 0 };
		int read = jdk_read_class(&modules, span_split(&line, ' '), &bytes, &cause);

		*found = read >= 0;
		r = read == -ENOMEM ? read : 0;
	}
	return r;
}

static int check_list(const struct context *ctx, const struct app *app, struct span list,
		      const char *file)
{
	_cleanup_(app_scope_close) struct app_scope jars = { 0 };
	bool found = false;
	int r = app_scope_open(ctx, app, app->jdk->feature, &jars);

	if (r >= 0)
		r = find_in_jars(&jars.scope, list, &found);
	if (r < 0 || found)
		return r;
	r = find_in_jdk(ctx, app->jdk, list, &found);
	if (r >= 0 && !found)
		return log_error(ctx, -ENOENT, "%s: names no class of these jars or of the JDK",
				 file);
	if (r >= 0 && app->closure.jars.count > 0)
		log_warning(ctx, "%s: names no class of these jars, so only the JDK's are archived",
			    file);
	return r;
}

int class_list_count_launcher(const struct app *app, size_t *count)
{
	_cleanup_(app_scope_close) struct app_scope jars = { 0 };
	bool makes_loader = false;
	size_t own = 0;
	int r = reach_start(&silent_context, app, &jars);

	for (size_t i = 0; r >= 0 && i < jars.scope.needs.count && own <= LAUNCHER_MAX_CLASSES;
	     i++) {
		const struct need *need = jars.scope.needs.items[i];

		own += need->source != NULL;
		makes_loader |= span_is(need->name, "java/net/URLClassLoader") ||
				span_is(need->name, "java/security/SecureClassLoader");
		r = walk_follow(&jars.scope, need, EDGES_LIKELY, NULL);
	}
	*count = r >= 0 && makes_loader && own <= LAUNCHER_MAX_CLASSES ? own : 0;
	return r == -ENOMEM ? r : 0;
}

int class_list_warn_of_launcher(const struct context *ctx, const struct app *app,
				const char *subject)
{
	size_t own;
	int r = class_list_count_launcher(app, &own);

	if (own > 0)
		log_warning(ctx,
			    "%s: the archive holds only a launcher of %zu classes, which loads the "
			    "rest by itself; each user's runs add those",
			    subject, own);
	return r;
}

const struct class_lister class_lister = { class_list_of_app, check_list,
					   class_list_warn_of_launcher };
