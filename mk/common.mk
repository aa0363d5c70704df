# What jvmdb's make fragments share. It serves GNU make and bmake alike: each takes the other's
# functions and modifiers for variables that are not set.

JVMDB ?= jvmdb

# "bsd" under bmake and empty under GNU make, to choose between two spellings of a variable:
#     _X_ = GNU make's        _X_bsd = bmake's        $(_X_$(_JVMDB_MAKE))
_JVMDB_MAKE = $(.MAKE.PID:C/.+/bsd/)

# Starts a recipe. bmake runs recipes in ./obj if there is one.
_JVMDB_CD_ =
_JVMDB_CD_bsd = cd $(.CURDIR:Q) &&
_JVMDB_CD = $(_JVMDB_CD_$(_JVMDB_MAKE))

# GNU make only: text as one shell word, and as the name of a target. bmake has :Q for the first.
_JVMDB_SPACE = $(_JVMDB_NOTHING) $(_JVMDB_NOTHING)
_JVMDB_WORD = '$(subst ','\'',$1)'
_JVMDB_TARGET = $(subst %,\%,$(subst :,\:,$(subst $(_JVMDB_SPACE),\ ,$1)))
