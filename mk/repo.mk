# Keeps the class database of a repository current, under GNU make or bmake. One line that includes
# this file is a complete Makefile, and make -j reads its parts side by side. Set any of these before it:
#
#   JVMDB_REPO        the directory that has the package files; by default the Makefile's own
#   JVMDB_REPODB      the database; by default packages.db in that directory
#   JVMDB_REPOFLAGS   options for jvmdb repo index: --strict, say
#   JVMDB_PARTS       the numbers of the parts, from 1 up; by default 1 2 3 4
#   JVMDB_PARTDIR     where their databases are kept; by default .parts in the repository
#   JVMDB_UPLOADS     package files for the target repo-transition to judge, outside JVMDB_REPO
#   JVMDB_TRANSITIONFLAGS  options for jvmdb transition
#   JVMDB_NO_ALIASES  if set, repo and repo-clean do not become prerequisites of all and clean

include $(.PARSEDIR:C,$$,/,)$(dir $(lastword $(MAKEFILE_LIST)))common.mk

JVMDB_REPO ?= .
JVMDB_REPODB ?= $(_REPO_PREFIX_$(_JVMDB_MAKE))packages.db
JVMDB_PARTS ?= 1 2 3 4
JVMDB_PARTDIR ?= $(JVMDB_REPO)/.parts

_REPO_PREFIX_ = $(JVMDB_REPO)/
_REPO_PREFIX_bsd = $(JVMDB_REPO:N.:tW:C,.$$,&/,)
_REPO_TARGET_ = $(call _JVMDB_TARGET,$(JVMDB_REPODB))
_REPO_TARGET_bsd = $(JVMDB_REPODB:tW:C,[^[:alnum:]./+-],_,g)
_REPO_TARGET = $(_REPO_TARGET_$(_JVMDB_MAKE))
_REPO_DB_ = $(call _JVMDB_WORD,$(JVMDB_REPODB))
_REPO_DB_bsd = $(JVMDB_REPODB:Q)
_REPO_DB = $(_REPO_DB_$(_JVMDB_MAKE))
_REPO_DIR_ = $(call _JVMDB_WORD,$(JVMDB_REPO))
_REPO_DIR_bsd = $(JVMDB_REPO:Q)
_REPO_PARTDIR_ = $(call _JVMDB_WORD,$(JVMDB_PARTDIR))
_REPO_PARTDIR_bsd = $(JVMDB_PARTDIR:Q)
_REPO_PARTDIR = $(_REPO_PARTDIR_$(_JVMDB_MAKE))
_REPO_COUNT_ = $(words $(JVMDB_PARTS))
_REPO_COUNT_bsd = $(JVMDB_PARTS:[\#])
_REPO_STEPS = $(JVMDB_PARTS:%=repo-part-%)
# Leaves the parts' databases in the shell's arguments.
_REPO_LIST = for step in $(_REPO_STEPS); do set -- "$$@" $(_REPO_PARTDIR)/"$$step.db"; done
_REPO_ALIAS_ = $(if $(JVMDB_NO_ALIASES),_repo-)
_REPO_ALIAS_bsd = $(JVMDB_NO_ALIASES:C/.+/_repo-/W)
_REPO_ALIAS = $(_REPO_ALIAS_$(_JVMDB_MAKE))

$(_REPO_ALIAS)all: repo
$(_REPO_ALIAS)clean: repo-clean

repo: $(_REPO_TARGET)

# As in extdir.mk, make always asks, and jvmdb leaves a current database untouched.
$(_REPO_TARGET): $(_REPO_STEPS)
	@$(_JVMDB_CD) $(_REPO_LIST) && $(JVMDB) repo merge -o $(_REPO_DB) -- "$$@"

$(_REPO_STEPS):
	@$(_JVMDB_CD) step=$@ && mkdir -p -- $(_REPO_PARTDIR) && $(JVMDB) repo index $(JVMDB_REPOFLAGS) \
		--part "$${step##*-}/$(_REPO_COUNT_$(_JVMDB_MAKE))" -o $(_REPO_PARTDIR)/$@.db -- $(_REPO_DIR_$(_JVMDB_MAKE))

repo-transition: $(_REPO_TARGET)
	@set -- $(JVMDB_TRANSITIONFLAGS) $(JVMDB_UPLOADS); [ $$# -gt 0 ] || \
		{ echo 'repo.mk: JVMDB_UPLOADS has to name the package files to judge' >&2; exit 2; }
	@$(_JVMDB_CD) $(JVMDB) transition --repo $(_REPO_DB) $(JVMDB_TRANSITIONFLAGS) $(JVMDB_UPLOADS)

repo-clean:
	$(_JVMDB_CD) rm -f -- $(_REPO_DB) $(_REPO_PARTDIR)/repo-part-*.db $(_REPO_PARTDIR)/.repo-part-*.db.work/* && \
		{ rmdir -- $(_REPO_PARTDIR)/.repo-part-*.db.work $(_REPO_PARTDIR) 2>/dev/null || :; }

.PHONY: $(_REPO_ALIAS)all $(_REPO_ALIAS)clean repo repo-transition repo-clean $(_REPO_STEPS)
.PRECIOUS: $(_REPO_TARGET)
