//! Results depend on the bodies, and on nothing else about an app.

use super::*;

#[derive(Component)]
struct Tag<const N: usize>;

/// A jointed pile, of which some is edited and some replaced as it falls. Returns each round's hash and positions.
fn play(game: &mut Game, order: &[usize], disturb: fn(&mut Game, usize, Entity), frames: &[f64]) -> Vec<u64> {
    let place = |game: &mut Game, index: usize, height: f32| {
        let (column, level) = ((index % 3) as f32, (index / 3) as f32);
        let entity = game.spawn(cube(0.9 * column + 0.1 * level, height + 1.1 * level + 0.3 * column, 0.2 * column));
        game.spawn((sphere(), Transform::from_xyz(0.0, 0.0, 0.6), ChildOf(entity)));
        disturb(game, index, entity);
        entity
    };
    let mut cubes = [Entity::PLACEHOLDER; 12];
    game.floor();
    order.iter().for_each(|&index| cubes[index] = place(game, index, 0.6));
    for &index in order.iter().filter(|&&index| index < 6) {
        game.spawn(PhysicsConstraint::new(cubes[index], cubes[index + 3], Constraint::rope(1.5)));
    }
    let mut hashes = Vec::new();
    for round in 0..4 {
        frames.iter().for_each(|&steps| game.frame(steps));
        hashes.push(game.hash());
        let positions = cubes.map(|cube| game.physics().body(cube).unwrap().position().to_array());
        hashes.extend(positions.as_flattened().iter().map(|it| it.to_bits()));
        for &index in order {
            match (index + round) % 4 {
                0 => {
                    game.entity(cubes[index]).despawn();
                    cubes[index] = place(game, index, 4.0);
                }
                1 => game.edit::<PhysicsCollider>(cubes[index]).shape = Shape::sphere(0.4).unwrap(),
                2 => game.edit::<Transform>(cubes[index]).translation = Vec3::new(index as f32, 1.0, 1.0),
                _ => {}
            }
        }
    }
    assert_eq!(game.physics().tick(), 64);
    assert!(game.take_events().len() > 50);
    hashes
}

fn plain() -> Vec<u64> {
    play(&mut Game::new(), &Vec::from_iter(0..12), |_, _, _| {}, &[1.0; 16])
}

#[test]
fn unrelated_entities_archetypes_and_the_order_of_spawning_change_no_bit() {
    let mut crowded = Game::new();
    let others: Vec<_> = (0..1000).map(|_| crowded.spawn((Transform::default(), Tag::<0>))).collect();
    // Freed out of order, so that the bodies' ids are not in the order of their spawning.
    (0..100).for_each(|index| crowded.entity(others[index * 373 % 1000]).despawn());
    let scatter = |game: &mut Game, index: usize, entity| match index % 3 {
        0 => _ = game.entity(entity).insert(Tag::<1>),
        1 => _ = game.entity(entity).insert((Tag::<2>, Name::new("crate"))),
        _ => {}
    };
    let shuffled: Vec<_> = (0..12).map(|index| (5 * index + 7) % 12).collect();
    assert_eq!(play(&mut crowded, &shuffled, scatter, &[1.0; 16]), plain());
}

#[test]
fn the_frame_rate_changes_no_bit() {
    let frames = [0.25, 0.25, 0.25, 0.5, 7.0, 0.125, 0.125, 0.25, 0.125, 0.0, 2.5, 4.625];
    assert_eq!(play(&mut Game::new(), &Vec::from_iter(0..12), |_, _, _| {}, &frames), plain());
}

#[test]
fn bodies_in_one_place_enter_in_the_order_of_their_spawning() {
    let mut game = weightless();
    let spare: Vec<_> = (0..300).map(|_| game.spawn(())).collect();
    (0..300).for_each(|index| game.entity(spare[index * 7 % 300]).despawn());
    let bodies: Vec<_> = (0..20).map(|_| game.spawn(PhysicsBody(Body::fixed()))).collect();
    bodies.iter().step_by(2).for_each(|&body| _ = game.entity(body).insert(Tag::<0>));
    game.run(1);
    assert!(bodies.iter().map(|&body| game.physics().body(body).unwrap().handle()).is_sorted());
}
