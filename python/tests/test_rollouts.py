import dataclasses
import ipaddress
import os
import sys
import tempfile

import numpy as np
import pytest

import kinetra
from kinetra import rollouts

PUCK = """<mujoco>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" friction="0"/>
    <body name="puck" pos="0 0 0.02">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="z" type="slide" axis="0 0 1"/>
      <geom name="puck" size="0.02" mass="1" friction="0.1"/>
    </body>
  </worldbody>
  <actuator><motor name="push" joint="x"/></actuator>
</mujoco>"""


@pytest.fixture
def sweep():
    given = rollouts.grid({("mass", "puck"): [1.0, 2.0, 4.0], ("damping", "x"): [0.0, 0.5, 1.0, 3.0]})
    given["qvel"] = np.tile([2.0, 0.0], (12, 1))
    return rollouts.Rollouts(
        kinetra.load_string(PUCK), 12, ticks=20, steps=5, given=given, record=["time", ("qvel", "x")], every=10, share=5
    )


def assert_equal(found, expected):
    assert found.failures == expected.failures and np.array_equal(found.state_hashes, expected.state_hashes)
    assert found.records.keys() == expected.records.keys()
    assert all(np.array_equal(found.records[key], rows) for key, rows in expected.records.items())


def test_a_sweep_follows_the_closed_form_however_it_is_shared(sweep):
    sweep = dataclasses.replace(sweep, settings={"contacts": False})
    results = rollouts.run(sweep)
    rates = sweep.given["damping", "x"] / sweep.given["mass", "puck"]
    assert results.records["time"] == pytest.approx(np.tile([0.1, 0.2], (12, 1)))
    # Damping is implicit: each step of 2 ms divides the speed by 1 + dt b / m.
    assert results.records["qvel", "x"][..., 0] == pytest.approx(2 / (1 + 0.002 * rates[:, None]) ** [50, 100])
    assert_equal(rollouts.run(dataclasses.replace(sweep, share=12), threads=2), results)


def test_a_table_of_controls_acts_as_a_controller_does(sweep):
    table = np.random.default_rng(0).uniform(-5, 5, (12, 20, 1))
    table[7, 3] = np.nan
    results = rollouts.run(dataclasses.replace(sweep, ctrl=table))
    assert_equal(rollouts.run(dataclasses.replace(sweep, ctrl=lambda _, tick, worlds: table[worlds, tick])), results)
    assert list(results.failures) == [7] and 'actuator "push"' in results.failures[7]
    with pytest.raises(ValueError, match="a row for each of 13 worlds"):
        rollouts.run(dataclasses.replace(sweep, count=13))


@pytest.fixture
def local_ray(monkeypatch):
    """A Ray of its own that listens on loopback alone, and asks nothing of any other host."""
    assert "ray" not in sys.modules, "Ray reads these variables as it is imported"
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO", "0")
    monkeypatch.setenv("RAY_worker_register_timeout_seconds", "300")
    monkeypatch.setenv("RAY_raylet_start_wait_time_s", "300")
    import ray

    # Even with the dashboard and the statistics off, this server would ask the clouds' metadata services where it is.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:
        try:
            ray.init(
                address="local",
                num_cpus=2,
                num_gpus=0,
                include_dashboard=False,
                log_to_driver=False,
                object_store_memory=80 << 20,
                _node_ip_address="127.0.0.1",
                _temp_dir=folder,
            )
            yield
        finally:
            ray.shutdown()


# Ray leaves files and processes of its own to the garbage collector.
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_ray_gives_the_local_results_though_a_worker_dies(sweep, tmp_path, local_ray):
    import psutil

    tester, grave = os.getpid(), tmp_path / "grave"

    def steer(batch, tick, worlds):
        if tick == 11 and 5 in worlds and os.getpid() != tester and not grave.exists():
            grave.write_text(str(os.getpid()))
            os._exit(1)
        ctrl = -3 * batch.read("qpos", "x")
        ctrl[np.array(worlds) == 10] = np.nan
        return ctrl

    sweep = dataclasses.replace(sweep, ctrl=steer)
    results = rollouts.run_on_ray(sweep)
    assert int(grave.read_text()) != tester
    assert_equal(results, rollouts.run(sweep))
    assert list(results.failures) == [10]

    family = {tester, *(child.pid for child in psutil.Process().children(recursive=True))}
    hosts = [it.laddr.ip for it in psutil.net_connections() if it.pid in family and it.status == psutil.CONN_LISTEN]
    assert hosts and all(ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts), hosts
