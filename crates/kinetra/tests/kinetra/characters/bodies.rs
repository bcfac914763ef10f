//! Characters among dynamic bodies, and among each other.

use super::*;

#[test]
fn it_pushes_a_crate_with_no_more_than_its_strength() {
    // Friction holds with 0.5 m g: 98 N, 441 N and 540 N against its 500 N.
    for (mass, speed) in [(20.0, 2.0), (90.0, 2.0 * (500.0 / 90.0 - 0.5 * GRAVITY)), (110.0, 0.0)] {
        for mut stage in stages(Character::default()) {
            let cargo = stage.add(cube(1.0, mass).at([0.82, 0.0, 0.5]));
            stage.run(1.0);
            assert!(stage.world.body(cargo).unwrap().is_asleep());
            stage.walk([2.0, 0.0, 0.0]);
            stage.run(2.0);
            let body = stage.world.body(cargo).unwrap();
            assert_near(stage.local(body.linear_velocity()).x, speed, 0.1);
            assert_near(stage.local(body.position()).x - stage.feet().x, 0.82, 0.03);
            assert_near(stage.local(body.position()).z, 0.5, 0.005);
        }
    }
}

#[test]
fn it_pushes_a_light_crate_and_not_a_heavy_one_under_newton_and_pgs() {
    // Soft contacts lift what slides fast, so the light crate hops, and falls a little short of the 4 m of the walk.
    for (mass, travel) in [(20.0, 3.0..4.0), (400.0, 0.0..0.005)] {
        for solver in [Solver::Newton, Solver::Pgs] {
            let mut stage = Stage::plain(Character::default());
            stage.world.set_settings(stage.world.settings().with_solver(solver)).unwrap();
            let cargo = stage.add(cube(1.0, mass).at([0.82, 0.0, 0.5]));
            stage.run(1.0);
            stage.walk([2.0, 0.0, 0.0]);
            stage.run(2.0);
            stage.tick_on_ground();
            let reached = position(&stage.world, cargo).x;
            assert!(travel.contains(&(reached - 0.82)), "{reached} under {solver}");
            assert!((0.81..0.9).contains(&(reached - stage.feet().x)));
        }
    }
}

#[test]
fn it_neither_crushes_nor_flings_what_it_runs_or_is_carried_into() {
    for (mass, walk, belt) in [(0.5, 6.0, 0.0), (30.0, 6.0, 0.0), (0.5, 0.0, 3.0), (30.0, 0.0, 3.0)] {
        let mut stage = Stage::plain(Character::at([0.0, 0.0, 0.1]));
        let surface = Material::default().with_surface_velocity([belt, 0.0, 0.0]);
        stage.add(Body::fixed().with_collider(stage.solid([-1.0, -9.0, 0.0], [9.0, 9.0, 0.1]).with_material(surface)));
        stage.block([4.0, -9.0, 0.0], [5.0, 9.0, 3.0]);
        let carton = stage.add(cube(0.8, mass).at([1.0, 0.0, 0.5]));
        stage.walk([walk, 0.0, 0.0]);
        for tick in 0..180 {
            stage.tick_on_ground();
            let carton = stage.world.body(carton).unwrap();
            assert!(carton.linear_velocity().length() < 6.1, "{:?}", carton.linear_velocity());
            let force = carton.contacts().map(|contact| contact.normal_force()).fold(0.0, f32::max);
            // The wall bears the character's strength, and the floor's friction.
            assert!(
                tick < 120 || f64::from(force) < 501.0 + 0.5 * mass * GRAVITY,
                "{force} N at {tick}: {mass} {walk}"
            );
        }
        assert_near(position(&stage.world, carton).x, 3.6, 0.01);
        assert_near(stage.feet().x, 2.89, 0.012);
    }
}

