"""Every lesson and drill, played at 80x24 by someone who knows only what the screen says."""

import re

import pytest

from tests.program import ask
from tests.screen.terminal import DOWN, END, ENTER, ESCAPE, HOME, TAB, control, paste

SEEDS = [1, 2, 3, 2019]
PHONE_MONTH = r"(120\d{8}) (\d{4}-\d\d)"


class Trainee:
    def __init__(self, start, name, seed=7):
        self.name = name
        self.ui = start("learn", name, "--seed", str(seed))
        self.page = 1
        self.arrive()

    def arrive(self):
        self.ui.see("[Learn]", f"(page {self.page} of").find(r"\n [^\n]*Enter [a-z ]+\.")
        self.whole()

    def whole(self):
        assert "scroll" not in self.ui.text
        assert "…" not in self.ui.text

    def read(self, pattern):
        """From the page's prose, wherever its lines break."""
        return self.ui.find(pattern.replace(" ", r"\s+")).groups()

    def live(self, view, keys=""):
        return self.ui.send("L").see(f"[{view}]", "Lesson (").send(keys)

    def back(self):
        self.ui.send("L").see("[Learn]", "(page")

    def wrong(self, answer, explanation):
        self.ui.send(f"{ENTER}{answer}{ENTER}").see("Not yet.")
        self.read(re.escape(explanation).replace(r"\ ", " "))
        self.whole()

    def right(self, answer):
        self.ui.send("H").see("Hint:")
        self.whole()
        self.ui.send(f"{ENTER}{answer}{ENTER}").see("Right.", "Enter turns the page")
        self.whole()
        self.turn()

    def turn(self):
        self.ui.send(ENTER)
        self.page += 1
        self.arrive()

    def look_up(self, query, pattern, view="Explore"):
        found = self.live(view, query + ENTER).find(pattern).groups()
        self.back()
        return found

    def finish(self, *command):
        self.ui.see("Shell", *command, "That is the end")
        self.ui.send(ENTER).find(rf"{self.name} +(lesson|drill) +done")
        listed = ask("learn", "--list").rows
        assert [row["name"] for row in listed if row["done"]] == [self.name]


ROWS = r"─ (\d+) rows?, complete"
HOT = r">\* *(\d+) .*HOT"


def test_keys(start):
    you = Trainee(start, "keys")
    you.live("Explore").see("300 regions")
    you.back()
    you.turn()
    keys = you.read(r"(row\d+) (row\d+) (row\d+)")
    you.wrong(keys[0], "is the smallest number")
    you.right(min(keys))
    total, prefix = you.read(r"(\d+) rows of this table begin with (\d+_)")
    assert you.look_up(f":scan --prefix {prefix}", ROWS) == (total,)
    you.wrong(total, "never returns the row at its stop key")
    you.right(int(total) - 1)
    you.finish("scan 'calls'")


def test_splits(start):
    you = Trainee(start, "splits")
    (cuts,) = you.read(r"do (\d+) split keys")
    (regions,) = you.look_up("G", r"(\d+) regions")
    you.wrong(cuts, "number of split keys")
    you.right(regions)
    (region,) = you.look_up(" ".join(you.read(PHONE_MONTH)), r">\* *(\d+) ")
    you.wrong(int(region) + 1, "_ comes before |")
    you.right(region)
    (letter,) = you.read(r"keys that begin with (\w)_")
    you.right(ord(letter) - ord("a"))
    you.finish("create 'calls'")


def test_hot_spots(start):
    you = Trainee(start, "hot-spots")
    you.live("Load").see("even")
    you.back()
    you.turn()
    (region,) = you.live("Load").find(HOT).groups()
    you.back()
    you.wrong(0, "oldest times")
    you.right(region)
    (region,) = you.live("Load").find(HOT).groups()
    you.back()
    you.right(region)
    assert int(you.live("Design").find(r"(\d+) of \d+ regions used")[1]) < 20
    you.back()
    you.turn()
    you.finish("status 'detailed'")


