//! `<replicate>`.

use std::collections::HashMap;
use std::path::Path;

use kinetra_math::{Pose, Vec3};

use super::names::{Copied, rename};
use super::referrers::Referrers;
use super::{AttachedKeyframes, add_section, child_ids};
use crate::error::Loaded;
use crate::limits::Limit;
use crate::mjcf::compiler::Compiler;
use crate::mjcf::placement;
use crate::xml::{Document, Element, Id};

const MOST_REPLICAS: i32 = 1_000_000;

/// Expands the `<replicate>` elements of one model.
pub struct Replicator {
    root: Id,
    /// As the model's `<compiler>` has them.
    angle_unit: f64,
    euler_sequence: [u8; 3],
    referrers: Referrers,
}

impl Replicator {
    pub fn new(root: Element, folder: &Path) -> Loaded<Self> {
        let Compiler { angle_unit, euler_sequence, .. } = Compiler::read(root, folder)?;
        Ok(Self { root: root.id(), angle_unit, euler_sequence, referrers: Referrers::default() })
    }

    /// Turns the element into a frame that holds a frame for each replica. `keyframes` follow the first replica.
    pub fn expand(&mut self, document: &mut Document, replicate: Id, keyframes: &mut [AttachedKeyframes]) -> Loaded {
        let element = document.element(replicate);
        let count = element.required("count")?;
        if !(1..=MOST_REPLICAS).contains(&count.integer()?) {
            return Err(count.invalid("a number from 1 to a million"));
        }
        let has_joint = element.children().any(|child| ["joint", "freejoint"].contains(&child.tag()));
        element.require(!has_joint, "it holds a joint directly; put the joint in a <body>")?;
        let elements = element.descendants().count().saturating_mul(count.integer()? as usize);
        element.shared().budget.afford(Limit::Elements, elements).map_err(|problem| element.error(problem))?;
        let (offset, angles) =
            (Vec3::from(element.array_or("offset", [0.0; 3])?), element.array_or("euler", [0.0; 3])?);
        let mut poses = vec![Pose::IDENTITY];
        // The angles are multiplied, which differs from repeating the turn unless it is about one axis.
        for index in 1..count.integer()? {
            let rotation =
                placement::euler(angles.map(|angle| angle * f64::from(index) * self.angle_unit), self.euler_sequence);
            poses.push(Pose::new(poses[poses.len() - 1] * offset, rotation));
        }
        let separator = element.get("sep").map_or("", |it| it.text()).to_owned();
        let digits = poses.len().to_string().len();

        let (parts, mut copied) = (child_ids(element), Copied::default());
        element.children().for_each(|part| copied.add_tree(part));
        let items = self.referrers.take(document, self.root, &mut copied);
        document.empty_as("frame", replicate);
        for (index, pose) in poses.into_iter().enumerate() {
            let renamed = |name: &str| format!("{name}{separator}{index:0digits$}");
            let frame = add_section(document, replicate, "frame", replicate)?;
            document.set(frame, "pos", spelled(&pose.translation.to_array()))?;
            document.set(frame, "quat", spelled(&pose.rotation.to_array()))?;
            let mut pairs = Vec::new();
            for &part in &parts {
                pairs.extend(document.copy(part, frame)?);
            }
            rename(document, &pairs, &["name"], &renamed)?;
            for &(tag, item) in &items {
                let section = add_section(document, self.root, tag, item)?;
                pairs.extend(copied.copy_item(document, (item, section), &renamed)?);
            }
            if index == 0 {
                let copies: HashMap<Id, Id> = pairs.into_iter().collect();
                // Those that were attached within it are the latest.
                keyframes.iter_mut().rev().all(|keyframes| keyframes.follow(&copies));
            }
        }
        Ok(())
    }
}

/// Text that reads back as the same numbers.
fn spelled(numbers: &[f64]) -> String {
    numbers.iter().map(|number| format!("{number:e}")).collect::<Vec<_>>().join(" ")
}
