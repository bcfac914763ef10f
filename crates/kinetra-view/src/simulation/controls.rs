//! The actuators of all of a world's scenes, as one list.

use kinetra::{Actuator, Number, Scene, World, WorldError};

use crate::subject::Control;
use crate::subject::label;

pub fn list<S: Number>(world: &World<S>) -> Vec<Control> {
    let of_scenes = world.spawns().flat_map(|spawned| {
        let (scene, values) = (spawned.scene(), spawned.ctrl());
        scene.actuators().iter().zip(values).enumerate().map(move |(index, (actuator, value))| {
            let name = if actuator.name.is_empty() { actuator.joint().unwrap_or("") } else { &actuator.name };
            Control { name: label(name, "actuator", index), value: value.to_f64(), range: range(scene, actuator) }
        })
    });
    of_scenes.collect()
}

pub fn set<S: Number>(world: &mut World<S>, changes: &[(usize, f64)]) -> Result<(), WorldError> {
    for &(index, value) in changes {
        let slot = world.spawns().flat_map(|it| (0..it.ctrl().len()).map(move |slot| (it.handle(), slot))).nth(index);
        let Some((spawn, slot)) = slot else { continue };
        let mut ctrl = world.spawned(spawn)?.ctrl().to_vec();
        ctrl[slot] = S::from_f64(value);
        world.spawned_mut(spawn)?.set_ctrl(&ctrl)?;
    }
    Ok(())
}

/// Its own range, or else that of the joint that it positions, or else that of its force.
fn range(scene: &Scene, actuator: &Actuator) -> [f64; 2] {
    let is_usable = |[low, high]: &[f64; 2]| low < high && high - low < 1e9;
    let implied = || {
        if actuator.is_position_servo() {
            let joint = scene.bodies().flat_map(|it| &it.1.joints).find(|it| Some(&*it.name) == actuator.joint());
            let travel = joint.and_then(|it| it.range).filter(is_usable);
            Some(travel.unwrap_or([-std::f64::consts::PI, std::f64::consts::PI]).map(|end| end * actuator.gear))
        } else {
            actuator.force_range.map(|range| range.map(|force| force / actuator.gain))
        }
    };
    let sorted = |[a, b]: [f64; 2]| [a.min(b), a.max(b)];
    actuator.control_range.filter(is_usable).or_else(|| implied().map(sorted).filter(is_usable)).unwrap_or([-1.0, 1.0])
}
