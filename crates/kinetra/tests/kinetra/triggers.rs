//! Trigger volumes.

use kinetra::prelude::*;
use kinetra::{BodyKind, ColliderHandle};

use crate::shapes::*;
use crate::support::*;

const ENTERED: bool = true;
const EXITED: bool = false;

fn zone(half_extents: [f64; 3]) -> Collider {
    Collider::cuboid(half_extents).unwrap().with_trigger(true).with_user_data(77)
}

/// Takes a step, and lists who entered or left a trigger.
fn step(world: &mut World<f32>) -> Vec<(bool, BodyHandle)> {
    run(world, FRAME, FRAME);
    let crossing = |event: &Event<f32>| match event {
        Event::TriggerEntered { trigger, other, .. } if trigger.collider_user_data == 77 => Some((ENTERED, other.body)),
        Event::TriggerExited { trigger, other, .. } if trigger.collider_user_data == 77 => Some((EXITED, other.body)),
        _ => None,
    };
    world.events().iter().filter_map(crossing).collect()
}

fn occupants(world: &World<f32>, trigger: ColliderHandle) -> Vec<BodyHandle> {
    world.collider(trigger).unwrap().occupants().map(|party| party.body).collect()
}

/// A fixed trigger with a ball at rest in it.
fn occupied() -> (World<f32>, ColliderHandle, BodyHandle) {
    let mut world = empty(weightless().with_sleep(true));
    let area = world.add_body(&Body::fixed().with_collider(zone([1.0; 3]))).unwrap();
    let ball = world.add_body(&ball(0.1, 1.0)).unwrap();
    assert_eq!(step(&mut world), [(ENTERED, ball)]);
    assert!((0..60).all(|_| step(&mut world).is_empty()) && world.body(ball).unwrap().is_asleep());
    let trigger = first_collider(&world, area);
    (world, trigger, ball)
}

#[test]
fn a_trigger_notices_a_body_while_they_overlap_and_does_not_push_it() {
    let moving = |body: Body| body.at([-2.03, 0.0, 0.0]).with_linear_velocity([3.0, 0.0, 0.0]);
    let solid = |body: Body| body.with_collider(Collider::sphere(0.1).unwrap());
    let weighted = Body::dynamic().with_collider(Collider::sphere(0.1).unwrap().at([0.0, 5.0, 0.0]));
    let trigger = |body: Body| body.with_collider(zone([1.0; 3]));
    for (area, visitor) in [
        (trigger(Body::fixed()), moving(solid(Body::dynamic()))),
        (trigger(Body::fixed()), moving(solid(Body::kinematic()))),
        (moving(trigger(Body::kinematic())), solid(Body::kinematic())),
        (moving(trigger(Body::kinematic())), solid(Body::dynamic())),
        (moving(trigger(weighted)), solid(Body::fixed())),
    ] {
        let mut world = empty::<f32>(weightless().with_sleep(true));
        let [area, visitor] = [area, visitor].map(|body| world.add_body(&body).unwrap());
        let (trigger, mut was_inside) = (world.body(area).unwrap().colliders().last().unwrap(), false);
        for count in 1..=80 {
            let inside = (0.05 * f64::from(count) - 2.03).abs() < 1.1;
            assert_eq!(step(&mut world), Vec::from_iter((inside != was_inside).then_some((inside, visitor))));
            assert_eq!(occupants(&world, trigger), Vec::from_iter(inside.then_some(visitor)));
            assert!(occupants(&world, first_collider(&world, visitor)).is_empty());
            was_inside = inside;
        }
        assert_eq!(velocity(&world, area) + velocity(&world, visitor), Vec3::new(3.0, 0.0, 0.0));
    }
}

#[test]
fn what_crosses_within_one_step_enters_and_exits() {
    let mut world = empty::<f32>(weightless());
    world.add_body(&Body::fixed().with_collider(zone([0.01, 1.0, 1.0]))).unwrap();
    let shot = |y| ball(0.02, 1.0).at([-1.0, y, 0.0]).with_linear_velocity([300.0, 0.0, 0.0]);
    let [through, _] = [0.5, 1.03].map(|y| world.add_body(&shot(y)).unwrap());
    assert_eq!(step(&mut world), [(ENTERED, through), (EXITED, through)]);
    assert_eq!(step(&mut world), []);

    let mut world = empty::<f32>(weightless());
    let blade = Body::kinematic().with_collider(zone([0.5, 0.005, 0.05]).at([0.5, 0.0, 0.0]));
    world.add_body(&blade.with_angular_velocity([0.0, 0.0, 60.0])).unwrap();
    let [target, _] = [0.45, 0.6].map(|y| world.add_body(&ball(0.01, 1.0).at([0.85, y, 0.0])).unwrap());
    assert_eq!(step(&mut world), [(ENTERED, target), (EXITED, target)]);
}

#[test]
fn an_integrators_stages_hide_no_crossing() {
    for integrator in [Integrator::Euler, Integrator::Verlet, Integrator::Rk4] {
        let mut world = empty::<f32>(weightless().with_solver(Solver::Newton).with_integrator(integrator));
        world.add_body(&Body::fixed().with_collider(zone([0.01, 1.0, 1.0]))).unwrap();
        let shot = |y| ball(0.02, 1.0).at([-1.0, y, 0.0]).with_linear_velocity([300.0, 0.0, 0.0]);
        let [through, _] = [0.5, 1.03].map(|y| world.add_body(&shot(y)).unwrap());
        assert_eq!(step(&mut world), [(ENTERED, through), (EXITED, through)], "{integrator}");
        assert_eq!(step(&mut world), []);
    }
}

