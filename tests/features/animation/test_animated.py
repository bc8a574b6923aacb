import math

import pytest

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue, NotFound
from engine.core.world import World
from engine.features.animation.animated import Animated, AnimationEnded, animate
from engine.features.collision.pairs import collisions
from engine.features.drawing.sprite import Sprite, new_writes
from engine.features.motion.position import Position

TICK = 1 / 60
# A frame is known by its width.
FRAMES = [Image.solid(width, 1) for width in range(1, 7)]
CLIPS = {
    "walk": Clip(FRAMES[:3], 2 * TICK),
    "hit": Clip(FRAMES[3:5], TICK, "once"),
}


def playing(animated, *others):
    world = World()
    world.add_systems(animate)
    return world, world.spawn(animated, *others)


def shown(world, entity, ticks):
    widths = ""
    for _ in range(ticks):
        world.step()
        widths += str(world.get(entity, Sprite).image.width)
    return widths


@pytest.mark.parametrize(
    ("count", "mode", "expected"),
    [
        (3, "loop", "12312312"),
        (3, "once", "12333333"),
        (3, "pingpong", "12321232"),
        (2, "pingpong", "12121212"),
        (1, "pingpong", "11111111"),
    ],
)
def test_each_mode_orders_its_frames(count, mode, expected):
    assert shown(*playing(Animated(Clip(FRAMES[:count], TICK, mode))), 8) == expected


def test_each_frame_has_its_own_duration():
    clip = Clip(FRAMES[:3], [TICK, 3 * TICK, 2 * TICK], "pingpong")
    assert shown(*playing(Animated(clip)), 11) == "12223322212"


def test_durations_between_ticks_do_not_drift():
    widths = shown(*playing(Animated(Clip(FRAMES[:3], 0.125))), 36_000)
    assert widths.count("12") == 600 / 0.375


def test_a_frame_shorter_than_a_tick_lasts_one():
    assert shown(*playing(Animated(Clip(FRAMES[:3], 0.001))), 4) == "1231"


def test_play_restarts_the_current_clip_only_on_request():
    animated = Animated(CLIPS)
    world, entity = playing(animated)
    assert shown(world, entity, 3) == "112"
    animated.play("walk")
    assert shown(world, entity, 2) == "23"
    animated.play("walk", restart=True)
    assert shown(world, entity, 3) == "112"


def test_a_once_clip_reports_its_end_once_after_its_last_frame():
    animated = Animated(CLIPS, "hit")
    world, entity = playing(animated)
    world.step(2)
    assert not animated.finished
    for _ in range(5):
        animated.play("hit")
        world.step()
    assert animated.finished
    assert world.events(AnimationEnded) == [AnimationEnded(entity, "hit")]


def test_another_clip_can_follow_with_no_gap():
    animated = Animated(CLIPS)
    animated.play("hit", then="walk")
    assert shown(*playing(animated), 6) == "451122"


def test_an_explosion_can_remove_itself():
    world, entity = playing(Animated(CLIPS["hit"], despawn=True))
    assert shown(world, entity, 2) == "45"
    world.step()
    assert not world.alive(entity)


def test_hold_stays_on_a_frame_until_play():
    animated = Animated(CLIPS)
    world, entity = playing(animated)
    animated.hold(-1)
    assert shown(world, entity, 5) == "33333"
    animated.play()
    assert shown(world, entity, 3) == "331"
    animated.hold()
    assert shown(world, entity, 4) == "1111"
    assert animated.frame == 0


def test_speed_scales_durations_and_zero_stands_still():
    animated = Animated(CLIPS, speed=2, frame=1)
    world, entity = playing(animated)
    assert shown(world, entity, 3) == "231"
    animated.speed = 0
    assert shown(world, entity, 3) == "111"


def test_a_mask_follows_the_picture_only_where_there_is_one():
    world, masked = playing(Animated(CLIPS), Mask.solid(9, 9))
    plain = world.spawn(Animated(CLIPS))
    world.step(3)
    assert world.get(masked, Mask).rows() == ["##"]
    assert not world.has(plain, Mask)


def test_collision_follows_the_picture_from_frame_to_frame():
    frames = [Image.from_pattern([row], {"#": "white"}) for row in ("#..", "..#")]
    world, walker = playing(
        Animated(Clip(frames, TICK)), Position(1, 0), Mask.from_image(frames[0])
    )
    left, right = (world.spawn(Position(x, 0), Mask.solid(1, 1)) for x in (0, 2))
    for touched in (left, right, left):
        world.step()
        assert list(collisions(world, Animated, Mask)) == [(walker, touched)]


def test_a_clips_own_masks_come_first():
    masks = [Mask.from_rows(["#."]), Mask.from_rows([".#"])]
    world, entity = playing(Animated(Clip(FRAMES[:2], TICK, masks=masks)))
    world.step(2)
    assert world.get(entity, Mask).rows() == [".#"]


def test_the_sprite_is_written_only_when_the_frame_changes():
    sprite = Sprite(FRAMES[0], layer=4)
    world, _ = playing(Animated(CLIPS), sprite)
    sprite.watched_as = 7
    writes = set()
    sprite.watcher = new_writes()._replace(image=writes, other=writes)
    writes.clear()
    world.step(2)
    assert not writes
    world.step()
    assert writes == {7}
    assert sprite.layer == 4


def test_mistakes_fail_at_the_call_and_change_nothing():
    animated = Animated(CLIPS)
    with pytest.raises(NotFound, match="Did you mean 'walk'"):
        animated.play("hit", then="wlak")
    with pytest.raises(BadValue, match="0 to 2"):
        animated.hold(3)
    assert animated == Animated(CLIPS)
    with pytest.raises(BadType, match="Clip"):
        Animated(FRAMES)
    for speed in -1, math.nan, math.inf:
        with pytest.raises(BadValue, match="speed"):
            Animated(CLIPS, speed=speed)


def test_a_held_clip_that_a_patch_has_shortened_shows_its_first_frame():
    world = World()
    animated = Animated({"walk": Clip(FRAMES)})
    entity = world.spawn(animated)
    animated.hold(-1)
    animated.clips["walk"] = Clip(FRAMES[:2])
    world.run(animate)
    assert (animated.frame, world.get(entity, Sprite).image) == (0, FRAMES[0])
