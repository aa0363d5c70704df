#!/usr/bin/env bats
# jvmdb's own packages, and JDK packages that are built with them, in a throw-away system.
# bats file_tags=slow

load helpers
load libraries
load jmods
load linkage
load managers
load recipes
load roots

release=jvmdb-$(sed -n 's/^Version: *//p' "$BATS_TEST_DIRNAME/../rpm/jvmdb.spec")

setup_file() {
	have_command dpkg-buildpackage dh lintian rpmbuild || return 0
	cd "$BATS_FILE_TMPDIR" || return
	make -s -C "$JVMDB_BUILD" distdir distdir="$PWD/$release" top_distdir="$PWD/$release"
	tar -I 'xz -0' -cf "$release.tar.xz" "$release"
	build_debs debs &
	build_rpms rpms
	wait $!
}

# These do not optimise, to be quick, and run at other paths each time.
build_debs() {
	mkdir "$1"
	cp -a "$BATS_FILE_TMPDIR/$release" "$1/source-$1"
	(cd "$1/source-$1" && env -u WERROR DEB_BUILD_OPTIONS='noopt nocheck' \
		dpkg-buildpackage -b -uc -Zgzip -Pnocheck"${2:+,$2}" >../log 2>&1) || fail "$(tail -n 40 "$1/log")"
}

# Debian's rpm runs its brp scripts with dash, though they are written for bash.
build_rpms() {
	mkdir "$1"
	env -u WERROR HOME="$PWD/$1" rpmbuild -tb --nodeps -D "_rpmdir $PWD/$1" -D 'optflags -O0' \
		-D '_rpmfilename %%{NAME}.rpm' -D '_binary_payload w1.gzdio' \
		-D '__brp_compress bash %{_rpmconfigdir}/brp-compress' -D '__brp_strip bash %{_rpmconfigdir}/brp-strip' \
		"$BATS_FILE_TMPDIR/$release.tar.xz" >"$1/log" 2>&1 || fail "$(tail -n 40 "$1/log")"
}

setup() {
	need_command dpkg-buildpackage dh lintian rpmbuild
	cd "$BATS_TEST_TMPDIR" || return
	debs=$BATS_FILE_TMPDIR/debs rpms=$BATS_FILE_TMPDIR/rpms jdk=/usr/lib/jvm/small
}

teardown() {
	stop_system
}

links_an_image() {
	in_system test ! -e "$1/jmods/java.base.jmod"
	in_system "$1/bin/jlink" --add-modules java.base --output /image
	assert_contains "$(in_system /image/bin/java --list-modules)" java.base@
	in_system rm -r /image
}

@test "the Debian packages are clean under lintian" {
	run -0 lintian --fail-on error,warning "$debs"/*.changes
	assert_equal "$(cd "$debs" && printf '%s\n' *.deb | cut -d _ -f 1 | grep -v dbgsym | LC_ALL=C sort | paste -sd ' ')" \
		'dh-jvmdb jvmdb jvmdb-auto libjvmdb-agent libjvmdb-dev libjvmdb1'
}

@test "the rpm packages are clean under rpmlint" {
	need_command rpmlint
	for package in "$rpms"/*.rpm; do
		cp "$package" "$(rpm -qp --qf '%{NVRA}.rpm' "$package")"
	done
	run -0 rpmlint --strict --config "$BATS_TEST_DIRNAME/../rpm/rpmlint.toml" ./*.rpm
}

# bats test_tags=long
@test "a second build gives the same packages, and one without Java all but the agent" {
	build_rpms rpms &
	build_debs again nojava
	wait $!
	for package in again/*.deb; do
		cmp "$package" "$debs/${package##*/}"
	done
	assert_lacks "$(ls again)" agent
	for package in "$rpms"/*.rpm; do
		cmp "$package" "rpms/${package##*/}"
	done
}

