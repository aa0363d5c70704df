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
		if [[ $found ]]; then fails "$said"; else bash judge "${arguments[@]}"; fi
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
		tool lib.Kept|lib/|P=$J/tool.jar; if [ -n "$OWN_LIB" ]; then P=$P:$J/lib.jar; fi; java -cp $P App
		tool lib.Kept|lib/|P=$J/tool.jar; [ "$OWN_LIB" = yes ] && P=$P:$J/lib.jar; java -cp $P App
		||java ${OWN_OPTIONS:-} -cp $J/tool.jar:$J/lib.jar App
		tool lib.Kept|lib/|java -cp $J/tool.jar${OWN_LIB:+:$J/lib.jar} App
		tool tool@|unbound|set -u; java $OWN_OPTIONS -cp $J/tool.jar:$J/lib.jar App
		tool tool@|syntax error|if [ -n "$J" ]; then java -cp $J/tool.jar:$J/lib.jar App
	EOF
}

@test "an edit does not pass if a user's setting may send the script another way" {
	export OWN_LIB=yes
	judge_edits 'java -cp $J/tool.jar:$J/lib.jar App' <<-'EOF'
		tool tool@|lib/|P=$J/tool.jar; if [ -z "$OWN_LIB" ]; then P=$P:$J/lib.jar; fi; java -cp $P App
		tool tool@|lib/|P=$J/lib.jar; [ "$OWN_LIB" = yes ] && P=; java -cp $J/tool.jar:$P App
		tool tool@|lib/|java -cp $J/tool.jar:${OWN_LIB:-$J/lib.jar} App
		tool tool@|Unrecognized|java ${OWN_LIB:+-XX:+UseNoSuchGC} -cp $J/tool.jar:$J/lib.jar App
	EOF
	judge_edits 'java ${OWN_LIB:+-server} -cp $J/tool.jar:$J/lib.jar App' <<-'EOF'
		||java ${OWN_LIB:+-server}   -cp $J/tool.jar:$J/lib.jar App # The same.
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
		||java -server --add-opens java.base/java.lang=ALL-UNNAMED -cp $J/tool.jar:$J/lib.jar App
		tool -XX:+UseNoSuchGC|Unrecognized|java -XX:+UseNoSuchGC -cp $J/tool.jar:$J/lib.jar App
		tool --add-modules=java.xml.bind|not found|java --add-modules java.xml.bind -cp $J/tool.jar:$J/lib.jar App
		tool --add-opens=java.base/java.lang|Unable to parse|java --add-opens java.base/java.lang -cp $J/tool.jar:$J/lib.jar App
		tool -Xms2g|larger value|java -Xms2g -Xmx1g -cp $J/tool.jar:$J/lib.jar App
		tool -Xss100k|too small|java -Xss100k -cp $J/tool.jar:$J/lib.jar App
		tool -Xmx256|Too small|java -Xmx256 -cp $J/tool.jar:$J/lib.jar App
		tool JDK_JAVA_OPTIONS=-d64|Unrecognized|JDK_JAVA_OPTIONS=-d64 java -cp $J/tool.jar:$J/lib.jar App
		tool /usr/lib/jvm/absent/bin/java|No such file|/usr/lib/jvm/absent/bin/java -cp $J/tool.jar:$J/lib.jar App
	EOF
}

@test "a program has to keep its arguments, its directory and its properties, which a new one may choose" {
	java_jar picky.jar 'Picky=class Picky { public static void main(String[] a) {
		if (a.length != 2 || !a[0].equals("-q") || !new java.io.File(a[1]).exists() || !Boolean.getBoolean("on"))
			throw new InternalError(); } }'
	jar=picky.jar
	arguments=(picky.jar)
	judge_edits 'java -Don=true -cp $J/tool.jar Picky -q "$@"' <<-'EOF'
		||O='-Don=true'; exec java $O -cp $J/tool.jar Picky -q ${1+"$@"}
		tool main(-q)|InternalError|java -Don=true -cp $J/tool.jar Picky -q
		tool main(-Xmx2g,-q,$@)|InternalError|java -Don=true -cp $J/tool.jar Picky -Xmx2g -q "$@"
		tool -Don=true|InternalError|java -cp $J/tool.jar Picky -q "$@"
		tool PWD=/usr|InternalError|cd /usr; java -Don=true -cp $J/tool.jar Picky -q "$@"
	EOF
	judge_edits 'java -Don=true -cp "$(find $J -printf %p:)" Picky -q "$@"' <<-'EOF'
		tool main(-q,$@)|InternalError|java -cp $J/tool.jar Picky -q "$@"
	EOF
	rm pool/tool_*
	put_tool 'java -Xmx256m -Don=true -cp ROOT/usr/share/java/tool.jar Picky -q "$@"'
	package new tool 1
	breaks ''
	bash judge picky.jar
}

@test "the class that a script starts has to have a main method, which it may inherit" {
	java_jar mains.jar 'Base=public class Base { public static void main(String[] a) {} }' 'Heir=class Heir extends Base {}' \
		'Bare=class Bare {}' 'Late=class Late { public void main(int a) {} }'
	jar=mains.jar
	judge_edits 'java -cp $J/tool.jar Base' <<-'EOF'
		||java -cp $J/tool.jar Heir
		tool Bare.main([Ljava/lang/String;)V|Main method not found|java -cp $J/tool.jar Bare
		tool Late.main([Ljava/lang/String;)V|Main method not found|java -cp $J/tool.jar Late
	EOF
	java_jar lost.jar 'Base=public class Base {}'
	jar=lost.jar put_tool 'J=ROOT/usr/share/java; java -cp $J/tool.jar Base'
	package new tool 2 lib
	breaks 'tool Base.main([Ljava/lang/String;)V'
	fails 'Main method not found'
}

@test "a jar that leaves the class path may be one that is loaded by name" {
	java_jar host.jar 'Host=class Host { public static void main(String[] a) throws Exception { Class.forName("lib.Kept"); } }'
	add_entries host.jar 'META-INF/MANIFEST.MF=Main-Class: Host\n'
	cp host.jar listing.jar
	add_entries listing.jar 'META-INF/MANIFEST.MF=Main-Class: Host\nClass-Path: lib.jar\n'
	jar=host.jar
	judge_edits 'java -cp $J/tool.jar:$J/lib.jar Host' <<-'EOF'
		||java -cp $J/tool.jar:$J/lib-1.jar Host
		tool lib-1.jar|ClassNotFoundException|java -cp $J/tool.jar Host
	EOF
	jar=listing.jar put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package pool tool 1 lib
	put_tool 'java -jar ROOT/usr/share/java/tool.jar'
	package new tool 2 lib
	breaks 'tool lib-1.jar'
	fails ClassNotFoundException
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
