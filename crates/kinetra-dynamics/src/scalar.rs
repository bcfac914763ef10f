//! The number types for which the algorithms are compiled.
//!
//! Generic code is compiled in the crate that uses it, and unoptimised in that crate's debug build. So every
//! algorithm is reached through a static table of functions for its number type, which is compiled here, once.

use kinetra_math::{Fixed, InstructionSet, Motion, Row, Scalar, Transform, Vec3, Wrench};

use crate::algorithms::aba::Pivot;
use crate::algorithms::impulse::{self, Factors, Impulses};
use crate::algorithms::placement::Placements;
use crate::algorithms::{coordinates, poses, rates};
use crate::batch::{self, Rows};
use crate::centroidal::{self, Centroidal};
use crate::check::Checked;
use crate::context::{self, Direction};
use crate::derivatives::{self, Derivatives};
use crate::inverse_kinematics::{self, IkOptions, IkReport, IkTarget};
use crate::tree::{BodyInertia, Tree};
use crate::workspace::{Forcing, Workspace};
use crate::{Context, DynamicsError, Model, ModelDescription, ModelError, State, aligned, locking, model};

/// A number type that a [`Model`] can have: `f32`, `f64` or [`Fixed`].
pub trait DynamicsScalar: Scalar + Compiled {}

/// Seals [`DynamicsScalar`].
pub trait Compiled: Scalar {
    #[doc(hidden)]
    fn kernels() -> &'static Kernels<Self>;
}

#[expect(clippy::type_complexity, reason = "each field repeats the signature of the function it is named for")]
pub struct Kernels<S: Scalar> {
    pub(crate) build: fn(&ModelDescription) -> Result<Model<S>, ModelError>,
    pub(crate) integrate: fn(&Tree<S>, &mut [S], &[S], S),
    pub(crate) difference: fn(&Tree<S>, &[S], &[S], &mut [S]),
    pub(crate) update_placements: fn(&mut Placements<S>, &Tree<S>, &[S], InstructionSet),
    pub(crate) find_poses: fn(&Tree<S>, &Placements<S>, &mut [Transform<S>], &mut [Vec3<S>]),
    pub(crate) find_velocities: fn(&Tree<S>, (&[Transform<S>], &[Vec3<S>]), &[S], &mut [Motion<S>]),
    pub(crate) aligned: aligned::Kernels<S>,
    pub(crate) jacobian: fn(&Tree<S>, &[Transform<S>], (usize, Vec3<S>), &mut [S]),
    pub(crate) aba: fn(&mut Workspace<S>, &Forcing<S>, &[S], &[S], &mut [S]) -> Checked,
    pub(crate) rnea: fn(&mut Workspace<S>, &Forcing<S>, &[S], &[S], &mut [S]),
    pub(crate) crba: fn(&mut Workspace<S>, &[BodyInertia<S>], &[S], &mut [S]),
    pub(crate) find_scales: fn(&[Pivot<S>], &mut [S]),
    pub(crate) carry_one: fn(&Factors<S>, usize, [Wrench<S>; 1], &mut [[S; 1]]),
    pub(crate) carry_three: fn(&Factors<S>, usize, [Wrench<S>; 3], &mut [[S; 3]]),
    pub(crate) carry_eight: fn(&Factors<S>, &Impulses<S>, &mut [Row<S>], InstructionSet),
    pub(crate) carry_dof: fn(&Factors<S>, usize, &mut [[S; 1]]),
    pub(crate) whiten: fn(&Factors<S>, &[S], &mut [Motion<S>], &mut [S]),
    pub(crate) add_unwhitened: fn(&Factors<S>, &[S], &mut [Motion<S>], &mut [S]),
    pub(crate) one_state: fn(&mut Context<S>, Direction, Rows<S>, &[Wrench<S>], &mut [S]) -> Checked,
    pub(crate) mass_matrix: fn(&mut Context<S>, &[S], &mut [S]) -> Checked,
    pub(crate) derivatives: fn(&mut Context<S>, Direction, Rows<S>, &mut [S], Derivatives<S>) -> Checked,
    pub(crate) inverse_mass_matrix: fn(&mut Context<S>, &[S], &mut [S]) -> Checked,
    pub(crate) coriolis_matrix: fn(&mut Context<S>, &State<S>, &mut [S]) -> Checked,
    pub(crate) centroidal_matrix: fn(&mut Context<S>, Centroidal, &[S], &mut [S]) -> Checked,
    pub(crate) jacobian_rate: fn(&Workspace<S>, (usize, Vec3<S>), &mut [S]),
    pub(crate) lock_joints: fn(&Model<S>, &[usize], &[S]) -> Result<Model<S>, DynamicsError>,
    pub(crate) inverse_kinematics:
        fn(&mut Context<S>, &mut [S], &[IkTarget<S>], &IkOptions) -> Result<IkReport, DynamicsError>,
    pub(crate) batch: fn(&mut Context<S>, Direction, Rows<S>, &mut [S]) -> Checked,
}

macro_rules! compile_for {
    ($($scalar:ty),*) => {$(
        impl DynamicsScalar for $scalar {}

        impl Compiled for $scalar {
            #[inline]
            fn kernels() -> &'static Kernels<Self> {
                static KERNELS: Kernels<$scalar> = Kernels {
                    build: model::build,
                    integrate: coordinates::integrate,
                    difference: coordinates::difference,
                    update_placements: Placements::update,
                    find_poses: poses::find_poses,
                    find_velocities: poses::find_velocities,
                    aligned: aligned::Kernels::new(),
                    jacobian: poses::jacobian,
                    aba: Workspace::run_aba,
                    rnea: Workspace::run_rnea,
                    crba: Workspace::run_crba,
                    find_scales: impulse::find_scales,
                    carry_one: |factors, body, impulses, rows| factors.carry(body, impulses, rows),
                    carry_three: |factors, body, impulses, rows| factors.carry(body, impulses, rows),
                    carry_eight: |factors, impulses, rows, set| factors.carry_eight(impulses, rows, set),
                    carry_dof: |factors, dof, row| factors.carry_dof(dof, row),
                    whiten: |factors, qvel, motions, whitened| factors.whiten(qvel, motions, whitened),
                    add_unwhitened: |factors, whitened, motions, qvel| factors.add_unwhitened(whitened, motions, qvel),
                    one_state: context::one_state,
                    mass_matrix: context::mass_matrix,
                    derivatives: derivatives::derivatives,
                    inverse_mass_matrix: derivatives::inverse_mass_matrix,
                    coriolis_matrix: derivatives::coriolis_matrix,
                    centroidal_matrix: centroidal::matrix,
                    jacobian_rate: rates::jacobian_rate,
                    lock_joints: locking::lock_joints,
                    inverse_kinematics: inverse_kinematics::solve,
                    batch: batch::run,
                };
                &KERNELS
            }
        }
    )*};
}

compile_for!(f32, f64, Fixed);
