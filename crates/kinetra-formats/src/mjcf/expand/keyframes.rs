//! The keyframes of an attached model, which set the state of its copy and leave the rest as it starts.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use kinetra_scene::{Keyframe, Scene};

use super::item_ids;
use crate::LoadOptions;
use crate::error::Loaded;
use crate::mjcf::actuator;
use crate::xml::{Element, Id};

pub struct AttachedKeyframes {
    attach: Id,
    path: PathBuf,
    prefix: String,
    /// The copy, if there is one, of each of the attached model's, in the order of its coordinates.
    joints: Vec<Option<Id>>,
    actuators: Vec<Option<Id>>,
}

/// A model's joints, in the order of its coordinates.
fn joints(root: Element) -> Vec<Id> {
    let tree = root.children().filter(|section| section.tag() == "worldbody").flat_map(Element::descendants);
    let mut found = Vec::new();
    for body in tree.filter(|element| element.tag() == "body") {
        let mut pending: Vec<_> = body.children().rev().collect();
        while let Some(part) = pending.pop() {
            match part.tag() {
                "frame" => pending.extend(part.children().rev()),
                "joint" | "freejoint" => found.push(part.id()),
                _ => {}
            }
        }
    }
    found
}

fn actuators(root: Element) -> Vec<Id> {
    let is_actuator = |&id: &Id| {
        let tag = root.other(id).tag();
        tag == "plugin" || actuator::TAGS.contains(&tag)
    };
    item_ids(root, "actuator").into_iter().filter(is_actuator).collect()
}

/// Where the values of each item are in a vector, given how many each has.
fn ranges(counts: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    counts.scan(0, |end, count| Some(std::mem::replace(end, *end + count)..*end)).collect()
}

/// One vector of a keyframe: how to reach it, and where each joint or actuator is in it.
type Layout = (fn(&mut Keyframe) -> &mut Vec<f64>, Vec<Range<usize>>);

/// Those that go by joint, and those that go by actuator.
fn layouts(scene: &Scene) -> [Vec<Layout>; 2] {
    let kinds = || scene.bodies().flat_map(|(_, body)| &body.joints).map(|joint| joint.kind);
    [
        vec![
            (|key| &mut key.qpos, ranges(kinds().map(|kind| kind.qpos_count()))),
            (|key| &mut key.qvel, ranges(kinds().map(|kind| kind.dof_count()))),
        ],
        vec![
            (|key| &mut key.ctrl, ranges(scene.actuators().iter().map(|_| 1))),
            (|key| &mut key.act, ranges(scene.actuators().iter().map(|it| it.activation.is_some().into()))),
        ],
    ]
}

impl AttachedKeyframes {
    pub fn new(attach: Id, (source, path): (Element, PathBuf), prefix: String, pairs: &[(Id, Id)]) -> Self {
        let copies: HashMap<Id, Id> = pairs.iter().copied().collect();
        let copied = |originals: Vec<Id>| originals.iter().map(|original| copies.get(original).copied()).collect();
        Self { attach, path, prefix, joints: copied(joints(source)), actuators: copied(actuators(source)) }
    }

    /// Turns to the copies of its joints and actuators, where they have been replaced.
    pub fn follow(&mut self, copies: &HashMap<Id, Id>) {
        for id in self.joints.iter_mut().chain(&mut self.actuators).flatten() {
            *id = copies.get(id).copied().unwrap_or(*id);
        }
    }

    /// Loads the attached model by itself, which says what its keyframes' numbers belong to, and adds those keyframes.
    pub fn add_to(&self, scene: &mut Scene, root: Element, options: &LoadOptions) -> Loaded {
        let attach = root.other(self.attach);
        let source = crate::load(&self.path, &options.clone().with_strict(false))?;
        let places = [(joints(root), &self.joints), (actuators(root), &self.actuators)].map(|(all, copies)| {
            let numbers: HashMap<Id, usize> = all.into_iter().zip(0..).collect();
            copies.iter().map(|copy| numbers.get(&(*copy)?).copied()).collect::<Vec<_>>()
        });
        let (theirs, ours) = (layouts(&source), layouts(scene));
        for mut given in source.keyframes().map_err(|error| attach.error(error))? {
            if source.initial_state().is_ok_and(|initial| initial.kinematic_poses != given.kinematic_poses) {
                attach.warn("`mpos` and `mquat` in the keyframes of an attached model are not applied");
            }
            let mut key = scene.initial_state().map_err(|error| attach.error(error))?.with_time(given.time);
            key.name = if given.name.is_empty() { String::new() } else { format!("{}{}", self.prefix, given.name) };
            for ((theirs, ours), places) in theirs.iter().zip(&ours).zip(&places) {
                for ((vector, theirs), (_, ours)) in theirs.iter().zip(ours) {
                    let pairs = theirs.iter().zip(places).filter_map(|(from, &place)| Some((from, ours.get(place?)?)));
                    for (from, to) in pairs.filter(|(from, to)| from.len() == to.len()) {
                        vector(&mut key)[to.clone()].copy_from_slice(&vector(&mut given)[from.clone()]);
                    }
                }
            }
            scene.add_keyframe(key).map_err(|error| attach.error(error))?;
        }
        Ok(())
    }
}
