//! A compliant distance between two rigid bodies.

use kinetra_math::{Pose, Vec3};

use crate::error::Item;
use crate::resolve::{Names, Resolved};
use crate::{BodyId, ItemKind, Scene, SceneError};

/// Keeps two points of rigid bodies at a distance, and yields in proportion to the force. It is solved with the
/// deformables, by XPBD, so it yields alike under every solver and at any number of substeps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CompliantDistance {
    /// Unique among the scene's compliant distances, or empty.
    pub name: String,
    /// Each point in its body's frame (m). By default they are the bodies' origins.
    pub anchors: [Vec3<f64>; 2],
    /// The distance without load (m).
    pub length: f64,
    /// Extension per force (m/N). Zero is rigid.
    pub compliance: f64,
    /// Force per rate of extension (N·s/m). The default is 0.
    pub damping: f64,
    /// How many substeps it takes in a step. `None` leaves the choice to the world.
    pub substeps: Option<u32>,
}

impl CompliantDistance {
    /// From its length (m) and its compliance (m/N).
    pub fn new(length: f64, compliance: f64) -> Self {
        Self { name: String::new(), anchors: [Vec3::ZERO; 2], length, compliance, damping: 0.0, substeps: None }
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`anchors`](Self::anchors).
    #[must_use]
    pub fn with_anchors(self, in_a: impl Into<Vec3<f64>>, in_b: impl Into<Vec3<f64>>) -> Self {
        Self { anchors: [in_a.into(), in_b.into()], ..self }
    }

    /// Sets the [`damping`](Self::damping) (N·s/m).
    #[must_use]
    pub fn with_damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the [`substeps`](Self::substeps).
    #[must_use]
    pub fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps: Some(substeps), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct StoredDistance {
    /// `None` is the world.
    pub bodies: [Option<BodyId>; 2],
    pub distance: CompliantDistance,
}

impl StoredDistance {
    /// Moves whichever anchor is on the world.
    pub fn move_world_anchor(&mut self, new_from_old: Pose<f64>) {
        for (_, anchor) in self.bodies.iter().zip(&mut self.distance.anchors).filter(|(body, _)| body.is_none()) {
            *anchor = new_from_old * *anchor;
        }
    }
}

/// A valid [`CompliantDistance`].
#[derive(Clone, Debug)]
pub struct ResolvedDistance<'a> {
    /// The source.
    pub distance: &'a CompliantDistance,
    /// The indices of its two bodies, which differ; `None` is the world.
    pub bodies: [Option<usize>; 2],
}

/// Checks a compliant distance's own values.
pub fn check_distance(it: &CompliantDistance) -> Result<(), SceneError> {
    check(Item::new(ItemKind::CompliantDistance, &it.name), it)
}

fn check(item: Item, it: &CompliantDistance) -> Result<(), SceneError> {
    it.anchors.iter().try_for_each(|anchor| item.finite("anchor", &anchor.to_array()))?;
    item.not_negative("length", it.length)?;
    item.not_negative("compliance", it.compliance)?;
    item.not_negative("damping", it.damping)?;
    super::check::substeps(item, it.substeps)
}

impl Scene {
    /// Joins two different bodies. `None` is the world.
    pub fn add_compliant_distance(
        &mut self,
        body_a: impl Into<Option<BodyId>>,
        body_b: impl Into<Option<BodyId>>,
        distance: CompliantDistance,
    ) -> Result<(), SceneError> {
        let bodies = [body_a.into(), body_b.into()];
        self.check_two_bodies(
            Item::numbered(ItemKind::CompliantDistance, &distance.name, self.distances.len()),
            bodies,
        )?;
        self.distances.push(StoredDistance { bodies, distance });
        Ok(())
    }

    /// Every compliant distance with its bodies, in the order in which they were added.
    pub fn compliant_distances(&self) -> impl ExactSizeIterator<Item = ([Option<BodyId>; 2], &CompliantDistance)> {
        self.distances.iter().map(|stored| (stored.bodies, &stored.distance))
    }

    /// Every compliant distance, to edit.
    pub fn compliant_distances_mut(&mut self) -> impl ExactSizeIterator<Item = &mut CompliantDistance> {
        self.distances.iter_mut().map(|stored| &mut stored.distance)
    }
}

impl Resolved<'_> {
    pub(crate) fn resolve_distances(&mut self, index_of_slot: &[usize]) -> Result<(), SceneError> {
        Names::new(ItemKind::CompliantDistance, self.scene.distances.iter().map(|it| &it.distance.name))?;
        for (index, (bodies, distance)) in self.scene.compliant_distances().enumerate() {
            check(Item::numbered(ItemKind::CompliantDistance, &distance.name, index), distance)?;
            let bodies = bodies.map(|body| body.map(|id| index_of_slot[id.0]));
            self.distances.push(ResolvedDistance { distance, bodies });
        }
        Ok(())
    }
}
