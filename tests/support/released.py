"""The questions that a frozen store was asked, and that every later release is asked again."""

import random

ROLES = ("owner", "writer", "other", "reader")

# Every public view with a `model` column, and the columns that release 0.1.0 gave it.
VIEWS = {
    "concept_counts": "synset, own_count, observed_count, count, ic",
    "evaluations": "dataset, measure, models, pairs, covered, unknown, spearman, "
    "spearman_low, spearman_high, pearson, pearson_low, pearson_high, "
    "common, spearman_common, ratings, scores",
    "feature_words": "word, pos, feature, count, weight, relation",
    "features": "word, pos, feature, count, weight, relation",
    "neighbors": "word, pos, rank, neighbor, score",
    "paraphrase_patterns": "pattern, frequency",
    "paraphrases": 'pattern, rank, paraphrase, score, "precision", recall, direction, '
    "shared_x, shared_y",
    "pattern_pairs": "x, y, relation, pattern, count",
    "relations": "relation, source, target, source_lemma, target_lemma",
    "sense_counts": "word, pos, sense, count",
    "sense_rules": "word, rank, collocation, sense, score",
    "senses": "lang, word, lemma, pos, sense_number, synset, sense_key, tag_count, "
    "frames, examples, pronunciations, adjective_position",
    "slot_fillers": "pattern, slot, filler, count, weight",
    "synsets": "synset, pos, source_id, lemmas, definition, examples, lexname, ili, depth",
    "words": "word, pos, frequency, normalized, features, count",
}
WORDS = {
    "italian": ["colle", "costa"],
    "vectors": ["man", "king", "woman"],
    "links": ["Albert_Einstein", "Isaac_Newton", "Danube"],
    "licensed": ["doctor", "nurse"],
    "derived": ["doctor", "nurse"],
}
SPARSE = ["cosine", "euclidean", "jaccard", "js", "lin_features", "crm"]
MEASURES = {
    "wordnet": ["path", "lch", "wup", "extended_lesk", "walk", "blend"],
    "lemmas": ["path", "walk"],
    "counts": ["res", "lin", "jcn_distance"],
    "space": SPARSE,
    "thesaurus": ["cosine"],
    "vectors": ["cosine", "euclidean"],
    "links": ["link_overlap", "milne_witten"],
}
METHODS = {
    "tagged": ["combined", "mfs", "bayes", "corpus_lesk"],
    "yarowsky": ["yarowsky"],
    "predominant": ["predominant"],
}
CONTEXTS = {
    "mound.n.01": ["hill", "steep", "land", "climb", "coast"],
    "mound.n.02": ["pitcher", "throw", "ball", "goose", "land"],
}


def tagged_text(folder, seed):
    """All-words XML, with its keys beside it."""
    draw, sentences, keys = random.Random(seed), [], []
    for number in range(300 if seed else 12):
        sense = draw.choice(list(CONTEXTS))
        around = draw.choices(CONTEXTS[sense], k=4)
        tokens = [f'<wf lemma="{word}" pos="NOUN">{word}</wf>' for word in around]
        tokens.insert(2, f'<instance id="t{number}" lemma="mound" pos="NOUN">mound</instance>')
        sentences.append(f"<text><sentence>{''.join(tokens)}</sentence></text>\n")
        keys.append(f"t{number} {sense}\n")
    (folder / f"{seed}.gold.key.txt").write_text("".join(keys))
    (folder / f"{seed}.data.xml").write_text(f"<corpus>\n{''.join(sentences)}</corpus>\n")
    return folder / f"{seed}.data.xml"


def answers(store, model, folder):
    """All of a model's rows in the public views, and its scores in SQL and in memory."""
    found = {}
    for view, columns in VIEWS.items():
        rows = store.sql(f"SELECT {columns} FROM lex.{view} WHERE model = %s", [model.name])
        if rows:
            found[view] = sorted(map(list, rows), key=str)
    words = WORDS.get(model.name, ["hill", "mound", "coast", "goose"])
    if model.name == "deps":
        words = [row[0] for row in found["words"][:4]]
    a, b = [word for word in words for _ in words], words * len(words)
    for measure in MEASURES.get(model.kind, ()):
        query = "SELECT score FROM lex.similarities(%s, %s, %s, %s) ORDER BY i"
        in_sql = [score for (score,) in store.sql(query, [a, b, measure, str(model)])]
        store.preload(measure, str(model))
        in_memory = [
            store.similarity(*pair, measure, str(model)) for pair in zip(a, b, strict=True)
        ]
        found[measure] = {"sql": in_sql, "memory": in_memory}
    if model.kind == "wsd":
        for method in METHODS[model.options["training"]]:
            senses = store.disambiguate(tagged_text(folder, seed=0), method, str(model))
            found[method] = [[each.synset or each.sense_key, each.confidence] for each in senses]
    return found
