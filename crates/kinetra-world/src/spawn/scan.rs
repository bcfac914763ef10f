//! Patterns of rays that a robot carries, as for a height scan.

use kinetra_collision::Interior;
use kinetra_math::{Mat3, Vec3};

use super::{FrameRef, SpawnRef};
use crate::error::{Checked, finite_vector, has_length, positive, require};
use crate::{BodyKind, ColliderRef, Number, QueryFilter, WorldError};

/// Rays in the frame of a link or a site, which see everything but the robot that carries them.
#[derive(Clone, Debug, PartialEq)]
pub struct RayScan<S = f32> {
    frame: String,
    on_site: bool,
    /// Each origin and unit direction.
    rays: Vec<[Vec3<S>; 2]>,
    range: S,
    yaw_only: bool,
}

impl<S: Number> RayScan<S> {
    /// No rays yet, on the body or link of this name. They will reach `range` (m).
    pub fn on_link(name: impl Into<String>, range: S) -> Result<Self, WorldError> {
        let range = positive("the range", range)?;
        Ok(Self { frame: name.into(), on_site: false, rays: Vec::new(), range, yaw_only: false })
    }

    /// The same, on a site.
    pub fn on_site(name: impl Into<String>, range: S) -> Result<Self, WorldError> {
        Ok(Self { on_site: true, ..Self::on_link(name, range)? })
    }

    /// With one more ray. The length of `direction` does not matter.
    pub fn with_ray(mut self, origin: impl Into<Vec3<S>>, direction: impl Into<Vec3<S>>) -> Result<Self, WorldError> {
        let direction = direction.into().normalized();
        require(direction.is_some(), "a ray's direction", "finite and not zero")?;
        self.rays.push([finite_vector("a ray's origin", origin)?, direction.unwrap_or(Vec3::Z)]);
        Ok(self)
    }

    /// With a grid of rays along −z, `spacing` (m) apart, around `center`. Those with one x follow each other.
    pub fn with_grid(mut self, center: impl Into<Vec3<S>>, counts: [u16; 2], spacing: S) -> Result<Self, WorldError> {
        let (center, half) = (center.into(), positive("the spacing", spacing)? * S::HALF);
        require(counts.iter().all(|count| (1..=1024).contains(count)), "each count of a grid", "from 1 to 1024")?;
        let places =
            |count: u16| (0..count.into()).map(move |at: i32| S::from_int(2 * at + 1 - i32::from(count)) * half);
        for (x, y) in places(counts[0]).flat_map(|x| places(counts[1]).map(move |y| (x, y))) {
            self = self.with_ray(center + Vec3::new(x, y, S::ZERO), -Vec3::Z)?;
        }
        Ok(self)
    }

    /// Whether the rays turn only with the heading of the frame's x axis, about the world's z, and so stay level.
    #[must_use]
    pub fn with_yaw_only(self, yaw_only: bool) -> Self {
        Self { yaw_only, ..self }
    }

    /// The number of rays.
    pub fn ray_count(&self) -> usize {
        self.rays.len()
    }

    fn frame_in<'a>(&self, spawn: SpawnRef<'a, S>) -> Checked<FrameRef<'a, S>> {
        if self.on_site { spawn.site(&self.frame) } else { spawn.link(&self.frame) }
    }
}

impl<S: Number> SpawnRef<'_, S> {
    /// Writes how far each ray of a scan goes (m), which is its range if it meets nothing.
    pub fn scan(self, scan: &RayScan<S>, distances: &mut [S]) -> Result<(), WorldError> {
        has_length("the list of distances", distances, scan.ray_count())?;
        S::scan_rays(self, scan, distances)
    }

    pub(crate) fn scan_checked(self, scan: &RayScan<S>, distances: &mut [S]) -> Checked {
        let (state, frame) = (self.state, scan.frame_in(self)?);
        let (pose, carrier) = (frame.pose(), frame.body().0.index);
        let mut axes = pose.rotation.to_matrix();
        if scan.yaw_only {
            let x = Vec3::new(axes.x.x, axes.x.y, S::ZERO).normalized().unwrap_or(Vec3::X);
            axes = Mat3 { x, y: Vec3::Z.cross(x), z: Vec3::Z };
        }
        let own = &state.bodies[carrier];
        let is_foreign = |collider: ColliderRef<'_, S>| match collider.data().body {
            body if own.is_in_tree() => state.bodies[body].tree != own.tree,
            body => body != carrier || own.kind == BodyKind::Fixed,
        };
        let filter = QueryFilter::default().with_predicate(&is_foreign);
        for (distance, &[origin, direction]) in distances.iter_mut().zip(&scan.rays) {
            let origin = finite_vector("a ray's origin", pose.translation + axes * origin)?;
            let hit = state.cast_ray((origin, axes * direction, scan.range, Interior::Solid), &filter);
            *distance = hit.map_or(scan.range, |hit| hit.distance);
        }
        Ok(())
    }
}
