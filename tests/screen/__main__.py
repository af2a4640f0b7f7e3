"""./dev capture: redraws each screen in the docs that follows a <!-- capture: ... --> line.

The line holds a Python tuple: the arguments, then pairs of keys to send and text to wait for.
"""

import ast
import re
import tempfile

from tests.paths import RELEASE, ROOT
from tests.screen.terminal import Terminal

CAPTURE = re.compile(r"(<!-- capture: (.*) -->\n```text\n)(?s:.*?)(```)")


def redraw(match: "re.Match[str]") -> str:
    arguments, *steps = ast.literal_eval(match[2])
    with tempfile.TemporaryDirectory() as state:
        terminal = Terminal(*arguments.split(), program=RELEASE, XDG_STATE_HOME=state)
        for keys, text in zip(steps[::2], steps[1::2], strict=True):
            terminal.send(keys).see(text)
        while terminal.read(0.1):
            continue
        screen = terminal.text
        terminal.close()
    return f"{match[1]}{screen}\n{match[3]}"


for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
    page.write_text(CAPTURE.sub(redraw, page.read_text()))
