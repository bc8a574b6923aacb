"""Gathers the manual into build/pages, from which `zensical build` makes the site.

Run it from the repository's root: python -m docs.site.gather

The README is the front page, and its table of the manual is the navigation. A link to a source file
leads to a page that shows it. The API reference lists what engine/__init__.pyi exports.
"""

import ast
import posixpath
import re
import shutil
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]
LINK = re.compile(r"(\]\(|src=\")(?!https?:)([^)\"#\s]+)")
SHOWN_AS_THEY_ARE = (".md", ".png", ".gif", ".svg", ".css")
THEME_FILES = ("docs/site/style.css", "docs/pictures/logo.png")
MODULES = ("engine.maths", "engine.testing", "engine.gym")
TITLES = {
    "core": "Worlds and input",
    "runtime": "Games and simulations",
    "assets": "Images, fonts, sounds and maps",
    "ui": "Interface",
}


def gather(folder: Path) -> None:
    pages = ["README.md", "CHANGELOG.md", "examples/README.md"]
    pages += [f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")]
    texts = {page: manual_page(page) for page in pages}
    linked = {target(page, to) for page in pages for _, to in LINK.findall(read(page))}
    for path in {*linked, *THEME_FILES} - {*pages}:
        if is_source(path):
            texts[f"{path}.md"] = source_page(path)
        elif (ROOT / path).is_file():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / path, folder / path)
    for title, names in api().items():
        texts[api_path(title)] = f"# {title}\n\n" + "".join(f"::: {name}\n\n" for name in names)
    texts["SUMMARY.md"] = navigation()
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")


def read(path: str) -> str:
    return (ROOT / path).read_text("utf-8")


def target(page: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), link))


def is_source(path: str) -> bool:
    return not path.endswith(SHOWN_AS_THEY_ARE) and (ROOT / path).is_file()


def manual_page(page: str) -> str:
    # In a table, GitHub needs a bar escaped even within code, where Python-Markdown doesn't.
    text = re.sub(r"`[^`\n]+`", lambda code: code[0].replace("\\|", "|"), read(page))
    return LINK.sub(lambda link: link[0] + ".md" * is_source(target(page, link[2])), text)


def source_page(path: str) -> str:
    language = Path(path).suffix[1:] or "text"
    return f"---\nsearch:\n  exclude: true\n---\n# {path}\n\n````{language}\n{read(path)}````\n"


def navigation() -> str:
    lines = ["- [Hesper](README.md)"]
    table = read("README.md").partition("## Manual")[2]
    for heading, cell in re.findall(r"^\| (\w[^|]*) \| (.*) \|$", table, re.MULTILINE):
        links = re.findall(r"\[(.+?)\]\((.+?)\)", cell)
        lines += [f"- {heading}", *(f"    - [{t[0].upper()}{t[1:]}]({to})" for t, to in links)]
    lines += ["- API", *(f"    - [{title}]({api_path(title)})" for title in api())]
    return "---\nsearch:\n  exclude: true\n---\n" + "\n".join(lines) + "\n"


def api_path(title: str) -> str:
    return "api/" + re.sub(r"\W+", "-", title.lower()) + ".md"


def api() -> dict[str, list[str]]:
    """Where each public name is defined, under the title of its page."""
    sections = defaultdict(list)
    for line in ast.parse(read("engine/__init__.pyi")).body:
        if isinstance(line, ast.ImportFrom) and line.module:
            floor, folder, *_ = line.module.split(".")
            key = folder if floor == "features" else "runtime" if floor == "tools" else floor
            title = TITLES.get(key, key.capitalize())
            sections[title] += [f"engine.{line.module}.{name.name}" for name in line.names]
    by_name = {
        title: sorted(names, key=lambda name: name.rpartition(".")[2].lower())
        for title, names in sorted(sections.items())
    }
    return by_name | {name: [name] for name in MODULES}


if __name__ == "__main__":
    shutil.rmtree(ROOT / "build/pages", ignore_errors=True)
    gather(ROOT / "build/pages")
