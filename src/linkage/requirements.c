#include "linkage/requirements.h"

#include "base/text.h"
#include "java/optional-marks.h"
#include "linkage/guards.h"
#include "linkage/natives.h"

enum {
	MAX_POM_SIZE = 16 << 20
};

/* One jar, as it is being examined. */
struct examination {
	const struct strings *jars;
	const struct strings *poms;
	struct requirements *out;
	struct subject subject;
	struct scope scope;
	struct optional_marks marks;
	struct table required;
	unsigned hosts;
	struct table reasons; /* why each library is optional as a whole, if it is */
	struct table warned;  /* the packages of classes that are nowhere */
};

static void examination_release(struct examination *examination)
{
	table_release(&examination->warned);
	table_destroy(&examination->reasons, free);
	table_release(&examination->required);
	optional_marks_release(&examination->marks);
	scope_release(&examination->scope);
	subject_release(&examination->subject);
}

static void requirement_release(struct requirement *requirement)
{
	free(requirement->file);
	free(requirement->class);
	free(requirement->needed_by);
}

static struct requirement *find_requirement(const struct requirements *requirements,
					    const char *file)
{
	for (size_t i = 0; i < requirements->libraries.count; i++)
		if (streq(requirements->libraries.items[i].file, file))
			return &requirements->libraries.items[i];
	return NULL;
}

/* A file is optional only if every use of it is. USER is a class, or if CLASS is empty a jar. */
static int require(struct examination *examination, const char *file, struct span class,
		   struct span user, const char *optional)
{
	const char *real = libraries_real(examination->scope.libraries, file);
	struct requirement *found = real ? find_requirement(examination->out, real) : NULL;

	if (!real || strings_contain(examination->jars, real) ||
	    (found && (optional || !found->optional)))
		return real ? 0 : -ENOMEM;
	if (found)
		requirement_release(found);
	else
		found = ARRAY_ADD(&examination->out->libraries);
	if (!found)
		return -ENOMEM;
	*found = (struct requirement){ strdup(real), class.size > 0 ? class_name_text(class) : NULL,
				       class.size > 0 ? class_name_text(user) : span_dup(user),
				       optional };
	return found->file && found->needed_by && (found->class || class.size == 0) ? 0 : -ENOMEM;
}

static int why_optional(struct examination *examination, const struct code_source *library,
			const char **why)
{
	bool is_known = table_get(&examination->reasons, span_of(library->path));
	const char **kept =
		table_intern(&examination->reasons, span_of(library->path), sizeof(*kept));

	if (!kept || (!is_known && optional_marks_cover(&examination->marks, library, kept) < 0))
		return -ENOMEM;
	*why = *kept;
	return 0;
}

static int warn_of_missing(struct examination *examination, const struct need *need,
			   const struct parsed_class *user, bool is_optional)
{
	_cleanup_free_ char *class = class_name_text(need->name);
	_cleanup_free_ char *by = class_name_text(user->body.name);

	if (!class || !by)
		return -ENOMEM;
	if (table_get(&examination->warned, class_package(need->name)))
		return 0;
	log_warning(examination->scope.libraries->ctx, "%s: nothing provides %s, which %s %s",
		    subject_file(&examination->subject)->path, class, by,
		    is_optional ? "can do without" : "uses");
	return table_put(&examination->warned, class_package(need->name), examination);
}

static int add_need(struct examination *examination, const struct need *need)
{
	const struct parsed_class *user = table_get(&examination->required, need->name);
	const char *optional = NULL;

	if (need->in_jdk || table_get(&examination->subject.owners, need->name) ||
	    !class_name_valid(need->name, '/'))
		return 0;
	if (optional_marks_cover_class(&examination->marks, need->name, &optional) < 0 ||
	    (!optional && need->source && why_optional(examination, need->source, &optional) < 0))
		return -ENOMEM;
	if (!optional && hosts_have_class(examination->hosts, need->name))
		optional = "only plug-ins for it use it";
	if (!optional && !user)
		optional = "only annotations, other libraries' signatures or guarded code name it";
	user = user ? user : need->user;
	return need->source ? require(examination, need->source->path, need->name, user->body.name,
				      optional)
			    : warn_of_missing(examination, need, user, optional);
}

