/* The Java helpers for keys and split keys. */
#include "keys/code/helpers.h"

/* clang-format off */
const Definition JAVA_KEY_HELPERS[] = {
    {"require",
     "private static void require(boolean condition, String problem) {\n"
     "    if (!condition) {\n"
     "        throw new IllegalArgumentException(problem);\n"
     "    }\n"
     "}\n"},
    {"checkNumber",
     "private static void checkNumber(String name, long value, long least, long most) {\n"
     "    if (value < least || value > most) {\n"
     "        throw new IllegalArgumentException(\n"
     "                name + \" must be from \" + least + \" to \" + most + \", not \" + value);\n"
     "    }\n"
     "}\n"},
    {"checkForm",
     "private static void checkForm(String name, String value, Pattern form) {\n"
     "    if (value == null || !form.matcher(value).matches()) {\n"
     "        throw new IllegalArgumentException(name + \" must match \" + form);\n"
     "    }\n"
     "}\n"},
    {"checkText",
     "private static void checkText(String name, String value) {\n"
     "    if (value == null || !UTF_8.newEncoder().canEncode(value)) {\n"
     "        throw new IllegalArgumentException(name + \" must be valid Unicode\");\n"
     "    }\n"
     "}\n"},
    {"checkLength",
     "private static void checkLength(String name, byte[] value, int length) {\n"
     "    if (value.length != length) {\n"
     "        throw new IllegalArgumentException(name + \" must have \" + length + \" bytes\");\n"
     "    }\n"
     "}\n"},
    {"checkWithout",
     "private static void checkWithout(String name, byte[] value, byte[] forbidden) {\n"
     "    for (byte a : value) {\n"
     "        for (byte b : forbidden) {\n"
     "            if (a == b) {\n"
     "                throw new IllegalArgumentException(\n"
     "                        name + \" cannot hold \" + printable(new byte[] {a}));\n"
     "            }\n"
     "        }\n"
     "    }\n"
     "}\n"},
    {"checkKey",
     "private static byte[] checkKey(byte[] key) {\n"
     "    require(key.length <= Short.MAX_VALUE, \"the key is longer than HBase allows\");\n"
     "    return key;\n"
     "}\n"},
    {"utf8",
     "private static byte[] utf8(String text) {\n"
     "    return text.getBytes(UTF_8);\n"
     "}\n"},
    {"latin1",
     "/** A string with one char for each byte. */\n"
     "private static String latin1(byte[] bytes) {\n"
     "    return new String(bytes, ISO_8859_1);\n"
     "}\n"},
    {"concat",
     "private static byte[] concat(byte[]... parts) {\n"
     "    ByteArrayOutputStream joined = new ByteArrayOutputStream();\n"
     "    for (byte[] part : parts) {\n"
     "        joined.write(part, 0, part.length);\n"
     "    }\n"
     "    return joined.toByteArray();\n"
     "}\n"},
    {"compare",
     "/** Compares as HBase does, with unsigned bytes. */\n"
     "private static int compare(byte[] a, byte[] b) {\n"
     "    return latin1(a).compareTo(latin1(b));\n"
     "}\n"},
    {"clock",
     "private static LocalDateTime clock(long time) {\n"
     "    LocalDateTime clock = LocalDateTime.ofInstant(Instant.ofEpochMilli(time), ZONE);\n"
     "    checkNumber(\"the year\", clock.getYear(), FIRST_YEAR, LAST_YEAR);\n"
     "    return clock;\n"
     "}\n"},
    {"decimal",
     "/** Padded with zeros to the width, which includes any sign. */\n"
     "private static String decimal(long number, int width) {\n"
     "    StringBuilder text = new StringBuilder().append(number);\n"
     "    while (text.length() < width) {\n"
     "        text.insert(number < 0 ? 1 : 0, '0');\n"
     "    }\n"
     "    return text.toString();\n"
     "}\n"},
    {"signAndDigits",
     "/** Padded with zeros to this number of digits, after any sign. */\n"
     "private static String signAndDigits(long number, int digits) {\n"
     "    return decimal(number, number < 0 ? digits + 1 : digits);\n"
     "}\n"},
    {"parseLong",
     "/** As Long.parseLong, but only for the digits 0 to 9. */\n"
     "private static long parseLong(String text) {\n"
     "    require(text.matches(\"[-+]?[0-9]+\"), \"a text is not a decimal number\");\n"
     "    return Long.parseLong(text);\n"
     "}\n"},
    {"bigEndian",
     "/** The low bytes of the number. */\n"
     "private static byte[] bigEndian(long number, int width) {\n"
     "    byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(number).array();\n"
     "    return Arrays.copyOfRange(all, Long.BYTES - width, Long.BYTES);\n"
     "}\n"},
    {"sortable",
     "/** With the sign bit flipped, so that negative numbers sort first. */\n"
     "private static byte[] sortable(long number, int width) {\n"
     "    return bigEndian(fitting(number, width) ^ 1L << (8 * width - 1), width);\n"
     "}\n"},
    {"signedBytes",
     "private static byte[] signedBytes(String number, int width) {\n"
     "    return bigEndian(fitting(parseLong(number), width), width);\n"
     "}\n"},
    {"doubleBytes",
     "private static byte[] doubleBytes(String text) {\n"
     "    require(text.matches(\"[-+]?[0-9.]+([eE][-+]?[0-9]+)?\"), \"a text is not a decimal number\");\n"
     "    double number = Double.parseDouble(text);\n"
     "    require(Double.isFinite(number) && (number != 0 || !text.matches(\"[-+0.]*[1-9].*\")),\n"
     "            \"a number is too large or too small for a double\");\n"
     "    return bigEndian(Double.doubleToLongBits(number), Long.BYTES);\n"
     "}\n"},
    {"fitting",
     "private static long fitting(long number, int width) {\n"
     "    long most = Long.MAX_VALUE >> (64 - 8 * width);\n"
     "    checkNumber(\"a number of \" + width + \" bytes\", number, -most - 1, most);\n"
     "    return number;\n"
     "}\n"},
    {"readSigned",
     "private static long readSigned(byte[] bytes) {\n"
     "    require(bytes.length <= Long.BYTES, \"a number has more than 8 bytes\");\n"
     "    return bytes.length == 0 ? 0 : new BigInteger(bytes).longValue();\n"
     "}\n"},
    {"base100",
     "/** As Phoenix's DECIMAL: an exponent, and then digits in base 100. */\n"
     "private static byte[] base100(long number) {\n"
     "    if (number == 0) {\n"
     "        return new byte[] {(byte) 0x80};\n"
     "    }\n"
     "    List<Integer> digits = new ArrayList<>();\n"
     "    int count = 0;\n"
     "    for (long rest = number; rest != 0; rest /= 100, count++) {\n"
     "        if (rest % 100 != 0 || !digits.isEmpty()) {\n"
     "            digits.add(0, (int) Math.abs(rest % 100));\n"
     "        }\n"
     "    }\n"
     "    ByteArrayOutputStream bytes = new ByteArrayOutputStream();\n"
     "    bytes.write(number < 0 ? 0x3F - count : 0xC0 + count);\n"
     "    for (int digit : digits) {\n"
     "        bytes.write(number < 0 ? 101 - digit : digit + 1);\n"
     "    }\n"
     "    if (number < 0) {\n"
     "        bytes.write(102);\n"
     "    }\n"
     "    return bytes.toByteArray();\n"
     "}\n"},
    {"varint",
     "/** As protobuf's int64 and uint64: seven bits in each byte, the lowest first. */\n"
     "private static byte[] varint(long number) {\n"
     "    ByteArrayOutputStream bytes = new ByteArrayOutputStream();\n"
     "    long rest = number;\n"
     "    for (; rest >>> 7 != 0; rest >>>= 7) {\n"
     "        bytes.write((int) rest & 0x7F | 0x80);\n"
     "    }\n"
     "    bytes.write((int) rest);\n"
     "    return bytes.toByteArray();\n"
     "}\n"},
    {"zigzag",
     "/** As protobuf's sint64, which writes 0, -1, 1, -2 as 0, 1, 2, 3. */\n"
     "private static byte[] zigzag(long number) {\n"
     "    return varint(number << 1 ^ number >> 63);\n"
     "}\n"},
    {"invert",
     "private static byte[] invert(byte[] bytes) {\n"
     "    byte[] inverted = new byte[bytes.length];\n"
     "    for (int i = 0; i < bytes.length; i++) {\n"
     "        inverted[i] = (byte) ~bytes[i];\n"
     "    }\n"
     "    return inverted;\n"
     "}\n"},
    {"ascendingEnd",
     "/** A zero byte, unless all the later parts are NULL. */\n"
     "private static byte[] ascendingEnd(byte[]... later) {\n"
     "    return new byte[concat(later).length > 0 ? 1 : 0];\n"
     "}\n"},
    {"descendingEnd",
     "private static byte[] descendingEnd(byte[] part, byte[]... later) {\n"
     "    return part.length > 0 ? new byte[] {(byte) 0xFF} : ascendingEnd(later);\n"
     "}\n"},
    {"reverse",
     "private static String reverse(String text) {\n"
     "    return new StringBuilder(text).reverse().toString();\n"
     "}\n"},
    {"reverseBytes",
     "private static byte[] reverseBytes(byte[] bytes) {\n"
     "    return reverse(latin1(bytes)).getBytes(ISO_8859_1);\n"
     "}\n"},
    {"reverseDomain",
     "private static String reverseDomain(String name) {\n"
     "    List<String> labels = Arrays.asList(name.split(\"\\\\.\", -1));\n"
     "    Collections.reverse(labels);\n"
     "    return String.join(\".\", labels);\n"
     "}\n"},
    {"hex",
     "private static String hex(byte[] bytes) {\n"
     "    StringBuilder text = new StringBuilder();\n"
     "    for (byte b : bytes) {\n"
     "        text.append(Character.forDigit(b >> 4 & 0xF, 16));\n"
     "        text.append(Character.forDigit(b & 0xF, 16));\n"
     "    }\n"
     "    return text.toString();\n"
     "}\n"},
    {"unhex",
     "private static byte[] unhex(String text) {\n"
     "    require(text.length() % 2 == 0 && text.matches(\"\\\\p{XDigit}*\"),\n"
     "            \"a text is not pairs of hex digits\");\n"
     "    byte[] bytes = new byte[text.length() / 2];\n"
     "    for (int i = 0; i < bytes.length; i++) {\n"
     "        bytes[i] = (byte) Integer.parseInt(text.substring(2 * i, 2 * i + 2), 16);\n"
     "    }\n"
     "    return bytes;\n"
     "}\n"},
    {"uuidBytes",
     "private static byte[] uuidBytes(String text) {\n"
     "    require(text.length() == 36 && text.matches(\"-*(\\\\p{XDigit}{2}-*){16}\"),\n"
     "            \"a text is not a UUID\");\n"
     "    return unhex(text.replace(\"-\", \"\"));\n"
     "}\n"},
    {"strictUuidBytes",
     "private static byte[] strictUuidBytes(String text) {\n"
     "    require(text.matches(\".{8}(-.{4}){3}-.{12}\"), \"a text is not a UUID\");\n"
     "    return uuidBytes(text);\n"
     "}\n"},
    {"slice",
     "/** As substring, but a negative index counts from the end, and any index is allowed. */\n"
     "private static String slice(String text, long from, long to) {\n"
     "    int start = placeIn(text.length(), from);\n"
     "    return text.substring(start, Math.max(start, placeIn(text.length(), to)));\n"
     "}\n"},
    {"sliceBytes",
     "/** A negative index counts from the end. An index past either end is that end. */\n"
     "private static byte[] sliceBytes(byte[] bytes, long from, long to) {\n"
     "    int start = placeIn(bytes.length, from);\n"
     "    return Arrays.copyOfRange(bytes, start, Math.max(start, placeIn(bytes.length, to)));\n"
     "}\n"},
    {"placeIn",
     "private static int placeIn(int length, long place) {\n"
     "    return (int) (place < 0 ? Math.max(place + length, 0) : Math.min(place, length));\n"
     "}\n"},
    {"whole",
     "private static String whole(String text) {\n"
     "    require(UTF_8.newEncoder().canEncode(text), \"a substring cuts a character in two\");\n"
     "    return text;\n"
     "}\n"},
    {"padRight",
     "private static String padRight(String text, int width, String pad) {\n"
     "    StringBuilder padded = new StringBuilder(text);\n"
     "    while (padded.length() < width) {\n"
     "        padded.append(pad);\n"
     "    }\n"
     "    return padded.toString();\n"
     "}\n"},
    {"padBytes",
     "private static byte[] padBytes(byte[] bytes, int width, byte[] pad) {\n"
     "    byte[] padded = Arrays.copyOf(bytes, Math.max(bytes.length, width));\n"
     "    Arrays.fill(padded, bytes.length, padded.length, pad[0]);\n"
     "    return padded;\n"
     "}\n"},
    {"replaceBytes",
     "private static byte[] replaceBytes(byte[] bytes, byte[] old, byte[] with) {\n"
     "    if (old.length == 0) {\n"
     "        return bytes;\n"
     "    }\n"
     "    return latin1(bytes).replace(latin1(old), latin1(with)).getBytes(ISO_8859_1);\n"
     "}\n"},
    {"upperAscii",
     "private static byte[] upperAscii(byte[] bytes) {\n"
     "    byte[] upper = bytes.clone();\n"
     "    for (int i = 0; i < upper.length; i++) {\n"
     "        if (upper[i] >= 'a' && upper[i] <= 'z') {\n"
     "            upper[i] = (byte) (upper[i] - 'a' + 'A');\n"
     "        }\n"
     "    }\n"
     "    return upper;\n"
     "}\n"},
    {"decodeByteByByte",
     "/** Reads UTF-8, with one U+FFFD for each byte that is not valid. */\n"
     "private static String decodeByteByByte(byte[] bytes) {\n"
     "    CharsetDecoder decoder = UTF_8.newDecoder();\n"
     "    ByteBuffer in = ByteBuffer.wrap(bytes);\n"
     "    CharBuffer out = CharBuffer.allocate(bytes.length);\n"
     "    while (decoder.decode(in, out, true).isError()) {\n"
     "        in.get();\n"
     "        out.put((char) 0xFFFD);\n"
     "    }\n"
     "    return new String(out.array(), 0, out.position());\n"
     "}\n"},
    {"xxh32",
     "/** From 0 to 2^32 - 1. */\n"
     "private static long xxh32(byte[] bytes, int seed) {\n"
     "    XXHash32 hash = new XXHash32(seed);\n"
     "    hash.update(bytes, 0, bytes.length);\n"
     "    return hash.getValue() & 0xFFFFFFFFL;\n"
     "}\n"},
    {"crc32",
     "private static long crc32(byte[] bytes) {\n"
     "    CRC32 crc = new CRC32();\n"
     "    crc.update(bytes);\n"
     "    return crc.getValue();\n"
     "}\n"},
    {"fnv32",
     "/** FNV-1a, from 0 to 2^32 - 1. */\n"
     "private static long fnv32(byte[] bytes) {\n"
     "    int hash = 0x811C9DC5;\n"
     "    for (byte b : bytes) {\n"
     "        hash = (hash ^ (b & 0xFF)) * 0x01000193;\n"
     "    }\n"
     "    return Integer.toUnsignedLong(hash);\n"
     "}\n"},
    {"fnv64",
     "/** FNV-1a. */\n"
     "private static long fnv64(byte[] bytes) {\n"
     "    long hash = 0xCBF29CE484222325L;\n"
     "    for (byte b : bytes) {\n"
     "        hash = (hash ^ (b & 0xFF)) * 0x100000001B3L;\n"
     "    }\n"
     "    return hash;\n"
     "}\n"},
    {"digest",
     "private static byte[] digest(String algorithm, byte[] bytes) {\n"
     "    try {\n"
     "        return MessageDigest.getInstance(algorithm).digest(bytes);\n"
     "    } catch (NoSuchAlgorithmException e) {\n"
     "        throw new IllegalStateException(e);\n"
     "    }\n"
     "}\n"},
    {"textSplits",
     "/** As HBase's HexStringSplit and DecimalStringSplit. */\n"
     "private static byte[][] textSplits(int regions, long count, String format) {\n"
     "    byte[][] keys = new byte[regions - 1][];\n"
     "    for (int i = 1; i < regions; i++) {\n"
     "        keys[i - 1] = utf8(String.format(Locale.ROOT, format, count / regions * i));\n"
     "    }\n"
     "    return keys;\n"
     "}\n"},
    {"uniformSplits",
     "/** As HBase's UniformSplit. */\n"
     "private static byte[][] uniformSplits(int regions) {\n"
     "    long step = BigInteger.ONE.shiftLeft(64).divide(BigInteger.valueOf(regions)).longValue();\n"
     "    byte[][] keys = new byte[regions - 1][];\n"
     "    for (int i = 1; i < regions; i++) {\n"
     "        keys[i - 1] = bigEndian(step * i, Long.BYTES);\n"
     "    }\n"
     "    return keys;\n"
     "}\n"},
    {0},
};
/* clang-format on */
