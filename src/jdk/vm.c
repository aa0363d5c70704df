#include "jdk/vm.h"

#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"
#include "jdk/jdk.h"
#include "jdk/switch-names.h"

static bool has_option(const struct java_command *command, struct span name)
{
	const char *option;

	for (size_t i = 0; command && (option = java_command_option(command, i)); i++)
		if (span_is(name, option))
			return true;
	return false;
}

/* The library forwards to the server VM. The first line of the list names the default one. */
int vm_check_choice(struct span list, const struct java_command *command, struct cause *cause)
{
	bool is_default = true;
	struct span line;

	for (struct lines lines = lines_of(list); lines_next(&lines, &line);) {
		struct span name = span_slice(line, 0, 0);
		bool is_server;

		if (span_has(line, "-" SWITCH_VM))
			continue;
		while (name.size < line.size && line.data[name.size] > ' ')
			name.size++;
		is_server = span_has(line, span_is(name, "-server") ? "KNOWN" : "IGNORE");
		if (!is_server && (is_default || has_option(command, name)))
			return cause_set(cause, -ENOTSUP, "the VM is %.*s", SPAN_ARGS(name));
		is_default = false;
	}
	return is_default ? cause_set(cause, -ENOTSUP, VM_LIST " names no VM") : 0;
}

/* OpenJ9 has a lib/server/libjvm.so too, which only leads to its own VM. */
int vm_check_hotspot(const char *home, struct cause *cause)
{
	_cleanup_free_ char *own_vm = path_join(home, "lib/j9vm");
	_cleanup_buffer_ struct buffer variant = { 0 };

	if (!own_vm || jdk_release_value(home, "JVM_VARIANT", &variant) < 0)
		return -ENOMEM;
	if (file_exists(own_vm) || strcasecmp(buffer_text(&variant), "OpenJ9") == 0)
		return cause_set(cause, -ENOTSUP, "its VM is OpenJ9, which jvmdb leaves alone");
	return 0;
}

/* bin/java may be a script, and then only the VM tells what it will start. */
int vm_check_platform(const char *home, struct cause *cause)
{
	_cleanup_free_ char *java = path_join(home, "bin/java");
	_cleanup_free_ char *vm = path_join(home, "lib/server/libjvm.so");
	struct elf_platform ours, launcher, machine;
	int r = java && vm ? vm_check_hotspot(home, cause) : -ENOMEM;

	if (r < 0)
		return r;
	if (elf_platform_of("/proc/self/exe", &ours) < 0 || elf_platform_of(vm, &machine) < 0 ||
	    !elf_same_machine(&ours, &machine) ||
	    (elf_platform_of(java, &launcher) >= 0 &&
	     !streq(ours.interpreter, launcher.interpreter)))
		return cause_set(cause, -ENOTSUP,
				 "%s has no server VM for jvmdb's machine and C library", home);
	return 0;
}

bool vm_list_is_edited(struct span list)
{
	return span_starts_with(list, VM_LIST_MARK);
}
