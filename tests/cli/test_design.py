"""`design` and `review --to-scheme` with no cluster, and the commands that point to them."""

import csv
import functools
import io
import random
import re
import shlex
from pathlib import Path

import pytest

from tests.program import ask, run

HEAVY = "13112341234"
EVENTS = (
    "field device text\nfield sensor text\nfield time time\nfield value int\n"
    "key {dec(time)}_{device}_{sensor}\ncolumn f:v {dec(value)}\n"
)
YEAR_2019 = 1_546_300_800_000


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).write_text(text.rstrip("\n") + "\n")
    return name


def save_log(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    return save("log.csv", text.getvalue())


@functools.cache
def call_log():
    heavy = ["--heavy", HEAVY, "--heavy-share", "20"]
    return run(
        "generate", "--calls", "6000", "--phones", "3000", "--period", "2018..2019", *heavy
    ).out


def events(devices=400, heavy=0.0, count=4000):
    chance = random.Random(1)
    rows = [
        (
            f"d{0 if chance.random() < heavy else chance.randrange(devices)}",
            f"s{chance.randrange(5)}",
            YEAR_2019 + i * 1_000_003,
            i,
        )
        for i in range(count)
    ]
    return ["-s", save("old.scheme", EVENTS), "--log", save_log("device,sensor,time,value", rows)]


def statements(text, word):
    return [line for line in text.splitlines() if line.split()[:1] == [word]]


def reasons(text):
    """The comments, with each paragraph on one line."""
    joined = " ".join(line[1:].strip() for line in text.splitlines() if line.startswith("#"))
    return re.sub(r" (- [A-Z]|Next best)", r"\n\1", joined)


def key_of(scheme, *words):
    return ask("key", "-s", scheme, *words).rows[0]["key"]


def test_a_heavy_caller_leads_to_a_salt_of_phone_and_month():
    log = ["--log", save("calls.csv", call_log())]
    rows = ask("design", "-s", "time-first", *log, "--read", "phone:month", "--regions", "32").rows
    best, text = rows[0], rows[0]["text"]
    assert 'xxh32(cat(phone, fmt(time, "yyyyMM")))' in statements(text, "let")[-1]
    assert (best["scans"], best["fault"]) == (1, None)
    by_name = {row["design"]: row for row in rows}
    assert by_name["a salt of phone alone"]["fullest"] > 2 * best["fullest"]
    assert by_name["a salt of phone and year"]["fullest"] > 1.4 * best["fullest"]
    assert by_name["a salt of phone and day"]["scans"] > 15
    said = reasons(text)
    assert "One phone has 10% of the rows" in said
    assert re.search(r"phone alone\..*stays in one region for ever", said)
    assert re.search(r"phone and year\..*stays in one region for a whole year", said)
    assert re.search(r"phone and day\..*takes \d\d scans", said)
    assert HEAVY not in text

    save("new.scheme", text)
    assert statements(text, "field") == statements(run("schemes", "time-first").out, "field")
    assert len(ask("plan", "-s", "new.scheme", HEAVY, "2019-02").rows) == 1
    run("review", "-s", "new.scheme")
    histogram = ask("review", "-s", "new.scheme", *log, "--histogram").column("rows")
    assert max(histogram) * 32 / sum(histogram) == pytest.approx(best["fullest"], abs=0.006)
    assert run(
        "review", "-s", save("alone", by_name["a salt of phone alone"]["text"]), *log, code=1
    )


def test_more_scans_are_taken_only_if_they_are_allowed_and_help():
    words = ["design", *events(heavy=0.5), "--read", "device:day", "--regions", "8"]
    fewest, spread = ask(*words).rows[0], ask(*words, "--scans", "4").rows[0]
    assert fewest["scans"] == 1
    assert "To allow that design, add --scans 2." in reasons(fewest["text"])
    assert spread["scans"] == 4
    assert spread["hottest"] < fewest["hottest"] / 1.8
    plan = ask("plan", "-s", save("new", spread["text"]), "d0", "2019-01-05")
    assert len(plan.rows) == 4
    even = ask("design", *events(), "--read", "device:day", "--regions", "8", "--scans", "4")
    assert even.rows[0]["scans"] == 1


def test_no_design_is_printed_if_none_passes_in_so_few_scans():
    words = ["design", *events(heavy=0.8), "--read", "device", "--regions", "16"]
    needed = ask(*words).rows[0]["scans"]
    assert needed >= 8
    refused = run(*words, "--scans", "2", code=1)
    assert refused.out == ""
    assert f"The fewest is {needed}" in refused.err


def test_later_reads_choose_the_order_and_the_indexes():
    reads = [
        "--read",
        "device,sensor:day",
        "--read",
        "sensor",
        "--read",
        "value",
        "--read",
        ":hour",
    ]
    text = run("design", *events(), *reads, "--regions", "4").out
    assert re.search(r"\{sensor\}.+\{device\}.+time", statements(text, "key")[0])
    assert [line.split() for line in statements(text, "index")] == [["index", "value"]]
    assert "Reading one hour takes a full scan" in reasons(text)


def test_a_read_of_an_hour_scans_each_region():
    words = ["design", *events(), "--read", ":hour"]
    best = ask(*words, "--regions", "6").rows[0]
    assert best["scans"] == 6
    assert len(ask("plan", "-s", save("new", best["text"]), "time=2019-01-05 10").rows) == 6
    fewer = ask(*words, "--scans", "4").rows[0]
    assert len(ask("splits", "-s", save("new", fewer["text"])).rows) + 1 == fewer["scans"] == 4


def test_few_devices_get_split_keys_from_the_data():
    source = events(devices=16)
    best = ask("design", *source, "--read", "device", "--regions", "16").rows[0]
    assert statements(best["text"], "splits")[0].startswith("splits at ")
    counts = ask("review", "-s", save("new", best["text"]), *source[2:], "--histogram").column(
        "rows"
    )
    assert len(counts) == 16
    assert max(counts) < 1.3 * min(counts)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "13112341234,2019-02-13 12:12:12,13900000001,5,1",
            "13112341234,2019-02-13 12:12:12,13900000002,5,1",
        ),
        (
            "13112341234,2019-02-13 12:12:12.100,13900000001,5,1",
            "13112341234,2019-02-13 12:12:12.200,13900000001,5,1",
        ),
    ],
)
def test_records_that_shared_a_key_get_their_own(first, second):
    others = [f"135{i:08d},2019-03-01 10:00:00,13900000001,5,1" for i in range(500)]
    log = save("log.csv", "\n".join(["phone,time,peer,dur,flag", first, *others, second]))
    result = run("design", "-s", "calls", "--log", log, "--read", "phone:month", "--regions", "4")
    assert "gives some different records the same row" in result.err
    names = ["phone", "time", "peer", "dur", "flag"]

    def keys(scheme):
        return {
            key_of(scheme, *(f"{n}={v}" for n, v in zip(names, line.split(","), strict=True)))
            for line in (first, second)
        }

    assert len(keys("calls")) == 1
    assert len(keys(save("new", result.out))) == 2


