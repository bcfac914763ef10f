//! Removal at awkward times, and bad input.

use super::*;

#[test]
fn what_is_spawned_and_despawned_within_a_tick_leaves_no_trace() {
    let (mut game, mut clean) = (Game::new(), Game::new());
    let brief = game.spawn(ball(0.0, 0.0, 0.0));
    game.frame(0.0);
    game.entity(brief).despawn();
    for game in [&mut game, &mut clean] {
        game.spawn(ball(1.0, 0.0, 0.0));
        game.run(2);
    }
    assert!(game.hash() == clean.hash() && game.physics().body(brief).is_err());
}

#[test]
fn a_sleeping_ragdoll_is_despawned_in_any_order_and_its_slots_are_reused() {
    for (joints_first, ticks_between) in [(true, 0), (true, 1), (false, 0), (false, 1)] {
        let mut game = Game::new();
        game.floor();
        let limbs = [0.0, 1.2, 2.4].map(|x| game.spawn(cube(x, 0.5, 0.0)));
        let socket = Constraint::ball().with_anchors([0.6, 0.0, 0.0], [-0.6, 0.0, 0.0]);
        let joints = [0, 1].map(|it| game.spawn(PhysicsConstraint::new(limbs[it], limbs[it + 1], socket.clone())));
        game.run(48);
        let old = game.physics().body(limbs[2]).unwrap();
        assert!(old.is_asleep());
        let old = old.handle();
        for entities in if joints_first { [&joints[..], &limbs] } else { [&limbs[..], &joints] } {
            entities.iter().for_each(|&entity| game.entity(entity).despawn());
            game.run(ticks_between);
        }
        let heirs = [0.0, 2.0, 4.0].map(|x| game.spawn(cube(x, 9.0, 0.0)));
        game.run(1);
        assert_eq!(game.counts(), [4, 4, 0]);
        let slot = |entity| game.physics().body(entity).unwrap().handle().to_bits() as u32;
        assert!(heirs.map(slot).contains(&(old.to_bits() as u32)));

        let (hash, mut physics) = (game.hash(), game.physics_mut());
        assert!(physics.body(limbs[2]).is_err() && physics.body_mut(limbs[2]).is_err());
        assert!(physics.constraint_mut(joints[0]).is_err() && physics.collider_mut(limbs[0]).is_err());
        assert!(physics.entity_of(old).is_none() && physics.world_mut().remove_body(old).is_err());
        assert_eq!(game.hash(), hash);
    }
}

#[test]
fn a_refused_component_is_reported_once_and_taken_when_it_is_mended() {
    let mut game = Game::new();
    let hollow = game.spawn(PhysicsBody(Body::dynamic()));
    game.run(3);
    game.expect_failure(hollow, "mass");
    let joint = game.spawn(PhysicsConstraint::new(None, hollow, Constraint::rope(1.0)));
    game.run(3);
    game.expect_failure(joint, "has no body");
    game.spawn((sphere(), ChildOf(hollow)));
    game.run(1);
    assert_eq!(game.counts(), [1, 1, 1]);

    let lost = game.spawn(ball(f32::NAN, 0.0, 0.0));
    game.run(3);
    game.expect_failure(lost, "finite");
    game.edit::<Transform>(lost).translation.x = 5.0;
    game.run(1);
    assert_eq!(game.position(lost).x, 5.0);

    let confused = game.spawn((PhysicsCharacter::default(), PhysicsBody(Body::fixed())));
    game.run(2);
    game.expect_failure(confused, "only one");
    let robot = game.spawn(model("arm.urdf").with_keyframe("wave"));
    game.run(2);
    game.expect_failure(robot, "wave");
}

#[test]
fn a_refused_edit_changes_no_bit() {
    let (mut game, mut clean) = (Game::new(), Game::new());
    let (ball, _) = (game.spawn(ball(0.0, 0.0, 0.0)), clean.spawn(ball(0.0, 0.0, 0.0)));
    game.run(1);
    game.edit::<Transform>(ball).rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    game.run(2);
    game.expect_failure(ball, "quaternion");
    assert_eq!(game.transform(ball).rotation, Quat::IDENTITY);
    game.edit::<PhysicsCollider>(ball).shape = Shape::plane();
    game.run(2);
    game.expect_failure(ball, "no volume");
    game.entity(ball).insert((sphere(), PhysicsBody(Body::dynamic().with_damping(-1.0, 0.0))));
    game.run(2);
    game.expect_failure(ball, "damping");
    clean.run(7);
    assert_eq!(game.hash(), clean.hash());
}

#[test]
fn a_bad_plugin_is_reported() {
    let mut game: Game = Game::with(KinetraPlugin::default().with_settings(|settings| settings.with_substeps(0)));
    game.expect_failure(None, "substeps");
    assert_eq!(game.physics().world().settings().gravity.y, -9.81);
    game.app.add_plugins(KinetraPlugin::<f32>::default());
    game.run(1);
    game.expect_failure(None, "only one");

    let mut game: Game = Game::with(KinetraPlugin::default().with_timestep(0.0));
    game.run(1);
    game.expect_failure(None, "step");
    assert!(PhysicsSnapshot::<f32>::new(game.app.world_mut()).is_err());
    let foreign = PhysicsSnapshot::<f64>::new(Game::new().app.world_mut()).unwrap();
    assert!(foreign.restore(game.app.world_mut()).is_err());
}
