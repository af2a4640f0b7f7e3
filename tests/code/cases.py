"""Schemes to write code for, and values to try on them."""

import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

MAX = 2**63 - 1
NUMBERS = [0, 1, -1, 3, -3, 63, 64, 65, -64, 100, -9900, 127, 128, -129, 70000, 2**31 - 1, -(2**31)]
NUMBERS += [2**32 + 5, 10**18, MAX, -MAX - 1, 123456789012]
TEXTS = ["", "a", "bob", "a.b..c.", "Straße ıi", "中文😀x", "😀", "a_b|c", "\0\n\x7f", '"\\', "+12"]
TEXTS += ["-9223372036854775808", "9223372036854775808", "１２", "00Ff", "abc", "aaa", "x" * 300]
TEXTS += ["F81D4FAE-7DEC-11D0-A765-00A0C91E6BF6", " 1", "1_0", "é" * 9, "\ufffd"]
VALUES = {
    "text": TEXTS,
    "digits": ["007", "5", "13900001111", "12345678901234567890", "20190213", "98765", "12a"],
    "phone": ["13900001111", "15612349876", "18800000007", "95588", "1" * 16, "13712345678"],
    "hex": ["00", "ff00", "0a1b2c3d", "abc", "AB", "c0ffee", "beef"],
    "uuid": ["0f8fad5b-d9cb-469f-a165-70867728950e", "7c9e6679-7425-40de-944b-e07fc1f90ae7", "x"],
    "as": [
        "0",
        "-5",
        "+7",
        "40000",
        "3000000000",
        "1.5",
        "00ff",
        "0f8fad5b-d9cb-469f-a165-70867728950e",
    ],
}


def instant(text: str) -> int:
    since = datetime.fromisoformat(text).replace(tzinfo=UTC) - datetime.fromtimestamp(0, UTC)
    return since // timedelta(milliseconds=1)


def typed(time: int) -> str:
    moment = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=time)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


# Around the changes of the clocks in New York, Lord Howe and Nuuk, and around 1970.
TIMES = [
    instant(text)
    for text in [
        "2021-03-14 06:59:59.999",
        "2021-03-14 07:00",
        "2021-11-07 05:30",
        "2021-11-07 06:30:00.050",
        "2021-04-03 15:10",
        "2024-03-31 01:00",
        "2020-02-29 15:59:59.999",
        "1969-12-31 23:59:59.999",
        "1970-01-01 00:00",
        "1958-07-01 12:00:00.001",
        "1999-12-31 23:30",
        "2040-07-04 03:00",
        "2107-01-01 00:00",
        "2990-07-01 03:30",
        "1850-01-01 04:56:01",
    ]
]
SECOND, HOUR, DAY = 1000, 3_600_000, 86_400_000
LENGTHS = [1, 2, SECOND, 90 * SECOND, HOUR, 5 * HOUR + 7, DAY, 3 * DAY, 31 * DAY, 400 * DAY]
# Whole days and months in some of the zones, and the days on which their clocks change.
STARTS = [
    instant(text)
    for text in [
        "2020-01-31 16:00",
        "2020-03-01 00:00",
        "2021-03-14 05:00",
        "2021-11-07 04:00",
        "2021-10-02 13:30",
        "2024-03-30 02:00",
        "1999-12-31 15:59:59",
        "2001-09-09 01:46:39.500",
        "2022-06-15 10:11:12.131",
        "1969-12-30 00:00",
        "1965-05-05 05:05",
    ]
]


