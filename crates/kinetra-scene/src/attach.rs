//! Joining two scenes into one.

use kinetra_dynamics::JointKind;
use kinetra_math::{Pose, Quat, Vec3};

use crate::error::Item;
use crate::keyframe::{JointState, StoredKeyframe};
use crate::{BodyId, ItemKind, Scene, SceneError, Warning};

impl Scene {
    /// Copies another scene into this one, with its origin at `pose` and `prefix` before each of its names.
    ///
    /// Its coordinates and controls come after this scene's. Its keyframes are added, and leave the rest of the
    /// scene in its initial state; one that gets the name of a keyframe of this scene joins that one. This scene's
    /// options hold, with a warning if the other's differ. After an error, nothing has changed.
    pub fn attach(&mut self, other: &Scene, pose: Pose<f64>, prefix: &str) -> Result<(), SceneError> {
        self.join(other, None, pose, prefix)
    }

    /// As [`attach`](Self::attach), but the other scene's roots become children of the body named `link`, and `pose`
    /// is in that body's frame. None of those roots may be free or kinematic. What was joined to the other scene's
    /// world is joined to that body.
    pub fn attach_to(&mut self, link: &str, other: &Scene, pose: Pose<f64>, prefix: &str) -> Result<(), SceneError> {
        self.join(other, Some(self.body_id(link)?), pose, prefix)
    }

    fn join(&mut self, other: &Scene, link: Option<BodyId>, pose: Pose<f64>, prefix: &str) -> Result<(), SceneError> {
        let pose = Item::new(ItemKind::Body, &format!("{prefix}{}", other.name)).pose(pose)?;
        other.validate()?;
        let mut other = other.clone();
        other.add_prefix(prefix);
        other.move_roots(pose);
        if let Some(link) = link {
            self.carry_deformables(&mut other, &self.get(link)?.name)?;
        }
        let mut joined = self.clone();
        joined.warn_of_lost_settings(&other, link, prefix);
        joined.append(other, link);
        joined.validate()?;
        *self = joined;
        Ok(())
    }

    fn add_prefix(&mut self, prefix: &str) {
        let rename = |name: &mut String| {
            if !name.is_empty() {
                name.insert_str(0, prefix);
            }
        };
        for body in self.bodies_mut() {
            rename(&mut body.name);
            body.joints.iter_mut().for_each(|joint| rename(&mut joint.name));
            body.colliders.iter_mut().for_each(|collider| rename(&mut collider.name));
            body.visuals.iter_mut().for_each(|visual| rename(&mut visual.name));
            body.sites.iter_mut().for_each(|site| rename(&mut site.name));
        }
        for actuator in &mut self.actuators {
            rename(&mut actuator.name);
            actuator.transmission.names_mut().into_iter().for_each(rename);
        }
        self.tendons.iter_mut().flat_map(|tendon| tendon.names_mut()).for_each(rename);
        for coupling in self.couplings.iter_mut().chain(&mut self.tendon_couplings) {
            [&mut coupling.name, &mut coupling.follower].into_iter().chain(&mut coupling.leader).for_each(rename);
        }
        self.constraints_mut().for_each(|constraint| rename(&mut constraint.name));
        self.deformables.iter_mut().flat_map(crate::Deformable::names_mut).for_each(rename);
        self.compliant_distances_mut().for_each(|distance| rename(&mut distance.name));
        self.exclusions.iter_mut().flat_map(|exclusion| &mut exclusion.bodies).for_each(rename);
        for pair in &mut self.pairs {
            pair.colliders.iter_mut().chain([&mut pair.name]).for_each(rename);
        }
        self.sensors.iter_mut().flat_map(crate::Sensor::names_mut).for_each(rename);
        self.keyframes.iter_mut().for_each(|keyframe| rename(&mut keyframe.name));
    }

    fn move_roots(&mut self, new_from_old: Pose<f64>) {
        for root in self.nodes.iter_mut().flatten().filter(|node| node.parent.is_none()).map(|node| &mut node.body) {
            root.pose = new_from_old * root.pose;
            root.linear_velocity = new_from_old.rotation * root.linear_velocity;
            root.angular_velocity = new_from_old.rotation * root.angular_velocity;
        }
        self.constraints.iter_mut().for_each(|constraint| constraint.move_world_frame(new_from_old));
        self.deformables.iter_mut().for_each(|deformable| deformable.move_by(new_from_old));
        self.distances.iter_mut().for_each(|distance| distance.move_world_anchor(new_from_old));
        self.keyframes.iter_mut().for_each(|keyframe| keyframe.move_free_joints(new_from_old));
    }

