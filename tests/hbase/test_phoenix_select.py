"""Phoenix itself as the judge: rowscope gives the rows that its SELECT gives."""

import random
import time
from dataclasses import dataclass, replace

import pytest

from tests.hbase.client import Client
from tests.hbase.guarded import USER, GuardedCluster
from tests.hbase.phoenix.client import Phoenix, own_phoenix
from tests.hbase.phoenix.compare import SIGNS, as_found, as_selected, check_lookups
from tests.hbase.phoenix.tables import EXTREMES, KINDS, Table
from tests.hbase.relay import Relay
from tests.program import ask, run, wait_until

pytestmark = pytest.mark.hbase

HOUR = 3_600_000
WAYS = ["thrift1", "thrift2", "rpc"]


@dataclass
class Judge:
    phoenix: Phoenix
    cluster: GuardedCluster
    is_reader: bool = False  # rowscope has only READ, and so cannot read a table's descriptor

    @property
    def client(self):
        return Client(self.cluster.gateway("thrift2"))

    def sql(self, *statements):
        return [self.phoenix.run(statement) for statement in statements][-1]

    def target(self, name, way="thrift2"):
        if self.is_reader or way == "rpc":
            return ["-c", self.cluster.target(way), "-t", name]
        gateway = {"thrift1": "thrift1-compact", "thrift2": "thrift2"}[way]
        return ["-c", f"127.0.0.1:{self.cluster.gateway(gateway)}", "-t", name]

    def agrees(self, table, select, *query, way="thrift2"):
        """On a query in `lookup` and `count`; with none, on all rows in `scan` and `count`."""
        rows = self.sql(select)
        words = [*self.target(table.name, way), *query, "--full-scan"]
        command = ["lookup"] if query else ["scan", "--decode"]
        found = ask(*command, *words, code=0 if rows else 1)
        assert as_found(table, found.column("fields")) == as_selected(table, rows), select
        assert ask("count", *words, code=0 if rows else 1).column("rows") == [len(rows)]
        return found

    def shows_every_cell(self, name):
        result = run("scan", "--decode", *self.target(name), "--full-scan", "-f", "csv")
        assert "not shown" not in result.err
        assert "warning" not in result.err


@pytest.fixture(scope="module")
def judge():
    with own_phoenix(kind=GuardedCluster) as (phoenix, cluster):
        phoenix.run(f"GRANT 'R' TO '{USER}'")
        yield Judge(phoenix, cluster)


@pytest.fixture
def reader(judge, monkeypatch):
    monkeypatch.setenv("HADOOP_USER_NAME", USER)
    return replace(judge, is_reader=True)


@pytest.fixture(params=["judge", "reader"])
def anyone(request):
    return request.getfixturevalue(request.param)


def table_of(name, columns, key_length=1):
    """`columns` is such as "K VARCHAR, D DATE"."""
    return Table(name, [tuple(column.split()) for column in columns.split(", ")], key_length)


def test_rows_expire(anyone, start):
    table = table_of("SHORT_LIVED", "K VARCHAR, V VARCHAR")
    anyone.sql(
        "CREATE TABLE IF NOT EXISTS SHORT_LIVED (K VARCHAR NOT NULL PRIMARY KEY, V VARCHAR) TTL=1",
        "UPSERT INTO SHORT_LIVED VALUES ('a', 'gone')",
    )
    wait_until(lambda: not anyone.sql("SELECT * FROM SHORT_LIVED"))
    target = anyone.target(table.name)
    assert ask("scan", *target, "--full-scan").column("key") == ["a"]
    for way in WAYS:
        found = anyone.agrees(table, "SELECT * FROM SHORT_LIVED WHERE K = 'a'", "a", way=way)
        assert "1 expired row" in found.err
        assert "unknown" not in found.err
    anyone.agrees(table, "SELECT * FROM SHORT_LIVED")
    assert ("ttl", "warn") in [(f["check"], f["level"]) for f in ask("why", *target, "a").rows]
    for way in WAYS:
        described = ask("describe", *anyone.target(table.name, way))
        assert "has expired" in described.err
        assert "gone" not in described.out
        assert ("settings are unknown" in described.err) == anyone.is_reader
        ui = start(*anyone.target(table.name, way), size=(140, 40)).see("scheme phoenix")
        ui.send("K=a\r").see("No rows", "1 expired row")
        assert "gone" not in ui.text


