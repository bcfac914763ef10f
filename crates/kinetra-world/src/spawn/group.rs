//! Which of a scene's trees, actuators and tendons make each articulation.

use kinetra_scene::internal::{Mount, Resolved, ResolvedActuator, ResolvedTendon, Target};

use crate::BodyKind;
use crate::store::Sets;
use crate::tree::TreeParts;

/// Sets of the scene's trees that something spans.
struct Groups {
    sets: Sets,
    /// By tree, whether it needs joint coordinates even if it is one free body.
    articulated: Vec<bool>,
}

impl Groups {
    /// Makes one set of these trees, and returns one of them.
    fn join(&mut self, trees: Vec<usize>) -> Option<usize> {
        let first = *trees.first()?;
        for tree in trees {
            self.sets.join(first as u32, tree as u32);
            self.articulated[tree] = true;
        }
        Some(first)
    }
}

fn tree_of_joint(scene: &Resolved, joint: usize) -> usize {
    scene.bodies[scene.joints[joint].body].tree
}

/// Those of the mounts that joints can move.
fn trees_of_mounts(scene: &Resolved, mounts: impl IntoIterator<Item = Mount>) -> Vec<usize> {
    mounts
        .into_iter()
        .map(|mount| &scene.bodies[mount.body])
        .filter(|body| body.jointed)
        .map(|body| body.tree)
        .collect()
}

fn trees_of_tendon(scene: &Resolved, tendon: &ResolvedTendon) -> Vec<usize> {
    let obstacles =
        tendon.legs.iter().filter_map(|leg| leg.obstacle).flat_map(|it| [it.mount].into_iter().chain(it.side));
    let mut trees = trees_of_mounts(scene, tendon.legs.iter().flat_map(|leg| leg.ends).chain(obstacles));
    trees.extend(tendon.joints.iter().map(|&(joint, _)| tree_of_joint(scene, joint)));
    trees
}

fn trees_of_actuator(scene: &Resolved, actuator: &ResolvedActuator) -> Vec<usize> {
    match actuator.target {
        Target::Joint { joint, .. } => vec![tree_of_joint(scene, joint)],
        Target::Tendon(tendon) => trees_of_tendon(scene, &scene.tendons[tendon]),
        Target::Site { site, reference } => trees_of_mounts(scene, [site].into_iter().chain(reference)),
        Target::SliderCrank { crank, slider, .. } => trees_of_mounts(scene, [crank, slider]),
        Target::Adhesion(_) | Target::Idle => Vec::new(),
    }
}

/// Gathers the scene's trees into articulations. Trees without joints are in none, nor is a lone free body unless a
/// tendon, an actuator or a fluid acts on it. A tendon that is only measured is in none either.
pub(super) fn articulations(scene: &Resolved) -> Vec<TreeParts> {
    let needs_joints = |tree: &kinetra_scene::internal::Tree| {
        let is_rigid =
            tree.bodies.len() == 1 && BodyKind::of_lone(scene.bodies[tree.bodies.start].body) == BodyKind::Dynamic;
        !(tree.joints.is_empty() || is_rigid && scene.scene.options.fluid.is_vacuum())
    };
    let mut groups = Groups { sets: Sets::default(), articulated: scene.trees.iter().map(needs_joints).collect() };
    groups.sets.reset(scene.trees.len());
    let mut tendons: Vec<_> = (scene.tendons.iter())
        .map(|it| {
            let amounts = [it.tendon.stiffness, it.tendon.damping, it.tendon.armature, it.tendon.friction_loss];
            let acts = it.tendon.range.is_some() || amounts != [0.0; 4];
            groups.join(if acts { trees_of_tendon(scene, it) } else { Vec::new() })
        })
        .collect();
    let (mut actuators, mut couplings, mut tendon_couplings) = (Vec::new(), Vec::new(), Vec::new());
    for it in &scene.actuators {
        let home = groups.join(trees_of_actuator(scene, it));
        if let Target::Tendon(tendon) = it.target {
            tendons[tendon] = home;
        }
        actuators.push(home);
    }
    for it in &scene.couplings {
        couplings
            .push(groups.join([it.follower].into_iter().chain(it.leader).map(|it| tree_of_joint(scene, it)).collect()));
    }
    for it in &scene.tendon_couplings {
        let ends = || [it.follower].into_iter().chain(it.leader);
        let trees = ends().flat_map(|end| trees_of_tendon(scene, &scene.tendons[end]));
        // A tendon between anchors alone lives with whatever it is coupled to.
        let moving: Vec<_> = trees.collect();
        let others = ends().filter_map(|end| tendons[end]).filter(|_| !moving.is_empty());
        let home = groups.join(moving.iter().copied().chain(others).collect());
        ends().for_each(|end| tendons[end] = home.or(tendons[end]));
        tendon_couplings.push(home);
    }

    let mut parts: Vec<TreeParts> = scene.trees.iter().map(|_| TreeParts::default()).collect();
    let trees = groups.articulated.iter().enumerate().map(|(tree, &is_in)| is_in.then_some(tree)).collect();
    let mut file = |homes: Vec<Option<usize>>, list: fn(&mut TreeParts) -> &mut Vec<usize>| {
        let housed = homes.into_iter().enumerate().filter_map(|(index, home)| Some((index, home? as u32)));
        housed.for_each(|(index, home)| list(&mut parts[groups.sets.least(home) as usize]).push(index));
    };
    file(trees, |parts| &mut parts.trees);
    file(actuators, |parts| &mut parts.actuators);
    file(couplings, |parts| &mut parts.couplings);
    file(tendons, |parts| &mut parts.tendons);
    file(tendon_couplings, |parts| &mut parts.tendon_couplings);
    parts.retain(|parts| !parts.trees.is_empty());
    let order = |&actuator: &usize| match scene.actuators[actuator] {
        ResolvedActuator { joint: Some(joint), .. } => (0, joint),
        ResolvedActuator { target: Target::Tendon(tendon), .. } => (1, tendon),
        _ => (2, 0),
    };
    parts.iter_mut().for_each(|parts| parts.actuators.sort_by_key(order));
    parts
}
