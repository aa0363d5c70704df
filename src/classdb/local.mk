# Class databases.
libcore_a_SOURCES += \
	src/classdb/query/conflicts.c src/classdb/query/conflicts.h \
	src/classdb/query/find.c src/classdb/query/find.h \
	src/classdb/query/places.c src/classdb/query/places.h \
	src/classdb/read/block.c src/classdb/read/block.h \
	src/classdb/read/identity.c src/classdb/read/identity.h \
	src/classdb/read/listing.c src/classdb/read/listing.h \
	src/classdb/read/preferences.c src/classdb/read/preferences.h \
	src/classdb/read/providers.c src/classdb/read/providers.h \
	src/classdb/read/reader.c src/classdb/read/reader.h \
	src/classdb/read/schema.c src/classdb/read/schema.h \
	src/classdb/read/stale.c src/classdb/read/stale.h \
	src/classdb/write/catalog.c src/classdb/write/catalog.h src/classdb/write/catalog-load.c \
	src/classdb/write/catalog-save.c src/classdb/write/dbtool.c src/classdb/write/dbtool.h \
	src/classdb/write/index.c src/classdb/write/index.h \
	src/classdb/write/jar-names.c src/classdb/write/jar-names.h \
	src/classdb/write/library.c src/classdb/write/library.h \
	src/classdb/write/merge.c src/classdb/write/merge.h \
	src/classdb/write/native-names.c src/classdb/write/native-names.h \
	src/classdb/write/skeleton-names.c src/classdb/write/skeleton-names.h \
	src/classdb/write/scan.c src/classdb/write/scan.h

jvmdb_SOURCES += \
	src/cli/classdb-commands.c src/cli/classdb-commands.h \
	src/cli/conflicts.c \
	src/cli/dbtool.c \
	src/cli/find.c \
	src/cli/index.c

check_PROGRAMS += tests/unit/test-block tests/unit/test-mangle tests/unit/test-parsers
dist_man_MANS += docs/man/classes.db.5 docs/man/gcj-dbtool.1 \
	docs/man/jvmdb-conflicts.1 docs/man/jvmdb-find.1 docs/man/jvmdb-index.1 docs/man/jvmdb-list.1
FRAGMENTS += mk/extdir.mk
EXTRA_DIST += tests/libraries.bash tests/classdb-dbtool.bats tests/classdb-find.bats \
	tests/classdb-index.bats tests/classdb-jars.bats tests/classdb-make.bats \
	tests/classdb-native.bats tests/classdb-places.bats

INSTALL_HOOKS += install-gcj-dbtool
UNINSTALL_HOOKS += uninstall-gcj-dbtool

install-gcj-dbtool:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	rm -f '$(DESTDIR)$(bindir)/gcj-dbtool'
	$(LN_S) jvmdb '$(DESTDIR)$(bindir)/gcj-dbtool'

uninstall-gcj-dbtool:
	rm -f '$(DESTDIR)$(bindir)/gcj-dbtool'
