//! The keyframes of an attached model, which set the state of its copy and leave the rest as it starts.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::path::PathBuf;

use kinetra_scene::{Keyframe, Scene};

use super::item_ids;
use crate::LoadOptions;
use crate::error::Loaded;
use crate::limits::Limit;
use crate::mjcf::{actuator, keyframe};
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

    /// If it has been copied, turns to the copies of its joints and actuators, and returns true.
    pub fn follow(&mut self, copies: &HashMap<Id, Id>) -> bool {
        let is_copied = copies.contains_key(&self.attach);
        for id in self.joints.iter_mut().chain(&mut self.actuators).flatten().chain([&mut self.attach]) {
            *id = copies.get(id).copied().unwrap_or(*id);
        }
        is_copied
    }
}

/// An attached model, loaded by itself, which says what its keyframes' numbers belong to.
struct Source {
    keyframes: Vec<Keyframe>,
    layouts: [Vec<Layout>; 2],
    moves_mocap_bodies: bool,
}

impl Source {
    fn load(attached: &AttachedKeyframes, attach: Element, options: &LoadOptions) -> Loaded<Self> {
        let scene = crate::load_sharing(&attached.path, &options.clone().with_strict(false), attach.shared().clone())?;
        let initial = scene.initial_state().map_err(|error| attach.error(error))?;
        let keyframes = scene.keyframes().map_err(|error| attach.error(error))?;
        let moves_mocap_bodies = keyframes.iter().any(|key| key.kinematic_poses != initial.kinematic_poses);
        Ok(Self { keyframes, layouts: layouts(&scene), moves_mocap_bodies })
    }
}

/// The keyframes of every attached model, in the coordinates of the whole scene, each with its `<attach>`.
pub fn attached_keyframes<'a>(
    all: &[AttachedKeyframes],
    scene: &Scene,
    root: Element<'a>,
    options: &LoadOptions,
) -> Loaded<Vec<(Element<'a>, Keyframe)>> {
    let Some(first) = all.first() else { return Ok(Vec::new()) };
    let initial = scene.initial_state().map_err(|error| root.other(first.attach).error(error))?;
    let numbers = [joints(root), actuators(root)].map(|ids| ids.into_iter().zip(0..).collect::<HashMap<Id, usize>>());
    let (ours, width, mut sources, mut keyframes) =
        (layouts(scene), keyframe::width(scene), HashMap::new(), Vec::new());
    for attached in all {
        let attach = root.other(attached.attach);
        let source = match sources.entry(&attached.path) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Source::load(attached, attach, options)?),
        };
        if source.moves_mocap_bodies {
            attach.warn("`mpos` and `mquat` in the keyframes of an attached model are not applied");
        }
        attach.spend(Limit::KeyframeValues, source.keyframes.len().saturating_mul(width))?;
        for given in &mut source.keyframes {
            let mut key = initial.clone().with_time(given.time);
            key.name = if given.name.is_empty() { String::new() } else { format!("{}{}", attached.prefix, given.name) };
            for (kind, copies) in [&attached.joints, &attached.actuators].into_iter().enumerate() {
                for ((vector, theirs), (_, ours)) in source.layouts[kind].iter().zip(&ours[kind]) {
                    let place = |copy: Option<Id>| ours.get(*numbers[kind].get(&copy?)?);
                    let pairs = theirs.iter().zip(copies).filter_map(|(from, &copy)| Some((from, place(copy)?)));
                    for (from, to) in pairs.filter(|(from, to)| from.len() == to.len()) {
                        vector(&mut key)[to.clone()].copy_from_slice(&vector(given)[from.clone()]);
                    }
                }
            }
            keyframes.push((attach, key));
        }
    }
    Ok(keyframes)
}
