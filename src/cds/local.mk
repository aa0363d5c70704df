# CDS archives and the launcher.
libcore_a_SOURCES += \
	src/base/process.c src/base/process.h \
	src/jdk/jdk.c src/jdk/jdk.h

jvmdb_SOURCES += src/cli/cds-commands.c
