# JDKs without jmods.
libcore_a_SOURCES += \
	src/base/scratch.c src/base/scratch.h \
	src/base/sha2.h \
	src/format/argfile.c src/format/argfile.h \
	src/format/compact-cp.c src/format/compact-cp.h \
	src/format/delta.c src/format/delta.h \
	src/format/elf-debug.c src/format/elf-debug.h \
	src/format/jimage.c src/format/jimage.h \
	src/format/jmod.c src/format/jmod.h \
	src/format/module-info.c src/format/module-info.h \
	src/format/runtime-link.c src/format/runtime-link.h \
	src/jdk/files.c src/jdk/files.h \
	src/jmods/content.c src/jmods/content.h \
	src/jmods/hashes.c src/jmods/hashes.h \
	src/jmods/install.c src/jmods/install.h \
	src/jmods/launcher.c src/jmods/launcher.h \
	src/jmods/layout.c src/jmods/layout.h \
	src/jmods/link-args.c src/jmods/link-args.h \
	src/jmods/link-command.c src/jmods/link-command.h \
	src/jmods/link-modules.c src/jmods/link-modules.h \
	src/jmods/link-options.c src/jmods/link-options.h \
	src/jmods/link.c src/jmods/link.h \
	src/jmods/module-path.c src/jmods/module-path.h \
	src/jmods/module.c src/jmods/module.h \
	src/jmods/packaged.c src/jmods/packaged.h \
	src/jmods/prove.c src/jmods/prove.h \
	src/jmods/rebuild.c src/jmods/rebuild.h \
	src/jmods/record-load.c \
	src/jmods/record-save.c \
	src/jmods/record-schema.h \
	src/jmods/record-pieces.c src/jmods/record-pieces.h \
	src/jmods/record.c src/jmods/record.h \
	src/jmods/recorder.c src/jmods/recorder.h \
	src/jmods/restore.c src/jmods/restore.h \
	src/jmods/rules.c src/jmods/rules.h \
	src/jmods/schedule.c src/jmods/schedule.h \
	src/jmods/source-bare.c \
	src/jmods/source-record.c \
	src/jmods/source-runtime-link.c \
	src/jmods/source.c src/jmods/source.h \
	src/jmods/stamp.c src/jmods/stamp.h \
	src/jmods/strip.c src/jmods/strip.h \
	src/jmods/view.c src/jmods/view.h \
	src/jmods/wrap.c src/jmods/wrap.h

jvmdb_SOURCES += \
	src/cli/jlink.c \
	src/cli/jmods-commands.c src/cli/jmods-commands.h \
	src/cli/jmods-query.c \
	src/cli/jmods-repack.c \
	src/cli/jmods-restore.c \
	src/cli/jmods-strip.c \
	src/cli/jmods-wrap.c

# Only this program links libarchive.
pkglibexec_PROGRAMS += jvmdb-repack
jvmdb_repack_SOURCES = \
	src/cli/print.c \
	src/cli/repack-helper.c \
	src/cli/report.c \
	src/jmods/repack/deb-control.c src/jmods/repack/deb-control.h \
	src/jmods/repack/deb.c src/jmods/repack/deb.h \
	src/jmods/repack/repack.c src/jmods/repack/repack.h \
	src/jmods/repack/stream.c src/jmods/repack/stream.h \
	src/jmods/repack/tarball.c src/jmods/repack/tarball.h
jvmdb_repack_CFLAGS = $(AM_CFLAGS) $(ARCHIVE_CFLAGS)
jvmdb_repack_LDADD = $(LDADD) $(ARCHIVE_LIBS)

dist_pkgdata_DATA += share/jmods-files.list
FRAGMENTS += mk/jmods.mk

check_PROGRAMS += tests/programs/link-option tests/unit/test-jmods
EXTRA_DIST += tests/data/jmods-format-1.tar.gz tests/jmods.bash tests/jmods-jdks.bats \
	tests/debs.bash tests/jmods-debug.bats tests/jmods-link.bats \
	tests/jmods-repack.bats tests/jmods-restore.bats tests/jmods-strip.bats
dist_doc_DATA += docs/jmods.md
dist_man_MANS += docs/man/jmod_resources.5 docs/man/jvmdb-jlink.1 docs/man/jvmdb-jmods.1
