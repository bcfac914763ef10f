//! How easily each part of an articulation is moved in its reference pose. Soft constraints scale by these.

use kinetra_dynamics::JointKind;
use kinetra_dynamics::internal::{dof_support, link_support};
use kinetra_math::{Scalar, Sym3, Vec3, Wrench};

use super::Tree;
use crate::Number;

/// Means of the diagonal of `J M⁻¹ Jᵀ`: MuJoCo's `invweight0`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights<S> {
    /// By link, at its centre of mass: to a force (1/kg), and to a torque (1/(kg·m²)).
    pub links: Vec<[S; 2]>,
    pub dofs: Vec<S>,
    pub tendons: Vec<S>,
    /// The sum of the mass matrix's pivots, which scales the solvers' tolerance.
    pub inertia: S,
}

/// In whitened coordinates, and with the tendons' armature, `M⁻¹` is the identity less `u uᵀ` for each of these.
struct Burdens<S>(Vec<Vec<S>>);

impl<S: Scalar> Burdens<S> {
    /// `J M⁻¹ Jᵀ`, from the entries of the whitened row.
    fn response(&self, row: impl Iterator<Item = (usize, S)> + Clone) -> S {
        let along = |burden: &Vec<S>| row.clone().fold(S::ZERO, |sum, (dof, entry)| sum + burden[dof] * entry);
        let bare = row.clone().fold(S::ZERO, |sum, (_, entry)| sum + entry * entry);
        self.0.iter().map(along).fold(bare, |sum, share| sum - share * share)
    }

    /// By the formula of Sherman and Morrison.
    fn add(&mut self, row: &[S], armature: S) {
        let scale = (armature / (S::ONE + armature * self.response(row.iter().copied().enumerate()))).sqrt();
        let mut new = row.to_vec();
        for burden in &self.0 {
            let share = burden.iter().zip(row).fold(S::ZERO, |sum, (&a, &b)| sum + a * b);
            new.iter_mut().zip(burden).for_each(|(entry, &other)| *entry -= other * share);
        }
        self.0.push(new.into_iter().map(|entry| entry * scale).collect());
    }
}

impl<S: Number> Tree<S> {
    /// Fills [`Self::weights`], unless it is current. The workspace is left as it was, but for its factors.
    #[inline]
    pub fn ensure_weights(&mut self) {
        if self.weights.links.is_empty() {
            self.find_weights();
        }
    }

    /// Follows a change of a mass or an armature.
    pub fn forget_weights(&mut self) {
        self.weights.links.clear();
    }

    /// Whether its weights follow from its masses and armature alone, whenever they are found.
    pub fn has_lasting_weights(&self) -> bool {
        self.anchors.is_empty()
    }

    #[cold]
    fn find_weights(&mut self) {
        let qpos = std::mem::replace(&mut self.qpos, self.model.reference_state().qpos().to_vec());
        self.refresh();
        // A mass matrix that is singular here is reported by the evaluation that follows, if it still is.
        let regular = self.factor().is_ok();
        let third = if regular { S::ONE / S::from_int(3) } else { S::ZERO };
        let mut rows = vec![[S::ZERO; 3]; self.qvel.len()];
        let (mut weights, mut burdens) = (Weights::default(), Burdens(Vec::new()));
        let tendon_rows = self.whitened_tendons();
        for (tendon, row) in self.tendons.iter().zip(&tendon_rows).filter(|(tendon, _)| tendon.armature > S::ZERO) {
            burdens.add(row, tendon.armature);
        }
        weights.tendons = tendon_rows.iter().map(|row| burdens.response(row.iter().copied().enumerate())).collect();
        for link in 0..self.masses.len() {
            let center = self.workspace.link_transform(link).rotation * self.masses[link].center;
            let forces = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| Wrench::from_force_at(axis, center));
            let torques = [Vec3::X, Vec3::Y, Vec3::Z].map(|torque| Wrench { torque, force: Vec3::ZERO });
            weights.links.push([forces, torques].map(|wrenches| {
                self.workspace.link_rows(link, wrenches, &mut rows);
                let entries = link_support(&self.model, link).iter().zip(&rows);
                let along = |axis: usize| burdens.response(entries.clone().map(|(&dof, it)| (dof as usize, it[axis])));
                (along(0) + along(1) + along(2)) * third
            }));
        }
        let row = rows.as_flattened_mut();
        for dof in 0..self.qvel.len() {
            self.workspace.dof_row(dof, row);
            let entries = dof_support(&self.model, dof).iter().zip(row.iter());
            weights.dofs.push(burdens.response(entries.map(|(&dof, &entry)| (dof as usize, entry))));
        }
        for joint in self.joints.iter().filter(|joint| joint.kind.dof_count() > 1) {
            for triple in weights.dofs[joint.dofs()].chunks_mut(3) {
                triple.fill((triple[0] + triple[1] + triple[2]) * third);
            }
        }
        for link in (0..self.masses.len()).filter(|&link| self.is_plain_slider(link)) {
            weights.links[link] = [self.masses[link].mass.inverse_or_zero(), S::ZERO];
            link_support(&self.model, link).iter().for_each(|&dof| weights.dofs[dof as usize] = weights.links[link][0]);
        }
        let pivots = self.workspace.pivot_scales().iter().map(|&scale| (scale * scale).inverse_or_zero());
        weights.inertia = pivots.fold(S::ZERO, |sum, pivot| sum + pivot);
        (self.weights, self.qpos) = (weights, qpos);
        self.refresh();
    }

    fn whitened_tendons(&mut self) -> Vec<Vec<S>> {
        self.measure_tendons();
        let mut walk = vec![S::ZERO; self.qvel.len()];
        let rows = self.tendons.iter().map(|tendon| {
            let mut row = vec![S::ZERO; walk.len()];
            for (dof, factor) in tendon.gauge.terms() {
                self.workspace.dof_row(dof, &mut walk);
                let entries = dof_support(&self.model, dof).iter().zip(&walk);
                entries.for_each(|(&dof, &entry)| row[dof as usize] += entry * factor);
            }
            row
        });
        rows.collect()
    }

    /// Whether a link is alone in its tree, slides along its own axes, and has them as its axes of inertia. MuJoCo
    /// weighs such a body by its mass alone.
    fn is_plain_slider(&self, link: usize) -> bool {
        let (support, Sym3 { xy, xz, yz, .. }) = (link_support(&self.model, link), self.masses[link].inertia);
        let mut joints = self.model.joints().iter().filter(|joint| joint.link() == link);
        let plain = self.parents[link].is_none()
            && !self.parents.contains(&Some(link))
            && !support.is_empty()
            && joints.all(|joint| joint.kind() == JointKind::Slide)
            && self.masses[link].center == Vec3::ZERO
            && [xy, xz, yz] == [S::ZERO; 3];
        if !plain {
            return false;
        }
        let (size, axes) = (self.qvel.len(), self.workspace.link_transform(link).rotation);
        let mut jacobian = vec![S::ZERO; 6 * size];
        self.workspace.jacobian(link, Vec3::ZERO, &mut jacobian);
        support.iter().all(|&dof| {
            let direction = Vec3::from([3, 4, 5].map(|row| jacobian[row * size + dof as usize]));
            axes.transpose_mul(direction).abs().max_component() > S::ONE - S::TOLERANCE
        })
    }
}
