"""A deterministic 3D physics engine for robotics and games.

A `Scene` describes what to simulate: build one, or `load` it from an MJCF or a URDF file. A `World` simulates it, and a
`Model` evaluates its kinematics and dynamics at any state.

Units are SI and angles are in radians. Coordinates are MuJoCo's. A quaternion has its real part first, and a spatial
vector its angular part.

`kinetra.envs` has Gymnasium environments, `kinetra.rollouts` sweeps, and `kinetra.typing` the aliases in signatures.
"""

from kinetra import _core
from kinetra._actuation import Actuator, Coupling, Keyframe, Sensor, Tendon
from kinetra._batch import Batch, RayScan
from kinetra._bodies import Body, Collider, ContactPair, FluidEllipsoid, Joint, Site, Visual
from kinetra._character import Character, CharacterHandle, CharacterHit, Ground
from kinetra._constraints import CompliantDistance, Constraint, Motor
from kinetra._deformable import Deformable, Pin
from kinetra._deformable_handle import CompliantDistanceHandle, DeformableHandle
from kinetra._dynamics import Derivatives, Frame, IkResult, IkTarget, Model, ModelJoint
from kinetra._errors import (
    FrozenWarning,
    InUseError,
    InvalidValueError,
    KinetraError,
    LoadError,
    NotApplicableError,
    SavedWorldError,
    SceneWarning,
    StaleHandleError,
    UnknownNameError,
)
from kinetra._handles import BodyHandle, ColliderHandle, ConstraintHandle, Handle
from kinetra._pose import Pose, rotation_about
from kinetra._queries import QueryFilter
from kinetra._recording import Recording
from kinetra._results import (
    Broke,
    Contact,
    ContactBegan,
    ContactEnded,
    DeformableFrozen,
    DeformableHit,
    DeformableSlept,
    DeformableWoke,
    Event,
    Frozen,
    Hit,
    Impact,
    Party,
    PendingContact,
    Profile,
    RayHits,
    Rollout,
    Slept,
    StepReport,
    TriggerEntered,
    TriggerExited,
    Woke,
    Wrench,
)
from kinetra._scene import BodyId, LoadOptions, Scene, load, load_string
from kinetra._settings import Fluid, LockedAxes, OptimizerOptions, SceneOptions, Settings
from kinetra._shape import MassProperties, Shape
from kinetra._spawned import FrameHandle, SpawnHandle
from kinetra._surfaces import Filter, Material, Softness
from kinetra._vehicle import (
    AntiRollBar,
    Balance,
    Differential,
    Engine,
    Gearbox,
    Suspension,
    Tyre,
    Vehicle,
    VehicleHandle,
    Wheel,
    WheelContact,
    WheelState,
)
from kinetra._world import Snapshot, World

__version__ = _core.VERSION

__all__ = [
    "Actuator",
    "AntiRollBar",
    "Balance",
    "Batch",
    "Body",
    "BodyHandle",
    "BodyId",
    "Broke",
    "Character",
    "CharacterHandle",
    "CharacterHit",
    "Collider",
    "ColliderHandle",
    "CompliantDistance",
    "CompliantDistanceHandle",
    "Constraint",
    "ConstraintHandle",
    "Contact",
    "ContactBegan",
    "ContactEnded",
    "ContactPair",
    "Coupling",
    "Deformable",
    "DeformableFrozen",
    "DeformableHandle",
    "DeformableHit",
    "DeformableSlept",
    "DeformableWoke",
    "Derivatives",
    "Differential",
    "Engine",
    "Event",
    "Filter",
    "Fluid",
    "FluidEllipsoid",
    "Frame",
    "FrameHandle",
    "Frozen",
    "FrozenWarning",
    "Gearbox",
    "Ground",
    "Handle",
    "Hit",
    "IkResult",
    "IkTarget",
    "Impact",
    "InUseError",
    "InvalidValueError",
    "Joint",
    "Keyframe",
    "KinetraError",
    "LoadError",
    "LoadOptions",
    "LockedAxes",
    "MassProperties",
    "Material",
    "Model",
    "ModelJoint",
    "Motor",
    "NotApplicableError",
    "OptimizerOptions",
    "Party",
    "PendingContact",
    "Pin",
    "Pose",
    "Profile",
    "QueryFilter",
    "RayHits",
    "RayScan",
    "Recording",
    "Rollout",
    "SavedWorldError",
    "Scene",
    "SceneOptions",
    "SceneWarning",
    "Sensor",
    "Settings",
    "Shape",
    "Site",
    "Slept",
    "Snapshot",
    "Softness",
    "SpawnHandle",
    "StaleHandleError",
    "StepReport",
    "Suspension",
    "Tendon",
    "TriggerEntered",
    "TriggerExited",
    "Tyre",
    "UnknownNameError",
    "Vehicle",
    "VehicleHandle",
    "Visual",
    "Wheel",
    "WheelContact",
    "WheelState",
    "Woke",
    "World",
    "Wrench",
    "load",
    "load_string",
    "rotation_about",
]