def test_salt(start):
    you = Trainee(start, "salt")
    query = " ".join(you.read(f"Press L. Type {PHONE_MONTH}"))
    digest, salt = you.look_up(query, r"(\d+) % 300 += (\d+) +salt")
    you.wrong(f"{int(digest):,}", "That is the hash")
    you.right(salt.zfill(3))
    you.right(*you.look_up(query, ROWS))
    (region,) = you.live("Design").find(r"region (\d+) of \d+").groups()
    you.back()
    you.right(region)
    you.finish(f"STARTROW => '{salt.zfill(3)}_")


@pytest.mark.parametrize("ending", ["2|", "3"])
def test_bounds(start, ending):
    you = Trainee(start, "bounds")
    phone, march = you.read(
        r"For (\d+), February's keys begin with \d+_ and March's keys begin with (\d+_)"
    )
    (stop,) = you.look_up(f"{phone} 2019-02", r"stop +(\S+)2\| +excluded")
    you.wrong(f"{march}{phone}_2019-03", "That is March's salt")
    you.right(f"'{stop}{ending}'")
    you.right(*you.look_up(f"{phone} 2019-02", ROWS))
    keys = you.read(r"(u\d+_\w+) (u\d+_\S+) (u\d+_\w+)")
    you.wrong(keys[2], "z is only byte 122")
    you.right(max(keys))
    you.finish("STOPROW")


def test_spread(start):
    you = Trainee(start, "spread")
    figures = you.read(r"(?s)phone only ([\d.]+) times.*and month ([\d.]+) times.*and day ([\d.]+)")
    assert float(figures[0]) > float(figures[1]) > float(figures[2])
    you.turn()
    for slip, explanation in [(1, "the same salt"), (365, "only 300 salts")]:
        (phone,) = you.read(r"Type (\d+) 2019")
        scans = you.look_up(f"{phone} 2019{ENTER}:plan", r"─ (\d+) scans, complete")
        you.wrong(slip, explanation)
        you.right(*scans)
    you.finish("2019-01|")


def test_cells(start):
    you = Trainee(start, "cells")
    you.live("Explore", " ".join(you.read(PHONE_MONTH)) + ENTER).find(ROWS)
    size = int(you.ui.send(ENTER + "A").find(r"KeyValue of (\d+) bytes")[1])
    you.back()
    you.wrong(35, "the row key alone")
    you.right(size)
    (name,) = you.read(r"named f:(\w+)")
    you.right(size - len("dur") + len(name))
    you.finish("get 'calls'")


def test_patterns(start):
    you = Trainee(start, "patterns")
    query = " ".join(you.read(r"Type (p\d) (\d{4}-\d\d)"))
    year, month, day = you.look_up(query, r"(?s)rows?, complete.*> p\d.*? (\d{4})-(\d\d)-(\d\d) ")
    you.wrong("Feb 2031", "in 2031-02 is 0.")
    you.right(f"{year}年{int(month)}月{int(day)}日")
    (peer,) = you.read(r"have the peer (\d+)")
    you.right(*you.look_up(f":lookup peer={peer} --index", ROWS))
    (day,) = you.read(r"first row of (\S+)\?")
    you.right(*you.look_up(day, r"> .*?(1\d{10}) "))
    you.finish("scan 'calls_top'")


def test_any_table(start):
    you = Trainee(start, "any-table")
    high, low = (int(byte, 16) for byte in you.read(r"\\x00\\x(0[1-7])\\x(\w\w)"))
    you.wrong(low * 256 + high, "read the bytes backwards")
    you.right(high * 256 + low)
    (kind,) = you.live("Explore").find(r"p:price +(\w+)\?").groups()
    you.back()
    you.wrong("long", "That is the type of p:stock")
    you.right(kind)
    (command,) = you.read(r"Type (:scan [^.]* --as auto)")
    you.right(*you.look_up(command, r"(?s:1 row, .*?)\n> \S.* (\d+) *\n"))
    (customer,) = you.read(r"does the customer (\d+)")
    you.live("Explore").see("The key below is a guess", "o:id")
    (orders,) = you.ui.send(f"{customer}{ENTER}").find(ROWS).groups()
    you.back()
    you.wrong(1, "each order is a separate row")
    you.right(orders)
    you.finish("p:stock:toLong")


