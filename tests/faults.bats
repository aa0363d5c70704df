#!/usr/bin/env bats
# Every writer, with each lock, write, fsync, rename and unlink failed and killed in turn, and with failed
# allocations: one in JVMDB_FAULT_STRIDE, which 1 makes all.
# bats file_tags=slow

load helpers
load libraries
load linkage
load jmods
load repo
load roots

setup_file() {
	cc -D_GNU_SOURCE -shared -fPIC -o "$BATS_FILE_TMPDIR/faults.so" "$BATS_TEST_DIRNAME/programs/faults.c"
}

setup() {
	[[ -z ${JVMDB_SANITIZED:-} ]] || skip "a sanitizer must be the first library, and own malloc"
	cd "$BATS_TEST_TMPDIR" || return
	mkdir old tmp
	export TMPDIR=$PWD/tmp
}

afresh() {
	rm -rf work
	cp -a old work
}

contents() {
	(cd "$1" && find . -name '.*.tmp-*' -prune -o -type f ! -name '.*.lock' -exec md5sum {} + | sort)
}

# try 'KIND N EFFECT' COMMAND...: returns 1 if there is no such call, and exits if all is not well.
try() {
	local status=0
	afresh
	{ JVMDB_FAULT=$1 LD_PRELOAD=$BATS_FILE_TMPDIR/faults.so "${@:2}" >said 2>&1 9>hit || status=$?; } 2>/dev/null
	[[ -s hit ]] || return 1

	case $1/$status in
	*kill/137 | */0) ;;
	# libarchive exits on some failed allocations of its own, and uses others unchecked.
	allocate*/1) { grep -q libarchive hit && grep -q 'Error in libarchive' said; } || die "$1: exit 1" ;;
	allocate*/139) grep -q libarchive hit || die "$1: exit 139" ;;
	*/2 | */125) [[ -s said ]] || die "$1: it failed in silence" ;;
	*) die "$1: exit $status" ;;
	esac
	is_whole || die "$1: neither the old state nor the new is whole"
	((status > 0)) || is_done || die "$1: it claimed success"
	again "${@:2}" >/dev/null || die "$1: the next run failed"
	is_done_and_clean || die "$1: the next run left another state"
	# A directory that was never locked is empty, and cannot be told from one that is about to be.
	[[ $1 != lock* ]] || find tmp -mindepth 1 -maxdepth 1 -empty -delete
	assert_silent ls -A tmp || die "$1: the next run left temporary files"
}

again() {
	"$@"
}

is_done() {
	[[ $(contents work) == "$(contents new)" ]]
}

is_done_and_clean() {
	diff -r --no-dereference new work
}

die() {
	echo "$1"
	cat said
	exit 1
}

# sweep COMMAND...: it works on ./work, a copy of ./old. is_whole judges what a fault has left.
# With $stride it tries only every so many writes, unlinks and allocations.
sweep() {
	afresh
	"$@"
	mv work new
	run ! diff -rq old new
	# bats traces each command of a test, which takes longer than the commands do.
	(
		trap - DEBUG
		points=0
		for fault in lock/kill/1 {write,unlink}/{fail,kill}/"${stride:-1}" {fsync,rename}/{fail,kill}/1 \
			"allocate/fail/$((${JVMDB_FAULT_STRIDE:-61} * ${stride:-1}))"; do
			IFS=/ read -r kind effect step <<<"$fault"
			for ((n = 1; ; n += step * ${every:-1}, points++)); do
				try "$kind $n $effect" "$@" 2>&1 || break
			done
		done
		echo "# $points fault points" >&3
		((points > 8))
	)
}

# For a command that is slow, or makes many calls: a large JVMDB_FAULT_STRIDE thins out every kind of fault.
slow_sweep() {
	every=$((${JVMDB_FAULT_STRIDE:-61} / 500 + 1)) sweep "$@"
}

