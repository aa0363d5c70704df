#include "launch/archive.h"

#include "base/text.h"
#include "cds/dump/directory.h"
#include "java/file-url.h"
#include "launch/reply.h"

static const char *aot_obstacle(const struct app *app)
{
	if (!app->release->has_aot)
		return "this JDK";
	/* Its classes are loaded before either agent could see that. */
	if (app->ext)
		return "java.ext.dirs";
	/* It defines its packages first, and an entry that no dump has seen may share one. */
	if (closure_misses_classes(&app->closure))
		return app->closure.stop;
	return app_jar_traits(app) & JAR_AGENT ? "an agent on the class path" : app->flags.no_aot;
}

/* A layer holds all that the run loads, from the jars that HotSpot finds by itself. */
static const char *layer_obstacle(const struct app *app, bool has_base)
{
	unsigned doubtful = JAR_SIGNED | JAR_SEALED |
			    (app->release->rereads_base_entry ? JAR_MULTI_RELEASE : 0);

	if (!app->release->has_layers || !has_base)
		return "this JDK";
	if (app->ext)
		return "java.ext.dirs";
	if (app_has_links(app))
		return "a link in a Class-Path";
	if (app->closure.stop)
		return app->closure.stop;
	if (app->closure.passed > 0)
		return "a directory on the class path";
	if (app->closure.revisited)
		return "a Class-Path that leads back to a jar";
	if (app_has_absolute_entries(app))
		return "an absolute Class-Path";
	if (app_jar_traits(app) & doubtful)
		return "a signed, sealed or multi-release jar";
	return app->module_path ? "a module path" : app->flags.no_layer;
}

const char *archive_obstacle(const struct app *app, enum jsa_kind kind, bool has_base)
{
	if (kind == JSA_STATIC)
		return NULL;
	return kind == JSA_AOT ? aot_obstacle(app) : layer_obstacle(app, has_base);
}

static void add_code_source(const struct closure_jar *jar, struct buffer *reply)
{
	_cleanup_free_ char *archived = url_of_path(jar->real);
	_cleanup_free_ char *loaded = url_of_path(jar->path);

	reply_take(reply, REPLY_CODE_SOURCE,
		   archived && loaded ? text_format("%s %s", archived, loaded) : NULL);
}

/* What the Class-Path of an ext jar names is searched only once that jar is open. */
static void add_witness(const struct ext_jars *ext, const struct closure_jar *jar,
			struct buffer *reply)
{
	for (size_t i = 0; i < ext->jars.count; i++)
		if (streq(ext->jars.items[i], jar->real) && *ext->witnesses.items[i])
			reply_add(reply, REPLY_FIND_RESOURCE, ext->witnesses.items[i]);
}

static void add_module_properties(const struct strings *options, struct buffer *reply)
{
	size_t count = 0;

	for (size_t i = 0; i < options->count; i++)
		if (starts_with(options->items[i], "--add-modules="))
			reply_take(reply, REPLY_CLEAR_PROPERTY,
				   text_format("jdk.module.addmods.%zu", count++));
}

void archive_reply(const struct app *app, const struct stored *found, bool records,
		   struct buffer *reply)
{
	const struct cds_record *record = &found->record;
	size_t to_open = 0;

	/* HotSpot refuses the option for an AOT cache along with a list, but takes the file. */
	reply_take(reply, REPLY_HIDDEN_OPTION,
		   archive_option(records ? JSA_STATIC : record->kind, found->path));
	add_module_properties(&app->flags.shaping, reply);
	if (app->closure.respelled) {
		reply_take(reply, REPLY_LAST_OPTION,
			   text_format(CLASS_PATH_PROPERTY "%s%s",
				       buffer_text(&app->closure.vm_text),
				       app->class_path + app->closure.text_length));
		reply_add(reply, REPLY_CLASS_PATH, app->class_path);
	}
	for (size_t i = 0; i < record->jars.count; i++) {
		const struct closure_jar *jar = cds_record_jar(record, app, i);

		if (!record->jars.items[i].shared)
			continue;
		if (jar->is_ext)
			add_witness(app->ext, jar, reply);
		else
			to_open = jar->position + 1;
		if (jar_is_linked(jar))
			add_code_source(jar, reply);
	}
	if (to_open > 0)
		reply_take(reply, REPLY_OPEN_JARS, text_format("%zu", to_open));
}
