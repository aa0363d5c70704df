#include "launch/helper.h"

#include "base/output.h"
#include "base/text.h"
#include "java/vm-options.h"
#include "launch/cds.h"
#include "launch/ext.h"
#include "launch/reply.h"

static int read_options(struct strings *options)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	uint8_t block[1 << 14];
	ssize_t got;

	while ((got = read(STDIN_FILENO, block, sizeof(block))) > 0)
		buffer_append(&text, (struct span){ block, (size_t)got });
	if (got < 0)
		return last_error();
	for (struct span rest = buffer_span(&text); rest.size > 0;)
		if (strings_take(options, span_dup(span_split(&rest, '\0'))) < 0)
			return -ENOMEM;
	return buffer_status(&text);
}

/* HotSpot reads the variable by itself, and would refuse the option there too. */
static int take_from_variable(const char *name, char **path, struct buffer *reply)
{
	_cleanup_strings_ struct strings options = { 0 };
	_cleanup_buffer_ struct buffer value = { 0 };
	_cleanup_free_ char *assignment = NULL;
	_cleanup_free_ char *found = NULL;
	struct cause cause;
	int r = vm_options_of_variable(name, &options, &cause);

	if (r >= 0)
		r = ext_take(&options, &found);
	if (r < 0 || !found)
		return r == -ENOMEM ? r : 0;

	for (size_t i = 0; i < options.count; i++)
		vm_options_quote(&value, options.items[i]);
	assignment = text_format("%s=%s", name, buffer_text(&value));
	if (!assignment || value.failed)
		return -ENOMEM;
	reply_add(reply, REPLY_VARIABLE, assignment);
	free(*path);
	*path = TAKE_PTR(found);
	return 0;
}

/* Sets *PATH to the value of -Djava.ext.dirs that counts, if any source has the option. */
static int take_ext_dirs(struct strings *options, char **path, struct buffer *reply)
{
	if (take_from_variable(FIRST_VARIABLE, path, reply) < 0 || ext_take(options, path) < 0)
		return -ENOMEM;
	return take_from_variable(LAST_VARIABLE, path, reply);
}

/* WHY_NO_JDK says why LAUNCH has none, if so. */
static int decide(const struct context *ctx, struct cds_launch launch,
		  const struct cause *why_no_jdk, struct strings *options, struct buffer *reply)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_ext_jars_ struct ext_jars ext = { 0 };
	_cleanup_free_ char *ext_dirs = NULL;
	struct cause cause;
	int parsed, r;

	if (take_ext_dirs(options, &ext_dirs, reply) < 0)
		return -ENOMEM;
	parsed = java_command_of_vm(options, &command, &cause);
	if (parsed == -ENOMEM)
		return parsed;
	launch.command = &command;
	launch.ext = ext_dirs && *ext_dirs ? &ext : NULL;
	r = launch.ext ? ext_apply(ctx, ext_dirs, &command, options, &ext) : 0;
	if (r < 0)
		return r;

	if (parsed < 0 || !launch.jdk->home)
		cds_decline(ctx, &launch, parsed < 0 ? cause.text : why_no_jdk->text);
	else if (launch.ext && !ext.agent_option)
		cds_decline(ctx, &launch, "an archive could hide a class of java.ext.dirs");
	else
		cds_apply(ctx, &launch, reply);
	return 0;
}

/* A guest says nothing unless it is asked to. */
static void take_stderr(int errors, bool guest)
{
	if (errors <= STDERR_FILENO)
		return;
	if (!guest || cds_is_verbose())
		dup2(errors, STDERR_FILENO);
	close(errors);
}

static int number_at(const struct strings *arguments, enum helper_argument index)
{
	return (int)strtol(arguments->items[index], NULL, 10);
}

int launch_helper(const struct context *ctx, const struct strings *arguments)
{
	_cleanup_strings_ struct strings options = { 0 };
	_cleanup_buffer_ struct buffer reply = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	struct output output = { .fd = STDIN_FILENO };
	struct cds_launch launch = { &jdk, .jvm = { getppid(), STDOUT_FILENO, -1 } };
	struct cause why_no_jdk = { "out of memory" };
	int r;

	/* A library of another release gets no reply, and java then starts as it is. */
	if (arguments->count != ARGUMENT_COUNT ||
	    !streq(arguments->items[ARGUMENT_VERSION], PROTOCOL_VERSION))
		return 0;
	launch.guest = streq(arguments->items[ARGUMENT_ROLE], GUEST);
	launch.jvm.layer_in_jvm = number_at(arguments, ARGUMENT_LAYER);
	take_stderr(number_at(arguments, ARGUMENT_ERRORS), launch.guest);
	/* The launcher is still loading its JVM. */
	jdk_open_home(arguments->items[ARGUMENT_HOME], &jdk, &why_no_jdk);

	r = read_options(&options);
	if (r < 0)
		return r;
	r = decide(ctx, launch, &why_no_jdk, &options, &reply);
	if (r < 0)
		return r;
	reply_add_all(&reply, REPLY_OPTION, &options);
	reply_add(&reply, REPLY_END, "");
	if (reply.failed)
		return -ENOMEM;
	output_write(&output, buffer_span(&reply));
	return output_flush(&output);
}
