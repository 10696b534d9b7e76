"""What a file's first bytes say of it."""

import codecs
import re

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
ZIP, OFFICE_97 = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_SAVE_AS_TEXT = "which lexstore does not read. Save it as plain text or CSV."
_TYPES = {
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "an RTF document",
    OFFICE_97: "a Microsoft Office document",
    rb"PAR1\x15": "a Parquet file",
    rb"SQLite format 3\0": "an SQLite database",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "a Zstandard, 7-Zip or RAR archive",
}
_ZIPPED_DOCUMENTS = {
    ".docx": "a Word document (DOCX)",
    ".odt": "an OpenDocument text (ODT)",
    ".pptx": "a PowerPoint presentation (PPTX)",
    ".epub": "an EPUB book",
    ".pages": "a Pages document",
    ".numbers": "a Numbers document",
}
_PACKED = {ZIP: ".zip", b"\x1f\x8b": ".gz", b"\xfd7zXZ": ".xz", b"BZh91AY": ".bz2"}


def describe_binary(head: bytes, suffix: str) -> str | None:
    """Why a file that starts so cannot be read as text, if its type is a known one."""
    if head.startswith(ZIP) and suffix in _ZIPPED_DOCUMENTS:
        return f"is {_ZIPPED_DOCUMENTS[suffix]}, {_SAVE_AS_TEXT}"
    for start, wanted in _PACKED.items():
        if head.startswith(start):
            return f"is a {wanted} file. Unpack it, or end its name in {wanted}."
    kinds = (kind for start, kind in _TYPES.items() if re.match(start, head))
    return next((f"is {kind}, {_SAVE_AS_TEXT}" for kind in kinds), None)
