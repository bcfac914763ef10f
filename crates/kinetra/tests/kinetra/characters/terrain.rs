//! Walls, slopes, stairs, ceilings and jumps.

use super::*;

#[test]
fn it_slides_along_tall_and_low_walls_at_the_projected_speed() {
    for (height, radius) in [(3.0, 0.3), (0.35, 0.3), (0.35, 0.5), (0.35, 0.2)] {
        for mut stage in stages(Character::at([-12.0, 0.8 - radius, 0.0]).with_radius(radius)) {
            // It has seams.
            let walls = [-15.0, -5.0, 5.0].map(|x| stage.block([x, 1.0, 0.0], [x + 10.0, 2.0, height]));
            stage.walk(heading(10.0, 5.0));
            for tick in 0..270 {
                let velocity = stage.tick_on_ground() / FRAME;
                assert!(velocity.length() < 5.001, "{velocity:?}");
                assert_near(velocity.x, 4.924, 0.005);
                assert_near(stage.feet().z, 0.0, 1e-3);
                assert!(tick < 30 || stage.hero().hits().iter().all(|hit| walls.contains(&hit.party.body)));
            }
            assert!(stage.feet().y < 1.0 - radius * 0.9);
            assert!(stage.local(stage.hero().hits()[0].normal).y < -0.8);
        }
    }
}

#[test]
fn it_stands_still_on_a_gentle_slope_and_walks_up_and_down_it_on_the_ground() {
    for mut stage in stages(Character::at([3.0, 0.0, 2.0])) {
        let ramp = stage.ramp(0.0, 30.0);
        stage.run(1.0);
        let (start, ground) = (stage.feet(), stage.hero().ground().unwrap());
        assert_near(start.x, 3.0, 1e-4);
        assert_eq!(ground.party.body, ramp);
        assert!((stage.local(ground.normal) - tilt(Vec3::Y, -30.0) * Vec3::Z).length() < 1e-3);
        stage.run(10.0);
        assert_eq!(stage.feet(), start);

        for (speed, ticks) in [(2.0, 60), (-8.0, 60), (8.0, 45)] {
            stage.walk([speed, 0.0, 0.0]);
            (0..ticks).for_each(|_| assert_near(stage.tick_on_ground().x / FRAME, speed, 0.01));
        }
        assert!((stage.feet() - start).length() < 2e-3);
    }
}

#[test]
fn it_neither_climbs_nor_shakes_at_a_steep_slope_and_slides_down_one() {
    for degrees in [0.0, 60.0] {
        for mut stage in stages(Character::at([0.0, -7.0, 0.0])) {
            stage.ramp(0.5, 50.0);
            stage.walk(heading(degrees, 3.0));
            stage.run(1.0);
            for _ in 0..180 {
                let moved = stage.tick_on_ground();
                assert!((moved - Vec3::Y * (heading(degrees, 3.0)[1] * FRAME)).length() < 1e-4, "{moved:?}");
                assert_near(stage.feet().z, 0.0, 1e-3);
            }
        }
    }
    for mut stage in stages(Character::at([3.0, 0.0, 3.8])) {
        stage.ramp(0.0, 50.0);
        stage.walk([3.0, 0.0, 0.0]);
        stage.run(0.5);
        assert!(stage.hero().ground().is_none() && !stage.steer().jump(4.0).unwrap());
        stage.run(1.5);
        assert!(stage.hero().ground().is_some() && stage.feet().z < 1e-3, "{:?}", stage.feet());
    }
}

#[test]
fn it_comes_to_rest_in_a_wedge_of_walls_or_of_floor_and_ceiling() {
    for walls in [true, false] {
        for mut stage in stages(Character::at([0.0, 0.3, 0.0])) {
            let (face, apex) = (stage.solid([-6.0, -6.0, 0.0], [0.0, 6.0, 1.0]), Body::fixed().at([6.0, 0.0, 0.0]));
            let sides = [tilt(Vec3::Z, -15.0) * tilt(Vec3::X, -90.0), tilt(Vec3::Z, 15.0) * tilt(Vec3::X, 90.0)];
            for &turn in if walls { sides.to_vec() } else { vec![tilt(Vec3::Y, 30.0)] }.iter() {
                stage.add(apex.clone().with_rotation(turn).with_collider(face.clone()));
            }
            stage.walk(heading(if walls { 4.0 } else { 0.0 }, 5.0));
            stage.run(2.0);
            let start = stage.feet();
            // The capsule and its skin, 0.32 m in radius, touch both faces.
            assert_near(start.x, if walls { 6.0 - 0.32 / 0.25882 } else { 6.0 - (0.32 + 1.5 * 0.86603) / 0.5 }, 0.01);
            assert!((0..300).all(|_| stage.tick_on_ground().length() < 1e-4));
            assert!((stage.feet() - start).length() < 1e-4 && start.z.abs() < 1e-3);
        }
    }
}

