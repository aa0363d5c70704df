#include "image/report.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/elf.h"
#include "format/jimage.h"
#include "image/launcher/settings.h"
#include "image/run-path.h"
#include "image/settings.h"
#include "image/system-jni.h"
#include "java/nested.h"

/* What the JDK and the C library open by name, and so list in no header. */
static const struct {
	const char *user;
	const char *need; /* a library, or the path of data */
} opened_by_name[] = {
	{ "bin/java", "/etc/localtime" },
	{ "bin/java", "/etc/mime.types" },
	{ "bin/java", "/etc/timezone" },
	{ "bin/java", "/usr/lib/locale/C.utf8" },
	{ "bin/java", "libgcc_s.so.1" },
	{ "bin/java", "libnss_dns.so.2" },
	{ "bin/java", "libnss_files.so.2" },
	{ "bin/java", "libnuma.so.1" },
	{ "bin/java", "librt.so.1" },
	{ "lib/libfontmanager.so", "libfontconfig.so.1" },
	{ "lib/libfontmanager.so", "/etc/fonts" },
	{ "lib/libfontmanager.so", "/usr/share/fonts" },
};

enum {
	MAX_EMBEDDED = 1000 /* libraries in all jars together */
};

struct survey {
	char *top; /* with no links */
	struct image_report *report;
	struct strings own;    /* the names of the image's files */
	struct strings needed; /* the names of the libraries that they need */
	struct strings wanted; /* and of those that count only if this machine has them */
	struct elf_platform platform;
	size_t embedded;
	struct system_jni jni;
	struct strings files; /* of the system, which the application finds by itself */
};

static void survey_release(struct survey *survey)
{
	free(survey->top);
	strings_release(&survey->own);
	strings_release(&survey->needed);
	strings_release(&survey->wanted);
	system_jni_close(&survey->jni);
	strings_release(&survey->files);
}

/* A program or a library whose needs are being read. */
struct user {
	struct survey *survey;
	bool is_program;
	struct strings *names;
};

/* The JVM has the image's libraries at hand, and another program has not. */
static int add_need(void *data, const struct run_path_need *need)
{
	const struct user *user = data;
	struct survey *survey = user->survey;
	_cleanup_free_ char *located = NULL;
	int r;

	if (!user->is_program && strings_search(&survey->own, need->name))
		return 0;
	if (!need->path)
		return strings_add(user->names, need->name);
	r = path_locate(need->path, &located);
	if (r < 0 || path_within(located, survey->top))
		return r;
	r = system_libraries_add(&survey->report->libraries, span_of(need->name),
				 span_of(need->path));
	return r < 0 ? r : strings_add(&survey->wanted, need->path);
}

/* An application may bring libraries for every machine. */
static int add_needs(struct survey *survey, const char *path, struct strings *names)
{
	struct elf_platform platform;
	int r = elf_platform_of(path, &platform);

	if (r >= 0 && elf_same_machine(&platform, &survey->platform))
		r = run_path_walk(path, add_need,
				  &(struct user){ survey, *platform.interpreter != '\0', names });
	return r == -ENOMEM ? r : 0;
}

/* A program unpacks such a library to load it. Those for other systems need what this one lacks. */
static int survey_zip(void *data, const char *path, const struct zip *zip, const char *folder,
		      struct cause *cause)
{
	struct survey *survey = data;
	size_t before = survey->embedded;
	int r = 0;

	(void)path;
	for (struct zip_walk walk = zip_walk_of(zip, cause);
	     r >= 0 && !*folder && zip_next(&walk);) {
		_cleanup_file_ struct file library = FILE_CLOSED;
		_cleanup_free_ char *name = NULL;

		if ((!span_ends_with(walk.entry.name, ".so") &&
		     !span_has(walk.entry.name, ".so.")) ||
		    ++survey->embedded > MAX_EMBEDDED)
			continue;
		r = nested_extract(zip, &walk.entry, &library, cause);
		if (r >= 0)
			r = process_descriptor_path(library.fd, &name);
		r = r >= 0 ? add_needs(survey, name, &survey->wanted) : r == -ENOMEM ? r : 0;
	}
	return r < 0 || survey->embedded > before
		       ? r
		       : system_jni_find(&survey->jni, zip, &survey->files);
}

static int pass_over(void *data, const char *path, const struct cause *cause)
{
	(void)data;
	(void)path;
	(void)cause;
	return 0;
}

static int survey_jar(struct survey *survey, const char *path)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = jar_open(&jar, path, &cause);

	if (r >= 0)
		r = survey_zip(survey, path, &jar.zip, "", &cause);
	if (r >= 0)
		r = nested_walk(&(struct nested_walk){ survey_zip, pass_over, .data = survey },
				path, &jar.zip);
	return r == -ENOMEM ? r : 0;
}

