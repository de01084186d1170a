"""A real scheduler, and workers in processes of their own, all on loopback."""

import asyncio
import socket
import sys
import time
from contextlib import ExitStack

import distributed
import psutil
import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.cluster import scheduler as cluster
from cardsim.engine.cluster.local import LOOPBACK, empty_cluster, keys, worker_process
from cardsim.engine.cluster.scheduler import cluster_workers
from cardsim.engine.execute import execute
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import plan, read_scenarios
from cardsim.engine.running.run import Run
from cardsim.games.pontoon import Action

PLUG_IN = """
from cardsim.games.pontoon import Action

def mine(hand):
    return Action.STICK if hand.total >= 17 else Action.TWIST
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Hub:
    def __init__(self, stack):
        self.stack = stack
        self.cluster = stack.enter_context(empty_cluster())
        self.address, self.scheduler = self.cluster.scheduler_address, self.cluster.scheduler

    def add(self, name, *options):
        process = self.stack.enter_context(worker_process(self.address, f"--name={name}", *options))
        wait_until(lambda: name in self.scheduler.aliases)
        return process

    def worker(self, name):
        return self.scheduler.workers[self.scheduler.aliases[name]]


@pytest.fixture
def hub():
    with ExitStack() as stack:
        yield Hub(stack)


def study_of(strategy="threshold", **options):
    game = find_game("pontoon")
    given = Options.read(game, {"strategy": strategy, "seed": 1} | options)
    return plan(read_scenarios(game, given), given)


def test_every_kind_of_study_is_the_same_as_on_one_thread(tmp_path):
    def passed(hand, stick=18):
        return Action.STICK if hand.total >= stick else Action.TWIST

    (tmp_path / "mine.py").write_text(PLUG_IN)
    strategies = ["threshold:stick=15,16", f"{tmp_path / 'mine.py'}:mine", passed]

    def findings(trials, **where):
        return [
            cardsim.simulate("pontoon", strategies, n=20_000, seed=1, trials=trials, **where).text("json"),
            trials.read_text(),
            cardsim.compare(
                "pontoon", "british", "british-table", stick=16, precision=0.03, seed=1, **where
            ).text("json"),
            cardsim.league("chase-the-face", ["threshold", "random"], n=999, seed=1, **where).text("json"),
            cardsim.tune("pontoon", passed, ranges={"stick": "15..20"}, n=9999, seed=1, **where).text("json"),
        ]

    expected = findings(tmp_path / "here.csv", jobs=1)
    earlier = set(psutil.Process().children())
    with cluster.scheduler("local", 2) as address:
        processes = [psutil.Process(), *set(psutil.Process().children()) - earlier]
        assert len(processes) == 3
        sockets = [each for process in processes for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {LOOPBACK}
        assert findings(tmp_path / "there.csv", cluster=address) == expected
    assert not any(process.is_running() for process in processes[1:])


def test_a_local_cluster_serves_nobody_without_its_key(hub):
    worker = hub.add("only")
    addresses = [hub.address, hub.worker("only").address]
    ports = {int(each.rpartition(":")[2]) for each in addresses}
    sockets = psutil.Process().net_connections() + psutil.Process(worker.pid).net_connections()
    assert {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN} == ports  # no HTTP

    async def ask(address, security):
        arguments = security.get_connection_args("client")
        async with distributed.rpc(address, connection_args=arguments, timeout=1) as server:
            return (await server.identity())["type"]

    ours = keys[hub.address]
    for address, kind in zip(addresses, ["Scheduler", "Worker"], strict=True):
        assert asyncio.run(ask(address, ours)) == kind
        with pytest.raises(OSError):
            asyncio.run(ask(address.replace("tls:", "tcp:"), distributed.Security()))
        other = distributed.Security.temporary()
        other.tls_ca_file = ours.tls_ca_file  # it trusts the server, so the refusal is the server's
        with pytest.raises(OSError):
            asyncio.run(ask(address, other))


def test_no_trial_is_lost_or_counted_twice_as_workers_die_and_join(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CHUNK_SECONDS", 0.005)
    (tmp_path / "mine.py").write_text(PLUG_IN)
    study = study_of(f"{tmp_path / 'mine.py'}:mine", n=50_000_000)
    expected = execute(study, Options(jobs=1)).progress
    first, run, tasks = hub.add("first"), Run(study), []

    def meddle(chunk):
        tasks.append(len(hub.scheduler.tasks))
        if len(tasks) == 10:
            first.kill()  # with chunks in flight, and the only copy of the study
            hub.add("second")

    with cluster_workers(study, hub.address, 1) as workers:
        (tmp_path / "mine.py").unlink()
        run.play(workers, [meddle])
    assert run.progress == expected
    assert len(tasks) > 15 > max(tasks)


def test_a_worker_s_warnings_and_errors_reach_the_user(hub, tmp_path, caplog):
    (tmp_path / "odd.py").write_text("def odd(turn):\n    return {1: object()}[turn.rank] is None")
    hub.add("only")
    with pytest.raises(CardsimError, match=r"On worker 'only' .* failed in odd.py, line 2: KeyError"):
        cardsim.simulate("chase-the-face", f"{tmp_path / 'odd.py'}:odd", cluster=hub.address)
    (tmp_path / "odd.py").write_text("def odd(turn):\n    return {1: object()}.get(turn.rank) is None")
    cardsim.simulate("chase-the-face", f"{tmp_path / 'odd.py'}:odd", n=10, cluster=hub.address)
    assert "Strategy 'odd' cannot be compiled" in caplog.text


@pytest.mark.parametrize("joins", ["before", "during"])
def test_a_worker_of_another_version_is_refused_by_name(hub, tmp_path, joins):
    (tmp_path / "older.py").write_text("import cardsim.version as v\nv.__version__ = '0.0.1'")

    def join():
        hub.add("attic", f"--preload={tmp_path / 'older.py'}")

    study = study_of(n=1000)
    if joins == "before":
        join()
    refusal = pytest.raises(CardsimError, match=r"Worker 'attic' at tls://127.0.0.1:\d+ has cardsim 0.0.1")
    with refusal, cluster_workers(study, hub.address, 1) as workers:
        assert joins == "during"
        join()
        Run(study).play(workers)


def test_losing_the_scheduler_is_one_clear_error(hub, caplog):
    study = study_of(n=1000)
    with (
        pytest.raises(CardsimError, match="Lost the scheduler"),
        cluster_workers(study, hub.address, 1) as workers,
    ):
        chunk = workers.submit(0, 1000, False)
        hub.cluster.close()
        chunk.result()
    assert "The scheduler has no workers" in caplog.text


def test_an_address_where_nothing_listens(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind((LOOPBACK, 0))  # held, so that nobody else can listen there
        address = f"{LOOPBACK}:{ours.getsockname()[1]}"
        with pytest.raises(CardsimError, match=f"No Dask scheduler answers at {address}"):
            cardsim.simulate("pontoon", "threshold", cluster=address)


@pytest.mark.parametrize(
    "address", ["locl", "127.0.0.1", "127.0.0.1:port", "127.0.0.1:99999", "smoke://127.0.0.1:1"]
)
def test_what_is_no_address(address):
    with pytest.raises(CardsimError, match="it takes HOST:PORT, or local"):
        cardsim.simulate("pontoon", "threshold", cluster=address)


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "cardsim.engine.cluster.scheduler")
    with pytest.raises(CardsimError, match=r"cardsim\[cluster\]"):
        cardsim.simulate("pontoon", "threshold", cluster="local")