@dataclass
class Field:
    name: str
    declared: str

    def value(self, chance: random.Random) -> str | int:
        kind = re.split(r"[ (]", self.declared)[0]
        if kind == "time":
            return chance.choice(TIMES)
        if limits := re.match(r"int (-?\d+)\.\.(-?\d+)", self.declared):
            low, high = map(int, limits.groups())
            return chance.choice([low, high, chance.randint(low, high)] * 4 + [high + 1])
        if kind == "int":
            return chance.choice(NUMBERS)
        length = re.match(r"(?:text|digits|hex)\((\d+)\)", self.declared)
        if length and chance.random() < 0.9:
            return "".join(chance.choices("0123456789", k=int(length[1])))
        return chance.choice(VALUES[kind])

    def word(self, value: str | int) -> str:
        """For a query."""
        if isinstance(value, int):
            return f"{self.name}={typed(value) if self.declared.startswith('time') else value}"
        plain = "".join(f"\\x{ord(c):02X}" if c < "!" or c in '\\"\x7f' else c for c in value)
        return f"{self.name}={plain}"


def fields_of(scheme: str) -> list[Field]:
    return [Field(*found) for found in re.findall(r"^field +`?([^\s`]+)`? +(.*)", scheme, re.M)]


def fields_in_key(scheme: str) -> list[Field]:
    """Those that the key reads, also through its lets."""
    lines = re.sub(r'"[^"\n]*"(?=[^{\n]*(?:}|$))', "", scheme, flags=re.M)
    lets = {n.strip("`"): e for n, e in re.findall(r"^let +(\S+) *= *(.*)", lines, re.M)}
    waiting = re.findall(r"{([^}]*)}", re.findall(r"^key +(.*)", lines, re.M)[0])
    used = set()
    while waiting:
        for name in re.findall(r"`[^`]+`|\w+\b(?!\()", waiting.pop()):
            used.add(name.strip("`"))
            waiting.append(lets.pop(name.strip("`"), ""))
    return [field for field in fields_of(scheme) if field.name in used]


FIELDS = "field s text\nfield t time\nfield a int\nfield b int\nfield d digits\nfield k int 0..99\n"

