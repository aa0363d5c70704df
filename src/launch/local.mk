# `jvmdb java`, its shim and its forwarding libjvm.
libcore_a_SOURCES += \
	src/launch/archive.c src/launch/archive.h src/launch/caller.c src/launch/caller.h \
	src/launch/choose.c src/launch/choose.h src/launch/identify.c src/launch/identify.h \
	src/launch/run.c src/launch/run.h \
	src/launch/notes.c src/launch/notes.h src/launch/record.c src/launch/record.h \
	src/launch/cds.c src/launch/cds.h src/launch/ext.c src/launch/ext.h \
	src/launch/helper.c src/launch/helper.h src/launch/java.c src/launch/java.h \
	src/launch/library.c src/launch/library.h src/launch/reply.c src/launch/reply.h

FORWARD_FILES = \
	src/launch/forward/exchange.c src/launch/forward/exchange.h \
	src/launch/forward/held.c src/launch/forward/held.h \
	src/launch/forward/hotspot.c src/launch/forward/hotspot.h \
	src/launch/forward/imports.c src/launch/forward/imports.h \
	src/launch/forward/items.c src/launch/forward/items.h \
	src/launch/forward/jars.c src/launch/forward/jars.h \
	src/launch/forward/jvmti.c src/launch/forward/jvmti.h \
	src/launch/forward/restart.c src/launch/forward/restart.h \
	src/launch/forward/restore.c src/launch/forward/restore.h \
	src/launch/forward/starved.c src/launch/forward/starved.h \
	src/launch/forward/thread.c src/launch/forward/thread.h \
	src/launch/forward/watch.c src/launch/forward/watch.h \
	src/launch/forward/invocation.h src/launch/forward/libjvm.c src/launch/forward/protocol.h
EXTRA_DIST += $(FORWARD_FILES) src/launch/libjli tests/cds-forward.bats tests/differential
CLEANFILES += libjvmdb-forward.so libjvmdb-launcher.so libjli-name.so jvmdb-java

shimdir = $(pkglibexecdir)/shim
forwarddir = $(pkglibexecdir)/forward
forward_DATA = libjvmdb-forward.so libjvmdb-launcher.so

# These are loaded into java, so they have no sanitizer, whatever the flags of the rest.
LINK_BARE = $(CC) $(DEFS) -I. $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) \
	-fno-sanitize=all
LINK_LOADED = $(LINK_BARE) -fPIC -shared
LOADED_PREREQUISITES = src/base/cleanup.h src/cds/held.h src/jdk/switch-names.h \
	src/launch/libjli/jli.h config.h

pkglibexec_SCRIPTS = jvmdb-java
jvmdb-java: src/launch/libjli/java.c $(LOADED_PREREQUISITES)
	$(AM_V_CCLD)$(LINK_BARE) -o $@ $(srcdir)/src/launch/libjli/java.c

libjvmdb-forward.so: $(FORWARD_FILES) $(LOADED_PREREQUISITES)
	$(AM_V_CCLD)$(LINK_LOADED) -fvisibility=hidden -Wl,-soname,$@,-z,nodelete -o $@ \
		$(srcdir)/src/launch/forward/*.c

# It needs the JDK's libjli.so by its path, which an empty library lends it as a soname.
libjvmdb-launcher.so: src/launch/libjli/launch.c $(LOADED_PREREQUISITES)
	$(AM_V_at)$(LINK_LOADED) -Wl,-soname,'$$ORIGIN/../lib/libjli.so' -o libjli-name.so \
		-x c /dev/null
	$(AM_V_CCLD)$(LINK_LOADED) -Wl,-soname,$@,-z,undefs -o $@ $(srcdir)/src/launch/libjli/launch.c \
		-Wl,--no-as-needed ./libjli-name.so

INSTALL_HOOKS += install-launch
UNINSTALL_HOOKS += uninstall-launch

# The JDK's debuggers take the first mapped file that is called libjvm.so for the VM.
install-launch:
	$(MKDIR_P) '$(DESTDIR)$(shimdir)/bin' '$(DESTDIR)$(forwarddir)'
	ln -sfr '$(DESTDIR)$(bindir)/jvmdb' '$(DESTDIR)$(shimdir)/bin/java'
	ln -sfr '$(DESTDIR)$(bindir)/jvmdb' '$(DESTDIR)$(forwarddir)/jvmdb-launch'
	ln -sf libjvmdb-forward.so '$(DESTDIR)$(forwarddir)/libjvm.so'

uninstall-launch:
	rm -f '$(DESTDIR)$(shimdir)/bin/java' '$(DESTDIR)$(forwarddir)/jvmdb-launch' \
		'$(DESTDIR)$(forwarddir)/libjvm.so'
