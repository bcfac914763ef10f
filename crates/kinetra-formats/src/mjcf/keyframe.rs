//! `<keyframe>`.

use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::internal::add_keyframes;
use kinetra_scene::{Keyframe, Scene};

use super::expand::{AttachedKeyframes, attached_keyframes};
use super::items;
use crate::LoadOptions;
use crate::error::Loaded;
use crate::limits::Limit;
use crate::xml::{Attribute, Element};

/// Elements that add coordinates in MuJoCo, and none here.
const GENERATORS: [&str; 2] = ["composite", "flexcomp"];

/// The model's own, and then those of the models that it attaches.
pub fn read(root: Element, attached: &[AttachedKeyframes], options: &LoadOptions, scene: &mut Scene) -> Loaded {
    let mut all = own(root, scene)?;
    all.extend(attached_keyframes(attached, scene, root, options)?);
    let (elements, keyframes): (Vec<_>, Vec<_>) = all.into_iter().unzip();
    if keyframes.is_empty() {
        return Ok(());
    }
    add_keyframes(scene, keyframes).map_err(|(index, error)| elements[index].error(error))
}

/// What each keyframe counts for: the scene's bodies, coordinates and controls.
pub fn width(scene: &Scene) -> usize {
    let joints = scene.bodies().flat_map(|(_, body)| &body.joints);
    scene.bodies().len() + joints.map(|joint| joint.kind.qpos_count()).sum::<usize>() + scene.actuators().len()
}

fn own<'a>(root: Element<'a>, scene: &Scene) -> Loaded<Vec<(Element<'a>, Keyframe)>> {
    let (width, mut keyframes) = (width(scene), Vec::new());
    let lacks_coordinates = root.descendants().any(|element| GENERATORS.contains(&element.tag()));
    for key in items(root, "keyframe").filter(|element| element.tag() == "key") {
        if lacks_coordinates && key.peek("qpos").or(key.peek("qvel")).is_some() {
            key.ignore();
            key.warn("<key> is not applied, because it may count the coordinates of a <composite> or a <flexcomp>");
            continue;
        }
        key.mark_read().spend(Limit::KeyframeValues, width)?;
        let values = |name| key.get(name).map_or(Ok(Vec::new()), Attribute::numbers);
        let keyframe = Keyframe::new(key.name()).with_time(key.number_or("time", 0.0)?);
        let keyframe = keyframe.with_qpos(values("qpos")?).with_qvel(values("qvel")?).with_ctrl(values("ctrl")?);
        let keyframe = keyframe.with_act(values("act")?).with_kinematic_poses(mocap_poses(key, scene)?);
        keyframes.push((key, keyframe));
    }
    Ok(keyframes)
}

/// Empty if the key gives none, so that it follows edits of the bodies.
fn mocap_poses(key: Element, scene: &Scene) -> Loaded<Vec<Pose<f64>>> {
    let (given_positions, given_rotations) = (key.get("mpos"), key.get("mquat"));
    if given_positions.or(given_rotations).is_none() {
        return Ok(Vec::new());
    }
    let poses = scene.bodies().filter(|(_, body)| body.kinematic).map(|(_, body)| body.pose);
    let (mut positions, mut rotations): (Vec<_>, Vec<_>) =
        poses.map(|pose| (pose.translation.to_array(), pose.rotation.to_array())).unzip();
    given_positions.map_or(Ok(()), |given| given.overwrite(positions.as_flattened_mut()))?;
    given_rotations.map_or(Ok(()), |given| given.overwrite(rotations.as_flattened_mut()))?;
    let pose = |(position, rotation): ([f64; 3], [f64; 4])| Pose::new(Vec3::from(position), Quat::from(rotation));
    Ok(positions.into_iter().zip(rotations).map(pose).collect())
}
