# Builds and checks an application's CDS archive, its class list, or both, under GNU make or bmake.
# Set JVMDB_CDS_ARGS, and any of the others, before the line that includes this file:
#
#   JVMDB_CDS_ARGS       java's arguments for a training run, as shell words: -jar app.jar --help
#   JVMDB_CDS_ARCHIVE    the archive; by default app.jsa. Set it empty to make only the list
#   JVMDB_CDS_LIST       a class list to make; the archive is then dumped from it
#   JVMDB_CDS_DEPS       what make must build first: the jars
#   JVMDB_CDS_FLAGS      options for jvmdb cds dump: --any-mtime or --class-list FILE, say
#   JVMDB_CDS_LISTFLAGS  options for jvmdb cds classlist: --no-run, say
#   JVMDB_CDS_JDK        the JDK; by default $JAVA_HOME, or the java on PATH
#   JVMDB_NO_ALIASES     if set, cds, cds-check and cds-clean do not become prerequisites of all,
#                        check and clean

include $(.PARSEDIR:C,$$,/,)$(dir $(lastword $(MAKEFILE_LIST)))common.mk

JVMDB_CDS_ARCHIVE ?= app.jsa

# As shell words, which are empty if the variable is.
_CDS_ARCHIVE_ = $(call _JVMDB_WORD,$(JVMDB_CDS_ARCHIVE))
_CDS_ARCHIVE_bsd = ''$(JVMDB_CDS_ARCHIVE:Q)
_CDS_ARCHIVE = $(_CDS_ARCHIVE_$(_JVMDB_MAKE))
_CDS_LIST_ = $(call _JVMDB_WORD,$(JVMDB_CDS_LIST))
_CDS_LIST_bsd = ''$(JVMDB_CDS_LIST:Q)
_CDS_LIST = $(_CDS_LIST_$(_JVMDB_MAKE))

# As options, which vanish if it is.
_CDS_JDK_ = $(if $(JVMDB_CDS_JDK),--jdk=$(call _JVMDB_WORD,$(JVMDB_CDS_JDK)))
_CDS_JDK_bsd = $(JVMDB_CDS_JDK:tW:C,^.,--jdk=&,:Q)
_CDS_FROM_ = $(if $(JVMDB_CDS_LIST),--class-list=$(_CDS_LIST))
_CDS_FROM_bsd = $(JVMDB_CDS_LIST:tW:C,^.,--class-list=&,:Q)
_CDS_COMMAND = $(_CDS_JDK_$(_JVMDB_MAKE)) -- $(JVMDB_CDS_ARGS)

# As targets. bmake cannot name one with a space or a colon, and the recipe runs under any name.
_CDS_ARCHIVE_TARGET_ = $(call _JVMDB_TARGET,$(JVMDB_CDS_ARCHIVE))
_CDS_ARCHIVE_TARGET_bsd = $(JVMDB_CDS_ARCHIVE:tW:C,[^[:alnum:]./+-],_,g)
_CDS_ARCHIVE_TARGET = $(_CDS_ARCHIVE_TARGET_$(_JVMDB_MAKE))
_CDS_LIST_TARGET_ = $(call _JVMDB_TARGET,$(JVMDB_CDS_LIST))
_CDS_LIST_TARGET_bsd = $(JVMDB_CDS_LIST:tW:C,[^[:alnum:]./+-],_,g)
_CDS_LIST_TARGET = $(_CDS_LIST_TARGET_$(_JVMDB_MAKE))

_CDS_ALIAS_ = $(if $(JVMDB_NO_ALIASES),_cds-)
_CDS_ALIAS_bsd = $(JVMDB_NO_ALIASES:C/.+/_cds-/W)
_CDS_ALIAS = $(_CDS_ALIAS_$(_JVMDB_MAKE))

$(_CDS_ALIAS)all: cds
$(_CDS_ALIAS)check: cds-check
$(_CDS_ALIAS)clean: cds-clean

cds: $(_CDS_LIST_TARGET) $(_CDS_ARCHIVE_TARGET)

# Mtimes miss a changed jar or JDK, so make always asks, and jvmdb decides by content. It leaves a
# current file untouched, and only rebinds an archive whose jars were moved or touched.
$(_CDS_LIST_TARGET) _cds-no-list: $(JVMDB_CDS_DEPS) _cds-always
	@$(_JVMDB_CD) $(JVMDB) cds classlist --update $(JVMDB_CDS_LISTFLAGS) -o $(_CDS_LIST) $(_CDS_COMMAND)

$(_CDS_ARCHIVE_TARGET) _cds-no-archive: $(_CDS_LIST_TARGET) $(JVMDB_CDS_DEPS) _cds-always
	@$(_JVMDB_CD) $(JVMDB) cds dump --update $(_CDS_FROM_$(_JVMDB_MAKE)) $(JVMDB_CDS_FLAGS) \
		-o $(_CDS_ARCHIVE) $(_CDS_COMMAND)

cds-check:
	@$(_JVMDB_CD) if test -n $(_CDS_LIST); then \
		$(JVMDB) cds classlist --check $(JVMDB_CDS_LISTFLAGS) -o $(_CDS_LIST) $(_CDS_COMMAND); fi
	@$(_JVMDB_CD) if test -n $(_CDS_ARCHIVE); then \
		$(JVMDB) cds check --plain $(_CDS_ARCHIVE) $(_CDS_COMMAND); fi

cds-clean:
	@$(_JVMDB_CD) if test -n $(_CDS_LIST); then rm -f -- $(_CDS_LIST); fi
	@$(_JVMDB_CD) if test -n $(_CDS_ARCHIVE); then rm -f -- $(_CDS_ARCHIVE) $(_CDS_ARCHIVE).jvmdb; fi

_cds-always:

.PHONY: $(_CDS_ALIAS)all $(_CDS_ALIAS)check $(_CDS_ALIAS)clean cds cds-check cds-clean _cds-always
# An interrupted make must not remove a file that is whole.
.PRECIOUS: $(_CDS_LIST_TARGET) $(_CDS_ARCHIVE_TARGET) _cds-no-archive
