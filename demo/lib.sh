# What the demonstrations share.
# shellcheck shell=bash
set -euo pipefail

# Prints a command line, and runs it.
show() {
	printf '\n$ %s\n' "$1"
	eval "$1"
}

# Makes ./ext, with copies of the distribution's jars and JNI libraries.
fill_ext() {
	mkdir ext
	find -L /usr/share/java /usr/lib*/java /usr/lib*/jni /usr/lib/*/jni -type f -regextype egrep \
		-regex '.*/(gson|guava|h2|lz4-java|sqlite-jdbc)\.jar|.*/lib(lz4-java|sqlitejdbc)\.so' \
		-exec cp {} ext \; 2>/dev/null || :
	echo "include $JVMDB_PREFIX/share/jvmdb/extdir.mk" >ext/Makefile
}
