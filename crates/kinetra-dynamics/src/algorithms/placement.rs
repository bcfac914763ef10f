//! Where each body is in its parent, at given joint positions.

use kinetra_math::{InstructionSet, Kernel, Lanes, MAX_LANES, Mat3, Motion, Real, Scalar, Transform, Vec3, Wrench};

use super::coordinates::{quaternion_at, unit_quaternion, vector_at};
use super::rotation::{AboutX, AboutZ, Inverse, RightAngleAboutX, Turnable};
use crate::JointKind;
use crate::tree::{GeneralJoint, HingeMount, Tilt, Tree, Turn};

/// The transform between a body and its parent.
pub(crate) trait Placement<R: Real>: Copy {
    /// The body's origin in its parent's frame; `None` if it is known to be zero.
    fn offset(self) -> Option<Vec3<R>>;
    fn to_parent_axes<T: Turnable<R>>(self, in_body: T) -> T;
    fn to_body_axes<T: Turnable<R>>(self, in_parent: T) -> T;

    #[inline(always)]
    fn motion_in_body(self, mut in_parent: Motion<R>) -> Motion<R> {
        if let Some(offset) = self.offset() {
            in_parent = in_parent.at(offset);
        }
        self.to_body_axes(in_parent)
    }

    #[inline(always)]
    fn wrench_in_parent(self, in_body: Wrench<R>) -> Wrench<R> {
        let mut wrench = self.to_parent_axes(in_body);
        if let Some(offset) = self.offset() {
            wrench.torque += offset.cross(wrench.force);
        }
        wrench
    }
}

impl<R: Real> Placement<R> for &Transform<R> {
    #[inline(always)]
    fn offset(self) -> Option<Vec3<R>> {
        Some(self.translation)
    }

    #[inline(always)]
    fn to_parent_axes<T: Turnable<R>>(self, in_body: T) -> T {
        in_body.turned(self.rotation)
    }

    #[inline(always)]
    fn to_body_axes<T: Turnable<R>>(self, in_parent: T) -> T {
        in_parent.turned(Inverse(self.rotation))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct HingePlacement<'a, R: Real> {
    mount: &'a HingeMount<R::Scalar>,
    turn: Turn<R>,
}

impl<R: Real> HingePlacement<'_, R> {
    #[inline(always)]
    fn broadcast(self, turn: Turn<R::Scalar>) -> Turn<R> {
        Turn { sine: self.turn.sine.splat(turn.sine), cosine: self.turn.sine.splat(turn.cosine) }
    }
}

impl<R: Real> Placement<R> for HingePlacement<'_, R> {
    #[inline(always)]
    fn offset(self) -> Option<Vec3<R>> {
        Some(self.mount.offset?.broadcast(self.turn.sine))
    }

    #[inline(always)]
    fn to_parent_axes<T: Turnable<R>>(self, in_body: T) -> T {
        let in_mount = in_body.turned(AboutZ(self.turn));
        let untilted = match self.mount.tilt {
            Tilt::None => in_mount,
            Tilt::RightAngle => in_mount.turned(RightAngleAboutX),
            Tilt::By(turn) => in_mount.turned(AboutX(self.broadcast(turn))),
        };
        match self.mount.heading {
            None => untilted,
            Some(turn) => untilted.turned(AboutZ(self.broadcast(turn))),
        }
    }

    #[inline(always)]
    fn to_body_axes<T: Turnable<R>>(self, in_parent: T) -> T {
        let untilted = match self.mount.heading {
            None => in_parent,
            Some(turn) => in_parent.turned(Inverse(AboutZ(self.broadcast(turn)))),
        };
        let in_mount = match self.mount.tilt {
            Tilt::None => untilted,
            Tilt::RightAngle => untilted.turned(Inverse(RightAngleAboutX)),
            Tilt::By(turn) => untilted.turned(Inverse(AboutX(self.broadcast(turn)))),
        };
        in_mount.turned(Inverse(AboutZ(self.turn)))
    }
}

/// A placement of one state, which moves a different wrench in each lane.
pub(crate) trait SharedPlacement<S> {
    fn wrenches_in_parent<L: Real<Scalar = S>>(self, in_body: Wrench<L>) -> Wrench<L>;
}

impl<S: Scalar> SharedPlacement<S> for &Transform<S> {
    #[inline(always)]
    fn wrenches_in_parent<L: Real<Scalar = S>>(self, in_body: Wrench<L>) -> Wrench<L> {
        (&self.broadcast(in_body.force.x)).wrench_in_parent(in_body)
    }
}

impl<S: Scalar> SharedPlacement<S> for HingePlacement<'_, S> {
    #[inline(always)]
    fn wrenches_in_parent<L: Real<Scalar = S>>(self, in_body: Wrench<L>) -> Wrench<L> {
        let like = in_body.force.x;
        let turn = Turn { sine: like.splat(self.turn.sine), cosine: like.splat(self.turn.cosine) };
        HingePlacement { mount: self.mount, turn }.wrench_in_parent(in_body)
    }
}

/// Evaluates a block with a body's [`Placement`] and joint kind. The block is compiled once for hinges, with
/// their sparse transform and a constant kind, and once for the rest.
macro_rules! with_placement {
    ($placements:expr, $body:expr, |$placement:ident, $kind:pat_param| $block:expr) => {
        match $body.kind {
            $crate::JointKind::Hinge => {
                let ($placement, $kind) = ($placements.hinge($body.slot, &$body.hinge_mount), $crate::JointKind::Hinge);
                $block
            }
            other => {
                let ($placement, $kind) = ($placements.general($body.slot), other);
                $block
            }
        }
    };
}

