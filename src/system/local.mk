# What package managers' hooks call, and the recipes for them.
libcore_a_SOURCES += \
	src/base/confine.c src/base/confine.h \
	src/jdk/root.c src/jdk/root.h \
	src/system/applications.c \
	src/system/config.c src/system/config.h \
	src/system/directories.c \
	src/system/dump.c src/system/dump.h \
	src/system/ini.c src/system/ini.h \
	src/system/jdks-keep.c src/system/jdks-undo.c src/system/jdks.c src/system/jdks.h \
	src/system/ledger.c src/system/ledger.h \
	src/system/owner.c src/system/owner.h \
	src/system/pass.c src/system/pass.h \
	src/system/refresh.c src/system/refresh.h

jvmdb_SOURCES += src/cli/refresh.c

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = share/completions/jvmdb
dist_doc_DATA += docs/packaging.md
dist_man_MANS += docs/man/jvmdb-refresh.8 docs/man/jvmdb.conf.5

# Each distribution's own packaging installs the recipes that it uses.
EXTRA_DIST += debian rpm docs/man/dh_jvmdb.1 share/apk share/containers share/debhelper \
	share/dpkg share/jvmdb.conf share/pacman share/rpm tests/hooks.bats tests/managers.bash \
	tests/packages.bats tests/refresh.bats tests/roots.bash tests/faults.bats tests/fuzz.bats \
	tests/fuzz tests/programs/faults.c
