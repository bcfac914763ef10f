//! From forces to the free acceleration, and from what constraints add to the whole one.

use kinetra_math::{InstructionSet, Kernel, Lanes, Motion, RigidInertia, Scalar, Sym3, Transform, Vec3, Wrench};

use super::axes::Frames;
use super::inward::{Articulated, Pivot};
use super::passes::{Factored, Loads, lengthen};
use super::transpose::{copy_lane, fill_lanes, gather, gather_vector, most_of, pack, rotation_from, scatter, unpack};
use super::{Company, on_scalars};
use crate::DynamicsScalar;
use crate::internal::Workspace;
use crate::tree::BodyInertia;

/// An instance for [`accelerate_freely`].
pub struct Accelerating<'a, S> {
    /// With current positions and velocities.
    pub workspace: &'a Workspace<S>,
    /// By body.
    pub inertias: &'a [BodyInertia<S>],
    /// The acceleration of free fall (m/s²).
    pub gravity: Vec3<S>,
    /// By degree of freedom, as the next three are.
    pub armature: &'a [S],
    /// The velocity.
    pub qvel: &'a [S],
    /// All but the bias and the constraints'.
    pub forces: &'a [S],
    /// The last acceleration, for a guess.
    pub last: &'a [S],
    /// Gets the results.
    pub factored: &'a mut Factored<S>,
    /// Gets whether the mass matrix is regular.
    pub regular: &'a mut bool,
}

/// An instance for [`finish_accelerating`].
pub struct Finishing<'a, S> {
    /// As it was for [`accelerate_freely`].
    pub workspace: &'a Workspace<S>,
    /// Gets [`Factored::damped`], if it has implicit inertia.
    pub factored: &'a mut Factored<S>,
    /// Gets the acceleration.
    pub qacc: &'a mut [S],
}

/// Factors the mass matrices of instances of one model, and finds their whitened accelerations without constraints.
pub fn accelerate_freely<S: DynamicsScalar>(
    instances: &mut [Accelerating<S>],
    company: &mut Company,
    set: InstructionSet,
) {
    (S::kernels().aligned.accelerate_freely)(instances, company, set);
}

/// Finds the whole accelerations of the same instances, in the same order, once [`Factored::added`] is known.
pub fn finish_accelerating<S: DynamicsScalar>(
    instances: &mut [Finishing<S>],
    company: &mut Company,
    set: InstructionSet,
) {
    (S::kernels().aligned.finish_accelerating)(instances, company, set);
}

pub(super) fn begin<S: DynamicsScalar>(instances: &mut [Accelerating<S>], company: &mut Company, set: InstructionSet) {
    S::dispatch(set, Begin { instances, company });
}

pub(super) fn finish<S: DynamicsScalar>(instances: &mut [Finishing<S>], company: &mut Company, set: InstructionSet) {
    S::dispatch(set, Finish { instances, company });
}

/// As many instances as there are lanes.
struct Group<L> {
    poses: Vec<Transform<L>>,
    arms: Vec<Vec3<L>>,
    velocities: Vec<Motion<L>>,
    inertias: Vec<BodyInertia<L>>,
    armature: Vec<L>,
    qvel: Vec<L>,
    forces: Vec<L>,
    qacc: Vec<L>,
    factored: Factored<L>,
}

impl<L> Default for Group<L> {
    fn default() -> Self {
        Self {
            poses: Vec::new(),
            arms: Vec::new(),
            velocities: Vec::new(),
            inertias: Vec::new(),
            armature: Vec::new(),
            qvel: Vec::new(),
            forces: Vec::new(),
            qacc: Vec::new(),
            factored: Factored::default(),
        }
    }
}

impl<'a, S: Scalar> Accelerating<'a, S> {
    #[inline(always)]
    fn loads(&self) -> Loads<'a, S> {
        let &Self { workspace, inertias, gravity, armature, qvel, forces, last, .. } = self;
        Loads { velocities: &workspace.velocities, inertias, gravity, armature, qvel, forces, last }
    }
}

#[inline(always)]
fn begin_one<S: DynamicsScalar>(instance: &mut Accelerating<S>) {
    let (workspace, loads) = (instance.workspace, instance.loads());
    *instance.regular = instance.factored.begin(&workspace.model.0.tree, workspace.frames(), loads);
}

#[inline(always)]
fn finish_one<S: DynamicsScalar>(Finishing { workspace, factored, qacc }: &mut Finishing<S>) {
    factored.finish(&workspace.model.0.tree, workspace.frames(), qacc);
}

struct Begin<'a, 'b, S> {
    instances: &'a mut [Accelerating<'b, S>],
    company: &'a mut Company,
}

impl<S: DynamicsScalar> Kernel<S> for Begin<'_, '_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        if const { L::LANES > 1 } && self.instances.len() > 1 {
            let groups = self.company.accelerating.get::<Vec<Group<L>>>();
            groups.resize_with(groups.len().max(self.instances.len().div_ceil(L::LANES)), Group::default);
            for (instances, group) in self.instances.chunks_mut(L::LANES).zip(groups) {
                zero.vectorized(
                    #[inline(always)]
                    || group.begin(instances, zero),
                );
            }
            return;
        }
        for instance in self.instances {
            if const { L::LANES > 1 } && !instance.factored.implicit.is_empty() {
                let (workspace, loads) = (instance.workspace, instance.loads());
                let twins = (self.company.twins.get::<Vec<Articulated<L>>>(), zero);
                *instance.regular =
                    instance.factored.begin_as_twins(&workspace.model.0.tree, workspace.frames(), loads, twins);
            } else {
                on_scalars!(L, begin_one(instance));
            }
        }
    }
}

