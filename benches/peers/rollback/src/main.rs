//! Times saving and restoring 1,000 awake bodies: beside a step, and beside Rapier's serialisation.

use std::hint::black_box;
use std::time::Instant;

use kinetra::Number;
use kinetra::prelude::*;
use rapier3d::prelude as rapier;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A rollback goes this many ticks back, so no snapshot is fresh in the nearest caches.
const RING: usize = 8;
const TICKS: usize = 96;

/// Where each unit cube starts (m), from its place in a block of 10 × 10 × 10.
type Layout = fn([f32; 3]) -> [f32; 3];

/// Each has a name, a layout, and the steps to take before timing.
const SCENES: [(&str, Layout, usize); 3] = [
    ("tumbling heap", |[x, y, z]| [1.2 * x + 0.4 * (z % 2.0), 1.2 * y + 0.13 * z, 0.6 + 1.3 * z], 90),
    ("resting towers", |[x, y, z]| [2.0 * x, 2.0 * y, 0.5 + z], 60),
    ("free fall", |[x, y, z]| [3.0 * x, 3.0 * y, 500.0 + 3.0 * z], 10),
];

fn build<S: Number>(layout: Layout) -> Outcome<(World<S>, rapier::PhysicsWorld)> {
    let (mut own, mut peer) =
        (World::with_settings(Settings::default().with_sleep(false))?, rapier::PhysicsWorld::new());
    peer.gravity = rapier::Vector::new(0.0, 0.0, -9.81);
    own.add_body(&Body::fixed().at([0.0, 0.0, -1.0]).with_collider(Collider::cuboid([100.0, 100.0, 1.0])?))?;
    let floor = rapier::RigidBodyBuilder::fixed().translation(-rapier::Vector::Z);
    peer.insert(floor, rapier::ColliderBuilder::cuboid(100.0, 100.0, 1.0));
    for index in 0..1000u16 {
        let place = layout([index % 10, index / 10 % 10, index / 100].map(f32::from));
        own.add_body(&Body::dynamic().at(place.map(f64::from)).with_collider(Collider::cuboid([0.5; 3])?))?;
        let body = rapier::RigidBodyBuilder::dynamic().translation(rapier::Vector::from_array(place)).can_sleep(false);
        peer.insert(body, rapier::ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    Ok((own, peer))
}

/// Calls `work`, and notes how long it took (µs).
fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    times.push(start.elapsed().as_secs_f64() * 1e6);
    result
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Outcome {
    match std::env::args().nth(1).as_deref() {
        None | Some("f32") => race::<f32>(),
        Some("f64") => race::<f64>(),
        Some(other) => Err(format!("there is no number type {other}; give f32 or f64").into()),
    }
}

fn race<S: Number>() -> Outcome {
    let frame = S::from_f64(1.0 / 60.0);
    println!("Medians in µs, on one thread; kinetra in {}, and Rapier in f32", S::NAME);
    println!(
        "scene           contacts   step   save restore  share   Rapier  speed-up   hash  to_bytes from_bytes   kB"
    );
    for (name, layout, lead) in SCENES {
        let (mut world, mut peer) = build::<S>(layout)?;
        for _ in 0..lead {
            world.step(frame)?;
            peer.step();
        }
        let (mut ring, mut buffer) = (vec![world.snapshot(); RING], Vec::new());
        let [mut step, mut save, mut restore, mut serialise, mut hash, mut write, mut read] = Default::default();
        let (mut contacts, mut bytes) = (0, Vec::new());
        // The engines take turns, a ring's worth of ticks at a time.
        for _ in 0..TICKS / RING {
            for snapshot in &mut ring {
                timed(&mut save, || world.save(snapshot));
                contacts = timed(&mut step, || world.step(frame))?.contacts;
            }
            let expected = timed(&mut hash, || world.state_hash());
            timed(&mut restore, || world.restore(&ring[0]));
            (0..RING).try_for_each(|_| world.step(frame).map(drop))?;
            assert_eq!(world.state_hash(), expected, "the replay is exact");
            bytes = timed(&mut write, || world.to_bytes());
            timed(&mut read, || World::<S>::from_bytes(&bytes))?;

            for _ in 0..RING {
                peer.step();
                let copy = timed(&mut serialise, || {
                    buffer.clear();
                    bincode::serialize_into(&mut buffer, &peer)?;
                    bincode::deserialize::<rapier::PhysicsWorld>(&buffer)
                })?;
                assert_eq!(copy.bodies.len(), 1001);
            }
        }
        let [step, save, restore, serialise, hash, write, read] =
            [step, save, restore, serialise, hash, write, read].map(median);
        let (share, speed_up) = ((save + restore) / step, serialise / (save + restore));
        print!("{name:<15} {contacts:>8} {step:>6.0} {save:>6.0} {restore:>7.0} {share:>6.2} {serialise:>8.0}");
        println!(" {speed_up:>9.1} {hash:>6.0} {write:>9.0} {read:>10.0} {:>4}", bytes.len() / 1000);
    }
    Ok(())
}
