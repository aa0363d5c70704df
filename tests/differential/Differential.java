import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Differential WORK FIRST COUNT SECONDS RELEASE=JDK...: runs the cases of those seeds under plain java and under jvmdb: cold, warm,
 * while a jar is upgraded, and after a change. Every other case runs on JDK.enabled, and the rest under `jvmdb java`.
 *
 * Each case adds a line to WORK/results. One that has agreed is not run again, and none is started after SECONDS. The directory of a
 * case that differs is kept. It exits 0 if all have agreed, 1 if one differs, and 3 if some are left.
 */
public class Differential {
	static final String HANGS = "it hangs\n";
	static final String[] MODES = { "auto", "dynamic", "static" };

	final Path directory;
	final String jdk;
	final String mode;
	final boolean enabled;
	final Case subject;
	/** What the case has covered. */
	final Set<String> features = new TreeSet<>();

	Differential(Jars jars, Path work, long seed, List<String> jdks) throws IOException {
		String[] chosen = jdks.get((int) (seed / 2 % jdks.size())).split("=", 2);

		directory = work.resolve("case" + seed);
		remove(directory);
		jdk = chosen[1];
		enabled = seed % 2 == 1;
		mode = MODES[(int) (seed / 2 / jdks.size() % MODES.length)];
		subject = new Case(seed, Integer.parseInt(chosen[0]), jars, directory.resolve("app"));
		features.addAll(List.of("jdk" + chosen[0], enabled ? "enabled" : "wrapped"));
	}

	static void remove(Path tree) throws IOException {
		try (Stream<Path> files = Files.exists(tree) ? Files.walk(tree) : Stream.empty()) {
			files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
		}
	}

	Map<Path, byte[]> readJars() throws IOException {
		Map<Path, byte[]> jars = new HashMap<>();

		for (String name : Stream.concat(subject.files.stream(), Stream.of("main.jar")).toArray(String[]::new))
			if (Files.exists(subject.home.resolve(name)))
				jars.put(subject.home.resolve(name), Files.readAllBytes(subject.home.resolve(name)));
		return jars;
	}

	void replace(Path jar, byte[] bytes) throws IOException {
		Files.move(Files.write(directory.resolve("next"), bytes), jar, StandardCopyOption.ATOMIC_MOVE);
	}

	interface Meanwhile {
		void run() throws IOException, InterruptedException;
	}

	String run(List<String> command) throws IOException, InterruptedException {
		return run(command, () -> {});
	}

	/** The jars are as they were afterwards. */
	String run(List<String> command, Meanwhile meanwhile) throws IOException, InterruptedException {
		Map<Path, byte[]> jars = readJars();
		String said = output(command, meanwhile);

		for (Map.Entry<Path, byte[]> jar : jars.entrySet())
			if (!Files.exists(jar.getKey()) || !Arrays.equals(Files.readAllBytes(jar.getKey()), jar.getValue()))
				replace(jar.getKey(), jar.getValue());
		return said;
	}

