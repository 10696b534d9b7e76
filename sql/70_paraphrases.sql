-- Paraphrase rules. A pattern is stored with X before Y, and in lower case but for those two.

CREATE OR REPLACE FUNCTION lex_paraphrase.oriented(pattern text, swapped boolean) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN swapped THEN translate(pattern, 'XY', 'YX') ELSE pattern END;

-- The five words that best mark both of two slots.
CREATE OR REPLACE FUNCTION lex_paraphrase.shared_fillers(of_model integer, a integer, b integer)
RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT (SELECT word FROM lex_paraphrase.filler WHERE model_id = of_model AND id = filler_id)
        FROM (
            SELECT filler_id
            FROM (SELECT unnest(filler_ids) AS filler_id, unnest(counts) AS count, unnest(weights) AS weight
                  FROM lex_paraphrase.slot WHERE model_id = of_model AND id IN (a, b)) AS cell
            WHERE weight > 0
            GROUP BY filler_id HAVING count(*) = 2
            ORDER BY min(weight * count) DESC, filler_id LIMIT 5) AS best);
END $$;

{% call view(
    "paraphrase_patterns", "The patterns of each paraphrases model.",
    model="The paraphrases model.",
    pattern="A path between two nouns, as X write Y.",
    frequency="How often the corpus has it."
) %}
SELECT model.name AS model, pattern, frequency
FROM lex_paraphrase.pattern JOIN lex_catalog.model ON model.id = model_id
{% endcall %}

{% call view(
    "slot_fillers", "The words that fill each slot of each pattern. Indexed by pattern.",
    model="The paraphrases model.",
    pattern="A path between two nouns, as X write Y.",
    slot="X or Y.",
    filler="The lemma of a noun or pronoun.",
    count="How often it fills the slot.",
    weight="How strongly it marks the slot, by the model's weight."
) %}
SELECT model.name AS model, pattern.pattern, side.slot, filler.word AS filler, cell.count,
       cell.weight::float8 AS weight
FROM lex_catalog.model
JOIN lex_paraphrase.pattern ON pattern.model_id = model.id
CROSS JOIN (VALUES ('X', 0), ('Y', 1)) AS side (slot, place)
JOIN lex_paraphrase.slot ON (slot.model_id, slot.id) = (model.id, 2 * pattern.id + place)
CROSS JOIN LATERAL unnest(filler_ids, counts, weights) AS cell (id, count, weight)
JOIN lex_paraphrase.filler ON (filler.model_id, filler.id) = (model.id, cell.id)
{% endcall %}

{% call view(
    "paraphrases", "The patterns that take the most similar words to each pattern. Indexed by pattern.",
    model="The paraphrases model.",
    pattern="A path between two nouns, as X write Y.",
    rank="1 for the closest.",
    paraphrase="The other pattern. Its X takes the words of the first one's X.",
    score="The geometric mean of the two slots' lin_features.",
    precision="The same mean of crm_precision: how much of the pattern's use the paraphrase covers.",
    recall="The same mean of crm_recall: how much of the paraphrase's use the pattern covers.",
    direction="broader if the pattern seems to entail the paraphrase, narrower for the reverse, else equivalent.",
    shared_x="The words that best mark the X of both.",
    shared_y="The words that best mark the Y of both."
) %}
SELECT model.name AS model, pattern.pattern, rule.rank::integer AS rank,
       (SELECT lex_paraphrase.oriented(other.pattern, rule.id < 0) FROM lex_paraphrase.pattern AS other
        WHERE (other.model_id, other.id) = (model.id, theirs.slot / 2)) AS paraphrase,
       rule.score::float8 AS score, rule.precision::float8 AS precision, rule.recall::float8 AS recall,
       CASE WHEN rule.precision > 2 * rule.recall THEN 'broader'
            WHEN rule.recall > 2 * rule.precision THEN 'narrower' ELSE 'equivalent' END AS direction,
       lex_paraphrase.shared_fillers(model.id, 2 * pattern.id, theirs.slot) AS shared_x,
       lex_paraphrase.shared_fillers(model.id, 2 * pattern.id + 1, theirs.slot # 1) AS shared_y
FROM lex_catalog.model
JOIN lex_paraphrase.pattern ON pattern.model_id = model.id
CROSS JOIN LATERAL unnest(paraphrase_ids, scores, precisions, recalls)
    WITH ORDINALITY AS rule (id, score, precision, recall, rank)
CROSS JOIN LATERAL (SELECT CASE WHEN rule.id < 0 THEN 2 * (~rule.id) + 1 ELSE 2 * rule.id END)
    AS theirs (slot)
{% endcall %}

-- The stored pattern that some words spell. Each may stand as typed, as its lemma or, if it is an
-- article or auxiliary, not at all: "X has been written by Y" finds "X written by Y". The closest
-- spelling wins unless another is far commoner, as "X kill Y" is than the participle "X killed Y".
CREATE OR REPLACE FUNCTION lex_measure.find_pattern(of_model integer, words text[]) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ pinned }} AS $$
DECLARE
    word text;
    spellings text[] := '{""}';
