//! Identities of spatial algebra, and inertia against sums over particles.

use kinetra_math::{ArticulatedInertia, MassProperties, Motion, RigidInertia, Sym3, Transform, Wrench};
use proptest::prelude::*;

use crate::support::{assert_close, bodies, motions, poses, seeded, vectors, wrenches};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_motion_cross_product_is_a_lie_bracket(a in motions(), b in motions(), c in motions()) {
        assert_close(a.cross(b), -b.cross(a));
        assert_close(a.cross(b.cross(c)) + b.cross(c.cross(a)) + c.cross(a.cross(b)), Motion::ZERO);
    }

    #[test]
    fn the_force_cross_product_is_its_dual(a in motions(), b in motions(), wrench in wrenches()) {
        assert_close(a.cross(b).dot(wrench), -b.dot(a.cross_wrench(wrench)));
    }

    #[test]
    fn power_and_cross_products_do_not_depend_on_the_frame(
        pose in poses(), a in motions(), b in motions(), wrench in wrenches(),
    ) {
        let transform = Transform::from(pose);
        let (moved_a, moved_b) = (transform.motion_in_parent(a), transform.motion_in_parent(b));
        assert_close(moved_a.dot(transform.wrench_in_parent(wrench)), a.dot(wrench));
        assert_close(moved_a.cross(moved_b), transform.motion_in_parent(a.cross(b)));
    }

    #[test]
    fn transforms_compose_and_invert(a in poses(), b in poses(), motion in motions(), wrench in wrenches()) {
        let (a, b) = (Transform::from(a), Transform::from(b));
        assert_close((a * b).motion_in_parent(motion), a.motion_in_parent(b.motion_in_parent(motion)));
        assert_close((a * b).wrench_in_child(wrench), b.wrench_in_child(a.wrench_in_child(wrench)));
        assert_close(a.motion_in_child(motion), a.inverse().motion_in_parent(motion));
        assert_close(a.wrench_in_child(wrench), a.inverse().wrench_in_parent(wrench));
    }

    #[test]
    fn a_force_has_no_torque_about_its_point_of_action(force in vectors(), point in vectors(), motion in motions()) {
        let wrench = Wrench::from_force_at(force, point);
        assert_close(wrench.at(point), Wrench { force, ..Wrench::ZERO });
        assert_close(motion.dot(wrench), force.dot(motion.linear + motion.angular.cross(point)));
    }

    #[test]
    fn momentum_is_the_sum_over_particles(
        particles in proptest::collection::vec((0.1..2.0, vectors()), 1..6), motion in motions(),
    ) {
        let (mut body, mut momentum) = (MassProperties::ZERO, Wrench::ZERO);
        for (mass, center) in particles {
            body = body.combined(MassProperties { mass, center, inertia: Sym3::ZERO });
            let force = (motion.linear + motion.angular.cross(center)) * mass;
            momentum += Wrench { torque: center.cross(force), force };
        }
        assert_close(RigidInertia::from(body) * motion, momentum);
        assert_close(ArticulatedInertia::from(RigidInertia::from(body)) * motion, momentum);
    }

    #[test]
    fn a_rigid_inertia_transforms_as_its_momentum_does(body in bodies(), pose in poses(), motion in motions()) {
        let (inertia, transform) = (RigidInertia::from(body), Transform::from(pose));
        let momentum = transform.wrench_in_parent(inertia * transform.motion_in_child(motion));
        assert_close(inertia.in_parent(transform) * motion, momentum);
        assert_close(RigidInertia::from(body.in_parent(pose)) * motion, momentum);
    }

    #[test]
    fn an_articulated_inertia_transforms_as_its_momentum_does(
        body in bodies(), wrench in wrenches(), pose in poses(), motion in motions(),
    ) {
        let (outer, transform) = (ArticulatedInertia::outer(wrench, wrench * 0.5), Transform::from(pose));
        assert_close(outer * motion, wrench * (0.5 * motion.dot(wrench)));
        let inertia = ArticulatedInertia::from(RigidInertia::from(body)) - outer;
        let momentum = transform.wrench_in_parent(inertia * transform.motion_in_child(motion));
        assert_close(inertia.in_parent(transform) * motion, momentum);
    }
}
