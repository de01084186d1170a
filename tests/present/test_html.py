from browser import layouts, needs_browser
from cardsim.model.blocks import Listing
from cardsim.present.html import to_html
from cardsim.present.save import save_blocks
from sample_blocks import AWKWARD, chart, every_block


def test_users_text_is_never_markup():
    page = to_html(every_block(AWKWARD + '"><script>'), "</title><script>")
    assert "<script" not in page
    assert "<b>$" not in page
    assert "<title>&lt;/title&gt;&lt;script&gt;</title>" in page


@needs_browser
def test_every_kind_of_block_fits_a_phone_and_a_desktop(tmp_path):
    save_blocks(every_block(AWKWARD), tmp_path / "page.html", f"{AWKWARD}!")
    for layout in layouts(tmp_path / "page.html", [360, 1000]):
        assert (layout["overflow"], layout["scrolling_tables"]) == (0, 0)
        assert layout["plots"] == 5
        assert layout["headings"] == [f"{AWKWARD}!", AWKWARD]
        assert len(set(layout["ids"])) == len(layout["ids"])
        assert all(address.startswith(("#", "data:")) for address in layout["addresses"])


@needs_browser
def test_a_wide_table_is_continued_underneath_and_never_cut_off(tmp_path):
    wide = Listing(["Card", *"ABCDEFGHIJKLMN"], [["Effect", *["-0.095% ± 0.001%"] * 14]])
    save_blocks([wide, chart(columns=[str(each) for each in range(40)])], tmp_path / "page.html", "Wide")
    for layout in layouts(tmp_path / "page.html", [360, 600, 860, 1000]):
        assert (layout["overflow"], layout["scrolling_tables"]) == (0, 0)
