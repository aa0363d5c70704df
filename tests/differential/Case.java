import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** An application, its command and a later change to it, all drawn from a seed. */
class Case {
	static final List<String> CLASSES = List.of("p/A", "p/B", "p/C", "q/D", "q/E", "r/F");
	static final String MAIN = "probe.Probe";
	static final String[] DIRECTORIES = { "lib", "lib", "lib", "lib", "lib", "lib", "lib", "other", "other", "my lib", "my lib",
		"a+b,(c)", "jos\u00e9", "p%20q", "x#y;z=" };
	/** Each with the first release that has it. */
	static final String[] OPTIONS = { "11 -Dx=a b", "11 -Xmx200m", "11 -Xmx40g", "11 -Xss2m", "11 -ea", "11 -esa", "11 -Xint",
		"11 -XX:+UseSerialGC", "11 -XX:+UseParallelGC", "15 -XX:+UseZGC", "11 -XX:TieredStopAtLevel=1", "11 -XX:MaxRAMPercentage=20",
		"11 -XX:-UseCompressedOops", "11 -XX:-CompactStrings", "11 -XX:ObjectAlignmentInBytes=16", "25 -XX:+UseCompactObjectHeaders",
		"11 -XX:-RestrictContended", "11 -XX:+NoSuchOption", "11 -Xcheck:jni", "11 -Xverify:all", "11 -XX:+ExitOnOutOfMemoryError",
		"18 --finalization=disabled", "12 --enable-preview", "11 --add-opens=java.base/java.lang=ALL-UNNAMED",
		"11 --add-opens=nosuch/x=ALL-UNNAMED", "11 --add-exports=java.base/no.such=ALL-UNNAMED", "11 --add-reads=nosuch=java.sql",
		"11 --add-modules=java.sql", "11 --add-modules=ALL-SYSTEM", "11 --add-modules=ALL-DEFAULT", "17 --add-modules=jdk.incubator.vector",
		"17 --enable-native-access=ALL-UNNAMED", "17 --enable-native-access=nosuch", "11 --illegal-access=deny",
		"11 -Djdk.util.jar.version=10", "11 -Djava.lang.Integer.IntegerCache.high=1000", "11 -Dfile.encoding=ISO-8859-1",
		"11 -Duser.language=tr", "11 -Xbootclasspath/a:classes", "11 -Xshare:off", "11 -Djava.security.manager",
		"12 -Djava.security.manager=allow", "11 -Xlog:disable" };

	final Random random;
	final Jars jars;
	final int release;
	/** What would rule an archive out is rare in a tame case, so that layers and AOT caches get their turn. */
	final boolean tame;
	Path home;
	final List<String> files = new ArrayList<>();
	final List<String> words = new ArrayList<>();
	final Map<String, String> variables = new TreeMap<>();
	boolean attaches;
	/** The class loader has opened every jar by the time that main runs. */
	boolean opensAll;
	/** A library has a Class-Path, which may have the class loader open a jar again, later and by another name. */
	boolean leadsOn;

	Case(long seed, int release, Jars jars, Path home) throws IOException {
		// Near seeds give the same first numbers.
		this.random = new Random(seed * 0x9e3779b97f4a7c15L);
		this.jars = jars;
		this.release = release;
		this.home = home;
		tame = oneIn(2);

		for (int i = 1 + random.nextInt(4); i > 0; i--)
			files.add((odd(1) ? pick(DIRECTORIES) : pick("lib", "other")) + "/j" + files.size() + ".jar");
		Files.createDirectories(home.resolve("links"));
		for (int i = 0; i < files.size(); i++) {
			writeLibrary(i, "j" + i + "v1");
			Files.createSymbolicLink(home.resolve("links/l" + i + ".jar"), Path.of("../" + files.get(i)));
		}
		Files.createDirectories(home.resolve("classes/p"));
		if (oneIn(2))
			Files.write(home.resolve("classes/p/C.class"), jars.classFile("p/C", "dir1"));
		writeProbe("agent.jar", "Premain-Class: " + MAIN + "\nAgent-Class: " + MAIN + "\n" + (oneIn(3) ? "Boot-Class-Path: none.jar\n" : ""));
		jars.write(home.resolve("next.jar"), Map.of("q/E.class", jars.classFile("q/E", "next"), "data.txt", new byte[1]), false, "");
		addOptions();
		addProgram();
	}

	boolean oneIn(int count) {
		return random.nextInt(count) == 0;
	}

	boolean odd(int count) {
		return oneIn(tame ? 10 * count : count);
	}

	String pick(String... choices) {
		return choices[random.nextInt(choices.length)];
	}

	static String escape(String path) {
		return path.replace("%", "%25").replace(" ", "%20").replace("#", "%23");
	}

