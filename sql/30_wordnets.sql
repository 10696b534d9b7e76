{% set synset_name = "The synset's name, as dog.n.01." %}
{% set part_of_speech = "The part of speech: n, v, a or r. Satellites are a." %}

{% call view(
    "synsets", "One row a synset of each wordnet, and of each lemmas model that has words for it.",
    model="The wordnet or lemmas model.",
    synset=synset_name,
    pos=part_of_speech,
    source_id="Its id in the file that it came from.",
    lemmas="The words that express it, in order.",
    definition="What it means.",
    examples="Sentences that use it.",
    lexname="Its lexicographer file, as noun.animal.",
    ili="Its interlingual index, the same in every wordnet.",
    depth="The fewest hypernym edges to a top synset. NULL for adjectives and adverbs."
) %}
SELECT model.name AS model, synset.name AS synset, pos, source_id, lemmas, definition, examples,
       lexname, ili, depth::integer
FROM lex_wordnet.synset JOIN lex_catalog.model ON model.id = model_id
{% endcall %}

{% call view(
    "concept_ids", "Every id of a taxonomy's concepts: their own, alternative and obsolete ones, and their paths.",
    model="The wordnet.",
    id="The id, as its file spells it.",
    synset=synset_name
) %}
SELECT model.name AS model, alias AS id, synset.name AS synset
FROM lex_wordnet.alias
JOIN lex_catalog.model ON model.id = alias.model_id
JOIN lex_wordnet.synset ON (synset.model_id, synset.id) = (alias.model_id, synset_id)
{% endcall %}

{% call view(
    "senses", "One row for each word and synset that it can mean.",
    model="The wordnet or lemmas model.",
    lang="The word's language.",
    word="lex.normalize(lemma), indexed for joins.",
    lemma="The word as the wordnet writes it.",
    pos=part_of_speech,
    sense_number="Its place among the word's senses of this part of speech, from 1.",
    synset=synset_name,
    sense_key="The key that names this sense in every edition, as dog%1:05:00::.",
    tag_count="How often it occurs in the sense-tagged texts that came with the wordnet.",
    frames="The sentence frames of a verb.",
    examples="Sentences that use this word in this sense.",
    pronunciations="How the word is said.",
    adjective_position="Where an adjective may stand: a, p or ip."
) %}
SELECT model.name AS model, language_codes[1] AS lang, word, lemma, sense.pos, sense_number,
       synset.name AS synset, sense_key, tag_count, frames, sense.examples, pronunciations,
       adjective_position
FROM lex_wordnet.sense
JOIN lex_catalog.model ON model.id = sense.model_id
JOIN lex_wordnet.synset ON (synset.model_id, synset.id) = (sense.model_id, synset_id)
{% endcall %}

{% call view(
    "relations", "One row a relation between two synsets, or between two senses of them.",
    model="The wordnet or lemmas model.",
    relation="Its WN-LMF name, such as hypernym, mero_part or antonym.",
    source="The synset that it starts from.",
    target="The synset that it leads to: in a hypernym row, the more general one.",
    source_lemma="For a relation between senses, the word that it starts from.",
    target_lemma="For a relation between senses, the word that it leads to."
) %}
SELECT model.name AS model, relation, source.name AS source, target.name AS target,
       source_lemma, target_lemma
FROM lex_wordnet.relation
JOIN lex_catalog.model ON model.id = relation.model_id
JOIN lex_wordnet.synset AS source ON (source.model_id, source.id) = (relation.model_id, relation.source_id)
JOIN lex_wordnet.synset AS target ON (target.model_id, target.id) = (relation.model_id, target_id)
{% endcall %}

{% call view(
    "concept_counts", "How often each concept occurs, and its information content.",
    model="The counts model, or a wordnet with information content of its own.",
    synset=synset_name,
    own_count="Its own count, without those below it or smoothing. NULL where the source gave only sums.",
    observed_count="count without smoothing.",
    count="Its count with all those below it, each taken once. NULL in an intrinsic model.",
    ic="Information content: -ln(count / the total for its part of speech). NULL with no count."
) %}
SELECT model.name AS model, synset.name AS synset, own_count, observed_count, count, ic
FROM lex_corpus.concept
JOIN lex_catalog.model ON model.id = concept.model_id
JOIN lex_wordnet.synset ON (synset.model_id, synset.id) = (wordnet_id, concept.id)
{% endcall %}
