//! Names for joints and their coordinates.

use kinetra::JointKind;
use kinetra::dynamics::Model;

/// `name`, or the item's kind and index if it has none.
pub fn label(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind}_{index}") } else { name.to_owned() }
}

/// A name for each number of `sensordata`: `height`, or `gyro.0`.
pub fn sensor_names(scene: &kinetra::Scene) -> Vec<String> {
    let sensors = scene.sensors.iter().enumerate().map(|(index, it)| (label(&it.name, "sensor", index), it.size()));
    let numbered = |(name, size): (String, usize)| {
        (0..size).map(move |index| if size == 1 { name.clone() } else { format!("{name}.{index}") })
    };
    sensors.flat_map(numbered).collect()
}

/// A name for each number of `qpos`: `knee`, or `root.qw`.
pub fn position_names(model: &Model<f64>) -> Vec<String> {
    names(model, &["x", "y", "z", "qw", "qx", "qy", "qz"], JointKind::qpos_count)
}

/// A name for each number of `qvel`: `knee`, or `root.wz`.
pub fn velocity_names(model: &Model<f64>) -> Vec<String> {
    names(model, &["vx", "vy", "vz", "wx", "wy", "wz"], JointKind::dof_count)
}

/// `of_free_joint` ends with the parts that a ball has.
fn names(model: &Model<f64>, of_free_joint: &[&str], count: fn(JointKind) -> usize) -> Vec<String> {
    let mut names = Vec::new();
    let link_names: Vec<_> = model.link_names().collect();
    for (index, joint) in model.joints().iter().enumerate() {
        // A free joint is alone on its body, and is often unnamed.
        let by_body = joint.kind() == JointKind::Free && joint.name().is_empty();
        let name = label(if by_body { link_names[joint.link()] } else { joint.name() }, "joint", index);
        match count(joint.kind()) {
            1 => names.push(name),
            count => names.extend(of_free_joint.iter().rev().take(count).rev().map(|part| format!("{name}.{part}"))),
        }
    }
    names
}
