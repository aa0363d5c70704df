#include "cds/app.h"

#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "cds/base-archive.h"
#include "java/vm-options.h"

/* Raise it when the same application should get another archive than before. */
#define IDENTITY_VERSION "3"

static int read_main(struct app *app)
{
	const struct java_command *command = app->command;
	const struct closure *closure = &app->closure;
	const char *slash = command->main ? strchr(command->main, '/') : NULL;

	if (command->main &&
	    (command->kind == MAIN_CLASS || (command->kind == MAIN_MODULE && slash))) {
		app->main_class = strdup(command->kind == MAIN_CLASS ? command->main : slash + 1);
		return app->main_class ? 0 : -ENOMEM;
	}
	if (command->kind == MAIN_MODULE)
		return 0;

	if (command->kind == MAIN_JAR && closure->launcher_agent)
		app->flags.in_doubt = app->flags.no_aot = app->flags.no_layer =
			"Launcher-Agent-Class";
	if (!closure->main_class || !*closure->main_class)
		return 0;
	app->main_class = strdup(closure->main_class);
	return app->main_class ? 0 : -ENOMEM;
}

static int read_flags(struct app *app, struct cause *cause)
{
	int r = app->jdk->home ? vm_options_of_image(app->jdk->home, &app->image_options, cause)
			       : 0;

	if (r < 0)
		return r;
	r = flags_read(&app->image_options, app->command, app->exact, &app->flags);
	if (r < 0 || !app->flags.obstacle)
		return r;
	return cause_set(cause, -EINVAL, "no archive is used with the option %.*s",
			 SPAN_ARGS(option_name(app->flags.obstacle)));
}

static int read_paths(struct app *app, struct jar_memo *memo, struct cause *cause)
{
	const struct closure_rules rules = { app_jdk_has(app, JAR_INDEXES), app->exact, memo,
					     app->ext ? &app->ext->jars : NULL,
					     app_jdk_has(app, SECURITY_MANAGER) };
	int r = java_command_class_path(app->command, &app->class_path);

	if (app_omits_modules(app))
		return r;
	/* An empty class path is the current directory, except to a module. */
	if (r >= 0 && (app->class_path[0] || app->command->kind != MAIN_MODULE))
		r = closure_add_class_path(&app->closure, rules, app->class_path);
	if (r < 0 || !app->module_path)
		return r;
	return closure_add_module_path(&app->closure, memo, app->module_path, cause);
}

static int check_for_run(const struct flags *flags, struct cause *cause)
{
	const char *option = flags_rule_out(flags);

	return option ? cause_set(cause, -EINVAL, "the command has %.*s",
				  SPAN_ARGS(option_name(option)))
		      : 0;
}

static int open_app(struct app *app, const struct exact_options *options, struct cause *cause)
{
	_cleanup_jar_memo_ struct jar_memo own = { 0 };
	int r;

	app->module_path = java_command_value(app->command, MODULE_PATH_OPTION);
	app->ext = options->ext;
	app->for_image = options->for_image;
	if (app->jdk->feature < OLDEST_RELEASE)
		return cause_set(cause, -EINVAL, "JDK %u is too old for archives",
				 app->jdk->feature);
	if (java_command_is_source(app->command))
		return cause_set(cause, -EINVAL, "the command runs a source file");

	r = read_flags(app, cause);
	if (r < 0 || (options->for_run && (r = check_for_run(&app->flags, cause)) < 0))
		return r;
	if (app->ext && ext_jars_state(app->ext, &app->ext_state) < 0)
		return -ENOMEM;
	r = read_paths(app, options->memo ? options->memo : &own, cause);
	if (r < 0 || (r = read_main(app)) < 0)
		return r;
	return options->for_run ? check_for_run(&app->flags, cause) : 0;
}

int app_open(struct app *app, const struct jdk *jdk, const struct java_command *command,
	     struct cause *cause)
{
	*app = (struct app){ jdk, .command = command };
	return open_app(app, &(struct exact_options){ 0 }, cause);
}

