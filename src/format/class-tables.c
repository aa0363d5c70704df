#include "format/class-tables.h"

#include "format/bytecode.h"
#include "format/class-body.h"

/* A statement runs from the load of a Map to the next call of an interface's method. */
struct statement {
	struct table_row row;
	bool has_key;
};

static int take_text(struct statement *statement, struct span text, struct table_rows *rows)
{
	struct table_row *row;

	if (!statement->has_key) {
		statement->row.key = text;
		statement->has_key = true;
		return 0;
	}
	row = ARRAY_ADD(rows);
	if (!row)
		return -ENOMEM;
	*row = statement->row;
	row->value = text;
	return 0;
}

static int follow(const struct classfile *class, const struct instruction *instruction,
		  struct statement *statement, struct table_rows *rows)
{
	bool is_open = statement->row.table.size > 0;
	struct member_ref field;

	switch (instruction->opcode) {
	case OP_GETSTATIC:
		field = classfile_member(class, instruction->operand);
		if (span_is(field.descriptor, "Ljava/util/Map;")) {
			*statement = (struct statement){ .row.table = field.name };
			return 0;
		}
		if (!is_open)
			return 0;
		return span_is(field.name, "ROOT") ? take_text(statement, span_of(""), rows)
						   : -EBADMSG;
	case OP_LDC:
	case OP_LDC_W:
		if (!is_open || classfile_tag(class, instruction->operand) != POOL_STRING)
			return 0;
		return take_text(statement,
				 classfile_named(class, instruction->operand, POOL_STRING), rows);
	case OP_INVOKEINTERFACE:
		*statement = (struct statement){ 0 };
		return 0;
	default:
		return 0;
	}
}

int class_tables_read(struct span bytes, struct table_rows *rows, struct cause *cause)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	_cleanup_class_body_ struct class_body body = { 0 };
	const struct class_member *initialiser;
	struct statement statement = { 0 };
	struct instruction instruction;
	struct cursor cursor;
	struct code code;
	int r = classfile_open(&class, bytes, cause);

	if (r >= 0)
		r = class_body_read(&body, &class, cause);
	if (r < 0)
		return r;
	initialiser = class_body_find(&body, span_of("<clinit>"), span_of("()V"));
	if (!initialiser)
		return 0;
	if (initialiser->code.size == 0 || !code_read(&code, &class, initialiser->code))
		return classfile_corrupt(cause);
	cursor = cursor_be(code.instructions);
	while (r >= 0 && instruction_next(&cursor, &instruction))
		r = follow(&class, &instruction, &statement, rows);
	if (r == -EBADMSG)
		return cause_set(cause, r, "%.*s holds more than strings",
				 SPAN_ARGS(statement.row.table));
	return r >= 0 && cursor.overrun ? classfile_corrupt(cause) : r;
}
