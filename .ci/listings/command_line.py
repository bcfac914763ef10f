"""What the `kinetra` command promises: flags, the keys and types of its JSON, and the columns of a trajectory."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

# One of all that a result can list.
MODEL = """<mujoco>
  <worldbody>
    <body name="BODY"><freejoint name="FREE"/><geom size="0.1"/></body>
    <body pos="1 0 0"><joint name="BALL" type="ball"/><geom size="0.1"/></body>
    <body pos="2 0 0"><joint name="HINGE" range="-90 90"/><geom size="0.1"/></body>
    <flexcomp name="FLEX" type="direct" dim="1" point="9 0 2 9 0 1" element="0 1"><edge equality="true"/></flexcomp>
  </worldbody>
  <actuator><general joint="HINGE" dyntype="integrator" ctrlrange="-1 1" forcerange="-1 1"/></actuator>
  <sensor><clock name="SCALAR"/><subtreecom name="VECTOR" body="BODY"/></sensor>
  <keyframe><key name="KEY"/></keyframe>
</mujoco>"""
DOFS = 10
QPOS = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0]
STATES: dict[str, list[dict[str, object]]] = {
    "moving.json": [{"qpos": QPOS, "qvel": [0] * DOFS, "act": [0], "ctrl": [0]}],
    "forced.json": [{"qacc": [0] * DOFS, "tau": [0] * DOFS}],
    "overflowing.json": [{"qvel": [1e200] * DOFS}],
}
RUNS = [
    ("info", 0),
    ("dynamics --derivatives --states forced.json", 0),
    ("bench", 0),
    ("run --steps 1 --states moving.json --profile --out trajectory.csv", 0),
    ("run --steps 1 --states overflowing.json", 1),
]
# Their keys follow the step's design.
UNPROMISED = (".profile.seconds", ".profile.counts")
TYPES = {dict: "object", list: "list", str: "string", int: "integer", float: "number", bool: "boolean"}


def promises(binary: Path) -> Iterator[str]:
    with TemporaryDirectory() as name:
        folder = Path(name)

        def output(arguments: str, status: int = 0) -> str:
            command = [str(binary), *arguments.split()]
            done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
            if done.returncode != status:
                raise SystemExit(f"`kinetra {arguments}` ended with {done.returncode}, not {status}:\n{done.stderr}")
            return done.stdout

        overview = output("-h")
        yield from _flags("kinetra", overview)
        for command in re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE):
            yield f"kinetra {command}"
            # The flags of `view` are the viewer's, which is another program.
            if command not in ("view", "help"):
                yield from _flags(f"kinetra {command}", output(f"{command} -h"))

        (folder / "model.xml").write_text(MODEL)
        for file, states in STATES.items():
            (folder / file).write_text(json.dumps(states))
            yield from (f"states file: [].{key}" for key in states[0])
        for arguments, status in RUNS:
            result = json.loads(output(f"{arguments} model.xml --json", status))
            yield from (f"JSON of {arguments.split()[0]}: {key}" for key in _keys("", result))
        headings = (folder / "trajectory.csv").read_text().partition("\n")[0]
        yield from (f"trajectory column: {heading}" for heading in headings.split(","))


def _flags(command: str, usage: str) -> Iterator[str]:
    yield from (f"kinetra {form}" for form in re.findall(r"^Usage: \S+ (.*)", usage, re.MULTILINE))
    for short, flag, value, rest in re.findall(
        r"^ +(?:(-\w), )?(--[\w-]+)( <)?(.*(?:\n {10}.*)*)", usage, re.MULTILINE
    ):
        # The help may be wrapped anywhere.
        text = " ".join(rest.split())
        yield f"{command} {flag}{' VALUE' if value else ''}"
        if short:
            yield f"{command} {short} is {flag}"
        for choices in re.findall(r"\[possible values: (.*?)\]", text):
            yield from (f"{command} {flag} takes {choice}" for choice in choices.split(", "))
        yield from (f"{command} {flag} is {it} by default" for it in re.findall(r"\[default: (\S+)\]", text))


def _keys(path: str, value: object) -> Iterator[str]:
    if value is not None:
        yield f"{path or '.'} is {TYPES[type(value)]}"
    if isinstance(value, dict) and path not in UNPROMISED:
        for key, member in value.items():
            yield from _keys(f"{path}.{key}", member)
    elif isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)
