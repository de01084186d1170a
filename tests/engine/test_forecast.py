from types import SimpleNamespace

import pytest

from cardsim.engine import forecast
from cardsim.engine.forecast import Forecast, forecasting


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(forecast, "time", clock)
    return clock


@pytest.mark.parametrize(
    ("items", "seconds", "note", "latest"),
    [(1200, 0.25, "5 minutes", 24), (60, 10, "10 minutes", 3), (200, 0.25, None, None)],
)
def test_long_work_is_announced_once_near_its_start(clock, caplog, items, seconds, note, latest):
    for item in forecasting(range(items), "Counting"):
        clock.now += seconds
        assert item != latest or caplog.messages
    assert caplog.messages == ([f"Counting will take about {note}."] if note else [])


def test_a_slow_start_is_not_taken_for_the_rate(clock, caplog):
    said = Forecast()
    for step in range(1, 1001):
        clock.now += 4 if step == 3 else 0.01  # a kernel that is compiled when it is first needed
        said.update(step, 1000)
    assert caplog.messages == []


def test_compiling_is_not_taken_for_play(clock, caplog, monkeypatch):
    monkeypatch.setattr(forecast, "seconds_compiling", lambda: 0.7 if clock.now > 0.7 else 0)
    said = Forecast()
    for step in range(1, 101):
        clock.now += 0.701 if step == 40 else 0.001
        said.update(step, 10_000)
    assert caplog.messages == []
