#include "image/app/options.h"

#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"
#include "java/file-url.h"
#include "java/jar.h"

#define AGENT_OPTION "-javaagent:"
#define SEPARATORS ",:;=!"
/* A file of such a name is there only because an earlier run has written it. */
#define OUTPUT_SUFFIXES ".exec .hprof .jfr .log .out .pid"

#define ONLY_FOR_TRAINING \
	"it would end every run as it ends a training run; pass it with --train-option"
#define MAKES_ARCHIVE "every run would then make an archive; leave it out, and pass --train"
#define NAMES_OPTIONS "the image would lack that file; write its options in the command"

enum {
	MAX_PARTS = 256, /* of one value. A longer one is data, and no list of files. */
};

static const struct {
	const char *pattern;
	const char *why;
} refused[] = {
	{ "-Dspring.context.exit=*", ONLY_FOR_TRAINING },
	{ "-Dspring.context.checkpoint=*", ONLY_FOR_TRAINING },
	{ "-Dquarkus.appcds.generate=true", ONLY_FOR_TRAINING },
	{ "-Dexit.on.started*", ONLY_FOR_TRAINING },
	{ "-Xshare:dump", MAKES_ARCHIVE },
	{ "-XX:AOTCacheOutput=*", MAKES_ARCHIVE },
	{ "-XX:AOTConfiguration=*", MAKES_ARCHIVE },
	{ "-XX:AOTMode=[rc]*", MAKES_ARCHIVE },
	{ "-XX:ArchiveClassesAtExit=*", MAKES_ARCHIVE },
	{ "-XX:DumpLoadedClassList=*", MAKES_ARCHIVE },
	{ "-XX:Flags=*", NAMES_OPTIONS },
	{ "-XX:VMOptionsFile=*", NAMES_OPTIONS },
	{ "--upgrade-module-path=*",
	  "the image would lack those modules; link them in with --jlink-options" },
};

enum path_use {
	MAY_READ,
	READS, /* so a directory is the application's for certain */
	WRITES,
};

/* How the options start that may name a file. */
static const struct {
	const char *start;
	enum path_use use;
} naming[] = {
	{ "-D", MAY_READ },
	{ AGENT_OPTION, MAY_READ },
	{ "-agentlib:", MAY_READ },
	{ "-agentpath:", MAY_READ },
	{ "-splash:", READS },
	{ "-Xbootclasspath/a:", READS },
	{ "--patch-module=", READS },
	{ "-XX:CompileCommandFile=", READS },
	{ "-XX:CompilerDirectivesFile=", READS },
	{ "-XX:StartFlightRecording", MAY_READ },
	{ "-XX:ErrorFile=", WRITES },
	{ "-XX:HeapDumpPath=", WRITES },
	{ "-XX:LogFile=", WRITES },
	{ "-Xlog:", WRITES },
	{ "-Xloggc:", WRITES },
};

int options_check(const struct context *ctx, const struct java_command *command)
{
	for (size_t i = 0; i < command->options.count; i++)
		for (size_t j = 0; j < ARRAY_SIZE(refused); j++)
			if (fnmatch(refused[j].pattern, command->options.items[i], 0) == 0)
				return log_error(ctx, -EINVAL, "%s: %s", command->options.items[i],
						 refused[j].why);
	return 0;
}

/* An option on its way into the image. */
struct rewriting {
	struct program *program;
	const char *option;
	bool leaves_machine; /* the image will never see the directory that it is made in */
	enum path_use use;
	struct buffer text;
};

static void rewriting_release(struct rewriting *rewriting)
{
	buffer_release(&rewriting->text);
}

/* Every system has its own. */
static bool is_of_running_system(const char *real)
{
	return text_any_of("/ /dev /dev/shm /tmp /var/tmp", span_is, span_of(real)) ||
	       path_within(real, "/proc") || path_within(real, "/sys") || path_within(real, "/run");
}

static bool holds_library(const struct program *program, const char *real)
{
	for (size_t i = 0; i < program->libraries.count; i++) {
		_cleanup_free_ char *directory = path_directory(program->libraries.items[i]);
		_cleanup_free_ char *other = directory ? realpath(directory, NULL) : NULL;

		if (other && streq(other, real))
			return true;
	}
	return false;
}

/*
 * Sets *PLACE to where the file PATH is in the image, or to NULL if the option keeps it as it is. A
 * directory may be the running system's, and a mere word may only happen to be the name of a file.
 */
