"""`detect` on keys that begin with a number of four bytes, which may be a salt or a field."""

import random

import pytest

from tests.designs.judge import listed
from tests.designs.parts import Chance, be
from tests.program import ask, run


def keys_with(first, seed=1, count=500):
    chance = Chance(seed)
    periods = (1722222 + chance.randrange(150) for _ in range(count))
    return [
        listed(be(first(period, chance), 4) + chance.host().encode() + be(period))
        for period in periods
    ]


def detect(keys, code):
    return run("detect", "--keys", "-", stdin="\n".join(keys).encode(), code=code)


@pytest.mark.parametrize(("low", "high"), [(-999, 999), (-15, 15), (0, 99)])
def test_buckets_of_an_unknown_formula(tmp_path, low, high):
    """The sample has 150 periods, so it lacks some buckets. A lookup must try those too."""
    result = detect(keys_with(lambda period, _: random.Random(period).randint(low, high)), code=1)
    assert "no formula was found" in result.err
    assert "Keys with the same n1 have the same salt" in result.err
    (tmp_path / "found").write_text(result.out)
    salts = ask("plan", "-s", tmp_path / "found", "web1.example.com").column("salt")
    assert set(range(low, high + 1)) <= set(salts)


@pytest.mark.parametrize(("low", "high"), [(-20, 900), (0, 99), (1, 5000)])
def test_a_field_is_not_taken_for_a_salt(low, high):
    result = detect(keys_with(lambda _, chance: chance.randint(low, high)), code=0)
    assert "no salt was found" in result.err