def test_two_texts_that_may_hold_the_separator_cannot_run_together():
    scheme = "field a text\nfield b text\nfield time time\nkey {a}_{dec(time)}_{b}\n"
    rows = [(f"a{i}", f"b{i}", YEAR_2019 + i * 10**7) for i in range(500)]
    source = ["-s", save("old", scheme), "--log", save_log("a,b,time", rows)]
    new = save("new", run("design", *source, "--read", "a,b:day", "--regions", "4").out)
    unsalted = [
        key_of(new, f"a={a}", f"b={b}", "time=2019-02-13 12:12:12.000")[1:]
        for a, b in [("x_y", "z"), ("x", "y_z")]
    ]
    assert unsalted[0] != unsalted[1]


def test_odd_names_lets_and_settings_survive():
    scheme = (
        "field salt text\nfield `a-b` int\nfield time time\nfield regions int\nlet unit = 1000\n"
        "key {be(time / unit,4)}{salt}\\x00{be(`a-b`,8)}\ncolumn f:r {dec(regions * unit)}\n"
        "table old_table\nindex regions in old_index bare\n"
    )
    words = [
        "-s",
        save("old", scheme),
        "--set",
        "unit=60000",
        "--read",
        "a-b:hour",
        "--regions",
        "4",
    ]
    text = run("design", *words).out
    assert "be(time / 60000,4)" in statements(text, "key")[0]
    assert statements(text, "column") == ["column f:r {dec(regions * 60000)}"]
    assert "old_table" not in text
    assert statements(text, "index") == ["index  regions bare"]
    run("review", "-s", save("new", text))


@pytest.mark.parametrize(
    ("scheme", "read"),
    [
        ("calls-day", "phone:day"),
        ("timeline", "person"),
        ("daily-top", ":day"),
        ("time-first", ":hour"),
    ],
)
def test_with_no_read_the_present_key_says_how_rows_are_read(scheme, read):
    result = run("design", "-s", scheme, "--regions", "8")
    assert f"(--read {read})" in reasons(result.out)
    assert "made-up records" in reasons(result.out)
    run("review", "-s", save("new", result.out))


def test_a_good_key_is_kept():
    text = run("design", "-c", "demo", "-t", "calls", "--read", "phone:month").out
    assert "keep the present key, which has a salt of phone and month" in reasons(text)
    assert "rowscope copy" not in text
    words = [HEAVY, "2019-02-13 12:12:12"]
    assert key_of(save("new", text), *words) == key_of("calls", *words)


