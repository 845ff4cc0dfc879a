"""Runs a page's commands and scenes. docs/architecture.md gives the rules for writing them."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import stand_ins
from page import ROOT, Block

# These build, test, measure, install or need other software, so they are only looked over.
NOT_RUN = re.compile(
    r"(\w+=\S+ +)*(\./run|\.ci/|installer/|docs/tools/|build/bin/|"
    r"(micromamba|pip|cmake|git|tar|mpirun) )"
)
NEEDS = re.compile(r"# .*\bneeds\b", re.I)
SOURCE_PATH = re.compile(
    r"\./run|(\.ci|app|compute|docs|gui|installer|render|resources|tests)/[a-z0-9_./-]*"
)
PROGRAMS = ("kerma", "kerma-cli")

# The window would stay open; with --screenshot it runs its scene to the end, and exits.
PROLOGUE = """kerma() {
    [[ " $* " =~ \\ --(screenshot|help|version) ]] ||
        set -- "$@" --screenshot .window.png --size 1100x620
    command kerma "$@"
}
"""


class Shell:
    """A reader's terminal, in a folder that is empty but for docs/."""

    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs, self.folder = programs, folder
        self.ran = 0
        self.not_run: list[str] = []
        path = [str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]
        self.environment = os.environ | {
            "PATH": os.pathsep.join(path),
            "PYTHONPATH": str(programs.parent / "python"),
            "KERMA_SECONDS": "0.2",
            "QT_QPA_PLATFORM": "xcb",
        }
        self.environment |= {
            f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("CACHE", "CONFIG", "DATA")
        }
        (folder / "docs").symlink_to(ROOT / "docs")
        stand_ins.write_balls(folder)

    def execute(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-euo", "pipefail", "-c", PROLOGUE + script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
        )

    def run(self, lines: list[str], named_in: str) -> Iterator[str]:
        result = self.execute(
            "\n".join([*stand_ins.recipes_for(named_in, self.folder), "set -x", *lines])
        )
        self.ran += len(lines)
        if result.returncode != 0:
            yield f"exit status {result.returncode}:\n" + "\n".join(result.stderr.splitlines()[-8:])

    def check(self, block: Block) -> Iterator[str]:
        name = re.match(r"# ([\w./-]+\.[a-z]+)\b", block.text)
        if block.language == "sh":
            yield from self.check_commands(block.text)
        elif block.language == "toml":
            yield from self.check_scene(block.text, name[1] if name else "scene.toml")
        elif block.language == "python":
            yield from self.run([f"python -c {shlex.quote(block.text)}"], block.text)
        elif block.language in ("bash", "shell", "console"):
            yield "mark a block of commands as sh, so that it is run"
        else:
            for line in re.findall(r"^(?:\$ )?(kerma(?:-cli)? .*)", block.text, re.M):
                if not re.search(r"\b[A-Z]{3,}\b", line):  # a synopsis has placeholders
                    yield "mark a block of commands as sh, so that it is run"
                yield from self.look_over(line)

    def check_commands(self, text: str) -> Iterator[str]:
        lines = []
        for line in filter(str.strip, text.replace("\\\n", " ").splitlines()):
            if NOT_RUN.match(line) or NEEDS.search(line):
                self.not_run.append(line)
                yield from self.look_over(line)
            else:
                lines.append(line)
        if lines:
            yield from self.run(lines, "\n".join(lines))

    def check_scene(self, text: str, name: str) -> Iterator[str]:
        first_line = text.partition("\n")[0]
        try:
            keys = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            yield str(error)
            return
        if base := re.match(r"# .*\bexample:([\w-]+)", first_line):
            example = tomllib.loads(self.execute(f"kerma-cli examples {base[1]}").stdout)
            text = "".join(
                f"{key} = {toml(value)}\n" for key, value in merged(example, keys).items()
            )
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        command = f"kerma {name}" if name.endswith(".lesson") else f"kerma-cli run {name} -o .scene"
        if not NEEDS.match(first_line):
            yield from self.run([command], text)
            return
        # Its keys are read before its files, so the first complaint must name one of those files.
        self.not_run.append(f"a scene {first_line}")
        complaint = self.execute(command).stderr
        files = [file.rstrip("/") for file in re.findall(r'"([^"]*[./][^"]*)"', text)]
        if not any(file in complaint for file in files):
            yield f"it needs a file, but does not fail for want of one: {complaint}"

    def look_over(self, line: str) -> Iterator[str]:
        """What can be told without running it: its programs, options and tests exist."""
        words = line.partition(" #")[0].split()
        for at, word in enumerate(words):
            rest = " ".join(words[at + 1 :])
            program = word.removeprefix("build/bin/")
            if program in PROGRAMS and rest and words[at - 1 : at] != ["-n"]:
                yield from self.unknown_options(program, rest)
            elif program != word and program:
                yield from self.unknown_tests(program, rest)
            elif SOURCE_PATH.fullmatch(word) and not (ROOT / word).exists():
                yield f"{line}: there is no {word}"

    def unknown_options(self, program: str, rest: str) -> Iterator[str]:
        command = re.match(r"[a-z][\w-]*", rest) if program == "kerma-cli" else None
        usage = self.execute(f"{program} {command[0] if command else ''} --help").stdout
        if command and f"{program} {command[0]}" not in usage:
            yield f"{program} has no command {command[0]}"
        for option in re.findall(r"(?<![\w-])--[a-z][\w-]*", rest):
            if not re.search(rf"{option}\b(?!-)", usage):
                yield f"{program} {rest}: there is no {option}"

    def unknown_tests(self, program: str, rest: str) -> Iterator[str]:
        sources = "".join(file.read_text() for file in (ROOT / "tests").rglob("CMakeLists.txt"))
        if program not in PROGRAMS and not re.search(rf"\({re.escape(program)}\s", sources):
            yield f"no program {program} is built"
        chosen = re.search(r"--gtest_filter=\S+", rest)
        if chosen and (self.programs / program).exists():
            listing = self.execute(f"{program} --gtest_list_tests {chosen[0]}").stdout
            if "\n  " not in listing:
                yield f"{program} {chosen[0]} selects no test"


def merged(base: object, more: object) -> dict[str, object]:
    """Tables are merged key by key; entries of lists such as [[source]] are added."""
    assert isinstance(base, dict) and isinstance(more, dict)
    result = base | more
    for key in base.keys() & more.keys():
        if isinstance(more[key], dict):
            result[key] = merged(base[key], more[key])
        elif isinstance(more[key], list) and more[key] and isinstance(more[key][0], dict):
            result[key] = base[key] + more[key]
    return result


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {toml(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)
