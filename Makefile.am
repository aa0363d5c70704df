ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -include config.h -iquote $(srcdir)/src $(CORE_CFLAGS) \
	-DJVMDB_BINDIR='"$(bindir)"' -DJVMDB_LIBDIR='"$(libdir)"' \
	-DJVMDB_LIBEXECDIR='"$(pkglibexecdir)"' -DJVMDB_DATADIR='"$(pkgdatadir)"' \
	-DJVMDB_LOCALSTATEDIR='"$(localstatedir)"'
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wundef $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
LDADD = libcore.a $(CORE_LIBS)

# Each job's local.mk adds to these.
bin_PROGRAMS = jvmdb
pkglibexec_PROGRAMS =
check_PROGRAMS = tests/programs/read-record tests/programs/reseal
dist_man_MANS = docs/man/jvmdb.1 docs/man/jvmdb-make.7
dist_pkgdata_DATA =
dist_doc_DATA = NEWS README.md
# The pages link to each other as they lie in the source.
guidedir = $(docdir)/docs
dist_guide_DATA = docs/administrator.md docs/comparison.md docs/contributor.md docs/glossary.md \
	docs/image-builder.md docs/java-packager.md docs/jdk-packager.md docs/performance.md docs/repository-keeper.md \
	docs/source.md docs/troubleshooting.md
FRAGMENTS = mk/common.mk
INSTALL_HOOKS =
UNINSTALL_HOOKS =
EXTRA_DIST = README bootstrap dependencies.txt $(FRAGMENTS) share/jvmdb.pc.in \
	tests/run tests/try-jdk tests/fresh-roots tests/long tests/manual tests/musl \
	tests/debian-roots.bash tests/helpers.bash tests/cli.bats tests/install.bats tests/unit.bats \
	tests/recipes.bash tests/formats.bats tests/hostile.bats tests/removal.bats tests/data \
	tests/unit/unit.h
CLEANFILES = jvmdb.pc

# Everything below cli/.
noinst_LIBRARIES = libcore.a
libcore_a_SOURCES = \
	src/base/array.c src/base/array.h src/base/atomic.c src/base/atomic.h \
	src/base/background.c src/base/background.h src/base/buffer.c src/base/buffer.h \
	src/base/cleanup.h src/base/confine.c src/base/confine.h \
	src/base/context.c src/base/context.h src/base/cursor.h \
	src/base/digest.c src/base/digest.h src/base/digest-nettle.c \
	src/base/escape.c src/base/escape.h src/base/file.c src/base/file.h \
	src/base/file-tree.c src/base/file-tree.h \
	src/base/layers.c src/base/layers.h src/base/mutex.h src/base/output.c src/base/output.h \
	src/base/parallel.c src/base/parallel.h src/base/path.c src/base/path.h \
	src/base/pieces.c src/base/pieces.h src/base/process.c src/base/process.h \
	src/base/root.c src/base/root.h src/base/scratch.c src/base/scratch.h src/base/sha2.h \
	src/base/server.c src/base/server.h \
	src/base/size.c src/base/size.h src/base/sql.c src/base/sql.h \
	src/base/table.c src/base/table.h \
	src/base/temporary.c src/base/temporary.h src/base/text.c src/base/text.h \
	src/base/tree.c src/base/tree.h src/base/trust.c src/base/trust.h \
	src/format/argfile.c src/format/argfile.h src/format/class-refs.c src/format/class-refs.h \
	src/format/bytecode.c src/format/bytecode.h src/format/class-body.c src/format/class-body.h \
	src/format/class-log.c src/format/class-log.h src/format/classfile.c src/format/classfile.h \
	src/format/osgi.c src/format/osgi.h src/format/pom.c src/format/pom.h \
	src/format/rpm-header.c src/format/rpm-header.h \
	src/format/classlist.c src/format/classlist.h \
	src/format/compact-cp.c src/format/compact-cp.h src/format/deflate.c src/format/deflate.h \
	src/format/delta.c src/format/delta.h src/format/elf.c src/format/elf.h \
	src/format/elf-debug.c src/format/elf-debug.h src/format/jimage.c src/format/jimage.h \
	src/format/jmod.c src/format/jmod.h src/format/jsa.c src/format/jsa.h \
	src/format/jsa-guess.c src/format/keystore.c src/format/keystore.h \
	src/format/jsa-layout.c src/format/jsa-layout.h src/format/jsa-rewrite.c \
	src/format/mangle.c src/format/mangle.h src/format/manifest.c src/format/manifest.h \
	src/format/module-info.c src/format/module-info.h \
	src/format/stack-map.c src/format/stack-map.h \
	src/format/runtime-link.c src/format/runtime-link.h src/format/zip.c src/format/zip.h \
	src/format/class-strip.c src/format/class-strip.h \
	src/format/class-writer.c src/format/class-writer.h \
	src/format/jimage-hash.c src/format/jimage-hash.h src/format/jimage-layout.h \
	src/format/jimage-index.c src/format/jimage-index.h \
	src/format/jimage-tree.c src/format/jimage-tree.h \
	src/format/jimage-writer.c src/format/jimage-writer.h \
	src/format/class-tables.c src/format/class-tables.h \
	src/format/jimage-preview.c src/format/jimage-preview.h \
	src/format/pkcs7.c src/format/pkcs7.h \
	src/format/hashes.c src/format/hashes.h \
	src/format/der.h src/format/public-key.c src/format/public-key.h \
	src/format/signature-file.c src/format/signature-file.h \
	src/format/properties.c src/format/properties.h \
	src/java/jar-edit.c src/java/jar-edit.h src/java/module-names.c src/java/module-names.h \
	src/java/class-directory.c src/java/class-directory.h \
	src/java/jdk-history.c src/java/jdk-history.h \
	src/java/package-guard.c src/java/package-guard.h \
	src/java/signatures.c src/java/signatures.h \
	src/java/class-path.c src/java/class-path.h \
	src/java/code-source.c src/java/code-source.h \
	src/java/main-jar.c src/java/main-jar.h \
	src/java/module-finder.c src/java/module-finder.h \
	src/java/module-resolver.c src/java/module-resolver.h \
	src/java/module-set.c src/java/module-set.h \
	src/java/class-source.c src/java/class-source.h src/java/closure.c src/java/closure.h \
	src/java/command.c src/java/command.h src/java/jar.c src/java/jar.h \
	src/java/jar-path.c src/java/jar-path.h \
	src/java/file-url.c src/java/file-url.h src/java/jar-facts.c src/java/jar-facts.h \
	src/java/class-uses.c src/java/class-uses.h src/java/link-error.c src/java/link-error.h \
	src/java/nested.c src/java/nested.h src/java/verifier.c src/java/verifier.h \
	src/java/release.c src/java/release.h src/java/vm-options.c src/java/vm-options.h \
	src/jdk/apk.c src/jdk/apk.h \
	src/jdk/files.c src/jdk/files.h src/jdk/fingerprint.c src/jdk/fingerprint.h \
	src/jdk/jdk.c src/jdk/jdk.h src/jdk/modules.c src/jdk/modules.h \
	src/java/class-data.c src/java/class-data.h src/java/jni-exports.c src/java/jni-exports.h \
	src/java/dry-commands.c src/java/dry-run.c src/java/dry-run.h \
	src/java/dry-shell.c src/java/dry-shell.h \
	src/java/script-launch.c src/java/script-launch.h \
	src/java/script-places.c src/java/script-places.h \
	src/java/script-words.c src/java/script-words.h \
	src/java/shell.c src/java/shell.h \
	src/java/start-script.c src/java/start-script.h \
	src/java/optional-marks.c src/java/optional-marks.h src/java/services.c src/java/services.h \
	src/java/skeleton.c src/java/skeleton.h src/java/skeleton-class.c \
	src/java/skeleton-encoder.c src/java/skeleton-encoder.h \
	src/java/skeleton-write.c src/java/skeleton-write.h \
	src/jdk/switch.c src/jdk/switch.h src/jdk/switch-names.h src/jdk/vm.c src/jdk/vm.h

