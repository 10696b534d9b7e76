-- An encoder's stored vectors. lexstore/wordnet/walks/meanings.py does the same in memory.

{% macro numbers(bytes) -%}
(SELECT place, (get_byte({{ bytes }}, place) - {{ encoder_zero }})::float8 AS x FROM generate_series(0, length({{ bytes }}) - 1) AS place)
{%- endmacro %}

-- A term's vector at length 1: the sum of its senses' meanings, each by its share of a walk's start, and
-- of its lemma's own vector. Only the wordnet's own language has those.
CREATE OR REPLACE FUNCTION lex_measure.term_meaning(request lex_measure.request, lexicon integer, term text, of_pos text) RETURNS float8[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan {{ pinned }} AS $$
DECLARE
    total float8[];
    own bytea;
BEGIN
    total := ARRAY(
        SELECT sum(x * scale) FROM lex_measure.walk_origin(request.wordnet_id, lexicon, term, of_pos, request.exact),
            LATERAL (SELECT meaning || '' AS meaning FROM lex_encoder.synset WHERE model_id = request.encoder_id AND id = synset_id OFFSET 0) AS stored,
            LATERAL (SELECT weight / sqrt(greatest(sum(x * x), 1)) AS scale FROM {{ numbers("meaning") }} AS cells) AS scaled,
            LATERAL {{ numbers("meaning") }} AS cells
        GROUP BY place ORDER BY place);
    IF total = '{}' THEN
        RETURN NULL;
    ELSIF lexicon = request.wordnet_id AND lex_wordnet.find_synset(lexicon, term) IS NULL THEN
        own := vector || '' FROM lex_encoder.word WHERE model_id = request.encoder_id AND word = (
            SELECT word FROM lex_wordnet.sense
            WHERE model_id = lexicon AND id = (SELECT (lex_wordnet.sense_ids(lexicon, lex.normalize(term), of_pos, request.exact))[1]));
    END IF;
    total := lex_measure.unit(total);
    RETURN CASE WHEN own IS NULL THEN total ELSE lex_measure.unit(ARRAY(
        SELECT unnest(total) + unnest(lex_measure.unit(ARRAY(SELECT x FROM {{ numbers("own") }} AS cells))))) END;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.unit(vector float8[]) RETURNS float8[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ARRAY(SELECT unnest(vector) / (SELECT greatest(sqrt(sum(x * x)), 1e-12) FROM unnest(vector) AS x))
$$;
