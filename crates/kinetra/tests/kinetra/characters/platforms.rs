//! Ground and walls that move.

use super::*;

#[test]
fn it_rides_a_lift_with_a_steady_gap() {
    for mut stage in stages(Character::at([0.0, 0.0, 1.0])) {
        let lift = stage
            .add(Body::kinematic().at([0.0, 0.0, 1.0]).with_collider(stage.solid([-1.0, -1.0, -0.2], [1.0, 1.0, 0.0])));
        stage.tick_on_ground();
        for tick in 0..3600 {
            let velocity = Vec3::Z * if tick / 120 % 2 == 0 { 2.0 } else { -2.0 };
            stage.world.body_mut(lift).unwrap().set_linear_velocity((stage.turn * velocity).cast()).unwrap();
            stage.tick_on_ground();
            let offset = stage.feet() - stage.local(stage.world.body(lift).unwrap().position());
            assert!(offset.length() < 5e-4, "{tick}: {offset:?}");
            let ground = stage.hero().ground().unwrap();
            assert!(ground.party.body == lift && (stage.local(ground.velocity) - velocity).length() < 1e-5);
        }
    }
}

#[test]
fn it_turns_with_a_roundabout() {
    for mut stage in stages(Character::at([2.0, 0.0, 0.5])) {
        let disc = Body::kinematic().with_collider(stage.solid([-3.0, -3.0, 0.1], [3.0, 3.0, 0.5]));
        let disc = stage.add(disc.with_angular_velocity([0.0, 0.0, 1.5]));
        stage.tick_on_ground();
        let on_disc = |stage: &Stage| stage.world.body(disc).unwrap().pose().inverse_mul(stage.hero().pose());
        let start = on_disc(&stage);
        (0..600).for_each(|_| assert_near(stage.tick_on_ground().length() / FRAME, 3.0, 0.01));
        assert!((on_disc(&stage).translation - start.translation).length() < 2e-3);
        assert!((on_disc(&stage).rotation * Vec3::X - start.rotation * Vec3::X).length() < 2e-3);
    }
}

#[test]
fn it_jumps_in_a_fast_wagon_and_lands_on_the_same_spot() {
    for mut stage in stages(Character::at([0.0, 0.0, 0.5])) {
        let parts = [
            ([-2.0, -2.0, 0.1], [2.0, 2.0, 0.5]),
            ([-0.5, -2.0, 0.5], [-0.4, 2.0, 4.0]),
            ([0.4, -2.0, 0.5], [0.5, 2.0, 4.0]),
        ];
        let wagon =
            parts.into_iter().fold(Body::kinematic(), |body, (low, high)| body.with_collider(stage.solid(low, high)));
        let wagon = stage.add(wagon);
        stage.tick_on_ground();
        let velocity = (stage.turn * Vec3::new(20.0, 0.0, 1.0)).cast();
        stage.world.body_mut(wagon).unwrap().set_linear_velocity(velocity).unwrap();
        stage.tick_on_ground();
        stage.steer().jump(4.0).unwrap();
        let offset = |stage: &Stage| stage.feet() - stage.local(stage.world.body(wagon).unwrap().position());
        stage.run(0.4);
        assert_near(offset(&stage).z, 0.5 + 4.0 * 0.4 - GRAVITY * 0.08, 1e-3);
        stage.run(0.5);
        assert!(
            stage.hero().ground().is_some() && (offset(&stage) - Vec3::Z * 0.5).length() < 1e-3,
            "{:?}",
            offset(&stage)
        );
    }
}

#[test]
fn a_conveyor_carries_it_as_far_as_a_wall() {
    for mut stage in stages(Character::at([0.0, 0.0, 0.2])) {
        let rubber = Material::default().with_friction(0.9).with_surface_velocity([1.5, 0.0, 0.0]);
        stage.add(Body::fixed().with_collider(stage.solid([-1.0, -1.0, 0.0], [9.0, 1.0, 0.2]).with_material(rubber)));
        let wall = stage.block([3.0, -1.0, 0.3], [3.1, 1.0, 2.0]);
        stage.tick_on_ground();
        assert_near(stage.hero().ground().unwrap().material.friction, 0.9, 1e-6);
        assert_near(stage.tick_on_ground().x / FRAME, 1.5, 1e-3);
        stage.run(3.0);
        assert_near(stage.feet().x, 2.68, 1e-3);
        assert_eq!(stage.hero().hits()[0].party.body, wall);
    }
}

#[test]
fn a_moving_wall_pushes_it_along() {
    for mut stage in stages(Character::default()) {
        let wall = Body::kinematic().with_collider(stage.solid([-2.0, -2.0, 0.0], [-1.0, 2.0, 2.0]));
        stage.add(wall.with_linear_velocity([2.0, 0.0, 0.0]));
        stage.run(2.0);
        assert!((stage.feet() - Vec3::new(3.32, 0.0, 0.0)).length() < 0.005, "{:?}", stage.feet());
    }
}
