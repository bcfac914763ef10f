//! Flush surfaces act as one, and real edges still stop a body.

use kinetra::prelude::*;

use crate::shapes::*;
use crate::support::*;

fn slick(collider: Collider) -> Collider {
    collider.with_friction(0.0)
}

/// Twenty separate tiles of 1 m in a row along x, level at z = 0.
fn tiled(tile: &Collider, origin: Vec3<f64>, settings: Settings) -> World<f32> {
    let mut world = empty(settings);
    for index in 0..20 {
        let at = origin + Vec3::X * f64::from(index);
        world.add_body(&Body::fixed().with_collider(slick(tile.clone())).at(at)).unwrap();
    }
    world
}

fn unit_tile() -> Collider {
    Collider::cuboid([0.5; 3]).unwrap().at([0.0, 0.0, -0.5])
}

/// Each with the height of its origin.
fn sliders() -> Vec<(&'static str, Collider, f64)> {
    let lying = |collider: Collider, axis| collider.with_rotation(Quat::between(Vec3::Z, axis));
    let mut sliders = vec![
        ("capsule along", lying(Collider::capsule(0.1, 0.2).unwrap(), Vec3::X), 0.1),
        ("capsule across", lying(Collider::capsule(0.1, 0.2).unwrap(), Vec3::Y), 0.1),
        ("cylinder along", lying(Collider::cylinder(0.1, 0.2).unwrap(), Vec3::X), 0.1),
        ("cylinder across", lying(Collider::cylinder(0.1, 0.2).unwrap(), Vec3::Y), 0.1),
    ];
    sliders.extend(solids(0.2).into_iter().take(7).map(|(name, shape, height)| (name, shape.into(), height)));
    sliders
}

#[test]
fn nothing_bumps_at_the_seams_of_separate_tiles() {
    let tiles = [("cubes", unit_tile()), ("meshes", flat_mesh(1, 1.0).into()), ("fields", flat_field(2, 0.5).into())];
    let mut bumps = Vec::new();
    for ((tiles, tile), speed) in tiles.iter().flat_map(|tile| [0.7, 5.0, 19.0].map(|speed| (tile, speed))) {
        for (name, collider, height) in sliders() {
            let mut world = tiled(tile, Vec3::ZERO, awake());
            let slider = Body::dynamic().with_collider(slick(collider)).at([0.0, 0.02, height]);
            let slider = world.add_body(&slider.with_linear_velocity([speed, 0.0, 0.0])).unwrap();
            let (mut rise, mut loss) = (0.0f64, 0.0f64);
            for _ in 0..((18.5 / speed / FRAME) as usize).min(250) {
                run(&mut world, FRAME, FRAME);
                rise = rise.max((position(&world, slider).z - height).abs());
                loss = loss.max((velocity(&world, slider).x / speed - 1.0).abs());
            }
            if rise > 0.001 || loss > 0.005 {
                bumps.push(format!("a {name} at {speed} m/s on {tiles}: {rise} m, {loss} of its speed"));
            }
        }
    }
    assert!(bumps.is_empty(), "{bumps:#?}");
}

#[test]
fn walls_and_low_steps_still_stop_a_body() {
    let deep_wall = Collider::cuboid([0.5, 0.5, 3.0]).unwrap().at([0.0, 0.0, -2.5]);
    let step = Collider::cuboid([0.5; 3]).unwrap().at([0.0, 0.0, -0.495]);
    let shapes = solids(0.2);
    for obstacle in [deep_wall, step] {
        // A cone meets the obstacle only with its rim, at the level of the floor.
        for (name, shape, height) in [&shapes[1], &shapes[2], &shapes[3]] {
            let mut world = tiled(&unit_tile(), Vec3::ZERO, awake());
            world.add_body(&Body::fixed().with_collider(slick(obstacle.clone())).at([2.0, 0.0, 0.0])).unwrap();
            let slider = Body::dynamic().with_collider(slick(shape.clone().into())).at([1.0, 0.0, *height]);
            let slider = world.add_body(&slider.with_linear_velocity([0.3, 0.0, 0.0])).unwrap();
            run(&mut world, 3.0, FRAME);
            assert!(position(&world, slider).x < 1.301, "the {name} is at {:?}", position(&world, slider));
        }
    }
}

