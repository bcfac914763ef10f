"""Draws each peer's time as a multiple of kinetra's, on a logarithmic axis."""

import math
from html import escape
from pathlib import Path

from parts import PARTS
from results import SET_NAMES, Figure, newest_first

CHARTED = ["rigid", "crowd", "soft", "robots", "loading", "dynamics"]
# Okabe and Ito's palette, which the colour-blind can tell apart.
COLOURS = {
    "Box3D": "#e69f00",
    "Rapier": "#0072b2",
    "Jolt": "#009e73",
    "PhysX PGS": "#cc79a7",
    "PhysX TGS": "#d55e00",
    "MuJoCo": "#56b4e9",
    "Pinocchio": "#000000",
}
TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32]
# In pixels.
WIDTH, LEFT, RIGHT, TOP, ROW = 820, 250, 790, 96, 17


def place(ratio: float) -> float:
    """What is off the axis is drawn at its end."""
    share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return round(LEFT + (RIGHT - LEFT) * min(max(share, 0), 1), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" {style}>{escape(words.replace("`", ""))}</text>'


def dot(x: float, y: float, colour: str, hollow: bool = False) -> str:
    return f'<circle cx="{x}" cy="{y}" r="4" stroke="{colour}" stroke-width="2" fill="{"none" if hollow else colour}"/>'


def row(figure: Figure, y: float) -> list[str]:
    shapes = [text(LEFT - 12, y, figure.case, 'text-anchor="end"'), f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#eee"/>']
    for peer, time in figure.times.items():
        if peer != "kinetra":
            colour = next(colour for name, colour in COLOURS.items() if peer.startswith(name))
            shapes.append(dot(place(time / figure.times["kinetra"]), y, colour, peer in figure.worse))
    return shapes


def legend() -> list[str]:
    shapes, x = [text(16, 20, "A peer's time as a multiple of kinetra's", 'font-size="16" font-weight="bold"')], 20
    for name, colour in [*COLOURS.items(), ("with a larger error", "#777")]:
        shapes += [dot(x, 48, colour, name not in COLOURS), text(x + 9, 48, name)]
        x += 36 + 7 * len(name)
    return shapes


def draw(path: Path) -> None:
    shapes, y = [], TOP
    for name in CHARTED:
        for measurement in newest_first(name)[:1]:
            if not (figures := [figure for figure in measurement.figures if len(figure.times) > 1]):
                continue
            title = f"{PARTS[name].title} ({SET_NAMES[measurement.instruction_set]})"
            shapes.append(text(16, y, title, 'font-weight="bold"'))
            for figure in figures:
                y += ROW
                shapes += row(figure, y)
            y += ROW + 8
    axis = []
    for tick in TICKS:
        axis.append(f'<path d="M{place(tick)} {TOP - 8}V{y - ROW}" stroke="{"#444" if tick == 1 else "#ddd"}"/>')
        label = {1: "kinetra", TICKS[0]: f"≤ {tick}×", TICKS[-1]: f"≥ {tick}×"}.get(tick, f"{tick}×")
        axis += [text(place(tick), end, label, 'text-anchor="middle"') for end in (TOP - 18, y - 6)]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 12}" font-family="sans-serif" font-size="12">'
    lines = [head, '<rect width="100%" height="100%" fill="white"/>', *legend(), *axis, *shapes, "</svg>\n"]
    path.write_text("\n".join(lines), encoding="utf-8", newline="\n")
