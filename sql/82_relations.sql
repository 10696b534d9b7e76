-- What one word is to another, by a wordnet or by patterns in a corpus.

{% call view(
    "pattern_pairs", "The pairs of words that lexical patterns join in a corpus. Indexed by either word.",
    model="The patterns model.",
    x="A lemma.",
    y="Another.",
    relation="What the pattern suggests that y is to x: hypernym, synonym, coordinate or contrast.",
    pattern="The pattern, as Y such as X.",
    count="How often it joins them."
) %}
SELECT model.name AS model, x, y, relation, pattern, count
FROM lex_pattern.pair JOIN lex_catalog.model ON model.id = model_id
{% endcall %}

CREATE OR REPLACE FUNCTION lex.relation_between(
    a text, b text, model text DEFAULT NULL, pos text DEFAULT NULL, lang text DEFAULT NULL
) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    request lex_measure.request := lex_measure.in_wordnet(model, lang, pos);
    ids_a integer[] := lex_measure.ids_a(request, a);
    ids_b integer[] := lex_measure.ids_b(request, b);
BEGIN
    RETURN CASE WHEN ids_a && ids_b THEN 'synonym' ELSE (
        SELECT name FROM (
            SELECT relation, CASE WHEN relation = 'antonym' THEN 0 ELSE 2.5 END FROM lex_wordnet.relation
            WHERE model_id IN (request.wordnet_id, request.lexicon_a) AND source_id = ANY (ids_a) AND target_id = ANY (ids_b)
            UNION ALL
            SELECT CASE WHEN y.id = ancestor THEN 'hypernym' WHEN x.id = ancestor THEN 'hyponym' ELSE 'coordinate' END,
                CASE WHEN ancestor IN (x.id, y.id) THEN up + down ELSE 1.5 END
            FROM lex_wordnet.ancestry AS x, lex_wordnet.ancestry AS y, unnest(x.ancestor_ids, x.distances) AS above (ancestor, up),
                LATERAL (SELECT y.distances[array_position(y.ancestor_ids, ancestor)]) AS below (down)
            WHERE x.model_id = request.wordnet_id AND x.id = ANY (ids_a)
                AND y.model_id = request.wordnet_id AND y.id = ANY (ids_b)
                AND (least(up, down) = 0 AND down IS NOT NULL
                     OR up = 1 AND down = 1 AND lex_measure.synset_name(request, ancestor) IS NOT NULL)
        ) AS found (name, sort_key) ORDER BY sort_key, name LIMIT 1) END;
END $$;
COMMENT ON FUNCTION lex.relation_between IS
    'What b is to a in a wordnet, by their closest senses: synonym, antonym, hypernym or hyponym at any distance, coordinate, or another relation.';

CREATE OR REPLACE FUNCTION lex.typed_neighbors(
    word text, model text DEFAULT NULL, measure text DEFAULT NULL, patterns text DEFAULT NULL,
    wordnet text DEFAULT NULL, pos text DEFAULT NULL, k integer DEFAULT 10
) RETURNS TABLE (
    rank integer, neighbor text, score double precision, relation text, source text, evidence text[]
)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 {{ as_owner }} AS $$
DECLARE
    chosen lex_catalog.visible := lex_catalog.model_of_kind(model, 'space', 'thesaurus', 'vectors');
    lexicon text := coalesce(wordnet, (SELECT name FROM lex_catalog.visible WHERE kind = 'wordnet' AND is_default));
    corpus lex_catalog.visible;
    own text;
BEGIN
    measure := coalesce(measure, (SELECT options ->> 'measure' FROM lex_catalog.model WHERE id = chosen.id), 'cosine');
    IF patterns IS NOT NULL OR lex_catalog.has_default('patterns') THEN
        corpus := lex_catalog.model_of_kind(patterns, 'patterns');
    END IF;
    own := lex.normalize(regexp_replace(sense_a, '/[nvar]$', ''))
        FROM lex.explain(word, word, measure, chosen.name, CASE WHEN chosen.has_pos THEN pos END);
    RETURN QUERY
    SELECT near.rank, near.word, near.score, coalesce(known, seen.relation),
        CASE WHEN known IS NOT NULL THEN lexicon WHEN seen.relation IS NOT NULL THEN corpus.name::text END,
        coalesce(seen.evidence, '{}')
    FROM lex.nearest(word, measure, chosen.name, CASE WHEN chosen.has_pos THEN pos END, k => k) AS near
    CROSS JOIN LATERAL (
        SELECT CASE WHEN lexicon IS NOT NULL
            THEN lex.relation_between(typed_neighbors.word, near.word, lexicon, coalesce(near.pos, typed_neighbors.pos)) END
        OFFSET 0) AS in_wordnet (known)
    LEFT JOIN LATERAL (
        SELECT CASE WHEN pair.relation = 'hypernym' AND y = own THEN 'hyponym' ELSE pair.relation END::text AS relation,
            array_agg(format('%s (%s)', pattern, count) ORDER BY count DESC, pattern)::text[] COLLATE "default" AS evidence
        FROM lex_pattern.pair
        WHERE model_id = corpus.id AND (x, y) IN ((own, lex.normalize(near.word)), (lex.normalize(near.word), own))
        GROUP BY 1 ORDER BY sum(count) DESC, 1 LIMIT 1) AS seen ON known IS NULL
    ORDER BY near.rank;
END $$;
COMMENT ON FUNCTION lex.typed_neighbors IS
    'lex.nearest, with what each neighbour is to the word: by the wordnet, or else by lexical patterns.';
