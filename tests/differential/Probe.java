package probe;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/** Does what its arguments say, in their order, and prints all that it can observe. It is its own agent. */
public class Probe implements ClassFileTransformer {
	static final List<ProtectionDomain> domains = new ArrayList<>();
	static boolean rewrites;
	static Class<?> lastLoaded = Probe.class;

	public static void premain(String mode, Instrumentation instrumentation) {
		rewrites = "rewrite".equals(mode);
		instrumentation.addTransformer(new Probe());
	}

	public static void agentmain(String mode, Instrumentation instrumentation) {
		premain(mode, instrumentation);
	}

	@Override
	public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
		if (!rewrites || name == null || name.indexOf('/') != 1)
			return null;
		return new String(bytes, StandardCharsets.ISO_8859_1).replace("from:", "SPIED").getBytes(StandardCharsets.ISO_8859_1);
	}

	static void print(String what, Object... values) {
		StringBuilder line = new StringBuilder(what);
		for (Object value : values)
			line.append(' ').append(value);
		System.out.println(line);
	}

	static void describe(Class<?> type) {
		ProtectionDomain domain = type.getProtectionDomain();
		CodeSource source = domain.getCodeSource();
		Package p = type.getPackage();

		if (!domains.contains(domain))
			domains.add(domain);
		print(type.getName(), source.getLocation(), "domain", domains.indexOf(domain), "signed", source.getCodeSigners() != null,
			type.getSigners() != null, type.getModule().getName(), type.desiredAssertionStatus());
		print(" package", p.getName(), p.isSealed(), p.isSealed(source.getLocation()), p.getImplementationVersion(), p.getSpecificationTitle());
		if (domain.getPermissions() != null)
			print(" may", new TreeSet<>(List.of(domain.getPermissions().toString().split("\n"))).headSet(" ~"));
	}

	static void load(String name) {
		try {
			Class<?> type = Class.forName(name);
			print(name, "says", type.getConstructor().newInstance());
			describe(type);
			lastLoaded = type;
		} catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
			print(name, "throws", e, e.getCause());
		}
	}

	static void describeResources(String name) throws Exception {
		for (URL url : Collections.list(ClassLoader.getSystemResources(name)))
			print("resource", url);
	}

	static void describeRuntime() throws Exception {
		TreeMap<Object, Object> properties = new TreeMap<>(System.getProperties());
		TreeSet<String> names = new TreeSet<>();

		// It says "sharing" wherever there is an archive.
		properties.remove("java.vm.info");
		// It follows from where the heap happens to lie.
		properties.remove("java.vm.compressedOopsMode");
		// It has the time and the number of the process.
		properties.remove("jdk.jfr.repository");
		for (Object property : properties.entrySet())
			print("property", property);
		print("variables", new TreeMap<>(System.getenv()));
		for (Module module : ModuleLayer.boot().modules())
			names.add(module.getName());
		print("modules", names, Object.class.getModule().isOpen("java.lang", Probe.class.getModule()));
		print("options", ManagementFactory.getRuntimeMXBean().getInputArguments());
	}

	static void fork() throws Exception {
		List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));

		command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
		command.add("--list-modules");
		print("child", new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor());
	}

	static void attach(String jar, String mode) throws Exception {
		Class<?> type = Class.forName("com.sun.tools.attach.VirtualMachine");
		Object vm = type.getMethod("attach", String.class).invoke(null, String.valueOf(ProcessHandle.current().pid()));

		type.getMethod("loadAgent", String.class, String.class).invoke(vm, jar, mode);
	}

	/** The JDK allows no security manager from 24 on, and from 18 only if an option does. */
	static void guard() {
		try {
			System.setSecurityManager(new SecurityManager());
		} catch (UnsupportedOperationException | SecurityException e) {
			print("no manager", e.getClass());
		}
	}

	static void record() {
		try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
			recording.start();
		} catch (SecurityException e) {
			print("no recording", e);
		}
	}

	/**
	 * Removes a jar, or puts another file in its place as dpkg does. With no NAME, it is the jar that the last class came from.
	 * The driver puts it back.
	 */
	static void upgrade(String how, String name) throws Exception {
		URL origin = lastLoaded.getProtectionDomain().getCodeSource().getLocation();
		Path jar = (name.isEmpty() ? Path.of(origin.toURI()) : Path.of(name)).toRealPath();

		if (Files.isDirectory(jar) || jar.endsWith("agent.jar"))
			return;
		if (how.equals("remove")) {
			Files.delete(jar);
			return;
		}
		Files.write(Path.of("next"), how.equals("replace") ? Files.readAllBytes(Path.of("next.jar")) : new byte[9]);
		Files.move(Path.of("next"), jar, StandardCopyOption.ATOMIC_MOVE);
	}

	public static void main(String[] arguments) throws Exception {
		describe(Probe.class);
		for (String argument : arguments) {
			String[] words = argument.split("=", 3);

			switch (words[0]) {
			case "load": load(words[1]); break;
			case "resources": describeResources(words[1]); break;
			case "runtime": describeRuntime(); break;
			case "fork": fork(); break;
			case "attach": attach(new File("agent.jar").getAbsolutePath(), words[1]); break;
			case "record": record(); break;
			case "upgrade": upgrade(words[1], words[2]); break;
			case "guard": guard(); break;
			case "exit": System.exit(Integer.parseInt(words[1])); break;
			default: throw new IllegalArgumentException(argument);
			}
		}
	}
}