@test "the commands of the manual print what it says" {
	need_command checkstyle clojure
	start_system whole
	in_system dpkg --install "$debs"/{jvmdb,libjvmdb-agent}_*.deb
	cp -r "$BATS_TEST_DIRNAME"/../{README.md,docs} "$BATS_TEST_DIRNAME/manual" .
	# The administrator comes last, and changes the JDK.
	for page in README.md docs/{java-packager,jdk-packager,image-builder,troubleshooting,administrator}.md; do
		[[ $page != *admin* ]] || in_system dpkg --install "$debs"/jvmdb-auto_*.deb
		in_system sh -c 'rm -rf /work.d ~/.cache && mkdir /work.d'
		in_system env --chdir=/work.d "$PWD/manual" "$PWD/$page" >said || cat said >>wrong
	done
	[[ ! -e wrong ]] || fail "$(<wrong)"
}

@test "the spec has the triggers of the recipe" {
	assert_contains "$(cat "$BATS_TEST_DIRNAME/../rpm/jvmdb.spec")" "$(cat "$BATS_TEST_DIRNAME/../share/rpm/triggers")"
}

jdk_with_debug() {
	small_jdk "files$jdk"
	mkdir lib
	echo symbols >lib/libjava.debuginfo
	rezip "files$jdk/jmods/java.base.jmod" lib/libjava.debuginfo
}

make_source_package() {
	mkdir -p source/debian
	cd source || return
	jdk_with_debug
	cp "files$jdk"/bin/{jlink,jpackage}
	make_jar plugin.jar p/Plugin.class
	compile_java . 'Hello=class Hello { public static void main(String[] a) {} }'
	zip -q hello.jar Hello.class
	cat >debian/control <<-'EOF'
		Source: hello
		Maintainer: none <none@example.org>
		Build-Depends: debhelper-compat (= 13), dh-sequence-jvmdb
		Rules-Requires-Root: no

		Package: hello-jre
		Architecture: any
		Description: test

		Package: hello-jdk
		Architecture: any
		Depends: hello-jre
		Description: test

		Package: hello-extras
		Architecture: any
		Depends: hello-jdk
		Description: test

		Package: hello-plugins
		Architecture: all
		Description: test

		Package: hello
		Architecture: all
		Recommends: ${jvmdb:Recommends}
		Description: test
	EOF
	sed '1s/jvmdb (.*)/hello (1)/' "$BATS_TEST_DIRNAME/../debian/changelog" >debian/changelog
	printf '%s\n' '#!/usr/bin/make -f' %: $'\tdh $@' override_dh_{shlibdeps,dwz,makeshlibs,strip_nondeterminism}: \
		override_dh_jvmdb: $'\tdh_jvmdb --no-debug' |
		install /dev/stdin debian/rules
	printf "files$jdk/%s $jdk\n" lib conf legal release bin/{java,jpackage} | sed '/bin\/j/s,$,/bin,' >debian/hello-jre.install
	printf "files$jdk/%s $jdk\n" include jmods bin/jlink | sed '$s,$,/bin,' >debian/hello-jdk.install
	echo "files$jdk/bin/javac $jdk/bin" >debian/hello-extras.install
	echo 'plugin.jar usr/share/hello/plugins' >debian/hello-plugins.install
	echo 'hello.jar usr/share/java' >debian/hello.install
}

