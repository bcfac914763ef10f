//! Where entities are in Bevy's hierarchy.
//!
//! `GlobalTransform` is a frame late, and its bits depend on the platform. So `Transform`s are multiplied here.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use kinetra::math::{Pose, Vec3};

use crate::{PhysicsBody, PhysicsCharacter, RobotLink, ToPhysics};

/// Ends the walk up a hierarchy that has a cycle.
const MOST_ANCESTORS: usize = 4096;

/// A pose as numbers that can be sorted, and that equal themselves even if it is not finite.
pub(crate) fn bits(Pose { translation: at, rotation }: Pose<f64>) -> [u64; 7] {
    [at.x, at.y, at.z, rotation.w, rotation.x, rotation.y, rotation.z].map(f64::to_bits)
}

/// A `Transform`, in `f64`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub pose: Pose<f64>,
    scale: [f64; 3],
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        bits(self.pose) == bits(other.pose) && self.scale.map(f64::to_bits) == other.scale.map(f64::to_bits)
    }
}

impl Frame {
    pub const IDENTITY: Self = Self { pose: Pose::IDENTITY, scale: [1.0; 3] };

    pub fn of(transform: Transform) -> Self {
        let pose: Pose<f64> = ToPhysics::<f64>::to_physics(transform);
        Self { pose: pose.normalized().unwrap_or(pose), scale: transform.scale.to_array().map(f64::from) }
    }

    /// A child's frame, from its place in this one.
    pub fn then(self, child: Self) -> Self {
        let (at, [x, y, z]) = (child.pose.translation, self.scale);
        let pose = self.pose * Pose::new(Vec3::new(at.x * x, at.y * y, at.z * z), child.pose.rotation);
        Self { pose, scale: [0, 1, 2].map(|axis| self.scale[axis] * child.scale[axis]) }
    }

    /// The place in this frame of a child that is at `pose`.
    pub fn localize(self, pose: Pose<f64>) -> Pose<f64> {
        let (Pose { translation: at, rotation }, [x, y, z]) = (self.pose.inverse_mul(pose), self.scale);
        Pose::new(Vec3::new(at.x / x, at.y / y, at.z / z), rotation)
    }
}

/// What an entity's ancestors make of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// The nearest body, character or link: the entity or an ancestor.
    pub host: Option<Entity>,
    /// The entity's frame in that of its host. On a character, which does not turn with its entity, in the world's axes.
    pub offset: Pose<f64>,
    /// How many of its ancestors a step may move.
    pub moving_ancestors: usize,
    pub disabled: bool,
}

impl Site {
    pub const ALONE: Self = Self { host: None, offset: Pose::IDENTITY, moving_ancestors: 0, disabled: false };
}

type Roles = (Has<PhysicsBody>, Has<PhysicsCharacter>, Option<&'static RobotLink>, Has<Disabled>);

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    pub transforms: Query<'w, 's, &'static mut Transform, Allow<Disabled>>,
    pub children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    roles: Query<'w, 's, Roles>,
}

impl Hierarchy<'_, '_> {
    fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let parent = |child: &Entity| self.parents.get(*child).ok().map(ChildOf::parent);
        std::iter::successors(parent(&entity), parent).take(MOST_ANCESTORS)
    }

    fn local(&self, entity: Entity) -> Frame {
        self.transforms.get(entity).map_or(Frame::IDENTITY, |transform| Frame::of(*transform))
    }

    /// The frame that an entity's `Transform` is in.
    pub fn frame_above(&self, entity: Entity) -> Frame {
        let frames = self.ancestors(entity).map(|ancestor| self.local(ancestor));
        frames.reduce(|below, above| above.then(below)).unwrap_or(Frame::IDENTITY)
    }

    fn is_host(&self, entity: Entity) -> bool {
        let hosts = |(body, character, link, _): (bool, bool, Option<&RobotLink>, bool)| {
            body || character || link.is_some_and(|link| !link.carried)
        };
        self.roles.get(entity).is_ok_and(hosts)
    }

    pub fn site(&self, entity: Entity) -> Site {
        let lineage = || std::iter::once(entity).chain(self.ancestors(entity));
        let host = lineage().find(|&it| self.is_host(it));
        let offset = host.map_or(Pose::IDENTITY, |host| {
            let is_character = self.roles.get(host).is_ok_and(|roles| roles.1);
            if host == entity && !is_character {
                return Pose::IDENTITY;
            }
            let below = lineage().take_while(|&it| it != host).map(|it| self.local(it));
            let below = below.fold(Frame::IDENTITY, |below, above| above.then(below));
            let Frame { pose, scale } = self.frame_above(host).then(self.local(host));
            let pose = if is_character { Pose::from_rotation(pose.rotation) } else { Pose::IDENTITY };
            Frame { pose, scale }.then(below).pose
        });
        Site {
            host,
            offset,
            moving_ancestors: self.ancestors(entity).filter(|&it| self.is_host(it)).count(),
            disabled: self.roles.get(entity).is_ok_and(|roles| roles.3),
        }
    }
}
