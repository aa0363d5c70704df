import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.util.jar.JarInputStream;

/** Loads Plugin from the jar lib/in.jar inside its own, and Bar from its directory classes/. */
public class Nested extends SecureClassLoader {
	Class<?> define(String name, String inner, byte[] bytes) throws Exception {
		URL outer = Nested.class.getProtectionDomain().getCodeSource().getLocation();
		CodeSource source = new CodeSource(new URL("jar:" + outer + "!/" + inner + "!/"), (CodeSigner[]) null);

		return defineClass(name, bytes, 0, bytes.length, source);
	}

	public static void main(String[] arguments) throws Exception {
		JarInputStream jar = new JarInputStream(Nested.class.getResourceAsStream("/lib/in.jar"));
		Nested loader = new Nested();

		jar.getNextJarEntry();
		System.out.println(loader.define("Plugin", "lib/in.jar", jar.readAllBytes()).getConstructor().newInstance());
		Foo.describe(loader.define("Bar", "classes", Nested.class.getResourceAsStream("/classes/Bar.class").readAllBytes()));
	}
}
