//! The pass from the leaves to the root, which factors the mass matrix and whitens forces.

use kinetra_math::{ArticulatedInertia, Mat3, Real, RigidInertia, Sym3, Vec3, Wrench};

use super::axes::{Frames, column};
use crate::JointKind;
use crate::algorithms::aba::plus_rigid;
use crate::tree::{BodyInertia, Tree, WORLD};

/// The elimination of one degree of freedom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot<R> {
    /// `U / D`: the wrench that the parent takes for each unit of joint force.
    pub gain: Wrench<R>,
    /// `1 / √D`.
    pub scale: R,
}

/// A body with its descendants: an acceleration `a`, beyond that of the velocity alone, takes `inertia a + bias`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Articulated<R> {
    pub inertia: ArticulatedInertia<R>,
    pub bias: Wrench<R>,
}

/// What [`factor`] works for. It takes numbers of type `T`, and works in `R`.
pub(super) trait Client<T: Real, R: Real> {
    fn lift(&self, value: T) -> R;
    fn armature(&self, dof: usize) -> R;
    /// Takes a pivot, and `u / √D`.
    fn take(&mut self, dof: usize, pivot: Pivot<R>, whitened: R);

    #[inline(always)]
    fn lift_vector(&self, Vec3 { x, y, z }: Vec3<T>) -> Vec3<R> {
        Vec3::new(self.lift(x), self.lift(y), self.lift(z))
    }
}

/// What the bodies are like, in the world's axes.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a, T> {
    pub frames: Frames<'a, T>,
    /// Only what is negligible counts.
    pub own: &'a [BodyInertia<T>],
    pub inertias: &'a [RigidInertia<T>],
    /// The wrench that each takes while `qacc` is zero, and the forces on the degrees of freedom; if they are wanted.
    pub loads: Option<(&'a [Wrench<T>], &'a [T])>,
}

/// Returns the lanes in which every `D` is above rounding error. `handed_up` is scratch, by branch.
#[inline(always)]
pub(super) fn factor<T: Real<Scalar = R::Scalar>, R: Real>(
    tree: &Tree<R::Scalar>,
    Bodies { frames: Frames { poses, arms }, own, inertias, loads }: Bodies<T>,
    handed_up: &mut [Articulated<R>],
    client: &mut impl Client<T, R>,
) -> R::Mask {
    let (count, zero) = (tree.bodies.len(), client.lift(arms[WORLD].x).zero());
    let (poses, arms, own, inertias) = (&poses[..count], &arms[..count], &own[..count], &inertias[..count]);
    let (mut regular, none) = (zero.less(zero.one()), Vec3::repeat(zero));
    for (index, body) in tree.moving_bodies().rev() {
        // A body without links has a child. Its branch holds the sum, which is not copied.
        let sum = &mut handed_up[body.branch];
        if body.has_links {
            let RigidInertia { mass, moment, rotational } = inertias[index];
            let [diagonal, others] = [rotational.diagonal(), Vec3::new(rotational.xy, rotational.xz, rotational.yz)];
            let (Vec3 { x: xx, y: yy, z: zz }, Vec3 { x: xy, y: xz, z: yz }) =
                (client.lift_vector(diagonal), client.lift_vector(others));
            let rotational = Sym3 { xx, yy, zz, xy, xz, yz };
            let rigid = RigidInertia { mass: client.lift(mass), moment: client.lift_vector(moment), rotational };
            sum.inertia = if body.is_leaf { rigid.into() } else { plus_rigid(sum.inertia, rigid) };
            if let Some((biases, _)) = loads {
                let Wrench { torque, force } = biases[index];
                let bias = Wrench { torque: client.lift_vector(torque), force: client.lift_vector(force) };
                sum.bias = if body.is_leaf { bias } else { sum.bias + bias };
            }
        }

        macro_rules! eliminate {
            ($dof:expr, $negligible:ident, $along:expr, $hands_up:expr) => {{
                let (dof, (column, along, bias)): (usize, (Wrench<R>, R, R)) = ($dof, $along);
                let inertia = along + client.armature(dof);
                let excess = if let Some((_, forces)) = loads { client.lift(forces[dof]) - bias } else { zero };
                regular = regular & client.lift(own[index].$negligible).less(inertia);
                let inverse = zero.one() / inertia;
                let (gain, scale) = (column * inverse, inverse.sqrt());
                client.take(dof, Pivot { gain, scale }, excess * scale);
                if $hands_up {
                    sum.inertia -= ArticulatedInertia::outer(gain, column);
                    if loads.is_some() {
                        sum.bias += gain * excess;
                    }
                }
            }};
        }
        let (rotation, first, hands_up) = (&poses[index].rotation, body.first_dof, body.parent != WORLD);
        match body.kind {
            JointKind::Hinge => {
                eliminate!(first, negligible_moment, sum.turning(client.lift_vector(rotation.z)), hands_up)
            }
            JointKind::Slide => {
                eliminate!(first, negligible_mass, sum.shifting(client.lift_vector(rotation.z)), hands_up)
            }
            kind => {
                let shifts = if kind == JointKind::Free { 3 } else { 0 };
                for k in (0..3).rev() {
                    let axis = client.lift_vector(column(rotation, k));
                    eliminate!(first + shifts + k, negligible_moment, sum.turning(axis), true);
                }
                // Nothing turns what shifts a free body, so the masses alone count.
                let (mut masses, mut bias) = (sum.inertia.linear.to_matrix(), sum.bias.force);
                for k in (0..shifts).rev() {
                    let (dof, push) = (first + k, column(&masses, k));
                    let inertia = push.to_array()[k] + client.armature(dof);
                    let excess = if let Some((_, forces)) = loads {
                        client.lift(forces[dof]) - bias.to_array()[k]
                    } else {
                        zero
                    };
                    regular = regular & client.lift(own[index].negligible_mass).less(inertia);
                    let (gain, scale) = (push * (zero.one() / inertia), (zero.one() / inertia).sqrt());
                    client.take(dof, Pivot { gain: Wrench { torque: none, force: gain }, scale }, excess * scale);
                    masses -= Mat3::outer(gain, push);
                    bias += gain * excess;
                }
            }
        }

        if hands_up && body.is_offset() {
            let arm = client.lift_vector(arms[index]);
            sum.inertia = sum.inertia.translated(arm);
            if loads.is_some() {
                sum.bias.torque += arm.cross(sum.bias.force);
            }
        }
        if hands_up && body.branch != body.parent_branch {
            let Articulated { inertia, bias } = *sum;
            let parent = &mut handed_up[body.parent_branch];
            parent.inertia += inertia;
            if loads.is_some() {
                parent.bias += bias;
            }
        }
    }
    regular
}