#[test]
fn it_trips_a_trigger_and_walks_on_through_it() {
    let mut stage = Stage::plain(Character::default());
    stage.add(Body::fixed().with_collider(stage.solid([1.0, -1.0, 0.0], [2.0, 1.0, 2.0]).with_trigger(true)));
    stage.walk([3.0, 0.0, 0.0]);
    let mut crossings = vec![];
    for _ in 0..60 {
        assert_near(stage.tick_on_ground().x, 0.05, 1e-5);
        for event in stage.world.events() {
            if let Event::TriggerEntered { other, .. } | Event::TriggerExited { other, .. } = event {
                assert_eq!(other.body, stage.hero().body());
                crossings.push(stage.feet().x);
            }
        }
    }
    assert_eq!(crossings.len(), 2);
    assert_near(crossings[0], 0.725, 0.03);
    assert_near(crossings[1], 2.325, 0.03);
}

#[test]
fn it_weighs_on_what_it_stands_on_and_lets_that_sleep() {
    for mass in [10.0, 500.0] {
        let mut stage = Stage::plain(Character::at([0.2, 0.0, 1.0]));
        let block = stage.add(cube(1.0, mass).at([0.0, 0.0, 0.5]).with_can_sleep(false));
        stage.run(3.0);
        let support = stage.world.body(block).unwrap().contact_wrench();
        assert_near(support.force.z.into(), (mass + 80.0) * GRAVITY, 2.0);
        assert_near(support.torque.y.into(), -0.2 * 80.0 * GRAVITY, 2.0);
        stage.world.body_mut(block).unwrap().set_can_sleep(true);
        stage.run(2.0);
        assert!(stage.world.body(block).unwrap().is_asleep() && stage.world.moved_bodies().is_empty());
    }
}

#[test]
fn landing_on_a_loose_ball_launches_neither_of_them() {
    for (radius, mass) in [(0.03, 0.05), (0.11, 0.4), (0.3, 10.0)] {
        for offset in [0.003, 0.1] {
            let mut stage = Stage::plain(Character::at([offset, 0.0, 2.0 * radius + 0.3]));
            let ball = stage.add(ball(radius, mass).at([0.0, 0.0, radius]));
            for _ in 0..300 {
                let (speed, ball_speed) = (stage.tick().x.abs() / FRAME, velocity(&stage.world, ball).length());
                assert!(speed < 3.0 && ball_speed < 6.0, "{speed} and {ball_speed} m/s: {radius} {offset}");
            }
            assert!(stage.feet().length() < 2.0, "{:?}: {radius} {offset}", stage.feet());
        }
    }
}

#[test]
fn it_rides_on_the_roof_of_a_car_and_on_a_light_crate_on_a_conveyor() {
    let mut stage = Stage::plain(Character::at([0.5, 0.2, 0.78]));
    let shell = Collider::cuboid([2.0, 0.7, 0.25]).unwrap().with_mass(1200.0);
    let chassis = stage.add(Body::dynamic().at([0.0, 0.0, 0.53]).with_collider(shell));
    let car = stage.world.add_vehicle(chassis, &Vehicle::car(2.6, 1.6, 0.2)).unwrap();
    stage.world.vehicle_mut(car).unwrap().set_throttle(0.6).unwrap();
    stage.world.vehicle_mut(car).unwrap().set_steering(0.3).unwrap();
    (0..240).for_each(|_| _ = stage.tick_on_ground());
    let on_roof = stage.world.body(chassis).unwrap().pose().inverse_point(stage.hero().position());
    assert!(stage.hero().velocity().length() > 5.0 && (on_roof - Vec3::new(0.5, 0.2, 0.25)).length() < 0.01);

    let mut stage = Stage::plain(Character::at([0.0, 0.0, 1.1]));
    let surface = Material::default().with_surface_velocity([1.0, 0.0, 0.0]);
    stage.add(Body::fixed().with_collider(stage.solid([-1.0, -9.0, 0.0], [9.0, 9.0, 0.1]).with_material(surface)));
    let stool = stage.add(cube(1.0, 20.0).at([0.0, 0.0, 0.6]));
    (0..300).for_each(|_| _ = stage.tick_on_ground());
    assert!(stage.feet().x > 4.5);
    assert_near(stage.feet().x, position(&stage.world, stool).x, 0.05);
}

