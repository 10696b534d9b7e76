-- The models that answer when a query names none. Only the store's owner changes them.

CREATE OR REPLACE FUNCTION lex_catalog.spare_defaults(affected integer[], action text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    defaults integer[] := ARRAY(SELECT id FROM lex_catalog.model WHERE id = ANY (affected) AND is_default);
BEGIN
    IF defaults <> '{}' AND NOT lex_catalog.caller_owns_store() THEN
        {{ fail("PermissionDenied", "That would %s a default (%s), which only the store's owner can change.",
                "action", "lex_catalog.names_of(defaults)") }};
    END IF;
END $$;

-- The default whose place a model would take. Each language of a wordnet has its own.
CREATE OR REPLACE FUNCTION lex_catalog.rival_default(candidate integer) RETURNS integer
LANGUAGE sql STABLE
RETURN (SELECT rival.id FROM lex_catalog.model JOIN lex_catalog.model AS rival USING (kind)
        WHERE model.id = candidate AND rival.is_default
            AND (kind <> 'lemmas'
                 OR (rival.wordnet_id, rival.language_codes[1]) = (model.wordnet_id, model.language_codes[1])));

CREATE OR REPLACE FUNCTION lex_catalog.fill_default(candidate integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('lexstore defaults'));
    UPDATE lex_catalog.model SET is_default = true
    WHERE id = candidate AND may_be_default AND audiences IS NULL AND lex_catalog.rival_default(id) IS NULL
        AND (kind <> 'counts' OR wordnet_id IN (SELECT id FROM lex_catalog.model WHERE is_default));
END $$;

CREATE OR REPLACE FUNCTION lex_catalog.set_default(reference text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    picked lex_catalog.model :=
        model FROM lex_catalog.model WHERE id = (SELECT id FROM lex_catalog.find_model(reference));
    wordnet lex_catalog.visible := visible FROM lex_catalog.visible WHERE id = picked.wordnet_id;
BEGIN
    PERFORM lex_catalog.require_owner('change a default');
    IF NOT picked.may_be_default THEN
        {{ fail("InvalidOption", "A %s model cannot be a default. Choose it in your queries instead.", "picked.kind") }};
    ELSIF picked.audiences IS NOT NULL THEN
        {{ fail("InvalidOption", 'A default is for everyone, and "%s" is private. Name it in your queries instead.',
                "picked.name") }};
    ELSIF picked.kind = 'counts' AND NOT wordnet.is_default THEN
        {{ fail("InvalidOption", '"%1$s" belongs to the wordnet %2$s. Run `lexstore default %2$s` first.',
                "picked.name", "wordnet.name") }};
    END IF;

    PERFORM pg_advisory_xact_lock(hashtext('lexstore defaults'));
    UPDATE lex_catalog.model SET is_default = false WHERE id = lex_catalog.rival_default(picked.id);
    UPDATE lex_catalog.model SET is_default = true, chosen = clock_timestamp() WHERE id = picked.id;
    IF picked.kind = 'wordnet' AND NOT picked.is_default THEN
        UPDATE lex_catalog.model SET is_default = false WHERE kind = 'counts' AND is_default;
        UPDATE lex_catalog.model SET is_default = true
        WHERE id = (SELECT min(id) FROM lex_catalog.model
                    WHERE kind = 'counts' AND wordnet_id = picked.id AND audiences IS NULL
                        AND lex_catalog.owner_of(id) IN (lex_catalog.owner_of(picked.id), lex_catalog.store_owner()));
    END IF;
END $$;
