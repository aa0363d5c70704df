# Package files, and the database of a repository.
libcore_a_SOURCES += \
	src/repo/alternatives.c src/repo/alternatives.h \
	src/repo/description.c src/repo/description.h \
	src/repo/layout.c src/repo/layout.h \
	src/repo/merge.c src/repo/merge.h \
	src/repo/names.c src/repo/names.h \
	src/repo/package.c src/repo/package.h \
	src/repo/package-format.c src/repo/package-format.h \
	src/repo/repository.c src/repo/repository.h \
	src/repo/save.c src/repo/save.h \
	src/repo/version.c src/repo/version.h \
	src/repo/work.c src/repo/work.h

jvmdb_SOURCES += \
	src/cli/queried.c src/cli/queried.h \
	src/cli/repo-commands.c src/cli/repo-commands.h \
	src/cli/transition.c src/cli/transition-page.c src/cli/transition-page.h

# It links libarchive, which jvmdb does not.
pkglibexec_PROGRAMS += jvmdb-repo
jvmdb_repo_SOURCES = \
	src/cli/repo-helper.c src/cli/report.c \
	src/repo/contents.c src/repo/contents.h \
	src/repo/index.c src/repo/index.h \
	src/repo/package-file.c src/repo/package-file.h \
	src/repo/rpm-payload.c src/repo/rpm-payload.h
jvmdb_repo_CFLAGS = $(AM_CFLAGS) $(ARCHIVE_CFLAGS)
jvmdb_repo_LDADD = $(LDADD) $(ARCHIVE_LIBS)

FRAGMENTS += mk/repo.mk
dist_man_MANS += docs/man/jvmdb-repo.1 docs/man/jvmdb-transition.1 docs/man/packages.db.5
EXTRA_DIST += tests/archive.bash tests/repo.bash tests/repo-index.bats tests/repo-queries.bats \
	tests/repo-declared.bats tests/repo-launch.bats tests/repo-new-jdk.bats tests/repo-packaging.bats \
	tests/repo-scripts.bats tests/repo-transition.bats tests/transition.bash
