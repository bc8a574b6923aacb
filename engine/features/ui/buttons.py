"""Buttons, captions and progress bars."""

from dataclasses import KW_ONLY, dataclass
from math import ceil
from operator import attrgetter

from engine.assets.colour import RGBA, Colour, rgba
from engine.assets.fonts.markup import Markup
from engine.assets.images.image import Image
from engine.core.checks import number
from engine.core.errors import BadType, BadValue, choices
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.drawing.text import ALIGN
from engine.features.ui.brush import Brush, inset, mixed, shade
from engine.features.ui.layout import Gui
from engine.features.ui.menu import Item
from engine.features.ui.node import Attention, Behaviour, WidgetNode, behaves
from engine.features.ui.theme import play


@dataclass(slots=True)
class Button(Item):
    """Emits `Clicked` when it is pressed and let go, or confirmed. Its `hint` is a tooltip."""

    label: str = ""
    icon: Image | None = None
    _: KW_ONLY
    icon_size: float | None = None
    """The icon's height. By default it has the theme's scale."""
    stacked: bool = False
    """Puts the icon, the label and the note above one another."""
    selected: bool = False
    """Shows it as the chosen one of a group."""
    colour: Colour | None = None
    bare: bool = False
    """It has no frame until it is pointed at."""
    action: str | None = None
    """An action whose press clicks it too."""

    def __post_init__(self) -> None:
        _check(self, self.label, self.icon, self.colour)


@dataclass(frozen=True, slots=True)
class Clicked:
    """The player clicked or confirmed this entity's Button."""

    entity: int


@dataclass(slots=True)
class Caption:
    """Words, an icon or both, for a panel. The words wrap to the width that it is given."""

    text: str | Markup = ""
    icon: Image | None = None
    _: KW_ONLY
    icon_size: float | None = None
    colour: Colour | None = None
    align: str = "left"
    scale: float = 1
    """The size of the words, against the theme's."""
    hint: str = ""
    """A tooltip."""

    def __post_init__(self) -> None:
        _check(self, self.text, self.icon, self.colour)
        if self.align not in ALIGN:
            raise BadValue(f"Words can't be aligned {self.align!r}. {choices(self.align, ALIGN)}")
        if not number(self.scale, "A Caption's scale") > 0:
            raise BadValue(f"A Caption's scale must be above 0, but it is {self.scale!r}.")


@dataclass(slots=True)
class Progress:
    """A bar that is filled to `value`, from 0 to 1."""

    value: float = 0
    label: str = ""
    _: KW_ONLY
    colour: Colour | None = None
    hint: str = ""
    """A tooltip."""

    def __post_init__(self) -> None:
        number(self.value, "The value of a Progress")
        _check(self, self.label, None, self.colour)


def _check(widget: object, words: object, icon: object, colour: Colour | None) -> None:
    name = type(widget).__name__
    if isinstance(words, Image):
        raise BadType(f"A {name} takes its words first. Write {name}(icon=image).")
    if not isinstance(icon, Image | None):
        raise BadType(f"A {name}'s icon is an Image, not {icon!r:.60}. Use Image.load.")
    if colour is not None:
        rgba(colour)


def icon_size(node: WidgetNode) -> Point:
    """The size at which a widget shows its icon, if it has one."""
    if (icon := getattr(node.widget, "icon", None)) is None:
        return 0, 0
    height = node.widget.icon_size or icon.height * node.style.unit
    return icon.width * height / icon.height, height


