#include "classdb/query/classpath.h"

#include <search.h>

#include "base/text.h"
#include "format/class-refs.h"
#include "java/jar-path.h"

#define SERVICES "META-INF/services/"

/* Services that the JDK loads for a program that never names them. */
static const struct {
	const char *user;
	const char *service;
} implied_services[] = {
	{ "java.nio.file.FileSystems", "java.nio.file.spi.FileSystemProvider" },
	{ "java.sql.DriverManager", "java.sql.Driver" },
	{ "javax.imageio.ImageIO", "javax.imageio.spi.ImageReaderSpi" },
	{ "javax.imageio.ImageIO", "javax.imageio.spi.ImageWriterSpi" },
	{ "javax.script.ScriptEngineManager", "javax.script.ScriptEngineFactory" },
};

/* The class whose needs are being added, or NULL for what was asked for. */
struct visit {
	const struct context *ctx;
	struct classpath *classpath;
	const struct need *from;
	struct buffer name;
};

static void visit_release(struct visit *visit)
{
	buffer_release(&visit->name);
}

static int keep_jar(struct classpath *classpath, struct classpath_jar **jar)
{
	struct classpath_jar **added = ARRAY_ADD(&classpath->jars);

	if (!added)
		return -ENOMEM;
	*added = TAKE_PTR(*jar);
	return 0;
}

static int take_jar(const struct visit *visit, const struct provider *provider,
		    struct classpath_jar **out)
{
	_cleanup_classpath_jar_ struct classpath_jar *jar = NULL;
	const struct recorded_file *file = provider->file;
	struct classpath *classpath = visit->classpath;
	int r;

	for (size_t i = 0; i < classpath->jars.count; i++) {
		*out = classpath->jars.items[i];
		if (identity_equal(&(*out)->identity, &file->identity))
			return 0;
	}

	r = classpath_jar_open(visit->ctx, file->path, file, classpath->release, &jar);
	if (r < 0)
		return r;
	jar->rank = file->rank + classpath->given;
	jar->needed_by = visit->from ? visit->from->name : NULL;
	jar->reason = strdup(provider->name);
	*out = jar;
	return jar->reason ? keep_jar(classpath, &jar) : -ENOMEM;
}

static bool in_jdk(const struct classpath *classpath, const char *name)
{
	const char *dot = strrchr(name, '.');
	_cleanup_free_ char *package = dot ? strndup(name, (size_t)(dot - name)) : NULL;

	return package && strings_search(classpath->packages, package);
}

static char *class_file_of(const char *name)
{
	char *path = text_format("%s.class", name);

	for (size_t i = 0; path && name[i]; i++)
		if (name[i] == '.')
			path[i] = '/';
	return path;
}

static int locate(const struct visit *visit, struct need *need)
{
	_cleanup_providers_ struct providers found = { 0 };
	_cleanup_free_ char *file = class_file_of(need->name);
	struct classpath *classpath = visit->classpath;
	int r;

	if (!file || in_jdk(classpath, need->name))
		return file ? 0 : -ENOMEM;
	for (size_t i = 0; i < classpath->given; i++) {
		if (jar_entries_find(&classpath->jars.items[i]->entries, span_of(file))) {
			need->jar = classpath->jars.items[i];
			return 0;
		}
	}

	r = search_name(visit->ctx, classpath->path, need->name, &found);
	providers_sort(&found);
	for (size_t i = 0; r >= 0 && i < found.count; i++)
		if (found.items[i].kind == KIND_CLASS &&
		    found.items[i].release <= classpath->release)
			return take_jar(visit, &found.items[i], &need->jar);
	need->missing = true;
	return r;
}

static int compare_needs(const void *a, const void *b)
{
	return strcmp(((const struct need *)a)->name, ((const struct need *)b)->name);
}

static struct need *new_need(const struct visit *visit, const char *name)
{
	struct need **slot = ARRAY_ADD(&visit->classpath->needs);
	size_t size = strlen(name) + 1;
	struct need *need = slot ? malloc(sizeof(*need) + size) : NULL;

	if (!need)
		return NULL;
	*need = (struct need){ memcpy(need + 1, name, size), .cause = visit->from };
	*slot = need;
	return tsearch(need, &visit->classpath->by_name, compare_needs) ? need : NULL;
}

/* Returns 1, or 0 if the class is missing. */
static int add_need(const struct visit *visit, const char *name)
{
	struct need **known =
		tfind(&(struct need){ .name = name }, &visit->classpath->by_name, compare_needs);
	struct need *need = known ? *known : new_need(visit, name);
	int r = 0;

	if (!need)
		return -ENOMEM;
	if (!known)
		r = locate(visit, need);
	if (r >= 0 && visit->from)
		r = classpath_jar_use(visit->from->jar, need->jar);
	return r < 0 ? r : !need->missing;
}

/* NAME has dots or slashes. */
static int add_named(void *data, struct span name)
{
	struct visit *visit = data;
	int r;

	buffer_truncate(&visit->name, 0);
	utf8_append_modified(&visit->name, name);
	for (size_t i = 0; i < visit->name.size; i++)
		if (visit->name.data[i] == '/')
			visit->name.data[i] = '.';
	r = visit->name.failed ? -ENOMEM : add_need(visit, buffer_text(&visit->name));
	return MIN(r, 0);
}

static int add_providers(struct visit *visit, const struct classpath_jar *jar, const char *file)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = classpath_jar_read(visit->ctx, jar, span_of(file), &text);
	struct lines lines = lines_of(buffer_span(&text));
	struct span line;

	while (r >= 0 && lines_next(&lines, &line))
		r = add_named(visit, span_trim(span_split(&line, '#')));
	return r;
}

