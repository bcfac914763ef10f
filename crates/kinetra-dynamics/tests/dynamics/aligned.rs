//! The passes in aligned frames against the dense mass matrix, and in lanes against one at a time.

use kinetra_dynamics::internal::{self, Accelerating, Advancing, Company, Factored, Finishing, Responses, Workspace};
use kinetra_dynamics::{Context, Model, ModelDescription, State};
use kinetra_math::{Chunk, InstructionSet, MassProperties, Motion, Pose, SparseVectors, Vec3};

use crate::support::*;

/// One instance, with inputs of its own.
#[derive(Clone)]
struct Instance {
    workspace: Workspace<f64>,
    masses: Vec<MassProperties<f64>>,
    inertias: Vec<internal::BodyInertia<f64>>,
    qpos: Vec<f64>,
    qvel: Vec<f64>,
    forces: Vec<f64>,
    implicit: Vec<f64>,
    qacc: Vec<f64>,
    factored: Factored<f64>,
    regular: bool,
    links: Vec<(Pose<f64>, Motion<f64>)>,
}

impl Instance {
    fn new(
        model: &Model<f64>,
        description: &ModelDescription,
        state: &State<f64>,
        random: &mut Random,
        scale: f64,
    ) -> Self {
        let (mut workspace, dofs) = (Workspace::new(model), model.dof_count());
        workspace.update_positions(state.qpos());
        workspace.update_velocities(state.qvel());
        let scaled =
            |it: MassProperties<f64>| MassProperties { mass: it.mass * scale, inertia: it.inertia * scale, ..it };
        let masses: Vec<_> = description.links.iter().map(|link| scaled(link.mass)).collect();
        let mut inertias = internal::body_inertias(model).to_vec();
        internal::fold_masses(model, &masses, &mut inertias);
        Self {
            workspace,
            links: vec![Default::default(); masses.len()],
            masses,
            inertias,
            qpos: state.qpos().to_vec(),
            qvel: state.qvel().to_vec(),
            forces: random.numbers(dofs),
            implicit: random.numbers(dofs).iter().map(|value| value.abs()).collect(),
            qacc: random.numbers(dofs),
            factored: Factored::default(),
            regular: false,
        }
    }
}

fn begin(model: &Model<f64>, instances: &mut [Instance], company: &mut Company, set: InstructionSet) {
    let (gravity, armature) = (model.gravity(), model.armature());
    let instances = instances.iter_mut().map(|it| {
        let Instance { workspace, inertias, qvel, forces, qacc: last, factored, regular, implicit, .. } = it;
        factored.implicit.clone_from(implicit);
        Accelerating { workspace, inertias, gravity, armature, qvel, forces, last, factored, regular }
    });
    internal::accelerate_freely(&mut instances.collect::<Vec<_>>(), company, set);
}

fn finish(instances: &mut [Instance], company: &mut Company, set: InstructionSet) {
    let instances =
        instances.iter_mut().map(|Instance { workspace, factored, qacc, .. }| Finishing { workspace, factored, qacc });
    internal::finish_accelerating(&mut instances.collect::<Vec<_>>(), company, set);
}

fn with_parents_first(mut description: ModelDescription) -> ModelDescription {
    let links = std::mem::take(&mut description.links);
    let mut order: Vec<_> = (0..links.len()).collect();
    order.sort_by_key(|&link| std::iter::successors(Some(link), |&link| links[link].parent).count());
    for &old in &order {
        let mut link = links[old].clone();
        link.parent = link.parent.and_then(|parent| order.iter().position(|&other| other == parent));
        description.links.push(link);
    }
    description
}

