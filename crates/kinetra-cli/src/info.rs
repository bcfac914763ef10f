//! `kinetra info`: what a model holds.

use std::fmt;

use anyhow::Result;
use kinetra::{Deformable, Elements, Transmission};
use serde::Serialize;

use crate::coordinates::label;
use crate::model_file::ModelFile;
use crate::output::{counted, number, table};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelFile,
}

#[derive(Serialize)]
pub struct Report {
    name: String,
    nq: usize,
    nv: usize,
    nu: usize,
    na: usize,
    body_count: usize,
    collider_count: usize,
    mass: f64,
    timestep: f64,
    gravity: [f64; 3],
    joints: Vec<JointRow>,
    actuators: Vec<ActuatorRow>,
    sensors: Vec<SensorRow>,
    deformables: Vec<DeformableRow>,
    keyframes: Vec<String>,
}

#[derive(Serialize)]
struct DeformableRow {
    name: String,
    kind: &'static str,
    vertex_count: usize,
    element_count: usize,
    pin_count: usize,
    mass: f64,
    /// The vertices of each segment, triangle or tetrahedron.
    elements: Vec<Vec<u32>>,
}

#[derive(Serialize)]
struct SensorRow {
    name: String,
    /// In `sensordata`.
    index: usize,
    size: usize,
}

