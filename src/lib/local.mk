# Class databases at run time: libjvmdb, the agent, and what both are made from.
noinst_LTLIBRARIES = libreader.la
libreader_la_SOURCES = \
	src/base/array.c src/base/atomic.c src/base/buffer.c src/base/context.c \
	src/base/digest.c src/base/escape.c src/base/file.c src/base/mutex.h src/base/output.c \
	src/base/path.c src/base/pieces.c src/base/sql.c src/base/text.c src/base/tree.c \
	src/classdb/read/block.c src/classdb/read/identity.c \
	src/classdb/read/listing.c src/classdb/read/preferences.c src/classdb/read/providers.c \
	src/classdb/read/reader.c src/classdb/read/schema.c src/classdb/read/stale.c \
	src/format/classfile.c src/format/deflate.c src/format/elf.c src/format/mangle.c \
	src/java/class-path.c src/java/file-url.c \
	src/java/jar.c src/java/jar-path.c src/java/release.c src/format/manifest.c src/format/zip.c
# The linker drops what only a writer needs.
libreader_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -ffunction-sections
READER_LDFLAGS = $(AM_LDFLAGS) -Wl,--gc-sections

lib_LTLIBRARIES = libjvmdb.la
include_HEADERS = src/jvmdb.h
libjvmdb_la_SOURCES = src/lib/jvmdb.c src/lib/loaded.c src/lib/loaded.h
libjvmdb_la_LIBADD = libreader.la $(CORE_LIBS)
libjvmdb_la_LDFLAGS = $(READER_LDFLAGS) -version-info 1:0:0 \
	-Wl,--version-script=$(srcdir)/src/lib/libjvmdb.map

if AGENT
pkglib_LTLIBRARIES = libjvmdb-agent.la
libjvmdb_agent_la_SOURCES = \
	src/agent/class-path.c src/agent/class-path.h \
	src/agent/jars.c src/agent/jars.h \
	src/agent/java.c src/agent/java.h \
	src/agent/lookup.c src/agent/lookup.h \
	src/agent/main.c \
	src/agent/natives.c src/agent/natives.h \
	src/agent/prepend.c src/agent/prepend.h \
	src/agent/siblings.c src/agent/siblings.h \
	src/agent/stub.c src/agent/stub.h \
	src/agent/subclass.c src/agent/subclass.h
libjvmdb_agent_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden $(FFI_CFLAGS) \
	-isystem $(JDK_HOME)/include -isystem $(JDK_HOME)/include/linux
libjvmdb_agent_la_LIBADD = libreader.la $(CORE_LIBS) $(FFI_LIBS)
libjvmdb_agent_la_LDFLAGS = $(READER_LDFLAGS) -module -avoid-version
endif

libpkgconfigdir = $(libdir)/pkgconfig
libpkgconfig_DATA = libjvmdb.pc
CLEANFILES += libjvmdb.pc

libjvmdb.pc: share/libjvmdb.pc.in Makefile
	$(AM_V_GEN)$(SUBSTITUTE) $(srcdir)/share/libjvmdb.pc.in >$@

dist_man_MANS += docs/man/jvmdb-agent.7 docs/man/libjvmdb.3
EXTRA_DIST += share/libjvmdb.pc.in src/lib/libjvmdb.map tests/agent.bash tests/agent-jars.bats \
	tests/agent-launch.bats tests/agent-natives.bats tests/libjvmdb.bats \
	tests/programs/Natives.java tests/programs/Probe.java tests/programs/Shuffle.java \
	tests/programs/Squeeze.java tests/programs/Store.java tests/programs/client.c \
	tests/programs/SignDirectly.java tests/programs/natives.c