/* Any class may be a service, and then every jar that offers it is needed. */
static int add_service(struct visit *visit, const char *service)
{
	_cleanup_free_ char *file = text_format(SERVICES "%s", service);
	_cleanup_providers_ struct providers found = { 0 };
	struct classpath *classpath = visit->classpath;
	int r = file ? 0 : -ENOMEM;

	if (r >= 0 && strings_search(&classpath->offered, service))
		r = search_name(visit->ctx, classpath->path, file, &found);
	for (size_t i = 0; r >= 0 && i < classpath->given; i++)
		r = add_providers(visit, classpath->jars.items[i], file);
	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		const struct need *user = visit->from->jar ? visit->from : visit->from->cause;
		struct classpath_jar *jar = NULL;

		r = take_jar(visit, &found.items[i], &jar);
		if (r >= 0 && user)
			r = classpath_jar_use(user->jar, jar);
		if (r >= 0)
			r = add_providers(visit, jar, file);
	}
	return r;
}

static int add_references(struct visit *visit)
{
	_cleanup_free_ char *file = class_file_of(visit->from->name);
	_cleanup_classfile_ struct classfile class = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	const struct classpath_jar *jar = visit->from->jar;
	struct cause cause = { "" };
	int r;

	r = file ? classpath_jar_read(visit->ctx, jar, span_of(file), &bytes) : -ENOMEM;
	if (r <= 0)
		return r;
	r = classfile_open(&class, buffer_span(&bytes), &cause);
	if (r >= 0)
		r = class_refs(&class, add_named, visit, &cause);
	if (r >= 0 || !cause.text[0])
		return r;

	/* The JVM could not load it either, so it needs nothing. */
	log_warning(visit->ctx, "%s: %s: %s", jar->path, file, cause.text);
	return 0;
}

/* The JDK parses XML and compiles by itself, so another provider of these is never needed. */
static bool has_default_provider(const struct need *need)
{
	return !need->jar &&
	       (starts_with(need->name, "javax.xml.") || starts_with(need->name, "org.xml.") ||
		starts_with(need->name, "javax.tools."));
}

static int follow(struct visit *visit)
{
	const struct need *need = visit->from;
	int r = need->jar ? add_references(visit) : 0;

	if (r < 0 || need->missing || !visit->classpath->services)
		return r;

	r = has_default_provider(need) ? 0 : add_service(visit, need->name);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(implied_services); i++)
		if (streq(need->name, implied_services[i].user))
			r = add_service(visit, implied_services[i].service);
	return r;
}

int classpath_add_jar(const struct context *ctx, struct classpath *classpath, const char *path)
{
	_cleanup_classpath_jar_ struct classpath_jar *jar = NULL;
	_cleanup_free_ char *real = realpath(path, NULL);
	int r;

	if (!real)
		return log_errno(ctx, last_error(), path);
	r = classpath_jar_open(ctx, real, NULL, classpath->release, &jar);
	if (r < 0)
		return r;
	jar->rank = classpath->given;
	r = keep_jar(classpath, &jar);
	classpath->given = classpath->jars.count;
	return r;
}

int classpath_add_class(const struct context *ctx, struct classpath *classpath, const char *name)
{
	return add_need(&(struct visit){ ctx, classpath, NULL, { 0 } }, name);
}

static int add_classes_of(struct visit *visit, const struct jar_entries *entries)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < entries->count; i++) {
		struct span name;

		if (jar_path_is_class(entries->items[i].name, &name) &&
		    !span_is(name, "module-info"))
			r = add_named(visit, name);
	}
	return r;
}

/* Few classes are services, so one search for them all saves a probe for nearly each class. */
static int list_services(const struct context *ctx, struct classpath *classpath)
{
	_cleanup_providers_ struct providers found = { 0 };
	int r = search_prefix(ctx, classpath->path, SERVICES, &found);

	for (size_t i = 0; r >= 0 && i < found.count; i++)
		r = strings_add(&classpath->offered, found.items[i].name + strlen(SERVICES));
	strings_sort(&classpath->offered);
	return r;
}

static int compare_ranks(const void *a, const void *b)
{
	return COMPARE((*(struct classpath_jar *const *)a)->rank,
		       (*(struct classpath_jar *const *)b)->rank);
}

int classpath_complete(const struct context *ctx, struct classpath *classpath)
{
	_cleanup_(visit_release) struct visit visit = { .ctx = ctx, .classpath = classpath };
	int r = classpath->services ? list_services(ctx, classpath) : 0;

	for (size_t i = 0; r >= 0 && i < classpath->given; i++)
		r = add_classes_of(&visit, &classpath->jars.items[i]->entries);
	for (size_t i = 0; r >= 0 && i < classpath->needs.count; i++) {
		visit.from = classpath->needs.items[i];
		r = follow(&visit);
	}
	ARRAY_SORT(&classpath->jars, compare_ranks);
	return MIN(r, 0);
}

static void keep_node(void *node)
{
	(void)node;
}

void classpath_release(struct classpath *classpath)
{
	tdestroy(classpath->by_name, keep_node);
	for (size_t i = 0; i < classpath->needs.count; i++)
		free(classpath->needs.items[i]);
	for (size_t i = 0; i < classpath->jars.count; i++)
		classpath_jar_free(classpath->jars.items[i]);
	strings_release(&classpath->offered);
	free(classpath->needs.items);
	free(classpath->jars.items);
}
