#include "image/runtime-modules.h"

#include "base/text.h"
#include "java/module-resolver.h"
#include "java/services.h"
#include "linkage/modules.h"

/* Agents, flight recordings, JMX, a debugger and jcmd. */
#define FOR_OPERATORS "java.instrument,jdk.jcmd,jdk.jdwp.agent,jdk.jfr,jdk.management.agent"

/* An option with no module here has a list of them, or MODULE/PACKAGE, for its value. */
static const struct {
	const char *option;
	const char *module;
} implied[] = {
	{ "--add-exports=", NULL },
	{ "--add-modules=", NULL },
	{ "--add-opens=", NULL },
	{ "--add-reads=", NULL },
	{ "--limit-modules=", NULL },
	{ "--patch-module=", NULL },
	{ "-agentlib:jdwp", "jdk.jdwp.agent" },
	{ "-Xrunjdwp", "jdk.jdwp.agent" },
	{ "-javaagent:", "java.instrument" },
	{ "-Dcom.sun.management", "jdk.management.agent" },
	{ "-XX:StartFlightRecording", "jdk.jfr" },
};

struct module_choice {
	const struct jdk_modules *jdk;
	struct system_needs *system;
	struct module_needs needs;
	bool loads_any_class;
};

static void module_choice_release(struct module_choice *choice)
{
	module_needs_release(&choice->needs);
}

/* Adds the words of TEXT that are modules of the JDK. */
static int add_named(struct module_choice *choice, const char *text, bool is_indirect,
		     const char *why)
{
	const struct jimage *image = &choice->jdk->image;
	int r = 0;

	for (size_t length; r >= 0 && *text; text += length + (text[length] != '\0')) {
		struct span word = span_slice(span_of(text), 0, length = strcspn(text, ",=/"));

		for (size_t i = 0; r >= 0 && i < image->modules.count; i++)
			if (span_is(word, image->modules.items[i].name) ||
			    span_is(word, "ALL-SYSTEM"))
				r = module_needs_add(&choice->needs, choice->jdk,
						     span_of(image->modules.items[i].name),
						     is_indirect, why);
	}
	return r;
}

static int add_each(struct module_choice *choice, const struct strings *texts, bool is_indirect,
		    const char *why)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < texts->count; i++)
		r = add_named(choice, texts->items[i], is_indirect, why);
	return r;
}

static int add_implied(struct module_choice *choice, const struct program *program)
{
	const char *why = "the command names it";
	int r = program->kind == MAIN_MODULE ? add_named(choice, program->main, false, why) : 0;

	for (size_t i = 0; i < program->options.count; i++)
		for (size_t j = 0; r >= 0 && j < ARRAY_SIZE(implied); j++)
			if (starts_with(program->options.items[i], implied[j].option))
				r = add_named(choice,
					      implied[j].module ? implied[j].module
								: program->options.items[i],
					      false, why);
	return r < 0 ? r : add_each(choice, &program->linked_modules, false, "a jmod requires it");
}

static int read_class(void *data, const struct class_data *class, const struct class_body *body)
{
	struct module_choice *choice = data;
	int r = choice->loads_any_class ? 0 : services_loads_any_class(class, body);

	choice->loads_any_class |= r > 0;
	return r < 0 ? r : system_needs_read(choice->system, class, body->name);
}

static int add_api(struct module_choice *choice)
{
	_cleanup_module_set_ struct module_set roots = { 0 };
	int r = resolve_default_roots(&choice->jdk->finder.found, &roots);

	for (size_t i = 0; r >= 0 && i < roots.count; i++)
		if (!services_is_tool(roots.items[i]))
			r = module_needs_add(&choice->needs, choice->jdk, roots.items[i]->info.name,
					     true,
					     "the program loads classes by names that it is given");
	return r;
}

static int select_modules(struct module_choice *choice, const struct image_request *request,
			  const struct program *program, const struct strings *trained)
{
	const struct context *ctx = program->files.ctx;
	_cleanup_libraries_ struct libraries libraries = libraries_of(ctx, NULL, choice->jdk);
	_cleanup_strings_ struct strings paths = { 0 };
	int r = program_paths(program, &paths);

	if (r >= 0)
		r = modules_find(&(struct loader){ .libraries = &libraries }, &paths,
				 !request->no_services,
				 &(struct class_reader){ read_class, choice }, &choice->needs);
	if (r >= 0)
		r = add_implied(choice, program);
	if (r >= 0)
		r = add_each(choice, request->modules, false, "--add-modules names it");
	if (r >= 0)
		r = add_each(choice, trained, true, "the training run used it");
	if (r >= 0 && request->locales)
		r = add_named(choice, "jdk.localedata", false, "--include-locales needs it");
	if (r >= 0 && !request->no_services && choice->loads_any_class)
		r = add_api(choice);
	if (r >= 0 && !request->no_services)
		r = add_named(choice, FOR_OPERATORS, true, "an operator may need it");
	return r < 0 ? r
		     : modules_complete(ctx, choice->jdk, !request->no_services,
					request->excluded_modules, &choice->needs);
}

int runtime_modules(const struct image_request *request, const struct program *program,
		    const struct jdk_modules *jdk, const struct strings *trained,
		    struct strings *modules, struct system_needs *system)
{
	_cleanup_(module_choice_release) struct module_choice choice = { jdk, .system = system };
	int r = select_modules(&choice, request, program, trained);

	for (size_t i = 0; r >= 0 && i < choice.needs.count; i++) {
		const struct module_need *need = &choice.needs.items[i];

		log_info(program->files.ctx, "%s: %s%s%s", need->module,
			 need->needed_by ? need->needed_by : "", need->needed_by ? " " : "",
			 need->why);
		r = strings_add(modules, need->module);
	}
	/* The linker tells of those that are not the JDK's. */
	for (size_t i = 0; r >= 0 && i < request->modules->count; i++)
		r = strings_add_split(modules, request->modules->items[i], ',');
	strings_sort(modules);
	return r;
}
