"""`detect` on files of keys that an independent writer made."""

import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cli.formulas import Formula, any_call, any_formula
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
    result = detect(keys_of(CALLS.key))
    key, (phone, time) = check_on_fresh_calls(CALLS, result.out, tmp_path / "s")
    made = ask("key", "-s", tmp_path / "s", phone, f"{time:%Y-%m-%d %H:%M:%S}")
    assert made.column("key") == [key]
    assert "252 of 252 distinct inputs that the search did not see" in result.err
    assert "# Assumed: the zone" in result.out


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
    assert "scheme 1 of 2, 70% of 600 keys" in result.err
    assert "scheme 2 of 2, 30% of 600 keys" in result.err
    check_on_fresh_calls(CALLS, result.out, tmp_path / "s")
    check_on_fresh_calls(other, detect(keys, "--pick", "2").out, tmp_path / "s")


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
    assert "too thin" in result.err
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
