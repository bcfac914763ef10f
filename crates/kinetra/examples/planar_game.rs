//! A 2D game is one setting. Balls drop through a board of pegs into bins, and never leave the xz plane.

use kinetra::LockedAxes;
use kinetra::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world: World = World::with_settings(Settings::default().with_locked_axes(LockedAxes::PLANAR_XZ))?;
    let mut board = Body::fixed().with_collider(Collider::plane());
    for (row, column) in (0..8).flat_map(|row| (-5..=5).map(move |column| (f64::from(row), f64::from(column)))) {
        board = board.with_collider(Collider::sphere(0.15)?.at([column + 0.5 * (row % 2.0), 0.0, 6.0 + 0.8 * row]));
    }
    for wall in -4..=5 {
        let height = if wall == -4 || wall == 5 { 14.0 } else { 5.0 };
        let wall = Collider::cuboid([0.04, 1.0, height / 2.0])?.at([1.4 * (f64::from(wall) - 0.5), 0.0, height / 2.0]);
        board = board.with_collider(wall);
    }
    world.add_body(&board)?;

    let (ball, mut balls) = (Body::dynamic().with_collider(Collider::sphere(0.12)?.with_restitution(0.3)), Vec::new());
    for frame in 0..2400 {
        if frame < 1800 && frame % 12 == 0 {
            let aim = f64::from(frame * 37 % 101) / 250.0 - 0.2;
            balls.push(world.add_body(&ball.clone().at([0.5 + aim, 0.0, 13.0]))?);
        }
        world.step(1.0 / 60.0)?;
    }

    let (mut bins, mut farthest_out) = ([0; 9], 0.0_f32);
    for ball in balls {
        let position = world.body(ball)?.position();
        bins[((position.x / 1.4 + 4.5) as usize).min(8)] += 1;
        farthest_out = farthest_out.max(position.y.abs());
    }
    bins.iter().enumerate().for_each(|(bin, &count)| println!("bin {bin}: {}", "o".repeat(count)));
    println!("The farthest that a ball is from the plane: {farthest_out} m");
    Ok(())
}
