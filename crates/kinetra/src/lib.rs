//! A deterministic 3D physics engine for robotics and games.
//!
//! A [`Scene`] describes what to simulate: build one in code, or [`load`] it from an MJCF or a URDF file.
//! [`dynamics`] evaluates a robot's kinematics and dynamics at any state.
//!
//! Units are SI and angles are in radians. Coordinates are MuJoCo's, and a quaternion has its real part first.
//! The same calls give the same bits on every platform, at every SIMD width and on any number of threads.

pub use kinetra_collision::{
    Aabb, CastHit, CastOptions, ClosestPoint, CombineRule, ContactManifold, ContactPoint as ManifoldPoint, ConvexHull,
    ConvexMethod, DecompositionOptions, Filter, HeightField, Impact as SweepHit, ImpactOptions, Interior, Material,
    MaterialError, Penetration, QueryError, Ray, RayHit, Separation, Shape, ShapeError, ShapeView, Softness, Sweep,
    TriangleMesh,
};
pub use kinetra_dynamics::JointKind;
pub use kinetra_formats::{Drive, LoadError, LoadOptions, Problem as LoadProblem, load, load_str};
pub use kinetra_scene::{
    Activation, Actuator, Body, BodyId, Collider, ColliderMass, CompliantDistance, Constraint, ConstraintAxis,
    ContactChoice, ContactPair, Coupling, Deformable, DeformableMass, Elements, Exclusion, Fluid, FluidEllipsoid,
    FrictionCone, Integrator, ItemKind, Joint, Keyframe, LockedAxes, Motor, OptimizerOptions, Options, Pin, Scene,
    SceneError, Sensor, SensorField, SensorKind, SensorTarget, Site, SoftnessRule, Solver, Tendon, TendonPath,
    Transmission, Visual, VisualGeometry, Warning, Waypoint,
};
pub use kinetra_world::*;

/// Seeing a world: its [`Appearance`](draw::Appearance) as coloured meshes, [`Overlays`](draw::Overlays) of lines,
/// and a [`Recording`](draw::Recording) of its motion as glTF.
///
/// Nothing here opens a window or changes a world. Everything is in the world's axes, and in metres.
pub mod draw {
    pub use kinetra_draw::*;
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
        Context, Derivatives, DynamicsError, DynamicsScalar, Frame, FrameDescription, IkOptions, IkOutcome, IkReport,
        IkTarget, Joint, JointDescription, Kinematics, LinkDescription, Model, ModelDescription, ModelError,
        ModelProblem, State,
    };
}

/// Number types, elementary functions, geometry and spatial algebra, all with the same bits on every platform.
///
/// Game code that must agree between machines calls [`sin`](math::sin) and the other functions here, never the
/// methods of `f32` and `f64` with those names. A spatial vector has its angular part first.
pub mod math {
    pub use kinetra_math::functions::*;
    pub use kinetra_math::{
        ArticulatedInertia, Fixed, FixedError, InstructionSet, MassProperties, Mat3, Motion, Pose, Quat, Real,
        RigidInertia, Scalar, Sym3, Transform, Vec3, Wrench,
    };
}

/// What most programs need: `use kinetra::prelude::*;`
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Actuator, Body, BodyHandle, Character, Collider, Constraint, Deformable, Driver, Event, Filter, Integrator,
        Joint, LoadOptions, Material, Motor, QueryFilter, Ray, Scene, Sensor, SensorKind, Settings, Shape, Solver,
        Vehicle, World,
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
