# A JDK loses its jmods, and nothing else.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"

for JAVA_HOME in "$JAVA_HOME" /usr/lib/jvm/* ''; do
	[[ ! -f $JAVA_HOME/jmods/java.base.jmod ]] || break
done
[[ -n $JAVA_HOME ]] || { echo "No JDK here has jmods to strip." && exit; }

# Links are followed, so that the copy is a JDK of its own. Some of a distribution's dangle.
cp -RL "$JAVA_HOME" jdk 2>/dev/null || :
show 'du -sh jdk/jmods'
show 'jvmdb jmods strip jdk && du -h jdk/lib/jmod_resources && ls jdk'
show 'jvmdb jmods list jdk java.logging'
show 'jvmdb jmods wrap jdk'
show 'jdk/bin/jlink --add-modules java.sql,jdk.jlink --output first --verbose | grep jmod-less'
show 'jvmdb jlink --jdk first --add-modules java.logging --output second'
show 'second/bin/java --list-modules'
show "echo '# edited' >>jdk/conf/net.properties && rm -rf jdk/man"
# shellcheck disable=SC2016
show 'jvmdb jmods restore jdk && diff -r -x .jvmdb-stamp jdk/jmods "$JAVA_HOME/jmods" && echo identical'
