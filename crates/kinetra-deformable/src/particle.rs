//! Particles during a step.

use kinetra_math::{Lanes, Real, Row, Scalar, Vec3};

/// A particle is at `predicted + weight · push`.
///
/// Keeping the correction apart from the position keeps its digits, which become the velocity's. And where the weight
/// is zero, the push is the load on the pin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Particle<R> {
    /// Where the substep would take it without constraints (m).
    pub predicted: Vec3<R>,
    /// The inverse of its mass, in its body's unit.
    pub weight: R,
    /// The sum of `∇C λ` in this substep (m).
    pub push: Vec3<R>,
}

impl<R: Real> Particle<R> {
    #[inline(always)]
    pub fn correction(&self) -> Vec3<R> {
        self.push * self.weight
    }

    #[inline(always)]
    pub fn position(&self) -> Vec3<R> {
        self.predicted + self.correction()
    }

    /// The vector to `other` (m).
    #[inline(always)]
    pub fn to(&self, other: &Self) -> Vec3<R> {
        (other.predicted - self.predicted) + (other.correction() - self.correction())
    }

    #[inline(always)]
    fn from_columns(c: [R; 8]) -> Self {
        Self { predicted: Vec3::new(c[0], c[1], c[2]), weight: c[3], push: Vec3::new(c[4], c[5], c[6]) }
    }

    #[inline(always)]
    fn to_columns(self) -> [R; 8] {
        let Self { predicted: x, weight, push: p } = self;
        [x.x, x.y, x.z, weight, p.x, p.y, p.z, weight.zero()]
    }
}

impl<L: Lanes> Particle<L> {
    /// `indices` has one for each lane.
    #[inline(always)]
    pub fn gather(zero: L, slots: &[Slot<L::Scalar>], indices: &[u32]) -> Self {
        Self::from_columns(zero.gather(
            #[inline(always)]
            |lane| slots[indices[lane] as usize].0,
        ))
    }

    #[inline(always)]
    pub fn scatter(self, slots: &mut [Slot<L::Scalar>], indices: &[u32]) {
        L::scatter(
            self.to_columns(),
            #[inline(always)]
            |lane, row| slots[indices[lane] as usize].0 = row,
        );
    }
}

/// A [`Particle`] as the row that lanes gather.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Slot<S>(Row<S>);

impl<S: Scalar> Slot<S> {
    #[inline(always)]
    pub fn new(predicted: Vec3<S>, weight: S, push: Vec3<S>) -> Self {
        Self(Particle { predicted, weight, push }.to_columns())
    }

    #[inline(always)]
    pub fn get(&self) -> Particle<S> {
        Particle::from_columns(self.0)
    }

    #[inline(always)]
    pub fn push(&mut self, by: Vec3<S>) {
        [self.0[4], self.0[5], self.0[6]] = (self.get().push + by).to_array();
    }
}

/// The particles of an island, body after body.
#[derive(Default)]
pub(crate) struct Particles<S> {
    pub slots: Vec<Slot<S>>,
    /// From where each began the substep to where it is predicted (m).
    pub strides: Vec<Vec3<S>>,
}

impl<S: Scalar> Particles<S> {
    /// Ends a substep, and predicts the next, in which gravity adds `fall` to each stride (m).
    pub fn predict(&mut self, fall: Vec3<S>) {
        for (slot, stride) in self.slots.iter_mut().zip(&mut self.strides) {
            let particle = slot.get();
            let correction = particle.correction();
            *stride += correction + fall;
            *slot = Slot::new(particle.predicted + (correction + *stride), particle.weight, Vec3::ZERO);
        }
    }

    /// Changes the prediction of a particle that has not been pushed yet.
    #[inline(always)]
    pub fn nudge(&mut self, index: usize, by: Vec3<S>) {
        let Particle { predicted, weight, push } = self.slots[index].get();
        self.slots[index] = Slot::new(predicted + by, weight, push);
        self.strides[index] += by;
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Particle<S> {
        self.slots[index as usize].get()
    }

    /// Where a particle began the substep.
    #[inline(always)]
    pub fn start(&self, index: u32) -> Vec3<S> {
        self.get(index).predicted - self.strides[index as usize]
    }

    /// How far a particle has come in the substep.
    #[inline(always)]
    pub fn travel(&self, index: u32) -> Vec3<S> {
        self.strides[index as usize] + self.get(index).correction()
    }
}

/// `α / h²` from a period and the substeps in a second. The cap keeps it in the range of fixed point.
#[inline(always)]
pub(crate) fn softness<R: Real>(period: R, rate: R) -> R {
    let ratio = (period * rate).smaller(rate.constant(3e4));
    ratio * ratio
}

/// The direction and the length of a substep's motion, which may be too short to square in fixed point.
#[inline(always)]
pub(crate) fn split_motion<S: Scalar>(motion: Vec3<S>) -> (Vec3<S>, S) {
    let magnified = motion * S::from_int(4096);
    let length = magnified.length();
    (magnified * length.inverse_or_zero(), length * S::from_f64(1.0 / 4096.0))
}
