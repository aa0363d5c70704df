# CDS archives.
libcore_a_SOURCES += \
	src/cds/app.c src/cds/app.h src/cds/base-archive.c src/cds/base-archive.h \
	src/cds/ext-jars.c src/cds/ext-jars.h src/cds/name.c src/cds/name.h \
	src/cds/flags.c src/cds/flags.h src/cds/inspect.c src/cds/inspect.h \
	src/cds/layout.c src/cds/layout.h src/cds/record.c src/cds/record.h src/cds/record-file.c \
	src/cds/exclusions.c src/cds/exclusions.h src/cds/held.h \
	src/cds/bind/hold.c src/cds/bind/hold.h \
	src/cds/bind/bind.c src/cds/bind/bind.h src/cds/bind/rebind.c src/cds/bind/rebind.h \
	src/cds/cache/cache.c src/cds/cache/cache.h src/cds/cache/store.c src/cds/cache/store.h \
	src/cds/cache/history.c src/cds/cache/history.h \
	src/cds/cache/sightings.c src/cds/cache/sightings.h \
	src/cds/cache/memo.c src/cds/cache/memo.h src/cds/cache/trim.c src/cds/cache/trim.h \
	src/cds/dump/audit.c src/cds/dump/audit.h src/cds/dump/locate.c src/cds/dump/locate.h \
	src/cds/dump/directory.c src/cds/dump/directory.h src/cds/dump/dump.c src/cds/dump/dump.h \
	src/cds/dump/loaders.c src/cds/dump/loaders.h \
	src/cds/dump/recording.c src/cds/dump/recording.h \
	src/cds/dump/plan.c src/cds/dump/plan.h src/cds/dump/stage.c src/cds/dump/stage.h \
	src/cds/dump/train.c src/cds/dump/train.h \
	src/cds/queue/job.c src/cds/queue/job.h src/cds/queue/learn.c src/cds/queue/learn.h \
	src/cds/queue/live.c src/cds/queue/live.h src/cds/queue/outcome.c src/cds/queue/outcome.h \
	src/cds/queue/pending.c src/cds/queue/pending.h src/cds/queue/report.c src/cds/queue/report.h \
	src/cds/queue/room.c src/cds/queue/room.h

jvmdb_SOURCES += \
	src/cli/cds-cache.c \
	src/cli/cds-check.c \
	src/cli/cds-commands.c src/cli/cds-commands.h \
	src/cli/cds-dump.c \
	src/cli/cds-info.c \
	src/cli/cds-rebind.c \
	src/cli/java.c

check_PROGRAMS += tests/unit/test-command tests/unit/test-jsa tests/unit/test-room
dist_man_MANS += docs/man/jvmdb-cds.1 docs/man/jvmdb-cds-record.5 docs/man/jvmdb-java.1 \
	docs/man/jvmdb-archives.7 docs/man/jvmdb-trust.7
FRAGMENTS += mk/cds.mk
EXTRA_DIST += tests/cds.bash tests/cds-archive.bats tests/cds-cache.bats tests/cds-doubt.bats \
	tests/cds-enable.bats tests/cds-launch.bats tests/cds-learn.bats \
	tests/cds-admin.bats tests/cds-deadline.bats tests/cds-room.bats tests/cds-upgrade.bats \
	tests/cds-differential.bats tests/cds-make.bats tests/programs/cds