#[test]
fn it_tips_a_seesaw_and_walks_over_it() {
    let mut stage = Stage::plain(Character::at([-3.0, 0.0, 0.0]));
    let pivot = Collider::capsule_between([0.0, -1.0, 0.2], [0.0, 1.0, 0.2], 0.1).unwrap();
    stage.add(Body::fixed().with_collider(pivot.with_friction(1.0)));
    let plank = Collider::cuboid([2.0, 0.5, 0.03]).unwrap().with_mass(25.0).with_friction(1.0);
    let plank =
        stage.add(Body::dynamic().at([-0.05, 0.0, 0.33]).with_rotation(tilt(Vec3::Y, -8.0)).with_collider(plank));
    stage.run(1.0);
    stage.walk([1.0, 0.0, 0.0]);
    (0..260).for_each(|_| assert!(stage.tick_on_ground().length() < 0.12));
    assert_eq!(stage.hero().ground().unwrap().party.body, plank);
    assert!((stage.world.body(plank).unwrap().pose().rotation * Vec3::X).z < -0.12);
}

#[test]
fn a_ball_bounces_off_it_and_a_cart_shoves_it_aside_with_its_momentum() {
    let mut stage = Stage::plain(Character::default());
    let rubber = Collider::sphere(0.1).unwrap().with_mass(0.4).with_restitution(1.0);
    let ball =
        stage.add(Body::dynamic().at([-1.0, 0.0, 1.2]).with_linear_velocity([5.0, 0.0, 0.0]).with_collider(rubber));
    stage.run(0.3);
    assert!(velocity(&stage.world, ball).x < -2.0 && stage.feet().length() < 1e-4);

    let mut stage = Stage::plain(Character::default());
    let cart = cube(1.0, 920.0).at([-2.0, 0.0, 1.0]).with_gravity_compensation(1.0);
    let cart = stage.add(cart.with_linear_velocity([10.0, 0.0, 0.0]).with_locked_axes(kinetra::LockedAxes::ROTATION));
    stage.run(0.3);
    // Together they have 9.2 m/s, less what its feet take in 0.2 s.
    assert_near(velocity(&stage.world, cart).x, 9.05, 0.2);
    assert_near(stage.hero().velocity().x.into(), 9.05, 0.3);
    stage.world.remove_body(cart).unwrap();
    stage.run(1.5);
    assert_eq!(stage.tick_on_ground(), Vec3::ZERO);
}

#[test]
fn a_box_rests_on_its_head_and_falls_when_it_leaves() {
    let mut stage = Stage::plain(Character::default());
    let hat = stage.add(cube(0.4, 2.0).at([0.0, 0.0, 2.1]).with_locked_axes(kinetra::LockedAxes::ROTATION));
    stage.run(2.0);
    assert!(stage.world.body(hat).unwrap().is_asleep());
    assert_near(position(&stage.world, hat).z, 2.0, 0.005);
    stage.walk([6.0, 0.0, 0.0]);
    stage.run(2.0);
    assert_near(position(&stage.world, hat).z, 0.2, 0.005);
}

#[test]
fn characters_block_each_other_unless_filtered_and_are_hit_by_rays() {
    let mut stage = Stage::plain(Character::default().with_user_data(7));
    let other = stage.world.add_character(&Character::at([3.0, 0.0, 0.0])).unwrap();
    stage.walk([4.0, 0.0, 0.0]);
    stage.world.character_mut(other).unwrap().walk([-2.0, 0.0, 0.0]).unwrap();
    stage.run(1.0);
    assert_eq!(stage.tick_on_ground(), Vec3::ZERO);
    let other = stage.world.character(other).unwrap();
    assert_near(f64::from(other.position().x) - stage.feet().x, 0.62, 1e-3);
    assert_eq!(stage.hero().hits()[0].party.body, other.body());

    let hit =
        stage.world.cast_ray(&Ray::new([0.0, 0.0, 1.0], [1.0, 0.0, 0.0]), &QueryFilter::default()).unwrap().unwrap();
    assert_eq!((hit.party.body, hit.party.body_user_data), (stage.hero().body(), 7));
    assert_near(hit.distance.into(), stage.feet().x - 0.3, 1e-4);

    stage.world.collider_mut(other.collider()).unwrap().set_filter(Filter::new(2, !2));
    stage.world.collider_mut(stage.hero().collider()).unwrap().set_filter(Filter::new(2, !2));
    stage.run(1.0);
    assert!(stage.feet().x > 5.0);
}