@pytest.mark.parametrize("seed", SEEDS)
def test_hot_phone(start, seed):
    you = Trainee(start, "hot-phone", seed)
    you.wrong("13112341234", "not the ones that make the region hot")
    you.live("Load").find(HOT)
    phone = you.ui.send("p").find(r"> (\d{11}) ")[1]
    you.back()
    you.right(paste(f"+86 {phone[:3]} {phone[3:7]} {phone[7:]}"))
    you.finish("TIMERANGE", "STARTROW", "STOPROW", "LIMIT")


@pytest.mark.parametrize("seed", SEEDS[:1])
def test_last_night(start, seed):
    you = Trainee(start, "last-night", seed)
    you.wrong("13112341234", "do not belong to")
    you.live("Load").find(HOT)
    phone = you.ui.send("p").find(r"> (\d{11}) ")[1]
    you.back()
    you.right(phone)
    you.live("Heat").see("incident 2 of 4").send("nn").see("incident 4 of 4")
    region = you.ui.find(r"for 6 s: region (\d+)")[1]
    you.back()
    you.right(region)
    you.finish("rowscope record", "status 'detailed'")


@pytest.mark.parametrize("seed", SEEDS)
def test_missing_month(start, seed):
    you = Trainee(start, "missing-month", seed)
    (phone,) = you.read(r"Look up the calls of (\d+)")
    you.live("Explore", f"{phone} 2019{ENTER}").find(ROWS)
    empty = r"(2019-\d\d) +(\d+) +\d+ +0 "
    found = re.search(empty, you.ui.text) or you.ui.send(END).find(empty)
    month, expected = found.groups()
    you.back()
    you.wrong("2019", "Type the one month")
    you.right(month.replace("-", "/"))
    you.live("Explore", f"{phone} {month}{ENTER}").see("W why")
    salt = you.ui.send("W").find(rf"such\s+as\s+'(\d+)_{phone}_{month}")[1]
    you.back()
    you.wrong(expected, "the salt that the rows should have")
    you.right(salt)
    you.finish(f"'{salt}_{phone}_{month}'")


@pytest.mark.parametrize("seed", SEEDS)
def test_unknown_salt(start, seed):
    you = Trainee(start, "unknown-salt", seed)
    query = " ".join(you.read(PHONE_MONTH))
    you.wrong(1000, "does not give 1000")
    you.live("Explore").see("scheme guessed").send("K").see("In a lesson nothing is saved")
    salt = you.ui.send(query + ENTER).see("No rows").find(r"prefix +(\d+)_")[1]
    you.back()
    you.right(salt)
    you.finish(f"'{salt}_")


SOUND = {
    "let +buckets": "let buckets = regions",
    "let +salt": 'let salt = xxh32(cat(phone, fmt(time, "yyyyMM"))) % buckets',
    "key": 'key {dec(salt,3)}_{phone}_{fmt(time,"yyyy-MM-dd HH:mm:ss")}',
    "splits": "splits {dec(i,3)}| for i in 0..regions-2",
}


@pytest.mark.parametrize("seed", SEEDS)
def test_repair(start, seed):
    you = Trainee(start, "repair", seed)
    you.live("Design").see("Review: FAILS")
    you.back()
    you.ui.send(ENTER).see("Not yet. The review says")
    you.live("Design", "n").see("Scheme calls,", "Review: passes")
    you.back()
    you.ui.send(ENTER).see("That is another design")
    ui = you.live("Design", "r").see("Review: FAILS").send(HOME + DOWN * 7)
    for statement, line in SOUND.items():
        ui.find(rf"> +\d+ +{statement}")
        ui.send(ENTER + control("u") + paste(line) + ENTER + DOWN)
    ui.see("Review: passes").gone("Counting")
    you.back()
    ui.send(ENTER).see("Right.")
    you.turn()
    you.finish("create 'calls'")


