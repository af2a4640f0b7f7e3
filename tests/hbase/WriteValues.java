// Prints tests/vectors/values.tsv: a type, bytes that Java and HBase's own classes wrote, what
// they mean, and whether those are the only bytes that mean it.

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import java.util.UUID;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hbase.types.*;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedOutputStream;

public class WriteValues {
    static PrintStream out;

    static void line(String type, byte[] bytes, Object meaning, boolean only) {
        out.printf("%s\t%s\t%s\t%s%n", type, Bytes.toHex(bytes), meaning, only ? "both" : "read");
    }

    static String time(long millis) {
        String pattern = "yyyy-MM-dd HH:mm:ss" + (millis % 1000 == 0 ? "" : ".SSS");
        return DateTimeFormatter.ofPattern(pattern)
                .format(Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC));
    }

    static byte[] packed(byte[] bytes, boolean gzip) throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (OutputStream stream =
                gzip ? new GZIPOutputStream(buffer) : new DeflaterOutputStream(buffer)) {
            stream.write(bytes);
        }
        return buffer.toByteArray();
    }

    interface Fields {
        void write(CodedOutputStream stream) throws IOException;
    }

    static byte[] message(Fields fields) throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        CodedOutputStream stream = CodedOutputStream.newInstance(buffer);
        fields.write(stream);
        stream.flush();
        return buffer.toByteArray();
    }

    static void numbers(Random random) {
        for (short n : new short[] {0, -1, 1234, Short.MIN_VALUE, Short.MAX_VALUE})
            line("short", Bytes.toBytes(n), n, true);
        for (int n : new int[] {0, -1, 1234, Integer.MIN_VALUE, Integer.MAX_VALUE})
            line("int", Bytes.toBytes(n), n, true);
        for (long n : new long[] {0, -1, 1234, (1L << 53) + 1, Long.MIN_VALUE, Long.MAX_VALUE})
            line("long", Bytes.toBytes(n), n, true);
        line("number", Bytes.toBytes(-1234L), -1234, true);
        line("number", Bytes.toBytes(1234), 1234, false);
        for (float n : new float[] {0, -0f, 0.1f, -21.5f, 1e10f, 1f / 3, Float.MIN_VALUE,
                 Float.MAX_VALUE, Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY})
            line("float", Bytes.toBytes(n), n, true);
        for (double n : new double[] {0, -0.0, 0.1, 0.1 + 0.2, -21.5, 1e100, 1e-7, Double.MIN_VALUE,
                 Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY})
            line("double", Bytes.toBytes(n), n, true);
        for (boolean b : new boolean[] {true, false})
            line("bool", Bytes.toBytes(b), b, true);
        for (String text : "0 0.00 19.99 -0.05 127 128 -128 -129 1000000000.000000001 1E+3 0E+2".split(" ")) {
            BigDecimal n = new BigDecimal(text);
            line("decimal", Bytes.toBytes(n), n.toPlainString(), n.scale() >= 0);
        }
        for (int i = 0; i < 8; i++) {
            BigInteger unscaled = new BigInteger(8 + 30 * i, random);
            BigDecimal n = new BigDecimal(i % 2 == 0 ? unscaled : unscaled.negate(), random.nextInt(40));
            line("decimal", Bytes.toBytes(n), n.toPlainString(), true);
        }
    }

    static <T> void ordered(DataType<T> type, T value, Object meaning) {
        PositionedByteRange range = new SimplePositionedMutableByteRange(200);
        type.encode(range, value);
        line("ordered", Bytes.head(range.getBytes(), range.getPosition()), meaning, false);
    }

    static void ordered(boolean up, Random random) {
        for (byte n : new byte[] {0, -1, 41, Byte.MIN_VALUE, Byte.MAX_VALUE})
            ordered(up ? OrderedInt8.ASCENDING : OrderedInt8.DESCENDING, n, n);
        for (short n : new short[] {0, -1, 1234, Short.MIN_VALUE, Short.MAX_VALUE})
            ordered(up ? OrderedInt16.ASCENDING : OrderedInt16.DESCENDING, n, n);
        for (int n : new int[] {0, -1, 1234, Integer.MIN_VALUE, Integer.MAX_VALUE})
            ordered(up ? OrderedInt32.ASCENDING : OrderedInt32.DESCENDING, n, n);
        for (long n : new long[] {0, -1, (1L << 53) + 1, Long.MIN_VALUE, Long.MAX_VALUE})
            ordered(up ? OrderedInt64.ASCENDING : OrderedInt64.DESCENDING, n, n);
        for (float n : new float[] {0, -0f, 0.1f, -21.5f, Float.NaN, Float.NEGATIVE_INFINITY})
            ordered(up ? OrderedFloat32.ASCENDING : OrderedFloat32.DESCENDING, n, n);
        for (double n : new double[] {0, -0.0, 0.1 + 0.2, -21.5, Double.POSITIVE_INFINITY})
            ordered(up ? OrderedFloat64.ASCENDING : OrderedFloat64.DESCENDING, n, n);
        OrderedNumeric numeric = up ? OrderedNumeric.ASCENDING : OrderedNumeric.DESCENDING;
        for (double n : new double[] {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY})
            ordered(numeric, n, n);
        String numbers = "0 1 10 99 100 101 10000 0.5 0.01 0.001 0.0001234 19.99 1000000000.000000001"
            + " 99999999999999999999 1E+20 1.5E+40 1E-40 1E+490 1E-490";
        for (String text : numbers.split(" "))
            for (BigDecimal n : new BigDecimal[] {new BigDecimal(text), new BigDecimal("-" + text)})
                ordered(numeric, n, n.toPlainString());
        OrderedString string = up ? OrderedString.ASCENDING : OrderedString.DESCENDING;
        for (String text : new String[] {"", "a", "caf\u00e9 \u4e2d\u6587"})
            ordered(string, text, text);
        for (int length = 0; length <= 15; length++) {
            byte[] bytes = new byte[length];
            for (int i = 0; i < length; i++)
                bytes[i] = (byte) (random.nextBoolean() ? 1 + random.nextInt(91) : 245 + random.nextInt(11));
            ordered(up ? OrderedBlobVar.ASCENDING : OrderedBlobVar.DESCENDING, bytes, Bytes.toStringBinary(bytes));
            if (length < 4)
                ordered(up ? OrderedBlob.ASCENDING : OrderedBlob.DESCENDING, bytes, Bytes.toStringBinary(bytes));
        }
        ordered(string, null, "");
        ordered(up ? OrderedBlob.ASCENDING : OrderedBlob.DESCENDING, null, "");
        Struct struct = new StructBuilder().add(string).add(string)
            .add(OrderedInt64.DESCENDING).add(numeric).toStruct();
        ordered(struct, new Object[] {"a\\b", null, 7L, new BigDecimal("-1.5")},
            "[\"a\\\\b\",null,7,\"-1.5\"]");
    }

    public static void main(String[] arguments) throws IOException {
        out = new PrintStream(System.out, true, "UTF-8");
        Random random = new Random(1);
        numbers(random);
        for (long n : new long[] {0, -1, 1550031132000L, 1550031132123L}) {
            line("millis", Bytes.toBytes(n), time(n), true);
            line("millis", Bytes.toBytes(Long.toString(n)), time(n), false);
        }
        line("seconds", Bytes.toBytes(1550031132L), time(1550031132000L), true);
        line("seconds", Bytes.toBytes(1550031132), time(1550031132000L), false);
        line("seconds", Bytes.toBytes("1550031132"), time(1550031132000L), false);
        for (int i = 0; i < 2; i++) {
            UUID id = new UUID(random.nextLong(), random.nextLong());
            byte[] high = Bytes.toBytes(id.getMostSignificantBits());
            line("uuid", Bytes.add(high, Bytes.toBytes(id.getLeastSignificantBits())), id, true);
        }
        String text = "caf\u00e9 \u4e2d\u6587 \ud83d\ude00";
        String json = "{\"a\":[1.10,12345678901234567890123,null],\"b\":\"" + text + "\"}";
        line("text", Bytes.toBytes(text), text, true);
        line("hex", Bytes.toBytes(-2), "fffffffe", true);
        line("json", Bytes.toBytes(json), json, true);
        line("gzip", packed(Bytes.toBytes(text), true), text, false);
        line("gzip:json", packed(Bytes.toBytes(json), true), json, false);
        line("gzip:long", packed(Bytes.toBytes(1234L), false), 1234, false);
        byte[] inner = message(stream -> stream.writeInt32(1, 150));
        byte[] outer = message(stream -> {
            stream.writeInt64(1, -2);
            stream.writeString(2, text);
            stream.writeByteArray(3, inner);
            stream.writeDouble(4, 2.5);
            stream.writeInt32(300, 7);
            stream.writeInt32(300, 8);
        });
        line("protobuf", outer,
            "{\"1\":-2,\"2\":\"" + text + "\",\"3\":{\"1\":150},\"4\":2.5,\"300\":[7,8]}", true);
        byte[] fixed = message(stream -> {
            stream.writeFloat(1, 0.1f);
            stream.writeFixed32(2, 7);
            stream.writeFixed64(3, 1550031132000L);
        });
        line("protobuf", fixed, "{\"1\":0.1,\"2\":7,\"3\":1550031132000}", false);
        line("bytes", Bytes.toBytes(0x41fe), Bytes.toStringBinary(Bytes.toBytes(0x41fe)), true);
        ordered(true, random);
        ordered(false, random);
    }
}
