//! Building and solving one island's problem. The modules beside this one add each kind of row.

use std::ops::Range;

use kinetra_collision::Softness;
use kinetra_dynamics::Model;
use kinetra_dynamics::internal::Responses;
use kinetra_math::{Chunk, Motion, Scalar, Span, Vec3, Wrench};
use kinetra_optimizer::{ArticulatedProblem, Budget, Gains, Law, Method, Outcome, Problem};
use kinetra_scene::Solver;

use super::contacts::{PointRows, sum_patches};
use super::nodes::{Node, Nodes};
use super::results::Reading;
use super::{Moment, Roster};
use crate::contact::PatchForces;
use crate::state::State;
use crate::store::NONE;
use crate::tree::Tree;
use crate::{BodyKind, Number};

/// What a thread found for its islands, and the memory that it works in.
#[derive(Default)]
pub(crate) struct Solutions<S> {
    /// The sound nodes' places, and one after another the whitened accelerations that constraints add to them.
    pub(super) places: Vec<u32>,
    pub(super) added: Vec<Chunk<S>>,
    /// The places of the articulations that were solved alone, each with its part of the zones.
    pub(super) lone_places: Vec<(u32, Range<usize>)>,
    pub(super) lone_zones: Vec<u32>,
    /// One after another, their accelerations and any damped ones.
    pub(super) lone_results: Vec<f64>,
    pub(super) patches: Vec<(u32, PatchForces<S>)>,
    pub(super) readings: Vec<(Reading, S)>,
    /// The worst of its islands'.
    pub(super) iterations: u32,
    pub(super) residual: S,
    /// Of all its islands.
    pub(super) rows: usize,

    pub(super) problem: Problem<S>,
    pub(super) articulated: Box<ArticulatedProblem>,
    /// The model that it fits, and some that fit other models.
    pub(super) fitted: Option<Model<S>>,
    pub(super) spares: Vec<(Model<S>, Box<ArticulatedProblem>)>,
    pub(super) points: Vec<PointRows<S>>,
    /// The readings of the present island are factors until it is solved. Each then takes the force of one of these rows.
    tapped_rows: Vec<u32>,
    responses: Responses,
    /// By chunk, the rows of a rigid body.
    rigid_spans: Vec<Span>,
}

impl<S: Number> Solutions<S> {
    pub(super) fn clear(&mut self) {
        self.places.clear();
        self.added.clear();
        self.lone_places.clear();
        self.lone_zones.clear();
        self.lone_results.clear();
        self.patches.clear();
        self.readings.clear();
        (self.iterations, self.residual, self.rows) = (0, S::ZERO, 0);
    }
}

/// How a row pushes a body.
#[derive(Clone, Copy)]
pub(super) enum Grip {
    /// Forces do not move it.
    None,
    /// The rows of unit wrenches about its pivot.
    Rows(Span),
    /// Its index in the articulation that is being solved alone.
    Body(usize),
}

/// A body as a constraint sees it.
#[derive(Clone, Copy)]
pub(super) struct Side<S> {
    pub grip: Grip,
    /// From its origin to the point that wrenches are about, in the world's axes.
    pub pivot: Vec3<S>,
    pub velocity: Motion<S>,
    /// What the problem's unconstrained acceleration leaves out.
    pub acceleration: Option<Motion<S>>,
    /// Its inverse inertia, to a force and to a torque.
    pub weights: [S; 2],
}

/// An articulation in an island.
#[derive(Clone, Copy)]
pub(super) struct Member<'a, S> {
    pub index: u32,
    pub tree: &'a Tree<S>,
    /// Among the nodes that are awake.
    pub place: usize,
}

/// An island whose problem is being built. A constraint is given its terms, and then added.
pub(super) struct Island<'a, S> {
    pub state: &'a State<S>,
    nodes: &'a Nodes<S>,
    pub moment: Moment<S>,
    pub out: &'a mut Solutions<S>,
    /// Of the row that is being built: its speed, and the acceleration that the problem leaves out.
    pub speed: S,
    pub acceleration: S,
    /// A time constant is raised to this (s).
    least_time: f64,
    /// Whether its rows go to [`Solutions::articulated`].
    pub is_alone: bool,
}

