# Class databases.
libcore_a_SOURCES += \
	src/classdb/block.c src/classdb/block.h \
	src/classdb/catalog-load.c src/classdb/catalog-save.c \
	src/classdb/catalog.c src/classdb/catalog.h \
	src/classdb/classpath-jar.c src/classdb/classpath-jar.h \
	src/classdb/classpath.c src/classdb/classpath.h \
	src/classdb/conflicts.c src/classdb/conflicts.h \
	src/classdb/dbtool.c src/classdb/dbtool.h \
	src/classdb/find.c src/classdb/find.h \
	src/classdb/identity.c src/classdb/identity.h \
	src/classdb/index.c src/classdb/index.h \
	src/classdb/jar-names.c src/classdb/jar-names.h \
	src/classdb/library.c src/classdb/library.h \
	src/classdb/listing.c src/classdb/listing.h \
	src/classdb/merge.c src/classdb/merge.h \
	src/classdb/native-names.c src/classdb/native-names.h \
	src/classdb/providers.c src/classdb/providers.h \
	src/classdb/reader.c src/classdb/reader.h \
	src/classdb/scan.c src/classdb/scan.h \
	src/classdb/schema.c src/classdb/schema.h \
	src/classdb/stale.c src/classdb/stale.h \
	src/jdk/packages.c src/jdk/packages.h

jvmdb_SOURCES += \
	src/cli/classdb-commands.c src/cli/classdb-commands.h \
	src/cli/classpath.c \
	src/cli/conflicts.c \
	src/cli/dbtool.c \
	src/cli/find.c \
	src/cli/index.c

check_PROGRAMS += tests/unit/test-block tests/unit/test-mangle tests/unit/test-parsers
dist_doc_DATA += docs/classdb.md
dist_man_MANS += docs/man/classes.db.5 docs/man/gcj-dbtool.1 docs/man/jvmdb-classpath.1 \
	docs/man/jvmdb-conflicts.1 docs/man/jvmdb-find.1 docs/man/jvmdb-index.1 docs/man/jvmdb-list.1
FRAGMENTS += mk/extdir.mk
EXTRA_DIST += tests/libraries.bash tests/classdb-dbtool.bats tests/classdb-find.bats \
	tests/classdb-index.bats tests/classdb-jars.bats tests/classdb-make.bats \
	tests/classdb-native.bats tests/classpath.bats

INSTALL_HOOKS += install-gcj-dbtool
UNINSTALL_HOOKS += uninstall-gcj-dbtool

install-gcj-dbtool:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	rm -f '$(DESTDIR)$(bindir)/gcj-dbtool'
	$(LN_S) jvmdb '$(DESTDIR)$(bindir)/gcj-dbtool'

uninstall-gcj-dbtool:
	rm -f '$(DESTDIR)$(bindir)/gcj-dbtool'
