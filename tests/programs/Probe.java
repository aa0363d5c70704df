import java.net.URL;
import java.util.Collections;
import java.util.ServiceLoader;

/** Answers each argument, QUESTION:NAME, with one line about what the class loader finds. */
public class Probe {
    static String where(Class<?> c) {
        return c.getProtectionDomain().getCodeSource().getLocation().toString();
    }

    static Object answer(String question, String name) throws Exception {
        ClassLoader loader = Probe.class.getClassLoader();
        switch (question) {
        case "class":
            return where(Class.forName(name, false, loader));
        case "new":
            return Class.forName(name).getConstructor().newInstance();
        case "version":
            return Class.forName(name).getPackage().getImplementationVersion();
        case "signers":
            return Class.forName(name).getSigners().length;
        case "resource":
            return loader.getResource(name);
        case "resources":
            return Collections.<URL>list(loader.getResources(name));
        case "services":
            StringBuilder all = new StringBuilder();
            ServiceLoader.load(Class.forName(name)).forEach(all::append);
            return all;
        default:
            throw new IllegalArgumentException(question);
        }
    }

    public static void main(String[] arguments) {
        for (String argument : arguments) {
            String[] parts = argument.split(":", 2);
            try {
                System.out.println(answer(parts[0], parts[1]));
            } catch (Exception | LinkageError e) {
                System.out.println((e.getCause() == null ? e : e.getCause()).getClass().getName());
            }
        }
    }
}
