"""`copy --to-scheme`: new keys, rows that would meet, and the repair of wrong salts."""

import pytest

from tests.hbase import events
from tests.hbase.cells import count_cells, put_cells, stored
from tests.hbase.client import as_bytes
from tests.hbase.events import BY_TIME, FIELDS, SALTED, START, by_time, salted, scheme_file
from tests.program import ask, printed, run

ALL = ["--full-scan", "--write"]
EVENTS = events.generate(1200)
OLD, NEW = events.both_tables(EVENTS)


def counts(result):
    (row,) = result.rows
    assert row["read"] == row["written"] + row["unchanged"] + row["rejected"] + row["failed"]
    return row["written"], row["unchanged"], row["rejected"]


@pytest.fixture(scope="module")
def original(make_versioned):
    return make_versioned(OLD, [by_time(EVENTS[500])])


@pytest.mark.parametrize("kind", ["rpc", "thrift2"])
def test_every_cell_gets_the_new_key(client, gateway, original, new_name, tmp_path, kind):
    words = ["-c", gateway(kind), "-t", original, "--to-table", new_name, *ALL]
    for _ in range(2):
        copied = ask("copy", *words, *events.to_salted(tmp_path))
        assert counts(copied) == (len(OLD), 0, 0)
        assert copied.column("cells") == [count_cells(OLD)]
        assert stored(client, new_name) == NEW
    regions = client.call("getAllRegionLocations", new_name.encode())
    assert sorted(as_bytes(r.regionInfo.startKey) for r in regions) == [b"", b"\1", b"\2", b"\3"]


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        (FIELDS + "key {device}\n", "time would be lost"),
        ("field time time\nkey {be(time,8)}\n", "device would be lost"),
        (FIELDS + "key {md5(device)}{be(time,8)}\n", "device would be lost"),
        (FIELDS + "key {device}\ncolumn f:{dec(time)} x\n", "time would be lost"),
        (FIELDS + "key {device}_{dec(time / 1000)}\n", "its time could not be read back in full"),
        (FIELDS + "field site text\nkey {site}_{device}_{dec(time)}\n", "needs the field site"),
        ("field device int\nfield time time\nkey {dec(device)}_{dec(time)}\n", "but an int in"),
    ],
)
def test_a_key_that_loses_a_field_is_refused(
    client, gateway, original, new_name, tmp_path, scheme, cause
):
    old, new = scheme_file(tmp_path, "old", BY_TIME), scheme_file(tmp_path, "new", scheme)
    words = ["-c", gateway(), "-t", original, "-s", old, "--to-table", new_name, "--to-scheme", new]
    assert cause in run("copy", *words, *ALL, code=2).err
    assert not client.exists(new_name)


def test_fields_move_between_the_key_and_the_cells(
    client, gateway, make_versioned, new_name, tmp_path
):
    """The site comes from a cell, even at the end of a wide row. The device leaves the key."""
    rows = {by_time(e): {(b"g:site", 7): b"s%d" % (n % 3)} for n, e in enumerate(EVENTS[:50])}
    rows[by_time(EVENTS[3])] |= {(b"f:%05d" % n, 7): b"" for n in range(5500)}
    table = make_versioned(
        rows | {by_time(EVENTS[60]): {(b"f:a", 1): b""}, b"marker": {(b"f:", 1): b""}}
    )
    site = "field site text\ncolumn g:site {site}\n"
    old = scheme_file(tmp_path, "old", BY_TIME + site)
    new = scheme_file(
        tmp_path, "new", FIELDS + site + "key {site}_{dec(time)}\ncolumn k:d {device}\n"
    )
    words = [
        "-c",
        gateway("rpc"),
        "-t",
        table,
        "-s",
        old,
        "--to-table",
        new_name,
        "--to-scheme",
        new,
    ]
    rejects = tmp_path / "rejects"
    copied = ask("copy", *words, *ALL, "--rejects", rejects, code=4)
    assert counts(copied) == (50, 0, 2)
    assert rejects.read_text().split() == [by_time(EVENTS[60]).decode(), "marker"]
    assert rejects.stat().st_mode & 0o777 == 0o600
    assert "'marker' is not copied: its key does not have the layout" in copied.err
    wanted = {
        b"s%d_%d" % (n % 3, e[1]): rows[by_time(e)] | {(b"k:d", 7): e[0].encode()}
        for n, e in enumerate(EVENTS[:50])
    }
    assert stored(client, new_name) == wanted
    assert "name a new one" in run("copy", *words, *ALL, "--rejects", rejects, code=2).err

    # A later change to one cell still finds its row, whose key needs an older cell.
    put_cells(client, table, {by_time(EVENTS[4]): {(b"f:new", START): b"1"}})
    assert counts(ask("copy", *words, *ALL, "--written", "2023..")) == (1, 1, 0)
    assert stored(client, new_name)[b"s1_%d" % EVENTS[4][1]][b"f:new", START] == b"1"
    differences = ask("diff", *words, "--full-scan", code=1).rows
    assert [(row["kind"], row["key"], row["to_key"]) for row in differences] == [
        ("missing", key, None) for key in rejects.read_text().split()
    ]


