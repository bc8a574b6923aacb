"""The board and its mazes. Each is drawn as its top left quarter and mirrored both ways."""

from engine import Grid, Rect

Tile = tuple[int, int]
"""A column and a row."""
Direction = tuple[int, int]

COLUMNS, ROWS, TILE = 20, 16, 24
SIZE = (504, 448)
BOARD = Rect(12, 52, COLUMNS * TILE, ROWS * TILE)
GRID = Grid(TILE, origin=(BOARD.x, BOARD.y))
TILES = [(column, row) for row in range(ROWS) for column in range(COLUMNS)]

QUARTERS = """
Meadow      Garden      Gates       Pillars     Courtyard   Crossroads
..........  ##########  #######...  ..........  ####......  .........#
..........  #.........  #.........  ..........  #.........  .........#
..........  #.........  #.........  ..##..##..  #.........  .........#
..........  #.........  #.........  ..##..##..  ....####..  ...###...#
..........  #.........  #....#####  ..........  ....#.....  ...#.....#
..........  #.........  ..........  ..........  ....#.....  ...#......
..........  #.........  ..........  ..........  ..........  ..........
..........  #.........  ..........  ....##....  ..........  ......#...
"""


def unfold(quarter: list[str]) -> frozenset[Tile]:
    """The walls of a whole maze."""
    half = [row + row[::-1] for row in quarter]
    rows = half + half[::-1]
    return frozenset((column, row) for column, row in TILES if rows[row][column] == "#")


MAZES = {
    name: unfold(quarter)
    for name, *quarter in zip(*map(str.split, QUARTERS.strip().splitlines()), strict=True)
}
