import random

from engine.features.ui.bindings import on_device, rebound, reset

DEFAULTS = {
    "up": ("up", "w", "pad:up"),
    "jump": ("z", "pad:a"),
    "action": ("space", "enter", "pad:x"),
    "fire": ("space", "pad2:b"),
    "pause": ("escape", "p", "pad:start"),
}


def test_a_new_key_replaces_the_keys_and_leaves_the_pad():
    assert rebound(DEFAULTS, {}, "up", "i") == {"up": ("i", "pad:up")}


def test_another_action_loses_the_key():
    assert rebound(DEFAULTS, {}, "jump", "w") == {"jump": ("w", "pad:a"), "up": ("up", "pad:up")}


def test_taking_an_actions_only_key_swaps_them():
    assert rebound(DEFAULTS, {}, "up", "z")["jump"] == ("pad:a", "up", "w")


def test_actions_that_the_game_lets_share_a_key_may_share_another():
    assert rebound(DEFAULTS, {}, "fire", "enter") == {"fire": ("enter", "pad2:b")}


def test_an_action_stays_with_its_players_pad():
    assert rebound(DEFAULTS, {}, "fire", "pad:y") == {"fire": ("pad2:y", "space")}


def test_no_rebinding_loses_the_way_to_pause_and_a_reset_undoes_one_device():
    chance, changes = random.Random(1), {}
    controls = ["w", "z", "p", "space", "mouse:left", "pad:a", "pad:x", "pad:up"]
    for _ in range(200):
        changes = rebound(DEFAULTS, changes, chance.choice([*DEFAULTS]), chance.choice(controls))
        table = DEFAULTS | changes
        assert {"escape", "pad:start"} <= set(table["pause"])
        assert all(on_device(bound, pad) for bound in table.values() for pad in (False, True))
        assert all(len(set(bound)) == len(bound) for bound in table.values())
        keys_reset = reset(DEFAULTS, changes, pad=False)
        assert on_device((DEFAULTS | keys_reset)["jump"], True) == on_device(table["jump"], True)
        assert reset(DEFAULTS, keys_reset, pad=True) == {}
