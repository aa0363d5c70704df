# Keeps the class database of an ext directory current, under GNU make or bmake. One line that
# includes this file is a complete Makefile. Set any of these before it:
#
#   JVMDB_EXTDIR      the directory; by default the Makefile's own
#   JVMDB_DB          the database; by default classes.db in that directory
#   JVMDB_INDEXFLAGS  options for jvmdb index: --strict, say
#   JVMDB_LINKCHECKFLAGS  options for jvmdb linkcheck, which the target extdir-linkcheck runs
#   JVMDB_BUNDLES     libraries to make, each by appending a jar to a library:
#                         JVMDB_BUNDLES = libfoo.so
#                         libfoo.so: build/libfoo.so build/foo.jar
#   JVMDB_NO_ALIASES  if set, extdir, extdir-check and extdir-clean do not become prerequisites
#                     of all, check and clean

include $(.PARSEDIR:C,$$,/,)$(dir $(lastword $(MAKEFILE_LIST)))common.mk

JVMDB_EXTDIR ?= .
JVMDB_DB ?= $(_EXTDIR_PREFIX_$(_JVMDB_MAKE))classes.db

_EXTDIR_PREFIX_ = $(JVMDB_EXTDIR)/
_EXTDIR_PREFIX_bsd = $(JVMDB_EXTDIR:N.:tW:C,.$$,&/,)
_EXTDIR_TARGET_ = $(call _JVMDB_TARGET,$(JVMDB_DB))
# bmake cannot name a target with a space or a colon, and the recipe runs under any name.
_EXTDIR_TARGET_bsd = $(JVMDB_DB:tW:C,[^[:alnum:]./+-],_,g)
_EXTDIR_TARGET = $(_EXTDIR_TARGET_$(_JVMDB_MAKE))
_EXTDIR_DB_ = $(call _JVMDB_WORD,$(JVMDB_DB))
_EXTDIR_DB_bsd = $(JVMDB_DB:Q)
_EXTDIR_DB = $(_EXTDIR_DB_$(_JVMDB_MAKE))
_EXTDIR_DIR_ = $(call _JVMDB_WORD,$(JVMDB_EXTDIR))
_EXTDIR_DIR_bsd = $(JVMDB_EXTDIR:Q)
_EXTDIR_ARGUMENTS = $(JVMDB_INDEXFLAGS) -o $(_EXTDIR_DB) -- $(_EXTDIR_DIR_$(_JVMDB_MAKE))
_EXTDIR_PARTS_ = $^
_EXTDIR_PARTS_bsd = $(.ALLSRC:tW:S,$(.CURDIR)/,"$(_EXTDIR_DOLLAR)top"/,g)
_EXTDIR_DOLLAR = $$
_EXTDIR_ALIAS_ = $(if $(JVMDB_NO_ALIASES),_extdir-)
_EXTDIR_ALIAS_bsd = $(JVMDB_NO_ALIASES:C/.+/_extdir-/W)
_EXTDIR_ALIAS = $(_EXTDIR_ALIAS_$(_JVMDB_MAKE))

$(_EXTDIR_ALIAS)all: extdir
$(_EXTDIR_ALIAS)check: extdir-check
$(_EXTDIR_ALIAS)clean: extdir-clean

extdir: $(_EXTDIR_TARGET)

# Mtimes miss a file that was removed or moved in, so make always asks, and jvmdb decides. It leaves
# a current database untouched, and what depends on the database is then not made again.
$(_EXTDIR_TARGET): $(JVMDB_BUNDLES) _extdir-always
	@$(_JVMDB_CD) $(JVMDB) index $(_EXTDIR_ARGUMENTS)

extdir-check:
	@$(_JVMDB_CD) $(JVMDB) index --check $(_EXTDIR_ARGUMENTS)

extdir-linkcheck: $(_EXTDIR_TARGET)
	@$(_JVMDB_CD) $(JVMDB) linkcheck --path $(_EXTDIR_DB) $(JVMDB_LINKCHECKFLAGS)

extdir-clean:
	$(_JVMDB_CD) rm -f -- $(_EXTDIR_DB) $(JVMDB_BUNDLES)

$(JVMDB_BUNDLES) _extdir-no-bundle:
	top=$$($(_JVMDB_CD) pwd) && new=$$(mktemp "$$top/.$(@F).tmp-XXXXXX") && trap 'rm -f "$$new"' EXIT && \
		cat -- $(_EXTDIR_PARTS_$(_JVMDB_MAKE)) </dev/null >"$$new" && \
		test -s "$$new" && chmod 644 "$$new" && mv -f "$$new" "$$top/$(@F)"

_extdir-always:

.PHONY: $(_EXTDIR_ALIAS)all $(_EXTDIR_ALIAS)check $(_EXTDIR_ALIAS)clean
.PHONY: extdir extdir-check extdir-linkcheck extdir-clean _extdir-always
# An interrupted make must not remove a database that is whole.
.PRECIOUS: $(_EXTDIR_TARGET)
