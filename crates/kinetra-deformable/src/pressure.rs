//! Gas in a closed shell. It keeps its temperature, so its absolute pressure times its volume is constant.

use kinetra_math::{Scalar, Vec3};

use crate::Model;
use crate::particle::{Slot, softness};

/// The pressure outside (Pa).
const ATMOSPHERE: f64 = 101_325.0;

/// The gas is taken to fill at least this share of the volume at rest.
const LEAST_VOLUME: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gas<S> {
    /// Above the atmosphere, at the volume at rest (Pa).
    pub gauge: S,
    /// The share of the absolute pressure that that is.
    pub excess: S,
    pub period: S,
}

impl<S: Scalar> Gas<S> {
    /// `None` unless the absolute pressure is positive, and the number type can hold it.
    pub fn new(gauge: S, model: &Model<S>) -> Option<Self> {
        let absolute = gauge + S::from_f64(ATMOSPHERE);
        let period = model.root_mass / (absolute.sqrt() * model.side.sqrt());
        (absolute > S::ZERO && absolute.is_finite() && period.is_finite()).then(|| Self {
            gauge,
            excess: gauge / absolute,
            period,
        })
    }

    pub fn solve(&self, model: &Model<S>, slots: &mut [Slot<S>], rate: S, gradients: &mut Vec<Vec3<S>>) {
        // Lengths are in the side of a cube of the volume at rest, so that volume is one.
        let (scale, center, sixth) = (S::ONE / model.side, slots[0].get(), S::from_f64(1.0 / 6.0));
        gradients.clear();
        gradients.resize(slots.len(), Vec3::ZERO);
        let mut volume = S::ZERO;
        for facet in &model.skin.facets {
            let at = |corner: usize| center.to(&slots[facet.corners[corner] as usize].get()) * scale;
            let (a, b, c) = (at(0), at(1), at(2));
            let share = (b - a).cross(c - a) * sixth;
            volume += share.dot(a);
            facet.corners.iter().for_each(|&corner| gradients[corner as usize] += share);
        }
        let squares = slots.iter().zip(gradients.iter()).map(|(slot, it)| slot.get().weight * it.length_squared());
        let (mobility, volume) = (squares.fold(S::ZERO, |sum, it| sum + it), volume.larger(S::from_f64(LEAST_VOLUME)));
        // The gauge pressure over the gas's stiffness at this volume.
        let shortfall = volume * (S::ONE - volume + self.excess * volume);
        let push = shortfall * (mobility + softness(self.period * volume, rate)).inverse_or_zero() * model.side;
        slots.iter_mut().zip(gradients.iter()).for_each(|(slot, &gradient)| slot.push(gradient * push));
    }
}