# For each function, uses of it that take different paths in the code. `cut` is not valid UTF-8.
PARTS = {
    "+": ["a + b", "k + 1", "jhash(s) + 2147483647", "jhash(s) + jhash(d)"],
    "-": ["a - b", "a - (b - k)", "-a", "k - 100", "MAX - t", "0 - jhash(s)", "a - -5"],
    "*": ["a * b", "k * 7", "(a + 1) * 3", "jhash(s) * jhash(d)", "a * (b / 3)"],
    "/": ["a / 7", "a / -1", "k / 7", "i32(a) / -1", "a / (b | 1)"],
    "%": ["a % 7", "a % -7", "k % 7", "jhash(s) % 10", "a % (b | 1)"],
    "<<": ["a << b", "k << 3", "1 << k", "jhash(s) << 40", "jhash(s) % 5 << 35"],
    ">>": ["a >> b", "a >> 3", "jhash(s) >> 33"],
    ">>>": ["a >>> b", "k >>> 1", "jhash(s) >>> 4", "a >>> 0"],
    "&": ["a & b", "jhash(s) & 0x7fffffff", "jhash(s) & 0xffffffff", "a & (b | k)"],
    "^": ["a ^ b", "a ^ MIN", "(a ^ b) & k"],
    "|": ["a | b", "(a | b) ^ k"],
    "floormod": ["floormod(a, 7)", "floormod(a + b, -7)", "floormod(jhash(s), 9) << 40"],
    "i32": ["i32(a)", "i32(jhash(s))", "i32(a) * 4", "i32(a + b) >>> 1"],
    "abs32": ["abs32(a)", "abs32(jhash(s)) % 20"],
    "dec": ["dec(a, 5)", "dec(a, 0)", "dec(k, 64)"],
    "decf": ["decf(a, 5)", "decf(k, 0)"],
    "be": ["be(a, 1)", "be(a, 3)", "be(a, 8)"],
    "base100": ["base100(a)", "base100(k * 100)"],
    "varint": ["varint(a)", "varint(k)", "varint(jhash(s))", "varint(len(s))"],
    "zigzag": ["zigzag(a)", "zigzag(a + b)", "zigzag(jhash(s))", "zigzag(t)"],
    "nanos": ["nanos(t)"],
    "invert": ["invert(s)", "invert(be(a, 2))"],
    "optional": ["optional(s)"],
    "asc_end": ["asc_end(s)", "asc_end(sub(s, 2), sub(s, 1))"],
    "desc_end": ["desc_end(s)", "desc_end(sub(s, 2), s)"],
    "fmt": ['fmt(t, "yyyy-MM-dd HH:mm:ss.SSS")', "fmt(t, \"yy'''T'MM'%f%%[#{' '年'dd''\")"],
    "len": ["len(s)", "len(d)", "len(cat(s, be(a, 2))) << 40"],
    "cat": ['cat(s, "_", d)', 'cat(s, "\\xFF", d, "é")', "cat(be(a, 2), cat(s, d))"],
    "rev": ["rev(s)", "rev(d)", 'rev(cat(d, "x"))'],
    "hex": ["hex(s)"],
    "sub": ["sub(s, 1)", "sub(s, -3, -1)", "sub(d, -4)", "sub(d, a, b)", "sub(s, a, b)"],
    "rpad": ['rpad(s, 8, "x")', 'rpad(d, 8, "0")', 'rpad(d, 8, "\\xFF")'],
    "replace": ['replace(s, "a", "aa", "aaa", "é")', "replace(d, s, d)", 'replace(s, "\\xC3", "")'],
    "revdomain": ["revdomain(s)", "revdomain(cut)"],
    "upper": ["upper(s)", "upper(hex(s))"],
    "bigmod": ["bigmod(s, 97)", "bigmod(md5(s), 2147483647) % 10"],
    "jlen": ["jlen(s)", "jlen(cut)"],
    "jrev": ["jrev(s)", "jrev(cut)"],
    "jhash": [
        "jhash(s)",
        "jhash(cut)",
        'jhash(cat(s, "\\xED\\xA0\\x80\\xED\\xB0x\\xF4\\x90\\xC0"))',
    ],
    "jsubhash": ["jsubhash(s, 1)", "jsubhash(s, 0, -2)", "jsubhash(s, a, b)"],
    "oldjhash": ["oldjhash(s)", "oldjhash(cut)", 'oldjhash(cat(s, "\\xED\\xA0\\x80\\xF0\\x9F"))'],
    "bhash": ["bhash(s)"],
    "xxh32": ["xxh32(s)", "xxh32(s, a)"],
    "xxh64": ["xxh64(s)", "xxh64(s, a)"],
    "xxh3": ["xxh3(s)", "xxh3(s, a)"],
    **{name: [f"{name}(s)"] for name in ["murmur32", "murmur128", "crc32", "fnv32", "fnv64"]},
    **{name: [f"{name}(s)"] for name in ["md5", "sha1", "sha256"]},
}
# These fail for some values, so each has a scheme of its own, and values for its one field.
FALLIBLE: dict[str, dict[str, list[str] | list[int]]] = {
    "/": {"MIN / a": [0, -1, 7]},
    "int": {
        "int(s)": ["+12", "-9223372036854775808", "9223372036854775808", "１２", " 1", "1_0", ""],
        "int(sub(d, 2, 6))": ["55", "1200345"],
    },
    "sbe": {"sbe(s)": ["", "é", "12345678", "123456789"]},
    "sortable": {"sortable(a, 1)": [127, 128, -128, -129], "sortable(a, 8)": [MAX, -MAX - 1, -1]},
    "unhex": {"unhex(s)": ["", "00Ff", "abc", "0 ", "+1", "１２"]},
    "uuidbytes": {
        "uuidbytes(s)": [
            "F81D4FAE-7DEC-11D0-A765-00A0C91E6BF6",
            "f81d4fa-e7dec-11d0-a765-00a0c91e6bf6",
            "f81d4fae7dec11d0a76500a0c91e6bf6",
        ]
    },
    "jsub": {"jsub(s, 1)": ["😀", "中😀x", ""], "jsub(s, -2, 3)": ["😀x", "ab😀", "a😀", "abcdef"]},
    "any": {"any(3) + any(2) * k": [10]},
}
GIVE_TEXT = """dec decf be base100 nanos invert optional asc_end desc_end fmt cat rev hex sub rpad
    replace revdomain upper jrev md5 sha1 sha256 sortable unhex uuidbytes jsub varint zigzag"""


