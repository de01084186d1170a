"""Run a user's Python file with its own copy of the modules beside it, and note every file that it reads.

Two folders may each have a `helpers.py`, so neighbours are imported into a package of the file's own.
The file is run again once anything that it read, code or data, has changed.
"""

import builtins
import importlib
import io
import os
import site
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import blake2b, file_digest
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from cardsim.errors import CardsimError
from cardsim.inputs import workspace
from cardsim.inputs.files import read_text
from cardsim.inputs.openings import Openings

OUR_PACKAGES = ("cardsim", "cardsim_strategies")
PRIVATE = "cardsim_plugin_"  # how the name of every private package begins
_OWNER = "__cardsim_file__"  # among the built-in names that a user's code sees

_loading = threading.RLock()
_finding = threading.Lock()
_loaded: dict[Path, "UserFile"] = {}
_owners: dict[str, "UserFile"] = {}  # by private package


@cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path(kind) for kind in ("stdlib", "platstdlib", "purelib", "platlib")]
    return [Path(each).resolve() for each in (*folders, *site.getsitepackages(), site.getusersitepackages())]


def is_library(path: Path) -> bool:
    """Whether a file belongs to Python or to an installed package."""
    return any(map(path.resolve().is_relative_to, _library_folders()))


def is_ours(file: str) -> bool:
    """Whether code from this file is cardsim's own, or Python's."""
    return file.startswith(("<frozen", "<string>")) or Path(file).is_relative_to(Path(__file__).parents[1])


def blame(error: BaseException, code: CodeType | None = None) -> str:
    """An exception in a user's code, with its file and line. If it arose in ours, `code` gives the place."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    files = {file for file, _ in places if not is_ours(file)}
    files = {file for file in files if not is_library(Path(file))} or files
    own = [place for place in places if place[0] in files]
    if isinstance(error, RecursionError):
        own = own[:-1] or own  # the last frame had no room to start
    if code and not own:
        own = [(code.co_filename, code.co_firstlineno)]
    file, line = (own or places)[-1]
    kind = "" if type(error).__module__.startswith("cardsim.") else f"{type(error).__name__}: "
    return f"{file}, line {line}: {kind}{error}".removesuffix(": ")


def places_of(spec: ModuleSpec | None) -> list[Path]:
    """The file, or the folders, of a module."""
    return (
        [Path(place).resolve() for place in spec.submodule_search_locations or [spec.origin or ""]]
        if spec
        else []
    )


def neighbour(name: str, folder: Path) -> list[Path]:
    """Where a top-level module lies in this folder. Nothing if it is not there, or a library has its name."""
    if name in OUR_PACKAGES or name in sys.stdlib_module_names:
        return []
    places = places_of(PathFinder.find_spec(name, [str(folder)]))
    return [] if places and any(map(is_library, places_of(PathFinder.find_spec(name)))) else places


def hash_of(path: str | Path) -> str:
    """A hash of a file's content, or nothing if it cannot be read."""
    try:
        with io.FileIO(path) as file:  # unlike `open`, it is not taken for the user's doing
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


