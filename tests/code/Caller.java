import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Calls static methods. Each line of input has a class, a method and its arguments, with tabs
 * between them: a number, "null", or a quote and text in Base64. Each line of output is JSON, with
 * bytes in Base64.
 */
public final class Caller {
    private Caller() {}

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        System.setOut(new PrintStream(new ByteArrayOutputStream()));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            out.println(call(line.split("\t")));
            out.flush();
        }
    }

    private static String call(String[] words) throws Exception {
        Object[] arguments = Arrays.stream(words).skip(2).map(Caller::argument).toArray();
        for (Method method : Class.forName(words[0]).getMethods()) {
            if (method.getName().equals(words[1])) {
                boolean isMain = words[1].equals("main");
                try {
                    return json(method.invoke(null, isMain ? new Object[1] : arguments));
                } catch (InvocationTargetException e) {
                    return "{\"raised\": \"" + e.getCause().getClass().getSimpleName() + "\"}";
                }
            }
        }
        return "{\"raised\": \"AttributeError\"}";
    }

    private static Object argument(String word) {
        if (word.startsWith("'")) {
            return new String(Base64.getDecoder().decode(word.substring(1)), UTF_8);
        }
        return word.equals("null") ? null : Long.valueOf(word);
    }

    private static String json(Object value) {
        if (value == null) {
            return "null";
        }
        if (value instanceof byte[]) {
            return '"' + Base64.getEncoder().encodeToString((byte[]) value) + '"';
        }
        List<?> items = value instanceof List ? (List<?>) value : Arrays.asList((Object[]) value);
        return items.stream().map(Caller::json).collect(Collectors.joining(",", "[", "]"));
    }
}
