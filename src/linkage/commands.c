#include "linkage/commands.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "java/start-script.h"

/* A link to a jar is run by the kernel's binfmt_misc. One that cannot be read starts nothing. */
static int read_command(const struct root *root, const char *path, struct strings *names)
{
	_cleanup_buffer_ struct buffer script = { 0 };
	_cleanup_free_ char *host = NULL;
	char target[PATH_MAX] = "";
	int r = root_locate(root, path, &host);

	if (r >= 0 && readlink(host, target, sizeof(target) - 1) > 0)
		return path_is_command(span_of(path)) && ends_with(target, ".jar")
			       ? strings_add(names, path_name(target))
			       : 0;
	if (r >= 0)
		r = file_load(host, MAX_SCRIPT_SIZE, &script);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return start_script_read(span_of(path), buffer_span(&script), names);
}

int commands_visit(const struct packages *packages, const struct package *package,
		   int (*visit)(void *data, const char *command, const char *name), void *data)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i + 1 < package->started.count; i += 2)
		r = visit(data, package->started.items[i], package->started.items[i + 1]);
	for (size_t i = 0; r >= 0 && i < package->commands.count; i++) {
		_cleanup_strings_ struct strings names = { 0 };

		r = read_command(packages->root, package->commands.items[i], &names);
		for (size_t j = 0; r >= 0 && j < names.count; j++)
			r = visit(data, package->commands.items[i], names.items[j]);
	}
	return r;
}

static int add_name(void *names, const char *command, const char *name)
{
	(void)command;
	return starts_with(name, NAMED_JAR_MARK) || starts_with(name, CLASS_MARK)
		       ? 0
		       : strings_add(names, name);
}

static int list_names(const struct scope *scope, struct strings *names)
{
	const struct packages *packages = scope->libraries->packages;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < packages->all.count; i++) {
		const struct package *package =
			package_on_side(packages->all.items[i], loader_side(scope->loader));

		if (i == scope->package->index ||
		    strings_contain(&package->depends, scope->package->name))
			r = commands_visit(packages, package, add_name, names);
	}
	return r;
}

static int try_jar(const struct scope *scope, const char *listed, const struct strings *names,
		   bool *answer, struct code_sources *boot)
{
	char marked[sizeof(BOOT_JAR_MARK) + NAME_MAX];
	_cleanup_free_ char *host = NULL;
	struct code_source *jar;
	struct cause cause;
	int r;

	snprintf(marked, sizeof(marked), BOOT_JAR_MARK "%s", path_name(listed));
	if (!strings_search(names, marked) && !strings_search(names, path_name(listed)))
		return 0;
	host = text_format("%s/%s", root_top(scope->libraries->packages->root), listed);
	r = host ? loader_open(scope->loader, host, &jar, &cause) : -ENOMEM;
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	if (strings_search(names, marked))
		return code_sources_add(boot, jar);
	*answer |= digest_equal(jar->digest, subject_file(scope->subject)->digest);
	return 0;
}

/* A command may name any link to a jar. */
int commands_start_subject(const struct scope *scope, bool *answer, struct code_sources *boot)
{
	const struct table *owners = &scope->libraries->packages->owners;
	_cleanup_strings_ struct strings names = { 0 };
	int r = list_names(scope, &names);

	strings_sort(&names);
	*answer = strings_search(&names, path_name(subject_file(scope->subject)->real));
	for (size_t i = 0; r >= 0 && names.count > 0 && i < owners->capacity; i++)
		if (owners->slots[i].value)
			r = try_jar(scope, (const char *)owners->slots[i].key.data, &names, answer,
				    boot);
	return r;
}