@test "the guide's library, application and split JDK go through dh_jvmdb, install and work" {
	start_system
	in_system dpkg --install "$debs"/{jvmdb,dh-jvmdb}_*.deb
	make_source_package
	in_system dh_install
	run ! in_system dh_jvmdb
	assert_contains "$output" 'hello-jdk: its jlink will need jvmdb'
	for part in java-packager/Package\ {'a library','an application'} 'jdk-packager/With the dh sequencer'; do
		in_system JAVA_HOME="$PWD/files$jdk" sh -ec "$(walk_through "${part%/*}" "${part#*/}")"
	done
	in_system DEB_BUILD_OPTIONS=noautodbgsym DPKG_DEB_COMPRESSOR_TYPE=none dpkg-buildpackage -b -uc

	assert_equal "$(dpkg-deb -f ../hello-jdk_*.deb Depends)" 'hello-jre, jvmdb'
	assert_equal "$(dpkg-deb -f ../hello_*.deb Recommends)" jvmdb
	assert_contains "$(dpkg-deb -I ../hello-plugins_*.deb triggers)" 'activate-noawait jvmdb-refresh'
	in_system ln -sf "$jdk/bin/java" /usr/bin/java
	in_system dpkg --install ../hello{,-jre,-jdk,-plugins}_*.deb
	assert_contains "$(in_system jvmdb jmods list "$jdk" jdk.compiler)" $'whole\tbin/javac'
	assert_silent in_system dpkg --verify hello-jdk hello-jre
	links_an_image "$jdk"
	in_system jvmdb find p.Plugin
	assert_contains "$(in_system cat "$jdk/bin/jpackage")" 'A jvmdb wrapper'
	assert_contains "$(in_system jvmdb jmods list "$jdk" java.base)" $'omitted\tlib/libjava.debuginfo'
	eventually in_system jvmdb status
	assert_contains "$(in_system jvmdb java -Xlog:class+load -cp /usr/share/java/hello.jar Hello)" \
		'Hello source: shared objects file'
	assert_contains "$(in_system jvmdb status)" "stripped and wrapped, which saves"
}

# shellcheck disable=SC2016
@test "dh_jvmdb finds the packages that jars need, installed or built along" {
	start_system
	jars_that_depend dpkg
	in_system dpkg --install "$debs"/{jvmdb,dh-jvmdb}_*.deb {libbase-java,libmore-java,stray}-1.dpkg
	mkdir debian
	printf '%s\n' 'Source: app' 'Build-Depends: debhelper-compat (= 13), gone | libbase-java:native (>= 1), stray <never>' \
		'Build-Depends-Indep: libmore-java' 'Build-Depends-Arch: stray' >debian/control
	cp "$BATS_TEST_DIRNAME/../debian/changelog" debian
	for name in app lib; do
		printf '%s\n' '' "Package: $name" 'Architecture: all' 'Depends: ${jvmdb:JarDepends}, ${jvmdb:JreDepends}' >>debian/control
		install -D "files/usr/share/java/$name.jar" "debian/$name/usr/share/java/$name.jar"
	done
	printf '%s\n' '' 'Package: none' 'Architecture: all' >>debian/control
	install -D /dev/stdin debian/lib/usr/share/maven-repo/lib/lib/1/lib-1.pom <<<'<project><dependencies><dependency>
		<artifactId>base</artifactId><scope>provided</scope></dependency></dependencies></project>'
	ln -s ../../../../java/lib.jar debian/lib/usr/share/maven-repo/lib/lib/1/lib-1.jar
	for _ in first again; do
		run -0 in_system dh_jvmdb
		assert_contains "$output" 'nothing provides odd.Odd, which App uses'
		assert_equal "$(cat debian/{app,lib,none}.substvars)" "$(printf 'jvmdb:%s\n' \
			'JarDepends=lib (>= ${source:Version}), libbase-java (>= 1)' 'JarSuggests?=libmore-java (>= 1)' \
			'JreDepends=default-jre-headless (>= 2:1.11) | java11-runtime-headless' \
			JarDepends= 'JarSuggests?=libbase-java (>= 1)' \
			'JreDepends=default-jre-headless (>= 2:1.11) | java11-runtime-headless' \
			JarDepends= 'JarSuggests?=' JreDepends=)"
	done
}

install_rpms() {
	in_system sh -c 'echo "%_dbpath /var/lib/rpm" >/root/.rpmmacros'
	in_system rpm --install --nodeps "$rpms"/jvmdb{,-rpm-macros}.rpm "$@"
}

