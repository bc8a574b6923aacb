"""Spells out what desktop GLSL leaves unsaid and GLSL ES refuses: above all, int to float.

It works out only as much of each expression's type as that needs. Finding faults is left to the
browser's compiler, so whatever isn't understood here is passed on as it is.
"""

import re
from collections import ChainMap, defaultdict
from contextlib import suppress

from engine.backend.web.shader_tokens import Token, joined, tokenised
from engine.backend.web.shader_types import (
    Expression,
    common_type,
    fit,
    length_of,
    likeness,
    scalar_of,
    vector_of,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_RESERVED_IN_ES = _words("sample patch subroutine coherent restrict readonly writeonly resource")
_QUALIFIERS = _words("const uniform in out inout flat smooth centroid highp mediump lowp invariant")
_TYPE = re.compile(r"void|float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?|[iu]?sampler\w+")
_LEVELS = (
    "= += -= *= /= %= <<= >>= &= ^= |=", "?", "||", "^^", "&&", "|", "^", "&", "== !=",
    "< > <= >=", "<< >>", "+ -", "* / %",
)  # fmt: skip
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_GIVE_BOOL = _words("|| ^^ && == != < > <= >=")
_TAKE_ANY = _words("abs sign min max clamp")
_COMPARE = _words("lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual")
_TAKE_FLOATS = _words("""
    radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2
    log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf mix step smoothstep cross
    normalize faceforward reflect refract dFdx dFdy fwidth inverse transpose matrixCompMult
    length distance dot determinant texture texture2D textureLod textureGrad textureProj
""")
_GIVES = {
    **dict.fromkeys(("length", "distance", "dot", "determinant"), "float"),
    **dict.fromkeys(("texture", "texture2D", "textureLod", "textureGrad", "textureProj"), "vec4"),
    "texelFetch": "vec4",
    "textureSize": "ivec2",
}


def with_explicit_conversions(source: str) -> str:
    """The shader, with the same meaning and line numbers, nearer to what a browser takes."""
    with suppress(SyntaxError, IndexError, RecursionError):
        tokens = tokenised(source)
        for token in tokens:
            token.text += "_" * (token.text in _RESERVED_IN_ES)
        _Converter(tokens).convert()
        return joined(tokens)
    return source


class _Converter:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._at = tokens, 0
        self._variables = ChainMap({"gl_FragCoord": "vec4", "gl_VertexID": "int"})
        self._structs: dict[str, dict[str, str]] = {}
        self._functions: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        self._returns = ""

    def convert(self) -> None:
        while self._peek():
            self._statement()

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead].text

    def _next(self) -> Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _accept(self, *texts: str) -> bool:
        found = self._peek() in texts
        self._at += found
        return found

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            raise SyntaxError(text)

    def _skip_past(self, text: str) -> None:
        while self._next().text != text:
            pass

    def _statement(self) -> None:
        if self._accept("{"):
            self._block()
        elif self._accept("for"):
            self._variables = self._variables.new_child()
            self._expect("(")
            self._statement()
            self._statement()
            if self._peek() != ")":
                self._expressions()
            self._expect(")")
            self._statement()
            self._variables = self._variables.parents
        elif self._accept("if", "while", "switch"):
            self._primary()
            self._statement()
        elif self._accept("case", "default"):
            self._skip_past(":")
        elif self._accept("precision", "break", "continue", "discard"):
            self._skip_past(";")
        elif self._accept("layout"):
            self._skip_past(")")
        elif self._accept("return"):
            if self._peek() != ";":
                fit(self._expressions()[-1], self._returns)
        elif self._accept("struct"):
            name = self._next().text
            self._expect("{")
            self._structs[name] = self._block()
            if self._peek() != ";":
                self._declarators(name, [])
        elif self._peek() in _QUALIFIERS or (self._is_type() and self._peek(1) != "("):
            self._declarators(*self._type())
        elif not self._accept(";", "else", "do"):
            self._expressions()
            self._expect(";")

    def _block(self) -> dict[str, str]:
        """The statements up to a closing brace, and the variables that they declare."""
        self._variables = self._variables.new_child()
        while not self._accept("}"):
            self._statement()
        declared, self._variables = dict(self._variables.maps[0]), self._variables.parents
        return declared

    def _is_type(self) -> bool:
        return self._peek() in self._structs or bool(_TYPE.fullmatch(self._peek()))

    def _type(self) -> tuple[str, list[Token]]:
        qualifiers = []
        while self._peek() in _QUALIFIERS:
            qualifiers.append(self._next())
        return self._next().text + self._brackets(), qualifiers

    def _brackets(self) -> str:
        if not self._accept("["):
            return ""
        self._skip_past("]")
        return "[]"

    def _declarators(self, kind: str, qualifiers: list[Token]) -> None:
        if self._peek(1) == "(":
            self._function(kind)
            return
        while True:
            name, own = self._next().text, kind + self._brackets()
            if self._accept("="):
                fit(self._expression(), own)
                # ES has no defaults for uniforms, and nothing sets a shader's own.
                for qualifier in qualifiers:
                    qualifier.text = qualifier.text.replace("uniform", "const")
            self._variables[name] = own
            if not self._accept(","):
                break
        self._expect(";")

    def _function(self, returns: str) -> None:
        name, kinds = self._next().text, []
        self._expect("(")
        self._variables, self._returns = self._variables.new_child(), returns
        while not self._accept(")"):
            if not self._accept(",", "void"):
                kind = self._type()[0]
                parameter = "" if self._peek() in ",)" else self._next().text
                kinds.append(kind + self._brackets())
                self._variables[parameter] = kinds[-1]
        self._functions[name].append((kinds, returns))
        self._statement()
        self._variables = self._variables.parents

    def _expressions(self) -> list[Expression]:
        values = [self._expression()]
        while self._accept(","):
            values.append(self._expression())
        return values

    def _expression(self, lowest: int = 0) -> Expression:
        left = self._unary()
        while (level := _PRECEDENCE.get(self._peek(), -1)) >= lowest:
            sign = self._next().text
            if sign == "?":
                chosen = self._expression()
                self._expect(":")
                kind = common_type([chosen, self._expression()])
            elif level == 0:
                fit(self._expression(), kind := left.kind)
            else:
                kind = common_type([left, self._expression(level + 1)])
            left = self._since(left.first, "bool" if sign in _GIVE_BOOL else kind)
        return left

    def _since(self, first: Token, kind: str) -> Expression:
        return Expression(kind, first, self._tokens[self._at - 1])

    def _unary(self) -> Expression:
        first = self._tokens[self._at]
        if self._accept("+", "-", "!", "~", "++", "--"):
            return self._since(first, self._unary().kind)
        kind = self._primary()
        while True:
            if self._accept("."):
                kind = self._member(kind, self._next().text)
            elif self._accept("["):
                self._expression()
                self._expect("]")
                column = f"vec{kind[-1]}" if kind.startswith("mat") else scalar_of(kind)
                kind = kind[:-2] if kind.endswith("[]") else column
            elif not self._accept("++", "--"):
                return self._since(first, kind)

    def _member(self, kind: str, name: str) -> str:
        if self._accept("("):
            self._expect(")")
            return "int"
        if kind in self._structs:
            return self._structs[kind].get(name, "")
        return vector_of(scalar_of(kind), len(name))

    def _primary(self) -> str:
        if self._accept("("):
            kind = self._expressions()[-1].kind
            self._expect(")")
            return kind
        is_type = self._is_type()
        text = self._type()[0] if is_type else self._next().text
        if self._accept("("):
            arguments = [] if self._peek() == ")" else self._expressions()
            self._expect(")")
            return self._construct(text, arguments) if is_type else self._call(text, arguments)
        if whole := re.fullmatch(r"(?:\d+|0[xX][\da-fA-F]+)([uU]?)", text):
            return "uint" if whole[1] else "int"
        if re.match(r"[\d.]", text):
            return "float"
        return "bool" if text in ("true", "false") else self._variables.get(text, "")

    def _construct(self, kind: str, arguments: list[Expression]) -> str:
        items = [kind[:-2]] * len(arguments) if kind.endswith("[]") else []
        fields = self._structs.get(kind, {}).values()
        for argument, wanted in zip(arguments, items or fields, strict=False):
            fit(argument, wanted)
        return kind

    def _call(self, name: str, arguments: list[Expression]) -> str:
        if name in self._functions:
            given = [argument.kind for argument in arguments]
            kinds, returns = max(self._functions[name], key=lambda it: likeness(it[0], given))
            for argument, wanted in zip(arguments, kinds, strict=False):
                fit(argument, wanted)
            return returns
        if name in _COMPARE:
            return vector_of("bool", length_of(common_type(arguments)))
        if name in _TAKE_ANY or name in _TAKE_FLOATS:
            return _GIVES.get(name, common_type(arguments, floats=name in _TAKE_FLOATS))
        return _GIVES.get(name, "")
