/* The files of an enabled JDK, from its home. Later releases look for these very names. */
#pragma once

#define SWITCH_VM "jvmdb"
#define SWITCH_DIRECTORY "lib/" SWITCH_VM
/* These are in that directory, as they are in jvmdb's own. */
#define FORWARD_NAME "libjvmdb-forward.so"
#define HELPER_NAME "jvmdb-launch"

#define VM_LIST "lib/jvm.cfg"
#define STOCK_VM_LIST "lib/.jvm.cfg.stock"
/* What an enabled JDK's list starts with. */
#define VM_LIST_MARK "# Enabled by jvmdb."

/* What takes the place of that edit in a JDK whose jlink checks the files that it copies. */
#define LAUNCHER_SHIM "bin/libjli.so"
#define LAUNCHER_SHIM_NAME "libjvmdb-launcher.so"
