# CDS archives and the launcher.
jvmdb_SOURCES += src/cli/cds-commands.c