def test_a_field_of_a_column_can_lead_the_key():
    text = run("design", "-c", "demo", "-t", "calls", "--read", "peer:month", "--regions", "8").out
    assert re.search(r"\{peer\}.+time.+\{phone\}", statements(text, "key")[0])
    assert statements(text, "column") == statements(run("schemes", "calls").out, "column")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--read nobody", "has no field 'nobody'; it has phone, time"),
        ("--read phone:week", "hour, day, month or year"),
        ("--read phone:", "hour, day, month or year"),
        ("--read ''", "needs a field"),
        ("--read time", "is the time field"),
        ("--regions 1", "--regions"),
        ("--log missing.csv", "missing.csv"),
        ("-c demo -t products --read id:day", "has no time field"),
        ("-c demo -t temperatures --read value", "would need value"),
        ("-s phoenix.scheme", "made by phoenix"),
    ],
)
def test_bad_input(words, message):
    save("phoenix.scheme", "field id text\nkey {id}\nwriter phoenix\n")
    result = run("design", *shlex.split(words), code=2)
    assert message in result.err
    assert result.out == ""


def test_mask_hides_the_phones_in_split_keys_and_leaves_the_figures():
    chance = random.Random(1)
    phones = [f"1311234{i:04d}" for i in range(64)]
    rows = [(chance.choice(phones), YEAR_2019 + i * 10**7) for i in range(2000)]
    scheme = save("old", "field caller digits\nfield time time\nkey {dec(time)}_{caller}\n")
    words = [
        "design",
        "-s",
        scheme,
        "--log",
        save_log("caller,time", rows),
        "--read",
        "caller",
        "--regions",
        "32",
    ]
    plain, hidden = ask(*words), ask(*words, "--mask")
    assert any(phone in plain.out for phone in phones)
    assert "1311234" not in hidden.out + hidden.err
    assert reasons(hidden.rows[0]["text"]) == reasons(plain.rows[0]["text"])


def test_review_judges_another_key_as_design_does():
    source = ["-c", "demo", "-t", "events"]
    best = ask("design", *source, "--read", "person:day", "--regions", "8").rows[0]
    judged = ask(
        "review", *source, "--to-scheme", save("new", best["text"]), "--read", "person:day"
    )
    figures = [row for row in judged.rows if row["check"] == "design"]
    assert [(row["scans"], row["fullest"], row["hottest"]) for row in figures] == [
        (best["scans"], best["fullest"], best["hottest"])
    ]


@pytest.mark.parametrize(
    ("key", "check"),
    [
        ("{dec(time)}_{person}_{dec(source)}", "time-first"),
        ("{person}_{dec(time)}", "copy-refused"),
        ('{person}_{fmt(time,"yyyy")}_{dec(source)}', "shared-keys"),
    ],
)
def test_review_fails_a_bad_new_key(key, check):
    new = save("new", f"field person text\nfield time time\nfield source int\nkey {key}\n")
    rows = ask("review", "-c", "demo", "-t", "events", "--to-scheme", new, code=1).rows
    assert check in [row["check"] for row in rows if row["level"] == "fail"]


def test_review_refuses_a_key_of_other_fields():
    words = ["review", "-c", "demo", "-t", "events"]
    assert "needs the field phone" in run(*words, "--to-scheme", "calls", code=2).err
    assert "--to-scheme" in run(*words, "--read", "person", code=2).err


def test_a_failed_review_prints_a_command_that_works():
    name = save("it's $(mine) .scheme", EVENTS)
    rows = ask("review", "-s", name, "--log", events()[3], code=1).rows
    (line,) = [row["text"] for row in rows if row["check"] == "next-command"]
    words = shlex.split(line.split(": rowscope ")[1])
    assert words == ["design", "-s", name, "--log", "log.csv"]
    assert "all 4,000 rows of the file" in reasons(run(*words).out)
    assert "next-command" not in ask("review", "-s", "calls", "--records", "9000").column("check")


def test_a_probe_of_a_time_first_key_points_to_design():
    said = run("probe", "-c", "demo:time-first").err
    words = shlex.split(re.search(r"better key: rowscope (.*)", said)[1])
    assert words[:4] == ["design", "-c", "demo:time-first", "-t"]
    assert "salt" in statements(run(*words).out, "key")[0]


def test_split_keys_can_be_listed():
    scheme = save("listed", "field id text\nkey {id}\nsplits at m a\\x20b \\xFF\n")
    assert ask("splits", "-s", scheme).column("key") == ["a b", "m", "\\xFF"]
    for keys, message in [("a a", "twice"), ("{id}", "cannot use a field")]:
        save("listed", f"field id text\nkey {{id}}\nsplits at {keys}\n")
        assert message in run("splits", "-s", scheme, code=2).err