def draw_face(node: WidgetNode, brush: Brush, attention: Attention) -> Colour:
    """Draw what a button's words stand on, and give their colour."""
    theme, widget, rect, unit = brush.theme, node.widget, node.rect, brush.style.unit
    own, selected = getattr(widget, "colour", None), getattr(widget, "selected", False)
    fill, border = rgba(own or theme.highlight), shade(own, 0.3) if own else rgba(theme.border)
    part, ink = "button", _legible_on(fill, brush) if own else theme.text
    if not widget.enabled:
        part, ink = "disabled", theme.faint
        fill, border = (mixed(rgba(theme.highlight), rgba(theme.panel), s) for s in (0.65, 0))
    elif attention.pressed:
        part, fill = "pressed", shade(fill, -0.25)
    elif selected or attention.open:
        part, border = "selected", rgba(theme.accent)
        fill, ink = shade(fill, 0.06), ink if own else border
    elif attention.hovered or attention.focused:
        part, fill, border = "hovered", shade(fill, 0.09), shade(border, 0.25)
    if getattr(widget, "bare", False):
        if part not in ("button", "disabled"):
            brush.rounded(rect, (*rgba(theme.text)[:3], 36))
    elif not brush.skinned(rect, part):
        raised = part not in ("pressed", "disabled")
        brush.frame(rect, part, shade(fill, -0.3) if raised else fill, border)
        if raised:
            face = Rect(rect.x + unit, rect.y + unit, rect.w - 2 * unit, rect.h - 3 * unit)
            (brush.rounded if brush.style.radius else brush.box)(face, fill)
    return ink


def _legible_on(fill: RGBA, brush: Brush) -> Colour:
    """Whichever of the theme's text and panel colours differs more from the fill."""

    def brightness(colour: Colour) -> int:
        r, g, b, _ = rgba(colour)
        return 3 * r + 6 * g + b

    inks = brush.theme.text, (*rgba(brush.theme.panel)[:3], 255)
    return max(inks, key=lambda ink: abs(brightness(ink) - brightness(fill)))


