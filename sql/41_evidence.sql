-- Finds where a corpus has a phrase, or what another model counted in it.

{% set block = layout.POSTINGS_A_BLOCK %}
-- So many of a model's postings, from this one on.
CREATE OR REPLACE FUNCTION lex_measure.postings(of_model integer, first bigint, size bigint)
RETURNS TABLE (at integer, other_at integer, place bigint)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT unnest(positions[low:high]), unnest(other_positions[low:high]), unnest(places[low:high])
    FROM lex_text.posting,
        LATERAL (SELECT greatest(first - id::bigint * {{ block }} + 1, 1)::integer,
                        least(first + size - id::bigint * {{ block }}, {{ block }})::integer) AS slice (low, high)
    WHERE model_id = of_model AND id BETWEEN (first / {{ block }})::integer AND ((first + size - 1) / {{ block }})::integer
$$;

CREATE OR REPLACE FUNCTION lex_measure.sentence_at(corpus integer, at integer) RETURNS SETOF lex_text.sentence
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT * FROM lex_text.sentence WHERE model_id = corpus AND id <= at ORDER BY id DESC LIMIT 1
$$;

-- The entry at a place in a sentence, from 0, or NULL outside it.
CREATE OR REPLACE FUNCTION lex_measure.entry_at(tokens bytea, place integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN place >= 0 AND place < length(tokens) / {{ layout.TOKEN.itemsize }} THEN lex_text.token_entry(tokens, place) END;

-- Each function of hits gives the positions of a hit's first and last token. Where `total` is not
-- NULL, it has left out hits that come after the first `most`.
{% call composite("hit") %}
    first integer, last integer, total bigint
{% endcall %}

-- A phrase starts from its rarest word. `of_pos` is that of any one of its words.
CREATE OR REPLACE FUNCTION lex_measure.phrase_hits(corpus integer, phrase text, of_pos text, exact boolean, most bigint)
RETURNS SETOF lex_measure.hit
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    key pg_catalog.text := lex_measure.token_key(phrase);
    keys pg_catalog.text[] := lex_measure.phrase_keys(corpus, key);
    whole lex_text.entry[] := lex_measure.entries(corpus, key, exact);
    word pg_catalog.record;
    starts integer[];
BEGIN
    -- The same spelling may be one token here, and several there.
    RETURN QUERY
    WITH chosen AS (SELECT first_posting, count FROM unnest(whole) WHERE of_pos IS NULL OR pos = of_pos)
    SELECT at, at, CASE WHEN keys[2] IS NULL THEN (SELECT sum(count) FROM chosen) END
    FROM chosen, lex_measure.postings(corpus, first_posting, least(count, CASE WHEN keys[2] IS NULL THEN most END));
    IF cardinality(keys) > {{ layout.MAX_PHRASE_TOKENS }} THEN
        {{ fail("LimitExceeded", "A phrase may have %s tokens. Search for a part of it.", layout.MAX_PHRASE_TOKENS) }};
    END IF;
    FOR word IN
        SELECT (place - 1)::integer AS shift, found.entries, (SELECT coalesce(sum(count), 0) FROM unnest(found.entries)) AS count
        FROM unnest(keys) WITH ORDINALITY AS part (key, place),
            LATERAL (SELECT lex_measure.entries(corpus, part.key, exact) AS entries OFFSET 0) AS found
        WHERE cardinality(keys) > 1 ORDER BY 3
    LOOP
        -- Reading one sentence costs about as much as thirty postings.
        IF starts IS NULL THEN
            starts := ARRAY(SELECT at - word.shift FROM unnest(word.entries), lex_measure.postings(corpus, first_posting, count));
        ELSIF word.count > 30::bigint * cardinality(starts) THEN
            starts := ARRAY(
                SELECT start FROM unnest(starts) AS start, lex_measure.sentence_at(corpus, start)
                WHERE lex_measure.entry_at(tokens, start - id + word.shift) IN (SELECT own.id FROM unnest(word.entries) AS own));
        ELSE
            starts := ARRAY(
                SELECT unnest(starts) INTERSECT
                SELECT at - word.shift FROM unnest(word.entries), lex_measure.postings(corpus, first_posting, count));
        END IF;
    END LOOP;
    RETURN QUERY
    SELECT start, start + cardinality(keys) - 1, NULL::bigint FROM unnest(starts) AS start
    WHERE of_pos IS NULL OR EXISTS (
        SELECT FROM lex_measure.sentence_at(corpus, start) AS sentence, generate_series(0, cardinality(keys) - 1) AS shift
        WHERE of_pos = (SELECT pos FROM lex_text.entry
                        WHERE model_id = corpus AND id = lex_measure.entry_at(tokens, start - sentence.id + shift)));
END $$;

-- The postings of one row of a model that has evidence.
CREATE OR REPLACE FUNCTION lex_measure.evidence(of_model integer, of_row integer)
RETURNS TABLE (at integer, other_at integer, place bigint)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT found.* FROM lex_text.evidence, lex_measure.postings(of_model, first_posting, count) AS found
    WHERE model_id = of_model AND id = of_row
$$;

-- A hit for each time that a space counted a feature for a word. lexstore/spaces/evidence.py wrote them.
CREATE OR REPLACE FUNCTION lex_measure.feature_hits(space lex_catalog.model, rows integer[], wanted text)
RETURNS SETOF lex_measure.hit
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    feature_id integer := lex_measure.feature_id(space.id, wanted);
    reach integer := CASE WHEN space.options ->> 'context' ILIKE '%sentence%' THEN {{ layout.MAX_SENTENCE_TOKENS }}
        ELSE coalesce(substring(space.options ->> 'context' FROM '[0-9]+')::integer, 4) END;
BEGIN
    IF space.details ? 'has_windows' THEN
        RETURN QUERY
        WITH near AS MATERIALIZED (
            SELECT ARRAY(SELECT place FROM lex_measure.evidence(
                space.id, feature_id + CASE WHEN space.details -> 'is_symmetric' = 'true' THEN 0 ELSE (space.details ->> 'words')::integer END)
                ORDER BY 1) AS places)
        SELECT at, at, NULL::bigint
        FROM unnest(rows) AS row_id, lex_measure.evidence(space.id, row_id), generate_series(1,
            {% for low, high in (("- reach - 1", "- 1"), ("", "+ reach")) %}
            {{ "+" if not loop.first }} width_bucket(place {{ high }}, (TABLE near)) - width_bucket(place {{ low }}, (TABLE near))
            {% endfor %});
        RETURN;
    END IF;
    RETURN QUERY
    SELECT at, at, NULL::bigint
    FROM unnest(rows) AS row_id,
        LATERAL (SELECT array_position(ids, feature_id) AS cell, small_counts::float8[] || other_counts AS counts
                 FROM lex_space.word_vector WHERE model_id = space.id AND id = row_id OFFSET 0) AS vector,
        LATERAL (SELECT first_posting + (SELECT coalesce(sum(earlier), 0) FROM unnest(counts[:cell - 1]) AS earlier)::bigint AS start,
                        counts[cell]::bigint AS size
                 FROM lex_text.evidence WHERE model_id = space.id AND id = row_id OFFSET 0) AS own,
        lex_measure.postings(space.id, start, size);
END $$;

-- The instances of a paraphrase pattern. `filler` is as X:word or Y:word, or a word in either slot.
CREATE OR REPLACE FUNCTION lex_measure.pattern_hits(rules integer, corpus integer, pattern text, filler text)
RETURNS SETOF lex_measure.hit
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    typed text := lex_measure.typed_pattern(pattern);
    has_both boolean := strpos(typed, 'X') > 0 AND strpos(typed, 'Y') > 0;
    swapped boolean := strpos(typed, 'Y') > 0 AND (strpos(typed, 'X') = 0 OR strpos(typed, 'Y') < strpos(typed, 'X'));
    slot text := lex_paraphrase.oriented(upper(substring(filler FROM '^([XYxy]):')), swapped);
    word text := lex_measure.token_key(regexp_replace(filler, '^[XYxy]:', ''));
    row_id integer;
BEGIN
    IF strpos(typed, 'X') = 0 AND strpos(typed, 'Y') = 0 THEN
        {{ fail("InvalidOption", '"%s" is not a pattern. Give one with X and Y, as "X write Y".', "left(pattern, 100)") }};
    END IF;
    typed := lex_paraphrase.oriented(typed, swapped);
    row_id := CASE WHEN has_both
        -- One that is spelled as the model has it is never taken for a commoner one.
        THEN (SELECT id FROM lex_paraphrase.pattern AS own
              WHERE model_id = rules AND own.pattern IN (typed, (SELECT lex_measure.find_pattern(rules, string_to_array(typed, ' '))))
              ORDER BY own.pattern <> typed LIMIT 1)
        ELSE (SELECT evidence_id FROM lex_paraphrase.entailment AS own WHERE model_id = rules AND own.pattern = typed LIMIT 1) END;
    RETURN QUERY
    SELECT least(at, other_at), greatest(at, other_at), NULL::bigint FROM lex_measure.evidence(rules, row_id)
    WHERE filler IS NULL OR EXISTS (
        SELECT FROM (VALUES ('X', at), ('Y', other_at)) AS filled (name, position), lex_measure.sentence_at(corpus, at) AS sentence
        WHERE name = coalesce(slot, name) AND word IN (
            SELECT unnest(ARRAY[lemma_key, form_key]) FROM lex_text.entry WHERE model_id = corpus AND id = lex_measure.entry_at(tokens, position - sentence.id)));
END $$;

-- The matches of a lexical pattern, or those with a word. `other` is a second word, a pattern, or both with a colon.
CREATE OR REPLACE FUNCTION lex_measure.pair_hits(patterns integer, word text, other text)
RETURNS SETOF lex_measure.hit
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    WITH terms AS MATERIALIZED (
        SELECT array_remove(ARRAY[lex.normalize(word), lex.normalize(split_part(other, ':', 1)),
                                  nullif(lex.normalize(split_part(other, ':', 2)), '')], NULL) AS wanted)
    SELECT at, other_at, NULL::bigint
    FROM terms, lex_pattern.pair, lex_measure.evidence(patterns, id)
    WHERE model_id = patterns AND wanted <@ ARRAY[x, y, lower(pattern)]::text[]
$$;

CREATE OR REPLACE FUNCTION lex_measure.sense_hits(senses integer, wanted text, of_pos text, of_synset text)
RETURNS SETOF lex_measure.hit
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT at, other_at, NULL::bigint
    FROM lex_measure.stored_senses(senses, wanted, of_pos), lex_measure.postings(senses, first_posting, count)
    WHERE of_synset IS NULL OR synset = btrim(of_synset)
$$;

-- The hits of a concordance, in any order.
CREATE OR REPLACE FUNCTION lex_measure.hits(
    chosen lex_catalog.visible, corpus integer, word text, pos text, feature text, exact boolean, most bigint
) RETURNS SETOF lex_measure.hit
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    space lex_catalog.model;
    rows integer[];
BEGIN
    IF chosen.kind = 'paraphrases' THEN
        RETURN QUERY SELECT * FROM lex_measure.pattern_hits(chosen.id, corpus, word, feature);
    ELSIF chosen.kind = 'patterns' THEN
        RETURN QUERY SELECT * FROM lex_measure.pair_hits(chosen.id, word, feature);
    ELSIF chosen.kind = 'senses' THEN
        RETURN QUERY SELECT * FROM lex_measure.sense_hits(chosen.id, word, lex_measure.checked_pos(pos), feature);
    ELSIF feature IS NULL THEN
        IF pos IS NOT NULL AND NOT (SELECT has_pos FROM lex_catalog.model WHERE id = corpus) THEN
            {{ fail("InvalidOption", 'Corpus "%s" has no parts of speech. Leave out pos, or load it with --parser.',
                    "lex_catalog.names_of(ARRAY[corpus])") }};
        END IF;
        RETURN QUERY SELECT * FROM lex_measure.phrase_hits(corpus, word, lex_measure.checked_pos(pos), exact, most);
    ELSE
        chosen := lex_measure.space_for(chosen);
        rows := lex_measure.word_rows(chosen, word, pos, exact);
        -- A space that only weights another's counts has the same rows and features.
        SELECT * INTO space FROM lex_catalog.model
        WHERE id = ANY (chosen.id || lex_catalog.ancestors(chosen.id)) AND kind = 'space' AND details ? 'has_evidence';
        RETURN QUERY SELECT * FROM lex_measure.feature_hits(space, rows, feature);
    END IF;
END $$;
