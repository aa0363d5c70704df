#include "cds/dump/locate.h"

#include "base/text.h"
#include "format/classfile.h"

#define PROGRAM "JvmdbLocate"
#define LOADER "jdk/internal/loader/BuiltinClassLoader"

enum {
	/* The last version of class files that needs no stack maps. */
	JAVA_5 = 49,
	PUBLIC = 0x1,
	PUBLIC_STATIC = 0x9,
};

enum opcode {
	ACONST_NULL = 0x01,
	ICONST_0 = 0x03,
	ILOAD_1 = 0x1b,
	ALOAD_0 = 0x2a,
	AALOAD = 0x32,
	ISTORE_1 = 0x3c,
	IINC = 0x84,
	IF_ICMPLT = 0xa1,
	GOTO = 0xa7,
	RETURN = 0xb1,
	GETSTATIC = 0xb2,
	INVOKEVIRTUAL = 0xb6,
	INVOKESTATIC = 0xb8,
	ARRAYLENGTH = 0xbe,
	CHECKCAST = 0xc0,
};

/* It has fewer than 256 constants. */
struct pool {
	struct buffer bytes;
	uint8_t count;
};

static uint8_t add_text(struct pool *pool, const char *text)
{
	buffer_append_byte(&pool->bytes, POOL_UTF8);
	buffer_append_be(&pool->bytes, strlen(text), 2);
	buffer_append(&pool->bytes, span_of(text));
	return ++pool->count;
}

/* SECOND is 0 for a constant that refers to only one other. */
static uint8_t add_reference(struct pool *pool, enum pool_tag tag, uint8_t first, uint8_t second)
{
	buffer_append_byte(&pool->bytes, tag);
	buffer_append_be(&pool->bytes, first, 2);
	if (second)
		buffer_append_be(&pool->bytes, second, 2);
	return ++pool->count;
}

static uint8_t add_class(struct pool *pool, const char *name)
{
	return add_reference(pool, POOL_CLASS, add_text(pool, name), 0);
}

static uint8_t add_member(struct pool *pool, const char *class, const char *name, const char *type)
{
	uint8_t owner = add_class(pool, class);
	uint8_t first = add_text(pool, name);
	uint8_t both = add_reference(pool, POOL_NAME_AND_TYPE, first, add_text(pool, type));

	return add_reference(pool, type[0] == '(' ? POOL_METHOD : POOL_FIELD, owner, both);
}

/* For each argument, main prints what the system's loader finds on its class path. */
static void append_main(struct pool *pool, struct buffer *out)
{
	uint8_t stream = add_member(pool, "java/lang/System", "out", "Ljava/io/PrintStream;");
	uint8_t print = add_member(pool, "java/io/PrintStream", "println", "(Ljava/lang/Object;)V");
	uint8_t loader = add_member(pool, "java/lang/ClassLoader", "getSystemClassLoader",
				    "()Ljava/lang/ClassLoader;");
	uint8_t builtin = add_class(pool, LOADER);
	uint8_t find = add_member(pool, LOADER, "findResource",
				  "(Ljava/lang/String;Ljava/lang/String;)Ljava/net/URL;");
	/* clang-format off */
	const uint8_t code[] = {
		ICONST_0, ISTORE_1,
		ILOAD_1, ALOAD_0, ARRAYLENGTH, IF_ICMPLT, 0, 4, RETURN,
		GETSTATIC, 0, stream,
		INVOKESTATIC, 0, loader, CHECKCAST, 0, builtin,
		ACONST_NULL, ALOAD_0, ILOAD_1, AALOAD, INVOKEVIRTUAL, 0, find,
		INVOKEVIRTUAL, 0, print,
		IINC, 1, 1, GOTO, 0xff, (uint8_t)-29,
	};
	/* clang-format on */

	buffer_append_be(out, PUBLIC_STATIC, 2);
	buffer_append_be(out, add_text(pool, "main"), 2);
	buffer_append_be(out, add_text(pool, "([Ljava/lang/String;)V"), 2);
	buffer_append_be(out, 1, 2); /* attributes */
	buffer_append_be(out, add_text(pool, "Code"), 2);
	buffer_append_be(out, 12 + sizeof(code), 4);
	buffer_append_be(out, 5, 2); /* the stack */
	buffer_append_be(out, 2, 2); /* variables */
	buffer_append_be(out, sizeof(code), 4);
	buffer_append(out, (struct span){ code, sizeof(code) });
	buffer_append_be(out, 0, 4); /* handlers and attributes */
}

