//! Fast bodies pass through nothing, hit nothing that they miss, and lose no time.

use kinetra::math::Fixed;
use kinetra::prelude::*;
use kinetra::{Number, Party};

use crate::shapes::*;
use crate::support::*;

/// A fixed wall of 2 mm across the x axis.
fn thin_wall(x: f64) -> Body {
    Body::fixed().with_collider(Collider::cuboid([0.001, 5.0, 5.0]).unwrap()).at([x, 0.0, 0.0])
}

fn elastic_ball(radius: f64) -> Body {
    Body::dynamic().with_collider(Collider::sphere(radius).unwrap().with_restitution(1.0))
}

fn stops_every_shape<S: Number>(origin: Vec3<f64>) {
    let facing = Quat::between(Vec3::Z, -Vec3::X);
    let walls = [Collider::cuboid([8.0, 8.0, 0.001]).unwrap(), Collider::new(flat_mesh(8, 2.0))];
    for (wall, (name, shape, _)) in walls.iter().flat_map(|wall| solids(0.05).into_iter().map(move |it| (wall, it))) {
        for (speed, spin) in [(20.0, 0.0), (100.0, 0.0), (100.0, 40.0), (900.0, 10.0)] {
            let mut world = empty::<S>(weightless());
            world.add_body(&Body::fixed().with_collider(wall.clone()).with_rotation(facing).at(origin)).unwrap();
            let shot = Body::dynamic().with_collider(shape.clone()).at(origin + Vec3::new(-2.1, 0.2, 0.3));
            let shot =
                shot.with_linear_velocity([speed, 0.0, 0.0]).with_angular_velocity([0.0, 0.6 * spin, 0.8 * spin]);
            let shot = world.add_body(&shot).unwrap();
            for _ in 0..12 {
                run(&mut world, FRAME, FRAME);
                let at = position(&world, shot) - origin;
                assert!(at.x < 0.0 || at.y.abs().max(at.z.abs()) > 8.0, "a {name} at {speed} m/s is at {at:?}");
            }
            assert!(velocity(&world, shot).length() < speed, "a {name} at {speed} m/s gained speed");
        }
    }
}

#[test]
fn a_thin_wall_stops_every_shape_in_every_number_type() {
    stops_every_shape::<f32>(Vec3::ZERO);
    stops_every_shape::<f32>(Vec3::new(5000.0, 0.0, 0.0));
    stops_every_shape::<f64>(Vec3::ZERO);
    stops_every_shape::<Fixed>(Vec3::ZERO);
}

#[test]
fn a_bullet_stops_at_the_first_wall_and_reports_it_unless_sweeps_are_off() {
    for continuous in [true, false] {
        let mut world = empty::<f32>(weightless().with_continuous(continuous));
        let [_, near] = [1.2, 1.0].map(|x| world.add_body(&thin_wall(x)).unwrap());
        let bullet = world.add_body(&ball(0.01, 0.02).with_linear_velocity([300.0, 0.0, 0.0])).unwrap();
        run(&mut world, FRAME, FRAME);
        assert_near(position(&world, bullet).x, if continuous { 0.989 } else { 5.0 }, 1e-4);
        if !continuous {
            continue;
        }
        let [Event::ContactBegan(_), Event::Impact(impact)] = world.events() else { panic!("{:?}", world.events()) };
        assert_eq!(impact.parties.map(|party: Party| party.body), [near, bullet]);
        assert_near(impact.speed.into(), 300.0, 0.01);
        assert_near(impact.impulse.into(), 6.0, 0.01);
        assert!((impact.point - Vec3::new(0.999, 0.0, 0.0)).length() < 1e-4);
    }
}

#[test]
fn two_flagged_balls_head_on_swap_their_velocities() {
    for start in [0.3, 1.0, 1.7, 2.5, 3.38] {
        let mut world = empty::<f32>(weightless());
        let [left, right] = [-1.0, 1.0].map(|side| {
            let ball = elastic_ball(0.05).with_continuous(true).at([side * start, 0.0, 0.0]);
            world.add_body(&ball.with_linear_velocity([-100.0 * side, 0.0, 0.0])).unwrap()
        });
        for _ in 0..10 {
            run(&mut world, FRAME, FRAME);
            assert!(position(&world, left).x < position(&world, right).x);
        }
        assert_near(velocity(&world, left).x, -100.0, 0.1);
        assert_near(velocity(&world, right).x, 100.0, 0.1);
    }
}

