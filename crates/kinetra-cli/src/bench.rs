//! `kinetra bench`: the time that each dynamics algorithm takes, through the public API.

use std::collections::BTreeMap;
use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use kinetra::dynamics::{Context, Derivatives, DynamicsError, Model, State};
use kinetra::math::InstructionSet;
use serde::Serialize;

use crate::dynamics::Differentiate;
use crate::model_file::ModelFile;
use crate::output::{self, table};

const STATE_COUNT: usize = 256;
/// A sample is as many passes over the states as fill this.
const SAMPLE: Duration = Duration::from_millis(1);
const DURATION: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelFile,
}

#[derive(Serialize)]
pub struct Report {
    name: String,
    nv: usize,
    instruction_set: String,
    /// Nanoseconds for each state, by [`Algorithm::key`].
    ns: BTreeMap<&'static str, f64>,
}

struct Algorithm {
    key: &'static str,
    description: &'static str,
    /// Evaluates every state once.
    pass: fn(&mut Workload) -> Result<(), DynamicsError>,
}

const ALGORITHMS: [Algorithm; 7] = [
    Algorithm { key: "aba", description: "forward dynamics", pass: |work| work.singly(Context::forward_dynamics) },
    Algorithm { key: "rnea", description: "inverse dynamics", pass: |work| work.singly(Context::inverse_dynamics) },
    Algorithm {
        key: "crba",
        description: "mass matrix",
        pass: |work| work.states.iter().try_for_each(|state| work.context.mass_matrix(state, &mut work.matrices[0])),
    },
    Algorithm {
        key: "aba_batch",
        description: "forward dynamics in lanes",
        pass: |work| work.context.forward_dynamics_batch(&work.qpos, &work.qvel, &work.given, &mut work.results),
    },
    Algorithm {
        key: "rnea_batch",
        description: "inverse dynamics in lanes",
        pass: |work| work.context.inverse_dynamics_batch(&work.qpos, &work.qvel, &work.given, &mut work.results),
    },
    Algorithm {
        key: "aba_derivatives",
        description: "forward dynamics and its derivatives",
        pass: |work| work.differentiate(Context::forward_dynamics_derivatives),
    },
    Algorithm {
        key: "rnea_derivatives",
        description: "inverse dynamics and its derivatives",
        pass: |work| work.differentiate(Context::inverse_dynamics_derivatives),
    },
];

/// Random states, both singly and as row-major arrays, with room for the results.
struct Workload {
    context: Context<f64>,
    states: Vec<State<f64>>,
    qpos: Vec<f64>,
    qvel: Vec<f64>,
    /// Forces or accelerations.
    given: Vec<f64>,
    results: Vec<f64>,
    matrices: [Vec<f64>; 3],
}

impl Workload {
    fn new(model: &Model<f64>) -> Result<Self, DynamicsError> {
        let (dofs, mut random) = (model.dof_count(), fastrand::Rng::with_seed(0));
        let mut uniform = |count: usize| (0..count).map(|_| 2.0 * random.f64() - 1.0).collect::<Vec<_>>();
        let mut states = Vec::new();
        for _ in 0..STATE_COUNT {
            // Moving at random for 3 s spreads the positions over ±3, and keeps quaternions of unit length.
            let mut state = State::new(model.reference_state().qpos(), uniform(dofs));
            model.integrate(&mut state, 3.0)?;
            states.push(State::new(state.qpos(), uniform(dofs)));
        }
        Ok(Self {
            context: Context::new(model),
            qpos: states.iter().flat_map(State::qpos).copied().collect(),
            qvel: states.iter().flat_map(State::qvel).copied().collect(),
            states,
            given: uniform(STATE_COUNT * dofs),
            results: vec![0.0; STATE_COUNT * dofs],
            matrices: std::array::from_fn(|_| vec![0.0; dofs * dofs]),
        })
    }

    fn singly(
        &mut self,
        algorithm: impl Fn(&mut Context<f64>, &State<f64>, &[f64], &mut [f64]) -> Result<(), DynamicsError>,
    ) -> Result<(), DynamicsError> {
        let dofs = self.context.model().dof_count();
        let mut rows = self.states.iter().zip(self.given.chunks(dofs)).zip(self.results.chunks_mut(dofs));
        rows.try_for_each(|((state, given), result)| algorithm(&mut self.context, state, given, result))
    }

    fn differentiate(&mut self, algorithm: Differentiate) -> Result<(), DynamicsError> {
        let (dofs, [by_qpos, by_qvel, by_input]) = (self.context.model().dof_count(), &mut self.matrices);
        let mut rows = self.states.iter().zip(self.given.chunks(dofs)).zip(self.results.chunks_mut(dofs));
        rows.try_for_each(|((state, given), result)| {
            algorithm(&mut self.context, state, given, result, Derivatives { by_qpos, by_qvel, by_input })
        })
    }

    /// Nanoseconds for each state.
    fn sample(&mut self, algorithm: &Algorithm) -> Result<f64, DynamicsError> {
        let (start, mut passes) = (Instant::now(), 0);
        while passes == 0 || start.elapsed() < SAMPLE {
            (algorithm.pass)(black_box(&mut *self))?;
            passes += 1;
        }
        Ok(start.elapsed().as_secs_f64() * 1e9 / (passes * STATE_COUNT) as f64)
    }
}

/// Samples the algorithms in turn and keeps the best of each, since other work on the machine only ever adds time.
pub fn measure(Arguments { model: file }: &Arguments) -> Result<Report> {
    let scene = file.load_for_dynamics()?;
    let model = file.compile(&scene)?;
    ensure!(model.dof_count() > 0, "{}: it has no joints, so there is nothing to time", file.path.display());
    file.check_room_for_matrices(&model, 3)?;
    if cfg!(debug_assertions) {
        output::warn("this is a debug build; for true figures, build with --release");
    }

    let mut workload = Workload::new(&model)?;
    let (start, mut ns) = (Instant::now(), BTreeMap::<_, f64>::new());
    while ns.is_empty() || start.elapsed() < DURATION {
        for algorithm in &ALGORITHMS {
            let time = workload.sample(algorithm).context(algorithm.description)?;
            ns.entry(algorithm.key).and_modify(|best| *best = best.min(time)).or_insert(time);
        }
    }
    let instruction_set = format!("{:?}", InstructionSet::detect()).to_lowercase();
    Ok(Report { name: file.name(&scene), nv: model.dof_count(), instruction_set, ns })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, nv, instruction_set, ns } = self;
        writeln!(f, "{name}: nv {nv}, {STATE_COUNT} random states, f64, one thread, {instruction_set}")?;
        let rows = ALGORITHMS.iter().map(|Algorithm { key, description, .. }| {
            vec![key.to_string(), description.to_string(), format!("{:.0}", ns[key])]
        });
        writeln!(f, "\n{}", table(&["algorithm", "computes", "ns per state"], 2, rows))
    }
}
