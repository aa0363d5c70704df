#!/usr/bin/env bats
# The files that come along into an image, and those that must not.
# shellcheck disable=SC2154

load helpers
load libraries
load agent
load jmods
load image
load image-small

@test "a private file, a key and version control stop the build, unless they are named" {
	need_command openssl
	jar_of app.jar Show
	mkdir -p conf/{.git,closed} && touch conf/{.git/config,closed/file,password} && chmod go= conf/{password,closed}
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -keyout conf/key.pem -out conf/public.pem
	openssl pkcs8 -topk8 -nocrypt -in conf/key.pem -outform DER -out conf/key.der
	openssl x509 -in conf/public.pem -outform DER -out conf/public.der
	openssl pkcs12 -export -in conf/public.pem -inkey conf/key.pem -passout pass:password -out conf/key.p12
	openssl pkcs12 -export -in conf/public.pem -nokeys -passout pass:password -out conf/public.p12
	keytool -importcert -noprompt -alias a -file conf/public.der -storetype JKS -keystore conf/public.jks -storepass password
	cp conf/{public,key}.jks
	keytool -genkeypair -alias z -keyalg EC -dname CN=a -keystore conf/key.jks -storepass password -keypass password
	echo 'A key starts with -----BEGIN PRIVATE KEY-----' >conf/README
	openssl pkcs8 -topk8 -passout pass:password -in conf/key.pem -outform DER -out conf/key.enc
	openssl ec -in conf/key.pem -outform DER -out conf/key.ec
	jq -Rs '{private_key: .}' conf/key.pem >conf/key.json
	mkdir -m 700 vault && touch vault/word conf/.env && ln -s ../vault/word conf/link
	chmod a+r conf/key.* conf/public.*

	refuses "12 files would ship by accident" -- -cp conf:app.jar app.Show
	assert_equal "$(sed -n 's,^jvmdb: .*/conf/,,p' <<<"$stderr")" ".env: is a usual place for credentials
.git: is the data of version control
closed: is not readable by everyone
$(printf 'key.%s: holds a private key\n' der ec enc jks json p12 pem)
link: is not readable by everyone
password: is not readable by everyone"
	refuses "12 files would ship by accident" --add conf -- -cp app.jar app.Show
	refuses "vault/word: is not readable" -- -Dp=vault/word -cp app.jar app.Show
	chmod 700 conf
	refuses "9 files would ship by accident" --add conf -- -cp app.jar app.Show

	quick_image --no-services --add conf/password --add conf/closed --add conf/key.jks --exclude conf/.git \
		--exclude=conf/{key.{der,ec,enc,json,p12,pem},.env,link} -- -cp conf:app.jar app.Show
	assert_equal "$(cd image/app && find . ! -name 'public.*' -mindepth 1 -printf '%P %m\n' 2>/dev/null | sort | xargs)" \
		'app.jar 644 conf 755 conf/README 644 conf/closed 700 conf/closed/file 644 conf/key.jks 644 conf/password 600'
}

@test "a key stops the build in base64 and in a zip too, and so does an archive that could hide one" {
	jar_of app.jar Show
	mkdir -p conf work/.git && touch work/{.git/HEAD,plain}
	printf '\xfe\xed\xfe\xed\0\0\0\2\0\0\0\1\0\0\0\1%64s' '' >work/key
	echo "key-data: $(base64 -w 0 work/key)" >conf/a.yaml && echo "data: $(base64 -w 0 app.jar)" >conf/fine.yaml
	zip -q conf/b.zip work/key && zip -q conf/c.zip work/.git/HEAD && zip -q conf/fine.zip work/plain
	tar -czf conf/d.tar.gz work/plain
	refuses "4 files would ship by accident" -- -cp conf:app.jar app.Show
	assert_equal "$(sed -n 's,^jvmdb: .*/conf/,,p' <<<"$stderr")" "a.yaml: holds a private key
b.zip: holds a private key
c.zip: holds the data of version control, or credentials
d.tar.gz: is an archive that cannot be searched for keys"
}

