# What package managers' hooks call, and the recipes for them.
libcore_a_SOURCES += \
	src/system/obsoletes.c src/system/obsoletes.h \
	src/system/relations.c src/system/relations.h \
	src/system/repo-system.c src/system/repo-system.h \
	src/system/apply.c src/system/apply.h src/system/apply-jdk.c \
	src/system/config.c src/system/config.h src/system/declared.c src/system/declared.h \
	src/system/dpkg-status.c src/system/dpkg-status.h src/system/dump.c src/system/dump.h \
	src/system/dumps.c src/system/dumps.h src/system/enable.c src/system/enable.h \
	src/system/ini.c src/system/ini.h src/system/installed.c src/system/installed.h \
	src/system/jdk-decide.c src/system/jdk-facts.h src/system/jdk-observe.c \
	src/system/ledger.c src/system/ledger.h src/system/owner.c src/system/owner.h \
	src/system/package-names.c src/system/package-names.h \
	src/system/plan.c src/system/plan.h src/system/plan-archives.c \
	src/system/plan-directories.c src/system/plan-jdks.c src/system/plan-settings.c \
	src/system/plan-switches.c \
	src/system/refresh.c src/system/refresh.h src/system/system.c src/system/system.h

jvmdb_SOURCES += src/cli/cds-enable.c src/cli/refresh.c

check_PROGRAMS += tests/unit/test-plan

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = share/completions/jvmdb
dist_man_MANS += docs/man/jvmdb-refresh.8 docs/man/jvmdb.conf.5

# Each distribution's own packaging installs the recipes that it uses.
EXTRA_DIST += debian rpm docs/man/dh_jvmdb.1 share/apk share/debhelper \
	share/auto.conf share/dpkg share/jvmdb.conf share/pacman share/rpm tests/hooks.bats tests/managers.bash \
	tests/packages.bats tests/refresh.bats tests/roots.bash tests/faults.bats tests/fuzz.bats \
	tests/fuzz tests/programs/faults.c tests/refresh-distributions.bats \
	tests/refresh-dumps.bats tests/refresh-removal.bats \
	tests/refresh.bash tests/transactions.bats
