"""`review`: known faults of key designs, each worked out from a scheme with a meaningless name."""

import re
from collections import Counter

import pytest

from tests.hbase.calls import salt
from tests.paths import ROOT
from tests.program import ask, run

HASH = 'xxh32(cat(phone, fmt(time, "yyyyMM")))'
TIME = '{fmt(time,"yyyy-MM-dd HH:mm:ss")}'
SOUND = {
    "salt": f"{HASH} % 300",
    "key": "{dec(salt,3)}_{phone}_" + TIME,
    "splits": "{dec(i,3)}| for i in 0..298",
    "more": "",
}


@pytest.fixture
def review(tmp_path):
    """The findings that are not ok, by check, for the sound design with some parts replaced."""

    def findings(*words, phones=30000, **parts):
        parts = SOUND | parts
        (tmp_path / "x").write_text(
            "field phone phone(86)\nfield time time\nfield peer phone\n"
            "let salt = {salt}\nkey {key}\nsplits {splits}\n{more}".format(**parts)
        )
        result = ask("review", "-s", tmp_path / "x", "--phones", str(phones), *words, code=None)
        assert result.code == ("fail" in result.column("level")), result.err
        return {row["check"]: f"{row['level']}: {row['text']}" for row in result.rows}

    return findings


def test_calls_passes_with_one_warning():
    rows = ask("review", "-s", "calls").rows
    assert [row["check"] for row in rows if row["level"] in ("warn", "fail")] == ["key-collision"]
    assert "a day takes 1 scan, a month takes 1 scan, and a year takes 12 scans" in next(
        r["text"] for r in rows if r["check"] == "scans"
    )


UNPADDED = "{dec(salt)}_{phone}_" + TIME


@pytest.mark.parametrize(
    ("parts", "check", "text"),
    [
        ({"salt": f"{HASH} % 299"}, "empty-region", "fail: region 299 of 300 can never"),
        ({"key": "{dec(salt,3)}|{phone}_" + TIME}, "empty-region", "fail: region 0 of"),
        (
            {"key": "{dec(salt,3)}~{phone}_" + TIME},
            "empty-region",
            "each salt goes to the next region",
        ),
        ({"splits": "{dec(i,3)} for i in 0..298"}, "empty-region", "fail: region 0 of"),
        ({"key": UNPADDED}, "empty-region", "fail: 100 of 300 regions can never get a row"),
        ({"key": UNPADDED}, "shared-region", "gets 80 of the 300 salts"),
        ({"splits": "hex 300"}, "empty-region", "fail: 263 of 300 regions can never get a row"),
        ({"salt": f"i32({HASH}) % 300"}, "negative-salt", "fail: 50% of the salts"),
        ({"key": "{phone}_" + TIME}, "leading-phone", "warn"),
        ({"key": "{phone}_" + TIME}, "skew", "fail"),
        ({"key": TIME + "_{phone}"}, "time-first", "fail"),
        ({"salt": 'xxh32(fmt(time, "yyyyMMdd")) % 300'}, "time-first", "fail"),
        ({"salt": "xxh32(cat(phone, dec(time))) % 300"}, "no-range", "warn"),
        ({"key": "{dec(salt,3)}_{phone}_{peer}_" + TIME}, "no-range", "warn"),
        ({"key": "{dec(salt,3)}_{phone}" + TIME}, "no-separator", "warn: phone varies"),
        ({}, "key-collision", "warn"),
        ({"more": "column f:calledNumber {peer}"}, "long-qualifier", "save 11 bytes"),
        ({"more": "column a:p {peer}\ncolumn b:p {peer}\ncolumn c:p 1"}, "many-families", "3 fam"),
    ],
)
def test_fault(review, parts, check, text):
    assert text in review(**parts)[check]


def test_a_design_with_no_fault(review):
    found = review(key=SOUND["key"] + "_{peer}")
    assert [text for text in found.values() if not text.startswith(("ok", "note"))] == []


