import com.google.common.collect.ImmutableMap;
import com.google.gson.Gson;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;

/** A small application on a JDBC driver, gson and guava. */
public class Store {
    /** The arguments are a URL, and a driver unless DriverManager is to try all that it finds. */
    static Connection connect(String[] arguments) throws Exception {
        if (arguments.length == 1)
            return DriverManager.getConnection(arguments[0]);
        return ((Driver) Class.forName(arguments[1]).getConstructor().newInstance()).connect(arguments[0], null);
    }

    public static void main(String[] arguments) throws Exception {
        try (var connection = connect(arguments);
             var rows = connection.createStatement().executeQuery("SELECT 6 * 7")) {
            rows.next();
            System.out.println(new Gson().toJson(ImmutableMap.of("answer", rows.getInt(1))));
        }
    }
}
