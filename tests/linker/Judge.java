import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judge WORK FIRST COUNT COPY: links the case of each seed with the jlink of the JDK that it runs on, and natively from that
 * JDK or its COPY. It keeps the directory of a case that differs.
 */
public class Judge {
	static final String HOME = System.getProperty("java.home");
	static final int RELEASE = Runtime.version().feature();
	static Boolean able;

	final Path top;
	final Path classes;
	final Modules modules;
	final List<String> options = new ArrayList<>();
	final String linked;
	String said;

	Judge(Path work, long seed, String copy) {
		top = work.resolve("case" + seed);
		classes = work.resolve("classes");
		modules = new Modules(new Random(new Random(seed).nextLong() * 31 + seed), top);
		linked = seed % 2 == 0 ? copy : HOME;
	}

	void maybe(int oneIn, String... words) {
		if (modules.oneIn(oneIn))
			options.addAll(List.of(words));
	}

	void chooseModules() throws IOException {
		TreeSet<String> roots = new TreeSet<>();
		boolean own = !modules.oneIn(4);

		if (own) {
			modules.make(modules.random.nextInt(5) + 1);
			roots.add(modules.oneIn(5) ? "ALL-MODULE-PATH" : modules.pick(modules.names.toArray(new String[0])));
			roots.addAll(modules.mains);
			options.addAll(List.of(modules.pick("-p", "--module-path"), modules.path.toString()));
		}
		while (roots.isEmpty() || modules.oneIn(3))
			roots.add(modules.oneIn(8) ? modules.pick("java.se", "java.desktop", "jdk.compiler", "jdk.localedata") : modules.pick(Modules.SMALL));
		if (modules.oneIn(5)) {
			roots.add("jdk.localedata");
			options.add("--include-locales=" + Locales.randomList(modules));
		} else {
			maybe(40, "--include-locales", "en");
		}
		options.addAll(List.of("--add-modules", String.join(",", roots)));
		if (!own && modules.oneIn(2))
			options.addAll(List.of("--bind-services", "--limit-modules", String.join(",", roots) + "," + modules.pick(Modules.SMALL)));
		else if (Files.exists(Path.of(HOME, "jmods")))
			maybe(12, "--bind-services");
	}

	void chooseOptions() throws IOException {
		Modules.write(top.resolve("info"), "# A comment\nFROM_FILE = one \\\n  two\nA\\ KEY:\\u0041\nGONE=1\n");
		Modules.write(top.resolve("patterns"), "# A comment\n**/lib/{jrt-fs.jar,jexec}\nregex:.*/conf/.*\\.policy\n");
		maybe(3, "--no-man-pages");
		maybe(3, "--no-header-files");
		maybe(3, modules.pick("--strip-debug", "-G"));
		maybe(3, "--compress=" + (RELEASE < 21 ? modules.pick("0", "2") : modules.pick("2", "zip-0", "zip-1", "zip-3", "zip-6", "zip-9")));
		maybe(8, RELEASE < 26 ? new String[] { "-c" } : new String[] { "-c", modules.pick("2", "zip-4") });
		maybe(2, modules.pick("--verbose", "-v"));
		maybe(4, modules.pick("-J-Xmx1g", "-J-Djlink.debug=false", "-J-Dfile.encoding=UTF-8"));
		maybe(4, "--vm", modules.oneIn(8) ? "minimal" : modules.pick("server", "server", "all"));
		maybe(5, "--exclude-jmod-section", modules.pick("man", "headers"));
		maybe(8, "--dedup-legal-notices=error-if-not-same-content");
		maybe(5, "--exclude-resources", modules.pick("**/top.txt", "/java.base/sun/net/www/*.properties,regex:.*/notes/.*", "**.jcov,**/META-INF/**"));
		if (modules.isSigned ? !modules.oneIn(4) : modules.oneIn(8))
			options.add("--ignore-signing-information");
		if (RELEASE >= 17)
			maybe(4, "--strip-java-debug-attributes");
		if (RELEASE >= 17 && !stripsBoth())
			maybe(6, "--strip-native-debug-symbols=exclude-debuginfo-files");
		maybe(8, "--endian", "little");
		for (int i = 0; i < 2; i++)
			maybe(4, "--exclude-files=" + modules.pick("**.md", "glob:/java.base/legal/*/A*,**/bin/k?ytool", "/*/include/*.[a-h]",
				"regex:/java\\.\\w+/conf/[^/]*", "@" + top.resolve("patterns")));
		maybe(4, "--release-info", top.resolve("info").toString());
		maybe(4, "--release-info", "add:URL=https://example.org/a:JAVA_VERSION=1:OTHER=\"b c\"");
		maybe(4, "--release-info", "del:keys=GONE,OTHER");
		if (RELEASE >= 17)
			maybe(4, "--add-options=-Dbaked=yes -Xss2m");
		for (String main : modules.mains)
			maybe(2, "--launcher", "start-" + main + "=" + main + modules.pick("", "/p" + main.substring(5) + ".inner.Main"));
		if (modules.oneIn(8))
			options.add("--strip-native-commands");
		else if (RELEASE >= 21)
			maybe(6, "--generate-cds-archive");
	}

