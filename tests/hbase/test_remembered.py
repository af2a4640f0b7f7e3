"""Tables whose salt was changed or added, and the schemes that are remembered for them."""

import random
import re
import zlib

import pytest

from tests.program import ask, run

PHONE = "13112341234"
CELLS = {b"f:dur": b"60"}
SCHEME = """field phone phone(86)
field time time
field dur int
let buckets = {buckets}
let salt = crc32(cat(phone, fmt(time, "yyyyMM"))) % buckets
key {front}{{phone}}_{{fmt(time,"yyyy-MM-dd HH:mm:ss")}}
column f:dur {{dec(dur)}}
duration dur
table {tables}
"""


def key(buckets, phone, time):
    """With 0 buckets, the key has no salt."""
    salt = f"{zlib.crc32((phone + time[:4] + time[5:7]).encode()) % buckets:02}_" if buckets else ""
    return f"{salt}{phone}_{time}".encode()


def scheme(buckets, tables="t_*"):
    return SCHEME.format(
        buckets=buckets or 1, front="{dec(salt,2)}_" if buckets else "", tables=tables
    )


def others(buckets, count, month):
    chance = random.Random(buckets)
    return {
        key(
            buckets,
            f"13{chance.randrange(10**9):09}",
            f"2019-{month:02}-{chance.randint(10, 28)} 10:00:00",
        ): CELLS
        for _ in range(count)
    }


DAYS = [f"2019-03-0{day} 08:00:00" for day in range(1, 9)]
CHANGES = {"salt added": (0, 16), "two writers": (5, 8), "doubled": (16, 32)}


@pytest.fixture(scope="module", params=CHANGES)
def changed(request, make_table):
    """One phone's March is under both schemes, day about. Its January is under the older."""
    old, new = CHANGES[request.param]
    phones = (str(int(PHONE) + i) for i in range(99))
    phone = next(p for p in phones if key(old, p, DAYS[0]) != key(new, p, DAYS[0]))
    march = [key((old, new)[i % 2], phone, day) for i, day in enumerate(DAYS)]
    rows = others(old, 400, 1) | others(new, 1600, 4) | dict.fromkeys(march, CELLS)
    rows[key(old, phone, "2019-01-15 08:00:00")] = CELLS
    return make_table(rows), old, new, phone, [k.decode() for k in march]


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "config/rowscope/schemes"
    path.mkdir(parents=True)
    return path


def test_a_partial_answer_is_never_silent(gateway, changed, tmp_path):
    table, _, new, phone, _ = changed
    (tmp_path / "new").write_text(scheme(new))
    for command in ("lookup", "lookup", "bill"):
        result = ask(
            command,
            "-c",
            gateway(),
            "-t",
            table,
            "-s",
            tmp_path / "new",
            phone,
            "2019-03",
            code=None,
        )
        assert result.code == 5 or "miss" in result.err, result.err


def test_why_finds_the_other_rows(gateway, changed, tmp_path):
    table, old, new, phone, _ = changed
    (tmp_path / "new").write_text(scheme(new))
    rows = ask("why", "-c", gateway(), "-t", table, "-s", tmp_path / "new", phone, "2019-03").rows
    (found,) = (row for row in rows if row["check"] == ("other-salt" if old else "no-salt"))
    assert found["level"] == "warn"
    assert found["text"].startswith("4 rows")
    assert not any("the scheme are right" in row["text"] for row in rows)


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "rpc"])
def test_reading_through_both(gateway, changed, folder, kind):
    table, old, new, phone, march = changed
    (folder / "old.scheme").write_text(scheme(old))
    (folder / "new.scheme").write_text(scheme(new, f"other {table}"))
    words = ["-c", gateway(kind), "-t", table]
    result = ask("lookup", *words, phone, "2019-03")
    assert result.column("key") == march
    assert "miss" not in result.err
    assert ask("bill", *words, phone, "2019-01..").column("calls") == [1, 8]
    assert ask("decode", *words, *march).column("salt_ok").count(False) == 0
    assert ask("lookup", *words, march[0]).column("key") == march[:1]
    everything = ask("lookup", *words, "2019", "--full-scan").column("key")
    assert len(everything) == len(set(everything)) == 2009


def test_describe_tells_of_both(gateway, changed, folder):
    table, old, new, *_ = changed
    words = ["describe", "-c", gateway(), "-t", table]
    assert re.search(r"explains only \d\d% of the sampled keys", run(*words).err)
    (folder / "old.scheme").write_text(scheme(old))
    (folder / "new.scheme").write_text(scheme(new))
    examples = {row["scheme"]: row["example"] for row in ask(*words).rows if row["kind"] == "key"}
    for name, buckets in {"old": old, "new": new}.items():
        assert examples[name] == key(buckets, *examples[name].split("_")[-2:]).decode()


def test_load_must_be_told_which_scheme_to_write(gateway, changed, folder):
    table, old, new, phone, _ = changed
    (folder / "old.scheme").write_text(scheme(old))
    (folder / "new.scheme").write_text(scheme(new))
    words = ["load", "-", "-c", gateway(), "-t", table, "--dry-run"]
    result = run(*words, stdin=f"{phone},2019-05-01 08:00:00,60".encode(), code=2)
    assert "several remembered schemes" in result.err


def test_detect_saves_what_lookups_then_use(gateway, changed, folder):
    table, _, _, phone, march = changed
    words = ["-c", gateway(), "-t", table]
    run("detect", *words, "--save")
    saved = {path: path.read_text() for path in folder.iterdir()}
    assert len(saved) == 2
    assert ask("lookup", *words, phone, "2019-03").column("key") == march

    edited = next(iter(saved))
    edited.write_text(saved[edited] + "# checked\n")
    assert "--force" in run("detect", *words, "--save", code=2).err
    assert edited.read_text().endswith("# checked\n")
    run("detect", *words, "--save", "--force")
    assert edited.read_text() == saved[edited]


def test_a_remembered_scheme_is_still_checked(gateway, folder):
    (folder / "wrong.scheme").write_text(scheme(7, "calls"))
    (folder / "broken.scheme").write_text("table calls\nkey {\n")
    result = ask("lookup", "-c", gateway(), "-t", "calls", PHONE, "2019-02")
    assert result.rows
    assert "does not fit what is remembered for it (wrong)" in result.err
    assert "broken.scheme:2" in result.err


def test_the_folders_and_their_order(folder, tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team/logs.scheme").write_text(scheme(5, "logs ns:logs_*"))
    (folder / "logs.scheme").write_text(scheme(8, "logs"))
    team = {"ROWSCOPE_SCHEMES": f":{tmp_path}/team"}
    for words in (["-s", "logs"], ["-t", "ns:logs_2019"]):
        assert ask("key", *words, PHONE, DAYS[0], **team).column("key") == [
            key(5, PHONE, DAYS[0]).decode()
        ]
    assert ask("key", "-s", "logs", PHONE, DAYS[0]).column("key") == [
        key(8, PHONE, DAYS[0]).decode()
    ]
    listed = {row["name"]: row["tables"] for row in ask("schemes", **team).rows}
    assert (listed["logs"], listed["calls"]) == ("logs ns:logs_*", None)
