//! The pairs of a robot's links that must not collide. URDF does not list them.

use kinetra_scene::internal::Resolved;
use kinetra_scene::{Exclusion, Scene, SceneError};

pub fn add_exclusions(scene: &mut Scene) -> Result<(), SceneError> {
    let resolved = Resolved::new(scene)?;
    let name = |body: usize| &resolved.bodies[body].body.name;
    let exclusions = jointed_pairs(&resolved).into_iter().map(|[a, b]| Exclusion::new(name(a), name(b))).collect();
    scene.exclusions = exclusions;
    Ok(())
}

/// Each link that has colliders, with the nearest such link above it, if exactly one moving joint is between them.
fn jointed_pairs(resolved: &Resolved) -> Vec<[usize; 2]> {
    // For each link: the nearest link with colliders at or above it, and the number of moving joints up to there.
    let mut nearest: Vec<Option<(usize, usize)>> = Vec::with_capacity(resolved.bodies.len());
    let mut pairs = Vec::new();
    for (index, body) in resolved.bodies.iter().enumerate() {
        let above = body.parent.and_then(|parent| nearest[parent]);
        let above = above.map(|(link, joints)| (link, joints + usize::from(!body.joints.is_empty())));
        if let (Some((link, 1)), false) = (above, body.colliders.is_empty()) {
            pairs.push([link, index]);
        }
        nearest.push(if body.colliders.is_empty() { above } else { Some((index, 0)) });
    }
    pairs
}
