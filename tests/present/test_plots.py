import math
import re
from xml.etree import ElementTree

import pytest

from cardsim import CardsimError
from cardsim.model.blocks import Bars, Lines, Series, Text
from cardsim.present.plots import figure, image
from cardsim.present.plots.style import tick_text, value_texts
from cardsim.present.save import save_blocks
from sample_blocks import AWKWARD, chart, every_plot

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib only warns when a layout collapses

LONG = "threshold:stick=16,soft-stick=18,buy-below=12+some/folder/of/strategies/mine.py:greedy " * 2


def words_in(picture):
    tree = ElementTree.fromstring(image(picture, "svg"))
    return [each.text for each in tree.iter("{http://www.w3.org/2000/svg}text")]


def assert_all_on_the_page(picture):
    picture.draw_without_rendering()
    drawn, page = picture.get_tightbbox(), picture.bbox_inches.padded(0.02)
    assert page.contains(drawn.x0, drawn.y0) and page.contains(drawn.x1, drawn.y1)


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("kind", range(5))
def test_long_labels_stay_on_the_page(kind, narrow):
    assert_all_on_the_page(figure([every_plot(LONG, size=2)[kind]], narrow=narrow))


@pytest.mark.parametrize("kind", [1, 3])
def test_two_hundred_rows_stay_on_the_page(kind):
    assert_all_on_the_page(figure([every_plot("row", size=200)[kind]]))


def test_users_text_is_not_mathematics():
    assert AWKWARD in words_in(figure([every_plot(AWKWARD)[0]]))
    assert 'font-family: x; "0.12345"' in words_in(figure([chart('font-family: x; "0.12345"', rows=2)]))
    assert "$1 or $2" in words_in(figure([chart("$1 or $2", rows=2)]))


def test_bars_show_their_values_and_intervals():
    picture = figure(
        [Bars("t", "x", "", ["a", "b"], Series("s", [0.1234, -0.05], [0.002, 0.01]), percent=True)]
    )
    axes = picture.axes[0]
    assert [bar.get_width() for bar in axes.patches] == [0.1234, -0.05]
    assert axes.collections[0].get_segments()[1][:, 0] == pytest.approx([-0.06, -0.04])
    assert {"12.3% ± 0.2%", "−5.0% ± 1.0%", "Intervals shown are 95%."} <= set(words_in(picture))


def test_lines_join_their_points_in_order_and_survive_unknown_values():
    series = Series("s", [3, 1, math.nan], [math.inf, 0.1, math.nan])
    line = figure([Lines("t", "x", "y", [3, 1, 4], [series])]).axes[0].lines[0]
    assert line.get_xydata()[:2].tolist() == [[1, 1], [3, 3]]


@pytest.mark.parametrize("rows", [2, 200])
def test_a_crib_sheet_is_one_a4_page_with_every_row(tmp_path, rows):
    charts = [chart(rows=rows, columns="23"), chart("Pairs", rows=2)]
    save_blocks(charts, tmp_path / "card.pdf", "Best play")
    pdf = (tmp_path / "card.pdf").read_bytes()
    assert re.findall(rb"/MediaBox \[ 0 0 (\d+)\S* (\d+)", pdf) == [(b"595", b"841")]
    axes = figure(charts, "Best play", page=True).axes[0]
    assert {text.get_text() for text in axes.texts} >= {"Best play", "twist", *charts[0].rows}
    assert all(axes.viewLim.contains(*text.get_position()) for text in axes.texts)


def test_charts_and_a_plot_share_the_page():
    assert {"Hard totals", "Both"} <= set(words_in(figure([chart(rows=2), every_plot("Both")[0]])))


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_the_same_plot_makes_the_same_small_file(kind):
    first, second = (image(figure(every_plot()), kind) for _ in range(2))
    assert first == second
    assert len(first) < 80_000


def test_markdown_links_to_the_images_beside_it(tmp_path):
    save_blocks([every_plot()[0], chart(rows=2)], tmp_path / "my (page).md", "Title")
    links = re.findall(r"\]\((.*)\)", (tmp_path / "my (page).md").read_text())
    assert links == ["my%20%28page%29-images/1.svg", "my%20%28page%29-images/2.svg"]
    assert "twist" in (tmp_path / "my (page)-images/2.svg").read_text()


def test_nothing_to_draw_is_refused_and_leaves_the_old_file(tmp_path):
    (tmp_path / "old.png").write_text("old")
    with pytest.raises(CardsimError, match="no plot or chart"):
        save_blocks([Text("Words")], tmp_path / "old.png", "")
    assert (tmp_path / "old.png").read_text() == "old"


def test_numbers_are_spelt_for_reading():
    assert [tick_text(each) for each in (0, -0.30000000000000004, 2500, 1e7)] == ["0", "−0.3", "2,500", "10M"]
    assert value_texts(Series("", [-0.00001, 0.05]), percent=True) == ["0.00%", "5.00%"]
