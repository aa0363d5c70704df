#!/usr/bin/env bats
# jvmdb transition, for the ways in which scripts come by their jars. Each script is run as the judge.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo
load transition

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
		||export CLASSPATH=$J/tool.jar:$J/lib.jar; exec java App
		||cd $J; java -cp ./tool.jar:lib.jar App
		tool lib.Kept|lib/Kept|cd $J && java -cp tool.jar App
		tool App|main class App|cd ROOT/usr/share; java -cp tool.jar:lib.jar App
		tool tool@|lib/Kept|java -cp "$(find $J -name 'tool*' -printf %p:)" App
		tool tool@|lib/Kept|java -cp $J/tool.jar:"$(echo $J/lib)" App
		tool tool@|main class App|D=$(dirname $J); java -cp $D/tool.jar:$D/lib.jar App
		tool tool@|main class Ap|java -cp $J/tool.jar:$J/lib.jar $(echo A)p
		tool lib.Kept|lib/Kept|java -cp $J/tool.jar App
		tool tool@|lib/Kept|test -f $J/lib.jar && java -cp $J/tool.jar App
		tool App|main class App|CLASSPATH=$J/tool.jar:$J/lib.jar; java -cp /usr App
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

@test "a script that is edited has to hand java what it did" {
	while IFS='|' read -r found said old new; do
		put_tool "J=ROOT/usr/share/java; $old"
		package pool tool 1 lib
		put_tool "J=ROOT/usr/share/java; $new"
		package new tool 2 lib
		breaks "$found"
		if [[ $found ]]; then fails "$said"; else bash judge; fi
	done <<-'EOF'
		||java -cp $J/tool.jar:$J/lib.jar App|CLASSPATH=$J/lib.jar:$J/tool.jar java App
		tool lib.Gone|lib/|java -cp $J/tool.jar:$J/lib.jar App|java -cp $J/tool.jar $J/lib.jar App
		tool lib.Kept|lib/Kept|java -cp $J/tool.jar:$J/lib.jar App|ls $J/lib.jar; java -cp $J/tool.jar App
		tool App|main class|java -cp "$J/*" App|java -cp "$J/*.jar" App
		||java -cp "$(find $J -name '*.jar' -printf %p:)" App|java  -cp "$(find $J -name '*.jar' -printf %p:)" App # all
		tool tool@|main class|java -cp "$(find $J -name '*.jar' -printf %p:)" App|java -cp "$(find $J/lib -name '*.jar' -printf %p:)" App
		tool tool@|main class|N=1; java -cp "$(find $J -name \*-$N\* -printf %p:)" App|N=2; java -cp "$(find $J -name \*-$N\* -printf %p:)" App
		tool lib.Kept|lib/Kept|java -cp "$(find $J -printf %p:)" App|java -cp $J/tool.jar App
	EOF
}

@test "CLASSPATH counts once it is exported, and not with -jar" {
	rm pool/{app,far,calm,bundle}_*
	compiled=lib.jar java_jar main.jar 'Main=package tool; public class Main { public static void main(String[] a) { lib.Kept.f(); } }'
	add_entries main.jar 'META-INF/MANIFEST.MF=Main-Class: tool.Main\n'
	jar=main.jar start='J=ROOT/usr/share/java; CLASSPATH=$J/tool.jar:$J/lib.jar'
	put_tool "$start" 'export CLASSPATH' 'java tool.Main'
	package pool tool 1 lib
	put_tool "$start" 'java tool.Main'
	package new tool 2 lib
	breaks 'tool tool.Main'
	fails 'main class tool.Main'
	put_tool "$start" 'export CLASSPATH' 'java -jar $J/tool.jar'
	package new tool 2 lib
	breaks 'tool lib.Kept'
	fails lib/Kept
}

@test "a script in another language does not pass when it is new, or when it loses its jar" {
	jar=app.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package pool tool 1 lib
	printf '%s\n' '#!/usr/bin/python3' 'os.execvp("java", ["java", "-jar", "/usr/share/tool.jar"])' >script
	for name in tool fresh; do
		put $name /usr/bin/$name script
		put $name /usr/share/$name/tool-1.jar app.jar
		package new $name 2 lib
	done
	breaks 'fresh fresh@,tool tool.jar'
}

@test "a jar that moves to a new package needs a dependency on that" {
	jar=app.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package pool tool 1 lib
	for dependency in libtool lib; do
		put tool /usr/bin/tool script
		put libtool /usr/share/java/tool.jar app.jar
		package new libtool 2 lib
		package new tool 2 $dependency
		breaks "$([[ $dependency == libtool ]] || echo 'tool tool.jar')"
	done
	dpkg --root=root --purge libtool
	fails 'Unable to access jarfile'
}

@test "a jar may become a link to its own copy, and a new package may start one by a link" {
	put_tool 'java -cp ROOT/usr/share/java/tool-1.jar:ROOT/usr/share/java/lib.jar App'
	package pool tool 1 lib
	put tool /usr/bin/tool script
	put tool /usr/share/java/tool-1.0.jar "$BATS_FILE_TMPDIR/app.jar"
	put tool /usr/share/java/tool-1.jar '->tool-1.0.jar'
	put tool /usr/share/java/tool.jar '->tool-1.0.jar'
	package new tool 2 lib
	breaks ''
	bash judge

	rm pool/tool_*
	cp "$BATS_FILE_TMPDIR/app.jar" bare.jar
	add_entries bare.jar 'META-INF/MANIFEST.MF=Main-Class: App\n'
	jar=bare.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package new tool 1 lib
	breaks 'tool lib.Kept'
	fails lib/Kept
}