def test_old_cells_live_as_long_as_their_row_is_written(anyone):
    """A cell expires only if its row was once not written for a whole TTL."""
    name = "AGED" + "_FOR_READER" * anyone.is_reader
    table = table_of(name, "K VARCHAR, A VARCHAR, B VARCHAR")
    anyone.sql(
        f"CREATE TABLE {name} (K VARCHAR NOT NULL PRIMARY KEY, Z.A VARCHAR, B VARCHAR)"
        " TTL=36000, COLUMN_ENCODED_BYTES=0 SPLIT ON ('k13', 'k27')"
    )
    chance, client, now = random.Random(4), anyone.client, int(time.time() * 1000)
    for number in range(40):
        for hours in sorted(chance.sample([1, 8, 15, 22, 29], chance.randint(1, 4)), reverse=True):
            cells = {chance.choice([b"Z:A", b"0:B"]): b"%d" % hours, b"Z:_0": b"x"}
            client.put(name, [(b"k%02d" % number, cells)], now - hours * HOUR)
    stored, select = client.scan(name), f"SELECT * FROM {name} ORDER BY K"
    live = anyone.sql(select)
    assert 0 < len(live) < len(stored)
    assert any(b is None and b"0:B" in stored[k.encode()] for k, _, b in live)
    assert any(int(b or 0) > 10 for _, _, b in live)

    keys = [key for key, _, _ in live]
    with_b = [key for key, _, b in live if b]
    for way in WAYS:
        found = anyone.agrees(table, select, way=way)
        assert "the TTL of 36000 s" in found.err
        assert "warning" not in found.err
        scan = ["scan", "--decode", *anyone.target(name, way), "--full-scan"]
        assert ask(*scan, "--keys-only").column("key") == keys
        assert ask(*scan, "--reverse").column("key") == keys[::-1]
        for only_b in (["--columns", "0:B"], ["--filter", "QualifierFilter(=, 'binary:B')"]):
            rows = ask(*scan, *only_b).column("fields")
            assert [row["K"] for row in rows if row["B"]] == with_b
    # Phoenix's own WHERE tests the expired cells too, and then shows them as NULL.
    check_lookups(anyone.target(name), table, live, conditions=[[(2, ">=", "2")]])
    scan = ["scan", "--decode", *anyone.target(name)]
    assert ask(*scan, "--limit", str(len(keys) - 1)).column("key") == keys[:-1]
    anyone.sql(f"ALTER TABLE {name} SET TTL=360000")
    assert len(anyone.agrees(table, select).rows) == len(stored)


def test_a_row_that_changes_while_a_reader_finds_the_ttl(reader):
    reader.sql("CREATE TABLE BUSY (K VARCHAR PRIMARY KEY) TTL=36000, COLUMN_ENCODED_BYTES=0")
    client, now = reader.client, int(time.time() * 1000)

    def read(key, code, *changes, command=None):
        """The row is 11 hours old, and changes just before the first question about the TTL."""
        reader.sql("DELETE FROM BUSY")
        client.put("BUSY", [(key.encode(), {b"0:_0": b"x"})], now - 11 * HOUR)
        with Relay(reader.cluster.target("thrift1")) as relay:

            def change_first(request):
                if b"_EmptyCFName" in request and relay.count(b"_EmptyCFName") == 1:
                    reader.sql(*changes)
                return request

            relay.rewrite = change_first
            words = [command] if command else ["lookup", key]
            return run(*words, "-c", relay.address, "-t", "BUSY", code=code).err

    write, delete = "UPSERT INTO BUSY VALUES ('{}')", "DELETE FROM BUSY"
    assert "the TTL of 36000 s" in read("a", 1, write.format("a"))
    reader.sql(f"ALTER TABLE BUSY SET TTL={2**31 - 1}")
    assert "warning" not in read("b", 0, write.format("b"))
    assert "expired" not in read("c", 0, delete, write.format("c"))
    assert "did not report the table's TTL" in read("d", 4, delete)
    assert "did not report the table's TTL" in read("e", 4, delete, command="describe")


