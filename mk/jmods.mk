# Takes the jmods out of a JDK that is being packaged, under GNU make or bmake. Set these, include
# this file, and make the step that builds the packages depend on jmods-strip or jmods-repack:
#
#   JVMDB_JDK_HOME    the staged JDK that has the jmods: debian/jdk/usr/lib/jvm/java-17, say
#   JVMDB_TREES       the staging roots of the JDK's other packages
#   JVMDB_ROOT        or the one root, such as $(DESTDIR), in which its absolute links resolve
#   JVMDB_JMODSFLAGS  options for recording, such as --no-debug; for jmods-repack, also --wrap
#
#   JVMDB_PACKAGE     for jmods-repack: a .deb or tarball,
#   JVMDB_WITH        the packages that hold the rest of its JDK,
#   JVMDB_REPACKED    and the result; by default it replaces the package
#
# The other targets are jmods-record, jmods-verify, jmods-restore and jmods-wrap. Run any of them
# after the last step that changes the JDK's files, such as dh_strip.

include $(.PARSEDIR:C,$$,/,)$(dir $(lastword $(MAKEFILE_LIST)))common.mk

JVMDB_REPACKED ?= $(JVMDB_PACKAGE)

_JMODS_HOME_ = $(call _JVMDB_WORD,$(JVMDB_JDK_HOME))
_JMODS_HOME_bsd = ''$(JVMDB_JDK_HOME:Q)
_JMODS_ROOT_ = $(if $(JVMDB_ROOT),--root=$(call _JVMDB_WORD,$(JVMDB_ROOT)))
_JMODS_ROOT_bsd = $(JVMDB_ROOT:tW:C,^.,--root=&,:Q)
_JMODS_TREES_ = $(foreach each,$(JVMDB_TREES),--tree=$(call _JVMDB_WORD,$(each)))
_JMODS_TREES_bsd = $(JVMDB_TREES:@each@--tree=$(each:Q)@)
_JMODS_WITH_ = $(foreach each,$(JVMDB_WITH),--with=$(call _JVMDB_WORD,$(each)))
_JMODS_WITH_bsd = $(JVMDB_WITH:@each@--with=$(each:Q)@)
_JMODS_FILES_ = $(call _JVMDB_WORD,$(JVMDB_PACKAGE)) $(call _JVMDB_WORD,$(JVMDB_REPACKED))
_JMODS_FILES_bsd = ''$(JVMDB_PACKAGE:Q) ''$(JVMDB_REPACKED:Q)

_JMODS_JDK = $(_JMODS_ROOT_$(_JVMDB_MAKE)) -- $(_JMODS_HOME_$(_JVMDB_MAKE))
_JMODS_TREES = $(_JMODS_TREES_$(_JVMDB_MAKE))
_JMODS_NEED_HOME = test -n $(_JMODS_HOME_$(_JVMDB_MAKE)) || \
	{ echo 'jmods.mk: set JVMDB_JDK_HOME' >&2; exit 2; }

# Each make has its own way to keep these targets from becoming the default.
_JMODS_GOAL := $(.DEFAULT_GOAL)
_JMODS_NOT_MAIN = $(.MAKE.PID:C/.+/.NOTMAIN/)

jmods-record jmods-strip: $(_JMODS_NOT_MAIN)
	@$(_JMODS_NEED_HOME)
	$(_JVMDB_CD) $(JVMDB) jmods $(@:jmods-%=%) $(JVMDB_JMODSFLAGS) $(_JMODS_TREES) $(_JMODS_JDK)

jmods-verify jmods-restore: $(_JMODS_NOT_MAIN)
	@$(_JMODS_NEED_HOME)
	$(_JVMDB_CD) $(JVMDB) jmods $(@:jmods-%=%) $(_JMODS_TREES) $(_JMODS_JDK)

jmods-wrap: $(_JMODS_NOT_MAIN)
	@$(_JMODS_NEED_HOME)
	$(_JVMDB_CD) $(JVMDB) jmods wrap $(_JMODS_JDK)

jmods-repack: $(_JMODS_NOT_MAIN)
	@set -- $(_JMODS_FILES_$(_JVMDB_MAKE)); test -n "$$1" || \
		{ echo 'jmods.mk: set JVMDB_PACKAGE' >&2; exit 2; }
	$(_JVMDB_CD) $(JVMDB) jmods repack $(JVMDB_JMODSFLAGS) $(_JMODS_WITH_$(_JVMDB_MAKE)) \
		-- $(_JMODS_FILES_$(_JVMDB_MAKE))

.PHONY: jmods-record jmods-strip jmods-verify jmods-restore jmods-wrap jmods-repack
.DEFAULT_GOAL := $(_JMODS_GOAL)
