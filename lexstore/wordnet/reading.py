"""A stored wordnet's contents, from which it can be exported or made again."""

from lexstore.storage.catalog import Catalog, Model

from .contents import Contents, IrregularForm, SenseEntry, SynsetEntry


def read_contents(catalog: Catalog, model: Model) -> tuple[Contents, list[int]]:
    """Of a wordnet or a lemmas model, with the stored id of each synset."""

    def rows(table: str, columns: str) -> list[tuple]:  # type: ignore[type-arg]
        found = catalog.read(model, f"lex_wordnet.{table}", *columns.split())
        return list(zip(*(x if isinstance(x, list) else x.tolist() for x in found), strict=True))

    contents = Contents(model.name, model.language, model.licence)
    contents.is_taxonomy = bool(model.details.get("is_taxonomy"))
    places: dict[int, int] = {}
    # These columns are in the order of the entries' fields.
    columns = "id name source_id pos offset_id ili lexname definition examples lemmas"
    for synset_id, name, *fields, lemmas in rows("synset", columns):
        places[synset_id] = len(places)
        contents.synsets.append(synset := SynsetEntry(*fields))
        synset.name, synset.lemmas = name, list(lemmas)
    columns = "is_satellite lemma synset_id sense_number sense_key tag_count adjective_position"
    for is_satellite, lemma, synset_id, *fields in rows(
        "sense", f"{columns} frames examples pronunciations"
    ):
        contents.senses.append(SenseEntry(lemma, places[synset_id], *fields))
        if is_satellite:
            contents.synsets[places[synset_id]].pos = "s"
    columns = "source_id target_id relation source_lemma target_lemma"
    contents.relations = [
        (places[source], places[target], kind, ours, theirs)
        for source, target, kind, ours, theirs in rows("relation", columns)
    ]
    forms = rows("irregular_form", "form pos base")
    contents.irregular_forms = list(map(IrregularForm._make, forms))
    for synset_id, alias in rows("alias", "synset_id alias") if "ids" in model.details else ():
        synset = contents.synsets[places[synset_id]]
        if alias != synset.source_id:
            synset.aliases = [*synset.aliases, alias]
    return contents, list(places)
