//! A flag droops in still air, and flies out as the wind rises.

use kinetra::Fluid;
use kinetra::prelude::*;

const COLUMNS: u32 = 25;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A grid lies in its own x and y, so this one is turned upright.
    let upright = Quat::from_axis_angle(Vec3::X, std::f64::consts::FRAC_PI_2);
    let flag = Deformable::cloth_grid([1.2, 0.8], [COLUMNS, 17])?.at([0.6, 0.0, 3.0]).with_rotation(upright);
    let hoist = flag.vertices_where(|position| position.x < 0.01);
    let mut scene = Scene::new();
    scene.add_deformable(flag.named("flag").with_mass(0.1).with_pins(hoist))?;

    let (mut world, spawn) = World::<f32>::from_scene(&scene)?;
    let flag = world.spawned(spawn)?.deformable("flag")?;
    // The middle of the free edge.
    let fly = 9 * COLUMNS - 1;
    for wind in [0.5, 3.0, 6.0, 12.0] {
        world.deformable_mut(flag)?.set_fluid(Fluid::AIR.with_wind([wind, 0.2 * wind, 0.0]))?;
        (0..180).try_for_each(|_| world.step(1.0 / 60.0).map(drop))?;
        let (mut tip, mut pull) = (Vec3::ZERO, Vec3::ZERO);
        for _ in 0..120 {
            world.step(1.0 / 60.0)?;
            let flag = world.deformable(flag)?;
            tip += flag.vertex(fly)? / 120.0;
            pull += flag.total_pin_force() / 120.0;
        }
        let (out, down) = (Vec3::new(tip.x, tip.y, 0.0).length(), 3.0 - tip.z);
        println!(
            "Wind {wind:4.1} m/s: it flies {out:.2} m out and {down:.2} m down, and pulls with {:.2} N",
            pull.length()
        );
    }
    Ok(())
}
