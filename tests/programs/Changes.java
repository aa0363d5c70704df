import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.spi.ToolProvider;
import java.util.stream.*;
import javax.tools.*;

/**
 * Changes SEED COUNT: makes each single change to a library, and COUNT random sets of them. It runs
 * each use of the old library against each new one, and compares what is thrown with linkcheck.
 */
public class Changes {
	static final String LIBRARY = String.join("\n",
		"package l;",
		"public class Root { public void inherited() {} /*root*/ }",
		"public class Base extends Root implements Task {",
		"  public int field; public static int counter; public Object thing; protected int shielded;",
		"  public Base() {} protected Base(int n) {} public Base(String s) {}",
		"  public void method() {} public int value() { return 1; } public static void helper() {}",
		"  public void take(Root r) {} protected void hook() {} protected static void shared() {}",
		"  public void run() {} }",
		"public interface Task { void run(); default void extra() {} static void make() {}",
		"  Object CONSTANT = new Object(); /*task*/ }",
		"public interface Other { /*other*/ }",
		"public abstract class Template { public abstract void step(); public void done() {} /*template*/ }",
		"public class Problem extends RuntimeException {}",
		"public class Spare { public static void still() {} }",
		"public enum Colour { RED, GREEN }",
		"public class Calls { public static Base base() { return new Base(); }",
		"  public static void task(Task t) { t.run(); t.extra(); /*call task*/ }",
		"  public static void template(Template t) { t.step(); t.done(); /*call template*/ } }");

	/** Each is pairs of an old text and a new one. */
	static final String[][] CHANGES = {
		{ "/*root*/", "public void added() {}" },
		{ "public void method() {}", "" },
		{ "public void method() {}", "", "/*root*/", "public void method() {}" },
		{ "public void method() {}", "", "/*task*/", "default void method() {}" },
		{ "public void method()", "void method()" },
		{ "public void method()", "private void method()" },
		{ "public void method()", "protected void method()" },
		{ "public void method()", "public static void method()" },
		{ "public void method()", "public final void method()" },
		{ "public void method()", "public synchronized void method()" },
		{ "public void method()", "public void method(int... more)" },
		{ "public void method()", "public void method() throws Exception" },
		{ "public void inherited() {}", "" },
		{ "public int value()", "public long value()" },
		{ "public static void helper()", "public void helper()" },
		{ "public static void helper() {}", "", "/*root*/", "public static void helper() {}" },
		{ "public static void helper()", "protected static void helper()" },
		{ "take(Root r)", "take(Object r)" },
		{ "protected void hook()", "void hook()" },
		{ "protected void hook()", "public void hook()" },
		{ "protected static void shared()", "static void shared()" },
		{ "public int field;", "" },
		{ "public int field;", "", "/*root*/", "public int field;" },
		{ "public int field;", "public static int field;" },
		{ "public int field;", "public final int field = hashCode();" },
		{ "public int field;", "protected int field;" },
		{ "public int field;", "private int field;" },
		{ "public static int counter;", "public int counter;" },
		{ "public static int counter;", "", "/*task*/", "int counter = CONSTANT.hashCode();" },
		{ "public Object thing;", "public String thing;" },
		{ "protected int shielded;", "int shielded;" },
		{ "public Base(String s) {}", "" },
		{ "public Base(String s)", "protected Base(String s)" },
		{ "protected Base(int n)", "Base(int n)" },
		{ "public class Base", "class Base" },
		{ "public class Base", "public final class Base" },
		{ "public class Base", "public abstract class Base", "new Base();", "new Base() {};" },
		{ " extends Root", "" },
		{ " extends Root", " extends Middle", "public interface Other", "public class Middle extends Root {} public interface Other" },
		{ " implements Task", "" },
		{ "public class Root", "class Root" },
		{ "/*task*/", "void more();", "/*call task*/", "t.more();", "public void run() {}", "public void run() {} public void more() {}" },
		{ "/*task*/", "default void more() {}", "/*call task*/", "t.more();" },
		{ "/*task*/", "void unused();", "public void run() {}", "public void run() {} public void unused() {}" },
		{ "{ void run();", "{ void go();", "t.run();", "t.go();", "public void run() {}", "public void go() {}" },
		{ "default void extra() {}", "void extra();", "public void run() {}", "public void run() {} public void extra() {}" },
		{ "static void make() {}", "" },
		{ "Object CONSTANT = new Object();", "" },
		{ "public interface Task", "interface Task" },
		{ "/*other*/", "default void extra() {}" },
		{ "public interface Other", "public abstract class Other" },
		{ "/*template*/", "public abstract void next();", "/*call template*/", "t.next();" },
		{ "public void done() {}", "public abstract void done();" },
		{ "public void done()", "public final void done()" },
		{ "public abstract class Template { public abstract void step(); public void done()", "public interface Template { void step(); default void done()" },
		{ " extends RuntimeException", "" },
		{ "public class Problem extends RuntimeException {}", "" },
		{ "public class Spare { public static void still() {} }", "" },
		{ "public class Spare", "public interface Spare" },
		{ "public class Spare", "class Spare" },
		{ "RED, GREEN", "RED" },
	};

