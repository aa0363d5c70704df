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

struct call_reader {
	struct call_keys *keys;
	bool loads_services;           /* the class that is being read */
	uint64_t recent[RECENT_COUNT]; /* it spares most of the repeats */
};

static int add_call(struct call_reader *reader, const struct member_ref *method)
{
	uint64_t key = call_key(method);
	uint64_t *added;

	if (reader->recent[key % RECENT_COUNT] == key)
		return 0;
	added = ARRAY_ADD(reader->keys);
	if (added)
		*added = reader->recent[key % RECENT_COUNT] = key;
	return added ? 0 : -ENOMEM;
}

static int add_if_method(void *data, const struct member_ref *member)
{
	struct call_reader *reader = data;

	reader->loads_services |= span_is(member->owner, "java/util/ServiceLoader");
	return is_method(member->descriptor) && !span_starts_with(member->name, "<")
		       ? add_call(reader, member)
		       : 0;
}

static int add_service(void *reader, struct span name)
{
	const struct member_ref load = service_call(name);

	return add_call(reader, &load);
}

/* A class that uses ServiceLoader may ask it for any class that it names. */
static int add_calls(struct call_reader *reader, const struct class_data *class)
{
	struct cause cause;
	int r;

	reader->loads_services = false;
	r = class_data_members(class, add_if_method, reader);
	return r < 0 || !reader->loads_services
		       ? r
		       : class_data_refs(class, NAME_CONSTANT, add_service, reader, &cause);
}

int calls_of_subject(const struct subject *subject, struct call_keys *keys)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct call_reader reader = { .keys = keys };
	struct cause cause;

	for (size_t i = 0; i < subject->classes.count; i++) {
		const struct subject_class *class = &subject->classes.items[i];
		const struct parsed_class *parsed = class->entry->parsed;
		_cleanup_class_data_ struct class_data own = { 0 };
		int r = parsed ? 0
			       : code_source_open_class(class->part, &class->entry->stored, &bytes,
							&own, &cause);

		if (r >= 0 && !(parsed && parsed->damage))
			r = add_calls(&reader, parsed ? &parsed->data : &own);
		if (r == -ENOMEM)
			return r;
	}
	return 0;
}

int calls_of_module(const struct jimage *image, const struct jimage_module *module,
		    struct call_keys *keys)
{
	_cleanup_buffer_ struct buffer scratch = { 0 };
	struct call_reader reader = { .keys = keys };

	for (size_t i = 0; i < module->count; i++) {
		_cleanup_class_data_ struct class_data class = { 0 };
		struct cause cause;
		struct span bytes;
		int r = ends_with(module->items[i].name, ".class")
				? jimage_read(image, &module->items[i], &scratch, &bytes, &cause)
				: -ENOENT;

		if (r >= 0)
			r = classfile_open(&class.file, bytes, &cause);
		if (r == -ENOMEM || (r >= 0 && add_calls(&reader, &class) < 0))
			return -ENOMEM;
	}
	return 0;
}
