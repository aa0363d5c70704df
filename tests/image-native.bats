#!/usr/bin/env bats
# The shared libraries that a JDK, a program or another library finds by its own run path.
# shellcheck disable=SC2016,SC2154

load helpers
load libraries
load linkage
load agent
load image
load image-small

# tool_with RUN-PATH DIRECTORY [CC-OPTION]...: makes kit/bin/tool, which needs a library in DIRECTORY that needs another.
tool_with() {
	mkdir -p kit/bin "$2"
	cc -shared -fPIC -o "$2/libinner.so" -x c - <<<'int inner(void) { return 42; }'
	cc -shared -fPIC -o "$2/libouter.so" -x c - -L"$2" -linner '-Wl,-rpath,$ORIGIN' <<<'int inner(void); int outer(void) { return inner(); }'
	cc -o kit/bin/tool -x c - -L"$2" -louter -Wl,--no-as-needed -lz "-Wl,-rpath,$1" "${@:3}" \
		<<<'int outer(void), printf(const char *, ...); int main(void) { printf("%d\n", outer()); }'
	jar_of app.jar Show 'Main-Class: app.Show'
}

@test "a program that comes along finds its libraries by the same way from its own directory" {
	tool_with '$ORIGIN/../lib' kit/lib -no-pie
	cp kit/lib/libinner.so libz.so.1
	run_oci --add kit/bin/tool --add libz.so.1 --cmd run:kit/bin/tool -- -jar app.jar
	assert_equal "$output" 42

	tool_with '${ORIGIN}/../../far' far
	refuses "its way to libouter.so would lead out of the image" "${options[@]}" --add kit/bin/tool=app/tool -- -jar app.jar
}

@test "the report has a library at an absolute run path, which must be public or added" {
	outside=$(mktemp -d /var/tmp/libraries.XXXXXX)
	teardown() { rm -rf "$outside" "${BATS_TEST_TMPDIR:?}"/*; }
	tool_with "$outside" "$outside"
	command=(--add kit/bin/tool --cmd run:kit/bin/tool -- -jar app.jar)
	refuses "pass --add $outside/libinner.so=$outside/libinner.so" "${options[@]}" --oci oci "${command[@]}"
	run_oci --add "$outside=$outside" "${command[@]}"
	assert_equal "$output" 42
	chmod 755 "$outside"
	run_oci "${command[@]}"
	assert_equal "$output" 42
}

@test "the report has a library that only LD_LIBRARY_PATH leads to" {
	tool_with /none 'my lib'
	LD_LIBRARY_PATH="$here/my lib" quick_image --no-services --add kit/bin/tool -- -jar app.jar
	assert_contains "$output" $'library\tlibinner.so\t'"$here/my lib/libinner.so"
}

# bats test_tags=slow
@test "an image and its training have the libraries that the JDK finds outside its home" {
	java_jar app.jar 'App=class App { public static void main(String[] a) throws Exception {
		var bytes = new java.io.ByteArrayOutputStream();
		javax.imageio.ImageIO.write(new java.awt.image.BufferedImage(8, 8, 1), "jpeg", bytes);
		System.out.println(bytes.size()); } }'
	for jdk in $(test_jdks) ''; do
		[[ ! -e $jdk/../libjpeg.so.8 ]] || break
	done
	[[ -n $jdk ]] || missing "a JDK of conda"
	run_oci --jdk "$jdk" --train -- -cp app.jar App
	assert_equal "$output" "$("$jdk/bin/java" -cp app.jar App)"
}
