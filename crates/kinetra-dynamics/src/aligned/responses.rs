//! The whitened rows of unit forces on bodies and on degrees of freedom.
//!
//! By symmetry, a force's row lists how far each unit of whitened acceleration moves the place where it acts. So one
//! outward pass, with another of those units in each lane, gives the rows of all that it visits.

use kinetra_math::{Chunk, InstructionSet, Kernel, Lanes, Mat3, Motion, Span, SparseVectors, Vec3};

use super::Factored;
use super::axes::{column, for_each_axis, unit};
use super::inward::Pivot;
use crate::algorithms::joint::Components;
use crate::internal::Workspace;
use crate::tree::WORLD;
use crate::{DynamicsScalar, JointKind};

/// Finds rows when they are first asked for. Each instance has its place in one long vector, from a whole chunk on.
///
/// A model must list parents before their children, as those of scenes do.
#[derive(Clone, Debug, Default)]
pub struct Responses {
    /// By place of a body's first degree of freedom: its six rows. Those of its degrees of freedom follow them.
    spans: Vec<Span>,
    /// The bodies that are yet to be found, outermost first.
    path: Vec<u32>,
    set: InstructionSet,
}

pub(super) struct Request<'a, S> {
    responses: &'a mut Responses,
    workspace: &'a Workspace<S>,
    factored: &'a Factored<S>,
    base: usize,
    body: usize,
    basis: &'a mut SparseVectors<S>,
}

/// An instance that has been through [`accelerate_freely`](super::accelerate_freely), and where it begins.
type Instance<'a, S> = (&'a Workspace<S>, &'a Factored<S>, usize);

impl Responses {
    /// Forgets all rows, for a vector of this many chunks.
    pub fn clear(&mut self, chunks: usize, set: InstructionSet) {
        self.spans.clear();
        self.spans.resize(8 * chunks, Span::default());
        self.set = set;
    }

    /// The rows of a unit torque about each of the world's axes, and then of a unit force along each, on a link that
    /// moves. The forces act at [`Workspace::link_pivot`].
    #[inline]
    pub fn of_link<S: DynamicsScalar>(
        &mut self,
        instance: Instance<S>,
        link: usize,
        basis: &mut SparseVectors<S>,
    ) -> Span {
        self.of_body(instance, instance.0.model.0.tree.links[link].body, basis)
    }

    /// The row of a unit force on a degree of freedom.
    #[inline]
    pub fn of_dof<S: DynamicsScalar>(
        &mut self,
        instance: Instance<S>,
        dof: usize,
        basis: &mut SparseVectors<S>,
    ) -> Span {
        let tree = &instance.0.model.0.tree;
        let span = self.of_body(instance, tree.dof_bodies[dof], basis);
        let before = 6 + (dof - tree.bodies[tree.dof_bodies[dof]].first_dof) as u32;
        Span { first_value: span.first_value + before * span.length, ..span }
    }

    #[inline]
    fn of_body<S: DynamicsScalar>(&mut self, instance: Instance<S>, body: usize, basis: &mut SparseVectors<S>) -> Span {
        let (workspace, factored, base) = instance;
        let place = base + workspace.model.0.tree.bodies[body].first_dof;
        if self.spans[place].length == 0 {
            let set = self.set;
            (S::kernels().aligned.respond)(Request { responses: self, workspace, factored, base, body, basis }, set);
        }
        self.spans[place]
    }
}

pub(super) fn respond<S: DynamicsScalar>(request: Request<S>, set: InstructionSet) {
    S::dispatch(set, request);
}