	/** An entry of a Class-Path, for a jar that is UP from the application's directory. */
	String reference(String up, int index) {
		String file = escape(files.get(index));
		String link = "links/l" + index + ".jar";

		return !odd(1) ? up + file : pick(up + file, up + file, up + file, "./" + up + file, home + "/" + file, "file:" + home + "/" + file, "file://" + home + "/" + file,
			up + link, home + "/" + link, home + "/" + link, home + "/links/../" + file, up + file.replace(".jar", "%2ejar"));
	}

	String classPathAttribute(String up, int count) {
		List<String> entries = new ArrayList<>();

		while (entries.size() < count)
			entries.add(odd(6) ? up + pick("late.jar", "late.jar", "classes/", "main.jar") : reference(up, random.nextInt(files.size())));
		return count == 0 ? "" : "Class-Path: " + String.join(pick(" ", "  ", "\n  "), entries) + "\n";
	}

	/** As tools and people write them. */
	byte[] manifest(String attributes, String sections) {
		String text = "Manifest-Version: 1.0\n" + attributes + sections;

		switch (random.nextInt(tame ? 400 : 40)) {
		case 0: text = text.substring(0, text.length() - 1); break;
		case 1: text = text.replace("Class-Path", "class-path"); break;
		case 2: text = text.replace("Class-Path: ", "Class-Path: late.jar\nClass-Path: "); break;
		case 3: text = text.replace("Class-Path: ", "\nName: x\nClass-Path: "); break;
		case 4: text = text.replace("\n", "\r"); break;
		case 5: text = text.replace("1.0\n", "1.0\nExtension-List: x\n"); break;
		case 6: text = "\ufeff" + text; break;
		default: text = oneIn(2) ? text.replace("\n", "\r\n") : text;
		}
		return text.getBytes(StandardCharsets.UTF_8);
	}

	void writeLibrary(int index, String origin) throws IOException {
		Map<String, byte[]> entries = new LinkedHashMap<>();
		boolean versioned = odd(3);
		boolean signed = odd(8);
		String attributes = "Implementation-Version: " + origin + "\n" + (versioned ? "Multi-Release: true\n" : "")
			+ (odd(10) ? "Sealed: true\n" : "") + classPathAttribute("../", oneIn(3) ? 1 + random.nextInt(2) : 0);
		leadsOn |= attributes.contains("Class-Path");
		String sections = oneIn(6) ? "\nName: q/\n" + (odd(2) ? "Sealed: true" : "Specification-Title: " + origin) + "\n" : "";

		if (signed)
			entries.put(Jars.MANIFEST, ("Manifest-Version: 1.0\n" + attributes + sections + "\n").getBytes(StandardCharsets.UTF_8));
		else if (!oneIn(12))
			entries.put(odd(30) ? "meta-inf/manifest.mf" : Jars.MANIFEST, manifest(attributes, sections));
		if (!signed && odd(30))
			entries.put(Jars.SECOND_MANIFEST, manifest("Implementation-Version: second\n" + classPathAttribute("../", 1), ""));
		if (oneIn(30))
			entries.put("META-INF/INDEX.LIST", ("JarIndex-Version: 1.0\n\nj" + index + ".jar\np\nq\n\n" + pick("", "j0.jar\nr\n\n")).getBytes(StandardCharsets.UTF_8));
		for (String name : CLASSES) {
			if (!oneIn(3))
				entries.put(name + ".class", jars.classFile(name, origin));
			if (versioned && oneIn(3))
				entries.put("META-INF/versions/" + pick("9", "11", "17", "21") + "/" + name + ".class", jars.classFile(name, origin.replace('v', 'r')));
		}
		entries.put("data.txt", origin.getBytes(StandardCharsets.UTF_8));
		jars.write(home.resolve(files.get(index)), entries, oneIn(2), !signed && oneIn(12) ? "#!/bin/sh\n" : "");
		if (signed)
			jars.sign(home.resolve(files.get(index)));
	}

	void writeProbe(String name, String attributes) throws IOException {
		Map<String, byte[]> entries = new LinkedHashMap<>();

		entries.put(Jars.MANIFEST, ("Manifest-Version: 1.0\nImplementation-Version: 7\n" + attributes).getBytes(StandardCharsets.UTF_8));
		entries.put("probe/Probe.class", jars.classFile("probe/Probe", "main"));
		jars.write(home.resolve(name), entries, false, "");
	}

	void addOption(String option) throws IOException {
		String source = pick("", "", "", "", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "@", "-XX:VMOptionsFile=");
		String file = "options" + words.size();

		if (source.isEmpty()) {
			words.add(option);
		} else if (source.endsWith("OPTIONS")) {
			variables.merge(source, '"' + option + '"', (old, more) -> old + " " + more);
		} else {
			Files.writeString(home.resolve(file), '"' + option + "\"\n");
			words.add(source + file);
		}
	}

