//! Sensors of joints, tendons and actuators.

use kinetra_dynamics::JointKind;
use kinetra_math::Quat;
use kinetra_scene::SensorKind;

use super::plan::{Form, Part, Target};
use super::{Reader, Work};
use crate::Number;
use crate::state::State;
use crate::tree::{Tree, quaternion_at, vector_at};

/// What a limit sensor gives for a coordinate that has `room` left, which grows at `rate`.
fn read_limit<S: Number>(kind: SensorKind, [room, rate]: [S; 2], margin: S) -> Option<S> {
    (room < margin).then(|| if kind == SensorKind::LimitDistance { room - margin } else { rate })
}

/// The room to the lower end of a range if that is within the margin, and else to the upper; and its rate.
fn room<S: Number>([low, high]: [S; 2], [position, velocity]: [S; 2], margin: S) -> [S; 2] {
    if position - low < margin { [position - low, velocity] } else { [high - position, -velocity] }
}

impl<S: Number> State<S> {
    /// Finds the actuators' lengths and forces at the present state, which the impulse solver does not.
    pub(super) fn evaluate_drives(&mut self, spawn: u32) {
        let Some(mut sensors) = self.spawns[spawn].sensors.take_if(|sensors| sensors.plan.needs_drives) else { return };
        for place in 0..self.spawn_ref(spawn).tree_indices().len() {
            let index = self.spawn_ref(spawn).tree_indices()[place];
            let (tree, kept) = (&mut self.trees[index], &mut sensors.work.kept_forces);
            // The solver starts from the forces of its last substep, and a sensor must change no motion.
            kept.extend(last_forces(tree).map(|force| *force));
            tree.follow_anchors(&self.bodies);
            tree.smooth_forces(self.settings.instruction_set);
            last_forces(tree).zip(kept.drain(..)).for_each(|(force, kept)| *force = kept);
        }
        self.spawns[spawn].sensors = Some(sensors);
    }
}

fn last_forces<S>(tree: &mut Tree<S>) -> impl Iterator<Item = &mut S> {
    tree.dofs.iter_mut().map(|dof| &mut dof.actuators).chain(tree.actuators.iter_mut().map(|it| &mut it.force))
}

impl<'a, S: Number> Reader<'a, S> {
    /// The position or the velocity of a hinge or a slide.
    #[inline(always)]
    pub(super) fn read_coordinate(self, kind: SensorKind, index: usize) -> Option<S> {
        let (tree, joint) = self.spawn.tree_joint(index)?;
        Some(if matches!(kind, SensorKind::Position) {
            tree.qpos[joint.qpos_index]
        } else {
            tree.qvel[joint.dof_index]
        })
    }

    pub(super) fn read_joint(self, kind: SensorKind, index: usize, margin: S, values: &mut [S]) -> Option<()> {
        let (tree, joint) = self.spawn.tree_joint(index)?;
        let (qpos, qvel) = (&tree.qpos[joint.qpos_index..], &tree.qvel[joint.dof_index..]);
        match kind {
            SensorKind::Position | SensorKind::Orientation => values.copy_from_slice(&qpos[..values.len()]),
            SensorKind::Velocity | SensorKind::AngularVelocity => values.copy_from_slice(&qvel[..values.len()]),
            SensorKind::ActuatorForce => values[0] = tree.dofs[joint.dof_index].actuators,
            SensorKind::LimitForce => values[0] = tree.dofs[joint.dof_index].limit.abs(),
            _ if joint.kind == JointKind::Ball => {
                let turn = quaternion_at(qpos, 0).to_rotation_vector();
                let room = [joint.range?[1] - turn.length(), -turn.normalized()?.dot(vector_at(qvel, 0))];
                values[0] = read_limit(kind, room, margin)?;
            }
            _ => values[0] = read_limit(kind, room(joint.range?, [qpos[0], qvel[0]], margin), margin)?,
        }
        Some(())
    }

