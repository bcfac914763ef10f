//! The rigid contacts of proxies, which resist their deviations.
//!
//! Without them a heavy soft body would drive a light crate into the floor, which the rigid solver would learn of only a
//! step later. A support may also take back the force that the rigid solver found, since the load behind that may be gone.

use kinetra_math::{Motion, Scalar, Vec3, Wrench};

use crate::Proxies;
use crate::particle::split_motion;
use crate::step::Substep;

/// Supports have settled when a sweep changes their load by less than this share.
const SETTLED: f64 = 0.002;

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

/// What a support has given in this substep (N·s).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Given<S> {
    /// Beyond the rigid solver's force.
    pressing: S,
    rubbing: Vec3<S>,
}

/// Sweeps once over the supports. Returns whether that changed their load enough to call for another sweep.
pub(crate) fn solve_supports<S: Scalar>(
    supports: &[Support<S>],
    given: &mut [Given<S>],
    proxies: &mut Proxies<S>,
    substep: &Substep<S>,
) -> bool {
    let (mut change, mut load) = (S::ZERO, S::ZERO);
    for (support, given) in supports.iter().zip(given) {
        let before = *given;
        support.solve(given, proxies, substep);
        change += (given.pressing - before.pressing).abs() + (given.rubbing - before.rubbing).abs().max_component();
        load += given.pressing + support.force * substep.h;
    }
    change > load * S::from_f64(SETTLED)
}

impl<S: Scalar> Support<S> {
    fn solve(&self, given: &mut Given<S>, proxies: &mut Proxies<S>, &Substep { h, rate, .. }: &Substep<S>) {
        let apart = |motions: [Motion<S>; 2]| motions[0].at(self.arms[0]).linear - motions[1].at(self.arms[1]).linear;
        let depth = -(self.gap + apart(self.proxies.map(|proxy| proxies.shift(proxy))).dot(self.normal));
        let preload = self.force * h;
        let pressing = (given.pressing + depth * rate * self.mass_along(proxies, self.normal)).larger(-preload);
        self.apply(proxies, self.normal * (pressing - given.pressing), h);

        let slip = apart(self.proxies.map(|proxy| proxies.velocity_change(proxy)));
        let (way, speed) = split_motion(self.normal * slip.dot(self.normal) - slip);
        let (way, wanted) = split_motion(given.rubbing + way * (speed * self.mass_along(proxies, way)));
        let rubbing = way * wanted.smaller(self.friction * (preload + pressing));
        self.apply(proxies, rubbing - given.rubbing, h);
        *given = Given { pressing, rubbing };
    }

    fn wrenches(&self, force: Vec3<S>) -> [Wrench<S>; 2] {
        [Wrench::from_force_at(force, self.arms[0]), Wrench::from_force_at(-force, self.arms[1])]
    }

    /// The impulse that parts the two at a unit speed along a unit `direction` (kg).
    fn mass_along(&self, proxies: &Proxies<S>, direction: Vec3<S>) -> S {
        let units = self.wrenches(direction);
        let mobility = |side: usize| proxies.all[self.proxies[side] as usize].response(units[side]).dot(units[side]);
        (mobility(0) + mobility(1)).inverse_or_zero()
    }

    fn apply(&self, proxies: &mut Proxies<S>, impulse: Vec3<S>, h: S) {
        self.proxies
            .into_iter()
            .zip(self.wrenches(impulse))
            .for_each(|(proxy, wrench)| proxies.shove(proxy, wrench, h));
    }
}
