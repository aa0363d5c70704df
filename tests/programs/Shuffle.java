import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;

/** Loads the classes that a file lists, on 8 threads in the order of a seed. Prints their jars. */
public class Shuffle {
    static String load(String name) {
        try {
            var source = Class.forName(name, false, Shuffle.class.getClassLoader())
                    .getProtectionDomain().getCodeSource();
            return source == null || !source.getLocation().getProtocol().equals("file")
                    ? "JDK" : Paths.get(source.getLocation().toURI()).toString();
        } catch (Exception | LinkageError e) {
            return "FAILED";
        }
    }

    public static void main(String[] arguments) throws Exception {
        List<String> names = Files.readAllLines(Paths.get(arguments[0]));
        Collections.shuffle(names, new Random(Long.parseLong(arguments[1])));
        var queue = new ConcurrentLinkedQueue<>(names);
        Map<String, String> results = new ConcurrentSkipListMap<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            threads.add(new Thread(() -> {
                for (String name; (name = queue.poll()) != null;)
                    results.put(name, load(name));
            }));
            threads.get(i).start();
        }
        for (Thread thread : threads)
            thread.join();
        results.forEach((name, jar) -> System.out.println(name + "\t" + jar));
    }
}
