"""A Markdown page, as the parts of it that can be checked."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FENCE = re.compile(r"^( *)```(\w*).*?\n(.*?)^\1```$", re.M | re.S)
SPAN = re.compile(r"`([^`]+)`")
LINK = re.compile(r"""\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: *(\S+)|\b(?:src|href)="([^"]+)\"""", re.M)


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_text()
        self.blocks = [
            Block(match[2], textwrap.dedent(match[3]), text.count("\n", 0, match.start()) + 1)
            for match in FENCE.finditer(text)
        ]
        prose = FENCE.sub("", text)
        self.spans = [" ".join(span.split()) for span in SPAN.findall(prose)]
        self.links = ["".join(groups) for groups in LINK.findall(SPAN.sub("code", prose))]
        self.anchors: set[str] = set()
        for heading in re.findall(r"^#+ +(.*)", prose, re.M):
            slug = re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()).replace(" ", "-")
            names = (slug, *(f"{slug}-{n}" for n in range(1, len(self.anchors) + 1)))
            self.anchors.add(next(name for name in names if name not in self.anchors))
