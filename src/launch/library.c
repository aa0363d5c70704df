#include "launch/library.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "format/elf.h"

enum {
	SETTINGS_MAX_SIZE = 1 << 20
};

static bool has_option(const struct java_command *command, struct span name)
{
	const char *option;

	for (size_t i = 0; (option = java_command_option(command, i)); i++)
		if (span_is(name, option))
			return true;
	return false;
}

/* The library forwards to the server VM. The first line of jvm.cfg names the default one. */
static int check_vm(const char *home, const struct java_command *command, struct cause *cause)
{
	_cleanup_free_ char *path = path_join(home, "lib/jvm.cfg");
	_cleanup_buffer_ struct buffer text = { 0 };
	bool is_default = true;
	struct span line;
	int r = path ? file_load(path, SETTINGS_MAX_SIZE, &text) : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM ? r : cause_set(cause, -ENOTSUP, "%s: %s", path, error_text(r));
	if (getenv("JDK_ALTERNATE_VM") || java_command_value(command, "-XXaltjvm="))
		return cause_set(cause, -ENOTSUP, "the command names a VM of its own");
	for (struct lines lines = lines_of(buffer_span(&text)); lines_next(&lines, &line);
	     is_default = false) {
		struct span name = span_slice(line, 0, strcspn((const char *)line.data, " \t\r\n"));
		bool is_server = span_is(name, "-server") ? span_has(line, "KNOWN")
							  : span_has(line, "IGNORE");

		if (!is_server && (is_default || has_option(command, name)))
			return cause_set(cause, -ENOTSUP, "the VM is %.*s", SPAN_ARGS(name));
	}
	return 0;
}

/* bin/java may be a script, and then only the VM tells what it will start. */
static int check_platform(const char *home, struct cause *cause)
{
	_cleanup_free_ char *java = path_join(home, "bin/java");
	_cleanup_free_ char *vm = path_join(home, "lib/server/libjvm.so");
	struct elf_platform ours, launcher, machine;

	if (!java || !vm)
		return -ENOMEM;
	if (elf_platform_of("/proc/self/exe", &ours) < 0 || elf_platform_of(vm, &machine) < 0 ||
	    memcmp(ours.ident, machine.ident, sizeof(ours.ident)) != 0 ||
	    ours.machine != machine.machine ||
	    (elf_platform_of(java, &launcher) >= 0 &&
	     !streq(ours.interpreter, launcher.interpreter)))
		return cause_set(cause, -ENOTSUP,
				 "%s has no server VM for jvmdb's machine and C library", home);
	return 0;
}

int library_option(const char *home, const struct java_command *command, char **option,
		   struct cause *cause)
{
	_cleanup_free_ char *directory = NULL;
	_cleanup_free_ char *library = NULL;
	int r = check_vm(home, command, cause);

	if (r < 0)
		return r;
	r = check_platform(home, cause);
	if (r < 0)
		return r;
	r = process_installed_path(JVMDB_LIBEXECDIR, "forward", &directory);
	if (r < 0)
		return cause_errno(cause, r);
	library = path_join(directory, "libjvm.so");
	if (!library)
		return -ENOMEM;
	/* The launcher may put the directory in a search path. */
	if (strchr(directory, ':') || !process_can_load(library, "JNI_CreateJavaVM"))
		return cause_set(cause, -ENOTSUP, "%s: cannot be loaded", library);
	*option = text_format("-XXaltjvm=%s", directory);
	return *option ? 0 : -ENOMEM;
}
