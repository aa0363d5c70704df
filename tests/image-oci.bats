#!/usr/bin/env bats
# The layers of an image, as skopeo and umoci see them.
# shellcheck disable=SC2154

load helpers
load libraries
load linkage
load agent
load image
load image-small

# layers LAYOUT:TAG
layers() {
	skopeo inspect "oci:$1" | jq -r '.Layers[]'
}

# bats test_tags=slow
@test "an OCI image runs with no base, as its own user, on a read-only root" {
	need_command skopeo umoci
	((EUID == 0)) || missing "root, for an empty root"
	jar_of app.jar Show 'Main-Class: app.Show' 'Class-Path: a.jar'
	jar_of a.jar A=1
	cc -shared -fPIC -o libnative.so -x c - -Wl,--no-as-needed -lsqlite3 <<<'int f;' && zip -q a.jar libnative.so
	echo secret >pass.word && chmod 600 pass.word
	expect 0 jvmdb image --train --add pass.word --oci 'my "oci"' --tag v1.0 --cmd é --cmd file:p --prefix '/srv/my "app"' -o image -- \
		-Dp=pass.word -jar app.jar class:lib.A
	skopeo copy -q 'oci:my "oci":v1.0' oci:copy:v1.0
	umoci unpack --image copy:v1.0 bundle
	assert_equal "$(JVMDB_CDS_VERBOSE=1 in_bundle bundle property:user.{name,dir} 2>&1)" \
		$'app: using lib/app.jsa\né\nsecret\napp\n/srv/my "app"/app'
	assert_equal "$(stat -c '%u:%g %a' bundle/rootfs/{srv/*/app/{pass.word,a.jar,},tmp} | xargs)" \
		'65532:65532 600 0:0 644 0:65532 1775 0:0 1777'
	assert_contains "$(find bundle/rootfs -type f)" libsqlite3.so
	assert_contains "$(find bundle/rootfs -type f)" librt
	[[ ! -e /etc/mime.types ]] || cmp {,bundle/rootfs}/etc/mime.types
	assert_contains "$(jq -r '.process.env[]' bundle/config.json)" XDG_CACHE_HOME=/tmp/
	diff -r --no-dereference image bundle/rootfs/srv/*
}

@test "only the layer of what has changed gets another digest, and only our own layout is replaced" {
	need_command skopeo umoci
	build() {
		quick_image --no-services --update --oci oci -- -cp 'lib/*' app.Show
		mapfile -t before < <(printf '%s\n' "${now[@]}")
		mapfile -t now < <(layers oci:latest)
		changed=$(for i in 0 1 2 3; do [[ ${before[i]:-} == "${now[i]}" ]] || echo $i; done | xargs)
	}
	jar_of lib/app.jar Show && jar_of lib/a.jar A=1 && jar_of lib/b-SNAPSHOT.jar B=1
	build
	assert_equal "$changed" '0 1 2 3'
	stamp=$(stamp_of oci/index.json)
	rm -r image && touch -d @5 lib/* && umask 077 && build && umask 022
	assert_equal "$changed$(stamp_of oci/index.json)" "$stamp"
	jar_of lib/app.jar 'Show C=1' && jar_of lib/b-SNAPSHOT.jar B=2 && build
	assert_equal "$changed" 3
	jar_of lib/a.jar A=2 && build
	assert_equal "$changed" '2 3'

	refuses "oci: already exists" --oci oci -- -cp 'lib/*' app.Show
	umoci tag --image oci:latest kept
	refuses "oci: already exists" --update --oci oci -- -cp 'lib/*' app.Show
	refuses "--tag a:b" --oci other --tag a:b -- -cp 'lib/*' app.Show
}

@test "no layer replaces a directory or a link of its base" {
	need_command umoci
	((EUID == 0)) || missing "root, for the owners of a base"
	jar_of app.jar Show 'Main-Class: app.Show'
	mkdir -p base/{tmp,usr/local/{bin,lib64},var/opt}
	chmod 1777 base/tmp && chmod 2775 base/usr/local{,/bin} && ln -s var/opt base/opt && ln -s lib64 base/usr/local/lib
	tar -cf base.tar -C base .
	umoci init --layout oci && umoci new --image oci:base && umoci raw add-layer --image oci:base base.tar
	for prefix in /tmp/app /opt/app /usr/local; do
		quick_image --no-services --update --prefix "$prefix" --tar layer.tar -- -jar app.jar
		umoci raw add-layer --image oci:base layer.tar
	done
	umoci unpack --image oci:base bundle
	assert_equal "$(cd bundle/rootfs && stat -c %A tmp opt usr/local{,/bin,/lib})" "$(cd base && stat -c %A tmp opt usr/local{,/bin,/lib})"
	[[ -x bundle/rootfs/var/opt/app/bin/app ]]
	refuses "would replace a link" --prefix / --tar layer.tar -- -jar app.jar
	refuses "would replace a link" --prefix /lib/app --tar layer.tar -- -jar app.jar
}

@test "a jar at an absolute place finds what its Class-Path names from there" {
	java_jar app.jar 'App=class App { public static void main(String[] jars) throws Exception { for (String jar : jars)
		System.out.println(new java.net.URLClassLoader(new java.net.URL[] { new java.io.File(jar).toURI().toURL() })
			.loadClass("lib.C").getConstructor().newInstance()); } }'
	jar_of shared/a-1.jar A=1 'Class-Path: more/b.jar' && ln -s a-1.jar shared/a.jar
	jar_of shared/more/b.jar B=1 "Class-Path: $here/shared/c.jar" && jar_of shared/c.jar C=1
	jar_of plugins/d.jar A=2 'Class-Path: ../shared/c.jar'
	run_oci --add=shared/a{,-1}.jar=/usr/share/java/a.jar --add plugins=/srv/app/plugins \
		--cmd /usr/share/java/a.jar --cmd /srv/app/plugins/d.jar -- -cp app.jar App
	assert_equal "$output" $'text-1\ntext-1'
}
