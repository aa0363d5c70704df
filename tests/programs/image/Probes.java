package probe;

import java.io.ByteArrayInputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.Charset;
import java.nio.file.spi.FileSystemProvider;
import java.security.KeyStore;
import java.security.Security;
import java.util.Arrays;
import java.util.Date;
import java.util.Hashtable;
import java.util.Locale;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.TreeSet;
import java.util.function.Supplier;
import javax.management.remote.JMXConnectorServerFactory;
import javax.management.remote.JMXServiceURL;
import javax.naming.spi.NamingManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.xml.parsers.DocumentBuilderFactory;

/** Each class here asks the JDK for something that it names no class of. A generated program has only some of them. */
public class Probes {
	static String any(Random random, String words) {
		String[] all = words.split(" ");

		return all[random.nextInt(all.length)];
	}

	/** The output does not depend on the terminal's encoding. */
	static void show(Object answer) {
		System.out.println(Arrays.toString(answer.toString().codePoints().toArray()));
	}
}

class Locales {
	static Object run(Random random) {
		Locale other = Locale.forLanguageTag(Probes.any(random, "ar-EG de-CH fa hi-IN ja pt-BR ru sv th-TH-u-nu-thai"));

		return String.format("%,.2f %tB %<tA ", random.nextDouble() * 1e7, new Date(86400000L * random.nextInt(9999)))
			+ String.format(other, "%,d", random.nextLong());
	}
}

class Charsets {
	static Object run(Random random) throws Exception {
		String name = Probes.any(random, "IBM037 IBM1047 x-MacGreek ISO-2022-KR x-IBM930 x-ISCII91 Big5-HKSCS");

		return Arrays.toString("Az\u03a9\u4e2d".getBytes(name)) + Charset.availableCharsets().keySet();
	}
}

class Xml {
	static Object run(Random random) throws Exception {
		String name = Probes.any(random, "IBM037 IBM500 ISO-2022-JP windows-1258 Shift_JIS");
		byte[] text = ("<?xml version='1.0' encoding='" + name + "'?><a>" + random.nextInt() + "</a>").getBytes(name);

		return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(text))
			.getDocumentElement().getTextContent();
	}
}

class Tls {
	static Object run(Random random) throws Exception {
		KeyStore store = KeyStore.getInstance("PKCS12");
		KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
		TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
		SSLContext context = SSLContext.getInstance(Probes.any(random, "TLSv1.2 TLSv1.3"));

		store.load(Tls.class.getResourceAsStream("/keys"), "password".toCharArray());
		keys.init(store, "password".toCharArray());
		trust.init(store);
		context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
		try (ServerSocket server = context.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
		     SSLSocket client = (SSLSocket) context.getSocketFactory().createSocket(server.getInetAddress(), server.getLocalPort())) {
			new Thread(() -> {
				try (Socket socket = server.accept()) {
					socket.getOutputStream().write(7);
				} catch (Exception e) {
					e.printStackTrace();
				}
			}).start();
			trust.init((KeyStore) null);
			return client.getInputStream().read() + client.getSession().getCipherSuite()
				+ ((javax.net.ssl.X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers().length;
		}
	}
}

class Jmx {
	static Object run(Random random) throws Exception {
		var server = ManagementFactory.getPlatformMBeanServer();

		return new TreeSet<>(server.queryNames(null, null)).toString()
			+ JMXConnectorServerFactory.newJMXConnectorServer(new JMXServiceURL("service:jmx:rmi://"), null, server).getClass();
	}
}

class Signed {
	static Object run(Random random) throws Exception {
		return Arrays.toString(Class.forName("lib.Provider").getSigners());
	}
}

class Services {
	static Object run(Random random) throws Exception {
		TreeSet<String> found = new TreeSet<>();

		ServiceLoader.load(Supplier.class).forEach(supplier -> found.add(supplier.get() + " " + supplier.getClass().getPackage()));
		FileSystemProvider.installedProviders().forEach(provider -> found.add(provider.getScheme()));
		new Socket().supportedOptions().forEach(option -> found.add(option.name()));
		return found + Arrays.toString(Security.getProviders()) + System.getLogger("a").getClass();
	}
}

class Naming {
	static Object run(Random random) throws Exception {
		return NamingManager.getURLContext(Probes.any(random, "dns rmi ldap"), new Hashtable<>()).getClass();
	}
}
