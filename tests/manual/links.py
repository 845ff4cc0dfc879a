"""Links, anchors and pictures. Links to the web are not followed: tests use no network."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from page import Page


def target_of(page: Page, link: str) -> Path:
    name = unquote(link.partition("#")[0])
    return (page.path.parent / name).resolve() if name else page.path


def dead_links(page: Page, root: Path) -> Iterator[str]:
    for link in page.links:
        if link.startswith(("https://", "http://")):
            continue
        target, anchor = target_of(page, link), unquote(link.partition("#")[2])
        if not target.is_file():
            yield f"{link}: there is no such file"
        elif not (
            target.is_relative_to(root / "docs") or target in (root / "README.md", root / "LICENSE")
        ):
            yield f"{link}: an installed manual has only README.md, LICENSE and docs/"
        elif anchor and anchor not in Page(target).anchors:
            yield f"{link}: there is no such heading"


def unreachable(pages: list[Page], root: Path) -> Iterator[str]:
    """Pages and pictures to which no other page links."""
    linked = {target_of(page, link) for page in pages for link in page.links if link[0] != "#"}
    for file in sorted({*root.glob("docs/*.md"), *root.glob("docs/images/*.*")} - linked):
        yield f"{file.relative_to(root)}: no page links to it"
