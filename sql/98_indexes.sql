-- Spaces from before the tables of lex_index get their rows there, outside any load.

DO $$
DECLARE
    space lex_catalog.model;
BEGIN
    FOREACH space IN ARRAY ARRAY(
        SELECT model FROM lex_catalog.model
        WHERE kind = 'space' AND NOT EXISTS (SELECT FROM lex_index.relation_runs WHERE model_id = model.id))
    LOOP
{% for state in ("DISABLE", "ENABLE") %}
{% for table in ("collocate", "relation_runs", "sketch") %}
        ALTER TABLE lex_index.{{ table }}_rows {{ state }} TRIGGER require_loading;
{% endfor %}
{% if loop.first %}
        PERFORM lex_catalog.index_space(space);
{% endif %}
{% endfor %}
    END LOOP;
END $$;
