//! Position drives that keep a robot in its pose.

use kinetra_dynamics::JointKind;
use kinetra_math::{MassProperties, Vec3};

use crate::placement::Placement;
use crate::resolve::{Resolved, ResolvedBody, ResolvedJoint};
use crate::{Actuator, Scene, SceneError, Warning};

/// How far a hinge gives under the largest load expected of it (rad).
const HINGE_SAG: f64 = 0.005;
/// The same for a slide (m).
const SLIDE_SAG: f64 = 0.0005;
/// The least natural frequency of a drive on its joint's own inertia (rad/s). It rules where there is no load.
const LEAST_FREQUENCY: f64 = 50.0;
/// Damping beyond the critical is limited to this lag behind the target (s).
const LONGEST_LAG: f64 = 0.05;
/// A force limit that has to be raised becomes this many times what gravity takes.
const RESERVE: f64 = 1.25;

impl Scene {
    /// Replaces the actuators of hinges and slides by position drives that hold the initial pose.
    ///
    /// Each actuated joint gets one drive. In a tree that has no such actuators, every hinge and slide gets one, except
    /// those that follow another. A drive is named after its joint; an unnamed joint is named `joint_N` after its
    /// index. The control is the target position, and each keyframe's controls hold that keyframe's pose.
    ///
    /// A drive is stiff enough to give by about 5 mrad or 0.5 mm under the weight that it may have to carry, which
    /// on a free robot is the whole robot's, and is at least critically damped. It keeps the force and speed limits
    /// of the actuators that it replaces. On a fixed base, a force limit that cannot hold the pose against gravity is
    /// raised, with a warning.
    pub fn add_holding_drives(&mut self) -> Result<(), SceneError> {
        let resolved = Resolved::new(self)?;
        let mut warnings = Vec::new();
        let (drives, keyframes) = (resolved.holding_drives(&mut warnings), resolved.keyframes());
        let place = |joint: &ResolvedJoint, index| {
            let body = &resolved.bodies[joint.body];
            (body.id, index - body.joints.start, joint.qpos_index)
        };
        let places: Vec<_> = drives.iter().map(|&(index, _)| place(&resolved.joints[index], index)).collect();

        let mut kept = resolved.actuators.iter().map(|it| it.joint.is_none()).collect::<Vec<_>>().into_iter();
        let sensors = self.sensors.len();
        self.retain_actuators(|_| kept.next() == Some(true));
        if self.sensors.len() < sensors {
            self.warnings.push(Warning::new("the sensors of the replaced actuators are removed with them"));
        }
        self.warnings.append(&mut warnings);
        for ((_, drive), (body, joint, qpos_index)) in drives.into_iter().zip(places) {
            self.get_mut(body)?.joints[joint].name.clone_from(&drive.name);
            let slot = self.add_actuator(drive);
            for (stored, keyframe) in self.keyframes.iter_mut().zip(&keyframes) {
                stored.ctrl.resize(slot, None);
                stored.ctrl.push(Some(keyframe.qpos[qpos_index]));
            }
        }
        Ok(())
    }
}

/// A body and all those below it, in the world's frame.
#[derive(Clone, Copy)]
struct Subtree {
    mass: MassProperties<f64>,
    /// Σ m · (distance from the body's origin, along the links), which bounds gravity's moment in any pose (kg·m).
    moment: f64,
    /// The longest such distance (m).
    reach: f64,
}

