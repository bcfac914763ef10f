//! The pairs of a robot's links that must not collide. URDF does not list them.

use std::collections::BTreeSet;

use kinetra_collision::broad::Bvh;
use kinetra_collision::internal::{ConvexMethod, PairCache, Scratch, collide};
use kinetra_scene::internal::Resolved;
use kinetra_scene::{Exclusion, Scene};

use crate::error::Loaded;
use crate::xml::Element;

/// Shapes that overlap by less than this only touch (m).
const LEAST_DEPTH: f64 = 1e-6;
/// Links that all lie in one place would take quadratic time and memory.
const MOST_CANDIDATES: usize = 1_000_000;
/// The most pairs that the warning names.
const MOST_NAMED: usize = 24;

pub fn add_exclusions(robot: Element, self_collision: bool, scene: &mut Scene) -> Loaded {
    let resolved = Resolved::new(scene).map_err(|error| robot.error(error))?;
    let mut pairs = jointed_pairs(&resolved);
    let overlapping = if self_collision { overlapping_pairs(&resolved, &pairs) } else { Some(BTreeSet::new()) };
    let names = |pair: &[usize; 2]| pair.map(|body| &resolved.bodies[body].body.name);
    if let Some(overlapping) = overlapping.as_ref().filter(|overlapping| !overlapping.is_empty()) {
        let named = overlapping.iter().take(MOST_NAMED).map(names).map(|[a, b]| format!("{a} with {b}"));
        let others = (overlapping.len() > MOST_NAMED).then(|| format!("and {} more", overlapping.len() - MOST_NAMED));
        let list = named.chain(others).collect::<Vec<_>>().join(", ");
        robot.doubt(format!("these links overlap at load, so they never collide: {list}"));
        pairs.extend(overlapping);
    }
    scene.exclusions = pairs.iter().map(names).map(|[a, b]| Exclusion::new(a, b)).collect();
    if overlapping.is_none() {
        robot.warn("too many links are in one place at load, so self-collision is turned off");
        scene.bodies_mut().for_each(|body| body.self_collision = false);
    }
    Ok(())
}

/// The other pairs of links of one tree that could collide, and overlap in the initial pose; `None` if too many might.
fn overlapping_pairs(resolved: &Resolved, jointed: &BTreeSet<[usize; 2]>) -> Option<BTreeSet<[usize; 2]>> {
    let bodies = resolved.placement(&resolved.initial.qpos).bodies;
    let poses: Vec<_> = resolved.colliders.iter().map(|it| bodies[it.body] * it.pose).collect();
    let boxes: Vec<_> = resolved.colliders.iter().zip(&poses).map(|(it, &pose)| it.collider.shape.aabb(pose)).collect();
    let is_placed = |&index: &usize| poses[index].is_finite() && poses[index].translation.length() < 1e9;
    // Only a link that moves can start a pair, which spares a large fixed scenery.
    let moves = |index: usize| resolved.bodies[resolved.colliders[index].body].jointed;
    let mut hierarchy = Bvh::default();
    (0..poses.len()).filter(is_placed).for_each(|index| hierarchy.set(index as u32, &boxes[index]));

    let (mut pairs, mut candidates, mut near) = (BTreeSet::new(), 0, Vec::new());
    let (mut scratch, mut manifolds) = (Scratch::default(), Vec::new());
    for a in (0..poses.len()).filter(is_placed).filter(|&index| moves(index)) {
        hierarchy.overlapping(&boxes[a], |b| near.push(b as usize));
        candidates += near.len();
        if candidates > MOST_CANDIDATES {
            return None;
        }
        for b in near.drain(..).filter(|&b| b < a || !moves(b)) {
            let (first, second) = (&resolved.colliders[a], &resolved.colliders[b]);
            let pair = [first.body.min(second.body), first.body.max(second.body)];
            if could_collide(resolved, pair) && !jointed.contains(&pair) && !pairs.contains(&pair) {
                let (shape_a, shape_b) = (&first.collider.shape, &second.collider.shape);
                let (a_from_b, method, mut cache) =
                    (poses[a].inverse_mul(poses[b]), ConvexMethod::default(), PairCache::default());
                manifolds.clear();
                collide(shape_a, shape_b, &a_from_b, 0.0, method, &mut cache, &mut scratch, &mut manifolds);
                let overlaps = manifolds.iter().flat_map(|it| it.points()).any(|it| it.separation < -LEAST_DEPTH);
                pairs.extend(overlaps.then_some(pair));
            }
        }
    }
    Some(pairs)
}

/// A scene already keeps apart links that are welded together, and a link and the moving one that it hangs from.
fn could_collide(resolved: &Resolved, pair: [usize; 2]) -> bool {
    let [a, b] = pair.map(|body| &resolved.bodies[resolved.bodies[body].weld_root]);
    let hangs_from = |parent: Option<usize>, other: usize| {
        parent.map(|parent| &resolved.bodies[parent]).is_some_and(|it| it.jointed && it.weld_root == other)
    };
    let are_adjacent = hangs_from(a.parent, b.weld_root) || hangs_from(b.parent, a.weld_root);
    a.tree == b.tree && a.weld_root != b.weld_root && !are_adjacent
}

/// Each link that has colliders, with the nearest such link above it, if exactly one moving joint is between them.
fn jointed_pairs(resolved: &Resolved) -> BTreeSet<[usize; 2]> {
    // For each link: the nearest link with colliders at or above it, and the number of moving joints up to there.
    let mut nearest: Vec<Option<(usize, usize)>> = Vec::with_capacity(resolved.bodies.len());
    let mut pairs = BTreeSet::new();
    for (index, body) in resolved.bodies.iter().enumerate() {
        let above = body.parent.and_then(|parent| nearest[parent]);
        let above = above.map(|(link, joints)| (link, joints + usize::from(!body.joints.is_empty())));
        if let (Some((link, 1)), false) = (above, body.colliders.is_empty()) {
            pairs.insert([link, index]);
        }
        nearest.push(if body.colliders.is_empty() { above } else { Some((index, 0)) });
    }
    pairs
}
