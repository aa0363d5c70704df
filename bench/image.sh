# jvmdb image --train on JDK 25, against the recipe of jdeps, jlink, extraction and a trained AOT cache.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/../tests/upstream.bash"

upstream=$JVMDB_BENCH/upstream
fetch_upstream "$upstream" wiremock@3.13.2 @pivotal-tools/theia-spring-boot@1.13.0
leave_network

IFS=: read -ra extra <<<"${JVMDB_TEST_JDKS:-}"
for jdk in /usr/lib/jvm/* "${extra[@]}" ''; do
	[[ ! -x $jdk/bin/jlink || $(version "$jdk") != 25* ]] || break
done
[[ -n $jdk ]] || { echo "  this needs JDK 25" && exit; }
export jdk

enter_scratch image
make_boot_jar "$upstream"
cp "$upstream"/wiremock/build/wiremock-standalone-*.jar server.jar
cp /usr/share/java/h2.jar modular.jar

# Each of these runs the java command that it is given, as far as the application's first piece of work.
cat >run-boot <<'EOF'
exec "$@" <exit.message >/dev/null 2>&1
EOF
cat >run-server <<'EOF'
"$@" >/dev/null &
until (: <>/dev/tcp/127.0.0.1/8080) 2>/dev/null; do sleep 0.01; done
curl -fso /dev/null http://127.0.0.1:8080/__admin/health
kill "-${SIGNAL:-KILL}" $! && wait $! 2>/dev/null || :
EOF
cat >run-modular <<'EOF'
exec "$@" -url jdbc:h2:mem: -sql 'create table t(a int); insert into t values (1); select * from t' >/dev/null
EOF

# recipe NAME [MODULES]. A Boot jar is laid out as Spring's tool does it, which this one is too old to have.
cat >recipe <<'EOF'
set -e
mkdir -p theirs/app
if [[ $1 == boot ]]; then
	unzip -q boot.jar -d theirs/unpacked
	mv theirs/unpacked/BOOT-INF/lib theirs/app
	{
		unzip -p boot.jar META-INF/MANIFEST.MF | tr -d '\r' | sed -z 's/\n //g' | sed -n 's/^Start-Class/Main-Class/p'
		echo Class-Path:\ ; unzip -Z1 boot.jar | sed -n 's,^BOOT-INF/\(lib/.*jar\),  \1,p'
	} >theirs/unpacked/manifest
	"$jdk/bin/jar" cfm theirs/app/boot.jar theirs/unpacked/manifest -C theirs/unpacked/BOOT-INF/classes .
	rm -r theirs/unpacked
else
	cp "$1.jar" theirs/app
fi
modules=$("$jdk/bin/jdeps" --print-module-deps --ignore-missing-deps --multi-release 25 -q -cp 'theirs/app/lib/*' "theirs/app/$1.jar")
"$jdk/bin/jlink" --add-modules "${2:-$modules}" --strip-debug --no-man-pages --no-header-files --compress zip-6 --output theirs/jre
SIGNAL=TERM bash "run-$1" theirs/jre/bin/java -XX:AOTCacheOutput=theirs/app.aot ${java//@/theirs/app/$1.jar}
EOF

bytes() {
	find "$@" -type f -printf '%s\n' | awk '{ sum += $1 } END { print sum / 1e6 }'
}

# compare NAME 'JAVA-ARGUMENTS' 'TRAINING-OPTIONS', where @ stands for the jar.
compare() {
	local -x java=$2
	local wrapper="bash run-$1" make ours theirs
	local starts=("bash run-$1 ours/bin/app" "bash run-$1 theirs/jre/bin/java -XX:AOTCache=theirs/app.aot ${java//@/theirs/app/$1.jar}")
	[[ $1 != server ]] || wrapper=''
	echo "$wrapper jvmdb image --jdk $jdk --name app $3 \"\$@\" -o ours -- ${java//@/$1.jar}" >make.sh
	make='sh make.sh'

	echo "  $1 on JDK $(version "$jdk")"
	read -r ours theirs < <(seconds 3 -p 'rm -rf ours' "$make" -p 'rm -rf theirs' "bash recipe $1")
	ratio "seconds to make it" "$ours" "$theirs" 0.5
	read -r ours theirs < <(seconds 31 "${starts[@]}")
	ratio "seconds of a start" "$ours" "$theirs" 1

	ratio "megabytes, against the modules that jdeps finds" "$(bytes ours)" "$(bytes theirs)"
	rm -r theirs
	bash recipe "$1" "$(ours/bin/java --list-modules | cut -d @ -f 1 | paste -sd ,)" >/dev/null 2>&1
	read -r ours theirs < <(seconds 31 "${starts[@]}")
	ratio "seconds of a start, against the same modules" "$ours" "$theirs"
	ratio "megabytes, against the same modules" "$(bytes ours)" "$(bytes theirs)" 0.95

	rm -rf ours old new
	$make --oci old >/dev/null 2>&1
	mkdir -p BOOT-INF/classes && date >BOOT-INF/classes/changed.txt
	zip -q "$1.jar" BOOT-INF/classes/changed.txt
	$make --update --oci new >/dev/null 2>&1
	cp -r new/blobs/sha256 shipped && (cd old/blobs/sha256 && for blob in *; do rm -f "../../../shipped/$blob"; done)
	ratio "megabytes shipped again after its own jar changes" "$(bytes shipped)" "$(bytes new)" 0.15
	rm -r shipped
}

compare boot '-jar @' --train
compare server '-jar @' "--train-with 'curl -fso /dev/null http://127.0.0.1:8080/__admin/health'"
compare modular '--add-modules java.sql,java.naming -p @ -m com.h2database/org.h2.tools.Shell' --train
