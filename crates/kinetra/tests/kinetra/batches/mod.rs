//! Worlds that step together, and the rows that go in and out of them.

mod identity;
mod quantities;
mod upsets;

use kinetra::prelude::*;
use kinetra::{Batch, Number, Quantity, SpawnHandle};

const DT: f64 = 0.004;

/// A robot with each kind of joint and of actuator, a crate and a mocap paddle. `{name}` is a number to be filled in.
const YARD: &str = r#"<mujoco>
  <option timestep="0.004" gravity="0 0 {gravity}"/>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" friction="{friction} 0.005 0.0001"/>
    <body name="trunk" pos="0 0 0.2">
      <freejoint name="root"/>
      <inertial pos="{center} 0 0" mass="{mass}" diaginertia="0.02 {moment} 0.04"/>
      <geom name="trunk" type="box" size="0.15 0.1 0.04" friction="0.1"/>
      <site name="eye" pos="0.1 0 0.1"/>
      <body name="leg" pos="0.2 0 0">
        <joint name="hip" axis="0 1 0" range="-40 40" armature="{armature}" damping="{damping}" frictionloss="{loss}"/>
        <geom name="leg" type="capsule" fromto="0 0 0 0.05 0 -0.17" size="0.025" friction="0.1"/>
        <body name="foot" pos="0.05 0 -0.17">
          <joint name="ankle" type="slide" axis="0 0 1" stiffness="{stiffness}" damping="3" armature="0.1"/>
          <geom name="foot" size="0.03" friction="0.1"/>
        </body>
      </body>
      <body name="tail" pos="-0.2 0 0">
        <joint name="tail" type="ball" damping="0.05" stiffness="2" armature="0.002"/>
        <geom name="tail" type="capsule" fromto="0 0 0 -0.05 0 -0.17" size="0.025" friction="0.1"/>
      </body>
    </body>
    <body name="crate" pos="0 0.6 0.1">
      <freejoint name="crate"/>
      <geom name="crate" type="box" size="0.1 0.1 0.1" mass="2" friction="0.1"/>
    </body>
    <body name="paddle" mocap="true" pos="0 0.78 0.15"><geom name="paddle" size="0.07"/></body>
  </worldbody>
  <actuator>
    <position name="hip" joint="hip" kp="{kp}" kv="0.2"/>
    <general name="ankle" joint="ankle" dyntype="filter" dynprm="0.05" gainprm="10"/>
  </actuator>
  <sensor><accelerometer name="imu" site="eye"/><jointpos name="hip" joint="hip"/><force name="load" site="eye"/></sensor>
  <keyframe><key name="kick" time="2" ctrl="0.5 1" act="0.3" qvel="0.3 0 1 0 0 0 2 0 0 0 0 0 0 0 0 0 0"/></keyframe>
</mujoco>"#;

/// The yard with some of its numbers changed.
fn yard_with(changes: &[(&str, f64)]) -> Scene {
    let usual = [
        ("gravity", -9.81),
        ("friction", 0.8),
        ("center", 0.01),
        ("mass", 3.0),
        ("moment", 0.03),
        ("armature", 0.01),
        ("damping", 0.2),
        ("loss", 0.05),
        ("stiffness", 400.0),
        ("kp", 8.0),
    ];
    let filled = |text: String, (name, value): &(&str, f64)| text.replace(&format!("{{{name}}}"), &value.to_string());
    kinetra::load_str(&changes.iter().chain(&usual).fold(YARD.to_owned(), filled), ".", &LoadOptions::default())
        .unwrap()
}

fn yard() -> Scene {
    yard_with(&[])
}

fn rows<S: Number>(batch: &Batch<S>, quantity: Quantity) -> Vec<S> {
    let mut rows = vec![S::ZERO; batch.world_count() * batch.width(quantity)];
    batch.read(quantity, &mut rows, None).unwrap();
    rows
}

fn row<S: Number>(world: &World<S>, spawn: SpawnHandle, quantity: Quantity) -> Vec<S> {
    let spawned = world.spawned(spawn).unwrap();
    let mut row = vec![S::ZERO; spawned.width(quantity)];
    spawned.read(quantity, &mut row).unwrap();
    row
}

/// A valid row for each writable quantity, which `seed` sets apart from every other world's.
fn own_rows<S: Number>(scene: &Scene, seed: usize) -> Vec<(Quantity, Vec<S>)> {
    let (world, spawn) = World::<f64>::from_scene(scene).unwrap();
    let writable = Quantity::ALL.iter().filter(|quantity| quantity.is_writable());
    let varied = writable.enumerate().map(|(index, &quantity)| {
        let vary = |(place, value): (usize, f64)| {
            let noise = kinetra::math::sin((1 + 7919 * seed + 104_729 * index + 31 * place) as f64);
            S::from_f64(match quantity {
                _ if quantity.is_parameter() => value * (1.0 + 0.2 * noise),
                Quantity::Qpos | Quantity::KinematicPoses => value + 0.02 * noise,
                _ => 0.3 * noise,
            })
        };
        (quantity, row(&world, spawn, quantity).into_iter().enumerate().map(vary).collect())
    });
    varied.collect()
}

fn give<S: Number>(world: &mut World<S>, spawn: SpawnHandle, rows: &[(Quantity, Vec<S>)]) {
    rows.iter().for_each(|(quantity, row)| world.spawned_mut(spawn).unwrap().write(*quantity, row).unwrap());
}

/// A batch whose worlds have the [`own_rows`] of these seeds.
fn varied_batch<S: Number>(scene: &Scene, settings: Settings, seeds: &[usize]) -> Batch<S> {
    let mut batch = Batch::with_settings(scene, seeds.len(), settings).unwrap();
    let all: Vec<_> = seeds.iter().map(|&seed| own_rows::<S>(scene, seed)).collect();
    for (index, (quantity, _)) in all[0].iter().enumerate() {
        let rows: Vec<S> = all.iter().flat_map(|own| own[index].1.clone()).collect();
        assert_eq!(batch.write(*quantity, &rows, None).unwrap(), 0, "{:?}", batch.statuses());
    }
    batch
}

fn step_alone<S: Number>(world: &mut World<S>, steps: usize) {
    (0..steps).for_each(|_| _ = world.step(S::from_f64(DT)).unwrap());
}

/// In all that is hashed, and in all that can be read.
#[track_caller]
fn assert_same<S: Number>(found: &World<S>, expected: &World<S>, spawn: SpawnHandle, context: &str) {
    assert_eq!(found.state_hash(), expected.state_hash(), "{context}: {:?}", found.diff(expected));
    for &quantity in Quantity::ALL {
        let bits =
            |world: &World<S>| row(world, spawn, quantity).iter().map(|it| it.to_f64().to_bits()).collect::<Vec<_>>();
        assert_eq!(bits(found), bits(expected), "{context}: {quantity}");
    }
}
