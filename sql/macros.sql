{# Jinja macros that every file here may use. #}

{# A function that runs as the store's owner must take names, never ids, and check the caller. #}
{% set as_owner = "SECURITY DEFINER SET search_path = pg_catalog, pg_temp" %}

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
{% if key %}WHERE {{ key }} IN (SELECT name FROM lex_catalog.model WHERE is_default){% endif %};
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