def test_a_reader_repairs_no_row_of_an_index(reader):
    reader.sql(
        "CREATE TABLE INDEXED (K VARCHAR PRIMARY KEY, V VARCHAR) TTL=36000",
        "CREATE INDEX INDEXED_V ON INDEXED (V)",
        "UPSERT INTO INDEXED VALUES ('a', 'new')",
    )
    client, now = reader.client, int(time.time() * 1000)
    [[marker]] = client.scan("INDEXED_V").values()
    client.put("INDEXED_V", [(b"expired\0b", {marker: b"\1"})], now - 11 * HOUR)
    index = table_of("INDEXED_V", "V VARCHAR, K VARCHAR", 2)
    for way in WAYS:
        assert len(reader.agrees(index, "SELECT * FROM INDEXED_V", way=way).rows) == 1

    client.put("INDEXED_V", [(b"doubtful\0c", {marker: b"\2"})], now - 9 * HOUR)
    client.put("INDEXED_V", [(b"new\0a", {marker: b"\2"})])
    stored = client.scan("INDEXED_V")
    for way in WAYS:
        for value in ("doubtful", "new"):
            result = run("lookup", *reader.target("INDEXED_V", way), f"V={value}", code=4)
            assert "not verified" in result.err
    assert client.scan("INDEXED_V") == stored


@pytest.mark.parametrize("options", ["", "SALT_BUCKETS=3"])
def test_a_local_index_adds_no_rows(judge, start, options):
    name = "WITH_INDEX" + "_SALTED" * bool(options)
    table = table_of(name, "A BIGINT, B VARCHAR, CITY VARCHAR", 2)
    judge.sql(
        f"CREATE TABLE {name} (A BIGINT NOT NULL, B VARCHAR NOT NULL, CITY VARCHAR"
        f" CONSTRAINT PK PRIMARY KEY (A, B)) {options}",
        f"CREATE LOCAL INDEX {name}_CITY ON {name} (CITY)",
        *(f"UPSERT INTO {name} VALUES ({n}, 'b{n}', 'c{n % 3}')" for n in range(1, 80)),
    )
    assert len(judge.client.scan(name)) == 2 * 79
    for way in WAYS:
        found = judge.agrees(table, f"SELECT * FROM {name} WHERE A < 3", "A<3", way=way)
        assert "warning" not in found.err
        judge.agrees(table, f"SELECT * FROM {name}", way=way)
    judge.shows_every_cell(name)
    described = ask("describe", *judge.target(name))
    assert described.rows[0]["writer"] == "phoenix"
    assert "L#0:" not in described.out
    ui = start(*judge.target(name), size=(140, 40)).see("scheme phoenix")
    ui.send("A=1..2\r").see("2 rows, complete")


def test_the_last_and_the_first_dates(judge, start):
    table = table_of("STILL_VALID", "K VARCHAR, VALID_TO DATE, SINCE DATE", 2)
    days = ["0001-01-01", "1500-01-01", "1582-10-04", "1969-12-31", "2021-12-31", "9999-12-31"]
    judge.sql(
        "CREATE TABLE STILL_VALID (K VARCHAR NOT NULL, VALID_TO DATE NOT NULL, SINCE DATE"
        " CONSTRAINT PK PRIMARY KEY (K, VALID_TO))",
        *(f"UPSERT INTO STILL_VALID VALUES ('k', TO_DATE('{d}'), TO_DATE('{d}'))" for d in days),
    )
    target = judge.target(table.name)
    found = ask("lookup", *target, "k").column("fields")
    assert [(row["VALID_TO"], row["SINCE"]) for row in found] == [
        (f"{d} 00:00:00",) * 2 for d in days
    ]
    for column in ("VALID_TO", "SINCE"):
        for query, where in [
            (">2021", ">= TO_DATE('2022-01-01')"),
            ("<1970", "< TO_DATE('1970-01-01')"),
            ("=9999-12-31", "= TO_DATE('9999-12-31')"),
            ("=1500", "= TO_DATE('1500-01-01')"),
        ]:
            select = f"SELECT * FROM STILL_VALID WHERE {column} {where}"
            assert judge.agrees(table, select, "K=k", column + query).rows
    ui = start(*target, size=(140, 40)).see("scheme phoenix")
    ui.send("K=k VALID_TO>2021\r").see("1 row, complete", "9999-12-31 00:00:00")

    last = f"CAST({2**63 - 1} AS DATE)"
    judge.sql(f"UPSERT INTO STILL_VALID VALUES ('far', {last}, {last})")
    [[shown]] = judge.sql(
        "SELECT TO_CHAR(SINCE, 'yyyy-MM-dd HH:mm:ss.SSS') FROM STILL_VALID WHERE K = 'far'"
    )
    assert ask("lookup", *target, "K=far", "VALID_TO>2021", "SINCE>2021").column("fields") == [
        {"K": "far", "VALID_TO": shown, "SINCE": shown}
    ]


