//! How a world is simulated.

use kinetra_collision::ConvexMethod;
use kinetra_math::{InstructionSet, Scalar, Vec3};
use kinetra_record::{Fault, Part, Read, Reader, Record, Value, Writer, plain_part, record};
use kinetra_scene::{Integrator, LockedAxes, OptimizerOptions, SceneOptions, Solver, Warning};

use crate::Number;
use crate::error::{Checked, applicable, finite_vector, not_negative, positive, require};

/// How nearby colliders are found. Both ways find the same pairs, so the choice changes no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BroadPhase {
    /// A tree of bounding boxes. Its cost follows what moves.
    #[default]
    Bvh,
    /// Sorting all bounding boxes. Its cost follows everything, asleep or not.
    SweepAndPrune,
}

/// It is in a file, but neither hashed nor compared.
impl Part for BroadPhase {
    plain_part!();

    fn write_to(&self, out: &mut Writer) {
        match self {
            _ if !out.is_for_file() => out.null(),
            Self::Bvh => out.text("Bvh"),
            Self::SweepAndPrune => out.text("SweepAndPrune"),
        }
    }
}

impl Record for BroadPhase {
    fn read_from(value: &Value, _: &mut Reader) -> Read<Self> {
        match value.variant()?.0 {
            "Bvh" => Ok(Self::Bvh),
            "SweepAndPrune" => Ok(Self::SweepAndPrune),
            other => Err(Fault::unknown(other)),
        }
    }
}

/// The settings of a world. The defaults suit bodies of 0.1 to 10 m at 60 steps a second or more.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The acceleration of free fall (m/s²). Default: 9.81 along −z.
    pub gravity: Vec3<f64>,
    /// Default: the impulse solver. The substeps and `iterations` below are its alone.
    pub solver: Solver,
    /// Under Newton and PGS. Default: semi-implicit Euler.
    pub integrator: Integrator,
    /// The options of Newton and PGS.
    pub optimizer: OptimizerOptions,
    /// The step that [`World::forward`](crate::World::forward) assumes until one has been taken (s). Default 0.002.
    pub expected_timestep: f64,
    /// How many substeps an easy island takes in each step. Default 4.
    pub substeps: u32,
    /// A hard island doubles its substeps, up to this many. Default 64.
    pub max_substeps: u32,
    /// Sweeps over the constraints in each half of a substep. More substeps are usually the better buy. Default 1.
    pub iterations: u32,
    /// Whether anything collides. Default true.
    pub contacts: bool,
    /// Whether fast bodies are kept from passing through things. Default true.
    pub continuous: bool,
    /// Surfaces this close are given a contact, which acts only if they meet (m). Default 0.02.
    pub contact_margin: f64,
    /// The highest speed at which an overlap is undone (m/s). Default 3.
    pub max_push_speed: f64,
    /// Slower collisions do not bounce (m/s). Default 0.5.
    pub min_bounce_speed: f64,
    /// Slower collisions raise no [`Event::Impact`](crate::Event::Impact) (m/s). Default 1.
    pub min_impact_speed: f64,
    /// Whether islands at rest fall asleep. Default true.
    pub sleep: bool,
    /// A body is at rest while no point of it is faster than this (m/s). Default 0.02.
    pub sleep_speed: f64,
    /// How long an island must be at rest to fall asleep (s). Default 0.5.
    pub sleep_time: f64,
    /// Axes that are locked for every rigid body, as for a planar game. Default: none.
    pub locked_axes: LockedAxes,
    /// How nearby colliders are found.
    pub broad_phase: BroadPhase,
    /// How convex shapes are collided.
    pub convex_method: ConvexMethod,
    /// How many threads a step may use. It changes no result. Default 1.
    pub threads: usize,
    /// The widest SIMD instructions to use. It changes no result. Default: the processor's widest.
    pub instruction_set: InstructionSet,
}

record!(Settings {
    saved {
        gravity, solver, integrator, optimizer, expected_timestep, substeps, max_substeps, iterations, contacts,
        continuous, contact_margin, max_push_speed, min_bounce_speed as "least_bounce_speed",
        min_impact_speed as "least_impact_speed", sleep, sleep_speed, sleep_time,
        locked_axes, broad_phase, convex_method,
    }
    derived { threads: 1, instruction_set: InstructionSet::default() }
});

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, 0.0, -9.81),
            solver: Solver::default(),
            integrator: Integrator::default(),
            optimizer: OptimizerOptions::default(),
            expected_timestep: 0.002,
            substeps: 4,
            max_substeps: 64,
            iterations: 1,
            contacts: true,
            continuous: true,
            contact_margin: 0.02,
            max_push_speed: 3.0,
            min_bounce_speed: 0.5,
            min_impact_speed: 1.0,
            sleep: true,
            sleep_speed: 0.02,
            sleep_time: 0.5,
            locked_axes: LockedAxes::NONE,
            broad_phase: BroadPhase::default(),
            convex_method: ConvexMethod::default(),
            threads: 1,
            instruction_set: InstructionSet::default(),
        }
    }
}

