//! The bodies on the two sides of a batch's edges, as lanes.

use kinetra_math::{Lanes, MAX_LANES, Motion, Pose, Row, Scalar, prefetch};

use super::batches::Members;
use super::bodies::{Side, SolverBody, Whitened};
use super::schedule::Edge;
use crate::body::{motion_row, pose_row};
use crate::state::State;

/// Hints that [`gather_sides`] is about to read an edge's.
#[inline(always)]
pub(super) fn prefetch_sides<S: Scalar>(state: &State<S>, bodies: &[SolverBody<S>], edge: &Edge) {
    for side in 0..2 {
        if let Some(body) = state.bodies.get(edge.bodies[side]) {
            body.prefetch_motion();
        }
        prefetch(&bodies[edge.rows[side] as usize]);
    }
}

/// Lanes past the last edge repeat it, but with bodies that do not move.
#[inline(always)]
pub(super) fn gather_sides<L: Lanes>(
    zero: L,
    state: &State<L::Scalar>,
    bodies: &[SolverBody<L::Scalar>],
    members: &Members,
    edges: &[Edge],
) -> [Side<L>; 2] {
    [gather_side(zero, state, bodies, members, edges, 0), gather_side(zero, state, bodies, members, edges, 1)]
}

#[inline(always)]
fn gather_side<L: Lanes>(
    zero: L,
    state: &State<L::Scalar>,
    bodies: &[SolverBody<L::Scalar>],
    members: &Members,
    edges: &[Edge],
    side: usize,
) -> Side<L> {
    let world = (Pose::IDENTITY, Motion::ZERO);
    let mut motions = [(&world.0, &world.1); MAX_LANES];
    for (lane, motion) in motions[..L::LANES].iter_mut().enumerate() {
        if let Some(body) = state.bodies.get(edges[lane.min(edges.len() - 1)].bodies[side]) {
            *motion = (&body.pose, &body.velocity);
        }
    }
    Side::from_columns(
        zero.gather(
            #[inline(always)]
            |lane| pose_row(*motions[lane].0),
        ),
        zero.gather(
            #[inline(always)]
            |lane| motion_row(*motions[lane].1),
        ),
        members.gather(
            zero,
            side,
            bodies,
            #[inline(always)]
            |body| body.0[0],
        ),
        members.gather(
            zero,
            side,
            bodies,
            #[inline(always)]
            |body| body.0[1],
        ),
    )
}

/// The displacements so far.
#[inline(always)]
pub(super) fn gather_displacements<L: Lanes>(zero: L, members: &Members, table: &[Row<L::Scalar>]) -> [Whitened<L>; 2] {
    [
        Whitened::from_columns(members.gather(
            zero,
            0,
            table,
            #[inline(always)]
            |row| *row,
        )),
        Whitened::from_columns(members.gather(
            zero,
            1,
            table,
            #[inline(always)]
            |row| *row,
        )),
    ]
}
