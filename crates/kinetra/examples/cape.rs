//! A cape is pinned to a runner's shoulders. It streams out, swings against the back at a stop, and comes to hang.

use kinetra::Fluid;
use kinetra::prelude::*;

const TRUNK_RADIUS: f64 = 0.16;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    scene.options.fluid = Fluid::AIR;
    let trunk = Collider::capsule_between([0.0, 0.0, 0.5], [0.0, 0.0, 1.4], TRUNK_RADIUS)?.with_mass(70.0);
    scene.add_body(Body::link(Joint::slide(Vec3::X).named("track")).named("runner").with_collider(trunk));
    scene.add_actuator(Actuator::velocity("track", 300.0).named("pace"));

    // Each row of a grid is bent into an arc behind the runner, wider toward the hem.
    let mut cape = Deformable::cloth_grid([1.0, 1.0], [15, 21])?;
    for vertex in &mut cape.vertices {
        let drop = 0.5 - vertex.y;
        *vertex = Quat::from_axis_angle(Vec3::Z, 2.0 * vertex.x) * Vec3::new(-0.18 - 0.15 * drop, 0.0, 1.45 - drop);
    }
    let collar = cape.vertices_where(|position| position.z > 1.44);
    let cape = cape.named("cape").with_mass(0.15).with_thickness(0.01).with_stretch_stiffness(2000.0);
    scene.add_deformable(cape.with_shear_stiffness(5.0).with_tethers(true).with_pins_on("runner", collar))?;

    let (mut world, spawn) = World::<f32>::from_scene(&scene)?;
    let cape = world.spawned(spawn)?.deformable("cape")?;
    for (label, pace, frames) in
        [("Standing:", 0.0, 120), ("Jogging:", 3.0, 180), ("Sprinting:", 8.0, 180), ("Stopped:", 0.0, 300)]
    {
        world.spawned_mut(spawn)?.set_control("pace", pace)?;
        let (mut hem, mut nearest) = (Vec3::ZERO, f32::MAX);
        for _ in 0..frames {
            world.step(1.0 / 60.0)?;
            let (runner, cape) = (Vec3::X * world.spawned(spawn)?.qpos()[0], world.deformable(cape)?);
            let from_spine = |at: Vec3<f32>| (at - runner - Vec3::Z * at.z.clamp(0.5, 1.4)).length();
            nearest = cape.vertices().map(from_spine).fold(nearest, f32::min);
            hem = cape.vertex(7)? - runner;
        }
        let gap = 1000.0 * (nearest - TRUNK_RADIUS as f32);
        println!(
            "{label:<10} the hem is {:.2} m behind and {:.2} m high; it kept {gap:.1} mm from the body",
            -hem.x, hem.z
        );
    }
    Ok(())
}