#[test]
fn it_can_stand_in_a_cleft_between_two_steep_faces() {
    for mut stage in stages(Character::at([0.3, 0.0, 4.0])) {
        for degrees in [60.0, -60.0] {
            let face = stage.solid([-5.0, -5.0, -1.0], [5.0, 5.0, 0.0]);
            stage.add(Body::fixed().at([0.0, 0.0, 2.0]).with_rotation(tilt(Vec3::Y, degrees)).with_collider(face));
        }
        stage.run(2.0);
        assert!((stage.feet() - Vec3::new(0.0, 0.0, 2.32)).length() < 0.01, "{:?}", stage.feet());
        assert!(stage.tick_on_ground().length() < 1e-4 && stage.steer().jump(3.0).unwrap());
    }
}

#[test]
fn it_takes_stairs_up_and_down_at_any_pace_and_can_stop_on_them() {
    for (rise, tread, speed, degrees) in [(0.18, 0.28, 4.0, 0.0), (0.3, 0.4, 1.5, 50.0), (0.25, 0.3, 0.2, 0.0)] {
        for mut stage in stages(Character::default()) {
            for stair in [0.0, 1.0, 2.0, 3.0] {
                stage.block([0.5 + tread * stair, -9.0, rise * stair], [9.0, 9.0, rise * (stair + 1.0)]);
            }
            let ticks = (2.4 / heading(degrees, speed)[0] / FRAME) as usize;
            for (speed, top) in [(speed, 4.0 * rise), (-speed, 0.0)] {
                for half in 0..2 {
                    stage.walk(heading(degrees, speed));
                    (0..ticks / 2).for_each(|_| assert!(stage.tick_on_ground().z.abs() <= rise + 1e-3));
                    stage.walk([0.0; 3]);
                    stage.tick_on_ground();
                    assert!((0..10).all(|_| stage.tick_on_ground().length() < 1e-4), "{half} {:?}", stage.feet());
                }
                assert_near(stage.feet().z, top, 1e-3);
                assert_near(stage.feet().x, if top > 0.0 { 2.4 } else { 0.0 }, 0.12);
            }
        }
    }
}

#[test]
fn it_keeps_its_speed_over_rough_terrain() {
    let wave = |index: usize| (index as f64 * 0.9).sine_cosine().0;
    let heights: Vec<_> = (0..61 * 61).map(|it| 1.0 + 0.18 * wave(it % 61) * wave(it / 61)).collect();
    let field = Collider::new(Shape::height_field(&heights, 61, [0.5, 0.5], 1.0).unwrap());
    let mut stage = Stage::plain(Character::at([0.0, 0.0, 1.5]));
    let center = field.shape.aabb(Pose::IDENTITY).center();
    stage.add(Body::fixed().at([-center.x, -center.y, 0.0]).with_collider(field));
    stage.run(1.0);
    for tick in 0..900 {
        let wanted = Vec3::from(heading(f64::from(tick), 4.0));
        stage.walk(wanted.to_array());
        let moved = stage.tick_on_ground() / FRAME;
        assert!(Vec3 { z: 0.0, ..moved - wanted }.length() < 0.01, "{tick}: {moved:?}");
    }
}

#[test]
fn it_jumps_to_the_ballistic_height_and_a_ceiling_cuts_that_short() {
    for (ceiling, apex, flight) in [(9.0, 25.0 / (2.0 * GRAVITY), 10.0 / GRAVITY), (2.3, 0.48, 0.107 + 0.313)] {
        for mut stage in stages(Character::default()) {
            stage.block([-9.0, -9.0, ceiling], [9.0, 9.0, ceiling + 1.0]);
            stage.tick_on_ground();
            stage.walk([2.0, 0.0, 0.0]);
            assert!(stage.steer().jump(5.0).unwrap());
            let (mut highest, mut time) = (0.0, 0.0);
            while time < 3.0 && stage.hero().ground().is_none() {
                stage.tick();
                (highest, time) = (stage.feet().z.max(highest), time + FRAME);
            }
            assert_near(highest, apex, 1e-3);
            assert_near(time, flight, 1.5 * FRAME);
            assert_near(stage.feet().x, 2.0 * time, 1e-3);
        }
    }
}

#[test]
fn it_falls_off_a_cliff_and_no_speed_takes_it_through_a_floor_or_a_wall() {
    for mut stage in stages(Character::at([0.0, 0.0, 2.0])) {
        stage.block([-1.0, -1.0, 0.0], [1.0, 1.0, 2.0]);
        stage.block([5.0, -9.0, 0.0], [5.01, 9.0, 5.0]);
        stage.walk([2.0, 0.0, 0.0]);
        stage.run(0.8);
        assert!(stage.hero().ground().is_none() && stage.feet().z > 1.0);
        stage.steer().set_vertical_speed(-500.0).unwrap();
        stage.walk([500.0, 0.0, 0.0]);
        stage.tick_on_ground();
        assert!((stage.feet() - Vec3::new(4.68, 0.0, 0.0)).length() < 1e-3, "{:?}", stage.feet());
    }
}

