//! The ring of recent ticks.

use kinetra::{BodyState, History, WorldError};

use super::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct Game {
    impacts: usize,
}

/// A tower, and a ball that rolls at it.
fn lane() -> (World<f64>, BodyHandle) {
    let (mut world, _) = with_floor(Settings::default());
    tower(&mut world, 2.0, 2);
    let ball = world.add_body(&ball(0.3, 3.0).at([0.0, 0.0, 0.3]).with_linear_velocity([4.0, 0.0, 0.0])).unwrap();
    (world, ball)
}

fn play(world: &mut World<f64>, game: &mut Game, ball: BodyHandle, push: f64) -> Result<(), WorldError> {
    world.body_mut(ball)?.apply_force([push, 0.0, 0.0])?;
    world.step(FRAME)?;
    game.impacts += world.events().iter().filter(|event| matches!(event, Event::Impact(_))).count();
    Ok(())
}

#[test]
fn late_input_is_resimulated_and_its_ticks_are_marked() {
    let input = |tick: u64| if (22..25).contains(&tick) { 200.0 } else { 0.0 };
    let ((mut expected, ball), mut expected_game) = (lane(), Game::default());
    (0..31).for_each(|tick| play(&mut expected, &mut expected_game, ball, input(tick)).unwrap());

    let (mut world, mut game, mut history) = (lane().0, Game::default(), History::new(8).unwrap());
    for _ in 0..30 {
        history.advance(&mut world, &mut game, |_, world, game| play(world, game, ball, 0.0)).unwrap();
        assert!(!world.is_replaying());
    }
    assert_eq!((history.ticks(), history.next_tick()), (22..30, 30));
    let mut marks = Vec::new();
    let mut informed = |tick, world: &mut World<f64>, game: &mut Game| {
        play(world, game, ball, input(tick)).map(|()| marks.push((tick, world.is_replaying())))
    };
    history.resimulate(22, &mut world, &mut game, &mut informed).unwrap();
    assert!(world.is_replaying());
    history.advance(&mut world, &mut game, &mut informed).unwrap();
    assert_eq!(marks, (22..31).map(|tick| (tick, tick < 30)).collect::<Vec<_>>());
    assert_same(&world, &expected);
    assert!(game == expected_game && game.impacts > 0);
}

#[test]
fn a_servers_word_on_a_body_replaces_the_prediction() {
    let (mut server, _) = with_floor::<f64>(Settings::default());
    let shot =
        Body::dynamic().at([0.0, 0.0, 9.0]).with_collider(Collider::cuboid([0.1, 0.2, 0.3]).unwrap().at(Vec3::X));
    let (shot, sleeper) = (server.add_body(&shot).unwrap(), tower(&mut server, 5.0, 1)[0]);
    run(&mut server, 0.6, FRAME);
    let (mut client, mut history) = (server.clone(), History::starting_at(36, 16).unwrap());
    let step = |_, world: &mut World<f64>, (): &mut ()| world.step(FRAME).map(drop);
    (0..12).for_each(|_| history.advance(&mut client, &mut (), step).unwrap());

    server.body_mut(shot).unwrap().apply_impulse_at([0.0, 90.0, 400.0], [0.0, 0.0, 7.0]).unwrap();
    run(&mut server, 4.0 * FRAME, FRAME);
    for body in [shot, sleeper] {
        let word = server.body(body).unwrap().state();
        history.amend(40).unwrap().0.body_mut(body).unwrap().set_state(word).unwrap();
    }
    run(&mut server, 8.0 * FRAME, FRAME);
    assert_ne!(client.body(shot).unwrap().state(), server.body(shot).unwrap().state());
    history.resimulate(40, &mut client, &mut (), step).unwrap();
    assert_eq!(client.body(shot).unwrap().state(), server.body(shot).unwrap().state());
    assert!(client.body(sleeper).unwrap().is_asleep());

    let (state, before) = (client.body(shot).unwrap().state(), client.state_hash());
    let broken = BodyState::new(Pose::IDENTITY, Vec3::repeat(f64::NAN), state.angular_velocity);
    assert!(client.body_mut(shot).unwrap().set_state(broken).is_err() && client.state_hash() == before);
}

#[test]
fn a_ray_meets_a_target_where_it_was() {
    let mut world = empty::<f64>(Settings::default().with_gravity([0.0; 3]));
    let target = world.add_body(&ball(0.25, 1.0).with_linear_velocity([60.0, 0.0, 0.0])).unwrap();
    let mut history = History::new(4).unwrap();
    for _ in 0..10 {
        history.advance(&mut world, &mut 0, |_, world, _| world.step(FRAME).map(drop)).unwrap();
    }
    let shoot = |world: &World<f64>| world.cast_ray(&Ray::new([7.0, -5.0, 0.0], Vec3::Y), &Default::default()).unwrap();
    let hit = shoot(history.world_at(7).unwrap()).unwrap();
    assert_eq!(hit.party.body, target);
    assert_near(hit.point.y, -0.25, 1e-9);
    assert!(shoot(&world).is_none() && shoot(history.world_at(8).unwrap()).is_none());
}

#[test]
fn a_tick_that_is_gone_or_that_fails_changes_nothing() {
    let ((mut world, ball), mut game) = (lane(), Game::default());
    assert!(History::<f64>::new(0).is_err());
    let mut history = History::new(3).unwrap();
    for _ in 0..5 {
        history.advance(&mut world, &mut game, |_, world, game| play(world, game, ball, 0.0)).unwrap();
    }
    let before = world.clone();
    for tick in [1, 5, u64::MAX] {
        let error = history.roll_back(tick, &mut world, &mut game).unwrap_err();
        assert_eq!(error.to_string(), format!("tick {tick} is not in the history, which holds the 3 from tick 2"));
    }
    let failed = history.advance(&mut world, &mut game, |_, world, game| {
        game.impacts = 99;
        world.remove_body(ball).and_then(|()| play(world, game, ball, 0.0))
    });
    assert!(failed.is_err() && game == Game::default() && history.next_tick() == 5 && !world.is_replaying());
    assert_same(&world, &before);
    assert_eq!(history.game_at(4).unwrap(), &game);
}
