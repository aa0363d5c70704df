/* Whether the forwarding libjvm can stand in for a JDK's VM. java does not start if that fails. */
#pragma once

#include "base/buffer.h"
#include "base/context.h"
#include "java/command.h"

enum {
	VM_LIST_MAX_SIZE = 1 << 20
};

/* These give -ENOTSUP if it cannot. LIST is the text of jvm.cfg, and COMMAND may be NULL. */
int vm_check_choice(struct span list, const struct java_command *command, struct cause *cause);
int vm_check_platform(const char *home, struct cause *cause);
int vm_check_hotspot(const char *home, struct cause *cause);

/* Whether LIST is that of an enabled JDK. */
bool vm_list_is_edited(struct span list);