impl<S: DynamicsScalar> Kernel<S> for Request<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        if const { L::LANES > 8 } {
            return S::dispatch_chunks(self.responses.set, self);
        }
        let Self { responses: Responses { spans, path, .. }, workspace, factored, base, body: mut index, basis } = self;
        let (bodies, spans) = (&workspace.model.0.tree.bodies, &mut spans[base..]);
        while index != WORLD && spans[bodies[index].first_dof].length == 0 {
            path.push(index as u32);
            index = bodies[index].parent;
        }
        let found = if index == WORLD { Span::default() } else { spans[bodies[index].first_dof] };

        // The places of the outermost body begin with those of each of its ancestors.
        let (first_place, start) = (basis.places.len(), found.first_place as usize);
        (start..start + found.length as usize).for_each(|place| basis.places.push(basis.places[place]));
        let mut next = basis.places[first_place..].last().map_or(0, |last| last + 1);
        let mut span = Span { first_place: first_place as u32, length: found.length, first_value: basis.value_count() };
        for body in path.iter().rev().map(|&index| &bodies[index as usize]) {
            let (first, count) = (base + body.first_dof, body.kind.dof_count());
            next = next.max(first as u32 / 8);
            while next <= (first + count - 1) as u32 / 8 {
                basis.places.push(next);
                (next, span.length) = (next + 1, span.length + 1);
            }
            spans[body.first_dof] = span;
            span.first_value += (6 + count as u32) * span.length;
        }
        let (first_value, end) = (basis.value_count() as usize, span.first_value);
        let (places, values) = basis.reserve(Span { first_value: end, ..span }, 0);
        let (earlier, mut rest) = values.split_at_mut(first_value);
        let mut inherited = &earlier[found.first_value as usize..].as_chunks::<6>().0[..found.length as usize];

        let mut units = [S::ZERO; 16];
        units[8] = S::ONE;
        while let Some(index) = path.pop() {
            let (body, index) = (&bodies[index as usize], index as usize);
            let (length, count) = (spans[body.first_dof].length as usize, body.kind.dof_count());
            let (motions, others) = rest.split_at_mut(6 * length);
            let (rates, others) = others.split_at_mut(count * length);
            let (motions, mut arm) = (motions.as_chunks_mut::<6>().0, body.is_offset().then(|| &workspace.arms[index]));
            let mut rates = rates.chunks_exact_mut(length);
            let mut from = Some(inherited);
            let mut pass = Pass { places: &places[..length], motions, units: &units };
            macro_rules! respond {
                ($dof:ident, $axis:ident, $turns:literal) => {{
                    let step = Step { place: base + $dof, arm: arm.take(), axis: $axis, pivot: &factored.pivots[$dof] };
                    pass.run::<L, $turns>(&step, from.take(), rates.next().unwrap_or_default(), zero);
                }};
            }
            for_each_axis!(body, workspace.poses[index].rotation, |dof, axis|
                turn { respond!(dof, axis, true) } shift { respond!(dof, axis, false) });
            (inherited, rest) = (pass.motions, others);
        }
    }
}

/// One degree of freedom.
struct Step<'a, S> {
    /// In the long vector.
    place: usize,
    /// From the last one's origin to its own, unless they are the same.
    arm: Option<&'a Vec3<S>>,
    axis: Vec3<S>,
    pivot: &'a Pivot<S>,
}

/// A body's rows, while they go through its degrees of freedom.
struct Pass<'a, 'u, S> {
    places: &'a [u32],
    motions: &'a mut [[Chunk<S>; 6]],
    /// Zeros, but for a one at index 8. Each window of eight is a unit vector, and the first is zero.
    units: &'u [S; 16],
}

impl<S: DynamicsScalar> Pass<'_, '_, S> {
    /// Starts from the parent's rows if they are given, and else from its own. A chunk is taken in parts that fill one
    /// register, since six whole ones would not fit.
    #[inline(always)]
    fn run<L: Lanes<Scalar = S>, const TURNS: bool>(
        &mut self,
        step: &Step<S>,
        from: Option<&[[Chunk<S>; 6]]>,
        rates: &mut [Chunk<S>],
        zero: L,
    ) {
        for (chunk, ((rows, rate), &place)) in self.motions.iter_mut().zip(rates).zip(self.places).enumerate() {
            let own = if step.place / 8 == place as usize { 8 - step.place % 8 } else { 0 };
            let source = from.map(|from| from.get(chunk));
            for first in (0..8).step_by(L::LANES.min(8)) {
                let part = first..first + L::LANES.min(8);
                let mut motion = Motion::ZERO.broadcast(zero);
                if let Some([a, b, c, d, e, f]) = source.unwrap_or(Some(rows)) {
                    macro_rules! load {
                        ($($row:ident)*) => { Vec3::new($(zero.load(&$row.0[part.clone()])),*) };
                    }
                    motion = Motion { angular: load!(a b c), linear: load!(d e f) };
                    if let Some(arm) = step.arm {
                        motion = motion.at(arm.broadcast(zero));
                    }
                }
                let unit = zero.load(&self.units[own + first..][..part.len()]);
                let own = unit * zero.splat(step.pivot.scale) - motion.dot(step.pivot.gain.broadcast(zero));
                *if TURNS { &mut motion.angular } else { &mut motion.linear } += step.axis.broadcast(zero) * own;
                rate.0[part.clone()].copy_from_slice(own.as_slice());
                for (row, value) in rows.iter_mut().zip(motion.components()) {
                    row.0[part.clone()].copy_from_slice(value.as_slice());
                }
            }
        }
    }
}