#[test]
fn only_a_flagged_bullet_hits_a_sleeping_body() {
    for flagged in [true, false] {
        let mut world = empty::<f32>(weightless().with_sleep(true));
        let target = world.add_body(&ball(0.05, 3.0)).unwrap();
        run(&mut world, 1.0, FRAME);
        assert!(world.body(target).unwrap().is_asleep());
        let bullet = ball(0.01, 1.0).with_continuous(flagged).at([-1.0, 0.0, 0.0]);
        world.add_body(&bullet.with_linear_velocity([200.0, 0.0, 0.0])).unwrap();
        run(&mut world, 0.1, FRAME);
        assert_near(velocity(&world, target).x, if flagged { 50.0 } else { 0.0 }, 0.01);
    }
}

#[test]
fn a_cube_that_lands_and_slides_loses_no_time() {
    let tiles = (0..80).map(|tile| Collider::cuboid([0.25; 3]).unwrap().at([0.5 * f64::from(tile) - 1.0, 0.0, -0.25]));
    let floors = [vec![Collider::plane()], vec![Collider::new(flat_mesh(80, 1.0))], tiles.collect()];
    for (floor, fall) in floors.iter().flat_map(|floor| [(floor, 0.0), (floor, 8.0)]) {
        let mut world = empty::<f32>(awake());
        for collider in floor {
            world.add_body(&Body::fixed().with_collider(collider.clone().with_friction(0.0))).unwrap();
        }
        let cube = Body::dynamic().with_collider(Collider::cuboid([0.1; 3]).unwrap().with_friction(0.0));
        let cube = world.add_body(&cube.at([0.0, 0.03, 0.3]).with_linear_velocity([30.0, 0.0, -fall])).unwrap();
        for step in 0..60 {
            let before = position(&world, cube).x;
            run(&mut world, FRAME, FRAME);
            let advance = position(&world, cube).x - before;
            assert!((advance - 0.5).abs() < 0.01, "{advance} m in step {step}, on {} pieces", floor.len());
        }
        assert_near(position(&world, cube).z, 0.1, 0.002);
    }
}

#[test]
fn a_near_miss_is_no_hit() {
    for (spare, phase) in [0.02, 0.004].into_iter().flat_map(|spare| (0..170).map(move |phase| (spare, phase))) {
        let mut world = empty::<f32>(weightless());
        world.add_body(&Body::fixed().with_collider(Collider::cuboid([0.5; 3]).unwrap())).unwrap();
        let start = [-3.0 - 0.01 * f64::from(phase), 0.55 + spare, 0.0];
        let ball = world.add_body(&ball(0.05, 1.0).at(start).with_linear_velocity([100.0, 0.0, 0.0])).unwrap();
        for _ in 0..5 {
            run(&mut world, FRAME, FRAME);
            assert_eq!(world.events(), [], "from {start:?}");
        }
        assert_eq!(velocity(&world, ball), Vec3::new(100.0, 0.0, 0.0));
    }
}

#[test]
fn no_bead_escapes_a_shaken_cup() {
    let (half, dt) = (0.04, 1.0 / 500.0);
    for direction in [Vec3::X, Vec3::Z, Vec3::new(0.6, 0.48, 0.64)] {
        let mut world = empty::<f32>(Settings::default());
        let mut cup = Body::kinematic();
        for (axis, side) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let wall = Collider::cuboid(Vec3::repeat(half + 0.002) - axis * (half + 0.001)).unwrap();
            cup = cup.with_collider(wall.at(axis * (side * (half + 0.001))).with_restitution(0.5));
        }
        let cup = world.add_body(&cup).unwrap();
        let beads: Vec<_> = (0..10)
            .map(|index| Vec3::new(0.006 * f64::from(index) - 0.03, 0.005 * f64::from(index % 3), -0.03))
            .map(|at| world.add_body(&elastic_ball(0.0025).at(at)).unwrap())
            .collect();
        for step in 1..=1500 {
            let target = direction * (0.2 * libm::sin(25.0 * dt * f64::from(step)));
            world.body_mut(cup).unwrap().move_to(Pose::from_translation(target.cast())).unwrap();
            run(&mut world, dt, dt);
            for &bead in &beads {
                assert!((position(&world, bead) - target).abs().max_component() < half, "in step {step}");
            }
        }
    }
}

