#include "java/optional-marks.h"

#include "base/path.h"
#include "base/text.h"
#include "format/manifest.h"
#include "format/module-info.h"
#include "format/osgi.h"
#include "format/pom.h"
#include "java/module-names.h"

enum {
	MAX_ARTIFACTS = 10000
};

static int add_if_optional(void *list, struct span name, bool is_optional)
{
	return is_optional ? strings_take(list, span_dup(name)) : 0;
}

static int add_name(void *list, struct span name, bool is_optional)
{
	(void)is_optional;
	return strings_take(list, span_dup(name));
}

static int read_header(const struct code_source *jar, const char *header,
		       int (*visit)(void *, struct span, bool), struct strings *list)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	manifest_attribute(buffer_span(&jar->manifest), header, &value);
	return value.failed ? -ENOMEM : osgi_names(buffer_span(&value), visit, list);
}

static int add_artifact(void *data, const struct pom_dependency *dependency)
{
	struct optional_marks *marks = data;
	_cleanup_free_ char *group = text_replace(span_dup(dependency->group), '.', '/');
	struct artifact *added;

	if (span_is(dependency->scope, "test") || dependency->artifact.size == 0 ||
	    marks->artifacts.count >= MAX_ARTIFACTS)
		return 0;
	added = group ? ARRAY_ADD(&marks->artifacts) : NULL;
	if (!added)
		return -ENOMEM;
	*added = (struct artifact){
		span_dup(dependency->artifact),
		text_format("%s/%.*s/%.*s/%.*s-%.*s.jar", group, SPAN_ARGS(dependency->artifact),
			    SPAN_ARGS(dependency->version), SPAN_ARGS(dependency->artifact),
			    SPAN_ARGS(dependency->version)),
		.group_size = strlen(group),
		.is_doubtful = dependency->version.size == 0,
		.is_optional = span_is(dependency->optional, "true") ||
			       span_is(dependency->scope, "provided"),
	};
	return added->id && added->place ? 0 : -ENOMEM;
}

int optional_marks_add_pom(struct optional_marks *marks, struct span pom)
{
	return pom_dependencies(pom, add_artifact, marks);
}

/* INFO stays empty if the jar has none, or a damaged one. */
static int read_module_info(const struct code_source *jar, struct buffer *bytes,
			    struct module_info *info)
{
	struct cause cause;
	int r = jar->module_info.name.size > 0
			? code_source_read(jar, &jar->module_info, bytes, &cause)
			: -ENOENT;

	if (r >= 0)
		r = module_info_parse(info, buffer_span(bytes), &cause);
	return r == -ENOMEM ? r : 0;
}

int optional_marks_read(struct optional_marks *marks, const struct code_source *jar)
{
	_cleanup_module_info_ struct module_info info = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	size_t first = marks->artifacts.count, count = 0;
	struct cause cause;

	for (size_t i = 0; i < jar->poms.count; i++) {
		int r = span_ends_with(jar->poms.items[i].name, ".xml")
				? code_source_read(jar, &jar->poms.items[i], &bytes, &cause)
				: -ENOENT;

		if (r == -ENOMEM ||
		    (r >= 0 && optional_marks_add_pom(marks, buffer_span(&bytes)) < 0))
			return -ENOMEM;
		count += r >= 0;
	}
	for (size_t i = first; i < marks->artifacts.count; i++)
		marks->artifacts.items[i].is_doubtful |= count > 1 || first > 0;
	if (read_header(jar, "Import-Package", add_if_optional, &marks->packages) < 0 ||
	    read_header(jar, "DynamicImport-Package", add_name, &marks->packages) < 0 ||
	    read_header(jar, "Require-Bundle", add_if_optional, &marks->bundles) < 0 ||
	    read_module_info(jar, &bytes, &info) < 0)
		return -ENOMEM;
	FOR_EACH_CLAUSE (required, &info, CLAUSE_REQUIRES)
		if ((required->flags & REQUIRES_STATIC) &&
		    strings_take(&marks->modules, span_dup(required->name)) < 0)
			return -ENOMEM;
	strings_sort(&marks->packages);
	strings_sort(&marks->bundles);
	strings_sort(&marks->modules);
	return 0;
}

/* The name of its file, as a module has it, which lacks the version. */
static char *file_stem(const char *file)
{
	struct buffer name = { 0 };

	automatic_module_name(file, &name);
	return name.failed ? NULL : name.data ? (char *)name.data : strdup("");
}