/* It is assembled here, since jvmdb builds with no JDK and runs with no compiler. */
static int write_program(const struct dump_directory *dir)
{
	_cleanup_buffer_ struct buffer body = { 0 };
	_cleanup_buffer_ struct buffer file = { 0 };
	_cleanup_free_ char *path = NULL;
	struct pool pool = { 0 };

	buffer_append_be(&body, PUBLIC, 2);
	buffer_append_be(&body, add_class(&pool, PROGRAM), 2);
	buffer_append_be(&body, add_class(&pool, "java/lang/Object"), 2);
	buffer_append_be(&body, 0, 4); /* interfaces and fields */
	buffer_append_be(&body, 1, 2); /* methods */
	append_main(&pool, &body);
	buffer_append_be(&body, 0, 2); /* attributes */

	buffer_append_be(&file, 0xcafebabe, 4);
	buffer_append_be(&file, JAVA_5, 4);
	buffer_append_be(&file, pool.count + 1U, 2);
	buffer_append(&file, buffer_span(&pool.bytes));
	buffer_append(&file, buffer_span(&body));
	file.failed |= pool.bytes.failed || body.failed;
	buffer_release(&pool.bytes);
	return file.failed ? -ENOMEM
			   : dump_directory_write(dir, PROGRAM ".class", buffer_span(&file), &path);
}

/* On the boot class path, the program adds nothing to the application's, and nothing hides it. */
static int list_words(const struct dump_directory *dir, const struct strings *names,
		      struct strings *words)
{
	const struct app *app = dir->app;

	if (strings_take(words, text_format("-Xbootclasspath/a:%s", dir->directory.path)) < 0 ||
	    strings_add(words, "--add-exports=java.base/jdk.internal.loader=ALL-UNNAMED") < 0 ||
	    strings_add(words, "-XX:TieredStopAtLevel=1") < 0 ||
	    strings_take(words, text_format(CLASS_PATH_PROPERTY "%.*s",
					    (int)app->closure.text_length, app->class_path)) < 0 ||
	    (app->ext && strings_add(words, app->ext->agent_option) < 0) ||
	    strings_add(words, PROGRAM) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < names->count; i++)
		if (strings_take(words, text_format("%s.class", names->items[i])) < 0)
			return -ENOMEM;
	return 0;
}

int locate_classes(const struct dump_directory *dir, const struct strings *names,
		   struct strings *urls, struct cause *cause)
{
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_buffer_ struct buffer output = { 0 };
	struct span line;
	int r = write_program(dir);

	if (r >= 0)
		r = list_words(dir, names, &words);
	if (r < 0)
		return cause_errno(cause, r);
	r = dump_directory_ask(dir, (const char *const *)words.items, &output, cause);
	if (r < 0)
		return r;

	for (struct lines lines = lines_of(buffer_span(&output)); lines_next(&lines, &line);)
		if ((span_is(line, "null") || span_starts_with(line, "jar:") ||
		     span_starts_with(line, "file:")) &&
		    strings_take(urls, span_dup(line)) < 0)
			return -ENOMEM;
	if (urls->count != names->count)
		return cause_set(cause, -ECANCELED,
				 "java told of %zu classes, and was asked for %zu", urls->count,
				 names->count);
	return 0;
}
