import gc
import os

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("COLUMNS", None)  # readline sets it for the workers of pytest, and output would then wrap

gc.set_threshold(200_000, 20, 100)  # compiling leaves millions of objects, which are slow to go through often


def pytest_sessionfinish():
    gc.freeze()  # or pytest goes through them five more times
