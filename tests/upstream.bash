# Other projects' applications, for the long run and the benchmark of images. They come from npm.
# shellcheck shell=bash

# fetch_upstream DIR PACKAGE@VERSION...: unpacks each as DIR/PACKAGE, less its scope.
fetch_upstream() {
	local package name file
	for package in "${@:2}"; do
		name=${package%@*} name=$1/${name##*/}
		[[ ! -d $name ]] || continue
		mkdir -p "$name.new"
		file=$(cd "$name.new" && npm pack --silent "$package")
		tar -xf "$name.new/$file" -C "$name.new"
		mv "$name.new/package" "$name" && rm -r "$name.new"
	done
}

# make_boot_jar DIR: boot.jar, which is Spring's language server, and the file exit.message that ends it.
make_boot_jar() {
	local message='{"jsonrpc":"2.0","method":"exit"}' here=$PWD
	fetch_upstream "$1" @pivotal-tools/theia-spring-boot@1.13.0
	(cd "$1/theia-spring-boot/language-server" &&
		find . -mindepth 1 | LC_ALL=C sort | zip -q -n .jar "$here/boot.jar" -@)
	printf 'Content-Length: %d\r\n\r\n%s' ${#message} "$message" >exit.message
}

# Starts this script again in a network namespace that has only loopback.
leave_network() {
	[[ -n ${JVMDB_NO_NETWORK:-} ]] ||
		JVMDB_NO_NETWORK=1 exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh bash "$0"
}
