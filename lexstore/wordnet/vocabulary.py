"""The names and rules of wordnets that Python and SQL share."""

HIERARCHY = ("hypernym", "instance_hypernym")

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

# Longer phrases are matched as they stand, without inflecting each word.
MAX_COLLOCATION_WORDS = 7

# NLTK's names for relations, in the singular, where they are not WN-LMF's.
RELATION_ALIASES = {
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
