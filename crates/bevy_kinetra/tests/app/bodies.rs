//! Bodies, their events, queries and drawing.

use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::SystemState;
use bevy_kinetra::kinetra::draw::Overlays;
use bevy_kinetra::kinetra::math::Fixed;

use super::*;

fn falls_lands_and_rolls_back<S: Number>() {
    let mut game = Game::<S>::with(KinetraPlugin::default());
    let (floor, cube) = (game.floor(), game.spawn(cube(1.0, 3.0, -2.0)));
    game.run(32);
    assert_near(game.velocity(cube), [0.0, -9.81 / 2.0, 0.0], 1e-4);
    let snapshot = PhysicsSnapshot::<S>::new(game.app.world_mut()).unwrap();
    game.run(80);
    assert!((game.transform(cube).translation.y - 0.5).abs() < 2e-3);

    let mut bare = bevy_kinetra::kinetra::World::<S>::with_settings(game.physics().world().settings()).unwrap();
    bare.add_body(&Body::fixed().with_collider(PhysicsCollider::upright(Collider::plane()).0)).unwrap();
    let twin = Body::dynamic().at([1.0, 3.0, -2.0]).with_collider(Collider::cuboid([0.5; 3]).unwrap());
    let twin = bare.add_body(&twin).unwrap();
    (0..112).for_each(|_| _ = bare.step(S::from_f64(DT)).unwrap());
    assert_eq!(game.physics().body(cube).unwrap().pose(), bare.body(twin).unwrap().pose());
    assert_eq!(game.transform(cube), bare.body(twin).unwrap().pose().to_bevy());

    let kinds: Vec<_> = game.take_events().iter().map(|event| event.kind).collect();
    let [
        PhysicsEventKind::ContactBegan(parties),
        PhysicsEventKind::Impact { speed, .. },
        PhysicsEventKind::Slept(slept),
    ] = kinds[..]
    else {
        panic!("{kinds:?}")
    };
    assert_eq!((parties.map(|party| party.body), slept), ([floor, cube], cube));
    assert!((speed - (2.0f32 * 9.81 * 2.5).sqrt()).abs() < 9.81 * DT as f32, "{speed}");

    let hash = game.hash();
    snapshot.restore(game.app.world_mut()).unwrap();
    game.run(80);
    assert_eq!(game.hash(), hash);
}

#[test]
fn a_cube_lands_in_each_number_type() {
    falls_lands_and_rolls_back::<f32>();
    falls_lands_and_rolls_back::<f64>();
    falls_lands_and_rolls_back::<Fixed>();
}

#[test]
fn it_steps_in_the_schedule_and_by_the_step_that_are_chosen() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Simulate;

    let mut game: Game = Game::with(KinetraPlugin::default().in_schedule(Simulate).with_timestep(0.01));
    let ball = game.spawn(ball(0.0, 0.0, 0.0));
    game.run(3);
    assert!(game.physics().body(ball).is_err());
    (0..10).for_each(|_| game.app.world_mut().run_schedule(Simulate));
    assert_near(game.velocity(ball), [0.0, -0.981, 0.0], 1e-6);
    game.frame(0.5);
    assert_eq!((game.transform(ball).translation, game.physics().tick()), (game.position(ball), 10));
}

#[test]
fn colliders_of_descendants_make_one_body() {
    let mut game = weightless();
    let turned = Transform::from_xyz(5.0, 0.0, 0.0).with_rotation(Quat::from_xyzw(0.5, 0.5, 0.5, 0.5));
    let body = game.spawn((PhysicsBody(Body::dynamic()), turned.with_scale(Vec3::splat(2.0))));
    let arm = game.spawn((Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(body)));
    let tip = game.spawn((sphere(), Transform::from_xyz(0.0, 0.0, 3.0), ChildOf(arm)));
    game.spawn((sphere(), ChildOf(body)));
    game.run(1);
    assert_eq!((game.counts(), game.mass(body)), ([1, 2, 0], 2.0));
    let placed = |game: &Game| game.physics().collider(tip).unwrap().pose().translation.to_bevy();
    assert_near(placed(&game), [11.0, 2.0, 0.0], 1e-6);

    game.edit::<Transform>(arm).translation.x = -1.0;
    game.run(1);
    assert_near(placed(&game), game.global(tip).translation.into(), 1e-6);

    game.entity(arm).remove::<ChildOf>();
    game.run(1);
    assert_eq!((game.counts(), game.mass(body)), ([2, 2, 0], 1.0));
    assert_near(placed(&game), [-1.0, 0.0, 3.0], 1e-6);

    game.entity(arm).insert(ChildOf(body));
    game.run(1);
    assert_eq!((game.counts(), game.mass(body)), ([1, 2, 0], 2.0));
}

