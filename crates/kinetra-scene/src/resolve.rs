//! A checked view of a scene in which everything refers to everything else by index.

use std::collections::HashMap;
use std::ops::Range;

use kinetra_dynamics::JointKind;
use kinetra_math::{MassProperties, Pose, Quat, Vec3};

use crate::constraint::{self, Constraint, ConstraintCoordinates};
use crate::error::Item;
use crate::shared::Shared;
use crate::transmit::{ResolvedActuator, ResolvedTendon};
use crate::{Body, BodyId, Collider, ContactPair, ItemKind, Joint, Keyframe, Scene, SceneError, validate};

/// A valid scene. Making it takes time in proportion to the scene's size.
#[derive(Debug)]
pub struct Resolved<'a> {
    /// The source, for its name, options and warnings.
    pub scene: &'a Scene,
    /// Depth first, so each subtree is a range and parents come before their children.
    pub bodies: Vec<ResolvedBody<'a>>,
    /// In the order of the coordinates.
    pub joints: Vec<ResolvedJoint<'a>>,
    /// In the order of their bodies.
    pub colliders: Vec<ResolvedCollider<'a>>,
    /// One for each body without a parent.
    pub trees: Vec<Tree>,
    /// In the order of `ctrl`.
    pub actuators: Vec<ResolvedActuator<'a>>,
    /// In the scene's order.
    pub tendons: Vec<ResolvedTendon<'a>>,
    /// In the scene's order.
    pub couplings: Vec<ResolvedCoupling>,
    /// In the scene's order. Their indices are of tendons.
    pub tendon_couplings: Vec<ResolvedCoupling>,
    /// In the scene's order.
    pub constraints: Vec<ResolvedConstraint<'a>>,
    /// Indices of bodies, the lower first; sorted and without repeats.
    pub exclusions: Vec<[usize; 2]>,
    /// In the scene's order.
    pub pairs: Vec<ResolvedPair<'a>>,
    /// In the order of `sensordata`.
    pub sensors: Vec<crate::sensor::ResolvedSensor<'a>>,
    /// In the scene's order.
    pub deformables: Vec<crate::deformable::ResolvedDeformable<'a>>,
    /// In the scene's order.
    pub distances: Vec<crate::deformable::ResolvedDistance<'a>>,
    /// The state to start in. The lengths of its vectors are the scene's `nq`, `nv` and `nu`.
    pub initial: Keyframe,
}

/// A body and those below it. Its ranges index the arrays of [`Resolved`].
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each range is named for the array that it indexes")]
pub struct Tree {
    /// The first is the root.
    pub bodies: Range<usize>,
    pub joints: Range<usize>,
    pub colliders: Range<usize>,
    pub qpos: Range<usize>,
    pub qvel: Range<usize>,
}

/// A valid [`Body`].
#[derive(Clone, Debug)]
pub struct ResolvedBody<'a> {
    /// The source.
    pub body: &'a Body,
    /// Its id in the scene.
    pub id: BodyId,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The index of its tree.
    pub tree: usize,
    /// The index of the topmost body that it is welded to: itself if it has a joint or no parent.
    pub weld_root: usize,
    /// Whether a joint lies between it and the world.
    pub jointed: bool,
    /// Its pose in its parent, with a unit quaternion.
    pub pose: Pose<f64>,
    /// As given, or else the sum of its colliders'; in its own frame. It may be zero.
    pub mass_properties: MassProperties<f64>,
    /// Its own joints.
    pub joints: Range<usize>,
    /// Its own colliders.
    pub colliders: Range<usize>,
}

/// A valid [`Joint`].
#[derive(Clone, Debug)]
pub struct ResolvedJoint<'a> {
    /// The source.
    pub joint: &'a Joint,
    /// The index of the body that it moves.
    pub body: usize,
    /// Its axis, of unit length.
    pub axis: Vec3<f64>,
    /// Where its positions begin, in the whole scene.
    pub qpos_index: usize,
    /// Where its velocities begin, in the whole scene.
    pub qvel_index: usize,
}

/// A valid [`Collider`].
#[derive(Clone, Debug)]
pub struct ResolvedCollider<'a> {
    /// The source.
    pub collider: &'a Collider,
    /// The index of its body.
    pub body: usize,
    /// Its pose in its body, with a unit quaternion.
    pub pose: Pose<f64>,
}

