"""Fonts and Unicode's test data, from the Debian packages that .ci/run installs."""

from pathlib import Path

from engine import Font
from tests.conftest import unavailable

FILES = {
    "Latin": "truetype/dejavu/DejaVuSans.ttf",
    **{
        script: f"truetype/noto/NotoSans{script}-Regular.ttf"
        for script in ("Arabic", "Hebrew", "Devanagari", "Thai")
    },
    "Japanese": "opentype/ipafont-gothic/ipagp.ttf",
}
SAMPLES = {
    "Latin": "AVATAR: To the office, Wavy fjord!",
    "Arabic": "لا إله مُحَمَّد مرحبا بالعالم",
    "Hebrew": "שָׁלוֹם עולם בְּרֵאשִׁית",
    "Devanagari": "नमस्ते क्षत्रिय हिन्दी किताब कर्म",
    "Thai": "สวัสดีชาวโลก น้ำ ที่นี่ ผู้ใหญ่",
    "Japanese": "「こんにちは」と、勇者はドアを開けた。",
}


def installed(path):
    if not Path(path).exists():
        unavailable(f"needs {path}, from a package that .ci/run installs")
    return Path(path)


def font_file(script):
    return installed(f"/usr/share/fonts/{FILES[script]}")


def font_for(script, size=32):
    return Font.load(font_file(script), size)
