#include "image/app/spring.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/jmod.h"
#include "format/manifest.h"
#include "java/class-path.h"
#include "java/file-url.h"
#include "java/jar-edit.h"

#define LOADER "org/springframework/boot/loader/"
#define OWN "BOOT-INF/"
#define CLASSES OWN "classes/"
#define LIBRARIES OWN "lib/"
#define INDEX OWN "classpath.idx"
/* It names a provider of the loader's. */
#define FILE_SYSTEMS "META-INF/services/java.nio.file.spi.FileSystemProvider"
#define LOADER_OPTIONS "-Dloader. -Djarmode"
#define LOADER_VARIABLES "LOADER_PATH= LOADER_MAIN= LOADER_ARGS= LOADER_CONFIG_"

enum {
	MAX_LIBRARY_SIZE = 1 << 30,
	MAX_INDEX_SIZE = 1 << 20,
};

struct boot_jar {
	struct program *program;
	const char *path;
	struct jar jar;
	struct buffer manifest;
	struct buffer launcher;
	struct buffer start;
	ARRAY(struct zip_entry) libraries; /* in the launcher's order, which is the jar's */
	struct table names;                /* of the files of the new jar */
	struct buffer index;
	bool has_classes;
	const char *obstacle;
};

static void boot_jar_release(struct boot_jar *boot)
{
	jar_close(&boot->jar);
	buffer_release(&boot->manifest);
	buffer_release(&boot->launcher);
	buffer_release(&boot->start);
	buffer_release(&boot->index);
	free(boot->libraries.items);
	table_destroy(&boot->names, free);
}

static bool is_launcher(const struct buffer *class, const char *name)
{
	return starts_with(buffer_text(class), "org.springframework.boot.loader.") &&
	       span_ends_with(span_trim(buffer_span(class)), name);
}

/* The launcher's own class path, which is the whole jar, comes before the application's. */
static struct span new_name(struct span name)
{
	if (span_starts_with(name, CLASSES)) {
		name = span_slice(name, strlen(CLASSES), name.size);
		return manifest_is_entry(name) ? span_of("") : name;
	}
	/* Spring searches a directory only if it has an entry. */
	if (span_ends_with(name, "/") && !span_starts_with(name, "META-INF/"))
		return span_of("");
	return span_starts_with(name, OWN) || span_starts_with(name, LOADER) ||
			       span_is(name, FILE_SYSTEMS)
		       ? span_of("")
		       : name;
}

static int note_entry(struct boot_jar *boot, const struct zip_entry *entry, struct cause *cause)
{
	struct span name = new_name(entry->name);
	struct zip_entry *library;

	if (span_ends_with(entry->name, "/"))
		return 0;
	boot->has_classes |= span_starts_with(entry->name, CLASSES);
	if (span_is(entry->name, INDEX))
		return zip_read(&boot->jar.zip, entry, MAX_INDEX_SIZE, &boot->index, cause);
	if (span_is(name, "loader.properties"))
		boot->obstacle = "has settings for its launcher";
	if (name.size > 0 && table_get(&boot->names, name))
		boot->obstacle = "has a file both at its top and among its classes";
	if (name.size > 0)
		return table_intern(&boot->names, name, 0) ? 0 : -ENOMEM;
	if (!span_starts_with(entry->name, LIBRARIES))
		return 0;
	if (!jmod_name_valid(entry->name) || span_contains(entry->name, ':'))
		boot->obstacle = "has a library whose name a class path cannot hold";
	library = ARRAY_ADD(&boot->libraries);
	if (!library)
		return -ENOMEM;
	*library = *entry;
	return 0;
}

/* The launcher goes by the index only once the jar is unpacked. */
static bool index_agrees(const struct boot_jar *boot)
{
	size_t next = 0;
	struct span line;

	for (struct lines lines = lines_of(buffer_span(&boot->index)); lines_next(&lines, &line);) {
		struct span name;

		span_split(&line, '"');
		name = path_last_part(span_split(&line, '"'));
		for (size_t i = 0; i < boot->libraries.count; i++) {
			if (!span_equal(path_last_part(boot->libraries.items[i].name), name))
				continue;
			if (i < next)
				return false;
			next = i;
		}
	}
	return true;
}

static int survey(struct boot_jar *boot, const struct java_command *command, struct cause *cause)
{
	struct zip_walk walk = zip_walk_of(&boot->jar.zip, cause);
	int r = 0;

	while (r >= 0 && zip_next(&walk))
		r = note_entry(boot, &walk.entry, cause);
	for (size_t i = 0; i < command->options.count; i++)
		if (text_any_of(LOADER_OPTIONS, span_starts_with,
				span_of(command->options.items[i])))
			boot->obstacle = "is given settings for its launcher";
	if (strcasestr(buffer_text(&boot->manifest), "\nLoader-") ||
	    strcasestr(buffer_text(&boot->manifest), "\n" CLASS_PATH_ATTRIBUTE ":"))
		boot->obstacle = "has a manifest that adds to its class path";
	if (!boot->has_classes)
		boot->obstacle = "has no " CLASSES;
	if (jar_is_signed(&boot->jar.zip))
		boot->obstacle = "is signed";
	if (!index_agrees(boot))
		boot->obstacle = "has its libraries in another order than its classpath.idx";
	return r < 0 ? r : walk.error;
}

