"""`detect` on files of keys that an independent writer made."""

import hashlib
import random
import re
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cli.formulas import Formula, any_call, any_formula
from tests.designs.judge import listed
from tests.designs.parts import Chance, array_hash, be, millis, string_hash
from tests.program import ask, printed, run

CALLS = Formula("joined", "phone", "%Y%m", "jhash", "mask", 300, "03d", "text")


def keys_of(write, count=300, seed=1):
    chance = random.Random(seed)
    return [printed(write(*any_call(chance))) for _ in range(count)]


def detect(keys, *more, code=0):
    return run("detect", "--keys", "-", *more, stdin="\n".join(keys).encode(), code=code)


def check_on_fresh_calls(formula, scheme, path):
    """Other phones, in other years than the sample had."""
    path.write_text(scheme)
    chance = random.Random(-7)
    calls = [any_call(chance, range(2022, 2031)) for _ in range(40)]
    keys = [printed(formula.key(*call)) for call in calls]
    rows = run("decode", "-f", "jsonl", "-s", path, "--", *keys, code=None).rows
    assert [(r["fields"]["phone"], r["fields"]["time"], r["salt_ok"]) for r in rows] == [
        (phone, f"{time:%Y-%m-%d %H:%M:%S}", True) for phone, time in calls
    ], (formula, scheme)
    return keys[0], calls[0]


@pytest.mark.parametrize("first", range(0, 200, 20))
def test_any_formula_is_found(tmp_path, first):
    def check(seed):
        formula = any_formula(random.Random(seed))
        result = detect(keys_of(formula.key, seed=seed), code=None)
        assert result.code == 0, (formula, result.err)
        check_on_fresh_calls(formula, result.out, tmp_path / f"{seed}.scheme")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(check, range(first, first + 20)))


def test_a_long_file_is_sampled_to_its_end():
    ids = (b"%d" % number for number in range(10**7, 10**7 + 2_600_000))
    keys = [
        f"{zlib.crc32(id_) % (16 if line < 2_000_000 else 11):02d}_{id_.decode()}"
        for line, id_ in enumerate(ids)
    ]
    assert re.findall(r"the salt is crc32\S+ % (\d+)", detect(keys).err) == ["16", "11"]