int app_open_exact(struct app *app, const struct jdk *jdk, const struct java_command *command,
		   const struct exact_options *options, struct cause *cause)
{
	*app = (struct app){ jdk, .command = command, .exact = true };
	return open_app(app, options, cause);
}

void app_close(struct app *app)
{
	flags_release(&app->flags);
	strings_release(&app->image_options);
	closure_release(&app->closure);
	free(app->class_path);
	free(app->main_class);
	*app = (struct app){ 0 };
}

static void add_text(struct buffer *facts, const char *text)
{
	buffer_append(facts, span_of(text ? text : ""));
	buffer_append_byte(facts, 0);
}

static int finish(const struct buffer *facts, struct digest *digest)
{
	*digest = digest_of(buffer_span(facts));
	return buffer_status(facts);
}

int app_identity(const struct app *app, enum jsa_kind kind, struct digest *digest)
{
	_cleanup_buffer_ struct buffer facts = { 0 };

	add_text(&facts, IDENTITY_VERSION);
	add_text(&facts, jsa_kind_name(kind));
	buffer_append(&facts, HASH_SPAN(app->jdk->fingerprint));
	if (kind == JSA_DYNAMIC && base_archive_append_crcs(app->jdk->home, &facts) < 0)
		return -ENOMEM;
	/* Programs that share a class path load different parts of it. */
	add_text(&facts, app->command->kind == MAIN_MODULE ? app->command->main : app->main_class);

	for (size_t i = 0; i < app->flags.shaping.count; i++)
		add_text(&facts, app->flags.shaping.items[i]);
	buffer_append_byte(&facts, app->module_path != NULL);
	if (app->ext)
		buffer_append(&facts, HASH_SPAN(app->ext_state));
	for (size_t i = 0; i < app->closure.jars.count; i++) {
		const struct closure_jar *jar = &app->closure.jars.items[i];

		add_text(&facts, jar->id.name);
		buffer_append_le(&facts, jar->id.size, sizeof(jar->id.size));
		buffer_append(&facts, HASH_SPAN(jar->id.content));
		buffer_append_byte(&facts, jar_stays_out(jar));
	}
	return finish(&facts, digest);
}

int app_paths_digest(const struct app *app, struct digest *digest)
{
	_cleanup_buffer_ struct buffer facts = { 0 };
	const struct closure *closure = &app->closure;

	/* Records hold this digest, so what goes into it cannot change. */
	buffer_append_byte(&facts, true);
	buffer_append_byte(&facts, app_needs_full_class_path(app));
	buffer_append(&facts, buffer_span(&closure->vm_text));

	for (size_t i = 0; i < closure->jars.count; i++) {
		const struct closure_jar *jar = &closure->jars.items[i];

		add_text(&facts, jar->path);
		add_text(&facts, jar->real);
		buffer_append_byte(&facts, jar_stays_out(jar));
		buffer_append_le(&facts, jar->mtime, sizeof(jar->mtime));
	}
	for (size_t i = 0; i < closure->listed.count; i++)
		add_text(&facts, closure->listed.items[i]);
	return finish(&facts, digest);
}

struct digest app_stat_digest(const struct app *app)
{
	struct digest stamp = digest_chain(digest_of(span_of(app->class_path)), app->ext_state);

	for (size_t i = 0; i < app->closure.jars.count; i++) {
		const struct closure_jar *jar = &app->closure.jars.items[i];

		stamp = digest_chain(stamp,
				     digest_chain(jar->stat_digest, digest_of(span_of(jar->path))));
	}
	return stamp;
}

int app_check_unchanged(const struct app *app)
{
	_cleanup_app_ struct app now = { app->jdk, .command = app->command, .exact = app->exact };
	struct cause cause;
	int r = open_app(&now,
			 &(struct exact_options){ .ext = app->ext, .for_image = app->for_image },
			 &cause);

	if (r == -ENOMEM)
		return r;
	return r >= 0 && digest_equal(app_stat_digest(&now), app_stat_digest(app)) ? 0 : -ESTALE;
}

