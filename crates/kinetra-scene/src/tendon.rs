//! Lengths that depend on several joints, with what acts along them.

use kinetra_collision::Softness;

/// What a tendon's length is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TendonPath {
    /// The sum of the positions of these hinges and slides, each times its coefficient.
    Fixed(Vec<(String, f64)>),
    /// The shortest way through these points. Each branch begins and ends with a site, and a site stands between any
    /// two obstacles.
    Spatial(Vec<Waypoint>),
}

/// A part of a spatial tendon's path.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Waypoint {
    /// It passes through the site of this name.
    Site(String),
    /// It goes round an obstacle, where that is in its way.
    Wrap {
        /// The name of a collider or a visual: a sphere, or a cylinder, which counts as endless.
        shape: String,
        /// A site on the side that it must pass. If that is inside the obstacle, it must pass through, as through a
        /// ring. Without one it takes the shorter side.
        side: Option<String>,
    },
    /// Begins a new branch, whose length counts divided by this.
    Pulley(f64),
}

impl Waypoint {
    /// A [`Site`](Self::Site).
    pub fn site(name: impl Into<String>) -> Self {
        Self::Site(name.into())
    }

    /// A [`Wrap`](Self::Wrap) on the shorter side.
    pub fn around(shape: impl Into<String>) -> Self {
        Self::Wrap { shape: shape.into(), side: None }
    }

    /// A [`Wrap`](Self::Wrap) on the side of a site.
    pub fn around_by(shape: impl Into<String>, side: impl Into<String>) -> Self {
        Self::Wrap { shape: shape.into(), side: Some(side.into()) }
    }
}

/// A length that can be limited, sprung, damped, driven and coupled: a rope, a belt or a differential.
///
/// ```
/// use kinetra_scene::{Body, Collider, Scene, Site, Tendon};
///
/// let mut scene = Scene::new();
/// scene.add_body(Body::fixed().at([0.0, 0.0, 2.0]).with_site(Site::new("hook")));
/// scene.add_body(Body::dynamic().with_collider(Collider::sphere(0.1)?).with_site(Site::new("eye")));
/// scene.tendons.push(Tendon::between("hook", "eye").named("rope").with_range(0.0, 2.0));
/// scene.validate()?;
/// # Ok::<(), kinetra_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tendon {
    /// Unique among the scene's tendons, or empty.
    pub name: String,
    /// What its length is.
    pub path: TendonPath,
    /// The least and the greatest length.
    pub range: Option<[f64; 2]>,
    /// Force per unit of length beyond [`spring_rest`](Self::spring_rest).
    pub stiffness: f64,
    /// The lengths between which the spring is slack. `None` is the length with every joint's spring slack.
    ///
    /// A spatial tendon that is slack from zero to a positive length is a *cable*: it never pushes, and its damping
    /// acts only while it is stretched.
    pub spring_rest: Option<[f64; 2]>,
    /// Force per unit of velocity, against the motion.
    pub damping: f64,
    /// Inertia that moves as its length changes. Not for a tendon with obstacles.
    pub armature: f64,
    /// The largest force of dry friction.
    pub friction_loss: f64,
    /// Bounds on the sum of its actuators' forces, before their gears. It must include zero.
    pub actuator_force_range: Option<[f64; 2]>,
    /// How its [`range`](Self::range) yields under Newton and PGS.
    pub limit_softness: Softness,
    /// How its [`friction_loss`](Self::friction_loss) yields under Newton and PGS.
    pub friction_softness: Softness,
}

impl Tendon {
    /// A tendon that applies no force yet.
    pub fn new(path: TendonPath) -> Self {
        Self {
            name: String::new(),
            path,
            range: None,
            stiffness: 0.0,
            spring_rest: None,
            damping: 0.0,
            armature: 0.0,
            friction_loss: 0.0,
            actuator_force_range: None,
            limit_softness: Softness::default(),
            friction_softness: Softness::default(),
        }
    }

    /// A weighted sum of the positions of hinges and slides.
    pub fn fixed<N: Into<String>>(joints: impl IntoIterator<Item = (N, f64)>) -> Self {
        Self::new(TendonPath::Fixed(joints.into_iter().map(|(name, weight)| (name.into(), weight)).collect()))
    }

    /// A path in space.
    pub fn spatial(waypoints: impl IntoIterator<Item = Waypoint>) -> Self {
        Self::new(TendonPath::Spatial(waypoints.into_iter().collect()))
    }

    /// The straight line between two sites.
    pub fn between(first: impl Into<String>, second: impl Into<String>) -> Self {
        Self::spatial([Waypoint::site(first), Waypoint::site(second)])
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`range`](Self::range).
    #[must_use]
    pub fn with_range(self, shortest: f64, longest: f64) -> Self {
        Self { range: Some([shortest, longest]), ..self }
    }

    /// Gives it a spring that is slack at one length.
    #[must_use]
    pub fn with_spring(self, stiffness: f64, rest: f64) -> Self {
        self.with_slack_spring(stiffness, rest, rest)
    }

    /// Gives it a spring that is slack between two lengths.
    #[must_use]
    pub fn with_slack_spring(self, stiffness: f64, shortest: f64, longest: f64) -> Self {
        Self { stiffness, spring_rest: Some([shortest, longest]), ..self }
    }

    /// Sets the [`damping`](Self::damping).
    #[must_use]
    pub fn with_damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the [`armature`](Self::armature).
    #[must_use]
    pub fn with_armature(self, armature: f64) -> Self {
        Self { armature, ..self }
    }

    /// Sets the [`friction_loss`](Self::friction_loss).
    #[must_use]
    pub fn with_friction_loss(self, friction_loss: f64) -> Self {
        Self { friction_loss, ..self }
    }

    /// Sets the [`actuator_force_range`](Self::actuator_force_range).
    #[must_use]
    pub fn with_actuator_force_range(self, lowest: f64, highest: f64) -> Self {
        Self { actuator_force_range: Some([lowest, highest]), ..self }
    }

    /// The names of the tendon and of all that it refers to.
    pub(crate) fn names_mut(&mut self) -> Vec<&mut String> {
        let mut names = vec![&mut self.name];
        match &mut self.path {
            TendonPath::Fixed(joints) => names.extend(joints.iter_mut().map(|(name, _)| name)),
            TendonPath::Spatial(waypoints) => waypoints.iter_mut().for_each(|waypoint| match waypoint {
                Waypoint::Site(name) => names.push(name),
                Waypoint::Wrap { shape, side } => names.extend([shape].into_iter().chain(side)),
                Waypoint::Pulley(_) => {}
            }),
        }
        names
    }
}
