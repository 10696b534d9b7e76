"""Finds NLTK's data without importing NLTK, which takes a second or two."""

import os
import sys
from pathlib import Path


def installed(resource: str) -> list[Path]:
    """Each readable folder or zip file of a resource such as `corpora/brown`, in NLTK's order."""
    if "nltk.data" in sys.modules:  # a program may have added folders of its own
        folders = sys.modules["nltk.data"].path
    else:
        folders = os.environ.get("NLTK_DATA", "").split(os.pathsep)
        parents = ["~", os.environ.get("APPDATA"), sys.prefix, f"{sys.prefix}/share"]
        parents += [
            f"{sys.prefix}/lib",
            "/usr/share",
            "/usr/local/share",
            "/usr/lib",
            "/usr/local/lib",
        ]
        folders += [f"{parent}/nltk_data" for parent in parents if parent]
    names = (resource, f"{resource}.zip")
    paths = (Path(folder, name).expanduser() for folder in folders if folder for name in names)
    return [path for path in paths if os.access(path, os.R_OK)]
