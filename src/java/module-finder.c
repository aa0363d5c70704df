#include "java/module-finder.h"

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "format/jmod.h"
#include "java/jar-path.h"
#include "java/module-names.h"

static int add_once(struct table *seen, struct span name, struct cause *cause)
{
	if (table_get(seen, name))
		return cause_set(cause, -EBADMSG, MODULE_INFO " lists %.*s twice", SPAN_ARGS(name));
	return table_put(seen, name, seen);
}

static int check_distinct(const struct spans *names, struct cause *cause)
{
	_cleanup_table_ struct table seen = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < names->count; i++)
		r = add_once(&seen, names->items[i], cause);
	return r;
}

/* The JVM trusts an image's descriptors, so they are checked here as it checks others. */
static int check_descriptor(const struct finder *finder, const struct module_info *info,
			    struct cause *cause)
{
	bool has_base = span_is(info->name, JAVA_BASE);
	int r = 0;

	if (info->release > finder->release)
		return cause_set(cause, -EBADMSG, "compiled for Java %u, and the JDK is %u",
				 info->release, finder->release);
	/* The name is that of a directory too. */
	if (!jmod_name_valid(info->name) || span_contains(info->name, '/') ||
	    span_contains(info->name, '\\'))
		return cause_set(cause, -EBADMSG, "'%.*s' cannot be a module's name",
				 SPAN_ARGS(info->name));
	for (enum clause_kind kind = 0; kind < CLAUSE_KINDS; kind++) {
		_cleanup_table_ struct table seen = { 0 };

		FOR_EACH_CLAUSE (clause, info, kind) {
			has_base |= kind == CLAUSE_REQUIRES && span_is(clause->name, JAVA_BASE);
			r = add_once(&seen, clause->name, cause);
			if (r >= 0 && kind != CLAUSE_PROVIDES)
				r = check_distinct(&clause->operands, cause);
			if (r < 0)
				return r;
		}
	}
	return has_base ? 0
			: cause_set(cause, -EBADMSG, MODULE_INFO " does not require " JAVA_BASE);
}

static int parse_descriptor(const struct finder *finder, struct java_module *module,
			    struct cause *cause)
{
	int r = module_info_parse(&module->info, buffer_span(&module->descriptor), cause);

	return r < 0 || finder->is_lenient ? r : check_descriptor(finder, &module->info, cause);
}

/* Its name and its services decide whether a link would want it. */
static int describe_automatic(struct java_module *module, const struct jar_entries *entries,
			      struct cause *cause)
{
	int r = jar_attribute(&module->jar.zip, "Automatic-Module-Name", &module->descriptor,
			      cause);

	if (r < 0)
		return r;
	if (module->descriptor.size == 0)
		automatic_module_name(path_name(module->path), &module->descriptor);
	module->form = MODULE_AUTOMATIC;
	module->info.name = buffer_span(&module->descriptor);

	for (size_t i = 0; i < entries->count; i++) {
		struct span name = entries->items[i].name;
		struct module_clause *provides;
		char *service;

		if (!span_starts_with(name, JAR_SERVICES) || entries->items[i].stored.size == 0)
			continue;
		service = class_name_internal(span_slice(name, strlen(JAR_SERVICES), name.size));
		if (strings_take(&module->owned, service) < 0 ||
		    !(provides = ARRAY_ADD(&module->info.clauses[CLAUSE_PROVIDES])))
			return -ENOMEM;
		provides->name = span_of(service);
	}
	return buffer_status(&module->descriptor);
}

static int describe_jar(const struct finder *finder, struct java_module *module,
			struct cause *cause)
{
	const struct jar_entry *entry = jar_entries_find(&module->versioned, span_of(MODULE_INFO));
	int r;

	if (!entry)
		return describe_automatic(module, &module->versioned, cause);
	r = zip_read(&module->jar.zip, &entry->stored, CLASS_MAX_SIZE, &module->descriptor, cause);
	return r < 0 ? r : parse_descriptor(finder, module, cause);
}

static int open_jar(const struct finder *finder, struct java_module *module, struct cause *cause)
{
	bool is_multi_release;
	int r = jar_entries_read(&module->versioned, &module->jar.zip, finder->release, cause);

	if (r < 0)
		return r;
	r = describe_jar(finder, module, cause);
	if (r < 0)
		return r;
	r = jar_is_multi_release(&module->jar.zip, &is_multi_release, cause);
	if (!is_multi_release)
		jar_entries_release(&module->versioned);
	return r;
}

static int open_jmod(const struct finder *finder, struct java_module *module, struct cause *cause)
{
	struct zip_entry entry;
	int r = zip_find_last(&module->jar.zip, jmod_is_descriptor, &entry, cause);

	if (r == -ENOENT)
		return cause_set(cause, -EBADMSG, "the jmod has no " JMOD_MODULE_INFO);
	if (r >= 0)
		r = zip_read(&module->jar.zip, &entry, CLASS_MAX_SIZE, &module->descriptor, cause);
	return r < 0 ? r : parse_descriptor(finder, module, cause);
}

static int open_directory(const struct finder *finder, struct java_module *module,
			  struct cause *cause)
{
	_cleanup_free_ char *path = path_join(module->path, MODULE_INFO);
	int r = path ? file_load(path, CLASS_MAX_SIZE, &module->descriptor) : -ENOMEM;

	module->form = MODULE_DIRECTORY;
	return r < 0 ? cause_errno(cause, r) : parse_descriptor(finder, module, cause);
}

