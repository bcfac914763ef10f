//! Each world of a batch gives the bits that it would alone.

use kinetra::math::{Fixed, InstructionSet};
use kinetra::{FrictionCone, Status};

use super::*;
use crate::support::*;

fn matches_lone_worlds<S: Number>(scene: &Scene, settings: Settings, count: usize, steps: usize) {
    let seeds: Vec<_> = (0..count).collect();
    let mut batch = varied_batch::<S>(scene, settings, &seeds);
    batch.step(S::from_f64(DT), steps - 1).unwrap();
    batch.step(S::from_f64(DT), 1).unwrap();
    assert!(batch.statuses().iter().all(Status::is_sound), "{}: {:?}", settings.integrator, batch.statuses());
    assert!(rows(&batch, Quantity::ContactWrenches).iter().any(|&it| it != S::ZERO), "something touches");
    for (seed, together) in batch.worlds().iter().enumerate() {
        let (mut alone, handle) =
            spawn::<S>(scene, settings.with_threads(1).with_instruction_set(InstructionSet::Scalar));
        give(&mut alone, handle, &own_rows(scene, seed));
        step_alone(&mut alone, steps);
        assert_same(together, &alone, handle, &format!("{} {}, world {seed}", settings.solver, settings.integrator));
    }
}

#[test]
fn under_every_solver_and_integrator() {
    use Integrator::*;
    let scene = yard();
    let settings = Settings::from(&scene.options);
    matches_lone_worlds::<f64>(&scene, settings.with_solver(Solver::Impulse), 5, 30);
    for solver in [Solver::Newton, Solver::Pgs] {
        for integrator in [Euler, ExplicitEuler, Verlet, Rk4, ImplicitFast, Implicit] {
            matches_lone_worlds::<f64>(&scene, settings.with_solver(solver).with_integrator(integrator), 5, 30);
        }
    }
}

#[test]
fn for_any_count_and_any_threads() {
    let mut scene = yard();
    scene.options.optimizer.cone = FrictionCone::Elliptic;
    for (count, threads) in [(1, 1), (2, 3), (3, 1), (11, 1), (19, 3)] {
        matches_lone_worlds::<f64>(&scene, Settings::from(&scene.options).with_threads(threads), count, 30);
    }
}

#[test]
fn for_the_sample_robots() {
    for name in ["humanoid.xml", "quadruped.xml"] {
        let scene = sample(name);
        matches_lone_worlds::<f64>(&scene, Settings::from(&scene.options), 5, 50);
    }
}

#[test]
fn in_the_other_number_types() {
    let scene = yard();
    matches_lone_worlds::<f32>(&scene, Settings::from(&scene.options), 19, 30);
    matches_lone_worlds::<Fixed>(&scene, Settings::from(&scene.options).with_solver(Solver::Impulse), 3, 20);
}

#[test]
fn in_whatever_slot() {
    let scene = yard();
    let (settings, seeds) = (Settings::from(&scene.options), Vec::from_iter(0..32));
    let shuffled: Vec<_> = seeds.iter().map(|seed| (13 * seed + 5) % 32).collect();
    let mut batches =
        [(&seeds, 1), (&shuffled, 3)].map(|it| varied_batch::<f64>(&scene, settings.with_threads(it.1), it.0));
    batches.iter_mut().for_each(|batch| batch.step(DT, 40).unwrap());
    for (world, &seed) in batches[1].worlds().iter().zip(&shuffled) {
        assert_same(world, &batches[0].worlds()[seed], batches[0].spawn(), &format!("world {seed}"));
    }
    assert_ne!(batches[0].worlds()[0].state_hash(), batches[0].worlds()[1].state_hash());
}

#[test]
fn beside_worlds_that_sleep_freeze_or_have_been_edited() {
    let scene = yard();
    let mut settings = Settings::from(&scene.options).with_sleep(true);
    settings.sleep_time = 0.04;
    let edit = |slot: usize, world: &mut World<f64>, handle: SpawnHandle| {
        let body = |name| world.spawned(handle).unwrap().body(name).unwrap();
        let (trunk, crate_body) = (body("trunk"), body("crate"));
        match slot {
            0 => give(world, handle, &[(Quantity::Gravity, vec![0.0; 3]), (Quantity::Qpos, lifted(world, handle))]),
            1 => give(world, handle, &[(Quantity::JointForces, vec![1e300; 17])]),
            2 => world.remove_body(crate_body).unwrap(),
            3 => drop(world.add_body(&ball(0.05, 1.0).at([0.0, 0.0, 0.3])).unwrap()),
            4 => world.set_settings(settings.with_integrator(Integrator::Rk4)).unwrap(),
            5 => world.body_mut(trunk).unwrap().set_enabled(false),
            6 => world.set_settings(settings.with_solver(Solver::Impulse)).unwrap(),
            7 => drop(world.spawn(&sample("quadruped.xml")).unwrap()),
            8 => *world = World::from_bytes(&world.to_bytes()).unwrap(),
            _ => {}
        }
    };
    let mut batch = Batch::<f64>::with_settings(&scene, 11, settings).unwrap();
    let handle = batch.spawn();
    batch.worlds_mut().iter_mut().enumerate().for_each(|(slot, world)| edit(slot, world, handle));
    batch.step(DT, 40).unwrap();
    for (slot, together) in batch.worlds().iter().enumerate() {
        let (mut alone, _) = spawn::<f64>(&scene, settings);
        edit(slot, &mut alone, handle);
        step_alone(&mut alone, 40);
        assert_same(together, &alone, handle, &format!("world {slot}"));
        assert_eq!(batch.statuses()[slot].is_sound(), slot != 1);
    }
    let trunk = batch.initial().body("trunk").unwrap();
    assert!(batch.worlds()[0].body(trunk).unwrap().is_asleep() && !batch.worlds()[9].body(trunk).unwrap().is_asleep());
}