#[test]
fn a_fast_ball_passes_what_it_may_not_meet() {
    let mut world = empty::<f32>(weightless());
    let mut filtered = thin_wall(1.0);
    filtered.colliders[0].filter = Filter::new(2, 2);
    world.add_body(&filtered).unwrap();
    let excluded = world.add_body(&thin_wall(2.0)).unwrap();
    let ball = world.add_body(&ball(0.05, 1.0).with_linear_velocity([200.0, 0.0, 0.0])).unwrap();
    world.set_excluded(ball, excluded, true).unwrap();
    run(&mut world, FRAME, FRAME);
    assert_near(position(&world, ball).x, 200.0 * FRAME, 1e-5);
    assert_eq!((velocity(&world, ball), world.events()), (Vec3::new(200.0, 0.0, 0.0), &[][..]));
}

#[test]
fn a_kinematic_blade_misses_no_target() {
    for (reach, phase) in [0.3, 0.6, 0.95].into_iter().flat_map(|reach| (0..40).map(move |phase| (reach, phase))) {
        let mut world = empty::<f32>(weightless().with_sleep(true));
        let blade = Collider::cuboid([0.5, 0.005, 0.05]).unwrap().at([0.5, 0.0, 0.0]).with_friction(0.0);
        let blade = world.add_body(&Body::kinematic().with_collider(blade)).unwrap();
        let angle = 0.3 + 0.13 * f64::from(phase);
        let outward = Vec3::new(libm::cos(angle), libm::sin(angle), 0.0);
        let target = Body::dynamic().with_collider(Collider::sphere(0.02).unwrap().with_friction(0.0));
        let target = world.add_body(&target.at(outward * reach)).unwrap();
        run(&mut world, 0.6, FRAME);
        world.body_mut(blade).unwrap().set_angular_velocity([0.0, 0.0, 30.0]).unwrap();
        let impact = (0..12).find_map(|_| {
            run(&mut world, FRAME, FRAME);
            impacts(&world).first().copied()
        });
        // It leaves along the blade's normal, at the blade's speed.
        let speed = impact.unwrap_or_else(|| panic!("missed at {angle} rad and {reach} m")).speed;
        assert_near(speed.into(), 30.0 * reach, 0.02 * 30.0 * reach);
        assert_near(velocity(&world, target).dot(Vec3::Z.cross(outward)), 30.0 * reach, 0.03 * 30.0 * reach);
    }
}

#[test]
fn a_spinning_rod_hits_a_post() {
    let (mass, half, reach, spin) = (1.0, 0.5, 0.4, 60.0);
    let mut world = empty::<f64>(weightless());
    let post = Collider::capsule(0.005, 0.2).unwrap().with_friction(0.0);
    world.add_body(&Body::fixed().with_collider(post).at([0.0, reach, 0.0])).unwrap();
    let rod = Collider::cuboid([half, 0.005, 0.005]).unwrap().with_mass(mass).with_friction(0.0);
    let rod = world.add_body(&Body::dynamic().with_collider(rod).with_angular_velocity([0.0, 0.0, spin])).unwrap();
    run(&mut world, 2.0 * FRAME, FRAME);
    // The point that hits stops, and the angular momentum about it is kept.
    let inertia = mass * half * half / 3.0;
    let after = spin * inertia / (inertia + mass * reach * reach);
    assert_near(world.body(rod).unwrap().angular_velocity().z, after, 0.01 * after);
    assert_near(velocity(&world, rod).x, after * reach, 0.01 * after * reach);
}

#[test]
fn a_box_that_lands_flat_stops_without_spinning() {
    for height in [0.13, 0.3, 0.45, 0.58] {
        let (mut world, _) = with_floor::<f32>(weightless());
        let body =
            world.add_body(&cube(0.2, 1.0).at([0.0, 0.0, height]).with_linear_velocity([0.0, 0.0, -30.0])).unwrap();
        run(&mut world, 0.1, FRAME);
        assert!(velocity(&world, body).length() < 0.01 && world.body(body).unwrap().angular_velocity().length() < 0.1);
        assert_near(position(&world, body).z, 0.1, 1e-3);
    }
}

