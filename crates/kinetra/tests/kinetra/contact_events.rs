//! What a world tells of its contacts, and the hook that changes them.

use kinetra::PendingContact;
use kinetra::prelude::*;

use crate::shapes::*;
use crate::support::*;

/// Takes steps, and names their events about contacts.
fn story(world: &mut World<f64>, steps: usize) -> Vec<&'static str> {
    let mut story = Vec::new();
    for _ in 0..steps {
        run(world, FRAME, FRAME);
        story.extend(world.events().iter().filter_map(|event| match event {
            Event::ContactBegan(_) => Some("began"),
            Event::ContactEnded(_) => Some("ended"),
            Event::Impact(_) => Some("impact"),
            _ => None,
        }));
    }
    story
}

#[test]
fn a_landing_begins_once_and_a_jump_a_removal_or_a_teleport_ends_it() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    let body = world.add_body(&cube(0.4, 2.0).at([0.0, 0.0, 0.5])).unwrap();
    assert_eq!(story(&mut world, 120), ["began", "impact"]);
    assert!(world.body(body).unwrap().is_asleep() && world.contacts().count() == 1);
    let [mut jumped, mut teleported] = [world.clone(), world.clone()];
    jumped.body_mut(body).unwrap().set_linear_velocity([0.0, 0.0, 3.0]).unwrap();
    assert_eq!(story(&mut jumped, 10), ["ended"]);
    teleported.body_mut(body).unwrap().set_position([0.0, 0.0, 9.0]).unwrap();
    assert_eq!(story(&mut teleported, 10), ["ended"]);
    world.body_mut(body).unwrap().set_user_data(9);
    world.remove_body(body).unwrap();
    run(&mut world, FRAME, FRAME);
    let ended =
        |event: &Event<f64>| matches!(event, Event::ContactEnded([_, it]) if it.body == body && it.body_user_data == 9);
    assert_eq!(world.events().iter().filter(|event| ended(event)).count(), 1);
}

#[test]
fn an_impact_gives_its_speed_and_impulse_above_a_threshold() {
    let (mass, restitution) = (2.0, 0.5);
    for (speed, start) in [0.9, 1.1, 2.5, 40.0].into_iter().flat_map(|speed| [0.3, 0.31, 0.323].map(|at| (speed, at))) {
        let mut world = empty::<f64>(weightless());
        world.add_body(&Body::fixed().with_collider(Collider::plane().with_restitution(restitution))).unwrap();
        let ball = Collider::sphere(0.2).unwrap().with_mass(mass).with_restitution(restitution);
        let ball = Body::dynamic().with_collider(ball).at([1.0, 2.0, start]).with_linear_velocity([0.0, 0.0, -speed]);
        world.add_body(&ball).unwrap();
        let mut found = Vec::new();
        for _ in 0..30 {
            run(&mut world, FRAME, FRAME);
            found.extend(impacts(&world));
        }
        assert_eq!(found.len(), usize::from(speed > 1.0), "at {speed} m/s from {start} m");
        for impact in found {
            assert_near(impact.speed, speed, 1e-9);
            assert_near(impact.impulse, (1.0 + restitution) * mass * speed, 0.01 * mass * speed);
            assert_eq!(impact.normal, Vec3::Z);
            assert!((impact.point - Vec3::new(1.0, 2.0, 0.0)).length() < 0.02);
        }
    }
}

#[test]
fn events_come_by_kind_and_then_by_handle() {
    let (mut world, _) = with_floor::<f64>(awake());
    let falling = |x: i32| ball(0.1, 1.0).at([f64::from(x * 7 % 12), 0.0, 0.11]).with_linear_velocity([0.0, 0.0, -2.0]);
    let balls: Vec<_> = (0..12).map(|x| world.add_body(&falling(x)).unwrap()).collect();
    assert_eq!(story(&mut world, 1), [["began"; 12], ["impact"; 12]].concat());
    assert!(impacts(&world).iter().map(|impact| impact.parties[1].body).eq(balls));
}

