#!/usr/bin/env bats
# Where an archive could change a program, the run or the jar gets none.

load helpers
load libraries
load cds

# declined WHY ARG...: the run says why it has no archive, and prepares none.
declined() {
	JVMDB_CDS_VERBOSE=1 run --separate-stderr jvmdb java "${@:2}"
	assert_contains "$stderr" "no archive: $1"
	assert_contains "$(jvmdb cds list | cut -f2,5)" "declined	Foo: no archive: $1"
	assert_silent cache_files cache ! -name '*.declined'
}

# An option's value may be a secret, and is left out.
name_of() {
	[[ $1 =~ ^(-XX:|-Xshare:)?[^:=]* ]] && echo "${BASH_REMATCH[0]}"
}

@test "an option that may reach a parsed class rules the archive out, and tuning does not" {
	for option in -XX:-RestrictContended -XX:ContendedPaddingWidth=64 -XX:+NoSuchOption \
		-agentlib:jdwp=help; do
		declined "the command has $(name_of "$option")" "$option" -cp "$both" Foo
	done
	declined "no archive is used with the option --finalization" --finalization=disabled -cp "$both" Foo

	tuning=(-XX:MaxGCPauseMillis=50 -XX:ReservedCodeCacheSize=64m -XX:-OmitStackTraceInFastThrow)
	prepare "${tuning[@]}" -cp "$both" Foo
	launch "${tuning[@]}" -cp "$both" Foo
	assert_shared Foo Bar
}

@test "an agent still transforms classes, and keeps the JDK's own archive" {
	pack agent.jar one 'Premain-Class: Agent\nBoot-Class-Path: dir1/Foo.jar' Agent.class
	declined "the command has -javaagent" -javaagent:agent.jar=x -cp "$both" Foo
	pack agent.jar one 'Premain-Class: Agent' Agent.class
	prepare -cp "$both" Foo
	launch -javaagent:agent.jar -cp "$both" Foo
	assert_contains "$output" "value spy"
	assert_shared java.lang.String
}

@test "options count wherever HotSpot finds them" {
	echo -XX:-RestrictContended >options
	for option in -XX:-RestrictContended -XX:VMOptionsFile=options; do
		for variable in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS; do
			(export "$variable=$option" && declined "the command has -XX:-RestrictContended" -cp "$both" Foo)
			jvmdb cds clean
		done
	done
	for option in -Xshare:auto -XX:SharedArchiveFile=a -XX:DumpLoadedClassList=a; do
		declined "the command has $(name_of "$option")" "$option" -cp "$both" Foo
	done
	for option in -Xbootclasspath/a:a --patch-module=a=b -Djava.system.class.loader=A -XX:Flags=/dev/null; do
		declined "no archive is used with the option $(name_of "$option")" "$option" -cp "$both" Foo
	done
}

# bats test_tags=slow
@test "so do those that jlink has put in the image, which a dump would get too" {
	need_file "$jdk/jmods"
	for option in -Dx=baked -Xlog:gc:file=gc.log; do
		rm -rf image cache
		"$jdk/bin/jlink" --add-modules java.base --add-options=" $option" --output image
		export JAVA_HOME=$PWD/image
		[[ $option == -D* ]] || break
		jdk=$JAVA_HOME prepare -cp "$both" Foo
		jdk=$JAVA_HOME launch -cp "$both" Foo
		assert_shared Foo
	done
	declined "no archive is used with the option $(name_of "$option")" -cp "$both" Foo
}

module_properties() {
	prepare --add-modules=ALL-DEFAULT -cp "$added" Added
	launch --add-modules=ALL-DEFAULT -cp "$added" Added
	assert_shared Added
}

# bats test_tags=slow
@test "an archived graph of modules leaves no property of the JDK's behind" {
	compile_java . 'Added=class Added { public static void main(String[] a) {
		System.out.println(System.getProperty("jdk.module.addmods.0")); } }'
	zip -q added.jar Added.class
	added=$PWD/added.jar
	on_movable_aot module_properties
}

split_package() {
	prepare -cp "$split" Split A B
	launch -cp "$split" Split B A
	assert_equal "$output" $'B\nB'
	assert_shared Split
	assert_contains "$(jvmdb cds list)" $'\taot\t'

	# What follows an archive's jars is no part of its identity, and a directory has no manifest.
	local top=${split%%/A.jar*}
	mkdir -p conf
	export LC_ALL=C.UTF-8
	prepare -cp "$top/A.jar:conf" Split A
	assert_equal "$(jvmdb cds list | grep -c $'\taot\t')" 2
	for rest in josé/B.jar=B classes=null; do
		prepare -cp "$top/A.jar:$top/${rest%=*}" Split A
		launch -cp "$top/A.jar:$top/${rest%=*}" Split B A
		assert_equal "$output" "${rest#*=}"$'\n'"${rest#*=}"
		assert_shared Split
	done
}