is_old_or_new() {
	local file
	for file; do
		cmp -s "work/$file" "new/$file" || cmp -s "work/$file" "old/$file" ||
			[[ ! -e work/$file && ! -e old/$file ]] || return
	done
}

# has_all_jmods JDK: each is there or can be restored, and java.base is there only with the rest.
has_all_jmods() {
	if [[ -e $1/jmods/java.base.jmod ]]; then
		same_jmods "$1/jmods" "$tiny_jmods"
	else
		rm -rf restored && jvmdb jmods restore -o restored "$1" && same_jmods restored "$tiny_jmods"
	fi
}

@test "index" {
	make_jar old/a.jar p/A.class
	jvmdb index old
	make_jar old/b.jar p/B.class 'META-INF/MANIFEST.MF=Multi-Release: true\n' META-INF/versions/9/c
	make_library old/liba.so Java_p_A_f
	echo p.Listed >old/liba.so.classes
	is_whole() { is_old_or_new classes.db; }
	sweep jvmdb index --strict work
}

@test "index, of a tree with nested jars and a preference" {
	mkdir old/below
	make_jar in.jar p/A.class
	make_jar old/below/a.war WEB-INF/classes/p/B.class
	zip -q old/below/a.war in.jar
	echo 'below/*' >old/classes.prefer
	is_whole() { is_old_or_new classes.db; }
	sweep jvmdb index --strict --recursive --nested work
}

small_repository() {
	need_command dpkg-deb
	java_jar lib.jar 'L=package lib; public class L { void f(String s) { s.trim(); } }'
	make_library liba.so Java_lib_L_g
	put lib /usr/share/java/lib.jar lib.jar
	package old lib 1
	jvmdb repo index old
	put app /usr/share/java/app.jar lib.jar
	put app /usr/share/java/link.jar '->app.jar'
	put app /usr/lib/jni/liba.so liba.so
	compression=none package old app 1 lib
	is_whole() { is_old_or_new packages.db; }
}

@test "repo index" {
	small_repository
	sweep jvmdb repo index --strict work
}

@test "repo merge" {
	small_repository
	jvmdb repo index -o part.db old/app_1_all.deb
	sweep jvmdb repo merge -o work/packages.db work/packages.db part.db
}

@test "jmods strip" {
	tiny_jdk old/jdk
	is_whole() { has_all_jmods work/jdk; }
	sweep jvmdb jmods strip work/jdk
}

# bats test_tags=long
@test "jmods strip, with an entry that is stored in pieces" {
	tiny_jdk old/jdk
	mkdir lib
	head -c 5000000 /dev/zero >lib/libtool.debuginfo
	rezip old/jdk/jmods/tiny.tool.jmod lib/libtool.debuginfo
	entries=$(jmod_entries old/jdk/jmods)
	is_whole() {
		rm -rf restored
		jvmdb jmods restore --stored -o restored work/jdk && [[ $(jmod_entries restored) == "$entries" ]]
	}
	slow_sweep jvmdb jmods strip work/jdk
}

@test "jmods restore" {
	tiny_jdk old/jdk
	jvmdb jmods strip old/jdk
	is_whole() {
		# What fails, and is not killed, leaves all of the jmods or none.
		has_all_jmods work/jdk && { ((status == 137)) || [[ -e work/jdk/jmods/java.base.jmod || ! -e work/jdk/jmods ]]; }
	}
	sweep jvmdb jmods restore work/jdk
}

@test "jmods restore, among other modules" {
	tiny_jdk old/jdk
	echo other >old/jdk/jmods/javafx.base.jmod
	jvmdb jmods strip old/jdk
	is_whole() {
		if [[ -e work/jdk/jmods/java.base.jmod ]]; then
			diff -r work/jdk/jmods new/jdk/jmods -x '.*'
		else
			((status == 137)) || diff -r work/jdk/jmods old/jdk/jmods -x '.*'
		fi
	}
	sweep jvmdb jmods restore work/jdk
}

