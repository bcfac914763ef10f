//! Seeded random models, and comparisons.

use fastrand::Rng;
use kinetra_dynamics::{
    Context, DynamicsScalar, JointDescription, JointKind, LinkDescription, Model, ModelDescription, State,
};
use kinetra_math::{MassProperties, Motion, Pose, Quat, Scalar, Sym3, Vec3, Wrench};

pub struct Random(pub Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// In −1..1.
    pub fn number(&mut self) -> f64 {
        2.0 * self.0.f64() - 1.0
    }

    pub fn numbers(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| 2.0 * self.number()).collect()
    }

    pub fn vector(&mut self) -> Vec3<f64> {
        Vec3::new(self.number(), self.number(), self.number())
    }

    pub fn wrench(&mut self) -> Wrench<f64> {
        Wrench { torque: self.vector(), force: self.vector() }
    }

    pub fn pose(&mut self) -> Pose<f64> {
        Pose::new(self.vector() * 0.4, Quat::from_rotation_vector(self.vector() * 2.0))
    }

    pub fn mass(&mut self) -> MassProperties<f64> {
        let inertia = Sym3::from_diagonal(self.vector() * 0.02 + Vec3::repeat(0.08));
        MassProperties { mass: 1.5 + self.number(), center: Vec3::ZERO, inertia }.in_parent(self.pose())
    }

    /// Often along a coordinate axis, as in real robots, for which the transforms are sparser.
    fn axis(&mut self) -> Vec3<f64> {
        let nearly_z = Vec3::Z + self.vector() * 1e-9;
        [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z, nearly_z]
            .get(self.0.usize(..10))
            .copied()
            .unwrap_or(self.vector())
    }

    fn joint(&mut self, kind: JointKind, needs_armature: bool) -> JointDescription {
        let mut joint = JointDescription::new("", kind);
        joint.axis = self.axis();
        if self.0.bool() {
            joint = joint.with_anchor(self.vector() * 0.2).with_reference(self.number());
        }
        if needs_armature || self.0.bool() {
            joint.armature = 0.2 + 0.1 * self.number();
        }
        joint
    }

    /// A forest with every kind of joint, fixed and massless links, and links in no particular order.
    pub fn forest(&mut self, count: usize) -> ModelDescription {
        use JointKind::{Ball, Free, Hinge, Slide};
        const JOINTS: [&[JointKind]; 12] = [
            &[],
            &[],
            &[Hinge],
            &[Hinge],
            &[Hinge],
            &[Hinge],
            &[Slide],
            &[Ball],
            &[Free],
            &[Hinge, Hinge, Hinge],
            &[Slide, Hinge],
            &[Hinge, Ball, Slide],
        ];
        let mut places: Vec<usize> = (0..count).collect();
        self.0.shuffle(&mut places);
        let mut description = ModelDescription::default();
        description.gravity += self.vector();
        description.links = vec![LinkDescription::new("", None); count];
        for (age, &place) in places.iter().enumerate() {
            let link = &mut description.links[place];
            link.parent = age.checked_sub(self.0.usize(1..=3)).map(|older| places[older]);
            link.pose =
                [self.pose(), Pose::from_translation(self.vector() * 0.4), Pose::IDENTITY][self.0.usize(..5) / 2];
            let (kinds, massless) = (JOINTS[self.0.usize(..JOINTS.len())], self.0.usize(..6) == 0);
            link.mass = if massless { MassProperties::ZERO } else { self.mass() };
            link.joints = kinds.iter().map(|&kind| self.joint(kind, massless || kinds.len() > 1)).collect();
        }
        description
    }

    /// Its quaternions are not of unit length.
    pub fn state<S: DynamicsScalar>(&mut self, model: &Model<S>) -> State<S> {
        State::new(cast(&self.numbers(model.qpos_count())), cast(&self.numbers(model.dof_count())))
    }
}