@pytest.mark.parametrize("seed", [1, pytest.param(2019, marks=pytest.mark.slow)])
def test_new_key(start, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    you = Trainee(start, "new-key", seed)

    def run(command, pattern):
        return you.look_up(" ".join(command.split()), pattern)

    (region,) = you.live("Load").find(HOT).groups()
    you.back()
    you.right(region)
    design, saving = you.read(r"Run (:design [^,]*), and again with (-o \S+)")
    (scans,) = run(design, r"takes (\d+) scan")
    run(f"{design} {saving}", "drill.scheme is complete")
    you.right(scans)
    (code,) = you.read(r"Run (:code[^:]*java)")
    you.live("Explore", " ".join(code.split()) + ENTER).see("1 file, complete")
    (parameters,) = you.ui.send(f"/key({ENTER}").find(r"byte\[\] key\((.*)\)").groups()
    you.back()
    you.wrong(3, "key() computes it")
    you.right(len(parameters.split(",")))
    report = r"(\d+) +0 +0 +0 +(\d+)"
    early, cells = run(*you.read(r"Run (:copy[^:]*--write)"), report)
    you.wrong(cells, "That is the number of cells")
    you.right(early)
    (missing,) = run(*you.read(r"Run (:diff[^:]*--full-scan)"), r"compared: ([\d,]+) missing")
    you.right(missing)
    copy, diff = you.read(r"(:copy.*--write) (:diff.*--full-scan)")
    written, _ = run(copy, report)
    (same,) = run(diff, r"([\d,]+) rows compared, with no differences")
    assert int(written) == int(early) + int(missing.replace(",", ""))
    you.wrong(early, "only the rows of the first copy")
    you.right(same)
    you.right(*run(*you.read(r"Run (:lookup[^:]*2019-\d\d)\s+Quiz"), ROWS))
    you.finish("disable 'calls'")


@pytest.mark.parametrize("seed", [1, pytest.param(2019, marks=pytest.mark.slow)])
def test_inherited(start, seed):
    you = Trainee(start, "inherited", seed)

    def look(table, keys, pattern):
        you.live("Tables", f"/{control('u')}{table}{ENTER}").see("1 match", f"─ {table}: ")
        found = you.ui.send(keys).find(pattern).groups()
        you.ui.send(ESCAPE).gone("match")
        you.back()
        return found

    ui = you.live("Tables")
    worst = ui.find(r"(\w+) +8 .* fail offline-region")[1]
    files = ui.find(r"(\w+) +8 .* warn many-files")[1]
    sound = ui.find(r"(\w+) +8 .* none")[1]
    you.back()
    you.wrong(files, "all its rows can be read")
    you.right(worst)
    you.wrong("enable", "for a disabled table")
    you.right(*look(worst, "", r"Shell +(\w+) '"))
    you.right(*look(files, "", r"many-files +region (\d)"))
    you.wrong("none", "read no rows")
    you.right(*look("mail_queue", "C", r"> warn +(\S+) +region"))
    look(sound, "C", "odd-timestamps")
    you.wrong("calls", "does not have the finding odd-timestamps")
    you.right(sound)
    you.right(*look("attachments", "C", r"large-cells +row '(.*)'"))
    you.finish("assign '", f"-t {worst} --commands")


def test_a_seed_repeats_a_drill_and_none_varies_it(start):
    def phone(*seed):
        return start("learn", "missing-month", *seed).find(r"owner of (\d+)")[1]

    assert phone("--seed", "5") == phone("--seed", "5") != phone("--seed", "6")
    assert len({phone(), phone(), phone()}) > 1


def test_hints_unreadable_answers_and_paging_back(start):
    you = Trainee(start, "salt")
    you.ui.send(f"12x{ENTER}").see("'12x' is not a whole number")
    you.ui.send("H").see("Hint: The hash of")
    salt = you.ui.send("H").find(r"The answer is (\d+)")[1]
    you.ui.send("".join(chr(ord(digit) + 0xFEE0) for digit in salt) + ENTER).see("Right.")
    you.ui.send("]").see("page 2").send("[").see("page 1", "Right.")


def test_a_small_screen_scrolls_and_keeps_the_question(start):
    ui = start("learn", "salt", size=(60, 14)).see("What is the salt", "A salt is", "scroll")
    ui.send(DOWN * 2).see("What is the salt", "Try")


def test_a_lesson_leaves_the_open_table_as_it_was(start):
    ui = start("demo:even", "-s", "calls").send(f"13112341234 2019-02{ENTER}").see("21 rows")
    ui.send(TAB * 3 + "[").see("299 of 300").send("L").see("Row keys in an")
    ui.send(f":learn unknown-salt{ENTER}").see("demo > calls", "scheme guessed")
    ui.send(ESCAPE).see("demo:even > calls", "Row keys in an")
    ui.send(TAB * 2).see("[Explore]", "21 rows").gone("Lesson (")
    ui.send(TAB * 3).see("299 of 300")


def test_a_team_adds_a_lesson(start, tmp_path):
    folder = tmp_path / "config/rowscope/lessons"
    folder.mkdir(parents=True)
    (folder / "ours.lesson").write_text("title Ours \x1b[31m\nask Who?\nanswer word Ann Ode\n")
    ui = start("learn", "ours").see(r"Ours \x1B[31m", "Who?")
    ui.send(f"{ENTER}ann  ODE{ENTER}").see("Right.", "That is the end")
    assert ask("learn", "--list", "ours").column("done") == [True]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("read a from nonsense", "one of these commands"),
        ("read a from snapshot out.json", "one of these commands"),
        ("read a from tables -c gateway.invalid", "cannot use --connect"),
        ("read a from review --log calls.csv", "cannot use --log"),
        ("read a from splits -s ./mine", "built-in scheme"),
        ("read a from plan 13112341234 2019-02", "plan gave no a"),
        ("let a = 1 +", "expected"),
        ("differ a a", "each of 100 draws"),
        ("view nowhere", "no view called nowhere"),
        ("scheme timeline", "not a scheme for calls"),
        ("scheme calls\n  key {nope}", "nope"),
        ("troubles many", "expected troubles"),
        ("traffic lots", "expected traffic"),
        ("stray never by calls", "never"),
    ],
)
def test_a_step_that_cannot_be_taken_names_its_line(start, tmp_path, step, message):
    (tmp_path / "bad.lesson").write_text(f"title Bad\n{step}\n")
    ui = start("learn", "bad", "--lessons", tmp_path, size=(400, 24))
    assert ui.exit_code() == 2
    ui.see("bad.lesson:2: ", message)