	String output(List<String> command, Meanwhile meanwhile) throws IOException, InterruptedException {
		File out = directory.resolve("out").toFile(), err = directory.resolve("err").toFile();
		ProcessBuilder builder = new ProcessBuilder(command).directory(subject.home.toFile()).redirectOutput(out).redirectError(err);

		builder.environment().keySet().retainAll(List.of("PATH", "ASAN_OPTIONS"));
		builder.environment().putAll(subject.variables);
		builder.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "JVMDB_CDS", mode, "XDG_CACHE_HOME", directory + "/cache",
			"JVMDB_SYSTEM_CACHE", directory + "/none"));
		Process process = builder.start();
		meanwhile.run();
		if (!process.waitFor(2, TimeUnit.MINUTES)) {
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

	List<String> command(boolean ours, List<String> actions) {
		List<String> command = new ArrayList<>(!ours ? List.of(jdk + "/bin/java")
			: enabled ? List.of(jdk + ".enabled/bin/java") : List.of("jvmdb", "java", "--jdk", jdk));

		command.addAll(subject.words);
		command.addAll(actions);
		return command;
	}

	/** It agrees if it does any of what plain java has been seen to do. */
	boolean agrees(String stage, List<String> actions, Meanwhile meanwhile, List<String> expected) throws IOException, InterruptedException {
		// JDK 21 can deadlock by itself as it warns of a manifest.
		if (expected.contains(HANGS)) {
			features.add("java-hangs");
			return true;
		}
		String got = run(command(true, actions), meanwhile).replace(jdk + ".enabled", jdk);
		for (String action : actions)
			if (action.matches("(upgrade|attach|record|guard).*") && stage.equals("warm"))
				features.add(action.replaceAll("=.*", ""));
		if (expected.contains(got))
			return true;
		for (int i = 0; i < expected.size(); i++)
			Files.writeString(directory.resolve("java" + i + ".txt"), expected.get(i), StandardCharsets.ISO_8859_1);
		Files.writeString(directory.resolve("jvmdb.txt"), got, StandardCharsets.ISO_8859_1);
		System.out.println(directory + " differs, " + stage + ", " + mode + ": " + subject.variables + " " + command(true, actions));
		return false;
	}

	boolean agrees(String stage, List<String> actions) throws IOException, InterruptedException {
		return agrees(stage, actions, () -> {}, List.of(run(command(false, actions))));
	}

	/** A jar is replaced while java starts. Plain java opens it once before main, and so sees the old one or the new one. */
	boolean agreesInRace() throws IOException, InterruptedException {
		Path jar = subject.home.resolve(subject.files.get(subject.random.nextInt(subject.files.size())));
		byte[] old = Files.readAllBytes(jar), next = Files.readAllBytes(subject.home.resolve("next.jar"));
		List<String> actions = subject.actions(false);
		int delay = subject.random.nextInt(100);
		String before = run(command(false, actions));

		replace(jar, next);
		String after = run(command(false, actions));
		replace(jar, old);
		features.add("race");
		return agrees("in a race", actions, () -> {
			Thread.sleep(delay);
			replace(jar, next);
		}, List.of(before, after));
	}

	boolean passes() throws IOException, InterruptedException {
		List<String> actions = subject.actions(false);
		List<String> expected = List.of(run(command(false, actions)));

		if (!agrees("cold", actions, () -> {}, expected) || enabled && !agrees("seen again", actions, () -> {}, expected))
			return false;
		run(List.of("jvmdb", "cds", "wait"));
		String list = run(List.of("jvmdb", "cds", "list"));
		for (String kind : List.of("static", "dynamic", "aot", "declined", "failed"))
			if (list.contains("\t" + kind + "\t"))
				features.add(kind);
		list.lines().filter(line -> line.contains("\tfailed\t")).forEach(line -> System.out.println("on " + jdk + ", " + subject.variables + " " + subject.words + ": " + line.split("\t")[4]));

		// No further dump is waited for, so none is to start.
		subject.variables.put("JVMDB_CDS_LIMIT", "0");
		return agrees("warm", subject.actions(true)) && (!subject.opensAll || subject.leadsOn || agreesInRace())
			&& agrees("after " + subject.change(), subject.actions(false));
	}

	static Void attempt(Jars jars, Path work, long seed, List<String> jdks) throws IOException, InterruptedException {
		Differential test = new Differential(jars, work, seed, jdks);
		boolean passed = test.passes();

		if (passed)
			remove(test.directory);
		Files.writeString(work.resolve("results"), seed + (passed ? " agreed " : " differed ") + String.join(" ", test.features) + "\n",
			StandardOpenOption.CREATE, StandardOpenOption.APPEND);
		return null;
	}

	/** The words of the last line for each seed of the range. */
	static Map<Long, List<String>> readResults(Path work, long first, long count) throws IOException {
		Map<Long, List<String>> results = new HashMap<>();

		for (String line : Files.exists(work.resolve("results")) ? Files.readAllLines(work.resolve("results")) : List.<String>of()) {
			List<String> words = List.of(line.split(" "));

			if (line.matches("[0-9]+ .*"))
				results.put(Long.parseLong(words.get(0)), words.subList(1, words.size()));
		}
		results.keySet().removeIf(seed -> seed < first || seed >= first + count);
		return results;
	}

	public static void main(String[] arguments) throws Exception {
		Path work = Path.of(arguments[0]).toRealPath();
		Jars jars = new Jars(work.resolve("fixtures"));
		long first = Long.parseLong(arguments[1]), count = Long.parseLong(arguments[2]);
		long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[3]));
		List<String> jdks = List.of(arguments).subList(4, arguments.length);
		Map<Long, List<String>> earlier = readResults(work, first, count);
		ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
		List<Future<Void>> cases = new ArrayList<>();
		Map<String, Integer> counts = new TreeMap<>();

		for (long next = first; next < first + count; next++) {
			long seed = next;

			if (!earlier.getOrDefault(seed, List.of()).contains("agreed"))
				cases.add(pool.submit(() -> System.nanoTime() - end < 0 ? attempt(jars, work, seed, jdks) : null));
		}
		pool.shutdown();
		for (Future<Void> each : cases)
			each.get();
		for (List<String> words : readResults(work, first, count).values())
			words.forEach(word -> counts.merge(word, 1, Integer::sum));
		System.out.println(counts);
		System.exit(counts.containsKey("differed") ? 1 : counts.getOrDefault("agreed", 0) < count ? 3 : 0);
	}
}
