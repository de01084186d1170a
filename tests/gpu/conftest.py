import pytest

import host_gpu
from cardsim.compiler.gpu import NotOnGpuError, cuda


@pytest.fixture
def host(monkeypatch):
    """The stand-in for the driver."""
    return host_gpu.install(monkeypatch)


@pytest.fixture(params=["host", "device"])
def gpu(request):
    """The stand-in, and then a real GPU if there is one."""
    if request.param == "host":
        request.getfixturevalue("host")
    try:
        return cuda.the_gpu()
    except NotOnGpuError as error:
        if request.param == "host":
            raise
        pytest.skip(f"no GPU: {error.reason}")
