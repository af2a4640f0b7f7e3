"""./dev capture: rewrites the screens and the transcripts in the docs, from the real program.

A <!-- capture: ... --> line comes before a block of text, and a <!-- picture: ... --> line before a
link to an SVG file. The line holds a Python tuple: the arguments, then pairs of keys to send and
text to wait for. An argument names another program than the release build.
"""

import ast
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.manual import PAGES, with_real_output
from tests.paths import RELEASE
from tests.screen.picture import svg
from tests.screen.terminal import Terminal

CAPTURE = re.compile(r"(<!-- capture: (.*) -->\n```text\n)(?s:.*?)(```)")
PICTURE = re.compile(r"<!-- picture: (.*) -->\n!\[.*\]\((.*\.svg)\)")
PROGRAM = Path(sys.argv[1]).resolve() if sys.argv[1:] else RELEASE


@contextmanager
def played(script: str, size: tuple[int, int]) -> Iterator[Terminal]:
    arguments, *steps = ast.literal_eval(script)
    with tempfile.TemporaryDirectory() as home:
        terminal = Terminal(
            *arguments.split(),
            size=size,
            program=PROGRAM,
            XDG_STATE_HOME=home,
            XDG_CONFIG_HOME=home,
        )
        try:
            for keys, text in zip(steps[::2], steps[1::2], strict=True):
                terminal.send(keys).see(text)
            while terminal.read(0.1):
                continue
            yield terminal
        finally:
            terminal.close()


def redraw(match: "re.Match[str]") -> str:
    with played(match[2], (80, 24)) as terminal:
        return f"{match[1]}{terminal.text}\n{match[3]}"


for page in PAGES:
    page.write_text(with_real_output(CAPTURE.sub(redraw, page.read_text()), PROGRAM))
    for steps, path in PICTURE.findall(page.read_text()):
        with played(steps, (96, 26)) as shown:
            (page.parent / path).write_text(svg(shown.screen))
