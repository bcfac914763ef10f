//! Seeded shapes and poses, and a support function written apart from the crate's own.

use kinetra_collision::internal::{Manifold, PairCache, Scratch, collide};
use kinetra_collision::{ConvexMethod, Shape, ShapeView};
use kinetra_math::{Pose, Quat, Scalar, Vec3};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub type V = Vec3<f64>;

pub const METHODS: [ConvexMethod; 4] = [ConvexMethod::Auto, ConvexMethod::GjkEpa, ConvexMethod::Sat, ConvexMethod::Mpr];
pub const CONVEX_KINDS: usize = 8;

pub struct Samples(TestRng);

impl Samples {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn vector(&mut self, low: f64, high: f64) -> V {
        Vec3::new(self.between(low, high), self.between(low, high), self.between(low, high))
    }

    pub fn direction(&mut self) -> V {
        self.vector(-1.0, 1.0).normalized().unwrap()
    }

    /// Half of them are quarter turns, exactly or nearly, which make faces and edges parallel.
    pub fn rotation(&mut self) -> Quat<f64> {
        let mut quarter = |axis| Quat::from_axis_angle(axis, self.below(4) as f64 * std::f64::consts::FRAC_PI_2);
        let square = quarter(Vec3::X) * quarter(Vec3::Z);
        let angle = [0.0, 0.0, 1e-5, 1e-3, 3.0, 3.0, 3.0, 3.0][self.below(8)];
        Quat::from_rotation_vector(self.vector(-1.0, 1.0) * angle) * square
    }

    pub fn hull(&mut self, count: usize, radii: V) -> Shape<f64> {
        Shape::convex_hull(&(0..count).map(|_| self.direction().scale(radii)).collect::<Vec<_>>()).unwrap()
    }

    pub fn convex(&mut self, kind: usize, size: f64) -> Shape<f64> {
        let sizes = self.vector(0.2, 1.0) * size;
        self.with_sizes(kind, sizes)
    }

    pub fn with_sizes(&mut self, kind: usize, sizes: V) -> Shape<f64> {
        match kind {
            0 => Shape::sphere(sizes.x).unwrap(),
            1 => Shape::capsule(sizes.x * 0.5, sizes.y).unwrap(),
            2 => Shape::cuboid(sizes).unwrap(),
            3 => Shape::cylinder(sizes.x, sizes.y).unwrap(),
            4 => Shape::cone(sizes.x, sizes.y).unwrap(),
            5 => Shape::ellipsoid(sizes).unwrap(),
            6 => self.hull(16, sizes),
            _ => self.hull(60, sizes),
        }
    }
}

/// How far the shape at `pose` reaches along a unit direction.
pub fn reach(shape: &Shape<f64>, pose: Pose<f64>, direction: V) -> f64 {
    let d = pose.rotation.inverse() * direction;
    let across = (d.x * d.x + d.y * d.y).sqrt();
    let local = match shape.view() {
        ShapeView::Sphere { radius } => radius,
        ShapeView::Capsule { radius, half_height } => radius + half_height * d.z.abs(),
        ShapeView::Cuboid { half_extents } => half_extents.dot(d.abs()),
        ShapeView::Cylinder { radius, half_height } => radius * across + half_height * d.z.abs(),
        ShapeView::Cone { radius, half_height } => (radius * across - half_height * d.z).max(half_height * d.z),
        ShapeView::Ellipsoid { radii } => radii.scale(d).length(),
        ShapeView::ConvexHull(hull) => hull.vertices().iter().map(|vertex| vertex.dot(d)).fold(f64::MIN, f64::max),
        ShapeView::Compound(children) => {
            children.iter().map(|(at, child)| reach(child, *at, d)).fold(f64::MIN, f64::max)
        }
        other => panic!("{other:?} has no reach"),
    };
    local + pose.translation.dot(direction)
}

