"""`review` names a cause that the keys show, and gives only advice that works on them."""

import hashlib
import random

import pytest

from tests.program import ask

PREFIX = "0" * 24 + "c0ffee" * 3
SALTED = "field id int\nlet salt = {} % {}\nkey {{dec(salt,2)}}_{{dec(id,20)}}\n"
SIXTEEN = "splits {dec(i,2)} for i in 1..15\n"


def hex_of(number):
    return hashlib.md5(b"%d" % number).hexdigest()


@pytest.fixture
def review(tmp_path):
    """The text of each finding that is a warning or worse. `lines` are a CSV file of records."""

    def findings(scheme, lines=None):
        (tmp_path / "s").write_text(scheme)
        (tmp_path / "log.csv").write_text("\n".join(map(str, lines or [])) + "\n")
        keys = ["--log", tmp_path / "log.csv"] if lines else ["--records", "5000"]
        rows = ask("review", "-s", tmp_path / "s", *keys, code=None).rows
        return {row["check"]: row["text"] for row in rows if row["level"] in ("warn", "fail")}

    return findings


@pytest.mark.parametrize("splits", ["hex 8", "uniform 8"])
def test_hex_keys_with_a_common_prefix(review, splits):
    ids = [PREFIX + hex_of(number) for number in range(2000)]
    found = review(f"field id hex\nkey {{id}}\nsplits {splits}", ["id", *ids])
    for check in ("empty-region", "skew"):
        assert f"100% of the keys share a prefix of 42 bytes, '{PREFIX}'" in found[check]
        assert f"half of them sort before '{sorted(ids)[1000]}'" in found[check]
        assert "`splits" not in found[check]
    hashed = "field id hex\nkey {hex(md5(id))}{id}\nsplits hex 8"
    assert "A hash of the whole id" in found["skew"]
    assert review(hashed, ["id", *ids]) == {}


@pytest.mark.parametrize("length", ["varint(len(name))", "be(len(name),1)", "dec(len(name))"])
def test_a_length_before_a_field_is_not_a_salt(review, length):
    names = ["name", *(hex_of(number)[:10] for number in range(2000))]
    found = review(f"field name text\nkey {{{length}}}{{name}}\nsplits uniform 8", names)
    assert "100% of the keys share a prefix" in found["skew"]
    assert "salt" not in str(found)


def test_the_way_to_split_follows_the_keys_and_not_their_type(review):
    ids = ["id", *(f"{int(hex_of(number), 16) % 10**12:012d}" for number in range(4000))]
    scheme = "field id hex\nkey {id}\nsplits "
    assert "`splits decimal 16`" in review(scheme + "hex 16", ids)["empty-region"]
    assert review(scheme + "decimal 16", ids) == {}


@pytest.mark.parametrize("lines", [None, ["id", *range(3000)]])
def test_a_salt_whose_input_is_all_padding(review, lines):
    found = review(SALTED.format("xxh32(sub(dec(id,20), 0, 8))", 16) + SIXTEEN, lines)
    for check in ("empty-region", "skew"):
        assert "All keys have the same salt, because its input never varies" in found[check]
        assert '"00000000"' in found[check]
        assert "xxh32 of the whole id spreads" in found[check]
        assert "split" not in found[check].lower()
    assert review(SALTED.format("xxh32(dec(id))", 16) + SIXTEEN, lines) == {}


def test_a_digest_whose_input_is_all_padding(review):
    key = "{sub(hex(md5(sub(dec(id,20), 0, 8))), 0, 4)}{dec(id,20)}"
    assert "input never varies" in review(f"field id int\nkey {key}\nsplits hex 8")["skew"]


def test_a_salt_with_few_inputs(review):
    found = review(SALTED.format("xxh32(sub(dec(id,20), -1))", 16) + SIXTEEN)
    assert "input has only 10 values" in found["empty-region"]


def test_salts_that_the_regions_cannot_share_equally(review):
    found = review(SALTED.format("xxh32(dec(id))", 17) + SIXTEEN, ["id", *range(9000)])
    assert list(found) == ["skew"]
    assert "17 salts for 16 regions" in found["skew"]


def test_a_busy_value_is_named_only_if_there_is_one(review):
    scheme = (
        "field id int\nfield n int\nlet salt = {}\nkey {{dec(salt,2)}}_{{dec(id)}}_{{dec(n)}}\n"
    )
    chance = random.Random(1)
    even = ["id,n", *(f"{chance.randrange(10**6)},{n}" for n in range(4000))]
    busy = even + [f"77,{n}" for n in range(1000)]
    text = review(scheme.format("xxh32(dec(id)) % 16") + SIXTEEN, busy)["skew"]
    assert "One id, 77, has 20% of the rows" in text
    assert "all the key's fields" in text
    assert review(scheme.format('xxh32(cat(dec(id), "_", dec(n))) % 16') + SIXTEEN, busy) == {}
    text = review(scheme.format("xxh32(dec(id)) % 20 % 16") + SIXTEEN, even)["skew"]
    assert "One id" not in text
    assert "the whole id" in text


@pytest.mark.parametrize(("endings", "is_advised"), [("uniform", True), ("favoured", False)])
def test_reversal_is_advised_only_for_even_endings(tmp_path, endings, is_advised):
    (tmp_path / "s").write_text("field phone phone(86)\nkey {phone}\n")
    result = ask("review", "-s", tmp_path / "s", "--records", "5000", "--endings", endings)
    assert "leading-phone" in result.column("check")
    assert ("reverse the phone" in result.out) == is_advised


EVENTS = "field user text\nfield time time\nfield n int\n"


def test_a_salt_of_the_time_alone(review):
    scheme = 'let salt = xxh32(fmt(time, "yyyyMMdd")) % 16\nkey {dec(salt,2)}{user}|{be(time,8)}'
    assert "Put user in the salt" in review(EVENTS + scheme)["time-first"]


def test_each_obstacle_to_a_range_is_named(review):
    key = "\nkey {dec(salt,2)}{user}|{be(time,8)}{be(n,8)}"
    text = review(EVENTS + "let salt = xxh32(cat(user, dec(time), dec(n))) % 5000" + key)[
        "no-range"
    ]
    assert "Leave n out of the salt. Salt by the month" in text
    assert "straight after" not in text


@pytest.mark.parametrize(
    "key",
    [
        "{md5(user)}{be(time,8)}{be(n,8)}",
        "{be(len(user),1)}{user}{be(time,8)}{be(n,8)}",
        "{dec(n,12)}{be(time,8)}{user}",
    ],
)
def test_a_sound_key_gets_no_advice(review, key):
    assert review(f"{EVENTS}key {key}") == {}