/* A runtime without the libraries for a display has these classes too, and cannot show them. */
static bool opens_window(const struct examination *examination)
{
	static const char *const windows[] = { "java/awt/Frame",      "java/awt/Dialog",
					       "java/awt/Window",     "javax/swing/JFrame",
					       "javax/swing/JDialog", "javax/swing/JWindow" };

	for (size_t i = 0; i < ARRAY_SIZE(windows); i++)
		if (table_get(&examination->required, span_of(windows[i])))
			return true;
	return false;
}

static int add_release(void *data, const struct parsed_class *newest)
{
	struct requirements *out = data;

	out->release = MAX(out->release, newest->body.release);
	return 0;
}

static int add_natives(struct examination *examination, const struct class_entry *entry)
{
	_cleanup_native_binding_ struct native_binding binding = { 0 };
	const struct class_body *body = &entry->parsed->body;
	int r;

	if (entry->parsed->damage || !span_equal(body->name, entry->name))
		return 0;
	r = native_bind(&examination->scope, body, &binding);
	return r < 0 || !binding.best
		       ? r
		       : require(examination, binding.best->path, body->name, body->name, NULL);
}

/* A Class-Path may name a jar for the sake of its resources or services, which no class shows. */
static int add_listed(void *data, const struct class_path_url *url)
{
	struct examination *examination = data;
	struct libraries *libraries = examination->scope.libraries;
	struct code_source *library;
	const char *optional;
	struct cause cause;
	int r = libraries_open(libraries, url->path, &library, &cause);

	if (r < 0 || library->is_directory || find_requirement(examination->out, library->real))
		return r == -ENOMEM ? r : 0;
	r = why_optional(examination, library, &optional);
	return r < 0 ? r
		     : require(examination, library->path, span_of(""),
			       span_of(subject_file(&examination->subject)->path),
			       optional ? optional : "only a Class-Path names it");
}

