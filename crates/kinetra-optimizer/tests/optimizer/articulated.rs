//! The solver for one articulation, against the general one on dense matrices.

use fastrand::Rng;
use kinetra_dynamics::internal::{Forcing, Workspace, body_inertias};
use kinetra_dynamics::{JointDescription, JointKind, LinkDescription, Model, ModelDescription};
use kinetra_math::{Chunk, InstructionSet, MassProperties, Pose, Quat, Sym3, Vec3, Wrench};
use kinetra_optimizer::{ArticulatedProblem, Budget, Law, Loads, Method, Outcome, Problem, Touch};

const EXACT: Budget<f64> = Budget { iterations: 100, tolerance: 1e-22, search_iterations: 50, search_tolerance: 0.01 };

fn numbers(rng: &mut Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| 2.0 * rng.f64() - 1.0).collect()
}

fn vector(rng: &mut Rng) -> Vec3<f64> {
    Vec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - Vec3::repeat(1.0)
}

fn pose(rng: &mut Rng) -> Pose<f64> {
    Pose::new(vector(rng) * 0.4, Quat::from_rotation_vector(vector(rng) * 2.0))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn forest(rng: &mut Rng) -> Model<f64> {
    use JointKind::{Ball, Free, Hinge, Slide};
    let kinds: [&[JointKind]; 7] = [&[Free], &[Hinge], &[Hinge], &[Ball], &[Slide], &[Slide, Hinge, Hinge], &[]];
    let mut description = ModelDescription::default();
    for index in 0..rng.usize(1..12) {
        let mut link = LinkDescription::new("", index.checked_sub(rng.usize(1..=3)));
        let inertia = Sym3::from_diagonal(vector(rng) * 0.02 + Vec3::repeat(0.08));
        link.mass = MassProperties { mass: 0.5 + rng.f64(), center: Vec3::ZERO, inertia }.in_parent(pose(rng));
        link.pose = pose(rng);
        for &kind in kinds[if link.parent.is_none() { rng.usize(..6) } else { rng.usize(1..7) }] {
            let mut joint = JointDescription::new("", kind).with_anchor(vector(rng) * 0.2);
            (joint.axis, joint.armature) = (vector(rng), 0.1 * rng.f64());
            link.joints.push(joint);
        }
        description.links.push(link);
    }
    Model::new(&description).unwrap()
}

/// One problem in both forms.
struct Twins {
    model: Model<f64>,
    workspace: Workspace<f64>,
    /// Each by degree of freedom.
    qvel: Vec<f64>,
    forces: Vec<f64>,
    guess: Vec<f64>,
    implicit: Vec<f64>,
    mass: Vec<f64>,
    zones: Vec<u32>,
    has_ellipse: bool,
    /// The rows of `L`, with `M = L Lᵀ`.
    root: Vec<Vec<f64>>,
    articulated: ArticulatedProblem,
    general: Problem<f64>,
}

impl Twins {
    fn new(rng: &mut Rng, articulated: ArticulatedProblem) -> Self {
        let model = forest(rng);
        let (dofs, mut workspace, forcing) = (model.dof_count(), Workspace::new(&model), Forcing::of(&model));
        let [qvel, forces, guess, implicit] = [(); 4].map(|()| numbers(rng, dofs));
        workspace.update_positions(&numbers(rng, model.qpos_count()));
        workspace.update_velocities(&qvel);
        let (mut mass, mut bias, mut root) = (vec![0.0; dofs * dofs], vec![0.0; dofs], Vec::<Vec<f64>>::new());
        workspace.mass_matrix(forcing.inertias, forcing.armature, &mut mass);
        workspace.inverse_dynamics(&forcing, &qvel, &vec![0.0; dofs], &mut bias);
        for (index, row) in mass.chunks(dofs).enumerate() {
            let mut own = whitened(&root, row);
            own.push((row[index] - dot(&own, &own)).sqrt());
            root.push(own);
        }
        let net: Vec<_> = forces.iter().zip(bias).map(|(force, bias)| force - bias).collect();
        let (mut general, implicit) = (Problem::default(), implicit.into_iter().map(f64::abs).collect());
        Chunk::append(&whitened(&root, &net), &mut general.unconstrained);
        Chunk::append(&vec![0.0; dofs], &mut general.added);
        let mut twins = Self {
            model,
            workspace,
            qvel,
            forces,
            guess,
            implicit,
            mass,
            zones: Vec::new(),
            has_ellipse: false,
            root,
            articulated,
            general,
        };
        twins.articulated.fit(twins.workspace.posed());
        twins.articulated.begin(twins.workspace.posed());
        twins
    }

    /// The joint forces of a wrench about `point`.
    fn joint_forces(&self, link: usize, point: Vec3<f64>, Wrench { torque, force }: Wrench<f64>) -> Vec<f64> {
        let (dofs, local) = (self.qvel.len(), self.workspace.link_transform(link).inverse_point(point));
        let (mut jacobian, shares) = (vec![0.0; 6 * dofs], [torque.to_array(), force.to_array()].concat());
        self.workspace.jacobian(link, local, &mut jacobian);
        (0..dofs).map(|dof| (0..6).map(|row| jacobian[row * dofs + dof] * shares[row]).sum()).collect()
    }

    fn arm(&self, link: usize, point: Vec3<f64>) -> Vec3<f64> {
        point - self.workspace.link_transform(link).translation - self.workspace.link_pivot(link).0
    }

    fn push_in_general(&mut self, row: usize, forces: &[f64], sign: f64) {
        let mut chunks = Vec::new();
        Chunk::append(&whitened(&self.root, forces), &mut chunks);
        for (place, chunk) in (0..).zip(chunks) {
            let span = self.general.basis.add(place, &[chunk]);
            self.general.add_term(span, row, &[[sign]]);
        }
    }

    /// On one or two joints or links.
    fn add_row(&mut self, rng: &mut Rng) {
        for _ in 0..rng.usize(1..=2) {
            let mut forces = vec![0.0; self.qvel.len()];
            if rng.bool() {
                let dof = rng.usize(..forces.len());
                forces[dof] = 0.5 + rng.f64();
                self.articulated.push_on_dof(dof, forces[dof]);
            } else {
                let (link, point) = (rng.usize(..self.model.link_count()), vector(rng));
                let wrench = Wrench { torque: vector(rng), force: vector(rng) };
                forces = self.joint_forces(link, point, wrench);
                self.articulated.push_on_body(self.workspace.link_body(link), wrench.at(-self.arm(link, point)));
            }
            self.push_in_general(0, &forces, 1.0);
        }
        let law = [Law::Equality, Law::Unilateral, Law::Bounded(2.0)][rng.usize(..3)];
        let (compliance, offset) = (0.02 + 0.3 * rng.f64(), 4.0 * rng.f64() - 3.0);
        self.articulated.add_row(law, compliance, offset);
        self.general.add(law, compliance, &[offset]);
    }

    /// Between two links, or a link and the world in either order.
    fn add_contact(&mut self, rng: &mut Rng) {
        let mut links = [(); 2].map(|()| Some(rng.usize(..self.model.link_count())));
        links.get_mut(rng.usize(..3)).into_iter().for_each(|link| *link = None);
        let (point, turn, rows) = (vector(rng), pose(rng).rotation, [1, 3, 4, 6][rng.usize(..4)]);
        let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| turn * axis);
        for (link, sign) in links.into_iter().zip([-1.0, 1.0]).filter_map(|(link, sign)| Some((link?, sign))) {
            for row in 0..rows {
                let [force, torque] = if row < 3 { [axes[row], Vec3::ZERO] } else { [Vec3::ZERO, axes[row - 3]] };
                self.push_in_general(row, &self.joint_forces(link, point, Wrench { torque, force }), sign);
            }
        }
        let friction = [1.0, 1.0, 0.1, 0.05, 0.05].map(|most| most * (0.2 + 0.8 * rng.f64()));
        let cone = [Law::Pyramid { friction }, Law::Ellipse { friction, ratio: 0.05 + rng.f64() }][rng.usize(..2)];
        let (law, compliance) = (if rows == 1 { Law::Unilateral } else { cone }, 0.02 + 0.3 * rng.f64());
        let offsets: Vec<_> = (0..rows).map(|_| 8.0 * rng.f64() - 6.0).collect();
        self.has_ellipse |= matches!(law, Law::Ellipse { .. });
        let bodies = links.map(|link| link.map_or(0, |link| self.workspace.link_body(link)));
        let arm = self.arm(links[1].or(links[0]).unwrap(), point);
        let (key, touch) = (self.general.row_count() as u32, Touch { bodies, arm, axes });
        match (law, &offsets[..]) {
            (Law::Pyramid { friction: [first, second, ..] }, &[a, b, c]) => {
                self.articulated.add_pyramid(key, touch, [first, second], compliance, [a, b, c]);
            }
            _ => self.articulated.add_contact(key, touch, law, compliance, &offsets),
        }
        self.general.add(law, compliance, &offsets);
    }

    fn constrained(seed: u64, memory: ArticulatedProblem) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut twins = Self::new(&mut rng, memory);
        (0..rng.u32(..6)).for_each(|_| twins.add_row(&mut rng));
        (0..rng.u32(..4)).for_each(|_| twins.add_contact(&mut rng));
        twins
    }

    fn zones(seed: u64) -> Vec<u32> {
        let mut twins = Self::constrained(seed, ArticulatedProblem::default());
        twins.solve(&EXACT, InstructionSet::default()).unwrap();
        twins.articulated.zones
    }

    fn solve(&mut self, budget: &Budget<f64>, set: InstructionSet) -> Option<Outcome<f64>> {
        let Self { model, workspace, qvel, forces, guess, zones, implicit, articulated, .. } = self;
        let (Forcing { armature, gravity, .. }, inertias) = (Forcing::of(model), body_inertias(model));
        let loads =
            Loads { posed: workspace.posed(), inertias, gravity, armature, qvel, forces, guess, zones, implicit };
        articulated.solve(&loads, budget, set)
    }
}