	/** Each is the parents of a class, its members, and the one thing that it does. */
	static final String[][] USES = {
		{ "", "", "Calls.base().method();" },
		{ "", "", "Calls.base().inherited();" },
		{ "", "", "Calls.base().value();" },
		{ "", "", "Calls.base().extra();" },
		{ "", "", "Calls.base().take(null);" },
		{ "", "", "Base.helper();" },
		{ "", "", "int n = Calls.base().field;" },
		{ "", "", "Calls.base().field = 1;" },
		{ "", "", "int n = Base.counter;" },
		{ "", "", "Base.counter = 1;" },
		{ "", "", "Object o = Calls.base().thing;" },
		{ "", "", "Object o = Base.CONSTANT;" },
		{ "", "", "new Base();" },
		{ "", "", "new Base(\"\");" },
		{ "", "", "Root r = Calls.base(); r.inherited();" },
		{ "", "static Root give(long n, Base b) { return b; }", "give(1, null);" },
		{ "", "static Root[] give(Base[] b) { return b; }", "give(null);" },
		{ "", "static Root kept;", "kept = Calls.base();" },
		{ "", "static boolean no; static Root kept;", "Root r = no ? kept : Calls.base(); String.valueOf(r);" },
		{ "", "", "Task t = Calls.base(); t.run();" },
		{ "", "", "Task.make();" },
		{ "", "", "Object o = Task.CONSTANT;" },
		{ "", "", "Calls.task(() -> {});" },
		{ "", "", "Runnable r = Base::helper; r.run();" },
		{ "", "", "java.util.function.Consumer<Base> c = Base::method; c.accept(Calls.base());" },
		{ "", "", "java.util.function.Function<String, Object> f = Base::new; f.apply(\"\");" },
		{ "", "", "Spare.still();" },
		{ "", "", "Object o = Spare.class;" },
		{ "", "", "Object o = new Spare[1][1];" },
		{ "", "", "boolean b = (Object) \"\" instanceof Spare;" },
		{ "", "static Spare only(Spare s) { return s; }", "only(null);" },
		{ "", "", "Object o = Colour.GREEN;" },
		{ "", "", "try { System.nanoTime(); } catch (Problem e) { }" },
		{ "", "", "throw new Problem();" },
		{ "extends Base", "", "new Use();" },
		{ "extends Base", "Use() { super(1); }", "new Use();" },
		{ "extends Base", "public void method() {}", "new Use().method();" },
		{ "extends Base", "void up() { super.method(); }", "new Use().up();" },
		{ "extends Base", "", "new Use().hook();" },
		{ "extends Base", "", "new Use().method();" },
		{ "extends Base", "", "shared();" },
		{ "extends Base", "", "Base.helper();" },
		{ "extends Base", "", "new Use().shielded = 1;" },
		{ "extends Base", "", "Calls.base().method();" },
		{ "extends Base", "", "int n = Calls.base().field;" },
		{ "extends Base", "", "new Base(\"\");" },
		{ "implements Task", "public void run() {}", "Calls.task(new Use());" },
		{ "implements Task, Other", "public void run() {}", "Calls.task(new Use());" },
		{ "implements Task", "public void run() { Task.super.extra(); }", "Calls.task(new Use());" },
		{ "extends Template", "public void step() {}", "Calls.template(new Use());" },
		{ "extends Template", "public void step() {} public void done() { super.done(); }", "Calls.template(new Use());" },
	};

	static final JavaCompiler javac = javax.tools.ToolProvider.getSystemJavaCompiler();
	static final StandardJavaFileManager files = javac.getStandardFileManager(null, null, null);
	static int broken, sound, wrong;

	static JavaFileObject source(String text) {
		return new SimpleJavaFileObject(URI.create("string:///S" + Math.abs(text.hashCode()) + ".java"), JavaFileObject.Kind.SOURCE) {
			public CharSequence getCharContent(boolean lenient) { return text; }
			public boolean isNameCompatible(String name, Kind kind) { return !name.endsWith("-info"); }
		};
	}

	static boolean compile(String directory, List<JavaFileObject> sources) throws IOException {
		Files.createDirectories(Path.of(directory));
		return javac.getTask(new StringWriter(), files, null, List.of("-d", directory, "-cp", "old", "-proc:none"), null, sources).call();
	}

	static void pack(String jar, String directory, String part) {
		ToolProvider.findFirst("jar").get().run(System.out, System.err, "cfM", jar, "-C", directory, part);
	}