@test "jmods wrap" {
	tiny_jdk old/jdk
	jvmdb jmods strip old/jdk
	is_whole() { is_old_or_new jdk/bin/jlink && has_all_jmods work/jdk; }
	sweep jvmdb jmods wrap work/jdk
}

@test "jmods repack" {
	tiny_jdk jdk
	tar -czf old/in.tar.gz jdk
	echo previous >old/out.tar.gz
	is_whole() { is_old_or_new in.tar.gz out.tar.gz; }
	slow_sweep jvmdb jmods repack --wrap work/in.tar.gz work/out.tar.gz
}

@test "jlink --native" {
	need_stock
	is_whole() { [[ ! -e work/image ]] || is_done; }
	again() { rm -rf work/image && "$@"; }
	# Its writes come in hundreds, all alike.
	stride=$((${JVMDB_FAULT_STRIDE:-61} / 16 + 1)) sweep jvmdb jlink --jdk "$stock" --native --add-modules java.logging \
		'--exclude-files=**.so' --output work/image
}

@test "image" {
	make_application
	echo 'Class-Path: ../moved/a.jar' >manifest
	jar --create --file first/app.jar --manifest manifest --main-class A
	command=(--jdk "$jdk" --update --no-archive --no-services --jlink-options '--exclude-files=**.so' --name app --tar work/layer.tar)
	jvmdb image "${command[@]/work/old}" -o old/image -- -cp first/a.jar A
	is_whole() { is_old_or_new layer.tar && { diff -r {work,old}/image || diff -r {work,new}/image; } >/dev/null; }
	stride=$((${JVMDB_FAULT_STRIDE:-61} / 16 + 1)) slow_sweep jvmdb image "${command[@]}" -o work/image -- -jar first/app.jar
}

make_application() {
	compile_java . 'A=class A { public static void main(String[] a) {} }'
	mkdir first moved
	zip -q first/a.jar A.class
	cp first/a.jar moved
	jdk=$(test_jdks | while read -r jdk; do [[ ! -e $jdk/lib/server/classes.jsa ]] || echo "$jdk"; done | head -n 1)
	[[ -n $jdk ]] || missing "a JDK with a base archive"
}

# bats test_tags=long
@test "cds dump" {
	make_application
	command=(-- -cp "$PWD/first/a.jar" A)
	jvmdb cds dump --jdk "$jdk" --dynamic -o old/a.jsa -- -cp "$PWD/moved/a.jar" A
	# No two dumps have the same bytes, so the archive is judged by its use.
	is_whole() { cmp -s work/a.jsa old/a.jsa || is_done; }
	is_done() { ! cmp -s work/a.jsa old/a.jsa && jvmdb cds check --jdk "$jdk" work/a.jsa "${command[@]}" >/dev/null; }
	is_done_and_clean() { is_done && [[ $(ls -A work) == "$(ls -A new)" ]]; }
	slow_sweep jvmdb cds dump --jdk "$jdk" --dynamic -o work/a.jsa "${command[@]}"
}

@test "cds rebind" {
	make_application
	jvmdb cds dump --jdk "$jdk" --dynamic -o old/a.jsa -- -cp first/a.jar A
	is_whole() { is_old_or_new a.jsa && jvmdb cds info work/a.jsa >/dev/null; }
	sweep jvmdb cds rebind --jdk "$jdk" work/a.jsa -cp "$PWD/moved/a.jar"
}

make_system() {
	mkdir -p old/{etc/jvmdb,usr/share/java,var/lib}
	tiny_jdk old/usr/lib/jvm/tiny
	make_jar old/usr/share/java/a.jar p/A.class
	printf '[jmods]\nstrip = /usr/lib/jvm/*\nwrap = /usr/lib/jvm/*\n' >old/etc/jvmdb/jvmdb.conf
	is_whole() { has_all_jmods work/usr/lib/jvm/tiny; }
}