/// `L⁻¹ forces`, as far as `root` goes.
fn whitened(root: &[Vec<f64>], forces: &[f64]) -> Vec<f64> {
    let mut found = Vec::new();
    for (row, force) in root.iter().zip(forces) {
        found.push((force - dot(row, &found)) / row[found.len()]);
    }
    found
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], seed: u64) {
    let scale = expected.iter().fold(1.0, |most: f64, value| most.max(value.abs()));
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-8 * scale), "{seed}: {found:?} {expected:?}");
}

#[test]
fn it_finds_the_general_answer_and_the_damped_one() {
    for seed in 0..400 {
        let mut twins = Twins::constrained(seed, ArticulatedProblem::default());
        // Every other one starts from the zones of an unrelated problem.
        twins.zones = if seed % 2 == 0 { Vec::new() } else { Twins::zones(seed - 1) };
        let outcome = twins.solve(&EXACT, InstructionSet::default()).expect("it takes an ordinary problem");
        assert!(outcome.iterations < 25, "{seed}: {outcome:?}");
        twins.general.solve(Method::Newton, &EXACT, InstructionSet::default());
        let Twins { articulated: ArticulatedProblem { qacc, damped, forces, .. }, general, mass, .. } = &twins;
        assert_close(forces, &general.forces, seed);

        let times = |values: &[f64]| mass.chunks(values.len()).map(|row| dot(row, values)).collect::<Vec<_>>();
        let whole = general.unconstrained.iter().zip(&general.added).flat_map(|(a, b)| a.0.into_iter().zip(b.0));
        let whole: Vec<_> = whole.take(qacc.len()).map(|(free, added)| free + added).collect();
        assert_close(&whitened(&twins.root, &times(qacc)), &whole, seed);
        let more = damped.iter().zip(&twins.implicit).map(|(rate, implicit)| rate * implicit);
        let implicit: Vec<_> = times(damped).into_iter().zip(more).map(|(plain, more)| plain + more).collect();
        assert_close(&implicit, &times(qacc), seed);
    }
}

