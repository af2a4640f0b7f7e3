"""How `load` reads files, seen through dry runs on the demo; and `generate`."""

import collections
import time

import pytest

from tests.paths import ROOT
from tests.program import ask, run

HEADER = b"caller,callee,time,duration\n"
GOOD = b"10086,10010,2021-01-01 00:00:00,1\n"
# The demo has this call, so a file that is read rightly changes nothing.
CALL = ["13112341234", "18998769876", "2019-02-13 12:12:12", "568"]


def load(data, *words, code=0):
    result = run(
        "load",
        "-",
        "-c",
        "demo",
        "-s",
        "calls",
        "--dry-run",
        "-f",
        "jsonl",
        *words,
        stdin=data,
        code=code,
    )
    for report in result.rows:
        assert report["read"] == report["written"] + report["rejected"]
    return result


@pytest.mark.parametrize(
    ("column", "text"),
    [
        *(
            (0, text)
            for text in [
                "+86 131-1234-1234",
                "13112341234.0",
                "1.3112341234E+10",
                "'13112341234",
                '="13112341234"',
                "１３１１２３４１２３４",
            ]
        ),
        *(
            (2, text)
            for text in [
                "2019/2/13 12:12:12",
                "13.02.2019 12:12:12",
                "13/02/2019 12:12:12",
                "2/13/2019 12:12:12 PM",
            ]
        ),
        *(
            (2, text)
            for text in [
                "2019-02-13T04:12:12Z",
                "2019-02-13 05:12:12+01:00",
                "1550031132",
                "1550031132000",
            ]
        ),
        *(
            (2, text)
            for text in [
                "2019年2月13日 12:12:12",
                "2019年2月13日 12时12分12秒",
                "2019/2/13 下午 12:12:12",
                "13 Feb 2019 12:12:12",
                "2019-02-13 12:12:12.000000",
            ]
        ),
        *(
            (3, text)
            for text in [
                "0568",
                "568.0",
                " 568\u00a0",
                "0:09:28",
                "9:28",
                "9分28秒",
                "9m 28s",
                "568,00",
            ]
        ),
    ],
)
def test_spellings(column, text):
    line = ";".join([*CALL[:column], text, *CALL[column + 1 :]])
    assert load(line.encode()).rows[0]["unchanged"] == 1


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("Duration (s)|TO|from|Call_Time\r568|18998769876|13112341234|2019-02-13 12:12:12\r", []),
        (
            "sep=,\nDate,Time,Caller,Callee,Secs\n2019-02-13,12:12:12,13112341234,18998769876,568",
            [],
        ),
        (
            'caller,note,callee,time,dur\n13112341234,"a\n""b""",'
            "18998769876,2019-02-13 12:12:12,568",
            [],
        ),
        (
            "a,b,c,d,e\nx,568,2019-02-13 12:12:12,18998769876,13112341234",
            ["--columns", "-,dur,time,peer,phone"],
        ),
        ("Calls of February\n\n13112341234,18998769876,2019-02-13 12:12:12,568,\n,,,\n", []),
        (
            "主叫,被叫,时间,时长\n13112341234,18998769876,2019-02-13 12:12:12,568",
            ["--encoding", "GBK"],
        ),
        (
            "caller,callee,time,dur\n13112341234,18998769876,2019-02-13 12:12:12,568",
            ["--encoding", "UTF-16"],
        ),
        ("phone,time,peer,dur,flag\n13112341234,2019-02-13 12:12:12,18998769876,568,1", []),
    ],
)
def test_layouts(data, words):
    report = load(data.encode(words[1] if "--encoding" in words else "utf-8"), *words).rows[0]
    assert (report["read"], report["unchanged"]) == (1, 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"10086,10010,2021-02-30 00:00:00,1", "time: '2021-02-30 00:00:00' is not a time"),
        (b"10086,10010,2021-02-03 00:00,1", "the time has no seconds"),
        (b"10086,10010,43509.5084722222,1", "time: '43509.5084722222' looks like a spreadsheet"),
        (b"10086,10010,2021-02-03 00:00:00,7E+02", "dur: '7E+02' is not a whole number"),
        (b"10086,,2021-02-03 00:00:00,1", "peer: it is empty"),
        (b"10086,10010,2021-02-03 00:00:00,-1", "dur: -1 is out of range"),
        (b"10086,10010,2021-02-03 00:00:00,1.500", "dur: '1.500' is not a whole number"),
        (b'10086,10010,2021-02-03 00:00:00,"0,568"', "dur: '0,568' is not a whole number"),
        (b"10086,10010,2021-02-03 00:00:00,1:75:00", "dur: '1:75:00' is not a whole number"),
        (b"10086.000,10010,2021-02-03 00:00:00,1", "phone: '10086.000' has decimals"),
        ("10086,10010,2021-02-03 ١٢:00:00,1".encode(), "time: '2021-02-03 ١٢:00:00' has digits"),
        (b"10086,10010,2021-02-03 00:00:00,1,210", "it has 5 columns, and not 4"),
        (b"10086,10010,2021-02-03 00:00:00", "it has 3 columns, and dur is in column 4"),
        (b'10086,"10010,2021-02-03 00:00:00,1', "a quote is not closed"),
        (
            b"10086,10086,2021-02-03 00:00:00,1",
            "the caller's row and the callee's would have the same key",
        ),
        (b"10086,\xb1\xbb,2021-02-03 00:00:00,1", "peer: it is not UTF-8"),
        (b"10086,\x1b[2J,2021-02-03 00:00:00,1", "peer: '\\x1B[2J' is not a phone"),
    ],
)
def test_a_bad_line(tmp_path, line, cause):
    rejects = tmp_path / "rejects.csv"
    result = load(
        HEADER + GOOD + b"\n" + line + b"\n" + GOOD.replace(b"2021", b"2022"),
        "--rejects",
        rejects,
        code=4,
    )
    assert f"line 4: {cause}" in result.err
    assert (result.rows[0]["written"], result.rows[0]["rejected"]) == (2, 1)
    assert rejects.read_bytes() == HEADER + line + b"\n"
    assert "File exists" in load(GOOD, "--rejects", rejects, code=2).err


