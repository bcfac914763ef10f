//! Finding, changing and removing items by name.

use std::collections::HashSet;

use crate::{Actuator, Body, BodyId, Collider, ItemKind, Joint, Scene, SceneError, Site};

/// The first item of this name. An empty name finds nothing.
fn find<'a, T>(kind: ItemKind, name: &str, mut items: impl Iterator<Item = (bool, T)> + 'a) -> Result<T, SceneError> {
    let found = items.find(|(matches, _)| *matches && !name.is_empty());
    found.map(|(_, item)| item).ok_or_else(|| SceneError::NotFound { kind, name: name.to_owned() })
}

pub(crate) fn position<'a>(
    kind: ItemKind,
    name: &str,
    names: impl Iterator<Item = &'a String>,
) -> Result<usize, SceneError> {
    find(kind, name, names.enumerate().map(|(index, other)| (other == name, index)))
}

/// Defines the two look-ups for one kind of item that bodies hold.
macro_rules! parts_by_name {
    ($($type:ident, $field:ident, $get:ident, $get_mut:ident;)*) => {$(
        #[doc = concat!("The ", stringify!($get), " of this name.")]
        pub fn $get(&self, name: &str) -> Result<&$type, SceneError> {
            let parts = self.live_nodes().flat_map(|(_, node)| &node.body.$field);
            find(ItemKind::$type, name, parts.map(|part| (part.name == name, part)))
        }

        #[doc = concat!("The ", stringify!($get), " of this name, to edit.")]
        pub fn $get_mut(&mut self, name: &str) -> Result<&mut $type, SceneError> {
            let parts = self.bodies_mut().flat_map(|body| &mut body.$field);
            find(ItemKind::$type, name, parts.map(|part| (part.name == name, part)))
        }
    )*};
}

/// A look-up by name takes time in proportion to the size of the scene.
impl Scene {
    /// The id of the body of this name.
    pub fn body_id(&self, name: &str) -> Result<BodyId, SceneError> {
        find(ItemKind::Body, name, self.live_nodes().map(|(id, node)| (node.body.name == name, id)))
    }

    /// The body of this name.
    pub fn body(&self, name: &str) -> Result<&Body, SceneError> {
        self.get(self.body_id(name)?)
    }

    /// The body of this name, to edit.
    pub fn body_mut(&mut self, name: &str) -> Result<&mut Body, SceneError> {
        self.get_mut(self.body_id(name)?)
    }

    parts_by_name! {
        Joint, joints, joint, joint_mut;
        Collider, colliders, collider, collider_mut;
        Site, sites, site, site_mut;
    }

    /// The index in `ctrl` of the actuator of this name.
    pub fn actuator_index(&self, name: &str) -> Result<usize, SceneError> {
        position(ItemKind::Actuator, name, self.actuators.iter().map(|actuator| &actuator.name))
    }

    /// The actuator of this name.
    pub fn actuator(&self, name: &str) -> Result<&Actuator, SceneError> {
        Ok(&self.actuators[self.actuator_index(name)?])
    }

    /// The actuator of this name, to edit.
    pub fn actuator_mut(&mut self, name: &str) -> Result<&mut Actuator, SceneError> {
        let index = self.actuator_index(name)?;
        Ok(&mut self.actuators[index])
    }

    /// Removes a body and those below it, with all that refers to them, such as actuators and constraints.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), SceneError> {
        self.get(id)?;
        let mut removed = Vec::new();
        for slot in id.0..self.nodes.len() {
            let parent = self.nodes[slot].as_ref().and_then(|node| node.parent);
            if slot == id.0 || parent.is_some_and(|parent| self.nodes[parent.0].is_none()) {
                removed.extend(self.nodes[slot].take().map(|node| node.body));
            }
        }
        for keyframe in &mut self.keyframes {
            keyframe.bodies.retain(|id, _| self.nodes[id.0].is_some());
        }
        self.constraints.retain(|it| it.bodies.iter().flatten().all(|id| self.nodes[id.0].is_some()));
        let bodies: HashSet<_> = removed.iter().map(|body| &body.name).collect();
        self.exclusions.retain(|exclusion| !exclusion.bodies.iter().any(|name| bodies.contains(name)));
        let colliders: HashSet<_> = removed.iter().flat_map(|body| &body.colliders).map(|part| &part.name).collect();
        self.pairs.retain(|pair| !pair.colliders.iter().any(|name| colliders.contains(name)));
        let joints: HashSet<_> = removed.iter().flat_map(|body| &body.joints).map(|part| part.name.as_str()).collect();
        self.remove_users_of_joints(|name| joints.contains(name));
        Ok(())
    }

    /// Removes a joint, which welds it at its reference, with the actuators and couplings that refer to it.
    pub fn remove_joint(&mut self, name: &str) -> Result<Joint, SceneError> {
        let places = self.live_nodes().flat_map(|(id, node)| {
            node.body.joints.iter().enumerate().map(move |(index, joint)| (joint.name == name, (id, index)))
        });
        let (id, index) = find(ItemKind::Joint, name, places)?;
        for states in self.keyframes.iter_mut().filter_map(|keyframe| keyframe.bodies.get_mut(&id)) {
            if index < states.len() {
                states.remove(index);
            }
        }
        self.remove_users_of_joints(|other| other == name);
        Ok(self.get_mut(id)?.joints.remove(index))
    }

    /// Removes a collider, with the pairs that refer to it.
    pub fn remove_collider(&mut self, name: &str) -> Result<Collider, SceneError> {
        let places = self.live_nodes().flat_map(|(id, node)| {
            node.body.colliders.iter().enumerate().map(move |(index, collider)| (collider.name == name, (id, index)))
        });
        let (id, index) = find(ItemKind::Collider, name, places)?;
        self.pairs.retain(|pair| pair.colliders.iter().all(|other| other != name));
        Ok(self.get_mut(id)?.colliders.remove(index))
    }

    /// Keeps only the actuators for which `keep` is true. The controls of the others leave each keyframe.
    pub fn retain_actuators(&mut self, keep: impl FnMut(&Actuator) -> bool) {
        let kept: Vec<bool> = self.actuators.iter().map(keep).collect();
        for keyframe in &mut self.keyframes {
            let mut kept = kept.iter();
            keyframe.ctrl.retain(|_| kept.next() == Some(&true));
        }
        let mut kept = kept.iter();
        self.actuators.retain(|_| kept.next() == Some(&true));
    }

    fn remove_users_of_joints(&mut self, is_removed: impl Fn(&str) -> bool) {
        self.retain_actuators(|actuator| !actuator.joint().is_some_and(&is_removed));
        self.couplings.retain(|it| !is_removed(&it.follower) && !it.leader.as_deref().is_some_and(&is_removed));
    }
}
