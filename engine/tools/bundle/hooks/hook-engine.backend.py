"""Names what the engine and pyglet load lazily, which PyInstaller can't see.

It hangs on the backend so that it never fires for somebody else's package called `engine`.
"""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("engine", includes=["__init__.pyi", "**/*.po"])
hiddenimports = [
    *(f"pyglet.{part}" for part in ("app", "clock", "display", "gl", "input", "media", "window")),
    *(name for floor in ("assets", "features") for name in collect_submodules(f"engine.{floor}")),
    *collect_submodules("engine.render"),
]
