//! Random arguments. Each is ordinary, or with some odds wild: extreme, of the wrong size, stale or not finite.

use std::ops::RangeInclusive;

use fastrand::Rng;
use kinetra::math::{MassProperties, Scalar, Sym3};
use kinetra::prelude::*;
use kinetra::*;

const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
/// What a careless program might give.
const EXTREME: [f64; 12] = [0.0, 1e-9, 1e-7, 1e-5, 1e-3, 30.0, 1e3, 1e4, 1e5, 1e7, 1e9, 1e12];
/// Near the ends of each number type, and the roots of those.
const ABSURD: [f64; 11] = [5e-324, 1e-160, 1e-40, 1e-20, 2.1e9, 1e19, 1e30, 3e38, 1e154, 1e300, f64::MAX];

/// The handles of one kind, as bits.
#[derive(Clone, Default)]
pub struct Pool {
    /// From the oldest. The witness is not among them.
    pub live: Vec<u64>,
    reserved: Vec<u64>,
    stale: Vec<u64>,
}

impl Pool {
    fn update(&mut self, present: &[u64]) {
        self.stale.extend(self.live.extract_if(.., |bits| !present.contains(bits)));
        self.stale.retain(|bits| !present.contains(bits));
        self.stale.drain(..self.stale.len().saturating_sub(8));
        for bits in present {
            if !(self.live.contains(bits) || self.reserved.contains(bits)) {
                self.live.push(*bits);
            }
        }
    }
}

#[derive(Default)]
pub struct Dice {
    random: Rng,
    odds: f64,
    pub pools: Pools,
    /// Whether this call was given a handle that names nothing.
    pub gave_stale: bool,
    /// The wild numbers that this call was given.
    pub wild: Vec<f64>,
}

macro_rules! pools {
    ($($one:ident $all:ident $handle:ident),*) => {
        #[derive(Default)]
        pub struct Pools {
            $(pub $all: Pool),*
        }

        impl Dice {
            $(pub fn $one(&mut self) -> $handle {
                $handle::from_bits(self.handle(|pools| &pools.$all))
            })*

            /// Learns which handles have come and gone.
            pub fn survey<S: Number>(&mut self, world: &World<S>) {
                $(self.pools.$all.update(&world.$all().map(|it| it.handle().to_bits()).collect::<Vec<_>>());)*
            }

            /// Keeps every call away from what is in the world now.
            pub fn reserve(&mut self) {
                $(self.pools.$all.reserved = std::mem::take(&mut self.pools.$all.live);)*
            }
        }
    };
}

pools!(
    body bodies BodyHandle,
    collider colliders ColliderHandle,
    constraint constraints ConstraintHandle,
    character characters CharacterHandle,
    vehicle vehicles VehicleHandle,
    deformable deformables DeformableHandle,
    distance compliant_distances CompliantDistanceHandle,
    spawn spawns SpawnHandle
);

impl Dice {
    pub fn begin_call(&mut self, seed: u64, odds: f64) {
        (self.random, self.odds, self.gave_stale) = (Rng::with_seed(seed), odds, false);
        self.wild.clear();
    }

    pub fn is_wild(&mut self) -> bool {
        self.random.f64() < self.odds
    }

    /// Calls `draw` with odds so much lower, for what is made of many numbers.
    pub fn calmly<T>(&mut self, divisor: f64, draw: impl FnOnce(&mut Self) -> T) -> T {
        let odds = self.odds;
        self.odds /= divisor;
        let drawn = draw(self);
        self.odds = odds;
        drawn
    }

    /// A live handle, a stale one, or a foreign one: of another kind, or any bits at all.
    fn handle(&mut self, pool: fn(&Pools) -> &Pool) -> u64 {
        let is_wild = self.is_wild() && self.flag();
        let (pool, random) = (pool(&self.pools), &mut self.random);
        let choice = match random.u8(..3) {
            _ if !is_wild => random.choice(&pool.live).copied(),
            0 => random.choice(&pool.stale).copied(),
            1 => random.choice(&self.pools.colliders.live).copied(),
            _ => [random.u64(..), u64::MAX, u64::from(u32::MAX), 2 << 32].get(random.usize(..4)).copied(),
        };
        let bits = choice.filter(|bits| !pool.reserved.contains(bits)).unwrap_or(0);
        self.gave_stale |= !pool.live.contains(&bits);
        bits
    }

    pub fn body_or_world(&mut self) -> Option<BodyHandle> {
        (!self.one_in(4)).then(|| self.body())
    }

    pub fn flag(&mut self) -> bool {
        self.random.bool()
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.usize(..end.max(1))
    }

    pub fn bits(&mut self) -> u64 {
        self.random.u64(..)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn maybe<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(3).then(|| draw(self))
    }

    pub fn count(&mut self, usual: RangeInclusive<u32>) -> u32 {
        let count = if self.is_wild() { self.pick(&[0, 1, 1 << 31, u32::MAX]) } else { return self.random.u32(usual) };
        self.wild.push(count.into());
        count
    }

