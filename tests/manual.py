"""The pages of the manual, and the real output of the commands that they show."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from tests.paths import ROOT
from tests.program import environment, wrong_clock

DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", *DOCS]
MANUAL = "\n".join(page.read_text() for page in PAGES)
TRANSCRIPT = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
DATE = "2026-12-15 12:00:00"  # as in `./dev capture`


def output_of(line: str, program: Path, folder: Path) -> str:
    """The rows and the notes of a shell command, in the order in which a terminal shows them."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment(
            PATH=f"{program.parent}:{os.environ['PATH']}",
            XDG_STATE_HOME=os.fspath(folder),
            XDG_CONFIG_HOME=os.fspath(folder),
            **wrong_clock(FAKETIME=f"@{DATE}", TZ="UTC"),
        ),
        text=True,
        timeout=180,
        check=False,
    )
    assert done.returncode in (0, 1), f"{line}\n{done.stdout}"  # 1 is a failed check
    return done.stdout


def with_real_output(page: str, program: Path) -> str:
    """The text of a page, with what each `$ COMMAND` in a console block prints now. The commands
    share a folder, so one can read a file that an earlier one wrote."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "examples").symlink_to(ROOT / "examples")

        def run_block(block: "re.Match[str]") -> str:
            lines = re.findall(r"^\$ (.*)", block[1], re.MULTILINE)
            shown = "".join(f"$ {line}\n{output_of(line, program, folder)}" for line in lines)
            return f"```console\n{shown}```"

        return TRANSCRIPT.sub(run_block, page)