@pytest.mark.parametrize("regions", [6, 10, 11, 12, 16, 20, 300])
def test_unpadded_numbers_are_fine_up_to_ten(review, regions):
    splits = f"{{dec(i)}}| for i in 0..{regions - 2}"
    found = review(salt=f"{HASH} % {regions}", key=UNPADDED, splits=splits)
    if regions <= 10:
        assert found["empty-region"].startswith("ok")
        assert "shared-region" not in found
    else:
        assert f"fail: region {regions - 1} of" in found["empty-region"]
        assert "gets 2 of" in found["shared-region"]


MONTH = 'int(fmt(time, "yyyyMM"))'


@pytest.mark.parametrize(
    ("number", "figures"),
    [
        (f"(int(phone) + {MONTH})", (1.10, 1.08, 4.94)),
        (f"(int(sub(phone, -4)) ^ {MONTH})", (1.12, 1.62, 2.07)),
        (HASH, (1.08, 1.10, 1.09)),
    ],
)
def test_evenness(review, number, figures):
    """The figures come from a separate simulation, with other phones: hence the tolerance.

    The xor's depend on the month. Summed over all 10,000 endings, February 2019 gives 1.62 and
    2.07.
    """
    cases = (("uniform", 299), ("favoured", 299), ("favoured", 300))
    for (endings, buckets), figure in zip(cases, figures, strict=True):
        splits = f"{{dec(i,3)}}| for i in 0..{buckets - 2}"
        text = review(
            "--endings",
            endings,
            salt=f"{number} % {buckets}",
            splits=splits,
            phones=300000,
        )["skew"]
        assert float(re.search(r"has ([\d.]+) times", text)[1]) == pytest.approx(figure, rel=0.06)
        assert text.startswith(
            "ok" if figure < 1.3 else "warn" if figure < 1.9 else ("fail", "warn")
        )


@pytest.mark.parametrize("phones", [50, 300, 1500])
def test_sampling_noise_is_not_skew(review, phones):
    found = review(phones=phones)
    assert found["skew"].startswith("ok")
    assert found["empty-region"].startswith("ok")


def test_designs_side_by_side():
    names = ["calls-phone", "calls-year", "calls", "calls-day"]
    rows = ask("review", *(w for name in names for w in ("-s", name)), "--phones", "30000").rows
    assert [row["scheme"] for row in rows] == names
    assert [row["year"] for row in rows[:3]] == [1, 1, 12]
    assert 190 < rows[3]["year"] < 230
    assert rows[3]["heavy"] < 3 < 29 < rows[2]["heavy"]
    assert [round(row["moved"], 1) for row in rows] == [0, 1, 1, 1]


def test_the_histogram_of_a_phone_list(tmp_path):
    phones = [f"131{number:08d}" for number in range(0, 70000, 7)]
    (tmp_path / "list").write_text("\ufeffphone\r\n" + "".join(f"+86 {p}\r\n" for p in phones))
    rows = ask("review", "-s", "calls", "--phone-list", tmp_path / "list", "--histogram").rows
    expected = Counter(salt(phone, "2019-02") for phone in phones)
    assert [row["rows"] for row in rows] == [expected[region] for region in range(300)]


def test_a_real_log_shows_its_heavy_caller(tmp_path):
    log = tmp_path / "log.csv"
    run("generate", "--calls", "20000", "--phones", "3000", "-o", log)
    assert "skew" not in [
        r["check"] for r in ask("review", "--log", log).rows if r["level"] != "ok"
    ]
    run("generate", "--calls", "20000", "--phones", "3000", "--heavy", "10086", "-o", f"{log}2.csv")
    assert ask("review", "--log", f"{log}2.csv", code=1).rows[0]["check"] == "skew"
    sample = ask("review", "--log", ROOT / "tests/samples/title-semicolons.csv", "--histogram")
    assert sum(sample.column("rows")) == 12


