//! The rows of an articulation's tendons: couplings, dry friction, limits and armature.

use kinetra_optimizer::Law;

use super::island::{Island, Member};
use super::results::Reading;
use crate::Number;

impl<S: Number> Island<'_, S> {
    pub fn add_tendon_rows(&mut self, member: Member<S>) {
        let Member { index, tree, .. } = member;
        for (number, coupling) in tree.tendon_couplings.iter().enumerate() {
            let ((violation, slope), mut weight) = (tree.linearise_tendon_coupling(coupling), S::ZERO);
            for (tendon, force) in
                [(coupling.follower, S::ONE)].into_iter().chain(coupling.leader.map(|it| (it, -slope)))
            {
                self.push_on_tendon(member, tendon, force);
                weight += tree.weights.tendons[tendon];
            }
            let row = self.add_spring(Law::Equality, self.gains(&coupling.softness, violation), violation, weight);
            self.tap(Reading::TendonCoupling { tree: index, coupling: number }, row, S::ONE);
        }
        for (tendon, (data, &weight)) in tree.tendons.iter().zip(&tree.weights.tendons).enumerate() {
            if data.friction_loss > S::ZERO {
                self.push_on_tendon(member, tendon, S::ONE);
                let gains = self.gains(&data.friction_softness, S::ZERO);
                let row = self.add_spring(Law::Bounded(data.friction_loss), gains, S::ZERO, weight);
                self.tap(Reading::TendonFriction { tree: index, tendon }, row, S::ONE);
            }
            if let Some(range) = data.range {
                let push = |island: &mut Self, sign| island.push_on_tendon(member, tendon, sign);
                let reading = Reading::TendonLimit { tree: index, tendon };
                self.add_limits((data.gauge.length, range), (&data.limit_softness, weight), reading, push);
            }
            // Inertia is a force of `−armature · J qacc`: an equality without a reference.
            if data.armature > S::ZERO {
                self.push_on_tendon(member, tendon, S::ONE);
                self.add_row(Law::Equality, S::ONE / data.armature, S::ZERO, S::ZERO);
            }
        }
    }

    fn push_on_tendon(&mut self, member: Member<S>, tendon: usize, force: S) {
        let gauge = &member.tree.tendons[tendon].gauge;
        for (dof, entry) in gauge.terms().filter(|&(_, entry)| entry != S::ZERO) {
            self.push_on_dof(member, dof, entry * force);
        }
        self.speed += gauge.drift * force;
    }
}
