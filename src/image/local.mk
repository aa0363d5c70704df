# Application images.
libcore_a_SOURCES += \
	src/image/aot.c src/image/aot.h src/image/archive.c src/image/archive.h \
	src/image/dump.c src/image/dump.h src/image/image.c src/image/image.h \
	src/image/inputs.c src/image/inputs.h src/image/report.c src/image/report.h \
	src/image/request.h src/image/runtime.c src/image/runtime.h \
	src/image/runtime-modules.c src/image/runtime-modules.h \
	src/image/settings.c src/image/settings.h src/image/training.c src/image/training.h \
	src/image/shadow.c src/image/shadow.h src/image/system-jni.c src/image/system-jni.h \
	src/image/outer-libraries.c src/image/outer-libraries.h \
	src/image/run-path.c src/image/run-path.h \
	src/image/system-libraries.c src/image/system-libraries.h \
	src/image/system-needs.c src/image/system-needs.h \
	src/image/split-packages.c src/image/split-packages.h \
	src/image/app/additions.c src/image/app/additions.h src/image/app/home.c src/image/app/home.h \
	src/image/app/ext.c src/image/app/ext.h src/image/app/files.c src/image/app/files.h \
	src/image/app/gather.c src/image/app/gather.h src/image/app/jars.c src/image/app/jars.h \
	src/image/app/module-path.c src/image/app/module-path.h \
	src/image/app/native.c src/image/app/native.h \
	src/image/app/options.c src/image/app/options.h \
	src/image/app/preload.c src/image/app/preload.h \
	src/image/app/program.c src/image/app/program.h \
	src/image/app/secrets.c src/image/app/secrets.h \
	src/image/app/siblings.c src/image/app/siblings.h \
	src/image/app/spring.c src/image/app/spring.h \
	src/image/lacks/copy.c src/image/lacks/copy.h \
	src/image/lacks/lacks.c src/image/lacks/lacks.h \
	src/image/lacks/named.c src/image/lacks/named.h src/image/lacks/run.c src/image/lacks/run.h \
	src/image/lacks/records.c src/image/lacks/trace.c src/image/lacks/trace.h \
	src/image/lacks/user-home.c src/image/lacks/user-home.h \
	src/image/layers/links.c src/image/layers/links.h \
	src/image/layers/oci-layout.c src/image/layers/oci-layout.h \
	src/image/layers/write.c src/image/layers/write.h

jvmdb_SOURCES += src/cli/image.c

pkglibexec_PROGRAMS += jvmdb-layer
jvmdb_layer_SOURCES = \
	src/cli/layer-helper.c src/cli/print.c src/cli/report.c \
	src/image/layers/layer.c src/image/layers/layer.h \
	src/image/layers/oci.c src/image/layers/oci.h \
	src/image/layers/system.c src/image/layers/system.h src/jmods/repack/stream.c
jvmdb_layer_CFLAGS = $(AM_CFLAGS) $(ARCHIVE_CFLAGS)
jvmdb_layer_LDADD = $(LDADD) $(ARCHIVE_LIBS)

# Every image gets a copy of it, so it needs nothing but the C library. It has the rules of
# `jvmdb java` from their own files, of which the linker drops whatever else needs a library.
LAUNCHER_CODE = \
	src/image/launcher/archive.c src/image/launcher/main.c src/image/launcher/override.c \
	src/cds/flags.c src/cds/layout.c src/java/class-directory.c src/java/command.c \
	src/java/release.c src/java/vm-options.c src/format/argfile.c src/base/array.c \
	src/base/buffer.c src/base/context.c src/base/digest.c src/base/file.c src/base/path.c \
	src/base/size.c src/base/text.c
LAUNCHER_INCLUDES = src/image/launcher/launch.h src/image/launcher/settings.h
pkglibexec_SCRIPTS += jvmdb-launcher
jvmdb-launcher: $(LAUNCHER_CODE) $(LAUNCHER_INCLUDES) libcore.a
	$(AM_V_CCLD)$(LINK_BARE) -DXXH_INLINE_ALL -ffunction-sections -fdata-sections \
		-Wl,--gc-sections -o $@ $$(for file in $(LAUNCHER_CODE); do echo '$(srcdir)'/$$file; done)

pkglibexec_PROGRAMS += jvmdb-watch
jvmdb_watch_SOURCES = src/image/lacks/watcher.c

TRACE_CODE = src/image/lacks/attach.c src/image/lacks/library.c src/image/lacks/records.c
TRACE_FILES = $(TRACE_CODE) src/image/lacks/attach.h src/image/lacks/records.h
tracedir = $(pkglibexecdir)
trace_DATA = libjvmdb-trace.so
libjvmdb-trace.so: $(TRACE_FILES) config.h
	$(AM_V_CCLD)$(LINK_LOADED) -Wl,-soname,$@ -o $@ \
		$$(for file in $(TRACE_CODE); do echo '$(srcdir)'/$$file; done)

CLEANFILES += jvmdb-launcher libjvmdb-trace.so
EXTRA_DIST += $(LAUNCHER_CODE) $(LAUNCHER_INCLUDES) $(TRACE_FILES)
FRAGMENTS += mk/image.mk
dist_bin_SCRIPTS = share/containers/prepare-image
dist_man_MANS += docs/man/jvmdb-image.1 docs/man/prepare-image.1
EXTRA_DIST += \
	tests/image.bats tests/image-differential.bats tests/image-files.bats \
	tests/image-children.bats tests/image-lacks.bats tests/image-native.bats tests/image-system.bats \
	tests/image-launcher.bats tests/image-oci.bats tests/image-real.bats tests/image-train.bats \
	tests/image.bash tests/image-small.bash tests/upstream.bash tests/programs/image
