//! Checking sensors, and finding what they refer to.

use super::{ContactChoice, Sensor, SensorField, SensorKind, SensorTarget};
use crate::error::Item;
use crate::resolve::{Names, Resolved};
use crate::{ItemKind, SceneError, Site};

/// Bounds the memory that a few lines of a file can ask for.
const MOST_VALUES: usize = 1 << 24;

/// A valid [`Sensor`].
#[derive(Clone, Debug)]
pub struct ResolvedSensor<'a> {
    /// The source.
    pub sensor: &'a Sensor,
    /// Its target, and its reference.
    pub targets: [Option<ResolvedTarget<'a>>; 2],
}

/// A [`SensorTarget`], by its index in [`Resolved`]. A site has that of its body.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is the target of the same name")]
pub enum ResolvedTarget<'a> {
    Joint(usize),
    Tendon(usize),
    Actuator(usize),
    Body(usize),
    CenterOfMass(usize),
    Subtree(usize),
    Collider(usize),
    Site(usize, &'a Site),
}

/// Checks what of a sensor does not depend on the scene.
pub fn check_sensor(sensor: &Sensor) -> Result<(), SceneError> {
    check(Item::new(ItemKind::Sensor, &sensor.name), sensor)
}

fn check(item: Item, sensor: &Sensor) -> Result<(), SceneError> {
    use SensorField as Field;
    use SensorKind::*;
    check_targets(item, sensor)?;
    item.not_negative("cutoff", sensor.cutoff.unwrap_or(0.0))?;
    let is_unit = matches!(sensor.kind, Orientation | XAxis | YAxis | ZAxis | Contacts { .. });
    item.require(!is_unit || sensor.cutoff.is_none(), "a cutoff would spoil what it measures; remove the cutoff")?;
    item.require(sensor.size() <= MOST_VALUES, "it has over 16 million values; ask for fewer")?;
    let fits = |field: &Field| match (sensor.kind, field) {
        (Rangefinder, _) => {
            matches!(field, Field::Distance | Field::Direction | Field::Origin | Field::Point | Field::Normal)
        }
        (Contacts { choice, .. }, Field::Velocity | Field::AngularVelocity) => choice != ContactChoice::Net,
        (Contacts { .. }, _) => !matches!(field, Field::Direction | Field::Origin),
        _ => false,
    };
    if let Some(field) = sensor.fields.iter().find(|field| !fits(field)) {
        return Err(item.error(format_args!("it cannot give the field {field:?}; remove that")));
    }
    match sensor.kind {
        Magnetometer(field) => item.finite("field", &field.to_array()),
        Rangefinder | Contacts { .. } => {
            item.require(sensor.size() > 0, "it gives nothing; give it a field and a slot")
        }
        _ => Ok(()),
    }
}

fn check_targets(item: Item, Sensor { kind, target, reference, .. }: &Sensor) -> Result<(), SceneError> {
    use SensorKind::*;
    use SensorTarget::*;
    let is_frame = |it: &Option<SensorTarget>| matches!(it, Some(Body(_) | CenterOfMass(_) | Collider(_) | Site(_)));
    let is_shape = |it: &Option<SensorTarget>| matches!(it, Some(Body(_) | Collider(_) | Site(_)));
    let is_party = |it: &Option<SensorTarget>| matches!(it, None | Some(Body(_) | Subtree(_) | Collider(_)));
    let (on_frame, on_joint) = (is_frame(target), matches!(target, Some(Joint(_))));
    let on_coordinate = target.as_ref().is_some_and(SensorTarget::is_coordinate);
    let (fits, wanted) = match kind {
        Position | Velocity => (true, ""),
        Orientation | AngularVelocity => (on_frame || on_joint, "a frame or a ball joint"),
        AngularMomentum => (matches!(target, None | Some(Subtree(_))), "a subtree, or none"),
        ActuatorForce => (on_coordinate, "a joint, a tendon or an actuator"),
        LimitDistance | LimitVelocity | LimitForce => {
            (on_coordinate && !matches!(target, Some(Actuator(_))), "a joint or a tendon")
        }
        Touch => (matches!(target, Some(Body(_) | Site(_))), "a site or a body"),
        Distance | DistanceNormal | NearestPoints => (is_shape(target), "a body, a collider or a site"),
        Contacts { .. } => (is_party(target) || is_shape(target), "a body, a subtree, a collider, a site or none"),
        Clock | KineticEnergy | PotentialEnergy | Idle(_) => (target.is_none(), "none"),
        _ => (on_frame, "a body, a centre of mass, a collider or a site"),
    };
    item.require(fits, &format!("its target does not suit what it measures; give {wanted}"))?;
    let (fits, wanted) = match kind {
        Position | Velocity | Orientation | AngularVelocity | XAxis | YAxis | ZAxis if on_frame => {
            (reference.is_none() || is_frame(reference), "a frame, or none")
        }
        Inside => (matches!(reference, Some(Site(_))), "a site"),
        Distance | DistanceNormal | NearestPoints => {
            (is_shape(reference) && reference != target, "another body, collider or site")
        }
        Contacts { .. } => (is_party(reference), "a body, a subtree, a collider or none"),
        _ => (reference.is_none(), "none"),
    };
    item.require(fits, &format!("its reference does not suit what it measures; give {wanted}"))
}

