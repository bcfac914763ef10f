//! Random edits, steps, saves and restores, against a run that never goes back.

use fastrand::Rng;
use kinetra::math::{Fixed, MassProperties};
use kinetra::{BodyKind, CompliantDistance, LockedAxes, Snapshot, WorldError};

use super::*;

fn vector<S: Number>(random: &mut Rng, size: f64) -> Vec3<S> {
    Vec3::from([(); 3].map(|()| size * (2.0 * random.f64() - 1.0))).cast()
}

fn pick<T>(random: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    random.choice(items.into_iter().collect::<Vec<_>>())
}

const ACTIONS: u64 = 76;

/// One step or edit, which depends on `seed` and the world alone. `None` if it has nothing to apply to.
pub fn act<S: Number>(world: &mut World<S>, seed: u64, spare: &Scene) -> Option<Result<(), WorldError>> {
    let random = &mut Rng::with_seed(seed);
    let [body, other] = [(); 2].map(|()| pick(random, world.bodies().skip(1).map(|it| it.handle())));
    let (body, other, collider) = (body?, other?, pick(random, world.colliders().skip(1).map(|it| it.handle()))?);
    let (near, amount) = (world.body(body).ok()?.position().cast() + Vec3::Z * 0.5, S::from_f64(random.f64()));
    let constraint = pick(random, world.constraints().map(|it| it.handle()));
    let spawn = pick(random, world.spawns().map(|it| it.handle()));
    let character = pick(random, world.characters().map(|it| it.handle()));
    let vehicle = pick(random, world.vehicles().map(|it| it.handle()));
    let soft = pick(random, world.deformables().map(|it| it.handle()));
    let distance = pick(random, world.compliant_distances().map(|it| it.handle()));
    let mut solid = || pick(random, solids()).unwrap();
    Some(match seed % ACTIONS {
        0 | 1 => world.add_body(&Body::dynamic().at(near).with_collider(solid())).map(drop),
        2 => world.add_body(&ball(0.05, 0.1).at(near).with_linear_velocity([5.0, 0.0, -90.0])).map(drop),
        3 => world.remove_body(body),
        4 => world.add_collider(body, &Collider::new(solid()).with_trigger(random.bool())).map(drop),
        5 => world.remove_collider(collider),
        6 => world.collider_mut(collider).ok()?.set_shape(solid().cast().ok()?),
        7 => world.collider_mut(collider).ok()?.set_material(Material::default().with_friction(random.f64())),
        8 => world.body_mut(body).ok()?.apply_impulse_at(vector::<S>(random, 3.0), near.cast()),
        9 => world.body_mut(body).ok()?.apply_force(vector::<S>(random, 30.0)),
        10 => world.body_mut(body).ok()?.set_position(near.cast()),
        11 => world.body_mut(body).map(|mut it| it.set_enabled(random.bool())),
        12 => {
            let kind = pick(random, [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic])?;
            world.body_mut(body).ok()?.set_kind(kind)
        }
        13 => {
            let mass = world.body(body).ok()?.mass_properties();
            let mass = MassProperties { mass: mass.mass + amount, center: vector(random, 0.01), ..mass };
            world.body_mut(body).ok()?.set_mass_properties(mass)
        }
        14 => world.body_mut(body).ok()?.set_locked_axes(LockedAxes::PLANAR_XZ),
        15 => world.body_mut(body).ok()?.set_gravity_scale(amount),
        16 => {
            let apart = (position(world, body) - position(world, other)).length();
            world.add_constraint(body, other, &Constraint::rope(apart + 0.01).with_break_force(500.0)).map(drop)
        }
        17 => world.remove_constraint(constraint?),
        18 => world.constraint_mut(constraint?).map(|mut it| it.set_enabled(random.bool())),
        19 => world.set_excluded(body, other, random.bool()),
        20 => world.spawn(spare).map(drop),
        21 => world.despawn(spawn.filter(|_| world.spawns().count() > 2)?),
        22 | 23 => {
            let controls = vec![amount; world.spawned(spawn?).ok()?.ctrl().len()];
            world.spawned_mut(spawn?).ok()?.set_ctrl(&controls)
        }
        24 => world.spawned_mut(spawn?).ok()?.set_wind(vector::<S>(random, 2.0)),
        25 => world.spawned_mut(spawn?).ok()?.set_joint_damping("elbow", amount),
        26 => world.add_character(&Character::at(near)).map(drop),
        27 => world.character_mut(character?).ok()?.walk(vector::<S>(random, 3.0)),
        28 => world.character_mut(character?).map(|mut it| it.set_crouching(random.bool())),
        29 => world.vehicle_mut(vehicle?).ok()?.set_steering(amount),
        30 => world.shift_origin(vector::<S>(random, 0.3)),
        31 => world.set_settings(world.settings().with_substeps(random.u32(2..6))),
        32 => world.forward().map(drop),
        33 => world.body_mut(body).ok()?.move_to(Pose::from_translation(near.cast::<S>())),
        34 => (0..12).try_for_each(|_| world.step(S::from_f64(TICK)).map(drop)),
        35 => world.add_deformable(&pick(random, soft_shapes())?.at(near)).map(drop),
        36 => world.remove_deformable(soft?),
        37 => world.deformable_mut(soft?).ok()?.pin(random.u32(..4), random.bool().then_some(body)),
        38 => world.deformable_mut(soft?).ok()?.unpin(0),
        39 => world.deformable_mut(soft?).ok()?.apply_force(1, vector::<S>(random, 1.0)),
        40 => world.deformable_mut(soft?).ok()?.apply_impulse(2, vector::<S>(random, 0.01)),
        41 => world.deformable_mut(soft?).ok()?.transform(Pose::from_translation(vector::<S>(random, 0.1))),
        42 => world.deformable_mut(soft?).ok()?.set_damping(amount, amount),
        43 => world.deformable_mut(soft?).map(|mut it| it.set_enabled(random.bool())),
        44 => {
            let apart = (position(world, body) - position(world, other)).length();
            world.add_compliant_distance(body, other, &CompliantDistance::new(apart, 0.01).with_substeps(2)).map(drop)
        }
        45 => world.remove_compliant_distance(distance?),
        46 => world.compliant_distance_mut(distance?).ok()?.set_compliance(amount),
        _ => world.step(S::from_f64(TICK * (0.5 + 0.5 * random.f64()))).map(drop),
    })
}

