import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.spi.ToolProvider;

/** A random application of modules, which the JDK's own tools compile and pack as jars, jmods and directories. */
class Modules {
	static final String[] SMALL = { "java.logging", "java.prefs", "java.sql", "java.net.http", "java.compiler", "jdk.httpserver",
		"java.management", "jdk.zipfs", "jdk.unsupported", "java.instrument", "java.naming", "jdk.jartool", "jdk.net" };

	final Random random;
	final Path top;
	final Path path;
	final List<String> names = new ArrayList<>();
	final List<String> mains = new ArrayList<>();
	boolean isSigned;

	Modules(Random random, Path top) {
		this.random = random;
		this.top = top;
		path = top.resolve("module path");
	}

	boolean oneIn(int count) {
		return random.nextInt(count) == 0;
	}

	String pick(String... choices) {
		return choices[random.nextInt(choices.length)];
	}

	static void write(Path file, String text) throws IOException {
		Files.createDirectories(file.getParent());
		Files.writeString(file, text);
	}

	static void tool(String name, List<String> words) {
		StringWriter said = new StringWriter();
		PrintWriter out = new PrintWriter(said, true);

		if (ToolProvider.findFirst(name).get().run(out, out, words.toArray(new String[0])) != 0)
			throw new IllegalStateException(name + words + said);
	}

	void writeSources(int index) throws IOException {
		String name = "app.m" + index, api = "p" + index + ".api", inner = "p" + index + ".inner";
		Path sources = top.resolve("src").resolve(name);
		boolean open = oneIn(4);
		StringBuilder text = new StringBuilder((open ? "open " : "") + "module " + name + " {\n");

		if (oneIn(2))
			text.append("requires " + pick("", "transitive ", "static ", "static transitive ") + pick(SMALL) + ";\n");
		if (index > 0)
			text.append("requires " + pick("", "transitive ") + "app.m0;\n");
		for (int other = 1; other < index; other++)
			if (oneIn(2))
				text.append("requires " + pick("", "transitive ", "static ") + "app.m" + other + ";\n");
		if (index == 0 || !oneIn(3))
			text.append("exports " + api + (index > 0 && oneIn(3) ? " to app.m0, java.sql, jdk.net" : "") + ";\n");
		if (!open && oneIn(2))
			text.append("opens " + inner + pick("", " to java.base", " to app.m0, java.sql") + ";\n");
		if (oneIn(2))
			text.append("uses p0.api.Service;\n");
		if (oneIn(2))
			text.append("provides p0.api.Service with " + inner + ".Main" + pick("", ", " + inner + ".Main.Other") + ";\n");
		write(sources.resolve("module-info.java"), text + "}");
		write(sources.resolve(api.replace('.', '/') + "/Service.java"), "package " + api + "; public interface Service { }");
		write(sources.resolve(inner.replace('.', '/') + "/Main.java"), "package " + inner + ";\n"
			+ "import java.lang.annotation.*;\n"
			+ "public class Main<T> implements p0.api.Service {\n"
			+ "  @Retention(RetentionPolicy.RUNTIME) @interface Note { String value(); }\n"
			+ "  public static class Other implements p0.api.Service { long field = 1L << 40; }\n"
			+ "  @Note(\"local\") <U extends T> java.util.List<U> make(U given, int field) { java.util.List<U> local = null; return local; }\n"
			+ "  public static void main(String[] words) {\n"
			+ "    String shared = \"shared\";\n"
			+ "    java.util.TreeSet<String> seen = new java.util.TreeSet<>();\n"
			+ "    for (var each : ModuleLayer.boot().configuration().modules())\n"
			+ "      for (var other : each.reads()) seen.add(each.name() + \">\" + other.name());\n"
			+ "    Runnable print = () -> System.out.println(shared + seen + java.util.List.of(words) + new Error().getStackTrace()[0]);\n"
			+ "    print.run();\n"
			+ "  }\n"
			+ "}");
		names.add(name);
	}

