#!/usr/bin/env bats
# jvmdb transition, for the ways in which scripts come by their jars. Each script is run as the judge.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo
load transition

# put_tool LINE...: a package tool, whose script says ROOT before each path. Its jar uses both classes of lib.
put_tool() {
	rm -f pool/{app,far,calm,bundle}_*
	put_script tool "${place:-/usr/bin/tool}" "${@//ROOT/}"
	printf '%s\n' '#!/bin/bash' "${@//ROOT/$PWD/root}" >judge
	put tool /usr/share/java/tool-1.jar "${jar:-$BATS_FILE_TMPDIR/app.jar}"
	put tool /usr/share/java/tool.jar '->tool-1.jar'
}

fails() {
	run bash judge
	assert_contains "$output" "$1"
	((status != 0))
}

# The class lib.Gone moves to a jar of its own.
upload_split() {
	put_library 1 kept.jar
	put lib /usr/share/java/gone.jar gone.jar
	package new lib 2 dep
}

@test "variables, loops and patterns lead to jars, in a script at any place" {
	while IFS=' ' read -r place lost text; do
		put_tool "$text"
		package pool tool 1 lib
		put_library 1 lib.jar
		put lib /usr/share/java/other.jar dep.jar
		package new lib 2 dep
		breaks ''
		bash judge
		upload_split
		breaks 'tool lib.Gone'
		fails lib/Gone
		put lib /usr/share/java/renamed.jar lib.jar
		package new lib 2 dep
		breaks "tool $lost"
		fails lib/
	done <<-'EOF'
		/usr/bin/tool lib.jar for j in tool lib; do CP=$CP:ROOT/usr/share/java/$j.jar; done; exec java -cp "$CP" App
		/usr/lib/tool/start lib.jar D=ROOT/usr/share/java; L="tool.jar lib.jar"; for j in $L; do CLASSPATH=$CLASSPATH:$D/$j; done; export CLASSPATH; java App
		/usr/libexec/tool/run.bash lib.jar D=${TOOL_HOME:-ROOT/usr/share}/java; A=(-cp "$D/tool.jar:$D/lib.jar"); java "${A[@]}" App
		/usr/bin/tool lib-*.jar N=lib; J=`ls ROOT/usr/share/java/$N-*.jar | tail -n 1`; java -cp ROOT/usr/share/java/tool.jar:$J App
	EOF
}

@test "a pattern finds a new version, and not a new name" {
	put_tool 'java -cp "$(ls ROOT/usr/share/java/tool-*.jar)":ROOT/usr/share/java/lib.jar "$(echo App)"'
	package pool tool 1 lib
	for name in tool-2 kit-2; do
		put tool /usr/bin/tool script
		put tool /usr/share/java/$name.jar "$BATS_FILE_TMPDIR/app.jar"
		put tool /usr/share/java/tool.jar "->$name.jar"
		package new tool 2 lib
		if [[ $name == tool-2 ]]; then
			breaks ''
			bash judge
		fi
	done
	breaks 'tool tool-*.jar'
	fails 'Could not find or load main class'
}

@test "a script that computes its jars is assumed to use all that it may, by today's names" {
	for text in 'java -cp "$(for j in $(echo tool lib); do printf ROOT/usr/share/java/%s.%s: $j jar; done)" App' \
		'CP=; while read -r j; do CP=$CP:ROOT/usr/share/java/$j.jar; done < <(printf "tool\nlib\n"); java -cp $CP App'; do
		put_tool "$text"
		package pool tool 1 lib
		put_library 2 lib.jar
		package new lib 2 dep
		breaks ''
		bash judge
		upload_split
		breaks 'tool lib.Gone'
		fails lib/Gone
		add_entries kept.jar 'META-INF/MANIFEST.MF=Class-Path: gone.jar\n'
		upload_split
		breaks ''
		bash judge
		cp "$BATS_FILE_TMPDIR/kept.jar" .
		put tool /usr/bin/tool script
		put tool /usr/share/java/kit.jar "$BATS_FILE_TMPDIR/app.jar"
		package new tool 2 lib
		breaks 'tool tool.jar'
		fails 'Could not find or load main class'
	done
}

@test "so is one in another language" {
	rm pool/{app,far,calm,bundle}_*
	printf '%s\n' '#!/usr/bin/perl' 'exec "java", "-cp", join(":", map { "/usr/share/java/$_" . ".jar" } qw(tool lib)), "App";' >script
	put tool /usr/bin/tool script
	put tool /usr/share/java/tool.jar "$BATS_FILE_TMPDIR/app.jar"
	package pool tool 1 lib
	upload_split
	breaks 'tool lib.Gone'
	throws NoClassDefFoundError -cp root/usr/share/java/tool.jar:root/usr/share/java/lib.jar App
}

@test "a Class-Path brings nothing to the boot class path" {
	add_entries kept.jar 'META-INF/MANIFEST.MF=Class-Path: gone.jar\n'
	for text in 'B=ROOT/usr/share/java/lib.jar; java -Xbootclasspath/a:"$B" -cp ROOT/usr/share/java/tool.jar App' \
		'java --module-path ROOT/usr/share/java/lib.jar --add-modules lib -cp ROOT/usr/share/java/tool.jar App'; do
		put_tool "$text"
		package pool tool 1 lib
		upload_split
		breaks 'tool lib.Gone'
		fails lib/Gone
	done
}