#[test]
fn events_name_entities_even_after_they_are_despawned() {
    let mut game = weightless();
    let gate = game.spawn(PhysicsCollider(Collider::sphere(2.0).unwrap().with_trigger(true)));
    let body = game.spawn(PhysicsBody(Body::dynamic()));
    let shell = game.spawn((sphere(), ChildOf(body)));
    game.run(1);
    game.entity(body).despawn();
    game.run(1);
    let events = game.take_events();
    let kinds: Vec<_> = events.iter().map(|event| (event.tick, event.kind)).collect();
    let [(0, PhysicsEventKind::TriggerEntered { trigger, other, .. }), (1, left)] = kinds[..] else {
        panic!("{kinds:?}")
    };
    assert_eq!((trigger.collider, other.body, other.collider), (gate, body, shell));
    assert!(
        matches!(left, PhysicsEventKind::TriggerExited { trigger: from, other: who, .. } if (from, who) == (trigger, other))
    );
}

#[test]
fn a_hook_lets_one_entity_through() {
    let mut game = Game::new();
    game.spawn(PhysicsCollider::upright(Collider::plane().with_hooked(true)));
    let (solid, ghost) = (game.spawn(ball(0.0, 0.5, 0.0)), game.spawn(ball(3.0, 0.5, 0.0)));
    game.physics_mut().set_contact_hook(move |contact, parties| {
        if parties.iter().any(|party| party.body == ghost) {
            contact.discard();
        }
    });
    game.run(32);
    assert!(game.position(solid).y > 0.49 && game.position(ghost).y < -0.5);
}

#[test]
fn queries_give_entities_and_leave_out_those_that_are_named() {
    let mut game = weightless();
    let (floor, upper, lower) = (game.floor(), game.spawn(ball(0.0, 5.0, 0.0)), game.spawn(PhysicsBody(Body::fixed())));
    let shell = game.spawn((sphere(), Transform::from_xyz(0.0, 2.0, 0.0), ChildOf(lower)));
    game.run(1);
    let mut state = SystemState::<SpatialQuery<f64>>::new(game.app.world_mut());
    let query = state.get(game.app.world()).unwrap();
    let (all, eye) = (SpatialFilter::default(), Vec3::Y * 10.0);
    let down = |filter: &SpatialFilter| query.cast_ray(eye, -Vec3::Y, f32::INFINITY, filter).unwrap();
    let first = |filter: SpatialFilter| down(&filter).map(|hit| (hit.party.body, hit.party.collider, hit.distance));
    assert_eq!(first(all.clone()), Some((upper, upper, 4.5)));
    assert_eq!(first(all.clone().without(upper)), Some((lower, shell, 7.5)));
    assert_eq!(first(all.clone().without(upper).without(shell)), Some((floor, floor, 10.0)));
    assert_eq!(first(all.clone().without(upper).without(lower).without(floor)), None);
    assert_eq!(first(all.clone().with_mask(0)), None);
    assert_eq!(query.cast_ray_all(eye, -Vec3::Y, 9.0, &all).unwrap().len(), 2);

    let probe = Shape::sphere(1.0).unwrap();
    let hit = query.cast_shape(&probe, Transform::from_xyz(4.0, 5.0, 0.0), -Vec3::X, 9.0, &all).unwrap().unwrap();
    assert!(hit.party.body == upper && (hit.distance - 2.5).abs() < 1e-3);
    let found = query.overlaps(&probe, Transform::from_xyz(0.0, 0.9, 0.0), &all).unwrap();
    assert!(found.len() == 2 && found.iter().all(|party| party.body != upper));
    let nearest = query.closest_point(Vec3::new(9.0, 1.0, 0.0), 5.0, &all).unwrap().unwrap();
    assert_eq!((nearest.party.body, nearest.normal, nearest.distance), (floor, Vec3::Y, 1.0));
    assert!(query.cast_ray(eye, Vec3::ZERO, 1.0, &all).is_err());
}

#[test]
fn an_outline_is_drawn_on_its_collider() {
    let mut game = weightless();
    game.spawn(ball(1.0, 2.0, 3.0));
    game.run(1);
    let (mut overlays, mut ends) = (Overlays::NONE, Vec::new());
    overlays.shapes = true;
    game.physics().draw(&overlays, |from, to, _| ends.extend([from, to]));
    assert!(ends.len() > 20 && ends.iter().all(|end| (end.distance(Vec3::new(1.0, 2.0, 3.0)) - 0.5).abs() < 1e-5));
}
