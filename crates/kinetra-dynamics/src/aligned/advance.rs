//! Moving instances on: their positions, and the poses and velocities that follow.

use std::ops::Range;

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

/// Writes each lane of a link's pose and velocity to the `$place` in one of `$targets`.
macro_rules! scatter_links {
    ($state:expr, $targets:expr, |$target:ident| $place:expr) => {{
        let (Pose { translation, rotation }, Motion { angular, linear }) = $state;
        scatter!(pack(translation, rotation.vector(), rotation.w, rotation.w), $targets, |$target, row| {
            let (translation, Vec3 { x, y, z }, w, _) = unpack(row);
            $place.0 = Pose { translation, rotation: Quat::new(w, x, y, z) };
        });
        scatter!(pack(angular, linear, linear.z, linear.z), $targets, |$target, row| {
            let (angular, linear, ..) = unpack(row);
            $place.1 = Motion { angular, linear };
        });
    }};
}

#[inline(always)]
fn advance_one<S: DynamicsScalar>(instance: &mut Advancing<S>, set: InstructionSet) {
    let Advancing { workspace, qpos, displacement, qvel, .. } = instance;
    coordinates::integrate(&workspace.model.0.tree, qpos, displacement, S::ONE);
    workspace.update_placements(qpos, set);
    let Workspace { model, placements, poses, arms, velocities, .. } = workspace;
    let tree = &model.0.tree;
    poses::find_poses(tree, placements, poses, arms);
    poses::find_velocities(tree, (poses, arms), qvel, velocities);
}

/// Finds the states of some of one instance's links, with another link in each lane.
#[inline(always)]
fn place_links<L: Lanes<Scalar: DynamicsScalar>>(instance: &mut Advancing<L::Scalar>, which: Range<usize>, zero: L) {
    let Advancing { workspace, masses, links, .. } = instance;
    let (mounts, poses) = (&workspace.model.0.tree.links[which.clone()], &workspace.poses[..]);
    let (velocities, masses, links) = (&workspace.velocities[..poses.len()], &masses[which.clone()], &mut links[which]);
    for ((mounts, masses), links) in
        mounts.chunks(L::LANES).zip(masses.chunks(L::LANES)).zip(links.chunks_mut(L::LANES))
    {
        let most = gather!(zero, mounts, |it| most_of(&poses[it.body].rotation));
        let (translation, offset, last, _) = unpack(gather!(zero, mounts, |it| {
            let Transform { rotation, translation } = poses[it.body];
            pack(translation, it.body_from_link.translation, rotation.z.z, rotation.z.z)
        }));
        let (angular, linear, w, x) = unpack(gather!(zero, mounts, |it| {
            pack(velocities[it.body].angular, velocities[it.body].linear, it.turn.w, it.turn.x)
        }));
        let (mut center, mut y, mut z) = (Vec3::repeat(zero), zero, zero);
        for lane in 0..L::LANES {
            let own = lane.min(mounts.len() - 1);
            let (from, turn) = (masses[own].center, mounts[own].turn);
            (y.as_mut_slice()[lane], z.as_mut_slice()[lane]) = (turn.y, turn.z);
            center.x.as_mut_slice()[lane] = from.x;
            (center.y.as_mut_slice()[lane], center.z.as_mut_slice()[lane]) = (from.y, from.z);
        }
        let (mount, body) = (
            Pose { translation: offset, rotation: Quat::new(w, x, y, z) },
            Transform { rotation: rotation_from(most, last), translation },
        );
        scatter_links!(poses::mounted_state(mount, &body, Motion { angular, linear }, center), links, |it| *it);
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
            // One or two links are quicker without lanes.
            let count = instance.masses.len();
            let in_lanes = if L::LANES > 2 && count % L::LANES <= 2 { count - count % L::LANES } else { count };
            place_links(instance, 0..in_lanes, zero);
            if const { L::LANES > 2 } {
                place_links(instance, in_lanes..count, S::ZERO);
            }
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
            let state = poses::link_state(mount, &poses[mount.body], velocities[mount.body], center);
            scatter_links!(state, instances, |it| it.links[link]);
        }
    }
}
