//! Checks on the values of single items.

use kinetra_collision::internal::Surface;
use kinetra_collision::{Material, ShapeView, Softness};
use kinetra_dynamics::JointKind;
use kinetra_math::{MassProperties, Pose, Sym3, Vec3};

use crate::error::Item;
use crate::{Body, Collider, ColliderMass, ItemKind, Joint, SceneError, SceneOptions};

type Checked<T = ()> = Result<T, SceneError>;

/// Checks a body that has no parent, with all its parts. Returns its pose, normalised, and its final mass properties.
pub fn check_body(it: &Body) -> Checked<(Pose<f64>, MassProperties<f64>)> {
    let item = Item::new(ItemKind::Body, &it.name);
    if !it.joints.is_empty() {
        movable(item, it)?;
    }
    body(item, it, false)
}

/// Checks a collider. Returns its pose, normalised.
pub fn check_collider(it: &Collider) -> Checked<Pose<f64>> {
    collider(Item::new(ItemKind::Collider, &it.name), it)
}

/// Checks a joint's own values.
pub fn check_joint(it: &Joint) -> Checked {
    joint(Item::new(ItemKind::Joint, &it.name), it)
}

/// Checks the material of a contact pair.
pub fn check_material(it: &Material) -> Checked {
    material(Item::new(ItemKind::ContactPair, ""), it)
}

/// Checks a scene's options.
pub(crate) fn check_options(options: &SceneOptions) -> Checked {
    let item = Item::new(ItemKind::Options, "");
    item.positive("timestep", options.timestep)?;
    item.not_negative("fluid's density", options.fluid.density)?;
    item.not_negative("fluid's viscosity", options.fluid.viscosity)?;
    item.finite("wind", &options.fluid.wind.to_array())?;
    item.finite("gravity", &options.gravity.to_array())
}

pub(crate) fn body(item: Item, body: &Body, has_parent: bool) -> Checked<(Pose<f64>, MassProperties<f64>)> {
    let pose = item.pose(body.pose)?;
    item.finite("gravity compensation", &[body.gravity_compensation])?;
    item.finite("linear velocity", &body.linear_velocity.to_array())?;
    item.finite("angular velocity", &body.angular_velocity.to_array())?;
    item.not_negative("linear damping", body.linear_damping)?;
    item.not_negative("angular damping", body.angular_damping)?;
    freedoms(item, body, has_parent)?;
    for (index, part) in body.joints.iter().enumerate() {
        joint(item.part(ItemKind::Joint, &part.name, index), part)?;
    }
    for (index, part) in body.colliders.iter().enumerate() {
        collider(item.part(ItemKind::Collider, &part.name, index), part)?;
    }
    for (index, part) in body.visuals.iter().enumerate() {
        item.part(ItemKind::Visual, &part.name, index).pose(part.pose)?;
    }
    for (index, part) in body.sites.iter().enumerate() {
        item.part(ItemKind::Site, &part.name, index).pose(part.pose)?;
    }
    for it in &body.fluid_ellipsoids {
        item.pose(it.pose)?;
        it.radii.to_array().into_iter().try_for_each(|radius| item.positive("fluid ellipsoid's radius", radius))?;
        item.finite(
            "fluid ellipsoid",
            &[it.blunt_drag, it.slender_drag, it.angular_drag, it.kutta_lift, it.magnus_lift],
        )?;
    }
    item.pose(Pose::from_rotation(body.inertia_axes.unwrap_or_default()))?;
    body.ray_surfaces.iter().flatten().try_for_each(|(pose, _)| item.pose(*pose).map(drop))?;
    let of_colliders = || body.colliders.iter().map(Collider::mass_properties).reduce(MassProperties::combined);
    let mass_properties = body.mass_properties.or_else(of_colliders).unwrap_or(MassProperties::ZERO);
    let Sym3 { xx, yy, zz, xy, xz, yz } = mass_properties.inertia;
    item.not_negative("mass", mass_properties.mass)?;
    item.finite("centre of mass", &mass_properties.center.to_array())?;
    item.finite("inertia", &[xx, yy, zz, xy, xz, yz])?;
    Ok((pose, mass_properties))
}

fn freedoms(item: Item, body: &Body, has_parent: bool) -> Checked {
    let free = body.is_free();
    item.require(!(free && has_parent), "it has a free joint and a parent; remove the joint, or make it a root")?;
    item.require(!(free && body.joints.len() > 1), "it has a free joint and others; remove the others")?;
    item.require(!(body.kinematic && has_parent), "it is kinematic and has a parent; make it a root")?;
    item.require(!body.kinematic || body.joints.is_empty(), "it is kinematic and has a joint; remove the joint")?;
    let at_rest = body.linear_velocity == Vec3::ZERO && body.angular_velocity == Vec3::ZERO;
    item.require(at_rest || free || body.kinematic, "it has a velocity; make it free or kinematic, or use a keyframe")
}

