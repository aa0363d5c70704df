#include "image/settings.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/launcher/settings.h"
#include "java/class-directory.h"

#define HEADING "# How bin/ starts this image. jvmdb-image(1) describes the file.\n"

/* Appends a line in which \T stands wherever TEXT has TOP. */
static void append_line(struct buffer *out, const char *keyword, const char *text, const char *top)
{
	buffer_append(out, span_of(keyword));
	while (*text) {
		bool is_top = starts_with(text, top);
		const char *special = strchr("\\\n\r", *text);

		if (is_top || special)
			buffer_append_byte(out, '\\');
		buffer_append_byte(out, (uint8_t)(is_top          ? 'T'
						  : *text == '\n' ? 'n'
						  : *text == '\r' ? 'r'
								  : *text));
		text += is_top ? strlen(top) : 1;
	}
	buffer_append_byte(out, '\n');
}

static void append_digest(struct buffer *out, const char *keyword, struct digest digest)
{
	char digits[2 * sizeof(digest) + 1];

	hex_encode(HASH_SPAN(digest), digits);
	buffer_printf(out, "%s%s", keyword, digits);
}

static void append_inputs(struct buffer *out, struct digest inputs)
{
	append_digest(out, KEYWORD_INPUTS, inputs);
	buffer_append_byte(out, '\n');
}

int settings_add(struct settings *settings, const char *keyword, const char *text)
{
	return strings_take(&settings->lines, text_format("%s%s", keyword, text));
}

static int add_jar(struct settings *settings, const struct closure_jar *jar, const char *from,
		   const char *to)
{
	_cleanup_buffer_ struct buffer line = { 0 };

	append_digest(&line, KEYWORD_JAR, jar->id.content);
	buffer_printf(&line, " %s%s", to, jar->path + strlen(from));
	return line.failed ? -ENOMEM : strings_add(&settings->lines, buffer_text(&line));
}

/* A class that came to be in one of those places could hide an archived one. */
static int add_if_classless(struct settings *settings, const char *top, const char *place)
{
	_cleanup_free_ char *path = path_join(top, place);
	bool classless = false;

	if (!path || (is_directory(path) && directory_is_classless(path, &classless) < 0))
		return -ENOMEM;
	if (!file_exists(path))
		return settings_add(settings, KEYWORD_ABSENT, path);
	return classless ? settings_add(settings, KEYWORD_CLASSLESS, path) : 0;
}

int settings_add_archive(struct settings *settings, const struct program *program,
			 const struct app *app, const char *top, enum jsa_kind kind)
{
	const struct image_jars *jars = &program->jars;
	int r = strings_take(&settings->lines, text_format(KEYWORD_ARCHIVE "%u %s",
							   app->jdk->feature, jsa_kind_name(kind)));

	settings->has_archive = true;
	for (size_t i = 0; r >= 0 && i < app->closure.jars.count; i++)
		r = add_jar(settings, &app->closure.jars.items[i], top, program->files.top);
	for (size_t i = 0; r >= 0 && i < jars->places.count; i++)
		r = add_if_classless(settings, program->files.top, jars->places.items[i]);
	for (size_t i = 0; r >= 0 && i < jars->absent.count; i++)
		r = add_if_classless(settings, program->files.top, jars->absent.items[i]);
	return r;
}

int settings_write(const struct settings *settings, const struct program *program,
		   enum settings_use use, const char *top)
{
	static const char *const checks[] = { "-XX:+VerifySharedSpaces", "-XX:-UsePerfData",
					      "--dry-run" };
	_cleanup_free_ char *path = path_join(top, SETTINGS_PATH);
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };
	const char *made_at = program->files.top;
	int r = path ? program_words(program, made_at, &words) : -ENOMEM;

	buffer_append(&text, span_of(HEADING));
	append_inputs(&text, settings->inputs);
	for (size_t i = 0; i < settings->lines.count; i++)
		append_line(&text, "", settings->lines.items[i], made_at);
	for (size_t i = 0; use == SETTINGS_FOR_RUNS && i < program->unheeded.count; i++)
		append_line(&text, KEYWORD_REFUSE, program->unheeded.items[i], made_at);
	if (use == SETTINGS_FOR_CHECK && settings->has_archive)
		append_line(&text, KEYWORD_ARGUMENT, "-Xshare:on", made_at);
	for (size_t i = 0; use == SETTINGS_FOR_CHECK && i < ARRAY_SIZE(checks); i++)
		append_line(&text, KEYWORD_ARGUMENT, checks[i], made_at);
	for (size_t i = 0; i < words.count; i++)
		if (use == SETTINGS_FOR_RUNS || !option_acts(words.items[i]))
			append_line(&text, KEYWORD_ARGUMENT, words.items[i], made_at);
	if (r >= 0)
		r = text.failed ? -ENOMEM : tree_write(path, 0644, buffer_span(&text));
	return r < 0 ? log_errno(program->files.ctx, r, path) : 0;
}

int settings_read_inputs(const char *top, struct digest inputs, bool *same)
{
	_cleanup_free_ char *path = path_join(top, SETTINGS_PATH);
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_buffer_ struct buffer line = { 0 };

	append_inputs(&line, inputs);
	if (!path || line.failed)
		return -ENOMEM;
	if (mapping_open(path, &file) < 0 || !span_has(file.bytes, "\n" KEYWORD_INPUTS))
		return -ENOENT;
	*same = span_has(file.bytes, buffer_text(&line));
	return 0;
}

int settings_read_system(const struct context *ctx, const char *top, struct strings *paths)
{
	_cleanup_free_ char *path = path_join(top, SETTINGS_PATH);
	_cleanup_mapping_ struct mapping file = { 0 };
	int r = path ? mapping_open(path, &file) : -ENOMEM;

	for (struct span rest = file.bytes; r >= 0 && rest.size > 0;) {
		struct span line = span_split(&rest, '\n');

		if (span_starts_with(line, KEYWORD_SYSTEM))
			r = strings_take(paths, span_dup(span_slice(line, strlen(KEYWORD_SYSTEM),
								    line.size)));
	}
	return r < 0 ? log_errno(ctx, r, path) : 0;
}

void settings_release(struct settings *settings)
{
	strings_release(&settings->lines);
}
