#include "image/runtime.h"

#include "base/mutex.h"
#include "base/text.h"
#include "format/argfile.h"
#include "java/release.h"
#include "link/link.h"
#include "link/native/native.h"
#include "linkage/modules.h"

#define USUAL_OPTIONS "--strip-debug --no-man-pages --no-header-files --compress="

/* An option with no module here has a list of them, or MODULE/PACKAGE, for its value. */
static const struct {
	const char *option;
	const char *module;
} implied[] = {
	{ "--add-exports=", NULL },
	{ "--add-modules=", NULL },
	{ "--add-opens=", NULL },
	{ "--add-reads=", NULL },
	{ "--limit-modules=", NULL },
	{ "-agentlib:jdwp", "jdk.jdwp.agent" },
	{ "-Dcom.sun.management", "jdk.management.agent" },
	{ "-XX:StartFlightRecording", "jdk.jfr" },
};

/* Adds the words of TEXT that are modules of the JDK. */
static int add_named(const struct jdk_modules *jdk, const char *text, struct strings *modules)
{
	_cleanup_free_ char *copy = strdup(text);
	char *rest = NULL;

	if (!copy)
		return -ENOMEM;
	for (const char *word = strtok_r(copy, ",=/", &rest); word;
	     word = strtok_r(NULL, ",=/", &rest))
		for (size_t i = 0; i < jdk->image.modules.count; i++)
			if ((streq(word, jdk->image.modules.items[i].name) ||
			     streq(word, "ALL-SYSTEM")) &&
			    strings_add(modules, jdk->image.modules.items[i].name) < 0)
				return -ENOMEM;
	return 0;
}

static int add_implied(const struct program *program, const struct jdk_modules *jdk,
		       struct strings *modules)
{
	int r = program->kind == MAIN_MODULE ? add_named(jdk, program->main, modules) : 0;

	for (size_t i = 0; i < program->options.count; i++)
		for (size_t j = 0; r >= 0 && j < ARRAY_SIZE(implied); j++)
			if (starts_with(program->options.items[i], implied[j].option))
				r = add_named(jdk,
					      implied[j].module ? implied[j].module
								: program->options.items[i],
					      modules);
	return r;
}

static int add_used(const struct image_request *request, const struct program *program,
		    const struct jdk_modules *jdk, struct strings *modules)
{
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_module_needs_ struct module_needs needs = { 0 };
	_cleanup_libraries_ struct libraries libraries = libraries_of(program->jars.ctx, NULL, jdk);
	int r = program_paths(program, &paths);

	if (r >= 0)
		r = modules_find(&(struct loader){ .libraries = &libraries }, &paths,
				 !request->no_services, &needs);
	for (size_t i = 0; r >= 0 && i < needs.count; i++) {
		const struct module_need *need = &needs.items[i];

		if (need->needed_by)
			log_info(libraries.ctx, "%s: %s %s", need->module, need->needed_by,
				 need->why);
		r = strings_add(modules, need->module);
	}
	return r;
}

int runtime_modules(const struct image_request *request, const struct program *program,
		    const struct jdk_modules *jdk, struct strings *modules)
{
	int r = add_used(request, program, jdk, modules);

	if (r >= 0)
		r = add_implied(program, jdk, modules);
	for (size_t i = 0; r >= 0 && i < request->modules->count; i++)
		r = strings_add_split(modules, request->modules->items[i], ',');
	strings_sort(modules);
	return r;
}

/* A context that keeps back the first error, which is news only if the stock route is no use. */
struct attempt {
	const struct context *outer;
	pthread_mutex_t mutex;
	char *error;
};

static void attempt_release(struct attempt *attempt)
{
	free(attempt->error);
}

static void hold_error(void *data, enum log_level level, const char *message)
{
	struct attempt *attempt = data;

	LOCK_SCOPE(&attempt->mutex);
	if (level != LEVEL_ERROR)
		log_message(attempt->outer, level, "%s", message);
	else if (!attempt->error)
		attempt->error = strdup(message);
}

static int list_arguments(const struct context *ctx, const struct image_request *request,
			  const struct strings *modules, const char *top, struct strings *words)
{
	const char *usual = !release_has(request->jdk->feature, ZIP_LEVELS) ? USUAL_OPTIONS "2"
									    : USUAL_OPTIONS "zip-6";
	int r = argfile_split_variable(
		span_of(request->jlink_options ? request->jlink_options : usual), words);

	if (r == -EINVAL)
		return log_error(ctx, r, "--jlink-options has an open quote");
	if (strings_contain(words, "--strip-native-commands"))
		return log_error(ctx, -EINVAL,
				 "--strip-native-commands would remove the image's java");
	for (size_t i = 0; r >= 0 && i < modules->count; i++)
		r = strings_take(words, text_format("--add-modules=%s", modules->items[i]));
	return r < 0 ? r : strings_take(words, text_format("--output=%s", top));
}

int runtime_link(const struct context *ctx, const struct image_request *request,
		 const struct strings *modules, const char *top)
{
	_cleanup_(attempt_release) struct attempt attempt = { ctx, PTHREAD_MUTEX_INITIALIZER,
							      NULL };
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_buffer_ struct buffer output = { 0 };
	/* The program is to meet the certificates and the settings that it does under this JDK. */
	const struct link_request link = { LAUNCHER_JLINK, request->jdk->home, .installed = true,
					   &words };
	int r = list_arguments(ctx, request, modules, top, &words);

	if (r < 0)
		return r;
	r = native_link(&(struct context){ hold_error, .data = &attempt }, &link, &output);
	if (attempt.error)
		log_message(ctx, r == NOT_NATIVE ? LEVEL_INFO : LEVEL_ERROR, "%s", attempt.error);
	if (r != NOT_NATIVE)
		return r;
	r = link_run(ctx, &link, &output);
	return r > 0 ? log_error(ctx, -ECANCELED, "the JDK's jlink exited with %d", r) : r;
}
