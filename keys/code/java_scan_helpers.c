/* The Java helpers for scans and for the check of the file. */
#include "keys/code/helpers.h"

/* clang-format off */
const Definition JAVA_SCAN_HELPERS[] = {
    {"Piece",
     "/** A range of keys that all begin with the prefix. */\n"
     "private static final class Piece {\n"
     "    final byte[] prefix;\n"
     "    final byte[] start;\n"
     "    final byte[] stop;\n"
     "\n"
     "    Piece(byte[] prefix, byte[] start, byte[] stop) {\n"
     "        this.prefix = prefix;\n"
     "        this.start = start;\n"
     "        this.stop = stop;\n"
     "    }\n"
     "}\n"},
    {"allUnder",
     "private static Piece allUnder(byte[] prefix, String end) {\n"
     "    return new Piece(prefix, prefix, stopAfter(prefix, end));\n"
     "}\n"},
    {"between",
     "private static Piece between(byte[] prefix, byte[] low, byte[] high, String end) {\n"
     "    return new Piece(prefix, concat(prefix, low), stopAfter(concat(prefix, high), end));\n"
     "}\n"},
    {"betweenTimes",
     "/** As between, with only the first bytes of two formatted times. */\n"
     "private static Piece betweenTimes(\n"
     "        byte[] prefix, byte[] low, byte[] high, int width, String end) {\n"
     "    if (width == high.length) {\n"
     "        return between(prefix, low, high, end);\n"
     "    }\n"
     "    String bar = (high[width] & 0xFF) < '|' ? \"|\" : \"\";\n"
     "    return between(prefix, Arrays.copyOf(low, width), Arrays.copyOf(high, width), bar);\n"
     "}\n"},
    {"stopAfter",
     "/**\n"
     " * A stop key for the keys that begin with {@code last}. {@code end} sorts after all\n"
     " * that can follow in them. If it is empty, the last byte is raised instead.\n"
     " */\n"
     "private static byte[] stopAfter(byte[] last, String end) {\n"
     "    if (!end.isEmpty() && last.length > 0) {\n"
     "        return concat(last, utf8(end));\n"
     "    }\n"
     "    int length = last.length;\n"
     "    while (length > 0 && last[length - 1] == (byte) 0xFF) {\n"
     "        length--;\n"
     "    }\n"
     "    byte[] stop = Arrays.copyOf(last, length);\n"
     "    if (length > 0) {\n"
     "        stop[length - 1]++;\n"
     "    }\n"
     "    return stop;\n"
     "}\n"},
    {"merge",
     "/** Joins the pieces that share a prefix or overlap. */\n"
     "private static List<byte[][]> merge(List<Piece> pieces) {\n"
     "    pieces.sort((a, b) -> compare(a.start, b.start));\n"
     "    List<byte[][]> scans = new ArrayList<>();\n"
     "    byte[][] scan = null;\n"
     "    byte[] prefix = null;\n"
     "    for (Piece piece : pieces) {\n"
     "        if (scan == null\n"
     "                || !(Arrays.equals(piece.prefix, prefix) || isBefore(piece.start, scan[1]))) {\n"
     "            scan = new byte[][] {piece.start, piece.stop};\n"
     "            prefix = piece.prefix;\n"
     "            scans.add(scan);\n"
     "        } else if (piece.stop.length == 0 || !isBefore(piece.stop, scan[1])) {\n"
     "            scan[1] = piece.stop;\n"
     "        }\n"
     "    }\n"
     "    require(scans.size() <= 4096, \"the range needs too many scans; ask for parts of it\");\n"
     "    return scans;\n"
     "}\n"},
    {"isBefore",
     "private static boolean isBefore(byte[] key, byte[] stop) {\n"
     "    return stop.length == 0 || compare(key, stop) < 0;\n"
     "}\n"},
    {"oneNegativeAndUpTo",
     "/** Math.abs leaves Integer.MIN_VALUE negative, so one salt can be negative. */\n"
     "private static long[] oneNegativeAndUpTo(long negative, long most) {\n"
     "    return LongStream.concat(LongStream.of(negative), LongStream.rangeClosed(0, most))\n"
     "            .toArray();\n"
     "}\n"},
    {"cutIntoPeriods",
     "/** The first and last time of each period with one salt; none if there are too many. */\n"
     "private static List<long[]> cutIntoPeriods(long from, long last, LongUnaryOperator endOf) {\n"
     "    List<long[]> periods = new ArrayList<>();\n"
     "    for (long first = from; first <= last; ) {\n"
     "        long end = Math.max(first, Math.min(endOf.applyAsLong(first), last));\n"
     "        long periodsLeft = Long.divideUnsigned(last - first, end - first + 1);\n"
     "        if (periods.size() == 1 && periodsLeft > 10_000) {\n"
     "            return new ArrayList<>();\n"
     "        }\n"
     "        periods.add(new long[] {first, end});\n"
     "        first = end + 1;\n"
     "    }\n"
     "    return periods;\n"
     "}\n"},
    {"checkNotRepeated",
     "/** Keys hold local time, which is ambiguous in the hour when the clocks go back. */\n"
     "private static void checkNotRepeated(String name, long time) {\n"
     "    require(ZONE.getRules().getValidOffsets(clock(time - 1)).size() == 1\n"
     "                    || ZONE.getRules().getValidOffsets(clock(time)).size() == 1,\n"
     "            name + \" is inside the hour that repeats when the clocks go back\");\n"
     "}\n"},
    {"endOfPeriod",
     "private static long endOfPeriod(long time, long length, long offset) {\n"
     "    return time - Math.floorMod(time + offset, length) + length - 1;\n"
     "}\n"},
    {"endOfYear",
     "private static long endOfYear(long time) {\n"
     "    return lastBefore(clock(time).toLocalDate().withDayOfYear(1).plusYears(1).atStartOfDay());\n"
     "}\n"},
    {"endOfMonth",
     "private static long endOfMonth(long time) {\n"
     "    return lastBefore(clock(time).toLocalDate().withDayOfMonth(1).plusMonths(1).atStartOfDay());\n"
     "}\n"},
    {"endOfDay",
     "private static long endOfDay(long time) {\n"
     "    return lastBefore(clock(time).toLocalDate().plusDays(1).atStartOfDay());\n"
     "}\n"},
    {"endOfHour",
     "private static long endOfHour(long time) {\n"
     "    return lastBefore(clock(time).truncatedTo(ChronoUnit.HOURS).plusHours(1));\n"
     "}\n"},
    {"lastBefore",
     "/** The last instant whose local time is before this one. */\n"
     "private static long lastBefore(LocalDateTime next) {\n"
     "    LocalDateTime before = next.minus(1, ChronoUnit.MILLIS);\n"
     "    if (ZONE.getRules().getValidOffsets(before).isEmpty()) {\n"
     "        return ZONE.getRules().getTransition(before).getInstant().toEpochMilli() - 1;\n"
     "    }\n"
     "    return before.atZone(ZONE).withLaterOffsetAtOverlap().toInstant().toEpochMilli();\n"
     "}\n"},
    {"neededWidth",
     "/** How many bytes of a formatted time the bounds need: for whole days, no hours. */\n"
     "private static int neededWidth(long first, long last, String layout) {\n"
     "    LocalDateTime from = clock(first);\n"
     "    LocalDateTime to = clock(last);\n"
     "    int width = 0;\n"
     "    for (Matcher part = partsOf(layout); part.find(); ) {\n"
     "        ChronoField unit = unitOf(part.group().charAt(0));\n"
     "        if (width == 0\n"
     "                || from.get(unit) != from.range(unit).getMinimum()\n"
     "                || to.get(unit) != to.range(unit).getMaximum()) {\n"
     "            width = part.end();\n"
     "        }\n"
     "    }\n"
     "    return width;\n"
     "}\n"},
    {"keepsOrder",
     "/** Whether the parts that change in this range come from the largest down, with no gap. */\n"
     "private static boolean keepsOrder(long first, long last, String layout) {\n"
     "    String units = \"yMdHmsS\";\n"
     "    LocalDateTime from = clock(first);\n"
     "    LocalDateTime to = clock(last);\n"
     "    int next = 0;\n"
     "    while (next < units.length()\n"
     "            && from.get(unitOf(units.charAt(next))) == to.get(unitOf(units.charAt(next)))) {\n"
     "        next++;\n"
     "    }\n"
     "    for (Matcher part = partsOf(layout); part.find(); ) {\n"
     "        int unit = units.indexOf(part.group().charAt(0));\n"
     "        boolean wraps = part.group().equals(\"yy\") && from.getYear() / 100 != to.getYear() / 100;\n"
     "        if (unit > next || wraps) {\n"
     "            return false;\n"
     "        }\n"
     "        if (unit == next) {\n"
     "            next++;\n"
     "        }\n"
     "    }\n"
     "    return true;\n"
     "}\n"},
    {"partsOf",
     "private static Matcher partsOf(String layout) {\n"
     "    return Pattern.compile(\"y+|M+|d+|H+|m+|s+|S+\").matcher(layout);\n"
     "}\n"},
    {"unitOf",
     "private static ChronoField unitOf(char letter) {\n"
     "    ChronoField[] units = {\n"
     "        ChronoField.YEAR, ChronoField.MONTH_OF_YEAR, ChronoField.DAY_OF_MONTH,\n"
     "        ChronoField.HOUR_OF_DAY, ChronoField.MINUTE_OF_HOUR, ChronoField.SECOND_OF_MINUTE,\n"
     "        ChronoField.MILLI_OF_SECOND,\n"
     "    };\n"
     "    return units[\"yMdHmsS\".indexOf(letter)];\n"
     "}\n"},
    {"check",
     "private static void check(String actual, String expected) {\n"
     "    if (!actual.equals(expected)) {\n"
     "        throw new AssertionError(\"this gives \" + actual + \", but rowscope \" + expected);\n"
     "    }\n"
     "}\n"},
    {"printable",
     "/** As HBase prints a key. */\n"
     "private static String printable(byte[] key) {\n"
     "    StringBuilder text = new StringBuilder();\n"
     "    for (byte b : key) {\n"
     "        boolean isPlain = b >= ' ' && b <= '~' && b != '\\\\';\n"
     "        text.append(isPlain ? String.valueOf((char) b) : String.format(\"\\\\x%02X\", b));\n"
     "    }\n"
     "    return text.toString();\n"
     "}\n"},
    {"summary",
     "private static String summary(byte[][] keys) {\n"
     "    return keys.length + \" keys, CRC \" + crc32(concat(keys)) + \": \"\n"
     "            + printable(keys[0]) + \" to \" + printable(keys[keys.length - 1]);\n"
     "}\n"},
    {"boundsOf",
     "private static byte[][] boundsOf(List<byte[][]> scans) {\n"
     "    return scans.stream().flatMap(Arrays::stream).toArray(byte[][]::new);\n"
     "}\n"},
    {0},
};
/* clang-format on */
