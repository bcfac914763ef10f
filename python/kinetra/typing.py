"""The aliases in kinetra's signatures, for annotating your own code. A set of choices may grow in any version."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from kinetra._dynamics import Frame
    from kinetra._shape import Shape

__all__ = [
    "AnyFrame",
    "Array",
    "BatchNumber",
    "BodyKind",
    "CombineRule",
    "ConstraintAxis",
    "ConstraintKind",
    "Drive",
    "Integrator",
    "Interior",
    "ItemKind",
    "JointKind",
    "Number",
    "Range",
    "Rows",
    "SensorField",
    "SensorKind",
    "SensorTarget",
    "Solver",
    "TendonPath",
    "Transmission",
    "Vector",
    "VisualGeometry",
    "Waypoint",
]

Array: TypeAlias = NDArray[np.float64]
"""Numbers that kinetra gives."""
Rows: TypeAlias = NDArray[np.floating[Any]]
"""Numbers that a batch gives, in its own `dtype`, with a row for each world."""
Vector: TypeAlias = Sequence[float] | NDArray[np.floating[Any]] | NDArray[np.integer[Any]]
"""A few numbers that kinetra takes, such as a point or a quaternion."""
Range: TypeAlias = tuple[float, float]
"""The lowest and the highest value."""

Number: TypeAlias = Literal["f64", "f32", "fixed"]
"""What a world computes in."""
BatchNumber: TypeAlias = Literal["f64", "f32"]
"""What a batch computes in."""
Solver: TypeAlias = Literal["impulse", "pgs", "newton"]
"""How contacts, limits and constraints are held."""
Integrator: TypeAlias = Literal["euler", "explicit_euler", "verlet", "rk4", "implicit_fast", "implicit"]
"""How Newton and PGS go from accelerations to the next state."""
CombineRule: TypeAlias = Literal["average", "geometric_mean", "min", "multiply", "max"]
"""How the coefficients of two surfaces become one."""
Interior: TypeAlias = Literal["solid", "hollow", "ignored"]
"""What a ray makes of a shape that it starts in."""

ItemKind: TypeAlias = Literal[
    "body", "joint", "collider", "actuator", "tendon", "sensor", "constraint", "deformable", "keyframe"
]
"""What can be removed from a scene."""
BodyKind: TypeAlias = Literal["fixed", "kinematic", "dynamic", "link"]
"""What moves a body of a world."""
JointKind: TypeAlias = Literal["hinge", "slide", "ball", "free"]
"""What a joint lets a body do."""
ConstraintKind: TypeAlias = (
    Literal["fixed", "ball", "hinge", "slider", "six_axis"]
    | tuple[Literal["distance", "rope", "gear"], float]
    | tuple[Literal["spring"], float, float, float]
)
"""The name of the class method that makes a `Constraint`, with its arguments."""
ConstraintAxis: TypeAlias = Literal["x", "y", "z", "swing_x", "swing_y", "twist", "distance", "cone", "gear"]
"""A measure of where a constraint's frame *b* is in its frame *a*: a length (m) or an angle (rad)."""
VisualGeometry: TypeAlias = (
    tuple[Literal["shape"], "Shape"]
    | tuple[Literal["mesh_file"], str | PathLike[str], Vector]
    | tuple[Literal["triangles"], ArrayLike, ArrayLike]
)
"""A shape; a mesh file with its scale; or vertices (m) with three indices for each triangle."""
AnyFrame: TypeAlias = "str | int | Frame"
"""In a model: the name of a link or else of a site, a link's index, or a `Frame`."""

Drive: TypeAlias = (
    Literal["passive", "torque"] | tuple[Literal["position"], float, float] | tuple[Literal["velocity"], float]
)
"""The actuator of a URDF joint. A position drive has a stiffness and a damping, and a velocity drive a damping."""
Transmission: TypeAlias = (
    tuple[Literal["joint", "joint_in_parent", "tendon", "site", "adhesion"], str]
    | tuple[Literal["site_from"], str, str]
    | tuple[Literal["slider_crank"], str, str, float]
    | Literal["idle"]
)
"""What an actuator acts on, by name. "site_from" adds a reference site; a crank has two sites and a rod's length (m)."""
Waypoint: TypeAlias = (
    tuple[Literal["site"], str] | tuple[Literal["wrap"], str, str | None] | tuple[Literal["pulley"], float]
)
"""A site; an obstacle, with the site on the side to pass; or a pulley, with the divisor of the next branch's length."""
TendonPath: TypeAlias = (
    tuple[Literal["fixed"], Sequence[tuple[str, float]]] | tuple[Literal["spatial"], Sequence[Waypoint]]
)
"""Joints with their coefficients, or a way through space."""
SensorTarget: TypeAlias = tuple[
    Literal["joint", "tendon", "actuator", "body", "center_of_mass", "subtree", "collider", "site"], str
]
"""What a sensor is on, and its name."""
SensorKind: TypeAlias = (
    Literal[
        "position",
        "velocity",
        "acceleration",
        "orientation",
        "x_axis",
        "y_axis",
        "z_axis",
        "angular_velocity",
        "angular_acceleration",
        "angular_momentum",
        "actuator_force",
        "limit_distance",
        "limit_velocity",
        "limit_force",
        "accelerometer",
        "gyro",
        "velocimeter",
        "force",
        "torque",
        "touch",
        "rangefinder",
        "inside",
        "distance",
        "distance_normal",
        "nearest_points",
        "clock",
        "kinetic_energy",
        "potential_energy",
    ]
    | tuple[Literal["magnetometer"], Vector]
    | tuple[Literal["contacts"], int, Literal["first", "deepest", "strongest", "net"]]
    | tuple[Literal["idle"], int]
)
"""What a sensor measures. A magnetometer has the field (T); contacts have slots, and a way to fill them."""
SensorField: TypeAlias = Literal[
    "found",
    "force",
    "torque",
    "distance",
    "point",
    "normal",
    "tangent",
    "velocity",
    "angular_velocity",
    "direction",
    "origin",
]
"""One of the values of a rangefinder or a contact sensor."""
