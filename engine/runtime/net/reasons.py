"""Why a match ended or never began, in words that the lobby can draw in the player's language.

A reason may come from a host or a relay, which send plain English. So it is known by its wording.
"""

import re

from engine.core.message import pieces, tr

SENTENCES = (
    tr("That is not a link. Ask the host for one like {link}."),
    tr("No match has that code."),
    tr("Check the link, or ask the host for a new one."),
    tr("Nothing is listening at {place}."),
    tr("The host may have left."),
    tr("{place} is not an address."),
    tr("{place} can't be reached."),
    tr("{place} doesn't answer as a match does."),
    tr("Check the link."),
    tr("Check the link and the network."),
    tr("A page on https can only use a wss:// link. Use a relay."),
    tr("The relay {place} can't keep the match."),
    tr("It doesn't answer."),
    tr("It has no room left. Try again later."),
    tr("The match is full."),
    tr("The host is playing another game, {title}."),
    tr("The host has another version of {title}: its files differ."),
    tr("The host has another version of {title}."),
    tr("Both need the same one."),
    tr("You have joined again from elsewhere."),
    tr("The host has left."),
    tr("The host has closed the connection."),
    tr("The host doesn't answer."),
    tr("The connection was lost."),
    tr("The connection has ended."),
    tr("The connection was too slow."),
    tr("This machine can't keep up with the match."),
)
"""Those that a player can act on. A fault's details are for the game's maker, and stay English."""


def translatable(reason: str) -> str:
    """The same text, with the sentences that it starts with marked for translation."""
    for sentence in SENTENCES:
        pattern = "".join(
            re.escape(literal) + (_placeholder(name) if name else "")
            for literal, name, _ in pieces(sentence)
        )
        if found := re.match(pattern + "( |$)", reason):
            known, rest = sentence.format(**found.groupdict()), reason[found.end() :]
            return known + " " + translatable(rest) if rest else known
    return reason


def _placeholder(name: str) -> str:
    # Only a title may have spaces.
    return f"(?P<{name}>.+?)" if name == "title" else rf"(?P<{name}>\S+)"
