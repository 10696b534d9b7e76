"""Finds the text of a web page, or of any other markup."""

from selectolax.lexbor import LexborHTMLParser

_UNSEEN = ["head", "script", "style", "noscript", "template", "svg"]
_WITHIN_A_LINE = """
    a abbr b bdi bdo big cite code data del dfn em font hi i ins kbd mark q s samp small span
    strike strong sub sup time tt u var wbr
"""
_BLOCKS = f"*:not({', '.join(_WITHIN_A_LINE.split())})"
_BREAK = "\u2029"  # Unicode's paragraph separator


def visible_text(markup: str) -> str:
    """With an empty line after each paragraph, heading, cell and item."""
    page = LexborHTMLParser(markup)
    page.strip_tags(_UNSEEN)
    if page.body is None:
        return ""
    for element in page.body.css(_BLOCKS)[1:]:
        gap = " " if element.tag in ("br", "w", "wf", "instance") else _BREAK
        element.insert_before(gap)
        element.insert_after(gap)
    paragraphs = (" ".join(part.split()) for part in page.body.text().split(_BREAK))
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs if paragraph)