static int read_poms(struct examination *examination, const char *jar)
{
	const struct strings *poms = examination->poms;

	for (size_t i = 0; i + 1 < poms->count; i += 2) {
		_cleanup_buffer_ struct buffer text = { 0 };
		int r = streq(poms->items[i], jar)
				? file_load(poms->items[i + 1], MAX_POM_SIZE, &text)
				: 0;

		if (r < 0)
			return log_errno(examination->scope.libraries->ctx, r, poms->items[i + 1]);
		if (optional_marks_add_pom(&examination->marks, buffer_span(&text)) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* *OUT stays NULL unless another jar of the same build is that artifact. */
static int find_sibling(const struct scope *scope, const struct artifact *artifact,
			const char **out)
{
	const struct strings *given = scope->libraries->given;

	for (size_t i = 0; !*out && i < given->count; i++) {
		struct code_source *jar;
		bool is_meant = false;
		struct cause cause;
		int r = libraries_open(scope->libraries, given->items[i], &jar, &cause);

		if (r == -ENOMEM || (r >= 0 && artifact_is_jar(artifact, jar, &is_meant) < 0))
			return -ENOMEM;
		if (is_meant && !streq(given->items[i], subject_file(scope->subject)->real))
			*out = given->items[i];
	}
	return 0;
}

/* Debian has a Maven repository of its packages' jars, and others name a jar after its artifact. */
static int locate_artifact(struct scope *scope, struct artifact *artifact)
{
	struct libraries *libraries = scope->libraries;
	const char *top = root_top(libraries->root);
	_cleanup_free_ char *exact =
		text_format("%s/usr/share/maven-repo/%s", top, artifact->place);
	_cleanup_free_ char *named = text_format("%s/usr/share/java/%s.jar", top, artifact->id);
	const char *places[] = { NULL, exact, named };
	struct code_source *library;
	struct cause cause;
	int r = exact && named && find_sibling(scope, artifact, &places[0]) >= 0 ? -ENOENT
										 : -ENOMEM;

	for (size_t i = 0; r == -ENOENT && i < ARRAY_SIZE(places); i++)
		if (places[i])
			r = libraries_open(libraries, places[i], &library, &cause);
	if (r < 0 || library->is_directory)
		return r == -ENOMEM ? r : 0;
	artifact->real = library->real;
	return code_sources_add(&scope->class_path, library);
}

/* The dependencies in a pom are the class path that the jar was built with. */
static int read_marks(struct examination *examination, const char *jar)
{
	struct optional_marks *marks = &examination->marks;
	int r = read_poms(examination, jar);

	if (r >= 0)
		r = optional_marks_read(marks, subject_file(&examination->subject));
	for (size_t i = 0; r >= 0 && i < marks->artifacts.count; i++)
		r = locate_artifact(&examination->scope, &marks->artifacts.items[i]);
	return r;
}

/* A pom knows of what is loaded by name, or is in another language than Java. */
static int add_artifacts(struct examination *examination, const char *jar)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < examination->marks.artifacts.count; i++) {
		const struct artifact *artifact = &examination->marks.artifacts.items[i];

		if (artifact->real && !artifact->is_doubtful &&
		    !find_requirement(examination->out, artifact->real))
			r = require(examination, artifact->real, span_of(""), span_of(jar),
				    artifact->is_optional ? "the pom has it as optional or provided"
							  : NULL);
	}
	return r;
}

static int examine(struct examination *examination, const struct loader *loader, const char *path)
{
	const struct subject *subject = &examination->subject;
	struct scope *scope = &examination->scope;
	struct cause cause;
	int r = subject_open(loader->libraries, path, SUBJECT_CODE, &examination->subject, &cause);

	if (r < 0)
		return log_cause(loader->libraries->ctx, r, path, &cause);
	*scope = scope_of(loader, subject);
	r = read_marks(examination, path);
	if (r >= 0)
		r = scope_open(scope, EDGES_NEEDED);
	if (r >= 0)
		r = guards_find_required(subject, &examination->required);
	if (r >= 0)
		r = guards_find_hosts(subject, &examination->hosts);
	for (size_t i = 0; r >= 0 && i < scope->named_count; i++)
		r = add_need(examination, scope->needs.items[i]);
	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++)
		r = add_natives(examination, subject->classes.items[i].entry);
	if (r >= 0)
		r = add_artifacts(examination, path);
	/* What a jar has for later releases than 8 does not keep it from running on the earlier. */
	if (r >= 0)
		r = subject_visit_newest(loader->libraries->root, path, 8, add_release,
					 examination->out);
	examination->out->is_graphical |= opens_window(examination);
	return r < 0 ? r
		     : libraries_visit_class_path(loader->libraries, subject_file(subject)->real,
						  subject_file(subject), add_listed, examination);
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct requirement *)a)->file, ((const struct requirement *)b)->file);
}

int requirements_find(struct libraries *libraries, const struct strings *jars,
		      const struct strings *poms, struct requirements *out)
{
	_cleanup_loader_ struct loader loader = { .libraries = libraries };
	int r = loader_add_search(&loader, &(struct class_search){ .as_loaded = false });

	for (size_t i = 0; r >= 0 && i < jars->count; i++) {
		HOLD_CLASSES(libraries);
		_cleanup_(examination_release) struct examination examination = { jars, poms,
										  .out = out };

		r = examine(&examination, &loader, jars->items[i]);
	}
	if (r >= 0)
		ARRAY_SORT(&out->libraries, compare_files);
	return r;
}

void requirements_release(struct requirements *requirements)
{
	for (size_t i = 0; i < requirements->libraries.count; i++)
		requirement_release(&requirements->libraries.items[i]);
	free(requirements->libraries.items);
}