/// Solves an island in whitened coordinates, unless it has been solved alone.
pub(super) fn solve<'a, S: Number>(
    state: &'a State<S>,
    nodes: &'a Nodes<S>,
    roster: &Roster,
    index: u32,
    moment: Moment<S>,
    out: &'a mut Solutions<S>,
) {
    let places = roster.places.of(index).iter().map(|member| member.1 as usize);
    if places.clone().next().is_some_and(|first| nodes.all[first].is_solved) {
        return;
    }
    let mut island = Island::new(state, nodes, moment, out);
    let inertia = island.add_nodes(places.filter(|&place| nodes.all[place].sound));
    island.add_rows(roster, index);
    island.optimize(inertia);
    island.read_forces();
    island.out.added.extend_from_slice(&island.out.problem.added);
}

impl<'a, S: Number> Island<'a, S> {
    #[inline]
    pub fn new(state: &'a State<S>, nodes: &'a Nodes<S>, moment: Moment<S>, out: &'a mut Solutions<S>) -> Self {
        let least_time = if state.settings.optimizer.safe_reference { 2.0 * moment.dt.to_f64() } else { 0.0 };
        out.points.clear();
        out.tapped_rows.clear();
        Self { state, nodes, moment, out, speed: S::ZERO, acceleration: S::ZERO, least_time, is_alone: false }
    }

    pub fn add_rows(&mut self, roster: &Roster, index: u32) {
        let Self { state, nodes, .. } = *self;
        roster.constraints.of(index).iter().for_each(|&(_, constraint)| self.add_constraint(constraint));
        for &(_, place) in roster.places.of(index) {
            let node = &nodes.all[place as usize];
            if node.sound && node.rigid.is_none() {
                let index = state.bodies[node.body].tree;
                self.add_tree_rows(Member { index, tree: &state.trees[index], place: place as usize });
            }
        }
        self.add_patches(roster.patches.of(index));
    }

    #[inline(always)]
    pub fn add_tree_rows(&mut self, member: Member<S>) {
        self.add_joint_rows(member);
        if !member.tree.tendons.is_empty() {
            self.add_tendon_rows(member);
        }
    }

    /// Takes the rows' forces from the problem that has been solved.
    #[inline]
    pub fn read_forces(&mut self) {
        let Solutions { points, patches, readings, tapped_rows, problem, articulated, .. } = &mut *self.out;
        if self.is_alone {
            sum_patches(points, &articulated.forces, patches);
            scale_readings(tapped_rows, &articulated.forces, readings);
        } else {
            sum_patches(points, &problem.forces, patches);
            scale_readings(tapped_rows, &problem.forces, readings);
        }
    }

    /// Starts the problem. Returns the scale of its cost.
    fn add_nodes(&mut self, places: impl Iterator<Item = usize>) -> S {
        let (Solutions { places: solved, problem, responses, rigid_spans, .. }, settings) =
            (&mut *self.out, &self.state.settings);
        problem.clear();
        let mut inertia = S::ZERO;
        for place in places {
            let node = &self.nodes.all[place];
            solved.push(place as u32);
            inertia += node.inertia;
            let Some(rigid) = &node.rigid else {
                Chunk::append(&self.nodes.factored[place].unconstrained, &mut problem.unconstrained);
                Chunk::append(&self.nodes.factored[place].added, &mut problem.added);
                continue;
            };
            problem.unconstrained.push(Chunk::ZERO);
            Chunk::append(&rigid.guess, &mut problem.added);
            let units = [Vec3::X, Vec3::Y, Vec3::Z];
            let rows = [0, 1, 2, 3, 4, 5].map(|axis| {
                let [torque, force] = if axis < 3 { [units[axis], Vec3::ZERO] } else { [Vec3::ZERO, units[axis - 3]] };
                let [a, b, c, d, e, f] = rigid.whitening.row(Wrench { torque, force });
                Chunk([a, b, c, d, e, f, S::ZERO, S::ZERO])
            });
            rigid_spans.resize(node.base as usize, Span::default());
            rigid_spans.push(problem.basis.add(node.base, &rows));
        }
        if !settings.optimizer.warm_start {
            problem.added.fill(Chunk::ZERO);
        }
        responses.clear(problem.added.len(), settings.instruction_set);
        inertia
    }

