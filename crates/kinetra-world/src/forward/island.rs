//! Building and solving one island's problem. The modules beside this one add each kind of row.

use kinetra_collision::Softness;
use kinetra_dynamics::internal::{dof_support, link_support};
use kinetra_math::{Motion, Vec3, Wrench};
use kinetra_optimizer::{Budget, Gains, Jacobian, Law, MOST_ROWS, Method, Problem, Reference};
use kinetra_scene::Solver;

use super::contacts::PointRows;
use super::nodes::{Node, Nodes};
use super::results::Reading;
use super::{Moment, Roster};
use crate::Number;
use crate::contact::PatchForces;
use crate::state::State;
use crate::store::NONE;
use crate::tree::Tree;

/// What a thread found for its islands, and the memory that it works in.
#[derive(Default)]
pub(super) struct Solutions<S> {
    /// The nodes' places, and one after another the whitened accelerations that constraints add to them.
    pub places: Vec<u32>,
    pub added: Vec<S>,
    pub patches: Vec<(u32, PatchForces<S>)>,
    pub readings: Vec<(Reading, S)>,
    /// The worst of its islands'.
    pub iterations: u32,
    pub residual: S,

    pub problem: Problem<S>,
    pub points: Vec<PointRows<S>>,
    /// Each reading gains a row's force times a factor.
    pub taps: Vec<(Reading, usize, S)>,
    jacobian: Jacobian<S>,
    walk: Vec<[S; 3]>,
}

impl<S: Number> Solutions<S> {
    pub fn clear(&mut self) {
        self.places.clear();
        self.added.clear();
        self.patches.clear();
        self.readings.clear();
        (self.iterations, self.residual) = (0, S::ZERO);
    }
}

/// An island whose problem is being built. A constraint is [begun](Self::begin), given its Jacobian, and added.
pub(super) struct Island<'a, S> {
    pub state: &'a State<S>,
    nodes: &'a Nodes<S>,
    pub moment: Moment<S>,
    pub out: &'a mut Solutions<S>,
    /// By row, the speed and the acceleration that the problem's vectors leave out.
    pub speeds: [S; MOST_ROWS],
    pub accelerations: [S; MOST_ROWS],
}

impl<'a, S: Number> Island<'a, S> {
    pub fn solve(
        state: &'a State<S>,
        nodes: &'a Nodes<S>,
        roster: &Roster,
        index: u32,
        moment: Moment<S>,
        out: &'a mut Solutions<S>,
    ) {
        let members = || roster.places.of(index).iter().map(|&(_, place)| &nodes.all[place as usize]);
        out.problem.clear();
        out.points.clear();
        out.taps.clear();
        for node in members() {
            let Problem { velocity, unconstrained, added, .. } = &mut out.problem;
            for (whole, own) in [velocity, unconstrained, added].into_iter().zip(nodes.vectors_of(node)) {
                whole.extend(own.iter().map(|&value| if node.sound { value } else { S::ZERO }));
            }
            out.walk.resize(out.walk.len().max(node.size), [S::ZERO; 3]);
        }

        let zeros = [S::ZERO; MOST_ROWS];
        let mut island = Self { state, nodes, moment, out, speeds: zeros, accelerations: zeros };
        roster.constraints.of(index).iter().for_each(|&(_, constraint)| island.add_constraint(constraint));
        for node in members().filter(|node| node.sound && node.rigid.is_none()) {
            island.add_joint_rows(state.bodies[node.body].tree, node.base);
            island.add_tendon_rows(state.bodies[node.body].tree, node.base);
        }
        roster.patches.of(index).iter().for_each(|&(_, patch)| island.add_patch(patch));
        island.optimize(members().fold(S::ZERO, |sum, node| sum + node.inertia));
        island.sum_patches();

        let Solutions { places, added, readings, problem, taps, .. } = island.out;
        places.extend(roster.places.of(index).iter().map(|member| member.1));
        added.extend(&problem.added);
        readings.extend(taps.iter().map(|&(reading, row, factor)| (reading, problem.forces[row] * factor)));
    }

    fn optimize(&mut self, inertia: S) {
        let (settings, out) = (&self.state.settings, &mut *self.out);
        if out.problem.row_count() == 0 {
            return out.problem.added.fill(S::ZERO);
        }
        let budget = Budget {
            iterations: settings.optimizer.iterations,
            tolerance: S::from_f64(settings.optimizer.tolerance) * inertia,
            search_iterations: settings.optimizer.line_search_iterations,
            search_tolerance: S::from_f64(settings.optimizer.line_search_tolerance),
        };
        let method = if settings.solver == Solver::Pgs { Method::Pgs } else { Method::Newton };
        let outcome = out.problem.solve(method, &budget);
        out.iterations = out.iterations.max(outcome.iterations);
        out.residual = (outcome.residual * inertia.inverse_or_zero()).larger(out.residual);
    }