#[test]
fn edits_end_a_visit() {
    type Edit = fn(&mut World<f32>, ColliderHandle, BodyHandle);
    let edits: [Edit; 9] = [
        |world, _, ball| world.remove_body(ball).unwrap(),
        |world, trigger, _| world.remove_collider(trigger).unwrap(),
        |world, _, ball| world.body_mut(ball).unwrap().set_enabled(false),
        |world, trigger, _| world.body_mut(world.collider(trigger).unwrap().body()).unwrap().set_enabled(false),
        |world, trigger, _| world.collider_mut(trigger).unwrap().set_filter(Filter::new(1, 2)),
        |world, _, ball| world.collider_mut(first_collider(world, ball)).unwrap().set_filter(Filter::new(1, 2)),
        |world, trigger, ball| world.set_excluded(ball, world.collider(trigger).unwrap().body(), true).unwrap(),
        |world, _, ball| world.body_mut(ball).unwrap().set_position([5.0, 0.0, 0.0]).unwrap(),
        |world, _, ball| world.body_mut(ball).unwrap().set_kind(BodyKind::Fixed).unwrap(),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let (mut world, trigger, ball) = occupied();
        edit(&mut world, trigger, ball);
        assert_eq!(step(&mut world), [(EXITED, ball)], "edit {index}");
        assert!(world.collider(trigger).is_err() || occupants(&world, trigger).is_empty());
        assert_eq!(step(&mut world), []);
    }
}

#[test]
fn a_body_that_takes_the_slot_of_a_removed_occupant_is_a_new_visitor() {
    let (mut world, trigger, old) = occupied();
    world.remove_body(old).unwrap();
    let new = world.add_body(&ball(0.1, 1.0)).unwrap();
    assert_eq!(occupants(&world, trigger), []);
    assert_eq!(step(&mut world), [(ENTERED, new), (EXITED, old)]);
    assert_eq!(occupants(&world, trigger), [new]);
}

#[test]
fn a_visit_outlasts_a_clone_a_shift_of_the_origin_and_a_change_of_kind() {
    let (world, trigger, ball) = occupied();
    let mut world = world.clone();
    world.shift_origin([50.0, 0.0, 0.0]).unwrap();
    assert_eq!(step(&mut world), []);
    world.body_mut(ball).unwrap().set_kind(BodyKind::Kinematic).unwrap();
    assert_eq!((step(&mut world), occupants(&world, trigger)), (vec![], vec![ball]));
}

#[test]
fn a_new_trigger_finds_sleepers_without_waking_them_and_ignores_other_triggers() {
    let (mut world, _, ball) = occupied();
    world.add_body(&Body::kinematic().with_collider(zone([0.5; 3]))).unwrap();
    assert_eq!(step(&mut world), [(ENTERED, ball)]);
    assert!(world.body(ball).unwrap().is_asleep());
}

#[test]
fn occupants_agree_with_brute_force_and_with_the_events() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    let (mut random, shapes) = (Random(11), solids(0.2));
    let mut triggers = Vec::new();
    for (index, (_, shape, _)) in solids(1.0).into_iter().enumerate() {
        let spinning = Body::kinematic().with_angular_velocity(random.vector(3.0));
        let trigger = Collider::new(shape).with_trigger(true).at(random.vector(1.0));
        let body = if index % 2 == 0 { spinning } else { Body::fixed() };
        let body = world.add_body(&body.with_collider(trigger).at(random.vector(1.5) + Vec3::Z)).unwrap();
        triggers.push(first_collider(&world, body));
    }
    for index in 0..40 {
        let body = Body::dynamic().with_collider(shapes[index % shapes.len()].1.clone());
        world.add_body(&body.at(random.vector(2.0) + Vec3::Z * 3.0)).unwrap();
    }
    let (mut visits, mut entries) = (std::collections::BTreeSet::new(), 0);
    for _ in 0..200 {
        run(&mut world, FRAME, FRAME);
        for event in world.events() {
            match event {
                Event::TriggerEntered { trigger, other, .. } => {
                    assert!(visits.insert((trigger.collider, other.collider)));
                    entries += 1;
                }
                Event::TriggerExited { trigger, other, .. } => {
                    assert!(visits.remove(&(trigger.collider, other.collider)))
                }
                _ => {}
            }
        }
        for trigger in triggers.iter().map(|&trigger| world.collider(trigger).unwrap()) {
            for other in world.colliders().filter(|other| !other.is_trigger()) {
                let fixed = [trigger, other].iter().all(|it| world.body(it.body()).unwrap().kind() == BodyKind::Fixed);
                let inside = !fixed && trigger.shape().overlaps(trigger.pose(), other.shape(), other.pose()).unwrap();
                assert_eq!(trigger.occupants().any(|party| party.collider == other.handle()), inside);
                assert_eq!(visits.contains(&(trigger.handle(), other.handle())), inside);
            }
        }
    }
    assert!(entries > 50);
}
