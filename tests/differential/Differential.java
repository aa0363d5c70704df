import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Differential WORK FIRST COUNT RELEASE=JDK...: runs the cases of those seeds under plain java and under `jvmdb java`, cold,
 * warm and after a change. An enabled JDK's own java stands for `jvmdb java`. It keeps the directory of a case that differs.
 */
public class Differential {
	static final String HANGS = "it hangs\n";
	static final String[] MODES = { "auto", "dynamic", "static" };
	static final Map<String, Integer> counts = new ConcurrentHashMap<>();

	final Path directory;
	final String jdk;
	final String mode;
	final boolean enabled;
	final Case subject;

	Differential(Jars jars, Path work, long seed, List<String> jdks) throws IOException {
		String[] chosen = jdks.get((int) (seed % jdks.size())).split("=", 2);

		directory = work.resolve("case" + seed);
		jdk = chosen[1];
		enabled = Files.exists(Path.of(jdk, "lib/jvmdb"));
		mode = MODES[(int) (seed / jdks.size() % MODES.length)];
		subject = new Case(seed, Integer.parseInt(chosen[0]), jars, directory.resolve("app"));
	}

	String run(List<String> command) throws IOException, InterruptedException {
		File out = directory.resolve("out").toFile(), err = directory.resolve("err").toFile();
		ProcessBuilder builder = new ProcessBuilder(command).directory(subject.home.toFile()).redirectOutput(out).redirectError(err);

		builder.environment().keySet().retainAll(List.of("PATH", "ASAN_OPTIONS"));
		builder.environment().putAll(subject.variables);
		builder.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "JVMDB_CDS", mode, "XDG_CACHE_HOME", directory + "/cache",
			"JVMDB_SYSTEM_CACHE", directory + "/none"));
		Process process = builder.start();
		if (!process.waitFor(2, java.util.concurrent.TimeUnit.MINUTES)) {
			process.destroyForcibly().waitFor();
			return HANGS;
		}
		int status = process.exitValue();
		String said = Files.readString(out.toPath(), StandardCharsets.ISO_8859_1) + "--\n" + Files.readString(err.toPath(), StandardCharsets.ISO_8859_1);

		// HotSpot's own remarks on archives are turned off, others tell the time, and one lists modules in no fixed order.
		return said.replaceAll("(incubator modules:).*,.*", "$1").replaceAll("(?m)^\\[.*\\]\\[(cds|aot)[,a-z ]*\\].*\n", "")
			.replaceAll("(?m)^\\[[0-9.]+s\\]|^.* [0-9]+(:[0-9]{2}){2} \\S+ ", "")
			// The JDK names either one as a warning's source, by which of its threads gets there first.
			.replace("jdk.internal.logger.BootstrapLogger$LogEvent log", "java.util.jar.Attributes read") + "exit " + status + "\n";
	}

	boolean agrees(String stage, List<String> actions) throws IOException, InterruptedException {
		List<String> plain = new ArrayList<>(List.of(enabled ? jdk + ".plain/bin/java" : jdk + "/bin/java"));
		List<String> ours = new ArrayList<>(enabled ? List.of(jdk + "/bin/java") : List.of("jvmdb", "java", "--jdk", jdk));

		for (List<String> command : List.of(plain, ours)) {
			command.addAll(subject.words);
			command.addAll(actions);
		}
		String expected = run(plain).replace(jdk + ".plain", jdk);
		// JDK 21 can deadlock by itself as it warns of a manifest.
		if (expected.equals(HANGS)) {
			counts.merge("java hangs", 1, Integer::sum);
			return true;
		}
		String got = run(ours);
		if (expected.equals(got))
			return true;
		Files.writeString(directory.resolve("java.txt"), expected, StandardCharsets.ISO_8859_1);
		Files.writeString(directory.resolve("jvmdb.txt"), got, StandardCharsets.ISO_8859_1);
		System.out.println(directory + " differs, " + stage + ", " + mode + ": " + subject.variables + " " + ours);
		return false;
	}

	boolean passes() throws IOException, InterruptedException {
		if (!agrees("cold", subject.actions(false)) || enabled && !agrees("seen again", subject.actions(false)))
			return false;
		run(List.of("jvmdb", "cds", "wait"));
		String list = run(List.of("jvmdb", "cds", "list"));
		for (String kind : List.of("static", "dynamic", "aot", "declined", "failed"))
			if (list.contains("\t" + kind + "\t"))
				counts.merge(kind, 1, Integer::sum);
		list.lines().filter(line -> line.contains("\tfailed\t")).forEach(line -> System.out.println("on " + jdk + ", " + subject.variables + " " + subject.words + ": " + line.split("\t")[4]));

		// No further dump is waited for, so none is to start, unless a move needs a copy.
		subject.variables.put("JVMDB_CDS_LIMIT", "0");
		if (!agrees("warm", subject.actions(true)))
			return false;
		String change = subject.change();
		if (change.equals("move"))
			subject.variables.remove("JVMDB_CDS_LIMIT");
		boolean agreed = agrees("after " + change, subject.actions(false));
		run(List.of("jvmdb", "cds", "wait"));
		return agreed;
	}

	static void attempt(Jars jars, Path work, long seed, List<String> jdks) {
		try {
			Differential test = new Differential(jars, work, seed, jdks);
			boolean passed = test.passes();

			counts.merge(passed ? "agreed" : "differed", 1, Integer::sum);
			try (Stream<Path> files = passed ? Files.walk(test.directory) : Stream.empty()) {
				files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
			}
		} catch (IOException | InterruptedException e) {
			throw new IllegalStateException("seed " + seed, e);
		}
	}

	public static void main(String[] arguments) throws Exception {
		Path work = Path.of(arguments[0]).toRealPath();
		Jars jars = new Jars(work.resolve("fixtures"));
		long first = Long.parseLong(arguments[1]);
		List<String> jdks = List.of(arguments).subList(3, arguments.length);

		LongStream.range(first, first + Long.parseLong(arguments[2])).parallel().forEach(seed -> attempt(jars, work, seed, jdks));
		System.out.println(new TreeMap<>(counts));
		System.exit(counts.containsKey("differed") ? 1 : 0);
	}
}
