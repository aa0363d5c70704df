#include "java/class-data.h"

int class_data_body(const struct class_data *class, struct class_body *body, struct cause *cause)
{
	return class->stored.skeleton ? skeleton_class_body(&class->stored, body, cause)
				      : class_body_read(body, &class->file, cause);
}

int class_data_uses(const struct class_data *class, const struct class_body *body,
		    struct class_uses *uses, struct cause *cause)
{
	return class->stored.skeleton ? skeleton_class_uses(&class->stored, uses, cause)
				      : class_uses_read(uses, &class->file, body, cause);
}

int class_data_refs(const struct class_data *class, enum name_role last, class_ref_fn *visit,
		    void *data, struct cause *cause)
{
	int r;

	if (class->stored.skeleton)
		return skeleton_class_names(&class->stored, NAME_CONSTANT, last, visit, data);
	if (last == NAME_CONSTANT)
		return class_refs_constants(&class->file, visit, data);
	r = class_refs(&class->file, visit, data, cause);
	return r < 0 || last < NAME_GENERIC
		       ? r
		       : class_refs_signatures(&class->file, visit, data, cause);
}

int class_data_parents(const struct class_data *class, class_ref_fn *visit, void *data)
{
	_cleanup_strings_ struct strings parents = { 0 };
	int r = 0;

	if (class->stored.skeleton)
		return skeleton_class_parents(&class->stored, visit, data);
	if (classfile_parents(&class->file, &parents) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < parents.count; i++)
		r = visit(data, span_of(parents.items[i]));
	return r;
}

int class_data_members(const struct class_data *class, member_ref_fn *visit, void *data)
{
	int r = class->stored.skeleton ? skeleton_class_members(&class->stored, visit, data) : 0;

	for (uint16_t i = 1; r >= 0 && i < class->file.pool_count; i++) {
		if (classfile_is_member(&class->file, i)) {
			const struct member_ref member = classfile_member(&class->file, i);

			r = visit(data, &member);
		}
	}
	return r;
}

int class_data_texts(const struct class_data *class, class_ref_fn *visit, void *data)
{
	int r = class->stored.skeleton
			? skeleton_class_names(&class->stored, NAME_TEXT, NAME_TEXT, visit, data)
			: 0;

	for (uint16_t i = 1; r >= 0 && i < class->file.pool_count; i++)
		if (classfile_tag(&class->file, i) == POOL_STRING)
			r = visit(data, classfile_named(&class->file, i, POOL_STRING));
	return r;
}
