//! The rows that span an articulation's joints: those of tendons and other transmissions, and of stiff fluid drag.
//!
//! A spring's, a drive's or a fluid's row applies the force that its law has at the end of the substep.

use std::ops::Range;

use kinetra_dynamics::internal::{dof_support, link_support};

use super::group::LentTree;
use super::softness::{Pass, Substep, equality, two_sided};
use super::tree_rows::{push, speed};
use crate::Number;
use crate::tree::{Line, Spring, TendonData, Tree};

/// Stiff rows that share joints pass their forces back and forth, so a sweep repeats them, up to this many times.
const MOST_ROUNDS: usize = 32;
/// They have settled when a round changes them by this share of what the first did.
const SETTLED_SHARE: f64 = 0.01;

#[derive(Clone, Copy)]
enum Law<S> {
    Drive,
    Spring {
        spring: Spring<S>,
        length: S,
    },
    Inertia(Line<S>),
    Drag {
        axis: usize,
        line: Line<S>,
    },
    Friction {
        bound: S,
    },
    Coupling {
        error: S,
    },
    /// The room below and above.
    Limit {
        gaps: [S; 2],
    },
}

struct Row<S> {
    tree: usize,
    /// The index of its tendon, its coupling or its part in the fluid.
    owner: usize,
    entries: Range<usize>,
    /// The part of its speed that its entries leave out.
    drift: S,
    /// The change of its speed per unit of impulse.
    response: S,
    impulse: S,
    law: Law<S>,
}

/// They are made afresh for each substep.
#[derive(Default)]
pub(super) struct TendonRows<S> {
    rows: Vec<Row<S>>,
    /// By tree that has any, its rows.
    runs: Vec<Range<usize>>,
    /// An index into the group's velocities, and the whitened Jacobian there.
    entries: Vec<(u32, S)>,
    walk: Vec<S>,
    /// One whitened row, by degree of freedom. It is zero between uses.
    sum: Vec<S>,
    pub residual: S,
}

/// Where a tree is in its group, and its first index among the velocities.
#[derive(Clone, Copy)]
struct Place<S> {
    slot: usize,
    offset: usize,
    substep: S,
}

