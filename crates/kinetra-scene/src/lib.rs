//! A plain description of what to simulate, which the file loaders and the builders here both make.
//!
//! A [`Scene`] is in `f64`, SI units and radians. Its coordinates are MuJoCo's: joints count depth first, in the
//! order in which bodies were added.
//!
//! ```
//! use kinetra_scene::{Actuator, Body, Collider, Joint, Scene};
//!
//! let mut scene = Scene::new();
//! let stand = scene.add_body(Body::fixed().at([0.0, 0.0, 1.0]));
//! let arm = Body::link(Joint::hinge([0.0, 1.0, 0.0]).named("shoulder").with_range(-1.5, 1.5))
//!     .with_collider(Collider::capsule_between([0.0; 3], [0.5, 0.0, 0.0], 0.04)?);
//! scene.add_child(stand, arm)?;
//! scene.add_actuator(Actuator::position("shoulder", 200.0, 10.0));
//! scene.validate()?;
//! assert_eq!(scene.initial_state()?.qpos, [0.0]);
//! # Ok::<(), kinetra_scene::SceneError>(())
//! ```

mod actuator;
mod attach;
mod body;
mod collider;
mod constraint;
mod contact;
mod deformable;
mod edit;
mod error;
mod floor;
mod fluid;
mod hold;
mod joint;
mod keyframe;
mod locks;
mod model;
mod placement;
mod resolve;
mod scene;
mod sensor;
mod shared;
mod solver;
mod stored;
mod tendon;
mod transmit;
mod validate;
mod visual;
mod warning;

pub use actuator::{Activation, Actuator, Transmission};
pub use body::{Body, Site};
pub use collider::{Collider, ColliderMass};
pub use constraint::{Constraint, ConstraintAxis, Motor};
pub use contact::{ContactPair, Exclusion};
pub use deformable::{CompliantDistance, Deformable, DeformableMass, Elements, Pin};
pub use error::{ItemKind, SceneError};
pub use fluid::{Fluid, FluidEllipsoid};
pub use joint::{Coupling, Joint};
pub use keyframe::Keyframe;
pub use kinetra_collision::Softness;
pub use locks::LockedAxes;
pub use scene::{BodyId, Scene, SceneOptions};
pub use sensor::{ContactChoice, Sensor, SensorField, SensorKind, SensorTarget};
pub use solver::{FrictionCone, Integrator, OptimizerOptions, SoftnessRule, Solver};
pub use tendon::{Tendon, TendonPath, Waypoint};
pub use visual::{Visual, VisualGeometry};
pub use warning::Warning;

/// What only kinetra's own crates need. It promises no stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::constraint::{Bound, ConstraintCoordinates, Coordinate, check_constraint, constraint_coordinates};
    pub use crate::deformable::{
        Edge, Hinge, Prepared, PreparedPin, ResolvedDeformable, ResolvedDistance, Stiffness, Tether, check_distance,
        prepare_deformable,
    };
    pub use crate::keyframe::add_keyframes;
    pub use crate::placement::Placement;
    pub use crate::resolve::{
        Resolved, ResolvedBody, ResolvedCollider, ResolvedConstraint, ResolvedCoupling, ResolvedJoint, ResolvedPair,
        Tree,
    };
    pub use crate::sensor::{ResolvedSensor, ResolvedTarget, check_sensor};
    pub use crate::transmit::{
        Leg, Mount, Obstacle, ResolvedActuator, ResolvedTendon, Target, check_actuator, check_tendon,
    };
    pub use crate::validate::{check_body, check_collider, check_joint, check_material};
}