/// The gap from `a` to `b` along a unit direction. Its maximum over all directions is their signed distance.
pub fn gap(a: &Shape<f64>, b: &Shape<f64>, a_from_b: Pose<f64>, direction: V) -> f64 {
    -reach(b, a_from_b, -direction) - reach(a, Pose::IDENTITY, direction)
}

/// The highest score found among unit vectors by scattering, and then climbing from the best.
pub fn highest(samples: &mut Samples, start: V, score: impl Fn(V) -> f64) -> f64 {
    let (mut best, mut most) = (start, score(start));
    for round in 0..120 {
        let spread = if round < 40 { 100.0 } else { 0.3 / f64::from(1 << ((round - 40) / 8)) };
        let direction = (best + samples.vector(-spread, spread)).normalized().unwrap();
        if score(direction) > most {
            (best, most) = (direction, score(direction));
        }
    }
    most
}

/// A manifold in `f64`, as (point, separation, feature).
#[derive(Clone, Debug)]
pub struct Touch {
    pub normal: V,
    pub points: Vec<(V, f64, u32)>,
    pub parts: [u32; 2],
}

impl Touch {
    pub fn of<S: Scalar>(manifold: &Manifold<S>) -> Self {
        let points = manifold.points().iter().map(|at| (at.point.cast(), at.separation.to_f64(), at.feature)).collect();
        Self { normal: manifold.normal.cast(), points, parts: manifold.parts }
    }

    pub fn separation(&self) -> f64 {
        self.points.iter().map(|point| point.1).fold(f64::MAX, f64::min)
    }

    pub fn features(&self) -> Vec<u32> {
        let mut features: Vec<_> = self.points.iter().map(|point| point.2).collect();
        features.sort_unstable();
        features
    }
}

/// A pair of shapes in the number type `S`, with its cache.
pub struct Tracked<S> {
    shapes: [Shape<S>; 2],
    cache: PairCache<S>,
    scratch: Scratch<S>,
}

impl<S: Scalar> Tracked<S> {
    pub fn new(a: &Shape<f64>, b: &Shape<f64>) -> Self {
        Self {
            shapes: [a.cast().unwrap(), b.cast().unwrap()],
            cache: PairCache::default(),
            scratch: Scratch::default(),
        }
    }

    /// The manifolds and the bound on the distance, with what must hold of any of them checked.
    pub fn collide(&mut self, a_from_b: Pose<f64>, margin: f64, method: ConvexMethod) -> (Vec<Touch>, f64) {
        let ([a, b], margin, mut out) = (&self.shapes, S::from_f64(margin), Vec::new());
        let bound = collide(a, b, &a_from_b.cast(), margin, method, &mut self.cache, &mut self.scratch, &mut out);
        assert!(bound.is_finite() && (out.is_empty() || bound <= margin), "{bound} {out:?}");
        for manifold in &out {
            assert!((1..=4).contains(&manifold.count), "{manifold:?}");
            assert!((manifold.normal.cast::<f64>().length() - 1.0).abs() < 1e-5, "{manifold:?}");
            assert!(manifold.points().iter().all(|at| at.point.is_finite() && at.separation <= margin), "{manifold:?}");
            assert!(Touch::of(manifold).features().windows(2).all(|two| two[0] != two[1]), "{manifold:?}");
        }
        (out.iter().map(Touch::of).collect(), bound.to_f64())
    }

    /// The same from a cold start.
    pub fn afresh(&mut self, a_from_b: Pose<f64>, margin: f64, method: ConvexMethod) -> (Vec<Touch>, f64) {
        self.cache = PairCache::default();
        self.collide(a_from_b, margin, method)
    }
}

/// Runs a generic function in each number type.
macro_rules! in_every_type {
    ($check:ident $(, $argument:expr)*) => {{
        $check::<f64>($($argument),*);
        $check::<f32>($($argument),*);
        $check::<kinetra_math::Fixed>($($argument),*);
    }};
}
pub(crate) use in_every_type;