@behaves(Button)
class _Buttons(Behaviour):
    values = attrgetter(
        "label", "icon", "note", "enabled", "selected", "colour", "icon_size", "stacked", "bare",
        "label.__class__", "note.__class__",
    )  # fmt: skip
    interactive = True

    def measure(self, node: WidgetNode) -> Point:
        button, style, (w, h) = node.widget, node.style, icon_size(node)
        words = [style.room(text) for text in (button.label, button.note) if text != ""]
        trim = style.row - style.line
        if button.stacked:
            return max([w, *words]) + 2 * style.pad, h + len(words) * style.line + 2 * style.pad
        if button.label == "" and w:
            return max(w + trim, style.row), max(h + trim, style.row)
        across = sum(words) + w + style.pad * (len(words) * 2 + 2 - (not w) + bool(button.label))
        return across, max(h + trim, style.row)

    def draw(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        button, style, theme, (w, h) = node.widget, node.style, brush.theme, icon_size(node)
        ink = draw_face(node, brush, attention)
        label, note = style.words(button.label), style.words(button.note)
        note_ink = theme.accent if button.enabled and not button.colour else ink
        area = inset(node.rect, style.pad, 0)
        middle, level = area.center
        level += style.unit * attention.pressed
        top = (level - style.line / 2) // 1
        if button.stacked:
            lines = [(text, each) for text, each in ((label, ink), (note, note_ink)) if text]
            x, y = middle - w / 2, level - (h + len(lines) * style.line) / 2
            for index, (text, colour) in enumerate(lines):
                below = (y + h + index * style.line) // 1
                brush.label(style.fitted(text, area.w), middle, below, colour, 0.5)
        elif label or not w:
            lead = w + style.pad if w else 0
            trail = style.width(note) + style.pad if note else 0
            label = style.fitted(label, area.w - lead - trail)
            x = area.x + style.pad // 2 if note else middle - (lead + style.width(label)) / 2
            x, y = x + (not w) * style.unit / 2, level - h / 2
            brush.label(label, x + lead, top, ink)
            brush.label(note, area.right - style.pad // 2, top, note_ink, 1)
        else:
            x, y = middle - w / 2, level - h / 2
        if button.icon:
            faded = attention.dragged or not button.enabled
            brush.image(Rect(x // 1, y // 1, w, h), button.icon, (*[255] * 3, 80 if faded else 255))
        if w and not (label or button.stacked):
            right, top = (
                node.rect.right - 3 * style.unit,
                node.rect.bottom - style.line - style.unit,
            )
            brush.label(note, right + style.unit, top + style.unit, shade(theme.panel, -0.5), 1)
            brush.label(note, right, top, ink, 1)

    def activate(self, world: World, gui: Gui, node: WidgetNode) -> None:
        play(world, node.style.theme.choose_sound)
        world.emit(Clicked(node.entity), node.channel)


@behaves(Caption)
class _Captions(Behaviour):
    values = attrgetter("text", "text.__class__", "icon", "icon_size", "colour", "align", "scale")

    def measure(self, node: WidgetNode) -> Point:
        style, text = node.style, str(node.widget.text)
        growth = style.room(node.widget.text) / (style.width(text) or 1)
        return self._lead(node) + ceil(
            style.font.measure(text)[0] * style.unit * growth * node.widget.scale
        ), 0

    def height(self, node: WidgetNode, width: float) -> float:
        caption, style = node.widget, node.style
        count = style.count_lines(caption.text, self._room(node, width))
        words: float = count * style.line * caption.scale
        return (
            icon_size(node)[1]
            if caption.icon and caption.text == ""
            else max(words, icon_size(node)[1])
        )

    def draw(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        caption, style, rect, (w, h) = node.widget, node.style, node.rect, icon_size(node)
        room = self._room(node, rect.w)
        lines = style.lines(style.words(caption.text), room)
        # A translation may need more lines than there is room for.
        most = max(style.count_lines(caption.text, room), int(rect.h / style.line / caption.scale))
        if 0 < most < len(lines):
            lines[most - 1 :] = [style.cut_short(lines[most - 1], room)]
        share, lead = ALIGN[caption.align], self._lead(node)
        widest, step = max(map(style.width, lines), default=0), style.line * caption.scale
        left, level = rect.x + (rect.w - lead - widest * caption.scale) * share, rect.center[1]
        if caption.icon:
            brush.image(Rect(left // 1, (level - h / 2) // 1, w, h), caption.icon)
        x, colour = left + lead + widest * caption.scale * share, caption.colour or style.theme.text
        for index, line in enumerate(lines):
            top = (level + (index - len(lines) / 2) * step) // 1
            brush.label(line, x, top, colour, share, caption.scale)

    def is_solid(self, node: WidgetNode) -> bool:
        return bool(node.widget.hint)

    def _lead(self, node: WidgetNode) -> float:
        width = icon_size(node)[0]
        return width + node.style.pad if width and node.widget.text != "" else width

    def _room(self, node: WidgetNode, width: float) -> float:
        # A pixel to spare, since rectangles are rounded.
        return float(width + 1 - self._lead(node)) / float(node.widget.scale)


def draw_bar(brush: Brush, rect: Rect, share: float, colour: Colour) -> None:
    """Draw a track, filled that far."""
    theme, unit = brush.theme, brush.style.unit
    if not brush.skinned(rect, "track"):
        brush.rounded(rect, theme.border)
        brush.rounded(inset(rect, unit), shade(theme.panel, -0.35))
    inner = inset(rect, unit)
    if width := (inner.w * min(max(share, 0), 1) + 0.5) // 1:
        filled = inner._replace(w=width)
        if not brush.skinned(filled, "fill"):
            brush.rounded(filled, colour)


@behaves(Progress)
class _Bars(Behaviour):
    values = attrgetter("value", "label", "label.__class__", "colour")

    def measure(self, node: WidgetNode) -> Point:
        style, label = node.style, node.widget.label
        height = style.line + 2 * style.unit if label else 2 * style.pad
        return max(6 * style.line, style.room(label) + 2 * style.pad), height

    def draw(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        bar, rect, style = node.widget, node.rect, node.style
        fill = rgba(bar.colour or style.theme.accent)
        share = min(bar.value, 1) if bar.value > 0 else 0
        draw_bar(brush, rect, share, fill)
        if label := style.fitted(bar.label, rect.w - style.pad):
            # The words change colour where the fill ends, so that all of them can be read.
            edge = style.unit + ((rect.w - 2 * style.unit) * share + 0.5) // 1
            filled, rest = rect._replace(w=edge), rect._replace(x=rect.x + edge, w=rect.w - edge)
            for part, ink in (filled, _legible_on(fill, brush)), (rest, style.theme.text):
                brush.clip(part)
                brush.label(label, rect.center[0], (rect.center[1] - style.line / 2) // 1, ink, 0.5)

    def is_solid(self, node: WidgetNode) -> bool:
        return bool(node.widget.hint)
