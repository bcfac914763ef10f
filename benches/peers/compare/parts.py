"""The comparisons that `compare` runs."""

from collections.abc import Callable
from dataclasses import dataclass

from results import Figure


@dataclass(frozen=True)
class Part:
    """Either a script, which is run once with each list of options, or a Cargo package with a reader of its lines."""

    title: str
    program: str
    runs: tuple[list[str], ...] = ([],)
    read_line: Callable[[str], Figure | None] | None = None
    # Whether it compiles kinetra again, into a program or a Python package. It then chooses its own rounds.
    rebuilds: bool = False
    # Those that it takes with `--also`.
    optional_peers: tuple[str, ...] = ()


def read_rollback(line: str) -> Figure | None:
    name, *numbers = line.rsplit(maxsplit=11)
    if not numbers[0].isdigit():
        return None
    contacts, step, save, restore, share, rapier, speed_up, *_ = map(float, numbers)
    notes = {"Contacts": f"{contacts:,.0f}", "Step": f"{step:,.0f}", "Share of a step": f"{share:.2f}"}
    return Figure(name.capitalize(), speed_up > 1, {"kinetra": save + restore, "Rapier": rapier}, speed_up, notes)


def read_parry(line: str) -> Figure | None:
    if not line.startswith(("ray:", "distance:")):
        return None
    name, ours, theirs, speed_up, _, unproven = line.rsplit(maxsplit=5)
    return Figure(name.capitalize(), unproven == "0", {"kinetra": float(ours), "Parry": float(theirs)}, float(speed_up))


LARGE_SCENES = ["pyramid", "many_pyramids", "mixed_pile", "convex_pile", "joint_grid"]
TWO_THREADS = ["--threads", "2"]

PARTS = {
    "rigid": Part(
        "Rigid bodies", "engines/race.py", ([], [*LARGE_SCENES, *TWO_THREADS]), optional_peers=("Jolt", "PhysX")
    ),
    "crowd": Part("100 humanoids on 2,000 boxes", "engines/crowd_race.py", ([], TWO_THREADS)),
    "soft": Part("Soft bodies", "engines/soft_race.py"),
    "robots": Part("Robots with contacts", "mujoco/robots.py", ([], ["--batch"])),
    "loading": Part("Loading", "mujoco/loading.py"),
    "dynamics": Part("Robot dynamics", "pinocchio/race.py"),
    "growth": Part("Ten times the bodies", "engines/growth.py"),
    "python": Part("Batches from Python", "batch/race.py", rebuilds=True),
    "rollback": Part("Saving and restoring", "rollback", read_line=read_rollback, rebuilds=True),
    "queries": Part("Queries", "parry", read_line=read_parry, rebuilds=True),
}