pub(super) use with_placement;

/// The part of every joint's transform that depends on its position.
#[derive(Clone, Debug)]
pub(crate) struct Placements<R> {
    /// By hinge, padded to whole lanes.
    sines: Vec<R>,
    cosines: Vec<R>,
    general: Vec<Transform<R>>,
}

impl<R: Real> Placements<R> {
    pub fn copy_from(&mut self, Self { sines, cosines, general }: &Self) {
        self.sines.copy_from_slice(sines);
        self.cosines.copy_from_slice(cosines);
        self.general.copy_from_slice(general);
    }

    pub fn new(tree: &Tree<R::Scalar>, zero: R) -> Self {
        let sines = vec![zero; tree.hinges.len().next_multiple_of(MAX_LANES)];
        let general = vec![Transform::IDENTITY.broadcast(zero); tree.general_joints.len()];
        Self { cosines: sines.clone(), sines, general }
    }

    #[inline(always)]
    pub fn hinge<'a>(&self, slot: usize, mount: &'a HingeMount<R::Scalar>) -> HingePlacement<'a, R> {
        HingePlacement { mount, turn: Turn { sine: self.sines[slot], cosine: self.cosines[slot] } }
    }

    #[inline(always)]
    pub fn general(&self, slot: usize) -> &Transform<R> {
        &self.general[slot]
    }

    /// For a state in each lane. Returns the lanes in which no quaternion is zero.
    #[inline(always)]
    pub fn update_lanes(&mut self, tree: &Tree<R::Scalar>, qpos: &[R], zero: R) -> R::Mask {
        for ((hinge, sine), cosine) in tree.hinges.iter().zip(&mut self.sines).zip(&mut self.cosines) {
            (*sine, *cosine) = (qpos[hinge.qpos] + zero.splat(hinge.phase)).sine_cosine();
        }
        self.update_general(tree, qpos, zero)
    }

    #[inline(always)]
    fn update_general(&mut self, tree: &Tree<R::Scalar>, qpos: &[R], zero: R) -> R::Mask {
        let mut valid = zero.less(zero.one());
        for (GeneralJoint { kind, first_qpos, rest }, transform) in tree.general_joints.iter().zip(&mut self.general) {
            let rest = rest.broadcast(zero);
            if *kind == JointKind::Slide {
                *transform = Transform { translation: rest.translation + rest.rotation.z * qpos[*first_qpos], ..rest };
                continue;
            }
            let (unit, nonzero) = unit_quaternion(quaternion_at(qpos, first_qpos + kind.qpos_count() - 4));
            let rotation: Mat3<R> = unit.to_matrix();
            valid = valid & nonzero;
            *transform = match kind {
                JointKind::Free => Transform { rotation, translation: vector_at(qpos, *first_qpos) },
                _ => Transform { rotation: rest.rotation * rotation, ..rest },
            };
        }
        valid
    }
}

impl<S: Scalar> Placements<S> {
    /// Takes one lane of `all`.
    #[inline(always)]
    pub fn copy_lane<L: Lanes<Scalar = S>>(&mut self, all: &Placements<L>, tree: &Tree<S>, lane: usize) {
        let (lane, count) = (lane % L::LANES, tree.hinges.len());
        for (own, all) in [(&mut self.sines, &all.sines), (&mut self.cosines, &all.cosines)] {
            own.iter_mut().zip(&all[..count]).for_each(|(own, all)| *own = all.as_slice()[lane]);
        }
        let vector = |all: &Vec3<L>| Vec3::new(all.x.as_slice()[lane], all.y.as_slice()[lane], all.z.as_slice()[lane]);
        for (own, Transform { rotation: Mat3 { x, y, z }, translation }) in self.general.iter_mut().zip(&all.general) {
            let rotation = Mat3::from_columns(vector(x), vector(y), vector(z));
            *own = Transform { rotation, translation: vector(translation) };
        }
    }

    /// For one state, whose hinges share the lanes. The bits are those of [`Self::update_lanes`].
    pub fn update(&mut self, tree: &Tree<S>, qpos: &[S], instruction_set: InstructionSet) {
        for (hinge, angle) in tree.hinges.iter().zip(&mut self.sines) {
            *angle = qpos[hinge.qpos] + hinge.phase;
        }
        self.update_general(tree, qpos, S::ZERO);
        S::dispatch(instruction_set, SinesAndCosines { placements: self, count: tree.hinges.len() });
    }
}

/// Replaces the first `count` angles, which are held in the place of their sines.
struct SinesAndCosines<'a, S> {
    placements: &'a mut Placements<S>,
    count: usize,
}

impl<S: Scalar> Kernel<S> for SinesAndCosines<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        let Placements { sines, cosines, .. } = self.placements;
        let sines = sines[..self.count.next_multiple_of(L::LANES)].chunks_exact_mut(L::LANES);
        for (sines, cosines) in sines.zip(cosines.chunks_exact_mut(L::LANES)) {
            let (sine, cosine) = zero.load(sines).sine_cosine();
            sines.copy_from_slice(sine.as_slice());
            cosines.copy_from_slice(cosine.as_slice());
        }
    }
}
