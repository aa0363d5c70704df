#!/usr/bin/env bats
# Other projects' applications run from unpacked OCI images, as a plain user on a read-only root.
# It needs root and npm. JVMDB_UPSTREAM keeps the downloads, and JAVA_HOME chooses the JDK.
# shellcheck disable=SC2154

load ../helpers
load ../image
load ../upstream

setup_file() {
	export upstream=${JVMDB_UPSTREAM:-$BATS_FILE_TMPDIR}
	fetch_upstream "$upstream" wiremock@3.13.2 specmatic@2.55.1 selenium-server@3.141.59 vnu-jar@26.10.12
}

setup() {
	need_command umoci ip
	cd "$BATS_TEST_TMPDIR" || return
	unshare --net sleep 1000 >/dev/null 2>&1 3>&- &
	network=$!
	eventually grep -qx sleep "/proc/$network/comm"
	offline ip link set lo up
}

teardown() {
	[[ ! -s server ]] || kill -KILL "$(<server)"
	kill "$network"
	rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

# Runs a command or one of our functions where there is only loopback.
offline() {
	nsenter --target "$network" --net bash -c "$(declare -f in_bundle)"'; "$@"' bash "$@"
}

# unpack_image OPTION... -- ARG...
unpack_image() {
	offline timeout 200 jvmdb image --name app --oci oci -o image "$@" >report 2>said || fail "$(<said)"
	umoci unpack --image oci:latest bundle
	rm -r image oci
	export JVMDB_CDS_VERBOSE=1
}

# serves URL ARG...: prints the page at URL, once the server in the bundle has it.
serves() {
	BUNDLE_PID=server offline in_bundle bundle "${@:2}" >log 2>&1 3>&- &
	eventually offline curl -fs "$1"
	assert_contains "$(<log)" "using lib/app.jsa"
	offline curl -fs "$1"
}

ask() {
	echo "curl -fso /dev/null --retry 20 --retry-all-errors --retry-delay 1 $1"
}

@test "WireMock, a shaded server, over HTTPS" {
	unpack_image --train-with "$(ask http://localhost:8080/__admin/health)" -- -jar "$upstream"/wiremock/build/*.jar
	assert_contains "$(serves http://localhost:8080/__admin/health --https-port 8443 --root-dir /tmp)" healthy
	assert_contains "$(offline curl -fsk https://localhost:8443/__admin/version)" 3.13.2
}

@test "Specmatic, a server in Kotlin, with a file of its own" {
	echo '{"openapi": "3.0.1", "info": {"title": "t", "version": "1"}, "paths": {"/word": {"get": {"responses": {"200":' \
		'{"description": "d", "content": {"text/plain": {"schema": {"type": "string", "enum": ["specified"]}}}}}}}}}' >api.json
	# It asks git for the checkout that it is in, and goes on without one.
	unpack_image --exclude={"$(type -P git)",/etc/gitconfig,"$HOME/.gitconfig"} \
		--add api.json --train-with "$(ask http://localhost:9000/word)" -- -jar "$upstream/specmatic/specmatic.jar" stub api.json
	assert_contains "$(serves http://localhost:9000/word stub api.json)" specified
}

@test "Selenium's server" {
	unpack_image --train-with "$(ask http://localhost:4444/wd/hub/status)" -- -jar "$upstream"/selenium-server/lib/runner/*.jar -host 127.0.0.1
	assert_contains "$(serves http://localhost:4444/wd/hub/status -host 127.0.0.1)" '"ready": true'
}

@test "H2's console, on the module path" {
	unpack_image --train-with "$(ask http://localhost:8082/)" -- --add-modules java.sql,java.naming -p /usr/share/java/h2.jar \
		-m com.h2database/org.h2.tools.Server -web -properties null
	assert_contains "$(serves http://localhost:8082/ -web -properties null)" "H2 Console"
}

@test "Spring's language server, a Spring Boot jar" {
	make_boot_jar "$upstream"
	unpack_image --train -- -jar boot.jar <exit.message
	message='{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}'
	run -0 offline in_bundle bundle < <(printf 'Content-Length: %d\r\n\r\n%s' ${#message} "$message" && sleep 10 && cat exit.message)
	assert_contains "$output" "using lib/app.jsa"
	assert_contains "$output" '"hoverProvider":true'
}

@test "the Nu HTML checker, on a page in another charset" {
	printf '<!DOCTYPE html><html lang=ru><meta charset=koi8-r><title>\xf0\xd2</title><p>\xf0</b>' >page.html
	unpack_image --train --any-status -- -jar "$upstream/vnu-jar/build/dist/vnu.jar" page.html
	run -1 offline in_bundle bundle - <page.html
	assert_equal "$output" "app: using lib/app.jsa"$'\n'"$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -jar "$upstream/vnu-jar/build/dist/vnu.jar" - <page.html 2>&1)"
	assert_contains "$output" "Stray end tag"
}
