#!/usr/bin/env bats
# A wrapped jlink or jpackage takes all that the stock one does.
# shellcheck disable=SC2154
# bats file_tags=slow

load helpers
load libraries
load jmods
load roots

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

# The options that start a line of help.
options_in() {
	sed -nE 's/^ {0,6}(Option: )?(-[-a-zA-Z?]+([=,]| +-| +[<[@]| *$|  ).*|--[a-z-]+ .*)/\2/p' |
		sed -E 's/ {2,}.*//; s/[=<[].*//' | tr -s ', ' '\n' | grep -E '^--?[a-zA-Z?][a-z-]*$' | sort -u
}

# ask_about HOME TOOL OPTION...: the tool itself tells which need a value, by complaining of none.
ask_about() {
	cat >Ask.java <<-'EOF'
		public class Ask {
		    public static void main(String[] words) {
		        for (int i = 1; i < words.length; i++) {
		            var said = new java.io.StringWriter();
		            var out = new java.io.PrintWriter(said, true);
		            java.util.spi.ToolProvider.findFirst(words[0]).get().run(out, out, words[i]);
		            System.out.println(words[i] + (said.toString().contains("no value given") ? " value" : " flag"));
		        }
		    }
		}
	EOF
	"$1/bin/java" -XX:TieredStopAtLevel=1 -Duser.language=en Ask.java "${@:2}" | grep -E '^-[^ ]* (value|flag)$'
}

assert_known() {
	assert_equal "$1 $2 $("$JVMDB_BUILD/tests/programs/link-option" "$1" "$2")" "$1 $2 $3"
}

@test "our table has every option of every JDK's jlink, and knows which take a value" {
	for home in $(test_jdks | sampled 2); do
		mapfile -t options < <({ "$home/bin/jlink" --help && "$home/bin/jlink" --list-plugins; } | options_in)
		((${#options[@]} > 25))
		ask_about "$home" jlink "${options[@]}" >answers
		assert_equal "$(wc -l <answers)" "${#options[@]}"
		for option in "${options[@]}"; do
			echo "$option $("$JVMDB_BUILD/tests/programs/link-option" jlink "$option")"
		done | diff answers -
	done
}

@test "and likewise of its jpackage" {
	for home in $(test_jdks); do
		[[ -x $home/bin/jpackage ]] || continue
		"$home/bin/jpackage" --help | grep -E '^  -' >help
		(($(wc -l <help) > 25))
		while read -r line; do
			kind=flag
			# Its help leaves out that this one has a value.
			[[ $line != *'<'* && $line != --linux-package-deps* ]] || kind=value
			# A value that may be left out must not hide the next option.
			[[ $line != *' [<'* ]] || kind=flag
			for option in ${line%%<*}; do
				[[ $option != -* ]] || assert_known jpackage "$option" "$kind"
			done
		done <help
	done
}

@test "an option with no value does not hide the next, and a value is not taken for an option" {
	tiny_jdk jdk
	jvmdb jmods strip jdk
	need_stock
	compress=(-c)
	(($(jdk_version "$stock") < 26)) || compress+=(zip-6)
	expect 0 jvmdb jlink --jdk "$stock" --target jdk "${tiny_link[@]}" --exclude-files -h "${compress[@]}" \
		--add-modules tiny.tool --output image
	[[ -f image/lib/libtool.so ]]
}

@test "options that were baked into an image do not clash with ours" {
	need_stock
	(($(jdk_version "$stock") >= 14)) || missing "a JDK 14 or later with jmods"
	jvmdb jlink --jdk "$stock" --add-modules jdk.jlink --add-options=-XX:+UseG1GC --output jdk
	expect 0 jvmdb jlink --jdk jdk --add-modules java.base --output image
	expect 0 jvmdb jlink --jdk jdk --target "$stock" --add-modules java.base --output cross
	expect 0 jvmdb jlink --jdk jdk --version
}

@test "--ignore-modified-runtime takes a changed file, as the stock tool does" {
	for home in $(test_jdks) ''; do
		[[ -z $home || $("$home/bin/jlink" --help) != *'run-time image enabled'* ]] || break
	done
	[[ -n $home ]] || missing "a JDK built with JEP 493"
	copy_jdk "$home" jdk
	rm -rf jdk/jmods
	echo >>jdk/lib/libnet.so
	jvmdb jmods wrap jdk
	expect 125 jdk/bin/jlink --add-modules java.base --output refused
	expect 0 jdk/bin/jlink --ignore-modified-runtime --add-modules java.base --output image
	assert_contains "$stderr" "lib/libnet.so: changed"
	cmp jdk/lib/libnet.so image/lib/libnet.so
}

@test "--installed takes the installed files while the jmods are there" {
	small_jdk jdk
	echo mine >>jdk/lib/security/cacerts
	expect 0 jvmdb jlink --jdk jdk --installed --add-modules java.base --output installed
	assert_equal "$stderr" ""
	cmp jdk/lib/security/cacerts installed/lib/security/cacerts
	installed/bin/java -version
}

@test "a JDK that is too new for us gets its stock tool, with the arguments as they were" {
	tiny_jdk jdk
	echo 'JAVA_VERSION="99"' >jdk/release
	jvmdb jmods wrap jdk
	overwrite jdk/lib/modules 4 '\2'
	chmod +x jdk/bin/.jlink.stock
	expect 0 jdk/bin/jlink --add-modules java.base --output image
	assert_equal "$output$stderr" "stock --add-modules java.base --output image"
	expect 125 jvmdb jlink --jdk jdk --installed --add-modules java.base --output image
	assert_contains "$stderr" "the module image has version 1.2"
}

@test "jmods run gives a build the jmods that ToolProvider's jlink needs, for as long as it runs" {
	need_stock
	stripped_copy "$stock" jdk
	echo 'public class Link { public static void main(String[] a) { System.exit(
		java.util.spi.ToolProvider.findFirst("jlink").get().run(System.out, System.err, a)); } }' >Link.java
	link=(Link.java --add-modules java.base --output 'an image')
	expect 1 sh -c '"$@" || exit 1' - jdk/bin/java "${link[@]}"
	mkdir tmp
	export TMPDIR=$PWD/tmp
	expect 0 jvmdb jmods run --jdk jdk java "${link[@]}"
	'an image/bin/java' -version
	# shellcheck disable=SC2016
	expect 7 jvmdb jmods run --jdk jdk sh -c 'test -f "$JAVA_HOME/jmods/java.base.jmod" && exit 7'
	assert_silent ls -A tmp
	expect 0 jvmdb jmods run --jdk "$stock" printenv JAVA_HOME
	assert_equal "$output" "$stock"
}
