//! The same calls give the same bits, however the work is shared out.

use kinetra::math::{Fixed, InstructionSet};
use kinetra::prelude::*;
use kinetra::{BroadPhase, Number};

use crate::support::*;

/// Robots, a heap of mixed bodies, chains of mixed constraints, and a plank that touches more bodies than there are colours.
pub fn busy_world<S: Number>(settings: Settings, layers: usize) -> World<S> {
    let (mut world, _) = spawn::<S>(&sample("humanoid.xml"), settings);
    for index in 0..100 * layers {
        let [x, y, z] = [index % 10, index / 10 % 10, index / 100].map(|count| count as f64);
        let collider = match index % 3 {
            0 => Collider::cuboid([0.2, 0.21, 0.19]).unwrap(),
            1 => Collider::sphere(0.21)
                .unwrap()
                .with_restitution(0.5)
                .with_material(Material::default().with_rolling_friction(0.01)),
            _ => Collider::capsule(0.12, 0.1).unwrap().with_restitution(0.4),
        };
        let place = [0.5 + 0.42 * x + 0.03 * z, 0.42 * y - 2.0, 0.25 + 0.45 * z];
        world
            .add_body(&Body::dynamic().at(place).with_collider(collider).with_linear_velocity([-1.0, 0.0, 0.0]))
            .unwrap();
    }
    world
        .add_body(&Body::dynamic().at([-10.0, 0.0, 0.25]).with_collider(Collider::cuboid([2.0, 2.0, 0.05]).unwrap()))
        .unwrap();
    for index in 0..81 {
        world
            .add_body(&ball(0.1, 20.0).at([-11.6 + 0.4 * f64::from(index % 9), 0.4 * f64::from(index / 9) - 1.6, 0.1]))
            .unwrap();
    }
    let kinds = [
        Constraint::ball(),
        Constraint::hinge().with_range(-0.3, 0.3).with_motor(Motor::velocity(1.0, 2.0)),
        Constraint::ball().with_cone(0.4).with_twist(-0.1, 0.1),
        Constraint::fixed().with_break_force(60.0),
        Constraint::rope(0.05),
    ];
    for chain in 0..20 {
        let mut last = None;
        for link in 0..6 {
            let place = Vec3::new(10.0 + 0.3 * f64::from(link), chain as f64, 1.0);
            let body = world.add_body(&cube(0.2, 1.0).at(place)).unwrap();
            let anchor = if last.is_some() { Vec3::X * 0.3 } else { place };
            let constraint = kinds[(chain + link as usize) % 5].clone().with_anchors(anchor, [0.0; 3]);
            world.add_constraint(last.replace(body), body, &constraint).unwrap();
        }
    }
    world
}

fn history<S: Number>(settings: Settings, layers: usize, steps: usize) -> (u64, Vec<Event<S>>) {
    let (mut world, mut events) = (busy_world::<S>(settings, layers), Vec::new());
    for _ in 0..steps {
        world.step(S::from_f64(FRAME)).unwrap();
        events.extend(world.events());
    }
    (world.state_hash(), events)
}

fn any_way_gives_the_same<S: Number>() {
    let settings = Settings::default();
    let expected = history::<S>(settings, 2, 40);
    assert!(expected.1.len() > 300);
    let narrower = InstructionSet::ALL.iter().map(|&set| settings.with_instruction_set(set));
    let others =
        [settings.with_threads(2), settings.with_threads(5), settings.with_broad_phase(BroadPhase::SweepAndPrune)];
    for settings in narrower.chain(others) {
        assert!(history::<S>(settings, 2, 40) == expected, "{} under {settings:?}", S::NAME);
    }
}

#[test]
fn lanes_threads_and_broad_phases_change_no_bit() {
    any_way_gives_the_same::<f32>();
    any_way_gives_the_same::<f64>();
    assert!(history::<Fixed>(Settings::default(), 1, 20) == history(Settings::default().with_threads(3), 1, 20));
}

