from pathlib import Path
from typing import Annotated

from lexstore import Store
from lexstore.applications.texts import proofreading
from lexstore.parameters import Encoding, File, MeasureName, ModelName

from ..output import Table


def proofread(
    store: Store,
    file: Annotated[File, "A text."],
    *,
    measure: MeasureName = proofreading.DEFAULT_MEASURE,
    model: ModelName = None,
    threshold: Annotated[
        float, "Lower it to find more, with more false alarms."
    ] = proofreading.DEFAULT_THRESHOLD,
    encoding: Encoding = "utf-8",
) -> Table:
    """Flag real words that seem typed for others, one edit away."""
    flags = proofreading.proofread(
        store, Path(file), measure, model, threshold=threshold, encoding=encoding
    )
    return Table(proofreading.Flag._fields, flags, None if flags else "Nothing to flag.", digits=1)
