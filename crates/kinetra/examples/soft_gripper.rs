//! A gripper squeezes a soft block, lifts it by friction alone, and lets it drop.

use kinetra::prelude::*;

/// Half the side of the block (m).
const HALF: f64 = 0.03;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    scene.add_body(Body::fixed().with_collider(Collider::plane()));
    let palm = Collider::cuboid([0.07, 0.04, 0.005])?.at([0.0, 0.0, 0.1]).with_mass(0.5);
    let hand = scene.add_body(Body::link(Joint::slide(Vec3::Z).named("lift")).with_collider(palm));
    scene.add_actuator(Actuator::position("lift", 3000.0, 600.0));
    for (name, side) in [("left", -1.0), ("right", 1.0)] {
        let pad =
            Collider::cuboid([0.005, 0.04, 0.04])?.at([side * 0.045, 0.0, 0.047]).with_mass(0.2).with_friction(1.0);
        scene.add_child(hand, Body::link(Joint::slide(Vec3::X * -side).named(name)).with_collider(pad))?;
        scene.add_actuator(Actuator::position(name, 2000.0, 100.0).named(name));
    }
    let block = Deformable::solid_box([HALF; 3], [6; 3])?.at([0.0, 0.0, HALF + 0.001]).named("block");
    scene.add_deformable(block.with_density(500.0).with_youngs_modulus(2e4).with_friction(1.0).with_damping(20.0))?;

    let (mut world, spawn) = World::<f32>::from_scene(&scene)?;
    let block = world.spawned(spawn)?.deformable("block")?;
    for (label, lift, closing) in
        [("Open:", 0.0, 0.0), ("Squeezed:", 0.0, 0.018), ("Lifted:", 0.1, 0.018), ("Let go:", 0.1, 0.0)]
    {
        world.spawned_mut(spawn)?.set_ctrl(&[lift, closing, closing])?;
        (0..360).try_for_each(|_| world.step(1.0 / 240.0).map(drop))?;
        let grow = |(low, high): (Vec3<f32>, Vec3<f32>), at| (low.min(at), high.max(at));
        let (low, high) =
            world.deformable(block)?.vertices().fold((Vec3::repeat(f32::MAX), Vec3::repeat(f32::MIN)), grow);
        let (size, above, force) =
            ((high - low) * 1000.0, low.z * 1000.0, world.spawned(spawn)?.actuator_force("left")?);
        println!("{label:<9} {:.1} mm wide, {:.1} mm deep and {above:4.1} mm up, under {force:.1} N", size.x, size.y);
    }
    Ok(())
}