macro_rules! setters {
    ($($method:ident $field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("With this [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

pub(crate) use setters;

impl Settings {
    setters!(
        with_solver solver: Solver,
        with_integrator integrator: Integrator,
        with_optimizer optimizer: OptimizerOptions,
        with_substeps substeps: u32,
        with_max_substeps max_substeps: u32,
        with_iterations iterations: u32,
        with_contacts contacts: bool,
        with_continuous continuous: bool,
        with_sleep sleep: bool,
        with_locked_axes locked_axes: LockedAxes,
        with_broad_phase broad_phase: BroadPhase,
        with_convex_method convex_method: ConvexMethod,
        with_threads threads: usize,
        with_instruction_set instruction_set: InstructionSet,
    );

    /// With this [`gravity`](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: impl Into<Vec3<f64>>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// What these settings ask for, and a world will not do.
    pub fn warnings(&self) -> Vec<Warning> {
        let unused = self.solver == Solver::Impulse && self.integrator != Integrator::Euler;
        let message = || format!("the integrator {} is not applied: the impulse solver has its own", self.integrator);
        unused.then(|| Warning::new(message())).into_iter().collect()
    }
}

/// The defaults, with what a scene asks for.
impl From<&SceneOptions> for Settings {
    fn from(options: &SceneOptions) -> Self {
        let SceneOptions { gravity, contacts, solver, integrator, optimizer, timestep, .. } = *options;
        let sleep = options.sleep.unwrap_or(solver == Solver::Impulse);
        Self { gravity, contacts, solver, integrator, optimizer, expected_timestep: timestep, sleep, ..Self::default() }
    }
}

/// The numbers of [`Settings`], checked and in the world's number type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning<S> {
    pub gravity: Vec3<S>,
    pub contact_margin: S,
    pub max_push_speed: S,
    pub least_bounce_speed: S,
    pub least_impact_speed: S,
    pub sleep_speed: S,
    pub sleep_time: S,
}

impl<S: Number> Tuning<S> {
    pub fn new(settings: &Settings) -> Checked<Self> {
        let counts = [
            ("substeps", settings.substeps as usize),
            ("max_substeps", settings.max_substeps as usize),
            ("iterations", settings.iterations as usize),
            ("threads", settings.threads),
        ];
        for (what, count) in counts {
            require((1..=1024).contains(&count), what, "from 1 to 1024")?;
        }
        check_optimizer::<S>(settings)?;
        Ok(Self {
            gravity: finite_vector("gravity", settings.gravity.cast())?,
            contact_margin: positive("contact_margin", settings.contact_margin.cast())?,
            max_push_speed: positive("max_push_speed", settings.max_push_speed.cast())?,
            least_bounce_speed: not_negative("min_bounce_speed", settings.min_bounce_speed.cast())?,
            least_impact_speed: not_negative("min_impact_speed", settings.min_impact_speed.cast())?,
            sleep_speed: not_negative("sleep_speed", settings.sleep_speed.cast())?,
            sleep_time: not_negative("sleep_time", settings.sleep_time.cast())?,
        })
    }
}

/// Refuses a number type for which Newton and PGS do not exist.
pub(crate) fn require_optimizers<S: Number>() -> Checked {
    applicable(S::OPTIMIZES, "the Newton and PGS solvers need f32 or f64", "use one of those, or the impulse solver")
}

fn check_optimizer<S: Number>(settings: &Settings) -> Checked {
    if settings.solver != Solver::Impulse {
        require_optimizers::<S>()?;
    }
    let options = &settings.optimizer;
    not_negative("the solver's tolerance", options.tolerance)?;
    not_negative("the line search's tolerance", options.line_search_tolerance)?;
    require(options.line_search_iterations > 0, "the line search's iterations", "at least 1")?;
    require((1e-9..=1e9).contains(&options.impedance_ratio), "the impedance ratio", "from 1e-9 to 1e9")?;
    positive("expected_timestep", settings.expected_timestep).map(drop)
}