#[test]
fn the_right_zones_make_one_step_enough_unless_a_cone_slides() {
    let ended_at_once = |recalls: bool| {
        let takes_one = |&seed: &u64| {
            let mut twins = Twins::constrained(seed, ArticulatedProblem::default());
            twins.zones = if recalls { Twins::zones(seed) } else { Vec::new() };
            (twins.has_ellipse, twins.solve(&EXACT, InstructionSet::default()).unwrap().iterations <= 1)
        };
        (0..100).map(|seed| takes_one(&seed)).filter(|(has_ellipse, _)| !has_ellipse).all(|(_, at_once)| at_once)
    };
    assert!(ended_at_once(true) && !ended_at_once(false));
}

#[test]
fn neither_the_instruction_set_nor_what_was_solved_before_changes_a_bit() {
    for seed in 0..40 {
        let solve = |set, memory| {
            let mut twins = Twins::constrained(seed, memory);
            twins.solve(&EXACT, set).unwrap();
            let ArticulatedProblem { qacc, damped, forces, .. } = twins.articulated;
            [qacc, damped, forces].concat().into_iter().map(f64::to_bits).collect::<Vec<_>>()
        };
        let expected = solve(InstructionSet::default(), ArticulatedProblem::default());
        for (&set, earlier) in InstructionSet::ALL.iter().zip(seed..) {
            let mut spoilt = Twins::constrained(earlier, ArticulatedProblem::default());
            spoilt.guess.fill(f64::NAN);
            spoilt.forces.fill(f64::NAN);
            assert_eq!(spoilt.solve(&EXACT, set), None);
            assert_eq!(solve(set, spoilt.articulated), expected, "{seed} under {set:?}");
        }
    }
}

#[test]
fn it_leaves_a_contact_that_is_too_stiff_to_the_general_solver() {
    let mut twins = Twins::new(&mut Rng::with_seed(1), ArticulatedProblem::default());
    let place = Touch { bodies: [0, twins.workspace.link_body(0)], arm: Vec3::X, axes: [Vec3::Z, Vec3::X, Vec3::Y] };
    twins.articulated.add_contact(0, place, Law::Unilateral, 1e-14, &[-1.0]);
    assert_eq!(twins.solve(&EXACT, InstructionSet::default()), None);
}
