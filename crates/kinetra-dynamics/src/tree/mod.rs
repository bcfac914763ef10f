//! The tree that the algorithms walk: one *body* for each joint.
//!
//! A link with several joints is a chain of bodies, of which the last carries the mass. A link without joints
//! is part of its parent's body. A body's origin is at its joint's anchor, and a hinge's or slide's axis is its z.

mod build;
mod frames;
mod inertia;

use kinetra_math::{Quat, Transform, Vec3};

use crate::JointKind;
pub use inertia::BodyInertia;

/// The index of the body, and of the branch, that stands for the world.
pub(crate) const WORLD: usize = 0;

/// Topology and geometry, without anything that a world may vary.
#[derive(Debug)]
pub(crate) struct Tree<S> {
    /// The world, then the moving bodies breadth first: neighbours are then independent, and overlap in the
    /// processor's pipeline.
    pub bodies: Vec<Body<S>>,
    pub hinges: Vec<Hinge<S>>,
    pub general_joints: Vec<GeneralJoint<S>>,
    /// By link.
    pub links: Vec<Mount<S>>,
    /// The index of each joint with a quaternion, and where that starts in `qpos`.
    pub quaternions: Vec<(usize, usize)>,
    /// The body of each degree of freedom.
    pub dof_bodies: Vec<usize>,
    /// For each branch, the degrees of freedom from the root to its leaf.
    pub paths: Vec<Vec<u32>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Body<S> {
    pub kind: JointKind,
    pub parent: usize,
    /// The joint's index in the model.
    pub joint: usize,
    pub first_qpos: usize,
    pub first_dof: usize,
    /// The joint's index in [`Tree::hinges`] or [`Tree::general_joints`].
    pub slot: usize,
    pub is_leaf: bool,
    /// False for all but the last joint of a link that has several.
    pub has_links: bool,
    /// A branch runs from a leaf rootward for as long as each body is its parent's last child. A pass can keep what
    /// only children or only the parent need in one place per branch, which stays in the cache.
    pub branch: usize,
    pub parent_branch: usize,
    /// The number of degrees of freedom from the root to here, its own included.
    pub path_length: usize,
    /// Unused unless it is a hinge.
    pub hinge_mount: HingeMount<S>,
}

/// Where a hinge is in its parent: shift by `offset`, turn about z by `heading`, then about x by `tilt`.
/// The joint's own turn about z follows. Parts that do nothing are left out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HingeMount<S> {
    pub offset: Option<Vec3<S>>,
    pub heading: Option<Turn<S>>,
    pub tilt: Tilt<S>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Tilt<S> {
    None,
    RightAngle,
    By(Turn<S>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<R> {
    pub sine: R,
    pub cosine: R,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinge<S> {
    pub qpos: usize,
    /// The body's turn about z when the joint's position is zero (rad).
    pub phase: S,
}

/// A slide, ball or free joint, whose transform is kept as a matrix.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GeneralJoint<S> {
    pub kind: JointKind,
    pub first_qpos: usize,
    /// The body in its parent when the joint's position is zero, or the identity.
    pub rest: Transform<S>,
}

/// Where a link is on its body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mount<S> {
    pub body: usize,
    pub body_from_link: Transform<S>,
    /// The rotation of that.
    pub turn: Quat<S>,
}

impl<S> Body<S> {
    /// Whether its origin may be elsewhere than its parent's.
    #[inline(always)]
    pub fn is_offset(&self) -> bool {
        self.kind != JointKind::Hinge || self.hinge_mount.offset.is_some()
    }
}

impl<S> Tree<S> {
    /// The moving bodies with their indices, parents first.
    #[inline(always)]
    pub fn moving_bodies(&self) -> impl DoubleEndedIterator<Item = (usize, &Body<S>)> {
        (1..self.bodies.len()).zip(&self.bodies[1..])
    }

    /// The degrees of freedom that move a body, from the root.
    #[inline(always)]
    pub fn path(&self, body: usize) -> &[u32] {
        let body = &self.bodies[body];
        &self.paths[body.branch][..body.path_length]
    }
}
