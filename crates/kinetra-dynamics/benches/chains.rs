//! ABA and RNEA on chains of 10, 100 and 1,000 links. Both are linear, so links per second stay level.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use kinetra_dynamics::{Context, DynamicsError, JointDescription, LinkDescription, Model, ModelDescription, State};
use kinetra_math::{MassProperties, Pose, Sym3, Vec3};

const LINK_COUNTS: [usize; 3] = [10, 100, 1000];

type Algorithm = fn(&mut Context<f64>, &State<f64>, &[f64], &mut [f64]) -> Result<(), DynamicsError>;

fn main() {
    divan::main();
}

#[divan::bench(args = LINK_COUNTS)]
fn aba(bencher: Bencher, links: usize) {
    on_a_chain(bencher, links, Context::forward_dynamics);
}

#[divan::bench(args = LINK_COUNTS)]
fn rnea(bencher: Bencher, links: usize) {
    on_a_chain(bencher, links, Context::inverse_dynamics);
}

fn on_a_chain(bencher: Bencher, links: usize, algorithm: Algorithm) {
    let mass = MassProperties { mass: 1.0, center: Vec3::X * 0.05, inertia: Sym3::from_diagonal(Vec3::repeat(1e-3)) };
    let mut description = ModelDescription::default();
    description.links.extend((0..links).map(|index| {
        LinkDescription::new("", index.checked_sub(1))
            .with_pose(Pose::from_translation(Vec3::X * 0.1))
            .with_mass(mass)
            .with_joint(JointDescription::hinge("", [Vec3::Y, Vec3::Z][index % 2]))
    }));
    let mut context = Context::new(&Model::new(&description).expect("the chain is valid"));
    let (state, given, mut result) =
        (State::new(vec![0.2; links], vec![0.1; links]), vec![0.3; links], vec![0.0; links]);
    bencher.counter(ItemsCount::new(links)).bench_local(|| {
        algorithm(&mut context, black_box(&state), black_box(&given), &mut result).expect("the chain is regular");
    });
}