#[derive(Serialize)]
struct JointRow {
    name: String,
    kind: String,
    body: String,
    qpos_index: usize,
    qvel_index: usize,
    range: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct ActuatorRow {
    name: String,
    joint: Option<String>,
    target: String,
    control_range: Option<[f64; 2]>,
    force_range: Option<[f64; 2]>,
}

pub fn describe(Arguments { model: file }: &Arguments) -> Result<Report> {
    let scene = file.load_for_dynamics()?;
    let model = file.compile(&scene)?;
    let described = scene.bodies().flat_map(|(_, body)| body.joints.iter().map(move |joint| (body, joint)));
    let joints = described.zip(model.joints()).map(|((body, joint), compiled)| JointRow {
        name: joint.name.clone(),
        kind: format!("{:?}", joint.kind).to_lowercase(),
        body: body.name.clone(),
        qpos_index: compiled.qpos_range().start,
        qvel_index: compiled.dof_range().start,
        range: joint.range,
    });
    let actuators = scene.actuators().iter().map(|actuator| ActuatorRow {
        name: actuator.name.clone(),
        joint: actuator.joint().map(str::to_owned),
        target: target(&actuator.transmission),
        control_range: actuator.control_range,
        force_range: actuator.force_range,
    });
    let sensors = scene.sensors.iter().scan(0, |end, sensor| {
        let index = std::mem::replace(end, *end + sensor.size());
        Some(SensorRow { name: sensor.name.clone(), index, size: sensor.size() })
    });
    Ok(Report {
        name: file.name(&scene),
        nq: model.qpos_count(),
        nv: model.dof_count(),
        nu: scene.actuators().len(),
        na: scene.actuators().iter().filter(|actuator| actuator.activation.is_some()).count(),
        body_count: model.link_count(),
        collider_count: scene.bodies().map(|(_, body)| body.colliders.len()).sum(),
        mass: model.link_masses().iter().fold(0.0, |sum, link| sum + link.mass),
        timestep: scene.options.timestep,
        gravity: scene.options.gravity.to_array(),
        joints: joints.collect(),
        actuators: actuators.collect(),
        sensors: sensors.collect(),
        deformables: scene.deformables().iter().map(deformable_row).collect::<Result<_>>()?,
        keyframes: scene.keyframes()?.into_iter().map(|keyframe| keyframe.name).collect(),
    })
}

fn deformable_row(it: &Deformable) -> Result<DeformableRow> {
    let (kind, elements): (_, Vec<_>) = match &it.elements {
        Elements::Cloth(triangles) => ("cloth", triangles.iter().map(Vec::from).collect()),
        Elements::Rope(segments) => ("rope", segments.iter().map(Vec::from).collect()),
        Elements::Rods(strands) => ("rods", strands.iter().flat_map(|it| it.windows(2)).map(Vec::from).collect()),
        Elements::Solid(tetrahedra) => ("solid", tetrahedra.iter().map(Vec::from).collect()),
        _ => ("other", Vec::new()),
    };
    Ok(DeformableRow {
        name: it.name.clone(),
        kind,
        vertex_count: it.vertices.len(),
        element_count: elements.len(),
        pin_count: it.pins.len(),
        mass: it.vertex_masses()?.iter().sum(),
        elements,
    })
}

/// What an actuator pushes on: a joint by its name alone, and anything else after its kind.
fn target(transmission: &Transmission) -> String {
    match transmission {
        Transmission::Joint(name) | Transmission::JointInParent(name) => name.clone(),
        Transmission::Tendon(name) => format!("tendon {name}"),
        Transmission::Site(site) | Transmission::SiteFrom { site, .. } => format!("site {site}"),
        Transmission::SliderCrank { crank, .. } => format!("crank {crank}"),
        Transmission::Adhesion(name) => format!("body {name}"),
        _ => String::new(),
    }
}

fn range(range: Option<[f64; 2]>) -> String {
    range.map_or_else(String::new, |[low, high]| format!("{} to {}", number(low), number(high)))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, nq, nv, nu, mass, timestep, gravity, .. } = self;
        let bodies = counted(self.body_count, "body", "bodies");
        writeln!(f, "{name}: {bodies}, {}, {mass:.3} kg", counted(self.collider_count, "collider", "colliders"))?;
        writeln!(f, "nq {nq}, nv {nv}, nu {nu}; time step {timestep} s; gravity {gravity:?} m/s²")?;
        if !self.joints.is_empty() {
            let rows = self.joints.iter().enumerate().map(|(index, joint)| {
                let (qpos, qvel) = (joint.qpos_index.to_string(), joint.qvel_index.to_string());
                let name = label(&joint.name, "joint", index);
                vec![name, joint.kind.clone(), joint.body.clone(), qpos, qvel, range(joint.range)]
            });
            writeln!(f, "\n{}", table(&["joint", "kind", "body", "qpos", "qvel", "range (rad or m)"], 3, rows))?;
        }
        if !self.actuators.is_empty() {
            let rows = self.actuators.iter().enumerate().map(|(index, actuator)| {
                let (name, target) = (label(&actuator.name, "actuator", index), actuator.target.clone());
                let (controls, forces) = (range(actuator.control_range), range(actuator.force_range));
                vec![name, target, index.to_string(), controls, forces]
            });
            writeln!(f, "\n{}", table(&["actuator", "drives", "ctrl", "control range", "force range"], 2, rows))?;
        }
        if !self.sensors.is_empty() {
            let rows = self.sensors.iter().enumerate().map(|(index, sensor)| {
                vec![label(&sensor.name, "sensor", index), sensor.index.to_string(), sensor.size.to_string()]
            });
            writeln!(f, "\n{}", table(&["sensor", "sensordata", "size"], 1, rows))?;
        }
        if !self.deformables.is_empty() {
            let rows = self.deformables.iter().map(|it| {
                let counts = [it.vertex_count, it.element_count, it.pin_count].map(|count| count.to_string());
                [it.name.clone(), it.kind.to_owned()].into_iter().chain(counts).chain([number(it.mass)]).collect()
            });
            writeln!(f, "\n{}", table(&["deformable", "kind", "vertices", "elements", "pins", "mass (kg)"], 2, rows))?;
        }
        if !self.keyframes.is_empty() {
            let names = self.keyframes.iter().enumerate().map(|(index, name)| label(name, "keyframe", index));
            writeln!(f, "\nkeyframes: {}", names.collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}
