//! What a scene measures as it runs.

mod resolve;

use kinetra_math::Vec3;
pub use resolve::{ResolvedSensor, ResolvedTarget, check_sensor};

use crate::{ItemKind, Scene, SceneError};

/// Measures something at each step. The values of all a scene's sensors follow each other in `sensordata`.
///
/// ```
/// use kinetra_scene::{Sensor, SensorKind, SensorTarget};
///
/// let gyro = Sensor::at_site(SensorKind::Gyro, "imu").named("turn_rate").with_cutoff(35.0);
/// let reach = Sensor::at_site(SensorKind::Position, "tip").relative_to(SensorTarget::Body("base".into()));
/// assert_eq!(gyro.size() + reach.size(), 6);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sensor {
    /// Unique among the scene's sensors, or empty.
    pub name: String,
    /// What it measures.
    pub kind: SensorKind,
    /// What it measures that of. `None` is the whole scene.
    pub target: Option<SensorTarget>,
    /// The frame that it measures in, or the other party of a distance or a contact.
    pub reference: Option<SensorTarget>,
    /// Each value is kept within plus or minus this. A sensor of the gap between shapes looks this far (m).
    pub cutoff: Option<f64>,
    /// What a rangefinder gives for its ray, or a contact sensor for each contact, in this order.
    pub fields: Vec<SensorField>,
}

/// The part of a scene that a sensor concerns, by name.
///
/// A *frame* is a body, a centre of mass, a collider or a site.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SensorTarget {
    /// A joint.
    Joint(String),
    /// A tendon.
    Tendon(String),
    /// An actuator.
    Actuator(String),
    /// A body: its own frame, or its colliders.
    Body(String),
    /// A body's centre of mass, with the body's axes.
    CenterOfMass(String),
    /// A body with all those below it.
    Subtree(String),
    /// A collider: its frame, or its shape.
    Collider(String),
    /// A site: its frame, or its shape.
    Site(String),
}

/// What a [`Sensor`] measures. Vectors are in the world's axes, or in its reference's, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SensorKind {
    /// One number for a hinge, a slide, a tendon or an actuator; three for a frame, or a subtree's centre of mass.
    Position,
    /// The rate of that position.
    Velocity,
    /// Of a frame's origin, less the acceleration of free fall (m/s²).
    Acceleration,
    /// Of a frame or a ball joint, as a quaternion.
    Orientation,
    /// A frame's x axis.
    XAxis,
    /// A frame's y axis.
    YAxis,
    /// A frame's z axis.
    ZAxis,
    /// Of a frame, or of a ball joint in its body's axes (rad/s).
    AngularVelocity,
    /// Of a frame (rad/s²).
    AngularAcceleration,
    /// Of a subtree, about its centre of mass (kg·m²/s).
    AngularMomentum,
    /// An actuator's force before its gear, or that of all actuators on a hinge, a slide or a tendon.
    ActuatorForce,
    /// Minus how far a joint or a tendon is past its limit's margin, or zero.
    LimitDistance,
    /// The rate of that distance, or zero.
    LimitVelocity,
    /// The force with which the limit pushes back.
    LimitForce,
    /// [`Acceleration`](Self::Acceleration), in the frame's own axes.
    Accelerometer,
    /// A frame's angular velocity, in its own axes (rad/s).
    Gyro,
    /// The velocity of a frame's origin, in its own axes (m/s).
    Velocimeter,
    /// This uniform field of the world, in a frame's axes.
    Magnetometer(Vec3<f64>),
    /// The force on a frame's body from its parent, in the frame's axes (N).
    Force,
    /// The torque that goes with it, about the frame's origin (N·m).
    Torque,
    /// The sum of the normal forces on a site's body within the site's shape, or on all of a body (N).
    Touch,
    /// What lies along a frame's z axis, other than its own body.
    Rangefinder,
    /// 1 if a frame's origin is in the shape of the site that is the reference, else 0.
    Inside,
    /// The least signed distance between the shapes of the target and of the reference, or else the cutoff (m).
    Distance,
    /// The unit vector from the first of the nearest points toward the second, or zeros beyond the cutoff.
    DistanceNormal,
    /// Those two points, or zeros beyond the cutoff (m).
    NearestPoints,
    /// The points of contact between the target and the reference. Either may be `None`, for anything.
    Contacts {
        /// How many it has room for. Unused room holds zeros.
        slots: usize,
        /// Which of them it gives.
        choice: ContactChoice,
    },
    /// The simulated time (s).
    Clock,
    /// Of the whole scene, with armature (J).
    KineticEnergy,
    /// Of the whole scene's weights and springs (J).
    PotentialEnergy,
    /// This many zeros, which keep the place of a sensor that is not supported.
    Idle(usize),
}

/// Which points a contact sensor gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContactChoice {
    /// The first, in the order of their colliders.
    First,
    /// The deepest first.
    Deepest,
    /// Those with the largest force first.
    Strongest,
    /// One that stands for all, at their force-weighted centroid and in the world's axes.
    Net,
}

/// A part of what a rangefinder or a contact sensor gives. A contact's axes are its normal and its two tangents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SensorField {
    /// The number of points of contact that match.
    Found,
    /// On the reference, in the contact's axes (N).
    Force,
    /// On the reference, in the contact's axes (N·m).
    Torque,
    /// Between the surfaces; or along the ray, with −1 for a miss (m).
    Distance,
    /// Of the contact or the hit (m).
    Point,
    /// From the target to the reference, or out of the surface that was hit.
    Normal,
    /// The contact's first tangent.
    Tangent,
    /// Of the reference as the target sees it, in the contact's axes (m/s).
    Velocity,
    /// Likewise (rad/s).
    AngularVelocity,
    /// Of the ray, or zeros for a miss.
    Direction,
    /// Of the ray (m).
    Origin,
}

