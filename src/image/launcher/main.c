/* bin/NAME of an image. It needs only the C library, so the image needs no shell. */
#include <stdio.h>
#include <sys/auxv.h>

#include "base/text.h"
#include "cds/flags.h"
#include "image/launcher/launch.h"
#include "image/launcher/settings.h"
#include "java/vm-options.h"

static char *expand(const struct launch *launch, const char *text)
{
	struct buffer out = { 0 };

	buffer_reserve(&out, strlen(text));
	for (; *text; text++) {
		if (*text != '\\' || !text[1])
			buffer_append_byte(&out, (uint8_t)*text);
		else if (*++text == 'T')
			buffer_append(&out, span_of(launch->top));
		else
			buffer_append_byte(&out, (uint8_t)(*text == 'n'   ? '\n'
							   : *text == 'r' ? '\r'
									  : *text));
	}
	buffer_append_byte(&out, '\0');
	must(buffer_status(&out));
	return (char *)out.data;
}

static const char *find_top(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const char *self = (const char *)getauxval(AT_EXECFN);
	char *path = realpath(self, NULL);

	if (!path)
		err(EXIT_CANNOT_START, "%s", self);
	for (int i = 0; i < 2 && *path; i++)
		*strrchr(path, '/') = '\0';
	if (strchr(path, ':'))
		errx(EXIT_CANNOT_START, "%s: java cannot run from a path with a colon; move it",
		     path);
	return path;
}

static void read_settings(struct launch *launch)
{
	const struct {
		const char *keyword;
		struct strings *texts;
	} kinds[] = {
		{ KEYWORD_ARCHIVE, &launch->archive },    { KEYWORD_NONE, &launch->none },
		{ KEYWORD_JAR, &launch->jars },           { KEYWORD_CLASSLESS, &launch->classless },
		{ KEYWORD_ABSENT, &launch->absent },      { KEYWORD_REFUSE, &launch->refused },
		{ KEYWORD_ARGUMENT, &launch->arguments },
	};
	const char *path = expand(launch, "\\T/" SETTINGS_PATH);
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;

	while (file && getline(&line, &size, file) > 0) {
		line[strcspn(line, "\r\n")] = '\0';
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
			if (starts_with(line, kinds[i].keyword))
				must(strings_take(kinds[i].texts,
						  expand(launch, line + strlen(kinds[i].keyword))));
	}
	if (!file || !feof(file))
		err(EXIT_CANNOT_START, "%s", path);
}

/* It gives -EINVAL if it is not certain how java will read its variables. */
static int read_options(struct launch *launch, struct cause *cause)
{
	static struct java_command command;
	int r = java_command_parse(&launch->arguments, &command, cause);

	launch->built = command.options;
	for (size_t i = 0; r >= 0 && i < command.inherited.count; i++) {
		const char *option = command.inherited.items[i];

		r = starts_with(option, OPTIONS_FILE_OPTION)
			    ? vm_options_of_file(option, &launch->given, cause)
			    : strings_add(&launch->given, option);
	}
	return r;
}

static void refuse(const struct launch *launch, char *const *words)
{
	for (; words && *words; words++)
		for (size_t i = 0; i < launch->refused.count; i++)
			if (starts_with(*words, launch->refused.items[i]))
				errx(EXIT_CANNOT_START,
				     "%.*s: this image was made without Spring Boot's launcher; to keep that, make it with -Dloader.debug=false",
				     (int)strcspn(*words, "="), *words);
}

int main(int argc, char **argv)
{
	static struct launch launch;
	static struct strings words;
	struct cause cause;
	int r;

	launch.top = find_top();
	read_settings(&launch);
	r = read_options(&launch, &cause);
	refuse(&launch, launch.given.items);
	refuse(&launch, environ);

	must(strings_take(&words, expand(&launch, "\\T/bin/java")));
	if (r >= 0)
		r = archive_choose(&launch, &words, &cause);
	if (cds_is_verbose())
		warnx("%s%s", r < 0 ? SAYS_NO_ARCHIVE : "using ",
		      r < 0 ? cause.text : ARCHIVE_PATH);
	for (size_t i = 0; i < launch.arguments.count; i++)
		if (starts_with(launch.arguments.items[i], CLASS_PATH_PROPERTY) ||
		    !option_is_overridden(launch.arguments.items[i], &launch.given))
			must(strings_add(&words, launch.arguments.items[i]));
	for (int i = 1; i < argc; i++)
		must(strings_add(&words, argv[i]));
	execv(words.items[0], words.items);
	err(EXIT_CANNOT_START, "%s", words.items[0]);
}
