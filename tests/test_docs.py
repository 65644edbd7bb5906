"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from motifsmith.cli.main import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SHELL = f'set -eo pipefail; motifsmith() {{ {shlex.quote(sys.executable)} -m motifsmith "$@"; }}\n'


def examples(page):
    return [block for block in BLOCK.finditer(page.read_text("utf-8")) if block[1] in ("sh", "python")]


def run_shell(script, run):
    """In this process if the script only calls motifsmith, which spares a start-up for each line."""
    lines = script.replace("\\\n", "").splitlines()
    commands = list(filter(None, (shlex.split(line, comments=True) for line in lines)))
    if any(command[0] != "motifsmith" or re.search(r"[|<>$`;&{]", " ".join(command)) for command in commands):
        done = subprocess.run(["bash", "-c", SHELL + script], capture_output=True, text=True, timeout=1200)
        assert done.returncode == 0, f"{script}\n{done.stderr}"
        return
    for command in commands:
        expanded = (sorted(Path().glob(word)) or [word] if "*" in word else [word] for word in command[1:])
        outcome = run(*(word for words in expanded for word in words))
        assert outcome.status == 0, f"{shlex.join(command)}\n{outcome.err}"


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.stem)
def test_examples_run_in_order(page, run):
    shutil.copytree(ROOT / "examples", "examples")
    names = {"__name__": "__main__"}
    for block in examples(page):
        if block[1] == "sh":
            run_shell(block[2], run)
        else:  # blank lines make a traceback point into the page
            exec(compile("\n" * block.string.count("\n", 0, block.start(2)) + block[2], page, "exec"), names)


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.stem)
def test_relative_links_resolve(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}".rstrip("#"))
    assert not broken


def test_every_command_is_listed():
    assert sorted(re.findall(r"(?m)^\| \[`(\w+)`\]", prose(ROOT / "docs/commands.md"))) == COMMANDS
