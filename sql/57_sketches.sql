-- A word's collocates by relation, and how two words' differ.
--
-- Like an index, the tables of lex_index follow from a space's own rows. They are
-- no part of its version or of an archive, and every load, import and upgrade makes them alike.

-- A space itself, a thesaurus's space, or the one that answers for a corpus.
CREATE OR REPLACE FUNCTION lex_measure.space_for(chosen lex_catalog.visible) RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    space lex_catalog.visible := chosen;
BEGIN
    IF chosen.kind = 'corpus' THEN
        space := lex_measure.made_from(chosen.id, 'space');
        IF space.id IS NULL THEN
            {{ fail("UnknownModel", 'Corpus "%1$s" has no space yet. Run `lexstore build space %1$s-space --from %1$s %2$s`.', "chosen.name",
                    "(SELECT CASE WHEN details -> 'is_parsed' = 'true' THEN '--context dependency' ELSE '--lemmas' END FROM lex_catalog.model WHERE id = chosen.id)") }};
        END IF;
    ELSIF chosen.kind = 'thesaurus' THEN
        SELECT * INTO space FROM lex_catalog.visible WHERE id = lex_measure.space_id(chosen.id);
    ELSIF chosen.kind <> 'space' THEN
        {{ fail("InvalidOption", '"%s" is a %s model, and this needs a space model. Choose from: %s.',
                "chosen.name", "chosen.kind", "lex_catalog.model_names('space')") }};
    END IF;
    RETURN space;
END $$;

-- The same for a name. With none it is the default corpus's space, if it has one, or else the default.
CREATE OR REPLACE FUNCTION lex_measure.named_space(model text) RETURNS lex_catalog.visible
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    corpus lex_catalog.visible;
    space lex_catalog.visible;
BEGIN
    IF model IS NOT NULL THEN
        RETURN lex_measure.space_for(lex_catalog.find_model(model));
    END IF;
    SELECT * INTO corpus FROM lex_catalog.visible WHERE kind = 'corpus' AND is_default;
    SELECT * INTO space FROM lex_catalog.visible WHERE kind = 'space' AND is_default AND chosen IS NOT NULL;
    RETURN CASE WHEN space.id IS NOT NULL THEN space WHEN corpus.id IS NOT NULL THEN lex_measure.space_for(corpus)
        ELSE lex_catalog.default_model('space') END;
END $$;

-- A word's row in each part of speech.
CREATE OR REPLACE FUNCTION lex_measure.word_rows(space lex_catalog.visible, word text, pos text, exact boolean)
RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF pos IS NOT NULL AND NOT space.has_pos THEN
        {{ fail("InvalidOption", 'Model "%s" has no parts of speech. Leave out pos.', "space.name") }};
    END IF;
    RETURN (lex_measure.space_rows(space.id, space.wordnet_id, word, lex_measure.checked_pos(pos), NULL, exact IS TRUE)).ids;
END $$;

CREATE OR REPLACE FUNCTION lex_measure.commonest_row(space lex_catalog.visible, word text, pos text, exact boolean)
RETURNS lex_space.word
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    rows integer[] := lex_measure.word_rows(space, word, pos, exact);
BEGIN
    RETURN (SELECT own FROM lex_space.word AS own WHERE model_id = space.id AND id = (SELECT min(each) FROM unnest(rows) AS each));
END $$;

