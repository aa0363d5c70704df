import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Executable;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.BreakIterator;
import java.text.Collator;
import java.text.DateFormat;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Prints what a program can see of the image that it runs on. With "layer", only the boot layer, and with "locales", only those.
 * With "stripped", classes are described and not summed, since two strippers give different bytes.
 */
public class Inside {
	static final TreeSet<String> lines = new TreeSet<>();

	static String sorted(Collection<?> items) {
		return items.stream().map(String::valueOf).sorted().collect(Collectors.joining(" ", "[", "]"));
	}

	static long crc(byte[] bytes) {
		CRC32 crc = new CRC32();

		crc.update(bytes);
		return crc.getValue();
	}

	static void describe(String prefix, ModuleDescriptor module) {
		prefix += " " + module.name() + " ";
		lines.add(prefix + sorted(module.modifiers()) + module.rawVersion() + module.version() + module.mainClass());
		lines.add(prefix + "packages " + sorted(module.packages()) + " uses " + sorted(module.uses()));
		for (var each : module.requires())
			lines.add(prefix + "requires " + each.name() + sorted(each.modifiers()) + each.rawCompiledVersion());
		for (var each : module.exports())
			lines.add(prefix + "exports " + each.source() + sorted(each.modifiers()) + sorted(each.targets()));
		for (var each : module.opens())
			lines.add(prefix + "opens " + each.source() + sorted(each.modifiers()) + sorted(each.targets()));
		for (var each : module.provides())
			lines.add(prefix + "provides " + each.service() + each.providers());
	}

	static void layer() {
		for (var resolved : ModuleLayer.boot().configuration().modules()) {
			Module module = ModuleLayer.boot().findModule(resolved.name()).get();

			lines.add("reads " + resolved.name() + sorted(resolved.reads().stream().map(each -> each.name()).collect(Collectors.toList())));
			for (String name : module.getPackages())
				lines.add("layer " + name + " " + module.isExported(name, Inside.class.getModule()) + " "
					+ module.isOpen(name, Inside.class.getModule()));
		}
	}

	/** Adds the names of the attributes that come next. */
	static void attributes(ByteBuffer in, String[] texts, TreeSet<String> names) {
		for (int left = in.getChar(); left > 0; left--) {
			String name = texts[in.getChar()];
			int end = in.getInt() + in.position();

			names.add(name);
			if (name.equals("Code")) {
				in.getInt();
				in.position(in.getInt() + in.position());
				in.position(8 * in.getChar() + in.position());
				attributes(in, texts, names);
			}
			in.position(end);
		}
	}

	static String outline(byte[] bytes) {
		ByteBuffer in = ByteBuffer.wrap(bytes).position(8);
		String[] texts = new String[in.getChar()];
		TreeSet<String> names = new TreeSet<>();
		StringBuilder members = new StringBuilder();

		for (int i = 1; i < texts.length; i++) {
			int tag = in.get(), size = tag == 1 ? in.getChar() : 0;

			if (tag == 1)
				texts[i] = new String(bytes, in.position(), size, StandardCharsets.UTF_8);
			else
				size = tag == 5 || tag == 6 ? 8 : tag == 15 ? 3 : tag == 7 || tag == 8 || tag == 16 || tag >= 19 ? 2 : 4;
			in.position(in.position() + size);
			if (tag == 5 || tag == 6)
				i++;
		}
		in.position(in.position() + 6);
		in.position(2 * in.getChar() + in.position());
		for (int list = 0; list < 2; list++)
			for (int left = in.getChar(); left > 0; left--) {
				members.append((int) in.getChar()).append(texts[in.getChar()]).append(texts[in.getChar()]);
				attributes(in, texts, names);
			}
		attributes(in, texts, names);
		return names + " " + crc(members.toString().getBytes(StandardCharsets.UTF_8));
	}

