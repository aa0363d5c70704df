import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import jdk.security.jarsigner.JarSigner;

/** Writes the jars of a case, from the classes and the key in the directory of fixtures. */
class Jars {
	static final String MANIFEST = "META-INF/MANIFEST.MF";
	/** It becomes the manifest's name once the zip is written, which refuses a name twice. */
	static final String SECOND_MANIFEST = "META-INF/MANIFEST.M2";

	final Path fixtures;
	final JarSigner signer;

	Jars(Path fixtures) throws Exception {
		char[] password = "password".toCharArray();
		KeyStore store = KeyStore.getInstance(fixtures.resolve("keys").toFile(), password);

		this.fixtures = fixtures;
		signer = new JarSigner.Builder((KeyStore.PrivateKeyEntry) store.getEntry("test", new KeyStore.PasswordProtection(password))).build();
	}

	static byte[] replace(byte[] bytes, String old, String text) {
		return new String(bytes, StandardCharsets.ISO_8859_1).replace(old, text).getBytes(StandardCharsets.ISO_8859_1);
	}

	/** The class says ORIGIN, which has four characters, when it is asked where it is from. */
	byte[] classFile(String name, String origin) throws IOException {
		return replace(Files.readAllBytes(fixtures.resolve(name + ".class")), "????", origin);
	}

	void write(Path jar, Map<String, byte[]> entries, boolean stored, String prefix) throws IOException {
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();

		bytes.write(prefix.getBytes(StandardCharsets.US_ASCII));
		try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
			for (Map.Entry<String, byte[]> each : entries.entrySet()) {
				ZipEntry entry = new ZipEntry(each.getKey());
				CRC32 crc = new CRC32();

				crc.update(each.getValue());
				entry.setTime(1_000_000_000_000L);
				if (stored) {
					entry.setMethod(ZipEntry.STORED);
					entry.setSize(each.getValue().length);
					entry.setCrc(crc.getValue());
				}
				zip.putNextEntry(entry);
				zip.write(each.getValue());
			}
		}
		Files.createDirectories(jar.getParent());
		Files.write(jar, replace(bytes.toByteArray(), SECOND_MANIFEST, MANIFEST));
	}

	void sign(Path jar) throws IOException {
		ByteArrayOutputStream signed = new ByteArrayOutputStream();

		try (ZipFile zip = new ZipFile(jar.toFile()); OutputStream out = signed) {
			signer.sign(zip, out);
		}
		Files.write(jar, signed.toByteArray());
	}
}
