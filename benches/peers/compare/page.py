"""Writes the stored figures into docs/performance.md, between each `<!-- NAME -->` and the next `<!-- end -->`."""

import math
import re
import textwrap
from pathlib import Path

from parts import PARTS
from results import SET_NAMES, Figure, Measurement, newest_first


def number(value: float) -> str:
    """With at least three digits."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}" if value > 0 else "0"


def cells(figure: Figure, own: Measurement, others: list[Measurement]) -> dict[str, str]:
    """By heading."""
    row = {engine: number(time) + "†" * (engine in figure.worse) for engine, time in figure.times.items()}
    if figure.speed_up:
        row[f"Speed-up, {SET_NAMES[own.instruction_set]}"] = f"**{figure.speed_up:.3g}**"
        for other in others:
            speed_up = next((it.speed_up for it in other.figures if it.case == figure.case), None)
            row[f"On {SET_NAMES[other.instruction_set]}"] = f"{speed_up:.3g}" if speed_up else ""
    return row | figure.notes


def table(part: str) -> str:
    """The newest figures in full. Other instruction sets give only speed-ups, as their times are other machines'."""
    if not (measurements := newest_first(part)):
        return "It has not been measured."
    own, *others = measurements
    cases = {figure.case for figure in own.figures}
    others = [other for other in others if any(it.case in cases and it.speed_up for it in other.figures)]
    rows = [{"Case": figure.case} | cells(figure, own, others) for figure in own.figures]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    is_numeric = [all(re.fullmatch(r"[\d.,*†–]*", row.get(heading, "")) for row in rows) for heading in headings]
    lines = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
    text = [f"| {' | '.join(line)} |" for line in lines]
    text.insert(1, "|" + "".join("--:|" if numeric else "---|" for numeric in is_numeric))
    origins = (f"{SET_NAMES[it.instruction_set]}: {it.origin}." for it in [own, *others])
    return "\n".join([*text, "", *(textwrap.fill(origin, 120) for origin in origins)])


def shortfalls() -> str:
    """Every case in which a peer is the faster, or kinetra misses a target."""
    lines = []
    for name, part in PARTS.items():
        for figure in next((it.figures for it in newest_first(name)), []):
            own = figure.times.get("kinetra", 0)
            faults = [
                f"{peer} is {own / time:.2f} times as fast" + ", with a larger error" * (peer in figure.worse)
                for peer, time in figure.times.items()
                if time < own
            ]
            if not own and figure.speed_up and figure.speed_up < 1:
                faults.append(f"the peer is {1 / figure.speed_up:.2f} times as fast")
            if not figure.holds:
                faults.append("kinetra misses a target" + (f", at {figure.speed_up:.3g}" if figure.speed_up else ""))
            lines += [f"- {part.title}, {figure.case}: {'; '.join(faults)}."] if faults else []
    return "\n".join(lines) or "In no case here."


def rewrite(page: Path) -> None:
    def filled(match: re.Match[str]) -> str:
        return f"<!-- {match[1]} -->\n{shortfalls() if match[1] == 'shortfalls' else table(match[1])}\n<!-- end -->"

    text = re.sub(r"<!-- (\w+) -->\n.*?<!-- end -->", filled, page.read_text(encoding="utf-8"), flags=re.DOTALL)
    page.write_text(text, encoding="utf-8", newline="\n")