/* Writes each library under DIRECTORY, and appends its URL to CLASS_PATH. */
static int extract_libraries(const struct boot_jar *boot, const char *directory,
			     struct strings *paths, struct buffer *class_path)
{
	const struct context *ctx = boot->program->files.ctx;
	_cleanup_buffer_ struct buffer bytes = { 0 };

	for (size_t i = 0; i < boot->libraries.count; i++) {
		struct span name = boot->libraries.items[i].name;
		char *path = text_format("%s/%.*s", directory,
					 SPAN_ARGS(span_slice(name, strlen(OWN), name.size)));
		struct cause cause;
		int r = strings_take(paths, path);

		if (r >= 0)
			r = zip_read(&boot->jar.zip, &boot->libraries.items[i], MAX_LIBRARY_SIZE,
				     &bytes, &cause);
		if (r < 0)
			return log_cause(ctx, r, boot->path, &cause);
		r = tree_write(path, 0644, buffer_span(&bytes));
		if (r < 0)
			return log_errno(ctx, r, path);
		buffer_append(class_path, span_of(i > 0 ? " " : ""));
		url_encode(path + strlen(directory) + 1, class_path);
	}
	return buffer_status(class_path);
}

static int write_main_jar(const struct boot_jar *boot, const char *path, struct span class_path)
{
	const struct context *ctx = boot->program->files.ctx;
	_cleanup_buffer_ struct buffer started = { 0 };
	_cleanup_buffer_ struct buffer manifest = { 0 };
	int r = tree_make_parents(path);

	if (r < 0)
		return log_errno(ctx, r, path);
	manifest_with_attribute(buffer_span(&boot->manifest), "Main-Class",
				span_trim(buffer_span(&boot->start)), &started);
	manifest_with_attribute(buffer_span(&started), CLASS_PATH_ATTRIBUTE, class_path, &manifest);
	return started.failed || manifest.failed
		       ? -ENOMEM
		       : jar_write_edited(ctx, &boot->jar, boot->path,
					  (struct jar_edit){ buffer_span(&manifest), new_name },
					  path);
}

static int add_jar(const struct boot_jar *boot, const char *directory, const char *path,
		   enum jar_role role, const char **place)
{
	const struct app_files *files = &boot->program->files;
	const char *folder = path_below(files->home.anchor, files->home.path);
	_cleanup_free_ char *wanted = text_format(APP_DIRECTORY "%s%s%s", folder ? "/" : "",
						  folder ? folder : "", path + strlen(directory));
	struct cause cause;
	int r = wanted ? image_jars_add(&boot->program->jars, path, role,
					text_replace(wanted, ':', '_'), place, &cause)
		       : -ENOMEM;

	/* The launcher would fail on a library that is no jar. */
	return r == -ENOENT ? log_error(boot->program->files.ctx, r, "%s: %s: %s", boot->path,
					path_name(path), cause.text)
			    : r;
}

static int lay_out(const struct boot_jar *boot, const char *scratch, const char **place)
{
	struct program *program = boot->program;
	_cleanup_free_ char *directory = path_join(scratch, "boot");
	_cleanup_free_ char *main = directory ? path_join(directory, path_name(boot->path)) : NULL;
	_cleanup_buffer_ struct buffer class_path = { 0 };
	_cleanup_strings_ struct strings paths = { 0 };
	int r = main ? app_files_judge(&program->files, boot->path, true) : -ENOMEM;

	if (r >= 0)
		r = extract_libraries(boot, directory, &paths, &class_path);
	if (r >= 0)
		r = write_main_jar(boot, main, buffer_span(&class_path));
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = add_jar(boot, directory, paths.items[i], ROLE_NESTED, place);
	if (r >= 0)
		r = add_jar(boot, directory, main, ROLE_CLASS_PATH, place);
	if (r >= 0)
		r = app_files_stand_in(&program->files, boot->path, *place);
	if (r < 0)
		return r;
	program->is_laid_out = true;
	return strings_add_split(&program->unheeded,
				 is_launcher(&boot->launcher, ".JarLauncher") ? "-Djarmode"
									      : LOADER_OPTIONS
					 " " LOADER_VARIABLES,
				 ' ');
}

int spring_lay_out(struct program *program, const struct java_command *command, const char *scratch,
		   const char **place)
{
	_cleanup_(boot_jar_release) struct boot_jar boot = { program, command->main,
							     .jar = JAR_CLOSED };
	struct cause cause;
	int r = jar_open(&boot.jar, boot.path, &cause);

	*place = NULL;
	if (r >= 0)
		r = jar_manifest(&boot.jar.zip, &boot.manifest, &cause);
	/* Whoever copies it says what is wrong with it. */
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	manifest_attribute(buffer_span(&boot.manifest), "Main-Class", &boot.launcher);
	manifest_attribute(buffer_span(&boot.manifest), "Start-Class", &boot.start);
	if (boot.launcher.failed || boot.start.failed)
		return -ENOMEM;
	if (boot.start.size == 0 || span_has(buffer_span(&boot.manifest), "WEB-INF/") ||
	    (!is_launcher(&boot.launcher, ".JarLauncher") &&
	     !is_launcher(&boot.launcher, ".PropertiesLauncher")))
		return 0;
	r = survey(&boot, command, &cause);
	if (r < 0)
		return log_cause(program->files.ctx, r, boot.path, &cause);
	if (!boot.obstacle)
		return lay_out(&boot, scratch, place);
	log_warning(program->files.ctx, "%s: it %s, so it stays one jar and starts more slowly",
		    boot.path, boot.obstacle);
	return 0;
}