impl Resolved<'_> {
    /// Each drive, with the index of its joint.
    fn holding_drives(&self, warnings: &mut Vec<Warning>) -> Vec<(usize, Actuator)> {
        let mut actuators = vec![Vec::new(); self.joints.len()];
        let mut actuated_trees = vec![false; self.trees.len()];
        for (joint, actuator) in self.actuators.iter().filter_map(|it| Some((it.joint?, it.actuator))) {
            actuators[joint].push(actuator);
            actuated_trees[self.bodies[self.joints[joint].body].tree] = true;
        }
        let mut follows = vec![false; self.joints.len()];
        self.couplings.iter().for_each(|coupling| follows[coupling.follower] = true);
        let placement = self.placement(&self.initial.qpos);
        let subtrees = self.subtrees(&placement);

        let held = self.joints.iter().enumerate().filter(|&(index, joint)| {
            let passive_tree = !actuated_trees[self.bodies[joint.body].tree];
            joint.joint.is_scalar() && (!actuators[index].is_empty() || passive_tree && !follows[index])
        });
        let drive = |(index, ResolvedJoint { joint, qpos_index, .. }): (usize, &ResolvedJoint)| {
            let name = if joint.name.is_empty() { format!("joint_{index}") } else { joint.name.clone() };
            let (mut force_range, needed) =
                (force_range(&actuators[index]), self.holding_force(index, &placement, &subtrees));
            if let Some([low, high]) =
                force_range.filter(|&[low, high]| needed < low.min(0.0) || needed > high.max(0.0))
            {
                force_range = Some([low.min(needed * RESERVE), high.max(needed * RESERVE)]);
                warnings.push(Warning::new(format!(
                    "joint {name:?} needs a force of {needed:.3} to hold its pose, outside its limits of {low} to {high}; they are widened"
                )));
            }
            let efforts = force_range.iter().chain(&joint.actuator_force_range).map(|[low, high]| high.max(-low));
            let effort = efforts.fold(f64::INFINITY, f64::min);
            let (stiffness, damping) = self.gains(index, &placement, &subtrees, effort);
            let mut drive = Actuator::position(&name, stiffness, damping).named(name);
            drive.force_range = force_range;
            drive.speed_limit = actuators[index].iter().filter_map(|it| it.speed_limit).reduce(f64::max);
            drive.initial_control = self.initial.qpos[*qpos_index];
            (index, drive)
        };
        held.map(drive).collect()
    }

    fn subtrees(&self, placement: &Placement) -> Vec<Subtree> {
        let alone = |(body, pose): (&ResolvedBody, &_)| {
            let (mass, reach) = (body.mass_properties, body.mass_properties.center.length());
            Subtree { mass: mass.in_parent(*pose), moment: mass.mass * reach, reach }
        };
        let mut subtrees: Vec<Subtree> = self.bodies.iter().zip(&placement.bodies).map(alone).collect();
        for (index, parent) in self.bodies.iter().enumerate().rev().filter_map(|(index, it)| Some((index, it.parent?)))
        {
            let link = (placement.bodies[index].translation - placement.bodies[parent].translation).length();
            let (child, parent) = (subtrees[index], &mut subtrees[parent]);
            parent.mass = parent.mass.combined(child.mass);
            parent.moment += child.moment + child.mass.mass * link;
            parent.reach = parent.reach.max(child.reach + link);
        }
        subtrees
    }

    /// The force that holds a joint against gravity. On a free robot it depends on the footing, and counts as zero.
    fn holding_force(&self, index: usize, placement: &Placement, subtrees: &[Subtree]) -> f64 {
        let ResolvedJoint { joint, body, axis, .. } = self.joints[index];
        if self.bodies[self.trees[self.bodies[body].tree].bodies.start].body.is_free() {
            return 0.0;
        }
        let (carried, frame) = (subtrees[body].mass, placement.joints[index]);
        let lift = self.scene.options.gravity * (-carried.mass * (1.0 - self.bodies[body].body.gravity_compensation));
        let effort =
            if joint.kind == JointKind::Slide { lift } else { (carried.center - frame * joint.anchor).cross(lift) };
        (frame.rotation * axis).dot(effort)
    }

    /// Stiffness and damping for a joint whose drive has at most this `effort`.
    fn gains(&self, index: usize, placement: &Placement, subtrees: &[Subtree], effort: f64) -> (f64, f64) {
        let ResolvedJoint { joint, body, axis, .. } = self.joints[index];
        let root = self.trees[self.bodies[body].tree].bodies.start;
        let (carried, whole) = (subtrees[body], subtrees[root].mass);
        // A free robot may stand on any link, and the joint then carries all the rest.
        let stood_on = if self.bodies[root].body.is_free() { whole.mass } else { 0.0 };
        // `own` is the joint's entry on the mass matrix's diagonal.
        let (own, standing, moment, sag) = if joint.kind == JointKind::Slide {
            (carried.mass.mass, stood_on, carried.mass.mass.max(stood_on), SLIDE_SAG)
        } else {
            let (anchor, axis) = (placement.joints[index] * joint.anchor, placement.joints[index].rotation * axis);
            let offset = joint.anchor.length();
            let lever = (carried.reach + offset).max((whole.center - anchor).length());
            let moment = (carried.moment + carried.mass.mass * offset).max(stood_on * lever);
            (inertia_about(carried.mass, anchor, axis), stood_on * lever * lever, moment, HINGE_SAG)
        };
        let own = own.max(0.0) + joint.armature;
        let load = (moment * self.scene.options.gravity.length()).min(effort);
        let stiffness = (load / sag).max(own * LEAST_FREQUENCY * LEAST_FREQUENCY);
        let critical = |inertia: f64| 2.0 * (stiffness * inertia).sqrt();
        (stiffness, critical(own).max(critical(standing).min(stiffness * LONGEST_LAG)))
    }
}

fn inertia_about(body: MassProperties<f64>, anchor: Vec3<f64>, axis: Vec3<f64>) -> f64 {
    axis.dot(body.inertia * axis) + body.mass * axis.cross(body.center - anchor).length_squared()
}

/// The forces that these actuators can put on their joint together; `None` if there is no bound.
fn force_range(actuators: &[&Actuator]) -> Option<[f64; 2]> {
    let of_one = |actuator: &&Actuator| {
        let is_motor = actuator.bias == [0.0; 3] && actuator.gain_slopes == [0.0; 2] && actuator.activation.is_none();
        let by_control = actuator.control_range.filter(|_| is_motor).map(|range| range.map(|end| end * actuator.gain));
        let [a, b] = match (by_control, actuator.force_range) {
            (Some(range), Some([lowest, highest])) => range.map(|end| end.clamp(lowest, highest)),
            (by_control, by_force) => by_control.or(by_force)?,
        };
        let (a, b) = (a * actuator.gear, b * actuator.gear);
        Some([a.min(b), a.max(b)])
    };
    actuators.iter().map(of_one).reduce(|sum, next| Some([sum?[0] + next?[0], sum?[1] + next?[1]]))?
}