#[test]
fn threads_share_one_large_island_without_changing_it() {
    let wall = |threads| {
        let (mut world, _) = with_floor::<f32>(awake().with_threads(threads));
        for (row, column) in (0..50).flat_map(|row| (row..50).map(move |column| (f64::from(row), f64::from(column)))) {
            world.add_body(&cube(1.0, 1.0).at([column - row / 2.0, 0.0, row + 0.5])).unwrap();
        }
        run(&mut world, 0.1, FRAME);
        let report = world.step(1.0 / 60.0).unwrap();
        assert!(report.islands == 1 && report.contacts > 3000);
        world.state_hash()
    };
    assert_eq!(wall(1), wall(3));
}

#[test]
fn threads_share_a_net_of_mixed_joints_without_changing_it() {
    const SIDE: usize = 42;
    let net = |threads| {
        let (mut world, _) = with_floor::<f32>(awake().with_threads(threads));
        let mut knots = Vec::new();
        for (row, column) in (0..SIDE * SIDE).map(|index| (index / SIDE, index % SIDE)) {
            let height = 0.3 + 0.02 * column as f64;
            let knot = world.add_body(&ball(0.3, 1.0).at([column as f64, row as f64, height])).unwrap();
            let kind = if row % 3 == 0 { Constraint::ball().with_cone(0.3) } else { Constraint::ball() };
            if column > 0 {
                let joint = kind.clone().with_anchors([0.5, 0.0, 0.01], [-0.5, 0.0, -0.01]);
                world.add_constraint(knots[knots.len() - 1], knot, &joint).unwrap();
            }
            if row > 0 {
                let joint = kind.with_anchors([0.0, 0.5, 0.0], [0.0, -0.5, 0.0]);
                world.add_constraint(knots[knots.len() - SIDE], knot, &joint).unwrap();
            }
            knots.push(knot);
        }
        run(&mut world, 0.3, FRAME);
        let report = world.step(1.0 / 60.0).unwrap();
        assert!(report.islands == 1 && report.contacts > SIDE && world.constraints().count() > 3000);
        world.state_hash()
    };
    assert_eq!(net(1), net(3));
}

#[test]
fn a_clone_goes_on_as_the_original() {
    let mut world = busy_world::<f32>(Settings::default(), 1);
    run(&mut world, 0.4, FRAME);
    let (mut clone, before) = (world.clone(), world.state_hash());
    run(&mut world, 0.5, FRAME);
    run(&mut clone, 0.5, FRAME);
    assert!(world.state_hash() == clone.state_hash() && world.state_hash() != before);
}

/// 1,100 bodies in two layers, far in the order of their making from those that they touch.
fn scattered_heap(settings: Settings) -> (World<f32>, Vec<BodyHandle>) {
    let (mut world, _) = with_floor::<f32>(settings);
    let bodies = (0..1100).map(|index| {
        let cell = index * 389 % 1100;
        let [x, y, z] = [cell / 2 % 55, cell / 110, cell % 2].map(f64::from);
        let body = if index % 3 == 0 { cube(0.8, 40.0) } else { ball(0.5, 1.0) };
        world.add_body(&body.at([1.01 * x + 0.3 * z, 1.01 * y + 0.2 * z, 0.5 + z])).unwrap()
    });
    let bodies = bodies.collect();
    (world, bodies)
}

#[test]
fn the_order_in_which_a_step_takes_bodies_changes_no_result() {
    let (mut world, bodies) = scattered_heap(awake());
    let (mut reversed, _) = scattered_heap(awake().with_threads(2));
    bodies.iter().for_each(|&body| reversed.body_mut(body).unwrap().set_enabled(false));
    bodies.iter().rev().for_each(|&body| reversed.body_mut(body).unwrap().set_enabled(true));
    run(&mut world, FRAME, FRAME);
    run(&mut reversed, FRAME, FRAME);
    assert!(world.moved_bodies() != reversed.moved_bodies());

    run(&mut world, 0.6, FRAME);
    run(&mut reversed, 0.6, FRAME);
    for &body in &bodies {
        assert_eq!(world.body(body).unwrap().pose(), reversed.body(body).unwrap().pose());
    }
    // By now it goes along the heap, which is 55 m long.
    let along = |pair: &[BodyHandle]| (position(&world, pair[0]).x - position(&world, pair[1]).x).abs();
    assert!(world.moved_bodies().windows(2).all(|pair| along(pair) < 5.0));
}
