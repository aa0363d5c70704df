#include "link/native/descriptor-code.h"

#include "format/class-body.h"
#include "java/module-names.h"

static const struct {
	const char *class;
	const char *modifier;      /* the enum of its flags */
	const char *modifier_type; /* as a field's descriptor */
	enum boot_member plain;
	enum boot_member longer; /* with a version or with operands */
	enum boot_member setter;
} kinds[CLAUSE_KINDS] = {
#define CLASSES(kind) \
	DESCRIPTOR "$" kind, DESCRIPTOR "$" kind "$Modifier", TYPE(DESCRIPTOR "$" kind "$Modifier")
	[CLAUSE_REQUIRES] = { CLASSES("Requires"), NEW_REQUIRES, NEW_VERSIONED_REQUIRES,
			      BUILDER_REQUIRES },
	[CLAUSE_EXPORTS] = { CLASSES("Exports"), NEW_EXPORTS, NEW_QUALIFIED_EXPORTS,
			     BUILDER_EXPORTS },
	[CLAUSE_OPENS] = { CLASSES("Opens"), NEW_OPENS, NEW_QUALIFIED_OPENS, BUILDER_OPENS },
	[CLAUSE_USES] = { OBJECT_CLASS, .setter = BUILDER_USES },
	[CLAUSE_PROVIDES] = { DESCRIPTOR "$Provides", .longer = NEW_PROVIDES, BUILDER_PROVIDES },
#undef CLASSES
};

void emit_call(struct class_writer *writer, enum boot_member member)
{
	emit_member(writer, &boot_members[member]);
}

void emit_new(struct class_writer *writer, const char *class)
{
	emit_class(writer, OP_NEW, class);
	emit(writer, OP_DUP);
}

void emit_name(struct class_writer *writer, struct span name)
{
	_cleanup_buffer_ struct buffer dotted = { 0 };

	class_name_append(&dotted, name);
	if (dotted.failed)
		writer->error = -ENOMEM;
	emit_string(writer, buffer_span(&dotted));
}

static void emit_name_array(struct class_writer *writer, const struct spans *names)
{
	emit_array(writer, OBJECT_CLASS, names->count);
	for (size_t i = 0; i < names->count; i++) {
		emit_element(writer, i);
		emit_name(writer, names->items[i]);
		emit(writer, OP_AASTORE);
	}
}

void emit_name_set(struct class_writer *writer, const struct spans *names)
{
	if (names->count > 2)
		emit_name_array(writer, names);
	for (size_t i = 0; names->count <= 2 && i < names->count; i++)
		emit_name(writer, names->items[i]);
	emit_call(writer, SET_OF_0 + (unsigned)MIN(names->count, 3));
}

static void emit_modifiers(struct class_writer *writer, enum clause_kind kind, unsigned flags)
{
	static const struct {
		enum module_flag flag;
		const char *name;
	} modifiers[] = {
		{ REQUIRES_TRANSITIVE, "TRANSITIVE" },
		{ REQUIRES_STATIC, "STATIC" },
		{ MODULE_SYNTHETIC, "SYNTHETIC" },
		{ MODULE_MANDATED, "MANDATED" },
	};
	unsigned count;

	flags &= MODULE_SYNTHETIC | MODULE_MANDATED |
		 (kind == CLAUSE_REQUIRES ? REQUIRES_TRANSITIVE | REQUIRES_STATIC : 0U);
	count = (unsigned)__builtin_popcount(flags);
	if (count > 2)
		emit_array(writer, OBJECT_CLASS, count);
	for (size_t i = 0, done = 0; i < ARRAY_SIZE(modifiers); i++) {
		if (!(flags & modifiers[i].flag))
			continue;
		if (count > 2)
			emit_element(writer, done++);
		emit_member(writer,
			    &(struct member){ OP_GETSTATIC, kinds[kind].modifier, modifiers[i].name,
					      kinds[kind].modifier_type, false });
		if (count > 2)
			emit(writer, OP_AASTORE);
	}
	emit_call(writer, SET_OF_0 + MIN(count, 3));
}

static void emit_clause(struct class_writer *writer, enum clause_kind kind,
			const struct module_clause *clause)
{
	bool has_version = module_version_valid(clause->version);
	bool is_longer = has_version || clause->operands.count > 0 || kind == CLAUSE_PROVIDES;

	if (kinds[kind].modifier)
		emit_modifiers(writer, kind, clause->flags);
	emit_name(writer, clause->name);
	if (kind == CLAUSE_USES)
		return;
	if (has_version) {
		emit_string(writer, clause->version);
	} else if (kind == CLAUSE_PROVIDES) {
		emit_name_array(writer, &clause->operands);
		emit_call(writer, LIST_OF_ARRAY);
	} else if (is_longer) {
		emit_name_set(writer, &clause->operands);
	}
	emit_call(writer, is_longer ? kinds[kind].longer : kinds[kind].plain);
}

void emit_descriptor(struct class_writer *writer, const struct java_module *module)
{
	static const struct {
		enum module_flag flag;
		enum boot_member setter;
	} modifiers[] = {
		{ MODULE_OPEN, BUILDER_OPEN },
		{ MODULE_SYNTHETIC, BUILDER_SYNTHETIC },
		{ MODULE_MANDATED, BUILDER_MANDATED },
	};
	const struct module_info *info = &module->info;

	emit_new(writer, boot_members[BUILDER_NEW].owner);
	emit_string(writer, info->name);
	emit_call(writer, BUILDER_NEW);
	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++) {
		if (!(info->flags & modifiers[i].flag))
			continue;
		emit_int(writer, true);
		emit_call(writer, modifiers[i].setter);
	}
	for (enum clause_kind kind = 0; kind < CLAUSE_KINDS; kind++) {
		const struct module_clauses *clauses = &info->clauses[kind];

		if (clauses->count == 0)
			continue;
		emit_array(writer, kinds[kind].class, clauses->count);
		for (size_t i = 0; i < clauses->count; i++) {
			emit_element(writer, i);
			emit_clause(writer, kind, &clauses->items[i]);
			emit(writer, OP_AASTORE);
		}
		if (kind == CLAUSE_USES)
			emit_call(writer, SET_OF_ARRAY);
		emit_call(writer, kinds[kind].setter);
	}
	emit_name_set(writer, &module->packages);
	emit_call(writer, BUILDER_PACKAGES);
	if (module_version_valid(info->version)) {
		emit_string(writer, info->version);
		emit_call(writer, BUILDER_VERSION);
	}
	if (info->main_class.size > 0) {
		emit_name(writer, info->main_class);
		emit_call(writer, BUILDER_MAIN_CLASS);
	}
	/* A hash code of 0 is worked out when it is first asked for. */
	emit_int(writer, 0);
	emit_call(writer, BUILDER_BUILD);
}

void emit_hashes(struct class_writer *writer, const struct module_info *info)
{
	emit_new(writer, boot_members[HASHES_NEW].owner);
	emit_string(writer, info->hash_algorithm);
	emit_int(writer, (int16_t)MIN(2 * info->hashes.count, INT16_MAX));
	emit_call(writer, HASHES_NEW);
	for (size_t i = 0; i < info->hashes.count; i++) {
		emit_string(writer, info->hashes.items[i].module);
		emit_bytes(writer, info->hashes.items[i].hash);
		emit_call(writer, HASHES_ADD);
	}
	emit_call(writer, HASHES_BUILD);
}
