//! The whitened rows of unit forces on bodies and on degrees of freedom.
//!
//! By symmetry, a force's row lists how far each unit of whitened acceleration moves the place where it acts. So one
//! outward pass, with another of those units in each lane, gives the rows of all that it visits.

use kinetra_math::{Chunk, InstructionSet, Kernel, Lanes, Mat3, Motion, Span, SparseVectors, Vec3};

use super::Factored;
use super::axes::{column, for_each_axis, unit};
use crate::algorithms::joint::Components;
use crate::internal::Workspace;
use crate::tree::WORLD;
use crate::{DynamicsScalar, JointKind};

/// Finds rows when they are first asked for. Each instance has its place in one long vector, from a whole chunk on.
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
    S::dispatch_chunks(set, request);
}

impl<S: DynamicsScalar> Kernel<S> for Request<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        let Self { responses: Responses { spans, path, .. }, workspace, factored, base, body: mut index, basis } = self;
        let (bodies, spans) = (&workspace.model.0.tree.bodies, &mut spans[base..]);
        while index != WORLD && spans[bodies[index].first_dof].length == 0 {
            path.push(index as u32);
            index = bodies[index].parent;
        }
        let mut parent = if index == WORLD { Span::default() } else { spans[bodies[index].first_dof] };
        let still = [Chunk::ZERO; 6];
        let numbers = Chunk([0, 1, 2, 3, 4, 5, 6, 7].map(S::from_int)).lanes(zero);

        while let Some(index) = path.pop() {
            let (body, index) = (&bodies[index as usize], index as usize);
            let span = widened(parent, base + body.first_dof, body.kind.dof_count(), basis);
            let (length, first) = (span.length as usize, span.first_value as usize);
            let (places, values) = basis.reserve(span, 6 + body.kind.dof_count());
            let (earlier, own) = values.split_at_mut(first);
            let (motions, rates) = own.split_at_mut(6 * length);
            let mut inherited =
                earlier[parent.first_value as usize..].as_chunks::<6>().0.iter().take(parent.length as usize);

            for (chunk, (&place, rows)) in places.iter().zip(motions.as_chunks_mut::<6>().0).enumerate() {
                // The lanes of a unit acceleration of the body's first degree of freedom, and of those after it.
                let lanes = numbers - zero.splat(S::from_int((base + body.first_dof) as i32 - 8 * place as i32));
                let [a, b, c, d, e, f] = inherited.next().unwrap_or(&still);
                let angular = Vec3::new(a.lanes(zero), b.lanes(zero), c.lanes(zero));
                let mut motion = Motion { angular, linear: Vec3::new(d.lanes(zero), e.lanes(zero), f.lanes(zero)) };
                if body.is_offset() {
                    motion = motion.at(workspace.arms[index].broadcast(zero));
                }
                macro_rules! respond {
                    ($dof:ident, $part:ident += $axis:ident) => {{
                        let (pivot, k) = (&factored.pivots[$dof], $dof - body.first_dof);
                        let is_own = (lanes - zero.splat(S::from_int(k as i32))).abs().less(zero.splat(S::HALF));
                        let rate =
                            L::select(is_own, zero.splat(pivot.scale), zero) - motion.dot(pivot.gain.broadcast(zero));
                        rates[k * length + chunk] = Chunk::of(rate);
                        motion.$part += $axis.broadcast(zero) * rate;
                        let [a, b, c, d, e, f] = motion.components();
                        *rows = [Chunk::of(a), Chunk::of(b), Chunk::of(c), Chunk::of(d), Chunk::of(e), Chunk::of(f)];
                    }};
                }
                for_each_axis!(body, workspace.poses[index].rotation, |dof, axis|
                    turn { respond!(dof, angular += axis) } shift { respond!(dof, linear += axis) });
            }
            (spans[body.first_dof], parent) = (span, span);
        }
    }
}

/// A span for new values, with the places of `parent` and those of `count` later entries.
#[inline(always)]
fn widened<S>(parent: Span, first: usize, count: usize, basis: &mut SparseVectors<S>) -> Span {
    let (low, high) = ((first / 8) as u32, ((first + count - 1) / 8) as u32);
    let next = basis.places(parent).last().map_or(low, |&last| low.max(last + 1));
    let mut span = Span { first_value: basis.value_count(), ..parent };
    if next <= high {
        let (start, places) = (parent.first_place as usize, &mut basis.places);
        if start + parent.length as usize != places.len() {
            span.first_place = places.len() as u32;
            places.extend_from_within(start..start + parent.length as usize);
        }
        places.extend(next..=high);
        span.length += high + 1 - next;
    }
    span
}
