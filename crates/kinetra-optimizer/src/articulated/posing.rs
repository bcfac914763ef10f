//! From a tree's state to its [`Linkage`]: the joints' axes, and each body's inertia and bias.

use std::ops::Range;

use kinetra_dynamics::JointKind;
use kinetra_dynamics::internal::{BodyInertia, Posed};
use kinetra_math::{Chunk, Kernel, Lanes, Mat3, Motion, RigidInertia, Row, Scalar, Sym3, Vec3, Wrench};

use super::linkage::{Body, Linkage, WORLD, six};

/// A pivot must be at least these shares of the inertia and of the constraints' stiffness that are beyond its joint.
const LEAST_OF_INERTIA: f64 = 1e-11;
const LEAST_OF_STIFFNESS: f64 = 1e-9;

/// An articulation's state, and what acts on it beside its constraints.
#[derive(Clone, Copy)]
pub struct Loads<'a, S> {
    /// As it was when the problem began.
    pub posed: Posed<'a, S>,
    /// By body.
    pub inertias: &'a [BodyInertia<S>],
    /// The acceleration of free fall (m/s²).
    pub gravity: Vec3<S>,
    /// By degree of freedom, as the other lists of numbers are.
    pub armature: &'a [S],
    /// The velocity.
    pub qvel: &'a [S],
    /// All but the bias and the constraints'.
    pub forces: &'a [S],
    /// The acceleration to start from. If it is empty, that is zero.
    pub guess: &'a [S],
    /// The last solve's [`zones`](super::ArticulatedProblem::zones), or nothing.
    pub zones: &'a [u32],
    /// Inertia to add for an implicit step: the step times the damping. It may be empty.
    pub implicit: &'a [S],
}

impl Linkage {
    /// Takes the axes. The common origin is that of the first body with a mass.
    #[inline(always)]
    pub fn pose<S: Scalar>(&mut self, posed: Posed<S>) {
        let count = self.segments.len();
        let (segments, bodies, freedoms) = (&self.segments[..], &mut self.bodies[..count], &mut self.freedoms[..]);
        let (poses, arms) = (&posed.poses[..count], &posed.arms[..count]);

        let (mut index, mut offset) = (self.massive.first().copied().unwrap_or(WORLD), Vec3::ZERO);
        while index != WORLD {
            (offset, index) = (offset - arms[index].cast(), segments[index].parent);
        }
        bodies[WORLD] = Body { offset, ..Body::default() };
        for (index, segment) in (1..count).zip(&segments[1..]) {
            let (offset, first) = (bodies[segment.parent].offset + arms[index].cast(), segment.first_dof);
            bodies[index] = Body { offset, ..Body::default() };
            let Mat3 { x, y, z } = &poses[index].rotation;
            match segment.kind {
                JointKind::Hinge => freedoms[first].axis = six(z.cast(), offset.cross(z.cast())),
                JointKind::Slide => freedoms[first].axis = six(Vec3::ZERO, z.cast()),
                _ => {
                    let own = &mut freedoms[first..segment.end_dof];
                    let (shifts, turns) = own.split_at_mut(own.len() - 3);
                    for (freedom, axis) in shifts.iter_mut().zip([Vec3::X, Vec3::Y, Vec3::Z]) {
                        freedom.axis = six(Vec3::ZERO, axis);
                    }
                    for (freedom, axis) in turns.iter_mut().zip([x, y, z]) {
                        freedom.axis = six(axis.cast(), offset.cross(axis.cast()));
                    }
                }
            }
        }
    }
}

/// Gives a posed linkage the loads that are left over at the guess, and any guess as its rates and motions.
pub(super) struct Load<'a, S> {
    pub linkage: &'a mut Linkage,
    /// Scratch: by body, the acceleration of its origin at the guess.
    pub accelerations: &'a mut Vec<Motion<f64>>,
    pub loads: &'a Loads<'a, S>,
    /// In place of theirs.
    pub guess: &'a [S],
}

