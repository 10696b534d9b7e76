CREATE SCHEMA IF NOT EXISTS lex;
COMMENT ON SCHEMA lex IS 'lexstore: views and functions over every model.';

CREATE SCHEMA IF NOT EXISTS lex_default;
COMMENT ON SCHEMA lex_default IS 'lexstore: the views of lex, over the default models only.';

CREATE SCHEMA IF NOT EXISTS lex_measure;
COMMENT ON SCHEMA lex_measure IS 'lexstore: internal functions, on which no view may depend.';

COMMENT ON SCHEMA lex_access IS 'lexstore: a view for each model, whose grants name its owner and readers.';
