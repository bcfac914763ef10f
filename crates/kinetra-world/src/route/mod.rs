//! Lengths that depend on where frames are: spatial tendons, and actuators on sites.

mod wrap;

use kinetra_math::{Quat, Scalar, Transform, Vec3, Wrench};
use kinetra_scene::internal as scene;

use crate::error::{Checked, finite, valid_pose};

/// A frame on a body. What its `slot` numbers is up to the route's owner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mount<S> {
    slot: usize,
    pose: Transform<S>,
}

#[derive(Clone, Debug)]
struct Obstacle<S> {
    mount: Mount<S>,
    radius: S,
    is_cylinder: bool,
    side: Option<Mount<S>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Leg<S> {
    ends: [Mount<S>; 2],
    obstacle: Option<Obstacle<S>>,
    weight: S,
}

/// See [`kinetra_scene::Transmission`] and [`kinetra_scene::TendonPath`].
#[derive(Clone, Debug)]
pub(crate) enum Route<S> {
    Path(Vec<Leg<S>>),
    Site { site: Mount<S>, reference: Option<Mount<S>>, axes: Wrench<S> },
    SliderCrank { crank: Mount<S>, slider: Mount<S>, rod_length: S },
}

/// A wrench on one body, at a point.
#[derive(Clone, Copy)]
pub(crate) struct Grip<S> {
    pub slot: usize,
    pub point: Vec3<S>,
    pub wrench: Wrench<S>,
}

/// A part of what a unit force along a route does to two bodies. Its power is that part of the route's velocity.
#[derive(Clone, Copy)]
pub(crate) struct Pull<S> {
    pub near: Grip<S>,
    /// `None` if nothing takes the reaction.
    pub far: Option<Grip<S>>,
    /// One over the length of the straight piece of tendon that it stands for, or zero (1/m).
    pub inverse_span: S,
}

/// Gives the slot for the index of a scene's body.
pub(crate) type Slots<'a> = &'a mut dyn FnMut(usize) -> usize;

impl<S: Scalar> Mount<S> {
    fn new(mount: scene::Mount, slots: Slots) -> Checked<Self> {
        Ok(Self { slot: slots(mount.body), pose: valid_pose("a site's pose", mount.pose.cast())?.into() })
    }

    fn grip(&self, point: Vec3<S>, wrench: Wrench<S>) -> Grip<S> {
        Grip { slot: self.slot, point, wrench }
    }
}

impl<S: Scalar> Route<S> {
    pub fn path(legs: &[scene::Leg], slots: Slots) -> Checked<Self> {
        let mut leg = |leg: &scene::Leg| {
            let ends = [Mount::new(leg.ends[0], slots)?, Mount::new(leg.ends[1], slots)?];
            let obstacle = |it: scene::Obstacle| -> Checked<_> {
                let (mount, radius) = (Mount::new(it.mount, slots)?, finite("a radius", S::from_f64(it.radius))?);
                let side = it.side.map(|side| Mount::new(side, slots)).transpose()?;
                Ok(Obstacle { mount, radius, is_cylinder: it.is_cylinder, side })
            };
            let obstacle = leg.obstacle.map(obstacle).transpose()?;
            Ok(Leg { ends, obstacle, weight: finite("a pulley's divisor", S::from_f64(leg.weight))? })
        };
        legs.iter().map(&mut leg).collect::<Checked<_>>().map(Self::Path)
    }

    /// `None` unless the target is a site or a slider-crank.
    pub fn of_target(target: scene::Target, axes: Wrench<S>, slots: Slots) -> Checked<Option<Self>> {
        Ok(match target {
            scene::Target::Site { site, reference } => {
                let reference = reference.map(|reference| Mount::new(reference, slots)).transpose()?;
                Some(Self::Site { site: Mount::new(site, slots)?, reference, axes })
            }
            scene::Target::SliderCrank { crank, slider, rod_length } => Some(Self::SliderCrank {
                crank: Mount::new(crank, slots)?,
                slider: Mount::new(slider, slots)?,
                rod_length: finite("the rod's length", S::from_f64(rod_length))?,
            }),
            _ => None,
        })
    }

    /// The slots of the bodies that it may pull on.
    pub fn slots(&self) -> Vec<usize> {
        let mounts: Vec<_> = match self {
            Self::Path(legs) => {
                legs.iter().flat_map(|leg| leg.ends.iter().chain(leg.obstacle.as_ref().map(|it| &it.mount))).collect()
            }
            Self::Site { site, reference, .. } => [site].into_iter().chain(reference).collect(),
            Self::SliderCrank { crank, slider, .. } => vec![crank, slider],
        };
        mounts.into_iter().map(|mount| mount.slot).collect()
    }

