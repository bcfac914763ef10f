//! The accelerations of links, from those of the joints.

use kinetra_math::{Motion, Vec3};

use crate::internal::Workspace;
use crate::{DynamicsScalar, JointKind};

impl<S: DynamicsScalar> Workspace<S> {
    /// Calls `visit` with each link, its angular acceleration and the acceleration of its origin, in the world's axes.
    ///
    /// Positions and velocities must be current. `by_body` is scratch. A body's acceleration is that of the point of
    /// its parent where it is, with Coriolis's term for its motion on the parent, and its joint's own.
    pub fn link_accelerations(
        &self,
        qacc: &[S],
        by_body: &mut Vec<Motion<S>>,
        mut visit: impl FnMut(usize, Motion<S>),
    ) {
        let tree = &self.model.0.tree;
        let carried = |acceleration: Motion<S>, spin: Vec3<S>, offset: Vec3<S>| {
            let Motion { angular, linear } = acceleration.at(offset);
            Motion { angular, linear: linear + spin.cross(spin.cross(offset)) }
        };
        by_body.clear();
        by_body.push(Motion::ZERO);
        for (index, body) in tree.moving_bodies() {
            let (rotation, offset) =
                (self.poses[index].rotation, self.poses[index].translation - self.poses[body.parent].translation);
            let parent = self.point_velocity(body.parent, Vec3::ZERO);
            let relative = self.point_velocity(index, Vec3::ZERO) - parent.at(offset);
            let own = &qacc[body.first_dof..];
            let vector = |first: usize| Vec3::new(own[first], own[first + 1], own[first + 2]);
            let (angular, linear) = match body.kind {
                JointKind::Hinge => (rotation.z * own[0], Vec3::ZERO),
                JointKind::Slide => (Vec3::ZERO, rotation.z * own[0]),
                JointKind::Ball => (rotation * vector(0), Vec3::ZERO),
                JointKind::Free => (rotation * vector(3), vector(0)),
            };
            let added = Motion {
                angular: angular + parent.angular.cross(relative.angular),
                linear: linear + parent.angular.cross(relative.linear) * S::TWO,
            };
            by_body.push(carried(by_body[body.parent], parent.angular, offset) + added);
        }
        for (index, link) in tree.links.iter().enumerate() {
            let rotation = self.poses[link.body].rotation;
            let (spin, offset) =
                (rotation * self.velocities[link.body].angular, rotation * link.body_from_link.translation);
            visit(index, carried(by_body[link.body], spin, offset));
        }
    }
}
