//! Names for joints and their coordinates.

use kinetra::JointKind;
use kinetra::dynamics::Model;

/// `name`, or the item's kind and index if it has none.
pub fn label(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind}_{index}") } else { name.to_owned() }
}

/// A name for each number of `qvel`: `knee`, or `root.wz`.
pub fn velocity_names(model: &Model<f64>) -> Vec<String> {
    names(model, &["vx", "vy", "vz", "wx", "wy", "wz"], JointKind::dof_count)
}

/// `of_free_joint` ends with the parts that a ball has.
fn names(model: &Model<f64>, of_free_joint: &[&str], count: fn(JointKind) -> usize) -> Vec<String> {
    let mut names = Vec::new();
    for (index, joint) in model.joints().iter().enumerate() {
        let name = label(joint.name(), "joint", index);
        match count(joint.kind()) {
            1 => names.push(name),
            count => names.extend(of_free_joint.iter().rev().take(count).rev().map(|part| format!("{name}.{part}"))),
        }
    }
    names
}