@test "refresh" {
	make_system
	slow_sweep jvmdb refresh --root work
}

@test "refresh --remove" {
	make_system
	jvmdb refresh --root old
	slow_sweep jvmdb refresh --root work --remove
}

# A JDK in old/$home whose jvm.cfg dpkg owns. Its files are hard links, which are quick to copy.
make_switchable() {
	need_command dpkg-divert
	home=usr/lib/jvm/small
	small_jdk "old/$home"
	rm -r "old/$home"/{jmods,legal,man,include} 2>/dev/null || :
	mkdir -p old/var/lib/dpkg/{info,updates}
	echo "/$home/lib/jvm.cfg" >old/var/lib/dpkg/info/jdk.list
	touch old/var/lib/dpkg/{status,diversions}
	afresh() { rm -rf work && cp -al old work; }
	listing() { (cd "$1" && find "$home" -printf '%p %y %s %l\n' | grep -v ' d ' | sort && cat var/lib/dpkg/diversions); }
	is_whole() { "work/$home/bin/java" -Xinternalversion >/dev/null; }
	is_done() { [[ $(listing work | grep -v '\.lock \|\.tmp-') == "$(listing new)" ]]; }
	is_done_and_clean() { [[ $(listing work) == "$(listing new)" ]]; }
}

@test "cds enable" {
	make_switchable
	slow_sweep jvmdb cds enable --root work "work/$home"
	assert_contains "$(<new/var/lib/dpkg/diversions)" .jvm.cfg.stock
}

@test "cds enable, after an upgrade of the JDK and of jvmdb" {
	make_switchable
	jvmdb cds enable --root old "old/$home"
	echo '-server KNOWN' >upgraded && mv upgraded "old/$home/lib/.jvm.cfg.stock"
	echo older >>"old/$home/lib/jvmdb/libjvmdb-forward.so"
	sweep jvmdb cds enable --root work "work/$home"
}

@test "cds disable" {
	make_switchable
	jvmdb cds enable --root old "old/$home"
	sweep jvmdb cds disable --root work "work/$home"
}

# A query writes nothing, so its answer is what must be whole.
@test "linkcheck gives its whole answer, or exits 2, whichever allocation fails" {
	java=root/usr/share/java
	java_jar $java/other.jar 'X=package other; public class X {}'
	java_jar new.jar 'P=package lib; public interface P { void g(); Object O = new other.X(); }'
	java_jar $java/lib.jar 'P=package lib; public interface P {}' 'Gone=package lib; public class Gone {}'
	java_jar root/opt/app.jar 'App=package app; public class App implements lib.P { Object o = new lib.Gone(), p = new other.X(); }'
	add_entries root/opt/app.jar 'META-INF/services/lib.P=app.No' \
		'META-INF/MANIFEST.MF=Main-Class: app.App\nClass-Path: /usr/share/java/lib.jar\nSealed: true\n'
	installed root lib '' /usr/share/java/lib.jar
	installed root other '' /usr/share/java/other.jar
	installed root app 'Depends: lib' /opt/app.jar
	jvmdb index $java
	echo 'app: NoSuchMethodError *' >known
	for options in '--ignore known --summary' '--all --replace /usr/share/java/lib.jar=new.jar' "-p $java:root/opt"; do
		read -ra words <<<"$options"
		expect 1 jvmdb linkcheck --root root "${words[@]}"
		(
			trap - DEBUG
			for ((n = 1; ; n += ${JVMDB_FAULT_STRIDE:-61})); do
				code=0
				JVMDB_FAULT="allocate $n fail" LD_PRELOAD=$BATS_FILE_TMPDIR/faults.so \
					jvmdb linkcheck --root root "${words[@]}" >answer 2>said 9>hit || code=$?
				[[ -s hit ]] || break
				[[ $code == 2 && -s said || $code == 1 && $(<answer) == "$output" ]] || die "$options, at $n: exit $code"
			done
			((n > 1))
		)
	done
}
