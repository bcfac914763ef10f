//! The acceleration that velocity alone gives a link.

use kinetra_math::{Motion, Vec3};

use crate::tree::WORLD;
use crate::workspace::Workspace;
use crate::{DynamicsScalar, JointKind};

impl<S: DynamicsScalar> Workspace<S> {
    /// `J̇ qvel` for a point in a link's frame: its acceleration, in the world's axes, while `qacc` is zero.
    pub fn link_drift(&self, link: usize, point: Vec3<S>) -> Motion<S> {
        let tree = &self.model.0.tree;
        let point = self.link_transform(link) * point;
        let velocity = |body: usize| self.point_velocity(body, self.poses[body].inverse_point(point));
        let mut index = tree.links[link].body;
        let (own, mut spatial) = (velocity(index), Motion::ZERO);
        let mut child = own;
        while index != WORLD {
            let body = &tree.bodies[index];
            let parent = velocity(body.parent);
            // `v × vJ`, with `vJ` the difference of the two.
            spatial += parent.cross(child);
            if body.kind == JointKind::Free {
                // Its linear velocity is in the world's axes, so its origin keeps a straight path.
                let origin = self.point_velocity(index, Vec3::ZERO);
                spatial.linear -= origin.angular.cross(origin.linear);
            }
            (index, child) = (body.parent, parent);
        }
        Motion { angular: spatial.angular, linear: spatial.linear + own.angular.cross(own.linear) }
    }
}
