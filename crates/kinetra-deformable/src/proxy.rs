//! Rigid bodies and links, as particles meet them.
//!
//! The rigid solver has already moved them, under the load that the last step put on them. A proxy follows that path,
//! and *deviates* from it: the old load is taken back, and contacts and pins give the new one. At rest the two cancel.
//!
//! Deviations are in whitened coordinates, in which the mass matrix is the identity. So a rigid body and a link of an
//! articulation differ only in their columns: the motion that each coordinate gives them.

use std::ops::Range;

use kinetra_math::{Mat3, Motion, Pose, Quat, Scalar, Vec3, Wrench};

/// A frame at a body's centre of mass, in the island's frame. What does not move has the island's frame itself.
#[derive(Clone, Debug)]
pub struct Proxy<S> {
    /// What the world knows it by.
    pub user: u32,
    start: Pose<S>,
    /// From the start of the rigid solver's path to its end.
    path: Motion<S>,
    columns: Range<usize>,
    /// Its motion under a unit torque or force along each axis.
    mobility: [Motion<S>; 6],
    /// Where the substep would take it.
    pub(crate) pose: Pose<S>,
    pub(crate) axes: Mat3<S>,
    /// How far that is from the start of the substep.
    pub(crate) stride: Motion<S>,
    /// What it has been given in this step, about its centre (N·s and N·m·s).
    pub impulse: Wrench<S>,
}

impl<S: Scalar> Proxy<S> {
    pub(crate) fn is_movable(&self) -> bool {
        !self.columns.is_empty()
    }

    pub(crate) fn is_still(&self) -> bool {
        !self.is_movable() && self.path == Motion::ZERO
    }

    pub fn start(&self) -> Pose<S> {
        self.start
    }

    /// Its motion over the whole step, as far as that is known beforehand.
    pub(crate) fn path(&self) -> Motion<S> {
        self.path
    }

    #[inline(always)]
    pub(crate) fn point(&self, local: Vec3<S>) -> Vec3<S> {
        self.pose.translation + self.axes * local
    }

    #[inline(always)]
    pub(crate) fn response(&self, Wrench { torque: t, force: f }: Wrench<S>) -> Motion<S> {
        let m = &self.mobility;
        (m[0] * t.x + m[1] * t.y + m[2] * t.z) + (m[3] * f.x + m[4] * f.y + m[5] * f.z)
    }

    /// A bound on its inverse inertia about any axis.
    pub(crate) fn turning_mobility(&self) -> S {
        self.mobility[0].angular.x + self.mobility[1].angular.y + self.mobility[2].angular.z
    }
}

/// One whitened coordinate.
#[derive(Clone, Copy, Debug, Default)]
struct Coordinate<S> {
    /// The old load, whitened.
    load: S,
    /// The deviation at the end of the last substep, and how far it grows in this one if nothing acts.
    shift: S,
    stride: S,
    /// What has acted in this substep.
    correction: S,
}

#[derive(Default)]
pub struct Proxies<S> {
    pub all: Vec<Proxy<S>>,
    columns: Vec<(u32, Motion<S>)>,
    coordinates: Vec<Coordinate<S>>,
    /// Substeps in a second.
    rate: S,
}