static int open_module(const struct finder *finder, struct java_module *module, const char *file,
		       struct cause *cause)
{
	int r;

	if (is_directory(module->path))
		return open_directory(finder, module, cause);
	if (!ends_with(module->path, ".jar") && !ends_with(module->path, ".jmod"))
		return cause_set(cause, -EINVAL, "not a jar, a jmod or a directory");
	module->form = ends_with(module->path, ".jar") ? MODULE_JAR : MODULE_JMOD;
	r = jar_open(&module->jar, file, cause);
	if (r < 0)
		return r;
	r = mapping_of(&module->jar.file, &module->mapping);
	if (r < 0)
		return cause_errno(cause, r);
	r = (module->form == MODULE_JAR ? open_jar : open_jmod)(finder, module, cause);
	/* A module path may have more jars than a process has descriptors. */
	file_close(&module->jar.file);
	return r;
}

static struct java_module *new_module(const char *path)
{
	struct java_module *module = calloc(1, sizeof(*module));

	if (!module)
		return NULL;
	module->jar = JAR_CLOSED;
	module->path = strdup(path);
	if (!module->path)
		free(TAKE_PTR(module));
	return module;
}

/* It takes *MODULE over, unless that is hidden by an earlier one. */
static int keep(struct finder *finder, struct java_module **module)
{
	size_t count = finder->found.count;
	int r;

	if (count >= FINDER_MAX_MODULES)
		return log_error(finder->ctx, -E2BIG, "%s: over the limit of %d modules",
				 (*module)->path, FINDER_MAX_MODULES);
	r = module_set_add(&finder->found, *module);
	if (finder->found.count > count)
		*module = NULL;
	return r;
}

int module_path_files(const char *element, enum module_phase phase, struct strings *files)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = is_directory(element) ? directory_list(element, &names) : -ENOTDIR;

	if (r == -ENOTDIR || strings_search(&names, MODULE_INFO))
		return strings_add(files, element);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *path = path_join(element, names.items[i]);
		_cleanup_free_ char *descriptor = path ? path_join(path, MODULE_INFO) : NULL;

		if (!descriptor)
			return -ENOMEM;
		if (ends_with(path, ".jar") || (phase == PHASE_LINK && ends_with(path, ".jmod")) ||
		    file_exists(descriptor))
			r = strings_add(files, path);
	}
	return r;
}

int finder_add_element(struct finder *finder, const char *element)
{
	const struct context *ctx = finder->ctx;
	_cleanup_strings_ struct strings files = { 0 };
	_cleanup_module_set_ struct module_set here = { 0 };
	int r = access(element, F_OK) == 0 ? module_path_files(element, finder->phase, &files) : 0;

	if (r < 0 && (r == -ENOMEM || !finder->is_lenient))
		return log_errno(ctx, r, element);
	for (size_t i = 0; i < files.count; i++) {
		_cleanup_(java_module_freep) struct java_module *module =
			new_module(files.items[i]);
		struct java_module *added = module;
		const struct java_module *twin;
		const char *file;
		struct cause cause;

		if (!module)
			return -ENOMEM;
		file = finder->locate ? finder->locate(finder->data, module->path) : module->path;
		/* As for jlink, a link that leads nowhere is no module. */
		if (file && access(file, F_OK) < 0)
			continue;
		r = file ? open_module(finder, module, file, &cause) : -ENOMEM;
		if (r != -ENOMEM && finder->is_lenient &&
		    (r < 0 || module->form == MODULE_AUTOMATIC))
			continue;
		if (r < 0)
			return log_cause(ctx, r, module->path, &cause);
		twin = module_set_find(&here, module->info.name);
		if (twin && !finder->is_lenient)
			return log_error(
				ctx, -EEXIST,
				"%s has two versions of module %.*s: %s and %s; remove one",
				element, MODULE_NAME(module), path_name(twin->path),
				path_name(module->path));
		r = keep(finder, &module);
		if (r >= 0 && !module)
			r = module_set_add(&here, added);
		if (r < 0)
			return r;
	}
	return 0;
}

int finder_add_image(struct finder *finder, const struct jimage *image, const char *path)
{
	for (size_t i = 0; i < image->modules.count; i++) {
		const struct jimage_module *classes = &image->modules.items[i];
		const struct jimage_resource *resource = jimage_find(classes, MODULE_INFO);
		_cleanup_(java_module_freep) struct java_module *module = new_module(path);
		_cleanup_buffer_ struct buffer scratch = { 0 };
		struct span bytes = span_of("");
		struct cause cause;
		int r = resource ? jimage_read(image, resource, &scratch, &bytes, &cause) : 0;

		if (!module)
			return -ENOMEM;
		if (!resource && finder->is_lenient)
			continue;
		if (r >= 0)
			buffer_append(&module->descriptor, bytes);
		if (r >= 0)
			r = module->descriptor.failed ? -ENOMEM
						      : parse_descriptor(finder, module, &cause);
		if (r >= 0 && !span_is(module->info.name, classes->name))
			r = cause_set(&cause, -EBADMSG, "module %s has another's descriptor",
				      classes->name);
		if (r < 0)
			return log_cause(finder->ctx, r, path, &cause);
		r = keep(finder, &module);
		if (r < 0)
			return r;
	}
	return 0;
}

void finder_release(struct finder *finder)
{
	for (size_t i = 0; i < finder->found.count; i++)
		java_module_free(finder->found.items[i]);
	module_set_release(&finder->found);
}
