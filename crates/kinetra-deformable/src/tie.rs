//! A compliant distance between two proxies.

use kinetra_math::{Scalar, Vec3, Wrench};

use crate::Proxies;
use crate::step::Substep;

#[derive(Clone, Copy, Debug, Default)]
pub struct TieLaw<S> {
    /// Without load (m).
    pub length: S,
    /// In m/N.
    pub compliance: S,
    /// In N·s/m.
    pub damping: S,
}

#[derive(Clone, Copy, Debug)]
pub struct Tie<S> {
    pub law: TieLaw<S>,
    /// Each a proxy, and a point in its frame.
    pub ends: [(u32, Vec3<S>); 2],
    /// Its tension in the last substep (N).
    pub tension: S,
}

impl<S: Scalar> Tie<S> {
    /// `row` has a zero for each whitened coordinate, before and after.
    pub(crate) fn solve(&mut self, proxies: &mut Proxies<S>, substep: &Substep<S>, row: &mut [S]) {
        let [(from_arm, from, from_travel), (to_arm, to, to_travel)] = self.ends.map(|(index, local)| {
            let (proxy, correction) = (&proxies.all[index as usize], proxies.correction(index));
            let arm = proxy.axes * local;
            (arm, proxy.point(local) + correction.at(arm).linear, (proxy.stride + correction).at(arm).linear)
        });
        let Some(direction) = (to - from).normalized() else { return self.tension = S::ZERO };
        let pulls = [Wrench::from_force_at(direction, from_arm), Wrench::from_force_at(-direction, to_arm)];
        // The ends may be links of one articulation, and share coordinates.
        let columns = |side: usize| proxies.columns(self.ends[side].0).iter().map(move |column| (side, column));
        for (side, &(coordinate, column)) in columns(0).chain(columns(1)) {
            row[coordinate as usize] += column.dot(pulls[side]);
        }
        let entries = columns(0).chain(columns(1)).map(|(_, column)| std::mem::take(&mut row[column.0 as usize]));
        let mobility = entries.fold(S::ZERO, |sum, entry| sum + entry * entry);

        let (TieLaw { length, compliance, damping }, Substep { h, rate, .. }) = (self.law, *substep);
        let lag = compliance * damping * rate;
        let extension = (to - from).dot(direction) - length + lag * (to_travel - from_travel).dot(direction);
        let impulse = extension * ((S::ONE + lag) * mobility * h + compliance * rate).inverse_or_zero();
        self.tension = impulse * rate;
        for ((proxy, _), pull) in self.ends.into_iter().zip(pulls) {
            proxies.push(proxy, pull * impulse, h.sqrt());
        }
    }
}