impl<S: Number> TendonRows<S> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.runs.clear();
        self.entries.clear();
    }

    /// Adds the rows that a tree needs now, after [`Tree::accelerate`].
    #[inline]
    pub fn add_tree(&mut self, tree: &Tree<S>, slot: usize, offset: usize, substep: S) {
        if !(tree.tendons.is_empty() && tree.medium.parts.is_empty()) {
            self.add_rows(tree, Place { slot, offset, substep });
        }
    }

    fn add_rows(&mut self, tree: &Tree<S>, place: Place<S>) {
        let (first, size) = (self.rows.len(), self.sum.len().max(tree.qvel.len()));
        self.walk.resize(size, S::ZERO);
        self.sum.resize(size, S::ZERO);
        for (index, part) in tree.medium.parts.iter().enumerate() {
            for (axis, line) in part.lines.iter().enumerate().filter_map(|(axis, line)| Some((axis, (*line)?))) {
                let ((link, wrench), start) = (tree.fluid_row(part, axis), self.entries.len());
                tree.workspace.link_row(link, wrench, &mut self.walk);
                let indices = link_support(&tree.model, link).iter().map(|dof| place.offset as u32 + dof);
                self.entries.extend(indices.zip(self.walk.iter().copied()));
                self.add(
                    place,
                    index,
                    (start..self.entries.len(), S::ZERO),
                    Law::Drag { axis, line },
                    part.forces[axis],
                );
            }
        }
        tree.tendons.iter().enumerate().for_each(|(index, tendon)| self.add_tendon(tree, place, index, tendon));
        for (index, coupling) in tree.tendon_couplings.iter().enumerate() {
            let (error, slope) = tree.linearise_tendon_coupling(coupling);
            let (mut drift, start) = (S::ZERO, self.entries.len());
            let sides =
                || [(coupling.follower, S::ONE)].into_iter().chain(coupling.leader.map(|leader| (leader, -slope)));
            for (gauge, weight) in sides().map(|(tendon, weight)| (&tree.tendons[tendon].gauge, weight)) {
                self.accumulate(tree, gauge.terms().map(|(dof, entry)| (dof, entry * weight)));
                drift += gauge.drift * weight;
            }
            sides().for_each(|(tendon, _)| self.gather(place, &tree.tendons[tendon].gauge.reach));
            self.add(place, index, (start..self.entries.len(), drift), Law::Coupling { error }, coupling.force);
        }
        self.runs.push(first..self.rows.len());
    }

    fn add_tendon(&mut self, tree: &Tree<S>, place: Place<S>, index: usize, tendon: &TendonData<S>) {
        let TendonData { gauge, spring, forces, .. } = tendon;
        let (length, velocity, substep) = (gauge.length, gauge.velocity + gauge.drift, place.substep);
        let is_saturated = |&(dof, _): &(usize, S)| tree.sharing.saturated[dof];
        let whiten = |rows: &mut Self, skip_saturated: bool| {
            let start = rows.entries.len();
            rows.accumulate(tree, gauge.terms().filter(|term| !(skip_saturated && is_saturated(term))));
            rows.gather(place, &gauge.reach);
            start..rows.entries.len()
        };
        let mut whole = None;
        if !tendon.actuators.is_empty() && tendon.drive.has_feedback() {
            let entries = whiten(self, true);
            whole = Some(entries.clone()).filter(|_| !gauge.terms().any(|term| is_saturated(&term)));
            let drift =
                gauge.terms().filter(is_saturated).fold(gauge.drift, |sum, (dof, entry)| sum + entry * tree.qvel[dof]);
            self.add(place, index, (entries, drift), Law::Drive, forces.actuators);
        }
        let inertia = (tendon.armature > S::ZERO).then(|| {
            let coasting = velocity - tendon.bias * substep;
            (
                Law::Inertia(Line { offset: tendon.armature / substep * coasting, slope: tendon.armature / substep }),
                forces.inertia,
            )
        });
        let laws = [
            spring.acts().then(|| (Law::Spring { spring: spring.frozen(length, velocity), length }, forces.spring)),
            inertia,
            (tendon.friction_loss > S::ZERO)
                .then(|| (Law::Friction { bound: tendon.friction_loss * substep }, forces.friction)),
            tendon.range.map(|[low, high]| (Law::Limit { gaps: [length - low, high - length] }, forces.limit)),
        ];
        for (law, force) in laws.into_iter().flatten() {
            let entries = whole.get_or_insert_with(|| whiten(self, false)).clone();
            self.add(place, index, (entries, gauge.drift), law, force);
        }
    }

    /// Adds the whitened form of a weighted sum of degrees of freedom to `self.sum`.
    fn accumulate(&mut self, tree: &Tree<S>, terms: impl Iterator<Item = (usize, S)>) {
        for (dof, weight) in terms.filter(|&(_, weight)| weight != S::ZERO) {
            tree.workspace.dof_row(dof, &mut self.walk);
            let path = dof_support(&tree.model, dof).iter().zip(&self.walk);
            path.for_each(|(&dof, &entry)| self.sum[dof as usize] += entry * weight);
        }
    }

    /// Moves those of `self.sum` at `dofs` to the entries.
    fn gather(&mut self, place: Place<S>, dofs: &[usize]) {
        let taken = dofs.iter().map(|&dof| ((place.offset + dof) as u32, std::mem::take(&mut self.sum[dof])));
        self.entries.extend(taken.filter(|&(_, entry)| entry != S::ZERO));
    }

    fn add(&mut self, place: Place<S>, owner: usize, (entries, drift): (Range<usize>, S), law: Law<S>, force: S) {
        let response = self.entries[entries.clone()].iter().fold(S::ZERO, |sum, &(_, entry)| sum + entry * entry);
        self.rows.push(Row { tree: place.slot, owner, entries, drift, response, impulse: force * place.substep, law });
    }

    pub fn warm_start(&self, velocities: &mut [S]) {
        self.rows.iter().for_each(|row| push(&self.entries[row.entries.clone()], velocities, row.impulse));
    }

    pub fn solve(&mut self, pass: Pass, substep: &Substep<S>, trees: &[LentTree<S>], velocities: &mut [S]) {
        self.residual = S::ZERO;
        for run in &self.runs {
            let rows = &mut self.rows[run.clone()];
            let mut round = || {
                let changes = rows.iter_mut().map(|row| row.solve(&self.entries, pass, substep, trees, velocities));
                changes.fold(S::ZERO, S::larger)
            };
            let mut change = round();
            let settled = (change * S::from_f64(SETTLED_SHARE)).larger(S::TOLERANCE);
            for _ in (1..MOST_ROUNDS).take_while(|_| run.len() > 1) {
                if change <= settled {
                    break;
                }
                change = round();
            }
            self.residual = change.larger(self.residual);
        }
    }

    pub fn advance(&mut self, velocities: &[S], substep: S) {
        for row in &mut self.rows {
            if let Law::Limit { gaps } = &mut row.law {
                let travel = (speed(&self.entries[row.entries.clone()], velocities) + row.drift) * substep;
                *gaps = [gaps[0] + travel, gaps[1] - travel];
            }
        }
    }

    /// Leaves the substep's forces in the trees.
    pub fn store_forces(&self, trees: &mut [LentTree<S>], rate: S) {
        for row in &self.rows {
            let Tree { tendons, tendon_couplings, medium, .. } = &mut *trees[row.tree].tree;
            *match row.law {
                Law::Drive => &mut tendons[row.owner].forces.actuators,
                Law::Spring { .. } => &mut tendons[row.owner].forces.spring,
                Law::Inertia(_) => &mut tendons[row.owner].forces.inertia,
                Law::Drag { axis, .. } => &mut medium.parts[row.owner].forces[axis],
                Law::Friction { .. } => &mut tendons[row.owner].forces.friction,
                Law::Coupling { .. } => &mut tendon_couplings[row.owner].force,
                Law::Limit { .. } => &mut tendons[row.owner].forces.limit,
            } = row.impulse * rate;
        }
    }
}