@test "a copy in another directory does not make up for a class that moves" {
	put_tool 'java -cp "ROOT/usr/share/tool/$(echo lib)/*" App'
	put tool /usr/share/tool/lib/lib.jar '->../../java/lib.jar'
	put tool /usr/share/tool/lib/tool.jar '->../../java/tool.jar'
	put tool /usr/share/tool/all/lib-all.jar lib.jar
	package pool tool 1 lib
	upload_split
	breaks 'tool lib.Gone'
	fails lib/Gone
}

@test "a private jar is on the class path only if its directory is read whole" {
	for path in 'ROOT/usr/share/tool/main.jar:ROOT/usr/share/tool/lib.jar' 'ROOT/usr/share/tool/*'; do
		for version in 1 2; do
			put_tool "java -cp \"$path\" App"
			put tool /usr/share/tool/main.jar '->../java/tool.jar'
			put tool /usr/share/tool/lib.jar "$( ((version == 1)) && echo lib.jar || echo kept.jar)"
			((version == 1)) || put tool /usr/share/tool/gone.jar gone.jar
			package "$( ((version == 1)) && echo pool || echo new)" tool $version
		done
		if [[ $path == *main.jar* ]]; then
			breaks 'tool lib.Gone'
			fails lib/Gone
		else
			breaks ''
			bash judge
		fi
	done
}

@test "a jar that only a Class-Path leads to loses a class that moves" {
	compiled=$BATS_FILE_TMPDIR/app.jar java_jar outer.jar 'Outer=class Outer { public static void main(String[] a) { App.main(a); } }'
	add_entries outer.jar 'META-INF/MANIFEST.MF=Main-Class: Outer\nClass-Path: inner.jar lib.jar\n'
	put inner /usr/share/java/inner.jar "$BATS_FILE_TMPDIR/app.jar"
	package pool inner 1 lib
	jar=outer.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package pool tool 1 inner
	upload_split
	breaks 'tool lib.Gone'
	fails lib/Gone
}

@test "a Class-Path that loses a name is told of, whatever else is found" {
	compiled=lib.jar java_jar outer.jar 'Outer=class Outer { public static void main(String[] a) throws Exception {
		try { lib.Kept.f(); } catch (NoClassDefFoundError e) {} Class.forName("lib.Gone"); } }'
	add_entries outer.jar 'META-INF/MANIFEST.MF=Main-Class: Outer\nClass-Path: lib-1.jar\n'
	rm pool/{app,far,calm,bundle}_*
	put tool /usr/share/java/tool.jar outer.jar
	package pool tool 1 lib
	put_library 2 lib.jar
	package new lib 2 dep
	breaks 'tool lib-1.jar'
	throws ClassNotFoundException -jar root/usr/share/java/tool.jar
}

@test "a new package's script has to find its jar, its main class and what that leads to" {
	while IFS='|' read -r found said text; do
		put_tool "J=ROOT/usr/share/java; $text"
		package new tool 1 lib
		breaks "$found"
		if [[ $found ]]; then fails "$said"; else bash judge; fi
	done <<-'EOF'
		||java $OPTIONS -cp $J/tool.jar:$J/lib.jar:$J/absent.jar -Da=b.C App
		||java -cp "$(echo $J/tool.jar):$(echo $J/lib.*)" App
		||java -cp $(printf %s $J/tool.jar:$J/lib.jar) App
		||java -cp `env echo $J/tool.jar:$J/lib.jar` App
		tool lib.Kept|lib/Kept|java -cp $J/tool.jar App
		tool Ap|main class Ap|java -cp $J/tool.jar:$J/lib.jar Ap
		tool App|main class App|java -cp $J/tool-2.jar:$J/lib.jar App
		tool tool-2.jar|Unable to access|java -jar $J/tool-2.jar
		tool tool.jar|corrupt jarfile|java -jar $J/tool.jar
	EOF
}

@test "a jar that a script starts has to keep its Main-Class" {
	jar=app.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package pool tool 1 lib
	cp "$BATS_FILE_TMPDIR/app.jar" plain.jar
	add_entries plain.jar 'META-INF/MANIFEST.MF=Class-Path: lib.jar\n'
	jar=plain.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package new tool 2 lib
	breaks 'tool tool.jar'
	fails 'no main manifest attribute'
}

@test "a name for javapackages may be a directory of jars" {
	rm pool/*.deb
	put lib /usr/share/java/lib/core.jar lib.jar
	package pool lib 1
	put_tool '. /usr/share/java-utils/java-functions' 'MAIN_CLASS=App' 'BASE_JARS="tool lib"' 'set_classpath $BASE_JARS' 'run "$@"'
	package pool tool 1 lib
	for directory in /lib ''; do
		put lib /usr/share/java/lib/core.jar kept.jar
		put lib "/usr/share/java$directory/gone.jar" gone.jar
		package new lib 2
		breaks "$([[ $directory ]] || echo 'tool lib.Gone')"
	done
}
