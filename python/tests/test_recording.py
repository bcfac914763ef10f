"""Recordings, read back with nothing but json and NumPy."""

import json
import struct

import numpy as np
import pytest
from support import ball, world_with_floor

import kinetra


def last_keys(glb, name):
    """The last value of each channel of the node of this name."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document, numbers = json.loads(glb[20 : 20 + length]), glb[28 + length :]
    animation, keys = document["animations"][0], {}
    for channel in animation["channels"]:
        if document["nodes"][channel["target"]["node"]]["name"] == name:
            accessor = document["accessors"][animation["samplers"][channel["sampler"]]["output"]]
            view = document["bufferViews"][accessor["bufferView"]]
            values = np.frombuffer(numbers, "<f4", view["byteLength"] // 4, view["byteOffset"])
            keys[channel["target"]["path"]] = values.reshape(accessor["count"], -1)[-1]
    return keys


def test_the_last_frame_has_the_final_pose(tmp_path):
    world, _ = world_with_floor()
    thrown = world.add_body(ball((0, 0, 1), name="ball", linear_velocity=(1, 0, 0), angular_velocity=(0, 2, 0)))
    recording = kinetra.Recording(frames_per_second=20)
    recording.record(world)
    for _ in range(31):
        world.step()
        recording.record(world)
    recording.capture(world)
    np.testing.assert_allclose(recording.times, [*np.arange(11) / 20, 31 / 60])

    recording.write_file(tmp_path / "throw.glb")
    assert (tmp_path / "throw.glb").read_bytes() == recording.to_glb()
    keys = last_keys(recording.to_glb(), "ball")
    np.testing.assert_allclose(keys["translation"], thrown.position, atol=1e-6)
    assert abs(np.roll(keys["rotation"], 1) @ thrown.rotation) == pytest.approx(1, abs=1e-6)


def test_a_mesh_that_cannot_be_read_warns_once(tmp_path):
    (tmp_path / "shell.stl").write_text("not a mesh")
    visual = '<visual><geometry><mesh filename="shell.stl"/></geometry></visual>'
    (tmp_path / "robot.urdf").write_text(f'<robot name="robot"><link name="base">{visual}</link></robot>')
    world, recording = kinetra.World(kinetra.load(tmp_path / "robot.urdf")), kinetra.Recording()
    with pytest.warns(kinetra.SceneWarning, match=r"shell\.stl"):
        recording.capture(world)
    recording.capture(world)
    assert len(recording.times) == 1


def test_misuse_is_an_error(tmp_path):
    for rate in (0, -1, float("nan"), float("inf")):
        with pytest.raises(kinetra.InvalidValueError, match="frame rate"):
            kinetra.Recording(frames_per_second=rate)
    with pytest.raises(TypeError, match="give a World"):
        kinetra.Recording().record(kinetra.Scene())
    with pytest.raises(FileNotFoundError):
        kinetra.Recording().write_file(tmp_path / "absent" / "motion.glb")
