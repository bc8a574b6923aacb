"""Loading a sheet of n frames from a file that has just changed, so that nothing is cached."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.work import Work, ball, toucher

SIDE = 32


def _write(folder, kind, n):
    """Write the sheet, and give its path."""
    from engine import Image
    from tests import sheet_files as files

    balls = [Image.from_array(ball(number % 256, SIDE - 4)) for number in range(n)]
    clear = Image.solid(SIDE, SIDE, (0, 0, 0, 0))
    pictures = {f"roll{i}": clear.pasted(b, (i % 5, i // 5 % 5)) for i, b in enumerate(balls)}
    if kind == "aseprite":
        layers = [files.layer(), files.layer(opacity=128), files.layer(mode=1)]
        first, *rest = ([files.cel(b, i, at=(i, i)) for i in range(3)] for b in balls)
        (folder / "ball.aseprite").write_bytes(files.aseprite(clear.size, layers + first, *rest))
        return folder / "ball.aseprite"
    if kind in ("json", "xml"):
        files.write_atlas(folder, pictures, set(list(pictures)[::2]))
        return folder / f"atlas.{kind}"
    if kind == "gif":
        return files.write_animation(folder / "ball.gif", pictures.values())
    for name, picture in pictures.items():
        picture.to_pillow().save(folder / f"{name}.png")
    return folder


def load_hesper(n, kind):
    from engine import Sheet

    scratch = TemporaryDirectory()
    path = _write(Path(scratch.name), kind, n)

    def check():
        assert len(Sheet.load(path).frames) == n
        return [n]

    return Work(lambda: Sheet.load(path), check, tidy=toucher(scratch))
