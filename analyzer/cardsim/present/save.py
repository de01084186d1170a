"""Blocks as a file, of the kind that its name ends in."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from cardsim.errors import CardsimError, unknown
from cardsim.inputs.files import replacing
from cardsim.model.blocks import Block, Chart, Heading, Text

PAGES = (".md", ".html")
IMAGES = (".png", ".svg", ".pdf")


def make_folder(folder: Path) -> None:
    """Make a folder if it is missing. The one that it is in must exist."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CardsimError(f"Cannot make the folder {folder}: {error.strerror}.") from None


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def _image(blocks: Sequence[Block], kind: str, title: str = "") -> bytes:
    from cardsim.present.plots import figure, image

    return image(figure(blocks, title, page=kind == "pdf"), kind)


def _headed(blocks: Sequence[Block], title: str) -> tuple[list[Block], str]:
    """A page's blocks and its title, said once. Of a title in parts, all but the first become small print."""
    name, _, details = title.partition(" · ")
    subtitle: list[Block] = [Text(details, aside=True)] if details else []
    return subtitle + [block for block in blocks if block != Heading(title)], name


def _markdown_files(blocks: Sequence[Block], title: str, path: Path) -> dict[Path, bytes]:
    """The images, in a folder named after the page, and then the page that links to them."""
    from cardsim.present.markdown import to_markdown

    folder, files = path.with_name(f"{path.stem}-images"), dict[Path, bytes]()

    def illustrate(subject: Sequence[Block]) -> str:
        name = f"{len(files) + 1}.svg"
        files[folder / name] = _image(subject, "svg")
        return quote(f"{folder.name}/{name}", errors="surrogateescape")

    page = to_markdown(blocks, title, illustrate)
    if files:
        make_folder(folder)
    return files | {path: page.encode(errors="replace")}


def save_blocks(blocks: Sequence[Block], path: Path, title: str) -> None:
    """Write a page, or an image of the charts and the first plot. A file is written whole or not at all."""
    suffix = path.suffix.lower()
    if suffix == ".md":
        files = _markdown_files(*_headed(blocks, title), path)
    elif suffix == ".html":
        from cardsim.present.html import to_html

        files = {path: to_html(*_headed(blocks, title)).encode(errors="replace")}
    elif suffix in IMAGES:
        files = {path: _image(blocks, suffix[1:], title)}
    else:
        raise unknown("kind of file", suffix, PAGES + IMAGES)
    for target, content in files.items():
        _write(target, content)


def save_document(blocks: Sequence[Block], path: Path, title: str, cover: Sequence[Chart]) -> None:
    """Write every block as a typeset PDF."""
    from cardsim.present.pdf import to_pdf

    _write(path, to_pdf(blocks, title, cover))
