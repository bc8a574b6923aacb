"""Small LDtk projects for tests. Cells are 8×8, and sheet.png has eight tiles."""

import json

from tests.tiled_files import noise

VALUES = {"#": "walls", "-": "plank", "H": "Ladder", "d": "dirt"}
LAYERS = {"Things": "Entities", "Ground": "IntGrid", "Art": "Tiles"}
SHEET = 50


def instance(name, size=(2, 2), grid=8, **more):
    return {
        "__identifier": name,
        "__type": LAYERS[name],
        "__cWid": size[0],
        "__cHei": size[1],
        "__gridSize": grid,
        "layerDefUid": list(LAYERS).index(name),
    } | more


def int_grid(text, **more):
    rows = text.split()
    values = [("." + "".join(VALUES)).index(cell) for row in rows for cell in row]
    return instance("Ground", (len(rows[0]), len(rows)), intGridCsv=values, **more)


def tile(number, x=0, y=0, **more):
    return {"t": number, "px": [x, y]} | more


def art(*tiles, **more):
    return instance("Art", gridTiles=list(tiles), __tilesetDefUid=SHEET, **more)


def things(*entities, **more):
    return instance("Things", entityInstances=list(entities), **more)


def fields(**typed):
    return [{"__identifier": k, "__type": kind, "__value": v} for k, (kind, v) in typed.items()]


def rect(x=0, y=0, w=8, h=8):
    return {"tilesetUid": SHEET, "x": x, "y": y, "w": w, "h": h}


def entity(kind, iid, x=0, y=0, w=8, h=8, **more):
    return {"__identifier": kind, "iid": iid, "px": [x, y], "width": w, "height": h} | more


def level(name, *layers, size=(16, 16), at=(0, 0), **more):
    """Layers are given from the top down, as LDtk lists them."""
    return {
        "identifier": name,
        "iid": f"iid of {name}",
        "pxWid": size[0],
        "pxHei": size[1],
        "worldX": at[0],
        "worldY": at[1],
        "__bgColor": "#102030",
        "layerInstances": list(layers),
    } | more


def write_project(folder, *levels, tileset=None, layer=None, entities=(), **more):
    if not (folder / "sheet.png").exists():
        noise(folder / "sheet.png", 32, 16)
    values = [
        {"value": value, "identifier": name, "color": f"#0000{value:02}"}
        for value, name in enumerate(VALUES.values(), 1)
    ]
    layers = [
        {"uid": uid, "identifier": name, "__type": kind, "gridSize": 8, "intGridValues": values}
        | (layer or {})
        for uid, (name, kind) in enumerate(LAYERS.items())
    ]
    sheet = {"uid": SHEET, "identifier": "Sheet", "relPath": "sheet.png", "tileGridSize": 8}
    sheet |= {"pxWid": 32, "pxHei": 16} | (tileset or {})
    defs = {"layers": layers, "tilesets": [sheet], "entities": list(entities)}
    project = {"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": defs, "levels": levels} | more
    (folder / "game.ldtk").write_text(json.dumps(project, indent=1), encoding="utf-8")
    return folder / "game.ldtk"


def write_full_project(folder):
    """One with something of everything, and a level in a file of its own."""
    noise(folder / "art" / "sky.png", 4, 4)
    typed = fields(
        life=("Int", 3),
        tint=("Color", "#ff8000"),
        route=("Array<Point>", [{"cx": 1, "cy": 0}]),
        opens=("EntityRef", {"entityIid": "door"}),
        icon=("Tile", rect(8)),
        script=("FilePath", "art\\sky.png"),
    )
    hall = level(
        "Hall",
        things(entity("Key", "key", 4, 4, __tile=rect(), defUid=1, fieldInstances=typed)),
        art(tile(1), tile(2, 3, 5, a=0.5), tile(3, f=1)),
        int_grid(".. H#"),
        bgRelPath="art/sky.png",
        __bgPos={"topLeftPx": [0, 0], "scale": [4, 4], "cropRect": [0, 0, 4, 4]},
    )
    cave = level("Cave", things(entity("Door", "door")), int_grid("#- .."), at=(16, 0))
    (folder / "art" / "Cave.ldtkl").write_text(json.dumps(cave, indent=1))
    apart = cave | {"layerInstances": None, "externalRelPath": "art/Cave.ldtkl"}
    return write_project(folder, hall, apart, entities=[{"uid": 1, "tileRenderMode": "Repeat"}])
