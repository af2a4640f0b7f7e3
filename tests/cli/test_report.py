"""`report`, from a recording, a snapshot and the live demo."""

import json
import re
import stat
from html.parser import HTMLParser

import pytest

from tests.paths import ROOT
from tests.program import ask, run
from tests.screen.terminal import ENTER

TAGS = "html head meta style title body h1 h2 p b span pre table thead tr th td svg rect text"
MARKUP = "<script>alert(1)</script> | [a](http://b) ![c](d) `e` *f* _g_ &amp; www.h.org"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def text_of(path, *words):
    assert ask("report", path, *words).rows == [{"file": str(path)}]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    return Page(path).text if path.suffix == ".html" else re.sub(r"\\(.)", r"\1", path.read_text())


@pytest.fixture(params=["html", "md"])
def path(request, tmp_path):
    return tmp_path / f"ticket.{request.param}"


def test_a_recording_gives_its_worst_incident(path):
    incidents = ask("incidents", "-c", "demo:night").rows
    worst = max(incidents, key=lambda incident: incident["peak"] or 0)
    text = text_of(path, "-c", "demo:night")
    assert f"Region {worst['region']} of calls peaked at {worst['peak']:,.0f} writes/s" in text
    for part in [worst["name"], worst["server"], f"writer of {worst['who']}", "03:09:5", "Gap:"]:
        assert part in text
    assert "These keys are made up" in text
    began, ended = re.search(r"Time runs from \S+ (\S+) to (\S+)\.", text).groups()
    assert began < "03:09" < "03:38" < ended

    masked = text_of(path, "-c", "demo:night", "--mask")
    assert f"writer of ********{worst['who'][-3:]}" in masked
    for incident in incidents:
        assert not incident["who"] or incident["who"] not in path.read_text()


@pytest.mark.parametrize(
    ("at", "title"),
    [("00:42", "reads/s"), ("01:00", "no incident"), ("02:00", "Nothing was recorded")],
)
def test_another_moment(tmp_path, at, title):
    text = text_of(tmp_path / "r.md", "-c", "demo:night", "--at", at)
    assert title in text.splitlines()[0]
    assert bool(re.search(r"reader of \d{3}_12055501234_", text)) == (at == "00:42")


def test_a_live_source_is_probed(tmp_path):
    text = text_of(tmp_path / "r.md", "-c", "demo:hot-phone", "-n", "1")
    assert re.match(r"# Region \d+ of calls is hot, with [\d,]+ writes/s", text)
    assert "One phone causes" in text
    assert "█" in text


def test_an_even_load_is_not_drawn_as_a_hot_one(path):
    text = text_of(path, "-c", "demo:even", "-n", "1")
    assert "up to 100" in text
    assert path.read_text().count("█" if path.suffix == ".md" else 'class="s4"') == 1  # the legend


def test_keys_and_names_stay_text(path, tmp_path):
    saved = json.loads((ROOT / "tests/formats/snapshot-1.json").read_text())
    probe = saved["probes"][-1]
    probe["leaders"][0].update(key=MARKUP, who=MARKUP)
    probe.update(meaning=MARKUP, next=MARKUP, evidence=MARKUP, limits=MARKUP, client=MARKUP)
    (tmp_path / "s.json").write_text(json.dumps(saved).replace('"calls"', '"<i>calls</i>"'))
    text = text_of(path, "-c", f"file:{tmp_path / 's.json'}")
    if path.suffix == ".html":
        page = Page(path)
        assert text.count(MARKUP) == 7
        assert "of <i>calls</i> is hot" in text
        assert {"svg", "rect"} <= page.tags <= set(TAGS.split())
        assert not page.attributes & {"href", "src", "style"}
    else:
        safe = (
            r"&lt;script&gt;alert(1)&lt;/script&gt; \| \[a\](http\://b) !\[c\](d) \`e\` \*f\* \_g\_"
            r" &amp;amp; www\.h.org"
        )
        assert path.read_text().count(safe) == 7
        assert "<" not in path.read_text()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("r.pdf -c demo:night", "must end in .html or .md"),
        ("r.md -c demo --at 03:10", "--at needs a recording"),
        ("r.md -c demo:night --at 2001", "outside the recording"),
        ("r.md -c demo:night -t missing", "missing"),
        ("no/r.md -c demo:night", "no/r.md"),
    ],
)
def test_a_refusal_leaves_no_file(tmp_path, monkeypatch, words, complaint):
    monkeypatch.chdir(tmp_path)
    result = run("report", *words.split(), code=None)
    assert result.code >= 2
    assert complaint in result.err
    assert not list(tmp_path.glob("r.*"))


@pytest.mark.slow
def test_in_the_interface(start, tmp_path):
    ui = start("demo:hot-phone").see("300 regions")
    ui.send(f":report -n 1 {tmp_path}/r.md{ENTER}").see("of calls is hot")
    assert "One phone causes" in (tmp_path / "r.md").read_text()
