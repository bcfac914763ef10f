//! The rigid contacts of proxies, which resist their deviations.
//!
//! Without them a heavy soft body would drive a light crate into the floor, which the rigid solver would learn of only a
//! step later. A support may also take back the force that the rigid solver found, since the load behind that may be gone.

use kinetra_math::{Scalar, Vec3, Wrench};

use crate::Proxies;
use crate::island::Substep;
use crate::particle::split_motion;

#[derive(Clone, Copy, Debug)]
pub struct Support<S> {
    /// What is supported, and what supports it: the ground, unless that has a proxy too.
    pub proxies: [u32; 2],
    /// From the centre of each to the point.
    pub arms: [Vec3<S>; 2],
    /// Towards the first.
    pub normal: Vec3<S>,
    /// As the rigid step left them (m and N).
    pub gap: S,
    pub force: S,
    pub friction: S,
}

impl<S: Scalar> Support<S> {
    pub(crate) fn solve(&self, proxies: &mut Proxies<S>, &Substep { h, rate, .. }: &Substep<S>) {
        let apart = |motions: [kinetra_math::Motion<S>; 2]| {
            motions[0].at(self.arms[0]).linear - motions[1].at(self.arms[1]).linear
        };
        let depth = -(self.gap + apart(self.proxies.map(|proxy| proxies.shift(proxy))).dot(self.normal));
        let preload = self.force * h;
        let pressing = preload + self.part(proxies, self.normal, depth * rate, [-preload, S::MAX], h);
        if pressing > S::ZERO {
            let slip = apart(self.proxies.map(|proxy| proxies.velocity_change(proxy)));
            let (way, speed) = split_motion(self.normal * slip.dot(self.normal) - slip);
            self.part(proxies, way, speed, [S::ZERO, self.friction * pressing], h);
        }
    }

    /// Applies the impulse within bounds that adds `speed` along `direction`, and returns it (N·s).
    fn part(&self, proxies: &mut Proxies<S>, direction: Vec3<S>, speed: S, [least, most]: [S; 2], h: S) -> S {
        let units = [Wrench::from_force_at(direction, self.arms[0]), Wrench::from_force_at(-direction, self.arms[1])];
        let mobility = |side: usize| proxies.all[self.proxies[side] as usize].response(units[side]).dot(units[side]);
        let impulse = (speed * (mobility(0) + mobility(1)).inverse_or_zero()).clamped(least, most);
        (0..2).for_each(|side| proxies.shove(self.proxies[side], units[side] * impulse, h));
        impulse
    }
}
