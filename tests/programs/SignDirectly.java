import java.io.*;
import java.nio.file.*;
import java.security.*;
import java.security.spec.*;
import java.util.*;

/**
 * SignDirectly JAR KEYSTORE PASSWORD ALGORITHM[:MASK]: rewrites the block that jarsigner has made for
 * META-INF/A.SF, so that it signs that file itself and has no attributes. The last word is also the
 * key's alias. MASK is the hash for the mask of PSS.
 */
public class SignDirectly {
	/** The values inside a constructed value of DER. */
	static List<byte[]> parts(byte[] value) {
		List<byte[]> parts = new ArrayList<>();

		for (int at = header(value, 0), end; at < value.length; at = end) {
			int length = Math.max(value[at + 1], 0);

			for (int i = at + 2; i < at + header(value, at); i++)
				length = length << 8 | value[i] & 255;
			end = at + header(value, at) + length;
			parts.add(Arrays.copyOfRange(value, at, end));
		}
		return parts;
	}

	static int header(byte[] bytes, int at) {
		return bytes[at + 1] < 0 ? 2 + (bytes[at + 1] & 127) : 2;
	}

	static byte[] value(int tag, List<byte[]> parts) {
		ByteArrayOutputStream out = new ByteArrayOutputStream();
		int length = parts.stream().mapToInt(part -> part.length).sum();

		out.write(tag);
		if (length > 127)
			out.write(length > 255 ? 0x82 : 0x81);
		if (length > 255)
			out.write(length >> 8);
		out.write(length);
		parts.forEach(out::writeBytes);
		return out.toByteArray();
	}

	/** The signer is the last value of the last value, four levels down. */
	static byte[] resign(byte[] value, int depth, PrivateKey key, String[] kind, byte[] file) throws Exception {
		List<byte[]> parts = parts(value);
		Signature signature = Signature.getInstance(kind[0]);

		if (depth > 0) {
			parts.set(parts.size() - 1, resign(parts.get(parts.size() - 1), depth - 1, key, kind, file));
			return value(value[0], parts);
		}
		parts.remove(3);
		List<byte[]> scheme = parts(parts.get(3));

		if (kind[0].equals("Ed448")) // it has SHAKE256 with no stated length
			parts.set(2, value(0x30, List.of(new byte[] { 6, 9, 0x60, (byte) 0x86, 0x48, 1, 0x65, 3, 4, 2, 12 })));
		if (scheme.size() > 1) {
			AlgorithmParameters options = AlgorithmParameters.getInstance(kind[0]);

			options.init(scheme.get(1));
			PSSParameterSpec pss = options.getParameterSpec(PSSParameterSpec.class);

			if (kind.length > 1)
				pss = new PSSParameterSpec(pss.getDigestAlgorithm(), "MGF1", new MGF1ParameterSpec(kind[1]), 7, 1);
			signature.setParameter(pss);
			parts.set(3, value(0x30, List.of(scheme.get(0), signature.getParameters().getEncoded())));
		}
		signature.initSign(key);
		signature.update(file);
		parts.set(4, value(4, List.of(signature.sign())));
		return value(value[0], parts);
	}

	public static void main(String[] arguments) throws Exception {
		char[] password = arguments[2].toCharArray();
		PrivateKey key = (PrivateKey) KeyStore.getInstance(new File(arguments[1]), password).getKey(arguments[3], password);

		try (java.nio.file.FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]), (ClassLoader) null)) {
			Path block = jar.getPath(key.getAlgorithm().startsWith("RSA") ? "META-INF/A.RSA" : "META-INF/A.EC");

			Files.write(block, resign(Files.readAllBytes(block), 4, key, arguments[3].split(":"), Files.readAllBytes(jar.getPath("META-INF/A.SF"))));
		}
	}
}
