# An ext directory: drop libraries in, type make, find any class.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"

fill_ext
show 'ls ext && cat ext/Makefile'
show 'make -s -C ext'
show 'jvmdb list ext | wc -l'
show 'jvmdb find --path ext com.google.gson.Gson org.sqlite.core.NativeDB || true'
show "jvmdb find --path ext 'com.google.common.base.Spl*r' 'META-INF/services/*' || true"
show 'rm -f ext/gson.jar; jvmdb index --check ext || make -s -C ext'
show 'jvmdb find --path ext com.google.gson.Gson || echo "exit $?"'