impl SensorField {
    /// How many numbers it has.
    pub fn size(self) -> usize {
        if matches!(self, Self::Found | Self::Distance) { 1 } else { 3 }
    }
}

impl SensorTarget {
    fn item_mut(&mut self) -> &mut String {
        match self {
            Self::Joint(name) | Self::Tendon(name) | Self::Actuator(name) | Self::Collider(name) | Self::Site(name) => {
                name
            }
            Self::Body(name) | Self::CenterOfMass(name) | Self::Subtree(name) => name,
        }
    }

    fn item(&self) -> (ItemKind, &String) {
        match self {
            Self::Joint(name) => (ItemKind::Joint, name),
            Self::Tendon(name) => (ItemKind::Tendon, name),
            Self::Actuator(name) => (ItemKind::Actuator, name),
            Self::Body(name) | Self::CenterOfMass(name) | Self::Subtree(name) => (ItemKind::Body, name),
            Self::Collider(name) => (ItemKind::Collider, name),
            Self::Site(name) => (ItemKind::Site, name),
        }
    }

    fn is_coordinate(&self) -> bool {
        matches!(self, Self::Joint(_) | Self::Tendon(_) | Self::Actuator(_))
    }
}

impl Sensor {
    /// A sensor of the whole scene. A rangefinder gives the distance, and a contact sensor the number found.
    pub fn new(kind: SensorKind) -> Self {
        let fields = match kind {
            SensorKind::Rangefinder => vec![SensorField::Distance],
            SensorKind::Contacts { .. } => vec![SensorField::Found],
            _ => Vec::new(),
        };
        Self { name: String::new(), kind, target: None, reference: None, cutoff: None, fields }
    }

    /// A sensor whose target is a site.
    pub fn at_site(kind: SensorKind, site: impl Into<String>) -> Self {
        Self::new(kind).of(SensorTarget::Site(site.into()))
    }

    /// A sensor whose target is a body.
    pub fn at_body(kind: SensorKind, body: impl Into<String>) -> Self {
        Self::new(kind).of(SensorTarget::Body(body.into()))
    }

    /// A sensor whose target is a joint.
    pub fn at_joint(kind: SensorKind, joint: impl Into<String>) -> Self {
        Self::new(kind).of(SensorTarget::Joint(joint.into()))
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`target`](Self::target).
    #[must_use]
    pub fn of(self, target: SensorTarget) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Sets the [`reference`](Self::reference).
    #[must_use]
    pub fn relative_to(self, reference: SensorTarget) -> Self {
        Self { reference: Some(reference), ..self }
    }

    /// Sets the [`cutoff`](Self::cutoff).
    #[must_use]
    pub fn with_cutoff(self, cutoff: f64) -> Self {
        Self { cutoff: Some(cutoff), ..self }
    }

    /// Sets the [`fields`](Self::fields).
    #[must_use]
    pub fn with_fields(self, fields: impl Into<Vec<SensorField>>) -> Self {
        Self { fields: fields.into(), ..self }
    }

    /// How many numbers it has in `sensordata`.
    pub fn size(&self) -> usize {
        use SensorKind::*;
        let fields = self.fields.iter().map(|field| field.size()).sum::<usize>();
        match self.kind {
            Position | Velocity if self.target.as_ref().is_some_and(SensorTarget::is_coordinate) => 1,
            ActuatorForce | LimitDistance | LimitVelocity | LimitForce | Touch | Inside | Distance => 1,
            Clock | KineticEnergy | PotentialEnergy => 1,
            Orientation => 4,
            NearestPoints => 6,
            Rangefinder => fields,
            Contacts { slots, .. } => slots.saturating_mul(fields),
            Idle(size) => size,
            _ => 3,
        }
    }

    /// Its own name, and those that it refers to.
    pub(crate) fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.target.iter_mut().chain(&mut self.reference).map(SensorTarget::item_mut).chain([&mut self.name])
    }
}

impl Scene {
    /// The sensor of this name.
    pub fn sensor(&self, name: &str) -> Result<&Sensor, SceneError> {
        Ok(&self.sensors[self.sensor_index(name)?])
    }

    /// The sensor of this name, to edit.
    pub fn sensor_mut(&mut self, name: &str) -> Result<&mut Sensor, SceneError> {
        let index = self.sensor_index(name)?;
        Ok(&mut self.sensors[index])
    }

    /// Removes the sensor of this name. Those after it move up in `sensordata`.
    pub fn remove_sensor(&mut self, name: &str) -> Result<Sensor, SceneError> {
        Ok(self.sensors.remove(self.sensor_index(name)?))
    }

    fn sensor_index(&self, name: &str) -> Result<usize, SceneError> {
        crate::edit::position(ItemKind::Sensor, name, self.sensors.iter().map(|sensor| &sensor.name))
    }

    /// Removes the sensors of the actuators that are about to be removed.
    pub(crate) fn remove_sensors_of_actuators(&mut self, kept: &[bool]) {
        let removed = self.actuators.iter().zip(kept).filter(|(_, kept)| !**kept);
        let names: Vec<_> = removed.map(|(actuator, _)| actuator.name.clone()).collect();
        self.remove_sensors_of(|kind, name| kind == ItemKind::Actuator && names.contains(name));
    }

    /// Removes the sensors that refer to a removed item.
    pub(crate) fn remove_sensors_of(&mut self, is_removed: impl Fn(ItemKind, &String) -> bool) {
        self.sensors.retain(|sensor| {
            let mut items = sensor.target.iter().chain(&sensor.reference).map(SensorTarget::item);
            !items.any(|(kind, name)| is_removed(kind, name))
        });
    }
}