#[test]
fn a_ball_sleeps_on_a_seam_in_a_slit_and_in_a_shallow_groove() {
    let radius: f64 = 0.1;
    for (slit, slope) in [(0.0, 0.0), (0.008, 0.0), (0.0, 0.04)] {
        let mut world = empty::<f32>(Settings::default());
        for side in [-1.0, 1.0] {
            let tile = unit_tile().at([side * (0.5 + slit / 2.0), 0.0, -0.5]);
            let tilt = Quat::from_axis_angle(Vec3::Y, -side * slope);
            world.add_body(&Body::fixed().with_collider(tile).with_rotation(tilt)).unwrap();
        }
        let ball = world.add_body(&ball(radius, 1.0).at([0.001, 0.0, 0.102])).unwrap();
        run(&mut world, 4.0, FRAME);
        assert!(world.body(ball).unwrap().is_asleep(), "with a slit of {slit} m and a slope of {slope}");
        let height = (radius * radius - slit * slit / 4.0).sqrt() / libm::cos(slope);
        assert_near(position(&world, ball).z, height, 2e-4);
    }
}

#[test]
fn a_body_that_rests_across_a_seam_is_held_by_either_tile() {
    let mut world = tiled(&unit_tile(), Vec3::ZERO, Settings::default());
    let first = world.bodies().next().unwrap().handle();
    let ball = world.add_body(&ball(0.2, 1.0).at([0.52, 0.0, 0.2])).unwrap();
    run(&mut world, 1.0, FRAME);
    assert!(world.body(ball).unwrap().is_asleep());
    world.remove_body(first).unwrap();
    run(&mut world, 1.0, FRAME);
    assert!((position(&world, ball) - Vec3::new(0.52, 0.0, 0.2)).length() < 5e-4);
}

#[test]
fn a_ball_rolls_straight_down_a_ramp_of_triangles() {
    let angle = 20f64.to_radians();
    let tilt = Quat::from_axis_angle(Vec3::Y, angle);
    for ramp in [flat_mesh(24, 0.5), flat_field(24, 0.5)] {
        let mut world = empty::<f32>(awake());
        let ramp = Collider::new(ramp).with_friction(1.0);
        world.add_body(&Body::fixed().with_collider(ramp).with_rotation(tilt)).unwrap();
        let ball = Body::dynamic().with_collider(Collider::sphere(0.1).unwrap().with_friction(1.0));
        let ball = world.add_body(&ball.at(tilt * Vec3::new(-3.0, 0.13, 0.1))).unwrap();
        run(&mut world, 2.0, 1.0 / 240.0);
        let expected = 5.0 / 7.0 * GRAVITY * libm::sin(angle);
        assert_near(velocity(&world, ball).length() / 2.0, expected, 0.01 * expected);
        assert_near(position(&world, ball).y, 0.13, 0.001);
    }
}

#[test]
fn a_ball_drops_between_the_pieces_of_a_urdf_mesh_and_onto_the_hull_of_an_mjcf_one() {
    let mut tray = String::new();
    for (low, high) in [([-1., -1., 0.], [1., 1., 0.1]), ([-1., -1., 0.1], [-0.9, 1., 1.]), ([0.9, -1., 0.1], [1.; 3])]
    {
        tray += &format!("o piece{}\n", tray.len());
        for corner in 0..8 {
            let [x, y, z]: [f64; 3] = [0, 1, 2].map(|axis| [low, high][corner >> axis & 1][axis]);
            tray += &format!("v {x} {y} {z}\n");
        }
        for face in [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]] {
            tray += &format!("f {}\n", face.map(|corner: i32| (corner - 8).to_string()).join(" "));
        }
    }
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("tray.obj"), tray).unwrap();
    let urdf = r#"<robot name="tray"><link name="tray">
        <collision><geometry><mesh filename="tray.obj"/></geometry></collision></link></robot>"#;
    let mjcf = r#"<mujoco><asset><mesh name="tray" file="tray.obj"/></asset>
        <worldbody><geom type="mesh" mesh="tray"/></worldbody></mujoco>"#;
    for (text, height) in [(urdf, 0.15), (mjcf, 1.05)] {
        let scene = kinetra::load_str(text, folder, &LoadOptions::default()).unwrap();
        let (mut world, _) = spawn::<f32>(&scene, Settings::default());
        let ball = world.add_body(&ball(0.05, 1.0).at([0.1, 0.2, 1.5])).unwrap();
        run(&mut world, 2.0, FRAME);
        assert_near(position(&world, ball).z, height, 5e-4);
    }
}
