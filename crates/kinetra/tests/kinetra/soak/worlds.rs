//! Calls on a world as a whole, and on a batch. Whatever must reach the witness is done to its twin as well.

use kinetra::prelude::*;
use kinetra::*;

use super::descriptions as random;
use super::dice::Dice;
use super::{Kit, Operation, Outcome, WITNESS_LAYER, operations, scenes, things};

/// The world may refuse what the twin would not, but not the reverse.
fn both<S: Number, T>(
    world: &mut World<S>,
    kit: &mut Kit<S>,
    call: impl Fn(&mut World<S>) -> Result<T, WorldError>,
) -> Outcome<T> {
    let result = call(world)?;
    call(&mut kit.twin).expect("the twin takes what the world took");
    Ok(result)
}

/// What is said to be frozen is so, and everything that is frozen is counted.
fn review<S: Number>(world: &World<S>, report: StepReport<S>, kit: &mut Kit<S>) {
    let is_frozen = |event: &&Event<S>| match **event {
        Event::Frozen(body) => !world.body(body).unwrap().is_enabled(),
        Event::DeformableFrozen(deformable) => !world.deformable(deformable).unwrap().is_enabled(),
        _ => false,
    };
    assert_eq!(world.events().iter().filter(is_frozen).count(), report.frozen, "the count of frozen things");
    kit.sights.note(world, report);
}

fn hook<S: Number>(contact: &mut PendingContact<'_, S>, dice: &mut Dice) {
    _ = (contact.parties(), contact.bodies(), contact.point(), contact.separation(), contact.relative_velocity());
    match dice.below(4) {
        0 => contact.discard(),
        1 => _ = contact.set_friction(dice.number(0.0, 1.0)),
        2 => _ = contact.set_restitution(dice.number(0.0, 1.0)),
        _ => _ = contact.set_surface_velocity(dice.vector::<S>(2.0)),
    }
}

pub fn steps<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Values step * 20 => {
            let dt = dice.calmly(3.0, Dice::time_step);
            let report = both(world, kit, |world| world.step(dt))?;
            review(world, report, kit)
        };
        Values step_with_hook * 4 => {
            let dt = dice.time_step();
            let report = world.step_with(dt, |contact| hook(contact, dice))?;
            kit.twin.step(dt)?;
            review(world, report, kit)
        };
        Values forward => both(world, kit, World::forward)?;
        Values set_settings * 2 => {
            let settings = dice.calmly(2.0, random::settings).with_threads(dice.count(1..=1) as usize);
            both(world, kit, |world| world.set_settings(settings))?
        };
        Values set_time => {
            let time = dice.within(-10.0, 100.0);
            both(world, kit, |world| world.set_time(time))?
        };
        Values shift_origin => {
            let origin = dice.calmly(2.0, |dice| dice.vector::<S>(0.3));
            both(world, kit, |world| world.shift_origin(origin))?
        };
        Values explode => {
            let blast = Explosion::new(dice.point::<S>(), dice.number(1.0, 3.0), dice.number(-10.0, 50.0));
            let blast = blast.with_full_radius(dice.number(0.0, 1.0));
            world.explode(&blast, &QueryFilter::default().with_mask(!WITNESS_LAYER))?
        };
        Never profile => (world.profile().map(|it| (it.total(), it.counts().last())), world.set_profiling(dice.flag()));
        Values drive => {
            let mut driver = Driver::new(dice.time_step())?.with_max_steps(dice.count(1..=4))?;
            for _ in 0..driver.advance(dice.within(0.0, 0.03))?.min(2) {
                driver.clone().step(world)?;
                driver.step(&mut kit.twin)?;
            }
            assert!(driver.poses(world).all(|(_, pose)| pose.is_finite()), "a blended pose is not finite");
        };
    )
}

fn tick<S: Number>(dt: S) -> impl Fn(u64, &mut World<S>, &mut World<S>) -> Result<(), WorldError> {
    move |_, world, twin| world.step(dt).and_then(|_| twin.step(dt)).map(drop)
}

fn some_tick<S: Number>(dice: &mut Dice, kit: &Kit<S>) -> u64 {
    let ticks = kit.history.ticks();
    ticks.start.wrapping_add(dice.index((ticks.end - ticks.start) as usize) as u64)
}

fn damaged(mut bytes: Vec<u8>, dice: &mut Dice) -> Vec<u8> {
    if dice.is_wild() {
        let place = dice.below(bytes.len());
        if dice.flag() { bytes.truncate(place) } else { bytes[place] ^= 4 }
    }
    bytes
}

