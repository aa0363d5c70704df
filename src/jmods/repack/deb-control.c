#include "jmods/repack/deb-control.h"

#include <strings.h>

#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"
#include "jmods/module/launcher.h"

enum {
	CONTROL_MAX_SIZE = 64 << 20
};

/*
 * The wrapper is put in place by these, and is not shipped at the launcher's own path: dpkg would
 * delete the other package's launcher with it, on an upgrade to a package that was not repacked.
 * Either may be run again after an interruption.
 */
#define DIVERSION_START                                                                \
	"# Added by jvmdb jmods repack, for a launcher that another package has.\n(\n" \
	"\ttool=%s\n"                                                                  \
	"\thidden=${tool%%/*}/.${tool##*/} root=${DPKG_ROOT:-}\n"                      \
	"\twrapped() { grep -qsxF '" WRAPPER_MARK "' \"$root$tool\"; }\n"              \
	"\tdivert() { dpkg-divert --quiet --no-rename --divert \"$hidden.stock\" \"$1\" \"$tool\"; }\n"
#define DIVERSION_ADD                                                            \
	"\t[ -e \"$root$tool\" ] || exit 0\n"                                    \
	"\tdivert --add || exit\n"                                               \
	"\twrapped || ln -f \"$root$tool\" \"$root$hidden.stock\" ||\n"          \
	"\t\t[ \"$root$tool\" -ef \"$root$hidden.stock\" ] || exit\n"            \
	"\tcp -p \"$root$hidden" WRAPPER_SUFFIX                                  \
	"\" \"$root$hidden.new\" && mv -f \"$root$hidden.new\" \"$root$tool\"\n" \
	") || exit\n"
#define DIVERSION_REMOVE                                                           \
	"\t! wrapped || mv -f \"$root$hidden.stock\" \"$root$tool\" || exit\n"     \
	"\trm -f \"$root$hidden.stock\" \"$root$hidden.new\" && divert --remove\n" \
	") || exit\n"

struct update {
	struct tarball *control;
	const struct tarball *data;
	const struct deb_wrapping *wrapping;
};

/* TEXT stays empty if the package lacks the file. */
static int read_control_file(const struct tarball *control, const char *name, struct buffer *text)
{
	_cleanup_free_ char *path = path_join(control->tree, name);
	int r;

	if (!strings_search(&control->names, name))
		return 0;
	r = !path ? -ENOMEM : is_symlink(path) ? -EBADFD : file_load(path, CONTROL_MAX_SIZE, text);
	return r < 0 ? log_error(control->stream.ctx, r, "%s: %s: %s", control->stream.label, name,
				 error_text(r))
		     : 0;
}

static bool is_field(struct span text, const char *name)
{
	return text.size > strlen(name) && text.data[strlen(name)] == ':' &&
	       strncasecmp((const char *)text.data, name, strlen(name)) == 0;
}

/* Takes a field from REST, with its continuation lines and without its last newline. */
static struct span next_field(struct span *rest)
{
	struct span field = span_split(rest, '\n');

	while (span_starts_with(*rest, " ") || span_starts_with(*rest, "\t"))
		field.size += 1 + span_split(rest, '\n').size;
	return field;
}

static bool depends_on_jvmdb(struct span field)
{
	span_split(&field, ':');
	while (field.size > 0) {
		struct span relation = span_split(&field, ',');

		if (!span_contains(relation, '|') &&
		    span_is(span_trim(span_split(&relation, '(')), PACKAGE_NAME))
			return true;
	}
	return false;
}

static int update_control(const struct update *update)
{
	_cleanup_buffer_ struct buffer old = { 0 };
	_cleanup_buffer_ struct buffer new = { 0 };
	bool lacks_dependency = update->wrapping->needs_jvmdb;
	int r = read_control_file(update->control, "control", &old);

	if (r < 0 || old.size == 0)
		return r;
	for (struct span rest = span_trim(buffer_span(&old)); rest.size > 0;) {
		struct span field = next_field(&rest);

		if (is_field(field, "Installed-Size"))
			buffer_printf(&new, "Installed-Size: %ju",
				      (uintmax_t)update->data->kibibytes);
		else
			buffer_append(&new, field);
		if (lacks_dependency && is_field(field, "Depends")) {
			if (!depends_on_jvmdb(field))
				buffer_printf(&new, "%s " PACKAGE_NAME,
					      span_ends_with(span_trim(field), ":") ||
							      span_ends_with(span_trim(field), ",")
						      ? ""
						      : ",");
			lacks_dependency = false;
		}
		buffer_append_byte(&new, '\n');
	}
	if (lacks_dependency)
		buffer_append(&new, span_of("Depends: " PACKAGE_NAME "\n"));
	return tarball_write(update->control, "control", false, &new);
}

