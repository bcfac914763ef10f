//! Saving and restoring, with entities that come and go.

use super::*;

fn save(game: &mut Game) -> PhysicsSnapshot<f64> {
    PhysicsSnapshot::new(game.app.world_mut()).unwrap()
}

fn named(game: &mut Game, name: &str) -> Entity {
    let mut names = game.app.world_mut().query_filtered::<(Entity, &Name), Allow<Disabled>>();
    let found: Vec<_> = names.iter(game.app.world()).filter(|it| it.1.as_str() == name).collect();
    assert_eq!(found.len(), 1, "{name}");
    found[0].0
}

fn by_name<'a>(game: &'a mut Game, name: &str) -> EntityWorldMut<'a> {
    let entity = named(game, name);
    game.entity(entity)
}

/// What the game does before a tick. It knows entities by their names.
fn give_input(game: &mut Game) {
    match game.physics().tick() {
        0 => {
            game.spawn((PhysicsCollider::upright(Collider::plane()), Name::new("floor")));
            let group = game.spawn(Transform::from_xyz(0.1, 0.0, 0.0));
            let low = game.spawn((cube(0.0, 0.5, 0.0), Name::new("low"), ChildOf(group)));
            let high = game.spawn((cube(0.3, 1.6, 0.0), Name::new("high")));
            let mount = game.spawn((Transform::from_xyz(0.0, 0.0, 1.0), ChildOf(low)));
            game.spawn((sphere(), ChildOf(mount)));
            game.spawn(PhysicsConstraint::new(low, high, Constraint::rope(1.3)));
            game.spawn((model("arm.urdf"), Transform::from_xyz(4.0, 0.1, 0.0), Name::new("robot")));
            game.spawn((Transform::from_xyz(-3.0, 0.5, 0.0), Name::new("prop")));
        }
        2 => _ = game.spawn((ball(0.2, 2.7, 0.1), Name::new("shot"))),
        3 => _ = by_name(game, "prop").insert((PhysicsBody(Body::dynamic()), sphere())),
        4 => {
            let group = by_name(game, "low").get::<ChildOf>().unwrap().parent();
            game.entity(group).despawn();
        }
        5 => by_name(game, "floor").get_mut::<PhysicsCollider>().unwrap().material.friction = 0.1,
        6 => by_name(game, "high").get_mut::<Transform>().unwrap().translation = Vec3::new(0.0, 0.51, 0.0),
        7 => by_name(game, "robot").despawn(),
        8 => _ = by_name(game, "shot").insert(Disabled),
        9 => _ = game.spawn((model("arm.urdf"), Transform::from_xyz(0.0, 0.1, 4.0))),
        10 => by_name(game, "shot").despawn(),
        _ => {}
    }
}

/// The hash and the number of events of a tick. Each body must be where its entity is.
fn take_tick(game: &mut Game) -> (u64, usize) {
    game.run(1);
    for body in game.physics().world().bodies() {
        let entity = game.physics().entity_of(body.handle()).unwrap();
        assert_eq!(game.physics().body(entity).unwrap().handle(), body.handle());
        assert_near(game.global(entity).translation, body.position().to_bevy().into(), 1e-5);
    }
    (game.hash(), game.take_events().len())
}

#[test]
fn a_replay_from_any_tick_gives_the_same_bits_and_the_same_entities() {
    const TICKS: usize = 13;
    let play = |game: &mut Game| {
        give_input(game);
        take_tick(game)
    };
    let mut unsaved = Game::new();
    let expected: Vec<_> = (0..TICKS).map(|_| play(&mut unsaved)).collect();

    // Each is saved with its tick's input given, and not yet taken by the world.
    let (mut game, mut snapshots) = (Game::new(), Vec::new());
    for expected in &expected {
        give_input(&mut game);
        snapshots.push(save(&mut game));
        assert_eq!(take_tick(&mut game), *expected);
    }
    let placed = |game: &mut Game| game.app.world_mut().query::<&Transform>().iter(game.app.world()).count();
    for from in [12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 6, 11, 1] {
        snapshots[from].restore(game.app.world_mut()).unwrap();
        // Until it has physics, the prop is the game's to put back.
        if from < 3 {
            by_name(&mut game, "prop").insert(Transform::from_xyz(-3.0, 0.5, 0.0));
        }
        assert_eq!(take_tick(&mut game), expected[from], "tick {from}");
        for (tick, expected) in expected.iter().enumerate().skip(from + 1) {
            assert_eq!(play(&mut game), *expected, "tick {tick}, from {from}");
        }
        assert_eq!(placed(&mut game), placed(&mut unsaved), "from {from}");
    }
}

#[test]
fn a_restore_says_what_became_of_entities() {
    #[derive(Component)]
    struct Dressed;

    let mut game = Game::new();
    game.app.add_observer(|added: On<Add<PhysicsBody>>, _: Res<Physics<f64>>, mut commands: Commands| {
        commands.entity(added.entity).insert(Dressed);
    });
    game.floor();
    let (old, prop) = (game.spawn(ball(0.0, 0.6, 0.0)), game.spawn(Transform::from_xyz(9.0, 9.0, 0.0)));
    game.frame(2.5);
    let (snapshot, handle) = (save(&mut game), game.physics().body(old).unwrap().handle());
    let at = game.position(old);
    game.run(12);
    let first = game.take_events();

    game.entity(old).despawn();
    game.entity(prop).insert(sphere());
    let new = game.spawn(ball(3.0, 3.0, 0.0));
    game.run(1);
    let restored = snapshot.restore(game.app.world_mut()).unwrap();
    let heir = game.physics().current(old);
    assert_eq!((restored.revived, restored.despawned), (vec![(old, heir)], vec![new]));
    assert!(!game.exists(new) && !game.entity(prop).contains::<PhysicsCollider>());
    assert!(game.entity(heir).contains::<Dressed>() && game.physics().is_replaying());
    assert_eq!((game.physics().entity_of(handle), game.transform(heir).translation), (Some(heir), at));

    game.take_events();
    game.run(12);
    let again = game.take_events();
    assert!(!first.is_empty() && first.len() == again.len());
    assert!(first.iter().zip(&again).all(|(a, b)| a.tick == b.tick && !a.replayed && b.replayed));
}
