//! A scene's sensors in a world's number type, with what they need computed.

use std::ops::Range;

use kinetra_collision::Shape;
use kinetra_collision::internal::ShapeConverter;
use kinetra_math::{MassProperties, Pose, Quat, Scalar, Vec3};
use kinetra_scene::internal::{Resolved, ResolvedSensor, ResolvedTarget};
use kinetra_scene::{SensorField, SensorKind};

use crate::error::Checked;

/// Indices are the scene's own. A *link* is any of its bodies.
#[derive(Debug)]
pub(crate) struct SensorPlan<S> {
    pub(super) probes: Vec<Probe<S>>,
    pub(super) links: Vec<Link<S>>,
    /// The links that are [felt](Link::is_felt).
    pub(super) felt: Vec<usize>,
    /// What rangefinders see in place of colliders: each shape with its link, its pose on that, and its radius.
    pub(super) surfaces: Vec<(usize, Pose<S>, Shape<S>, S)>,
    pub(super) needs_accelerations: bool,
    pub(super) needs_loads: bool,
    pub(super) needs_contacts: bool,
    pub(super) has_rays: bool,
    /// Whether a sensor needs the articulations' smooth forces.
    pub(super) needs_drives: bool,
}

#[derive(Debug)]
pub(super) struct Link<S> {
    pub parent: Option<usize>,
    /// Its turn on its parent before its joints'.
    pub rotation: Quat<S>,
    /// The index and the axis of each.
    pub joints: Vec<(usize, Vec3<S>)>,
    /// Its mass, in the frame of the kinematic body that it has become part of, if it has.
    pub carried_mass: Option<MassProperties<S>>,
    /// Whether a sensor needs the wrench from its parent.
    pub is_loaded: bool,
    /// Whether a sensor needs its acceleration.
    pub is_felt: bool,
    /// Whether a sensor needs its contacts.
    pub is_watched: bool,
    /// Whether rangefinders pass through its colliders.
    pub has_surfaces: bool,
}

#[derive(Debug)]
pub(super) struct Probe<S> {
    pub name: String,
    pub kind: SensorKind,
    pub target: Target<S>,
    pub reference: Target<S>,
    pub fields: Vec<SensorField>,
    /// Its place in `sensordata`.
    pub values: Range<usize>,
    /// How far a sensor of a gap looks (m).
    pub reach: S,
    pub bound: Option<S>,
    pub needs_forces: bool,
}

#[derive(Debug)]
pub(super) enum Target<S> {
    Scene,
    Joint { index: usize, margin: S },
    Tendon { index: usize, margin: S },
    Actuator(usize),
    Subtree(Range<usize>),
    Part(Part<S>),
}

/// A frame on a link, perhaps with a shape.
#[derive(Debug)]
pub(super) struct Part<S> {
    pub link: usize,
    /// In the frame of the body that stands for the link.
    pub pose: Pose<S>,
    pub form: Form<S>,
}

#[derive(Debug)]
pub(super) enum Form<S> {
    Body,
    CenterOfMass,
    Collider(usize),
    Site(Option<Shape<S>>),
}

impl<S> Target<S> {
    pub fn part(&self) -> Option<&Part<S>> {
        if let Self::Part(part) = self { Some(part) } else { None }
    }
}

/// What turns a scene's targets into a world's.
struct Converter<'a, S> {
    scene: &'a Resolved<'a>,
    hosts: &'a [(usize, Pose<f64>)],
    shapes: &'a mut ShapeConverter<f64, S>,
}

impl<S: Scalar> Converter<'_, S> {
    fn subtree(&self, link: usize) -> Range<usize> {
        let below =
            self.scene.bodies[link + 1..].iter().take_while(|it| it.parent.is_some_and(|parent| parent >= link));
        link..link + 1 + below.count()
    }

    fn on_link(&self, link: usize, pose: Pose<f64>) -> Pose<S> {
        (self.hosts[link].1 * pose.normalized().unwrap_or_default()).cast()
    }

    fn target(&mut self, target: Option<ResolvedTarget>) -> Checked<Target<S>> {
        let scene = self.scene;
        let (link, pose, form) = match target {
            None => return Ok(Target::Scene),
            Some(ResolvedTarget::Joint(index)) => {
                let margin = S::from_f64(scene.joints[index].joint.limit_softness.margin);
                return Ok(Target::Joint { index, margin });
            }
            Some(ResolvedTarget::Tendon(index)) => {
                let margin = S::from_f64(scene.tendons[index].tendon.limit_softness.margin);
                return Ok(Target::Tendon { index, margin });
            }
            Some(ResolvedTarget::Actuator(index)) => return Ok(Target::Actuator(index)),
            Some(ResolvedTarget::Subtree(link)) => return Ok(Target::Subtree(self.subtree(link))),
            Some(ResolvedTarget::Body(link)) => (link, Pose::IDENTITY, Form::Body),
            Some(ResolvedTarget::CenterOfMass(link)) => (link, Pose::IDENTITY, Form::CenterOfMass),
            Some(ResolvedTarget::Collider(index)) => {
                (scene.colliders[index].body, Pose::IDENTITY, Form::Collider(index))
            }
            Some(ResolvedTarget::Site(link, site)) => {
                (link, site.pose, Form::Site(site.shape.as_ref().map(|shape| self.shapes.convert(shape)).transpose()?))
            }
        };
        Ok(Target::Part(Part { link, pose: self.on_link(link, pose), form }))
    }

    fn probe(&mut self, &ResolvedSensor { sensor, targets }: &ResolvedSensor, first: usize) -> Checked<Probe<S>> {
        use SensorKind::*;
        let cutoff = sensor.cutoff.map(|cutoff| S::from_f64(cutoff).smaller(S::MAX));
        let is_acceleration = matches!(sensor.kind, Acceleration | AngularAcceleration | Accelerometer);
        let is_force = matches!(sensor.kind, Force | Torque | Touch | Contacts { .. } | LimitForce);
        let is_drive = sensor.kind == ActuatorForce && matches!(targets[0], Some(ResolvedTarget::Joint(_)));
        Ok(Probe {
            name: sensor.name.clone(),
            kind: sensor.kind,
            target: self.target(targets[0])?,
            reference: self.target(targets[1])?,
            fields: sensor.fields.clone(),
            values: first..first + sensor.size(),
            reach: cutoff.unwrap_or(S::ZERO),
            bound: cutoff.filter(|_| !matches!(sensor.kind, DistanceNormal | NearestPoints)),
            needs_forces: is_acceleration || is_force || is_drive,
        })
    }
}