static int add_opened(struct survey *survey, const char *need)
{
	if (need[0] != '/')
		return strings_add(&survey->wanted, need);
	return access(need, R_OK) == 0 ? strings_add(&survey->report->data, need) : 0;
}

static int survey_file(struct survey *survey, const char *place)
{
	struct image_report *report = survey->report;
	_cleanup_free_ char *path = path_join(survey->top, place);
	struct stat status;

	if (!path)
		return -ENOMEM;
	if (lstat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return 0;
	report->size += (uint64_t)status.st_size;
	if (streq(place, ARCHIVE_PATH))
		report->archive_size = (uint64_t)status.st_size;
	for (size_t i = 0; i < ARRAY_SIZE(opened_by_name); i++)
		if (streq(place, opened_by_name[i].user) &&
		    add_opened(survey, opened_by_name[i].need) < 0)
			return -ENOMEM;
	return nested_is_archive(span_of(place)) ? survey_jar(survey, path)
						 : add_needs(survey, path, &survey->needed);
}

/* A library that has come along is not the system's to give. */
static int list_file(struct survey *survey, const char *path)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	struct elf_platform platform;
	int r;

	if (!real)
		return errno == ENOMEM ? -ENOMEM : 0;
	if (!strstr(path_name(path), ".so") || elf_platform_of(path, &platform) < 0)
		r = add_opened(survey, path);
	else if (!elf_same_machine(&platform, &survey->platform) ||
		 strings_search(&survey->own, path_name(path)))
		return 0;
	else if ((r = system_libraries_add(&survey->report->libraries, span_of(path_name(path)),
					   span_of(path))) >= 0)
		r = strings_add(&survey->wanted, path);
	return r < 0 ? r : add_needs(survey, real, &survey->needed);
}

/* The launcher stands for any program, since it has no run path. */
static int list_libraries(struct survey *survey)
{
	struct system_libraries *libraries = &survey->report->libraries;
	_cleanup_free_ char *launcher = path_join(survey->top, survey->report->launcher);
	char *loader = survey->platform.interpreter;
	int r = launcher ? strings_add_all(&survey->wanted, &survey->needed) : -ENOMEM;

	strings_sort(&survey->wanted);
	if (r >= 0 && *loader)
		r = system_libraries_add(libraries, span_of(path_name(loader)), span_of(loader));
	for (size_t i = 0; r >= 0 && i < survey->wanted.count; i++) {
		char *name = survey->wanted.items[i];

		r = system_libraries_ask(libraries, loader, launcher, name);
		if (r >= 0 && strings_contain(&survey->needed, name))
			r = system_libraries_add(libraries, span_of(name), span_of(""));
	}
	system_libraries_sort(libraries);
	return r;
}

static int list_modules(const struct context *ctx, const char *top, struct strings *modules)
{
	_cleanup_free_ char *path = path_join(top, "lib/modules");
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_jimage_ struct jimage image = { 0 };
	struct cause cause;
	int r = path ? mapping_open(path, &file) : -ENOMEM;

	if (r < 0)
		return log_errno(ctx, r, path);
	r = jimage_open(&image, file.bytes, JIMAGE_NO_PACKAGES, &cause);
	if (r < 0)
		return log_cause(ctx, r, path, &cause);
	for (size_t i = 0; r >= 0 && i < image.modules.count; i++)
		r = strings_add(modules, image.modules.items[i].name);
	return r;
}

int image_report_make(const struct context *ctx, const char *top, struct image_report *report)
{
	_cleanup_(survey_release) struct survey survey = { realpath(top, NULL), .report = report };
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_free_ char *java = path_join(top, "bin/java");
	int r = java && survey.top ? elf_platform_of(java, &survey.platform) : -ENOMEM;

	if (r >= 0)
		r = tree_list(top, &places);
	if (r < 0)
		return log_errno(ctx, r, top);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = strings_add(&survey.own, path_name(places.items[i]));
	strings_sort(&survey.own);
	if (r >= 0)
		r = settings_read_system(ctx, top, &survey.files);
	if (r >= 0)
		r = system_jni_open(&survey.jni);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = survey_file(&survey, places.items[i]);
	for (size_t i = 0; r >= 0 && i < survey.files.count; i++)
		r = list_file(&survey, survey.files.items[i]);
	if (r >= 0)
		r = list_libraries(&survey);
	return r < 0 ? r : list_modules(ctx, top, &report->modules);
}

void image_report_release(struct image_report *report)
{
	system_libraries_release(&report->libraries);
	free(report->launcher);
	strings_release(&report->modules);
	strings_release(&report->data);
}