impl<'a> Resolved<'a> {
    pub(crate) fn resolve_sensors(&mut self) -> Result<(), SceneError> {
        let sensors = &self.scene.sensors;
        if sensors.is_empty() {
            return Ok(());
        }
        Names::new(ItemKind::Sensor, sensors.iter().map(|sensor| &sensor.name))?;
        let bodies = self.bodies.iter().map(|it| it.body).enumerate();
        let sites: Vec<_> = bodies.flat_map(|(index, body)| body.sites.iter().map(move |site| (index, site))).collect();
        let site_names = Names::new(ItemKind::Site, sites.iter().map(|(_, site)| &site.name))?;
        let joints = Names::new(ItemKind::Joint, self.joints.iter().map(|it| &it.joint.name))?;
        let tendons = Names::new(ItemKind::Tendon, self.tendons.iter().map(|it| &it.tendon.name))?;
        let actuators = Names::new(ItemKind::Actuator, self.actuators.iter().map(|it| &it.actuator.name))?;
        let bodies = Names::new(ItemKind::Body, self.bodies.iter().map(|it| &it.body.name))?;
        let colliders = Names::new(ItemKind::Collider, self.colliders.iter().map(|it| &it.collider.name))?;
        let mut size = 0;
        for (index, sensor) in sensors.iter().enumerate() {
            let item = Item::numbered(ItemKind::Sensor, &sensor.name, index);
            check(item, sensor)?;
            size += sensor.size();
            item.require(size <= MOST_VALUES, "the sensors have over 16 million values; ask for fewer")?;
            let find = |target: &SensorTarget| match target {
                SensorTarget::Joint(name) => joints.find(item, name).map(ResolvedTarget::Joint),
                SensorTarget::Tendon(name) => tendons.find(item, name).map(ResolvedTarget::Tendon),
                SensorTarget::Actuator(name) => actuators.find(item, name).map(ResolvedTarget::Actuator),
                SensorTarget::Body(name) => bodies.find(item, name).map(ResolvedTarget::Body),
                SensorTarget::CenterOfMass(name) => bodies.find(item, name).map(ResolvedTarget::CenterOfMass),
                SensorTarget::Subtree(name) => bodies.find(item, name).map(ResolvedTarget::Subtree),
                SensorTarget::Collider(name) => colliders.find(item, name).map(ResolvedTarget::Collider),
                SensorTarget::Site(name) => {
                    site_names.find(item, name).map(|site| ResolvedTarget::Site(sites[site].0, sites[site].1))
                }
            };
            let targets =
                [sensor.target.as_ref().map(find).transpose()?, sensor.reference.as_ref().map(find).transpose()?];
            self.check_found(item, sensor.kind, targets)?;
            self.sensors.push(ResolvedSensor { sensor, targets });
        }
        Ok(())
    }

    fn check_found(
        &self,
        item: Item,
        kind: SensorKind,
        targets: [Option<ResolvedTarget>; 2],
    ) -> Result<(), SceneError> {
        use SensorKind::*;
        for (side, target) in targets.into_iter().enumerate() {
            let needs_shape = matches!(kind, Touch | Distance | DistanceNormal | NearestPoints | Contacts { .. });
            match target {
                Some(ResolvedTarget::Joint(joint)) => match (kind, self.joints[joint].joint.kind.dof_count()) {
                    (Orientation | AngularVelocity, dofs) => {
                        item.require(dofs == 3, "its joint is no ball; name one")?
                    }
                    (LimitDistance | LimitVelocity | LimitForce, 3) | (_, 1) => {}
                    _ => return Err(item.error("its joint has several freedoms; name a hinge or a slide")),
                },
                Some(ResolvedTarget::Site(_, site)) if needs_shape || kind == Inside && side == 1 => {
                    item.require(site.shape.is_some(), "its site has no shape; give the site one")?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