#[test]
fn a_fast_link_stops_at_a_wall() {
    let mut scene = Scene::new();
    let tip = Collider::sphere(0.02).unwrap().at([1.0, 0.0, 0.0]);
    scene.add_body(Body::link(Joint::hinge([0.0, 0.0, 1.0])).with_collider(tip));
    scene.add_body(Body::fixed().with_collider(Collider::cuboid([0.001, 0.5, 0.5]).unwrap()).at([0.0, 1.0, 0.0]));
    let (mut world, arm) = spawn::<f32>(&scene, weightless());
    world.spawned_mut(arm).unwrap().set_qvel(&[25.0]).unwrap();
    run(&mut world, 0.5, FRAME);
    assert_near(world.spawned(arm).unwrap().qpos()[0].into(), libm::acos(0.021), 0.002);
}

#[test]
fn a_body_that_is_struck_within_a_step_stays_on_its_side_of_a_wall() {
    let mut world = empty::<f32>(weightless());
    world.add_body(&thin_wall(0.3)).unwrap();
    let struck = world.add_body(&ball(0.02, 0.01)).unwrap();
    // A glancing blow, so that the bullet does not follow it to the wall.
    let bullet = ball(0.02, 1.0).with_continuous(true).at([-0.02, -0.3, 0.0]);
    world.add_body(&bullet.with_linear_velocity([0.0, 200.0, 0.0])).unwrap();
    run(&mut world, FRAME, FRAME);
    let (at, speed) = (position(&world, struck), velocity(&world, struck));
    assert!(speed.x * FRAME > 0.6, "it would have passed");
    assert_near(at.x, 0.279, 1e-3);
    assert!(at.y > 0.8 * speed.y * FRAME, "it keeps its way along the wall");
    run(&mut world, FRAME, FRAME);
    assert!(position(&world, struck).x < 0.28 && velocity(&world, struck).x < 0.01);
}

#[test]
fn bouncing_shots_stay_in_a_room_with_the_same_bits_on_any_number_of_threads() {
    let hashes = [1, 3].map(|threads| {
        let (mut world, mut random) = (empty::<f32>(awake().with_threads(threads)), Random(7));
        for (axis, side) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [(axis, -2.0), (axis, 2.0)]) {
            let wall = Collider::new(flat_mesh(2, 2.0)).with_restitution(1.0);
            let facing = Quat::between(Vec3::Z, axis);
            world.add_body(&Body::fixed().with_collider(wall).with_rotation(facing).at(axis * side)).unwrap();
        }
        let shapes = solids(0.05);
        let mut shot = |index: usize| {
            let shape = Collider::new(shapes[index % shapes.len()].1.clone()).with_restitution(0.6);
            let shot = Body::dynamic().with_collider(shape).at(random.vector(1.8));
            world.add_body(&shot.with_linear_velocity(random.vector(120.0))).unwrap()
        };
        let shots: Vec<_> = (0..120).map(&mut shot).collect();
        for step in 0..120 {
            run(&mut world, FRAME, FRAME);
            for (index, &shot) in shots.iter().enumerate() {
                let at = position(&world, shot);
                assert!(
                    at.abs().max_component() < 2.0,
                    "a {} at {at:?} in step {step}",
                    shapes[index % shapes.len()].0
                );
            }
        }
        world.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn sweeps_triggers_seams_and_the_hook_stop_allocating() {
    let mut world = empty::<f32>(awake());
    let slick = |collider: Collider| collider.with_friction(0.0).with_restitution(1.0);
    for side in [-1.0, 1.0] {
        let tile = Collider::cuboid([1.0; 3]).unwrap().at([side, 0.0, -1.0]).with_hooked(true);
        let wall = Collider::cuboid([0.01, 1.0, 1.0]).unwrap().at([2.0 * side, 0.0, 1.0]);
        world.add_body(&Body::fixed().with_collider(slick(tile)).with_collider(slick(wall))).unwrap();
    }
    world.add_body(&Body::fixed().with_collider(Collider::sphere(0.3).unwrap().with_trigger(true))).unwrap();
    let puck = Body::dynamic().with_collider(slick(Collider::sphere(0.1).unwrap())).at([0.0, 0.0, 0.1]);
    let puck = world.add_body(&puck.with_linear_velocity([23.0, 0.0, 0.0])).unwrap();
    let mut play = || (0..300).for_each(|_| _ = world.step_with(1.0 / 60.0, |it| it.set_friction(0.0).unwrap()));
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert_near(velocity(&world, puck).x.abs(), 23.0, 0.01);
}
