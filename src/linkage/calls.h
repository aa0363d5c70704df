/* The methods that code calls, and the services that it asks for, each as a hash. */
#pragma once

#include "linkage/findings.h"
#include "linkage/subject.h"

/* Of a method and the class that it is called on. Two may be equal once in 2^64. */
uint64_t call_key(const struct member_ref *method);
/* What stands for asking ServiceLoader for the providers of SERVICE. */
struct member_ref service_call(struct span service);

/* These add to KEYS, with some repeats, and give 0 or -ENOMEM. A damaged class calls nothing. */
int calls_add(struct call_keys *keys, const struct member_ref *method);
int calls_of_subject(const struct subject *subject, struct call_keys *keys);
int calls_of_module(const struct jimage *image, const struct jimage_module *module,
		    struct call_keys *keys);
