"""check.py PROGRAMS [PAGE...]: runs the manual's commands and scenes, and follows its links."""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from blocks import Shell
from links import dead_links, unreachable
from page import ROOT, Page

# Each line has one fault, as has each block, so that the check is seen to fail.
FAULTY = """\
[a](absent.md)
![a](images/absent.png)
[a](#absent)
`kerma-cli absent FILE`
`kerma-cli run --absent`
`build/bin/absent_tests`
`installer/absent`
"""
FAULTY_BLOCKS = [
    ("sh", "kerma-cli info absent.nrrd\ntrue"),
    ("sh", "kerma --absent # needs nothing"),
    ("", "kerma-cli devices"),
    ("toml", "# added to example:water-tank\n[run]\nabsent = 1"),
    ("toml", '# needs a CT\n[phantom]\nct = "patient/"\nabsent = 1'),
    ("python", "raise SystemExit(1)"),
]


def faults_of(page: Page, shell: Shell, root: Path) -> Iterator[str]:
    yield from dead_links(page, root)
    for span in dict.fromkeys(page.spans):
        yield from shell.look_over(span)
    for block in page.blocks:
        for fault in shell.check(block):
            yield f"line {block.line}: {fault}"


def check_the_check(programs: Path) -> Iterator[str]:
    texts = FAULTY.splitlines() + [f"```{kind}\n{text}\n```" for kind, text in FAULTY_BLOCKS]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        shell = Shell(programs, folder)
        for text in texts:
            (folder / "README.md").write_text(text)
            if not list(faults_of(Page(folder / "README.md"), shell, folder)):
                yield f"the check misses the fault in: {text}"


def without_recipe() -> Iterator[str]:
    recipes = (ROOT / "docs/tools/pictures.py").read_text()
    for file in sorted(ROOT.glob("docs/images/*.*")):
        if f'"{file.name}"' not in recipes:
            yield f"docs/tools/pictures.py cannot remake {file.name}"


def main(programs: Path, chosen: list[Path]) -> int:
    pages = [Page(path) for path in chosen or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
    faults = (
        [] if chosen else [*check_the_check(programs), *unreachable(pages, ROOT), *without_recipe()]
    )
    for page in pages:
        name = page.path.relative_to(ROOT)
        with tempfile.TemporaryDirectory(prefix="kerma manual ") as folder:
            shell = Shell(programs, Path(folder))
            faults += [f"{name}: {fault}" for fault in faults_of(page, shell, ROOT)]
        print(f"{name}: {len(page.links)} links; ran {shell.ran} commands and scenes", flush=True)
        for line in shell.not_run:
            print("    not run:", re.sub(" +", " ", line))
    for fault in faults:
        print("FAULT", fault)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]]))