def test_rows_are_never_merged(client, gateway, make_versioned, tmp_path):
    """Not in one run, in a second one, or in runs over separate ranges."""
    rows = {
        by_time((device, START + n)): {(b"f:" + device.encode(), n): b"1"}
        for n in range(40)
        for device in ("a", "b")[: 1 + n % 2]
    }
    old = scheme_file(tmp_path, "old", BY_TIME)
    new = scheme_file(tmp_path, "new", FIELDS + "key {dec(time)}\ncolumn f:device {device}\n")
    words = ["-c", gateway(), "-t", make_versioned(rows), "-s", old, "--to-scheme", new, *ALL]
    wanted = {b"%d" % (START + n): {(b"f:a", n): b"1", (b"f:device", n): b"a"} for n in range(40)}
    target = make_versioned({})
    for expected in ((40, 0, 20), (0, 40, 20)):
        assert counts(ask("copy", *words, "--to-table", target, code=4)) == expected
        assert stored(client, target) == wanted
    one = by_time(("b", START + 1)).decode()
    late = ask("copy", *words, "--to-table", target, "--prefix", one, code=4)
    assert counts(late) == (0, 0, 1)
    assert f"'{one}' is not copied: another row already has its new key" in late.err
    assert stored(client, target) == wanted


def test_keys_that_join_alike_are_not_merged(client, gateway, make_versioned, new_name, tmp_path):
    rows = {key: {(b"f:" + key, 1): b""} for key in (b"x|y_z", b"x_y|z", b"p|q_r", b"m|n")}
    fields = 'field a text without "|"\nfield b text without "|"\n'
    old = scheme_file(tmp_path, "old", fields + "key {a}|{b}\n")
    new = scheme_file(tmp_path, "new", fields + "key {a}_{b}\n")
    words = ["-c", gateway(), "-t", make_versioned(rows), "-s", old, "--to-scheme", new]
    assert counts(ask("copy", *words, "--to-table", new_name, *ALL, code=4)) == (3, 0, 1)
    found = stored(client, new_name)
    assert sorted(found) == [b"m_n", b"p_q_r", b"x_y_z"]
    assert all(cells in rows.values() for cells in found.values())


def test_repair_in_place(cluster, client, gateway, make_versioned, tmp_path):
    odd = [(name, START) for name in ("it's", 'a"b', "#{exit}", "é\\", "#$0 #@a")]
    right = {event: NEW[salted(event)] for event in EVENTS[:300]}
    wrong = {event: {(b"f:a", 5): b"old", (b"f:a", 9): event[0].encode()} for event in odd}
    wrong |= {event: NEW[salted(event)] for event in EVENTS[300:500]}
    wrong[EVENTS[500]] = {(b"g:%05d" % n, 7): b"" for n in range(3500)}
    taken, twice = EVENTS[0], EVENTS[501]
    losers = {
        salted(taken, 1): {(b"f:other", 3): b"1"},
        max(salted(twice, 1), salted(twice, 2)): {(b"f:a", 2): b"second"},
    }
    rows = {salted(e): cells for e, cells in right.items()} | losers
    rows |= {salted(e, 1): cells for e, cells in wrong.items()}
    rows[min(salted(twice, 1), salted(twice, 2))] = wrong[twice] = {(b"f:a", 1): b"first"}
    table = make_versioned(rows, [b"\2"])
    scheme = scheme_file(tmp_path, "salted", SALTED)
    words = ["-c", gateway("rpc"), "-t", table, "-s", scheme, "--to-scheme", scheme, "--full-scan"]
    repaired = {salted(event): cells for event, cells in wrong.items()}
    assert len(ask("diff", *words, code=1).rows) == len(wrong) + len(losers)

    script = tmp_path / "deletes.rb"
    run("copy", *words, "--dry-run", "--deletes", script, code=4)
    assert script.read_text() == ""
    for written in (len(wrong), 0):
        copied = ask("copy", *words, "--write", "--deletes", script, code=4)
        assert counts(copied)[::2] == (written, len(losers))
        assert stored(client, table) == rows | repaired
        assert len(script.read_text().splitlines()) == len(wrong)
    assert script.stat().st_mode & 0o777 == 0o600

    late = {salted(odd[0], 1): {(b"f:late", 10): b"1"}}
    put_cells(client, table, late)
    cluster.shell(script.read_text())
    kept = {salted(event): cells for event, cells in right.items()}
    assert stored(client, table) == kept | repaired | losers | late
    assert ask("diff", *words, code=1).column("key") == [*map(printed, sorted(losers | late))]


def test_keys_that_a_second_run_would_move_again(client, gateway, make_versioned, tmp_path):
    rows = {b"1_2": {(b"f:a", 1): b""}}
    table = make_versioned(rows)
    old = scheme_file(tmp_path, "old", "field a digits\nfield b digits\nkey {a}_{b}\n")
    new = scheme_file(tmp_path, "new", "field a digits\nfield b digits\nkey {b}_{a}\n")
    refused = run("copy", "-c", gateway(), "-t", table, "-s", old, "--to-scheme", new, *ALL, code=4)
    assert "also fits the old scheme" in refused.err
    assert stored(client, table) == rows


def test_a_scheme_that_does_not_fit(client, gateway, original, new_name):
    words = ["-c", gateway(), "-t", original, "-s", "calls", "--to-scheme", "calls-day"]
    assert "does not fit" in run("copy", *words, "--to-table", new_name, *ALL, code=5).err
    assert not client.exists(new_name)


def test_set_is_for_the_old_scheme(client, gateway, make_versioned, new_name, tmp_path):
    text = SALTED.replace("let salt", "let n = 4\nlet salt").replace("% 4", "% n")
    old = scheme_file(tmp_path, "old", BY_TIME + "let n = 1\n")
    words = ["-c", gateway(), "-t", make_versioned(OLD), "-s", old, "--set", "n=2", *ALL]
    run("copy", *words, "--to-table", new_name, "--to-scheme", scheme_file(tmp_path, "new", text))
    assert stored(client, new_name) == NEW