jvmdb_SOURCES = \
	src/cli/cli.h \
	src/cli/help.c \
	src/cli/main.c \
	src/cli/options.c \
	src/cli/print.c src/cli/print.h \
	src/cli/report.c

include src/classdb/local.mk
include src/linkage/local.mk
include src/repo/local.mk
include src/lib/local.mk
include src/jmods/local.mk
include src/link/local.mk
include src/cds/local.mk
include src/launch/local.mk
include src/image/local.mk
include src/system/local.mk

# It describes no library, so it is the same on every architecture.
pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = jvmdb.pc

SUBSTITUTE = $(SED) -e 's|@prefix[@]|$(prefix)|g' -e 's|@bindir[@]|$(bindir)|g' \
	-e 's|@libdir[@]|$(libdir)|g' -e 's|@includedir[@]|$(includedir)|g' \
	-e 's|@pkgdatadir[@]|$(pkgdatadir)|g' -e 's|@VERSION[@]|$(VERSION)|g'

jvmdb.pc: share/jvmdb.pc.in Makefile
	$(AM_V_GEN)$(SUBSTITUTE) $(srcdir)/share/jvmdb.pc.in >$@

# An installed fragment finds the program even when $(bindir) is not on PATH.
install-data-local: $(INSTALL_HOOKS)
	$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)'
	for fragment in $(FRAGMENTS); do \
		target='$(DESTDIR)$(pkgdatadir)'/$${fragment##*/}; \
		$(SED) 's|^JVMDB ?= jvmdb$$|JVMDB ?= PATH="$$$$PATH:$(bindir)" jvmdb|' \
			$(srcdir)/$$fragment >"$$target" && chmod 644 "$$target" || exit; \
	done

uninstall-local: $(UNINSTALL_HOOKS)
	for fragment in $(FRAGMENTS); do rm -f '$(DESTDIR)$(pkgdatadir)'/$${fragment##*/}; done

# In EXTRA_DIST, these would be taken for the target bench, and for what the demo has made.
dist-hook:
	cp -pR $(srcdir)/bench $(srcdir)/demo $(distdir)

# An install that is silent unless it fails: libtool has advice for any under DESTDIR.
stage:
	@log=$$($(MAKE) $(AM_MAKEFLAGS) install 2>&1) || { printf '%s\n' "$$log" >&2; exit 1; }

# As prerequisites they would race with the second make that all starts.
check-programs: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)

check-local: all $(check_PROGRAMS)
	JVMDB_BUILD='$(abs_builddir)' $(srcdir)/tests/run $(SUITES)

bench: all
	JVMDB_BUILD='$(abs_builddir)' $(srcdir)/bench/run $(BENCHMARKS)

check-fresh-roots:
	JVMDB_BUILD='$(abs_builddir)' $(srcdir)/tests/fresh-roots $(ROOTS)

check-long: all $(check_PROGRAMS)
	JVMDB_BUILD='$(abs_builddir)' $(srcdir)/tests/long/run $(RUNS)

check-musl:
	JVMDB_BUILD='$(abs_builddir)' $(srcdir)/tests/musl $(SUITES)

.PHONY: bench check-fresh-roots check-long check-musl check-programs stage \
	$(INSTALL_HOOKS) $(UNINSTALL_HOOKS)
