import com.google.common.collect.ImmutableMap;
import com.google.gson.Gson;
import java.sql.DriverManager;

/** A small application on a JDBC driver, gson and guava. */
public class Store {
    public static void main(String[] arguments) throws Exception {
        try (var connection = DriverManager.getConnection(arguments[0]);
             var rows = connection.createStatement().executeQuery("SELECT 6 * 7")) {
            rows.next();
            System.out.println(new Gson().toJson(ImmutableMap.of("answer", rows.getInt(1))));
        }
    }
}
