#!/usr/bin/env bats
# What every command has in common.

load helpers

# The commands that --help lists, but for gcj-dbtool's flags.
commands() {
	jvmdb --help | sed -nE 's/^  ([a-z]+( [a-z|]+)?)  .*/\1/p'
}

@test "--version and --help" {
	expect 0 jvmdb --version
	[[ $output =~ ^jvmdb\ [0-9]+\.[0-9]+ ]]
	expect 0 jvmdb --help
	assert_contains "$output" conflicts
}

@test "every command has --help and a man page" {
	assert_contains "$(commands)" index
	need_command mandoc
	synopses=$(for page in "$JVMDB_PREFIX"/share/man/man[18]/*; do
		mandoc -T ascii -O width=200 "$page"
	done | sed 's/.\x08//g' | sed -n '/^SYNOPSIS/,/^DESCRIPTION/p')
	while read -ra words; do
		expect 0 jvmdb "${words[@]}" --help
		assert_contains "$output" "Usage: jvmdb ${words[*]}"
		# A page must give its synopsis: a mention in another page does not count.
		grep -qE "^ *jvmdb ${words[0]}${words[1]:+ (.* [|] )?${words[1]}}( |$)" <<<"$synopses" ||
			fail "no man page for ${words[*]}"
	done < <(commands)
}

@test "bad usage exits 2 with a message, and prints no result" {
	for arguments in '' frobnicate index 'index --frobnicate .' 'find --path' 'list a b'; do
		# shellcheck disable=SC2086
		expect 2 jvmdb $arguments
		assert_equal "$output" ""
		assert_contains "$stderr" --help
	done
}

@test "a result that cannot be written is a failure" {
	expect 2 bash -c 'jvmdb --help >/dev/full'
	assert_contains "$stderr" "standard output: No space left"
}

# completions WORD...: what bash offers for the last.
completions() {
	# shellcheck source=../share/completions/jvmdb
	source "$JVMDB_PREFIX/share/bash-completion/completions/jvmdb"
	COMP_WORDS=(jvmdb "$@") COMP_CWORD=$#
	_jvmdb
	echo "${COMPREPLY[*]}"
}

@test "bash completes commands and options" {
	assert_equal "$(completions ref)" refresh
	assert_equal "$(completions jmods re)" 'record repack restore'
	assert_equal "$(completions index . --st)" --strict
	assert_equal "$(completions jmods strip --le)" --lean
	assert_equal "$(completions index '')" ''
}
