import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Collections;

/** Prints what a program could notice of its launch, then does what its first argument says. */
public class Foo {
	static void describe(Class<?> type) {
		System.out.println(type.getName() + " " + type.getProtectionDomain().getCodeSource().getLocation());
	}

	public static void main(String[] arguments) throws Exception {
		Runnable greet = () -> System.out.println("value " + Bar.value());
		greet.run();
		describe(Foo.class);
		describe(Bar.class);
		System.out.println("path " + System.getProperty("java.class.path"));
		System.out.println("copies " + Collections.list(ClassLoader.getSystemResources("Bar.class")).size());
		System.out.println("x " + System.getProperty("x") + " " + Arrays.toString(arguments));

		switch (arguments.length > 0 ? arguments[0] : "") {
		case "exit":
			System.in.transferTo(System.err);
			System.exit(Integer.parseInt(arguments[1]));
			break;
		case "wait":
			Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
			System.out.println("ready " + ProcessHandle.current().pid());
			System.in.read();
			break;
		case "load":
			URL[] jars = {new File(arguments[1]).toURI().toURL()};
			System.out.println(new URLClassLoader(jars).loadClass("Plugin").getConstructor().newInstance());
			break;
		case "env":
			System.out.println("env " + System.getenv(arguments[1]));
			break;
		default:
		}
	}
}
