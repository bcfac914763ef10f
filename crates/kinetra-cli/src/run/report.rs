//! How a run ended, as JSON and as text.

use std::fmt;

use anyhow::{Result, bail};
use kinetra::JointKind;
use kinetra::dynamics::Model;
use kinetra::math::{Quat, Vec3};
use serde::Serialize;

use super::MeanProfile;
use crate::coordinates::label;
use crate::output::{counted, number, table};

/// A table shows no more rows than this.
const MOST_ROWS: usize = 40;

#[derive(Serialize)]
pub struct Report {
    pub name: String,
    pub solver: String,
    pub precision: &'static str,
    pub timestep: f64,
    pub steps: u64,
    /// The wall time of all the stepping, and of nothing else.
    pub step_seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<MeanProfile>,
    pub states: Vec<Outcome>,
    /// Where the first world started.
    #[serde(skip)]
    pub first_qpos: Vec<f64>,
    #[serde(skip)]
    pub model: Model<f64>,
}

/// One world at the end.
#[derive(Serialize)]
pub struct Outcome {
    pub time: f64,
    pub qpos: Vec<f64>,
    pub qvel: Vec<f64>,
    pub act: Vec<f64>,
    /// Of the state in which the last step began.
    pub sensordata: Vec<f64>,
    pub hash: String,
    pub kinetic_energy: f64,
    pub deformables: Vec<DeformableOutcome>,
    pub frozen: Vec<Frozen>,
}

#[derive(Serialize)]
pub struct DeformableOutcome {
    pub name: String,
    pub center_of_mass: [f64; 3],
    pub total_pin_force: [f64; 3],
    pub vertices: Vec<[f64; 3]>,
    pub velocities: Vec<[f64; 3]>,
}

/// A body or a deformable whose state stopped being finite.
#[derive(Serialize)]
pub struct Frozen {
    pub body: String,
    pub time: f64,
}

impl Report {
    /// An error that names the first body that was frozen, if any was.
    pub fn check_finite(&self) -> Result<()> {
        let mut failed = self.states.iter().enumerate().filter_map(|(index, it)| Some((index, it.frozen.first()?)));
        let Some((state, Frozen { body, time })) = failed.next() else { return Ok(()) };
        let others = match failed.count() {
            0 => String::new(),
            count => format!(", as was one in {}", counted(count, "more state", "more states")),
        };
        bail!(
            "state {state}: body {body:?} stopped being finite in {} at {} s and was frozen{others}; \
             check the velocities, masses and gains, or try a shorter --timestep",
            self.precision,
            seconds(*time),
        )
    }

    fn write_speed(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps as f64 * self.states.len() as f64;
        let each = self.step_seconds / steps;
        let per_step = if each < 1e-3 { format!("{:.1} µs", each * 1e6) } else { format!("{:.2} ms", each * 1e3) };
        let (total, ratio) = (self.step_seconds, self.timestep / each);
        writeln!(f, "stepping took {total:.3} s: {per_step} a step, {ratio:.1} times real time")
    }

    fn write_outcomes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only @ Outcome { time, kinetic_energy, hash, .. }] = &self.states[..] {
            writeln!(f, "at {} s: kinetic energy {} J, state hash {hash}", seconds(*time), number(*kinetic_energy))?;
            self.write_joints(f, only)?;
            return write_deformables(f, &only.deformables);
        }
        let rows = self.states.iter().enumerate().map(|(index, Outcome { time, kinetic_energy, hash, .. })| {
            vec![index.to_string(), seconds(*time).to_string(), number(*kinetic_energy), hash.clone()]
        });
        write_rows(f, &["state", "time (s)", "kinetic energy (J)", "state hash"], rows.collect())
    }

    fn write_joints(&self, f: &mut fmt::Formatter<'_>, Outcome { qpos, qvel, .. }: &Outcome) -> fmt::Result {
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        let link_names: Vec<_> = self.model.link_names().collect();
        for (index, joint) in self.model.joints().iter().enumerate() {
            let (start, end) = (&self.first_qpos[joint.qpos_range()], &qpos[joint.qpos_range()]);
            let velocity = &qvel[joint.dof_range()];
            let name = label(joint.name(), "joint", index);
            match joint.kind() {
                JointKind::Free => {
                    let moved = (vector(end) - vector(start)).length();
                    let values = [end[0], end[1], end[2], moved, vector(velocity).length()];
                    bodies.push(row(label(link_names[joint.link()], "body", joint.link()), &values));
                }
                JointKind::Ball => joints.push(row(name, &[angle(start), angle(end), vector(velocity).length()])),
                _ => joints.push(row(name, &[start[0], end[0], velocity[0]])),
            }
        }
        write_rows(f, &["free body", "x (m)", "y (m)", "z (m)", "moved (m)", "speed (m/s)"], bodies)?;
        write_rows(f, &["joint", "start (rad or m)", "end", "velocity"], joints)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, solver, precision, timestep, steps, .. } = self;
        let plural = if *steps == 1 { "" } else { "s" };
        writeln!(f, "{name}: {steps} step{plural} of {timestep} s, {solver} solver, {precision}")?;
        if *steps > 0 {
            self.write_speed(f)?;
        }
        self.write_outcomes(f)?;
        self.profile.iter().try_for_each(|profile| write!(f, "\n{profile}"))
    }
}

fn write_deformables(f: &mut fmt::Formatter<'_>, deformables: &[DeformableOutcome]) -> fmt::Result {
    let rows = deformables.iter().map(|it| {
        let [x, y, z] = it.center_of_mass;
        let lowest = it.vertices.iter().map(|vertex| vertex[2]).fold(f64::INFINITY, f64::min);
        let fastest = it.velocities.iter().map(|velocity| vector(velocity).length()).fold(0.0, f64::max);
        row(it.name.clone(), &[x, y, z, lowest, fastest, vector(&it.total_pin_force).length()])
    });
    let header = ["deformable", "x (m)", "y (m)", "z (m)", "lowest z (m)", "top speed (m/s)", "pin force (N)"];
    write_rows(f, &header, rows.collect())
}

fn write_rows(f: &mut fmt::Formatter<'_>, header: &[&str], rows: Vec<Vec<String>>) -> fmt::Result {
    let count = rows.len();
    if count > 0 {
        writeln!(f, "\n{}", table(header, 1, rows.into_iter().take(MOST_ROWS)))?;
    }
    if count > MOST_ROWS {
        writeln!(f, "and {} more; --json gives them all", count - MOST_ROWS)?;
    }
    Ok(())
}

fn row(name: String, values: &[f64]) -> Vec<String> {
    [name].into_iter().chain(values.iter().copied().map(number)).collect()
}

fn vector(values: &[f64]) -> Vec3<f64> {
    Vec3::new(values[0], values[1], values[2])
}

/// How far a quaternion turns (rad).
fn angle(parts: &[f64]) -> f64 {
    Quat::new(parts[0], parts[1], parts[2], parts[3])
        .normalized()
        .map_or(0.0, |turn| turn.to_rotation_vector().length())
}

/// Without the digits that summing steps leaves.
fn seconds(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}