#[test]
fn it_crouches_under_a_beam_and_stands_up_only_beyond_it() {
    for mut stage in stages(Character::default()) {
        stage.block([1.0, -2.0, 1.4], [3.0, 2.0, 2.5]);
        stage.walk([2.0, 0.0, 0.0]);
        stage.run(1.0);
        assert_near(stage.feet().x, 0.68, 1e-3);
        stage.steer().set_crouching(true);
        stage.run(0.5);
        stage.steer().set_crouching(false);
        while stage.feet().x < 3.28 {
            assert!(stage.tick_on_ground().x > 0.03 && stage.hero().is_crouching());
        }
        assert_near(stage.hero().height().into(), 1.2, 1e-6);
        stage.run(0.1);
        assert!(!stage.hero().is_crouching());
    }
}

#[test]
fn it_gets_out_of_overlaps_the_short_way_and_gains_no_speed() {
    for mut stage in stages(Character::at([0.9, 0.0, -0.15])) {
        stage.block([1.0, -2.0, -1.0], [3.0, 2.0, 3.0]);
        stage.tick_on_ground();
        assert!((stage.feet() - Vec3::new(0.68, 0.0, 0.0)).length() < 0.005, "{:?}", stage.feet());
        assert!(stage.tick_on_ground().length() < 1e-4);
    }
}

#[test]
fn it_walks_round_a_planet() {
    let mut world = empty::<f32>(Settings::default().with_gravity([0.0; 3]));
    world.add_body(&Body::fixed().with_collider(Collider::sphere(5.0).unwrap())).unwrap();
    let hero = world.add_character(&Character::at([0.0, 0.0, 5.0]).with_gravity(GRAVITY)).unwrap();
    let mut lowest = 5.0;
    for _ in 0..600 {
        let mut character = world.character_mut(hero).unwrap();
        let up = character.get().position() / 5.0;
        character.set_up(up).unwrap();
        character.walk(Vec3::Y.cross(up) * std::f32::consts::PI).unwrap();
        run(&mut world, FRAME, FRAME);
        let character = world.character(hero).unwrap();
        assert!(character.ground().is_some());
        assert_near(character.position().length().into(), 5.0, 2e-3);
        lowest = character.position().z.min(lowest);
    }
    assert!(lowest < -4.99 && world.character(hero).unwrap().position().z > 4.99);
}

#[test]
fn wandering_through_rubble_it_never_overlaps_sticks_or_outruns_its_pace() {
    let mut seed = 1u32;
    let mut random = |size: f64| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        size * f64::from(seed >> 8) / f64::from(1 << 24)
    };
    let shapes: [fn(Vec3<f64>) -> Shape<f64>; 3] =
        [box_mesh, |half| Shape::cuboid(half).unwrap(), |half| Shape::cylinder(half.x, half.z).unwrap()];
    let mut stage = Stage::plain(Character::at([0.0, 0.0, 4.0]));
    for shape in shapes.iter().cycle().take(90) {
        let half = Vec3::new(0.1 + random(1.0), 0.1 + random(1.0), 0.05 + random(0.5));
        let turn = Quat::from_rotation_vector(Vec3::new(random(4.0), random(4.0), random(4.0)));
        let place = [random(16.0) - 8.0, random(16.0) - 8.0, random(1.0) * random(1.5) - 0.2];
        stage.add(Body::fixed().at(place).with_rotation(turn).with_collider(shape(half)));
    }
    let (mut overlaps, mut path, mut hanging) = (vec![], 0.0, 0);
    for _ in 0..100 {
        let wanted =
            Vec3::new(random(12.0) - 6.0 - stage.feet().x / 2.0, random(12.0) - 6.0 - stage.feet().y / 2.0, 0.0);
        stage.walk(wanted.to_array());
        if random(1.0) < 0.3 {
            stage.steer().jump(5.0).unwrap();
        }
        for _ in 0..60 {
            let (stood, moved) = (stage.hero().ground().is_some(), stage.tick());
            let (stands, capsule) =
                (stage.hero().ground().is_some(), stage.world.collider(stage.hero().collider()).unwrap());
            stage.world.overlaps(capsule.shape(), capsule.pose(), &QueryFilter::default(), &mut overlaps).unwrap();
            assert_eq!(overlaps.len(), 1);
            assert!(!(stood && stands) || Vec3 { z: 0.0, ..moved }.length() < wanted.length() * FRAME + 0.01);
            hanging = if !stands && moved.z.abs() < 1e-3 { hanging + 1 } else { 0 };
            assert!(hanging < 5);
            path += moved.length();
        }
    }
    assert!(path > 200.0, "{path}");
}
