//! Checking and indexing tendons and actuators.

use std::collections::HashMap;

use kinetra_collision::{Shape, ShapeView};
use kinetra_math::Pose;

use crate::error::Item;
use crate::resolve::{Names, Resolved, ResolvedCoupling};
use crate::{
    Activation, Actuator, Coupling, ItemKind, SceneError, Tendon, TendonPath, Transmission, VisualGeometry, Waypoint,
};

type Checked<T = ()> = Result<T, SceneError>;

/// A frame on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mount {
    /// The index of the body.
    pub body: usize,
    /// In the body's frame, with a unit quaternion.
    pub pose: Pose<f64>,
}

/// What a tendon goes round.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// Its centre. A cylinder lies along z.
    pub mount: Mount,
    /// In metres.
    pub radius: f64,
    /// Otherwise it is a sphere.
    pub is_cylinder: bool,
    /// The site on the side to pass.
    pub side: Option<Mount>,
}

/// A spatial tendon's way from one site to the next.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// The two sites.
    pub ends: [Mount; 2],
    /// What may be between them.
    pub obstacle: Option<Obstacle>,
    /// One over its pulley's divisor.
    pub weight: f64,
}

/// A valid [`Tendon`]. One of its two lists is empty.
#[derive(Clone, Debug)]
pub struct ResolvedTendon<'a> {
    /// The source.
    pub tendon: &'a Tendon,
    /// The indices of a fixed tendon's hinges and slides, with their coefficients.
    pub joints: Vec<(usize, f64)>,
    /// A spatial tendon's path.
    pub legs: Vec<Leg>,
}

/// A valid [`Transmission`], by indices.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `Transmission`")]
pub enum Target {
    Joint { joint: usize, in_parent: bool },
    Tendon(usize),
    Site { site: Mount, reference: Option<Mount> },
    SliderCrank { crank: Mount, slider: Mount, rod_length: f64 },
    Adhesion(usize),
    Idle,
}

/// A valid [`Actuator`].
#[derive(Clone, Debug)]
pub struct ResolvedActuator<'a> {
    /// The source.
    pub actuator: &'a Actuator,
    /// What it pushes on.
    pub target: Target,
    /// The index of that, if it is a hinge or a slide.
    pub joint: Option<usize>,
    /// Its place in `act`.
    pub activation: Option<usize>,
}

/// What tendons and actuators refer to by name.
struct Directory<'a> {
    bodies: Names<'a>,
    joints: Names<'a>,
    sites: Names<'a>,
    site_mounts: Vec<Mount>,
    /// A collider goes before a visual of the same name. Empty unless a tendon has an obstacle.
    shapes: HashMap<&'a str, (Mount, &'a Shape<f64>)>,
}

impl<'a> Directory<'a> {
    fn new(resolved: &Resolved<'a>) -> Checked<Self> {
        let bodies = || resolved.bodies.iter().map(|it| it.body).enumerate();
        let mount = |body: usize, pose: Pose<f64>| Mount { body, pose: pose.normalized().unwrap_or_default() };
        let sites = || bodies().flat_map(|(index, body)| body.sites.iter().map(move |site| (index, site)));
        let mut shapes = HashMap::new();
        for (index, body) in bodies().filter(|_| !resolved.scene.tendons.is_empty()) {
            for visual in &body.visuals {
                if let VisualGeometry::Shape(shape) = &visual.geometry {
                    shapes.entry(visual.name.as_str()).or_insert((mount(index, visual.pose), shape));
                }
            }
            shapes.extend(body.colliders.iter().map(|it| (it.name.as_str(), (mount(index, it.pose), &it.shape))));
        }
        shapes.remove("");
        Ok(Self {
            bodies: Names::new(ItemKind::Body, bodies().map(|(_, body)| &body.name))?,
            joints: Names::new(ItemKind::Joint, resolved.joints.iter().map(|it| &it.joint.name))?,
            sites: Names::new(ItemKind::Site, sites().map(|(_, site)| &site.name))?,
            site_mounts: sites().map(|(body, site)| mount(body, site.pose)).collect(),
            shapes,
        })
    }

    fn site(&self, user: Item, name: &str) -> Checked<Mount> {
        Ok(self.site_mounts[self.sites.find(user, name)?])
    }

    fn obstacle(&self, user: Item, name: &str, side: Option<&str>) -> Checked<Obstacle> {
        let missing =
            || user.error(format_args!("the scene has no collider or visual named {name:?}; correct the name"));
        let &(mount, shape) = self.shapes.get(name).ok_or_else(missing)?;
        let (radius, is_cylinder) = match shape.view() {
            ShapeView::Sphere { radius } => (radius, false),
            ShapeView::Cylinder { radius, .. } => (radius, true),
            _ => return Err(user.error(format_args!("it cannot wrap {name:?}; name a sphere or a cylinder"))),
        };
        Ok(Obstacle { mount, radius, is_cylinder, side: side.map(|side| self.site(user, side)).transpose()? })
    }

