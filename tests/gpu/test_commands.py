"""`--device`, as people type it."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

import cardsim as library
import host_gpu
from cardsim.compiler.gpu import launching
from cardsim.engine.running import device
from command import cardsim, succeeds

PONTOON = "pontoon --stick 15,17 --seed 3"
STRATEGIES = """
from cardsim import strategy

@strategy
def hungry(turn, rng):
    numbers = list(range(20_000 if rng.integers(40) == 0 else 3))
    return len(numbers) % 2 == 1 and turn.card < 20

@strategy
def failing(turn, rng):
    return [True, False][rng.integers(300) // 299 * 2]

@strategy
def uncompiled(turn):
    return eval("False")
"""


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "mine.py").write_text(STRATEGIES)
    return path


def figures(line):
    return succeeds(f"{line} --format csv")


@pytest.mark.parametrize(
    "line",
    [
        f"{PONTOON} -n 3000",
        f"{PONTOON} --precision 2%",
        pytest.param("league brag -n 500 --seed 3", marks=pytest.mark.slow),
        pytest.param("tune pontoon --strategy threshold --budget 2e4 --seed 3", marks=pytest.mark.slow),
        pytest.param("count blackjack -n 2e5 --seed 3", marks=pytest.mark.slow),
    ],
)
def test_no_figure_depends_on_the_device(line, host):
    on_cpu = figures(f"{line} --device cpu")
    assert not host.launches
    assert figures(f"{line} --device gpu") == on_cpu and host.launches


def test_the_python_keyword_and_each_trials_result(host, tmp_path):
    for each in ("cpu", "gpu"):
        library.simulate("pontoon", stick=[15, 17], n=900, seed=3, device=each, trials=tmp_path / each)
    assert (tmp_path / "gpu").read_text() == (tmp_path / "cpu").read_text() and host.launches


def test_a_study_may_name_the_device_and_its_command_has_the_last_word(host, tmp_path):
    asked = '[[question]]\nstick = 16\nn = 500\ndevice = "gpu"\n[[question]]\nstick = 16\nexact = true\n'
    (study := tmp_path / "study.toml").write_text(f'game = "pontoon"\nseed = 1\n{asked}')
    on_cpu = figures(f"run {study} --device cpu")
    assert not host.launches
    assert figures(f"run {study}") == on_cpu and host.launches
    assert figures(f"run {study} --device gpu") == on_cpu


@pytest.mark.parametrize("devices", [("cpu", "gpu"), ("gpu", "cpu")])
def test_a_checkpoint_moves_between_devices(devices, host, tmp_path):
    line = f"{PONTOON} --checkpoint {tmp_path}/run.json"
    succeeds(f"{line} -n 1000 --device {devices[0]}")
    assert figures(f"{line} -n 3000 --device {devices[1]}") == figures(f"{PONTOON} -n 3000")


@pytest.mark.parametrize("listed", [1000, 2])
def test_trials_that_outgrow_a_thread_are_played_on_the_cpu(listed, mine, gpu, monkeypatch):
    monkeypatch.setattr(launching, "MOST_FAILURES", listed)
    line = f"chase-the-face --strategy threshold --strategy {mine}:hungry --seat 1 -n 800 --seed 3"
    assert figures(f"{line} --device gpu") == figures(f"{line} --device cpu")


def test_a_mistake_gets_the_message_that_the_cpu_gives(mine, gpu):
    line = f"chase-the-face --strategy {mine}:failing --seat 1 -n 5000 --seed 3 --jobs 1"
    ended = cardsim(f"{line} --device gpu")
    assert ended.status == 2 and "IndexError" in ended.err
    assert ended.err.endswith(cardsim(f"{line} --device cpu").err)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("chase-the-face --strategy {mine}:uncompiled -n 10", "runs in plain Python"),
        pytest.param("brag --strategy search -n 2", "a strategy searches", marks=pytest.mark.slow),
        ("brag --by hand_class -n 10", "--by names its groups"),
        ("pontoon --exact", "--exact plays no trials"),
    ],
)
def test_what_cannot_run_there_is_refused_with_the_reason(line, reason, mine, host):
    ended = cardsim(f"{line.format(mine=mine)} --device gpu")
    assert ended.status == 2 and reason in ended.err and not ended.out


def no_library(flags):
    raise RuntimeError("Failed to dlopen libcuda.so.1")


def without(monkeypatch, host, lack):
    if lack == "bindings":
        monkeypatch.setitem(sys.modules, "cuda.bindings.driver", None)
    host.cuInit = no_library if lack == "driver" else host.cuInit
    host.at_start = host_gpu.NO_DEVICE if lack == "device" else host_gpu.OK
    host.room = 100 if lack == "memory" else host.room


@pytest.fixture
def eager(monkeypatch):
    """`auto` takes a GPU for the shortest run."""
    monkeypatch.setattr(device, "AUTO_TAKES_GPU", True)
    monkeypatch.setattr(device, "WORTH_A_GPU", 0)
    monkeypatch.setattr(device, "FEWEST_SECONDS", 0)


@pytest.mark.parametrize(
    ("lack", "reason"),
    [
        ("bindings", "pip install '.[gpu]'"),
        ("driver", "no NVIDIA driver"),
        ("device", "no CUDA-capable device"),
        ("memory", "out of memory"),
    ],
)
def test_without_a_gpu_auto_goes_on_and_gpu_says_why(lack, reason, host, eager, monkeypatch):
    without(monkeypatch, host, lack)
    ended = cardsim(f"{PONTOON} -n 3000 --device gpu")
    assert ended.status == 2 and reason in ended.err
    assert figures(f"{PONTOON} -n 3000") == figures(f"{PONTOON} -n 3000 --device cpu")


def test_auto_can_change_to_the_gpu_in_mid_run(host, eager):
    assert figures(f"{PONTOON} -n 3000") == figures(f"{PONTOON} -n 3000 --device cpu") and host.launches


def test_auto_keeps_to_the_cpu_until_a_real_gpu_has_been_tried(host, monkeypatch):
    monkeypatch.setattr(device, "WORTH_A_GPU", 0)
    monkeypatch.setattr(device, "FEWEST_SECONDS", 0)
    succeeds(f"{PONTOON} -n 3000")
    assert not host.launches


def test_a_gpu_that_gives_other_results_is_not_believed(host, monkeypatch):
    monkeypatch.setattr(host, "cuLaunchKernel", lambda *launch: (host_gpu.OK,))
    ended = cardsim(f"{PONTOON} -n 3000 --device gpu")
    assert ended.status == 2 and "did not give the CPU's results" in ended.err


def test_a_dask_worker_plays_on_its_own_gpu(host, monkeypatch, tmp_path):
    from cardsim.engine.cluster import packing, worker

    here = SimpleNamespace(name="one", address="here", local_directory=tmp_path)
    monkeypatch.setattr(worker, "get_worker", lambda: here)
    study = library.simulate("pontoon", stick=[15, 17], n=2000, seed=3).outcome
    reply = worker.play(packing.build(), packing.pack(study.study), 0, 2000, False, "gpu")
    assert reply["tallies"] == [each.plain() for each in study.progress.tallies] and host.launches


@pytest.mark.slow
def test_the_workers_of_a_cluster_are_told_the_device(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    ended = cardsim(f"{PONTOON} -n 3000 --device gpu --cluster local --jobs 1")
    assert ended.status == 2 and "On worker" in ended.err and "--device gpu cannot be used" in ended.err


def test_a_short_run_never_loads_the_driver():
    code = (
        "import sys, cardsim, cardsim.engine.running.device as device; device.AUTO_TAKES_GPU = True;"
        "cardsim.simulate('pontoon', stick=16, n=1e6);"
        "sys.exit('cardsim.compiler.gpu.cuda' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_another_device_is_refused():
    ended = cardsim("pontoon --device cuda")
    assert ended.status == 2 and "gpu" in ended.err