    /// Its length, given each slot's frame. It hands `pull` the parts of its gradient.
    pub fn trace(&self, frames: &dyn Fn(usize) -> Transform<S>, pull: &mut dyn FnMut(Pull<S>)) -> S {
        let frame = |mount: &Mount<S>| frames(mount.slot) * mount.pose;
        match self {
            Self::Path(legs) => {
                let mut frames = Lookup { frames, slot: usize::MAX, frame: Transform::IDENTITY };
                legs.iter().fold(S::ZERO, |sum, leg| sum + leg.trace(&mut frames, pull))
            }
            Self::Site { site, reference, axes } => {
                let (own, other) = (frame(site), frame(reference.as_ref().unwrap_or(site)));
                let wrench = Wrench { torque: other.rotation * axes.torque, force: other.rotation * axes.force };
                let far = reference.map(|reference| reference.grip(other.translation, -wrench));
                pull(Pull { near: site.grip(own.translation, wrench), far, inverse_span: S::ZERO });
                reference.map_or(S::ZERO, |_| {
                    let rotation = other.rotation.transpose() * own.rotation;
                    let translation = other.inverse_point(own.translation);
                    axes.force.dot(translation) + axes.torque.dot(Quat::from_matrix(rotation).to_rotation_vector())
                })
            }
            Self::SliderCrank { crank, slider, rod_length } => {
                let (pin, Transform { rotation, translation: origin }) = (frame(crank).translation, frame(slider));
                let (axis, offset) = (rotation.z, pin - origin);
                let across = offset - axis * axis.dot(offset);
                // The rod's extent along the axis. One that cannot reach the axis is taken as square to it.
                let reach = (*rod_length * *rod_length - across.length_squared()).larger(S::ZERO).sqrt();
                let force = axis + across * reach.inverse_or_zero();
                let near = crank.grip(pin, Wrench { torque: Vec3::ZERO, force });
                pull(Pull { near, far: Some(slider.grip(pin, -near.wrench)), inverse_span: S::ZERO });
                axis.dot(offset) - reach
            }
        }
    }
}

/// Keeps the last slot's frame, since a path has most of its points on the same body as the one before.
struct Lookup<'a, S> {
    frames: &'a dyn Fn(usize) -> Transform<S>,
    slot: usize,
    frame: Transform<S>,
}

impl<S: Scalar> Lookup<'_, S> {
    #[inline(always)]
    fn under(&mut self, mount: &Mount<S>) -> Transform<S> {
        if self.slot != mount.slot {
            (self.slot, self.frame) = (mount.slot, (self.frames)(mount.slot));
        }
        self.frame
    }

    #[inline(always)]
    fn point(&mut self, mount: &Mount<S>) -> Vec3<S> {
        self.under(mount) * mount.pose.translation
    }
}

impl<S: Scalar> Leg<S> {
    fn trace(&self, frames: &mut Lookup<S>, pull: &mut dyn FnMut(Pull<S>)) -> S {
        let mut straight = |from: &Mount<S>, start: Vec3<S>, to: &Mount<S>, end: Vec3<S>| {
            let span = (end - start).length();
            if from.slot != to.slot {
                let inverse_span = span.inverse_or_zero();
                let wrench = Wrench { torque: Vec3::ZERO, force: (end - start) * (inverse_span * self.weight) };
                pull(Pull { near: to.grip(end, wrench), far: Some(from.grip(start, -wrench)), inverse_span });
            }
            span
        };
        let ([first, last], start) = (&self.ends, frames.point(&self.ends[0]));
        let obstacle = self.obstacle.as_ref().map(|it| {
            let frame = frames.under(&it.mount) * it.mount.pose;
            (it, frame, it.side.as_ref().map(|side| frame.inverse_point(frames.point(side))))
        });
        let end = frames.point(last);
        let wrapped = obstacle.and_then(|(it, frame, side)| {
            let ends = [frame.inverse_point(start), frame.inverse_point(end)];
            let ([on, off], arc) = wrap::wrap(ends, it.radius, it.is_cylinder, side)?;
            Some(straight(first, start, &it.mount, frame * on) + arc + straight(&it.mount, frame * off, last, end))
        });
        wrapped.unwrap_or_else(|| straight(first, start, last, end)) * self.weight
    }
}