@pytest.mark.parametrize(
    "line",
    [
        "{} {}",
        "{}\t{}",
        "{},{}",
        "{},{},",
        '"{}";{}',
        '"{}";"{}";"";',
        "+86 {} {}",
        "{:.3} 1234 1234\t{}",
        "131 1234 1234 {1}00",
    ],
)
def test_a_count_is_never_joined_to_a_phone(tmp_path, line):
    (tmp_path / "list").write_text("phone\tcalls\n" + line.format("13112341234", 57) + "\n")
    rows = ask("review", "-s", "calls", "--phone-list", tmp_path / "list", "--histogram").rows
    count = 5700 if line.endswith("00") else 57
    assert [(row["region"], row["rows"]) for row in rows if row["rows"]] == [
        (salt("13112341234", "2019-02"), count)
    ]


@pytest.mark.parametrize(
    "line", ["10086 500", "57 13112341234", "13112341234\tAnn", "131\t5\t6", "131,,6"]
)
def test_a_list_that_could_be_misread_is_refused(tmp_path, line):
    (tmp_path / "list").write_text(f"13112341234\n{line}\n")
    result = run("review", "-s", "calls", "--phone-list", tmp_path / "list", code=2)
    assert "line 2 of" in result.err


def test_lines_that_are_left_out_make_the_review_partial(tmp_path):
    (tmp_path / "s").write_text("field id int\nkey {be(id,8)}\n")
    (tmp_path / "log.csv").write_text("id\n" + "1\n2\nthree\n" * 5)
    result = ask("review", "-s", tmp_path / "s", "--log", tmp_path / "log.csv", code=4)
    assert "leaves out 5 lines" in result.err


OTHER = {
    "uuid": "field id uuid\nkey {id}\nsplits hex 16",
    "hashed": "field url text\nkey {hex(md5(url))}\nsplits hex 16",
    "tenant": "field tenant text\nfield at time\nfield n int\nkey {tenant}|{be(at,8)}{be(n,4)}\n"
    "splits {dec(i)} for i in 1..7",
    "sensor": "field sensor int\nfield at time\nfield kind text(3)\nfield level int 0..9\n"
    "let salt = crc32(be(sensor,4)) % 8\nkey {be(salt,1)}{be(sensor,4)}{be(at,8)}{kind}\n"
    "column f:l {dec(level)}\nsplits {be(i,1)} for i in 1..7",
}


@pytest.fixture(params=OTHER)
def other(request, tmp_path):
    (tmp_path / "s").write_text(OTHER[request.param])
    return tmp_path / "s"


def test_a_sound_design_with_no_phones(other):
    result = ask("review", "-s", other, "--records", "5000")
    assert set(result.column("level")) == {"ok", "note"}
    assert not re.search(r"phone|\bcall", " ".join(result.column("text") + result.column("check")))


def test_generated_records_have_the_fields_of_the_scheme(other, tmp_path):
    log = tmp_path / "log.csv"
    run("generate", "-s", other, "--records", "500", "--distinct", "300", "-o", log)
    lines = log.read_text().splitlines()
    assert lines[0].split(",") == re.findall(r"field (\w+)", other.read_text())
    assert len(set(lines)) == 501
    assert (
        sum(ask("review", "-s", other, "--log", log, "--histogram", code=None).column("rows"))
        == 500
    )


def test_generate_makes_one_value_heavy():
    words = ["-s", "timeline", "--records", "400", "--heavy", "ann", "--heavy-share", "50"]
    people = [fields["person"] for fields in ask("generate", *words).column("fields")]
    assert 160 < people.count("ann") < 240


@pytest.mark.parametrize(
    ("key", "splits", "advice"),
    [
        ("{id}", "uniform 16", "`splits hex 16`"),
        ("{md5(id)}", "decimal 4", "`splits uniform 4`"),
        ("{rev(dec(n))}", "hex 16", "`splits decimal 16`"),
    ],
)
def test_split_keys_of_the_wrong_kind(tmp_path, key, splits, advice):
    (tmp_path / "s").write_text(f"field id uuid\nfield n int\nkey {key}\nsplits {splits}\n")
    assert (
        advice in ask("review", "-s", tmp_path / "s", "--records", "5000", code=1).rows[0]["text"]
    )
