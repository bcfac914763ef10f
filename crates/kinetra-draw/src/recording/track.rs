//! One figure through the frames in which it exists.

use std::ops::Range;
use std::sync::Arc;

use kinetra_math::{Pose, Quat, Vec3};

use crate::{Figure, Mesh, Owner};

/// Values from their frames on, in the order of those. It holds only changes.
#[derive(Clone, Debug)]
pub(super) struct Keys<T>(pub Vec<(usize, T)>);

impl<T> Keys<T> {
    pub fn at(&self, frame: usize) -> Option<&T> {
        self.0[..self.0.partition_point(|key| key.0 <= frame)].last().map(|key| &key.1)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|key| &key.1)
    }

    /// The frames between which a player may interpolate, each with the index of its key. A value that lasts is
    /// repeated just before the next.
    pub fn held(&self) -> Vec<(usize, usize)> {
        let mut held = Vec::<(usize, usize)>::new();
        for (key, &(frame, _)) in self.0.iter().enumerate() {
            if held.last().is_some_and(|&(last, _)| last + 1 < frame) {
                held.push((frame - 1, key - 1));
            }
            held.push((frame, key));
        }
        held
    }

    fn forget(&mut self, frame: usize) {
        self.0.pop_if(|key| key.0 == frame);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    /// As it first was.
    pub figure: Figure,
    pub frames: Range<usize>,
    /// Its first key is at its first frame, as is that of a deformable's meshes.
    pub poses: Keys<Pose<f32>>,
    pub meshes: Keys<Arc<Mesh>>,
}

/// In `f32`, unless it is not finite there.
pub(super) fn narrowed_pose(pose: Pose<f64>) -> Option<Pose<f32>> {
    pose.normalized().map(Pose::cast).filter(|pose| pose.is_finite())
}

impl Track {
    /// One with no frame yet.
    pub fn new(figure: Figure, frame: usize) -> Self {
        Self { figure, frames: frame..frame, poses: Keys(Vec::new()), meshes: Keys(Vec::new()) }
    }

    /// Adds a frame. A pose that is not finite stays as it was.
    pub fn push(&mut self, figure: &Figure) {
        let frame = self.frames.end;
        self.frames.end += 1;
        let last = self.poses.at(frame).copied();
        let mut pose = narrowed_pose(figure.pose).or(last).unwrap_or_default();
        // Some players interpolate each component alone, which goes the short way only between like signs.
        if last.is_some_and(|last| last.rotation.dot(pose.rotation) < 0.0) {
            pose.rotation = Quat::from(pose.rotation.to_array().map(|component| -component));
        }
        if last != Some(pose) {
            self.poses.0.push((frame, pose));
        }
        let mesh = &figure.parts[0].mesh;
        if self.deforms() && self.meshes.at(frame).is_none_or(|last| !Arc::ptr_eq(last, mesh)) {
            self.meshes.0.push((frame, mesh.clone()));
        }
    }

    pub fn pop(&mut self) {
        self.frames.end -= 1;
        self.poses.forget(self.frames.end);
        self.meshes.forget(self.frames.end);
    }

    pub fn deforms(&self) -> bool {
        matches!(self.figure.owner, Owner::Deformable(_))
    }

    /// About what its keys take in a file.
    pub fn bytes(&self) -> u64 {
        let vertices = self.figure.parts[0].mesh.positions.len() as u64;
        32 * self.poses.0.len() as u64 + (24 * vertices + 500) * self.meshes.0.len() as u64
    }

    pub fn figure_at(&self, frame: usize) -> Option<Figure> {
        let pose = self.poses.at(frame).filter(|_| self.frames.contains(&frame))?;
        let mut figure = Figure { pose: pose.cast(), asleep: false, ..self.figure.clone() };
        if let Some(mesh) = self.meshes.at(frame) {
            Arc::make_mut(&mut figure.parts)[0].mesh = mesh.clone();
        }
        Some(figure)
    }

    /// Calls `visit` with points whose hull holds all but its planes, in every frame.
    pub fn visit_extent(&self, visit: &mut dyn FnMut(Vec3<f64>)) {
        self.meshes.values().flat_map(|mesh| mesh.box_corners()).for_each(&mut *visit);
        for part in self.figure.parts.iter().filter(|part| !part.is_plane()) {
            let corners = part.mesh.box_corners().map(|corner| part.pose * corner);
            self.poses.values().flat_map(|pose| corners.map(|corner| pose.cast() * corner)).for_each(&mut *visit);
        }
    }
}
