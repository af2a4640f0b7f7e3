"""What `describe` says of tables that an independent client wrote."""

import hashlib
import ipaddress
import json
import random
import struct
import uuid
import zlib

import pytest

from tests.hbase.client import idl
from tests.hbase.direct import operator
from tests.program import ask, run, wait_until

MARCH = 1709251200  # 2024-03-01 UTC


def describe(gateway, table, *words, kind="thrift2"):
    """The lines of each kind."""
    lines = {"table": [], "family": [], "key": [], "column": []}
    for line in ask("describe", "-c", gateway(kind), "-t", table, *words).rows:
        lines[line.pop("kind")].append(line)
    return lines


def types(lines):
    return {line["column"]: line["type"] for line in lines["column"]}


def test_the_call_table(gateway):
    lines = describe(gateway, "calls")
    (table,) = lines["table"]
    assert 500 <= table.pop("sampled") <= 1000
    assert table == {
        "table": "calls",
        "regions": 300,
        "size": None,
        "size_is": None,
        "enabled": True,
        "writer": None,
    }
    assert lines["key"][0]["scheme"] == "calls"
    assert "{phone}" in lines["key"][0]["text"]
    assert types(lines) == {"f:dur": "text", "f:flag": "text", "f:peer": "text"}


def test_the_size_is_that_of_all_regions(cluster, gateway):
    where = ["-c", gateway(), "-t", "calls", "--metrics", cluster.metrics]

    def agree():
        total = sum(ask("regions", *where).column("size"))
        return 0 < total == ask("describe", *where).rows[0]["size"]

    # Two runs differ if only one of them gets the exact sizes from /jmx.
    wait_until(agree)


# For each column: how a value is made, and its type. Where that is in doubt, the bytes must stay.
BYTES = ("text", "hex")
COLUMNS = {
    "counter": (lambda r: struct.pack(">q", int(r.expovariate(0.01))), ["long"]),
    "balance": (lambda r: struct.pack(">i", r.randrange(-5000, 5000)), ["int"]),
    "port": (lambda r: struct.pack(">h", r.choice([22, 80, 443, 8080])), ["short"]),
    "latitude": (lambda r: struct.pack(">d", r.uniform(-90, 90)), ["double"]),
    "score": (lambda r: struct.pack(">f", r.random()), ["float"]),
    "active": (lambda r: r.choice([b"\x00", b"\xff"]), ["bool"]),
    "price": (lambda r: struct.pack(">ih", 2, r.randrange(200, 30000)), ["decimal"]),
    "updated": (lambda r: struct.pack(">q", MARCH * 1000 + r.randrange(10**9)), ["millis"]),
    "created_at": (lambda r: b"%d" % (MARCH + r.randrange(10**6)), ["seconds"]),
    "session": (lambda r: uuid.UUID(int=r.getrandbits(128), version=4).bytes, ["uuid"]),
    "tags": (lambda r: json.dumps([r.randrange(9)]).encode(), ["json"]),
    "body": (lambda r: zlib.compress(b'{"n": %d}' % r.randrange(999)), ["gzip:json"]),
    "word4": (lambda r: r.choice([b"open", b"shut", b"PAID", b"N/A!"]), ["text"]),
    "word8": (lambda r: r.choice([b"approved", b"rejected", b"20240301"]), ["text"]),
    "country": (lambda r: r.choice([b"DE", b"US", b"cn"]), ["text"]),
    "city": (lambda r: r.choice(["北京", "Köln", "서울"]).encode(), ["text"]),
    "account": (lambda r: b"%d" % r.randrange(10**9, 2 * 10**9), ["text"]),
    "phone": (lambda r: b"86%d" % r.randrange(13 * 10**9, 19 * 10**9), ["text"]),
    "md5": (lambda r: hashlib.md5(r.randbytes(4)).digest(), BYTES),
    "hash8": (lambda r: r.randbytes(8), BYTES),
    "crc": (lambda r: r.randbytes(4), BYTES),
    "blob": (lambda r: r.randbytes(r.randrange(2, 40)), BYTES),
    "ip": (
        lambda r: ipaddress.ip_address(f"192.168.{r.randrange(9)}.{r.randrange(99)}").packed,
        BYTES,
    ),
    "little_endian": (lambda r: struct.pack("<q", r.randrange(10**6)), BYTES),
    "small_little_endian": (lambda r: struct.pack("<i", r.randrange(20)), BYTES),
    "sign_flipped": (lambda r: struct.pack(">I", r.randrange(999) ^ 1 << 31), BYTES),
    "user_id": (lambda r: struct.pack(">q", MARCH - r.randrange(10**8)), ["long"]),
    "barcode": (lambda r: b"%d" % r.randrange(2 * 10**12, 204 * 10**10), ["text"]),
    "avro": (lambda r: b"\0\0\0\0\x07" + r.randbytes(2) + b"\x06abc", BYTES),
    "gbk": (lambda r: r.choice(["北京", "上海", "广州", "深圳"]).encode("gbk"), BYTES),
    "utf16": (lambda r: r.choice(["open", "shut", "paid"]).encode("utf-16-be"), BYTES),
    "mixed": (lambda r: r.choice([b"12", struct.pack(">q", r.randrange(99))]), BYTES),
}