def as_text(function: str, part: str) -> str:
    return part if function in GIVE_TEXT.split() else f"dec({part})"


def scheme_of(parts: list[str]) -> str:
    """With one let for each 20 parts, since a template has at most 64."""
    groups = [', " ", '.join(parts[at : at + 20]) for at in range(0, len(parts), 20)]
    lets = "".join(f"let part{i} = cat({group})\n" for i, group in enumerate(groups))
    key = " ".join(f"{{part{i}}}" for i in range(len(groups)))
    return f"zone America/New_York\n{FIELDS}let cut = sub(s, 0, -2)\n{lets}key {key}\n"


def design(key: str, *lines: str, zone: str = "UTC", first: str = "text") -> str:
    fields = f"field id {first}\nfield time time\nfield other text\nfield n int\n"
    return f"zone {zone}\n{fields}" + "".join(f"{line}\n" for line in lines) + f"key {key}\n"


def salted(salt: str, rest: str = "{id}\\x00{be(time,8)}", zone: str = "UTC") -> str:
    return design("{dec(salt,2)}" + rest, f"let salt = {salt}", zone=zone)


CLOCK = '{id}_{fmt(time,"yyyyMMddHHmmss")}'
NEW_YORK = "America/New_York"

# Keys whose scans take different paths in the code.
DESIGNS = {
    "DayInNewYork": salted('xxh32(cat(id, fmt(time, "yyyyMMdd"))) % 16', CLOCK, NEW_YORK),
    "DayInNuuk": salted('crc32(cat(id, fmt(time, "yyyyMMdd"))) % 16', CLOCK, "America/Nuuk"),
    "HourInLordHowe": salted('crc32(fmt(time, "yyyyMMddHH")) % 8', zone="Australia/Lord_Howe"),
    "Minute": salted('fnv32(cat(id, fmt(time, "HHmm"))) % 4', zone="+05:30"),
    "Week": salted("crc32(cat(id, dec(time / 604800000))) % 16", "{id}|{be(MAX - time,8)}"),
    "ShiftedDay": salted("(time + 28800000) / 86400000 % 8"),
    "LateEpoch": salted("floormod((time - 1000000000000) / 3600000, 8)"),
    "Millisecond": salted("xxh32(cat(id, dec(time))) % 6"),
    "OtherField": salted("abs32(jhash(other)) % 6"),
    "SignedOther": salted("murmur32(cat(other, id)) % 3", "{id}_{dec(time / 1000)}_{other}"),
    "TwoSalts": salted("crc32(id) % 4 * 4 + any(4)"),
    "Digest": design(
        "{salt}{id}~{invert(be(time / 1000,4))}",
        'let salt = sub(hex(md5(cat(id, fmt(time, "yyyy")))), 0, 2)',
    ),
    "DayThenId": design('{fmt(time,"yyyyMMdd")}{id}~{fmt(time,"HHmmssSSS")}', zone="+08:00"),
    "HourThenOffset": design("{be(id,8)}{be(time / 3600000 * 3600,4)}{other}", first="int"),
    "DayFirst": design('{id}_{fmt(time,"dd/MM/yy HH")}_{other}'),
    "ShortYear": design("{id}_{fmt(time,\"yyMMdd'~'HH'h'\")}~", zone="-03:30"),
    "DescendingDate": design('{id}_{dec(99999999 - int(fmt(time,"yyyyMMdd")))}_{dec(n)}'),
    "Reversed": design("{rev(id)}_{rev(dec(time))}", first="digits"),
    "ReversedDate": design('{id}_{rev(fmt(time,"yyyyMMdd"))}'),
    "Sortable": design("{sortable(id,8)}{hex(invert(sortable(time,8)))}", first="int"),
    "SignFlipped": design("{uuidbytes(id)}{be(time ^ MIN,8)}{other}", first="uuid"),
    "Wrapping": design("{id}\\xFF{be(time,4)}"),
    "Micros": design("{id}:{decf(time * 1000,18)}"),
    "HashLast": design("{id}:{be(time,8)}{be(crc32(dec(time)),2)}"),
    "Phoenix": design("{id}{asc_end(sortable(time,8))}{base100(time)}{asc_end(other)}{other}"),
    "TimeLast": design("{id}_{other}_{be(time,8)}"),
    "OnlySalt": salted('crc32(fmt(time, "yyyyMM")) % 8', "{id}_{other}"),
    "Varints": design("{varint(id)}{zigzag(time / 86400000)}{be(time,8)}", first="int"),
    "VarintTime": design("{varint(len(id))}{id}{hex(varint(time))}{other}"),
    "VarintSalt": design("{varint(salt)}{id}_{be(time,8)}", "let salt = crc32(other) % 130"),
    "TypedFirst": design("{id}{be(time,8)}", first="as int"),
}

