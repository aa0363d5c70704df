import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Service FILE: writes its port to FILE, and answers with the class that a request names. "crash" ends it. */
public class Service {
	public static void main(String[] arguments) throws Exception {
		Files.deleteIfExists(Path.of(arguments[0]));
		HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

		server.createContext("/", exchange -> {
			String name = exchange.getRequestURI().getPath().substring(1);

			if (name.equals("crash"))
				Runtime.getRuntime().halt(134);
			try (var body = exchange.getResponseBody()) {
				exchange.sendResponseHeaders(200, 0);
				body.write(Class.forName(name).toString().getBytes());
			} catch (ClassNotFoundException e) {
				e.printStackTrace();
			}
		});
		server.start();
		Files.writeString(Path.of(arguments[0]), "" + server.getAddress().getPort());
	}
}
