# Class databases.
jvmdb_SOURCES += src/cli/classdb-commands.c
