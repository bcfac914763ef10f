//! How a step's cost grows: with the links of a chain, and with bodies that sleep.

use std::time::Instant;

use kinetra::prelude::*;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const FRAME: f32 = 1.0 / 60.0;

fn main() -> Outcome {
    println!("A step of a swaying chain, in f64:");
    let links = [10, 100, 1000];
    let mut chains = links.into_iter().map(chain).collect::<Outcome<Vec<_>>>()?;
    for (links, seconds) in links.into_iter().zip(time_in_turn(&mut chains, 0.001)?) {
        println!("{links:>8} links {:>9.1} µs {:>7.0} ns a link", seconds * 1e6, seconds * 1e9 / links as f64);
    }

    println!("A step of 1,000 tumbling boxes, in f32:");
    let times = time_in_turn(&mut [among_sleepers(0)?, among_sleepers(100_000)?], FRAME)?;
    println!("   alone {:>9.1} µs", times[0] * 1e6);
    println!("   among 100,000 that sleep {:.1} µs, {:+.1}%", times[1] * 1e6, 100.0 * (times[1] / times[0] - 1.0));
    Ok(())
}

/// The mean time of a step in each world (s). The worlds take turns, ten steps at a time, and each such stretch
/// counts with its best time of several runs, so that a noisy machine treats all alike.
fn time_in_turn<S: kinetra::Number>(worlds: &mut [World<S>], dt: S) -> Outcome<Vec<f64>> {
    const STRETCHES: usize = 20;
    let mut best = vec![[f64::MAX; STRETCHES]; worlds.len()];
    for _ in 0..9 {
        let mut copies = worlds.to_vec();
        for stretch in 0..=STRETCHES {
            for (world, best) in copies.iter_mut().zip(&mut best) {
                let start = Instant::now();
                (0..10).try_for_each(|_| world.step(dt).map(drop))?;
                // The first stretch warms the copy's buffers.
                if let Some(best) = stretch.checked_sub(1).map(|stretch| &mut best[stretch]) {
                    *best = best.min(start.elapsed().as_secs_f64() / 10.0);
                }
            }
        }
    }
    Ok(best.iter().map(|best| best.iter().sum::<f64>() / STRETCHES as f64).collect())
}

/// Hinged links with colliders, adrift, and held to four substeps so that all lengths do the same work a link.
fn chain(links: usize) -> Outcome<World<f64>> {
    let rod = Collider::capsule_between([0.0; 3], [0.1, 0.0, 0.0], 0.02)?;
    let (mut scene, mut last) = (Scene::new(), None);
    for index in 0..links {
        let hinge = Joint::hinge([Vec3::Y, Vec3::Z][index % 2]).with_damping(0.01);
        let link = Body::link(hinge).at([0.1, 0.0, 0.0]).with_collider(rod.clone());
        last = Some(match last {
            Some(parent) => scene.add_child(parent, link)?,
            None => scene.add_body(link),
        });
    }
    let mut world =
        World::with_settings(Settings::default().with_gravity([0.0; 3]).with_sleep(false).with_max_substeps(4))?;
    let chain = world.spawn(&scene)?;
    world.spawned_mut(chain)?.set_qvel(&[0.5, 0.5, -1.0, -1.0, 0.5, 0.5].repeat(links)[..links])?;
    Ok(world)
}

/// A heap of 1,000 boxes about to fall, in a clearing of a field of boxes that have fallen asleep.
fn among_sleepers(sleepers: usize) -> Outcome<World> {
    let mut world = World::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    let cube = Body::dynamic().with_collider(Collider::cuboid([0.5; 3])?);
    let field = (0..).map(|index| [2.0 * f64::from(index % 320 - 160), 2.0 * f64::from(index / 320 - 160), 0.5]);
    for place in field.filter(|[x, y, _]| x.abs().max(y.abs()) > 30.0).take(sleepers) {
        world.add_body(&cube.clone().at(place))?;
    }
    (0..60).try_for_each(|_| world.step(FRAME).map(drop))?;
    assert!(world.moved_bodies().is_empty(), "the field is asleep");
    for index in 0..1000 {
        let [x, y, z] = [index % 10, index / 10 % 10, index / 100].map(f64::from);
        let place = [1.2 * x - 6.0 + 0.4 * (z % 2.0), 1.2 * y - 6.0 + 0.13 * z, 0.6 + 1.3 * z];
        world.add_body(&cube.clone().at(place).with_angular_velocity([0.3, 0.2, 0.1]).with_can_sleep(false))?;
    }
    Ok(world)
}
