"""The release number, apart from the package so that any layer can read it."""

RELEASE = "0.4.0"
