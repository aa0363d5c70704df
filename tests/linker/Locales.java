import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.spi.ToolProvider;

/** A quicker judge for --include-locales alone. Its first seeds are lists as people write them, and the rest are random. */
public class Locales extends Judge {
	static final String[] LISTS = { "en", "en,de", "en-US,ja,*-IN", "zh-Hant", "no", "en,nb", "nn,en", "en,he", "iw,en", "th", "en_US", "xx",
		"zh,en", "EN-us, pt-BR,", "*", "en,,de", "en-001,es-419,pt-PT", "zh-HK,zh-Hans,sr-Latn,yo", "und,in,ji,tl,sh,mo", "no-NO-NY,ja-JP-JP,th-TH,de-DD",
		"yo", "*-Latn,ca-ES-valencia,be-tarask", "de-*,fr-*-CA,*-*-CH,en-GB", "cmn,zh-yue,no-bok,no-NO,hi-Latn,ht" };

	final long seed;

	Locales(Path work, long seed, String copy) {
		super(work, seed, copy);
		this.seed = seed;
	}

	/** Tags of this JDK's locales, whole or in part. */
	static String randomList(Modules modules) {
		TreeSet<String> known = new TreeSet<>();
		List<String> ranges = new ArrayList<>();

		for (Locale locale : Locale.getAvailableLocales())
			known.add(locale.toLanguageTag());
		for (int left = 1 + modules.random.nextInt(modules.oneIn(2) ? 4 : 60); left > 0; left--) {
			String tag = modules.pick(known.toArray(new String[0]));

			ranges.add(modules.pick(tag, tag, tag.replaceAll("-.*", ""), tag.replaceAll("-[^-]*$", ""), tag.replaceAll("^[^-]*-", "*-")));
		}
		if (!modules.oneIn(4))
			ranges.add(modules.random.nextInt(ranges.size()), modules.pick("en", "en-US", "de", "ja"));
		return String.join(",", ranges);
	}

	@Override
	void choose() {
		options.addAll(List.of("--add-modules", "jdk.localedata", "--include-locales", seed < LISTS.length ? LISTS[(int) seed] : randomList(modules)));
	}

	/** In this JVM, which is warm after the first case. */
	@Override
	boolean jlink(List<String> words) {
		StringWriter text = new StringWriter();
		PrintWriter out = new PrintWriter(text, true);
		int status = ToolProvider.findFirst("jlink").get().run(out, out, words.toArray(new String[0]));

		said = text.toString();
		return status == 0;
	}

	@Override
	String inside(Path image) throws IOException, InterruptedException {
		return output(image.resolve("bin/java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-cp", classes, "Inside", "locales");
	}

	public static void main(String[] arguments) throws Exception {
		judgeAll(arguments, seed -> new Locales(Path.of(arguments[0]), seed, arguments[3]));
	}
}
