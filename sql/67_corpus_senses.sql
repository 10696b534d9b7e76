-- How often a corpus has each sense of a word.

-- The rows of a senses model for a word, or else for the lemmas that its corpus gives that form.
CREATE OR REPLACE FUNCTION lex_measure.stored_senses(senses integer, typed text, of_pos text) RETURNS SETOF lex_text.sense
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    words pg_catalog.text[] := ARRAY[lex.normalize(typed)];
BEGIN
    IF NOT EXISTS (SELECT FROM lex_text.sense WHERE model_id = senses AND word = words[1]) THEN
        words := ARRAY(
            SELECT lemma_key FROM lex_catalog.visible,
                unnest(lex_measure.entries(lex_measure.corpus_of(visible), lex_measure.token_key(typed), false))
            WHERE visible.id = senses);
    END IF;
    RETURN QUERY SELECT * FROM lex_text.sense WHERE model_id = senses AND word = ANY (words) AND (of_pos IS NULL OR pos = of_pos);
END $$;

-- The k best of the sentences at these positions, each once.
CREATE OR REPLACE FUNCTION lex_measure.best_sentences(corpus integer, positions integer[], k integer) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ARRAY(
        SELECT replace(pieces, {{ layout.PIECE_SEPARATOR | literal }}, '')
        FROM unnest(positions) WITH ORDINALITY AS surest (at, place), lex_measure.sentence_at(corpus, at)
        GROUP BY 1 ORDER BY max(quality) DESC, min(place) LIMIT k)
$$;

-- The senses model that answers for a name, if any, and the corpus.
CREATE OR REPLACE FUNCTION lex_measure.senses_model(model text, INOUT filter text, OUT senses lex_catalog.visible, OUT corpus lex_catalog.visible)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    source pg_catalog.record := lex_measure.concordance_model(model, filter);
BEGIN
    filter := source.filter;
    SELECT * INTO corpus FROM lex_catalog.visible WHERE id = source.corpus;
    IF (source.chosen).kind = 'senses' AND filter IS NOT NULL THEN
        {{ fail("InvalidOption", "A senses model is counted already. Name its corpus, or leave out filter.") }};
    ELSIF (source.chosen).kind = 'senses' THEN
        senses := source.chosen;
    ELSIF filter IS NULL THEN
        senses := lex_measure.made_from(corpus.id, 'senses');
    END IF;
END $$;

-- With no senses model, SQL has only the method of lex.disambiguate. Python has the better ones.
CREATE OR REPLACE FUNCTION lex_measure.counted_senses(typed text, model text, of_pos text, k integer, filter text, sample integer)
RETURNS TABLE (word text, pos text, synset text, count bigint, share float8, definition text, examples text[], method text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 {{ as_owner }} SET jit = off AS $$
#variable_conflict use_column
DECLARE
    source record := lex_measure.senses_model(model, filter);
    senses lex_catalog.visible := source.senses;
    corpus lex_catalog.visible := source.corpus;
BEGIN
    of_pos := lex_measure.checked_pos(of_pos);
    PERFORM lex_measure.check_k(k);
    IF senses.id IS NOT NULL THEN
        RETURN QUERY
        SELECT word COLLATE "default", pos COLLATE "default", synset COLLATE "default", count::bigint, count / sum(count) OVER ()::float8,
               definition COLLATE "default", lex_measure.best_sentences(corpus.id, ARRAY(
                   SELECT at FROM unnest(examples) AS posting, lex_measure.postings(senses.id, posting, 1)), k),
               (SELECT options ->> 'method' FROM lex_catalog.model WHERE id = senses.id)
        FROM lex_measure.stored_senses(senses.id, typed, of_pos) AS own ORDER BY own.count DESC, own.synset;
        RETURN;
    END IF;
    RETURN QUERY
    SELECT lemma COLLATE "default", own_pos COLLATE "default", synset COLLATE "default", count(*), count(*) / sum(count(*)) OVER ()::float8,
           definition COLLATE "default", lex_measure.best_sentences(corpus.id, (array_agg(first ORDER BY score DESC, first))[:{{ layout.SUREST_USES }}], k), 'simple_lesk'
    FROM lex_measure.picked_hits(corpus, corpus.id, typed, CASE WHEN corpus.has_pos THEN of_pos END, NULL, false, source.filter, sample, 0),
        lex_measure.sentence_at(corpus.id, first) AS sentence,
        LATERAL (SELECT CASE WHEN first = last THEN lemma_key ELSE lex.normalize(typed) END AS lemma,
                        coalesce(of_pos, CASE WHEN first = last THEN pos END) AS tagged
                 FROM lex_text.entry WHERE model_id = corpus.id AND id = lex_measure.entry_at(tokens, first - sentence.id)) AS token,
        LATERAL (SELECT synset, definition, score, substring(synset FROM '\.([nvasr])\.[0-9]+$') AS letter
                 FROM lex.disambiguate(lemma, replace(pieces, {{ layout.PIECE_SEPARATOR | literal }}, ''), pos => tagged, lang => corpus.language_codes[1])
                 WHERE rank = 1) AS best,
        coalesce(tagged, replace(letter, 's', 'a')) AS own_pos
    GROUP BY lemma, own_pos, synset, definition ORDER BY count(*) DESC, synset;
END $$;

CREATE OR REPLACE FUNCTION lex.senses(
    word text, model text DEFAULT NULL, pos text DEFAULT NULL, k integer DEFAULT 2,
    filter text DEFAULT NULL, sample integer DEFAULT 300
) RETURNS TABLE (
    word text, pos text, synset text, count bigint, share double precision, definition text, examples text[], method text
)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM lex_measure.counted_senses(word, model, pos, k, filter, sample)
$$;
COMMENT ON FUNCTION lex.senses IS
    'How often a corpus has each sense of a word, with k examples: from a senses model, or else by simple_lesk on a sample.';
