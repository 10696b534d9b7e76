"""The formulas. Importing this package registers every measure in its modules.

These modules import nothing heavy, because every command reads them.
"""

import pkgutil
from importlib import import_module

from .registry import MEASURES, Engine, Measure, find_measure

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["MEASURES", "Engine", "Measure", "find_measure"]