    /// The node that forces move a body through, if any. `body` may be [`NONE`].
    fn node_of(&self, body: u32) -> Option<&'a Node<S>> {
        let place = self.state.awake.place(if body == NONE { NONE } else { self.state.bodies[body].node })?;
        Some(&self.nodes.all[place as usize]).filter(|node| node.sound)
    }

    /// The sums of two bodies' inverse inertias, to a force and to a torque.
    pub fn weights(&self, bodies: [u32; 2]) -> [S; 2] {
        let [a, b] = bodies.map(|body| match self.node_of(body) {
            None => [S::ZERO; 2],
            Some(Node { rigid: Some(rigid), .. }) => rigid.weights,
            Some(_) => {
                let body = &self.state.bodies[body];
                self.state.trees[body.tree].weights.links[body.link as usize]
            }
        });
        [a[0] + b[0], a[1] + b[1]]
    }

    /// The acceleration of a body's centre while its node's own coordinates have none.
    pub fn drift(&self, body: u32) -> Motion<S> {
        match self.node_of(body) {
            None => Motion::ZERO,
            Some(Node { rigid: Some(rigid), .. }) => Motion { angular: Vec3::ZERO, linear: rigid.centripetal },
            Some(_) => {
                let body = &self.state.bodies[body];
                self.state.trees[body.tree].workspace.link_drift(body.link as usize, body.mass.center)
            }
        }
    }

    pub fn begin(&mut self) {
        self.out.jacobian.clear();
        (self.speeds, self.accelerations) = ([S::ZERO; MOST_ROWS], [S::ZERO; MOST_ROWS]);
    }

    /// Makes three rows, from the `first`, apply these wrenches about a body's centre. `body` may be [`NONE`].
    pub fn push_on(&mut self, body: u32, first: usize, wrenches: [Wrench<S>; 3]) {
        if body == NONE {
            return;
        }
        let (node, data, Solutions { jacobian, walk, .. }) =
            (self.node_of(body), &self.state.bodies[body], &mut *self.out);
        if let Some(&Node { base, rigid: None, .. }) = node {
            let (tree, link, to_origin) = (&self.state.trees[data.tree], data.link as usize, -data.center_offset());
            let [a, b, c] = wrenches;
            tree.workspace.link_rows(link, [a.at(to_origin), b.at(to_origin), c.at(to_origin)], walk);
            for (&dof, entries) in link_support(&tree.model, link).iter().zip(walk.iter()) {
                let column = &mut jacobian.column(base + dof)[first..first + 3];
                column.iter_mut().zip(entries).for_each(|(sum, &entry)| *sum += entry);
            }
            return;
        }
        for (row, wrench) in (first..).zip(wrenches) {
            self.speeds[row] += data.velocity.dot(wrench);
            if let Some(&Node { base, rigid: Some(ref rigid), .. }) = node {
                self.accelerations[row] += rigid.unconstrained.dot(wrench);
                (base..).zip(rigid.whitening.row(wrench)).for_each(|(dof, entry)| jacobian.column(dof)[row] += entry);
            }
        }
    }

    /// Makes the first row apply `force` to a degree of freedom of a tree, whose first is at `base` in the problem.
    pub fn push_on_dof(&mut self, tree: &Tree<S>, base: u32, dof: usize, force: S) {
        let Solutions { jacobian, walk, .. } = &mut *self.out;
        let row = walk.as_flattened_mut();
        tree.workspace.dof_row(dof, row);
        for (&dof, &entry) in dof_support(&tree.model, dof).iter().zip(row.iter()) {
            jacobian.column(base + dof)[0] += entry * force;
        }
    }

    pub fn gains(&self, softness: &Softness, violation: S) -> Gains {
        let least_time = if self.state.settings.optimizer.safe_reference { 2.0 * self.moment.dt.to_f64() } else { 0.0 };
        Gains::new(softness.solref, &softness.solimp, violation.to_f64(), least_time)
    }

    /// Adds the constraint, with for each row a damping and the rest of minus its reference acceleration. Returns the
    /// index of its first row.
    pub fn add(&mut self, law: Law<S>, compliance: S, references: &mut [Reference<S>]) -> usize {
        for ((it, &speed), &acceleration) in references.iter_mut().zip(&self.speeds).zip(&self.accelerations) {
            it.push += it.damping * speed + acceleration;
        }
        let first = self.out.problem.row_count();
        self.out.problem.add(law, compliance, &self.out.jacobian, references);
        first
    }

    /// [`Self::add`] for one row, which is `violation` from where it should be and has the inverse inertia `weight`.
    pub fn add_spring(&mut self, law: Law<S>, gains: Gains, violation: S, weight: S) -> usize {
        let reference =
            Reference { damping: S::from_f64(gains.damping), push: S::from_f64(gains.stiffness) * violation };
        self.add(law, S::from_f64(gains.give) * weight, &mut [reference])
    }

    /// Adds a row for each end of `range` that `position` is beyond or within the margin of. `push` gives the row its
    /// Jacobian, times a sign.
    pub fn add_limits(
        &mut self,
        (position, range): (S, [S; 2]),
        (softness, weight): (&Softness, S),
        reading: Reading,
        push: impl Fn(&mut Self, S),
    ) {
        let margin = S::from_f64(softness.margin);
        for (room, sign) in [(position - range[0], S::ONE), (range[1] - position, -S::ONE)] {
            if room < margin {
                self.begin();
                push(self, sign);
                let row = self.add_spring(Law::Unilateral, self.gains(softness, room - margin), room - margin, weight);
                self.out.taps.push((reading, row, sign));
            }
        }
    }
}
