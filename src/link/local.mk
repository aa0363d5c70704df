# jlink and jpackage.
libcore_a_SOURCES += \
	src/link/args.c src/link/args.h \
	src/link/link.c src/link/link.h \
	src/link/modules.c src/link/modules.h \
	src/link/native/boot-api.c src/link/native/boot-api.h \
	src/link/native/contents.c src/link/native/contents.h \
	src/link/native/descriptor-code.c src/link/native/descriptor-code.h \
	src/link/native/file-patterns.c src/link/native/file-patterns.h \
	src/link/native/files.c src/link/native/files.h \
	src/link/native/graph-class.c src/link/native/graph-class.h \
	src/link/native/hashes.c src/link/native/hashes.h \
	src/link/native/launcher.c src/link/native/launcher.h \
	src/link/native/link-jdk.h \
	src/link/native/locale.c src/link/native/locale.h \
	src/link/native/locale-filter.c src/link/native/locale-filter.h \
	src/link/native/locale-ranges.c src/link/native/locale-ranges.h \
	src/link/native/locale-tables.c src/link/native/locale-tables.h \
	src/link/native/module.c src/link/native/module.h \
	src/link/native/native.c src/link/native/native.h \
	src/link/native/options.c src/link/native/options.h \
	src/link/native/packages.c src/link/native/packages.h \
	src/link/native/reader.c src/link/native/reader.h \
	src/link/native/release-file.c src/link/native/release-file.h \
	src/link/native/report.c src/link/native/report.h \
	src/link/native/resources.c src/link/native/resources.h \
	src/link/native/selection.c src/link/native/selection.h \
	src/link/native/system-modules.c src/link/native/system-modules.h \
	src/link/native/vm.c src/link/native/vm.h \
	src/link/options.c src/link/options.h \
	src/link/request.h \
	src/link/stock/command.c src/link/stock/command.h

jvmdb_SOURCES += src/cli/jlink.c

check_PROGRAMS += tests/programs/link-option
dist_man_MANS += docs/man/jvmdb-jlink.1
EXTRA_DIST += tests/link-native.bats tests/linker
