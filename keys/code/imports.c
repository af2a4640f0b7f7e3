#include "keys/code/helpers.h"

#define JDK(package, name) {name, "import java." package "." name ";", 1, NULL}
#define CHARSET(name) {name, "import static java.nio.charset.StandardCharsets." name ";", 0, NULL}
#define CODEC(name)                                                                                \
    {name, "import org.apache.commons.codec.digest." name ";", 1,                                  \
     "commons-codec:commons-codec 1.14 or later, which HBase's client brings from 2.4 on"}

const Import JAVA_IMPORTS[] = {
    CHARSET("ISO_8859_1"),
    CHARSET("UTF_8"),
    JDK("io", "ByteArrayOutputStream"),
    JDK("math", "BigInteger"),
    JDK("nio", "ByteBuffer"),
    JDK("nio", "CharBuffer"),
    JDK("nio.charset", "CharsetDecoder"),
    JDK("security", "MessageDigest"),
    JDK("security", "NoSuchAlgorithmException"),
    JDK("time", "Instant"),
    JDK("time", "LocalDateTime"),
    JDK("time", "ZoneId"),
    JDK("time.format", "DateTimeFormatter"),
    JDK("time.temporal", "ChronoField"),
    JDK("time.temporal", "ChronoUnit"),
    JDK("util", "ArrayList"),
    JDK("util", "Arrays"),
    JDK("util", "Collections"),
    JDK("util", "List"),
    JDK("util", "Locale"),
    JDK("util.concurrent", "ThreadLocalRandom"),
    JDK("util.function", "LongUnaryOperator"),
    JDK("util.regex", "Matcher"),
    JDK("util.regex", "Pattern"),
    JDK("util.stream", "LongStream"),
    JDK("util.zip", "CRC32"),
    {"LongHashFunction", "import net.openhft.hashing.LongHashFunction;", 1,
     "net.openhft:zero-allocation-hashing 0.16"},
    CODEC("MurmurHash3"),
    CODEC("XXHash32"),
    {0},
};

#define MODULE(name) {name, "import " name, 0, NULL}
#define PACKAGE(name) {name, "import " name, 1, "the package " name " from PyPI"}

const Import PYTHON_IMPORTS[] = {
    MODULE("datetime"),
    MODULE("hashlib"),
    MODULE("math"),
    MODULE("random"),
    MODULE("re"),
    MODULE("struct"),
    MODULE("zlib"),
    MODULE("zoneinfo"),
    {"Callable", "from collections.abc import Callable", 0, NULL},
    {"NamedTuple", "from typing import NamedTuple", 0, NULL},
    PACKAGE("mmh3"),
    PACKAGE("xxhash"),
    {0},
};
