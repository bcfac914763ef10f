//! Poses, velocities, Jacobians and energy at one state.

use kinetra_math::{Motion, Pose, Quat, Scalar, Transform, Vec3, Wrench};

use crate::tree::WORLD;
use crate::workspace::Workspace;
use crate::{DynamicsError, DynamicsScalar, check};

/// A pose that is fixed to a link. A link's index converts to that link's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame<S> {
    /// The link's index; `None` for the world.
    pub link: Option<usize>,
    /// The frame in the link's.
    pub pose: Pose<S>,
}

impl<S> Frame<S> {
    /// A frame from its parts.
    pub fn new(link: Option<usize>, pose: Pose<S>) -> Self {
        Self { link, pose }
    }
}

impl<S: Scalar> From<usize> for Frame<S> {
    fn from(link: usize) -> Self {
        Self::new(Some(link), Pose::IDENTITY)
    }
}

/// A model's kinematics at one state, from [`Context::kinematics`](crate::Context::kinematics).
#[derive(Clone, Copy, Debug)]
pub struct Kinematics<'a, S> {
    workspace: &'a Workspace<S>,
    qvel: &'a [S],
}

impl<'a, S: DynamicsScalar> Kinematics<'a, S> {
    pub(crate) fn new(workspace: &'a Workspace<S>, qvel: &'a [S]) -> Self {
        Self { workspace, qvel }
    }

    /// A link's or a frame's pose in the world.
    pub fn pose(&self, frame: impl Into<Frame<S>>) -> Result<Pose<S>, DynamicsError> {
        let (body, body_from_frame) = self.locate(frame.into())?;
        let Transform { rotation, translation } = self.workspace.poses[body] * body_from_frame;
        Ok(Pose::new(translation, Quat::from_matrix(rotation)))
    }

    /// A link's or a frame's angular velocity and the velocity of its origin, in the world's axes.
    pub fn velocity(&self, frame: impl Into<Frame<S>>) -> Result<Motion<S>, DynamicsError> {
        let (body, body_from_frame) = self.locate(frame.into())?;
        Ok(self.workspace.point_velocity(body, body_from_frame.translation))
    }

    /// Writes the 6 × dofs matrix that takes `qvel` to [`Self::velocity`], row after row, the angular rows first.
    pub fn jacobian(&self, frame: impl Into<Frame<S>>, matrix: &mut [S]) -> Result<(), DynamicsError> {
        let (body, body_from_frame) = self.locate(frame.into())?;
        let Workspace { model, poses, .. } = self.workspace;
        check::size("matrix", matrix, 6 * model.dof_count())?;
        (S::kernels().jacobian)(&model.0.tree, poses, (body, body_from_frame.translation), matrix);
        Ok(())
    }

    /// Writes the rate of change of [`Self::jacobian`]. The frame's acceleration is `jacobian qacc + rate qvel`.
    pub fn jacobian_rate(&self, frame: impl Into<Frame<S>>, matrix: &mut [S]) -> Result<(), DynamicsError> {
        let (body, body_from_frame) = self.locate(frame.into())?;
        check::size("matrix", matrix, 6 * self.qvel.len())?;
        (S::kernels().jacobian_rate)(self.workspace, (body, body_from_frame.translation), matrix);
        check::output(matrix)
    }

    /// The centre of mass of all links, in the world (m); `None` if they have no mass.
    pub fn center_of_mass(&self) -> Option<Vec3<S>> {
        let (mass, moment) = self.mass_and_moment();
        (mass > S::ZERO).then(|| moment / mass)
    }

    /// The momentum of all links, in the world's axes: as `torque` the angular, about their centre of mass (kg·m²/s),
    /// and as `force` the linear (kg·m/s). Armature has no part in it. `None` if they have no mass.
    pub fn centroidal_momentum(&self) -> Option<Wrench<S>> {
        let (center, Workspace { model, poses, .. }) = (self.center_of_mass()?, self.workspace);
        let momenta = model.0.inertias.iter().zip(poses).enumerate().map(|(body, (inertia, &pose))| {
            let momentum = inertia.rigid * self.workspace.own_velocity(body);
            Transform { translation: pose.translation - center, ..pose }.wrench_in_parent(momentum)
        });
        Some(momenta.fold(Wrench::ZERO, |sum, momentum| sum + momentum))
    }

    /// The kinetic energy (J), that of the armature included: `½ qvelᵀ M qvel`.
    pub fn kinetic_energy(&self) -> S {
        let model = &self.workspace.model;
        let bodies = model.0.inertias.iter().enumerate().map(|(body, inertia)| {
            let velocity = self.workspace.own_velocity(body);
            velocity.dot(inertia.rigid * velocity)
        });
        let rotors = model.armature().iter().zip(self.qvel).map(|(&armature, &rate)| armature * rate * rate);
        bodies.chain(rotors).fold(S::ZERO, |sum, term| sum + term) * S::HALF
    }

    /// The potential energy of all links in gravity (J), which is zero at the world's origin.
    pub fn potential_energy(&self) -> S {
        -self.workspace.model.gravity().dot(self.mass_and_moment().1)
    }

    /// The total mass, and that times the centre of mass.
    pub(crate) fn mass_and_moment(&self) -> (S, Vec3<S>) {
        let Workspace { model, poses, .. } = self.workspace;
        model.0.inertias.iter().zip(poses).fold((S::ZERO, Vec3::ZERO), |(mass, moment), (inertia, pose)| {
            let rigid = inertia.rigid;
            (mass + rigid.mass, moment + pose.rotation * rigid.moment + pose.translation * rigid.mass)
        })
    }

    /// The body that carries a frame, and the frame in that body's.
    fn locate(&self, frame: Frame<S>) -> Result<(usize, Transform<S>), DynamicsError> {
        let link_from_frame = frame.pose.normalized().ok_or(DynamicsError::InvalidFrame)?.into();
        let Some(link) = frame.link else { return Ok((WORLD, link_from_frame)) };
        let links = &self.workspace.model.0.tree.links;
        let mount = links.get(link).ok_or(DynamicsError::UnknownLink { link, count: links.len() })?;
        Ok((mount.body, mount.body_from_link * link_from_frame))
    }
}
