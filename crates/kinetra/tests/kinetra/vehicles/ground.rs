//! Ground that moves or yields, and sleep.

use super::*;

fn deck(mass: f64) -> Collider {
    Collider::cuboid([20.0, 5.0, 0.1]).unwrap().with_mass(mass).at([0.0, 0.0, -0.1])
}

#[test]
fn a_parked_car_sleeps_and_wakes_for_input_a_blow_or_the_loss_of_its_road() {
    let wakers: [fn(&mut Track); 4] = [
        |track| track.drive().set_throttle(0.3).unwrap(),
        |track| _ = track.world.add_body(&ball(0.3, 300.0).at([-2.6, 0.0, 0.5]).with_linear_velocity([8.0, 0.0, 0.0])),
        |track| track.world.remove_body(track.road).unwrap(),
        |track| {
            let road = track.world.body(track.road).unwrap().colliders().next().unwrap();
            track.world.collider_mut(road).unwrap().set_filter(Filter::new(0, 0));
        },
    ];
    for (index, wake) in wakers.into_iter().enumerate() {
        let mut track = Track::level(&car(), 0.5);
        track.run(8.0);
        track.drive().set_brake(0.0).unwrap();
        assert!(track.chassis().is_asleep());
        let (chassis, start) = (track.get().chassis(), track.position());
        track.world.shift_origin([start.x as f32, 0.0, 0.0]).unwrap();
        track.run(0.1);
        assert!(track.chassis().is_asleep());
        wake(&mut track);
        track.run(1.5);
        let end = position(&track.world, chassis);
        assert!(if index >= 2 { end.z < -5.0 } else { end.x > 0.2 && (end.z - HEIGHT).abs() < 0.01 }, "{end:?}");
    }
}

#[test]
fn it_stays_put_on_a_platform_that_starts_to_move_and_turn() {
    let mut track = Track::new(
        Settings::default(),
        &Body::kinematic().with_collider(deck(1.0)),
        &shell().at([5.0, 0.0, HEIGHT]),
        &car(),
    );
    track.drive().set_brake(1.0).unwrap();
    track.run(2.0);
    assert!(track.chassis().is_asleep());
    let on_deck =
        |track: &Track| track.world.body(track.road).unwrap().pose().inverse_point(track.chassis().position());
    for tick in 1..=240 {
        let share = (tick as f32 / 120.0).min(1.0);
        let mut platform = track.world.body_mut(track.road).unwrap();
        platform.set_linear_velocity(Vec3::new(2.0, 1.0, 0.5) * share).unwrap();
        platform.set_angular_velocity([0.0, 0.0, 0.2 * share]).unwrap();
        track.run(FRAME);
    }
    let settled = on_deck(&track);
    assert!((settled.cast() - Vec3::new(5.0, 0.0, HEIGHT)).length() < 0.01, "{settled:?}");
    track.run(10.0);
    assert!((on_deck(&track) - settled).length() < 1e-3 && track.speed().abs() < 0.01, "{:?}", on_deck(&track));
}

#[test]
fn a_conveyor_carries_a_braked_car() {
    let belt = Collider::plane().with_material(Material::default().with_surface_velocity([1.0, 0.5, 0.0]));
    let mut track = Track::new(Settings::default(), &Body::fixed().with_collider(belt), &shell(), &car());
    track.drive().set_brake(1.0).unwrap();
    track.run(5.0);
    assert!((track.chassis().linear_velocity() - Vec3::new(1.0, 0.5, 0.0)).length() < 1e-3);
}

#[test]
fn it_weighs_on_a_loose_deck_and_drives_that_backwards() {
    for mass in [200.0, 5000.0] {
        let ice = Body::fixed()
            .at([0.0, 0.0, -0.2])
            .with_collider(Collider::plane().with_material(Material::default().with_friction(0.0).with_priority(1)));
        let mut track = Track::new(Settings::default(), &ice, &shell(), &car());
        let raft = track.world.add_body(&Body::dynamic().with_collider(deck(mass))).unwrap();
        track.run(5.0);
        assert!(track.chassis().is_asleep() && track.world.body(raft).unwrap().is_asleep());
        assert_near(track.world.body(raft).unwrap().contact_wrench().force.z.into(), (MASS + mass) * GRAVITY, 10.0);

        track.drive().set_throttle(0.5).unwrap();
        track.run(1.5);
        let momenta = [f64::from(track.chassis().linear_velocity().x) * MASS, velocity(&track.world, raft).x * mass];
        assert!(momenta[0] > 500.0, "{momenta:?}");
        assert_near(momenta[1], -momenta[0], 0.01 * momenta[0]);
        assert_near(track.position().z, HEIGHT, 0.01);
    }
}

#[test]
fn a_sprung_weighbridge_sinks_by_its_weight_and_comes_to_rest() {
    for mass in [150.0, 3000.0] {
        let mut track = Track::new(Settings::default(), &road().at([0.0, 0.0, -5.0]), &shell(), &car());
        let plate = Collider::cuboid([2.0, 1.5, 0.1]).unwrap().with_mass(mass);
        let plate = track.world.add_body(&Body::dynamic().at([0.0, 0.0, -0.1]).with_collider(plate)).unwrap();
        let spring = Constraint::slider().with_anchors([0.0, 0.0, 4.9], [0.0; 3]).with_axes(Vec3::Z, Vec3::Z);
        track.world.add_constraint(track.road, plate, &spring.with_motor(Motor::position(0.0, 3e5, 3e4))).unwrap();
        track.run(10.0);
        let sag = (MASS + mass) * GRAVITY / 3e5;
        assert_near(position(&track.world, plate).z, -0.1 - sag, 0.01 * sag);
        assert_near(track.position().z, HEIGHT - sag, 1e-3);
        assert!(track.chassis().is_asleep(), "{mass} {:?}", track.chassis().linear_velocity());
    }
}

#[test]
fn it_drives_over_a_light_board_without_flinging_it() {
    let mut track = Track::level(&car(), 5.0);
    let board =
        Body::dynamic().at([4.0, 0.8, 0.02]).with_collider(Collider::cuboid([0.4, 0.3, 0.02]).unwrap().with_mass(0.5));
    let board = track.world.add_body(&board).unwrap();
    let mut crossed = false;
    for _ in 0..120 {
        track.cruise(6.0, FRAME);
        crossed |= track.get().wheels().any(|wheel| wheel.contact().is_some_and(|it| it.party.body == board));
        assert!(velocity(&track.world, board).length() < 3.0);
    }
    assert!(crossed && track.position().x > 9.0 && track.position().y.abs() < 0.2);
}