	void choose() throws IOException {
		chooseModules();
		chooseOptions();
	}

	boolean run(Object... words) throws IOException, InterruptedException {
		List<String> command = new ArrayList<>();

		for (Object word : words)
			if (word instanceof List)
				((List<?>) word).forEach(each -> command.add(each.toString()));
			else
				command.add(word.toString());
		Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
		said = new String(process.getInputStream().readAllBytes(), "UTF-8");
		// The JVM names these in another order at each start, whoever linked it.
		said = Pattern.compile("(?<=Using incubator modules: ).*").matcher(said).replaceAll(names -> Inside.sorted(List.of(names.group().split(", "))));
		return process.waitFor() == 0;
	}

	String output(Object... words) throws IOException, InterruptedException {
		if (!run(words))
			throw new IllegalStateException(Arrays.toString(words) + " failed: " + said.substring(Math.max(0, said.length() - 2000)));
		return said;
	}

	boolean stripsBoth() {
		return options.contains("--strip-debug") || options.contains("-G");
	}

	boolean isStripped() {
		return stripsBoth() || options.contains("--strip-java-debug-attributes");
	}

	boolean hasStrippedLibraries() {
		return stripsBoth() || options.contains("--strip-native-debug-symbols=exclude-debuginfo-files");
	}

	/** What --verbose printed, less warnings, with each line's number so that the order counts. */
	String report() {
		StringBuilder text = new StringBuilder();
		int number = 0;

		for (String line : said.split("\n"))
			if (line.matches("\\S+ (file|jrt):.*|  \\S+ provides .*|Providers:|Linking .*"))
				text.append(number++ + " " + line + "\n");
		return text.toString();
	}

	static List<Path> walk(Path directory) throws IOException {
		try (Stream<Path> all = Files.walk(directory)) {
			return all.filter(path -> !path.endsWith("jmod_resources")).sorted().collect(Collectors.toList());
		}
	}

	/** JDK 11 has its modules in no fixed order, which decides which of two equal notices is the link. */
	String files(Path image) throws IOException {
		StringBuilder text = new StringBuilder();

		for (Path path : walk(image)) {
			String name = image.relativize(path).toString();

			text.append(name + " " + PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
			if (Files.isSymbolicLink(path) && RELEASE > 11)
				text.append(" " + Files.readSymbolicLink(path));
			if (name.equals("release"))
				text.append(RELEASE > 11 ? Files.readString(path) : new TreeSet<>(List.of(Files.readString(path).split("[ \"\n]"))));
			else if (Files.isRegularFile(path) && !name.matches("lib/modules|.*\\.jsa|bin/start-.*")
					&& !(hasStrippedLibraries() && name.matches("bin/.*|lib/.*\\.so")))
				text.append(" " + Inside.crc(Files.readAllBytes(path)));
			text.append("\n");
		}
		return text.toString();
	}

	static long size(Path image) throws IOException {
		long size = 0;

		for (Path path : walk(image))
			size += Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS) ? Files.size(path) : 0;
		return size;
	}

	String inside(Path image) throws IOException, InterruptedException {
		List<Object> java = List.of(image.resolve("bin/java"), "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8");
		List<Object> probe = List.of("-cp", classes, "Inside");
		String text = "";

		if (options.contains("--strip-native-commands")) {
			Files.createDirectories(image.resolve("bin"));
			Files.copy(Path.of(HOME, "bin/java"), image.resolve("bin/java"));
		}
		text += output(java, "-Xverify:all", "--add-modules=ALL-SYSTEM", probe, isStripped() ? "stripped" : "whole");
		if (RELEASE > 25)
			text += output(java, "--enable-preview", "--add-modules=ALL-SYSTEM", probe, isStripped() ? "stripped" : "whole").replaceAll("(?m)^", "preview ");
		text += output(java, probe, "layer");
		for (String main : modules.mains) {
			// JDK 11 cannot start from an incubating module, whoever linked it.
			boolean starts = run(java, "-m", main);

			text += starts ? said : main + " does not start\n";
			if (starts && Files.exists(image.resolve("bin/start-" + main)))
				text += output(image.resolve("bin/start-" + main), "a  b", "c").replaceAll("a(,| ) b", "a b");
		}
		output(java, "-Xshare:dump");
		// JDK 21 cannot start from an archive that was dumped with an incubating module, whoever linked it.
		return text + (run(java, "-Xshare:on", probe, "layer") ? said : "it does not start");
	}

