-- The gloss engine. A synset's gloss is extended by those of its relatives, and two synsets score
-- the phrases that each two of their glosses share. Stop words are the negative tokens.

CREATE OR REPLACE FUNCTION lex_measure.phrase_worth(measure text, length integer) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE measure
{% for each in measures_of("gloss") %}
    WHEN '{{ each.name }}' THEN {{ to_sql(each.formula, "length") }}
{% endfor %}
END;

-- The shared phrases, longest first, with no word used twice and no stop word at either end. Ties
-- go to the earliest in x, so callers pass the gloss with the lower id first, for symmetry.
CREATE OR REPLACE FUNCTION lex_measure.shared_phrases(x integer[], y integer[]) RETURNS SETOF integer[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE ROWS 2 AS $$
DECLARE
    starts integer[] := '{}';
    i integer;
    j integer;
    length integer;
    best_i integer;
    best_j integer;
    best_length integer;
BEGIN
    FOR i IN 1..cardinality(x) LOOP
        IF x[i] > 0 AND x[i] = ANY (y) THEN
            starts := starts || i;
        END IF;
    END LOOP;
    LOOP
        best_length := 0;
        FOREACH i IN ARRAY starts LOOP
            CONTINUE WHEN x[i] IS NULL;
            FOREACH j IN ARRAY array_positions(y, x[i]) LOOP
                length := 1;
                WHILE x[i + length] = y[j + length] LOOP
                    length := length + 1;
                END LOOP;
                WHILE x[i + length - 1] < 0 LOOP
                    length := length - 1;
                END LOOP;
                IF length > best_length THEN
                    best_i := i;
                    best_j := j;
                    best_length := length;
                END IF;
            END LOOP;
        END LOOP;
        EXIT WHEN best_length = 0;
        RETURN NEXT x[best_i : best_i + best_length - 1];
        FOR step IN 0..best_length - 1 LOOP
            x[best_i + step] := NULL;
            y[best_j + step] := NULL;
        END LOOP;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.gloss_overlap(request lex_measure.request, one integer, other integer)
RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (
        SELECT sum(lex_measure.phrase_worth(request.measure, cardinality(phrase)))
        FROM (SELECT lex_measure.shared_phrases(
            (SELECT tokens FROM lex_wordnet.gloss WHERE model_id = request.wordnet_id AND id = least(one, other)),
            (SELECT tokens FROM lex_wordnet.gloss WHERE model_id = request.wordnet_id AND id = greatest(one, other))
        )) AS shared (phrase));
END $$;

-- The glosses that extend each of these synsets.
CREATE OR REPLACE FUNCTION lex_measure.extended_glosses(wordnet integer, synset_ids integer[])
RETURNS TABLE (synset_id integer, gloss_id integer, tokens integer[])
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 AS $$
    SELECT id, related_id, (SELECT tokens FROM lex_wordnet.gloss WHERE model_id = wordnet AND id = related_id)
    FROM (SELECT id, unnest(related_ids) FROM lex_wordnet.gloss
          WHERE model_id = wordnet AND id = ANY (synset_ids)) AS related (id, related_id)
$$;

{# Most glosses that meet at all share one word, which needs no search for phrases. #}
{% macro overlap(one, other) -%}
CASE WHEN count(*) = 1 THEN lex_measure.phrase_worth(request.measure, 1)
                ELSE lex_measure.gloss_overlap(request, {{ one }}, {{ other }}) END
{%- endmacro %}

{% macro content_words(synset_ids) -%}
(SELECT * FROM (
            SELECT synset_id, gloss_id, unnest(tokens) AS token
            FROM lex_measure.extended_glosses(request.wordnet_id, {{ synset_ids }})) AS words
         WHERE token > 0)
{%- endmacro %}

-- The pairs of senses that share any word.
CREATE OR REPLACE FUNCTION lex_measure.gloss_scores(request lex_measure.request, a integer[], b integer[])
RETURNS TABLE (a_id integer, b_id integer, score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET enable_nestloop = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT x_id, y_id, sum(overlap) FROM (
        SELECT x.synset_id, y.synset_id, {{ overlap("x.gloss_id", "y.gloss_id") }}
        FROM {{ content_words("a") }} AS x JOIN {{ content_words("b") }} AS y USING (token)
        GROUP BY x.synset_id, y.synset_id, x.gloss_id, y.gloss_id) AS pairings (x_id, y_id, overlap)
    GROUP BY x_id, y_id;
END $$;

-- The senses that have glosses: a lemmas model's unlinked synsets have none.
CREATE OR REPLACE FUNCTION lex_measure.glossed(request lex_measure.request, synset_ids integer[]) RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF request.lexicon_a = request.wordnet_id AND request.lexicon_b = request.wordnet_id THEN
        RETURN synset_ids;
    END IF;
    RETURN ARRAY(
        SELECT synset_id FROM unnest(synset_ids) AS synset_id
        WHERE (SELECT true FROM lex_wordnet.gloss WHERE model_id = request.wordnet_id AND id = synset_id));
END $$;

CREATE OR REPLACE FUNCTION lex_measure.gloss_similarity(request lex_measure.request, a text, b text) RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    ids_a integer[] := lex_measure.glossed(request, lex_measure.ids_a(request, a));
    ids_b integer[] := lex_measure.glossed(request, lex_measure.ids_b(request, b));
BEGIN
    IF ids_a = '{}' OR ids_b = '{}' THEN
        RETURN NULL;
    END IF;
    RETURN coalesce(max(score), 0) FROM lex_measure.gloss_scores(request, ids_a, ids_b);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.gloss_similarities(request lex_measure.request, a text[], b text[])
RETURNS float8[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ARRAY(SELECT lex_measure.gloss_similarity(request, x, y) FROM unnest(a, b) AS pair (x, y))
$$;

CREATE OR REPLACE FUNCTION lex_measure.gloss_explain(request lex_measure.request, a text, b text)
RETURNS lex_measure.explanation
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    {{ glossed_senses }}
    best record;
BEGIN
    IF missing.status IS NOT NULL THEN
        RETURN missing;
    ELSIF ids_a = '{}' OR ids_b = '{}' THEN
        RETURN lex_measure.undefined('These senses have no counterpart in the wordnet.');
    END IF;
    SELECT * INTO best FROM (
        SELECT * FROM lex_measure.gloss_scores(request, ids_a, ids_b)
        UNION ALL SELECT ids_a[1], ids_b[1], 0) AS scored
    ORDER BY score DESC, array_position(ids_a, a_id), array_position(ids_b, b_id) LIMIT 1;
    RETURN ROW(
        best.score, 'ok', lex_measure.synset_name(request, best.a_id), lex_measure.synset_name(request, best.b_id),
        jsonb_build_object('phrases', ARRAY(
            SELECT jsonb_build_object('score', worth, 'phrase', array_to_string(ARRAY(
                SELECT (SELECT word FROM lex_wordnet.gloss_word WHERE model_id = request.wordnet_id AND id = abs(token))
                FROM unnest(phrase) AS token), ' '))
            FROM (
                SELECT phrase, sum(lex_measure.phrase_worth(request.measure, cardinality(phrase))) AS worth
                FROM lex_measure.extended_glosses(request.wordnet_id, ARRAY[best.a_id]) AS x,
                    lex_measure.extended_glosses(request.wordnet_id, ARRAY[best.b_id]) AS y,
                    lex_measure.shared_phrases(
                        CASE WHEN x.gloss_id < y.gloss_id THEN x.tokens ELSE y.tokens END,
                        CASE WHEN x.gloss_id < y.gloss_id THEN y.tokens ELSE x.tokens END) AS phrase
                WHERE x.tokens && y.tokens
                GROUP BY phrase ORDER BY worth DESC, phrase LIMIT 20) AS phrases))
    )::lex_measure.explanation;
END $$;

-- From the query's words to the glosses that use them, and on to the synsets that those extend.
CREATE OR REPLACE FUNCTION lex_measure.gloss_nearest(request lex_measure.request, query text, k integer)
RETURNS TABLE (neighbor text, neighbor_pos text, score float8, tie_break float8[])
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    senses integer[] := lex_measure.glossed(request, lex_measure.ids_a(request, query));
    ids integer[];
    scores float8[];
    few integer;
BEGIN
    IF senses = '{}' THEN
        RETURN;
    END IF;
    WITH overlap (synset_id, other_id, value) AS (
        SELECT synset_id, other_id, {{ overlap("gloss_id", "other_id") }}
        FROM {{ content_words("senses") }} AS x,
            LATERAL (SELECT unnest(synset_ids) FROM lex_wordnet.gloss_word
                     WHERE model_id = request.wordnet_id AND id = token) AS uses (other_id)
        GROUP BY synset_id, gloss_id, other_id
    ), by_sense (id, value) AS (
        SELECT extended, sum(value)
        FROM (SELECT synset_id, other_id, sum(value) AS value FROM overlap GROUP BY 1, 2) AS summed,
            LATERAL (SELECT unnest(extends_ids) FROM lex_wordnet.gloss
                     WHERE model_id = request.wordnet_id AND id = other_id) AS spread (extended)
        GROUP BY synset_id, extended
    )
    SELECT array_agg(id), array_agg(value) INTO ids, scores
    FROM (SELECT id, max(value) AS value FROM by_sense GROUP BY id ORDER BY 2 DESC) AS best;

    -- Names are looked up for the best few if they suffice, then for all, and then for the zeros.
    few := (SELECT count(*) FROM unnest(scores) AS value WHERE value >= scores[least(k, 1e8) * 4 + 20]);
    FOR attempt IN 1..3 LOOP
        IF attempt = 3 THEN
            SELECT array_agg(id), array_agg(coalesce(value, 0)) INTO ids, scores
            FROM lex_wordnet.gloss LEFT JOIN unnest(ids, scores) AS scored (id, value) USING (id)
            WHERE model_id = request.wordnet_id;
        END IF;
        RETURN QUERY
        SELECT counted.neighbor, counted.neighbor_pos, counted.score, counted.tie_break FROM (
            SELECT near.*, count(*) OVER () FROM lex_measure.neighbors(request, query, ids[:few], scores[:few]) AS near
        ) AS counted WHERE count >= k OR attempt = 3;
        EXIT WHEN FOUND;
        few := 2147483646;
    END LOOP;
END $$;
