-- Spaces from before sketches get their rows in lex_index.

SELECT lex_catalog.index_space(model) FROM lex_catalog.model
WHERE kind = 'space' AND NOT EXISTS (SELECT FROM lex_index.relation_runs WHERE model_id = model.id);