	void addResources(Path classes, int index) throws IOException {
		for (String name : List.of("top.txt", "META-INF/notes/a.b.c", "p" + index + "/data/.hidden", "not-a-package" + (oneIn(5) ? "" : index) + "/empty",
				"p" + index + "/inner/Main/beside.txt", "p" + index + "/été/世界.txt", "p" + index + "/int/no extension", "p" + index + "/v.x/dotted.txt",
				"p" + index + "/api/both.txt"))
			if (oneIn(2))
				write(classes.resolve(name), name.endsWith("empty") ? "" : name.repeat(random.nextInt(50) + 1));
		for (String name : List.of("top.txt", "p" + index + "/api/Service.txt", "p" + index + "/api/both.txt", "p" + index + "/above.txt",
				"not-a-package" + index + "/new/new.txt", "p" + index + "/a.b/c.txt"))
			if (oneIn(name.matches(".*(above|a\\.b).*") ? 25 : 3)) // those two make packages that no descriptor lists
				write(classes.resolve("META-INF/preview/" + name), "preview of " + name);
	}

	void pack(int index) throws IOException {
		String name = names.get(index), form = pick("jar", "jar", "jmod", "directory");
		Path classes = top.resolve("classes").resolve(name), files = top.resolve("files").resolve(name);
		List<String> words = new ArrayList<>();

		addResources(classes, index);
		if (form.equals("directory")) {
			Files.move(classes, path.resolve(name));
			return;
		}
		if (oneIn(2))
			words.addAll(List.of("--module-version", pick("1.0", "2-beta+7", "3.1.4.1")));
		if (oneIn(2)) {
			words.addAll(List.of("--main-class", "p" + index + ".inner.Main"));
			mains.add(name);
		}
		if (oneIn(5))
			words.add("--do-not-resolve-by-default");
		if (oneIn(5))
			words.add("--warn-if-resolved=" + pick("incubating", "deprecated"));
		if (oneIn(3) && index + 1 < names.size())
			words.addAll(List.of("--module-path", path + ":" + top.resolve("classes"), "--hash-modules", hashable(index)));
		if (form.equals("jar")) {
			words.addAll(0, List.of("--create", "--file", path.resolve(name + ".jar").toString()));
			if (oneIn(8)) {
				write(classes.resolve("META-INF/" + pick("KEY.SF", "key.ec", "SIG-A", "notes/KEY.SF")), "");
				isSigned = true;
			}
			words.addAll(List.of("-C", classes.toString(), "."));
			if (oneIn(3)) {
				write(classes.resolve("version.txt"), "base");
				for (String release : List.of("9", "17", "99")) {
					write(files.resolve(release + "/version.txt"), release);
					words.addAll(List.of("--release", release, "-C", files.resolve(release).toString(), "."));
				}
			}
		} else {
			words.addAll(0, List.of("create", "--class-path", classes.toString()));
			for (String section : List.of("cmds", "config", "header-files", "legal-notices", "libs", "man-pages"))
				if (oneIn(2)) {
					write(files.resolve(section).resolve(section.equals("legal-notices") ? "NOTICE" : pick("", "sub/") + name), pick("a", "b"));
					words.addAll(List.of("--" + section, files.resolve(section).toString()));
				}
			words.add(path.resolve(name + ".jmod").toString());
		}
		tool(form, words);
	}

	/** A pattern for the later modules that are files. */
	String hashable(int index) {
		StringBuilder pattern = new StringBuilder("none");

		for (String name : names.subList(index + 1, names.size()))
			if (!Files.isDirectory(path.resolve(name)))
				pattern.append("|" + name);
		return pattern.toString();
	}

	void make(int count) throws IOException {
		Files.createDirectories(path);
		for (int i = 0; i < count; i++)
			writeSources(i);
		tool("javac", List.of("-g", "-parameters", "-nowarn", "--module-source-path", top.resolve("src").toString(), "-d",
			top.resolve("classes").toString(), "-m", String.join(",", names)));
		for (int i = count - 1; i >= 0; i--)
			pack(i);
	}
}
