#include "link/stock/command.h"

#include "base/path.h"
#include "base/text.h"
#include "jmods/packaged.h"
#include "jmods/wrap.h"

static int add_arguments(struct link *link)
{
	bool edited = link->args.edited && !link->args.unread;
	const struct strings *words = edited ? &link->args.words : link->request->arguments;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < words->count; i++) {
		const char *escape = edited && words->items[i][0] == '@' ? "@" : "";

		r = strings_take(&link->argv, text_format("%s%s", escape, words->items[i]));
	}
	return r;
}

/* From JDK 22, jlink takes whatever is under its own home to be for its own platform. */
static int add_target(struct link *link)
{
	const char *path = link_args_module_path(&link->args);
	int r = strings_take(&link->argv, text_format("--module-path=%s%s%s", path,
						      *path ? ":" : "", link->jmods));

	if (link->args.unread)
		return log_error(link->ctx, -EINVAL, "%s: cannot be read, which --target needs",
				 link->args.unread);
	if (r < 0 || link->args.has_endian)
		return r;
	return strings_add(&link->argv,
			   link->install.image.big_endian ? "--endian=big" : "--endian=little");
}

/* A link is over in seconds, before the optimising compiler or a concurrent collector pays. */
static int add_vm_flags(struct link *link)
{
	static const char *const variables[] = { "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS" };
	int r;

	if (link->args.tunes_vm || link->args.unread)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *value = getenv(variables[i]);

		if (value && may_tune_vm(span_of(value)))
			return 0;
	}
	r = strings_add(&link->argv, "-J-XX:+UseSerialGC");
	return r < 0 || link->args.shares_strings
		       ? r
		       : strings_add(&link->argv, "-J-XX:TieredStopAtLevel=1");
}

int link_build_command(struct link *link)
{
	const struct launcher *launcher = &launchers[link->request->tool];
	int r = strings_take(&link->argv, stock_launcher_path(link->home, launcher));

	if (r < 0)
		return r;
	if (access(link->argv.items[0], X_OK) < 0)
		return log_errno(link->ctx, last_error(), link->argv.items[0]);
	r = add_vm_flags(link);
	if (r < 0)
		return r;
	if (link->java_home && !link->request->target)
		r = strings_take(&link->argv, text_format("-J-Djava.home=%s", link->java_home));
	if (r < 0)
		return r;
	r = add_arguments(link);
	return r >= 0 && link->jmods && link->request->target ? add_target(link) : r;
}

/* jlink --verbose has a line "MODULE URL" for each, and the URL of a rebuilt one is soon void. */
static int mark_rebuilt(const struct link *link, struct span text, struct buffer *output)
{
	while (text.size > 0) {
		struct span line = span_split(&text, '\n');
		struct span url = line;
		_cleanup_free_ char *name = span_dup(span_split(&url, ' '));
		_cleanup_free_ char *end = name ? text_format("/%s/jmods/%s" JMOD_SUFFIX,
							      path_name(link->scratch.path), name)
						: NULL;

		if (!end)
			return -ENOMEM;
		if (span_ends_with(url, end) && jimage_module(&link->install.image, name))
			buffer_printf(output, "%s jrt:/%s (jmod-less)", name, name);
		else
			buffer_append(output, line);
		buffer_append_byte(output, '\n');
	}
	return buffer_status(output);
}

int link_run_tool(struct link *link, struct buffer *output)
{
	_cleanup_buffer_ struct buffer raw = { 0 };
	bool edit =
		link->scratch.path && link->args.verbose && link->request->tool == LAUNCHER_JLINK;
	int status = scratch_run(&link->scratch, link->argv.items, edit ? &raw : NULL);

	if (status < 0)
		return log_errno(link->ctx, status, link->argv.items[0]);
	return mark_rebuilt(link, buffer_span(&raw), output) < 0 ? -ENOMEM : status;
}