struct Finish<'a, 'b, S> {
    instances: &'a mut [Finishing<'b, S>],
    company: &'a mut Company,
}

impl<S: DynamicsScalar> Kernel<S> for Finish<'_, '_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        if const { L::LANES > 1 } && self.instances.len() > 1 {
            let groups = self.company.accelerating.get::<Vec<Group<L>>>();
            for (instances, group) in self.instances.chunks_mut(L::LANES).zip(groups) {
                zero.vectorized(
                    #[inline(always)]
                    || group.finish(instances, zero),
                );
            }
            return;
        }
        for instance in self.instances {
            on_scalars!(L, finish_one(instance));
        }
    }
}

impl<L: Lanes<Scalar: DynamicsScalar>> Group<L> {
    #[inline(always)]
    fn gather_bodies(&mut self, instances: &[Accelerating<L::Scalar>], zero: L) {
        let (tree, none) = (&instances[0].workspace.model.0.tree, Vec3::repeat(zero));
        let (count, rigid) = (tree.bodies.len(), RigidInertia::<L::Scalar>::default().broadcast(zero));
        lengthen(&mut self.poses, count, Transform::IDENTITY.broadcast(zero));
        lengthen(&mut self.arms, count, none);
        lengthen(&mut self.velocities, count, Motion::ZERO.broadcast(zero));
        lengthen(&mut self.inertias, count, BodyInertia { rigid, negligible_moment: zero, negligible_mass: zero });
        for (index, body) in tree.moving_bodies() {
            let most = gather!(zero, instances, |it| most_of(&it.workspace.poses[index].rotation));
            let (arm, spin, last, mass) = unpack(gather!(zero, instances, |it| {
                let Workspace { poses, arms, velocities, .. } = it.workspace;
                pack(arms[index], velocities[index].angular, poses[index].rotation.z.z, it.inertias[index].rigid.mass)
            }));
            (self.poses[index].rotation, self.arms[index]) = (rotation_from(most, last), arm);
            self.velocities[index].angular = spin;
            let [xx, yy, zz, xy, xz, yz, negligible_moment, negligible_mass] = gather!(zero, instances, |it| {
                let BodyInertia { rigid, negligible_moment, negligible_mass } = it.inertias[index];
                let Sym3 { xx, yy, zz, xy, xz, yz } = rigid.rotational;
                [xx, yy, zz, xy, xz, yz, negligible_moment, negligible_mass]
            });
            let mut moment = none;
            if body.has_links {
                moment = unpack(gather!(zero, instances, |it| {
                    let rigid = &it.inertias[index].rigid;
                    pack(rigid.moment, rigid.moment, rigid.mass, rigid.mass)
                }))
                .0;
            }
            let rigid = RigidInertia { mass, moment, rotational: Sym3 { xx, yy, zz, xy, xz, yz } };
            self.inertias[index] = BodyInertia { rigid, negligible_moment, negligible_mass };
        }
    }

    #[inline(always)]
    fn begin(&mut self, instances: &mut [Accelerating<L::Scalar>], zero: L) {
        let (tree, dofs) = (&instances[0].workspace.model.0.tree, instances[0].qvel.len());
        self.gather_bodies(instances, zero);
        gather_vector(&mut self.armature, instances, zero, |it| it.armature);
        gather_vector(&mut self.qvel, instances, zero, |it| it.qvel);
        gather_vector(&mut self.forces, instances, zero, |it| it.forces);
        gather_vector(&mut self.qacc, instances, zero, |it| it.last);
        self.factored.implicit.clear();
        if instances.iter().any(|instance| !instance.factored.implicit.is_empty()) {
            self.factored.implicit.resize(dofs, zero);
            fill_lanes(&mut self.factored.implicit, instances, |it| &it.factored.implicit);
        }
        let gravity = unpack(gather!(zero, instances, |it| pack(it.gravity, it.gravity, it.gravity.x, it.gravity.x))).0;

        let Self { poses, arms, velocities, inertias, armature, qvel, forces, qacc: last, factored } = self;
        let loads = Loads { velocities, inertias, gravity, armature, qvel, forces, last };
        let regular = L::select(factored.begin(tree, Frames { poses, arms }, loads), zero.one(), zero);

        for (lane, instance) in instances.iter_mut().enumerate() {
            instance.factored.fit_vectors(dofs, L::Scalar::ZERO);
            *instance.regular = regular.as_slice()[lane] > L::Scalar::ZERO;
            copy_lane(&factored.added, lane, &mut instance.factored.added);
        }
        for dof in 0..dofs {
            let Pivot { gain, scale } = factored.pivots[dof];
            scatter!(pack(gain.torque, gain.force, scale, factored.unconstrained[dof]), instances, |it, row| {
                let (torque, force, scale, free) = unpack(row);
                it.factored.pivots[dof] = Pivot { gain: Wrench { torque, force }, scale };
                it.factored.unconstrained[dof] = free;
            });
        }
    }

    #[inline(always)]
    fn finish(&mut self, instances: &mut [Finishing<L::Scalar>], zero: L) {
        let Self { poses, arms, qacc, factored, .. } = self;
        gather_vector(&mut factored.added, instances, zero, |it| &it.factored.added);
        factored.finish(&instances[0].workspace.model.0.tree, Frames { poses, arms }, qacc);
        for (lane, instance) in instances.iter_mut().enumerate() {
            copy_lane(qacc, lane, instance.qacc);
            if !instance.factored.implicit.is_empty() {
                copy_lane(&factored.damped, lane, &mut instance.factored.damped);
            }
        }
    }
}