def test_a_line_over_a_megabyte():
    result = load(
        HEADER + GOOD + b"9" * 3_000_000 + b"\r\n" + GOOD.replace(b"2021", b"2022"), code=4
    )
    assert "line 3: it is longer than 1 MB" in result.err
    assert result.rows[0]["written"] == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            (ROOT / "tests/samples/bad-spreadsheet-numbers.csv").read_bytes(),
            "rounded by a spreadsheet",
        ),
        ((ROOT / "tests/samples/bad-ambiguous-dates.csv").read_bytes(), "--dates dmy"),
        (b"", "no header"),
        (HEADER, "it has no records"),
        (b"b,a,when,length\n" + GOOD, "names that the scheme does not know"),
        (b"caller,callee,time,Duration (min)\n" + GOOD, "no column for dur"),
        (b"caller,from,callee,time,dur\n" + GOOD, "two columns for phone"),
        ("被叫,主叫,时间,时长\n".encode("gbk") + GOOD, "--encoding GB18030"),
        ((HEADER + GOOD).decode().encode("utf-16"), "--encoding UTF-16"),
        (b"9" * 2_000_000, "longer than 1 MB"),
    ],
    ids=range(10),
)
def test_a_file_of_no_use(data, cause):
    assert cause in load(data, code=2).err


def sample(name):
    return (ROOT / "tests/samples/unusual" / name).read_bytes()


def counts(result):
    return tuple(result.rows[0][name] for name in ("read", "rejected", "unchanged"))


@pytest.mark.parametrize(
    "first",
    [
        sample("quoted-first-line-bad.csv").splitlines()[0],
        b"+8613112341234,+8618998769876",
        b"anonymous,18998769876",
        b"'13112341234",
    ],
)
def test_a_bad_first_line_is_not_a_title(first):
    assert counts(load(first + b"\n" + ",".join(CALL).encode(), code=4)) == (2, 1, 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (sample("decimal-comma.csv"), "could mark decimals or thousands"),
        (sample("decimal-comma.csv").replace(b";", b"\t"), "could mark decimals or thousands"),
        (sample("country-code.csv"), "may begin with the country code 86"),
    ],
)
def test_a_value_with_two_meanings_is_rejected(data, cause):
    assert cause in load(data, code=2).err


@pytest.mark.parametrize(
    "second",
    [
        "callee,caller,time,duration\n{1},{0},{2},{3}",
        "February\n\n被叫;主叫;备注;时长;时间\n{1};{0};a,b;{3};{2}",
        "To\tFrom\tDate\tTime\tSecs\n{1}\t{0}\t02/13/2019\t12:12:12.000 PM\t{3}",
    ],
)
def test_a_later_header_sets_the_order(second):
    first = "caller,callee,time,dur\n10086,10010,13/01/2021 00:00:00,1\n"
    titles = int(second.startswith("February"))
    result = load((first + second.format(*CALL)).encode(), code=4 if titles else 0)
    assert counts(result) == (2 + titles, titles, 1)