/* Distributions rename the groups, so a library goes by its file's name or its poms' ids. */
static int match_artifact(const struct artifact *artifact, const struct code_source *library,
			  bool *is_named, size_t *pom_count)
{
	_cleanup_free_ char *file = text_format("%s.jar", artifact->id);
	_cleanup_free_ char *pom = text_format("/%s/pom.", artifact->id);
	_cleanup_free_ char *stem = file ? file_stem(file) : NULL;
	_cleanup_free_ char *own = file_stem(path_name(library->path));

	if (!pom || !stem || !own)
		return -ENOMEM;
	*is_named = streq(stem, own);
	for (size_t i = 0; i < library->poms.count; i++)
		*pom_count += span_has(library->poms.items[i].name, pom);
	return 0;
}

int artifact_is_jar(const struct artifact *artifact, const struct code_source *jar, bool *answer)
{
	size_t count = 0;
	int r = match_artifact(artifact, jar, answer, &count);

	*answer |= count > 0 && count == jar->poms.count;
	return r;
}

/* It may be one of several in a bundle. */
static int has_artifact(const struct code_source *library, const struct artifact *artifact,
			bool *answer)
{
	size_t count = 0;
	int r = match_artifact(artifact, library, answer, &count);

	*answer |= count > 0 ||
		   (artifact->real && library->real && streq(artifact->real, library->real));
	return r;
}

/* Of a jar that has several poms, one may need what another can do without. */
static int is_optional_in_poms(const struct optional_marks *marks,
			       const struct code_source *library, bool *answer)
{
	for (size_t i = 0; i < marks->artifacts.count; i++) {
		bool is_meant = false;

		if (has_artifact(library, &marks->artifacts.items[i], &is_meant) < 0)
			return -ENOMEM;
		if (is_meant)
			*answer = marks->artifacts.items[i].is_optional;
		if (is_meant && !*answer)
			break;
	}
	return 0;
}

static int names_module(const struct strings *modules, const struct code_source *library,
			bool *answer)
{
	_cleanup_module_info_ struct module_info info = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_buffer_ struct buffer name = { 0 };

	if (read_module_info(library, &bytes, &info) < 0)
		return -ENOMEM;
	buffer_append(&name, info.name);
	if (name.size == 0 &&
	    !manifest_attribute(buffer_span(&library->manifest), "Automatic-Module-Name", &name))
		automatic_module_name(path_name(library->path), &name);
	*answer = strings_search(modules, buffer_text(&name));
	return buffer_status(&name);
}

int optional_marks_cover(const struct optional_marks *marks, const struct code_source *library,
			 const char **why)
{
	_cleanup_strings_ struct strings bundle = { 0 };
	bool in_pom = false, is_static = false;

	if (is_optional_in_poms(marks, library, &in_pom) < 0 ||
	    (marks->modules.count > 0 && names_module(&marks->modules, library, &is_static) < 0) ||
	    read_header(library, "Bundle-SymbolicName", add_name, &bundle) < 0)
		return -ENOMEM;
	*why = in_pom      ? "the pom has it as optional or provided"
	       : is_static ? "the module requires it as static"
	       : bundle.count > 0 && strings_search(&marks->bundles, bundle.items[0])
		       ? "Require-Bundle has it as optional"
		       : NULL;
	return 0;
}

int optional_marks_cover_class(const struct optional_marks *marks, struct span class,
			       const char **why)
{
	_cleanup_free_ char *package = class_name_text(class_package(class));

	*why = package && strings_search(&marks->packages, package)
		       ? "the manifest imports it as optional"
		       : NULL;
	return package ? 0 : -ENOMEM;
}

/* An artifact's id is often a part of its packages' names, and its group their start. */
static bool is_named_after(const struct artifact *artifact, struct span class, bool by_group)
{
	for (struct span rest = class_package(class); rest.size > 0;)
		if (span_is(span_split(&rest, '/'), artifact->id))
			return true;
	return by_group && class.size > artifact->group_size &&
	       memcmp(class.data, artifact->place, artifact->group_size + 1) == 0;
}

/* A group may have other artifacts, so it counts only for a library that is none of those. */
int optional_marks_in_pom(const struct optional_marks *marks, struct span class,
			  const struct code_source *library, bool *answer)
{
	for (size_t i = 0; i < marks->artifacts.count; i++)
		*answer |= marks->artifacts.items[i].is_optional &&
			   is_named_after(&marks->artifacts.items[i], class, library);
	return library ? is_optional_in_poms(marks, library, answer) : 0;
}

void optional_marks_release(struct optional_marks *marks)
{
	strings_release(&marks->packages);
	strings_release(&marks->bundles);
	strings_release(&marks->modules);
	for (size_t i = 0; i < marks->artifacts.count; i++) {
		free(marks->artifacts.items[i].id);
		free(marks->artifacts.items[i].place);
	}
	free(marks->artifacts.items);
}
