//! Checking a description before it is built.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use kinetra_math::{Pose, RigidInertia, Scalar};

use crate::error::label;
use crate::{JointDescription, JointKind, LinkDescription, ModelDescription, ModelError, ModelProblem};

type Checked = Result<(), ModelProblem>;

/// A copy of `description` with unit axes and quaternions, if it is valid and fits the number type `S`.
pub(crate) fn validated<S: Scalar>(description: &ModelDescription) -> Result<ModelDescription, ModelError> {
    let mut description = description.clone();
    let link_count = description.links.len();
    finite("gravity", description.gravity.cast::<S>().is_finite())
        .map_err(|problem| ModelError { element: "the model".into(), problem })?;

    check_each("link", description.links.iter_mut(), |link| &link.name, |link| check_link::<S>(link, link_count))?;
    let joints = description.links.iter_mut().flat_map(|link| &mut link.joints);
    check_each("joint", joints, |joint| &joint.name, check_joint::<S>)?;
    check_each(
        "frame",
        description.frames.iter_mut(),
        |frame| &frame.name,
        |frame| link_exists(frame.link, link_count).and(normalize_pose::<S>(&mut frame.pose)),
    )?;
    Ok(description)
}

/// The links' indices with every parent before its children.
pub(crate) fn parents_first(links: &[LinkDescription]) -> Result<Vec<usize>, ModelError> {
    let mut order = Vec::with_capacity(links.len());
    // For each link, the link whose walk to the root first reached it.
    let mut reached_from = vec![None; links.len()];
    for start in 0..links.len() {
        let (first, mut next) = (order.len(), Some(start));
        while let Some(link) = next {
            match reached_from[link] {
                Some(walk) if walk == start => {
                    let element = label("link", link, &links[link].name);
                    return Err(ModelError { element, problem: ModelProblem::Loop });
                }
                Some(_) => break,
                None => reached_from[link] = Some(start),
            }
            order.push(link);
            next = links[link].parent;
        }
        order[first..].reverse();
    }
    Ok(order)
}

fn check_each<'a, T: 'a>(
    kind: &str,
    elements: impl Iterator<Item = &'a mut T>,
    name_of: impl Fn(&T) -> &str,
    check: impl Fn(&mut T) -> Checked,
) -> Result<(), ModelError> {
    let mut taken = BTreeSet::new();
    for (index, element) in elements.enumerate() {
        let checked = check(element);
        let name = name_of(element);
        let unique = if name.is_empty() || taken.insert(name) { Ok(()) } else { Err(ModelProblem::DuplicateName) };
        checked.and(unique).map_err(|problem| ModelError { element: label(kind, index, name), problem })?;
    }
    Ok(())
}

fn check_link<S: Scalar>(link: &mut LinkDescription, link_count: usize) -> Checked {
    link_exists(link.parent, link_count)?;
    normalize_pose::<S>(&mut link.pose)?;
    let mass = link.mass.cast::<S>();
    finite("mass", mass.mass.is_finite())?;
    finite("centre of mass", mass.center.is_finite())?;
    finite("inertia", mass.inertia.is_finite())?;
    not_negative("mass", link.mass.mass)?;
    // A rod's tensor, turned into the link's axes, can round to just below zero.
    let moments = link.mass.inertia.diagonal();
    if moments.min_component() < -f64::TOLERANCE * moments.max_component() {
        return Err(ModelProblem::Negative("least moment of inertia", moments.min_component()));
    }
    if link.joints.len() > 1 && link.joints.iter().any(|joint| joint.kind == JointKind::Free) {
        return Err(ModelProblem::FreeJointNotAlone);
    }
    Ok(())
}

/// A link that, with all that it carries in the reference pose, has more inertia than the number type holds.
///
/// In `order`, parents come before their children.
pub(crate) fn overloaded_link<S: Scalar>(links: &[LinkDescription], order: &[usize]) -> Option<usize> {
    let mut loads: Vec<_> = links.iter().map(|link| link.mass).collect();
    order.iter().copied().rev().find(|&index| {
        let (link, load) = (&links[index], loads[index]);
        if let Some(parent) = link.parent {
            loads[parent] = loads[parent].combined(load.in_parent(link.pose));
        }
        !link.joints.is_empty() && !RigidInertia::from(load).cast::<S>().is_finite()
    })
}

fn check_joint<S: Scalar>(joint: &mut JointDescription) -> Checked {
    finite("axis", joint.axis.is_finite())?;
    finite("anchor", joint.anchor.cast::<S>().is_finite())?;
    finite("reference", S::from_f64(joint.reference).is_finite())?;
    finite("armature", S::from_f64(joint.armature).is_finite())?;
    if matches!(joint.kind, JointKind::Hinge | JointKind::Slide) {
        joint.axis = joint.axis.normalized().ok_or(ModelProblem::ZeroLength("axis"))?;
    }
    if let Some([low, high]) = joint.range.filter(|&[low, high]| low.partial_cmp(&high).is_none_or(Ordering::is_gt)) {
        return Err(ModelProblem::InvalidRange(low, high));
    }
    not_negative("armature", joint.armature)
}

fn normalize_pose<S: Scalar>(pose: &mut Pose<f64>) -> Checked {
    finite("pose", pose.translation.cast::<S>().is_finite() && pose.rotation.is_finite())?;
    *pose = pose.normalized().ok_or(ModelProblem::ZeroLength("quaternion"))?;
    Ok(())
}

fn link_exists(link: Option<usize>, link_count: usize) -> Checked {
    link.filter(|&link| link >= link_count).map_or(Ok(()), |link| Err(ModelProblem::UnknownLink(link)))
}

fn finite(property: &'static str, is_finite: bool) -> Checked {
    if is_finite { Ok(()) } else { Err(ModelProblem::NotFinite(property)) }
}

fn not_negative(property: &'static str, value: f64) -> Checked {
    if value < 0.0 { Err(ModelProblem::Negative(property, value)) } else { Ok(()) }
}
