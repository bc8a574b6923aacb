"""The fields that the engine's classes had in format 1, whose replays' digests depend on them."""

FIELDS = {
    "engine:Animated": "clips name speed despawn then held finished step shown wait carry",
    "engine:AnimationEnded": "entity name",
    "engine:Answered": "choice index entity",
    "engine:Box": "w h",
    "engine:Camera": (
        "size zoom bounds target center origin smoothing dead_zone zoom_limits layers parallax "
        "background shaking following"
    ),
    "engine:Cancelled": "entity",
    "engine:Changed": "item value entity",
    "engine:Choice": "label enabled note hint options value",
    "engine:Chosen": "item index entity",
    "engine:Circle": "radius",
    "engine:Clip": "frames durations mode masks",
    "engine:Cloud": "particles",
    "engine:Contact": "point normal depth time",
    "engine:Crowd": "radius mass",
    "engine:Damaged": "target shot point pixels destroyed",
    "engine:Damaging": "blast swept",
    "engine:Destructible": "",
    "engine:Dialogue": (
        "theme dim layer active channel steering pages choices speaker speed lines top page "
        "writer asking"
    ),
    "engine:DialogueEnded": "answer entity",
    "engine:Effect": "source name on",
    "engine:Emit": "event channel",
    "engine:Emitter": "particles rate offset on owed pending",
    "engine:Entered": "text entity",
    "engine:GoTo": "label times",
    "engine:Grid": "tile_size origin",
    "engine:GridMover": (
        "grid speed direction can_reverse max_turns tile facing turns stopping trail trail_length "
        "progress left_at"
    ),
    "engine:Input": "down presses releases partial mouse wheel text controls actions",
    "engine:Item": "label enabled note hint",
    "engine:Label": "name",
    "engine:Lifetime": "seconds event channel ticks_left",
    "engine:Listens": "channel",
    "engine:Menu": (
        "theme dim layer active channel steering items title selected panel rows width first_row "
        "last_tick dragging"
    ),
    "engine:OptionsState": "page rebinding ticks_left",
    "engine:Parent": "entity offset rotate degrees placed",
    "engine:Particles": (
        "image speed angle spread life area gravity drag fade colour size layer additive screen"
    ),
    "engine:Position": "x y",
    "engine:Properties": "_values",
    "engine:RayHit": "entity point normal distance",
    "engine:Rect": "x y w h",
    "engine:Rotation": "degrees",
    "engine:ScreenWrap": "area",
    "engine:Script": "steps labels at wait jumps finished",
    "engine:ScriptEnded": "entity",
    "engine:Settings": "volume muted fullscreen effect bindings",
    "engine:Shake": "strength ticks left offset",
    "engine:Sheet": "frames clips",
    "engine:Slider": "label enabled note hint value low high step",
    "engine:Span": "start end first last whole colour",
    "engine:Sprite": (
        "image layer anchor flip_x flip_y scale tint alpha flash additive screen visible"
    ),
    "engine:Steering": "pointer holding held_ticks wheel",
    "engine:Still": "",
    "engine:Swarm": "images layer additive screen visible wrap columns",
    "engine:TailSegment": "leader",
    "engine:Text": (
        "text colour align valign offset width scale font layer alpha shadow shown screen visible"
    ),
    "engine:TextField": (
        "theme dim layer active channel steering title text limit allowed upper caret idle_ticks "
        "waiting"
    ),
    "engine:Theme": (
        "text accent faint panel border highlight dim font scale move_sound choose_sound type_sound"
    ),
    "engine:Tile": "look solid one_way opaque offset size properties",
    "engine:TileCollider": "left right top bottom drop last",
    "engine:TileLayer": "tiles name layer offset tint alpha visible parallax blocks",
    "engine:TileLeaving": "entity tile toward",
    "engine:TileMap": "tileset layers cell_size orientation render_order light",
    "engine:TileReached": "entity tile",
    "engine:Tileset": "tiles",
    "engine:Tween": "plan entity ticks",
    "engine:TweenPlan": "kind ends ticks ease delay yoyo length event channel despawn",
    "engine:Tweening": "plan elapsed spans",
    "engine:Tweens": "running",
    "engine:Typed": "entity",
    "engine:Typewriter": "speed sound text ticks shown",
    "engine:Velocity": "x y",
    "engine:Wait": "seconds",
    "engine:WaitFor": "kind channel matching",
    "engine:Widget": "theme dim layer active channel steering",
    "engine:YSorted": "layers",
    "engine:_Unwatched": (
        "image layer anchor flip_x flip_y scale tint alpha flash additive screen visible"
    ),
}
