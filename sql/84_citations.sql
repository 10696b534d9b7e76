-- What to cite for a result.

CREATE OR REPLACE FUNCTION lex_measure.in_bibtex(plain text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN replace(replace(replace(
    regexp_replace(translate(replace(plain, '\', E'\x01'), '{}', '()'), '([#$%&_])', '\\\1', 'g'),
    E'\x01', '\textbackslash{}'), '~', '\textasciitilde{}'), '^', '\textasciicircum{}');

{% macro works(by_key) -%}
(VALUES
{% for key, work in by_key.items() %}
        ({{ loop.index }}, {{ key | literal }}, {{ work.reference | literal }}, {{ work.bibtex | literal }}){{ "," if not loop.last }}
{% endfor %}
    ) AS work (number, key, reference, bibtex)
{%- endmacro %}

CREATE OR REPLACE FUNCTION lex.cite(model text DEFAULT NULL, measure text DEFAULT NULL)
RETURNS TABLE (subject text, reference text, bibtex text)
LANGUAGE plpgsql STABLE PARALLEL SAFE {{ as_owner }} AS $cite$
#variable_conflict use_column
DECLARE
    request lex_measure.request;
    release_number text := (SELECT release FROM lex_catalog.store);
    method text := lower(measure);
    ids integer[] := ARRAY(SELECT (lex_catalog.find_model(name)).id FROM string_to_table(model, ',') AS name);
BEGIN
    -- A weight or a query's name brings no model of its own, as a measure does.
    IF method IS NULL AND model IS NULL OR method IN (SELECT name FROM lex.measures)
        OR method <> ALL ({{ text_array((references.METHODS | join(" ")).split()) }}) THEN
        request := lex_measure.resolve(measure, model, NULL, NULL, NULL, NULL, false);
        method := request.measure;
        ids := ids || request.model_id || request.other_ids;
    END IF;
    RETURN QUERY
    WITH used AS (
        SELECT *, (SELECT string_agg(format('%s (SHA-256 %s)', source ->> 'file', left(source ->> 'sha256', 12)), ', ')
                   FROM (SELECT jsonb_array_elements(sources) LIMIT 10) AS listed (source))
                  || CASE WHEN jsonb_array_length(sources) > 10 THEN ' and others' ELSE '' END AS files
        FROM lex_catalog.model
        WHERE id IN (SELECT unnest(own || lex_catalog.ancestors(own)) FROM unnest(ids) AS own) AND id IN (SELECT id FROM lex_catalog.visible)
    ), described AS (
        SELECT id, name, extract(year FROM created) AS year, format('%s@%s', name, left(version, 12)) AS pin,
               format('A%s, made with lexstore %s', substr(lex_catalog.a_model(kind), 2), release) || coalesce(' from ' || files, '') AS note
        FROM used
    ), cited AS (
        SELECT 1 AS part, -id AS number, name::text AS subject, format('%s (%s). %s.', pin, year, note) AS reference,
               format({{ '@misc{%s,\n  title = {%s},\n  note = {%s},\n  year = {%s}\n}' | literal }},
                      regexp_replace(pin, '[^A-Za-z0-9]+', '-', 'g'), lex_measure.in_bibtex(pin), lex_measure.in_bibtex(note), year) AS bibtex
        FROM described
        UNION ALL
        SELECT 2, number, 'source of ' || name, reference, bibtex FROM used JOIN {{ works(references.SOURCES) }}
            ON concat(kind, ':', files, ' ', licence, ' ', options ->> 'parser') ~* key
        UNION ALL
        SELECT 3, number, name, reference, bibtex
        FROM (SELECT method UNION SELECT unnest(ARRAY[kind, options ->> 'weight', options ->> 'method', options ->> 'measure']) FROM used) AS named (name)
        JOIN {{ works(references.METHODS) }} ON name = ANY (string_to_array(key, ' '))
        UNION ALL
        SELECT 4, 0, 'lexstore', format('lexstore, release %s. Software.', release_number),
               format(E'@misc{lexstore,\n  title = {lexstore},\n  note = {Software, release %s}\n}', release_number))
    SELECT string_agg(subject, ', ' ORDER BY subject) COLLATE "default", reference COLLATE "default", bibtex COLLATE "default"
    FROM cited GROUP BY cited.reference, cited.bibtex ORDER BY min(part), min(number);
END $cite$;
COMMENT ON FUNCTION lex.cite IS
    'References and BibTeX for a model, all that it was made from, and a measure, a weight, sketch or keywords.';
