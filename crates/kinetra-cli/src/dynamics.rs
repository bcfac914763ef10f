//! `kinetra dynamics`: the terms of `M qacc + bias = tau` at given states.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use kinetra::Keyframe;
use kinetra::dynamics::{Context, Derivatives, DynamicsError, State};
use serde::Serialize;

use crate::model_file::ModelFile;
use crate::output::{self, number, table};
use crate::states_file::GivenState;
use crate::{coordinates, states_file};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelFile,
    /// A JSON list of objects with any of qpos, qvel, qacc and tau [default: the initial state]
    #[arg(long, value_name = "FILE")]
    states: Option<PathBuf>,
    /// Also give the derivatives of tau, where a state has qacc, and of qacc, where it has tau
    #[arg(long)]
    derivatives: bool,
}

/// Forward or inverse dynamics with its derivatives.
pub type Differentiate =
    fn(&mut Context<f64>, &State<f64>, &[f64], &mut [f64], Derivatives<f64>) -> Result<(), DynamicsError>;

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    dof_names: Vec<String>,
    states: Vec<Terms>,
}

#[derive(Serialize)]
struct Terms {
    mass_matrix: Vec<Vec<f64>>,
    bias: Vec<f64>,
    /// The forces that the given `qacc` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    tau: Option<Vec<f64>>,
    /// The accelerations that the given `tau` causes.
    #[serde(skip_serializing_if = "Option::is_none")]
    qacc: Option<Vec<f64>>,
    /// Lists of rows, by names such as `tau_by_qpos`.
    #[serde(flatten)]
    derivatives: BTreeMap<String, Vec<Vec<f64>>>,
}

pub fn evaluate(arguments: &Arguments) -> Result<Report> {
    let scene = arguments.model.load_for_dynamics()?;
    let model = arguments.model.compile(&scene)?;
    arguments.model.warn_of_omissions(&scene)?;
    let initial = scene.initial_state()?;
    let given = states_file::read(arguments.states.as_deref(), &initial, &["qpos", "qvel", "qacc", "tau"])?;
    if arguments.derivatives && given.iter().all(|state| state.qacc.is_none() && state.tau.is_none()) {
        output::warn("--derivatives has no effect, since no state has `qacc` or `tau`");
    }
    arguments.model.check_room_for_matrices(&model, given.len() * if arguments.derivatives { 7 } else { 1 })?;
    let mut context = Context::new(&model);
    let states = given.into_iter().enumerate().map(|(index, given)| {
        terms(&mut context, given, &initial, arguments.derivatives).with_context(|| format!("state {index}"))
    });
    Ok(Report { states: states.collect::<Result<_>>()?, dof_names: coordinates::velocity_names(&model) })
}

fn terms(
    context: &mut Context<f64>,
    given: GivenState,
    initial: &Keyframe,
    with_derivatives: bool,
) -> Result<Terms, DynamicsError> {
    let state =
        State::new(given.qpos.as_deref().unwrap_or(&initial.qpos), given.qvel.as_deref().unwrap_or(&initial.qvel));
    let dofs = initial.qvel.len();
    let zeros = vec![0.0; dofs];

    let mut matrix = vec![0.0; dofs * dofs];
    context.mass_matrix(&state, &mut matrix)?;
    let rows = |matrix: &[f64]| (0..dofs).map(|row| matrix[row * dofs..][..dofs].to_vec()).collect();
    let mut terms =
        Terms { mass_matrix: rows(&matrix), bias: zeros.clone(), tau: None, qacc: None, derivatives: BTreeMap::new() };
    context.inverse_dynamics(&state, &zeros, &mut terms.bias)?;
    if let Some(qacc) = &given.qacc {
        context.inverse_dynamics(&state, qacc, terms.tau.insert(zeros.clone()))?;
    }
    if let Some(tau) = &given.tau {
        context.forward_dynamics(&state, tau, terms.qacc.insert(zeros))?;
    }
    let directions: [(_, _, _, Differentiate); 2] = [
        ("tau", "qacc", &given.qacc, Context::inverse_dynamics_derivatives),
        ("qacc", "tau", &given.tau, Context::forward_dynamics_derivatives),
    ];
    for (result, input, values, differentiate) in directions {
        let Some(values) = values.as_ref().filter(|_| with_derivatives) else { continue };
        let mut matrices = [0; 3].map(|_| vec![0.0; dofs * dofs]);
        let [by_qpos, by_qvel, by_input] = &mut matrices;
        differentiate(context, &state, values, &mut vec![0.0; dofs], Derivatives { by_qpos, by_qvel, by_input })?;
        for (argument, matrix) in ["qpos", "qvel", input].into_iter().zip(&matrices) {
            terms.derivatives.insert(format!("{result}_by_{argument}"), rows(matrix));
        }
    }
    Ok(terms)
}

impl Report {
    /// A row for each degree of freedom.
    fn table(&self, columns: &[(&str, &Vec<f64>)]) -> String {
        let header: Vec<_> = ["coordinate"].into_iter().chain(columns.iter().map(|&(title, _)| title)).collect();
        let rows = self.dof_names.iter().enumerate().map(|(dof, name)| {
            [name.clone()].into_iter().chain(columns.iter().map(|(_, values)| number(values[dof]))).collect()
        });
        table(&header, 1, rows)
    }

    /// A square matrix, as tables that fit a terminal.
    fn write_matrix(&self, f: &mut fmt::Formatter<'_>, name: &str, rows: &[Vec<f64>]) -> fmt::Result {
        /// How wide the columns of one table may be together, and how wide a number is.
        const WIDTH: usize = 96;
        const NUMBER: usize = 12;
        let columns: Vec<(_, Vec<_>)> =
            (0..rows.len()).map(|dof| (format!("{name}[{dof}]"), rows.iter().map(|row| row[dof]).collect())).collect();
        let columns: Vec<_> = columns.iter().map(|(title, values)| (title.as_str(), values)).collect();
        let mut blocks = columns.chunks(WIDTH / NUMBER.max(name.len() + "[99]".len()));
        blocks.try_for_each(|block| writeln!(f, "\n{}", self.table(block)))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Terms { mass_matrix, bias, tau, qacc, derivatives }) in self.states.iter().enumerate() {
            let vectors = [("bias", Some(bias)), ("tau for qacc", tau.as_ref()), ("qacc for tau", qacc.as_ref())];
            let vectors: Vec<_> = vectors.into_iter().filter_map(|(title, values)| Some((title, values?))).collect();
            writeln!(f, "{}state {index}\n\n{}", if index == 0 { "" } else { "\n" }, self.table(&vectors))?;
            self.write_matrix(f, "M", mass_matrix)?;
            derivatives.iter().try_for_each(|(name, rows)| self.write_matrix(f, name, rows))?;
        }
        Ok(())
    }
}
