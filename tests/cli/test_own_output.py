"""rowscope reads what it writes: every command's keys and records, in every format."""

import functools
import json
import re

import pytest

from tests.paths import ROOT
from tests.program import commands, run

DEMO = ["-c", "demo", "-t", "calls"]
KEY = "176_13112341234_2019-02-13 12:12:12"
FORMATS = ["table", "csv", "jsonl"]
# A way to run each command that prints row keys or records.
WRITERS = {
    "scan": ["scan", *DEMO, "--limit", "150"],
    "scan-keys": ["scan", *DEMO, "--limit", "150", "--keys-only"],
    "scan-columns": ["scan", *DEMO, "--limit", "150", "--columns", "f:peer,f:dur"],
    "scan-decode": ["scan", *DEMO, "--limit", "150", "--decode"],
    "scan-binary": ["scan", "-c", "demo", "-t", "orders", "--limit", "150"],
    "lookup": ["lookup", *DEMO, "13112341234", "2018..2019"],
    "get": ["get", *DEMO, KEY, "176_13112341234_2019-02-01 05:49:35"],
    "generate": ["generate", "--calls", "40"],
    "splits": ["splits", "-s", "calls"],
    "key": ["key", "-s", "calls", "13112341234", "2019-02-13 12:12:12"],
    "decode": ["decode", "-s", "calls", KEY],
    "incidents": ["incidents", "-c", f"file:{ROOT}/tests/formats/recording-1.db"],
    "probe": ["probe", "-c", "demo:hot-phone"],
    "health": ["health", "-c", "demo:troubled", "-t", "attachments", "--budget", "60"],
    "diff": ["diff", *DEMO, "--to-scheme", "calls-day", "--start", "000", "--stop", "003"],
}
QUICK = ["scan-binary", "lookup"]
HOLD_RECORDS = ["scan-decode", "lookup", "generate"]


@functools.cache
def output(writer, form):
    return run(*WRITERS[writer], "-f", form, code=1 if writer == "diff" else 0).out


def keys_in(writer):
    rows = map(json.loads, output(writer, "jsonl").splitlines())
    return [row["key"] for row in rows if row["key"]]


@functools.cache
def detect(text):
    result = run("detect", "--keys", "-", stdin=text.encode(), code=None)
    assert result.code in (0, 1), result.err
    return result


def test_every_command_with_a_key_column_is_listed():
    manual = (ROOT / "docs/commands.md").read_text()
    known = commands()
    printing = {
        name
        for name, fields in re.findall(r"^\| `(\w+).*\|([^|]*)\|$", manual, re.MULTILINE)
        if name in known and re.search(r"`(key|fields|caller)`", fields)
    }
    assert printing == {words[0] for words in WRITERS.values()}


@pytest.mark.parametrize(
    ("writer", "form"),
    [
        pytest.param(name, form, marks=[] if name in QUICK else pytest.mark.slow)
        for name in WRITERS
        for form in FORMATS
        # These print no key.
        if name != "generate" and not (name in ("incidents", "health") and form == "table")
    ],
)
def test_keys(writer, form):
    keys = keys_in(writer)
    if writer == "probe":  # which meets other keys each time
        keys = re.findall(r"\d{3}_\d+_[\d-]+ [\d:]+", output(writer, form))
    # As \x20, a space at the end of a key is kept in a plain list.
    plain = "".join(re.sub(r"^ | $", r"\\x20", key) + "\n" for key in keys)
    assert detect(output(writer, form)) == detect(plain)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda keys: "".join(f'"{key}",\n' for key in keys),
        lambda keys: "".join(f"b'{key}'\n" for key in keys),
        lambda keys: json.dumps(keys, indent=2),
        json.dumps,
        repr,
        lambda keys: "".join(json.dumps({"n": 1, "rowkey": key}) + "\n" for key in keys),
        lambda keys: "Export\n\nn;Row Key\n" + "".join(f'1;"{key}"\n' for key in keys),
        lambda keys: output("scan", "csv") + output("scan", "table") + output("scan", "jsonl"),
    ],
    ids=["quoted", "bytes", "array", "one line", "python", "jsonl", "csv", "joined"],
)
def test_keys_in_other_forms(rewrite):
    keys = keys_in("scan")
    assert detect(rewrite(keys)) == detect("\n".join(keys))


@pytest.mark.parametrize("form", FORMATS)
def test_what_holds_no_usable_keys_is_refused(form):
    for text, cause in [
        (output("generate", form), "called key"),
        (run("regions", *DEMO, "-f", form).out, "called key"),
        (run(*WRITERS["scan"], "--mask", "-f", form).out, "without --mask"),
    ]:
        assert cause in run("detect", "--keys", "-", stdin=text.encode(), code=2).err


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("writer", HOLD_RECORDS)
def test_records(writer, form):
    count = len(output(writer, "jsonl").splitlines())
    data = output(writer, form).encode()
    report = run("load", "-", *DEMO, "--dry-run", "-f", "jsonl", stdin=data).rows[0]
    # The demo holds the rows that it printed, so reading them rightly changes nothing.
    assert (report["written"], report["unchanged"]) == (count, 0 if writer == "generate" else count)
    reviews = [
        run("review", "-s", "calls", "--log", "-", "--histogram", stdin=text, code=None)
        for text in (data, output(writer, "csv").encode())
    ]
    assert reviews[0] == reviews[1]
    assert "left out" not in reviews[0].err
    assert reviews[0].code == 0


@pytest.mark.parametrize("form", FORMATS)
def test_raw_rows_are_refused_with_the_way_to_get_records(form):
    data = output("scan", form).encode()
    assert "scan --decode" in run("load", "-", *DEMO, "--dry-run", stdin=data, code=2).err