/// A valid [`Coupling`](crate::Coupling). Its joints are hinges or slides, and may be in different trees.
#[derive(Clone, Debug)]
pub struct ResolvedCoupling {
    /// The index of the joint that follows.
    pub follower: usize,
    /// The index of the joint that leads.
    pub leader: Option<usize>,
    /// Of the polynomial between the two positions, each less its joint's reference; the constant first.
    pub coefficients: [f64; 5],
    /// How it yields.
    pub softness: crate::Softness,
}

/// A valid [`Constraint`].
#[derive(Clone, Debug)]
pub struct ResolvedConstraint<'a> {
    /// The source.
    pub constraint: &'a Constraint,
    /// The indices of its two bodies, which differ; `None` is the world.
    pub bodies: [Option<usize>; 2],
    /// Its frames, with unit quaternions.
    pub frames: [Pose<f64>; 2],
    /// What it holds, with a unit target orientation.
    pub coordinates: Shared<ConstraintCoordinates>,
}

/// A valid [`ContactPair`].
#[derive(Clone, Debug)]
pub struct ResolvedPair<'a> {
    /// The source.
    pub pair: &'a ContactPair,
    /// The indices of its colliders, which are on different bodies.
    pub colliders: [usize; 2],
}

/// The index of each named item of one kind.
pub(crate) struct Names<'a> {
    kind: ItemKind,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub fn new(kind: ItemKind, names: impl Iterator<Item = &'a String>) -> Result<Self, SceneError> {
        let mut indices = HashMap::new();
        for (index, name) in names.enumerate().filter(|(_, name)| !name.is_empty()) {
            if indices.insert(name.as_str(), index).is_some() {
                return Err(SceneError::DuplicateName { kind, name: name.clone() });
            }
        }
        Ok(Self { kind, indices })
    }

    pub fn find(&self, user: Item, name: &str) -> Result<usize, SceneError> {
        let missing = || user.error(format_args!("the scene has no {} named {name:?}; correct the name", self.kind));
        self.indices.get(name).copied().ok_or_else(missing)
    }
}

impl<'a> Resolved<'a> {
    /// Checks a scene and indexes it.
    pub fn new(scene: &'a Scene) -> Result<Self, SceneError> {
        validate::check_options(&scene.options)?;
        let mut resolved = Self {
            scene,
            bodies: Vec::with_capacity(scene.nodes.len()),
            joints: Vec::new(),
            colliders: Vec::new(),
            trees: Vec::new(),
            actuators: Vec::new(),
            tendons: Vec::new(),
            couplings: Vec::new(),
            tendon_couplings: Vec::new(),
            constraints: Vec::new(),
            exclusions: Vec::new(),
            pairs: Vec::new(),
            sensors: Vec::new(),
            deformables: Vec::new(),
            distances: Vec::new(),
            initial: Keyframe::default(),
        };
        let mut index_of_slot = vec![0; scene.nodes.len()];
        for (index, (id, node)) in scene.depth_first().into_iter().enumerate() {
            index_of_slot[id.0] = index;
            resolved.add_body(id, &node.body, node.parent.map(|parent| index_of_slot[parent.0]))?;
        }
        resolved.resolve_transmissions()?;
        resolved.resolve_constraints(&index_of_slot)?;
        resolved.resolve_contact_rules()?;
        resolved.resolve_deformables()?;
        resolved.resolve_distances(&index_of_slot)?;
        scene.keyframes.iter().enumerate().try_for_each(|(index, keyframe)| keyframe.check(scene, index))?;
        resolved.resolve_sensors()?;
        Ok(resolved)
    }

    /// Every keyframe, at full length.
    pub fn keyframes(&self) -> Vec<Keyframe> {
        self.scene.keyframes.iter().map(|keyframe| keyframe.assemble(self)).collect()
    }

