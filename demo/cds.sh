# Start-up before and after, with no trial run; then an archive that survives a move.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"

export XDG_CACHE_HOME=$PWD/cache PATH=$JAVA_HOME/bin:$PATH TIMEFORMAT='%R seconds'
cat >Hello.java <<'EOF'
public class Hello {
	public static void main(String[] arguments) {
		System.out.println("hello");
	}
}
EOF
compile='-m jdk.compiler/com.sun.tools.javac.Main -d classes Hello.java'

show "time java $compile"
show "time jvmdb java $compile"
show 'jvmdb cds wait && jvmdb cds list | cut -f2-'
show "time jvmdb java $compile"

show 'mkdir build image && jar cf build/hello.jar -C classes .'
show 'jvmdb cds dump -o hello.jsa -- -cp build/hello.jar Hello'
show 'mv build/hello.jar image && jvmdb cds rebind hello.jsa -cp image/hello.jar'
show "java -Xshare:on -XX:SharedArchiveFile=hello.jsa -Xlog:class+load -cp image/hello.jar Hello | grep ' Hello '"
show "sed -i s/hello/howdy/ Hello.java && jvmdb java $compile && jar cf image/hello.jar -C classes ."
show 'jvmdb cds check hello.jsa -- -cp image/hello.jar Hello || echo "exit $?"'