    /// `waypoints` have passed [`check_tendon`].
    fn legs(&self, user: Item, waypoints: &[Waypoint]) -> Checked<Vec<Leg>> {
        let (mut legs, mut last, mut obstacle, mut weight) = (Vec::new(), None, None, 1.0);
        for waypoint in waypoints {
            match waypoint {
                Waypoint::Site(name) => {
                    let next = self.site(user, name)?;
                    legs.extend(last.replace(next).map(|last| Leg { ends: [last, next], obstacle, weight }));
                    obstacle = None;
                }
                Waypoint::Wrap { shape, side } => obstacle = Some(self.obstacle(user, shape, side.as_deref())?),
                Waypoint::Pulley(divisor) => (last, weight) = (None, 1.0 / divisor),
            }
        }
        Ok(legs)
    }

    fn target(&self, user: Item, transmission: &Transmission, tendons: &Names) -> Checked<Target> {
        let joint = |name, in_parent| self.joints.find(user, name).map(|joint| Target::Joint { joint, in_parent });
        Ok(match transmission {
            Transmission::Joint(name) => joint(name, false)?,
            Transmission::JointInParent(name) => joint(name, true)?,
            Transmission::Tendon(name) => Target::Tendon(tendons.find(user, name)?),
            Transmission::Site(name) => Target::Site { site: self.site(user, name)?, reference: None },
            Transmission::SiteFrom { site, reference } => {
                Target::Site { site: self.site(user, site)?, reference: Some(self.site(user, reference)?) }
            }
            &Transmission::SliderCrank { ref crank, ref slider, rod_length } => {
                Target::SliderCrank { crank: self.site(user, crank)?, slider: self.site(user, slider)?, rod_length }
            }
            Transmission::Adhesion(name) => Target::Adhesion(self.bodies.find(user, name)?),
            Transmission::Idle => Target::Idle,
        })
    }
}

impl<'a> Resolved<'a> {
    pub(crate) fn resolve_transmissions(&mut self) -> Checked {
        let (scene, directory) = (self.scene, Directory::new(self)?);
        let is_scalar = |joint: usize| self.joints[joint].joint.is_scalar();
        let scalar_joint = |user: Item, name: &str| match directory.joints.find(user, name)? {
            index if is_scalar(index) => Ok(index),
            _ => Err(user.error(format_args!("joint {name:?} has several freedoms; name a hinge or a slide"))),
        };
        let tendons = Names::new(ItemKind::Tendon, scene.tendons.iter().map(|tendon| &tendon.name))?;
        for (index, it) in scene.tendons.iter().enumerate() {
            let item = Item::numbered(ItemKind::Tendon, &it.name, index);
            tendon(item, it)?;
            let (joints, legs) = match &it.path {
                TendonPath::Fixed(joints) => {
                    let joints = joints.iter().map(|(name, weight)| Ok((scalar_joint(item, name)?, *weight)));
                    (joints.collect::<Checked<_>>()?, Vec::new())
                }
                TendonPath::Spatial(waypoints) => (Vec::new(), directory.legs(item, waypoints)?),
            };
            self.tendons.push(ResolvedTendon { tendon: it, joints, legs });
        }

        Names::new(ItemKind::Actuator, scene.actuators.iter().map(|actuator| &actuator.name))?;
        for (index, it) in scene.actuators.iter().enumerate() {
            let item = Item::numbered(ItemKind::Actuator, &it.name, index);
            actuator(item, it)?;
            let target = directory.target(item, &it.transmission, &tendons)?;
            let joint = if let Target::Joint { joint, .. } = target { Some(joint) } else { None };
            let (joint, activation) =
                (joint.filter(|&it| is_scalar(it)), it.activation.map(|_| self.initial.act.len()));
            self.actuators.push(ResolvedActuator { actuator: it, target, joint, activation });
            self.initial.ctrl.push(it.initial_control);
            self.initial.act.extend(activation.map(|_| 0.0));
        }

        Names::new(ItemKind::Coupling, scene.couplings.iter().chain(&scene.tendon_couplings).map(|it| &it.name))?;
        self.couplings = couplings(&scene.couplings, "joint", scalar_joint)?;
        self.tendon_couplings = couplings(&scene.tendon_couplings, "tendon", |user, name| tendons.find(user, name))?;
        Ok(())
    }
}

