/*
 * The JDK modules that a program reaches without naming a class of theirs. Bytecode cannot tell
 * which of them a run needs: printf needs a locale, and a parser whatever charset its input names.
 * So they follow from the descriptors of the modules that are there.
 */
#pragma once

#include "format/class-body.h"
#include "java/class-data.h"
#include "java/module-set.h"

#define JRT_SCHEME "jrt:"

/* MODULE changes what USER does. SERVICE is the one that it provides, or is empty. */
typedef int service_fn(void *data, const struct java_module *module, const struct java_module *user,
		       struct span service);

/*
 * Adds to INCLUDED each module of OBSERVABLE that can change what an included one does, with all
 * that it requires, and calls VISIT for it. The development tools are left out.
 */
int services_bind(const struct module_set *observable, struct module_set *included,
		  service_fn *visit, void *data);
/* Whether a program can get at tools only through CLASS. */
bool services_lead_to_tools(struct span class);
/* Whether MODULE has a tool that such a CLASS would find. */
bool services_has_tool(const struct java_module *module, struct span class);
bool services_is_tool(const struct java_module *module);
/* Gives 1 if CLASS loads another whose name is no constant, and so may come from its input. */
int services_loads_any_class(const struct class_data *class, const struct class_body *body);
/* Whether CLASS belongs to a language whose scripts can name any class of the JDK. */
bool services_is_interpreter(const struct class_body *class);
/* Whether TEXT may be the name of a class of some JDK, or the URL of its classes. */
bool services_may_need_text(struct span text);
