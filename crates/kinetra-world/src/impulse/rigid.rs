//! The rigid bodies of a group, from the start of its step to the end.

use kinetra_math::{Lanes, Motion, Pose, Row, Scalar};

use super::bodies::{Side, SolverBody, Whitened};
use super::group::Pace;
use crate::body::{motion_from, motion_row, pose_from, pose_row};
use crate::range;
use crate::state::State;
use crate::workers::{Workers, ahead};

/// Fewer rows than this are not worth another thread's time, for a pass that only adds them up.
const LEAST_ADDED: usize = 1024;

/// By row. Row 0 stands for all that do not move.
#[derive(Default)]
pub(super) struct Rigid<S> {
    pub bodies: Vec<SolverBody<S>>,
    /// Whitened changes since the step began. The articulations' whitened velocities follow, in further rows.
    pub velocities: Vec<Row<S>>,
    /// Those at the start of the substep.
    earlier: Vec<Row<S>>,
    /// Their integral over the substeps so far.
    pub displacements: Vec<Row<S>>,
}

/// A body at the end of the step.
#[derive(Clone, Copy, Default)]
pub(super) struct Moved<S> {
    pose: Row<S>,
    velocity: Row<S>,
}

impl<S: Scalar> Moved<S> {
    /// Its pose and velocity, if a world can go on from them.
    #[inline]
    pub fn checked(&self) -> Option<(Pose<S>, Motion<S>)> {
        let (pose, velocity) = (pose_from(self.pose), motion_from(self.velocity));
        (range::holds_pose(pose) && range::holds_velocity(velocity)).then_some((pose, velocity))
    }
}

impl<S: Scalar> Rigid<S> {
    /// The first substep's gravity and forces are in the velocities afterwards.
    pub fn start(&mut self, state: &State<S>, bodies: &[u32], pace: &Pace<S>) {
        let rows = bodies.len() + 1;
        self.earlier.resize(rows, [S::ZERO; 8]);
        self.displacements.resize(rows, [S::ZERO; 8]);
        pace.workers.split_both(
            &mut self.earlier,
            &mut self.displacements,
            LEAST_ADDED,
            &|_, earlier, displacements| {
                earlier.fill([S::ZERO; 8]);
                displacements.fill([S::ZERO; 8]);
            },
        );
        self.bodies.resize(rows, SolverBody::IMMOVABLE);
        self.velocities.resize(rows, [S::ZERO; 8]);
        pace.workers.split_both(&mut self.bodies[1..], &mut self.velocities[1..], 256, &|first, rows, velocities| {
            let bodies = ahead(&bodies[first..][..rows.len()], |body| state.bodies[body].prefetch());
            for (body, (row, velocity)) in bodies.zip(rows.iter_mut().zip(velocities)) {
                let (body, acceleration) = SolverBody::new(&state.bodies[body], pace.gravity, pace.dt);
                (*row, *velocity) = (body, acceleration.to_columns().map(|rate| rate * pace.substep.length));
            }
        });
    }

    /// Repeats the last substep's change of velocity: that is gravity, and the warm start of every constraint.
    pub fn warm_start(&mut self, workers: Workers) {
        let rows = self.earlier.len();
        workers.split_both(&mut self.velocities[..rows], &mut self.earlier, LEAST_ADDED, &|_, now, earlier| {
            for (now, earlier) in now.as_flattened_mut().iter_mut().zip(earlier.as_flattened_mut()) {
                let change = *now - std::mem::replace(earlier, *now);
                *now += change;
            }
        });
    }

    pub fn advance(&mut self, workers: Workers, substep: S) {
        workers.split(&mut self.displacements, LEAST_ADDED, &|first, displacements| {
            let velocities = self.velocities[first..].as_flattened();
            for (displacement, &velocity) in displacements.as_flattened_mut().iter_mut().zip(velocities) {
                *displacement += velocity * substep;
            }
        });
    }

    /// Writes where each of `bodies` ends the step.
    pub fn move_bodies<L: Lanes<Scalar = S>>(
        &self,
        zero: L,
        pace: &Pace<S>,
        state: &State<S>,
        bodies: &[u32],
        out: &mut [Moved<S>],
    ) {
        pace.workers.split(out, 256, &|first, out| {
            zero.vectorized(
                #[inline(always)]
                || {
                    for (first, out) in (first..).step_by(L::LANES).zip(out.chunks_mut(L::LANES)) {
                        for &coming in bodies[first + out.len()..].iter().take(L::LANES) {
                            state.bodies[coming].prefetch_motion();
                        }
                        self.move_lanes(zero, pace.dt, state, bodies, first, out);
                    }
                },
            );
        });
    }

    #[inline(always)]
    fn move_lanes<L: Lanes<Scalar = S>>(
        &self,
        zero: L,
        dt: S,
        state: &State<S>,
        bodies: &[u32],
        first: usize,
        out: &mut [Moved<S>],
    ) {
        let last = first + out.len() - 1;
        macro_rules! gather {
            (|$index:ident| $row:expr) => {
                zero.gather(
                    #[inline(always)]
                    |lane| {
                        let $index = (first + lane).min(last);
                        $row
                    },
                )
            };
        }
        let side = Side::from_columns(
            gather!(|index| state.bodies[bodies[index]].pose_row()),
            gather!(|index| state.bodies[bodies[index]].velocity_row()),
            gather!(|index| self.bodies[index + 1].0[0]),
            gather!(|index| self.bodies[index + 1].0[1]),
        );
        let travel =
            side.travel(zero.splat(dt), Whitened::from_columns(gather!(|index| self.displacements[index + 1])));
        let change = side.whitening.motion(Whitened::from_columns(gather!(|index| self.velocities[index + 1])));
        // Adding zero clears the sign that other lanes' rows may leave on a zero.
        let none = motion_from([zero; 8]);
        L::scatter(
            pose_row(side.pose_after(travel + none)),
            #[inline(always)]
            |lane, row| out.get_mut(lane).into_iter().for_each(|out| out.pose = row),
        );
        L::scatter(
            motion_row(side.velocity + change + none),
            #[inline(always)]
            |lane, row| out.get_mut(lane).into_iter().for_each(|out| out.velocity = row),
        );
    }
}
