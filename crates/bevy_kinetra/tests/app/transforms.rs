//! What is written to `Transform`s, and what is read from them.

use bevy_kinetra::{Interpolation, NoInterpolation};

use super::*;

/// It goes 1 m along x, and turns by a quarter of a radian about y, in each step.
fn glider(game: &mut Game, y: f32) -> Entity {
    let body = Body::dynamic().with_linear_velocity([64.0, 0.0, 0.0]).with_angular_velocity([0.0, 16.0, 0.0]);
    game.spawn((PhysicsBody(body), sphere(), Transform::from_xyz(0.0, y, 0.0)))
}

#[test]
fn frames_are_drawn_between_steps_and_ticks_see_whole_steps() {
    let mut game = weightless();
    let (smooth, plain) = (glider(&mut game, 0.0), glider(&mut game, 5.0));
    game.entity(plain).insert(NoInterpolation);
    game.app.add_systems(FixedUpdate, move |physics: Res<Physics<f64>>, transforms: Query<&Transform>| {
        assert!((transforms.get(smooth).unwrap().translation.x - physics.tick() as f32).abs() < 1e-5);
    });
    game.frame(1.0);
    for frame in 1..12 {
        game.frame(0.375);
        let (steps, drawn) = (0.375 * frame as f32, *game.app.world().get::<GlobalTransform>(smooth).unwrap());
        assert_near(drawn.translation(), [steps, 0.0, 0.0], 1e-5);
        assert_near(drawn.rotation().to_scaled_axis(), [0.0, steps / 4.0, 0.0], 2e-3);
        assert_near(game.transform(plain).translation, [steps.floor() + 1.0, 5.0, 0.0], 1e-5);
    }
    game.physics_mut().set_interpolation(Interpolation::At(0.5));
    game.frame(0.0);
    assert_near(game.transform(smooth).translation, [4.5, 0.0, 0.0], 1e-5);
}

#[test]
fn a_pause_holds_everything_still() {
    let mut game = weightless();
    let body = glider(&mut game, 0.0);
    let early = |physics: Res<Physics<f64>>| physics.tick() < 2;
    game.app.configure_sets(FixedPostUpdate, (PhysicsSystems::Sync, PhysicsSystems::Step).run_if(early));
    game.frame(3.0);
    for _ in 0..4 {
        game.frame(0.375);
        assert_near(game.transform(body).translation, [2.0, 0.0, 0.0], 1e-5);
    }
}

#[test]
fn a_teleport_is_taken_between_ticks_and_does_not_smear() {
    let mut game = weightless();
    let (body, wall) = (glider(&mut game, 0.0), game.spawn((sphere(), Transform::from_xyz(0.0, 9.0, 0.0))));
    game.frame(1.25);
    game.edit::<Transform>(body).translation = Vec3::X * 100.0;
    game.physics_mut().body_mut(wall).unwrap().set_position([0.0, -9.0, 0.0]).unwrap();
    game.frame(0.25);
    assert_eq!(game.transform(body).translation, Vec3::X * 100.0);
    game.frame(1.0);
    assert_near(game.transform(body).translation, [100.5, 0.0, 0.0], 1e-4);
    assert_near(game.transform(body).rotation.to_scaled_axis(), [0.0, 1.5 / 4.0, 0.0], 2e-3);
    assert_eq!(game.transform(wall).translation, Vec3::Y * -9.0);
}

#[test]
fn turning_a_far_body_keeps_every_bit_of_its_position() {
    let mut game = weightless();
    let body = game.spawn((PhysicsBody(Body::dynamic().at([1e7 + 0.001, 0.0, 0.0])), sphere()));
    game.run(1);
    game.edit::<Transform>(body).rotation = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    game.run(1);
    let pose = game.physics().body(body).unwrap().pose();
    assert_eq!((pose.translation.x, pose.rotation.y, game.transform(body).translation.x), (1e7 + 0.001, 1.0, 1e7));
}

#[test]
fn a_kinematic_body_follows_its_parent_and_carries_its_load() {
    let mut game = Game::new();
    let winch = game.spawn(Transform::default());
    let slab = PhysicsCollider(Collider::cuboid([2.0, 0.5, 2.0]).unwrap());
    let lift = game.spawn((PhysicsBody(Body::kinematic()), slab, ChildOf(winch)));
    let load = game.spawn(cube(0.0, 1.0, 0.0));
    for _ in 0..33 {
        game.run(1);
        game.edit::<Transform>(winch).translation.y += 1.0 / 64.0;
    }
    assert_near(game.position(lift), [0.0, 0.5, 0.0], 1e-6);
    assert_near(game.transform(lift).translation, [0.0; 3], 1e-6);
    assert_near(game.velocity(load), [0.0, 1.0, 0.0], 0.01);
}

#[test]
fn a_body_below_another_goes_its_own_way_until_the_game_moves_them() {
    let mut game = weightless();
    let parent = glider(&mut game, 0.0);
    let between = game.spawn((Transform::from_xyz(0.0, 1.0, 0.0).with_scale(Vec3::splat(2.0)), ChildOf(parent)));
    let child = game.spawn((ball(0.0, 1.0, 0.0), ChildOf(between)));
    let grandchild = game.spawn((ball(0.0, 0.0, 1.0), ChildOf(child)));
    game.frame(1.0);
    for _ in 0..70 {
        game.frame(0.625);
        assert_near(game.global(child).translation, [0.0, 3.0, 0.0], 1e-4);
        assert_near(game.global(grandchild).translation, [0.0, 3.0, 2.0], 1e-4);
    }
    assert_eq!(game.position(child), Vec3::Y * 3.0);
    assert!(game.physics().body(child).unwrap().is_asleep());

    game.run(0);
    game.edit::<Transform>(parent).translation.y = 10.0;
    game.run(1);
    assert_near(game.position(grandchild), [0.0, 13.0, 2.0], 1e-4);
}
