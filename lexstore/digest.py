"""A digest of all the code. Whatever is installed or cached carries it, and so cannot be stale."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def code_digest() -> bytes:
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.digest()
