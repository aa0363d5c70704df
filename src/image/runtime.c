#include "image/runtime.h"

#include "base/mutex.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/argfile.h"
#include "format/elf.h"
#include "image/outer-libraries.h"
#include "java/release.h"
#include "link/link.h"
#include "link/native/native.h"

#define USUAL_OPTIONS "--strip-debug --no-man-pages --no-header-files --compress="

/* Where the JDK looks for trust and for settings that none of its modules brings. */
static const char *const local_places[] = {
	"conf/accessibility.properties",
	"conf/fonts",
	"conf/jaxp.properties",
	"conf/jndi.properties",
	"conf/security",
	"conf/stax.properties",
	"conf/swing.properties",
	"lib/fontconfig.properties",
	"lib/fonts",
	"lib/security",
};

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

static int list_options(const struct context *ctx, const struct image_request *request,
			struct strings *words)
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
	return r < 0 || !request->locales
		       ? r
		       : strings_take(words, text_format("--include-locales=%s", request->locales));
}

static int add_modules(const struct program *program, const struct strings *modules,
		       struct strings *words)
{
	_cleanup_buffer_ struct buffer path = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < modules->count; i++)
		r = strings_take(words, text_format("--add-modules=%s", modules->items[i]));
	for (size_t i = 0; r >= 0 && i < program->linked_modules.count; i++)
		r = strings_take(words,
				 text_format("--add-modules=%s", program->linked_modules.items[i]));
	for (size_t i = 0; i < program->linked.count; i++)
		buffer_printf(&path, "%s%s", i == 0 ? MODULE_PATH_OPTION : ":",
			      program->linked.items[i]);
	if (r < 0 || path.failed)
		return -ENOMEM;
	return path.size > 0 ? strings_add(words, buffer_text(&path)) : 0;
}

static int run_linker(const struct context *ctx, const struct jdk *jdk, const struct strings *words)
{
	_cleanup_(attempt_release) struct attempt attempt = { ctx, PTHREAD_MUTEX_INITIALIZER,
							      NULL };
	_cleanup_buffer_ struct buffer output = { 0 };
	/* The program is to meet the certificates and the settings that it does under this JDK. */
	const struct link_request link = { LAUNCHER_JLINK, jdk->home, .installed = true, words,
					   .for_image = true };
	int r = native_link(&(struct context){ hold_error, .data = &attempt }, &link, &output);

	if (attempt.error)
		log_message(ctx, r == NOT_NATIVE ? LEVEL_INFO : LEVEL_ERROR, "%s", attempt.error);
	if (r != NOT_NATIVE)
		return r;
	r = link_run(ctx, &link, &output);
	return r > 0 ? log_error(ctx, -ECANCELED, "the JDK's jlink exited with %d", r) : r;
}

static bool is_setting(const char *place)
{
	return path_within(place, "conf") || path_within(place, "lib/security");
}

/* A file of the application may take the place of a setting, and of nothing else. */
static int make_room(const struct context *ctx, const char *runtime, const char *top)
{
	_cleanup_strings_ struct strings places = { 0 };
	int r = tree_list(runtime, &places);

	for (size_t i = 0; r >= 0 && i < places.count; i++) {
		_cleanup_free_ char *linked = path_join(runtime, places.items[i]);
		_cleanup_free_ char *own = path_join(top, places.items[i]);

		if (!linked || !own)
			return -ENOMEM;
		if (!file_exists(own) || (is_directory(own) && is_directory(linked)))
			continue;
		if (!is_setting(places.items[i]) || is_directory(own) || is_directory(linked))
			return log_error(
				ctx, -EEXIST,
				"the runtime has a %s already; give the application's file another name or place",
				places.items[i]);
		r = unlink(linked) < 0 ? last_error() : 0;
	}
	return r < 0 ? log_errno(ctx, r, runtime) : 0;
}

/* The options may have led to the modules of another JDK. */
static int check_platform(const struct context *ctx, const char *runtime)
{
	_cleanup_free_ char *java = path_join(runtime, "bin/java");
	struct elf_platform ours, linked;
	int r = java ? elf_platform_of("/proc/self/exe", &ours) : -ENOMEM;

	if (r >= 0)
		r = elf_platform_of(java, &linked);
	if (r < 0)
		return log_errno(ctx, r, java);
	return elf_same_machine(&ours, &linked) && streq(ours.interpreter, linked.interpreter)
		       ? 0
		       : log_error(ctx, -ENOTSUP,
				   "the runtime is not for the launcher's machine and C library");
}