NUMBER_FUNCTIONS = """N + N;N - N;N * N;N / 7;N % 11;N << N;N >> N;N >>> N;N & N;N ^ N;N | N;(N);(N)
    ;floormod(N, 5);i32(N);abs32(N);len(S);jlen(S);jhash(S);bhash(S);xxh32(S);xxh64(S, N);xxh3(S)
    ;murmur32(S);murmur128(S);crc32(S);fnv32(S);fnv64(S);bigmod(S, 1000);jsubhash(S, N);oldjhash(S)
    ;sbe(sub(S, 0, 8))"""
TEXT_FUNCTIONS = """dec(N);dec(N, 4);decf(N, 4);be(N, 2);sortable(N, 8);base100(N);invert(S);rev(S)
    ;cat(S, S);cat(S, S, S);hex(S);sub(S, N);sub(S, 1, -1);rpad(S, 6, "-");replace(S, S, S);jrev(S)
    ;upper(S);revdomain(S);md5(S);asc_end(S);desc_end(S, S);optional(S)"""
LEAVES = {
    "N": ["a", "b", "k", "t", "a", "k", "3", "-2", "0x7fffffff", "MAX", "40"],
    "S": ["s", "d", "s", "d", '"x"', '"é"', '"\\xFF\\x00"', '""', 'fmt(t, "yyMMddHH")'],
}
ZONES = ["UTC", "+08:00", "-09:30", NEW_YORK, "Australia/Lord_Howe", "Europe/London"]


def random_expression(chance: random.Random, kind: str, depth: int, lets: dict[str, str]) -> str:
    if depth == 0 or chance.random() < 0.1:
        return chance.choice(LEAVES[kind] + [name for name in lets if lets[name] == kind] * 3)
    form = chance.choice((NUMBER_FUNCTIONS if kind == "N" else TEXT_FUNCTIONS).split(";")).strip()
    return re.sub(r"\b[NS]\b", lambda m: random_expression(chance, m[0], depth - 1, lets), form)


def random_formulas(seed: int) -> str:
    """A key of any functions inside each other."""
    chance = random.Random(seed)
    lets: dict[str, str] = {}
    text = f"zone {chance.choice(ZONES)}\n{FIELDS}"
    for i, kind in enumerate(chance.choices("NS", k=3)):
        text += f"let v{i} = {random_expression(chance, kind, 2, lets)}\n"
        lets[f"v{i}"] = kind
    parts = [f"{{{random_expression(chance, 'S', 4, lets)}}}" for _ in range(4)]
    return text + "key {dec(k)}" + "/".join(parts) + "\n"


