//! Saved worlds that are whole.

use kinetra::ShapeView;
use kinetra::math::Fixed;

use super::*;

#[test]
fn a_world_is_written_the_same_after_it_is_read() {
    let mut world = playground::<f64>(Settings::default(), &["contraption.xml", "sensors.xml"]);
    (0..30).for_each(|_| tick(&mut world));
    let read = World::<f64>::from_bytes(&world.to_bytes()).unwrap();
    assert!(read.to_bytes() == world.to_bytes());
    for (own, original) in read.spawns().zip(world.spawns()) {
        assert_eq!(format!("{:?}", own.scene()), format!("{:?}", original.scene()));
    }
    assert!(read.colliders().zip(world.colliders()).all(|(own, original)| own.shape() == original.shape()));
}

#[test]
fn shapes_come_back_to_the_bit_in_every_number_type() {
    fn check<S: Number>() {
        let world = playground::<S>(Settings::default(), &[]);
        let read = World::<S>::from_bytes(&world.to_bytes()).unwrap();
        assert!(read.colliders().zip(world.colliders()).all(|(own, original)| own.shape() == original.shape()));
    }
    check::<f32>();
    check::<Fixed>();
    let error = World::<f32>::from_bytes(&World::<Fixed>::new().to_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "the world was saved in fixed, and cannot go on in f32; read it as fixed");
}

#[test]
fn a_mesh_and_a_scene_are_stored_once_and_shared_again() {
    let mut scene = Scene::new();
    scene.add_body(Body::fixed().with_collider(level(40)));
    let (mut world, _) = spawn::<f64>(&scene, Settings::default());
    let one = world.to_bytes().len();
    (0..4).for_each(|_| _ = world.spawn(&scene).unwrap());
    world.add_body(&Body::fixed().with_collider(level(40))).unwrap();
    assert!(one > 50_000 && world.to_bytes().len() < one + 10_000);
    let read = World::<f64>::from_bytes(&world.to_bytes()).unwrap();
    let meshes = read.colliders().map(|collider| match collider.shape().view() {
        ShapeView::TriangleMesh(mesh) => std::ptr::from_ref(mesh),
        other => panic!("{other:?}"),
    });
    assert_eq!(meshes.collect::<std::collections::HashSet<_>>().len(), 1);
}

/// As a later version reads it: the caches are there, but are not its own.
fn of_another_edition(bytes: &[u8]) -> Vec<u8> {
    let edition = env!("CARGO_PKG_VERSION");
    rewritten(bytes, edition.as_bytes(), "0".repeat(edition.len()).as_bytes())
}

#[test]
fn a_world_goes_on_without_its_caches() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    let (sleepers, stack) = (tower(&mut world, 0.0, 3), tower(&mut world, 3.0, 5));
    world.body_mut(stack[0]).unwrap().set_can_sleep(false);
    let bob = world.add_body(&ball(0.1, 1.0).at([1.0, -3.0, 3.0])).unwrap();
    world.add_constraint(None, bob, &Constraint::ball().with_anchors([0.0, -3.0, 3.0], [-1.0, 0.0, 0.0])).unwrap();
    let zone = Collider::sphere(0.5).unwrap().with_trigger(true);
    world.add_body(&Body::fixed().at([3.0, 0.0, 1.0]).with_collider(zone)).unwrap();
    run(&mut world, 1.5, FRAME);
    assert!(world.body(sleepers[2]).unwrap().is_asleep());

    let mut cold = World::<f64>::from_bytes(&of_another_edition(&world.to_bytes())).unwrap();
    assert_same(&cold, &World::from_bytes(&world.to_compact_bytes()).unwrap());
    assert!(world.bodies().zip(cold.bodies()).all(|(warm, cold)| warm.state() == cold.state()));
    let mut undermined = cold.clone();
    for _ in 0..90 {
        [&mut world, &mut cold].into_iter().for_each(|world| run(world, FRAME, FRAME));
        let is_quiet = |event: &Event<f64>| matches!(event, Event::Woke(_) | Event::Slept(_));
        assert!(cold.events().iter().all(is_quiet), "nothing begins to touch again: {:?}", cold.events());
    }
    for body in [sleepers[2], stack[4], bob] {
        assert_near((position(&cold, body) - position(&world, body)).length(), 0.0, 2e-3);
    }
    assert!(cold.body(sleepers[2]).unwrap().is_asleep());
    undermined.remove_body(sleepers[0]).unwrap();
    run(&mut undermined, 1.5, FRAME);
    assert_near(position(&undermined, sleepers[2]).z, 1.5, 0.01);
}

#[test]
fn writing_replaces_a_file_whole_or_not_at_all() {
    let (folder, (mut world, _)) = (tempfile::tempdir().unwrap(), with_floor::<f64>(awake()));
    let path = folder.path().join("world.kinetra");
    world.write_file(&path).unwrap();
    // A second name for the old bytes would see any write into them.
    let (old, witness) = (std::fs::read(&path).unwrap(), folder.path().join("witness"));
    std::fs::hard_link(&path, &witness).unwrap();
    tower(&mut world, 0.0, 2);
    world.write_file(&path).unwrap();
    assert_eq!(std::fs::read(witness).unwrap(), old);
    assert_same(&World::read_file(&path).unwrap(), &world);

    for bad in [folder.path().join("absent/world.kinetra"), folder.path().into()] {
        assert!(world.write_file(&bad).unwrap_err().to_string().starts_with(bad.to_str().unwrap()));
        assert!(World::<f64>::read_file(&bad).is_err());
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2, "no draft is left");
}
