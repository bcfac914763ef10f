//! What games ask of rollback.

use std::process::Command;

use kinetra::Snapshot;

use super::*;

/// A kinematic blade about to plough into fifty crates.
fn crates_and_pusher() -> World<f64> {
    let (mut world, _) = with_floor(Settings::default());
    for index in 0..50 {
        let [x, y, z] = [index % 5, index / 5 % 5, index / 25].map(f64::from);
        world.add_body(&cube(0.5, 5.0).at([0.52 * x, 0.52 * y + 0.05 * x, 0.25 + 0.5 * z])).unwrap();
    }
    let blade = Body::kinematic().at([-1.3, 1.0, 0.4]).with_rotation(Quat::from_axis_angle(Vec3::Z, 0.3));
    let blade = blade.with_collider(Collider::cuboid([0.1, 1.5, 0.4]).unwrap());
    world.add_body(&blade.with_linear_velocity([2.0, 0.0, 0.0])).unwrap();
    world
}

/// What a ray hits at once, and the hash after each of 270 ticks.
fn sequel(world: &mut World<f64>) -> String {
    let hit = world.cast_ray(&Ray::new([5.0, 1.0, 0.7], [-1.0, 0.0, 0.0]), &QueryFilter::default()).unwrap();
    let hashes = (0..270).map(|_| world.step(FRAME).map(|_| world.state_hash()).unwrap());
    format!("{:?} {:x?}", hit.unwrap(), hashes.collect::<Vec<_>>())
}

#[test]
fn a_shove_goes_on_the_same_after_a_restore_and_in_a_fresh_process() {
    const NAME: &str = "rollback::scenarios::a_shove_goes_on_the_same_after_a_restore_and_in_a_fresh_process";
    if let Some(path) = std::env::var_os("KINETRA_TEST_RESUME") {
        return println!("sequel: {}", sequel(&mut World::read_file(path).unwrap()));
    }
    let mut world = crates_and_pusher();
    run(&mut world, 0.5, FRAME);
    let speeds: Vec<_> = world.bodies().map(|body| body.linear_velocity().length()).collect();
    assert!(speeds[1..51].iter().any(|&it| it > 1.0) && speeds[1..51].iter().any(|&it| it < 0.01), "it is mid-impact");
    let (snapshot, folder) = (world.snapshot(), tempfile::tempdir().unwrap());
    let path = folder.path().join("shove.kinetra");
    world.write_file(&path).unwrap();

    let expected = sequel(&mut world);
    world.restore(&snapshot);
    assert_eq!(sequel(&mut world), expected);
    let mut fresh = Command::new(std::env::current_exe().unwrap());
    let output = fresh.args([NAME, "--exact", "--nocapture"]).env("KINETRA_TEST_RESUME", path).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.split_once("sequel: ").and_then(|it| it.1.lines().next()), Some(&*expected));
}

fn crowd_on(level: Shape<f64>) -> (World<f64>, Vec<BodyHandle>) {
    let mut world = empty(Settings::default());
    world.add_body(&Body::fixed().with_collider(level)).unwrap();
    let add = |index: u32| {
        let place = [0.7 * f64::from(index % 20) - 7.0, 0.7 * f64::from(index / 20 % 20) - 7.0, 0.3];
        let body = if index < 400 { cube(0.4, 1.0).at(place) } else { ball(0.15, 1.0).at([place[0], place[1], 0.7]) };
        world.add_body(&body).unwrap()
    };
    let bodies = (0..800).map(add).collect();
    (world, bodies)
}

#[test]
fn a_replay_repeats_spawns_removals_and_edits() {
    let (mut world, bodies) = crowd_on(level(224));
    run(&mut world, 100.0 * FRAME, FRAME);
    let play = |world: &mut World<f64>| {
        let mut log = Vec::new();
        for tick in 100..108 {
            let added =
                [102, 106].contains(&tick).then(|| world.add_body(&cube(0.5, 9.0).at([0.0, 0.0, 0.7])).unwrap());
            if tick == 104 {
                world.remove_body(bodies[215]).unwrap();
            }
            if tick == 105 {
                let collider = world.body(bodies[33]).unwrap().colliders().next().unwrap();
                world.collider_mut(collider).unwrap().set_material(Material::default().with_friction(0.0)).unwrap();
            }
            world.step(FRAME).unwrap();
            log.push((added, world.events().to_vec(), world.state_hash()));
        }
        log
    };
    let snapshot = world.snapshot();
    let first = play(&mut world);
    let (added, reusing) = (first[2].0.unwrap(), first[6].0.unwrap());
    assert!(reusing.to_bits() as u32 == bodies[215].to_bits() as u32 && first.iter().any(|it| !it.1.is_empty()));
    world.restore(&snapshot);
    assert!(world.body(added).is_err() && world.body(reusing).is_err() && world.body(bodies[215]).is_ok());
    assert_eq!(play(&mut world), first);
}

#[test]
fn a_snapshots_size_does_not_depend_on_the_level() {
    // The small level is the middle of the large one, so the same contacts arise on both.
    let [small, large] = [40, 224].map(|cells| {
        let (mut world, _) = crowd_on(level(cells));
        run(&mut world, 0.1, FRAME);
        allocation_counter::measure(|| drop(world.snapshot())).bytes_total
    });
    assert!(small > 100_000 && large == small, "{small} and {large} bytes");
}

#[test]
fn saving_into_a_used_snapshot_and_restoring_allocate_nothing() {
    for solver in [Solver::Impulse, Solver::Newton] {
        let scenes = ["contraption.xml", "sensors.xml", "forces/fluid.xml", "forces/actuators.xml"];
        let mut world = playground::<f64>(Settings::default().with_solver(solver), &scenes);
        let (mut early, mut late) = (Snapshot::default(), Snapshot::default());
        (0..20).for_each(|_| tick(&mut world));
        world.save(&mut early);
        (0..20).for_each(|_| tick(&mut world));
        world.save(&mut late);
        let mut reused = late.clone();
        let mut swap = || {
            for snapshot in [&early, &late] {
                world.restore(snapshot);
                world.save(&mut reused);
            }
        };
        swap();
        assert_eq!(allocation_counter::measure(swap).count_total, 0);
        assert_same(reused.world(), late.world());
    }
}

#[test]
fn a_snapshot_restores_into_any_world_which_keeps_its_threads() {
    let mut source = playground::<f64>(Settings::default(), &["contraption.xml"]);
    let mut other =
        playground::<f64>(awake().with_solver(Solver::Pgs).with_threads(2), &["sensors.xml", "forces/fluid.xml"]);
    (0..10).for_each(|_| [&mut source, &mut other].into_iter().for_each(tick));
    other.restore(&source.snapshot());
    assert_eq!(other.settings(), source.settings().with_threads(2));
    (0..20).for_each(|_| [&mut source, &mut other].into_iter().for_each(tick));
    assert_same(&other, &source);
}