@test "a file that an option names comes along, and what is in doubt is the user's choice" {
	jar_of app.jar Show 'Main-Class: app.Show'
	mkdir etc data test && echo one >etc/a.xml && echo two >b.conf && echo three >data/c && echo four >mounted.conf
	refuses "-Ddata: $here/data is a directory on this machine" -- "-Ddata=$here/data" -jar app.jar
	refuses "--exclude test to keep the option" -- -Dprofiles=dev,test -Dd=data/ -jar app.jar
	assert_contains "$stderr" "-Dd: data/ is a directory"
	refuses "-Xlog:gc:file: $here/data is a directory" --oci oci -- "-Xlog:gc:file=$here/data/new/gc.log" -jar app.jar
	echo five >'a b' && touch old.log
	chmod 600 mounted.conf
	refuses "mounted.conf: is not readable" -- -Dm=mounted.conf -jar app.jar

	quick_image --no-services --add data --add b.conf=conf/mine/ --exclude test --exclude mounted.conf -- \
		"-Da=$here/etc/a.xml" -Db=file:b.conf -Dc=data/c -Dlist=x,etc/a.xml:data -Dprofiles=dev,test -Dm=mounted.conf \
		-Dr=classpath:b.conf -Dt=/tmp -Dn=/no/such/file -Dl=old.log "-Du=file://$here/a%20b" -Dd=data/ -jar app.jar
	rm -r etc data b.conf && mv image moved
	assert_equal "$(moved/bin/app file:{a,b,c} property:{list,profiles,m,r,t,n,l,u,d} | xargs)" \
		"one two three x,$here/moved/app/etc/a.xml:$here/moved/app/data dev,test mounted.conf classpath:b.conf /tmp /no/such/file old.log file:$here/moved/app/a%20b $here/moved/app/data/"
	[[ -f moved/conf/mine/b.conf && -f 'moved/app/a b' ]]
	refuses "the runtime has a lib/modules already" --no-archive --no-services --add app.jar=lib/modules -- -jar moved/app/app.jar
	refuses "the place must be" --add app.jar=../x -- -jar app.jar
}

# bats test_tags=slow
@test "an agent comes along with its jars and its settings, and does not run during the build" {
	compile_java agent 'Agent=public class Agent { public static void premain(String file) throws Exception {
		System.out.println(java.nio.file.Files.readString(java.nio.file.Path.of(file.split(":")[1])).trim() + " "
			+ Class.forName("lib.B").getClassLoader() + " " + Class.forName("lib.C").getSimpleName()); } }'
	jar_of tools/agent.jar '' 'Premain-Class: Agent' 'Boot-Class-Path: boot.jar' 'Class-Path: lib/c.jar'
	zip -qj tools/agent.jar agent/Agent.class
	jar_of tools/boot.jar B=1 && jar_of tools/lib/c.jar C=1 && echo settings >tools/agent.yaml
	jar_of app.jar Show 'Main-Class: app.Show'
	expect 0 jvmdb image --no-services -o image -- -javaagent:tools/agent.jar=80:tools/agent.yaml -jar app.jar
	assert_lacks "$stderr" settings
	rm -r tools && mv image moved
	JVMDB_CDS_VERBOSE=1 expect 0 moved/bin/app word
	assert_equal "$output" $'settings null C\nword'
	assert_equal "$stderr" "app: no archive: the command has -javaagent"
	assert_contains "$(shared_classes moved/bin/app)" java.lang.Object
	refuses "the new image does not start" --no-services -- -javaagent:moved/app/tools/agent.jar -cp app.jar app.Missing
}

@test "the JDK's trust comes whole, and a key among it stops the build" {
	copy_jdk "$(test_releases | tail -n 1)" jdk
	jar_of app.jar Show 'Main-Class: app.Show'
	echo trusted >jdk/lib/security/jssecacerts && echo limits >jdk/conf/jndi.properties && echo mine >cacerts
	quick_image --jdk jdk --no-services --add cacerts=lib/security/cacerts -- -jar app.jar
	assert_equal "$(cat image/{lib/security/{jsse,}cacerts,conf/jndi.properties} | xargs)" 'trusted mine limits'
	rm -r image
	run ! jvmdb image --jdk jdk --train --add cacerts=lib/security/cacerts -o image -- -jar app.jar home:lib/security/jssecacerts
	assert_contains "$output" FileAlreadyExistsException
	printf '\xfe\xed\xfe\xed\0\0\0\2\0\0\0\1\0\0\0\1' >jdk/lib/security/client.jks
	refuses "client.jks: holds a private key" --jdk jdk --no-services --no-archive -- -jar app.jar
}

make_launcher() {
	compile_java boot 'Boot=public class Boot { public static void main(String[] a) throws Exception {
		var me = java.nio.file.Path.of(Boot.class.getProtectionDomain().getCodeSource().getLocation().toURI());
		new java.net.URLClassLoader(new java.net.URL[] { me.resolveSibling("lib/main/work.jar").toUri().toURL() })
			.loadClass("app.Show").getMethod("main", String[].class).invoke(null, (Object) a); } }'
	jar_of q/run.jar '' 'Main-Class: Boot' 'Class-Path: lib/boot/a.jar'
	zip -qj q/run.jar boot/Boot.class
	jar_of q/lib/boot/a.jar A=1
	jar_of q/lib/main/work.jar Show
}

