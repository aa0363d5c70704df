#include "format/module-info.h"

#include "format/classfile.h"

enum {
	REQUIRES_STATIC = 0x40
};

static struct span read_module(const struct classfile *class, struct cursor *cursor)
{
	return classfile_named(class, cursor_u16(cursor), POOL_MODULE);
}

static int read_needs(struct module_info *info, const struct classfile *class,
		      struct cursor *cursor)
{
	info->name = read_module(class, cursor);
	cursor_take(cursor, 4); /* flags and version */
	for (size_t count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		struct span name = read_module(class, cursor);
		uint16_t flags = cursor_u16(cursor);
		struct span *need;

		cursor_take(cursor, 2); /* version */
		if (flags & REQUIRES_STATIC)
			continue;
		need = ARRAY_ADD(&info->needs);
		if (!need)
			return -ENOMEM;
		*need = name;
	}
	return 0;
}

/* QUALIFIED says that flags and a list of modules follow each, as they do an export. */
static int read_packages(struct module_info *info, const struct classfile *class,
			 struct cursor *cursor, bool qualified)
{
	for (size_t count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		struct module_package *package = ARRAY_ADD(&info->packages);

		if (!package)
			return -ENOMEM;
		package->name = classfile_named(class, cursor_u16(cursor), POOL_PACKAGE);
		if (qualified) {
			cursor_u16(cursor);
			package->exported = cursor_take(cursor, 2U * cursor_u16(cursor)).size == 0;
		}
	}
	return 0;
}

static int read_hashes(struct module_info *info, const struct classfile *class,
		       struct cursor *cursor)
{
	cursor_take(cursor, 2); /* algorithm */
	for (size_t count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		struct module_hash *hash = ARRAY_ADD(&info->hashes);

		if (!hash)
			return -ENOMEM;
		hash->module = read_module(class, cursor);
		hash->hash = cursor_take(cursor, cursor_u16(cursor));
	}
	return 0;
}

int module_info_parse(struct module_info *info, struct span bytes, struct cause *cause)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	struct cursor cursor = cursor_be(bytes);
	int r = classfile_open(&class, bytes, cause);

	if (r < 0)
		return r;

	/* Past the flags, two classes, and the empty lists of interfaces, fields and methods. */
	cursor_seek(&cursor, class.body + 12);
	for (size_t count = cursor_u16(&cursor); count > 0 && !cursor.overrun; count--) {
		struct span name = classfile_text(&class, cursor_u16(&cursor));
		struct cursor attribute = cursor_be(cursor_take(&cursor, cursor_u32(&cursor)));

		if (span_is(name, "Module"))
			r = read_needs(info, &class, &attribute) < 0
				    ? -ENOMEM
				    : read_packages(info, &class, &attribute, true);
		else if (span_is(name, "ModulePackages"))
			r = read_packages(info, &class, &attribute, false);
		else if (span_is(name, "ModuleHashes"))
			r = read_hashes(info, &class, &attribute);
		if (r < 0)
			return r;
		cursor.overrun |= attribute.overrun;
	}
	if (cursor.overrun || info->name.size == 0)
		return cause_set(cause, -EBADMSG, MODULE_INFO " is truncated or corrupt");
	return 0;
}

void module_info_release(struct module_info *info)
{
	free(info->needs.items);
	free(info->hashes.items);
	free(info->packages.items);
	*info = (struct module_info){ 0 };
}