    fn add_body(&mut self, id: BodyId, body: &'a Body, parent: Option<usize>) -> Result<(), SceneError> {
        let index = self.bodies.len();
        let item = Item::numbered(ItemKind::Body, &body.name, index);
        let (pose, mass_properties) = validate::body(item, body, parent.is_some())?;
        let (first_joint, first_collider) = (self.joints.len(), self.colliders.len());
        if parent.is_none() {
            let (nq, nv) = (self.initial.qpos.len(), self.initial.qvel.len());
            let (joints, colliders) = (first_joint..first_joint, first_collider..first_collider);
            self.trees.push(Tree { bodies: index..index, joints, colliders, qpos: nq..nq, qvel: nv..nv });
        }
        self.initial.kinematic_poses.extend(body.kinematic.then_some(pose));
        for joint in &body.joints {
            self.add_joint(joint, body, pose);
        }
        self.colliders.extend(body.colliders.iter().map(|collider| {
            let pose = collider.pose.normalized().unwrap_or_default();
            ResolvedCollider { collider, body: index, pose }
        }));

        let tree_index = self.trees.len() - 1;
        let tree = &mut self.trees[tree_index];
        (tree.bodies.end, tree.joints.end, tree.colliders.end) = (index + 1, self.joints.len(), self.colliders.len());
        (tree.qpos.end, tree.qvel.end) = (self.initial.qpos.len(), self.initial.qvel.len());
        let welded_to = parent.filter(|_| body.joints.is_empty()).map(|parent| &self.bodies[parent]);
        let jointed = welded_to.map_or(!body.joints.is_empty(), |parent| parent.jointed);
        if jointed {
            validate::movable(item, body)?;
        }
        self.bodies.push(ResolvedBody {
            body,
            id,
            parent,
            tree: tree_index,
            weld_root: welded_to.map_or(index, |parent| parent.weld_root),
            jointed,
            pose,
            mass_properties,
            joints: first_joint..self.joints.len(),
            colliders: first_collider..self.colliders.len(),
        });
        Ok(())
    }

    fn add_joint(&mut self, joint: &'a Joint, body: &Body, pose: Pose<f64>) {
        let Keyframe { qpos, qvel, .. } = &mut self.initial;
        let axis = joint.axis.normalized().unwrap_or(Vec3::Z);
        self.joints.push(ResolvedJoint {
            joint,
            body: self.bodies.len(),
            axis,
            qpos_index: qpos.len(),
            qvel_index: qvel.len(),
        });
        match joint.kind {
            JointKind::Free => {
                qpos.extend(pose.translation.to_array().into_iter().chain(pose.rotation.to_array()));
                qvel.extend(body.linear_velocity.to_array());
                qvel.extend((pose.rotation.inverse() * body.angular_velocity).to_array());
            }
            JointKind::Ball => {
                qpos.extend(Quat::<f64>::IDENTITY.to_array());
                qvel.extend([0.0; 3]);
            }
            _ => {
                qpos.push(joint.initial_position.unwrap_or(joint.reference));
                qvel.push(0.0);
            }
        }
    }

    fn resolve_constraints(&mut self, index_of_slot: &[usize]) -> Result<(), SceneError> {
        Names::new(ItemKind::Constraint, self.scene.constraints().map(|(_, constraint)| &constraint.name))?;
        for (index, (bodies, constraint)) in self.scene.constraints().enumerate() {
            let item = Item::numbered(ItemKind::Constraint, &constraint.name, index);
            let (frames, coordinates) = constraint::check(item, constraint)?;
            let bodies = bodies.map(|body| body.map(|id| index_of_slot[id.0]));
            self.constraints.push(ResolvedConstraint { constraint, bodies, frames, coordinates });
        }
        Ok(())
    }

    fn resolve_contact_rules(&mut self) -> Result<(), SceneError> {
        let Scene { exclusions, pairs, .. } = self.scene;
        let names = Names::new(ItemKind::Body, self.bodies.iter().map(|it| &it.body.name))?;
        for (index, exclusion) in exclusions.iter().enumerate() {
            let item = Item::numbered(ItemKind::Exclusion, "", index);
            let (first, second) = (names.find(item, &exclusion.bodies[0])?, names.find(item, &exclusion.bodies[1])?);
            // A body never collides with itself anyway.
            self.exclusions.extend((first != second).then_some([first.min(second), first.max(second)]));
        }
        self.exclusions.sort_unstable();
        self.exclusions.dedup();

        Names::new(ItemKind::ContactPair, pairs.iter().map(|pair| &pair.name))?;
        let names = Names::new(ItemKind::Collider, self.colliders.iter().map(|it| &it.collider.name))?;
        for (index, pair) in pairs.iter().enumerate() {
            let item = Item::numbered(ItemKind::ContactPair, &pair.name, index);
            validate::material(item, &pair.material)?;
            pair.second_friction.iter().flatten().try_for_each(|&it| item.not_negative("second friction", it))?;
            item.finite("solref for friction", pair.friction_solref.as_slice().as_flattened())?;
            let colliders = [names.find(item, &pair.colliders[0])?, names.find(item, &pair.colliders[1])?];
            let apart = self.colliders[colliders[0]].body != self.colliders[colliders[1]].body;
            item.require(apart, "both colliders are on one body; pair colliders of different bodies")?;
            self.pairs.push(ResolvedPair { pair, colliders });
        }
        Ok(())
    }
}