# bats test_tags=slow
@test "under an AOT cache, a package that is in two jars is described by the one that is used first" {
	compile_java . 'A=package p; class A {}' 'B=package p; class B {}' \
		'Split=class Split { public static void main(String[] names) throws Exception { for (String name : names)
			System.out.println(Class.forName("p." + name).getPackage().getImplementationVersion()); } }'
	for name in A B; do
		make_jar "$name.jar" "META-INF/MANIFEST.MF=Implementation-Version: $name\n"
		zip -q "$name.jar" "p/$name.class" Split.class
	done
	mkdir -p josé classes/p
	cp B.jar josé
	cp p/B.class classes/p
	split=$PWD/A.jar:$PWD/B.jar
	on_movable_aot split_package
}

versions_under_an_agent() {
	local attach=(-Djdk.attach.allowAttachSelf -XX:+IgnoreUnrecognizedVMOptions -XX:+EnableDynamicAgentLoading)
	pack agent.jar one 'Agent-Class: Agent' Agent.class
	pack dir1/Foo.jar one '' Foo.class Late.class
	pack dir2/Bar.jar two 'Multi-Release: true' Bar.class
	install -D "$fixtures/one/Bar.class" META-INF/versions/11/Bar.class
	zip -q dir2/Bar.jar META-INF/versions/11/Bar.class
	prepare "${attach[@]}" -cp "$both" Late
	launch "${attach[@]}" -cp "$both" Late attach "$PWD/agent.jar"
	assert_equal "$output" spy
	assert_shared Late
	launch "${attach[@]}" -cp "$both" Late
	assert_shared Bar
}

@test "an agent that attaches later sees the classes of a multi-release jar that java would load" {
	versions_under_an_agent
}

# bats test_tags=slow
@test "multi-release jars and agents on every JDK" {
	on_other_releases 11 versions_under_an_agent
}

@test "a Class-Path that the class loader ignores brings no class into an archive" {
	pack dir1/hidden.jar two '' Bar.class
	mkdir META-INF
	for text in 'Class-Path: hidden.jar\n  other.jar' 'Class-Path: hidden.jar\nClass-Path: other.jar\n' \
		'\nName: x\nClass-Path: hidden.jar\n'; do
		printf 'Manifest-Version: 1.0\n%b' "$text" >META-INF/MANIFEST.MF
		zip -q dir1/Foo.jar META-INF/MANIFEST.MF
		for _ in recording sharing; do
			logged jvmdb java -- -cp "$both" Foo
			assert_contains "$output" "value one"
			jvmdb cds wait
		done
	done
}

@test "jars that name each other get no layer, which would crash java" {
	pack dir1/Foo.jar one 'Class-Path: ./Bar.jar' Foo.class
	pack dir1/Bar.jar one 'Class-Path: ./Foo.jar' Bar.class
	JVMDB_CDS=dynamic launch -cp dir1/Foo.jar Foo
}

# bats test_tags=slow
@test "a Class-Path may be longer than one argument" {
	far=$PWD/$(long_directory)
	mkdir -p "$far"
	for i in {1..50}; do cp dir2/Bar.jar "$far/$i.jar"; done
	pack dir1/Foo.jar one "Class-Path: $(echo "$far"/*.jar)" Foo.class
	JVMDB_CDS=dynamic prepare -cp dir1/Foo.jar Foo
	JVMDB_CDS=dynamic launch -cp dir1/Foo.jar Foo
}

ships_no_machine_code() {
	jvmdb cds dump --aot -o app.aot -- -cp "$both" Foo >/dev/null
	expect 0 "$jdk/bin/java" -XX:AOTMode=on -XX:AOTCache=app.aot -Xlog:aot+codecache+init -cp "$both" Foo
	[[ ! $output =~ Loaded\ [1-9][0-9]*\ AOT\ code ]] || fail "$output"
}

# bats test_tags=slow
@test "a trained AOT cache holds no code for the CPU that made it" {
	on_other_releases 25 ships_no_machine_code
}

@test "what a later agent has transformed does not stay in a layer" {
	export JVMDB_CDS=dynamic
	pack agent.jar one 'Agent-Class: Agent' Agent.class
	pack dir1/Foo.jar one '' Foo.class Late.class Agent.class
	launch -Djdk.attach.allowAttachSelf -cp "$both" Late attach "$PWD/agent.jar"
	jvmdb cds wait
	assert_contains "$(jvmdb cds list)" "Bar is not what its jar's checksum says"
	launch -cp "$both" Late
	assert_equal "$output" one
}

@test "a layer leaves the exit status alone when the cache goes away" {
	pack dir1/Foo.jar one '' Late.class
	JVMDB_CDS=dynamic expect 0 jvmdb java -cp "$both" Late move cache
	assert_equal "$output$stderr" one
}

@test "a sealed jar's packages stay out of the archive, and a path that is not ASCII ends it" {
	pack dir1/Foo.jar one '' Foo.class
	pack sealed.jar one 'Sealed: true' m/Main.class
	pack josé/Bar.jar one '' Bar.class
	export LC_ALL=C.UTF-8
	prepare -cp dir1/Foo.jar:josé/Bar.jar Foo
	launch -cp dir1/Foo.jar:josé/Bar.jar Foo
	assert_shared Foo
	assert_contains "$(jvmdb cds list)" "Foo: jars left out: $PWD/josé/Bar.jar has a name"

	prepare -cp sealed.jar m.Main
	launch -cp sealed.jar m.Main
	assert_not_shared m.Main
	assert_contains "$(jvmdb cds list)" "m/Main is in a package of a signed or sealed jar"
}
