# A program that runs with no class path, and calls a native method that nobody loads.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"

fill_ext
mkdir ext/build
cat >Hello.java <<'EOF'
public class Hello {
    static native int answer();

    public static void main(String[] arguments) {
        System.out.println(new com.google.gson.Gson().toJson(java.util.Map.of("answer", answer())));
    }
}
EOF
echo 'int Java_Hello_answer(void *env, void *class) { return 42; }' >hello.c
"$JAVA_HOME/bin/javac" -cp ext/gson.jar -d classes Hello.java
"$JAVA_HOME/bin/jar" cf ext/build/hello.jar -C classes .
cc -shared -fPIC -o ext/build/libhello.so hello.c
sed -i -e '1i JVMDB_BUNDLES = libhello.so' -e '$a libhello.so: build/libhello.so build/hello.jar' ext/Makefile

show 'cat Hello.java ext/Makefile'
show 'make -s -C ext && jvmdb find --path ext Hello'
show 'jvmdb java -Djava.ext.dirs=ext Hello'
show 'jvmdb classpath --path ext --why Hello'