@pytest.mark.parametrize(
    ("header", "words"),
    [
        (b"Angerufener,Anrufer,Zeit,Dauer\n", []),
        (b"callee,caller,time,Duration (min)\n", []),
        (b"callee,caller,time,duration\n", ["--columns", "phone,peer,time,dur"]),
    ],
)
def test_lines_under_an_unknown_later_header_are_rejected(tmp_path, header, words):
    under = GOOD.replace(b"2021", b"2022")
    data = HEADER + GOOD + header + under + HEADER + ",".join(CALL).encode()
    result = load(data, *words, "--rejects", tmp_path / "rejects", code=4)
    assert counts(result) == (4, 2, 1)
    assert "line 4: the order of the columns is unknown, since line 3" in result.err
    assert (tmp_path / "rejects").read_bytes() == HEADER + header + under


def test_rejects_keep_each_header(tmp_path):
    parts = [HEADER + b"1,2,never,3\n", b"callee;caller;time;dur\r\n1;2;never;3\r\n"]
    load(parts[0] + GOOD + parts[1], "--rejects", tmp_path / "rejects", code=4)
    assert (tmp_path / "rejects").read_bytes() == b"".join(parts)


def test_an_exponent_that_loses_no_digit():
    assert counts(load(GOOD + GOOD.replace(b",1\n", b",1E+00\n"))) == (2, 0, 1)


def test_a_bad_first_line_of_json_is_not_a_title():
    line = b'{"caller": "%s", "callee": "%s", "time": "%s", "dur": %s}\n' % (
        *map(str.encode, CALL),
    )
    assert counts(load(line.replace(b"568", b"NaN") + line, code=4)) == (2, 1, 1)
    assert "one object on each line" in load(b'[\n{\n"dur": 1\n}\n]', code=2).err


def test_a_repeat_of_a_line_that_the_table_rejects_is_rejected():
    other = ",".join([*CALL[:3], "1\n"]).encode()
    result = load(other + other + GOOD + GOOD, code=4)
    assert (*counts(result), result.rows[0]["rows"]) == (4, 2, 1, 2)


def test_an_option_settles_the_dates():
    line = b"13112341234,18998769876,12/12/2018 12:12:21,568\n10086,10010,01/02/2019 00:00:00,1"
    assert load(line, "--dates", "mdy").rows[0]["written"] == 2


def test_generate():
    words = [
        "generate",
        "--phones",
        "16",
        "--calls",
        "6000",
        "--period",
        "2019-02-13 12",
        "--heavy",
        "10086",
    ]
    made = ask(*words).rows
    assert made == ask(*words).rows != ask(*words, "--seed", "2").rows
    assert [call["time"] for call in made] == sorted(call["time"] for call in made)
    assert {time.strptime(call["time"], "%Y-%m-%d %H:%M:%S")[:4] for call in made} == {
        (2019, 2, 13, 12)
    }
    sides = [(call[side], call["time"]) for call in made for side in ("caller", "callee")]
    assert len(set(sides)) == 12000
    assert len(counts := collections.Counter(phone for phone, _ in sides)) == 17
    assert counts["10086"] == pytest.approx(600, rel=0.2)
    assert len({phone[:3] for phone in ask("generate", "--realistic").column("caller")}) > 20
    assert "calls fit" in run(*(word.replace("6000", "99999") for word in words), code=2).err


def test_the_demo_has_the_patterns():
    events = ask("lookup", "-c", "demo", "-t", "events", "person=p7", "2019", "source=3").column(
        "fields"
    )
    assert [event["time"] for event in events] == sorted(
        (event["time"] for event in events), reverse=True
    )
    by_peer = ["lookup", "-c", "demo", "peer=18998769876"]
    assert ask(*by_peer, "--index").rows == ask(*by_peer, "--full-scan").rows
    stored = ask("lookup", "-c", "demo", "-t", "calls_top", "2019-02-13").column("fields")
    ranked = ask("rank", "-c", "demo", "2019-02-13", "-n", "10", "--full-scan").rows
    assert [(row["person"], row["count"]) for row in stored] == [
        (row["value"], row["count"]) for row in ranked
    ]


def test_only_a_file_that_is_no_export_is_told_what_its_flag_means():
    export = run("lookup", "-c", "demo", "13112341234", "2019-02", "-f", "csv").out
    assert "a column for flag" not in load(export.encode()).err
    own = "".join(line.partition(",")[2] for line in export.splitlines(keepends=True))
    assert "a column for flag, so each line is one row" in load(own.encode()).err
