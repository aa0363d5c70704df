import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.stream.*;
import jdk.internal.org.objectweb.asm.*;
import jdk.internal.org.objectweb.asm.Type;

/**
 * Machine SEED FINDINGS APPLICATIONS: has this JVM judge linkcheck on the packages of the Debian system
 * that it runs on. It resolves what FINDINGS of the broken findings name, on the class path of each one's
 * package. It then links every class of APPLICATIONS programs, of which nothing may fail unreported.
 */
public class Machine {
	static final Map<String, List<Path>> jars = new TreeMap<>();
	static final Map<String, List<String>> depends = new HashMap<>(), suggests = new HashMap<>(), providers = new HashMap<>();

	static List<String> names(Map<String, String> stanza, String... fields) {
		return Stream.of(fields).flatMap(field -> Stream.of(stanza.getOrDefault(field, "").split("[,|]")))
			.map(item -> item.trim().replaceAll("[ :(].*", "")).filter(name -> !name.isEmpty()).toList();
	}

	static void readPackages() throws IOException {
		for (String text : Files.readString(Path.of("/var/lib/dpkg/status")).split("\n\n")) {
			Map<String, String> stanza = new HashMap<>();

			text.lines().map(line -> line.split(": ", 2)).filter(pair -> pair.length == 2).forEach(pair -> stanza.put(pair[0], pair[1]));
			String name = stanza.get("Package");
			Path list = Path.of("/var/lib/dpkg/info/" + name + ".list");

			if (!Files.exists(list))
				list = Path.of("/var/lib/dpkg/info/" + name + ":" + stanza.get("Architecture") + ".list");
			jars.put(name, Files.readAllLines(list).stream().filter(line -> line.endsWith(".jar")).map(Path::of)
				.filter(path -> Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)).toList());
			depends.put(name, names(stanza, "Depends", "Pre-Depends"));
			suggests.put(name, names(stanza, "Recommends", "Suggests", "Enhances"));
			for (String provided : names(stanza, "Package", "Provides"))
				providers.computeIfAbsent(provided, key -> new ArrayList<>()).add(name);
		}
	}

	/** The jar with no links, as java takes it, which the JVM follows through its Class-Path, and then its package's dependencies by breadth. */
	static URLClassLoader loaderOf(Path jar, String owner) throws IOException {
		List<String> packages = new ArrayList<>(owner == null ? List.of() : List.of(owner));
		List<URL> path = new ArrayList<>(List.of(jar.toRealPath().toUri().toURL()));

		for (int i = 0; i < packages.size(); i++) {
			String next = packages.get(i);

			for (Path other : jars.get(next))
				path.add(other.toUri().toURL());
			Stream.concat(depends.get(next).stream(), i == 0 ? suggests.get(next).stream() : Stream.empty())
				.flatMap(name -> providers.getOrDefault(name, List.of()).stream())
				.forEach(name -> { if (!packages.contains(name)) packages.add(name); });
		}
		return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getSystemClassLoader());
	}

	static List<String[]> linkcheck(String... options) throws Exception {
		List<String> command = new ArrayList<>(List.of("jvmdb", "linkcheck", "--jdk", System.getProperty("java.home")));

		command.addAll(List.of(options));
		Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
		List<String[]> rows = process.inputReader().lines().map(line -> line.split("\t")).toList();
		if (process.waitFor() > 1)
			throw new IllegalStateException("exit " + process.exitValue() + " from " + command);
		return rows;
	}

	interface Step {
		Object run() throws Throwable;
	}

	/** What one class makes the JVM throw. A look-up wraps the JVM's own error, if there is one. */
	static class Errors extends TreeSet<String> {
		void attempt(Step step) {
			try {
				step.run();
			} catch (Throwable thrown) {
				if (thrown instanceof ReflectiveOperationException && thrown.getCause() != null)
					thrown = thrown.getCause();
				String message = String.valueOf(thrown.getMessage()).replace('/', '.').replace('\n', ' ');

				// A look-up has its own words for these, and refuses some that an instruction may use.
				if (!message.startsWith("cannot make variable arity"))
					add((thrown instanceof ClassNotFoundException ? "NoClassDefFoundError"
						: message.matches("expected a (non-)?static .*") ? "IncompatibleClassChangeError"
						: thrown instanceof IllegalAccessException ? "IllegalAccessError" : thrown.getClass().getSimpleName()) + " " + message);
			}
		}
	}

	/** A look-up needs the classes of a descriptor, and an instruction does not. */
	static MethodType typeOf(String descriptor, ClassLoader loader) {
		try {
			return MethodType.fromMethodDescriptorString(descriptor, loader);
		} catch (TypeNotPresentException | LinkageError | SecurityException e) {
			return null;
		}
	}

	static Class<?> reach(MethodHandles.Lookup lookup, String name) throws ReflectiveOperationException {
		return lookup.findClass(Type.getObjectType(name).getInternalName().replace('/', '.'));
	}

	static Object resolve(MethodHandles.Lookup lookup, int opcode, String owner, String name, String descriptor) throws ReflectiveOperationException {
		Class<?> holder = reach(lookup, owner);
		MethodType type = typeOf(opcode <= Opcodes.PUTFIELD ? "()" + descriptor : descriptor, lookup.lookupClass().getClassLoader());

		// Unlike an instruction, it takes the clone() of an interface for that of Object.
		if (type == null || holder.isArray() || holder.isInterface() && name.equals("clone"))
			return null;
		return switch (opcode) {
		case Opcodes.GETSTATIC, Opcodes.PUTSTATIC -> lookup.findStaticGetter(holder, name, type.returnType());
		case Opcodes.GETFIELD, Opcodes.PUTFIELD -> lookup.findGetter(holder, name, type.returnType());
		case Opcodes.INVOKESTATIC -> lookup.findStatic(holder, name, type);
		case Opcodes.INVOKESPECIAL -> name.equals("<init>") ? construct(lookup, holder, type) : lookup.findVirtual(holder, name, type);
		default -> lookup.findVirtual(holder, name, type);
		};
	}

	/** A subclass may call a protected constructor, though not through a handle. */
	static Object construct(MethodHandles.Lookup lookup, Class<?> holder, MethodType type) throws ReflectiveOperationException {
		try {
			return lookup.findConstructor(holder, type);
		} catch (IllegalAccessException e) {
			if (lookup.lookupClass().getSuperclass() != holder || !Modifier.isProtected(holder.getDeclaredConstructor(type.parameterArray()).getModifiers()))
				throw e;
			return null;
		}
	}

	/** A look-up from the class itself, which may use what is caller-sensitive. */
	static MethodHandles.Lookup lookupIn(Class<?> type) throws ReflectiveOperationException {
		Constructor<MethodHandles.Lookup> constructor = MethodHandles.Lookup.class.getDeclaredConstructor(Class.class);

		constructor.setAccessible(true);
		return constructor.newInstance(type);
	}

	/** Loads and verifies it, and resolves each class and member that its instructions name. */
	static Errors link(String name, ClassLoader loader) {
		Errors errors = new Errors();

		errors.attempt(() -> {
			Class<?> type = Class.forName(name, false, loader);
			MethodHandles.Lookup lookup = lookupIn(type);
			Set<String> seen = new HashSet<>();

			errors.attempt(() -> lookup.findStatic(type, "links the class", MethodType.methodType(void.class)));
			errors.removeIf(error -> error.contains("links the class"));
			new ClassReader(loader.getResourceAsStream(name.replace('.', '/') + ".class")).accept(new ClassVisitor(Opcodes.ASM9) {
				public MethodVisitor visitMethod(int flags, String method, String descriptor, String signature, String[] thrown) {
					return new MethodVisitor(Opcodes.ASM9) {
						public void visitTypeInsn(int opcode, String owner) {
							if (seen.add(owner))
								errors.attempt(() -> reach(lookup, owner));
						}

						public void visitTryCatchBlock(Label start, Label end, Label handler, String caught) {
							if (caught != null)
								errors.attempt(() -> Class.forName(caught.replace('/', '.'), false, loader));
						}

						public void visitLdcInsn(Object constant) {
							if (constant instanceof Type owner && owner.getSort() != Type.METHOD)
								visitTypeInsn(Opcodes.LDC, owner.getInternalName());
						}

						public void visitFieldInsn(int opcode, String owner, String member, String descriptor) {
							if (seen.add(opcode + owner + "." + member + descriptor))
								errors.attempt(() -> resolve(lookup, opcode, owner, member, descriptor));
						}

						public void visitMethodInsn(int opcode, String owner, String member, String descriptor, boolean isInterface) {
							visitFieldInsn(opcode, owner, member, descriptor);
						}

						public void visitInvokeDynamicInsn(String member, String descriptor, Handle bootstrap, Object... arguments) {
							for (Object argument : arguments)
								if (argument instanceof Handle handle)
									visitFieldInsn(handle.getTag() == Opcodes.H_INVOKESTATIC ? Opcodes.INVOKESTATIC
										: handle.getTag() <= Opcodes.H_PUTSTATIC ? Opcodes.GETFIELD : Opcodes.INVOKESPECIAL,
										handle.getOwner(), handle.getName(), handle.getDesc());
						}
					};
				}
			}, 0);
			return null;
		});
		return errors;
	}

	/** Calls TARGET, which is a.b.C.method(DESCRIPTOR), on a blank instance of the class NAME, or else of C. */
	static Object call(String name, String target, ClassLoader loader) throws Throwable {
		int open = target.indexOf('('), dot = target.lastIndexOf('.', open);
		Class<?> holder = Class.forName(target.substring(0, dot), false, loader), own = Class.forName(name, false, loader);
		MethodType type = MethodType.fromMethodDescriptorString(target.substring(open), loader);
		Field unsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe"), trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
		List<Object> arguments = new ArrayList<>();

		unsafe.setAccessible(true);
		trusted.setAccessible(true);
		MethodHandle handle = ((MethodHandles.Lookup) trusted.get(null)).findVirtual(holder, target.substring(dot + 1, open), type);
		arguments.add(((sun.misc.Unsafe) unsafe.get(null)).allocateInstance(holder.isAssignableFrom(own) ? own : holder));
		for (Class<?> parameter : type.parameterList())
			arguments.add(parameter.isPrimitive() ? MethodHandles.zero(parameter).invoke() : null);
		return handle.invokeWithArguments(arguments);
	}

	static List<String> classesOf(Path jar) throws IOException {
		try (JarFile file = new JarFile(jar.toFile(), false, JarFile.OPEN_READ, Runtime.version())) {
			return file.versionedStream().map(JarEntry::getName).filter(name -> name.endsWith(".class") && !name.startsWith("META-INF/")
				&& !name.endsWith("module-info.class")).map(name -> name.substring(0, name.length() - 6).replace('/', '.')).toList();
		}
	}

	/** Casts each class of JAR that is a FROM to the class TO. It throws unless one of them passes. */
	static Object castAll(String from, String to, Path jar, ClassLoader loader) throws Exception {
		Class<?> source = loader.loadClass(from), target = loader.loadClass(to);

		for (String name : classesOf(jar))
			try {
				return loader.loadClass(name).asSubclass(source).asSubclass(target);
			} catch (ClassCastException | ClassNotFoundException | LinkageError e) {
				continue;
			}
		return source.asSubclass(target);
	}

	/** ROW is the verdict, the jar, the class, the error, the target, why, the provider and the package. */
	static boolean confirm(String[] row) throws IOException {
		try (URLClassLoader loader = loaderOf(Path.of(row[1]), row[5].contains("Class-Path") ? null : row[7])) {
			boolean needsCall = row[5].matches("is not implemented|has several defaults|is implemented by.*");
			Errors errors = needsCall ? new Errors() : link(row[2], loader);
			String word = needsCall ? "" : row[4].replaceAll("[(:].*", "").replaceAll(".*\\.", "").replace("<init>", "");

			Thread.currentThread().setContextClassLoader(loader);
			if (needsCall)
				errors.attempt(() -> call(row[2], row[4], loader));
			if (row[3].equals("ServiceConfigurationError"))
				errors.attempt(() -> ServiceLoader.load(loader.loadClass(row[2]), loader).stream().count());
			if (row[3].equals("ClassCastException"))
				errors.attempt(() -> castAll(row[4], row[5].replaceAll(".* ", ""), Path.of(row[6]), loader));
			if (row[3].equals("SecurityException"))
				for (String name : classesOf(Path.of(row[6])))
					errors.addAll(name.startsWith(row[4]) ? link(name, loader) : Set.of());
			errors.attempt(() -> Class.forName(row[2], false, loader).getMethods());
			if (row[5].contains("Class-Path"))
				errors.attempt(() -> loader.loadClass(row[4]));
			if (row[4].contains(".main("))
				errors.attempt(() -> MethodHandles.publicLookup().findStatic(loader.loadClass(row[2]), "main", MethodType.methodType(void.class, String[].class)));
			// HotSpot throws the wrong error for two defaults.
			if (errors.stream().anyMatch(error -> error.contains(word) && (error.startsWith(row[3])
					|| error.startsWith("AbstractMethodError") && row[5].equals("has several defaults"))))
				return true;
			System.out.println("not confirmed: " + String.join(" ", row) + "; the JVM throws " + errors);
			return false;
		}
	}

	static String attribute(Path jar, String name) {
		try (JarFile file = new JarFile(jar.toFile())) {
			return file.getManifest() == null ? null : file.getManifest().getMainAttributes().getValue(name);
		} catch (IOException e) {
			return null;
		}
	}

	/** Gives how many classes it linked, how many of those failed, and how many of those unreported. */
	static int[] linkAll(Path application) throws Exception {
		List<String[]> rows = linkcheck("--all", "--path", application.toString());
		int[] counts = new int[3];

		try (URLClassLoader loader = loaderOf(application, null)) {
			Set<String> names = new TreeSet<>();

			for (URL manifest : Collections.list(loader.findResources(JarFile.MANIFEST_NAME)))
				if (manifest.openConnection() instanceof JarURLConnection jar)
					names.addAll(classesOf(Path.of(jar.getJarFileURL().toURI())));
			for (String name : names) {
				Errors errors = link(name, loader);

				counts[0]++;
				counts[1] += errors.isEmpty() ? 0 : 1;
				// A class also throws what one that it uses does, and a file with another class's name is no class.
				errors.removeIf(error -> error.contains("wrong name") || rows.stream().anyMatch(row -> error.equals(row[3] + " " + row[4])
					|| row[2].equals(name) && (error.startsWith(row[3]) || error.contains(row[4]))));
				if (!errors.isEmpty() && counts[2]++ < 5)
					System.out.println("not reported: " + application + " " + name + " " + errors);
			}
		}
		return counts;
	}

	public static void main(String[] arguments) throws Exception {
		Random random = new Random(Long.parseLong(arguments[0]));
		int confirmed = 0;
		int[] sums = new int[3];

		readPackages();
		// No URLClassLoader reads a nested jar, and a native method is bound only when its program has set all up.
		List<String[]> broken = linkcheck("--packages").stream()
			.filter(row -> row[0].equals("broken") && !row[1].contains("!/") && !row[3].equals("UnsatisfiedLinkError")).collect(Collectors.toList());
		Collections.shuffle(broken, random);
		broken = broken.subList(0, Math.min(broken.size(), Integer.parseInt(arguments[1])));
		for (String[] row : broken)
			confirmed += confirm(row) ? 1 : 0;
		System.out.println(confirmed + " of " + broken.size() + " broken findings are confirmed");

		List<Path> applications = jars.values().stream().flatMap(own -> own.stream()
			.filter(jar -> attribute(jar, "Main-Class") != null && attribute(jar, "Class-Path") != null).limit(1)).collect(Collectors.toList());
		Collections.shuffle(applications, random);
		applications = applications.subList(0, Math.min(applications.size(), Integer.parseInt(arguments[2])));
		for (Path application : applications) {
			int[] counts = linkAll(application);

			Arrays.setAll(sums, i -> sums[i] + counts[i]);
		}
		System.out.println(applications.size() + " applications have " + sums[0] + " classes, of which " + sums[1] + " fail, and " + sums[2] + " unreported");
		System.exit(confirmed == broken.size() && confirmed > 0 && sums[0] > 0 && sums[2] == 0 ? 0 : 1);
	}
}
