//! A ragdoll of rigid bodies holds a pose, takes a hit and recovers, and then goes limp.

use kinetra::prelude::*;

/// A limb's parent, and its two ends in the world (m). It is jointed to its parent at the first.
type Limb = (Option<usize>, [f64; 3], [f64; 3]);

const LIMBS: [Limb; 10] = [
    (None, [0.0, 0.0, 1.0], [0.0, 0.0, 1.45]),
    (Some(0), [0.0, 0.0, 1.55], [0.0, 0.0, 1.7]),
    (Some(0), [0.0, 0.15, 1.45], [0.0, 0.45, 1.45]),
    (Some(2), [0.0, 0.45, 1.45], [0.0, 0.75, 1.45]),
    (Some(0), [0.0, -0.15, 1.45], [0.0, -0.45, 1.45]),
    (Some(4), [0.0, -0.45, 1.45], [0.0, -0.75, 1.45]),
    (Some(0), [0.0, 0.1, 0.95], [0.0, 0.1, 0.55]),
    (Some(6), [0.0, 0.1, 0.55], [0.0, 0.1, 0.15]),
    (Some(0), [0.0, -0.1, 0.95], [0.0, -0.1, 0.55]),
    (Some(8), [0.0, -0.1, 0.55], [0.0, -0.1, 0.15]),
];
const FOREARM: usize = 3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world: World = World::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    let muscle = Motor::position(0.0, 400.0, 20.0).with_force_limit(60.0);
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for (parent, from, to) in LIMBS {
        let (from, along) = (Vec3::from(from), Vec3::from(to) - Vec3::from(from));
        let limb = Collider::capsule_between(Vec3::ZERO, along, if parent.is_some() { 0.05 } else { 0.1 })?;
        let body = world.add_body(&Body::dynamic().at(from).with_collider(limb))?;
        // The trunk hangs from the world, as from a harness.
        let on_parent = parent.map_or(from, |parent| from - Vec3::from(LIMBS[parent].1));
        let joint = Constraint::ball().with_anchors(on_parent, Vec3::ZERO).with_axes(along, along);
        let joint = joint.with_cone(1.8).with_twist(-0.6, 0.6).with_orientation_motor(Quat::IDENTITY, muscle);
        joints.push(world.add_constraint(parent.map(|parent| bodies[parent]), body, &joint)?);
        bodies.push(body);
    }
    let run = |world: &mut World, frames: u32, label: &str| -> Result<(), kinetra::WorldError> {
        (0..frames).try_for_each(|_| world.step(1.0 / 60.0).map(drop))?;
        let hand = world.body(bodies[FOREARM])?.pose() * Vec3::new(0.0, 0.3, 0.0);
        println!("{label:<10} the hand is at ({:5.2}, {:5.2}, {:5.2}) m", hand.x, hand.y, hand.z);
        Ok(())
    };

    run(&mut world, 60, "Standing:")?;
    world.constraint_mut(joints[FOREARM])?.set_target_orientation(Quat::from_axis_angle(Vec3::X, 1.5))?;
    run(&mut world, 60, "Waving:")?;
    world.body_mut(bodies[FOREARM])?.apply_impulse([25.0, 0.0, 0.0])?;
    run(&mut world, 8, "Hit:")?;
    run(&mut world, 180, "Recovered:")?;
    world.remove_constraint(joints[0])?;
    for &joint in &joints[1..] {
        // A little friction in the joints lets it come to rest.
        world.constraint_mut(joint)?.set_orientation_motor(Motor::velocity(0.0, 5.0).with_force_limit(0.5))?;
    }
    world.body_mut(bodies[0])?.apply_impulse([10.0, 0.0, 0.0])?;
    run(&mut world, 300, "Limp:")?;
    println!("Asleep: {}", world.body(bodies[0])?.is_asleep());
    Ok(())
}
