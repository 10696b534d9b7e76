"""Parameters that many loaders and commands share. The text in each is its help."""

from pathlib import Path
from typing import Annotated

NewName = Annotated[str, "The new model's name."]
Replace = Annotated[bool, "Replace the model of this name, if there is one."]
Encoding = Annotated[str, "The encoding of text files that have no byte order mark."]
File = str | Path

MeasureName = Annotated[str, "A measure, such as path, lin or cosine."]
ModelName = Annotated[str | None, "A model's name, or several with commas. Else the default."]
WordnetName = Annotated[str | None, "The wordnet that it belongs to. Else the default."]
Pos = Annotated[str | None, "The part of speech: n, v, a or r."]
PosB = Annotated[str | None, "The part of speech of the second word, if it differs."]
Lang = Annotated[str | None, "The language, as it or ita."]
LangB = Annotated[str | None, "The language of the second word, if it differs."]
Exact = Annotated[bool, "Do not match inflected forms to their base forms."]