    fn optimize(&mut self, inertia: S) {
        let (settings, budget) = (&self.state.settings, self.budget(inertia));
        if self.row_count() == 0 {
            return self.out.problem.added.fill(Chunk::ZERO);
        }
        let method = if settings.solver == Solver::Pgs { Method::Pgs } else { Method::Newton };
        let outcome = self.out.problem.solve(method, &budget, settings.instruction_set);
        self.note(outcome, inertia);
    }

    /// `inertia` is the scale of the cost.
    #[inline]
    pub fn budget<T: Scalar>(&self, inertia: T) -> Budget<T> {
        let options = &self.state.settings.optimizer;
        Budget {
            iterations: options.iterations,
            tolerance: T::from_f64(options.tolerance) * inertia,
            search_iterations: options.line_search_iterations,
            search_tolerance: T::from_f64(options.line_search_tolerance),
        }
    }

    #[inline]
    pub fn note(&mut self, outcome: Outcome<S>, inertia: S) {
        self.out.rows += self.row_count();
        self.out.iterations = self.out.iterations.max(outcome.iterations);
        self.out.residual = (outcome.residual * inertia.inverse_or_zero()).larger(self.out.residual);
    }

    #[inline(always)]
    pub fn row_count(&self) -> usize {
        if self.is_alone { self.out.articulated.row_count() } else { self.out.problem.row_count() }
    }

    /// The node that forces move a body through, if any, and its place. `body` may be [`NONE`].
    #[inline]
    fn node_of(&self, body: u32) -> Option<(&'a Node<S>, usize)> {
        let place = self.state.awake.place(if body == NONE { NONE } else { self.state.bodies[body].node })? as usize;
        Some((&self.nodes.all[place], place)).filter(|(node, _)| node.sound)
    }

    /// `None` for the world, and for what is fixed in it.
    pub fn side(&mut self, body: u32) -> Option<Side<S>> {
        let data = (body != NONE).then(|| &self.state.bodies[body]).filter(|data| data.kind != BodyKind::Fixed)?;
        let node = self.node_of(body);
        if let Some((&Node { base, rigid: None, .. }, place)) = node {
            let (tree, link, out) = (&self.state.trees[data.tree], data.link as usize, &mut *self.out);
            let grip = if self.is_alone {
                Grip::Body(tree.workspace.link_body(link))
            } else {
                let instance = (&tree.workspace, &self.nodes.factored[place], 8 * base as usize);
                Grip::Rows(out.responses.of_link(instance, link, &mut out.problem.basis))
            };
            let (pivot, velocity) = tree.workspace.link_pivot(link);
            return Some(Side { grip, pivot, velocity, acceleration: None, weights: tree.weights.links[link] });
        }
        let rigid = node.and_then(|(node, _)| node.rigid.as_ref());
        Some(Side {
            grip: node.map_or(Grip::None, |(node, _)| Grip::Rows(self.out.rigid_spans[node.base as usize])),
            pivot: data.center_offset(),
            velocity: data.velocity,
            acceleration: rigid.map(|rigid| rigid.unconstrained),
            weights: rigid.map_or([S::ZERO; 2], |rigid| rigid.weights),
        })
    }

    /// The acceleration of a body's centre while its node's own coordinates have none.
    pub fn drift(&self, body: u32) -> Motion<S> {
        match self.node_of(body) {
            None => Motion::ZERO,
            Some((Node { rigid: Some(rigid), .. }, _)) => Motion { angular: Vec3::ZERO, linear: rigid.centripetal },
            Some(_) => {
                let body = &self.state.bodies[body];
                self.state.trees[body.tree].workspace.link_drift(body.link as usize, body.mass.center)
            }
        }
    }

    /// Makes the row apply a wrench about a side's pivot.
    pub fn push_on(&mut self, side: &Side<S>, wrench: Wrench<S>) {
        self.speed += side.velocity.dot(wrench);
        self.acceleration += side.acceleration.map_or(S::ZERO, |acceleration| acceleration.dot(wrench));
        match side.grip {
            Grip::None => {}
            Grip::Rows(span) => self.out.problem.add_term(span, 0, &[coefficients(wrench)]),
            Grip::Body(body) => self.out.articulated.push_on_body(body, wrench.cast()),
        }
    }

