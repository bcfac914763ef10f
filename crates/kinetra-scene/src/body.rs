//! Rigid bodies, and named frames on them.

use kinetra_collision::Shape;
use kinetra_dynamics::JointKind;
use kinetra_math::{MassProperties, Pose, Quat, Vec3};

use crate::{Collider, FluidEllipsoid, Joint, LockedAxes, Visual};

/// A rigid body: a crate, a wall, a lift or a robot's link.
///
/// ```
/// use kinetra_scene::{Body, Collider};
///
/// let ball = Body::dynamic()
///     .at([0.0, 0.0, 2.0])
///     .with_linear_velocity([3.0, 0.0, 0.0])
///     .with_collider(Collider::sphere(0.11)?.with_mass(0.43).with_restitution(0.8));
/// assert!(ball.is_free());
/// # Ok::<(), kinetra_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Unique among the scene's bodies, or empty.
    pub name: String,
    /// Where it is in its parent's frame, or in the world if it has no parent, with its joints at their references.
    pub pose: Pose<f64>,
    /// Its mass, in its own frame. `None` takes the sum of its colliders'.
    pub mass_properties: Option<MassProperties<f64>>,
    /// Which principal axes its inertia has, where equal moments leave a choice. A fluid's drag depends on them.
    pub inertia_axes: Option<Quat<f64>>,
    /// Its freedoms. Without any, it is welded to its parent or to the world.
    pub joints: Vec<Joint>,
    /// The shapes that it touches others with.
    pub colliders: Vec<Collider>,
    /// Shapes that are only drawn.
    pub visuals: Vec<Visual>,
    /// Named frames on it.
    pub sites: Vec<Site>,
    /// What a fluid acts on. Without any, it acts on the box that has the body's mass and inertia.
    pub fluid_ellipsoids: Vec<FluidEllipsoid>,
    /// What its scene's rangefinders see of it, each shape with its pose. `None` shows them its colliders.
    pub ray_surfaces: Option<Vec<(Pose<f64>, Shape<f64>)>>,
    /// The share of its weight that is cancelled: 1 makes it float.
    pub gravity_compensation: f64,
    /// Whether the user moves it, and nothing else does. Only for a body with no parent and no joints.
    pub kinematic: bool,
    /// On a body with no parent: whether the bodies of its tree collide with each other.
    pub self_collision: bool,
    /// The initial velocity of a free or kinematic body's origin, in the world's axes (m/s).
    pub linear_velocity: Vec3<f64>,
    /// The initial angular velocity of a free or kinematic body, in the world's axes (rad/s).
    pub angular_velocity: Vec3<f64>,
    /// The rate at which a rigid body's linear velocity decays (1/s).
    pub linear_damping: f64,
    /// The rate at which a rigid body's angular velocity decays (1/s).
    pub angular_damping: f64,
    /// The world's axes that a rigid body may not move along or about.
    pub locked_axes: LockedAxes,
    /// Whether it is swept against moving bodies too, and not only against fixed and kinematic ones.
    pub continuous: bool,
    /// A body that cannot sleep keeps its island awake. The default is true.
    pub can_sleep: bool,
    /// The user's own; kinetra only hands it back.
    pub user_data: u64,
}

impl Body {
    /// A body that moves freely: one with a single free joint.
    pub fn dynamic() -> Self {
        Self::link(Joint::free())
    }

    /// A body that is welded to its parent, or to the world if it has none.
    pub fn fixed() -> Self {
        Self {
            name: String::new(),
            pose: Pose::IDENTITY,
            mass_properties: None,
            inertia_axes: None,
            joints: Vec::new(),
            colliders: Vec::new(),
            visuals: Vec::new(),
            sites: Vec::new(),
            fluid_ellipsoids: Vec::new(),
            ray_surfaces: None,
            gravity_compensation: 0.0,
            kinematic: false,
            self_collision: true,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            linear_damping: 0.0,
            angular_damping: 0.0,
            locked_axes: LockedAxes::NONE,
            continuous: false,
            can_sleep: true,
            user_data: 0,
        }
    }

    /// A body that the user moves. It pushes others and is not pushed.
    pub fn kinematic() -> Self {
        Self { kinematic: true, ..Self::fixed() }
    }

