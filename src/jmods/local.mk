# JDKs without jmods.
jvmdb_SOURCES += src/cli/jmods-commands.c
