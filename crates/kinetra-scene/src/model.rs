//! From a scene to a model for kinematics and dynamics without a world.

use std::ops::Range;

use kinetra_dynamics::{
    DynamicsScalar, FrameDescription, JointDescription, LinkDescription, Model, ModelDescription, ModelError,
};

use crate::resolve::{Resolved, ResolvedJoint};
use crate::{BodyId, Scene, SceneError, Warning};

impl Scene {
    /// The model of the whole scene. It has the scene's coordinates; its links are the [`bodies`](Self::bodies), in
    /// their order, and its frames are the sites. Kinematic bodies are fixed in it.
    /// [`model_warnings`](Self::model_warnings) tells of inertia that it lacks.
    pub fn to_model<S: DynamicsScalar>(&self) -> Result<Model<S>, SceneError> {
        let resolved = Resolved::new(self)?;
        Ok(Model::new(&resolved.description(0..resolved.bodies.len()))?)
    }

    /// As [`to_model`](Self::to_model), for only the tree that `body` is in.
    pub fn tree_to_model<S: DynamicsScalar>(&self, body: BodyId) -> Result<Model<S>, SceneError> {
        let resolved = Resolved::new(self)?;
        let member = resolved.bodies.iter().find(|member| member.id == body).ok_or(SceneError::UnknownBody)?;
        Ok(resolved.tree_model(member.tree)?)
    }

    /// A warning for each inertia that a world applies and [`to_model`](Self::to_model) leaves out: a tendon's
    /// armature, which ties joints together as no tree can.
    pub fn model_warnings(&self) -> Vec<Warning> {
        let heavy = self.tendons.iter().enumerate().filter(|(_, tendon)| tendon.armature != 0.0);
        let warnings = heavy.map(|(index, tendon)| {
            let name = if tendon.name.is_empty() { index.to_string() } else { format!("{:?}", tendon.name) };
            Warning::new(format!("tendon {name}: its armature is not applied to dynamics outside a world"))
        });
        warnings.collect()
    }
}

impl Resolved<'_> {
    /// The model of the tree with this index. Its links, joints and coordinates count from the tree's first.
    pub fn tree_model<S: DynamicsScalar>(&self, tree: usize) -> Result<Model<S>, ModelError> {
        Model::new(&self.description(self.trees[tree].bodies.clone()))
    }

    /// The description of a range of bodies that is made of whole trees.
    pub fn description(&self, bodies: Range<usize>) -> ModelDescription {
        let mut description = ModelDescription::default();
        description.gravity = self.scene.options.gravity;
        for (index, body) in self.bodies[bodies.clone()].iter().enumerate() {
            let parent = body.parent.map(|parent| parent - bodies.start);
            let mut link =
                LinkDescription::new(&body.body.name, parent).with_pose(body.pose).with_mass(body.mass_properties);
            link.joints.extend(self.joints[body.joints.clone()].iter().map(joint_description));
            description.links.push(link);
            let frames = body.body.sites.iter().map(|site| FrameDescription::new(&site.name, Some(index), site.pose));
            description.frames.extend(frames);
        }
        description
    }
}

fn joint_description(&ResolvedJoint { joint, axis, .. }: &ResolvedJoint) -> JointDescription {
    let mut description = JointDescription::new(&joint.name, joint.kind);
    (description.axis, description.range) = (axis, joint.range);
    description.with_anchor(joint.anchor).with_reference(joint.reference).with_armature(joint.armature)
}
