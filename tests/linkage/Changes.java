import java.io.*;
import java.lang.module.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.*;
import javax.tools.*;

/**
 * Changes SEED COUNT [COMPILER RUNTIME]: makes each single change to a library, and COUNT random sets of
 * them. It runs each use of the old library against each new one, and compares what is thrown with
 * linkcheck. With a COMPILER, the uses are in its language, and need the class path RUNTIME.
 */
public class Changes {
	enum Layout {
		ONE_JAR,
		/** The library's own calls are in a jar apart, so that a use, an interface and a caller make three. */
		TWO_JARS,
		MODULES,
	}

	static final JavaCompiler javac = javax.tools.ToolProvider.getSystemJavaCompiler();
	static String[][] uses = Cases.USES;
	static String runtime = "";
	static ClassLoader parent;
	static int broken, sound, wrong;

	static JavaFileObject source(String name, String text) {
		return new SimpleJavaFileObject(URI.create("string:///" + name + ".java"), JavaFileObject.Kind.SOURCE) {
			public CharSequence getCharContent(boolean lenient) { return text; }
			public boolean isNameCompatible(String wanted, Kind kind) { return wanted.endsWith("-info") ? wanted.equals(name) : !name.endsWith("-info"); }
		};
	}

	static boolean compile(String directory, List<JavaFileObject> sources, String... options) throws IOException {
		List<String> all = new ArrayList<>(List.of("-d", directory, "-proc:none"));

		all.addAll(List.of(options));
		Files.createDirectories(Path.of(directory));
		return javac.getTask(new StringWriter(), null, null, all, null, sources).call();
	}

	static void jar(String... arguments) {
		if (ToolProvider.findFirst("jar").get().run(System.out, System.err, arguments) != 0)
			throw new IllegalStateException("jar " + Arrays.toString(arguments));
	}

	/** Makes NAME.jar, NAME-api.jar with NAME-calls.jar, and NAME-module.jar. */
	static boolean makeLibrary(String name, String text, String module) throws IOException {
		List<JavaFileObject> sources = new ArrayList<>(List.of(source("Library", text)));

		if (text.contains(Cases.SPLIT))
			sources.add(source("Split", "package u0; class Split {}"));
		if (!compile(name, sources, "-cp", name))
			return false;
		if (text.contains(Cases.STALE))
			Files.copy(Path.of("old/l/Host$Inner.class"), Path.of(name, "l/Host$Inner.class"));
		Files.writeString(Path.of("manifest"), "Sealed: " + text.contains(Cases.SEALED) + "\n");
		jar("cfm", name + ".jar", "manifest", "-C", name, "l");
		try (Stream<Path> classes = Files.list(Path.of(name, "l"))) {
			Map<Boolean, List<String>> parts = classes.map(file -> "l/" + file.getFileName()).collect(Collectors.partitioningBy(file -> file.startsWith("l/Calls")));

			parts.forEach((isCaller, part) -> jar(Stream.concat(Stream.of("cfM", name + (isCaller ? "-calls.jar" : "-api.jar")),
				part.stream().flatMap(file -> Stream.of("-C", name, file))).toArray(String[]::new)));
		}
		sources.add(source("module-info", module));
		if (!compile(name + "-module", sources, "--module-path", "gone"))
			return false;
		if (text.contains(Cases.STALE))
			Files.copy(Path.of("old/l/Host$Inner.class"), Path.of(name + "-module", "l/Host$Inner.class"));
		jar("cfM", name + "-module.jar", "-C", name + "-module", ".");
		return true;
	}

	static List<String> jarsOf(String name, Layout layout) {
		return layout == Layout.TWO_JARS ? List.of(name + "-api.jar", name + "-calls.jar") : List.of(name + (layout == Layout.MODULES ? "-module.jar" : ".jar"));
	}

