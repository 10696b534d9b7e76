-- Walking a wordnet. Wherever a function takes a synset, a word stands for all of its senses.

{% set reader = "STABLE PARALLEL SAFE " ~ as_owner %}

-- The wordnet and lexicon that a model's name and a language choose.
CREATE OR REPLACE FUNCTION lex_measure.in_wordnet(model text, lang text DEFAULT NULL, pos text DEFAULT NULL)
RETURNS lex_measure.request
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT lex_measure.resolve('path', model, pos, lang, NULL, NULL, false)
$$;

-- A synset of the lexicon or, failing that, of its wordnet.
CREATE OR REPLACE FUNCTION lex_measure.synset(request lex_measure.request, synset_id integer)
RETURNS SETOF lex_wordnet.synset
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT * FROM lex_wordnet.synset
    WHERE model_id IN (request.lexicon_a, request.wordnet_id) AND id = synset_id
    ORDER BY model_id DESC LIMIT 1
$$;

CREATE OR REPLACE FUNCTION lex_measure.synset_name(request lex_measure.request, synset_id integer) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (SELECT name FROM lex_wordnet.synset
            WHERE model_id IN (request.lexicon_a, request.wordnet_id) AND id = synset_id LIMIT 1);
END $$;

CREATE OR REPLACE FUNCTION lex_measure.ids_a(request lex_measure.request, term text) RETURNS integer[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT lex_wordnet.synset_ids(request.lexicon_a, term, request.pos_a, request.exact)
$$;

CREATE OR REPLACE FUNCTION lex_measure.ids_b(request lex_measure.request, term text) RETURNS integer[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT lex_wordnet.synset_ids(request.lexicon_b, term, request.pos_b, request.exact)
$$;

-- A relation's WN-LMF name, given that or NLTK's, in the singular or plural. Or a taxonomy's own.
CREATE OR REPLACE FUNCTION lex_measure.relation_name(request lex_measure.request, name text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    names jsonb := {{ vocabulary.RELATION_NAMES | tojson | literal }};
BEGIN
    IF EXISTS (SELECT FROM lex_catalog.model WHERE id = request.wordnet_id AND details -> 'own_relations' ? $2) THEN
        RETURN name;
    ELSIF NOT names ?| ARRAY[lower(name), regexp_replace(lower(name), 's$', '')] THEN
        {{ fail("InvalidOption", 'Unknown relation "%s". Choose from: %s.', "name",
                vocabulary.RELATIONS | sort | join(", ") | literal) }};
    END IF;
    RETURN coalesce(names ->> lower(name), names ->> left(lower(name), -1));
END $$;

CREATE OR REPLACE FUNCTION lex.lookup(
    word text, pos text DEFAULT NULL, model text DEFAULT NULL, lang text DEFAULT NULL,
    exact boolean DEFAULT false
) RETURNS TABLE (
    synset text, pos text, sense_number integer, lemma text, sense_key text, definition text
)
LANGUAGE sql {{ reader }} ROWS 5 AS $$
    SELECT synset.name, sense.pos, sense_number, lemma, sense_key, coalesce(
        synset.definition,
        (SELECT definition FROM lex_wordnet.synset WHERE model_id = request.wordnet_id AND id = synset_id))
    FROM lex_measure.in_wordnet(model, lang, pos) AS request,
        lex_wordnet.find_synset(request.lexicon_a, word) AS spelled,
        unnest(CASE WHEN spelled IS NULL
            THEN lex_wordnet.listed_sense_ids(request.lexicon_a, lex.normalize(word), request.pos_a, lookup.exact)
            -- A synset shows the sense with this key, or else that of its first lemma.
            ELSE ARRAY(
                SELECT sense.id FROM lex_wordnet.sense, lex_measure.synset(request, spelled) AS own
                WHERE sense.model_id = request.lexicon_a AND synset_id = spelled
                    AND sense.pos = coalesce(request.pos_a, sense.pos)
                ORDER BY sense_key = lower(lookup.word) IS NOT TRUE, array_position(own.lemmas, lemma)
                LIMIT 1)
        END) WITH ORDINALITY AS found (sense_id, place),
        LATERAL (SELECT * FROM lex_wordnet.sense WHERE model_id = request.lexicon_a AND id = sense_id LIMIT 1) AS sense,
        lex_measure.synset(request, synset_id) AS synset
    ORDER BY place
$$;
COMMENT ON FUNCTION lex.lookup IS 'A word''s senses in order, those of its likeliest base form first.';

CREATE OR REPLACE FUNCTION lex.base_forms(
    word text, pos text DEFAULT NULL, model text DEFAULT NULL, lang text DEFAULT NULL
) RETURNS TABLE (word text, pos text)
LANGUAGE sql {{ reader }} ROWS 2 AS $$
    SELECT form.* FROM lex_measure.in_wordnet(model, lang, pos) AS request,
        lex_wordnet.readings(request.lexicon_a, lex.normalize(word), request.pos_a) AS form
$$;
COMMENT ON FUNCTION lex.base_forms IS 'The lemmas that a word may be a form of: goose for geese.';

{% for name, table, ids, direction in (
    ("ancestors", "ancestry", "ancestor_ids", "above"),
    ("descendants", "descent", "descendant_ids", "below")) %}
CREATE OR REPLACE FUNCTION lex.{{ name }}(synset text, model text DEFAULT NULL)
RETURNS TABLE (synset text, distance integer)
LANGUAGE sql {{ reader }} ROWS 20 AS $$
    SELECT name, min(distance)
    FROM lex_measure.in_wordnet(model) AS request,
        unnest(lex_measure.ids_a(request, synset)) AS start,
        LATERAL (SELECT unnest({{ ids }}), unnest(distances) FROM lex_wordnet.{{ table }}
                 WHERE model_id = request.wordnet_id AND id = start) AS found (synset_id, distance),
        LATERAL (SELECT name FROM lex_wordnet.synset
                 WHERE model_id = request.wordnet_id AND id = synset_id LIMIT 1) AS named
    GROUP BY name ORDER BY 2, 1
$$;
COMMENT ON FUNCTION lex.{{ name }} IS
    'A noun or verb synset at distance 0, and all {{ direction }} it with the fewest edges to each.';

{% endfor %}
-- Breadth first, so that each synset is reached once, by a shortest route, even in a cycle.
CREATE OR REPLACE FUNCTION lex_measure.reach(request lex_measure.request, start text, wanted text, steps integer)
RETURNS TABLE (name text, distance integer)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    frontier integer[] := lex_measure.ids_a(request, start);
    seen integer[] := '{}';
BEGIN
    FOR step IN 1..coalesce(steps, 2147483647) LOOP
        frontier := ARRAY(
            SELECT target_id FROM lex_wordnet.relation
            WHERE model_id IN (request.wordnet_id, request.lexicon_a)
                AND source_id = ANY (frontier) AND relation = wanted
            EXCEPT SELECT unnest(seen));
        EXIT WHEN frontier = '{}';
        seen := seen || frontier;
        RETURN QUERY
        SELECT lex_measure.synset_name(request, id), step FROM unnest(frontier) AS id ORDER BY 1;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION lex.closure(
    synset text, relation text, model text DEFAULT NULL, steps integer DEFAULT NULL
) RETURNS TABLE (synset text, distance integer)
LANGUAGE sql {{ reader }} ROWS 20 AS $$
    SELECT reached.* FROM lex_measure.in_wordnet(model) AS request,
        lex_measure.reach(request, synset, lex_measure.relation_name(request, relation), steps) AS reached
$$;
COMMENT ON FUNCTION lex.closure IS
    'The synsets reached by following one relation again and again, or for so many steps.';

CREATE OR REPLACE FUNCTION lex.related(synset text, relation text, model text DEFAULT NULL)
RETURNS TABLE (synset text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 5 AS $$
    SELECT reached.synset FROM lex.closure(synset, relation, model, 1) AS reached
$$;
COMMENT ON FUNCTION lex.related IS 'The synsets one step away by a relation, of synsets or of senses.';

CREATE OR REPLACE FUNCTION lex_measure.parents(request lex_measure.request, child integer) RETURNS SETOF integer
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT parent
    FROM lex_wordnet.ancestry, unnest(ancestor_ids, distances) AS up (parent, distance)
    WHERE model_id = request.wordnet_id AND id = child AND distance = 1
        AND EXISTS (SELECT FROM lex_wordnet.synset WHERE model_id = request.wordnet_id AND id = parent)
$$;

CREATE OR REPLACE FUNCTION lex_measure.paths_up(request lex_measure.request, start text) RETURNS SETOF text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    path integer[];
    paths integer := 0;
BEGIN
    FOR path IN
        WITH RECURSIVE climb (ids, ended) AS (
            SELECT ARRAY[id], false FROM (SELECT DISTINCT unnest(lex_measure.ids_a(request, start))) AS sense (id)
            UNION ALL
            SELECT array_remove(parent || ids, NULL), parent IS NULL
            FROM climb LEFT JOIN LATERAL lex_measure.parents(request, ids[1]) AS parent ON parent <> ALL (ids)
            WHERE NOT ended
        )
        SELECT CASE WHEN ended THEN ids END FROM climb
    LOOP
        paths := paths + 1;
        IF paths > {{ vocabulary.MAX_PATH_STEPS }} THEN
            {{ fail("LimitExceeded", '"%s" has too many paths to list. Use lex.ancestors.', "start") }};
        ELSIF path IS NOT NULL THEN
            RETURN NEXT ARRAY(SELECT lex_measure.synset_name(request, unnest(path)));
        END IF;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION lex.hypernym_paths(synset text, model text DEFAULT NULL)
RETURNS TABLE (path text[])
LANGUAGE sql {{ reader }} ROWS 2 AS $$
    SELECT * FROM lex_measure.paths_up(lex_measure.in_wordnet(model), synset) ORDER BY 1
$$;
COMMENT ON FUNCTION lex.hypernym_paths IS 'Every route from a top synset down to this one.';

CREATE OR REPLACE FUNCTION lex.map_synset(synset text, target text, model text DEFAULT NULL)
RETURNS text
LANGUAGE sql {{ reader }} AS $$
    SELECT coalesce(
        (SELECT min(name) FROM lex_wordnet.synset WHERE model_id = there.wordnet_id AND ili = own.ili),
        (SELECT lex_measure.synset_name(there, theirs.synset_id)
         FROM lex_wordnet.sense AS ours JOIN lex_wordnet.sense AS theirs USING (sense_key)
         WHERE ours.model_id = here.lexicon_a AND ours.synset_id = own.id
            AND theirs.model_id = there.lexicon_a
         GROUP BY theirs.synset_id ORDER BY count(*) DESC, theirs.synset_id LIMIT 1))
    FROM lex_measure.in_wordnet(model) AS here, lex_measure.in_wordnet(target) AS there,
        lex_measure.synset(here, lex_wordnet.find_synset(here.lexicon_a, synset)) AS own
$$;
COMMENT ON FUNCTION lex.map_synset IS
    'The same concept in the target wordnet: by interlingual index, or else by most sense keys.';
