# The resolver, and the queries that are built on it.
libcore_a_SOURCES += \
	src/linkage/attempt.h \
	src/linkage/boot-layer.c src/linkage/boot-layer.h \
	src/linkage/build-depends.c src/linkage/build-depends.h \
	src/linkage/callers.c src/linkage/callers.h \
	src/linkage/calls.c src/linkage/calls.h \
	src/linkage/check.c src/linkage/check.h \
	src/linkage/check-jar.c \
	src/linkage/check-methods.c \
	src/linkage/check-start.c \
	src/linkage/checker.h \
	src/linkage/choice.c \
	src/linkage/class-list.c src/linkage/class-list.h \
	src/linkage/class-set.c src/linkage/class-set.h \
	src/linkage/commands.c src/linkage/commands.h \
	src/linkage/conversions.c \
	src/linkage/copies.c src/linkage/copies.h \
	src/linkage/depends.c src/linkage/depends.h \
	src/linkage/findings.c src/linkage/findings.h \
	src/linkage/guards.c src/linkage/guards.h \
	src/linkage/hierarchy.c src/linkage/hierarchy.h \
	src/linkage/ignore.c src/linkage/ignore.h \
	src/linkage/launcher-check.c \
	src/linkage/launcher-entries.c src/linkage/launcher-entries.h \
	src/linkage/launcher-options.c \
	src/linkage/launcher-path.c src/linkage/launcher-path.h \
	src/linkage/launcher-starts.c \
	src/linkage/launchers.c src/linkage/launchers.h \
	src/linkage/libraries.c src/linkage/libraries.h \
	src/linkage/library-names.c src/linkage/library-names.h \
	src/linkage/linkcheck.c src/linkage/linkcheck.h \
	src/linkage/loader.c src/linkage/loader.h \
	src/linkage/losses.c src/linkage/losses.h \
	src/linkage/module-access.c src/linkage/module-access.h \
	src/linkage/modules.c src/linkage/modules.h \
	src/linkage/natives.c src/linkage/natives.h \
	src/linkage/needed-jars.c src/linkage/needed-jars.h \
	src/linkage/new-jdk.c src/linkage/new-jdk.h \
	src/linkage/new-needs.c src/linkage/new-needs.h \
	src/linkage/package-search.c src/linkage/package-search.h \
	src/linkage/packages.c src/linkage/packages.h \
	src/linkage/path-files.c src/linkage/path-files.h \
	src/linkage/permissions.c src/linkage/permissions.h \
	src/linkage/probes.c src/linkage/probes.h \
	src/linkage/replacement.c src/linkage/replacement.h \
	src/linkage/requirements.c src/linkage/requirements.h \
	src/linkage/resolve.c src/linkage/resolve.h \
	src/linkage/runtime.c src/linkage/runtime.h \
	src/linkage/retired.c \
	src/linkage/scope.c src/linkage/scope.h \
	src/linkage/sight.c \
	src/linkage/start-walk.c src/linkage/start-walk.h \
	src/linkage/subject.c src/linkage/subject.h \
	src/linkage/upgrade.c src/linkage/upgrade.h \
	src/linkage/upgrade-users.c \
	src/linkage/uploads.c src/linkage/uploads.h \
	src/linkage/users.c src/linkage/users.h \
	src/linkage/verdict.c \
	src/linkage/walk.c src/linkage/walk.h \
	src/linkage/ways.c src/linkage/ways.h

jvmdb_SOURCES += \
	src/cli/classpath.c \
	src/cli/depends.c \
	src/cli/depends-relations.c src/cli/depends-relations.h \
	src/cli/linkage.c src/cli/linkage.h \
	src/cli/linkcheck.c \
	src/cli/linkcheck-report.c src/cli/linkcheck-report.h

dist_man_MANS += docs/man/jvmdb-classpath.1 docs/man/jvmdb-depends.1 docs/man/jvmdb-linkcheck.1
EXTRA_DIST += \
	tests/classpath.bats \
	tests/linkage \
	tests/linkage-check.bats \
	tests/linkage-depends.bats \
	tests/linkage-loading.bats \
	tests/linkage-packages.bats \
	tests/linkage-relations.bats \
	tests/linkage.bash
