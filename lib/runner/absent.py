"""Placeholders for packages that the student's computer has and this one lacks.

Importing one succeeds, so the rest of its cell runs. Using one fails as its import would have.
"""

from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn


class Placeholder(ModuleType):
    """Stands for the package, and for anything in it."""

    __all__: list[str] = []

    def __getattr__(self, name: str) -> "Placeholder":
        if name.startswith("__"):
            raise AttributeError(name)
        return Placeholder(self.__name__)

    def _fail(self, *given: Any, **options: Any) -> NoReturn:
        raise ModuleNotFoundError(f"No module named '{self.__name__.partition('.')[0]}'")

    __call__ = __bool__ = __float__ = __index__ = __iter__ = __getitem__ = _fail


class AbsentPackages:
    """A finder for `sys.meta_path`."""

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name.partition(".")[0] not in self.names:
            return None
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Placeholder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass
