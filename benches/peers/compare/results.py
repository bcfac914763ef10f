"""The measured figures, in a file for each instruction set."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "results"
SET_NAMES = {"avx2": "AVX2", "avx512": "AVX-512", "baseline": "128-bit lanes"}


@dataclass
class Figure:
    """One row of a table. `holds` says whether kinetra meets its targets, of speed and of quality."""

    case: str
    holds: bool
    times: dict[str, float] = field(default_factory=dict)
    speed_up: float | None = None
    # Further columns, by heading.
    notes: dict[str, str] = field(default_factory=dict)
    # The peers that end with a larger error than kinetra is allowed.
    worse: list[str] = field(default_factory=list)


@dataclass
class Measurement:
    """One part's figures, which were all taken in turn on one machine."""

    instruction_set: str
    # ISO 8601, in UTC.
    time: str
    # The machine, the commit, the compiler and the number of rounds, as a sentence.
    origin: str
    figures: list[Figure]


def read(instruction_set: str) -> dict[str, Measurement]:
    """By part."""
    path = FOLDER / f"{instruction_set}.json"
    parts = json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    return {
        name: Measurement(instruction_set, part["time"], part["origin"], [Figure(**it) for it in part["figures"]])
        for name, part in parts.items()
    }


def newest_first(part: str) -> list[Measurement]:
    found = (read(instruction_set).get(part) for instruction_set in SET_NAMES)
    return sorted(filter(None, found), key=lambda it: it.time, reverse=True)


def figure_line(figure: Figure) -> str:
    fields = {key: value for key, value in asdict(figure).items() if value or key == "holds"}
    rounded = json.loads(json.dumps(fields), parse_float=lambda text: float(f"{float(text):.4g}"))
    return "    " + json.dumps(rounded, ensure_ascii=False)


def store(part: str, measurement: Measurement) -> None:
    """Replaces that part's figures for its instruction set. Each figure has a line, so that changes can be read."""
    blocks = [
        f'  "{name}": {{"time": "{it.time}", "origin": {json.dumps(it.origin)}, "figures": [\n'
        + ",\n".join(map(figure_line, it.figures))
        + "\n  ]}"
        for name, it in sorted((read(measurement.instruction_set) | {part: measurement}).items())
    ]
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{measurement.instruction_set}.json").write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")