/// What a body that forces can move may not have.
pub(crate) fn movable(item: Item, body: &Body) -> Checked {
    match body.colliders.iter().position(|collider| matches!(collider.shape.view(), ShapeView::Plane)) {
        Some(index) => Err(item
            .part(ItemKind::Collider, &body.colliders[index].name, index)
            .error("a plane is on a body that joints can move; use a box, or a fixed or kinematic body")),
        None => Ok(()),
    }
}

fn joint(item: Item, joint: &Joint) -> Checked {
    item.finite("axis", &joint.axis.to_array())?;
    item.require(!joint.is_scalar() || joint.axis.normalized().is_some(), "its axis is zero; give a direction")?;
    item.finite("anchor", &joint.anchor.to_array())?;
    item.finite("reference", &[joint.reference])?;
    item.finite("initial position", joint.initial_position.as_slice())?;
    item.finite("spring's rest position", &[joint.spring_rest])?;
    item.not_negative("armature", joint.armature)?;
    item.not_negative("damping", joint.damping)?;
    item.not_negative("stiffness", joint.stiffness)?;
    item.not_negative("friction loss", joint.friction_loss)?;
    item.range("range", joint.range)?;
    item.softness(&joint.limit_softness)?;
    item.softness(&joint.friction_softness)?;
    item.range("actuator force range", joint.actuator_force_range)?;
    if joint.is_scalar() {
        return Ok(());
    }
    let plain = joint.reference == 0.0 && joint.spring_rest == 0.0 && joint.initial_position.is_none();
    item.require(plain, "only a hinge or a slide has a reference, rest or initial position; set the body's pose")?;
    item.require(
        joint.actuator_force_range.is_none(),
        "only a hinge or a slide bounds its actuators; remove their range",
    )?;
    match (joint.kind, joint.range) {
        (JointKind::Free, Some(_)) => Err(item.error("a free joint has a range; remove it")),
        (_, Some([lowest, _])) => item.require(lowest == 0.0, "a ball's range is a cone; make its first number zero"),
        (_, None) => Ok(()),
    }
}

fn collider(item: Item, collider: &Collider) -> Checked<Pose<f64>> {
    match collider.mass {
        ColliderMass::Density(density) => item.not_negative("density", density)?,
        ColliderMass::Total(mass) => {
            item.not_negative("mass", mass)?;
            let has_room = mass == 0.0 || collider.shape.mass_properties(1.0).mass > 0.0;
            item.require(has_room, "it has a mass, and its shape has no volume; give its body mass properties")?;
        }
    }
    material(item, &collider.material)?;
    item.pose(collider.pose)
}

pub(crate) fn material(item: Item, material: &Material) -> Checked {
    Surface::<f64>::new(material).map(drop).map_err(|error| item.error(error))
}

impl Item<'_> {
    pub(crate) fn finite(&self, what: &str, values: &[f64]) -> Checked {
        match values.iter().find(|value| !value.is_finite()) {
            Some(value) => Err(self.error(format_args!("its {what} holds {value}; give finite numbers"))),
            None => Ok(()),
        }
    }

    pub(crate) fn softness(&self, softness: &Softness) -> Checked {
        self.finite("solref", &softness.solref)?;
        self.finite("solimp", &softness.solimp)?;
        self.finite("margin", &[softness.margin])
    }

    pub(crate) fn pose(&self, pose: Pose<f64>) -> Checked<Pose<f64>> {
        self.finite("position", &pose.translation.to_array())?;
        self.finite("orientation", &pose.rotation.to_array())?;
        pose.normalized().ok_or_else(|| self.error("its quaternion is zero; use 1 0 0 0 for no turn"))
    }

    pub(crate) fn not_negative(&self, what: &str, value: f64) -> Checked {
        match value {
            0.0..f64::INFINITY => Ok(()),
            _ => Err(self.error(format_args!("its {what} is {value}; make it finite and not negative"))),
        }
    }

    pub(crate) fn positive(&self, what: &str, value: f64) -> Checked {
        match value {
            f64::MIN_POSITIVE..f64::INFINITY => Ok(()),
            _ => Err(self.error(format_args!("its {what} is {value}; make it finite and positive"))),
        }
    }

    pub(crate) fn range(&self, what: &str, range: Option<[f64; 2]>) -> Checked {
        let Some([lowest, highest]) = range else { return Ok(()) };
        self.finite(what, &[lowest, highest])?;
        if lowest > highest {
            return Err(self.error(format_args!("its {what} is from {lowest} to {highest}; give the lower end first")));
        }
        Ok(())
    }
}
