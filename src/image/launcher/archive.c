/* Whether this start may use the archive, by the rules of `jvmdb java`. */
#include <fcntl.h>
#include <stdio.h>

#include "base/digest.h"
#include "base/text.h"
#include "cds/flags.h"
#include "cds/layout.h"
#include "image/launcher/launch.h"
#include "image/launcher/settings.h"
#include "java/class-directory.h"

/* These only say how much java is to insist on an archive, or come from jvmdb's check of the image.
 */
#define INSISTING \
	"-Xshare:on -Xshare:auto -XX:AOTMode=on -XX:AOTMode=auto -XX:+VerifySharedSpaces --dry-run"

static void read_flags(const struct strings *options, const struct strings *overriding,
		       struct java_command *command, struct flags *flags)
{
	for (size_t i = 0; i < options->count; i++)
		if (!text_any_of(INSISTING, span_is, span_of(options->items[i])) &&
		    !option_is_overridden(options->items[i], overriding))
			must(strings_add(&command->options, options->items[i]));
	must(flags_read(&(struct strings){ 0 }, command, true, flags));
}

static const char *value_of(const struct strings *options, const char *prefix)
{
	return java_command_value(&(struct java_command){ .options = *options }, prefix);
}

static const char *find_module_option(const struct strings *options, const char *starts)
{
	for (size_t i = 0; i < options->count; i++)
		if (text_any_of(starts, span_starts_with, span_of(options->items[i])))
			return options->items[i];
	return NULL;
}

static int check_options(const struct launch *launch, unsigned release, bool is_aot,
			 struct cause *cause)
{
	static const struct strings none;
	static struct java_command built, given, all;
	static struct flags of_built, of_given, of_all;
	const char *option;

	read_flags(&launch->built, &none, &built, &of_built);
	read_flags(&launch->given, &none, &given, &of_given);
	must(strings_add_all(&all.options, &given.options));
	read_flags(&launch->built, &launch->given, &all, &of_all);

	option = flags_rule_out(&of_all);
	/* HotSpot drops a cache for another graph of modules, and that could hide an archived
	 * class. */
	if (!option && (is_aot || value_of(&launch->built, MODULE_PATH_OPTION)))
		option = find_module_option(&launch->given, is_aot ? "--add- --enable-native-access"
								   : "--add-modules");
	if (!option && is_aot)
		option = of_given.no_aot;
	if (option)
		return cause_set(cause, -EINVAL, "this run has the option %.*s",
				 SPAN_ARGS(option_name(option)));
	return layout_compare(release, &of_built.layout, &of_all.layout, cause);
}

static bool has_digest(const char *path, const char *digits)
{
	struct digest digest;
	char pair[3];

	if (digest_path(path, &digest) < 0)
		return false;
	for (size_t i = 0; i < sizeof(digest.bytes); i++) {
		snprintf(pair, sizeof(pair), "%02x", digest.bytes[i]);
		if (!starts_with(digits + 2 * i, pair))
			return false;
	}
	return true;
}

static int check_files(const struct launch *launch, struct cause *cause)
{
	bool classless;

	for (size_t i = 0; i < launch->absent.count; i++)
		if (file_exists(launch->absent.items[i]))
			return cause_set(cause, -ESTALE, "%s is new", launch->absent.items[i]);
	for (size_t i = 0; i < launch->classless.count; i++)
		if (directory_is_classless(launch->classless.items[i], &classless) < 0 ||
		    !classless)
			return cause_set(cause, -ESTALE, "%s may hold a class now",
					 launch->classless.items[i]);
	for (size_t i = 0; i < launch->jars.count; i++) {
		const char *line = launch->jars.items[i];
		const char *path = line + strcspn(line, " ");

		if (!has_digest(path + (*path == ' '), line))
			return cause_set(cause, -ESTALE, "%s has changed", path + (*path == ' '));
	}
	return 0;
}

/* A descriptor of that number which the caller has passed is left alone. */
static int pin(const char *top, struct cause *cause)
{
	_cleanup_close_ int fd = open(*top ? top : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || fcntl(PINNED_DESCRIPTOR, F_GETFD) >= 0 || dup2(fd, PINNED_DESCRIPTOR) < 0)
		return cause_set(cause, -EBUSY, "descriptor %d is not to be had",
				 PINNED_DESCRIPTOR);
	return access(PINNED_TOP "/" ARCHIVE_PATH, R_OK) == 0
		       ? 0
		       : cause_set(cause, -ENOENT, ARCHIVE_PATH " is not to be had through /proc");
}

static bool has_option(const struct launch *launch, const char *prefix)
{
	return value_of(&launch->given, prefix) || value_of(&launch->built, prefix);
}

/* HotSpot takes either kind by either option, and refuses to mix the old options with the new. */
static void add_options(const struct launch *launch, unsigned release, bool is_aot,
			struct strings *argv)
{
	bool is_new =
		has_option(launch, "-XX:AOTMode=") || (is_aot && !has_option(launch, "-Xshare:"));

	must(strings_add(argv, is_new ? "-XX:AOTCache=" PINNED_TOP "/" ARCHIVE_PATH
				      : "-XX:SharedArchiveFile=" PINNED_TOP "/" ARCHIVE_PATH));
	if (!has_option(launch, "-Xlog:cds") && !has_option(launch, "-Xlog:aot"))
		must(strings_add(argv, quiet_option(release)));
}

int archive_choose(const struct launch *launch, struct strings *argv, struct cause *cause)
{
	const char *mode = getenv(MODE_VARIABLE);
	unsigned release;
	bool is_aot;
	int r;

	if (launch->archive.count == 0)
		return cause_set(cause, -ENOENT, "%s",
				 launch->none.count > 0 ? launch->none.items[0]
							: "the image was made with --no-archive");
	if (mode && span_is(span_trim(span_of(mode)), "off"))
		return cause_set(cause, -EINVAL, MODE_VARIABLE " is off");
	release = (unsigned)strtoul(launch->archive.items[0], NULL, 10);
	is_aot = ends_with(launch->archive.items[0], " aot");
	r = check_options(launch, release, is_aot, cause);
	if (r >= 0)
		r = check_files(launch, cause);
	if (r >= 0)
		r = pin(launch->top, cause);
	if (r >= 0)
		add_options(launch, release, is_aot, argv);
	return r;
}
