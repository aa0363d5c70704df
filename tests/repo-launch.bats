#!/usr/bin/env bats
# jvmdb transition, for the java command that a script comes to run. Each script is run as the judge.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo
load transition

# judge_edits OLD: each line of input is FOUND|SAID|NEW, for an upload whose script says NEW.
judge_edits() {
	local found said new
	put_tool "J=ROOT/usr/share/java; $1"
	package pool tool 1 lib
	while IFS='|' read -r found said new; do
		echo "the script: $new"
		put_tool "J=ROOT/usr/share/java; $new"
		package new tool 2 lib
		breaks "$found"
		if [[ $found ]]; then fails "$said"; else bash judge; fi
	done
}

@test "only the last value of a variable, and the last -cp before the main class, count" {
	judge_edits 'java -cp $J/tool.jar:$J/lib.jar App' <<-'EOF'
		||P=$J/lib.jar; P=$P:$J/tool.jar; java -cp $P App
		tool lib.Kept|lib/|P=$J/lib.jar; P=$J/tool.jar; java -cp $P App
		||java -cp $J/tool.jar -cp $J/tool.jar:$J/lib.jar App
		tool lib.Kept|lib/|java -cp $J/lib.jar -cp $J/tool.jar App
		tool lib.Kept|lib/|java -cp $J/tool.jar App -cp $J/lib.jar
		tool tool@|lib/|java -cp $J/tool.jar:'$J/lib.jar' App
		tool lib.Kept|lib/|P=$J/tool.jar; exec java -cp $P App; P=$P:$J/lib.jar
		tool tool@|lib/|P=$J/tool.jar; P+=$J/lib.jar:$J/tool.jar; java -cp $P App
		tool lib.Kept|lib/|L=$J/lib.jar java -cp $J/tool.jar:$L App
	EOF
}

@test "a script is taken to run with no arguments, and with no variables of its own set" {
	judge_edits 'java -cp $J/tool.jar:$J/lib.jar App' <<-'EOF'
		||P=$J/tool.jar; if [ -z "$OWN_LIB" ]; then P=$P:$J/lib.jar; fi; java -cp $P App "$@"
		tool lib.Kept|lib/|P=$J/tool.jar; if [ -n "$OWN_LIB" ]; then P=$P:$J/lib.jar; fi; java -cp $P App
		tool lib.Kept|lib/|P=$J/tool.jar; [ "$OWN_LIB" = yes ] && P=$P:$J/lib.jar; java -cp $P App
		||java -cp ${OWN_PATH:-$J/tool.jar:$J/lib.jar} App
		tool lib.Kept|lib/|java -cp $J/tool.jar${OWN_LIB:+:$J/lib.jar} App
		tool tool@|unbound|set -u; java $OWN_OPTIONS -cp $J/tool.jar:$J/lib.jar App
		tool tool@|syntax error|if [ -n "$J" ]; then java -cp $J/tool.jar:$J/lib.jar App
	EOF
}

@test "a loop over a pattern has to keep every jar" {
	judge_edits 'java -cp $J/tool.jar:$J/lib.jar App' <<-'EOF'
		||for j in $J/*.jar; do P=$P:$j; done; java -cp $P App
		tool tool@|lib/|for j in $J/*.jar; do P=$j; done; java -cp $P App
	EOF
}

@test "an option that may stop the JVM, or change what it finds, does not pass when it is new" {
	judge_edits 'java -cp $J/tool.jar:$J/lib.jar App' <<-'EOF'
		||java -Xmx256m -ea -Dtool.home=/usr --add-opens java.base/java.lang=ALL-UNNAMED -cp $J/tool.jar:$J/lib.jar App
		tool -XX:+UseNoSuchGC|Unrecognized|java -XX:+UseNoSuchGC -cp $J/tool.jar:$J/lib.jar App
		tool --add-modules=java.xml.bind|not found|java --add-modules java.xml.bind -cp $J/tool.jar:$J/lib.jar App
		tool -Xmx256|Too small|java -Xmx256 -cp $J/tool.jar:$J/lib.jar App
		tool JDK_JAVA_OPTIONS=-d64|Unrecognized|JDK_JAVA_OPTIONS=-d64 java -cp $J/tool.jar:$J/lib.jar App
		tool /usr/lib/jvm/absent/bin/java|No such file|/usr/lib/jvm/absent/bin/java -cp $J/tool.jar:$J/lib.jar App
	EOF
}

# A program that uses a class of the JDK which is not exported.
inner_jar() {
	echo 'class Inner { public static void main(String[] a) { jdk.internal.misc.VM.isBooted(); } }' >Inner.java
	javac -J-XX:TieredStopAtLevel=1 --add-exports java.base/jdk.internal.misc=ALL-UNNAMED Inner.java
	zip -q inner.jar Inner.class
	add_entries inner.jar "META-INF/MANIFEST.MF=Main-Class: Inner\n${1:-}"
	jar=inner.jar
}

@test "nor does one that goes, until --ignore accepts that" {
	inner_jar
	judge_edits 'java --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -jar $J/tool.jar' <<-'EOF'
		||java --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED -jar $J/tool.jar
		tool --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED|IllegalAccessError|java -jar $J/tool.jar
	EOF
	put_tool 'java -Xss1m -XX:+UseSerialGC -jar ROOT/usr/share/java/tool.jar'
	package new tool 2 lib
	jvmdb transition --repo packages.db --print-ignore new >known
	assert_equal "$(grep -c -e --add-exports -e UseSerialGC known)" 2
	expect 0 jvmdb transition --repo packages.db --ignore known new
}

@test "a manifest's Add-Exports is lost when its jar is no longer started by -jar" {
	inner_jar 'Add-Exports: java.base/jdk.internal.misc\n'
	judge_edits 'java -jar $J/tool.jar' <<-'EOF'
		tool --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED|IllegalAccessError|java -cp $J/tool.jar Inner
		||java --add-opens java.base/jdk.internal.misc=ALL-UNNAMED -cp $J/tool.jar Inner
	EOF
}

@test "a command that is a new link has to lead to its script" {
	for target in tool/run.sh tool/bin/run.sh; do
		place=/usr/share/tool/run.sh jar=app.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
		put tool /usr/bin/tool "->../share/$target"
		package new tool 1 lib
		breaks "$([[ $target == tool/run.sh ]] || echo 'tool run.sh')"
	done
	[[ ! -e root/usr/bin/tool ]]
}