	static void compare(String what, String stock, String ours) {
		TreeSet<String> missing = new TreeSet<>(List.of(stock.split("\n"))), extra = new TreeSet<>(List.of(ours.split("\n")));

		missing.removeAll(new TreeSet<>(List.of(ours.split("\n"))));
		extra.removeAll(new TreeSet<>(List.of(stock.split("\n"))));
		if (!missing.isEmpty() || !extra.isEmpty())
			throw new IllegalStateException(what + " differ\n" + Stream.concat(missing.stream().limit(5).map(line -> "- " + line),
				extra.stream().limit(5).map(line -> "+ " + line)).map(line -> line.substring(0, Math.min(400, line.length())))
				.collect(Collectors.joining("\n")));
	}

	/** A JDK that has neither jmods nor the lists of JEP 493 runs its own jlink on jmods that jvmdb makes. */
	boolean linkStock(Path image) throws IOException, InterruptedException {
		List<String> words = new ArrayList<>(options);

		words.addAll(List.of("--output", image.toString()));
		if (able == null)
			able = Files.exists(Path.of(HOME, "jmods")) || output(HOME + "/bin/jlink", "--help").contains("run-time image enabled");
		if (able && RELEASE >= 24)
			words.add(0, "--ignore-modified-runtime");
		return able ? jlink(words) : run("jvmdb", "jlink", "--jdk", HOME, words);
	}

	boolean jlink(List<String> words) throws IOException, InterruptedException {
		return run(HOME + "/bin/jlink", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", words);
	}

	String judge() throws IOException, InterruptedException {
		Path stock = top.resolve("stock"), ours = top.resolve("ours"), again = top.resolve("again");
		List<String> link = List.of("jvmdb", "jlink", "--jdk", linked, "--native");

		choose();
		if (!linkStock(stock)) {
			String reason = said.replaceAll("(?s).*Error: ", "").split("\n")[0];

			if (run(link, options, "--output", ours) || Files.exists(ours))
				throw new IllegalStateException("only jlink refuses: " + reason);
			return "both refuse: " + reason;
		}
		String report = report();
		if (!Files.exists(Path.of(linked, "jmods")))
			report = report.replaceAll("file://" + HOME + "/jmods/(.*)\\.jmod", "jrt:/$1 (jmod-less)");
		output(link, options, "--output", ours);
		compare("the reports", report, report());
		output(link, options, "--output", again);
		output("diff", "-r", "--no-dereference", "--exclude=*.jsa", ours, again);
		compare("the files", files(stock), files(ours));
		double ratio = (double) size(ours) / size(stock);
		if (Math.abs(ratio - 1) >= 0.03)
			throw new IllegalStateException("the size is " + ratio + " of jlink's");
		compare("the insides", inside(stock), inside(ours));
		return String.format("same, at %.3f of the size", ratio);
	}

	static void judgeAll(String[] arguments, LongFunction<Judge> cases) throws Exception {
		long first = Long.parseLong(arguments[1]);
		boolean failed = false;

		for (long seed = first; seed < first + Long.parseLong(arguments[2]); seed++) {
			Judge judge = cases.apply(seed);

			try {
				System.out.println("seed " + seed + " on " + RELEASE + ": " + judge.judge());
				Files.createDirectories(judge.top);
				try (Stream<Path> all = Files.walk(judge.top)) {
					all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
				}
			} catch (IllegalStateException error) {
				System.out.println("seed " + seed + " on " + RELEASE + " DIFFERS: " + judge.options + "\n" + error.getMessage());
				failed = true;
			}
		}
		System.exit(failed ? 1 : 0);
	}

	public static void main(String[] arguments) throws Exception {
		judgeAll(arguments, seed -> new Judge(Path.of(arguments[0]), seed, arguments[3]));
	}
}