impl<S: Number> Row<S> {
    /// Returns the change of its speed.
    fn solve(
        &mut self,
        entries: &[(u32, S)],
        pass: Pass,
        substep: &Substep<S>,
        trees: &[LentTree<S>],
        velocities: &mut [S],
    ) -> S {
        let (impulse, response, length) = (self.impulse, self.response, substep.length);
        let entries = &entries[self.entries.clone()];
        let speed = speed(entries, velocities) + self.drift;
        let (coasting, mobility, mass) = (speed - response * impulse, response * length, response.inverse_or_zero());
        self.impulse = match self.law {
            Law::Drive => trees[self.tree].tree.tendons[self.owner].drive.correction(coasting, response, length),
            Law::Spring { spring, length: start } => spring.implicit_force(start, coasting, mobility, length) * length,
            Law::Inertia(line) | Law::Drag { line, .. } => {
                line.at(coasting) / (S::ONE + line.slope * mobility) * length
            }
            Law::Friction { bound } => (impulse - mass * speed).clamped(-bound, bound),
            Law::Coupling { error } => equality(pass, substep.firm, error, speed, mass, impulse),
            Law::Limit { gaps } => two_sided(pass, substep, substep.firm, gaps, speed, mass, impulse),
        };
        push(entries, velocities, self.impulse - impulse);
        (self.impulse - impulse).abs() * response
    }
}
