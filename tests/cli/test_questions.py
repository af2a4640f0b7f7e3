"""A query on a table whose first field is text, which could take any word for its value."""

import pytest

from tests.program import ask, run

FIELDS = "field customer text\nfield item text\n"
LAYOUTS = ["{customer}", "{customer}_{item}", "{customer}{be(n,8)}"]
SIGNS = ["=", ">", ">=", "<", "<=", "!=", "<>", "==", "＝", "＞", "＜＝", "≥", "》"]


@pytest.fixture
def plan(tmp_path):
    def words(key, more=""):
        path = tmp_path / "orders.scheme"
        columns = "column f:item {item}\ncolumn f:n {dec(n)}\n"
        path.write_text(f"{FIELDS}field n int\n{more}key {key}\n{columns}")
        return ["plan", "-s", path]

    return words


@pytest.mark.parametrize("sign", SIGNS)
def test_an_unknown_field_is_refused(plan, sign):
    for key in LAYOUTS:
        refused = run(*plan(key), f"unit_price{sign}400", code=2)
        assert "has no field 'unit_price'" in refused.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["price", ">", "400"], "no field 'price'"),
        (["C1", "price", ">400"], "no field 'price'"),
        (["customer==C1"], "cannot use =="),
        (["customer<>C1"], "cannot use <>"),
        (["customer=C1 item=pan"], "outside the quotes"),
        (["n>5", "or", "n<2"], "cannot use 'or'"),
        (["C1", "n>5", "C2"], "not clear which field 'C2' is for"),
    ],
)
def test_no_word_becomes_part_of_a_value(plan, words, cause):
    result = ask(*plan(LAYOUTS[1]), *words, code=2)
    assert cause in result.err


@pytest.mark.parametrize(
    ("words", "start"),
    [
        (["<none>"], "<none>_"),
        (["customer=<none>"], "<none>_"),
        (["customer=a>b"], "a>b_"),
        (["customer = C1"], "C1_"),
        (["customer", "=", "C1", "and", "item＝pan"], "C1_pan"),
        (["customer＝Ａ"], r"\xEF\xBC\xA1_"),
        (["row-key=a>b_c"], "a>b_c"),
    ],
)
def test_values_keep_their_bytes(plan, words, start):
    assert ask(*plan(LAYOUTS[1]), *words).column("start") == [start]


def test_a_word_that_may_be_a_period(plan):
    timed = plan('{customer}_{fmt(time,"yyyyMMdd")}', "field time time\n")
    assert "is may a month, or the customer?" in run(*timed, "may", "2019", code=2).err
    assert ask(*timed, "customer=may", "2019").column("start") == ["may_2019"]
    assert "the day must be" in run(*timed, "2019-02-30", code=2).err
