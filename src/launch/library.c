#include "launch/library.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "jdk/switch-names.h"
#include "jdk/vm.h"

static int check_vm(const char *home, const struct java_command *command, struct cause *cause)
{
	_cleanup_free_ char *path = path_join(home, VM_LIST);
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = path ? file_load(path, VM_LIST_MAX_SIZE, &text) : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM ? r : cause_set(cause, -ENOTSUP, "%s: %s", path, error_text(r));
	if (getenv("JDK_ALTERNATE_VM") || java_command_value(command, "-XXaltjvm="))
		return cause_set(cause, -ENOTSUP, "the command names a VM of its own");
	return vm_check_choice(buffer_span(&text), command, cause);
}

int library_option(const char *home, const struct java_command *command, char **option,
		   struct cause *cause)
{
	_cleanup_free_ char *directory = NULL;
	_cleanup_free_ char *library = NULL;
	int r = check_vm(home, command, cause);

	if (r < 0)
		return r;
	r = vm_check_platform(home, cause);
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
