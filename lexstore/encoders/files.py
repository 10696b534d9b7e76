"""Finds an encoder's files. Only `load encoder` and `fetch` ever download any."""

import hashlib
import os
import re
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lexstore.errors import BadFile, EncoderMissing, Error, require_extra
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.cache import cache_folder

if TYPE_CHECKING:
    from .network import Network

# No pickle and no code.
_WANTED = ["*.safetensors", "*.json", "*.txt", "*.model"]
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def can_encode() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def obtain(source: str | Path, revision: str | None = None) -> Path:
    """A folder as it is, or else the download of a model of that name."""
    _require_libraries()
    if (folder := Path(source).expanduser()).is_dir():
        return folder.resolve()
    if isinstance(source, Path) or not _HUB_NAME.fullmatch(source):
        raise BadFile(source, "is no folder, and no model's name on the Hugging Face Hub")
    return _download(source, revision)


def weights_in(folder: Path) -> list[Path]:
    if found := sorted(folder.glob("*.safetensors")):
        return found
    raise BadFile(folder, "has no .safetensors file, the only form of weights that is read")


def hash_of_weights(folder: Path) -> str:
    """The SHA-256 of its one file of weights, or of several end to end."""
    digest = hashlib.sha256()
    for file in weights_in(folder):
        with file.open("rb") as weights:
            hashlib.file_digest(weights, lambda: digest)
    return digest.hexdigest()


def remember(folder: Path, sha256: str) -> None:
    """Note, for this user's later queries, where these weights are."""
    note = _note(sha256)
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_text(str(folder))


def fetch(encoder: Model, folder: str | Path | None = None) -> Path:
    """Download a stored encoder's files, or take them from a folder, for this user's queries."""
    hub_name = encoder.details.get("hub_name")
    if folder is not None:
        found = obtain(Path(folder))
    elif hub_name:
        _require_libraries()
        found = _download(hub_name, encoder.details.get("revision"))
    else:
        raise EncoderMissing(_how_to_get(encoder))
    _check(encoder, found)
    remember(found, encoder.details["sha256"])
    return found


@cache
def open_network(encoder: Model) -> "Network":
    """From files that this user already has."""
    _require_libraries()
    if (folder := _at_hand(encoder)) is None:
        raise EncoderMissing(_how_to_get(encoder))
    _check(encoder, folder)
    from .network import Network

    network = Network(folder)
    if network.dimensions != encoder.details["dimensions"]:
        raise BadFile(folder, f"gives vectors of another length than {encoder.name} holds")
    return network


def _require_libraries() -> None:
    for module in ("torch", "transformers"):
        require_extra("encoder", module, "Encoding new text")


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import LocalEntryNotFoundError

    try:
        # One file is nearly all of a model, so one connection does.
        return Path(
            snapshot_download(name, revision=revision, allow_patterns=_WANTED, max_workers=1)
        )
    except LocalEntryNotFoundError:
        cause = "the Hugging Face Hub cannot be reached, or does not offer it"
    except (OSError, ValueError) as error:
        cause = "the Hugging Face Hub says: " + str(error).partition("\n")[0].rstrip(".")
    raise Error(
        f'"{name}" is no folder, and {cause}. Check the name and the network. Offline, copy the '
        "model's files from another machine, and give their folder."
    )


def _at_hand(encoder: Model) -> Path | None:
    """The model's owner chose its details, so a folder that they name must be this user's own."""
    from huggingface_hub import snapshot_download

    details = encoder.details
    with suppress(OSError):
        if (noted := Path(_note(details["sha256"]).read_text())).is_dir():
            return noted
    with suppress(OSError, ValueError):
        if name := details.get("hub_name"):
            pinned = {"revision": details.get("revision"), "allow_patterns": _WANTED}
            return Path(snapshot_download(name, local_files_only=True, **pinned))
        if (named := Path(details["folder"])).stat().st_uid == os.getuid():
            return named
    return None


def _check(encoder: Model, folder: Path) -> None:
    if hash_of_weights(folder) != encoder.details["sha256"]:
        raise BadFile(
            folder,
            f"has other weights than those that {encoder.name} was made with. Give the right ones "
            f"to `lexstore fetch {encoder.name} FOLDER`, or load the encoder again",
        )


def _how_to_get(encoder: Model) -> str:
    needs, fetching = (
        f"New text needs the files of {encoder.name}",
        f"lexstore fetch {encoder.name}",
    )
    if name := encoder.details.get("hub_name"):
        return (
            f"{needs}. `{fetching}` downloads them from {name}; offline, add a folder with a copy."
        )
    return f"{needs}. Copy its folder to this machine, and run `{fetching} FOLDER`."


def _note(sha256: str) -> Path:
    # Hashed again, so that a stored value cannot name a path.
    return cache_folder() / "encoders" / hashlib.sha256(sha256.encode()).hexdigest()