    fn warn_of_lost_settings(&mut self, other: &Scene, link: Option<BodyId>, prefix: &str) {
        let (ours, theirs) = (&self.options, &other.options);
        let root = std::iter::successors(link, |&id| self.parent(id).ok().flatten()).last();
        let self_collision_differs = root.and_then(|id| self.get(id).ok()).is_some_and(|root| {
            other.live_nodes().any(|(_, node)| node.parent.is_none() && node.body.self_collision != root.self_collision)
        });
        let settings = [
            ("timestep", ours.timestep != theirs.timestep),
            ("gravity", ours.gravity != theirs.gravity),
            ("contacts", ours.contacts != theirs.contacts),
            ("parent_collision", ours.parent_collision != theirs.parent_collision),
            ("fluid", ours.fluid != theirs.fluid),
            ("self_collision", self_collision_differs),
        ];
        self.warnings.extend(settings.iter().filter(|(_, differs)| *differs).map(|(setting, _)| {
            Warning::new(format!("the `{setting}` of {:?}, attached as {prefix:?}, is not applied", other.name))
        }));
    }

    fn append(&mut self, other: Scene, link: Option<BodyId>) {
        let Scene {
            name: _,
            options: _,
            couplings,
            tendons,
            tendon_couplings,
            exclusions,
            pairs,
            sensors,
            warnings,
            nodes,
            actuators,
            constraints,
            deformables,
            distances,
            keyframes,
        } = other;
        let first_slot = self.nodes.len();
        let renumber = |id: BodyId| BodyId(first_slot + id.0);
        for mut node in nodes.into_inner() {
            if let Some(node) = &mut node {
                node.parent = node.parent.map(renumber).or(link);
            }
            self.nodes.push(node);
        }
        for StoredKeyframe { name, time, bodies, poses, ctrl, act } in keyframes {
            let namesake = self.keyframes.iter().position(|ours| !name.is_empty() && ours.name == name);
            let index = namesake.unwrap_or_else(|| {
                self.keyframes.push(StoredKeyframe { name, time, ..Default::default() });
                self.keyframes.len() - 1
            });
            let joined = &mut self.keyframes[index];
            joined.bodies.extend(bodies.into_iter().map(|(id, states)| (renumber(id), states)));
            joined.ctrl.resize(self.actuators.len(), None);
            joined.ctrl.extend(ctrl);
            joined.act.resize(self.actuators.len(), 0.0);
            joined.act.extend(act);
            joined.poses.extend(poses.into_iter().map(|(id, pose)| (renumber(id), pose)));
        }
        for mut constraint in constraints.into_inner() {
            constraint.bodies = constraint.bodies.map(|body| body.map(renumber).or(link));
            self.constraints.push(constraint);
        }
        for mut distance in distances {
            distance.bodies = distance.bodies.map(|body| body.map(renumber).or(link));
            self.distances.push(distance);
        }
        self.deformables.extend(deformables);
        self.actuators.extend(actuators);
        self.couplings.extend(couplings);
        self.tendons.extend(tendons);
        self.tendon_couplings.extend(tendon_couplings);
        self.exclusions.extend(exclusions);
        self.pairs.extend(pairs);
        self.sensors.extend(sensors);
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}

impl StoredKeyframe {
    /// A free joint's coordinates and a kinematic body's pose are in the world's frame, so they change when the scene is moved.
    pub(crate) fn move_free_joints(&mut self, new_from_old: Pose<f64>) {
        self.poses.values_mut().for_each(|pose| *pose = new_from_old * *pose);
        let free = self.bodies.values_mut().flatten().filter(|state| state.kind == JointKind::Free);
        for JointState { qpos, qvel, .. } in free {
            if let [x, y, z, w, i, j, k] = qpos[..] {
                let pose = new_from_old * Pose::new(Vec3::new(x, y, z), Quat::new(w, i, j, k));
                *qpos = [&pose.translation.to_array()[..], &pose.rotation.to_array()].concat();
            }
            if let Some(linear) = qvel.first_chunk_mut() {
                *linear = (new_from_old.rotation * Vec3::from(*linear)).to_array();
            }
        }
    }
}
