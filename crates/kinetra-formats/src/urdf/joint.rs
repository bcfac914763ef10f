//! A joint's freedoms, limits, mimicry and drive.

use std::collections::HashSet;

use kinetra_math::{Quat, Vec3};
use kinetra_scene::internal::{check_actuator, check_joint};
use kinetra_scene::{Actuator, BodyId, Coupling, Joint, Scene};

use crate::error::Loaded;
use crate::xml::{Attribute, Element, Names};
use crate::{Drive, LoadOptions, LoadProblem};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Revolute,
    Continuous,
    Prismatic,
    Fixed,
    Floating,
    Planar,
    Spherical,
}

const KINDS: [(&str, Kind); 7] = [
    ("revolute", Kind::Revolute),
    ("continuous", Kind::Continuous),
    ("prismatic", Kind::Prismatic),
    ("fixed", Kind::Fixed),
    ("floating", Kind::Floating),
    ("planar", Kind::Planar),
    ("spherical", Kind::Spherical),
];

#[derive(Clone)]
pub struct UrdfJoint<'a> {
    pub element: Element<'a>,
    pub kind: Kind,
    /// Its child, once that is in the scene.
    pub body: Option<BodyId>,
}

impl<'a> UrdfJoint<'a> {
    pub fn new(element: Element<'a>) -> Loaded<Self> {
        let kind = element.required("type")?.keyword(&KINDS)?;
        // The first two are for ROS's controllers, and the last for importers that merge fixed links.
        element.ignore_parts(&["calibration", "safety_controller", "dont_collapse"]);
        match kind {
            Kind::Fixed => element.ignore_parts(&["axis", "limit", "dynamics", "mimic"]),
            Kind::Floating | Kind::Spherical => element.ignore_parts(&["axis"]),
            _ => {}
        }
        Ok(Self { element, kind, body: None })
    }

    fn is_scalar(&self) -> bool {
        matches!(self.kind, Kind::Revolute | Kind::Continuous | Kind::Prismatic)
    }

    /// The scene's joints for it. A floating one is here between two moving links.
    pub fn freedoms(&self) -> Loaded<Vec<Joint>> {
        let name = self.element.name();
        let part = |joint: Joint, suffix: &str| joint.named(format!("{name}_{suffix}"));
        let mut joints = match self.kind {
            Kind::Fixed => return Ok(Vec::new()),
            Kind::Continuous => vec![Joint::hinge(self.axis()?).named(name)],
            Kind::Revolute => vec![self.limited(Joint::hinge(self.axis()?).named(name))?],
            Kind::Prismatic => vec![self.limited(Joint::slide(self.axis()?).named(name))?],
            Kind::Spherical => vec![Joint::ball().named(name)],
            Kind::Planar => {
                let normal = self.axis()?;
                let slide = |along| Joint::slide(Quat::between(Vec3::Z, normal) * along);
                vec![part(slide(Vec3::X), "x"), part(slide(Vec3::Y), "y"), part(Joint::hinge(normal), "turn")]
            }
            Kind::Floating => {
                let slides = [(Vec3::X, "x"), (Vec3::Y, "y"), (Vec3::Z, "z")];
                let slides = slides.into_iter().map(|(axis, suffix)| part(Joint::slide(axis), suffix));
                slides.chain([part(Joint::ball(), "turn")]).collect()
            }
        };
        let dynamics = self.element.child("dynamics");
        let coefficient = |name| dynamics.and_then(|it| it.get(name)).map_or(Ok(0.0), Attribute::not_negative);
        for joint in &mut joints {
            (joint.damping, joint.friction_loss) = (coefficient("damping")?, coefficient("friction")?);
            check_joint(joint).map_err(|error| self.element.error(error))?;
        }
        Ok(joints)
    }

    fn axis(&self) -> Loaded<Vec3<f64>> {
        let Some(xyz) = self.element.child("axis").and_then(|axis| axis.get("xyz")) else { return Ok(Vec3::X) };
        Vec3::from(xyz.array()?).normalized().ok_or_else(|| xyz.invalid("a direction that is not zero"))
    }

    /// A number of `<limit>`, which may be infinite.
    fn limit(&self, name: &str) -> Loaded<Option<f64>> {
        let parse = |attribute: Attribute| match attribute.text().trim().parse::<f64>() {
            Ok(number) if number.is_infinite() => Ok(number),
            _ => attribute.number(),
        };
        self.element.child("limit").and_then(|limit| limit.get(name)).map(parse).transpose()
    }

    /// The joint with its range. It starts at zero, or at the nearer limit if zero is out of range.
    fn limited(&self, mut joint: Joint) -> Loaded<Joint> {
        /// Stands for an infinite end of a range, and fits every number type.
        const FAR: f64 = 1e6;
        let (lower, upper) = match (self.limit("lower")?, self.limit("upper")?) {
            (None, None) => {
                self.element.doubt_by_name("it has no `lower` or `upper` limit, and is left unlimited");
                return Ok(joint);
            }
            (lower, upper) => (lower.unwrap_or(0.0).clamp(-FAR, FAR), upper.unwrap_or(0.0).clamp(-FAR, FAR)),
        };
        if lower > upper {
            self.element.doubt_by_name("its `lower` limit is above its `upper`, so it is left unlimited");
        } else if (lower, upper) != (-FAR, FAR) {
            if lower == upper {
                self.element.doubt_by_name("its limits are equal, so it cannot move");
            }
            joint.range = Some([lower, upper]);
            joint.initial_position = Some(0.0_f64.clamp(lower, upper)).filter(|&position| position != 0.0);
        }
        Ok(joint)
    }