BEGIN
    FOREACH word IN ARRAY words LOOP
        spellings := ARRAY(
            SELECT btrim(start || ' ' || choice)
            FROM unnest(spellings) WITH ORDINALITY AS so_far (start, place),
                unnest(CASE
                    WHEN word IN ('a', 'an', 'the') THEN ARRAY['', word]
                    WHEN word IN ('am', 'are', 'be', 'been', 'being', 'is', 'was', 'were') THEN ARRAY['is', '', 'be']
                    WHEN word IN ('had', 'has', 'have') THEN ARRAY['have', '']
                    ELSE word || ARRAY(SELECT lemma FROM lex_paraphrase.form
                                       WHERE model_id = of_model AND form = word ORDER BY id)
                END) WITH ORDINALITY AS choices (choice, preference)
            ORDER BY place, preference LIMIT 1000);
    END LOOP;
    RETURN (SELECT pattern FROM lex_paraphrase.pattern
            WHERE model_id = of_model AND pattern = ANY (spellings)
            ORDER BY frequency * 3 < max(frequency) OVER (), array_position(spellings, pattern) LIMIT 1);
END $$;

{% call view(
    "entailments", "What a pattern seems to say of its object alone, as X kill Y does by Y die. Indexed by pattern.",
    model="The paraphrases model.",
    pattern="A verb with its subject and object, or its passive.",
    entailed="A pattern with one of its slots.",
    score="The geometric mean of that slot's lin_features and 0.04, which stands for the other slot.",
    precision="How much of the slot's use the entailed pattern covers.",
    recall="How much of the entailed pattern's use the slot covers.",
    shared="The words that best mark both."
) %}
SELECT model.name AS model, pattern.pattern, lex_paraphrase.oriented(rule.pattern, slot_id % 2 = 1) AS entailed,
       score::float8 AS score, precision::float8 AS precision, recall::float8 AS recall, shared
FROM lex_catalog.model
JOIN lex_paraphrase.pattern ON pattern.model_id = model.id
JOIN lex_paraphrase.entailment AS rule ON rule.model_id = model.id AND slot_id BETWEEN 2 * pattern.id AND 2 * pattern.id + 1
{% endcall %}

-- In lower case, but for its first x and y.
CREATE OR REPLACE FUNCTION lex_measure.typed_pattern(pattern text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(
    regexp_replace(btrim(replace(lex.normalize(left(pattern, 1000)), '’', ''''), ' .!?,;:"“”'), '(?<=^| )x(?=$| |''s)', 'X'),
    '(?<=^| )y(?=$| |''s)', 'Y');

CREATE OR REPLACE FUNCTION lex.paraphrases(
    pattern text, model text DEFAULT NULL, k integer DEFAULT 20, slots integer DEFAULT NULL
) RETURNS TABLE (
    matched text, rank integer, paraphrase text, score double precision, "precision" double precision,
    recall double precision, direction text, shared_x text[], shared_y text[]
)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 {{ as_owner }} SET jit = off AS $$
DECLARE
    chosen lex_catalog.visible := lex_catalog.model_of_kind(model, 'paraphrases');
    typed text := lex_measure.typed_pattern(pattern);
    swapped boolean := strpos(typed, 'Y') < strpos(typed, 'X');
    stored text;
BEGIN
    PERFORM lex_measure.check_k(k);
    IF strpos(typed, 'X') = 0 OR strpos(typed, 'Y') = 0 THEN
        {{ fail("InvalidOption", '"%s" is not a pattern. Give one with X and Y, as "X write Y".', "left(pattern, 100)") }};
    ELSIF slots NOT IN (1, 2) THEN
        {{ fail("InvalidOption", "A pattern has 1 slot or 2, and not %s.", "slots") }};
    ELSIF typed IS NULL THEN
        RETURN;
    END IF;
    stored := lex_measure.find_pattern(chosen.id, string_to_array(lex_paraphrase.oriented(typed, swapped), ' '));
    RETURN QUERY
    SELECT lex_paraphrase.oriented(stored, swapped),
           (row_number() OVER (ORDER BY rule.score DESC, rule.rank, rule.paraphrase))::integer,
           lex_paraphrase.oriented(rule.paraphrase, swapped) COLLATE "default",
           rule.score, rule.precision, rule.recall, rule.direction,
           CASE WHEN swapped THEN rule.shared_y ELSE rule.shared_x END,
           CASE WHEN swapped THEN rule.shared_x ELSE rule.shared_y END
    FROM (
        SELECT own.rank, own.paraphrase, own.score, own.precision, own.recall, own.direction, own.shared_x, own.shared_y
        FROM lex.paraphrases AS own
        WHERE own.model = chosen.name AND own.pattern = stored AND own.rank <= k AND slots IS DISTINCT FROM 1
        UNION ALL
        SELECT NULL, entailed, own.score, own.precision, own.recall, 'broader',
               CASE WHEN starts_with(entailed, 'X') THEN shared ELSE '{}' END,
               CASE WHEN starts_with(entailed, 'Y') THEN shared ELSE '{}' END
        FROM lex.entailments AS own
        WHERE own.model = chosen.name AND own.pattern = stored AND slots IS DISTINCT FROM 2
    ) AS rule
    ORDER BY 2 LIMIT k;
END $$;
COMMENT ON FUNCTION lex.paraphrases IS
    'A pattern''s best k rows of lex.paraphrases and lex.entailments, or with slots those of one. It may be inflected, and have Y before X.';
