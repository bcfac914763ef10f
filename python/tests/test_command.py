import json
import subprocess
import sys

import numpy as np
from support import MODELS

import kinetra


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "kinetra", *arguments], capture_output=True, text=True, check=False)


def test_the_command_and_the_package_simulate_alike():
    done = command("run", str(MODELS / "humanoid.xml"), "--steps", "20", "--json")
    assert done.returncode == 0, done.stderr
    world = kinetra.World(kinetra.load(MODELS / "humanoid.xml"))
    world.step(steps=20)
    np.testing.assert_array_equal(json.loads(done.stdout)["states"][0]["qpos"], world.spawned.qpos)


def test_the_exit_status_tells_success_failure_and_misuse():
    assert command("--version").stdout.split() == ["kinetra", kinetra.__version__]
    missing = command("info", "absent.xml")
    assert (missing.returncode, "absent.xml" in missing.stderr) == (1, True)
    assert command("--no-such-option").returncode == 2
