"""The names and rules of wordnets that Python and SQL share."""

from lexstore.base.words import normalize

HIERARCHY = ("hypernym", "instance_hypernym")

INVERSES = {"hypernym": "hyponym", "instance_hypernym": "instance_hyponym"}
INVERSES |= {inverse: relation for relation, inverse in INVERSES.items()}

# The dc:format of a WN-LMF lexicon that lexstore wrote, whose metadata it can therefore rely on.
OWN_LMF = "lexstore"

# The order in which a word's senses are listed: the four open classes, then the rest of WN-LMF's.
POS_ORDER = "nvartcpxu"

# WordNet's rules of detachment: a suffix, and the ending that replaces it.
SUFFIX_RULES = {
    "n": (
        ("s", ""),
        ("ses", "s"),
        ("xes", "x"),
        ("zes", "z"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("men", "man"),
        ("ies", "y"),
        ("sful", "ful"),
        ("esful", "ful"),
    ),
    "v": (
        ("s", ""),
        ("ies", "y"),
        ("es", "e"),
        ("es", ""),
        ("ed", "e"),
        ("ed", ""),
        ("ing", "e"),
        ("ing", ""),
    ),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
}

# How likely a word is to be a form of a lemma: the lemma's tag counts, with a little for each
# sense, and less where the word is not spelled as the lemma. The word as spelled, and then the
# wordnet's own order, come first unless another reading is so many times likelier.
COUNT_FOR_A_SENSE, SHARE_OF_A_FORM, FAR_LIKELIER = 0.3, 0.3, 5

# The suffix rules also give lemmas that English spelling rules out: be for bees, and tap for taped.
# This matches such a lemma, a space and the form. They stay, as in WordNet, and count for nothing.
FALSE_FORM_PATTERN = r"^(?:(.*[^sxzho]) \1es|([^aeiou]*[aeiou][^aeiouwxy]) \2(?:ed|ing|er|est))$"
SHARE_OF_A_FALSE_FORM = 1e-7

# In raw text, a word of this shape that the wordnet lacks is read as its parts.
HYPHENATED_PATTERN = "[^0-9-]{2,}(-[^0-9-]+)*-[^0-9-]{2,}"

# The ways to write an offset: 02084071-n, 02084071n, wn:02084071n and n02084071.
OFFSET_PATTERN = "(?:wn:)?(?:[0-9]{1,8}-[nvars]|[0-9]{8}[nvars]|[nvars][0-9]{8})"

# Their plural is the singular, which WordNet's lists do not say.
UNCHANGED_NOUNS = ["aircraft", "bison", "cattle", "deer", "moose", "offspring", "sheep", "swine"]

# Longer phrases are matched as they stand, without inflecting each word.
MAX_COLLOCATION_WORDS = 7

# Listing a synset's paths to the top stops here. In Princeton WordNet it takes under 200 steps.
MAX_PATH_STEPS = 100_000

# WN-LMF's relations, with the kinds of `other` that Open English WordNet uses.
RELATIONS = """
agent also anto_converse anto_gradable anto_simple antonym attribute augmentative be_in_state
body_part by_means_of causes classified_by classifies co_agent_instrument co_agent_patient
co_agent_result co_instrument_agent co_instrument_patient co_instrument_result co_patient_agent
co_patient_instrument co_result_agent co_result_instrument co_role derivation destination
diminutive direction domain_region domain_topic entails eq_synonym event exemplifies feminine
has_augmentative has_diminutive has_domain_region has_domain_topic has_feminine has_masculine
has_metaphor has_metonym has_young holo_location holo_member holo_part holo_portion holo_substance
holonym hypernym hyponym in_manner instance_hypernym instance_hyponym instrument involved
involved_agent involved_direction involved_instrument involved_location involved_patient
involved_result involved_source_direction involved_target_direction ir_synonym is_caused_by
is_entailed_by is_exemplified_by is_subevent_of location manner_of masculine material mero_location
mero_member mero_part mero_portion mero_substance meronym metaphor metonym other participle patient
pertainym property restricted_by restricts result role secondary_aspect_ip secondary_aspect_pi
similar simple_aspect_ip simple_aspect_pi source_direction state state_of subevent target_direction
undergoer uses vehicle young
""".split()  # noqa: SIM905

# NLTK's names for relations, in the singular, where they are not WN-LMF's.
_NLTK_NAMES = {
    "also_see": "also",
    "cause": "causes",
    "derivationally_related_form": "derivation",
    "entailment": "entails",
    "in_region_domain": "has_domain_region",
    "in_topic_domain": "has_domain_topic",
    "in_usage_domain": "is_exemplified_by",
    "member_holonym": "holo_member",
    "member_meronym": "mero_member",
    "part_holonym": "holo_part",
    "part_meronym": "mero_part",
    "region_domain": "domain_region",
    "similar_to": "similar",
    "substance_holonym": "holo_substance",
    "substance_meronym": "mero_substance",
    "topic_domain": "domain_topic",
    "troponym": "hyponym",
    "usage_domain": "exemplifies",
    "verb_group": "similar",
}
RELATION_NAMES = {name: name for name in RELATIONS} | _NLTK_NAMES

# The relations whose glosses extend a synset's own, in extended Lesk.
GLOSS_RELATIONS = frozenset(
    {*HIERARCHY, "hyponym", "instance_hyponym", "attribute", "similar", "also"}
    | {"meronym", "holonym"}
    | {
        f"{direction}_{kind}"
        for direction in ("mero", "holo")
        for kind in ("location", "member", "part", "portion", "substance")
    }
)


def alias_key(alias: str) -> str:
    """Letter case counts in a bare code, and not in an id such as HP:0001250 or a path."""
    return normalize(alias.replace(">", " > ")) if ":" in alias or ">" in alias else alias