    /// Makes the row apply `force` to a degree of freedom.
    pub fn push_on_dof(&mut self, Member { tree, place, .. }: Member<S>, dof: usize, force: S) {
        self.speed += tree.qvel[dof] * force;
        if self.is_alone {
            return self.out.articulated.push_on_dof(dof, force.to_f64());
        }
        let Solutions { responses, problem, .. } = &mut *self.out;
        let instance = (&tree.workspace, &self.nodes.factored[place], 8 * self.nodes.all[place].base as usize);
        let span = responses.of_dof(instance, dof, &mut problem.basis);
        problem.add_term(span, 0, &[[force]]);
    }

    #[inline(always)]
    pub fn gains(&self, softness: &Softness, violation: S) -> Gains {
        Gains::new(softness.solref, &softness.solimp, violation.to_f64(), self.least_time)
    }

    /// Adds the row, whose reference acceleration is `−damping · speed − push`. Returns its index.
    pub fn add_row(&mut self, law: Law<S>, compliance: S, damping: S, push: S) -> usize {
        let (index, offset) = (self.row_count(), self.acceleration + damping * self.speed + push);
        if self.is_alone {
            self.out.articulated.add_row(law.cast(), compliance.to_f64(), offset.to_f64());
        } else {
            self.out.problem.add(law, compliance, &[offset]);
        }
        (self.speed, self.acceleration) = (S::ZERO, S::ZERO);
        index
    }

    /// Adds the row, which is `violation` from where it should be and has the inverse inertia `weight`.
    #[inline]
    pub fn add_spring(&mut self, law: Law<S>, gains: Gains, violation: S, weight: S) -> usize {
        let push = S::from_f64(gains.stiffness) * violation;
        self.add_row(law, S::from_f64(gains.give) * weight, S::from_f64(gains.damping), push)
    }

    /// [`Self::add_spring`], for a whole row that applies `sign` to one degree of freedom.
    #[inline(always)]
    pub fn add_dof_spring(
        &mut self,
        member: Member<S>,
        (dof, sign): (usize, S),
        law: Law<S>,
        gains: Gains,
        violation: S,
    ) -> usize {
        let weight = member.tree.weights.dofs[dof];
        if !self.is_alone {
            self.push_on_dof(member, dof, sign);
            return self.add_spring(law, gains, violation, weight);
        }
        let offset = gains.damping * (member.tree.qvel[dof] * sign).to_f64() + gains.stiffness * violation.to_f64();
        let (row, problem) = (self.out.articulated.row_count(), &mut self.out.articulated);
        let key = 3 * dof as u32 + if matches!(law, Law::Bounded(_)) { 0 } else { 1 + u32::from(sign < S::ZERO) };
        problem.add_on_dof(key, (dof, sign.to_f64()), law.cast(), gains.give * weight.to_f64(), offset);
        row
    }

    /// Has a reading gain a row's force times `factor`.
    #[inline(always)]
    pub fn tap(&mut self, reading: Reading, row: usize, factor: S) {
        if self.moment.reports {
            self.out.readings.push((reading, factor));
            self.out.tapped_rows.push(row as u32);
        }
    }

    /// Adds a row for each end of `range` that `position` is beyond or within the margin of. `push` gives the row its
    /// terms, times a sign.
    #[inline]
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
                push(self, sign);
                let row = self.add_spring(Law::Unilateral, self.gains(softness, room - margin), room - margin, weight);
                self.tap(reading, row, sign);
            }
        }
    }
}

/// Multiplies the last readings by the forces of their rows.
#[inline]
fn scale_readings<S: Scalar, T: Scalar>(rows: &[u32], by_row: &[T], readings: &mut [(Reading, S)]) {
    for ((_, force), &row) in readings.iter_mut().rev().zip(rows.iter().rev()) {
        *force *= by_row[row as usize].cast();
    }
}

/// A wrench, as a combination of the rows of a [`Side`].
#[inline(always)]
pub(super) fn coefficients<S>(Wrench { torque, force }: Wrench<S>) -> [S; 6] {
    [torque.x, torque.y, torque.z, force.x, force.y, force.z]
}