/* WORDS has the options. */
static int link_into(const struct context *ctx, const struct image_request *request,
		     const struct program *program, const struct strings *modules,
		     struct strings *words, const char *top)
{
	_cleanup_free_ char *runtime = text_format("%s-runtime", top);
	int r;

	if (!runtime || add_modules(program, modules, words) < 0 ||
	    strings_take(words, text_format("--output=%s", runtime)) < 0)
		return -ENOMEM;
	r = run_linker(ctx, request->jdk, words);
	if (r < 0)
		return r;
	r = check_platform(ctx, runtime);
	if (r < 0)
		return r;
	r = make_room(ctx, runtime, top);
	if (r < 0)
		return r;
	r = tree_move_into(runtime, top);
	return r < 0 ? log_errno(ctx, r, top) : outer_libraries_add(ctx, request->jdk->home, top);
}

/* Copies what the link has not brought of the JDK's PLACE, such as a jssecacerts. */
static int add_local(struct app_files *files, const char *home, const char *place)
{
	_cleanup_free_ char *from = path_join(home, place);
	_cleanup_free_ char *to = path_join(files->top, place);
	_cleanup_free_ char *real = from && to ? realpath(from, NULL) : NULL;
	_cleanup_strings_ struct strings names = { 0 };
	int r;

	if (!real || app_files_is_excluded(files, real))
		return !real && errno == ENOMEM ? -ENOMEM : 0;
	if (!file_exists(to))
		return app_files_copy(files, from, place);
	if (!is_directory(real))
		return app_files_judge(files, from, false);
	r = directory_list(real, &names);
	if (r < 0)
		return log_errno(files->ctx, r, from);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *below = path_join(place, names.items[i]);

		r = below ? add_local(files, home, below) : -ENOMEM;
	}
	return r;
}

/* The JVM would look for any other on the system that runs it. */
static int check_agents(const struct program *program)
{
	for (size_t i = 0; i < program->options.count; i++) {
		const char *option = program->options.items[i];
		_cleanup_free_ char *path = NULL;
		const char *name;

		if (!starts_with(option, "-agentlib:") && !starts_with(option, "-Xrun"))
			continue;
		name = option + strlen(option[1] == 'a' ? "-agentlib:" : "-Xrun");
		path = text_format("%s/lib/lib%.*s.so", program->files.top,
				   (int)strcspn(name, ":="), name);
		if (!path)
			return -ENOMEM;
		if (!file_exists(path))
			return log_error(
				program->files.ctx, -ENOENT,
				"the image would lack the agent %s; name its file with -agentpath",
				path_name(path));
	}
	return 0;
}

int runtime_add(const struct image_request *request, struct program *program,
		const struct strings *modules)
{
	_cleanup_strings_ struct strings words = { 0 };
	/* Whoever leaves files out of the link has chosen among them. */
	bool is_whole =
		!request->jlink_options || !strstr(request->jlink_options, "--exclude-files");
	int r = list_options(program->files.ctx, request, &words);

	if (r >= 0)
		r = link_into(program->files.ctx, request, program, modules, &words,
			      program->files.top);
	for (size_t i = 0; r >= 0 && is_whole && i < ARRAY_SIZE(local_places); i++)
		r = add_local(&program->files, request->jdk->home, local_places[i]);
	if (r >= 0)
		r = check_agents(program);
	return r < 0 ? r : app_files_conclude(&program->files);
}

bool runtime_has_additions(const struct program *program)
{
	for (size_t i = 0; i < program->files.added.count; i++)
		if (is_setting(program->files.added.items[i]))
			return true;
	return program->linked.count > 0 || program->libraries.count > 0;
}

int runtime_add_whole(const struct image_request *request, const struct program *program,
		      const struct jdk_modules *jdk, const char *top)
{
	const struct context quiet = context_without_warnings(program->files.ctx);
	_cleanup_strings_ struct strings modules = { 0 };
	_cleanup_strings_ struct strings words = { 0 };

	for (size_t i = 0; i < jdk->image.modules.count; i++)
		if (strings_add(&modules, jdk->image.modules.items[i].name) < 0)
			return -ENOMEM;
	return link_into(&quiet, request, program, &modules, &words, top);
}
