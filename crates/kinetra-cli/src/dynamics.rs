//! `kinetra dynamics`: the terms of `M qacc + bias = tau` at given states.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use kinetra::Keyframe;
use kinetra::dynamics::{Context, DynamicsError, State};
use serde::Serialize;

use crate::model_file::ModelFile;
use crate::output::{number, table};
use crate::states_file::GivenState;
use crate::{coordinates, states_file};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelFile,
    /// A JSON list of objects with any of qpos, qvel, qacc and tau [default: the initial state]
    #[arg(long, value_name = "FILE")]
    states: Option<PathBuf>,
}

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
}

pub fn evaluate(arguments: &Arguments) -> Result<Report> {
    let scene = arguments.model.load_for_dynamics()?;
    let model = arguments.model.compile(&scene)?;
    let initial = scene.initial_state()?;
    let given = states_file::read(arguments.states.as_deref(), &initial, &["qpos", "qvel", "qacc", "tau"])?;
    let mut context = Context::new(&model);
    let states = given
        .into_iter()
        .enumerate()
        .map(|(index, given)| terms(&mut context, given, &initial).with_context(|| format!("state {index}")));
    Ok(Report { states: states.collect::<Result<_>>()?, dof_names: coordinates::velocity_names(&model) })
}

fn terms(context: &mut Context<f64>, given: GivenState, initial: &Keyframe) -> Result<Terms, DynamicsError> {
    let state =
        State::new(given.qpos.as_deref().unwrap_or(&initial.qpos), given.qvel.as_deref().unwrap_or(&initial.qvel));
    let dofs = initial.qvel.len();
    let zeros = vec![0.0; dofs];

    let mut matrix = vec![0.0; dofs * dofs];
    context.mass_matrix(&state, &mut matrix)?;
    let mass_matrix = (0..dofs).map(|row| matrix[row * dofs..][..dofs].to_vec()).collect();
    let mut terms = Terms { mass_matrix, bias: zeros.clone(), tau: None, qacc: None };
    context.inverse_dynamics(&state, &zeros, &mut terms.bias)?;
    if let Some(qacc) = &given.qacc {
        context.inverse_dynamics(&state, qacc, terms.tau.insert(zeros.clone()))?;
    }
    if let Some(tau) = &given.tau {
        context.forward_dynamics(&state, tau, terms.qacc.insert(zeros))?;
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
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// As many columns as fit a terminal.
        const BLOCK: usize = 8;
        let indices: Vec<_> = (0..self.dof_names.len()).map(|dof| format!("M[{dof}]")).collect();
        for (index, Terms { mass_matrix, bias, tau, qacc }) in self.states.iter().enumerate() {
            let vectors = [("bias", Some(bias)), ("tau for qacc", tau.as_ref()), ("qacc for tau", qacc.as_ref())];
            let vectors: Vec<_> = vectors.into_iter().filter_map(|(title, values)| Some((title, values?))).collect();
            writeln!(f, "{}state {index}\n\n{}", if index == 0 { "" } else { "\n" }, self.table(&vectors))?;
            // The matrix is symmetric, so its rows are its columns.
            let columns: Vec<_> = indices.iter().map(String::as_str).zip(mass_matrix).collect();
            for block in columns.chunks(BLOCK) {
                writeln!(f, "\n{}", self.table(block))?;
            }
        }
        Ok(())
    }
}