char *app_full_class_path(const struct app *app)
{
	_cleanup_buffer_ struct buffer text = { 0 };

	for (size_t i = 0; i < app->closure.jars.count; i++)
		if (!app->closure.jars.items[i].id.is_module)
			buffer_printf(&text, "%s%s", i > 0 ? ":" : "",
				      app->closure.jars.items[i].path);
	return text.failed ? NULL : strdup(buffer_text(&text));
}

bool keeps_class_path(void)
{
	const char *choice = getenv(CLASS_PATH_VARIABLE);

	return choice && streq(choice, "keep");
}

bool app_has_links(const struct app *app)
{
	for (size_t i = 0; i < app->closure.jars.count; i++)
		if (jar_is_linked(&app->closure.jars.items[i]))
			return true;
	return false;
}

/* Linux takes 128 kB in one argument, which also holds the option's name. */
static bool fits_an_argument(const struct app *app)
{
	size_t size = strlen(app->class_path);

	for (size_t i = 0; i < app->closure.jars.count; i++)
		size += strlen(app->closure.jars.items[i].path) + 1;
	return size < 127 << 10;
}

bool app_needs_full_class_path(const struct app *app)
{
	/* Through a link and by its real name, a jar would offer each resource twice. */
	return !app->exact && app_has_absolute_entries(app) && !app_has_links(app) &&
	       !app->closure.stop && app->command->kind != MAIN_JAR && !keeps_class_path() &&
	       fits_an_argument(app);
}

bool app_has_absolute_entries(const struct app *app)
{
	for (size_t i = 0; i < app->closure.jars.count; i++)
		if (app->closure.jars.items[i].absolute)
			return true;
	return false;
}

bool jar_stays_out(const struct closure_jar *jar)
{
	return jar_is_linked(jar) &&
	       (!jar->absolute || (jar->traits & JAR_SEALED) || keeps_class_path());
}

bool app_needs_aliases(const struct app *app)
{
	const struct closure_jar *jars = app->closure.jars.items;

	for (size_t i = 0; i < app->closure.jars.count; i++)
		if (jar_stays_out(&jars[i]) || jars[i].is_ext)
			return true;
	return app->closure.split || app->closure.revisited;
}

unsigned app_jar_traits(const struct app *app)
{
	unsigned traits = 0;

	for (size_t i = 0; i < app->closure.jars.count; i++)
		traits |= app->closure.jars.items[i].traits;
	return traits;
}

static int check_writers(const struct root *root, const char *path, struct cause *cause)
{
	_cleanup_free_ char *here = path[0] == '/' ? strdup("/") : getcwd(NULL, 0);
	_cleanup_free_ char *absolute = here ? path_join(here, path + (path[0] == '/')) : NULL;
	bool exposed = false;
	int r = absolute ? root_is_exposed(root, absolute, &exposed) : last_error();

	if (r < 0)
		return cause_set(cause, r, "%s: %s", path, error_text(r));
	return exposed ? cause_set(cause, -EPERM, "%s: another user can change it or the way there",
				   absolute)
		       : 0;
}

int app_check_writers(const struct app *app, struct cause *cause)
{
	static const char *const parts_of_jdk[] = { "bin/java", "lib/modules",
						    "lib/server/libjvm.so" };
	_cleanup_(root_close) struct root root = { 0 };
	const struct context ctx = cause_context(cause);
	int r = root_open(&ctx, NULL, &root);

	for (size_t i = 0; r >= 0 && i < app->closure.jars.count; i++) {
		const struct closure_jar *jar = &app->closure.jars.items[i];

		r = check_writers(&root, jar->entry ? jar->entry : jar->path, cause);
	}
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(parts_of_jdk); i++) {
		_cleanup_free_ char *path = path_join(app->jdk->home, parts_of_jdk[i]);

		r = path ? check_writers(&root, path, cause) : -ENOMEM;
	}
	return r;
}
