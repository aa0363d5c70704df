# JDKs without jmods.
libcore_a_SOURCES += \
	src/jmods/packaged.c src/jmods/packaged.h src/jmods/rebuild.c src/jmods/rebuild.h \
	src/jmods/restore.c src/jmods/restore.h src/jmods/stamp.c src/jmods/stamp.h \
	src/jmods/strip.c src/jmods/strip.h src/jmods/view.c src/jmods/view.h \
	src/jmods/notice.c src/jmods/notice.h src/jmods/run.c src/jmods/run.h \
	src/jmods/wrap.c src/jmods/wrap.h \
	src/jmods/module/content.c src/jmods/module/content.h \
	src/jmods/module/install.c src/jmods/module/install.h \
	src/jmods/module/launcher.c src/jmods/module/launcher.h \
	src/jmods/module/layout.c src/jmods/module/layout.h \
	src/jmods/module/module.c src/jmods/module/module.h \
	src/jmods/module/rules.c src/jmods/module/rules.h \
	src/jmods/module/schedule.c src/jmods/module/schedule.h \
	src/jmods/record/hashes.c src/jmods/record/hashes.h src/jmods/record/load.c \
	src/jmods/record/pieces.c src/jmods/record/pieces.h \
	src/jmods/record/prove.c src/jmods/record/prove.h \
	src/jmods/record/record.c src/jmods/record/record.h \
	src/jmods/record/recorder.c src/jmods/record/recorder.h src/jmods/record/save.c \
	src/jmods/record/schema.h \
	src/jmods/source/bare.c src/jmods/source/record.c src/jmods/source/runtime-link.c \
	src/jmods/source/source.c src/jmods/source/source.h

jvmdb_SOURCES += \
	src/cli/jmods-commands.c src/cli/jmods-commands.h \
	src/cli/jmods-query.c \
	src/cli/jmods-repack.c \
	src/cli/jmods-restore.c \
	src/cli/jmods-run.c \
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

check_PROGRAMS += tests/unit/test-jmods
EXTRA_DIST += tests/data/jmods-format-1.tar.gz tests/jmods.bash tests/jmods-jdks.bats \
	tests/debs.bash tests/jmods-debug.bats tests/jmods-link.bats \
	tests/jmods-repack.bats tests/jmods-restore.bats tests/jmods-strip.bats
dist_man_MANS += docs/man/jmod_resources.5 docs/man/jvmdb-jmods.1