impl<S: Scalar> SensorPlan<S> {
    /// `hosts` says, by link, which one it is simulated as, and its pose in that. `None` if there are no sensors.
    pub fn new(scene: &Resolved, hosts: &[(usize, Pose<f64>)]) -> Checked<Option<Self>> {
        if scene.sensors.is_empty() {
            return Ok(None);
        }
        let mut converter = Converter { scene, hosts, shapes: &mut ShapeConverter::default() };
        let links = scene.bodies.iter().zip(hosts).enumerate().map(|(index, (it, &(host, pose)))| Link {
            parent: it.parent,
            rotation: it.pose.rotation.cast(),
            joints: it.joints.clone().map(|joint| (joint, scene.joints[joint].axis.cast())).collect(),
            carried_mass: (host != index).then(|| it.mass_properties.in_parent(pose).cast()),
            is_loaded: false,
            is_felt: false,
            is_watched: false,
            has_surfaces: it.body.ray_surfaces.is_some(),
        });
        let mut plan = Self {
            probes: Vec::new(),
            links: links.collect(),
            felt: Vec::new(),
            surfaces: Vec::new(),
            needs_accelerations: false,
            needs_loads: false,
            needs_contacts: false,
            has_rays: false,
            needs_drives: false,
        };
        for sensor in &scene.sensors {
            let first = plan.probes.last().map_or(0, |probe| probe.values.end);
            let probe = converter.probe(sensor, first).map_err(|error| error.within("sensor", &sensor.sensor.name))?;
            plan.provide_for(&probe, &converter);
            plan.probes.push(probe);
        }
        plan.felt.extend((0..plan.links.len()).filter(|&link| plan.links[link].is_felt));
        for (link, it) in scene.bodies.iter().enumerate() {
            for (pose, shape) in it.body.ray_surfaces.iter().flatten() {
                let shape = converter.shapes.convert(shape)?;
                let radius = shape.outer_radius();
                plan.surfaces.push((link, converter.on_link(link, *pose), shape, radius));
            }
        }
        Ok(Some(plan))
    }

    fn provide_for(&mut self, probe: &Probe<S>, converter: &Converter<S>) {
        use SensorKind::*;
        let links_of = |target: &Target<S>| match target {
            Target::Subtree(links) => Some(links.clone()),
            Target::Part(Part { form: Form::Site(_), .. }) if probe.kind != Touch => None,
            _ => target.part().map(|part| part.link..part.link + 1),
        };
        match (probe.kind, &probe.target) {
            (Acceleration | AngularAcceleration | Accelerometer, target) => {
                self.needs_accelerations = true;
                target.part().into_iter().for_each(|part| self.links[part.link].is_felt = true);
            }
            (Force | Torque, Target::Part(part)) => {
                (self.needs_accelerations, self.needs_loads, self.needs_contacts) = (true, true, true);
                self.links[converter.subtree(part.link)]
                    .iter_mut()
                    .for_each(|link| (link.is_loaded, link.is_felt, link.is_watched) = (true, true, true));
            }
            (Touch | Contacts { .. }, target) => {
                let links = links_of(target).or(links_of(&probe.reference)).unwrap_or(0..self.links.len());
                links.for_each(|link| self.links[converter.hosts[link].0].is_watched = true);
                self.needs_contacts = true;
            }
            (Rangefinder, _) => self.has_rays = true,
            (PotentialEnergy | KineticEnergy, _)
            | (_, Target::Actuator(_))
            | (ActuatorForce, Target::Tendon { .. }) => {
                self.needs_drives = true;
            }
            _ => {}
        }
    }
}
