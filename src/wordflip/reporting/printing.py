"""Users' text, made safe to show."""

import regex

# Of the bidirectional controls only the overrides, embeddings and isolates go. Arabic and Hebrew need the marks.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """One line, with no character that a terminal would obey or that would reverse the words after it."""
    return str(_UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", str(text)))
