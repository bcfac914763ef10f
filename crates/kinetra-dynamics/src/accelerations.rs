//! The accelerations of links, from those of the joints.

use kinetra_math::{MassProperties, Motion, Vec3};

use crate::workspace::Workspace;
use crate::{DynamicsScalar, JointKind};

impl<S: DynamicsScalar> Workspace<S> {
    /// Calls `visit` with each link that is `wanted`, its angular acceleration and that of its centre of mass, in the
    /// world's axes.
    ///
    /// Positions and velocities must be current. `by_body` is scratch. A body's acceleration is that of the point of
    /// its parent where it is, with Coriolis's term for its motion on the parent, and its joint's own.
    #[inline(always)]
    pub fn link_accelerations(
        &self,
        qacc: &[S],
        masses: &[MassProperties<S>],
        by_body: &mut Vec<Motion<S>>,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, Motion<S>),
    ) {
        let tree = &self.model.0.tree;
        let carried = |acceleration: Motion<S>, spin: Vec3<S>, offset: Vec3<S>| {
            let Motion { angular, linear } = acceleration.at(offset);
            Motion { angular, linear: linear + spin.cross(spin.cross(offset)) }
        };
        let links = || tree.links.iter().zip(masses).enumerate().filter(|&(index, _)| wanted(index));
        let Some(last) = links().map(|(_, (link, _))| link.body).max() else { return };
        by_body.resize(last + 1, Motion::ZERO);
        for (index, body) in tree.moving_bodies().take(last) {
            let (rotation, offset, parent) =
                (&self.poses[index].rotation, self.arms[index], self.velocities[body.parent]);
            let own = &qacc[body.first_dof..];
            let vector = |first: usize| Vec3::new(own[first], own[first + 1], own[first + 2]);
            let mut acceleration = by_body[body.parent];
            if body.is_offset() {
                acceleration = carried(acceleration, parent.angular, offset);
            }
            let turning = parent.angular.cross(self.velocities[index].angular);
            match body.kind {
                JointKind::Hinge => acceleration.angular += rotation.z * own[0] + turning,
                JointKind::Ball => acceleration.angular += *rotation * vector(0) + turning,
                JointKind::Slide => {
                    let relative = self.velocities[index].linear - parent.at(offset).linear;
                    acceleration.linear += rotation.z * own[0] + parent.angular.cross(relative) * S::TWO;
                }
                JointKind::Free => acceleration = Motion { angular: *rotation * vector(3), linear: vector(0) },
            }
            by_body[index] = acceleration;
        }
        for (index, (link, mass)) in links() {
            let offset = self.poses[link.body].rotation * (link.body_from_link * mass.center);
            visit(index, carried(by_body[link.body], self.velocities[link.body].angular, offset));
        }
    }
}