    pub(super) fn read_tendon(self, kind: SensorKind, index: usize, margin: S, work: &Work<S>) -> Option<S> {
        let home = self.spawn.tree_tendon(index);
        // An anchor's body may have been removed, which only a new measurement tells.
        let is_current = |tree: &Tree<S>| {
            work.is_evaluated && tree.anchors.is_empty() && self.state.awake.contains(tree.moving_bodies[0])
        };
        let measured = || match home.filter(|(tree, _)| is_current(tree)) {
            Some((_, tendon)) => Some([tendon.gauge.length, tendon.gauge.velocity]),
            None => self.spawn.measure_tendon(index).ok(),
        };
        match kind {
            SensorKind::Position => Some(measured()?[0]),
            SensorKind::Velocity => Some(measured()?[1]),
            SensorKind::LimitForce => Some(home?.1.forces.limit.abs()),
            SensorKind::ActuatorForce => {
                let (tree, tendon) = home?;
                Some(tree.smooth.actuators[tendon.actuators.clone()].iter().fold(S::ZERO, |sum, it| sum + it.force))
            }
            _ => read_limit(kind, room(home?.1.range?, measured()?, margin), margin),
        }
    }

    pub(super) fn read_actuator(self, kind: SensorKind, index: usize) -> S {
        let reading = self.spawn.actuator_reading(index);
        match kind {
            SensorKind::Position => reading.length,
            SensorKind::Velocity => reading.velocity,
            _ => reading.force,
        }
    }

    fn trees(self) -> impl Iterator<Item = &'a Tree<S>> {
        self.spawn.tree_indices().iter().map(move |&tree| &self.state.trees[tree])
    }

    pub(super) fn twice_armature_energy(self) -> S {
        let dofs = self.trees().flat_map(|tree| tree.armature.iter().zip(&tree.qvel));
        let tendons = self.trees().flat_map(|tree| &tree.tendons).map(|it| (&it.armature, &it.gauge.velocity));
        dofs.chain(tendons).fold(S::ZERO, |sum, (&armature, &speed)| sum + armature * speed * speed)
    }

    pub(super) fn spring_energy(self) -> S {
        let mut twice = S::ZERO;
        for tree in self.trees() {
            for joint in tree.joints.iter().filter(|joint| joint.stiffness > S::ZERO) {
                joint.stretch(&tree.qpos).into_iter().for_each(|stretch| twice += joint.stiffness * stretch * stretch);
            }
            tree.tendons.iter().for_each(|tendon| twice += tendon.spring.twice_energy(tendon.gauge.length));
        }
        twice * S::HALF
    }

    /// Of the two quaternions for a frame's turn, the product of those of its bodies and joints, as in MuJoCo. Unlike
    /// a link's own, that changes smoothly.
    pub(super) fn signed(self, part: &Part<S>, reference: &Target<S>, turn: Quat<S>) -> Quat<S> {
        let from = reference.part().and_then(|reference| self.product(reference)).unwrap_or(Quat::IDENTITY);
        let is_opposite = self.product(part).is_some_and(|product| (from.inverse() * product).dot(turn) < S::ZERO);
        if is_opposite { Quat::from(turn.to_array().map(|value| -value)) } else { turn }
    }

    fn product(self, part: &Part<S>) -> Option<Quat<S>> {
        if !self.body(part.link)?.is_in_tree() {
            return Some(self.frame(part)?.rotation());
        }
        let mut product = match part.form {
            Form::Collider(index) => self.state.colliders[self.spawn.collider_index(index)?].pose.rotation,
            _ => part.pose.rotation,
        };
        let links = &self.plan.links;
        for link in std::iter::successors(links.get(part.link), |link| links.get(link.parent?)) {
            for &(index, axis) in link.joints.iter().rev() {
                let (tree, joint) = self.spawn.tree_joint(index)?;
                let own = &tree.qpos[joint.qpos_index..];
                product = match joint.kind {
                    JointKind::Free => return Some(quaternion_at(own, 3) * product),
                    JointKind::Ball => quaternion_at(own, 0) * product,
                    JointKind::Hinge => Quat::from_axis_angle(axis, own[0] - joint.reference) * product,
                    _ => product,
                };
            }
            product = link.rotation * product;
        }
        Some(product)
    }
}
