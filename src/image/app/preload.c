#include "image/app/preload.h"

#include "base/path.h"
#include "base/text.h"
#include "format/class-body.h"
#include "format/class-writer.h"
#include "format/jmod.h"

#define STRING "Ljava/lang/String;"
#define MAIN_DESCRIPTOR "([" STRING ")V"
#define SUFFIX "$WithLibraries"

static int emit_load(struct class_writer *writer, const char *library)
{
	static const struct member calls[] = {
		{ OP_INVOKESTATIC, "java/lang/System", "getProperty", "(" STRING ")" STRING,
		  false },
		{ OP_INVOKEVIRTUAL, "java/lang/String", "concat", "(" STRING ")" STRING, false },
		{ OP_INVOKESTATIC, "java/lang/System", "load", "(" STRING ")V", false },
	};
	_cleanup_buffer_ struct buffer path = { 0 };

	buffer_append(&path, span_of("/lib/"));
	utf8_append_as_modified(&path, span_of(path_name(library)));
	emit_string(writer, span_of("java.home"));
	emit_member(writer, &calls[0]);
	emit_string(writer, buffer_span(&path));
	emit_member(writer, &calls[1]);
	emit_member(writer, &calls[2]);
	return buffer_status(&path);
}

/* It is in the package of the real one, which need not be public. */
int preload_write(const char *main_class, const struct strings *libraries, char **class,
		  struct buffer *jar)
{
	_cleanup_class_writer_ struct class_writer writer = { 0 };
	_cleanup_jmod_writer_ struct jmod_writer zip = { buffer_sink, jar, .is_jar = true };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_free_ char *real = class_name_internal(span_of(main_class));
	_cleanup_free_ char *name = real ? text_format("%s" SUFFIX, real) : NULL;
	_cleanup_free_ char *file = name ? text_format("%s.class", name) : NULL;
	int r = file ? 0 : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < libraries->count; i++)
		r = emit_load(&writer, libraries->items[i]);
	if (r < 0)
		return r;
	emit(&writer, OP_ALOAD_0);
	emit_member(&writer,
		    &(struct member){ OP_INVOKESTATIC, real, "main", MAIN_DESCRIPTOR, false });
	emit(&writer, OP_RETURN);
	class_writer_add_method(&writer, ACC_PUBLIC | ACC_STATIC, "main", MAIN_DESCRIPTOR);
	r = class_writer_end(&writer, name, NULL, &bytes);
	if (r < 0)
		return r;
	jmod_add_stored(&zip, file, buffer_span(&bytes));
	*class = text_format("%s" SUFFIX, main_class);
	return jmod_write_end(&zip) < 0 || !*class ? -ENOMEM : buffer_status(jar);
}
