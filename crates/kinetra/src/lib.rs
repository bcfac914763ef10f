//! A deterministic 3D physics engine for robotics and games.
//!
//! ```
//! use kinetra::prelude::*;
//!
//! let mut world: World = World::new();
//! world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
//! let ball = world.add_body(&Body::dynamic().at([0.0, 0.0, 2.0]).with_collider(Collider::sphere(0.5)?))?;
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!((world.body(ball)?.position().z - 0.5).abs() < 1e-3);
//! # Ok::<(), WorldError>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Simulate | [`World`], with a [`Body`], [`Collider`], [`Constraint`], [`Character`], [`Vehicle`] or [`Deformable`] |
//! | Add a robot | [`load`] an MJCF or a URDF file, or build a [`Scene`]; then [`World::spawn`] and [`SpawnRef`] |
//! | Control one by its model | [`dynamics`] |
//! | Ask what happened, and what is where | [`World::events`], [`World::contacts`], [`World::cast_ray`] |
//! | Go back in time, or save | [`Snapshot`], [`History`], [`World::to_bytes`] |
//! | Step thousands of worlds | [`Batch`] |
//!
//! # Conventions
//!
//! - Units are SI, angles are in radians, and axes are right-handed. Gravity is along −z unless it is set.
//! - Coordinates are MuJoCo's. A quaternion has its real part first, and a spatial vector its angular part.
//! - A description, such as a [`Body`], is in `f64`. Set its fields, or chain its `with_` methods. A world converts it
//!   to its own [`Number`] type, and gives a handle.
//! - With a [`BodyHandle`], [`World::body`] gives a [`BodyRef`] to read and [`World::body_mut`] a [`BodyMut`] to change.
//!   All other kinds work alike.
//! - Bad input and stale handles are errors, and change nothing.
//! - The same calls give the same bits on every platform, at every SIMD width and on any number of threads.
//!
//! Programs that use what these pages show will keep compiling. Hidden items, and the `kinetra-*` crates behind this
//! one, promise nothing.

pub use kinetra_collision::{
    Aabb, CastOptions, CombineRule, ConvexMethod, DecompositionOptions, Filter, Interior, Material, MaterialError,
    QueryError, Ray, Shape, ShapeError, ShapeView, Softness,
};
pub use kinetra_dynamics::JointKind;
pub use kinetra_formats::{Drive, LoadError, LoadOptions, LoadProblem, load, load_str};
pub use kinetra_scene::{
    Activation, Actuator, Body, BodyId, Collider, ColliderMass, CompliantDistance, Constraint, ConstraintAxis,
    ContactChoice, ContactPair, Coupling, Deformable, DeformableMass, Elements, Exclusion, Fluid, FluidEllipsoid,
    FrictionCone, Integrator, ItemKind, Joint, Keyframe, LockedAxes, Motor, OptimizerOptions, Pin, Scene, SceneError,
    SceneOptions, Sensor, SensorField, SensorKind, SensorTarget, Site, SoftnessRule, Solver, Tendon, TendonPath,
    Transmission, Visual, VisualGeometry, Warning, Waypoint,
};
pub use kinetra_world::{
    Batch, BodyHandle, BodyKind, BodyMut, BodyRef, BodyState, Breakage, BroadPhase, Character, CharacterHandle,
    CharacterHit, CharacterMut, CharacterRef, ColliderHandle, ColliderMut, ColliderRef, CompliantDistanceHandle,
    CompliantDistanceMut, CompliantDistanceRef, ConstraintHandle, ConstraintMut, ConstraintRef, Contact, ContactPoint,
    DeformableHandle, DeformableHit, DeformableMut, DeformableRef, Difference, Driver, Event, Explosion, FrameRef,
    Ground, History, Hit, Impact, Number, Party, PendingContact, Profile, Quantity, QueryFilter, RayScan,
    SavedWorldError, Settings, Snapshot, SpawnHandle, SpawnMut, SpawnRef, Status, StepReport, Vehicle, VehicleHandle,
    VehicleMut, VehicleRef, World, WorldError,
};

/// What a [`Shape`] is made of, and what the queries on shapes alone take and give. None of it needs a world.
pub mod collision {
    pub use kinetra_collision::{
        CastHit, ClosestPoint, ContactManifold, ContactPoint, ConvexHull, HeightField, Impact, ImpactOptions,
        Penetration, RayHit, Separation, Sweep, TriangleMesh,
    };
}

