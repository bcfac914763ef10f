//! Files of version 1, which between them hold every kind of thing that is saved. They must never change.
//!
//! None has caches that are read, and no value here is the result of a step, so a change to a solver does not matter.

use kinetra::math::Fixed;
use kinetra::{Batch, BodyKind, BodyState, Quantity, Status};

use super::*;

fn fixture(ending: &str) -> String {
    format!("{}/tests/reference/version-1{ending}.kinetra", env!("CARGO_MANIFEST_DIR"))
}

const MARKED: BodyState<f64> = BodyState::new(
    Pose { translation: Vec3::new(11.5, 0.25, 0.75), rotation: Quat { w: 0.5, x: -0.5, y: 0.5, z: 0.5 } },
    Vec3::new(0.1, -0.2, 0.3),
    Vec3::new(1.0, 2.0, -3.0),
);

/// The playground with seven models, stepped and then given these values.
#[test]
fn bodies_and_robots_still_read() {
    let mut world = World::<f64>::read_file(fixture("")).unwrap();
    assert_eq!((world.time(), world.settings().substeps, world.settings().gravity.z), (12.5, 3, -9.81));
    let counts = [world.spawns().count(), world.vehicles().count(), world.characters().count()];
    assert_eq!(counts, [7, 2, 2]);

    let cone = world.bodies().find(|body| body.user_data() == 4).unwrap();
    assert_eq!((cone.state(), cone.kind()), (MARKED, BodyKind::Dynamic));
    let collider = world.collider(cone.colliders().next().unwrap()).unwrap();
    assert_eq!((collider.shape(), collider.material().friction), (&Shape::cone(0.2, 0.15).unwrap(), 0.125));
    assert_eq!(cone.constraints().count(), 1);

    let contraption = world.spawns().find(|it| it.scene().name == "contraption").unwrap();
    assert_eq!(contraption.qvel()[30..34], [0.25; 4]);
    assert_eq!((contraption.ctrl(), &*contraption.act()), (&[0.5, -0.75][..], &[0.375][..]));
    assert_eq!(world.body(contraption.body("hand").unwrap()).unwrap().kind(), BodyKind::Link);
    let sign = world.spawns().last().unwrap().scene();
    let visuals = &sign.bodies().next().unwrap().1.visuals;
    assert_eq!((visuals.len(), visuals[0].color), (3, Some([1.0, 0.5, 0.25, 1.0])));
    assert_eq!(sign.keyframe("raised").unwrap().qpos, [0.5]);
    assert!(world.vehicles().all(|vehicle| vehicle.engine_speed() > 80.0));

    // The floor's user data is the handle that the next body would have been given, in a slot that was freed.
    let next = BodyHandle::from_bits(world.bodies().next().unwrap().user_data());
    assert!(world.body(next).is_err() && next.to_bits() >> 32 > 1);
    assert_eq!(world.add_body(&Body::fixed()).unwrap(), next);
    run(&mut world, 0.02, 0.002);
}

/// The soft scene and whatever the first file lacks, stepped and then edited.
#[test]
fn deformables_and_pending_edits_still_read() {
    let mut world = World::<f64>::read_file(fixture("-soft")).unwrap();
    assert_eq!((world.time(), world.deformables().count(), world.compliant_distances().count()), (2.5, 9, 1));
    let [soft, rest] = ["soft", "rest"].map(|name| world.spawns().find(|it| it.scene().name == name).unwrap());
    let [cloth, rod, balloon] = ["cloth", "rod", "balloon"].map(|name| soft.deformable(name).unwrap());
    let velocities: Vec<_> = (0..9).map(|vertex| Vec3::Z * (f64::from(vertex) / 8.0)).collect();
    assert_eq!(world.deformable(cloth).unwrap().velocities().collect::<Vec<_>>(), velocities);
    assert_eq!(world.deformable(rod).unwrap().description().shear_modulus, Some(2e7));
    assert_eq!(world.deformable(balloon).unwrap().description().pressure, Some(500.0));
    assert!(world.deformables().any(|it| it.user_data() == 9 && it.is_asleep()));

    let keyframe = rest.scene().keyframe("full").unwrap();
    assert_eq!((keyframe.qvel[0], keyframe.ctrl, keyframe.act), (1.5, vec![0.5, 0.25], vec![0.125, 0.75]));
    assert_eq!(rest.scene().constraint("slider").unwrap().break_torque, Some(8e3));
    let sign = world.bodies().find(|it| it.name() == "sign").unwrap();
    let color = world.collider(sign.colliders().next().unwrap()).unwrap().color();
    assert_eq!((sign.visuals().len(), color), (1, Some([1.0, 0.5, 0.25, 1.0])));
    assert_eq!(world.characters().next().unwrap().height(), 1.25);

    // A kinematic body and a pin had been told where to go, and a trigger's occupant had been removed.
    let lift = rest.body("lift").unwrap();
    run(&mut world, TICK, TICK);
    assert_near(position(&world, lift).z, 1.125, 1e-12);
    assert_near((world.deformable(cloth).unwrap().vertex(0).unwrap() - Vec3::new(3.75, 9.75, 0.5)).length(), 0.0, 1e-9);
    assert!(world.events().iter().any(|event| matches!(event, Event::TriggerExited { .. })));
}

#[test]
fn the_other_number_types_still_read() {
    fn read<S: Number>() -> World<S> {
        let mut world = World::<S>::read_file(fixture(&format!("-{}", S::NAME))).unwrap();
        let marked = world.bodies().find(|it| it.user_data() == 7).unwrap().handle();
        assert_eq!(
            [position(&world, marked), velocity(&world, marked)],
            [[1.5, -0.25, 3.0], [0.125, 0.0, -2.0]].map(Vec3::from)
        );
        run(&mut world, TICK, TICK);
        world
    }
    assert_eq!(read::<Fixed>().deformables().count(), 5);
    // It has more than one block of particles, whose order is part of the format.
    assert_eq!(read::<f32>().deformables().last().unwrap().vertex_count(), 33 * 33);
}

#[test]
fn a_batch_still_reads() {
    let mut batch = Batch::<f64>::from_bytes(&std::fs::read(fixture("-batch")).unwrap()).unwrap();
    let statuses = batch.statuses();
    assert!(matches!(
        statuses,
        [Status::Sound, Status::Refused { quantity: Quantity::Qvel, .. }, Status::Frozen { .. }]
    ));
    for (quantity, expected) in [(Quantity::Qpos, [0.25, 0.5, 0.75]), (Quantity::Mass, [1.0, 2.0, 3.0])] {
        let mut rows = [0.0; 3];
        batch.read(quantity, &mut rows, None).unwrap();
        assert_eq!(rows, expected);
    }
    batch.reset(None).unwrap();
    batch.step(0.002, 1).unwrap();
    assert!(batch.statuses().iter().all(Status::is_sound));
}
