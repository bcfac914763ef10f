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
