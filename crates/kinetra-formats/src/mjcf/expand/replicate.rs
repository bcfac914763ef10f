//! `<replicate>`.

use std::collections::HashMap;
use std::path::Path;

use kinetra_math::{Pose, Vec3};

use super::names::{Copied, REFERRING_SECTIONS, references, rename};
use super::{AttachedKeyframes, add_section, child_ids, item_ids};
use crate::error::Loaded;
use crate::mjcf::compiler::Compiler;
use crate::mjcf::placement;
use crate::xml::{Document, Id};

const MOST_REPLICAS: i32 = 1_000_000;

/// Turns the element into a frame that holds a frame for each replica. `keyframes` follow the first replica.
pub fn expand(
    document: &mut Document,
    (root, folder): (Id, &Path),
    replicate: Id,
    keyframes: &mut [AttachedKeyframes],
) -> Loaded {
    let element = document.element(replicate);
    let count = element.required("count")?;
    if !(1..=MOST_REPLICAS).contains(&count.integer()?) {
        return Err(count.invalid("a number from 1 to a million"));
    }
    let has_joint = element.children().any(|child| ["joint", "freejoint"].contains(&child.tag()));
    element.require(!has_joint, "it holds a joint directly; put the joint in a <body>")?;
    let compiler = Compiler::read(document.element(root), folder)?;
    let (offset, angles) = (Vec3::from(element.array_or("offset", [0.0; 3])?), element.array_or("euler", [0.0; 3])?);
    let mut poses = vec![Pose::IDENTITY];
    // The angles are multiplied, which differs from repeating the turn unless it is about one axis.
    for index in 1..count.integer()? {
        let rotation = placement::euler(angles.map(|angle| angle * f64::from(index)), &compiler);
        poses.push(Pose::new(poses[poses.len() - 1] * offset, rotation));
    }
    let separator = element.get("sep").map_or("", |it| it.text()).to_owned();
    let digits = poses.len().to_string().len();

    let (parts, mut copied) = (child_ids(element), Copied::default());
    element.children().for_each(|part| copied.add_tree(part));
    let items = take_referring_items(document, root, &mut copied);
    document.empty_as("frame", replicate);
    for (index, pose) in poses.into_iter().enumerate() {
        let renamed = |name: &str| format!("{name}{separator}{index:0digits$}");
        let frame = add_section(document, replicate, "frame", replicate)?;
        document.set(frame, "pos", spelled(&pose.translation.to_array()));
        document.set(frame, "quat", spelled(&pose.rotation.to_array()));
        let mut pairs = Vec::new();
        for &part in &parts {
            pairs.extend(document.copy(part, frame)?);
        }
        rename(document, &pairs, &["name"], &renamed);
        for &(tag, item) in &items {
            let section = add_section(document, root, tag, item)?;
            pairs.extend(copied.copy_item(document, (item, section), &renamed)?);
        }
        if index == 0 {
            let copies: HashMap<Id, Id> = pairs.into_iter().collect();
            keyframes.iter_mut().for_each(|keyframes| keyframes.follow(&copies));
        }
    }
    Ok(())
}

/// Takes out of the model what refers to the copied elements, and returns those of them that are copied too.
fn take_referring_items(document: &mut Document, root: Id, copied: &mut Copied) -> Vec<(&'static str, Id)> {
    let mut items = Vec::new();
    for section in REFERRING_SECTIONS {
        for item in item_ids(document.element(root), section) {
            let element = document.element(item);
            let references = references(element);
            if references.is_empty() && section == "sensor" {
                element.warn_by_name("it is kept once, whereas MuJoCo copies it again for each replica");
            }
            if !references.iter().any(|reference| copied.has(reference)) {
                continue;
            }
            if ["sensor", "tendon"].contains(&section) || references.iter().all(|it| copied.has(it) || it.is_to_world())
            {
                copied.add(section, element);
                items.push((section, item));
            } else {
                element.warn_by_name("it is left out, as in MuJoCo: it joins a <replicate> to something outside");
            }
            document.remove(item);
        }
    }
    items
}

/// Text that reads back as the same numbers.
fn spelled(numbers: &[f64]) -> String {
    numbers.iter().map(|number| format!("{number:e}")).collect::<Vec<_>>().join(" ")
}