def test_a_slow_command_of_a_lesson_does_not_hold_the_screen(start, tmp_path):
    (tmp_path / "slow.lesson").write_text(
        "title Slow\nread text from review --phones 50000000\nsay $text\n"
    )
    ui = start("learn", "slow", "--lessons", tmp_path).see("Slow", "Working...")
    ui.send(ESCAPE).see("Row keys in an").send(f"/slow{ENTER}{ENTER}").see("Working...")
    ui.send(control("c"))
    assert ui.exit_code() == 130


def test_progress_survives_damage(start, tmp_path):
    path = tmp_path / "state/rowscope/progress"
    path.parent.mkdir(parents=True)
    damaged = b"\xff\x00junk\ndone keys\r\ndone sp"
    path.write_bytes(damaged)
    (tmp_path / "short.lesson").write_text("title Short\nsay Hello\n")
    start("learn", "short", "--lessons", tmp_path).see("That is the end")
    assert path.read_bytes() == b"done short\n" + damaged
    start("learn").find(r"keys +lesson +done.*\n> splits")
    path.unlink()
    path.mkdir()
    start("learn", "short", "--lessons", tmp_path).see("Your progress was not saved")


@pytest.mark.parametrize(
    ("wanted", "command", "value"),
    [
        ("peer", "lookup 13112341234 2019-02-13 flag=1", "18998769876>"),
        ("dur.1", "lookup 13112341234 2019-02-13 flag=1", "568>"),
        ("f:dur", "scan --prefix '176_13112341234_2019-02-13 12' --columns f:dur", "568>"),
        ("f:none", "scan --prefix '176_13112341234_2019-02-13 12' --columns f:dur,f:none", ">"),
        ("cells", "scan --prefix '176_13112341234_2019-02-13 12'", "f:dur=568  f:flag=1  f:peer="),
        ("value.2", "get '176_13112341234_2019-02-13 12:12:12'", "1>"),
    ],
)
def test_read_takes_fields_cells_and_later_lines(start, tmp_path, wanted, command, value):
    (tmp_path / "a.lesson").write_text(f"title A\nread a={wanted} from {command}\nshow <$a>\n")
    start("learn", "a", "--lessons", tmp_path).see(f"<{value}")
