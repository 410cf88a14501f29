"""A scientific discovery engine: laws, classes and concepts from one agenda.

>>> import abduce
>>> found = abduce.laws({"time [s]": [0.3, 0.7, 1.2, 1.6, 2.1], "fall [m]": [0.441, 2.401, 7.056, 12.544, 21.609]})
>>> found.laws[0].text
'fall/time² = 4.9'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._core import VERSION as __version__

if TYPE_CHECKING:
    from ._autoclass import AutoClass
    from ._commands import batch, discover, explore, laws, load
    from ._lawfinder import LawFinder, NoLawWarning
    from ._results import Batch, DiscoveredModel, Discovery, Exploration, Findings, Law, Result

__all__ = [
    "AutoClass",
    "Batch",
    "DiscoveredModel",
    "Discovery",
    "Exploration",
    "Findings",
    "Law",
    "LawFinder",
    "NoLawWarning",
    "Result",
    "__version__",
    "batch",
    "discover",
    "explore",
    "laws",
    "load",
]


def __getattr__(name: str) -> Any:
    # scikit-learn takes a second to import, which neither the command nor the functions should pay.
    if name in __all__:
        for module in ("_results", "_commands", "_autoclass", "_lawfinder"):
            if found := getattr(import_module(f".{module}", __name__), name, None):
                globals()[name] = found
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
