"""The first lines that make a GLSL 330 shader one of GLSL ES 3.00."""

_TYPES = "float int sampler2D sampler3D sampler2DArray usampler2D usampler2DArray isampler2D"
_PRECISIONS = " ".join(f"precision highp {name};" for name in _TYPES.split())
_HEADER = f"#version 300 es\n#define texture2D texture\n{_PRECISIONS}\n#line 2"


def with_es_header(source: str) -> str:
    """The shader for a browser, with the desktop's precision. Its lines keep their numbers."""
    return source.replace("#version 330 core", _HEADER, 1)
