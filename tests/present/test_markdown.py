from html import unescape

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cardsim.model.blocks import Bullets, Heading, Listing, Text
from cardsim.present.markdown import to_markdown
from sample_blocks import AWKWARD, TABLE, chart, every_block

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def texts(blocks):
    """What a reader sees in each paragraph, heading and cell, failing if any of it is not plain text."""
    inlines = [token.children for token in GITHUB.parse(to_markdown(blocks)) if token.type == "inline"]
    assert {child.type for children in inlines for child in children} == {"text"}
    return ["".join(child.content for child in children) for children in inlines]


@given(
    st.lists(st.sampled_from([*"\\`*_[]()<>|~$&#;!+-=.: a1", "&amp;", "1. ", "---"]), min_size=1).map("".join)
)
def test_any_text_is_shown_as_it_is(text):
    text = " ".join(text.split()) or "a"
    assert texts([Heading(text), Text(text), Listing([text], [[text]]), Bullets([text])]) == [text] * 5


def test_a_command_keeps_its_backticks():
    (fence,) = GITHUB.parse(to_markdown([Text("a\n```\nb", verbatim=True)]))
    assert fence.content == "a\n```\nb\n"


def test_figures_are_set_to_the_right():
    assert "| --- | --: | --: | --- |" in to_markdown([TABLE])


def test_without_images_a_chart_is_a_table_with_a_legend():
    page = to_markdown([chart(rows=1, columns="23")])
    assert "| hard 4 | T | T |" in page
    assert "- Sp: split" in page


def test_a_table_that_repeats_a_plot_stands_in_for_it():
    table = [Listing(["Seat"], [["1"]], plotted=True)]
    assert "Seat" in to_markdown(table)
    assert "Seat" not in to_markdown(table, illustrate=str)


def test_every_plot_and_sheet_is_illustrated():
    html = GITHUB.render(to_markdown(every_block(AWKWARD), AWKWARD, lambda blocks: "picture.svg"))
    assert html.count('<img src="picture.svg"') == 6
    assert "<b>" not in html
    assert f"<h1>{AWKWARD}</h1>" in unescape(html)
