"""Pickles that hold the user's own functions whole, for a process that has none of the user's modules."""

import sys
import threading
from pathlib import Path
from typing import Any

from cardsim.inputs.user_files import OUR_PACKAGES, PRIVATE, is_library

_pickling = threading.RLock()  # a study's page holds other results


def _is_the_users(name: str, module: Any) -> bool:
    file = getattr(module, "__file__", None)
    if name.startswith(PRIVATE):
        return True
    is_source = isinstance(file, str) and file.endswith(".py") and getattr(module, "__name__", None) == name
    return is_source and name.partition(".")[0] not in OUR_PACKAGES and not is_library(Path(module.__file__))


def dumps(value: object) -> bytes:
    """Libraries are named, and everything else is copied."""
    import cloudpickle

    with _pickling:
        already = cloudpickle.list_registry_pickle_by_value()
        tops = {
            name: each for name, each in list(sys.modules.items()) if "." not in name and name not in already
        }
        own = [module for name, module in tops.items() if _is_the_users(name, module)]
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(value))
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)
