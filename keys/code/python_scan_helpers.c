/* The Python helpers for scans and for the check of the file. */
#include "keys/code/helpers.h"

/* clang-format off */
const Definition PYTHON_SCAN_HELPERS[] = {
    {"_Piece",
     "class _Piece(NamedTuple):\n"
     "    \"\"\"A range of keys that all begin with the prefix.\"\"\"\n"
     "\n"
     "    prefix: bytes\n"
     "    start: bytes\n"
     "    stop: bytes\n"},
    {"_all_under",
     "def _all_under(prefix: bytes, end: bytes) -> _Piece:\n"
     "    return _Piece(prefix, prefix, _stop_after(prefix, end))\n"},
    {"_between",
     "def _between(prefix: bytes, low: bytes, high: bytes, end: bytes) -> _Piece:\n"
     "    return _Piece(prefix, prefix + low, _stop_after(prefix + high, end))\n"},
    {"_between_times",
     "def _between_times(\n"
     "    prefix: bytes, low: bytes, high: bytes, width: int, end: bytes\n"
     ") -> _Piece:\n"
     "    \"\"\"As _between, with only the first bytes of two formatted times.\"\"\"\n"
     "    if width < len(high):\n"
     "        end = b\"|\" if high[width] < ord(\"|\") else b\"\"\n"
     "    return _between(prefix, low[:width], high[:width], end)\n"},
    {"_stop_after",
     "def _stop_after(last: bytes, end: bytes) -> bytes:\n"
     "    \"\"\"\n"
     "    A stop key for the keys that begin with `last`. `end` sorts after all that can\n"
     "    follow in them. If it is empty, the last byte is raised instead.\n"
     "    \"\"\"\n"
     "    if end and last:\n"
     "        return last + end\n"
     "    kept = last.rstrip(b\"\\xff\")\n"
     "    return kept[:-1] + bytes([kept[-1] + 1]) if kept else b\"\"\n"},
    {"_merge",
     "def _merge(pieces: list[_Piece]) -> list[tuple[bytes, bytes]]:\n"
     "    \"\"\"Joins the pieces that share a prefix or overlap.\"\"\"\n"
     "    merged: list[_Piece] = []\n"
     "    for piece in sorted(pieces, key=lambda piece: piece.start):\n"
     "        if not merged or not (\n"
     "            piece.prefix == merged[-1].prefix\n"
     "            or _is_before(piece.start, merged[-1].stop)\n"
     "        ):\n"
     "            merged.append(piece)\n"
     "        elif not piece.stop or not _is_before(piece.stop, merged[-1].stop):\n"
     "            merged[-1] = merged[-1]._replace(stop=piece.stop)\n"
     "    _require(len(merged) <= 4096, \"the range needs too many scans; ask for parts of it\")\n"
     "    return [(piece.start, piece.stop) for piece in merged]\n"},
    {"_is_before",
     "def _is_before(row_key: bytes, stop: bytes) -> bool:\n"
     "    return not stop or row_key < stop\n"},
    {"_cut_into_periods",
     "def _cut_into_periods(\n"
     "    first: int, last: int, end_of: Callable[[int], int]\n"
     ") -> list[tuple[int, int]]:\n"
     "    \"\"\"The first and last time of each period with one salt; none if too many.\"\"\"\n"
     "    periods: list[tuple[int, int]] = []\n"
     "    while first <= last:\n"
     "        end = max(first, min(end_of(first), last))\n"
     "        if len(periods) == 1 and (last - first) // (end - first + 1) > 10_000:\n"
     "            return []\n"
     "        periods.append((first, end))\n"
     "        first = end + 1\n"
     "    return periods\n"},
    {"_check_not_repeated",
     "def _check_not_repeated(name: str, time: int) -> None:\n"
     "    \"\"\"Keys hold local time, which is ambiguous when the clocks go back.\"\"\"\n"
     "    clocks = [_clock(time - 1), _clock(time)]\n"
     "    if all(c.utcoffset() != c.replace(fold=1 - c.fold).utcoffset() for c in clocks):\n"
     "        raise ValueError(f\"{name} is inside the hour that repeats when clocks go back\")\n"},
    {"_end_of_period",
     "def _end_of_period(time: int, length: int, offset: int) -> int:\n"
     "    return time - (time + offset) % length + length - 1\n"},
    {"_end_of_year",
     "def _end_of_year(time: int) -> int:\n"
     "    return _last_before(datetime.datetime(_clock(time).year + 1, 1, 1))\n"},
    {"_end_of_month",
     "def _end_of_month(time: int) -> int:\n"
     "    clock = _clock(time)\n"
     "    year, month = divmod(clock.year * 12 + clock.month, 12)\n"
     "    return _last_before(datetime.datetime(year, month + 1, 1))\n"},
    {"_end_of_day",
     "def _end_of_day(time: int) -> int:\n"
     "    start = datetime.datetime.combine(_clock(time).date(), datetime.time())\n"
     "    return _last_before(start + datetime.timedelta(days=1))\n"},
    {"_end_of_hour",
     "def _end_of_hour(time: int) -> int:\n"
     "    start = _clock(time).replace(minute=0, second=0, microsecond=0, tzinfo=None)\n"
     "    return _last_before(start + datetime.timedelta(hours=1))\n"},
    {"_last_before",
     "def _last_before(following: datetime.datetime) -> int:\n"
     "    \"\"\"The last instant whose local time is before this one.\"\"\"\n"
     "    before = following - datetime.timedelta(seconds=1)\n"
     "    second = max(before.replace(tzinfo=ZONE, fold=n).timestamp() for n in (0, 1))\n"
     "    time = int(second) * 1000 + 999\n"
     "    while _clock(time).replace(tzinfo=None) >= following:  # the clock skipped it\n"
     "        time -= 1000\n"
     "    return time\n"},
    {"_needed_width",
     "def _needed_width(first: int, last: int, layout: str) -> int:\n"
     "    \"\"\"How many bytes of a formatted time the bounds need: for whole days, no hours.\"\"\"\n"
     "    start, end = _parts_at(first), _parts_at(last)\n"
     "    is_last_day = (_clock(last) + datetime.timedelta(days=1)).day == 1\n"
     "    least = [1, 1, 1, 0, 0, 0, 0]\n"
     "    greatest = [9999, 12, end[2] if is_last_day else 31, 23, 59, 59, 999]\n"
     "    width = 0\n"
     "    for part in re.finditer(\"y+|M+|d+|H+|m+|s+|S+\", layout):\n"
     "        unit = \"yMdHmsS\".index(part[0][0])\n"
     "        if not width or start[unit] != least[unit] or end[unit] != greatest[unit]:\n"
     "            width = part.end()\n"
     "    return width\n"},
    {"_keeps_order",
     "def _keeps_order(first: int, last: int, layout: str) -> bool:\n"
     "    \"\"\"Whether the parts that change come from the largest down, with no gap.\"\"\"\n"
     "    start, end = _parts_at(first), _parts_at(last)\n"
     "    expected = next((unit for unit in range(7) if start[unit] != end[unit]), 7)\n"
     "    for part in re.findall(\"y+|M+|d+|H+|m+|s+|S+\", layout):\n"
     "        unit = \"yMdHmsS\".index(part[0])\n"
     "        if unit > expected or (part == \"yy\" and start[0] // 100 != end[0] // 100):\n"
     "            return False\n"
     "        if unit == expected:\n"
     "            expected += 1\n"
     "    return True\n"},
    {"_parts_at",
     "def _parts_at(time: int) -> list[int]:\n"
     "    \"\"\"From the year to the millisecond.\"\"\"\n"
     "    return [*_clock(time).timetuple()[:6], time % 1000]\n"},
    {"_check",
     "def _check(actual: str, expected: str) -> None:\n"
     "    if actual != expected:\n"
     "        raise AssertionError(f\"this gives {actual}, but rowscope {expected}\")\n"},
    {"_printable",
     "def _printable(row_key: bytes) -> str:\n"
     "    \"\"\"As HBase prints a key.\"\"\"\n"
     "    return \"\".join(\n"
     "        chr(byte) if 32 <= byte < 127 and byte != ord(\"\\\\\") else f\"\\\\x{byte:02X}\"\n"
     "        for byte in row_key\n"
     "    )\n"},
    {"_summary",
     "def _summary(keys: list[bytes]) -> str:\n"
     "    checksum = zlib.crc32(b\"\".join(keys))\n"
     "    ends = _printable(keys[0]) + \" to \" + _printable(keys[-1])\n"
     "    return f\"{len(keys)} keys, CRC {checksum}: {ends}\"\n"},
    {"_bounds_of",
     "def _bounds_of(pairs: list[tuple[bytes, bytes]]) -> list[bytes]:\n"
     "    return [bound for pair in pairs for bound in pair]\n"},
    {0},
};
/* clang-format on */