    /// A body that hangs from its parent, or from the world, by a joint.
    pub fn link(joint: Joint) -> Self {
        Self { joints: vec![joint], ..Self::fixed() }
    }

    /// Whether it has a free joint.
    pub fn is_free(&self) -> bool {
        self.joints.iter().any(|joint| joint.kind == JointKind::Free)
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the position (m).
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3<f64>>) -> Self {
        self.pose.translation = position.into();
        self
    }

    /// Sets the orientation.
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Quat<f64>>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets the [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose<f64>) -> Self {
        Self { pose, ..self }
    }

    /// Gives it this mass, whatever its colliders weigh.
    #[must_use]
    pub fn with_mass_properties(self, mass_properties: MassProperties<f64>) -> Self {
        Self { mass_properties: Some(mass_properties), ..self }
    }

    /// Sets the [`linear_damping`](Self::linear_damping) and the [`angular_damping`](Self::angular_damping).
    #[must_use]
    pub fn with_damping(self, linear_damping: f64, angular_damping: f64) -> Self {
        Self { linear_damping, angular_damping, ..self }
    }

    /// Sets the [`locked_axes`](Self::locked_axes).
    #[must_use]
    pub fn with_locked_axes(self, locked_axes: LockedAxes) -> Self {
        Self { locked_axes, ..self }
    }

    /// Sets [`continuous`](Self::continuous).
    #[must_use]
    pub fn with_continuous(self, continuous: bool) -> Self {
        Self { continuous, ..self }
    }

    /// Sets [`can_sleep`](Self::can_sleep).
    #[must_use]
    pub fn with_can_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }

    /// Adds a joint after those that it has.
    #[must_use]
    pub fn with_joint(mut self, joint: Joint) -> Self {
        self.joints.push(joint);
        self
    }

    /// Adds a collider, or a shape as one.
    #[must_use]
    pub fn with_collider(mut self, collider: impl Into<Collider>) -> Self {
        // Most bodies have one, and a growing vector would start with room for four.
        if self.colliders.is_empty() {
            self.colliders.reserve_exact(1);
        }
        self.colliders.push(collider.into());
        self
    }

    /// Adds a visual.
    #[must_use]
    pub fn with_visual(mut self, visual: Visual) -> Self {
        self.visuals.push(visual);
        self
    }

    /// Adds a site.
    #[must_use]
    pub fn with_site(mut self, site: Site) -> Self {
        self.sites.push(site);
        self
    }

    /// Adds to the [`fluid_ellipsoids`](Self::fluid_ellipsoids).
    #[must_use]
    pub fn with_fluid_ellipsoid(mut self, ellipsoid: FluidEllipsoid) -> Self {
        self.fluid_ellipsoids.push(ellipsoid);
        self
    }

    /// Sets the [`gravity_compensation`](Self::gravity_compensation).
    #[must_use]
    pub fn with_gravity_compensation(self, gravity_compensation: f64) -> Self {
        Self { gravity_compensation, ..self }
    }

    /// Sets [`self_collision`](Self::self_collision).
    #[must_use]
    pub fn with_self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Sets the [`linear_velocity`](Self::linear_velocity).
    #[must_use]
    pub fn with_linear_velocity(self, velocity: impl Into<Vec3<f64>>) -> Self {
        Self { linear_velocity: velocity.into(), ..self }
    }

    /// Sets the [`angular_velocity`](Self::angular_velocity).
    #[must_use]
    pub fn with_angular_velocity(self, velocity: impl Into<Vec3<f64>>) -> Self {
        Self { angular_velocity: velocity.into(), ..self }
    }

    /// Sets the [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

/// A named frame on a body, such as a tool's tip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Unique among the scene's sites, or empty.
    pub name: String,
    /// Where it is in the body's frame.
    pub pose: Pose<f64>,
    /// The zone that it stands for, to a sensor of touch, contact or distance. It collides with nothing.
    pub shape: Option<Shape<f64>>,
}

impl Site {
    /// A site at the body's origin.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), pose: Pose::IDENTITY, shape: None }
    }

    /// Sets the [`shape`](Self::shape).
    #[must_use]
    pub fn with_shape(self, shape: Shape<f64>) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Sets the position (m).
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3<f64>>) -> Self {
        self.pose.translation = position.into();
        self
    }

    /// Sets the [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose<f64>) -> Self {
        Self { pose, ..self }
    }
}