/// The wanderer takes wrong turns and comes back: by a snapshot, by a copy in another world, or through bytes.
fn wander<S: Number>(settings: Settings, scenes: &[&str], seed: u64, actions: usize) {
    let mut settings = settings;
    (settings.sleep_time, settings.sleep_speed) = (0.03, 0.1);
    let (random, spare) = (&mut Rng::with_seed(seed), &sample("arm.urdf"));
    let [mut straight, mut wanderer] = [(); 2].map(|()| {
        let mut world = playground::<S>(settings, scenes);
        world.spawn(&soft_scene()).map(|_| world).unwrap()
    });
    let (mut snapshot, mut understudy) = (Snapshot::default(), World::new());
    for _ in 0..actions {
        let detour = random.u8(..16);
        if detour < 3 {
            wanderer.save(&mut snapshot);
            (0..random.u8(..5)).for_each(|_| _ = act(&mut wanderer, random.u64(..), spare));
            if detour == 0 {
                std::mem::swap(&mut wanderer, &mut understudy);
            }
            wanderer.restore(&snapshot);
        } else if detour == 3 {
            wanderer = World::from_bytes(&wanderer.to_bytes()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_same(&wanderer, &straight);
            World::<S>::from_bytes(&wanderer.to_compact_bytes()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        }
        let action = random.u64(..);
        let [own, expected] = [&mut wanderer, &mut straight].map(|it| act(it, action, spare).map(|it| it.is_ok()));
        assert_eq!(own, expected);
        let same = wanderer.state_hash() == straight.state_hash();
        assert!(same, "seed {seed}, action {}: {}", action % ACTIONS, wanderer.diff(&straight).unwrap());
    }
    assert_same(&wanderer, &straight);
}

/// `KINETRA_TEST_SEEDS=5..90` makes a search longer.
pub fn rounds() -> std::ops::Range<u64> {
    let seeds = std::env::var("KINETRA_TEST_SEEDS").unwrap_or("0..1".into());
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn detours_change_nothing_under_the_impulse_solver() {
    for seed in rounds() {
        wander::<f64>(Settings::default(), &["contraption.xml"], seed, 150);
        wander::<f64>(Settings::default(), &["forces/fluid.xml", "forces/tendons.xml"], 1000 + seed, 80);
        wander::<f64>(Settings::default(), &["sensors.xml", "forces/actuators.xml"], 2000 + seed, 80);
    }
}

#[test]
fn detours_change_nothing_under_newton_and_pgs() {
    let newton = Settings::default().with_solver(Solver::Newton);
    for seed in rounds() {
        wander::<f64>(newton.with_integrator(Integrator::Rk4), &["contraption.xml"], 3000 + seed, 60);
        wander::<f64>(newton.with_integrator(Integrator::Implicit), &["forces/actuators.xml"], 4000 + seed, 60);
        wander::<f64>(newton.with_integrator(Integrator::Verlet), &["sensors.xml"], 5000 + seed, 60);
        wander::<f64>(newton.with_solver(Solver::Pgs), &["forces/tendons.xml", "forces/fluid.xml"], 6000 + seed, 60);
    }
}

#[test]
fn the_actuators_of_a_disabled_robot_read_the_same_after_a_detour() {
    let (mut world, robot) = spawn::<f64>(&reference("sensors.xml"), Settings::default().with_solver(Solver::Newton));
    run(&mut world, 0.1, 0.005);
    let bodies: Vec<_> = world.spawned(robot).unwrap().bodies().map(|(_, body)| body).collect();
    bodies.into_iter().for_each(|body| world.body_mut(body).unwrap().set_enabled(false));
    let mut read = World::from_bytes(&world.to_bytes()).unwrap();
    [&mut world, &mut read].into_iter().for_each(tick);
    assert_same(&read, &world);
}

#[test]
fn detours_change_nothing_in_the_other_number_types() {
    for seed in rounds() {
        wander::<f32>(Settings::default(), &["contraption.xml"], 7000 + seed, 100);
        wander::<Fixed>(Settings::default(), &["contraption.xml"], 8000 + seed, 60);
    }
}
