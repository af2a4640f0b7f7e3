"""`scan --reverse` gives the rows of the forward scan, last first, though it reads in pieces."""

import random
import re
import signal

import pytest

from tests.hbase.cells import random_cells, stored
from tests.hbase.client import idl
from tests.hbase.test_exports import spawn
from tests.program import ask, printed, run, wait_until

KINDS = ["thrift1", "thrift2", "rpc"]
ROWS = 1200
# With this, every scan is read in pieces, also one that has a small limit or a low rate.
ANY_ROW = ["--filter", "RowFilter(!=,'binary:')"]


def random_key(chance):
    """Most keys crowd in a few places, and many are the start of another."""
    edges = bytes(chance.choices(b"\0\1\xfe\xff", k=chance.randint(1, 6)))
    number = b"%09d" % 2 ** chance.uniform(0, 29)
    return chance.choice([edges, b"n" + number, b"long" * 250 + number, chance.randbytes(5)])


@pytest.fixture(scope="module", params=[0, 7], ids=["one-region", "eight-regions"])
def table(request, client, make_versioned):
    """Large values make the pages short. A third of the rows are deleted, the highest too."""
    chance = random.Random(request.param)
    keys = sorted({random_key(chance) for _ in range(ROWS)})
    rows = {key: random_cells(chance) for key in keys}
    for key in chance.sample(keys, 12):
        rows[key][b"g:large", 1] = b"x" * 200_000
    name = make_versioned(rows, sorted(chance.sample(keys, request.param)))
    deleted = [*chance.sample(keys, len(keys) // 3), *keys[-40:]]
    client.call(
        "deleteMultiple", name.encode(), [idl().TDelete(key, timestamp=2**62) for key in deleted]
    )
    return name


def random_options(chance, kind):
    choices = [[], ["--keys-only"], ["--columns", "f1,g:a"], ["--column-prefix", "a"], ANY_ROW]
    choices.append(["--filter", "ColumnPrefixFilter('a') OR ColumnRangeFilter('b',true,'c',true)"])
    choices += [["--versions", "3"]] if kind != "thrift1" else []
    choices += [["--raw"]] if kind == "rpc" else []
    return chance.choice(choices)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 20), marks=pytest.mark.slow)])
def test_random_bounds_and_options(client, gateway, table, kind, seeds):
    keys = list(stored(client, table))
    for seed in seeds:
        chance = random.Random(f"{kind} {seed} {len(keys)}")
        low, high = sorted(chance.choice([chance.choice(keys), random_key(chance)]) for _ in "lh")
        words = ["scan", "-c", gateway(kind), "-t", table, "--full-scan"]
        words += ["--start", printed(low)] if chance.random() < 0.5 else []
        words += ["--stop", printed(high + b"\0")] if chance.random() < 0.5 else []
        words += random_options(chance, kind)
        backward = ask(*words, code=None).rows[::-1]
        assert ask(*words, "--reverse", code=0 if backward else 1).rows == backward, words
        limit = chance.choice([1, 5, 300])
        limited = ask(*words, "--reverse", "--limit", str(limit), code=0 if backward else 1)
        assert limited.rows == backward[:limit], words


@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_the_reversed_scanner_of_another_client(client, gateway, table, kind):
    expected = [
        (printed(key), len(cells)) for key, cells in client.scan(table, reversed=True).items()
    ]
    got = ask("scan", "-c", gateway(kind), "-t", table, "--full-scan", "--reverse").rows
    assert [(row["key"], len(row["cells"])) for row in got] == expected


def test_a_rate_makes_the_pieces_small(client, gateway, table):
    keys = [printed(key) for key in stored(client, table) if key.startswith(b"n")]
    words = ["scan", "-c", gateway(), "-t", table, "--prefix", "n", "--reverse", "--rate", "150"]
    assert ask(*words, *ANY_ROW).column("key") == keys[::-1]


@pytest.mark.parametrize("kind", KINDS)
def test_the_order_of_hbase_meta(gateway, kind):
    words = ["scan", "-c", gateway(kind), "-t", "hbase:meta", "--prefix", "calls,", "--keys-only"]
    keys = ask(*words).column("key")
    assert len(keys) == 300
    assert ask(*words, "--reverse").column("key") == keys[::-1]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_stopped_export_is_resumed(gateway, tmp_path, kind):
    words = ["scan", "-c", gateway(kind), "-t", "calls", "--full-scan"]
    path = tmp_path / "rows.jsonl"
    with spawn(*words, "--reverse", "-o", path, "--rate", "2600") as export:
        wait_until((tmp_path / "rows.jsonl.resume").exists)
        export.send_signal(signal.SIGINT)
    assert not path.exists()
    run(*words, "--reverse", "-o", path, "--resume")
    assert path.read_text().splitlines() == ask(*words).out.splitlines()[::-1]


def test_the_servers_read_little_more_than_is_shown(gateway):
    def rows_read(*more):
        words = ["scan", "-c", gateway("rpc"), "-t", "calls", "--stats", "-f", "csv", *more]
        return int(re.search(r"the servers read ([\d,]+)", run(*words).err)[1].replace(",", ""))

    assert rows_read("--reverse", "--limit", "5") == rows_read("--limit", "5")
    assert rows_read("--reverse", "--full-scan") < 1.05 * rows_read("--full-scan")