def fill_with_extremes(judge, table, chance, null_share=0.0):
    """The first column is a number that counts the rows."""
    types = [sql_type for _, sql_type in table.columns[1:]]
    for number in range(8):
        values = [EXTREMES[t][(number + len(t)) % len(EXTREMES[t])] for t in types]
        values = [None if number > 4 and chance.random() < null_share else v for v in values]
        judge.phoenix.run(
            f"UPSERT INTO {table.name} ({', '.join(name for name, _ in table.columns)})"
            f" VALUES ({number}{', ?' * len(types)})",
            *zip((KINDS[t] for t in types), values, strict=True),
        )


def check_every_column(judge, table, chance):
    """A comparison for each column, with a value that it holds."""
    rows = judge.sql(f"SELECT * FROM {table.name}")
    judge.agrees(table, f"SELECT * FROM {table.name}")
    conditions = [
        [(i, chance.choice(["=", "<=", ">="]), chance.choice([row[i] for row in rows if row[i]]))]
        for i in range(len(table.columns))
    ]
    check_lookups(judge.target(table.name), table, rows, conditions=conditions)


def test_the_extremes_of_every_type_in_cells(judge):
    columns = [("K", "INTEGER"), *((f"C{i}", name) for i, name in enumerate(EXTREMES))]
    table, chance = Table("IN_CELLS", columns, 1), random.Random(1)
    declared = ", ".join(" ".join(column) for column in columns[1:])
    judge.sql(f"CREATE TABLE IN_CELLS (K INTEGER PRIMARY KEY, {declared}) STORE_NULLS=true")
    fill_with_extremes(judge, table, chance, 0.5)
    assert any(b"" in cells.values() for cells in judge.client.scan(table.name).values())
    check_every_column(judge, table, chance)
    judge.shows_every_cell(table.name)


@pytest.mark.parametrize("order", ["ASC", "DESC"])
def test_the_extremes_of_every_type_in_keys(judge, order):
    # Phoenix's SELECT shows every descending BOOLEAN as false.
    types = [name for name in EXTREMES if (name, order) != ("BOOLEAN", "DESC")]
    columns = [("K", "INTEGER"), *((f"C{i}", name) for i, name in enumerate(types))]
    table, chance = Table(f"IN_KEYS_{order}", columns, len(columns)), random.Random(order)
    judge.sql(
        f"CREATE TABLE {table.name} ({', '.join(f'{n} {t} NOT NULL' for n, t in columns)}"
        f" CONSTRAINT PK PRIMARY KEY ({', '.join(f'{n} {order}' for n, _ in columns)}))"
        " SALT_BUCKETS=2"
    )
    fill_with_extremes(judge, table, chance)
    check_every_column(judge, table, chance)


