#!/usr/bin/env bats
# What the launcher of an image does at each start.
# shellcheck disable=SC2154
# bats file_tags=slow

load helpers
load libraries
load agent
load image
load image-small

# loses_archive WHY TEXT: this start has no archive, says why, and takes lib.A from where java would.
loses_archive() {
	JVMDB_CDS_VERBOSE=1 expect 0 image/bin/app class:lib.A
	assert_contains "$stderr" "app: no archive: $1"
	assert_contains "$output" "$2"
}

@test "it runs no stale class, keeps the archive from agents, and says why" {
	jar_of app.jar Show 'Class-Path: later.jar a.jar'
	jar_of a.jar A=1
	mkdir conf && touch conf/settings
	expect 0 jvmdb image --train --name app -o image -- -cp conf:app.jar app.Show class:lib.A
	JVMDB_CDS_VERBOSE=1 JDK_JAVA_OPTIONS='-Xshare:on -XX:+UseSerialGC -XX:MaxRAMPercentage=10' expect 0 image/bin/app
	assert_contains "$stderr" "app: using lib/app.jsa"
	assert_contains "$(shared_classes image/bin/app class:lib.A)" $'\nlib.A'

	jar_of image/app/later.jar A=2
	loses_archive "$here/image/app/later.jar is new" text-2
	unzip -q image/app/later.jar -d image/app/conf && rm image/app/later.jar
	loses_archive "$here/image/app/conf may hold a class now" text-2
	rm -r image/app/conf/lib
	JVMDB_CDS=off loses_archive "JVMDB_CDS is off" text-1
	JAVA_TOOL_OPTIONS=-XX:-CompactStrings loses_archive "the flags differ" text-1
	_JAVA_OPTIONS=-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0 \
		loses_archive "this run has the option -agentlib" text-1
	compile_java agent 'Agent=public class Agent { public static void premain(String s) { System.out.println("agent"); } }'
	jar_of agent.jar '' 'Premain-Class: Agent' && zip -qj agent.jar agent/Agent.class
	JDK_JAVA_OPTIONS=-javaagent:agent.jar loses_archive "this run has the option -javaagent" $'agent\ntext-1'

	# The size and the central directory stay as they were.
	LC_ALL=C sed -i s/text-1/text-3/ image/app/a.jar
	loses_archive "$here/image/app/a.jar has changed" text-3
}

@test "an option at run time takes the place of the build's for the same setting" {
	compile_java . 'Flags=public class Flags { public static void main(String[] a) {
		System.out.println(System.getProperty("p") + " " + System.getProperty("pp") + " " + Flags.class.desiredAssertionStatus());
		var vm = java.lang.management.ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class);
		for (String flag : a) System.out.println(vm.getVMOption(flag).getValue()); } }'
	zip -q app.jar Flags.class
	quick_image --no-services -- -Dp=build -Dpp=build -ea -Xms128m -Xmx256m -XX:+UseG1GC -XX:-UsePerfData -cp app.jar Flags
	flags=(MaxHeapSize UseSerialGC UsePerfData)
	assert_equal "$(image/bin/app "${flags[@]}" | xargs)" "build build true $((256 << 20)) false false"
	echo -Dp=run -da -XX:MaxHeapSize=64m -XX:+UseSerialGC -XX:+UsePerfData >options
	for setting in {JDK_JAVA,JAVA_TOOL}_OPTIONS="$(<options)" JDK_JAVA_OPTIONS={@,-XX:VMOptionsFile=}options; do
		assert_equal "$(env "$setting" image/bin/app "${flags[@]}" 2>/dev/null | xargs)" "run build false $((64 << 20)) true true"
	done
}
