package app;

import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;

/** For each argument it prints what the word before its colon asks for, or else the argument. */
public class Show {
	static {
		if (System.getenv("RAN") != null)
			Path.of(System.getenv("RAN")).toFile().mkdir();
	}

	public static void main(String[] arguments) throws Exception {
		for (String word : arguments) {
			String rest = word.substring(word.indexOf(':') + 1);

			if (word.startsWith("class:")) {
				Class<?> type = Class.forName(rest);

				System.out.println(String.valueOf(type.getConstructor().newInstance()).concat(" ")
					.concat(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString()));
			} else if (word.startsWith("resource:")) {
				URL url = ClassLoader.getSystemResource(rest);

				System.out.println(url == null ? "none" : new String(url.openStream().readAllBytes()).trim());
			} else if (word.startsWith("package:")) {
				Package found = Class.forName(rest).getPackage();

				System.out.println(found.getImplementationVersion() + " " + found.isSealed());
			} else if (word.startsWith("load:")) {
				System.out.println(Class.forName(rest));
			} else if (word.startsWith("file:")) {
				System.out.println(Files.readString(Path.of(System.getProperty(rest).replaceFirst("^file:", ""))).trim());
			} else if (word.startsWith("create:")) {
				Files.createFile(Path.of(Show.class.getProtectionDomain().getCodeSource().getLocation().toURI()).resolveSibling(rest));
			} else if (word.startsWith("beside:")) {
				Path jar = Path.of(Show.class.getProtectionDomain().getCodeSource().getLocation().toURI());

				System.out.println(jar.resolveSibling(rest).toFile().exists());
			} else if (word.startsWith("list:")) {
				Path jar = Path.of(Show.class.getProtectionDomain().getCodeSource().getLocation().toURI());

				System.out.println(jar.resolveSibling(rest).toFile().list().length);
			} else if (word.startsWith("jdk:")) {
				System.out.println(Files.readAllBytes(Path.of(System.getProperty("java.home"), rest)).length);
			} else if (word.startsWith("user:")) {
				Path file = Path.of(System.getProperty("user.home"), rest);

				System.out.println(Files.exists(file) ? Files.readString(file).trim() : "none");
			} else if (word.startsWith("cache:")) {
				Path file = Path.of(System.getProperty("user.home"), rest);

				if (!Files.exists(file))
					Files.write(file, Files.readAllBytes(Path.of(System.getenv("CACHED"))));
			} else if (word.startsWith("resolve:")) {
				String[] parts = Files.readString(Path.of(rest)).replace("\n", "").split(":", 2);

				System.out.println(Files.readString(Path.of(new java.io.File(parts[0]).getCanonicalPath(), parts[1])).trim());
			} else if (word.startsWith("zone:")) {
				System.out.println(java.time.ZoneId.systemDefault());
			} else if (word.startsWith("tool:")) {
				new ProcessBuilder((System.getProperty("java.home") + "/bin/" + rest).split(" ")).inheritIO().start().waitFor();
			} else if (word.startsWith("follow:")) {
				for (String name : Files.readAllLines(Path.of(rest)))
					System.out.println(Files.readString(Path.of(name)).trim());
			} else if (word.startsWith("write:")) {
				Files.writeString(Path.of(rest), "written");
			} else if (word.startsWith("database:")) {
				new java.io.RandomAccessFile(Files.readString(Path.of(rest)).trim(), "rw").close();
			} else if (word.startsWith("update:")) {
				try (var file = new java.io.RandomAccessFile(Files.readString(Path.of(rest)).trim(), "rw")) {
					file.write('x');
				}
			} else if (word.startsWith("mkdir:")) {
				Files.createDirectory(Path.of(rest));
			} else if (word.startsWith("run:")) {
				new ProcessBuilder(rest.split(" ")).inheritIO().start().waitFor();
			} else if (word.startsWith("url:")) {
				System.out.println(Show.class.getResource(rest));
			} else if (word.startsWith("home:")) {
				Files.createFile(Path.of(System.getProperty("java.home"), rest));
			} else if (word.startsWith("input:")) {
				System.out.println(new String(System.in.readAllBytes()).substring(1));
			} else if (word.startsWith("month:")) {
				System.out.printf("%tB%n", 86400000L);
			} else if (word.startsWith("exit:")) {
				System.exit(Integer.parseInt(rest));
			} else {
				System.out.println(word.startsWith("property:") ? System.getProperty(rest) : word);
			}
		}
	}
}