@pytest.mark.parametrize("count", [12, 600])
def test_types_are_right_or_stay_bytes(gateway, make_table, count):
    chance = random.Random(count)
    rows = {
        b"r%04d" % i: {b"f:" + name.encode(): make(chance) for name, (make, _) in COLUMNS.items()}
        for i in range(count)
    }
    found = types(describe(gateway, make_table(rows)))
    assert {
        n: found[f"f:{n}"] for n, (_, right) in COLUMNS.items() if found[f"f:{n}"] not in right
    } == {}


def test_families_shares_and_qualifiers_that_are_data(gateway, make_table):
    rows = {}
    for i in range(400):
        cells = {b"a:name": b"n%d" % i, b"a:item_%d" % (i * 7): struct.pack(">i", i)}
        cells |= {b"a:note": b"x"} if i % 4 == 0 else {}
        cells |= {b"b:" + struct.pack(">H", i * 5 + n): struct.pack(">d", n / 4) for n in range(5)}
        rows[b"%03d" % i] = cells
    table = make_table(
        rows,
        [b"100", b"200"],
        families="a b",
        maxVersions=3,
        timeToLive=86400,
        compressionType=idl().TCompressionAlgorithm.GZ,
        dataBlockEncoding=idl().TDataBlockEncoding.FAST_DIFF,
    )
    lines = describe(gateway, table)
    settings = {"versions": 3, "ttl": 86400, "compression": "GZ", "bloom": "ROW"}
    assert lines["family"] == [{"family": n, **settings, "encoding": "FAST_DIFF"} for n in "ab"]
    assert types(lines) == {"a:item_*": "int", "a:name": "text", "a:note": "text", "b:*": "double"}
    assert [round(line["share"], 2) for line in lines["column"]] == [1, 1, 0.25, 1]
    assert lines["key"][0]["example"].encode() in rows
    older = describe(gateway, table, kind="thrift1")
    assert older["family"][0] == {"family": "a", **settings, "encoding": None}
    assert types(older) == types(lines)
    assert (
        "3 versions, TTL 1 day, compression GZ" in run("describe", "-c", gateway(), "-t", table).out
    )


def test_a_column_that_only_the_last_regions_have(gateway, make_table):
    rows = {b"%04d" % i: {b"f:old" if i < 4500 else b"f:new": b"x"} for i in range(5000)}
    table = make_table(rows, [b"%04d" % i for i in range(500, 5000, 500)])
    assert list(types(describe(gateway, table))) == ["f:new", "f:old"]


def test_giant_rows_and_cells_do_not_hide_other_columns(gateway, client, make_table):
    table = make_table({}, families="a b")
    wide = {b"a:%06d" % i: b"x" for i in range(30000)} | {b"b:after_wide": b"y"}
    huge = {b"a:blob": random.Random(1).randbytes(5 << 20), b"b:after_huge": b"y"}
    for key, cells in {b"1": wide, b"2": huge, b"3": {b"b:last": b"z"}}.items():
        client.put(table, [(key, cells)])
    lines = describe(gateway, table)
    assert {"b:after_wide", "b:after_huge"} < set(types(lines))
    assert len(lines["column"]) <= 5
    assert max(len(str(line["example"])) for line in lines["column"]) <= 203


def test_an_empty_and_a_disabled_table(gateway, client, make_table):
    table = make_table({}, [b"m"])
    for enabled, note in ((True, "has no rows"), (False, "is disabled")):
        if not enabled:
            client.disable(table)
        result = ask("describe", "-c", gateway(), "-t", table)
        assert result.column("kind") == ["table", "family"]
        assert [result.rows[0][n] for n in ("regions", "enabled", "sampled")] == [2, enabled, 0]
        assert note in result.err
    assert "is disabled" in run("detect", "-c", gateway(), "-t", table, code=3).err


def test_a_mask_hides_the_examples(gateway, make_table):
    cells = {b"f:n": struct.pack(">q", 13112341234), b"f:long": b"x" * 194 + b" 13112341234"}
    table = make_table({b"13112341234": cells})
    for form in ("table", "jsonl"):
        assert "1311" not in run("describe", "-c", gateway(), "-t", table, "--mask", "-f", form).out


def test_an_unassigned_region_is_named_and_the_rest_is_sampled(cluster, gateway, make_table):
    """The time-out is longer than a run may take, so no command waits for the region."""
    rows = {
        b"%d_user%03d" % (n, i): {b"f:in%d" % n: b"x", b"f:all": b"x"}
        for n in range(3)
        for i in range(100)
    }
    tables = {kind: make_table(rows, [b"1", b"2"]) for kind in ("thrift1", "thrift2", "rpc")}
    with operator(cluster) as operate:
        for down, table in enumerate(tables.values()):
            operate(f"unassign {table} {down}")
    for down, (kind, table) in enumerate(tables.items()):
        where = ["-c", gateway(kind), "-t", table, "--timeout", "600"]
        name = ask("regions", *where, code=None).rows[down]["name"]
        described = ask("describe", *where, code=4)
        columns = {row["column"] for row in described.rows if row["kind"] == "column"}
        assert columns == {"f:all", "f:in0", "f:in1", "f:in2"} - {f"f:in{down}"}
        for result in (described, ask("detect", *where, code=4), ask("review", *where, code=3)):
            assert f"the region {name} of {table}" in result.err
