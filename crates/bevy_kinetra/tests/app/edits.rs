//! Components that change after their first tick.

use bevy_kinetra::kinetra::BodyKind;

use super::*;

#[test]
fn a_body_takes_edits_in_place() {
    let mut game = Game::new();
    let ball = game.spawn(ball(0.0, 0.0, 0.0));
    game.run(1);
    let handle = game.physics().body(ball).unwrap().handle();
    game.edit::<PhysicsBody>(ball).gravity_compensation = 1.0;
    game.edit::<PhysicsBody>(ball).linear_velocity = [2.0, 0.0, 0.0].into();
    game.run(8);
    assert_near(game.velocity(ball), [2.0, 0.0, 0.0], 1e-6);

    game.entity(ball).insert(PhysicsBody(Body::fixed()));
    let stopped = game.position(ball);
    game.run(8);
    assert_eq!(game.position(ball), stopped);

    game.entity(ball).insert(PhysicsBody(Body::dynamic().with_damping(0.5, 0.25).with_user_data(7)));
    game.run(1);
    let body = game.physics().body(ball).unwrap();
    assert_eq!((body.handle(), body.kind(), body.user_data()), (handle, BodyKind::Dynamic, 7));
    assert_eq!((body.linear_damping(), body.angular_damping(), body.gravity_scale()), (0.5, 0.25, 1.0));
}

#[test]
fn a_body_that_is_made_anew_keeps_its_motion_colliders_and_joints() {
    let mut game = weightless();
    let (a, b) = (game.spawn(ball(0.0, 0.0, 0.0)), game.spawn(ball(0.0, 3.0, 0.0)));
    let rope = game.spawn(PhysicsConstraint::new(a, b, Constraint::rope(9.0)));
    game.run(1);
    game.physics_mut().body_mut(a).unwrap().apply_impulse([4.0, 0.0, 0.0]).unwrap();
    game.run(8);
    game.edit::<PhysicsBody>(a).colliders.push(sphere().0);
    game.run(8);
    assert_eq!((game.counts(), game.mass(a)), ([2, 3, 1], 2.0));
    assert_near(game.transform(a).translation, [1.0, 0.0, 0.0], 1e-6);
    assert_eq!(game.physics().constraint(rope).unwrap().bodies()[0], Some(game.physics().body(a).unwrap().handle()));
}

#[test]
fn a_collider_is_edited_and_removed() {
    let mut game = Game::new();
    let (floor, ball) = (game.floor(), game.spawn(ball(0.0, 0.5, 0.0)));
    game.run(50);
    assert!(game.physics().body(ball).unwrap().is_asleep());
    game.edit::<PhysicsCollider>(ball).shape = Shape::sphere(0.25).unwrap();
    game.edit::<PhysicsCollider>(floor).material.friction = 0.125;
    game.run(50);
    assert_near(game.position(ball), [0.0, 0.25, 0.0], 2e-3);
    assert_eq!((game.mass(ball), game.physics().collider(floor).unwrap().material().friction), (1.0, 0.125));

    // No tick sees the removal for longer than Bevy remembers one.
    game.entity(floor).remove::<PhysicsCollider>();
    (0..5).for_each(|_| game.frame(0.0));
    game.run(32);
    assert!(game.counts() == [1, 1, 0] && game.position(ball).y < -0.5);
}

#[test]
fn a_body_turns_dynamic_with_the_collider_that_it_gets_in_that_tick() {
    let mut game = Game::new();
    let body = game.spawn(PhysicsBody(Body::kinematic()));
    game.run(1);
    game.entity(body).insert((PhysicsBody(Body::dynamic()), sphere()));
    game.run(1);
    assert_near(game.velocity(body), [0.0, -9.81 / 64.0, 0.0], 1e-6);
}

#[test]
fn a_joint_is_edited_and_breaks() {
    let mut game = Game::new();
    let bob = game.spawn(ball(0.0, -1.0, 0.0));
    let joint = game.spawn(PhysicsConstraint::new(None, bob, Constraint::rope(1.0)));
    game.run(8);
    assert_near(game.position(bob), [0.0, -1.0, 0.0], 2e-3);
    game.edit::<PhysicsConstraint>(joint).constraint = Constraint::rope(1.5);
    game.run(40);
    assert_near(game.position(bob), [0.0, -1.5, 0.0], 2e-3);

    game.take_events();
    game.edit::<PhysicsConstraint>(joint).constraint.break_force = Some(5.0);
    game.run(2);
    let is_its = |kind| matches!(kind, PhysicsEventKind::Broke { constraint: it, force, .. } if it == joint && (force - 9.81).abs() < 0.1);
    assert!(game.take_events().iter().any(|event| is_its(event.kind)));
    game.entity(joint).despawn();
    game.run(1);
    assert_eq!(game.counts(), [1, 1, 0]);
}

#[test]
fn a_disabled_entity_takes_no_part() {
    let mut game = Game::new();
    let (a, b) = (game.spawn((ball(0.0, 0.0, 0.0), Disabled)), game.spawn(ball(3.0, 0.0, 0.0)));
    let extra = game.spawn((sphere(), ChildOf(b), Disabled));
    let joint = game.spawn((PhysicsConstraint::new(None, b, Constraint::rope(9.0)), Disabled));
    game.run(4);
    assert_eq!((game.position(a), game.counts()), (Vec3::ZERO, [2, 2, 0]));
    for entity in [a, extra, joint] {
        game.entity(entity).remove::<Disabled>();
    }
    game.entity(b).insert(Disabled);
    let stopped = game.position(b);
    game.run(4);
    assert!(game.position(a).y < 0.0 && game.position(b) == stopped && game.counts() == [2, 3, 1]);
}