/// The positions, with the robot clear of the floor.
fn lifted(world: &World<f64>, spawn: SpawnHandle) -> Vec<f64> {
    let mut qpos = row(world, spawn, Quantity::Qpos);
    qpos[2] += 1.0;
    qpos
}

#[test]
fn after_a_reset_it_is_a_new_world_with_its_parameters() {
    let scene = yard();
    let (keyframe, seeds) = (scene.keyframe("kick").unwrap(), Vec::from_iter(0..40));
    let mask: Vec<_> = seeds.iter().map(|seed| seed % 8 != 1).collect();
    let qvel: Vec<_> = (0..40 * 17).map(|place| f64::from(place % 23) * 0.01).collect();
    for (solver, threads, to_keyframe) in
        [(Solver::Newton, 1, false), (Solver::Newton, 3, true), (Solver::Impulse, 1, true)]
    {
        let settings = Settings::from(&scene.options).with_solver(solver);
        let mut batch = varied_batch::<f64>(&scene, settings.with_threads(threads), &seeds);
        batch.step(DT, 10).unwrap();
        let mut untouched = batch.worlds()[1].clone();
        match to_keyframe {
            true => assert_eq!(batch.reset_to(Some(&keyframe), &[(Quantity::Qvel, &qvel)], Some(&mask)).unwrap(), 0),
            false => batch.reset(Some(&mask)).unwrap(),
        }
        let fresh = batch.clone();
        batch.step(DT, 15).unwrap();
        for seed in [0, 2, 39] {
            let (mut alone, handle) = spawn::<f64>(&scene, settings);
            let mut parameters = own_rows(&scene, seed);
            parameters.retain(|(quantity, _)| quantity.is_parameter());
            give(&mut alone, handle, &parameters);
            if to_keyframe {
                alone.set_time(2.0).unwrap();
                alone.spawned_mut(handle).unwrap().set_keyframe(&keyframe).unwrap();
                alone.spawned_mut(handle).unwrap().set_qvel(&qvel[17 * seed..][..17]).unwrap();
            }
            assert_same(&fresh.worlds()[seed], &alone, handle, "just reset");
            step_alone(&mut alone, 15);
            assert_same(&batch.worlds()[seed], &alone, handle, "reset and stepped");
        }
        step_alone(&mut untouched, 15);
        assert_same(&batch.worlds()[1], &untouched, batch.spawn(), "left out by the mask");
    }
}

#[test]
fn taken_out_put_back_or_saved() {
    let scene = yard();
    let mut batch = varied_batch::<f64>(&scene, Settings::from(&scene.options), &[0, 1, 2, 3, 4]);
    batch.step(DT, 10).unwrap();
    assert_eq!(batch.write(Quantity::Time, &[0.0, 0.0, 0.0, 0.0, f64::NAN], None).unwrap(), 1);
    let (snapshot, handle) = (batch.snapshot(3).unwrap(), batch.spawn());
    let (mut alone, mut loaded) = (World::new(), World::<f64>::from_bytes(&snapshot.world().to_bytes()).unwrap());
    alone.restore(&snapshot);
    batch.restore(0, &snapshot).unwrap();
    batch.restore(1, &loaded.snapshot()).unwrap();
    let mut saved = Batch::<f64>::from_bytes(&batch.to_bytes()).unwrap();
    assert_eq!(saved.statuses(), batch.statuses());

    [&mut batch, &mut saved].into_iter().for_each(|batch| batch.step(DT, 20).unwrap());
    [&mut alone, &mut loaded].into_iter().for_each(|world| step_alone(world, 20));
    for (index, world) in [&batch.worlds()[0], &batch.worlds()[1], &alone, &loaded].into_iter().enumerate() {
        assert_same(world, &batch.worlds()[3], handle, &format!("copy {index}"));
    }
    for _ in 0..2 {
        saved.worlds().iter().zip(batch.worlds()).for_each(|(saved, own)| assert_same(saved, own, handle, "saved"));
        [&mut batch, &mut saved]
            .into_iter()
            .for_each(|batch| batch.reset(None).and_then(|()| batch.step(DT, 5)).unwrap());
    }
}

#[test]
fn after_forward() {
    let scene = yard();
    let mut batch = varied_batch::<f64>(&scene, Settings::from(&scene.options).with_threads(3), &Vec::from_iter(0..20));
    let mut unevaluated = batch.worlds()[19].clone();
    let mut alone = unevaluated.clone();
    batch.forward(None).unwrap();
    alone.forward().unwrap();
    assert_same(&batch.worlds()[19], &alone, batch.spawn(), "evaluated");
    // It feels the lasting forces once, as the step does.
    step_alone(&mut unevaluated, 1);
    batch.step(DT, 1).unwrap();
    let sensors = [&alone, &unevaluated, &batch.worlds()[19]].map(|world| row(world, batch.spawn(), Quantity::Sensors));
    assert!(sensors[0][2] != 0.0);
    sensors[1..].iter().flat_map(|it| it.iter().zip(&sensors[0])).for_each(|(&a, &b)| assert_near(a, b, 1e-5));
}
