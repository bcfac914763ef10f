//! A tower of crates falls asleep, and a cannonball knocks it over.

use kinetra::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world: World = World::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    let crate_body = Body::dynamic().with_collider(Collider::cuboid([0.25; 3])?.with_mass(10.0));
    let mut crates = Vec::new();
    for level in 0..12 {
        crates.push(world.add_body(&crate_body.clone().at([0.0, 0.0, 0.25 + 0.5 * f64::from(level)]))?);
    }

    for second in 1..=8 {
        if second == 3 {
            println!("Fire!");
            // Fast bodies are swept against moving ones only if they ask.
            let ball = Body::dynamic().with_continuous(true).with_collider(Collider::sphere(0.15)?.with_mass(30.0));
            world.add_body(&ball.at([-5.0, 0.05, 1.5]).with_linear_velocity([25.0, 0.0, 0.0]))?;
        }
        let mut impacts = 0;
        for _ in 0..60 {
            world.step(1.0 / 60.0)?;
            impacts += world.events().iter().filter(|event| matches!(event, Event::Impact(_))).count();
        }
        let (top, awake) = (world.body(crates[11])?.position().z, world.moved_bodies().len());
        println!("{second} s: the top crate is at {top:.3} m; {awake} bodies awake; {impacts} impacts");
    }
    Ok(())
}