    /// Below `end`, unless it is wild.
    pub fn index(&mut self, end: usize) -> usize {
        if self.is_wild() { self.pick(&[end, end + 1, u32::MAX as usize, usize::MAX]) } else { self.below(end) }
    }

    pub fn length(&mut self, right: usize) -> usize {
        if self.is_wild() && self.flag() { self.pick(&[0, right.saturating_sub(1), right + 1]) } else { right }
    }

    pub fn name<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> String {
        let names: Vec<_> = names.into_iter().filter(|name| !name.is_empty()).collect();
        if names.is_empty() || (self.is_wild() && self.flag()) {
            self.pick(&["", "nothing"])
        } else {
            self.pick(&names)
        }
        .into()
    }

    pub fn within(&mut self, least: f64, most: f64) -> f64 {
        if !self.is_wild() {
            return least + (most - least) * self.random.f64();
        }
        let sign = if self.one_in(if least < 0.0 { 2 } else { 6 }) { -1.0 } else { 1.0 };
        let choices = self.pick(&[&NOT_FINITE[..], &EXTREME, &EXTREME, &ABSURD]);
        let number = sign * self.pick(choices);
        self.wild.push(number);
        number
    }

    pub fn number<S: Scalar>(&mut self, least: f64, most: f64) -> S {
        S::from_f64(self.within(least, most))
    }

    pub fn array<const N: usize>(&mut self, least: f64, most: f64) -> [f64; N] {
        self.calmly(N as f64 / 2.0, |dice| [(); N].map(|()| dice.within(least, most)))
    }

    pub fn numbers<S: Scalar>(&mut self, count: usize, least: f64, most: f64) -> Vec<S> {
        let count = self.length(count);
        self.calmly(1.0 + count as f64 / 2.0, |dice| (0..count).map(|_| dice.number(least, most)).collect())
    }

    /// `row` with one number changed.
    pub fn altered<S: Scalar>(&mut self, mut row: Vec<S>) -> Vec<S> {
        let place = self.below(row.len());
        if let Some(number) = row.get_mut(place) {
            *number = self.number(0.1, 1.0);
        }
        row.resize(self.length(row.len()), S::ZERO);
        row
    }

    /// Room for a result.
    pub fn room<S: Scalar>(&mut self, count: usize) -> Vec<S> {
        vec![S::ZERO; self.length(count)]
    }

    pub fn range(&mut self) -> [f64; 2] {
        [self.within(-1.0, 0.0), self.within(0.0, 1.0)]
    }

    pub fn vector<S: Scalar>(&mut self, size: f64) -> Vec3<S> {
        if self.is_wild() && self.one_in(4) { Vec3::ZERO } else { Vec3::from(self.array(-size, size)).cast() }
    }

    /// In the small space where everything is, so that things meet.
    pub fn point<S: Scalar>(&mut self) -> Vec3<S> {
        (self.vector::<f64>(1.0) + Vec3::Z).cast()
    }

    pub fn rotation<S: Scalar>(&mut self) -> Quat<S> {
        let [w, x, y, z] = if self.is_wild() && self.one_in(4) { [0.0; 4] } else { self.array(-1.0, 1.0) };
        let given = Quat::new(w, x, y, z);
        if self.one_in(3) { Quat::IDENTITY } else { given.normalized().filter(|_| self.flag()).unwrap_or(given).cast() }
    }

    pub fn pose<S: Scalar>(&mut self) -> Pose<S> {
        Pose::new(self.point(), self.rotation())
    }

    /// On a body.
    pub fn local_pose<S: Scalar>(&mut self) -> Pose<S> {
        Pose::new(self.vector(0.3), self.rotation())
    }

    pub fn mass<S: Scalar>(&mut self) -> MassProperties<S> {
        let mass = self.within(0.1, 10.0);
        let inertia = Sym3::from_diagonal(Vec3::from(self.array(0.02, 0.04)) * mass);
        MassProperties { mass, center: self.vector(0.1), inertia }.cast()
    }

    pub fn time_step<S: Scalar>(&mut self) -> S {
        if self.flag() { self.number(0.001, 0.004) } else { self.number(0.008, 0.03) }
    }

    /// Never on the witness's layer.
    pub fn filter(&mut self) -> Filter {
        let [own, others] = [(); 2].map(|()| self.random.u32(..4));
        self.pick(&[Filter::default(), Filter::default(), Filter::new(own, others), Filter::mjcf(own, others)])
    }

    pub fn locks(&mut self) -> LockedAxes {
        use LockedAxes as Axes;
        self.pick(&[Axes::NONE, Axes::NONE, Axes::Z, Axes::TURN_X, Axes::ROTATION, Axes::PLANAR_XZ, Axes::ALL])
    }

    pub fn axis(&mut self) -> ConstraintAxis {
        use ConstraintAxis::*;
        self.pick(&[X, Y, Z, SwingX, SwingY, Twist, Twist, Distance, Cone, Gear])
    }

    pub fn convex_method(&mut self) -> ConvexMethod {
        self.pick(&[ConvexMethod::Auto, ConvexMethod::GjkEpa, ConvexMethod::Sat, ConvexMethod::Mpr])
    }
}