/// A random forest at a random state.
pub struct Case {
    pub random: Random,
    pub description: ModelDescription,
    pub model: Model<f64>,
    pub context: Context<f64>,
    pub state: State<f64>,
    pub dofs: usize,
}

pub fn cases() -> impl Iterator<Item = Case> {
    (0..240).map(|seed| {
        println!("seed {seed}");
        let mut random = Random::new(seed);
        let description = random.forest(1 + seed as usize % 16);
        let model = Model::new(&description).unwrap();
        let (context, state, dofs) = (Context::new(&model), random.state(&model), model.dof_count());
        Case { random, description, model, context, state, dofs }
    })
}

pub fn described(links: impl IntoIterator<Item = LinkDescription>) -> ModelDescription {
    let mut description = ModelDescription::default();
    description.links.extend(links);
    description
}

pub fn point_mass(mass: f64, center: Vec3<f64>) -> MassProperties<f64> {
    MassProperties { mass, center, inertia: Sym3::ZERO }
}

pub fn forward<S: DynamicsScalar>(context: &mut Context<S>, state: &State<S>, forces: &[S]) -> Vec<S> {
    let mut qacc = vec![S::MAX; forces.len()];
    context.forward_dynamics(state, forces, &mut qacc).unwrap();
    qacc
}

pub fn inverse<S: DynamicsScalar>(context: &mut Context<S>, state: &State<S>, qacc: &[S]) -> Vec<S> {
    let mut forces = vec![S::MAX; qacc.len()];
    context.inverse_dynamics(state, qacc, &mut forces).unwrap();
    forces
}

pub fn mass_matrix<S: DynamicsScalar>(context: &mut Context<S>, state: &State<S>) -> Vec<S> {
    let mut matrix = vec![S::MAX; state.qvel().len().pow(2)];
    context.mass_matrix(state, &mut matrix).unwrap();
    matrix
}

pub fn cast<S: Scalar, T: Scalar>(values: &[S]) -> Vec<T> {
    values.iter().map(|value| value.cast()).collect()
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// A row-major matrix of `rows` rows times a vector.
pub fn times(matrix: &[f64], rows: usize, vector: &[f64]) -> Vec<f64> {
    (0..rows).map(|row| dot(&matrix[row * vector.len()..][..vector.len()], vector)).collect()
}

pub fn six(motion: Motion<f64>) -> Vec<f64> {
    [motion.angular.to_array(), motion.linear.to_array()].concat()
}

/// Within `tolerance` times the largest expected value, or times 1 if that is more.
#[track_caller]
pub fn assert_close<S: Scalar>(found: &[S], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let scale = expected.iter().fold(1.0, |largest: f64, value| largest.max(value.abs()));
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let error = (found.to_f64() - expected).abs() / scale;
        assert!(error <= tolerance, "{}: element {index} is {found}, not {expected}: off by {error:e}", S::NAME);
    }
}

#[track_caller]
pub fn assert_same_pose(found: Pose<f64>, expected: Pose<f64>, tolerance: f64) {
    assert_close(&found.translation.to_array(), &expected.translation.to_array(), tolerance);
    assert_close(&(found.rotation.inverse() * expected.rotation).vector().to_array(), &[0.0; 3], tolerance);
}

/// `matrix⁻¹ vector`, by Gauss-Jordan elimination, for a positive definite matrix.
pub fn solve(matrix: &[f64], vector: &[f64]) -> Vec<f64> {
    let size = vector.len();
    let mut rows: Vec<_> = matrix.chunks(size).zip(vector).map(|(row, &last)| [row, &[last]].concat()).collect();
    for k in 0..size {
        let pivot: Vec<_> = rows[k].iter().map(|value| value / rows[k][k]).collect();
        for row in &mut rows {
            *row = row.iter().zip(&pivot).map(|(value, above)| value - row[k] * above).collect();
        }
        rows[k] = pivot;
    }
    rows.iter().map(|row| row[size]).collect()
}