	/** The errors that linkcheck is certain of, for each jar. */
	static Map<String, Set<String>> linkcheck(String... options) throws Exception {
		List<String> command = new ArrayList<>(List.of("jvmdb", "linkcheck", "--jdk", System.getProperty("java.home")));
		Map<String, Set<String>> errors = new TreeMap<>();

		command.addAll(List.of(options));
		Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
		new BufferedReader(new InputStreamReader(process.getInputStream())).lines().map(line -> line.split("\t"))
			.filter(row -> row[0].equals("broken"))
			.forEach(row -> errors.computeIfAbsent(Path.of(row[1]).getFileName().toString(), jar -> new TreeSet<>()).add(row[3]));
		if (process.waitFor() != (errors.isEmpty() ? 0 : 1))
			throw new IllegalStateException("exit " + process.exitValue() + " from " + command);
		return errors;
	}

	/** The name of the LinkageError that a use throws, or null. */
	static String run(int use, String library) throws Exception {
		URL[] path = { Path.of("u" + use + ".jar").toUri().toURL(), Path.of(library).toUri().toURL() };

		try (URLClassLoader loader = new URLClassLoader(path, null)) {
			((java.util.concurrent.Callable<?>) loader.loadClass("u" + use + ".Start").getConstructor().newInstance()).call();
		} catch (LinkageError e) {
			return e.getClass().getSimpleName();
		} catch (RuntimeException e) {
			if (!e.getClass().getName().equals("l.Problem"))
				throw e;
		}
		return null;
	}

	static void judge(int number, List<String[]> changes) throws Exception {
		String text = LIBRARY, jar = "new" + number + ".jar";
		String uses = IntStream.range(0, USES.length).mapToObj(i -> "u" + i + ".jar").collect(Collectors.joining(":"));

		for (String[] change : changes)
			for (int i = 0; i < change.length; i += 2)
				text = text.replace(change[i], change[i + 1] + (change[i].startsWith("/*") ? change[i] : ""));
		if (!compile("new" + number, List.of(source(text)))) {
			if (changes.size() == 1)
				throw new IllegalStateException("cannot compile " + text);
			return;
		}
		pack(jar, "new" + number, ".");
		Map<String, Set<String>> plain = linkcheck("--path", uses + ":" + jar);
		Map<String, Set<String>> replaced = linkcheck("--path", uses + ":old.jar", "--replace", "old.jar=" + jar);

		for (int use = 0; use < USES.length; use++) {
			Set<String> said = plain.getOrDefault("u" + use + ".jar", Set.of());
			String thrown = run(use, jar);
			// A lambda wraps the error, and HotSpot throws the wrong one for two defaults.
			boolean agrees = thrown == null ? said.isEmpty() : said.contains(thrown) || !said.isEmpty()
				&& (thrown.equals("BootstrapMethodError") || thrown.equals("AbstractMethodError") && said.contains("IncompatibleClassChangeError"));

			if (agrees && said.equals(replaced.getOrDefault("u" + use + ".jar", Set.of()))) {
				broken += thrown == null ? 0 : 1;
				sound += thrown == null ? 1 : 0;
			} else {
				wrong++;
				System.out.println(Arrays.toString(USES[use]) + " after " + Arrays.deepToString(changes.toArray()) + " throws " + thrown
					+ "; linkcheck says " + said + ", and with --replace " + replaced.get("u" + use + ".jar"));
			}
		}
	}

	public static void main(String[] arguments) throws Exception {
		Random random = new Random(Long.parseLong(arguments[0]));
		List<JavaFileObject> sources = new ArrayList<>();
		int number = 0;

		for (int i = 0; i < USES.length; i++)
			sources.add(source("package u" + i + "; import l.*; class Use " + USES[i][0] + " { " + USES[i][1]
				+ " static void act() { " + USES[i][2] + " } }"
				+ " public class Start implements java.util.concurrent.Callable<Object> { public Object call() { Use.act(); return null; } }"));
		if (!compile("old", List.of(source(LIBRARY))) || !compile("uses", sources))
			throw new IllegalStateException("cannot compile the uses");
		pack("old.jar", "old", ".");
		for (int i = 0; i < USES.length; i++)
			pack("u" + i + ".jar", "uses", "u" + i);

		for (String[] change : CHANGES)
			judge(number++, Collections.singletonList(change));
		for (int left = Integer.parseInt(arguments[1]); left > 0; left--)
			judge(number++, random.ints(2 + random.nextInt(3), 0, CHANGES.length).mapToObj(i -> CHANGES[i]).collect(Collectors.toList()));
		System.out.println(broken + " break, " + sound + " run, " + wrong + " disagree");
		System.exit(wrong == 0 && broken > 0 && sound > 0 ? 0 : 1);
	}
}