@pytest.mark.parametrize(("order", "options"), [("ASC", ""), ("DESC", "SALT_BUCKETS=3")])
def test_an_index_on_nullable_columns(judge, order, options):
    """Its key holds each of these as a DECIMAL."""
    name, chance = f"NULLABLE_{order}", random.Random(order)
    indexed = "D DATE, B BOOLEAN, N BIGINT, F FLOAT, G DOUBLE, T TIMESTAMP"
    index = table_of(f"{name}_BY_D", f"{indexed}, K INTEGER, V VARCHAR", 7)
    judge.sql(
        f"CREATE TABLE {name} (K INTEGER PRIMARY KEY, {indexed}, V VARCHAR) {options}",
        f"CREATE INDEX {index.name} ON {name} (D {order}, B, N, F, G, T {order}) INCLUDE (V)",
    )
    days = ["0001-01-01", "1969-12-31", "1970-01-01", "2019-02-01", "2023-01-01", "9999-12-31"]
    times = [f"{day}T{clock}Z" for day in days for clock in ("00:00:00", "23:59:59.999")]
    reals = ["0.1", "-2.5", "0", "3.25e20", "7e-20"]
    choices = [times, EXTREMES["BOOLEAN"], EXTREMES["BIGINT"], reals, reals, times]
    for number in range(40):
        values = [chance.choice([*some, None]) for some in choices]
        judge.phoenix.run(
            f"UPSERT INTO {name} VALUES ({number}, ?, ?, ?, ?, ?, ?, 'v')",
            *zip((KINDS[t] for _, t in index.columns), values, strict=False),
        )
    select = f"SELECT /*+ NO_INDEX */ D, B, N, F, G, T, K, V FROM {name}"
    judge.agrees(index, select)
    assert judge.agrees(index, f"{select} WHERE D >= TO_DATE('2022-01-01')", "D>2021").rows
    target, rows = judge.target(index.name), judge.sql(select)
    assert "whole" not in ask("lookup", *target, "D=2019-02").err
    conditions = [[(0, sign, chance.choice(times[1:-1]))] for sign in SIGNS for _ in range(2)]
    conditions += [[(i, s, choices[i][0])] for i in range(1, 6) for s in ("=", ">=")]
    check_lookups(target, index, rows, conditions=conditions)
    (sql,) = set(ask("plan", *target, "D>2021", "B=true").column("sql"))
    assert len(judge.sql(sql)) == len(judge.sql(f"{select} WHERE YEAR(D) > 2021 AND B"))

    key, cells = next(iter(judge.client.scan(index.name).items()))
    judge.client.put(index.name, [(key, {min(cells): b"\2"})])
    assert "not verified" in run("scan", "--decode", *target, "--full-scan", code=4).err


def test_quoted_names(judge):
    table = table_of("A.B", "K VARCHAR, name VARCHAR, NAME VARCHAR, a_b_2 VARCHAR, a_b VARCHAR")
    judge.sql(
        'CREATE TABLE "A.B" (K VARCHAR PRIMARY KEY, Z."name" VARCHAR, NAME VARCHAR,'
        ' "a b" VARCHAR, "a_b" VARCHAR)',
        "UPSERT INTO \"A.B\" VALUES ('a', 'lower', 'UPPER', 'space', 'line')",
        "UPSERT INTO \"A.B\" VALUES ('b', 'UPPER', 'lower', 'line', 'space')",
    )
    for name, value in [("NAME", "UPPER"), ("name", "UPPER"), ("a_b", "line")]:
        select = f'SELECT * FROM "A.B" WHERE "{name}" = \'{value}\''
        assert len(judge.agrees(table, select, f"{name}={value}").rows) == 1
    target = judge.target(table.name)
    assert "name, NAME" in run("lookup", *target, "Name=UPPER", "--full-scan", code=2).err
    assert judge.sql(ask("plan", *target, "name=lower").rows[0]["sql"])[0][0] == "a"
    judge.shows_every_cell(table.name)


def test_views_and_tenants(judge):
    own = "T VARCHAR, P CHAR(3), N INTEGER, D DATE, V VARCHAR, W BIGINT"
    judge.sql(
        "CREATE TABLE SHARED (T VARCHAR NOT NULL, P CHAR(3) NOT NULL, V VARCHAR"
        " CONSTRAINT PK PRIMARY KEY (T, P)) MULTI_TENANT=true, SALT_BUCKETS=2",
        "UPSERT INTO SHARED VALUES ('t1', 'own', 'of the table')",
        "CREATE VIEW S.ORDERS (N INTEGER NOT NULL CONSTRAINT PK PRIMARY KEY (N DESC))"
        " AS SELECT * FROM SHARED WHERE P = 'ord'",
        *(f"UPSERT INTO S.ORDERS (T, N, V) VALUES ('t{n % 2}', {n}, 'v')" for n in range(-2, 4)),
    )
    with judge.phoenix.as_tenant("t2"):
        judge.sql(
            "CREATE VIEW LINES (D DATE NOT NULL, W BIGINT CONSTRAINT PK PRIMARY KEY (D))"
            " AS SELECT * FROM S.ORDERS",
            "UPSERT INTO LINES (N, D, W) VALUES (7, TO_DATE('2019-02-01'), 5)",
            "UPSERT INTO LINES (N, D, W) VALUES (7, TO_DATE('2023-02-01'), 6)",
        )
        select = "SELECT 't2', P, N, D, V, W FROM LINES WHERE YEAR(D) > 2021"
        assert judge.agrees(table_of("SHARED", own), select, "T=t2", "D>2021").rows
    target = judge.target("SHARED")

    def fields(*query, names="TPV"):
        found = ask("lookup", *target, *query, "--full-scan").column("fields")
        return sorted(repr([row[name] and str(row[name]) for name in names]) for row in found)

    def selected(select):
        return sorted(map(repr, judge.sql(select)))

    assert fields("T>=t") == selected("SELECT * FROM SHARED")
    assert fields("T=t1", "P=own") == selected("SELECT * FROM SHARED WHERE P = 'own'")
    assert fields("T=t1", "P=ord", "N=3", names="TN") == selected(
        "SELECT T, N FROM S.ORDERS WHERE N = 3"
    )
    assert fields("N<0", names="TN") == selected("SELECT T, N FROM S.ORDERS WHERE N < 0")
    judge.shows_every_cell("SHARED")

    judge.sql(
        "CREATE VIEW NOTES (TITLE VARCHAR, W BIGINT CONSTRAINT PK PRIMARY KEY (TITLE))"
        " AS SELECT * FROM SHARED WHERE P = 'not'",
        "UPSERT INTO NOTES (T, TITLE, W) VALUES ('t1', 'first', 9)",
    )
    assert fields("T=t1") == selected("SELECT * FROM SHARED WHERE T = 't1'")
    assert fields("W>5", names="PW") == ["['not', '9']", "['ord', '6']"]
    assert fields("P=not", names=["REST_OF_KEY"]) == ["['first']"]
    assert "views add different key columns" in run("lookup", *target, "N=3", code=2).err


