import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Runs statements through Phoenix's own driver. Each line of input is a JSON list: the statement,
 * then a [kind, text] for each of its parameters. Each line of output has "rows" or "error".
 * "CONNECT TEXT" connects again, with TEXT after the URL. Times are as Phoenix shows them, which
 * before 1582 is by the Julian calendar.
 */
public class Sql {
    public static void main(String[] arguments) throws Exception {
        ObjectMapper json = new ObjectMapper();
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Connection connection = connect(arguments[0]);
        for (String line; (line = in.readLine()) != null; ) {
            Object answer = Map.of("rows", List.of());
            try {
                List<?> request = json.readValue(line, List.class);
                String statement = (String) request.get(0);
                if (statement.startsWith("CONNECT "))
                    connection = connect(arguments[0] + statement.substring("CONNECT ".length()));
                else
                    answer = Map.of("rows", run(connection, request));
            } catch (Exception failure) {
                answer = Map.of("error", failure.toString());
            }
            out.println(json.writeValueAsString(answer));
        }
        System.exit(0);
    }

    static Connection connect(String url) throws Exception {
        Connection connection = DriverManager.getConnection(url);
        connection.setAutoCommit(true);
        return connection;
    }

    static Timestamp time(String text) {
        return Timestamp.valueOf(LocalDateTime.ofInstant(Instant.parse(text), ZoneOffset.UTC));
    }

    static List<List<Object>> run(Connection connection, List<?> request) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement((String) request.get(0))) {
            for (int i = 1; i < request.size(); i++)
                statement.setObject(i, parameter((List<?>) request.get(i)));
            if (!statement.execute())
                return rows;
            ResultSet result = statement.getResultSet();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++)
                    row.add(shown(result.getObject(i)));
                rows.add(row);
            }
        }
        return rows;
    }

    static Object parameter(List<?> given) {
        String text = (String) given.get(1);
        if (text == null)
            return null;
        return switch ((String) given.get(0)) {
            case "whole" -> Long.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "decimal" -> new BigDecimal(text);
            case "boolean" -> Boolean.valueOf(text);
            case "date" -> new java.sql.Date(time(text).getTime());
            case "timestamp" -> time(text);
            case "binary" -> HexFormat.of().parseHex(text);
            default -> text;
        };
    }

    static Object shown(Object value) {
        if (value instanceof BigDecimal number)
            return number.toPlainString();
        if (value instanceof Timestamp time)
            return time.toLocalDateTime().toInstant(ZoneOffset.UTC).toString();
        if (value instanceof java.util.Date time)
            return shown(new Timestamp(time.getTime()));
        if (value instanceof byte[] bytes)
            return HexFormat.of().formatHex(bytes);
        return value == null ? null : value.toString();
    }
}
