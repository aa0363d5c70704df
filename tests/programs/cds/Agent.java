import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/** Changes what Bar returns. */
public class Agent implements ClassFileTransformer {
	public static void premain(String options, Instrumentation instrumentation) {
		instrumentation.addTransformer(new Agent());
	}

	public static void agentmain(String options, Instrumentation instrumentation) {
		premain(options, instrumentation);
	}

	@Override
	public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
		if (!"Bar".equals(name))
			return null;
		return new String(bytes, StandardCharsets.ISO_8859_1).replace("one", "spy").getBytes(StandardCharsets.ISO_8859_1);
	}
}
