"""The code of the manual and of the examples runs, and does what it says."""

import re
import runpy

import numpy as np
import pytest
from support import ROOT, G

PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_code_runs(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    assert blocks
    names = {}
    for number, block in enumerate(blocks, 1):
        exec(compile(block, f"{page.name}, block {number}", "exec"), names)  # noqa: S102


def test_a_late_jump_is_rolled_back_into_the_game():
    example = runpy.run_path(str(ROOT / "examples" / "coin_run.py"))
    timely, late, never = (example["play"](delay) for delay in (0, 10, 1000))
    assert (timely.score, late.score, never.score) == (3, 3, 2)
    assert late.world.diff(timely.world) is None
    assert timely.world.body("crate").position[0] > example["CRATE_X"] + 0.3


@pytest.mark.parametrize("payload", [0.0, 1.5])
def test_the_arm_weighs_what_it_carries(payload):
    estimate, error = runpy.run_path(str(ROOT / "examples" / "weigh_payload.py"))["carry"](payload)
    assert estimate == pytest.approx(payload, abs=0.01)
    assert error < 0.002


@pytest.mark.parametrize("solver", ["impulse", "newton"])
def test_the_arm_lifts_the_cube(solver):
    example = runpy.run_path(str(ROOT / "examples" / "lift_cube.py"))
    world = example["lift_cube"](solver)
    cube = world.body("cube")
    np.testing.assert_allclose(cube.position, example["CUBE"] + (0, 0, example["LIFT"]), atol=0.005)
    assert {body.name for contact in cube.contacts for body in contact.bodies} == {
        "cube",
        "left_finger",
        "right_finger",
    }
    assert cube.contact_wrench.force[2] == pytest.approx(cube.mass * G, rel=0.02)