    /// `effort` or `velocity`. Exporters write zero or less where they know none.
    fn bound(&self, name: &str) -> Loaded<Option<f64>> {
        let bound = self.limit(name)?;
        if bound.is_some_and(|bound| bound <= 0.0) {
            self.element.doubt(format!("<limit {name}> is not positive, and is taken as no limit"));
        }
        Ok(bound.filter(|&bound| bound > 0.0 && bound.is_finite()))
    }

    fn in_scene<'s>(&self, scene: &'s mut Scene) -> Option<&'s mut Joint> {
        scene.get_mut(self.body?).ok()?.joints.first_mut()
    }
}

/// Couples each joint that mimics another, and starts it where its leader puts it.
pub fn add_couplings(joints: &[UrdfJoint], scene: &mut Scene) -> Loaded {
    let mut names = Names::new("joint");
    for (index, joint) in joints.iter().enumerate() {
        names.insert(joint.element, joint.element.name(), index)?;
    }
    let mut followers = vec![Vec::new(); joints.len()];
    let mut leaders = Vec::new();
    for (index, joint) in joints.iter().enumerate().filter(|(_, joint)| joint.is_scalar()) {
        let Some(mimic) = joint.element.child("mimic") else {
            leaders.push(index);
            continue;
        };
        let named = mimic.required("joint")?.text();
        let Some(&leader) = names.get(named) else {
            mimic.ignore();
            mimic.warn_by_name(format_args!("it is not applied: there is no joint named {named:?}"));
            leaders.push(index);
            continue;
        };
        mimic.require(leader != index, "the joint mimics itself; name another")?;
        let (multiplier, offset) = (mimic.number_or("multiplier", 1.0)?, mimic.number_or("offset", 0.0)?);
        let (name, leader_name) = (joint.element.name(), joints[leader].element.name());
        let coupling = match &joints[leader] {
            it if it.is_scalar() => Coupling::linear(name, leader_name, multiplier, offset),
            it if it.kind == Kind::Fixed => Coupling::constant(name, offset),
            _ => return Err(mimic.broken_rule("the leader has several freedoms; name a revolute or prismatic joint")),
        };
        scene.couplings.push(coupling.named(name));
        followers[leader].push((index, multiplier, offset));
    }
    while let Some(leader) = leaders.pop() {
        let position = joints[leader].in_scene(scene).and_then(|joint| joint.initial_position).unwrap_or(0.0);
        for &(follower, multiplier, offset) in &followers[leader] {
            if let Some(joint) = joints[follower].in_scene(scene) {
                joint.initial_position = Some(multiplier * position + offset).filter(|&position| position != 0.0);
            }
            leaders.push(follower);
        }
    }
    Ok(())
}

/// Adds an actuator, named after its joint, for each drive.
pub fn add_drives(robot: Element, joints: &[UrdfJoint], options: &LoadOptions, scene: &mut Scene) -> Loaded {
    let followers: HashSet<_> = scene.couplings.iter().map(|coupling| coupling.follower.clone()).collect();
    let mut unused = options.joint_drives.clone();
    for joint in joints.iter().filter(|joint| joint.is_scalar()) {
        let name = joint.element.name();
        let (effort, speed) = (joint.bound("effort")?, joint.bound("velocity")?);
        if let (Kind::Continuous, Some(limit)) = (joint.kind, joint.element.child("limit")) {
            limit.ignore_parts(&["lower", "upper"]);
        }
        let usual = if followers.contains(name) { Drive::Passive } else { options.drive };
        let (range, start) = joint.in_scene(scene).map_or((None, None), |it| (it.range, it.initial_position));
        let either_way = |bound: Option<f64>| bound.map(|bound| [-bound, bound]);
        let (mut actuator, control_range) = match unused.remove(name).unwrap_or(usual) {
            Drive::Passive => continue,
            Drive::Torque => (Actuator::torque(name), either_way(effort)),
            Drive::Position { stiffness, damping } => {
                (Actuator::position(name, stiffness, damping).with_initial_control(start.unwrap_or(0.0)), range)
            }
            Drive::Velocity { damping } => (Actuator::velocity(name, damping), either_way(speed)),
        };
        (actuator.control_range, actuator.force_range) = (control_range, either_way(effort));
        (actuator.name, actuator.speed_limit) = (name.to_owned(), speed);
        check_actuator(&actuator).map_err(|error| joint.element.error(error))?;
        scene.add_actuator(actuator);
    }
    match unused.into_keys().next() {
        Some(name) => {
            Err(robot.error(LoadProblem::UnknownName { kind: "revolute, continuous or prismatic joint", name }))
        }
        None => Ok(()),
    }
}
