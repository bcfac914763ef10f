//! Moving instances on: their positions, and the poses and velocities that follow.

use kinetra_math::{InstructionSet, Kernel, Lanes, MassProperties, Motion, Pose, Quat, Real, Transform, Vec3};

use super::passes::lengthen;
use super::transpose::{copy_lane, gather, gather_vector, most_of, pack, rotation_from, scatter, unpack};
use super::{Company, on_scalars};
use crate::algorithms::placement::Placements;
use crate::algorithms::{coordinates, poses};
use crate::internal::{Workspace, is_same_model};
use crate::{DynamicsScalar, Model};

/// An instance for [`advance`].
pub struct Advancing<'a, S> {
    /// Gets the new positions and velocities.
    pub workspace: &'a mut Workspace<S>,
    /// The position, which moves by the displacement.
    pub qpos: &'a mut [S],
    /// By degree of freedom.
    pub displacement: &'a [S],
    /// The new velocity.
    pub qvel: &'a [S],
    /// By link. Only the centres count.
    pub masses: &'a [MassProperties<S>],
    /// Gets each link's pose, and the velocity of its centre of mass in the world's axes.
    pub links: &'a mut [(Pose<S>, Motion<S>)],
}

/// Moves instances of one model, and brings their workspaces and their links up to date.
pub fn advance<S: DynamicsScalar>(instances: &mut [Advancing<S>], company: &mut Company, set: InstructionSet) {
    (S::kernels().aligned.advance)(instances, company, set);
}

pub(super) fn run<S: DynamicsScalar>(instances: &mut [Advancing<S>], company: &mut Company, set: InstructionSet) {
    S::dispatch(set, Advance { instances, company, set });
}

#[inline(always)]
fn advance_one<S: DynamicsScalar>(instance: &mut Advancing<S>, set: InstructionSet) {
    let Advancing { workspace, qpos, displacement, qvel, masses, links } = instance;
    coordinates::integrate(&workspace.model.0.tree, qpos, displacement, S::ONE);
    workspace.update_placements(qpos, set);
    let Workspace { model, placements, poses, arms, velocities, .. } = workspace;
    let tree = &model.0.tree;
    poses::find_poses(tree, placements, poses, arms);
    poses::find_velocities(tree, (poses, arms), qvel, velocities);
    for ((mount, mass), link) in tree.links.iter().zip(*masses).zip(links.iter_mut()) {
        *link = poses::link_state(mount, &poses[mount.body], velocities[mount.body], mass.center);
    }
}

struct Advance<'a, 'b, S> {
    instances: &'a mut [Advancing<'b, S>],
    company: &'a mut Company,
    set: InstructionSet,
}

impl<S: DynamicsScalar> Kernel<S> for Advance<'_, '_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        if const { L::LANES > 1 } && self.instances.len() > 1 {
            let (model, group) = (&self.instances[0].workspace.model, self.company.advancing.get::<Option<Group<L>>>());
            group.take_if(|group| !is_same_model(&group.model, model));
            let group = group.get_or_insert_with(|| Group::new(model, zero));
            for instances in self.instances.chunks_mut(L::LANES) {
                zero.vectorized(
                    #[inline(always)]
                    || group.advance(instances, zero),
                );
            }
            return;
        }
        for instance in self.instances {
            on_scalars!(L, advance_one(instance, self.set));
        }
    }
}

/// As many instances as there are lanes.
struct Group<L: Real> {
    model: Model<L::Scalar>,
    qpos: Vec<L>,
    displacement: Vec<L>,
    qvel: Vec<L>,
    placements: Placements<L>,
    poses: Vec<Transform<L>>,
    arms: Vec<Vec3<L>>,
    velocities: Vec<Motion<L>>,
}

impl<L: Lanes<Scalar: DynamicsScalar>> Group<L> {
    #[cold]
    fn new(model: &Model<L::Scalar>, zero: L) -> Self {
        let (tree, empty) = (&model.0.tree, Vec::new);
        let mut group = Self {
            model: model.clone(),
            qpos: empty(),
            displacement: empty(),
            qvel: empty(),
            placements: Placements::new(tree, zero),
            poses: Vec::new(),
            arms: Vec::new(),
            velocities: Vec::new(),
        };
        lengthen(&mut group.poses, tree.bodies.len(), Transform::IDENTITY.broadcast(zero));
        lengthen(&mut group.arms, tree.bodies.len(), Vec3::repeat(zero));
        lengthen(&mut group.velocities, tree.bodies.len(), Motion::ZERO.broadcast(zero));
        group
    }

    #[inline(always)]
    fn advance(&mut self, instances: &mut [Advancing<L::Scalar>], zero: L) {
        let Self { model, qpos, displacement, qvel, placements, poses, arms, velocities } = self;
        let tree = &model.0.tree;
        gather_vector(qpos, instances, zero, |it| it.qpos);
        gather_vector(displacement, instances, zero, |it| it.displacement);
        gather_vector(qvel, instances, zero, |it| it.qvel);
        coordinates::integrate(tree, qpos, displacement, zero.one());
        placements.update_lanes(tree, qpos, zero);
        poses::find_poses(tree, placements, poses, arms);
        poses::find_velocities(tree, (poses, arms), qvel, velocities);

        for (lane, instance) in instances.iter_mut().enumerate() {
            copy_lane(qpos, lane, instance.qpos);
            instance.workspace.placements.copy_lane(placements, tree, lane);
        }
        for (index, _) in tree.moving_bodies() {
            let (Transform { rotation, translation }, velocity) = (poses[index], velocities[index]);
            scatter!(most_of(&rotation), instances, |it, row| {
                it.workspace.poses[index].rotation = rotation_from(row, row[0]);
            });
            scatter!(pack(translation, arms[index], rotation.z.z, zero), instances, |it, row| {
                let Workspace { poses, arms, .. } = &mut *it.workspace;
                let pose = &mut poses[index];
                (pose.translation, arms[index], pose.rotation.z.z, _) = unpack(row);
            });
            scatter!(pack(velocity.angular, velocity.linear, zero, zero), instances, |it, row| {
                let (angular, linear, ..) = unpack(row);
                it.workspace.velocities[index] = Motion { angular, linear };
            });
        }
        for (link, mount) in tree.links.iter().enumerate() {
            let (center, ..) = unpack(gather!(zero, instances, |it| {
                let mass = &it.masses[link];
                pack(mass.center, mass.center, mass.mass, mass.mass)
            }));
            let (Pose { translation, rotation }, Motion { angular, linear }) =
                poses::link_state(mount, &poses[mount.body], velocities[mount.body], center);
            scatter!(pack(translation, rotation.vector(), rotation.w, zero), instances, |it, row| {
                let (translation, Vec3 { x, y, z }, w, _) = unpack(row);
                it.links[link].0 = Pose { translation, rotation: Quat::new(w, x, y, z) };
            });
            scatter!(pack(angular, linear, zero, zero), instances, |it, row| {
                let (angular, linear, ..) = unpack(row);
                it.links[link].1 = Motion { angular, linear };
            });
        }
    }
}
