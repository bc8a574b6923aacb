"""Finds the calls of `tr` in a game's code, without running it."""

import ast
import re
import tokenize
from collections.abc import Iterator
from pathlib import Path

import polib

_NOTE = re.compile(r"#\s*Translators?:\s*(.*)", re.IGNORECASE)
_LOSING = "capitalize center join ljust replace rjust split strip title".split()  # noqa: SIM905


class Extraction:
    """The messages of some source files, in order, and the calls that won't be translated."""

    def __init__(self) -> None:
        self.entries: dict[tuple[str, str], polib.POEntry] = {}
        self.warnings: list[str] = []

    def add(self, text: str, plural: str = "", context: str = "", note: str = "") -> polib.POEntry:
        """The entry for a message, which is made if it is new."""
        blank = polib.POEntry(msgid=text, msgctxt=context or None)
        entry = self.entries.setdefault((context, text), blank)
        if plural:
            entry.msgid_plural, entry.msgstr_plural = plural, {0: "", 1: ""}
        if re.search(r"\{\w*(:[^{}]*)?\}", text + plural):
            entry.flags = ["python-brace-format"]
        if note not in entry.comment:
            entry.comment = f"{entry.comment}\n{note}".strip()
        return entry

    def read(self, file: Path, name: str) -> None:
        """Add the messages of a Python file, which references call by that name."""
        with tokenize.open(file) as stream:
            lines = stream.readlines()
        tree = ast.parse("".join(lines), str(file))
        parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        for call in sorted(_calls_of_tr(tree), key=lambda call: (call.lineno, call.col_offset)):
            place = f"{name}:{call.lineno}"
            context = [each.value for each in call.keywords if each.arg == "context"]
            texts = [_literal(node) for node in (*call.args, *context)]
            if _is_lost(parents[call], parents):
                self.warnings.append(f"{place}: This makes plain text of tr(...). Use + instead.")
            if any(isinstance(node, ast.JoinedStr) for node in call.args):
                cure = 'Write tr("Score: {score}", score=score).'
                self.warnings.append(f"{place}: An f-string can't be translated. {cure}")
            elif not call.args or None in texts:
                self.warnings.append(f"{place}: Only quoted text is extracted. Put tr round that.")
            elif texts[0]:
                words = [text or "" for text in texts]
                notes = (
                    _NOTE.search(line) for line in lines[max(call.lineno - 2, 0) : call.lineno]
                )
                entry = self.add(
                    words[0],
                    words[1] if len(call.args) > 1 else "",
                    words[-1] if context else "",
                    " ".join(found[1].strip() for found in notes if found),
                )
                entry.occurrences.append((name, str(call.lineno)))


def _calls_of_tr(tree: ast.Module) -> Iterator[ast.Call]:
    names = {"tr", "engine.tr"}
    for node in ast.walk(tree):
        match node:
            case ast.alias("tr", str(other)):
                names.add(other)
            case ast.alias("engine", str(other)):
                names.add(f"{other}.tr")
            case ast.Assign([ast.Name(other)], ast.Name("tr") | ast.Attribute(attr="tr")):
                names.add(other)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in names:
            yield node


def _literal(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _is_lost(user: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    """Whether what is done with the message gives a plain string."""
    if isinstance(user, ast.List | ast.Tuple | ast.GeneratorExp | ast.ListComp):
        user = parents[user]
        return isinstance(user, ast.Call) and getattr(user.func, "attr", "") == "join"
    return isinstance(user, ast.FormattedValue) or getattr(user, "attr", "") in _LOSING