-- By English's list, or by the Snowball list that PostgreSQL has for another language.
CREATE OR REPLACE FUNCTION lex_measure.is_stop_word(word text, language text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT CASE WHEN coalesce(language, 'en') = 'en' THEN word = ANY ({{ text_array(stop_words | sort) }})
        ELSE coalesce(word <> '' AND ts_lexize(
            ('pg_catalog.' || ({{ snowball_names | tojson | literal }}::jsonb ->> language) || '_stem')::regdictionary, word) = '{}', false) END
$$;

CREATE OR REPLACE FUNCTION lex_measure.collocate_in(feature text, relation text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN substr(feature, coalesce(length(relation) + 2, 1));

-- A relation without its direction or subtype, where only the general one has a title.
CREATE OR REPLACE FUNCTION lex_measure.base_relation(relation text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN ltrim(relation, '-') = ANY ({{ text_array(relations.TITLES) }}) THEN ltrim(relation, '-')
    WHEN ltrim(relation, '-') LIKE 'prep\_%' THEN 'prep_' ELSE split_part(ltrim(relation, '-'), '_', 1) END;

CREATE OR REPLACE FUNCTION lex.relation_title(relation text, word text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    base pg_catalog.text := lex_measure.base_relation(relation);
    is_inverse boolean := starts_with(relation, '-');
BEGIN
    RETURN CASE
        WHEN relation IS NULL THEN 'words near ' || word
        WHEN base = 'prep_' AND is_inverse THEN format('… %s %s', substr(relation, 7), word)
        WHEN base = 'prep_' THEN format('%s %s …', word, substr(relation, 6))
        WHEN relation ~ '^[-+][0-9]+$' THEN format('words %s %s %s', substr(relation, 2), CASE WHEN is_inverse THEN 'before' ELSE 'after' END, word)
        ELSE coalesce(format({{ relations.TITLES | tojson | literal }}::pg_catalog.jsonb -> base ->> is_inverse::integer, word),
                      CASE WHEN is_inverse THEN format('words with %s as %s', word, substr(relation, 2)) ELSE format('%s of %s', relation, word) END)
    END;
END $$;
COMMENT ON FUNCTION lex.relation_title IS 'A relation in plain words, as "verbs with degree as object" for -obj.';

-- What was seen this seldom is likelier chance, or a parser's slip, than a collocation.
CREATE OR REPLACE FUNCTION lex_measure.least_count(frequency float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN frequency < 50 THEN 0 WHEN frequency < 1000 THEN 2 WHEN frequency < 10000 THEN 3 ELSE 5 END;

-- A word's cells that have a least count, with their logDice.
CREATE OR REPLACE FUNCTION lex_measure.collocations(space integer, row_id integer, least_count float8)
RETURNS TABLE (relation text, collocate text, count float8, score float8, is_function_word boolean)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    WITH runs AS MATERIALIZED (SELECT first_ids[:], numbers[:] FROM lex_index.relation_runs WHERE model_id = space),
    by_relation AS MATERIALIZED (
        SELECT sum(count) AS in_relation, array_agg(id) FILTER (WHERE count >= least_count) AS ids,
               array_agg(count) FILTER (WHERE count >= least_count) AS counts
        FROM (SELECT unnest(ids) AS id, unnest(small_counts::float8[] || other_counts) AS count
              FROM lex_space.word_vector WHERE model_id = space AND id = row_id) AS cell
        GROUP BY (SELECT numbers FROM runs)[width_bucket(id, (SELECT first_ids FROM runs))])
    SELECT relation, collocate, cell.count, {{ to_sql(weights.log_dice, "cell.count", "in_relation", "known.count") }}, is_function_word
    FROM (SELECT in_relation, unnest(ids) AS id, unnest(counts) AS count FROM by_relation) AS cell,
        LATERAL (SELECT feature, relation FROM lex_space.feature WHERE model_id = space AND id = cell.id OFFSET 0) AS own,
        LATERAL (SELECT * FROM lex_index.collocate
                 WHERE model_id = space AND collocate = lex_measure.collocate_in(feature, relation) OFFSET 0) AS known
$$;

-- A word's sketch, with the telling relations first: the core ones, the prepositions, and the rest,
-- each by how much it has to show.
CREATE OR REPLACE FUNCTION lex_measure.ranked_sketch(space integer, row_id integer, least_count float8, wanted text, function_words boolean)
RETURNS TABLE (relation text, collocate text, count float8, score float8, rank bigint, place bigint)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    WITH relations AS MATERIALIZED (
        SELECT relation, lex_measure.base_relation(relation) AS base,
               {% for column in ("collocate", "count", "score", "is_function_word") %}
               array_agg({{ column }} ORDER BY score DESC, count DESC, collocate COLLATE "C") AS {{ column }}s,
               {% endfor %}
               sum(count) FILTER (WHERE NOT is_function_word) AS total
        FROM lex_measure.collocations(space, row_id, least_count)
        WHERE wanted IS NULL OR relation = wanted GROUP BY relation
    ), shown AS (
        SELECT *, base = ANY ({{ text_array(relations.GRAMMATICAL) }}) AS is_grammatical,
               row_number() OVER (ORDER BY base = ANY ({{ text_array(relations.GRAMMATICAL) }}),
                   total * CASE WHEN base = ANY ({{ text_array(relations.CORE) }}) THEN 4 WHEN base = 'prep_' THEN 1 ELSE 0.1 END DESC NULLS LAST,
                   relation COLLATE "C") AS place
        FROM relations)
    SELECT relation, cell.*, place FROM shown, LATERAL (
        SELECT collocate, count, score, row_number() OVER ()
        FROM unnest(collocates, counts, scores, is_function_words) AS listed (collocate, count, score, is_function_word)
        WHERE function_words OR is_grammatical OR NOT is_function_word OR base = 'compound_prt') AS cell
    WHERE function_words OR wanted IS NOT NULL OR is_grammatical IS NOT TRUE
$$;

-- In a space with parts of speech, a function word is also one that is seldom a content word.
CREATE OR REPLACE FUNCTION lex_catalog.index_space(space lex_catalog.model) RETURNS void
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    family pg_catalog.text := lex_measure.language_family(space.language_codes[1]);
BEGIN
    INSERT INTO lex_index.collocate_rows (model_id, id, collocate, count, is_function_word)
    SELECT space.id, row_number() OVER (ORDER BY collocate) - 1, collocate, count,
           lex_measure.is_stop_word(lex.normalize(collocate), family)
               OR (space.has_pos AND frequency >= 50 AND 2 * coalesce(as_content, 0) < frequency) IS TRUE
    FROM (SELECT lex_measure.collocate_in(feature, relation) AS collocate, sum(count) AS count, max(frequency) AS frequency
          FROM lex_space.feature WHERE model_id = space.id GROUP BY 1) AS summed
    LEFT JOIN (SELECT word AS collocate, sum(frequency) AS as_content FROM lex_space.word
               WHERE model_id = space.id GROUP BY 1) AS content USING (collocate);
    ANALYZE (SKIP_LOCKED) lex_index.collocate;

    INSERT INTO lex_index.relation_runs_rows (model_id, id, first_ids, numbers)
    SELECT space.id, 0, array_agg(id ORDER BY id), array_agg(number ORDER BY id) FROM (
        SELECT id, (dense_rank() OVER (ORDER BY relation))::integer AS number FROM (
            SELECT id, relation, lag(relation) OVER (ORDER BY id) AS previous FROM lex_space.feature WHERE model_id = space.id) AS listed
        WHERE id = 0 OR relation IS DISTINCT FROM previous) AS runs;

    INSERT INTO lex_index.sketch_rows (model_id, id, relations, titles, lengths, collocates, counts, scores)
    SELECT space.id, word.id, sketch.* FROM lex_space.word, LATERAL (
        WITH cells AS MATERIALIZED (
            SELECT * FROM lex_measure.ranked_sketch(space.id, word.id, lex_measure.least_count(frequency), NULL, false)
            WHERE rank <= {{ relations.STORED_COLLOCATES }})
        SELECT * FROM
            (SELECT array_agg(relation ORDER BY place), array_agg(lex.relation_title(relation, word.word) ORDER BY place), array_agg(length ORDER BY place)
             FROM (SELECT relation, place, count(*)::integer AS length FROM cells GROUP BY 1, 2) AS grouped) AS heads,
            (SELECT array_agg(collocate ORDER BY place, rank), array_agg(count ORDER BY place, rank), array_agg(score ORDER BY place, rank)
             FROM cells) AS bodies
    ) AS sketch
    WHERE model_id = space.id AND features > {{ relations.MOST_FEATURES_TO_SCAN }} AND space.options ->> 'context' = 'dependency';
END $$;

CREATE OR REPLACE FUNCTION lex_measure.sketched(
    word text, model text, of_pos text, wanted text, k integer, min_count float8, function_words boolean, exact boolean
) RETURNS TABLE (relation text, collocate text, count float8, score float8, title text, pos text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 100 {{ as_owner }} SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    space lex_catalog.visible := lex_measure.named_space(model);
    own lex_space.word := lex_measure.commonest_row(space, word, of_pos, exact);
BEGIN
    PERFORM lex_measure.check_k(k);
    IF k BETWEEN 1 AND {{ relations.STORED_COLLOCATES }} AND min_count IS NULL AND function_words IS NOT TRUE THEN
        RETURN QUERY
        SELECT name COLLATE "default", unnest(collocates[start + 1:stop]), unnest(counts[start + 1:stop]), unnest(scores[start + 1:stop]), heading, own.pos COLLATE "default"
        FROM (SELECT relations, titles, lengths, collocates[:], counts[:], scores[:] FROM lex_index.sketch
              WHERE model_id = space.id AND id = own.id OFFSET 0) AS stored,
            LATERAL (SELECT name, heading, (sum(length) OVER so_far - length)::integer AS start,
                            (sum(length) OVER so_far - length + least(length, k))::integer AS stop
                     FROM unnest(relations, titles, lengths) AS listed (name, heading, length)
                     WINDOW so_far AS (ROWS UNBOUNDED PRECEDING)) AS part
        WHERE wanted IS NULL OR name = wanted;
        IF FOUND THEN
            RETURN;
        END IF;
    END IF;
    RETURN QUERY
    SELECT ranked.relation COLLATE "default", ranked.collocate COLLATE "default", ranked.count, ranked.score,
           first_value(CASE WHEN rank = 1 THEN lex.relation_title(ranked.relation, own.word) END)
               OVER (PARTITION BY place ORDER BY rank) COLLATE "default", own.pos COLLATE "default"
    FROM lex_measure.ranked_sketch(space.id, own.id, coalesce(min_count, lex_measure.least_count(own.frequency)), wanted, function_words IS TRUE) AS ranked
    WHERE k = 0 OR rank <= k ORDER BY place, rank;
END $$;

CREATE OR REPLACE FUNCTION lex.sketch(
    word text, model text DEFAULT NULL, pos text DEFAULT NULL, relation text DEFAULT NULL, k integer DEFAULT 15,
    min_count double precision DEFAULT NULL, function_words boolean DEFAULT false, exact boolean DEFAULT false
) RETURNS TABLE (relation text, collocate text, count double precision, score double precision, title text, pos text)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM lex_measure.sketched(word, model, pos, relation, k, min_count, function_words, exact)
$$;
COMMENT ON FUNCTION lex.sketch IS
    'A word''s k strongest collocates in each relation, by logDice. With no pos, those of its commonest part of speech.';
