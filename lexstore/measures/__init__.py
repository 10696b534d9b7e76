"""The formulas. Importing this package registers every measure in its modules.

These modules import nothing heavy, because every command reads them.
"""

import pkgutil
from importlib import import_module

from .registry import MEASURES, Engine, Measure, find_measure, quick_measures

# Listings follow this order.
for _name in ("taxonomy", "walks", *(each.name for each in pkgutil.iter_modules(__path__))):
    import_module(f"{__name__}.{_name}")

__all__ = ["MEASURES", "Engine", "Measure", "find_measure", "quick_measures"]
