//! A character climbs stairs, drops off the far side, pushes a crate away and crawls under a beam.

use kinetra::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::<f32>::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    for stair in 0..5 {
        let (front, top) = (2.0 + 0.3 * f64::from(stair), 0.18 * f64::from(stair + 1));
        let block = Collider::cuboid([(5.0 - front) / 2.0, 1.0, top / 2.0])?;
        world.add_body(&Body::fixed().at([(5.0 + front) / 2.0, 0.0, top / 2.0]).with_collider(block))?;
    }
    let cargo = Body::dynamic().at([8.0, 0.0, 0.4]).with_collider(Collider::cuboid([0.4; 3])?.with_mass(30.0));
    let cargo = world.add_body(&cargo)?;
    world.add_body(&Body::fixed().at([11.0, 0.0, 1.6]).with_collider(Collider::cuboid([1.0, 2.0, 0.2])?))?;

    let hero = world.add_character(&Character::at([0.0, 0.0, 0.0]))?;
    world.character_mut(hero)?.walk([2.0, 0.0, 0.0])?;

    // The world steps at 60 Hz, whatever the rate of the frames.
    let mut driver = Driver::new(1.0 / 60.0)?;
    println!("time     x     z  height  state");
    for frame in 1..=8 * 144 {
        for _ in 0..driver.advance(1.0 / 144.0)? {
            let bumped = world.character(hero)?.hits().iter().any(|hit| hit.point.z > 1.3);
            world.character_mut(hero)?.set_crouching(bumped);
            driver.step(&mut world)?;
        }
        if frame % 48 == 0 {
            let character = world.character(hero)?;
            let state = match character.ground() {
                None => "in the air",
                Some(_) if character.is_crouching() => "crawling",
                Some(_) if world.body(cargo)?.linear_velocity().x > 0.5 => "pushing",
                Some(_) => "walking",
            };
            let drawn = driver.pose(&world, character.body())?.translation;
            println!("{:4.1} {:5.2} {:5.2} {:7.2}  {state}", world.time(), drawn.x, drawn.z, character.height());
        }
    }
    println!("The crate went from x = 8.00 to {:.2}.", world.body(cargo)?.position().x);
    Ok(())
}