	/** It links the class, and so verifies it. */
	static String reflect(Module module, String name) {
		List<String> facts = new ArrayList<>();

		try {
			Class<?> type = Class.forName(module, name);
			List<Executable> members = new ArrayList<>(List.of(type.getDeclaredMethods()));

			members.addAll(List.of(type.getDeclaredConstructors()));
			facts.add(type.toGenericString() + type.getSimpleName() + Arrays.toString(type.getDeclaredAnnotations()).length());
			for (Executable member : members)
				facts.add(member.toGenericString() + Arrays.toString(member.getParameters()) + member.getDeclaredAnnotations().length);
			for (var field : type.getDeclaredFields())
				facts.add(field.toGenericString());
		} catch (VerifyError | ClassFormatError error) {
			throw error;
		} catch (LinkageError error) {
			return error.getClass().getName();
		}
		return Long.toString(crc(sorted(facts).getBytes(StandardCharsets.UTF_8)));
	}

	static void resources(ModuleReference reference, boolean stripped) throws Exception {
		String module = reference.descriptor().name();
		boolean own = !module.matches("(java|jdk)\\..*");
		int graphs = 0;

		try (ModuleReader reader = reference.open()) {
			for (String name : reader.list().collect(Collectors.toList())) {
				byte[] bytes = reader.open(name).get().readAllBytes();
				String text = Long.toString(crc(bytes));

				if (name.equals("module-info.class"))
					describe("file", ModuleDescriptor.read(ByteBuffer.wrap(bytes)));
				// Which graph has which number depends on the order of a hash table.
				String label = name.matches("jdk/internal/module/SystemModules\\$[0-9]+.class") ? "graph " + graphs++ : name;
				if (name.equals("module-info.class") || name.startsWith("jdk/internal/module/SystemModules"))
					text = "made by the linker";
				else if (name.matches("java/lang/invoke/.*\\$(Holder|Species_.*).class"))
					text = outline(bytes).replace(", SourceFile", ""); // jlink makes them before or after it strips
				else if (name.endsWith(".class") && stripped)
					text = outline(bytes);
				if (name.endsWith(".class") && name.contains("/") && !name.startsWith("META-INF") && !text.startsWith("made")
						&& (own || name.hashCode() % 50 == 0))
					text += " " + ModuleLayer.boot().findModule(module)
						.map(each -> reflect(each, name.replaceAll("\\.class$", "").replace('/', '.')));
				lines.add("resource " + module + "/" + label + " " + text);
			}
		}
	}

	/** Some of the formats are of locales that the image may lack. */
	static void locales() {
		List<Locale> available = List.of(Locale.getAvailableLocales());
		List<Locale> tried = new ArrayList<>();

		for (String tag : "de-AT en-IN he ja-JP nb nn-NO pt-BR th-TH zh-HK zh-TW".split(" "))
			tried.add(Locale.forLanguageTag(tag));
		for (Locale locale : available) {
			lines.add("available " + locale);
			if (locale.toString().hashCode() % (available.size() / 30 + 1) == 0)
				tried.add(locale);
		}
		for (Locale locale : tried)
			lines.add("format " + locale + " " + NumberFormat.getCurrencyInstance(locale).format(-1234567.5)
				+ DateFormat.getDateTimeInstance(DateFormat.FULL, DateFormat.SHORT, locale).format(new Date(0)) + Locale.FRANCE.getDisplayName(locale)
				+ Collator.getInstance(locale).compare("\u00e5", "z") + BreakIterator.getWordInstance(locale).getClass());
	}

	public static void main(String[] arguments) throws Exception {
		layer();
		if (!arguments[0].equals("layer"))
			locales();
		if (arguments[0].equals("locales")) {
			resources(ModuleFinder.ofSystem().find("jdk.localedata").get(), false);
		} else if (!arguments[0].equals("layer")) {
			for (ModuleReference reference : ModuleFinder.ofSystem().findAll()) {
				describe("system", reference.descriptor());
				lines.add("hash " + reference.descriptor().name() + " " + (reference.descriptor().hashCode() != 0));
				resources(reference, arguments[0].equals("stripped"));
			}
			try (Stream<Path> walk = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/"))) {
				walk.filter(path -> !path.toString().endsWith(".class")).forEach(path -> lines.add("jrt " + path));
			}
			lines.add("option " + System.getProperty("baked"));
		}
		System.out.println(String.join("\n", lines));
	}
}
