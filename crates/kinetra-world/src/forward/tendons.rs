//! The rows of an articulation's tendons: couplings, dry friction, limits and armature.

use kinetra_optimizer::{Law, Reference};

use super::island::Island;
use super::results::Reading;
use crate::Number;
use crate::tree::Tree;

impl<S: Number> Island<'_, S> {
    /// `base` is the tree's first degree of freedom in the problem.
    pub fn add_tendon_rows(&mut self, index: u32, base: u32) {
        let tree = &self.state.trees[index];
        for (number, coupling) in tree.tendon_couplings.iter().enumerate() {
            let ((violation, slope), mut weight) = (tree.linearise_tendon_coupling(coupling), S::ZERO);
            self.begin();
            for (tendon, force) in
                [(coupling.follower, S::ONE)].into_iter().chain(coupling.leader.map(|it| (it, -slope)))
            {
                self.push_on_tendon(tree, base, tendon, force);
                weight += tree.weights.tendons[tendon];
            }
            let row = self.add_spring(Law::Equality, self.gains(&coupling.softness, violation), violation, weight);
            self.out.taps.push((Reading::TendonCoupling { tree: index, coupling: number }, row, S::ONE));
        }
        for (tendon, (data, &weight)) in tree.tendons.iter().zip(&tree.weights.tendons).enumerate() {
            if data.friction_loss > S::ZERO {
                self.begin();
                self.push_on_tendon(tree, base, tendon, S::ONE);
                let gains = self.gains(&data.friction_softness, S::ZERO);
                let row = self.add_spring(Law::Bounded(data.friction_loss), gains, S::ZERO, weight);
                self.out.taps.push((Reading::TendonFriction { tree: index, tendon }, row, S::ONE));
            }
            if let Some(range) = data.range {
                let push = |island: &mut Self, sign| island.push_on_tendon(tree, base, tendon, sign);
                let reading = Reading::TendonLimit { tree: index, tendon };
                self.add_limits((data.gauge.length, range), (&data.limit_softness, weight), reading, push);
            }
            // Inertia is a force of `−armature · J qacc`: an equality without a reference.
            if data.armature > S::ZERO {
                self.begin();
                self.push_on_tendon(tree, base, tendon, S::ONE);
                self.add(Law::Equality, S::ONE / data.armature, &mut [Reference::default()]);
            }
        }
    }

    fn push_on_tendon(&mut self, tree: &Tree<S>, base: u32, tendon: usize, force: S) {
        let gauge = &tree.tendons[tendon].gauge;
        for (dof, entry) in gauge.terms().filter(|&(_, entry)| entry != S::ZERO) {
            self.push_on_dof(tree, base, dof, entry * force);
        }
        self.speeds[0] += gauge.drift * force;
    }
}
