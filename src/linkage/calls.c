#include "linkage/calls.h"

#include "base/text.h"

enum {
	RECENT_COUNT = 4096
};

uint64_t call_key(const struct member_ref *method)
{
	return (span_hash(method->owner) * 31 + span_hash(method->name)) * 31 +
	       span_hash(method->descriptor);
}

struct member_ref service_call(struct span service)
{
	return (struct member_ref){ service, span_of("<service>"), span_of("") };
}

int calls_add(struct call_keys *keys, const struct member_ref *method)
{
	uint64_t *key = ARRAY_ADD(keys);

	if (key)
		*key = call_key(method);
	return key ? 0 : -ENOMEM;
}

/* RECENT spares most of the repeats. */
static int add_call(struct call_keys *keys, struct member_ref method, uint64_t *recent)
{
	uint64_t key = call_key(&method);
	uint64_t *added;

	if (recent[key % RECENT_COUNT] == key)
		return 0;
	added = ARRAY_ADD(keys);
	if (added)
		*added = recent[key % RECENT_COUNT] = key;
	return added ? 0 : -ENOMEM;
}

/* A class that uses ServiceLoader may ask it for any class that it names. */
static int add_calls(struct call_keys *keys, const struct classfile *class, uint64_t *recent)
{
	bool loads_services = false;
	int r = 0;

	for (uint16_t i = 1; r >= 0 && i < class->pool_count; i++) {
		uint8_t tag = classfile_tag(class, i);
		struct member_ref method;

		if (tag != POOL_METHOD && tag != POOL_INTERFACE_METHOD)
			continue;
		method = classfile_member(class, i);
		loads_services |= span_is(method.owner, "java/util/ServiceLoader");
		if (!span_starts_with(method.name, "<"))
			r = add_call(keys, method, recent);
	}
	for (uint16_t i = 1; r >= 0 && loads_services && i < class->pool_count; i++)
		if (classfile_tag(class, i) == POOL_CLASS)
			r = add_call(keys, service_call(classfile_named(class, i, POOL_CLASS)),
				     recent);
	return r;
}

static int add_calls_of(struct call_keys *keys, struct span bytes, uint64_t *recent)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	struct cause cause;
	int r = classfile_open(&class, bytes, &cause);

	return r < 0 ? (r == -ENOMEM ? r : 0) : add_calls(keys, &class, recent);
}

int calls_of_subject(const struct subject *subject, struct call_keys *keys)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	uint64_t recent[RECENT_COUNT] = { 0 };
	struct cause cause;

	for (size_t i = 0; i < subject->classes.count; i++) {
		const struct subject_class *class = &subject->classes.items[i];
		const struct parsed_class *parsed = class->entry->parsed;
		int r = parsed ? 0
			       : code_source_read(class->part, &class->entry->stored, &bytes,
						  &cause);

		if (r >= 0 && !parsed)
			r = add_calls_of(keys, buffer_span(&bytes), recent);
		else if (parsed && !parsed->damage)
			r = add_calls(keys, &parsed->file, recent);
		if (r == -ENOMEM)
			return r;
	}
	return 0;
}

int calls_of_module(const struct jimage *image, const struct jimage_module *module,
		    struct call_keys *keys)
{
	_cleanup_buffer_ struct buffer scratch = { 0 };
	uint64_t recent[RECENT_COUNT] = { 0 };

	for (size_t i = 0; i < module->count; i++) {
		struct cause cause;
		struct span bytes;
		int r = ends_with(module->items[i].name, ".class")
				? jimage_read(image, &module->items[i], &scratch, &bytes, &cause)
				: -ENOENT;

		if (r == -ENOMEM || (r >= 0 && add_calls_of(keys, bytes, recent) < 0))
			return -ENOMEM;
	}
	return 0;
}
