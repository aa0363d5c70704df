#include "java/services.h"

#include "base/text.h"
#include "java/class-uses.h"
#include "java/module-resolver.h"

/* The classes through which a program finds a tool, and the service that each looks for. */
static const struct {
	const char *class;
	const char *service;
} tools[] = {
	{ "java/util/spi/ToolProvider", "java/util/spi/ToolProvider" },
	{ "javax/tools/DocumentationTool", "javax/tools/DocumentationTool" },
	{ "javax/tools/JavaCompiler", "javax/tools/JavaCompiler" },
	{ "javax/tools/Tool", "javax/tools/Tool" },
	{ "javax/tools/ToolProvider", "javax/tools/DocumentationTool" },
	{ "javax/tools/ToolProvider", "javax/tools/JavaCompiler" },
};

/* What is looked for by the name of a class, and so is in no descriptor. */
static const struct {
	const char *user;
	const char *module;
} reflected[] = {
	{ JAVA_BASE, "jdk.net" },
	{ JAVA_BASE, "jdk.unsupported" },
	{ "java.naming", "jdk.naming.ldap" },
};

/* Its one provider makes objects of java.desktop, which a program that wants them has to name. */
#define CONTENT_HANDLERS "java/net/ContentHandlerFactory"

#define SCRIPT_ENGINES "javax/script/ScriptEngineFactory"
/* These have no script engine, or have it in a jar of its own. */
#define INTERPRETERS \
	"bsh/Interpreter clojure/lang/Compiler groovy/lang/GroovyShell org/mozilla/javascript/NativeJavaPackage"

static bool has_clause(const struct java_module *module, enum clause_kind kind, struct span name)
{
	FOR_EACH_CLAUSE (clause, &module->info, kind)
		if (span_equal(clause->name, name))
			return true;
	return false;
}

bool services_lead_to_tools(struct span class)
{
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++)
		if (span_is(class, tools[i].class))
			return true;
	return false;
}

bool services_has_tool(const struct java_module *module, struct span class)
{
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++)
		if (span_is(class, tools[i].class) &&
		    has_clause(module, CLAUSE_PROVIDES, span_of(tools[i].service)))
			return true;
	return false;
}

bool services_is_tool(const struct java_module *module)
{
	FOR_EACH_CLAUSE (provides, &module->info, CLAUSE_PROVIDES)
		if (services_lead_to_tools(provides->name))
			return true;
	return false;
}

bool services_is_interpreter(const struct class_body *class)
{
	return class_list_has(class, class->interfaces, span_of(SCRIPT_ENGINES)) ||
	       text_any_of(INTERPRETERS, span_is, class->name);
}

static bool loads_by_name(const struct member_ref *member)
{
	return (span_is(member->owner, "java/lang/Class") && span_is(member->name, "forName")) ||
	       (span_is(member->owner, "java/io/ObjectInputStream") &&
		span_is(member->name, "<init>")) ||
	       (text_any_of("findClass findSystemClass loadClass", span_is, member->name) &&
		span_ends_with(member->descriptor, ")Ljava/lang/Class;"));
}

static int stop_at_loading(void *data, const struct member_ref *member)
{
	(void)data;
	return loads_by_name(member) ? -EEXIST : 0;
}

int services_loads_any_class(const struct class_data *class, const struct class_body *body)
{
	struct class_uses uses = { 0 };
	struct cause cause;
	int r;

	if (class_data_members(class, stop_at_loading, NULL) == 0)
		return 0;
	r = class_uses_read(&uses, &class->file, body, &cause);
	for (size_t i = 0; r == 0 && i < uses.count; i++)
		r = loads_by_name(&uses.items[i].member) && uses.items[i].constant.size == 0;
	free(uses.items);
	return r == -ENOMEM ? r : r != 0;
}

static bool changes(const struct java_module *module, const struct java_module *user,
		    struct span *service)
{
	*service = span_of("");
	for (size_t i = 0; i < ARRAY_SIZE(reflected); i++)
		if (span_is(user->info.name, reflected[i].user) &&
		    span_is(module->info.name, reflected[i].module))
			return true;
	FOR_EACH_CLAUSE (provides, &module->info, CLAUSE_PROVIDES) {
		*service = provides->name;
		if (has_clause(user, CLAUSE_USES, *service) && !span_is(*service, CONTENT_HANDLERS))
			return !services_is_tool(module) &&
			       !(module->info.resolution & RESOLUTION_INCUBATING);
	}
	return false;
}

static int bind_user(const struct module_set *observable, const struct java_module *user,
		     struct module_set *included, service_fn *visit, void *data)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < observable->count; i++) {
		struct java_module *module = observable->items[i];
		struct span service;

		if (module_set_find(included, module->info.name) ||
		    !changes(module, user, &service))
			continue;
		r = module_set_add(included, module);
		if (r >= 0)
			r = visit(data, module, user, service);
	}
	return r;
}

int services_bind(const struct module_set *observable, struct module_set *included,
		  service_fn *visit, void *data)
{
	size_t before;
	int r;

	do {
		r = resolve_closure(NULL, observable, BIND_NOTHING, included);
		before = included->count;
		for (size_t i = 0; r >= 0 && i < before; i++)
			r = bind_user(observable, included->items[i], included, visit, data);
	} while (r >= 0 && included->count > before);
	return r;
}

bool services_may_need_text(struct span text)
{
	static const char *const starts[] = { "java.",     "javax.",   "javafx.",   "jdk.",
					      "sun.",      "com.sun.", "org.w3c.",  "org.xml.",
					      "org.ietf.", "org.jcp.", "netscape.", JRT_SCHEME };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (span_starts_with(text, starts[i]))
			return !span_contains(text, ' ');
	return false;
}
