//! A tree and its motion as plain data, for solvers that make their own passes over it.

use kinetra_math::{Motion, RigidInertia, Scalar, Transform, Vec3, Wrench};

use crate::JointKind;
use crate::tree::{Body, BodyInertia, WORLD};
use crate::workspace::Workspace;

/// A body's place in its tree. Body 0 is the world, and parents come before their children.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Of its joint. A hinge's or a slide's axis is the body's z.
    pub kind: JointKind,
    /// The index of that body.
    pub parent: usize,
    /// Where its degrees of freedom begin.
    pub first_dof: usize,
    /// Where they end.
    pub end_dof: usize,
    /// A branch runs from a leaf rootward for as long as each body is its parent's last child.
    pub branch: usize,
    /// The parent's.
    pub parent_branch: usize,
    /// Whether it has no child.
    pub is_leaf: bool,
    /// If not, it has no mass, and has a child.
    pub has_links: bool,
    /// Whether its origin may be elsewhere than its parent's.
    pub is_offset: bool,
}

/// Where the bodies of a [`Workspace`] are and how they move, by body and in the world's axes.
#[derive(Clone, Copy)]
pub struct Posed<'a, S> {
    bodies: &'a [Body<S>],
    /// How many branches there are, the world's included.
    pub branches: usize,
    /// In the model's frame.
    pub poses: &'a [Transform<S>],
    /// From each parent's origin to the body's (m).
    pub arms: &'a [Vec3<S>],
    /// At each origin.
    pub velocities: &'a [Motion<S>],
}

impl<S> Posed<'_, S> {
    /// By body.
    #[inline(always)]
    pub fn segments(&self) -> impl ExactSizeIterator<Item = Segment> {
        self.bodies.iter().map(|body| Segment {
            kind: body.kind,
            parent: body.parent,
            first_dof: body.first_dof,
            end_dof: body.first_dof + body.kind.dof_count(),
            branch: body.branch,
            parent_branch: body.parent_branch,
            is_leaf: body.is_leaf,
            has_links: body.has_links,
            is_offset: body.is_offset(),
        })
    }
}

impl<S> Workspace<S> {
    /// Positions and velocities must be current.
    #[inline(always)]
    pub fn posed(&self) -> Posed<'_, S> {
        let (tree, Self { poses, arms, velocities, .. }) = (&self.model.0.tree, self);
        Posed { bodies: &tree.bodies, branches: tree.paths.len(), poses, arms, velocities }
    }

    /// The body that a link is part of. Its origin is at [`Self::link_pivot`].
    #[inline(always)]
    pub fn link_body(&self, link: usize) -> usize {
        self.model.0.tree.links[link].body
    }
}

impl<S: Scalar> Posed<'_, S> {
    /// Adds what a wrench on a body, about `point` of the model's frame, does to the degrees of freedom.
    #[inline(always)]
    pub fn add_joint_forces(&self, mut body: usize, point: Vec3<S>, wrench: Wrench<S>, forces: &mut [S]) {
        while body != WORLD {
            let (Body { kind, parent, first_dof, .. }, pose) = (&self.bodies[body], &self.poses[body]);
            let torque = wrench.at(pose.translation - point).torque;
            match kind {
                JointKind::Hinge => forces[*first_dof] += pose.rotation.z.dot(torque),
                JointKind::Slide => forces[*first_dof] += pose.rotation.z.dot(wrench.force),
                _ => {
                    let (shifts, turns) = forces[*first_dof..][..kind.dof_count()].split_at_mut(kind.dof_count() - 3);
                    for (own, more) in [(shifts, wrench.force), (turns, pose.rotation.transpose_mul(torque))] {
                        own.iter_mut().zip(more.to_array()).for_each(|(sum, force)| *sum += force);
                    }
                }
            }
            body = *parent;
        }
    }
}

impl<S> BodyInertia<S> {
    /// In the body's frame.
    #[inline(always)]
    pub fn rigid(&self) -> &RigidInertia<S> {
        &self.rigid
    }
}