@test "so does rpm's generator, for a spec that asks, and it fails the build when it cannot tell" {
	start_system
	jars_that_depend rpm
	install_rpms {libbase-java,libmore-java,stray}-1.rpm java-headless-11.rpm
	check_generated_requirements
	in_system rpm --install --test built/*.rpm
	run ! in_system rpm --install --test built/app{,-lib}.rpm
	assert_contains "$output" 'jvmdb(/usr/share/odd/'
	check_generator_failures
}

@test "the container recipe strips the JDK, and leaves an archive that plain java takes" {
	small_jdk jdk
	compile_java . 'Hello=class Hello { public static void main(String[] a) {} }'
	mkdir app
	zip -q hello.jar Hello.class
	jvmdb cds dump --jdk jdk -o app/app.jsa -- -cp hello.jar Hello
	mv hello.jar app
	prepare-image jdk app/app.jsa "$PWD/app/hello.jar"
	touch -d @1 app/hello.jar
	[[ ! -e jdk/jmods ]]
	assert_contains "$(jdk/bin/java -Xshare:on -XX:SharedArchiveFile=app/app.jsa -Xlog:class+load \
		-cp "$PWD/app/hello.jar" Hello)" 'Hello source: shared objects file'
}

@test "the rpm macros strip a JDK and register a directory; the package installs and links" {
	start_system
	install_rpms
	jdk_with_debug
	mkdir -p files/usr/share/small
	make_jar files/usr/share/small/plugin.jar p/Plugin.class
	cat >small.spec <<-EOF
		%jvmdb_strip_jmods -n -r
		Name: small
		Version: 1
		Release: 1
		Summary: test
		License: MIT
		AutoReqProv: no
		%description
		%package jmods
		Summary: test
		%description jmods
		%install
		cp -a $PWD/files/. %{buildroot}
		%jvmdb_ext_dir /usr/share/small
		%files
		$jdk
		/usr/share/small
		%{_jvmdb_confdir}/small.conf
		%files jmods
		%{_jvmdb_confdir}/small-jmods.conf
	EOF
	build=(in_system rpmbuild -bb -D "_rpmdir $PWD" -D '_rpmfilename %%{NAME}.rpm' -D '_binary_payload w0.ufdio' small.spec)
	"${build[@]}"
	in_system rpm --install small.rpm
	in_system rpm --verify small
	assert_contains "$(in_system jvmdb jmods list "$jdk" java.base)" $'omitted\tlib/libjava.debuginfo'
	links_an_image "$jdk"
	in_system jvmdb find p.Plugin

	in_system rpm --install small-jmods.rpm
	in_system test -f "$jdk/jmods/java.base.jmod"

	rm -r "files$jdk/jmods"
	run ! "${build[@]}"
	assert_contains "$output" 'brp-jvmdb: no JDK'
}

@test "Debian's own JDK goes through install, the autopkgtest, opt-in strip, reinstall and link" {
	need_file /usr/lib/jvm/default-java
	home=$(realpath /usr/lib/jvm/default-java)
	package=$(dpkg-query --search "$home/jmods" | cut -d : -f 1)
	apt-get download -qq "$package" "${package/jdk-headless/jre-headless}" || missing "a package mirror"
	start_system whole
	# What this machine's administrator has edited stays so.
	{ in_system dpkg --verify "${package/jdk-headless/jre-headless}" || :; } | sed -n '/ c \/etc\//p' >edited
	# Packages that want the version that is installed now are no part of this.
	in_system dpkg --force-depends --install "$debs"/{jvmdb,jvmdb-auto,libjvmdb-agent}_*.deb ./*.deb
	in_system test -f "$home/lib/jmod_resources" -a -f "$home/jmods/java.base.jmod" -a -d "$home/lib/jvmdb"
	cp "$BATS_TEST_DIRNAME/../debian/tests/smoke" .
	in_system AUTOPKGTEST_TMP="$PWD" ./smoke

	in_system sed -i 's/^#\(strip\|wrap\) = .*/\1 = \/usr\/lib\/jvm\/default-java/' /etc/jvmdb/jvmdb.conf
	run -0 in_system dpkg --force-depends --install "$package"_*.deb
	assert_lacks "$output" 'jvmdb: '
	links_an_image "$home"

	in_system dpkg --purge jvmdb-auto jvmdb
	in_system test -L "$home/lib/jvm.cfg" -a ! -e "$home/lib/jvmdb"
	expect 0 in_system dpkg --verify "$package" "${package/jdk-headless/jre-headless}"
	run -1 grep -vFx -f edited -e '' < <(sed '\|/usr/share/|d' <<<"$output")
	in_system test ! -e "$home/lib/jmod_resources"
}