static int bring(const struct rewriting *rewriting, const char *path, const char **place)
{
	struct app_files *files = &rewriting->program->files;
	_cleanup_free_ char *real = realpath(path, NULL);
	bool is_word = !strpbrk(path, "/.");
	int r;

	*place = NULL;
	if (!real)
		return log_errno(files->ctx, last_error(), path);
	if (app_files_is_named(files, real))
		return app_files_bring(files, path, place);
	if (app_files_is_excluded(files, real) || is_of_running_system(real) ||
	    (starts_with(rewriting->option, LIBRARY_OPTION) &&
	     holds_library(rewriting->program, real)))
		return 0;
	if (rewriting->use == READS || (!is_word && !is_directory(real)))
		return app_files_bring(files, path, place);
	r = is_word ? 0 : app_files_find(files, real, place);
	if (r < 0 || *place)
		return r;
	return log_error(
		files->ctx, -EINVAL,
		"%.*s: %s is a %s on this machine; pass --add %s to bring it along, or --exclude %s to keep the option as it is",
		(int)strcspn(rewriting->option, "=/"), rewriting->option, path,
		is_directory(real) ? "directory" : "file", path, path);
}

/* Whether what follows BEFORE is no file that is read. */
static bool is_no_input(struct span before, const char *rest)
{
	return text_any_of("classpath: classpath*: filename= destfile= output=", span_ends_with,
			   before) ||
	       (starts_with(rest, "//") && span_ends_with(before, ":") &&
		!span_ends_with(before, "file:"));
}

/* The start of the rest of an option that names a file, or the directory of a file to be written.
 */
struct named_path {
	char *path; /* or NULL if there is none */
	size_t length;
};

static void named_path_release(struct named_path *named)
{
	free(named->path);
}

