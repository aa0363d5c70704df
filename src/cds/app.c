#include "cds/app.h"

#include "base/text.h"
#include "cds/base-archive.h"
#include "format/manifest.h"

/* Raise it when the same application should get another archive than before. */
#define IDENTITY_VERSION "1"

static int read_main(struct app *app)
{
	_cleanup_buffer_ struct buffer value = { 0 };
	const struct java_command *command = app->command;
	struct span manifest = buffer_span(&app->closure.first_manifest);
	const char *slash = command->main ? strchr(command->main, '/') : NULL;

	if (command->main &&
	    (command->kind == MAIN_CLASS || (command->kind == MAIN_MODULE && slash))) {
		app->main_class = strdup(command->kind == MAIN_CLASS ? command->main : slash + 1);
		return app->main_class ? 0 : -ENOMEM;
	}
	if (command->kind == MAIN_MODULE)
		return 0;

	if (command->kind == MAIN_JAR &&
	    manifest_attribute(manifest, "Launcher-Agent-Class", &value))
		app->flags.java_agent = app->flags.no_aot = app->flags.no_layer =
			"Launcher-Agent-Class";
	if (!manifest_attribute(manifest, "Main-Class", &value))
		return buffer_status(&value);
	app->main_class = span_dup(span_trim(buffer_span(&value)));
	return app->main_class ? 0 : -ENOMEM;
}

int app_open(struct app *app, const struct jdk *jdk, const struct java_command *command,
	     struct cause *cause)
{
	int r;

	app->jdk = jdk;
	app->command = command;
	app->release = release_of(jdk->feature);
	app->module_path = java_command_value(command, "--module-path=");
	if (!app->release)
		return cause_set(cause, -EINVAL, "JDK %u is too old for archives", jdk->feature);
	if (command->kind == MAIN_CLASS && ends_with(command->main, ".java"))
		return cause_set(cause, -EINVAL, "%s is a source file", command->main);

	r = flags_read(command, &app->flags);
	if (r < 0)
		return r;
	if (app->flags.obstacle)
		return cause_set(cause, -EINVAL, "no archive is used with the option %s",
				 app->flags.obstacle);
	r = java_command_class_path(command, &app->class_path);
	if (r < 0)
		return r;
	/* An empty class path is the current directory, except to a module. */
	if (app->class_path[0] || command->kind != MAIN_MODULE)
		r = closure_add_class_path(&app->closure, app->release->reads_jar_index,
					   app->class_path);
	if (r < 0)
		return r;
	if (app->module_path)
		r = closure_add_module_path(&app->closure, app->module_path, cause);
	return r < 0 ? r : read_main(app);
}

void app_close(struct app *app)
{
	flags_release(&app->flags);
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
	add_text(&facts, app->release->pins_modules ? app->module_path : NULL);
	for (size_t i = 0; i < app->closure.jars.count; i++) {
		const struct closure_jar *jar = &app->closure.jars.items[i];

		add_text(&facts, jar->id.is_module && app->release->pins_modules ? jar->path
										 : jar->id.name);
		buffer_append_byte(&facts, jar->id.is_module);
		buffer_append_le(&facts, jar->id.size, sizeof(jar->id.size));
		buffer_append(&facts, HASH_SPAN(jar->id.digest));
	}
	return finish(&facts, digest);
}

int app_paths_digest(const struct app *app, bool with_times, struct digest *digest)
{
	_cleanup_buffer_ struct buffer facts = { 0 };
	const struct closure *closure = &app->closure;

	buffer_append_byte(&facts, with_times);
	buffer_append_byte(&facts, with_times && app_needs_full_class_path(app));
	if (with_times || app->release->compares_text)
		buffer_append(&facts,
			      span_slice(span_of(app->class_path), 0, closure->text_length));

	for (size_t i = 0; i < closure->jars.count; i++) {
		const struct closure_jar *jar = &closure->jars.items[i];

		add_text(&facts, jar->path);
		add_text(&facts, jar->real);
		buffer_append_byte(&facts, jar_stays_out(jar));
		buffer_append_le(&facts, with_times ? jar->mtime : 0, sizeof(jar->mtime));
	}
	for (size_t i = 0; i < closure->listed.count; i++)
		add_text(&facts, closure->listed.items[i]);
	return finish(&facts, digest);
}

struct digest app_stat_digest(const struct app *app)
{
	struct digest stamp = digest_of(span_of(app->class_path));

	for (size_t i = 0; i < app->closure.jars.count; i++) {
		const struct closure_jar *jar = &app->closure.jars.items[i];

		stamp = digest_chain(stamp,
				     digest_chain(jar->stat_digest, digest_of(span_of(jar->path))));
	}
	return stamp;
}

int app_check_unchanged(const struct app *app)
{
	_cleanup_app_ struct app now = { 0 };
	struct cause cause;
	int r = app_open(&now, app->jdk, app->command, &cause);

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

static bool keeps_class_path(void)
{
	const char *choice = getenv("JVMDB_CDS_CLASSPATH");

	return choice && streq(choice, "keep");
}

static bool has_links(const struct app *app)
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
	return app_has_absolute_entries(app) && !has_links(app) && !app->closure.stop &&
	       app->command->kind != MAIN_JAR && !keeps_class_path() && fits_an_argument(app);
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
	return jar_is_linked(jar) && (!jar->absolute || jar->sealed || keeps_class_path());
}

bool app_needs_aliases(const struct app *app)
{
	const struct closure_jar *jars = app->closure.jars.items;

	for (size_t i = 0; i < app->closure.jars.count; i++)
		if (jar_stays_out(&jars[i]))
			return true;
	return app->closure.split;
}