def test_a_table_whose_first_column_was_dropped(judge):
    judge.sql(
        "CREATE TABLE ALTERED (K VARCHAR PRIMARY KEY, A.X VARCHAR, B.Y VARCHAR)",
        "UPSERT INTO ALTERED VALUES ('a', 'x', 'y')",
        "ALTER TABLE ALTERED DROP COLUMN A.X",
        "UPSERT INTO ALTERED VALUES ('b', NULL)",
    )
    judge.agrees(table_of("ALTERED", "K VARCHAR, Y VARCHAR"), "SELECT * FROM ALTERED")
    judge.shows_every_cell("ALTERED")


def test_defaults(judge):
    columns = "K INTEGER, N INTEGER, C CHAR(3), D DATE, X DOUBLE, B BOOLEAN, V VARCHAR"
    table = table_of("DEFAULTS", columns)
    judge.sql(
        "CREATE TABLE DEFAULTS (K INTEGER PRIMARY KEY, N INTEGER DEFAULT -5,"
        " C CHAR(3) DEFAULT 'a''', D DATE DEFAULT DATE '9999-12-31', X DOUBLE DEFAULT 1.5,"
        " B BOOLEAN DEFAULT true, V VARCHAR DEFAULT 'a {b}')",
        "UPSERT INTO DEFAULTS (K) VALUES (1)",
        "UPSERT INTO DEFAULTS (K, N, V) VALUES (2, 7, NULL)",
    )
    judge.agrees(table, "SELECT * FROM DEFAULTS")
    assert judge.agrees(table, "SELECT * FROM DEFAULTS WHERE N = -5", "N=-5").rows
    some = ["--full-scan", "--columns", "0:\\x00\\x00\\x00\\x00"]
    found = ask("scan", "--decode", *judge.target(table.name), *some).column("fields")
    assert [row["N"] for row in found] == [None, None]
    judge.sql("ALTER TABLE DEFAULTS ADD E INTEGER DEFAULT 2 + 3")
    result = run("lookup", *judge.target(table.name), "E=5", "--full-scan", code=4)
    assert "its DEFAULT is not a plain value" in result.err


def test_a_table_over_rows_with_plain_qualifiers(judge):
    judge.client.create("MAPPED", families="F")
    judge.client.put("MAPPED", [(b"a", {b"F:V": b"plain"})])
    judge.sql("CREATE TABLE MAPPED (K VARCHAR PRIMARY KEY, F.V VARCHAR)")
    assert not judge.sql("SELECT V FROM MAPPED WHERE V IS NOT NULL")
    assert ask("lookup", *judge.target("MAPPED"), "a").column("fields") == [{"K": "a", "V": None}]
    for command in (["lookup", "a"], ["describe"]):
        result = run(*command, *judge.target("MAPPED"))
        assert "the catalog expects encoded qualifiers" in result.err
        assert "plain" in result.out