@test "a command loses the script that it runs, or the package that runs java for it" {
	for helper in java-wrappers jarwrapper; do
		package pool $helper 1
	done
	for version in 1 2; do
		place=/usr/share/tool/$version/run.sh jar=app.jar put_tool '. /usr/lib/java-wrappers/java-wrappers.sh' 'run_jar tool'
		put tool /usr/bin/tool '->../share/tool/1/run.sh'
		put tool /usr/bin/direct '->../share/java/tool.jar'
		printf '[Service]\nExecStart=/usr/share/tool/1/run.sh start\n' >unit
		put tool /usr/lib/systemd/system/tool.service unit
		if ((version == 1)); then package pool tool 1 lib java-wrappers jarwrapper; else package new tool 2 lib; fi
	done
	jvmdb repo index pool
	expect 1 jvmdb transition --repo pool --details new
	assert_equal "$(columns 3)" '/usr/bin/direct!/jarwrapper,/usr/bin/tool!/run.sh,/usr/lib/systemd/system/tool.service!/run.sh,/usr/share/tool/2/run.sh!/java-wrappers'
}

@test "a script that cannot be followed is accepted by --ignore, until its text changes" {
	jvmdb repo index pool
	for directory in java java/..; do
		put_tool "java -cp \"\$(find ROOT/usr/share/$directory -printf %p:)\" App"
		package "new-${directory#*/}" tool 1 lib
	done
	expect 1 jvmdb transition --repo pool new-java
	assert_equal "$(columns 1,2)" 'tool 1 unknown'
	jvmdb transition --repo pool --print-ignore new-java >known
	expect 0 jvmdb transition --repo pool --ignore known new-java
	expect 1 jvmdb transition --repo pool --ignore known new-..
}

@test "a line may go on in the middle of a word, and a main class may have slashes" {
	compiled=lib.jar java_jar main.jar 'Main=package Tool; public class Main { public static void main(String[] a) { lib.Kept.f(); } }'
	for name in lib dep; do
		jar=main.jar put_tool $'CP=ROOT/usr/share/java/tool.jar:\\' "ROOT/usr/share/java/$name.jar" $'java -server\\' $' -cp $CP \\' 'Tool/Main'
		package new tool 1 lib
		breaks "$([[ $name == lib ]] || echo 'tool lib.Kept')"
		[[ $name == dep ]] || bash judge
	done
	fails lib/Kept
}

@test "only the Exec line of a desktop entry is a command" {
	printf '%s\n' '#!/usr/bin/env xdg-open' '[Desktop Entry]' 'Keywords=tool;java;' 'Exec=java -jar /usr/share/app/app.jar %f' >entry
	for version in app gone; do
		put tool /usr/share/applications/tool.desktop entry
		package new tool 1 app
		breaks "$([[ $version == app ]] || echo 'tool gone.jar')"
		sed -i s/app.jar/gone.jar/ entry
	done
}

# put_commands: a script, a link to a private script, and a link to a jar.
put_commands() {
	place=/usr/share/tool/run.sh jar=app.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	put tool /usr/bin/tool script
	put tool /usr/bin/linked '->../share/tool/run.sh'
	put tool /usr/bin/direct '->../share/java/tool.jar'
	chmod -R u=rwX,go=rX trees/tool
	chmod 755 trees/tool/usr/share/java/tool-1.jar
}

@test "a command has to stay executable, and a library readable, for everyone" {
	package pool jarwrapper 1
	put_commands
	package pool tool 1 lib jarwrapper
	while read -r mode file test path found; do
		put_commands
		chmod "$mode" "trees/tool/usr/$file"
		package new tool 2 lib jarwrapper
		breaks "$found"
		[[ -z $(find -L "root/usr/$path" -maxdepth 0 -perm "-o=$test") ]]
	done <<-'EOF'
		644 share/java/tool-1.jar x bin/direct tool tool.jar
		751 share/java/tool-1.jar r bin/direct tool tool-1.jar
		644 bin/tool x bin/tool tool tool
		754 share/tool/run.sh x bin/linked tool run.sh
	EOF
	put_commands
	chmod 700 trees/tool/usr/share/tool
	package new tool 2 lib jarwrapper
	breaks 'tool run.sh'
}

@test "a mode is no finding if it was so before, or if nothing runs the file" {
	for version in 1 2; do
		put_library 1 lib.jar
		put lib /usr/share/lib/closed.jar dep.jar
		chmod 640 trees/lib/usr/share/lib/closed.jar
		chmod "$( ((version == 1)) && echo 755 || echo 644)" trees/lib/usr/share/java/lib-1.jar
		package "$( ((version == 1)) && echo pool || echo new)" lib $version dep
	done
	breaks ''
}

@test "a new package's modes are judged in every format" {
	need_command rpmbuild zstd
	for format in deb rpm pacman apk; do
		package "pool-$format" jarwrapper 1-1
		put_library 1 lib.jar
		package "pool-$format" lib 1-1
		jvmdb repo index "pool-$format"
		put_commands
		chmod 644 trees/tool/usr/{bin/tool,share/java/tool-1.jar}
		package "new-$format" tool 1-1 lib jarwrapper
		expect 1 jvmdb transition --repo "pool-$format" --details "new-$format"
		assert_equal "$(columns 3)" '/usr/bin/direct!/tool.jar,/usr/bin/tool'
	done
}