/// They put another world in the world's place.
pub fn rollbacks<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Never save => (world.save(&mut kit.snapshots[0]), kit.twin.save(&mut kit.snapshots[1]));
        Never restore => {
            world.restore(&kit.snapshots[0]);
            kit.twin.restore(&kit.snapshots[1]);
            assert_eq!(world.state_hash(), kit.snapshots[0].world().state_hash());
        };
        Never clone => *world = world.clone();
        Values reload => {
            let is_compact = dice.one_in(3);
            let written = |world: &World<S>| if is_compact { world.to_compact_bytes() } else { world.to_bytes() };
            let bytes = written(world);
            let given = damaged(bytes.clone(), dice);
            let read =
                World::from_bytes(&given).inspect_err(|error| assert!(given != bytes, "not read back: {error}"))?;
            if !is_compact && read.state_hash() != world.state_hash() {
                panic!("read back otherwise: {:?}", read.diff(world).map(|it| it.to_string()));
            }
            (*world, kit.twin) = (read, World::from_bytes(&written(&kit.twin))?)
        };
        Values start_history => kit.history = History::starting_at(dice.index(100) as u64, dice.count(1..=3) as usize)?;
        Values advance => kit.history.advance(world, &mut kit.twin, tick(dice.time_step()))?;
        Values roll_back => kit.history.roll_back(some_tick(dice, kit), world, &mut kit.twin)?;
        Values resimulate => {
            kit.history.resimulate(some_tick(dice, kit), world, &mut kit.twin, tick(S::from_f64(0.01)))?
        };
        Values amend => kit.history.amend(some_tick(dice, kit))?.0.add_body(&random::body(dice)?)?;
    )
}

fn mask<S: Number>(dice: &mut Dice, kit: &Kit<S>) -> Option<Vec<bool>> {
    dice.flag().then(|| (0..dice.length(kit.batch.world_count())).map(|_| dice.flag()).collect())
}

fn rows<S: Number>(dice: &mut Dice, batch: &Batch<S>) -> Outcome<(Quantity, Vec<S>)> {
    let quantity = dice.pick(Quantity::ALL);
    let mut rows = vec![S::ZERO; batch.width(quantity) * batch.world_count()];
    batch.read(quantity, &mut rows, None)?;
    Ok((quantity, dice.altered(rows)))
}

pub fn batches<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in Batch:
        Values new_batch => {
            let settings = dice.calmly(4.0, random::settings);
            kit.batch = Batch::with_settings(&kit.scene, dice.count(1..=3) as usize, settings)?
        };
        Values batch_of_world => kit.batch = Batch::from_world(world, dice.spawn(), dice.count(1..=1) as usize)?;
        Values step_batch * 2 => kit.batch.step(dice.time_step(), dice.below(3))?;
        Values step_batch_with => {
            let spawn = kit.batch.spawn();
            kit.batch.step_with(dice.time_step(), 2, &|slot, _, world| _ = (slot == 1).then(|| world.despawn(spawn)))?
        };
        Values forward_batch => kit.batch.forward(mask(dice, kit).as_deref())?;
        Values write_batch * 2 => {
            let (quantity, rows) = rows(dice, &kit.batch)?;
            kit.batch.write(quantity, &rows, mask(dice, kit).as_deref())?
        };
        Values read_batch => {
            let (quantity, mut rows) = rows(dice, &kit.batch)?;
            _ = kit.batch.columns(quantity, "joint1");
            kit.batch.read(quantity, &mut rows, mask(dice, kit).as_deref())?
        };
        Values scan_batch => {
            let scan = things::scan(dice, kit.batch.initial().scene())?;
            let mut rows = dice.room(scan.ray_count() * kit.batch.world_count());
            kit.batch.scan(&scan, &mut rows, mask(dice, kit).as_deref())?
        };
        Values reset_batch => kit.batch.reset(mask(dice, kit).as_deref())?;
        Values reset_batch_to => {
            let (keyframe, (quantity, rows)) =
                (scenes::keyframe(dice, kit.batch.initial().scene())?, rows(dice, &kit.batch)?);
            kit.batch.reset_to(Some(&keyframe), &[(quantity, &rows)], mask(dice, kit).as_deref())?
        };
        Values restore_slot => {
            let count = kit.batch.world_count();
            let snapshot = if dice.one_in(4) { world.snapshot() } else { kit.batch.snapshot(dice.index(count))? };
            kit.batch.restore(dice.index(count), &snapshot)?
        };
        Values set_batch_threads => kit.batch.set_threads(dice.count(1..=2) as usize)?;
        Values reload_batch => {
            let bytes = kit.batch.to_bytes();
            let given = damaged(bytes.clone(), dice);
            kit.batch =
                Batch::from_bytes(&given).inspect_err(|error| assert!(given != bytes, "not read back: {error}"))?
        };
    )
}