class UserFile:
    """One run of a file. `read` has a hash of each file that its code has opened so far, by the name used."""

    def __init__(self, path: Path) -> None:
        self.path, self.read = path.resolve(), dict[str, str]()
        self.read_on_loading = dict[str, str]()
        self.workspace = workspace.current()  # of the latest command to load it
        self._packages: dict[Path, str] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, _OWNER: self}
        self.module = ModuleType(f"{self._package(self.path.parent)}.__plug_in__")
        self.module.__package__ = self._package(self.path.parent)
        self.module.__file__ = str(path.absolute())  # so that what lies beside it is found from any folder
        sys.modules[self.module.__name__] = self.module

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a pickle of one of its functions has no use for it

    def is_current(self) -> bool:
        """Whether all that it read is as it was."""
        return all(hash_of(self.place(name)) == digest for name, digest in list(self.read.items()))

    def place(self, name: str) -> Path:
        """Where a file is that its code opens by this name."""
        return self.workspace.folder / name

    def _package(self, folder: Path) -> str:
        """The private package that stands for a folder. Any earlier run's is forgotten."""
        if folder not in self._packages:
            place = os.fsencode(f"{self.path}:{folder}")
            name = self._packages[folder] = PRIVATE + blake2b(place, digest_size=8).hexdigest()
            for stale in [each for each in list(sys.modules) if each.partition(".")[0] == name]:
                del sys.modules[stale]
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            sys.modules[name], _owners[name] = module_from_spec(spec), self
        return self._packages[folder]

    def _import(
        self, name: str, scope: Any = None, local: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        if level == 0 and neighbour(name.partition(".")[0], self.path.parent):
            scope, level = {"__package__": self._package(self.path.parent)}, 1
        elif level > 1 and level > scope["__package__"].count(".") + 1:  # from a folder further up
            folder = Path(scope["__file__"]).resolve().parents[level - 1]
            scope, level = {"__package__": self._package(folder)}, 1
        if level == 0:
            return builtins.__import__(name, scope, local, fromlist, level)
        with _private_imports():
            return builtins.__import__(name, scope, local, fromlist, level)

    def run(self, module: ModuleType, path: Path) -> None:
        """Run the file, or a neighbour, from its text: Python's own cache can miss a quick edit."""
        self.read[str(path.resolve())] = hash_of(path)
        vars(module)["__builtins__"] = self._builtins
        exec(compile(read_text(path), path, "exec", dont_inherit=True), vars(module))


class _PrivateLoader(SourceFileLoader):
    """Runs the modules of private packages."""

    def exec_module(self, module: ModuleType) -> None:
        _owners[self.name.partition(".")[0]].run(module, Path(self.path))


class _PrivateFinder:
    """Finds them."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(PRIVATE) else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _PrivateLoader(name, spec.origin)
        return spec


def _opener(frame: FrameType | None) -> UserFile | None:
    """The user's file whose code is opening something, unless that is a library's doing as it is imported."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        if _OWNER in frame.f_builtins:
            owner: UserFile = frame.f_builtins[_OWNER]
            return owner
        frame = frame.f_back
    return None


def _note_opening(name: str, mode: str, frame: FrameType) -> str:
    owner = _opener(frame)
    if owner is None:
        return name
    path = owner.place(name)
    if name not in owner.read and not set(mode) & set("wax+"):
        is_data = not (path.exists() and not path.is_file()) and not name.startswith(("/proc/", "/sys/"))
        if is_data and not is_library(path):
            owner.read[name] = hash_of(path)
            owner.workspace.note_read(path)
    return name if path == Path(name) else str(path)


_openings = Openings(_note_opening)


@contextmanager
def _private_imports() -> Iterator[None]:
    """A new list each time, because another thread may be going through the old one."""
    finder = _PrivateFinder()
    with _finding:
        sys.meta_path = [finder, *sys.meta_path]
    try:
        yield
    finally:
        with _finding:
            sys.meta_path = [each for each in sys.meta_path if each is not finder]


def _forget_shared(user_file: UserFile, before: Mapping[str, Any], folders: Sequence[str]) -> None:
    """A file may reach modules round the private package, by `sys.path`. No other file may inherit those."""
    for name in [name for name in list(sys.modules) if name not in before and not name.startswith(PRIVATE)]:
        if any(neighbour(name.partition(".")[0], Path(folder)) for folder in folders):
            source = getattr(sys.modules.pop(name), "__file__", None)
            user_file.read |= {source: hash_of(source)} if source else {}


def _arose_in_importing_ours(error: BaseException) -> bool:
    """Whether one of cardsim's modules failed as it was imported, which is never the user's mistake."""
    return any(
        frame.f_code.co_name == "<module>"
        and frame.f_globals.get("__name__", "").partition(".")[0] in OUR_PACKAGES
        for frame, _ in traceback.walk_tb(error.__traceback__)
    )


def _run(path: Path) -> UserFile:
    read_text(path)  # so that a missing file is reported as that, and not as a fault in its code
    importlib.invalidate_caches()
    user_file = UserFile(path)
    before = dict(sys.modules)
    usual = list(sys.path)
    sys.path.append(beside := str(user_file.path.parent))
    try:
        with _private_imports():
            user_file.run(user_file.module, path)
    except (Exception, SystemExit) as error:
        if _arose_in_importing_ours(error):
            raise
        raise CardsimError(f"Cannot load {blame(error)}") from None
    finally:
        _forget_shared(user_file, before, [beside, *(each for each in sys.path if each not in usual)])
        sys.path[:] = [each for each in sys.path if each is not beside]
    user_file.read_on_loading = dict(user_file.read)
    return user_file


def load(path: Path) -> UserFile:
    """A user's file as it now stands."""
    if "\0" in str(path):
        raise CardsimError(f"Cannot read {str(path)!r}: no file can have that name.")
    if (clean_ups := workspace.clean_ups()) is not None:
        clean_ups.enter_context(_openings.heard())  # its functions may open files too, as they play
    with _loading, _openings.heard():
        known = _loaded.get(path.resolve())
        if known:
            known.workspace = workspace.current()
        if known is None or not known.is_current():
            _loaded.pop(path.resolve(), None)
            known = _loaded[path.resolve()] = _run(path)
        for name in list(known.read):
            known.workspace.note_read(known.place(name))
        return known
