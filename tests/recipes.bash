# What the suites for packages share: the manual's recipes, and the cases for rpm's generator.
# shellcheck shell=bash disable=SC2154

source_top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# walk_through PAGE HEADING [N]: prints the first block of code under that heading, or the Nth.
walk_through() {
	awk -v heading="## $2" -v wanted="${3:-1}" '/^## / { under = $0 == heading }
		under && /^```/ { fences++; next } under && fences == 2 * wanted - 1' "$source_top/docs/$1.md" | grep ''
}

# Makes the package of an installed library with manager $1, and three jars to package, which use it and
# each other.
jars_that_depend() {
	java_jar libbase-java-1/usr/share/java/base.jar 'Base=package base; public class Base {}'
	java_jar files/usr/share/java/lib.jar 'Lib=package lib; public class Lib { base.Base b; }'
	java_jar 'files/usr/share/odd/é (1), 2.jar' 'Odd=package odd; public class Odd {}'
	java_jar libmore-java-1/usr/share/java/more.jar 'More=package more; public class More {}'
	java_jar files/usr/share/java/app.jar 'App=class App { lib.Lib l; base.Base b; odd.Odd o;
		void f() { try { new more.More(); } catch (NoClassDefFoundError e) {} } }'
	install -D libbase-java-1/usr/share/java/base.jar stray-1/usr/share/java/a.jar
	for name in libbase-java libmore-java stray; do
		manager=$1 pack $name 1
	done
	install -D /dev/null java-headless-11/usr/share/jre
	manager=$1 pack java-headless 11
}

# build_app FIRST-LINE: builds app.rpm, app-lib.rpm and app-odd.rpm in built/, of those jars.
build_app() {
	local tags=('Summary: test' 'BuildArch: noarch')
	rm -rf built
	printf '%s\n' "$1" 'Name: app' 'Version: 1' 'Release: 1' 'License: MIT' "${tags[@]}" \
		"BuildRequires: ${build_requires-libbase-java >= 1, (gone or libmore-java)}" %description \
		'%package lib' "${tags[@]}" '%description lib' '%package odd' "${tags[@]}" '%description odd' \
		%install "cp -a $PWD/files/. %{buildroot}" \
		%files /usr/share/java/app.jar '%files lib' /usr/share/java/lib.jar '%files odd' /usr/share/odd >app.spec
	in_system LANG=C.UTF-8 rpmbuild -bb --nodeps -D "_rpmdir $PWD/built" -D '_rpmfilename %%{NAME}.rpm' app.spec
}

requirements_of() {
	in_system rpm -q "${2:---requires}" -p "built/$1.rpm" | sed /^rpmlib/d | paste -sd ' '
}

# These two want those three packages and the macros installed.

check_generated_requirements() {
	build_app ''
	assert_equal "$(requirements_of app)" ''
	build_app %jvmdb_generate_requires
	assert_equal "$(requirements_of app)" \
		'java-headless >= 11 jvmdb(/usr/share/java/lib.jar) jvmdb(/usr/share/odd/~C3~A9~20~281~29~2C~202.jar) libbase-java >= 1'
	assert_equal "$(requirements_of app --suggests)" 'libmore-java >= 1'
	assert_equal "$(requirements_of app-lib)" 'java-headless >= 11 libbase-java >= 1'
}

build_fails_with() {
	run ! build_app %jvmdb_generate_requires
	assert_contains "$output" "$1"
	[[ ! -e built/app.rpm ]]
}

check_generator_failures() {
	local java=/usr/share/java
	mv "files$java/app.jar" .
	head -c 100 app.jar >"files$java/app.jar"
	build_fails_with "$java/app.jar: "
	cp app.jar "files$java"
	add_entries "files$java/app.jar" Damaged.class=nonsense
	build_fails_with Damaged
	cp app.jar "files$java"

	build_requires=libmore-java run -0 build_app %jvmdb_generate_requires
	assert_contains "$output" 'nothing provides base.Base, which lib.Lib uses'
	assert_equal "$(requirements_of app-lib)" 'java-headless >= 11'
	in_system cp app.jar "$java/late.jar"
	build_fails_with "late.jar: not indexed"
	in_system rm "$java/classes.db"
	build_app %jvmdb_generate_requires
	assert_contains "$(requirements_of app-lib)" libbase-java
}
