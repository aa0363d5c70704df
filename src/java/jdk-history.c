#include "java/jdk-history.h"

#include "format/bytecode.h"

bool class_was_of_jdk(struct span name)
{
	static const char *const prefixes[] = {
		"java/",
		"jdk/",
		"sun/",
		"com/sun/awt/",
		"com/sun/corba/se/",
		"com/sun/image/codec/",
		"com/sun/istack/internal/",
		"com/sun/jarsigner/",
		"com/sun/java/browser/",
		"com/sun/java/swing/",
		"com/sun/java/util/jar/",
		"com/sun/javadoc/",
		"com/sun/net/ssl/",
		"com/sun/org/apache/bcel/internal/",
		"com/sun/org/apache/regexp/internal/",
		"com/sun/org/apache/xalan/internal/",
		"com/sun/org/apache/xerces/internal/",
		"com/sun/org/apache/xml/internal/",
		"com/sun/tools/doclets/",
		"com/sun/tools/internal/",
		"com/sun/tools/javac/",
		"com/sun/tools/javadoc/",
		"com/sun/tools/javah/",
		"com/sun/xml/internal/",
		"javax/activation/",
		"javax/activity/",
		"javax/jws/",
		"javax/rmi/",
		"javax/xml/bind/",
		"javax/xml/soap/",
		"javax/xml/ws/",
		"org/omg/",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (span_starts_with(name, prefixes[i]))
			return true;
	return false;
}

/* Such a method makes an exception, perhaps with a message, and throws it. */
bool method_is_retired(const struct classfile *class, const struct class_member *method,
		       struct span *thrown)
{
	struct instruction instruction;
	struct cursor cursor;
	struct code code;

	if (method->code.size == 0 || !code_read(&code, class, method->code))
		return false;
	cursor = cursor_be(code.instructions);
	if (!instruction_next(&cursor, &instruction) || instruction.opcode != OP_NEW)
		return false;
	*thrown = classfile_named(class, instruction.operand, POOL_CLASS);
	while (instruction_next(&cursor, &instruction))
		if (instruction.opcode != OP_DUP && instruction.opcode != OP_LDC &&
		    instruction.opcode != OP_LDC_W && instruction.opcode != OP_INVOKESPECIAL)
			return instruction.opcode == OP_ATHROW;
	return false;
}