static int append_md5(const struct tarball *data, const char *name, struct buffer *out)
{
	_cleanup_free_ char *path = path_join(data->tree, name);
	_cleanup_mapping_ struct mapping file = { 0 };
	char digits[2 * sizeof(struct md5) + 1];
	struct md5 md5;
	int r = path ? mapping_open(path, &file) : -ENOMEM;

	if (r < 0 || strchr(name, '\n'))
		return log_errno(data->stream.ctx, r < 0 ? r : -EINVAL, path);
	md5 = md5_of(pieces_mapped(&file));
	hex_encode(HASH_SPAN(md5), digits);
	buffer_printf(out, "%s  %s\n", digits, name);
	return 0;
}

/* A package that lacks the file goes on lacking it. */
static int update_md5sums(const struct update *update)
{
	const size_t name_start = 2 * sizeof(struct md5) + 2;
	const struct tarball *data = update->data;
	_cleanup_buffer_ struct buffer old = { 0 };
	_cleanup_buffer_ struct buffer new = { 0 };
	int r = read_control_file(update->control, "md5sums", &old);

	if (r < 0 || !strings_search(&update->control->names, "md5sums"))
		return r;
	for (struct span rest = buffer_span(&old); rest.size > 0;) {
		struct span line = span_split(&rest, '\n');
		_cleanup_free_ char *path = span_dup(
			span_trim(span_slice(line, MIN(name_start, line.size), line.size)));
		_cleanup_free_ char *name = path ? tarball_name(path) : NULL;

		if (!name)
			return -ENOMEM;
		if (*name && !strings_search(&data->dropped, name) &&
		    !strings_search(&data->changed, name))
			buffer_printf(&new, "%.*s\n", SPAN_ARGS(line));
	}
	for (size_t i = 0; r >= 0 && i < data->changed.count; i++)
		r = append_md5(data, data->changed.items[i], &new);
	return r < 0 ? r : tarball_write(update->control, "md5sums", false, &new);
}

static bool starts_a_shell(struct span line)
{
	struct span program;

	if (!span_starts_with(line, "#!"))
		return false;
	line = span_trim(span_slice(line, 2, line.size));
	program = span_split(&line, ' ');
	return span_ends_with(program, "/sh") || span_ends_with(program, "/bash") ||
	       span_ends_with(program, "/dash");
}

/* Ours goes first, since the package's own part may end with exit. */
static int add_to_script(const struct update *update, const char *name, const char *commands)
{
	const struct strings *diverted = &update->wrapping->diverted;
	const struct stream *stream = &update->control->stream;
	_cleanup_buffer_ struct buffer old = { 0 };
	_cleanup_buffer_ struct buffer new = { 0 };
	struct span rest, first;
	int r = read_control_file(update->control, name, &old);

	if (r < 0)
		return r;
	rest = old.size > 0 ? buffer_span(&old) : span_of("#!/bin/sh\n");
	first = span_split(&rest, '\n');
	if (!starts_a_shell(first))
		return log_error(
			stream->ctx, -ENOEXEC,
			"%s: its %s is no shell script, so it cannot wrap /%s; repack the package that has that with --wrap first",
			stream->label, name, diverted->items[0]);

	buffer_printf(&new, "%.*s\n", SPAN_ARGS(first));
	for (size_t i = 0; i < diverted->count; i++) {
		_cleanup_buffer_ struct buffer word = { 0 };

		buffer_append_byte(&word, '/');
		shell_quote(&word, diverted->items[i]);
		buffer_printf(&new, DIVERSION_START "%s", buffer_text(&word), commands);
		new.failed |= word.failed;
	}
	buffer_append(&new, rest);
	return tarball_write(update->control, name, true, &new);
}

int deb_control_update(struct tarball *control, const struct tarball *data,
		       const struct deb_wrapping *wrapping)
{
	const struct update update = { control, data, wrapping };
	int r = update_control(&update);

	if (r < 0)
		return r;
	r = update_md5sums(&update);
	if (r < 0 || wrapping->diverted.count == 0)
		return r;
	r = add_to_script(&update, "postinst", DIVERSION_ADD);
	return r < 0 ? r : add_to_script(&update, "prerm", DIVERSION_REMOVE);
}