/// Seeing a world: its [`Appearance`](draw::Appearance) as coloured meshes, [`Overlays`](draw::Overlays) of lines,
/// and a [`Recording`](draw::Recording) of its motion as glTF.
///
/// Nothing here opens a window or changes a world. Everything is in the world's axes, and in metres.
pub mod draw {
    pub use kinetra_draw::{
        Appearance, Color, Figure, Mesh, Overlays, Owner, Painter, Part, Recording, RecordingError,
    };
}

/// Kinematics and dynamics of articulated trees, without contacts and without stepping.
///
/// A [`Model`](dynamics::Model) never changes. A [`Context`](dynamics::Context) holds the memory that the
/// algorithms need, and evaluates them at a [`State`](dynamics::State).
///
/// ```
/// use kinetra::prelude::*;
///
/// // A level pendulum: a ball of 2 kg, 0.5 m from a hinge.
/// let ball = Collider::sphere(0.05)?.with_mass(2.0).at([0.5, 0.0, 0.0]);
/// let mut scene = Scene::new();
/// scene.add_body(Body::link(Joint::hinge([0.0, 1.0, 0.0])).with_collider(ball));
/// let model: Model<f64> = scene.to_model()?;
///
/// let mut holding_torque = [0.0];
/// Context::new(&model).inverse_dynamics(&model.reference_state(), &[0.0], &mut holding_torque)?;
/// assert!((holding_torque[0] + 2.0 * 9.81 * 0.5).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod dynamics {
    pub use kinetra_dynamics::{
        Context, Derivatives, DynamicsError, DynamicsScalar, Frame, IkOptions, IkOutcome, IkReport, IkTarget, Joint,
        Kinematics, Model, ModelError, ModelProblem, State,
    };
}

/// Number types, elementary functions, geometry and spatial algebra, all with the same bits on every platform.
///
/// Game code that must agree between machines calls [`sin`](math::sin) and the other functions here, never the
/// methods of `f32` and `f64` with those names. A spatial vector has its angular part first.
pub mod math {
    pub use kinetra_math::functions::{
        acos, asin, atan, atan2, cbrt, cos, exp, exp_m1, hypot, ln, log2, log10, pow, sin, sin_cos, sqrt, tan, tanh,
    };
    pub use kinetra_math::{
        Fixed, FixedError, InstructionSet, MassProperties, Mat3, Motion, Pose, Quat, Real, Scalar, Sym3, Vec3, Wrench,
    };
}

/// The parts of a [`Vehicle`], and what its wheels report.
pub mod vehicle {
    pub use kinetra_world::{
        AntiRollBar, Balance, Differential, Engine, Gearbox, Suspension, Tyre, Wheel, WheelCast, WheelContact, WheelRef,
    };
}

/// What most programs need: `use kinetra::prelude::*;`
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Actuator, Body, BodyHandle, Character, Collider, Constraint, ConstraintAxis, Deformable, Driver, Event, Filter,
        History, Integrator, Joint, LoadOptions, Material, Motor, QueryFilter, Ray, Scene, Sensor, SensorKind,
        Settings, Shape, Site, Solver, Vehicle, World, WorldError,
        dynamics::{Context, Model, State},
        math::{Pose, Quat, Vec3},
    };
}

/// Runs the manual's examples with the tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    mod readme {}
    #[doc = include_str!("../../../docs/actuators.md")]
    mod actuators {}
    #[doc = include_str!("../../../docs/batches.md")]
    mod batches {}
    #[doc = include_str!("../../../docs/characters.md")]
    mod characters {}
    #[doc = include_str!("../../../docs/choosing.md")]
    mod choosing {}
    #[doc = include_str!("../../../docs/contacts.md")]
    mod contacts {}
    #[doc = include_str!("../../../docs/deformables.md")]
    mod deformables {}
    #[doc = include_str!("../../../docs/determinism.md")]
    mod determinism {}
    #[doc = include_str!("../../../docs/drawing.md")]
    mod drawing {}
    #[doc = include_str!("../../../docs/dynamics.md")]
    mod dynamics {}
    #[doc = include_str!("../../../docs/embedding.md")]
    mod embedding {}
    #[doc = include_str!("../../../docs/file-formats.md")]
    mod file_formats {}
    #[doc = include_str!("../../../docs/sensors.md")]
    mod sensors {}
    #[doc = include_str!("../../../docs/shapes.md")]
    mod shapes {}
    #[doc = include_str!("../../../docs/vehicles.md")]
    mod vehicles {}
    #[doc = include_str!("../../../docs/world.md")]
    mod world {}
}