#[test]
fn accelerations_and_rows_agree_with_the_mass_matrix() {
    let (mut company, set) = (Company::default(), InstructionSet::default());
    for Case { mut random, description, dofs, .. } in cases().filter(|case| case.dofs > 0) {
        let description = with_parents_first(description);
        let model = Model::new(&description).unwrap();
        let (mut context, state) = (Context::new(&model), random.state(&model));
        let mut matrix = mass_matrix(&mut context, &state);
        let mut one = [Instance::new(&model, &description, &state, &mut random, 1.0)];
        let last = one[0].qacc.clone();
        begin(&model, &mut one, &mut company, set);
        assert!(one[0].regular);

        // With the guess left as what constraints add, it comes back to the last acceleration.
        let mut guessed = one.clone();
        finish(&mut guessed, &mut company, set);
        assert_close(&guessed[0].qacc, &last, 1e-11);

        // A row's whitened form, taken as an acceleration, is the response to its force.
        let (mut responses, mut basis, base) = (Responses::default(), SparseVectors::default(), 8);
        responses.clear(1 + dofs.div_ceil(8), set);
        let instance = (&one[0].workspace, &one[0].factored, base);
        let (dof, link) = (random.0.usize(..dofs), random.0.usize(..model.link_count()));
        let (mut row, mut whitened) = (vec![0.0; dofs], vec![Chunk::ZERO; 1 + dofs.div_ceil(8)]);
        let span = responses.of_dof(instance, dof, &mut basis);
        basis
            .places(span)
            .iter()
            .zip(basis.values(span))
            .for_each(|(&place, [chunk])| whitened[place as usize] = *chunk);
        row[dof] = 1.0;
        if !internal::link_support(&model, link).is_empty() {
            let (span, axis) = (responses.of_link(instance, link, &mut basis), random.0.usize(..6));
            for (&place, chunks) in basis.places(span).iter().zip(basis.values::<6>(span)) {
                (0..8).for_each(|lane| whitened[place as usize].0[lane] += chunks[axis].0[lane]);
            }
            let (workspace, mut jacobian) = (&one[0].workspace, vec![0.0; 6 * dofs]);
            let pivot = workspace.link_transform(link).rotation.transpose_mul(workspace.link_pivot(link).0);
            workspace.jacobian(link, pivot, &mut jacobian);
            row.iter_mut().zip(&jacobian[axis * dofs..]).for_each(|(sum, entry)| *sum += entry);
        }
        one[0].factored.added = whitened.iter().flat_map(|chunk| chunk.0).skip(base).take(dofs).collect();
        finish(&mut one, &mut company, set);
        let forces: Vec<_> = one[0].forces.iter().zip(&row).map(|(a, b)| a + b).collect();
        assert_close(&one[0].qacc, &forward(&mut context, &state, &forces), 1e-11);

        let pushing = times(&matrix, dofs, &one[0].qacc);
        (0..dofs).for_each(|dof| matrix[dof * dofs + dof] += one[0].implicit[dof]);
        assert_close(&one[0].factored.damped, &solve(&matrix, &pushing), 1e-11);
    }
}

#[test]
fn lanes_give_the_bits_of_one_instance_at_a_time() {
    for Case { mut random, description, .. } in cases().filter(|case| case.dofs > 0).take(20) {
        let model = Model::new(&description).unwrap();
        let mut instances: Vec<_> = (1..=11)
            .map(|scale| Instance::new(&model, &description, &random.state(&model), &mut random, f64::from(scale)))
            .collect();
        instances[2].implicit.clear();
        let run = |together: usize, set: InstructionSet| {
            let (mut instances, mut company) = (instances.clone(), Company::default());
            for some in instances.chunks_mut(together) {
                for _ in 0..2 {
                    begin(&model, some, &mut company, set);
                    some.iter_mut().for_each(|it| it.factored.added.iter_mut().for_each(|value| *value *= 0.5));
                    finish(some, &mut company, set);
                    let moving =
                        some.iter_mut().map(|Instance { workspace, qpos, qvel, forces, masses, links, .. }| {
                            Advancing { workspace, qpos, displacement: forces, qvel, masses, links }
                        });
                    internal::advance(&mut moving.collect::<Vec<_>>(), &mut company, set);
                }
            }
            let results = instances.iter().map(|it| {
                let last = it.workspace.link_state(it.links.len() - 1, Vec3::X);
                format!(
                    "{:?}",
                    (&it.qpos, &it.qacc, &it.factored.damped[..it.implicit.len()], &it.links, it.regular, last)
                )
            });
            results.collect::<Vec<_>>()
        };
        let expected = run(1, InstructionSet::Scalar);
        assert!(InstructionSet::ALL.iter().all(|&set| run(11, set) == expected && run(1, set) == expected));
    }
}
