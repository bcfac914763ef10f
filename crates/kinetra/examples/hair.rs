//! Strands of hair are clamped to a head. They droop over it, fly out as it spins, and fall back.

use kinetra::prelude::*;

const HEAD_RADIUS: f64 = 0.1;
const STRANDS: u32 = 60;
const POINTS: u32 = 13;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    let head = Collider::sphere(HEAD_RADIUS)?.with_mass(4.0).with_friction(0.2);
    scene.add_body(Body::link(Joint::hinge(Vec3::Z).named("neck")).named("head").with_collider(head));
    scene.add_actuator(Actuator::velocity("neck", 0.2).named("spin"));

    // The roots spiral down from the crown by the golden angle. Each strand is straight at rest, and 24 cm long.
    let strand = |index: u32| {
        let tilt = Quat::from_axis_angle(Vec3::Y, 0.3 + 1.2 * f64::from(index) / f64::from(STRANDS));
        let outward = Quat::from_axis_angle(Vec3::Z, 2.4 * f64::from(index)) * tilt * Vec3::Z;
        (0..POINTS).map(move |point| outward * (HEAD_RADIUS + 0.001 + 0.02 * f64::from(point)))
    };
    let hair = Deformable::rods((0..STRANDS).map(strand), 0.0005).named("hair").with_youngs_modulus(2e7);
    let roots = hair.roots();
    scene.add_deformable(hair.with_linear_damping(3.0).with_clamps_on("head", roots))?;

    let (mut world, spawn) = World::<f32>::from_scene(&scene)?;
    let hair = world.spawned(spawn)?.deformable("hair")?;
    for (label, spin, frames) in
        [("As styled:", 0.0, 0), ("Hanging:", 0.0, 180), ("Spinning:", 12.0, 180), ("Still:", 0.0, 240)]
    {
        world.spawned_mut(spawn)?.set_control("spin", spin)?;
        (0..frames).try_for_each(|_| world.step(1.0 / 60.0).map(drop))?;
        let vertices: Vec<_> = world.deformable(hair)?.vertices().collect();
        let (mut out, mut up, mut length) = (0.0, 0.0, 0.0);
        for strand in vertices.chunks(POINTS as usize) {
            let tip = strand[strand.len() - 1];
            (out, up) = (out + Vec3::new(tip.x, tip.y, 0.0).length(), up + tip.z);
            length += strand.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum::<f32>();
        }
        let [out, up, length] = [out, up, length].map(|sum| 100.0 * sum / STRANDS as f32);
        println!("{label:<10} the tips are {out:4.1} cm out and {up:5.1} cm up; a strand is {length:.1} cm long");
    }
    Ok(())
}
