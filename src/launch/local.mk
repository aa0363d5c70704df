# `jvmdb java`, its shim and its forwarding libjvm.
libcore_a_SOURCES += \
	src/launch/cds.c src/launch/cds.h src/launch/ext.c src/launch/ext.h \
	src/launch/helper.c src/launch/helper.h src/launch/java.c src/launch/java.h \
	src/launch/library.c src/launch/library.h src/launch/reply.h

FORWARD_FILES = \
	src/launch/forward/ask.c src/launch/forward/ask.h src/launch/forward/invocation.h \
	src/launch/forward/libjvm.c src/launch/forward/protocol.h \
	src/launch/forward/restore.c src/launch/forward/restore.h
EXTRA_DIST += $(FORWARD_FILES) tests/cds-forward.bats tests/differential
CLEANFILES += libjvmdb-forward.so

shimdir = $(pkglibexecdir)/shim
forwarddir = $(pkglibexecdir)/forward
forward_SCRIPTS = libjvmdb-forward.so

# It is loaded into java, so it has no sanitizer, whatever the flags of the rest.
libjvmdb-forward.so: $(FORWARD_FILES) src/base/cleanup.h config.h
	$(AM_V_CCLD)$(CC) $(DEFS) -I. $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) \
		-fno-sanitize=all -fvisibility=hidden -fPIC -shared -Wl,-soname,$@ -o $@ \
		$(srcdir)/src/launch/forward/*.c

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