	/** The errors that linkcheck is certain of, for each use's jar, and under "" for the library and for the graph of modules. */
	static Map<String, Set<String>> linkcheck(Layout layout, List<String> subjects, List<String> library, List<String> upgrade) throws Exception {
		List<String> command = new ArrayList<>(List.of("jvmdb", "linkcheck", "--jdk", System.getProperty("java.home")));
		Map<String, Set<String>> errors = new TreeMap<>();

		command.addAll(List.of(layout == Layout.MODULES ? "--module-path" : "--path", String.join(":", subjects) + ":" + String.join(":", library) + runtime));
		for (int i = 0; i < upgrade.size(); i++)
			command.addAll(List.of("--replace", library.get(i) + "=" + upgrade.get(i)));
		if (!runtime.isEmpty())
			command.addAll(subjects);
		Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
		new BufferedReader(new InputStreamReader(process.getInputStream())).lines().map(line -> line.split("\t"))
			.filter(row -> row[0].equals("broken"))
			.forEach(row -> {
				String jar = Path.of(row[1]).getFileName().toString();

				errors.computeIfAbsent(subjects.contains(jar) && !row[2].equals("module-info") ? jar : "", key -> new TreeSet<>()).add(row[3]);
			});
		if (process.waitFor() != (errors.isEmpty() ? 0 : 1))
			throw new IllegalStateException("exit " + process.exitValue() + " from " + command);
		return errors;
	}

	/** The name of what a use throws, or null. */
	static String run(int use, ClassLoader loader) throws Exception {
		try {
			((Callable<?>) loader.loadClass("u" + use + ".Start").getConstructor().newInstance()).call();
		} catch (LinkageError | ServiceConfigurationError | SecurityException | ClassCastException e) {
			return e.getClass().getSimpleName();
		} catch (RuntimeException e) {
			if (!e.getClass().getName().equals("l.Problem"))
				throw e;
		}
		return null;
	}

	static URLClassLoader loaderOf(Stream<String> jars, ClassLoader above) throws IOException {
		List<URL> path = new ArrayList<>();

		for (String jar : jars.filter(name -> !name.isEmpty()).collect(Collectors.toList()))
			path.add(Path.of(jar).toUri().toURL());
		return new URLClassLoader(path.toArray(new URL[0]), above);
	}

