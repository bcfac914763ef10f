"""A deterministic 3D physics engine for robotics and games.

A `Scene` describes what to simulate: build one, or `load` it from an MJCF or a URDF file. A `World` simulates it, and a
`Model` evaluates its kinematics and dynamics at any state.

Units are SI and angles are in radians. Coordinates are MuJoCo's. A quaternion has its real part first, and a spatial
vector its angular part.
"""

from kinetra import _core
from kinetra.actuation import Actuator, Tendon, Coupling, Sensor, Keyframe
from kinetra.bodies import Collider, Site, Visual, FluidEllipsoid, Joint, Body, ContactPair
from kinetra.character import Character, CharacterHit, Ground, CharacterHandle
from kinetra.constraints import Motor, Constraint, CompliantDistance
from kinetra.deformable import Pin, Deformable
from kinetra.errors import KinetraError, InvalidValueError, UnknownNameError, StaleHandleError, NotApplicableError, InUseError, SavedWorldError, LoadError, SceneWarning, FrozenWarning
from kinetra.handles import Handle, BodyHandle, ColliderHandle, ConstraintHandle
from kinetra.pose import rotation_about, Pose
from kinetra.queries import QueryFilter
from kinetra.results import StepReport, Rollout, Wrench, Contact, Party, PendingContact, Hit, RayHits, Event, Woke, Slept, Frozen, ContactBegan, ContactEnded, Impact, TriggerEntered, TriggerExited, Broke
from kinetra.scene import Scene, LoadOptions, load, load_string, BodyId
from kinetra.settings import LockedAxes, Fluid, OptimizerOptions, Options, Settings
from kinetra.shape import MassProperties, Shape
from kinetra.spawned import FrameHandle, SpawnHandle
from kinetra.surfaces import Softness, Material, Filter
from kinetra.vehicle import Suspension, Tyre, Wheel, AntiRollBar, Engine, Gearbox, Differential, Balance, Vehicle, WheelContact, WheelState, VehicleHandle
from kinetra.world import World, Snapshot

__version__ = _core.VERSION

__all__ = ['Actuator', 'AntiRollBar', 'Balance', 'Body', 'BodyHandle', 'BodyId', 'Broke', 'Character', 'CharacterHandle', 'CharacterHit', 'Collider', 'ColliderHandle', 'CompliantDistance', 'Constraint', 'ConstraintHandle', 'Contact', 'ContactBegan', 'ContactEnded', 'ContactPair', 'Coupling', 'Deformable', 'Differential', 'Engine', 'Event', 'Filter', 'Fluid', 'FluidEllipsoid', 'FrameHandle', 'Frozen', 'FrozenWarning', 'Gearbox', 'Ground', 'Handle', 'Hit', 'Impact', 'InUseError', 'InvalidValueError', 'Joint', 'Keyframe', 'KinetraError', 'LoadError', 'LoadOptions', 'LockedAxes', 'MassProperties', 'Material', 'Motor', 'NotApplicableError', 'OptimizerOptions', 'Options', 'Party', 'PendingContact', 'Pin', 'Pose', 'QueryFilter', 'RayHits', 'Rollout', 'SavedWorldError', 'Scene', 'SceneWarning', 'Sensor', 'Settings', 'Shape', 'Site', 'Slept', 'Snapshot', 'Softness', 'SpawnHandle', 'StaleHandleError', 'StepReport', 'Suspension', 'Tendon', 'TriggerEntered', 'TriggerExited', 'Tyre', 'UnknownNameError', 'Vehicle', 'VehicleHandle', 'Visual', 'Wheel', 'WheelContact', 'WheelState', 'Woke', 'World', 'Wrench', 'load', 'load_string', 'rotation_about']
