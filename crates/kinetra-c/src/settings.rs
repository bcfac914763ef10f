//! How a world is simulated.

use std::mem::MaybeUninit;

use kinetra::{BroadPhase, FrictionCone, Integrator, Settings, SoftnessRule, Solver};

use crate::border::{Definition, Mirror};
use crate::handles::KinetraWorld;
use crate::status::KinetraStatus;
use crate::values::{KinetraBool, KinetraLockedAxes, KinetraVec3};

/// How contacts, limits and constraints are held.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraSolver {
    /// Sequential impulses with substeps: the fastest for many bodies.
    Impulse,
    /// MuJoCo's soft constraints, by projected Gauss-Seidel. Not in fixed point.
    Pgs,
    /// MuJoCo's soft constraints, by Newton's method. Not in fixed point.
    Newton,
}

/// How Newton and PGS go from accelerations to the next state.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraIntegrator {
    /// Semi-implicit Euler.
    Euler,
    /// For comparison only: it gains energy.
    ExplicitEuler,
    /// Velocity Verlet.
    Verlet,
    /// The classical Runge-Kutta method.
    Rk4,
    /// Also implicit in the velocity terms of actuators, tendons and fluids.
    ImplicitFast,
    /// Also implicit in Coriolis and centrifugal forces.
    Implicit,
}

/// The shape of friction under Newton and PGS.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraFrictionCone {
    /// Two edges for each direction.
    Pyramidal,
    /// The true cone.
    Elliptic,
}

/// How the softness of two surfaces becomes a contact's, under Newton and PGS.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraSoftnessRule {
    /// The mean of each number.
    Average,
    /// As two springs in series.
    Series,
}

/// How nearby colliders are found. It changes no result.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraBroadPhase {
    /// A tree of boxes, whose cost follows what moves.
    Bvh,
    /// Sorting all boxes.
    SweepAndPrune,
}

mirror_enum!(KinetraSolver, Solver { Impulse, Pgs, Newton });
mirror_enum!(KinetraIntegrator, Integrator { Euler, ExplicitEuler, Verlet, Rk4, ImplicitFast, Implicit });
mirror_enum!(KinetraFrictionCone, FrictionCone { Pyramidal, Elliptic });
mirror_enum!(KinetraSoftnessRule, SoftnessRule { Average, Series });
mirror_enum!(KinetraBroadPhase, BroadPhase { Bvh, SweepAndPrune });

/// A definition of a world's settings. The defaults suit bodies of 0.1 to 10 m at 60 steps a second or more.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraSettings {
    /// Set by `kinetra_settings_init`.
    pub size: u32,
    /// Default: impulses.
    pub solver: MaybeUninit<KinetraSolver>,
    /// Default: 9.81 m/s^2 along -z.
    pub gravity: KinetraVec3,
    /// The step that a scene asks for (s). A step's own length is given to `kinetra_world_step`.
    pub timestep: f64,
    /// Surfaces this close are given a contact, which acts only if they meet (m).
    pub contact_margin: f64,
    /// The highest speed at which an overlap is undone (m/s).
    pub max_push_speed: f64,
    /// Slower collisions do not bounce (m/s).
    pub min_bounce_speed: f64,
    /// Slower collisions raise no impact event (m/s).
    pub min_impact_speed: f64,
    /// A body is at rest while no point of it is faster (m/s).
    pub sleep_speed: f64,
    /// How long an island must be at rest to fall asleep (s).
    pub sleep_time: f64,
    /// Of the impulse solver: an easy island's substeps.
    pub substeps: u32,
    /// A hard island doubles its substeps, up to this many.
    pub max_substeps: u32,
    /// Sweeps in each half of a substep.
    pub iterations: u32,
    /// Whether anything collides.
    pub contacts: KinetraBool,
    /// Whether fast bodies are kept from passing through things.
    pub continuous: KinetraBool,
    /// Whether islands at rest fall asleep.
    pub sleep: KinetraBool,
    /// Locked for every rigid body, as for a planar game.
    pub locked_axes: KinetraLockedAxes,
    /// Default: the tree.
    pub broad_phase: MaybeUninit<KinetraBroadPhase>,
    /// This and the rest are for Newton and PGS, and have MuJoCo's defaults.
    pub integrator: MaybeUninit<KinetraIntegrator>,
    /// MJCF's `cone`.
    pub cone: MaybeUninit<KinetraFrictionCone>,
    /// MJCF's `solmix`.
    pub softness_rule: MaybeUninit<KinetraSoftnessRule>,
    /// MJCF's `iterations`.
    pub optimizer_iterations: u32,
    /// MJCF's `ls_iterations`.
    pub line_search_iterations: u32,
    /// MJCF's `warmstart`.
    pub warm_start: KinetraBool,
    /// MJCF's `tolerance`.
    pub tolerance: f64,
    /// MJCF's `ls_tolerance`.
    pub line_search_tolerance: f64,
    /// MJCF's `impratio`.
    pub impedance_ratio: f64,
    /// MJCF's `refsafe`.
    pub safe_reference: KinetraBool,
    /// MJCF's `eulerdamp`.
    pub implicit_damping: KinetraBool,
}

mirror!(KinetraSettings, Settings {
    gravity, timestep = expected_timestep, contact_margin, max_push_speed, min_bounce_speed, min_impact_speed,
    sleep_speed, sleep_time, solver, substeps, max_substeps, iterations, contacts, continuous,
    sleep, locked_axes, broad_phase, integrator, cone = optimizer.cone, softness_rule = optimizer.softness_rule,
    optimizer_iterations = optimizer.iterations, line_search_iterations = optimizer.line_search_iterations,
    tolerance = optimizer.tolerance, line_search_tolerance = optimizer.line_search_tolerance,
    impedance_ratio = optimizer.impedance_ratio, warm_start = optimizer.warm_start,
    safe_reference = optimizer.safe_reference, implicit_damping = optimizer.implicit_damping,
});

definition!(KinetraSettings, it => it.reflect(&Settings::default()));

impl From<Settings> for KinetraSettings {
    fn from(settings: Settings) -> Self {
        let mut mirror = Self::defaults();
        mirror.reflect(&settings);
        mirror
    }
}

/// Writes the defaults. `size` is `sizeof *settings`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_settings_init(settings: *mut KinetraSettings, size: usize) -> KinetraStatus {
    call!(KinetraSettings::defaults().write(settings, size)?)
}

/// Writes a world's settings. `size` is `sizeof *settings`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_get_settings(
    world: KinetraWorld,
    settings: *mut KinetraSettings,
    size: usize,
) -> KinetraStatus {
    call!(KinetraSettings::from(reading!(world => world.settings())).write(settings, size)?)
}

/// Changes a world's settings, and wakes whatever that affects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_set_settings(
    world: KinetraWorld,
    settings: *const KinetraSettings,
) -> KinetraStatus {
    call! {
        let amended = |old: Settings| KinetraSettings::from(old).overlaid(settings)?.applied(old);
        changing!(world => world.set_settings(amended(world.settings())?)?)
    }
}