	static ClassLoader layerOf(List<String> subjects, List<String> library) {
		ModuleFinder finder = ModuleFinder.of(Stream.concat(subjects.stream(), library.stream()).map(Path::of).toArray(Path[]::new));
		Set<String> roots = finder.findAll().stream().map(module -> module.descriptor().name()).collect(Collectors.toSet());

		return ModuleLayer.boot().defineModulesWithOneLoader(ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), roots), null).findLoader("l");
	}

	static void compare(String what, String thrown, Set<String> said, Set<String> replaced) {
		// A lambda wraps the error, and HotSpot throws the wrong one for two defaults.
		boolean agrees = thrown == null ? said.isEmpty() : said.contains(thrown) || !said.isEmpty()
			&& (thrown.equals("BootstrapMethodError") || thrown.equals("AbstractMethodError") && said.contains("IncompatibleClassChangeError"));

		if (agrees && said.equals(replaced)) {
			broken += thrown == null ? 0 : 1;
			sound += thrown == null ? 1 : 0;
		} else {
			wrong++;
			System.out.println(what + " throws " + thrown + "; linkcheck says " + said + ", and with --replace " + replaced);
		}
	}

	static void judge(String name, Layout layout, String changes, boolean isStale) throws Exception {
		List<String> subjects = IntStream.range(0, layout == Layout.MODULES ? Cases.SERVICE_USE : uses.length).mapToObj(i -> "u" + i + ".jar").collect(Collectors.toList());
		List<String> library = jarsOf(name, layout);
		Map<String, Set<String>> plain = linkcheck(layout, subjects, library, List.of());
		Map<String, Set<String>> replaced = linkcheck(layout, subjects, jarsOf("old", layout), library);
		ClassLoader layer;

		try {
			layer = layout == Layout.MODULES ? layerOf(subjects, library) : null;
		} catch (FindException | ResolutionException | LayerInstantiationException e) {
			compare("the modules after " + changes, e.getClass().getSimpleName(), plain.getOrDefault("", Set.of()), replaced.getOrDefault("", Set.of()));
			return;
		}
		for (int use = 0; use < subjects.size(); use++) {
			// The broken nest is the library's own.
			String jar = isStale && uses[use][uses[use].length - 1].contains("peek") && !plain.containsKey(subjects.get(use)) ? "" : subjects.get(use);

			try (URLClassLoader loader = loaderOf(Stream.concat(Stream.of(subjects.get(use)), library.stream()), parent)) {
				compare(Arrays.toString(uses[use]) + " in " + layout + " after " + changes, run(use, layer != null ? layer : loader),
					plain.getOrDefault(jar, Set.of()), replaced.getOrDefault(jar, Set.of()));
			}
		}
	}

	static void judge(int number, List<String[]> changes) throws Exception {
		String[] texts = { Cases.LIBRARY, Cases.MODULE };

		for (String[] change : changes)
			for (int i = 0; i < change.length; i += 2)
				for (int j = 0; j < texts.length; j++)
					texts[j] = texts[j].replace(change[i], change[i + 1] + (change[i].startsWith("/*") ? change[i] : ""));
		if (!makeLibrary("new" + number, texts[0], texts[1])) {
			if (changes.size() == 1)
				throw new IllegalStateException("cannot compile " + texts[0]);
			return;
		}
		for (Layout layout : runtime.isEmpty() ? Layout.values() : new Layout[] { Layout.TWO_JARS })
			judge("new" + number, layout, Arrays.deepToString(changes.toArray()), texts[0].contains(Cases.STALE));
	}

	static void compileUses() throws IOException {
		List<JavaFileObject> sources = new ArrayList<>(List.of(source("Guest", "package l; public class Guest {}")));

		for (int i = 0; i < uses.length; i++)
			sources.add(source("Use" + i, "package u" + i + "; import l.*; class Use " + uses[i][0] + " { " + uses[i][1]
				+ " static void act() throws Exception { " + uses[i][2] + " } }"
				+ " public class Start implements java.util.concurrent.Callable<Object> { public Object call() throws Exception { Use.act(); return null; } }"));
		if (!compile("uses", sources, "-cp", "old"))
			throw new IllegalStateException("cannot compile the uses");
		Files.createDirectories(Path.of("uses/META-INF/services"));
		Files.writeString(Path.of("uses/META-INF/services/l.Task"), "l.Plugin # a comment\r\n");
	}

	/** Older compilers read only the class files of Java 8. */
	static void compileUses(String compiler, Cases.Language language) throws Exception {
		List<String> command = new ArrayList<>(List.of(compiler, "-cp", "old8", "-d", "uses"));

		uses = language.uses;
		compile("old8", List.of(source("Library", Cases.LIBRARY)), "-source", "8", "-target", "8");
		Files.createDirectories(Path.of("uses"));
		for (int i = 0; i < uses.length; i++)
			command.add(Files.writeString(Path.of("U" + i + language.suffix), String.format(language.form, "u" + i, uses[i][0], uses[i][1])).toString());
		if (compiler.equals("kotlinc"))
			command.addAll(List.of("-jvm-target", "1.8"));
		if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0)
			throw new IllegalStateException("cannot compile the uses");
	}

	public static void main(String[] arguments) throws Exception {
		Random random = new Random(Long.parseLong(arguments[0]));
		int number = 0;

		compile("gone", List.of(source("module-info", "module gone {}")));
		makeLibrary("old", Cases.LIBRARY, Cases.MODULE);
		if (arguments.length > 2) {
			compileUses(arguments[2], Cases.LANGUAGES.get(arguments[2]));
			runtime = ":" + arguments[3];
		} else {
			compileUses();
		}
		parent = loaderOf(Stream.of(runtime.split(":")), ClassLoader.getPlatformClassLoader());
		for (int i = 0; i < uses.length; i++)
			jar("cfM", "u" + i + ".jar", "-C", "uses", "u" + i);
		if (runtime.isEmpty()) {
			jar("uf", "u" + Cases.SERVICE_USE + ".jar", "-C", "uses", "META-INF");
			jar("uf", "u" + Cases.GUEST_USE + ".jar", "-C", "uses", "l");
		}

		for (String[] change : Cases.CHANGES)
			judge(number++, Collections.singletonList(change));
		for (int left = Integer.parseInt(arguments[1]); left > 0; left--)
			judge(number++, random.ints(2 + random.nextInt(3), 0, Cases.CHANGES.length).mapToObj(i -> Cases.CHANGES[i]).collect(Collectors.toList()));
		System.out.println(broken + " break, " + sound + " run, " + wrong + " disagree");
		System.exit(wrong == 0 && broken > 0 && sound > 0 ? 0 : 1);
	}
}