impl<R: Real> Articulated<R> {
    /// For a turn about `axis`: `U`, and the inertia and the bias along it.
    #[inline(always)]
    fn turning(&self, axis: Vec3<R>) -> (Wrench<R>, R, R) {
        let column = Wrench { torque: self.inertia.angular * axis, force: self.inertia.coupling.transpose_mul(axis) };
        (column, column.torque.dot(axis), self.bias.torque.dot(axis))
    }

    /// The same for a shift.
    #[inline(always)]
    fn shifting(&self, axis: Vec3<R>) -> (Wrench<R>, R, R) {
        let column = Wrench { torque: self.inertia.coupling * axis, force: self.inertia.linear * axis };
        (column, column.force.dot(axis), self.bias.force.dot(axis))
    }
}

/// Replaces forces by their whitened form. `handed_up` is scratch, by branch.
#[inline(always)]
pub(super) fn whiten_forces<R: Real>(
    tree: &Tree<R::Scalar>,
    Frames { poses, arms }: Frames<R>,
    pivots: &[Pivot<R>],
    handed_up: &mut [Articulated<R>],
    values: &mut [R],
) {
    let (count, zero) = (tree.bodies.len(), arms[WORLD].x.zero());
    let (poses, arms, pivots) = (&poses[..count], &arms[..count], &pivots[..values.len()]);
    for (index, body) in tree.moving_bodies().rev() {
        let mut bias = if body.is_leaf { Wrench::ZERO.broadcast(zero) } else { handed_up[body.branch].bias };
        macro_rules! whiten {
            ($dof:expr, $along:expr) => {{
                let excess = values[$dof] - $along;
                values[$dof] = excess * pivots[$dof].scale;
                bias += pivots[$dof].gain * excess;
            }};
        }
        let (rotation, first) = (&poses[index].rotation, body.first_dof);
        match body.kind {
            JointKind::Hinge => whiten!(first, bias.torque.dot(rotation.z)),
            JointKind::Slide => whiten!(first, bias.force.dot(rotation.z)),
            kind => {
                let shifts = if kind == JointKind::Free { 3 } else { 0 };
                for k in (0..3).rev() {
                    whiten!(first + shifts + k, bias.torque.dot(column(rotation, k)));
                }
                for k in (0..shifts).rev() {
                    whiten!(first + k, bias.force.to_array()[k]);
                }
            }
        }
        if body.parent != WORLD {
            if body.is_offset() {
                bias.torque += arms[index].cross(bias.force);
            }
            let parent = &mut handed_up[body.parent_branch].bias;
            *parent = if body.branch == body.parent_branch { bias } else { *parent + bias };
        }
    }
}