	void addOptions() throws IOException {
		for (int count = random.nextInt(3); count > 0; count--) {
			String[] option = pick(OPTIONS).split(" ", 2);

			if (release >= Integer.parseInt(option[0]))
				addOption(option[1]);
		}
		if (oneIn(10))
			words.add("-server");
		if (oneIn(15))
			addOption("-javaagent:agent.jar=" + pick("watch", "rewrite"));
		attaches = oneIn(4);
		if (attaches)
			words.add("-Djdk.attach.allowAttachSelf");
	}

	void addProgram() throws IOException {
		List<String> path = new ArrayList<>();
		int form = random.nextInt(10);
		boolean leads = form < 3 || oneIn(4);

		writeProbe("main.jar", "Main-Class: " + MAIN + "\n" + classPathAttribute("", leads ? 1 + random.nextInt(4) : 0));
		for (int i = 0; i < files.size(); i++)
			path.add(oneIn(6) ? "links/l" + i + ".jar" : oneIn(3) ? home + "/" + files.get(i) : files.get(i));
		if (odd(2))
			path.add(pick("classes", "late.jar", "late.jar", "lib/*", "", files.get(0)));
		Collections.shuffle(path, random);
		opensAll = form > 3 && !leads && oneIn(2);
		path.add(opensAll ? path.size() : 0, "main.jar");

		String text = String.join(":", path);
		if (form < 3)
			words.addAll(List.of("-jar", "main.jar"));
		else if (form == 3 && oneIn(2))
			words.addAll(List.of("-p", "main.jar", "--add-modules=ALL-DEFAULT", "-cp", text, "-m", "main/" + MAIN));
		else if (form == 3)
			words.addAll(List.of("-p", files.get(0), "--add-modules=ALL-MODULE-PATH", "-cp", text, MAIN));
		else if (form == 4)
			variables.put("CLASSPATH", text);
		else
			words.addAll(form == 5 ? List.of("-Djava.class.path=" + text) : List.of("-cp", text));
		if (form > 3)
			words.add(MAIN);
	}

	/** What the probe is to do in one run. Only a run that may have an archive is DISTURBED by upgrades and flight recordings. */
	List<String> actions(boolean disturbed) {
		List<String> actions = new ArrayList<>();

		for (String name : CLASSES)
			if (!oneIn(5))
				actions.add("load=" + name.replace('/', '.'));
		Collections.shuffle(actions, random);
		if (attaches && (disturbed || oneIn(3)))
			insert(actions, "attach=" + pick("watch", "rewrite"));
		if (disturbed && oneIn(10))
			insert(actions, "record");
		if (disturbed && !oneIn(3))
			addUpgrade(actions);
		else if (disturbed && oneIn(2))
			insert(actions, "guard");
		actions.add("resources=data.txt");
		if (oneIn(2))
			actions.add("runtime");
		if (oneIn(12))
			actions.add("fork");
		if (oneIn(4))
			actions.add("exit=" + random.nextInt(3));
		return actions;
	}

	/** At a random moment, which is more often early than late. */
	void insert(List<String> actions, String... more) {
		actions.addAll(random.nextInt(1 + random.nextInt(actions.size() + 1)), List.of(more));
	}

	/**
	 * When a class loader first opens a jar is not specified, so the jar is one that plain java has open by then: that of the last
	 * class, or any once a search has gone through them all.
	 */
	void addUpgrade(List<String> actions) {
		String upgrade = "upgrade=" + pick("remove", "replace", "garble") + "=";
		String any = upgrade + files.get(random.nextInt(files.size()));

		if (opensAll)
			insert(actions, any);
		else if (oneIn(3))
			insert(actions, "resources=data.txt", any);
		else
			insert(actions, upgrade);
	}

	/** Returns what it has changed. */
	String change() throws IOException {
		int index = random.nextInt(files.size());
		Path jar = home.resolve(files.get(index));
		FileTime time = Files.getLastModifiedTime(jar);
		String kind = pick("touch", "edit", "edit", "replace", "remove", "add", "move", "move", "relink", "class");

		switch (kind) {
		case "touch": Files.setLastModifiedTime(jar, FileTime.fromMillis(0)); break;
		case "edit": Files.setLastModifiedTime(Files.write(jar, Jars.replace(Files.readAllBytes(jar), index + "v1", index + "v2")), time); break;
		case "replace": writeLibrary(index, "j" + index + "v3"); break;
		case "remove": Files.delete(jar); break;
		case "add": jars.write(home.resolve("late.jar"), Map.of("p/A.class", jars.classFile("p/A", "late")), false, ""); break;
		case "move": home = Files.move(home, home.resolveSibling(pick("moved", "moved on", "d\u00e9plac\u00e9"))); break;
		case "class": Files.write(home.resolve("classes/p/A.class"), jars.classFile("p/A", "dir2")); break;
		default:
			Files.delete(home.resolve("links/l0.jar"));
			Files.createSymbolicLink(home.resolve("links/l0.jar"), jar);
		}
		return kind;
	}
}