impl<S: Scalar> Kernel<f64> for Load<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = f64>>(mut self, zero: L) {
        self.take_joint_loads();
        self.find_accelerations();
        // One body is quicker without lanes.
        let count = self.linkage.massive.len();
        let in_lanes = if L::LANES > 1 && count % L::LANES == 1 { count - 1 } else { count };
        self.find_matrices(0..in_lanes, zero);
        if const { L::LANES > 1 } {
            self.find_matrices(in_lanes..count, 0.0);
        }
        self.bound_pivots();
    }
}

#[inline(always)]
fn row<S: Scalar, T: Scalar>(a: Vec3<S>, b: Vec3<T>, c: T, d: T) -> Row<f64> {
    [a.x.to_f64(), a.y.to_f64(), a.z.to_f64(), b.x.to_f64(), b.y.to_f64(), b.z.to_f64(), c.to_f64(), d.to_f64()]
}

#[inline(always)]
fn parts<L: Copy>([a, b, c, d, e, f, g, h]: Row<L>) -> (Vec3<L>, Vec3<L>, L, L) {
    (Vec3::new(a, b, c), Vec3::new(d, e, f), g, h)
}

impl<S: Scalar> Load<'_, S> {
    #[inline(always)]
    fn take_joint_loads(&mut self) {
        let (Linkage { diagonal, forces, rates, .. }, loads) = (&mut *self.linkage, self.loads);
        // A solve that failed may have left anything in the padding.
        for padded in [&mut *forces, &mut *rates] {
            padded.last_chunk_mut().into_iter().for_each(|last| *last = [0.0; 8]);
        }
        for ((diagonal, force), (armature, given)) in
            diagonal.iter_mut().zip(&mut *forces).zip(loads.armature.iter().zip(loads.forces))
        {
            (*diagonal, *force) = (armature.to_f64(), given.to_f64());
        }
        for ((force, rate), (armature, guess)) in forces.iter_mut().zip(rates).zip(diagonal.iter().zip(self.guess)) {
            (*rate, *force) = (guess.to_f64(), *force - armature * guess.to_f64());
        }
        self.linkage.share = 1.0;
    }

    #[inline(always)]
    fn find_accelerations(&mut self) {
        let (Linkage { segments, bodies, motions, freedoms, rates, .. }, loads) = (&mut *self.linkage, self.loads);
        let count = segments.len();
        self.accelerations.resize(count, Motion::ZERO);
        let (arms, velocities) = (&loads.posed.arms[..count], &loads.posed.velocities[..count]);
        let (motions, drifts, rates) =
            (&mut motions[..count], &mut self.accelerations[..count], &rates[..freedoms.len()]);
        // Gravity enters as an upward acceleration of the world.
        drifts[WORLD] = Motion { angular: Vec3::ZERO, linear: -loads.gravity.cast() };
        for (index, segment) in (1..count).zip(&segments[1..]) {
            let mut drift = drifts[segment.parent];
            if segment.parent != WORLD {
                let (carrier, arm): (Vec3<f64>, _) = (velocities[segment.parent].angular.cast(), arms[index].cast());
                if segment.is_offset {
                    drift.linear += drift.angular.cross(arm) + carrier.cross(carrier.cross(arm));
                }
                if segment.kind == JointKind::Slide {
                    let speed = loads.posed.poses[index].rotation.z * loads.qvel[segment.first_dof];
                    drift.linear += carrier.cross((speed + speed).cast());
                } else {
                    drift.angular += carrier.cross(velocities[index].angular.cast());
                }
            }
            drifts[index] = drift;
        }
        if self.guess.is_empty() {
            return;
        }
        for ((index, segment), body) in (1..count).zip(&segments[1..]).zip(&bodies[1..]) {
            let mut motion = motions[segment.parent].0;
            for dof in segment.first_dof..segment.end_dof {
                motion.iter_mut().zip(&freedoms[dof].axis.0).for_each(|(sum, entry)| *sum += entry * rates[dof]);
            }
            let (angular, linear, ..) = parts(motion);
            motions[index] = Chunk(motion);
            drifts[index] += Motion { angular, linear }.at(body.offset);
        }
    }

    /// For some of the bodies that have links. Each lane takes another.
    #[inline(always)]
    fn find_matrices<L: Lanes<Scalar = f64>>(&mut self, which: Range<usize>, zero: L) {
        let (Linkage { bodies, rigid, massive, .. }, Loads { posed, inertias, .. }) = (&mut *self.linkage, self.loads);
        let count = rigid.len();
        let (poses, velocities, inertias) = (&posed.poses[..count], &posed.velocities[..count], &inertias[..count]);
        let (bodies, drifts, rigid) = (&bodies[..count], &self.accelerations[..count], &mut rigid[..count]);
        for group in massive[which].chunks(L::LANES) {
            // Spare lanes repeat the last body.
            let mut indices = [0; 8];
            for (lane, index) in indices.iter_mut().enumerate().take(L::LANES) {
                *index = group[lane.min(group.len() - 1)];
                assert!(*index < count);
            }
            macro_rules! gather {
                (|$index:ident| $row:expr) => {
                    parts(zero.gather(
                        #[inline(always)]
                        |lane| {
                            let $index = indices[lane];
                            $row
                        },
                    ))
                };
            }
            let (x, y, zx, zy) = gather!(|it| {
                let Mat3 { x, y, z } = poses[it].rotation;
                row(x, y, z.x, z.y)
            });
            let (offset, spin, zz, mass) = gather!(|it| {
                row(bodies[it].offset, velocities[it].angular, poses[it].rotation.z.z, inertias[it].rigid().mass)
            });
            let (diagonal, others, hx, hy) = gather!(|it| {
                let RigidInertia { moment, rotational: Sym3 { xx, yy, zz, xy, xz, yz }, .. } = *inertias[it].rigid();
                row(Vec3::new(xx, yy, zz), Vec3::new(xy, xz, yz), moment.x, moment.y)
            });
            let (angular, linear, hz, _) =
                gather!(|it| row(drifts[it].angular, drifts[it].linear, inertias[it].rigid().moment.z.to_f64(), 0.0));

            let (rotation, Vec3 { x: xy, y: xz, z: yz }) = (Mat3 { x, y, z: Vec3::new(zx, zy, zz) }, others);
            let rotational = Sym3 { xy, xz, yz, ..Sym3::from_diagonal(diagonal) }.rotated(rotation);
            let inertia = RigidInertia { mass, moment: rotation * Vec3::new(hx, hy, hz), rotational };
            let turning =
                Wrench { torque: spin.cross(rotational * spin), force: spin.cross(spin.cross(inertia.moment)) };
            let Wrench { torque, force } = (inertia * Motion { angular, linear } + turning).at(-offset);
            let RigidInertia { moment: h, rotational: Sym3 { xx, yy, zz, xy, xz, yz }, .. } =
                inertia.translated(offset);
            macro_rules! scatter {
                ($($row:literal: [$($entry:expr),*])*) => {$(
                    L::scatter([$($entry,)* zero], #[inline(always)] |lane, row| rigid[indices[lane]][$row] = Chunk(row));
                )*};
            }
            scatter! {
                0: [xx, xy, xz, zero, -h.z, h.y, torque.x]
                1: [xy, yy, yz, h.z, zero, -h.x, torque.y]
                2: [xz, yz, zz, -h.y, h.x, zero, torque.z]
                3: [zero, h.z, -h.y, mass, zero, zero, force.x]
                4: [-h.z, zero, h.x, zero, mass, zero, force.y]
                5: [h.y, -h.x, zero, zero, zero, mass, force.z]
            }
        }
    }

    #[inline(always)]
    fn bound_pivots(&mut self) {
        let Linkage { segments, bodies, rigid, .. } = &mut *self.linkage;
        let (bodies, rigid) = (&mut bodies[..segments.len()], &rigid[..segments.len()]);
        for (index, segment) in (1..segments.len()).zip(&segments[1..]).rev() {
            let (mut sum, rows) = (bodies[index].stiffness, &rigid[index]);
            if segment.has_links {
                let size = (rows[0].0[0] + rows[1].0[1]) + (rows[2].0[2] + rows[3].0[3]);
                sum += size * (LEAST_OF_INERTIA / LEAST_OF_STIFFNESS);
            }
            bodies[segment.parent].stiffness += sum;
            bodies[index].least_pivot = sum * LEAST_OF_STIFFNESS;
        }
    }
}