impl<S: Scalar> Proxies<S> {
    /// The proxy of all that does not move.
    pub const GROUND: u32 = 0;

    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.columns.clear();
        self.coordinates.clear();
        self.add(u32::MAX, [Pose::IDENTITY; 2], &[], Wrench::ZERO);
    }

    /// Adds the coordinates of a rigid body or of an articulation, and returns the index of the first.
    pub fn add_coordinates(&mut self, count: usize) -> u32 {
        self.coordinates.resize(self.coordinates.len() + count, Coordinate::default());
        (self.coordinates.len() - count) as u32
    }

    /// Adds a body that the rigid solver moved between two poses under `load`, which is about its centre.
    pub fn add(&mut self, user: u32, [start, end]: [Pose<S>; 2], columns: &[(u32, Motion<S>)], load: Wrench<S>) -> u32 {
        let mut mobility = [Motion::ZERO; 6];
        for &(coordinate, column) in columns {
            self.coordinates[coordinate as usize].load += column.dot(load);
            let entries = column.angular.to_array().into_iter().chain(column.linear.to_array());
            mobility.iter_mut().zip(entries).for_each(|(sum, entry)| *sum += column * entry);
        }
        let turned = start.rotation != end.rotation;
        let angular = if turned { (end.rotation * start.rotation.inverse()).to_rotation_vector() } else { Vec3::ZERO };
        self.all.push(Proxy {
            user,
            start,
            path: Motion { angular, linear: end.translation - start.translation },
            columns: self.columns.len()..self.columns.len() + columns.len(),
            mobility,
            pose: start,
            axes: start.rotation.to_matrix(),
            stride: Motion::ZERO,
            impulse: Wrench::ZERO,
        });
        self.columns.extend_from_slice(columns);
        self.all.len() as u32 - 1
    }

    /// After the step: how far a coordinate has left the rigid solver's path, and how fast it is leaving it.
    pub fn deviation(&self, coordinate: u32) -> (S, S) {
        let Coordinate { shift, stride, correction, .. } = self.coordinates[coordinate as usize];
        (shift + stride + correction, (stride + correction) * self.rate)
    }

    /// What its deviation adds to a proxy's velocity.
    pub fn velocity_change(&self, proxy: u32) -> Motion<S> {
        self.motion(proxy, |it| (it.stride + it.correction) * self.rate)
    }

    pub(crate) fn coordinate_count(&self) -> usize {
        self.coordinates.len()
    }

    pub(crate) fn columns(&self, proxy: u32) -> &[(u32, Motion<S>)] {
        &self.columns[self.all[proxy as usize].columns.clone()]
    }

    fn motion(&self, proxy: u32, of: impl Fn(&Coordinate<S>) -> S) -> Motion<S> {
        let parts = self.columns(proxy).iter().map(|&(index, column)| column * of(&self.coordinates[index as usize]));
        parts.fold(Motion::ZERO, |sum, part| sum + part)
    }

    /// Ends a substep, and predicts the next, which ends `progress` of the way through the step and is `share` of it.
    pub(crate) fn predict(&mut self, progress: S, share: S, h: S, rate: S) {
        self.rate = rate;
        for it in &mut self.coordinates {
            it.stride += std::mem::take(&mut it.correction);
            it.shift += it.stride;
            it.stride -= it.load * h * h;
        }
        for index in 0..self.all.len() as u32 {
            if self.all[index as usize].is_still() {
                continue;
            }
            let (stride, shift) = (self.motion(index, |it| it.stride), self.motion(index, |it| it.shift + it.stride));
            let proxy = &mut self.all[index as usize];
            let on_path = Quat::from_rotation_vector(proxy.path.angular * progress) * proxy.start.rotation;
            let translation = proxy.start.translation + (proxy.path.linear * progress + shift.linear);
            proxy.pose = Pose::new(translation, Quat::from_rotation_vector(shift.angular) * on_path);
            (proxy.axes, proxy.stride) = (proxy.pose.rotation.to_matrix(), proxy.path * share + stride);
        }
    }

    /// How far this substep's pushes have moved a proxy from its prediction.
    pub(crate) fn correction(&self, proxy: u32) -> Motion<S> {
        self.motion(proxy, |it| it.correction)
    }

    /// How far a proxy has left the rigid solver's path.
    pub(crate) fn shift(&self, proxy: u32) -> Motion<S> {
        self.motion(proxy, |it| it.shift + it.stride + it.correction)
    }

    /// Gives a proxy an impulse that is no part of its load, in a substep of length `h`.
    pub(crate) fn shove(&mut self, proxy: u32, impulse: Wrench<S>, h: S) {
        for &(index, column) in &self.columns[self.all[proxy as usize].columns.clone()] {
            self.coordinates[index as usize].correction += column.dot(impulse) * h;
        }
    }

    /// Gives a proxy a push that is in the unit of mass whose square root is `root_mass`.
    pub(crate) fn push(&mut self, proxy: u32, push: Wrench<S>, root_mass: S) {
        let proxy = &mut self.all[proxy as usize];
        for &(index, column) in &self.columns[proxy.columns.clone()] {
            self.coordinates[index as usize].correction += (column * root_mass).dot(push) * root_mass;
        }
        proxy.impulse += push * (self.rate * root_mass) * root_mass;
    }
}
