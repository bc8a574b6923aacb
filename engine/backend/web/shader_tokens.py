"""GLSL as tokens that can be changed and joined again, with every line keeping its number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

_TOKEN = re.compile(
    r"""((?:\s+|//[^\n]*|/\*.*?\*/|\#(?:\\\n|[^\n])*)*+)
    (0[xX]\w+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fFuU]?|\w+
    |<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%&|^<>=!]=|.|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DIRECTIVE = re.compile(r"#\s*(\w+)[ \t]*(\w*)(\([^)]*\))?(.*)")
_MOST_TOKENS = 1_000_000


@dataclass(slots=True)
class Token:
    """A word, number or sign. The last token of a source is empty."""

    gap: str
    """The space, comments and directives before it."""
    text: str
    before: str = ""
    after: str = ""


def joined(tokens: list[Token]) -> str:
    """The source again."""
    return "".join(token.gap + token.before + token.text + token.after for token in tokens)


def tokenised(source: str) -> list[Token]:
    """The source's tokens. Macros are expanded, but for those that `#if` or `#undef` may change."""
    macros: dict[str, tuple[list[str] | None, list[Token]]] = {}
    unsure, depth = set(), 0
    plain = _COMMENT.sub(" ", source).replace("\\\n", " ")
    for directive, name, parameters, body in _DIRECTIVE.findall(plain):
        depth += directive.startswith("if") - (directive == "endif")
        if directive == "undef" or (directive == "define" and depth):
            unsure.add(name)
        elif directive == "define":
            names = re.findall(r"\w+", parameters) if parameters else None
            macros[name] = names, [Token(" ", token.text) for token in _split(body) if token.text]
    return _expanded(_split(source), {name: macros[name] for name in macros.keys() - unsure})


def _split(source: str) -> list[Token]:
    return [Token(gap, text) for gap, text in _TOKEN.findall(source)]


def _expanded(
    tokens: list[Token], macros: dict[str, tuple[list[str] | None, list[Token]]]
) -> list[Token]:
    result: list[Token] = []
    rest = enumerate(tokens)
    for index, token in rest:
        names, body = macros.get(token.text, (None, None))
        called = [following.text for following in tokens[index + 1 : index + 2]] == ["("]
        # An empty macro is left for the compiler, as there would be nothing to carry its gap.
        if not body or (names is not None and not called):
            result.append(token)
            continue
        gap = token.gap
        if names is not None:
            arguments, lines = _arguments(rest)
            given = dict(zip(names, (_expanded(one, macros) for one in arguments), strict=False))
            body = [part for word in body for part in given.get(word.text, [word])]
            gap += "\n" * lines
        others = {name: macro for name, macro in macros.items() if name != token.text}
        body = [replace(part, gap=" ") for part in _expanded(body, others)]
        body[0].gap = gap
        result += body
        if len(result) > _MOST_TOKENS:
            raise SyntaxError("The macros are too large.")
    return result


def _arguments(rest: Iterator[tuple[int, Token]]) -> tuple[list[list[Token]], int]:
    """Take a macro's arguments, from its opening bracket on. Also, the lines that they span."""
    arguments: list[list[Token]] = []
    depth = lines = 0
    for _, token in rest:
        lines += token.gap.count("\n")
        depth += (token.text == "(") - (token.text == ")")
        if not depth:
            break
        if depth == 1 and token.text in ("(", ","):
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments, lines
