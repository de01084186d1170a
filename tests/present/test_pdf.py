from cardsim.model.blocks import Bullets, Heading, Listing, Text
from cardsim.present.pdf import to_pdf
from cardsim.present.save import save_document
from pdfs import pages
from sample_blocks import AWKWARD, every_block

MARKUP = '#panic("x") *a* _b_ $c$ @d <e> // f ]'


def test_users_text_is_never_markup(tmp_path):
    blocks = [Heading(MARKUP), Text(MARKUP), Bullets([MARKUP]), Listing([MARKUP], [[MARKUP]], MARKUP)]
    save_document(blocks, tmp_path / "page.pdf", f"A {MARKUP}", ())
    (page,) = pages(tmp_path / "page.pdf")
    assert page.count(MARKUP) == 8  # with the title, and the foot of the page


def test_every_kind_of_block_is_set_and_the_same_findings_make_the_same_file(tmp_path):
    blocks = every_block(AWKWARD + "\x1b\ud800")
    save_document(blocks, tmp_path / "page.pdf", "Title · details", ())
    text = " ".join(pages(tmp_path / "page.pdf"))
    for words in "Title details", "A second point.", "Bust with the Q♠", "Hard totals", "Intervals shown":
        assert words in text
    assert to_pdf(blocks, "Title · details") == (tmp_path / "page.pdf").read_bytes()


def test_a_table_of_many_pages_keeps_every_row_and_repeats_its_heading(tmp_path):
    table = Listing(["Name", "Value"], [[f"row{number}.", str(number)] for number in range(150)])
    save_document([table], tmp_path / "page.pdf", "Long", ())
    found = pages(tmp_path / "page.pdf")
    assert len(found) > 1 and all("Name Value" in page for page in found)
    assert all(f"row{number}." in " ".join(found) for number in range(150))
