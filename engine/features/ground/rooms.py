"""The short way for boxes that have only flat walls around them."""

from engine.features.ground.collider import Row
from engine.features.ground.pieces import SLACK
from engine.features.ground.terrain import Terrain


def move_in_rooms(terrain: Terrain, rows: list[Row], dt: float) -> list[Row]:
    """Move the boxes that have only flat, unbroken walls around them, and give back the others.

    Most boxes on most ticks are such, and this is all that they cost.
    """
    if not (terrain.maps and dt) or terrain.maps[0].entity in terrain.moves:
        return rows
    ground, others = terrain.maps[0], []
    (w, h), x0, y0, rooms = ground.tilemap.cell_size, ground.x, ground.y, ground.rooms
    near = terrain.near if terrain.solids or len(terrain.maps) > 1 else None
    for row in rows:
        _, collider, position, box, velocity = row
        x, y, vx, vy, last = position.x, position.y, velocity.x, velocity.y, collider.last
        if last is None or last[0] + vx * dt != x or last[1] + vy * dt != y:
            others.append(row)
            continue
        from_x, from_y = last
        half_w, half_h = box.w / 2, box.h / 2
        reach_x, reach_y = half_w + SLACK, half_h + SLACK
        left, right = (x - reach_x, from_x + reach_x) if vx < 0 else (from_x - reach_x, x + reach_x)
        top, bottom = (y - reach_y, from_y + reach_y) if vy < 0 else (from_y - reach_y, y + reach_y)
        block = (left - x0) // w, (top - y0) // h, (right - x0) // w, (bottom - y0) // h
        try:
            room = rooms[block]
        except KeyError:
            room = ground.room(block)
        if room is None or (near and near((left, top, right, bottom), ground)):
            others.append(row)
            continue
        left, top, right, bottom, one_way = room
        left, right = x0 + left + half_w, x0 + right - half_w
        top, bottom = y0 + top + half_h, y0 + bottom - half_h
        if not (left <= from_x <= right and top <= from_y <= bottom) or (one_way and collider.drop):
            others.append(row)
            continue
        collider.left = collider.right = collider.top = collider.bottom = collider.crushed = False
        if vx > 0:
            if x >= right - SLACK:
                position.x = x = right
                collider.right, velocity.x = True, 0.0
        elif vx < 0 and x <= left + SLACK:
            position.x = x = left
            collider.left, velocity.x = True, 0.0
        if vy > 0:
            if y >= bottom - SLACK:
                position.y = y = bottom
                collider.bottom, velocity.y = True, 0.0
        elif vy < 0 and y <= top + SLACK:
            position.y = y = top
            collider.top, velocity.y = True, 0.0
        collider.last = x, y
    return others
