/* The Python helpers for keys and split keys. */
#include "keys/code/helpers.h"

/* clang-format off */
const Definition PYTHON_KEY_HELPERS[] = {
    {"_require",
     "def _require(condition: bool, problem: str) -> None:\n"
     "    if not condition:\n"
     "        raise ValueError(problem)\n"},
    {"_check_number",
     "def _check_number(\n"
     "    name: str, value: int, least: int = MIN_LONG, most: int = MAX_LONG\n"
     ") -> None:\n"
     "    if type(value) is not int or not least <= value <= most:\n"
     "        raise ValueError(f\"{name} must be an int from {least} to {most}, not {value!r}\")\n"},
    {"_check_form",
     "def _check_form(name: str, value: str, form: re.Pattern[str]) -> None:\n"
     "    if not isinstance(value, str) or not form.fullmatch(value):\n"
     "        raise ValueError(f\"{name} must be a str that matches {form.pattern}\")\n"},
    {"_check_text",
     "def _check_text(name: str, value: str) -> None:\n"
     "    if not isinstance(value, str) or re.search(\"[\\ud800-\\udfff]\", value):\n"
     "        raise ValueError(f\"{name} must be a str of valid Unicode\")\n"},
    {"_check_length",
     "def _check_length(name: str, value: bytes, length: int) -> None:\n"
     "    if len(value) != length:\n"
     "        raise ValueError(f\"{name} must have {length} bytes\")\n"},
    {"_check_without",
     "def _check_without(name: str, value: bytes, forbidden: bytes) -> None:\n"
     "    if any(byte in forbidden for byte in value):\n"
     "        raise ValueError(f\"{name} cannot hold any of {forbidden!r}\")\n"},
    {"_check_key",
     "def _check_key(row_key: bytes) -> bytes:\n"
     "    _require(len(row_key) < 2**15, \"the key is longer than HBase allows\")\n"
     "    return row_key\n"},
    {"_long",
     "def _long(number: int) -> int:\n"
     "    \"\"\"Wraps as Java's long does.\"\"\"\n"
     "    return (number + 2**63) % 2**64 - 2**63\n"},
    {"_int",
     "def _int(number: int) -> int:\n"
     "    \"\"\"Wraps as Java's int does.\"\"\"\n"
     "    return (number + 2**31) % 2**32 - 2**31\n"},
    {"_abs_int",
     "def _abs_int(number: int) -> int:\n"
     "    \"\"\"As Java's Math.abs, which leaves Integer.MIN_VALUE negative.\"\"\"\n"
     "    return _int(abs(_int(number)))\n"},
    {"_divide",
     "def _divide(a: int, b: int) -> int:\n"
     "    \"\"\"Rounds towards zero, as Java does.\"\"\"\n"
     "    return _long((a - _remainder(a, b)) // b)\n"},
    {"_remainder",
     "def _remainder(a: int, b: int) -> int:\n"
     "    \"\"\"With the sign of `a`, as in Java.\"\"\"\n"
     "    return a % abs(b) if a >= 0 else -(-a % abs(b))\n"},
    {"_shift_left",
     "def _shift_left(number: int, distance: int) -> int:\n"
     "    return _long(number << distance % 64)\n"},
    {"_shift_right",
     "def _shift_right(number: int, distance: int) -> int:\n"
     "    return number >> distance % 64\n"},
    {"_shift_unsigned",
     "def _shift_unsigned(number: int, distance: int) -> int:\n"
     "    \"\"\"Java's >>>.\"\"\"\n"
     "    return _long(number % 2**64 >> distance % 64)\n"},
    {"_clock",
     "def _clock(time: int) -> datetime.datetime:\n"
     "    epoch = datetime.datetime.fromtimestamp(0, datetime.timezone.utc)\n"
     "    try:\n"
     "        clock = (epoch + datetime.timedelta(milliseconds=time)).astimezone(ZONE)\n"
     "    except OverflowError as error:\n"
     "        raise ValueError(f\"the time {time} is not a date\") from error\n"
     "    _check_number(\"the year\", clock.year, FIRST_YEAR, LAST_YEAR)\n"
     "    return clock\n"},
    {"_format_millis",
     "def _format_millis(time: int, pattern: str) -> str:\n"
     "    \"\"\"As strftime, but %f stands for the milliseconds.\"\"\"\n"
     "    parts = [part.replace(\"%f\", f\"{time % 1000:03d}\") for part in pattern.split(\"%%\")]\n"
     "    return _clock(time).strftime(\"%%\".join(parts))\n"},
    {"_sign_and_digits",
     "def _sign_and_digits(number: int, digits: int) -> str:\n"
     "    \"\"\"Padded with zeros to this number of digits, after any sign.\"\"\"\n"
     "    return str(number).zfill(digits + 1 if number < 0 else digits)\n"},
    {"_parse_long",
     "def _parse_long(text: str) -> int:\n"
     "    _require(bool(re.fullmatch(\"[-+]?[0-9]+\", text)), \"a text is not a decimal number\")\n"
     "    _check_number(\"a decimal number\", int(text))\n"
     "    return int(text)\n"},
    {"_big_endian",
     "def _big_endian(number: int, width: int) -> bytes:\n"
     "    \"\"\"The low bytes of the number.\"\"\"\n"
     "    return number.to_bytes(8, \"big\", signed=True)[-width:]\n"},
    {"_sortable",
     "def _sortable(number: int, width: int) -> bytes:\n"
     "    \"\"\"With the sign bit flipped, so that negative numbers sort first.\"\"\"\n"
     "    return (_fitting(number, width) + (1 << 8 * width - 1)).to_bytes(width, \"big\")\n"},
    {"_signed_bytes",
     "def _signed_bytes(number: str, width: int) -> bytes:\n"
     "    return _big_endian(_fitting(_parse_long(number), width), width)\n"},
    {"_double_bytes",
     "def _double_bytes(text: str) -> bytes:\n"
     "    is_decimal = bool(re.fullmatch(\"[-+]?[0-9.]+([eE][-+]?[0-9]+)?\", text))\n"
     "    _require(is_decimal, \"a text is not a decimal number\")\n"
     "    number = float(text)\n"
     "    is_lost = math.isinf(number) or (number == 0 and re.match(\"[-+0.]*[1-9]\", text))\n"
     "    _require(not is_lost, \"a number is too large or too small for a double\")\n"
     "    return struct.pack(\">d\", number)\n"},
    {"_fitting",
     "def _fitting(number: int, width: int) -> int:\n"
     "    half = 1 << 8 * width - 1\n"
     "    _check_number(f\"a number of {width} bytes\", number, -half, half - 1)\n"
     "    return number\n"},
    {"_read_signed",
     "def _read_signed(data: bytes) -> int:\n"
     "    _require(len(data) <= 8, \"a number has more than 8 bytes\")\n"
     "    return int.from_bytes(data, \"big\", signed=True)\n"},
    {"_base100",
     "def _base100(number: int) -> bytes:\n"
     "    \"\"\"As Phoenix's DECIMAL: an exponent, and then digits in base 100.\"\"\"\n"
     "    if number == 0:\n"
     "        return b\"\\x80\"\n"
     "    count = (len(str(abs(number))) + 1) // 2\n"
     "    places = reversed(range(count))\n"
     "    digits = bytes(abs(number) // 100**place % 100 for place in places).rstrip(b\"\\0\")\n"
     "    if number < 0:\n"
     "        return bytes([0x3F - count, *(101 - digit for digit in digits), 102])\n"
     "    return bytes([0xC0 + count, *(digit + 1 for digit in digits)])\n"},
    {"_varint",
     "def _varint(number: int) -> bytes:\n"
     "    \"\"\"As protobuf's int64 and uint64: seven bits in each byte, the lowest first.\"\"\"\n"
     "    rest = number % 2**64\n"
     "    data = bytearray()\n"
     "    while rest > 0x7F:\n"
     "        data.append(rest & 0x7F | 0x80)\n"
     "        rest >>= 7\n"
     "    return bytes([*data, rest])\n"},
    {"_zigzag",
     "def _zigzag(number: int) -> bytes:\n"
     "    \"\"\"As protobuf's sint64, which writes 0, -1, 1, -2 as 0, 1, 2, 3.\"\"\"\n"
     "    return _varint(number << 1 ^ number >> 63)\n"},
    {"_invert",
     "def _invert(data: bytes) -> bytes:\n"
     "    return bytes(byte ^ 0xFF for byte in data)\n"},
    {"_ascending_end",
     "def _ascending_end(*later: bytes) -> bytes:\n"
     "    \"\"\"A zero byte, unless all the later parts are NULL.\"\"\"\n"
     "    return b\"\\0\" if any(later) else b\"\"\n"},
    {"_descending_end",
     "def _descending_end(part: bytes, *later: bytes) -> bytes:\n"
     "    return b\"\\xff\" if part else _ascending_end(*later)\n"},
    {"_unhex",
     "def _unhex(text: str) -> bytes:\n"
     "    is_hex = bool(re.fullmatch(\"([0-9a-fA-F]{2})*\", text))\n"
     "    _require(is_hex, \"a text is not pairs of hex digits\")\n"
     "    return bytes.fromhex(text)\n"},
    {"_uuid_bytes",
     "def _uuid_bytes(text: str) -> bytes:\n"
     "    is_hex = bool(re.fullmatch(\"-*([0-9a-fA-F]{2}-*){16}\", text))\n"
     "    _require(is_hex and len(text) == 36, \"a text is not a UUID\")\n"
     "    return bytes.fromhex(text.replace(\"-\", \"\"))\n"},
    {"_strict_uuid_bytes",
     "def _strict_uuid_bytes(text: str) -> bytes:\n"
     "    _require(bool(re.fullmatch(\".{8}(-.{4}){3}-.{12}\", text)), \"a text is not a UUID\")\n"
     "    return _uuid_bytes(text)\n"},
    {"_replace",
     "def _replace(data: bytes, old: bytes, new: bytes) -> bytes:\n"
     "    return data.replace(old, new) if old else data\n"},
    {"_decode",
     "def _decode(data: bytes) -> str:\n"
     "    \"\"\"Reads UTF-8 as Java does, which makes one U+FFFD of a surrogate.\"\"\"\n"
     "    marked = re.sub(b\"\\xed[\\xa0-\\xbf][\\x80-\\xbf]?\", b\"\\xff\", data)\n"
     "    return marked.decode(errors=\"replace\")\n"},
    {"_decode_byte_by_byte",
     "def _decode_byte_by_byte(data: bytes) -> str:\n"
     "    \"\"\"Reads UTF-8, with one U+FFFD for each byte that is not valid.\"\"\"\n"
     "    return re.sub(\"[\\udc80-\\udcff]\", \"\\ufffd\", data.decode(errors=\"surrogateescape\"))\n"},
    {"_chars",
     "def _chars(text: str) -> tuple[int, ...]:\n"
     "    \"\"\"The chars of a Java string, which are UTF-16.\"\"\"\n"
     "    data = text.encode(\"utf-16-be\")\n"
     "    return struct.unpack(f\">{len(data) // 2}H\", data)\n"},
    {"_from_chars",
     "def _from_chars(chars: tuple[int, ...]) -> str:\n"
     "    \"\"\"Raises an error if a character is cut in two.\"\"\"\n"
     "    return struct.pack(f\">{len(chars)}H\", *chars).decode(\"utf-16-be\")\n"},
    {"_hash_code",
     "def _hash_code(items: tuple[int, ...], result: int = 0) -> int:\n"
     "    \"\"\"As Java's String.hashCode.\"\"\"\n"
     "    for item in items:\n"
     "        result = _int(31 * result + item)\n"
     "    return result\n"},
    {"_array_hash_code",
     "def _array_hash_code(data: bytes) -> int:\n"
     "    \"\"\"As Java's Arrays.hashCode, whose bytes are signed.\"\"\"\n"
     "    return _hash_code(struct.unpack(f\"{len(data)}b\", data), 1)\n"},
    {"_xxh32",
     "def _xxh32(data: bytes, seed: int) -> int:\n"
     "    return xxhash.xxh32_intdigest(data, seed % 2**32)\n"},
    {"_xxh64",
     "def _xxh64(data: bytes, seed: int) -> int:\n"
     "    return _long(xxhash.xxh64_intdigest(data, seed % 2**64))\n"},
    {"_xxh3",
     "def _xxh3(data: bytes, seed: int) -> int:\n"
     "    return _long(xxhash.xxh3_64_intdigest(data, seed % 2**64))\n"},
    {"_fnv32",
     "def _fnv32(data: bytes) -> int:\n"
     "    \"\"\"FNV-1a, unsigned.\"\"\"\n"
     "    result = 0x811C9DC5\n"
     "    for byte in data:\n"
     "        result = (result ^ byte) * 0x01000193 % 2**32\n"
     "    return result\n"},
    {"_fnv64",
     "def _fnv64(data: bytes) -> int:\n"
     "    \"\"\"FNV-1a, signed.\"\"\"\n"
     "    result = 0xCBF29CE484222325\n"
     "    for byte in data:\n"
     "        result = (result ^ byte) * 0x100000001B3 % 2**64\n"
     "    return _long(result)\n"},
    {"_text_splits",
     "def _text_splits(regions: int, count: int, form: bytes) -> list[bytes]:\n"
     "    \"\"\"As HBase's HexStringSplit and DecimalStringSplit.\"\"\"\n"
     "    return [form % (count // regions * i) for i in range(1, regions)]\n"},
    {"_uniform_splits",
     "def _uniform_splits(regions: int) -> list[bytes]:\n"
     "    \"\"\"As HBase's UniformSplit.\"\"\"\n"
     "    return [(2**64 // regions * i).to_bytes(8, \"big\") for i in range(1, regions)]\n"},
    {0},
};
/* clang-format on */
