// Prints rows that protobuf's own library packed, for test_varints.py: the key and two cells in
// hex, and then the fields that they hold, with each text in hex.

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedOutputStream;
import org.apache.hbase.thirdparty.com.google.protobuf.Duration;

public class WritePacked {
    static final Random RANDOM = new Random(23);
    static final long[] USERS = {
        0, 1, 2, 127, 128, 129, 255, 256, 300, 16383, 16384, -1, -2, Long.MAX_VALUE, Long.MIN_VALUE
    };
    // A text may hold what looks like the tags and lengths around it.
    static final String[] WORDS = {"a", "Zo\u00eb", "\u4e2d", "\022\001", "\030\002", " ", "\"\n"};

    interface Fields {
        void write(CodedOutputStream stream) throws IOException;
    }

    static String packed(Fields fields) throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        CodedOutputStream stream = CodedOutputStream.newInstance(buffer);
        fields.write(stream);
        stream.flush();
        return Bytes.toHex(buffer.toByteArray());
    }

    // Of any length and sign, and often zero.
    static long number() {
        return RANDOM.nextInt(5) == 0 ? 0 : RANDOM.nextLong() >> RANDOM.nextInt(64);
    }

    static String text() {
        StringBuilder text = new StringBuilder();
        for (int left = RANDOM.nextInt(RANDOM.nextInt(8) == 0 ? 400 : 5); left > 0; left--) {
            text.append(WORDS[RANDOM.nextInt(WORDS.length)]);
        }
        return text.toString();
    }

    static void printRow(long user, long time) throws IOException {
        long change = number();
        long total = number();
        String name = text();
        String note = text();
        String city = text();
        String street = text();
        // Its class leaves out a field that is zero.
        Duration wait = Duration.newBuilder().setSeconds(number()).setNanos((int) number()).build();
        String key = packed(stream -> {
            stream.writeInt64NoTag(user);
            stream.writeSInt64NoTag(change);
            stream.writeUInt64NoTag(time);
        });
        String message = packed(stream -> {
            stream.writeString(1, name);
            stream.writeString(2, note);
            stream.writeSInt64(3, total);
            stream.writeMessage(20, wait);
        });
        ByteArrayOutputStream address = new ByteArrayOutputStream();
        new DataOutputStream(address).writeUTF(city);
        new DataOutputStream(address).writeUTF(street);
        System.out.printf("%s,%s,%s,%d,%d,%d,%d,%d,%d", key, message,
                Bytes.toHex(address.toByteArray()), user, change, time, total, wait.getSeconds(),
                wait.getNanos());
        for (String text : new String[] {name, note, city, street}) {
            System.out.print("," + Bytes.toHex(Bytes.toBytes(text)));
        }
        System.out.println();
    }

    public static void main(String[] arguments) throws IOException {
        for (int i = 0; i < 600; i++) {
            printRow(USERS[i % USERS.length], 1548979200000L + i * 7200000L);
        }
    }
}