fn couplings(
    couplings: &[Coupling],
    kind: &str,
    find: impl Fn(Item, &str) -> Checked<usize>,
) -> Checked<Vec<ResolvedCoupling>> {
    let resolve = |(index, coupling): (usize, &Coupling)| {
        let item = Item::numbered(ItemKind::Coupling, &coupling.name, index);
        item.finite("polynomial", &coupling.coefficients)?;
        item.softness(&coupling.softness)?;
        let follower = find(item, &coupling.follower)?;
        let leader = coupling.leader.as_deref().map(|name| find(item, name)).transpose()?;
        if leader == Some(follower) {
            return Err(item.error(format_args!("a {kind} follows itself; name two different {kind}s")));
        }
        Ok(ResolvedCoupling { follower, leader, coefficients: coupling.coefficients, softness: coupling.softness })
    };
    couplings.iter().enumerate().map(resolve).collect()
}

/// Checks an actuator's own values.
pub fn check_actuator(it: &Actuator) -> Checked {
    actuator(Item::new(ItemKind::Actuator, &it.name), it)
}

/// Checks a tendon's own values, and the order of its path.
pub fn check_tendon(it: &Tendon) -> Checked {
    tendon(Item::new(ItemKind::Tendon, &it.name), it)
}

fn actuator(item: Item, actuator: &Actuator) -> Checked {
    item.finite("gear", &[actuator.gear])?;
    item.finite("axes", &actuator.axes)?;
    item.finite("gain", &[actuator.gain, actuator.gain_slopes[0], actuator.gain_slopes[1]])?;
    item.finite("bias", &actuator.bias)?;
    item.finite("initial control", &[actuator.initial_control])?;
    item.range("control range", actuator.control_range)?;
    item.range("activation range", actuator.activation_range)?;
    item.range("force range", actuator.force_range)?;
    if let Some(ratio) = actuator.damping_ratio {
        item.not_negative("damping ratio", ratio)?;
        item.require(actuator.bias[1] <= 0.0, "it has a damping ratio and a negative stiffness; give its damping")?;
    }
    match actuator.activation {
        Some(Activation::Filter(lag) | Activation::ExactFilter(lag)) => item.not_negative("time constant", lag)?,
        Some(Activation::Integrator) => {}
        None => item.require(
            actuator.activation_range.is_none(),
            "it has an activation range and no activation; remove the range",
        )?,
    }
    if let Transmission::SliderCrank { rod_length, .. } = actuator.transmission {
        item.positive("rod's length", rod_length)?;
    }
    actuator.speed_limit.map_or(Ok(()), |speed| item.positive("speed limit", speed))
}

fn tendon(item: Item, tendon: &Tendon) -> Checked {
    item.not_negative("stiffness", tendon.stiffness)?;
    item.not_negative("damping", tendon.damping)?;
    item.not_negative("armature", tendon.armature)?;
    item.not_negative("friction loss", tendon.friction_loss)?;
    item.range("range", tendon.range)?;
    item.range("spring's rest length", tendon.spring_rest)?;
    item.range("actuator force range", tendon.actuator_force_range)?;
    let holds_zero = tendon.actuator_force_range.is_none_or(|[lowest, highest]| lowest <= 0.0 && highest >= 0.0);
    item.require(holds_zero, "its actuator force range leaves out zero; widen it")?;
    item.softness(&tendon.limit_softness)?;
    item.softness(&tendon.friction_softness)?;
    match &tendon.path {
        TendonPath::Fixed(joints) => {
            item.require(!joints.is_empty(), "it has no joints; give at least one")?;
            joints.iter().try_for_each(|&(_, weight)| item.finite("coefficient", &[weight]))
        }
        TendonPath::Spatial(waypoints) => path(item, waypoints, tendon.armature),
    }
}

fn path(item: Item, waypoints: &[Waypoint], armature: f64) -> Checked {
    for waypoint in waypoints {
        match waypoint {
            Waypoint::Pulley(divisor) => item.positive("pulley's divisor", *divisor)?,
            Waypoint::Wrap { .. } => item.require(armature == 0.0, "it has an obstacle and armature; remove one")?,
            Waypoint::Site(_) => {}
        }
    }
    let is_site = |waypoint: &Waypoint| matches!(waypoint, Waypoint::Site(_));
    let after_first_pulley = if let [Waypoint::Pulley(_), rest @ ..] = waypoints { rest } else { waypoints };
    for branch in after_first_pulley.split(|waypoint| matches!(waypoint, Waypoint::Pulley(_))) {
        let has_ends = matches!(branch, [first, .., last] if is_site(first) && is_site(last));
        item.require(has_ends, "a branch lacks an end; begin and end each with a site")?;
        let parted = branch.windows(2).all(|pair| pair.iter().any(is_site));
        item.require(parted, "two obstacles follow each other; put a site between them")?;
    }
    Ok(())
}
