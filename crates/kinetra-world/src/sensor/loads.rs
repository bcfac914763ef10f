//! The accelerations of links, and the wrenches that their parents put on them.

use kinetra_math::{Motion, Scalar, Vec3, Wrench, with_compact_instructions};

use super::{Reader, Work};
use crate::state::State;
use crate::store::NONE;
use crate::{BodyKind, BodyRef, Number};

/// The acceleration of another point of a body that turns at `rate`: `a + α × r + ω × (ω × r)`.
pub(super) fn acceleration_at<S: Scalar>(acceleration: Motion<S>, rate: Vec3<S>, offset: Vec3<S>) -> Motion<S> {
    let Motion { angular, linear } = acceleration.at(offset);
    Motion { angular, linear: linear + rate.cross(rate.cross(offset)) }
}

impl<S: Number> State<S> {
    /// Calls `visit` with each `wanted` link of an articulation, and the acceleration of its centre of mass that `qacc`
    /// gives.
    #[inline]
    pub(super) fn for_link_accelerations(
        &self,
        tree: u32,
        scratch: &mut Vec<Motion<S>>,
        wanted: impl Fn(usize) -> bool,
        visit: impl FnMut(usize, Motion<S>),
    ) {
        let tree = &self.trees[tree];
        with_compact_instructions(
            self.settings.instruction_set,
            #[inline(always)]
            || tree.workspace.link_accelerations(&tree.qacc, &tree.masses, scratch, wanted, visit),
        );
    }

    /// What a body's joints must put on it, about its origin, to give it this acceleration: the rest of Newton's and
    /// Euler's equations, after its weight, its constraints and `applied`, which is about its centre of mass. Its
    /// contacts are left to the caller.
    ///
    /// As in MuJoCo, what fluids and gravity compensation do to it counts as coming through its joints.
    pub(super) fn joint_wrench(&self, index: u32, acceleration: Motion<S>, applied: Wrench<S>) -> Wrench<S> {
        let (body, view) = (&self.bodies[index], BodyRef { state: self, index });
        let (rotation, rate) = (body.pose.rotation.to_matrix(), body.velocity.angular);
        let center = rotation * body.mass.center;
        let linear = if body.is_movable() { acceleration } else { acceleration_at(acceleration, rate, center) }.linear;
        let (inertia, spin) = (body.mass.inertia, rotation.transpose_mul(rate));
        let torque = rotation * (inertia * rotation.transpose_mul(acceleration.angular) + spin.cross(inertia * spin));
        let needed = Wrench { torque, force: (linear - self.tuning.gravity) * body.mass.mass };
        let mut wrench = (needed - applied).at(-center);
        for constraint in view.constraints().filter(|constraint| constraint.is_enabled()) {
            let data = &self.constraints.all[constraint.handle().0.index];
            wrench -= self.constraint_wrench(data, usize::from(data.bodies[1] == index)).at(-body.center_offset());
        }
        wrench
    }
}

impl<S: Number> Reader<'_, S> {
    /// Notes the links' velocities and the user's wrenches on them, which a step replaces.
    pub(super) fn note_motions(self, work: &mut Work<S>) {
        let bodies = || (0..self.plan.links.len()).map(|link| self.body(link));
        if self.plan.needs_accelerations && self.state.has_fresh_contacts() {
            work.accelerations.resize(self.plan.links.len(), Motion::ZERO);
        } else if self.plan.needs_accelerations {
            work.accelerations.clear();
            work.accelerations.extend(bodies().map(|body| body.map_or(Motion::ZERO, |body| body.velocity)));
        }
        if self.plan.needs_loads {
            work.loads.clear();
            work.loads.resize(self.plan.links.len(), Wrench::ZERO);
            for &link in &self.plan.felt {
                work.loads[link] = self.body(link).map_or(Wrench::ZERO, |body| body.applied);
            }
        }
    }

    /// From the change of velocity since [`Self::note_motions`].
    pub(super) fn find_mean_accelerations(self, work: &mut Work<S>) {
        let rate = S::ONE / self.state.clock.dt;
        for (link, noted) in work.accelerations.iter_mut().enumerate() {
            *noted = self.body(link).map_or(Motion::ZERO, |body| (body.velocity - *noted) * rate);
        }
    }

    /// From a solver's evaluation.
    pub(super) fn find_accelerations(self, Work { accelerations, tree_motions, tree_links, .. }: &mut Work<S>) {
        for &link in &self.plan.felt {
            let rigid = self.body(link).filter(|body| body.kind == BodyKind::Dynamic && body.enabled);
            let awake = rigid.filter(|body| self.state.awake.contains(body.node));
            accelerations[link] = awake.map_or(Motion::ZERO, |body| body.acceleration);
        }
        for &tree in self.spawn.tree_indices().iter().filter(|_| self.plan.needs_accelerations) {
            tree_links.clear();
            tree_links.resize(self.state.trees[tree].bodies.len(), NONE);
            for &link in &self.plan.felt {
                if let Some(body) = self.body(link).filter(|body| body.tree == tree) {
                    tree_links[body.link as usize] = link as u32;
                }
            }
            let visit = |own: usize, acceleration| accelerations[tree_links[own] as usize] = acceleration;
            self.state.for_link_accelerations(tree, tree_motions, |own| tree_links[own] != NONE, visit);
        }
    }

    pub(super) fn find_loads(self, Work { accelerations, loads, contacts, .. }: &mut Work<S>) {
        if !self.plan.needs_loads {
            return;
        }
        let loaded = || self.plan.links.iter().enumerate().filter(|(_, link)| link.is_loaded);
        for (link, about) in loaded() {
            loads[link] = match (self.spawn.body_index(link), about.carried_mass) {
                (Some(body), None) => self.state.joint_wrench(body, accelerations[link], loads[link]),
                _ => Wrench::ZERO,
            };
        }
        for sample in contacts.iter().filter(|sample| sample.wrench != Wrench::ZERO) {
            for (body, wrench) in [(sample.bodies[0], -sample.wrench), (sample.bodies[1], sample.wrench)] {
                if let Some(link) = self.spawn.link_of(body).filter(|&link| self.plan.links[link].is_loaded) {
                    loads[link] -= wrench.at(self.state.bodies[body].pose.translation - sample.position);
                }
            }
        }
        self.spawn.for_tendon_wrenches(&mut |body, wrench| {
            self.spawn.link_of(body).into_iter().for_each(|link| loads[link] -= wrench);
        });
        for (link, about) in loaded().rev() {
            if let Some(parent) = about.parent
                && let (Some(own), Some(other)) = (self.body(link), self.body(parent))
            {
                loads[parent] = loads[parent] + loads[link].at(other.pose.translation - own.pose.translation);
            }
        }
    }
}
