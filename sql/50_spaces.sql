-- Views of the sparse tables and their thesauri.

{% call view(
    "words", "The words of each feature space and set of vectors.",
    model="The model.",
    word="The word as the model spells it.",
    pos="Its part of speech, in a space that tells them apart.",
    frequency="How often the corpus has it. For a ready table, the sum of its counts.",
    normalized="lex.normalize(word), indexed for joins.",
    features="How many features it has.",
    count="The sum of its features' counts."
) %}
SELECT model.name AS model, word, pos, frequency, normalized, features, count
FROM lex_space.word JOIN lex_catalog.model ON model.id = model_id
{% endcall %}

-- Symmetric counts are stored once, with the words.
CREATE OR REPLACE VIEW lex_space.whole_feature_vector WITH (security_invoker) AS
SELECT own.model_id, own.id, own.weights,
{% for column in ("ids", "small_counts", "other_counts") %}
       coalesce(own.{{ column }}, mirror.{{ column }}) AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
FROM lex_space.feature_vector AS own
LEFT JOIN lex_space.word_vector AS mirror
    ON (mirror.model_id, mirror.id) = (own.model_id, own.id) AND own.ids IS NULL;

{% set cell_comments = dict(
    model="The space.",
    word="The word as the space spells it.",
    pos="Its part of speech, in a space that tells them apart.",
    feature="A word, a passage, or a relation and a word as in obj:solution.",
    count="How often the word has the feature.",
    weight="How strongly the feature marks the word, by the space's weight.",
    relation="The part of the feature before its colon, where features have relations."
) %}
{% for name, comment, owner, vectors, other in [
    ("features", "A row for each word and feature that occur together. Indexed by word.",
     "word", "word_vector", "feature"),
    ("feature_words", "The rows of lex.features, indexed by feature.",
     "feature", "whole_feature_vector", "word"),
] %}
{% call view(name, comment, **cell_comments) %}
SELECT model.name AS model, word.word, word.pos, feature.feature, cell.count,
       cell.weight::float8 AS weight, feature.relation
FROM lex_catalog.model
JOIN lex_space.{{ owner }} ON {{ owner }}.model_id = model.id
JOIN lex_space.{{ vectors }} AS vector ON (vector.model_id, vector.id) = (model.id, {{ owner }}.id)
CROSS JOIN LATERAL (
    SELECT unnest(vector.ids) AS id, unnest(vector.weights) AS weight,
           unnest(vector.small_counts::float8[] || vector.other_counts) AS count
) AS cell
JOIN lex_space.{{ other }} ON ({{ other }}.model_id, {{ other }}.id) = (model.id, cell.id)
{% endcall %}
{% endfor %}

{% call view(
    "neighbors", "The closest words to each word, as each thesaurus ranks them.",
    model="The thesaurus.",
    word="The word as its space spells it.",
    pos="The part of speech of both words, in a space that tells them apart.",
    rank="1 for the closest.",
    neighbor="The other word.",
    score="Their score by the thesaurus's measure."
) %}
SELECT model.name AS model, word.word, word.pos, near.rank::integer AS rank,
       neighbor.word AS neighbor, near.score
FROM lex_catalog.model
JOIN lex_catalog.lineage ON lineage.model_id = model.id
JOIN lex_space.word ON word.model_id = parent_id
JOIN lex_space.neighbor_list AS list ON (list.model_id, list.id) = (model.id, word.id)
CROSS JOIN LATERAL unnest(list.word_ids, list.scores) WITH ORDINALITY AS near (id, score, rank)
JOIN lex_space.word AS neighbor ON (neighbor.model_id, neighbor.id) = (parent_id, near.id)
WHERE model.kind = 'thesaurus'
{% endcall %}
