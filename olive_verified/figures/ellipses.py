"""The figure of the shrinking ellipses: all at one scale, and then each round."""

import math
from typing import Any

from olive_verified.figures.shrinking import Dot, Oval, Panel, shrinking
from olive_verified.numbers import NumberLike
from olive_verified.running.result import Run

_MAX_NUMBERED = 12
_FATES: dict[str, dict[str, object]] = {
    "kept": {"label": "ξ of a survivor", "color": "black"},
    "dropped": {"label": "eliminated", "color": "white", "markeredgecolor": "black"},
    "chosen": {"label": "chosen", "color": "C3", "markersize": 7},
}


def draw_ellipses(figure: Any, run: Run, level: NumberLike | None) -> None:
    """Each round is stretched so that the ellipse before it is a circle, which keeps ratios."""
    shapes = shrinking(run, level)
    count = 1 + len(shapes.panels)
    rows, columns = -(-count // 4), min(count, 4)
    figure.set_size_inches(max(2.8 * columns, 7), 3.2 * rows + 0.8)
    whole, *others = (figure.add_subplot(rows, columns, i + 1) for i in range(count))
    colours = ["0.5", *(f"C{(0, 2, 4, 1, 9, 5, 6, 8)[i % 8]}" for i in range(count))]
    for oval, colour in zip(shapes.ovals, colours, strict=False):
        _draw_oval(whole, oval, colour)
    whole.set_title(f"Level {shapes.level}: all the ellipses\nat one scale")
    for i, (axes, panel) in enumerate(zip(others, shapes.panels, strict=True)):
        _draw_oval(axes, shapes.ovals[0], colours[i], alpha=0.04)
        _draw_oval(axes, panel.after, colours[i + 1])
        _draw_cut(axes, panel)
        left = f"{run.rounds[panel.round - 1].survivors} of {len(panel.dots)} left"
        axes.set_title(f"Round {panel.round}: area × {panel.ratio:g}\n{left}")
    for axes in (whole, *others):
        axes.set(xlim=(-1.45, 1.45), ylim=(-1.45, 1.45), aspect="equal")
        axes.set_axis_off()
    note = "Each round is stretched so that the ellipse before it is a circle."
    handles = others[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", ncols=4, title=note)


def _draw_oval(axes: Any, oval: Oval, colour: str, alpha: float = 0.2) -> None:
    from matplotlib.patches import Ellipse

    size = (2 * oval.first, 2 * oval.second)
    axes.add_patch(Ellipse((0, 0), *size, angle=oval.angle, fc=(colour, alpha), ec=colour))


def _draw_cut(axes: Any, panel: Panel) -> None:
    from matplotlib.patches import Rectangle

    width = min(panel.slab_width, 2)
    slab = Rectangle((-width, -2), 2 * width, 4, angle=panel.slab_angle, rotation_point="center")
    axes.add_patch(slab).set(color="0.85", zorder=0, label="the round's slab")
    for fate, style in _FATES.items():
        dots = [dot for dot in panel.dots if dot.fate == fate]
        axes.plot([dot.x for dot in dots], [dot.y for dot in dots], "o", **style)
    numbered: list[list[Dot]] = []  # Dots that are close share a label.
    for dot in panel.dots if len(panel.dots) <= _MAX_NUMBERED else []:
        near = (g for g in numbered if math.hypot(g[0].x - dot.x, g[0].y - dot.y) < 0.04)
        if (group := next(near, None)) is None:
            numbered.append(group := [])
        group.append(dot)
    for group in numbered:
        text, place = ", ".join(str(dot.function) for dot in group), (group[0].x, group[0].y)
        axes.annotate(text, place, (4, 3), textcoords="offset points", fontsize=8)