def random_design(seed: int) -> str:
    """A key as people design them."""
    chance = random.Random(seed)
    period = chance.choice(
        [*(f', fmt(time, "{p}")' for p in ["yyyy", "yyyyMM", "yyyyMMdd", "yyyyMMddHH"])]
        + ["", ", dec(time / 86400000)", ", other"]
    )
    function = chance.choice(["xxh32", "crc32", "murmur32", "jhash", "fnv64", "xxh3"])
    buckets = chance.randint(2, 12)
    salt = chance.choice(["floormod({}, {})", "abs32({}) % {}", "({} & MAX) % {}"])
    written = chance.choice(["dec({},2)", "be({},1)", "hex(be({},1))"])
    time = chance.choice(
        [f'fmt(time,"{p}")' for p in ["yyyyMMddHHmmss", "yyyy-MM-dd HH:mm:ss.SSS", "yyMMdd"]]
        + ["be(time,8)", "be(MAX - time,8)", "dec(time / 1000)", "dec(MAX - time)"]
        + ["invert(be(time / 1000,4))", "sortable(time,8)", "dec(time,13)"]
    )
    parts = [written.format("salt"), chance.choice(["id", "rev(id)", "hex(id)"]), time]
    parts += chance.sample(["other", "be(n,8)", "dec(n)"], chance.randint(0, 2))
    splits = f"{{{written.format('i')}}} for i in 1..{buckets}"
    return design(
        chance.choice(["_", "|", "\\x00", "~", ""]).join(f"{{{part}}}" for part in parts),
        f"let salt = {salt.format(f'{function}(cat(id{period}))', buckets)}",
        f"splits {chance.choice([splits, splits, 'hex 7', 'decimal 11', 'uniform 6'])}",
        zone=chance.choice(ZONES),
        first=chance.choice(["text", "digits", "phone(86)", "hex"]),
    )


# Names that the languages or the code itself use, and text that would end a literal or a comment.
AWKWARD = {
    "Keywords": """field class text
field time time
field lambda int
field from int 0..9
field key digits
field re text without "_\\x00"
field l int
field `主叫` text
field `被叫` text
field `order-id` hex
field order_id int
field `9*/` int
field _long int
let len = len(class)
let ZONE = 7
let Arrays = "\\xFF"
let first = lambda % ZONE
let prefix = crc32(class) % 3
let concat = cat(dec(first), Arrays)
let __name__ = dec(len + l + order_id + `9*/` + _long)
key {be(prefix,1)}{class}_{fmt(time,"yyyyMMdd")}{concat}{dec(from)}\
{key}{re}{`主叫`}{`被叫`}{`order-id`}{__name__}
splits {be(range,1)} for range in 1..2
""",
    "Literals": """# */ \\u000a \"\"\" type: ignore
field s text
let a = "\\x22\\x22\\x22 */ \\x5Cu000a \\x5C\\x5Cu0022 \\x0A\\x0D\\x00 \
''' $1 #1 %s {x} 😀 \\xE2\\x80\\xAE"
let b = "\\x5C"
let c = "\\x80\\xFF\\x22\\x5C\\x0A"
key */\\x5Cu000a\"\"\"#noqa # type: x{a}{s}{b}{c}\\x5Cu /** @deprecated \\x0Aimport os é
splits \\x22\\x5C{dec(9 - i)}\\xFF\\x0A for i in -3..12
""",
    "Nulls": """field name text(3) null
field time time
field day time null
field code digits null
field n int 1..9 null
field size as long null
let shown = fmt(day, "yyyyMMdd")
key {name}\\x00{optional(cat("c", code))}\\x00{optional(shown)}{optional(dec(i32(n)))}{size}
""",
    "Listed": "field s text\nkey {s}\nsplits at \\x00\\xFF a\\x22\\x5Cu000a é " + "z" * 90 + "\n",
    "Typed": "field a as short\nfield b as text(2)\nkey {a}{b}\n",
    "TypedDouble": "field a as double\nkey {a}\n",
    "TypedHex": "field a as hex\nkey {a}\n",
    "TypedUuid": "field a as uuid\nkey {a}\n",
    "Years": "field time time 2001..2286\nkey {dec(time / 1000)}{dec(time % 1000)}\n",
}