#[test]
fn contact_points_and_forces_balance_a_box_on_a_slope() {
    let (mass, angle) = (3.0, 0.3);
    let gravity = Vec3::new(libm::sin(angle), 0.0, -libm::cos(angle)) * GRAVITY;
    let (mut world, floor) = with_floor::<f64>(awake().with_gravity(gravity));
    let body = world.add_body(&cube(0.4, mass).at([0.0, 0.0, 0.2])).unwrap();
    run(&mut world, 3.0, FRAME);
    let [contact] = world.body(body).unwrap().contacts().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(contact.parties().map(|party| party.body), [floor, body]);
    assert!((contact.force() + gravity * mass).length() < 1e-3);
    assert_near(contact.friction_force().x, -mass * gravity.x, 1e-3);
    assert_eq!(contact.points().len(), 4);
    assert!(
        contact
            .points()
            .all(|at| (at.position.abs() - Vec3::new(0.2, 0.2, 0.0)).length() < 2e-3 && at.separation.abs() < 1e-3)
    );
    // The centre of pressure is where gravity's line through the centre of mass meets the floor.
    let moment: f64 = contact.points().map(|at| (at.position.x - position(&world, body).x) * at.force).sum();
    assert_near(moment / contact.normal_force(), 0.2 * libm::tan(angle), 1e-3);
}

fn run_with(world: &mut World<f64>, steps: usize, mut hook: impl FnMut(&mut PendingContact<'_, f64>) + Send) {
    (0..steps).for_each(|_| _ = world.step_with(FRAME, &mut hook).unwrap());
}

#[test]
fn a_hook_makes_a_one_way_platform() {
    for speed in [5.0, 30.0] {
        let mut world = empty::<f64>(Settings::default());
        let platform = Collider::cuboid([1.0, 1.0, 0.02]).unwrap().with_hooked(true);
        world.add_body(&Body::fixed().with_collider(platform).at([0.0, 0.0, 0.6])).unwrap();
        let jumper = world.add_body(&cube(0.2, 1.0).with_linear_velocity([0.0, 0.0, speed])).unwrap();
        let one_way = |contact: &mut PendingContact<'_, f64>| {
            if contact.normal().z < 0.7 || contact.relative_velocity().z > 0.5 {
                contact.discard();
            }
        };
        for step in 1..=20 {
            run_with(&mut world, 1, one_way);
            assert_near(velocity(&world, jumper).z, speed - GRAVITY * FRAME * f64::from(step), 1e-9);
            assert_eq!(world.events(), []);
        }
        run_with(&mut world, 500, one_way);
        assert!(world.body(jumper).unwrap().is_asleep());
        assert_near(position(&world, jumper).z, 0.72, 1e-3);
    }
}

#[test]
fn a_hook_changes_friction_belt_speed_and_bounce_for_one_step() {
    let (mut world, floor) = with_floor::<f64>(Settings::default());
    world.collider_mut(first_collider(&world, floor)).unwrap().set_hooked(true);
    let parcel = world.add_body(&cube(0.4, 1.0).at([0.0, 0.0, 0.2])).unwrap();
    run_with(&mut world, 60, |contact| {
        assert_eq!((contact.friction(), contact.surface_velocity()), (0.5, Vec3::ZERO));
        assert!(contact.set_friction(-1.0).is_err() && contact.set_surface_velocity([f64::NAN; 3]).is_err());
        assert!(
            contact.separation().abs() < 1e-3
                && contact.point().z.abs() < 1e-9
                && contact.bodies()[1].handle() == parcel
        );
        contact.set_friction(0.2).unwrap();
        contact.set_surface_velocity([-5.0, 0.0, 0.0]).unwrap();
    });
    assert_near(velocity(&world, parcel).x, 0.2 * GRAVITY, 0.01);
    run(&mut world, 0.2, FRAME);
    assert_near(velocity(&world, parcel).x, (0.2 - 0.2 * 0.5) * GRAVITY, 0.01);

    let ball = ball(0.1, 1.0).at([0.0, 3.0, 0.3]).with_linear_velocity([0.0, 0.0, -2.0]).with_gravity_compensation(1.0);
    let ball = world.add_body(&ball).unwrap();
    run_with(&mut world, 12, |contact| contact.set_restitution(0.75).unwrap());
    assert_near(velocity(&world, ball).z, 1.5, 1e-3);
}

#[test]
fn a_hook_gets_each_hooked_contact_in_every_step_in_the_order_of_handles() {
    let (mut world, _) = with_floor::<f64>(awake().with_threads(3));
    let mut hooked = Vec::new();
    for index in 0..200 {
        let mut body = cube(0.4, 1.0).at([f64::from(index * 7 % 200), 0.0, 0.2]);
        body.colliders[0].hooked = index % 2 == 0;
        hooked.extend(Some(world.add_body(&body).unwrap()).filter(|_| index % 2 == 0));
    }
    let (mut plain, mut seen) = (world.clone(), Vec::new());
    run_with(&mut world, 30, |contact| seen.push(contact.parties()[1].body));
    assert_eq!(seen, hooked.repeat(30));
    run(&mut plain, 0.5, FRAME);
    assert_eq!(world.state_hash(), plain.state_hash());
}
