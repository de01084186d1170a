import pytest

import cardsim
import toy
from cardsim.cards import rank_of
from cardsim.commands import running as commands
from cardsim.engine.execute import execute
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study
from cardsim.engine.running.job import Job


def outcome(*players, jobs=1, watch=lambda share: None, **study):
    scenarios = tuple(toy.scenario(player, seat=0) for player in players)
    return execute(Study(scenarios, **{"seed": 1, "n": 10**13} | study), Options(jobs=jobs), watch)


def test_precision_stops_at_the_first_doubling_that_meets_it_on_any_number_of_threads():
    (row,) = outcome(toy.coin, precision=0.01).rows
    assert row.result.margin <= 0.01 < outcome(toy.coin, n=row.n // 2).rows[0].result.margin
    assert outcome(toy.coin, precision=0.01, jobs=5).rows == [row]


def rarely_different(holding, rng):
    return (rank_of(holding.card) < 8) != (rng.integers(2000) == 0)


def test_a_rare_difference_is_seen_100_times_before_precision_stops():
    assert outcome(toy.threshold, rarely_different, precision=0.01).rows[1].differing >= 100


def test_rows_that_never_differ_still_stop():
    assert outcome(toy.threshold, toy.threshold, precision=0.05).rows[1].differing == 0


def test_a_cap_that_comes_first_is_said(caplog):
    assert outcome(toy.coin, precision=1e-5, n=3000).rows[0].n == 3000
    assert "cap of 3,000" in caplog.text


def stop_part_way(share):
    if share > 0.1:
        raise KeyboardInterrupt


def test_ctrl_c_leaves_exactly_the_result_of_a_shorter_run():
    stopped = outcome(toy.coin, n=100_000, jobs=2, watch=stop_part_way)
    assert stopped.partial
    assert 10_000 < stopped.rows[0].n < 100_000
    assert list(stopped.progress.tallies) == Job(stopped.study).play(0, stopped.rows[0].n).tallies


def test_ctrl_c_reaches_a_python_caller_with_the_results_so_far(monkeypatch):
    monkeypatch.setattr(commands, "execute", lambda study, options, _: execute(study, options, stop_part_way))
    with pytest.raises(KeyboardInterrupt) as caught:
        cardsim.simulate("pontoon", stick=16, n=1e6)
    assert caught.value.results.partial
    assert "PARTIAL" in str(caught.value.results)


def test_a_long_run_is_announced_once_near_its_start(caplog):
    chunks = iter(range(36))

    def stop_soon(share):
        if next(chunks, None) is None:
            raise KeyboardInterrupt

    outcome(toy.coin, watch=stop_soon)
    assert caplog.text.count("This will take about") == 1
