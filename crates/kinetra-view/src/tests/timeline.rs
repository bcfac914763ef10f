use kinetra::draw::Owner;
use kinetra::prelude::*;

use crate::scenes::SCENES;
use crate::simulation::Simulation;
use crate::subject::{Input, Pull, Steering, Subject};

#[test]
fn a_rewind_gives_each_tick_to_the_bit_whatever_the_user_did() {
    let mut world = (SCENES.iter().find(|it| it.name == "character").unwrap().build)().unwrap();
    let mut scene = Scene::new();
    let rotor = Body::link(Joint::hinge(Vec3::Z).named("axle")).at([-5.0, 0.0, 2.0]);
    scene.add_body(rotor.with_collider(Collider::sphere(0.1).unwrap()));
    scene.add_actuator(Actuator::torque("axle"));
    world.spawn(&scene).unwrap();
    let held = world.bodies().find(|it| it.kind() == kinetra::BodyKind::Dynamic).unwrap();
    let (owner, point) = (Owner::Body(held.handle()), held.position());
    let mut simulation = Simulation::new(world).unwrap();
    let pull = Pull { grip: simulation.grip(owner, point).unwrap(), target: Vec3::Z * 3.0 };

    let mut hashes = vec![simulation.world().state_hash()];
    for tick in 0..70 {
        let steering = Steering { forward: 1.0, left: 0.0, direction: Vec3::X, acts: tick == 25, crouches: false };
        let (pull, steering) = ((10..40).contains(&tick).then_some(pull), (tick > 20).then_some(steering));
        simulation.step(&Input { controls: vec![(0, f64::from(tick % 7))], pull, steering }).unwrap();
        hashes.push(simulation.world().state_hash());
    }
    for tick in [69, 0, 1, 44, 45, 46, 15, 14, 70, 33] {
        simulation.seek(tick).unwrap();
        assert_eq!(simulation.world().state_hash(), hashes[tick as usize], "tick {tick}");
    }

    // A new step from the middle of the pull lets go, and replaces the future.
    let constraints = simulation.world().constraints().count();
    simulation.step(&Input::default()).unwrap();
    assert_eq!((simulation.ticks(), simulation.world().constraints().count()), (0..=34, constraints - 1));
    let hash = simulation.world().state_hash();
    assert!(simulation.step(&Input { controls: vec![(0, 1.0), (0, f64::NAN)], ..Input::default() }).is_err());
    assert_eq!(simulation.world().state_hash(), hash);
    simulation.seek(2).and_then(|()| simulation.seek(1000)).unwrap();
    assert!(simulation.world().state_hash() == hash && hash != hashes[34]);
}

#[test]
fn the_timeline_keeps_the_last_two_minutes() {
    let mut settings = Settings::default();
    settings.expected_timestep = 1.0 / 60.0;
    let mut simulation = Simulation::new(World::<f64>::with_settings(settings).unwrap()).unwrap();
    (0..180 * 60).for_each(|_| simulation.step(&Input::default()).unwrap());
    simulation.seek(0).unwrap();
    assert!((simulation.time() - 60.0).abs() < 0.3, "{}", simulation.time());
}