@pytest.mark.parametrize("seed", range(12))
def test_a_random_salt_is_never_explained(tmp_path, seed):
    chance = random.Random(seed)
    buckets = [2, 3, 6, 16, 100, 300][seed % 6]
    keys = keys_of(
        lambda *call: CALLS.write(chance.randrange(buckets), *call), [40, 3000][seed // 6], seed
    )
    result = detect(keys, code=1)
    assert "may be random" in result.err
    (tmp_path / "any.scheme").write_text(result.out)
    _, phone, time = keys[0].split("_")
    assert keys[0] in ask("key", "-s", tmp_path / "any.scheme", phone, time).column("key")


def test_the_scheme_makes_keys_and_states_its_evidence(tmp_path):
    result = detect(keys_of(CALLS.key), "--verbose")
    key, (phone, time) = check_on_fresh_calls(CALLS, result.out, tmp_path / "s")
    made = ask("key", "-s", tmp_path / "s", phone, f"{time:%Y-%m-%d %H:%M:%S}")
    assert made.column("key") == [key]
    assert "252 of 252 different inputs that were not used to find it" in result.err
    assert "# Assumed: dates are typed and shown in this time zone" in result.out


def test_the_month_is_found_in_a_table_of_one_month(tmp_path):
    keys = keys_of(lambda phone, time: CALLS.key(phone, time.replace(2019, 3, 1 + time.day % 28)))
    check_on_fresh_calls(CALLS, detect(keys).out, tmp_path / "s")


def test_a_digest_prefix():
    def write(phone, time):
        return f"{hashlib.md5(phone.encode()).hexdigest()[:4]}-{phone}-{time:%Y%m%d}".encode()

    assert "salt = sub(hex(md5(phone)), 0, 4)" in detect(keys_of(write)).out


@pytest.mark.parametrize(
    ("table", "key"),
    [("events", "{id}_{dec(MAX - time)}_{dec(n1)}"), ("calls_by_peer", "peer_{phone}")],
)
def test_keys_with_no_salt(table, key):
    assert f"key    {key}\n" in run("detect", "-c", "demo", "-t", table).out


def test_two_schemes(tmp_path):
    other = Formula("added", "phone", "%Y%m", "jhash", "plain", 299, "03d", "text")
    keys = keys_of(CALLS.key, 420) + keys_of(other.key, 180, seed=2)
    result = detect(keys)
    assert "scheme 1 of 2. It fits 70% of 600 keys" in result.err
    assert "scheme 2 of 2. It fits 30% of 600 keys" in result.err
    check_on_fresh_calls(CALLS, result.out, tmp_path / "s")
    check_on_fresh_calls(other, detect(keys, "--pick", "2").out, tmp_path / "s")


@pytest.mark.parametrize(
    "salt_of",
    [
        lambda user, event: (string_hash(user) * 37 + string_hash(event)) % 16,
        lambda user, event: string_hash(f"{user}#{event}") % 8,
        lambda user, _: sum(user.encode()) % 4,
    ],
)
def test_a_related_hash_that_fits_some_keys_is_no_scheme(salt_of):
    chance = Chance(1)
    rows = [(chance.name(), chance.event(), millis(chance.time())) for _ in range(500)]
    keys = [f"{salt_of(user, event):02d}_{user}_{event}_{time}" for user, event, time in rows]
    result = detect(keys, code=1)
    assert "no formula was found for its salt. This fits 100% of 500 keys" in result.err
    assert "let    salt = any(" in result.out


def found(keys, pick=1, code=0):
    return detect(keys, "-f", "jsonl", "--pick", str(pick), code=code).rows[0]


def fields_in(row):
    return [line for line in row["text"].splitlines() if line.startswith("field")]


def text_key(chance, buckets):
    user, time = f"u{chance.randrange(10**5)}", millis(chance.time())
    salt = f"{abs(string_hash(user)) % buckets:02d}_" if buckets else ""
    return f"{salt}{user}_{time}".encode()


def unpadded_key(chance, buckets):
    user, time = chance.randrange(10**6), millis(chance.time())
    return f"{f'{user % buckets}|' if buckets else ''}{user}|{time}".encode()


def call_key(chance, buckets):
    phone, time = f"13{chance.randrange(10**9):09d}", chance.time(1000)
    salt = f"{abs(string_hash(phone)) % buckets:02d}_" if buckets else ""
    return f"{salt}{phone}_{time:%Y-%m-%d %H:%M:%S}".encode()


def binary_key(chance, buckets):
    rest = be(chance.randrange(10**6)) + be(millis(chance.time()))
    return (be(abs(array_hash(rest)) % buckets, 1) if buckets else b"") + rest


def name_key(chance, buckets):
    name = chance.name().encode()
    salt = be(abs(array_hash(name)) % buckets, 1) if buckets else b""
    return salt + name + be(millis(chance.time()))


@pytest.mark.parametrize(
    ("write", "old", "new", "share"),
    [
        (text_key, 16, 32, 0.5),
        (text_key, 16, 32, 0.05),
        (binary_key, 16, 32, 0.9),
        (unpadded_key, 8, 16, 0.3),
        (text_key, 5, 8, 0.4),
        (name_key, 2, 4, 0.3),
        (text_key, None, 16, 0.4),
        (text_key, None, 16, 0.06),
        (unpadded_key, None, 10, 0.85),
        (call_key, None, 16, 0.2),
        (binary_key, None, 16, 0.3),
        (name_key, None, 8, 0.6),
    ],
)
def test_a_changed_salt_gives_two_schemes(write, old, new, share):
    chance = Chance(1)
    keys = [listed(write(chance, old if i < share * 600 else new)) for i in range(600)]
    rows = [found(keys, pick) for pick in (1, 2)]
    shares = {row["salt"] and int(row["salt"].split()[-1]): row["share"] for row in rows}
    assert shares == pytest.approx({old: share, new: 1 - share}, abs=0.06)
    assert sum(shares.values()) == pytest.approx(1, abs=0.003)
    assert fields_in(rows[0]) == fields_in(rows[1])


def test_a_binary_salt_a_phone_and_a_date_with_no_separators(tmp_path):
    class Joined(Formula):
        def write(self, salt, phone, time):
            return bytes([salt]) + f"{phone}{time:%Y%m%d%H%M%S}".encode()

    formula = Joined("joined", "phone", "%Y%m", "jhash", "mask", 100, "byte", "text")
    scheme = detect(keys_of(formula.key)).out
    assert 'key    {be(salt,1)}{phone}{fmt(time,"yyyyMMddHHmmss")}' in scheme
    check_on_fresh_calls(formula, scheme, tmp_path / "s")


def test_a_formula_that_few_inputs_fit_is_only_a_guess():
    chance = Chance(1)
    names = [chance.name(7) for _ in range(300)]
    keys = [f"{abs(string_hash(name)) % 4}_{name}_{chance.randrange(10**6)}" for name in names]
    result = detect(keys, code=1)
    assert "only 7 different inputs" in result.err
    assert "salt = any(4)" in result.out


def test_offsets_in_the_names_of_cells(tmp_path):
    table = ["-c", "demo:shop", "-t", "temperatures"]
    (tmp_path / "s").write_text(run("detect", *table).out)
    (hour,) = ask("scan", *table, "--limit", "1").rows
    rows = ask("lookup", *table, "-s", tmp_path / "s", "101", "2024-03-01 00").rows
    assert [name for row in rows for name in row["cells"]] == list(hour["cells"])
    assert len({row["fields"]["time"] for row in rows}) == len(hour["cells"]) > 1
    (typed,) = ask("scan", *table, "--limit", "1", "--as", "t=float").rows
    assert [row["fields"]["value"] for row in rows] == list(typed["values"].values())


def test_a_value_that_the_detected_type_rules_out_is_refused(tmp_path):
    (tmp_path / "s").write_text(
        "field id uuid\nfield name text\nkey {uuidbytes(id)}\ncolumn p:name {name}"
    )
    table = ["-c", "demo:shop", "-t", "products", "-s", tmp_path / "s"]
    typed = str(Chance(1).uuid()).replace("-", "_")
    assert "cannot hold '_'" in run("lookup", *table, typed, code=2).err
    (tmp_path / "rows").write_text(f"id,name\n{Chance(2).uuid()},a\n{typed},b\n")
    loaded = run("load", "--dry-run", *table, tmp_path / "rows", code=4)
    assert "byte 9 of it is not allowed" in loaded.err


def test_stray_keys_are_counted():
    result = detect([*keys_of(CALLS.key), "test", "row1", "zz_top", r"\x00\x01"])
    assert result.err.startswith("rowscope: the salt is (jhash(")
    assert "4 of the 304 sampled keys fit no scheme" in result.err


@pytest.mark.parametrize(
    "keys",
    [
        [],
        keys_of(CALLS.key, 12),
        [f"176_13112341234_2019-02-13 12:{m:02d}:{s:02d}" for m in range(9) for s in range(60)],
    ],
)
def test_thin_evidence_gives_no_scheme(keys):
    result = detect(keys, code=1)
    assert re.search("cannot be found from only|all begin alike", result.err)
    assert result.out == ""


def as_shell_output(keys, width):
    lines = ["hbase:001:0> scan 'calls', {LIMIT => 300}", "ROW" + " " * width + "COLUMN+CELL"]
    for key in keys:
        for column in ("f:dur", "f:peer"):
            cell = f"column={column}, timestamp=2019-02-13T12:12:12.123, value=568"
            lines.append(f" {key[:width]:<{width}} {cell[:50]}")
            lines.append(f" {key[width:]:<{width}} {cell[50:]}")
    return [*lines, "300 row(s)", "Took 0.4210 seconds", "hbase:002:0> "]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda keys: ["\ufeffkey\r", *(f"{key}\r" for key in keys), "\r"],
        lambda keys: [f'"{key}"' for key in keys],
        lambda keys: [f"  {key} \n" for key in keys + keys],
        lambda keys: as_shell_output(keys, 40),
        lambda keys: as_shell_output(keys, 20),
    ],
)
def test_key_files_as_people_make_them(rewrite):
    keys = keys_of(CALLS.key)
    first, rest = detect(rewrite(keys)).out.split("\n", 1)
    assert "100% of 300 keys" in first
    assert rest == detect(keys).out.split("\n", 1)[1]
