//! Forces that reach several joints at once, in a substep of the impulse solver.
//!
//! A tendon's feedback is left to a solver row. But a joint may bound the sum of all actuators' forces on it, and a
//! row knows nothing of that. So a joint that is at such a bound gets its share explicitly, and rows leave it out.

use kinetra_math::{Motion, Quat, Scalar, Vec3, Wrench};
use kinetra_record::overlay;

use super::drive::signed_inverse;
use super::gauge::Frames;
use super::{DriveLaw, Tree};
use crate::Number;

/// A substep resolves a swing of which it covers at most this much (rad).
const MOST_PHASE: f64 = 0.5;

/// Each list is by degree of freedom unless it says otherwise, and is empty in a tree that has no use for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sharing<S> {
    /// By link, the force that compensates its weight (N).
    pub(super) lifts: Vec<Vec3<S>>,
    /// What those do to the joints that count them as actuators' forces.
    pub(super) compensation: Vec<S>,
    /// That, and what the tendons' actuators ask for now.
    pub(super) asked: Vec<S>,
    /// Whether the joint's bound cuts that short.
    pub saturated: Vec<bool>,
    /// The inertia in the reference pose, with all beyond it free.
    inertias: Vec<S>,
    /// How hard the tendons' tensions may resist its motion, by their curvature alone (N/m or N·m/rad).
    stiffness: Vec<S>,
    bends: Vec<S>,
}

overlay!(Sharing<S> { saved { lifts, compensation, asked, saturated, stiffness, bends } kept { inertias } });

impl<S: Number> Tree<S> {
    /// Makes room, once the tree has been factored in the reference pose.
    pub(super) fn prepare_sharing(&mut self) {
        let (zeros, compensates) =
            (vec![S::ZERO; self.qvel.len()], self.joints.iter().any(|it| it.compensates_gravity));
        if compensates {
            (self.sharing.lifts, self.sharing.compensation) = (vec![Vec3::ZERO; self.masses.len()], zeros.clone());
        }
        if compensates || !self.tendons.is_empty() {
            let scales = self.workspace.pivot_scales();
            for joint in &self.joints {
                // A joint's pivots are in any order, so each of its turning freedoms takes the least.
                for group in scales[joint.dofs()].chunks(3) {
                    let scale = group.iter().fold(S::ZERO, |most, &scale| most.larger(scale)).inverse_or_zero();
                    self.sharing.inertias.extend(group.iter().map(|_| scale * scale));
                }
            }
            self.sharing.saturated = vec![false; zeros.len()];
            (self.sharing.asked, self.sharing.stiffness, self.sharing.bends) = (zeros.clone(), zeros.clone(), zeros);
        }
    }

    pub(super) fn find_compensation(&mut self) {
        let mut forces = std::mem::take(&mut self.sharing.compensation);
        if !forces.is_empty() {
            forces.fill(S::ZERO);
            for (link, &force) in self.sharing.lifts.iter().enumerate().filter(|(_, lift)| **lift != Vec3::ZERO) {
                self.add_link_wrench(link, self.link_center(link), Wrench { torque: Vec3::ZERO, force }, &mut forces);
            }
            self.joints.iter().filter(|it| !it.compensates_gravity).for_each(|it| forces[it.dofs()].fill(S::ZERO));
        }
        self.sharing.compensation = forces;
    }

    /// Measures the tendons and sets their drives, before the joints' own.
    pub(super) fn aim_tendons(&mut self, substep: S) {
        self.find_compensation();
        let Sharing { compensation, asked, stiffness, bends, .. } = &mut self.sharing;
        if compensation.is_empty() {
            asked.fill(S::ZERO)
        } else {
            asked.copy_from_slice(compensation)
        }
        stiffness.fill(S::ZERO);
        let frames = Frames { workspace: &self.workspace, anchors: &self.anchors };
        for tendon in &mut self.tendons {
            tendon.gauge.measure(frames, &self.qpos, &self.qvel, bends);
            let (length, velocity) = (tendon.gauge.length, tendon.gauge.velocity + tendon.gauge.drift);
            if tendon.armature > S::ZERO {
                tendon.bias = tendon.gauge.bias_acceleration(frames, &self.qvel);
            }
            let actuators = &mut self.actuators[tendon.actuators.clone()];
            actuators.iter_mut().for_each(|actuator| actuator.aim(&mut self.act, length, velocity, substep));
            tendon.drive = DriveLaw::for_row(actuators, tendon.actuator_force_range, velocity);
            let pull = tendon.drive.force_at(velocity);
            tendon.gauge.apply(pull, asked);
            let tension = (pull + tendon.spring.force(length, velocity) + tendon.forces.limit).abs();
            tendon.gauge.dofs.iter().for_each(|&dof| stiffness[dof] += tension * bends[dof]);
        }
    }

