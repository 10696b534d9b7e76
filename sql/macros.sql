{# Jinja macros that every file here may use. #}

{# A function that runs as the store's owner must take names, never ids, and check the caller. #}
{% set as_owner = "SECURITY DEFINER SET search_path = pg_catalog, pg_temp" %}

{# A session compiles a PL/pgSQL function once, with the types that its search path finds then, and
   a caller's own type named `text` must not reach code that later runs as the store's owner. So a
   function that declares such a type is `pinned`. That costs a microsecond a call, which a busy
   one saves by declaring its variables as pg_catalog.text. A test holds every function to this. #}
{% set pinned = "SET search_path = pg_catalog, pg_temp" %}

{# Raise the error that Python knows by this name. The message is a format() string. #}
{% macro fail(error, message) -%}
RAISE USING ERRCODE = '{{ error_codes[error] }}',
    MESSAGE = format({{ message | literal }}{% for argument in varargs %}, {{ argument }}{% endfor %})
{%- endmacro %}

{# Define lex.NAME, given a comment for it and for each column. A view of models' contents gets a
   twin in lex_default. Views run with the reader's rights, so row-level security applies. #}
{% macro view(name, comment) -%}
CREATE OR REPLACE VIEW lex.{{ name }} WITH (security_invoker) AS {{ caller() }};
{% set key = "name" if name == "models" else "model" if "model" in kwargs else none %}
CREATE OR REPLACE VIEW lex_default.{{ name }} WITH (security_invoker) AS
SELECT * FROM lex.{{ name }}
{% if key %}WHERE {{ key }} IN (SELECT name FROM lex_catalog.model WHERE is_default AND kind <> 'lemmas'){% endif %};
{% for schema in ("lex", "lex_default") %}
COMMENT ON VIEW {{ schema }}.{{ name }} IS {{ comment | literal }};
{% for column, text in kwargs.items() %}
COMMENT ON COLUMN {{ schema }}.{{ name }}."{{ column }}" IS {{ text | literal }};
{% endfor %}
{% endfor %}
{%- endmacro %}

{# An expression that picks one measure's formula, given the SQL of the formula's facts. #}
{% macro formula_of(engine, measure) -%}
CASE {{ measure }}
{% for each in measures_of(engine) %}
    WHEN '{{ each.name }}' THEN {{ to_sql(each.formula, **kwargs) }}
{% endfor %}
END
{%- endmacro %}

{# Define a composite type, or keep the one that is there: running queries refer to it. One with
   other fields raises the error on which `lexstore.store.schema` starts lex_measure afresh. #}
{% macro composite(name) -%}
CREATE TYPE lex_measure.wanted AS ({{ caller() }});
DO $$
BEGIN
    IF to_regtype('lex_measure.{{ name }}') IS NULL THEN
        ALTER TYPE lex_measure.wanted RENAME TO {{ name }};
    ELSIF EXISTS (
        SELECT FROM pg_attribute
        WHERE attrelid IN ('lex_measure.wanted'::regclass, to_regclass('lex_measure.{{ name }}'))
        GROUP BY attnum, attname, atttypid, attcollation HAVING count(*) = 1
    ) THEN
        RAISE invalid_function_definition;
    ELSE
        DROP TYPE lex_measure.wanted;
    END IF;
END $$;
{%- endmacro %}

{# A model's rows whose column is loosely this key, which is already loose. The first branch finds
   words of plain letters, which the loose index leaves out. #}
{% macro loosely_in(table, model, column, key) -%}
(SELECT * FROM {{ table }} WHERE model_id = {{ model }} AND {{ column }} = {{ key }} AND {{ key }} COLLATE "C" !~ '[^a-z]'
             UNION ALL
             SELECT * FROM {{ table }}
             WHERE model_id = {{ model }} AND lex.loosen({{ column }}) = {{ key }} COLLATE "C" AND {{ column }} ~ '[^a-z]') AS alike
{%- endmacro %}

{# Whether a synset of the request's wordnet is a named individual, such as Hippocrates or Paris. #}
{% macro is_individual(synset_id) -%}
coalesce((SELECT true FROM lex_wordnet.relation
          WHERE model_id = request.wordnet_id AND source_id = {{ synset_id }} AND relation = 'instance_hypernym' LIMIT 1), false)
{%- endmacro %}

{# The match of one side's term in a space. #}
{% macro space_rows(side, term) -%}
lex_measure.space_rows(space, request.wordnet_id, {{ term }}, request.pos_{{ side }}, request.keys_{{ side }}, request.exact)
{%- endmacro %}

{# The options that every verb takes, as parameters and as arguments. #}
{% set options = "measure text DEFAULT NULL, model text DEFAULT NULL, pos text DEFAULT NULL, lang text DEFAULT NULL,
    pos_b text DEFAULT NULL, lang_b text DEFAULT NULL, exact boolean DEFAULT false" %}
{% set passed = "measure, model, pos, lang, pos_b, lang_b, exact" %}

{# The variables with which an explanation over glossed synsets starts. #}
{% set glossed_senses -%}
missing lex_measure.explanation := lex_measure.missing_word(request, a, b);
    ids_a integer[] := lex_measure.glossed(request, lex_measure.ids_a(request, a));
    ids_b integer[] := lex_measure.glossed(request, lex_measure.ids_b(request, b));
{%- endset %}

{# Strings as an SQL array. #}
{% macro text_array(strings) -%}
{{ ('{"' ~ strings | join('","') ~ '"}') | literal }}::pg_catalog.text[]
{%- endmacro %}

{# The rows of a function for each of three parts of a job, where %s in `call` is the part's number.
   PostgreSQL runs the branches of a UNION on several cores if RETURN QUERY runs it, and if the
   function is `costly`. #}
{% set PARTS = 3 %}
{% set costly = "COST 100000000" %}
{% macro in_parts(call) -%}
SELECT * FROM (
{% for part in range(PARTS) %}
        SELECT * FROM {{ call | replace("%s", part | string) }}{{ " UNION ALL" if not loop.last }}
{% endfor %}
    ) AS parts
{%- endmacro %}

{# That part of an array. #}
{% macro part_of(array, part) -%}
{{ array }}[{{ part }} * cardinality({{ array }})::bigint / {{ PARTS }} + 1:({{ part }} + 1) * cardinality({{ array }})::bigint / {{ PARTS }}]
{%- endmacro %}

{# One side's `lex_measure.ids_a`, which spares the usual word a call. #}
{% macro ids_of(side, term) -%}
coalesce(CASE WHEN request.pos_{{ side }} IS NULL AND NOT request.exact AND {{ term }} COLLATE "C" !~ '[0-9]'
    THEN (SELECT synset_ids FROM lex_wordnet.word WHERE model_id = request.lexicon_{{ side }} AND word = {{ term }}) END,
    lex_measure.ids_{{ side }}(request, {{ term }}))
{%- endmacro %}
