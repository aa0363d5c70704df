/* The JDK modules that a program reaches without naming a class of theirs. */
#pragma once

#include "java/class-uses.h"

/* MODULE need not be in the JDK. WHY is a phrase such as "for charsets by name". */
typedef int service_fn(void *data, const char *module, const char *why);

/* Both call VISIT for each module that a JDK of that RELEASE would look for. */
int services_of_use(const struct class_use *use, unsigned release, service_fn *visit, void *data);
/* Whether the constant of USE can change what that gives. */
bool services_may_need_constant(const struct class_use *use);
/* For a string constant. */
int services_of_text(struct span text, service_fn *visit, void *data);
/* Whether that gives any module for TEXT, or TEXT may be the name of a class of some JDK. */
bool services_may_need_text(struct span text);