    /// Adds the explicit forces of the tendons' drives, once the joints' own are set.
    ///
    /// A taut tendon also stiffens what it bends round. Where the substep cannot resolve that, the excess becomes
    /// inertia and damping, after Andrews et al., *Geometric Stiffness for Real-time Constrained Multibody Dynamics*.
    pub(super) fn share_tendon_forces(&mut self, substep: S) {
        let (Sharing { asked, saturated, stiffness, inertias, .. }, work) = (&mut self.sharing, &mut self.work);
        for (joint, drive) in self.joints.iter().zip(&work.drives).filter(|(joint, _)| joint.kind.dof_count() == 1) {
            let (dof, [low, high]) = (joint.dof_index, joint.actuator_force_range);
            if joint.actuators.is_empty() {
                saturated[dof] = asked[dof] < low || asked[dof] > high;
                work.forces[dof] += asked[dof].clamped(low, high) - asked[dof];
            } else {
                let ([low, high], own) = (shifted([low, high], asked[dof]), drive.force_at(self.qvel[dof]));
                saturated[dof] = own <= low || own >= high;
            }
        }
        for tendon in self.tendons.iter_mut().filter(|tendon| !tendon.actuators.is_empty()) {
            let (pull, has_row) =
                (tendon.drive.force_at(tendon.gauge.velocity + tendon.gauge.drift), tendon.drive.has_feedback());
            let explicit = tendon.gauge.terms().filter(|&(dof, _)| !has_row || saturated[dof]);
            explicit.for_each(|(dof, entry)| work.forces[dof] += entry * pull);
            if !has_row {
                tendon.forces.actuators = pull;
            }
        }
        for (dof, (&stiffness, &inertia)) in stiffness.iter().zip(inertias.iter()).enumerate() {
            let excess =
                (stiffness * substep * substep - inertia * S::from_f64(MOST_PHASE * MOST_PHASE)).larger(S::ZERO);
            work.armature[dof] += excess;
            work.forces[dof] -= excess / substep * self.qvel[dof];
        }
    }

    /// Moves the anchors on to the next substep.
    pub(super) fn move_anchors(&mut self, rate: S) {
        for anchor in self.anchors.iter_mut().filter(|anchor| anchor.velocity != Motion::ZERO) {
            let substep = S::ONE / rate;
            anchor.pose.translation += anchor.velocity.linear * substep;
            anchor.pose.rotation = Quat::from_rotation_vector(anchor.velocity.angular * substep) * anchor.pose.rotation;
        }
    }

    /// After the last substep: adds the shared forces to what each joint's own actuators applied, and notes each
    /// actuator's force.
    pub fn report_actuator_forces(&mut self) {
        for joint in &self.joints {
            let (dof, [low, high]) = (joint.dof_index, joint.actuator_force_range);
            let own = self.dofs[dof].actuators;
            let share = self.sharing.asked.get(dof).map_or(S::ZERO, |&asked| asked);
            let at_bound = own <= low - share || own >= high - share;
            note_forces(
                &mut self.actuators[joint.actuators.clone()],
                self.qvel[dof],
                (!at_bound).then_some(own),
                [-S::MAX, S::MAX],
            );
            for dof in joint.dofs().filter(|_| !self.sharing.asked.is_empty()) {
                let own = if joint.actuators.is_empty() { S::ZERO } else { own };
                let shared =
                    if self.sharing.saturated[dof] { Some(&share) } else { self.sharing.compensation.get(dof) };
                self.dofs[dof].actuators = own + shared.copied().unwrap_or(S::ZERO);
            }
        }
        for tendon in self.tendons.iter().filter(|tendon| !tendon.actuators.is_empty()) {
            let mut velocity = tendon.gauge.drift;
            for (dof, entry) in tendon.gauge.terms() {
                velocity += entry * self.qvel[dof];
                if !self.sharing.saturated[dof] {
                    self.dofs[dof].actuators += entry * tendon.forces.actuators;
                }
            }
            note_forces(
                &mut self.actuators[tendon.actuators.clone()],
                velocity,
                Some(tendon.forces.actuators),
                tendon.actuator_force_range,
            );
        }
        for joint in self.joints.iter().filter(|_| !self.sharing.asked.is_empty()) {
            let force = &mut self.dofs[joint.dof_index].actuators;
            *force = force.clamped(joint.actuator_force_range[0], joint.actuator_force_range[1]);
        }
    }
}

/// What is left of a joint's range for its own actuators.
pub(super) fn shifted<S: Scalar>(range: [S; 2], shared: S) -> [S; 2] {
    range.map(|bound| if bound.abs() < S::MAX { bound - shared } else { bound })
}

/// Notes the forces of one transmission's actuators. The solver's `total` is more exact than a stiff law at the final
/// velocity, but says nothing of how several share it. `range` bounds their sum, before the gears.
fn note_forces<S: Scalar>(actuators: &mut [super::ActuatorData<S>], velocity: S, total: Option<S>, range: [S; 2]) {
    let (total, mut sum) = (total.filter(|_| actuators.len() == 1), S::ZERO);
    for it in actuators.iter_mut() {
        it.force = it.bounded(total.unwrap_or_else(|| it.line.at(velocity)) * signed_inverse(it.gear));
        sum += it.force;
    }
    let allowed = sum.clamped(range[0], range[1]);
    actuators.iter_mut().filter(|_| allowed != sum).for_each(|it| it.force *= allowed / sum);
}
