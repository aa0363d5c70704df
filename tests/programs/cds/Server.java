import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Does what each of its arguments says, and then tells where Bar is from. */
public class Server extends ClassLoader {
	static void await() throws Exception {
		Files.writeString(Path.of("pid"), ProcessHandle.current().pid() + "\n");
		for (int i = 0; i < 6000 && !new File("go").delete(); i++)
			Thread.sleep(20);
	}

	static void generate() throws Exception {
		byte[] bytes = getSystemResourceAsStream("Bar.class").readAllBytes();

		for (int i = 0; i < 60000; i++)
			new Server().defineClass("Bar", bytes, 0, bytes.length);
	}

	public static void main(String[] arguments) throws Exception {
		for (String argument : arguments) {
			switch (argument) {
			case "await": await(); break;
			case "generate": generate(); break;
			case "spawn": new ProcessBuilder("true").start().waitFor(); break;
			case "children": System.out.println("children " + ProcessHandle.current().children().count()); break;
			case "uninstall": new File("dir1/Foo.jar").delete(); new File("dir2/Bar.jar").delete(); break;
			case "plugin": System.out.println(new Plugin()); break;
			case "guard": System.setSecurityManager(new SecurityManager()); System.out.println(Bar.value()); return;
			default: throw new IllegalArgumentException(argument);
			}
		}
		System.out.println(Bar.value() + " " + Bar.class.getProtectionDomain().getCodeSource().getLocation());
	}
}