/* Takes the first LENGTH bytes of TEXT if they name a file or a directory. */
static int try_path(const char *text, size_t length, bool is_url, struct named_path *named)
{
	struct span part = span_slice(span_of(text), 0, length);
	_cleanup_buffer_ struct buffer path = { 0 };
	struct stat status;

	if (!is_url || !url_decode(part, &path)) {
		buffer_truncate(&path, 0);
		buffer_append(&path, part);
	}
	if (path.failed || stat(buffer_text(&path), &status) < 0 ||
	    (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
		return buffer_status(&path);
	*named = (struct named_path){ (char *)TAKE_PTR(path.data), length };
	return 0;
}

/* The longest counts. What comes before an equals sign is a key. */
static int find_input(const char *text, bool is_url, struct named_path *named)
{
	int r = 0;

	for (size_t end = strlen(text); r >= 0 && end > 0 && !named->path; end--)
		if (strchr(SEPARATORS, text[end]) && text[end] != '=' &&
		    !text_any_of(OUTPUT_SUFFIXES, span_ends_with,
				 span_slice(span_of(text), 0, end)))
			r = try_path(text, end, is_url, named);
	return r;
}

/* Of a path under the working directory, it takes as much as there is, short of a file. */
static int find_output(const struct rewriting *rewriting, const char *text,
		       struct named_path *named)
{
	const char *here = rewriting->program->files.here;
	int r = 0;

	if (!rewriting->leaves_machine || !path_within(text, here))
		return 0;
	for (size_t end = strcspn(text, SEPARATORS); r >= 0 && end >= strlen(here) && !named->path;
	     end--) {
		if (strchr("/" SEPARATORS, text[end]))
			r = try_path(text, end, false, named);
		if (named->path && !is_directory(named->path))
			free(TAKE_PTR(named->path));
	}
	return r;
}

static size_t count_parts(const char *text)
{
	size_t count = 1;

	for (; (text = strpbrk(text, SEPARATORS)); text++)
		count++;
	return count;
}

/* Appends the part of the option that starts at *REST and its separator, and moves on. */
static int rewrite_part(struct rewriting *rewriting, const char **rest)
{
	const char *text = *rest;
	struct span before =
		span_slice(span_of(rewriting->option), 0, (size_t)(text - rewriting->option));
	_cleanup_(named_path_release) struct named_path named = { 0 };
	bool is_url = span_ends_with(before, "file:");
	const char *place = NULL;
	size_t end;
	int r = rewriting->use == WRITES || is_no_input(before, text)
			? 0
			: find_input(text, is_url, &named);

	if (r >= 0 && !named.path)
		r = find_output(rewriting, text, &named);
	if (r >= 0 && named.path)
		r = bring(rewriting, named.path, &place);
	if (r < 0)
		return r;
	end = named.path ? named.length : 0;
	end += strcspn(text + end, SEPARATORS);
	end += text[end] != '\0';
	if (place) {
		buffer_printf(&rewriting->text, "%s/", rewriting->program->files.top);
		if (strncmp(text, named.path, named.length) != 0)
			url_encode(place, &rewriting->text);
		else
			buffer_append(&rewriting->text, span_of(place));
		named.length -= ends_with(named.path, "/");
	}
	buffer_append(&rewriting->text, span_slice(span_of(text), place ? named.length : 0, end));
	*rest += end;
	return 0;
}

/* Appends REST, which is the end of the option, with the image's paths. */
static int rewrite_parts(struct rewriting *rewriting, const char *rest)
{
	bool is_data = count_parts(rest) > MAX_PARTS;
	int r = 0;

	while (r >= 0 && *rest && !is_data)
		r = rewrite_part(rewriting, &rest);
	buffer_append(&rewriting->text, span_of(rest));
	return r;
}

/* The JVM looks for ENTRY beside the agent, whose manifest cannot be changed for that. */
static int add_boot_entry(struct program *program, const char *agent, const char *place,
			  const char *entry)
{
	_cleanup_free_ char *path =
		*entry == '/'
			? strdup(entry)
			: text_format("%.*s%s", (int)(path_name(agent) - agent), agent, entry);
	_cleanup_free_ char *wanted =
		text_format("%.*s%s", (int)(path_name(place) - place), place, entry);
	const char *found = "";
	struct cause cause;
	int r;

	if (!path || !wanted)
		return -ENOMEM;
	if (access(path, F_OK) < 0)
		return 0;
	r = *entry == '/' || strstr(entry, "..")
		    ? 0
		    : image_jars_add(&program->jars, path, ROLE_MODULE, wanted, &found, &cause);
	if (r < 0 || streq(found, wanted))
		return r == -ENOENT ? 0 : r;
	return log_error(program->files.ctx, -ENOTSUP,
			 "%s: its Boot-Class-Path has %s, which cannot be put beside it", agent,
			 entry);
}

static int add_agent(struct program *program, const char *path, const char **place)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	_cleanup_strings_ struct strings entries = { 0 };
	_cleanup_buffer_ struct buffer value = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = real ? jar_open(&jar, real, &cause) : cause_errno(&cause, last_error());

	if (r >= 0)
		r = jar_attribute(&jar.zip, "Boot-Class-Path", &value, &cause);
	if (r < 0)
		return log_cause(program->files.ctx, r, path, &cause);
	r = image_jars_add(&program->jars, path, ROLE_CLASS_PATH, NULL, place, &cause);
	if (r >= 0)
		r = strings_add_split(&entries, buffer_text(&value), ' ');
	for (size_t i = 0; r >= 0 && i < entries.count; i++)
		r = add_boot_entry(program, real, *place, entries.items[i]);
	return r;
}

/* Appends the path of an agent, which is the first LENGTH bytes of VALUE. */
static int rewrite_agent(struct rewriting *rewriting, const char *value, size_t length)
{
	struct program *program = rewriting->program;
	_cleanup_free_ char *path = strndup(value, length);
	const char *place = NULL;
	int r;

	if (!path)
		return -ENOMEM;
	r = starts_with(rewriting->option, AGENT_OPTION)
		    ? add_agent(program, path, &place)
		    : app_files_bring(&program->files, path, &place);
	if (r >= 0)
		buffer_printf(&rewriting->text, "%s/%s", program->files.top, place);
	return r;
}

static int rewrite(struct rewriting *rewriting, const char *start)
{
	const char *value = rewriting->option + strlen(start);
	size_t name = strcspn(value, "=");
	int r = 0;

	buffer_append(&rewriting->text, span_of(start));
	if (streq(start, AGENT_OPTION) || streq(start, "-agentpath:"))
		r = rewrite_agent(rewriting, value, name);
	else if (streq(start, "-D") || streq(start, "-agentlib:"))
		buffer_printf(&rewriting->text, "%.*s", (int)name, value);
	else
		name = 0;
	return r < 0 ? r : rewrite_parts(rewriting, value + name);
}

static int take_option(struct program *program, const struct image_request *request,
		       const char *option)
{
	_cleanup_(rewriting_release) struct rewriting rewriting = { program, option,
								    .leaves_machine =
									    request->oci };
	int r;

	for (size_t i = 0; i < ARRAY_SIZE(naming); i++) {
		if (!starts_with(option, naming[i].start))
			continue;
		rewriting.use = naming[i].use;
		r = rewrite(&rewriting, naming[i].start);
		if (r < 0 || rewriting.text.failed)
			return r < 0 ? r : -ENOMEM;
		option = buffer_text(&rewriting.text);
		break;
	}
	return strings_add(&program->options, option);
}

/* It goes on after an option that the user must decide on, so that one round settles them all. */
int options_take(struct program *program, const struct image_request *request)
{
	const struct strings *options = &request->command->options;
	int outcome = 0;

	for (size_t i = 0; i < options->count && (outcome == 0 || outcome == -EINVAL); i++) {
		const char *option = options->items[i];
		int r = streq(option, "-Xshare:auto") ||
					text_any_of(CLASS_PATH_OPTION " " CLASS_PATH_PROPERTY
								      " " MODULE_PATH_OPTION
								      " " EXT_OPTION,
						    span_starts_with, span_of(option))
				? 0
				: take_option(program, request, option);

		outcome = r < 0 ? r : outcome;
	}
	return outcome;
}
