"""What is timed on each shape, what it must answer, and the goal that it is held to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Goal:
    growth: float  # the most that ten times the table may multiply the time by
    ratio: float | None = None  # the most that it may take, as a multiple of its baseline
    quick: float = 0.15  # a run of at most so many seconds misses neither


LINEAR = Goal(growth=13)
LIKE_A_SCAN = Goal(growth=13, ratio=2)
EVERY_ROW = Goal(growth=13, ratio=3)
BOUNDED = Goal(growth=3)
SAMPLE = Goal(growth=3, quick=0.5)  # it grows until the table is larger than the sample


@dataclass(frozen=True)
class Work:
    """In its texts, {t} is the Table, {route} the connection's name, {to} a target that keeps
    timestamps, and {file} records that the table does not hold yet."""

    words: str  # after `rowscope`; in the interface, the keys that are typed
    goal: Goal
    baseline: str = ""  # the work that its ratio is to
    lines: str = ""  # how many it prints below the header
    shows: str = ""  # a regular expression that its output or its notes must match
    codes: tuple[int, ...] = (0,)
    after: str = ""  # the work that must have run before it
    makes: str = ""  # an empty table that it needs
    writes: bool = False  # so it is run only once
    on_screen: bool = False
    needs_versions: bool = False  # if the table keeps several; Thrift1 gives only the newest
    waits: bool = False  # for the servers' next report, so all its runs are made at once


SCAN = "scan --full-scan -f csv"
COUNT = "count --full-scan -f csv"
GET = "get --keys {t.key_list} -f csv"
COPY = "{t.name}_copy_{route}"
TO_COPY = f"--to {{to}} --to-table {COPY} --full-scan -f csv"
LOAD = "load {file} -s {t.scheme} --write -f csv"
QUERY = "{t.phone} {t.month}"
FINDINGS = (0, 1)  # a check that fails is an answer too

# In the order in which they run. `load` adds rows to the table, so it is last.
WORKS = {
    "scan": Work(SCAN, LINEAR, lines="{t.cells}"),
    "scan-keys": Work(f"{SCAN} --keys-only", EVERY_ROW, "scan", "{t.rows}"),
    "scan-calls": Work(f"{SCAN} --columns f:peer,f:dur,f:flag", EVERY_ROW, "scan", "{t.rows}"),
    "scan-versions": Work(
        f"{SCAN} --versions {{t.shape.versions}}",
        LINEAR,
        lines="{t.stored_cells}",
        needs_versions=True,
    ),
    "scan-reverse": Work(f"{SCAN} --reverse", LIKE_A_SCAN, "scan", "{t.cells}"),
    "scan-mask": Work(f"{SCAN} --mask", LIKE_A_SCAN, "scan", "{t.cells}"),
    "scan-decode": Work(f"{SCAN} --decode", EVERY_ROW, "scan", "{t.rows}"),
    "scan-wide": Work(f"{SCAN} --wide", EVERY_ROW, "scan", "{t.rows}"),
    "scan-jsonl": Work("scan --full-scan -f jsonl", EVERY_ROW, "scan", "{t.rows}"),
    "scan-table": Work("scan --full-scan", EVERY_ROW, "scan", "{t.cells}"),
    "lookup": Work(f"lookup {QUERY} -f csv", BOUNDED, lines="{t.month_rows}"),
    "lookup-all": Work("lookup flag=1 --full-scan -f csv", EVERY_ROW, "scan", "{t.half_of_rows}"),
    "bill": Work(f"bill {QUERY} -f csv", BOUNDED, shows="\n{t.month},{t.month_rows},"),
    "get": Work(GET, EVERY_ROW, "scan-versions", "{t.listed_cells}"),
    "get-filter": Work(
        f"{GET} --versions 1 --filter ColumnPrefixFilter('dur')", EVERY_ROW, "scan", "{t.listed}"
    ),
    "count": Work(COUNT, EVERY_ROW, "scan", shows="\n{t.rows},{t.cells},"),
    "count-by-region": Work(f"{COUNT} --by region --limit 1", EVERY_ROW, "scan", "1"),
    "count-by-time": Work(f"{COUNT} --by time", EVERY_ROW, "scan", "{t.rows}"),
    "rank": Work("rank {t.day} --full-scan -f csv", EVERY_ROW, "scan-keys", shows="\n1,"),
    "history": Work(
        "history 2020-09-13 --full-scan -f csv",
        EVERY_ROW,
        "scan-versions",
        shows=r"\n\d+,",
        needs_versions=True,
    ),
    "describe": Work("describe -f csv", SAMPLE, "scan", shows="f:peer"),
    "detect": Work("detect", SAMPLE, "scan", shows="salt = {t.detected_salt}", codes=FINDINGS),
    "review": Work("review -f csv", SAMPLE, "scan", shows="\nok,", codes=FINDINGS),
    "design": Work("design --read phone:month", EVERY_ROW, "scan", shows="\nkey "),
    "why": Work("why {t.phone} 2019-03 -f csv", BOUNDED, shows="{t.phone}", codes=FINDINGS),
    "probe": Work(
        "probe {t.middle_region} --at 2020-09-13 -f csv",
        SAMPLE,
        "scan",
        shows=r"\n.+,",
        needs_versions=True,
    ),
    "health": Work("health -f csv", SAMPLE, "scan", shows="^level,", codes=FINDINGS),
    "regions": Work("regions -f csv", BOUNDED, lines="{t.shape.regions}"),
    "top": Work("top -f csv", BOUNDED, lines="{t.shape.regions}", waits=True),
    "snapshot": Work(
        "snapshot {t.folder}/{t.name}-{route} -f csv",
        BOUNDED,
        shows=",{t.shape.regions},",
        waits=True,
    ),
    "first-screen": Work(
        "", BOUNDED, shows="({t.shape.regions}|{t.shape.regions:,}) region", on_screen=True
    ),
    "screen-query": Work(QUERY, BOUNDED, shows="{t.month_rows} rows, complete", on_screen=True),
    "screen-count": Work(
        ":count --full-scan\r", EVERY_ROW, "scan", shows="{t.rows} +{t.cells} ", on_screen=True
    ),
    "copy": Work(
        f"copy {TO_COPY} --write",
        EVERY_ROW,
        "scan-versions",
        shows="\n{t.rows},{t.rows},0,0,0,",
        makes=COPY,
        needs_versions=True,
        writes=True,
    ),
    "diff": Work(
        f"diff {TO_COPY}",
        EVERY_ROW,
        "scan-versions",
        "0",
        after="copy",
        makes=COPY,
        needs_versions=True,
    ),
    "index": Work(
        "index peer --full-scan --write -f csv",
        EVERY_ROW,
        "scan",
        shows=",{t.rows},{t.rows},0",
        makes="{t.name}_by_peer",
        writes=True,
    ),
    "load": Work(LOAD, LINEAR, "scan", shows="\n{t.rows},{t.rows},0,0,0,", writes=True),
    "load-again": Work(
        LOAD,
        EVERY_ROW,
        "load",
        shows="\n{t.rows},{t.rows},0,0,{t.rows},",
        after="load",
        writes=True,
    ),
}
