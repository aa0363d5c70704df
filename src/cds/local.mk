# CDS archives and the launcher.
libcore_a_SOURCES += \
	src/base/background.c src/base/background.h \
	src/base/process.c src/base/process.h \
	src/cds/app.c src/cds/app.h \
	src/cds/base.c src/cds/base.h \
	src/cds/bind.c src/cds/bind.h \
	src/cds/cache.c src/cds/cache.h \
	src/cds/cache-trim.c \
	src/cds/closure.c src/cds/closure.h \
	src/cds/dump.c src/cds/dump.h \
	src/cds/flags.c src/cds/flags.h \
	src/cds/inspect.c src/cds/inspect.h \
	src/cds/jar.c src/cds/jar.h \
	src/cds/make.c src/cds/make.h \
	src/cds/reach.c src/cds/reach.h \
	src/cds/rebind.c src/cds/rebind.h \
	src/cds/record.c src/cds/record.h \
	src/cds/record-file.c \
	src/cds/release.c src/cds/release.h \
	src/cds/stage.c src/cds/stage.h \
	src/cds/store.c src/cds/store.h \
	src/cds/train.c src/cds/train.h \
	src/cds/workshop.c src/cds/workshop.h \
	src/format/classlist.c src/format/classlist.h \
	src/format/jsa.c src/format/jsa.h \
	src/format/jsa-layout.c src/format/jsa-layout.h \
	src/format/jsa-rewrite.c \
	src/jdk/command.c src/jdk/command.h \
	src/jdk/jdk.c src/jdk/jdk.h \
	src/launch/java.c src/launch/java.h \
	src/launch/job.c src/launch/job.h \
	src/launch/share.c src/launch/share.h

jvmdb_SOURCES += \
	src/cli/cds-cache.c \
	src/cli/cds-check.c \
	src/cli/cds-commands.c src/cli/cds-commands.h \
	src/cli/cds-dump.c \
	src/cli/cds-info.c \
	src/cli/cds-rebind.c \
	src/cli/java.c

check_PROGRAMS += tests/unit/test-command tests/unit/test-jsa
dist_doc_DATA += docs/cds.md
dist_man_MANS += docs/man/jvmdb-cds.1 docs/man/jvmdb-cds-record.5 docs/man/jvmdb-java.1
FRAGMENTS += mk/cds.mk
EXTRA_DIST += tests/cds.bash tests/cds-archive.bats tests/cds-cache.bats tests/cds-launch.bats \
	tests/cds-make.bats tests/programs/cds

INSTALL_HOOKS += install-shim
UNINSTALL_HOOKS += uninstall-shim
shimdir = $(pkglibexecdir)/shim

install-shim:
	$(MKDIR_P) '$(DESTDIR)$(shimdir)/bin'
	ln -sfr '$(DESTDIR)$(bindir)/jvmdb' '$(DESTDIR)$(shimdir)/bin/java'

uninstall-shim:
	rm -f '$(DESTDIR)$(shimdir)/bin/java'