@test "a launcher gets the jars beside it: Quarkus's by itself, and another's when the user says so" {
	make_launcher
	refuses "may want $here/q/lib/main/work.jar" -- -jar q/run.jar
	for added in q q/lib q/lib/main/work.jar; do
		rm -rf image
		quick_image --no-services --add "$added" -- -jar q/run.jar
		assert_contains "$(image/bin/app class:lib.A)" text-1
		assert_equal "$(find image/app -name '*.jar' | wc -l)" 3
	done

	rm -r image && mkdir q/quarkus && touch q/quarkus/quarkus-application.dat q/notes.txt
	quick_image --no-services -- -jar q/run.jar
	assert_equal "$(image/bin/app word) $(cd image/app && echo *)" 'word lib quarkus run.jar'
}

# boot_jar LAUNCHER LIBRARY...: fat.jar, with the libraries in that order. Its launcher only says that it ran.
boot_jar() {
	jar_of fat.jar '' "Main-Class: org.springframework.boot.loader.launch.$1" 'Start-Class: app.Show' 'Implementation-Version: 7'
	zip -qr0 fat.jar org META-INF BOOT-INF/classes BOOT-INF/classpath.idx
	(shift && zip -q0 fat.jar "${@/#/BOOT-INF/lib/}")
}

@test "a Spring Boot jar becomes a class path in its own order, unless that could change it" {
	compile_java . 'JarLauncher=package org.springframework.boot.loader.launch;
		public class JarLauncher { public static void main(String[] a) { System.out.println("launcher"); } }'
	mkdir -p BOOT-INF META-INF/services && cp -r "$BATS_FILE_TMPDIR/show" BOOT-INF/classes
	echo built >META-INF/build-info.properties
	echo org.springframework.boot.loader.Provider >META-INF/services/java.nio.file.spi.FileSystemProvider
	jar_of BOOT-INF/lib/z.jar A=1 'Class-Path: a.jar'
	jar_of 'BOOT-INF/lib/m m.jar' 'A=2 B=2'
	jar_of BOOT-INF/lib/a.jar 'B=3 C=3'
	printf -- '- "BOOT-INF/lib/%s.jar"\r\n' z 'm m' a >BOOT-INF/classpath.idx

	boot_jar JarLauncher {z,'m m',a}.jar
	quick_image --no-services -- -jar fat.jar
	assert_equal "$(image/bin/app class:lib.{A,B,C} package:app.Show resource:META-INF/{build-info.properties,services/java.nio.file.spi.FileSystemProvider} |
		sed "s|$here/image/app/||" | xargs)" 'text-1 lib/z.jar text-2 lib/m m.jar text-3 lib/a.jar 7 false built jdk.internal.jrtfs.JrtFileSystemProvider'
	cmp {BOOT-INF,image/app}/lib/a.jar
	assert_contains "$(unzip -Z1 image/app/fat.jar)" $'app/\napp/Show.class'
	assert_contains "$(unzip -Z1 image/app/fat.jar)" $'META-INF/services/\n'

	rm -r image && boot_jar PropertiesLauncher {z,'m m',a}.jar
	quick_image --no-services -- -jar fat.jar
	LOADER_PATH=plugins run -125 image/bin/app
	assert_contains "$output" "LOADER_PATH: this image was made without Spring Boot's launcher"
	rm -r image
	quick_image --no-services -- -Dloader.debug=false -jar fat.jar
	cmp fat.jar image/app/fat.jar

	rm -r image && boot_jar JarLauncher {a,z,'m m'}.jar
	quick_image --no-services -- -jar fat.jar
	assert_contains "$stderr" "in another order than its classpath.idx"
	assert_equal "$(image/bin/app)" launcher
	rm -r image && boot_jar JarLauncher {z,'m m',a}.jar && zip -qd fat.jar 'BOOT-INF/classes/*'
	quick_image --no-services -- -jar fat.jar
	assert_equal "$(image/bin/app)" launcher
}

@test "a jar that the program loads by itself still finds what its Class-Path names" {
	jar_of app.jar Show 'Main-Class: app.Show'
	jar_of share/a.jar A=1 'Class-Path: b.jar none.jar' && jar_of share/b.jar B=2 "Class-Path: $here/share/c.jar"
	jar_of share/c.jar C=3 && jar_of plugins/plain.jar '' 'Class-Path: ./ ../common/a.jar' && jar_of common/a.jar A=4
	ln -s ../share/a.jar plugins/linked.jar
	quick_image --no-services --add plugins -- -jar app.jar
	mv share gone
	assert_equal "$(java -cp app.jar:image/app/plugins/linked.jar app.Show class:lib.{A,B,C} | cut -d ' ' -f 1 | xargs)" 'text-1 text-2 text-3'
	assert_equal "$(java -cp app.jar:image/app/plugins/plain.jar app.Show class:lib.A)" "text-4 $here/image/app/common/a.jar"
	assert_equal "$(cd image/app/plugins && echo *)" 'linked.jar plain.jar'
	cmp {,image/app/}plugins/plain.jar
}
