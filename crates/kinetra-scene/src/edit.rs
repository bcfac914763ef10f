//! Finding, changing and removing items by name.

use std::collections::HashSet;

use crate::{
    Actuator, Body, BodyId, Collider, Coupling, ItemKind, Joint, Scene, SceneError, Site, Tendon, TendonPath,
    Transmission, Waypoint,
};

/// The first item of this name. An empty name finds nothing.
fn find<'a, T>(kind: ItemKind, name: &str, mut items: impl Iterator<Item = (bool, T)> + 'a) -> Result<T, SceneError> {
    let found = items.find(|(matches, _)| *matches && !name.is_empty());
    found.map(|(_, item)| item).ok_or_else(|| SceneError::UnknownName { kind, name: name.to_owned() })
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

    /// The tendon of this name.
    pub fn tendon(&self, name: &str) -> Result<&Tendon, SceneError> {
        Ok(&self.tendons[self.tendon_index(name)?])
    }

    /// The tendon of this name, to edit.
    pub fn tendon_mut(&mut self, name: &str) -> Result<&mut Tendon, SceneError> {
        let index = self.tendon_index(name)?;
        Ok(&mut self.tendons[index])
    }

    fn tendon_index(&self, name: &str) -> Result<usize, SceneError> {
        position(ItemKind::Tendon, name, self.tendons.iter().map(|tendon| &tendon.name))
    }

    /// Removes a tendon, with the actuators and couplings that refer to it.
    pub fn remove_tendon(&mut self, name: &str) -> Result<Tendon, SceneError> {
        let tendon = self.tendons.remove(self.tendon_index(name)?);
        self.remove_users(&HashSet::from([(ItemKind::Tendon, name)]));
        Ok(tendon)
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
            keyframe.poses.retain(|id, _| self.nodes[id.0].is_some());
        }
        self.constraints.retain(|it| it.bodies.iter().flatten().all(|id| self.nodes[id.0].is_some()));
        let bodies: HashSet<_> = removed.iter().map(|body| &body.name).collect();
        self.distances.retain(|it| it.bodies.iter().flatten().all(|id| self.nodes[id.0].is_some()));
        for deformable in &mut self.deformables {
            deformable.pins.retain(|pin| !pin.body.as_ref().is_some_and(|name| bodies.contains(name)));
        }
        self.exclusions.retain(|exclusion| !exclusion.bodies.iter().any(|name| bodies.contains(name)));
        let colliders: HashSet<_> = removed.iter().flat_map(|body| &body.colliders).map(|part| &part.name).collect();
        self.pairs.retain(|pair| !pair.colliders.iter().any(|name| colliders.contains(name)));
        let mut names = HashSet::new();
        for body in &removed {
            names.insert((ItemKind::Body, body.name.as_str()));
            names.extend(body.joints.iter().map(|part| (ItemKind::Joint, part.name.as_str())));
            names.extend(body.sites.iter().map(|part| (ItemKind::Site, part.name.as_str())));
            names.extend(body.colliders.iter().map(|part| (ItemKind::Collider, part.name.as_str())));
            names.extend(body.visuals.iter().map(|part| (ItemKind::Collider, part.name.as_str())));
        }
        self.remove_users(&names);
        Ok(())
    }

    /// Removes a joint, which welds it at its reference, with the actuators, tendons and couplings that refer to it.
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
        self.remove_users(&HashSet::from([(ItemKind::Joint, name)]));
        Ok(self.get_mut(id)?.joints.remove(index))
    }

    /// Removes a collider, with the pairs and tendons that refer to it.
    pub fn remove_collider(&mut self, name: &str) -> Result<Collider, SceneError> {
        let places = self.live_nodes().flat_map(|(id, node)| {
            node.body.colliders.iter().enumerate().map(move |(index, collider)| (collider.name == name, (id, index)))
        });
        let (id, index) = find(ItemKind::Collider, name, places)?;
        self.pairs.retain(|pair| pair.colliders.iter().all(|other| other != name));
        self.remove_users(&HashSet::from([(ItemKind::Collider, name)]));
        Ok(self.get_mut(id)?.colliders.remove(index))
    }

    /// Keeps only the actuators for which `keep` is true. The controls of the others leave each keyframe.
    pub fn retain_actuators(&mut self, keep: impl FnMut(&Actuator) -> bool) {
        let kept: Vec<bool> = self.actuators.iter().map(keep).collect();
        self.remove_sensors_of_actuators(&kept);
        for keyframe in &mut self.keyframes {
            retain_marked(&mut keyframe.ctrl, &kept);
            retain_marked(&mut keyframe.act, &kept);
        }
        retain_marked(&mut self.actuators, &kept);
    }

    /// Removes the tendons, actuators, couplings and sensors that refer to these names. An obstacle counts as a collider.
    fn remove_users(&mut self, removed: &HashSet<(ItemKind, &str)>) {
        let gone = |kind, name: &String| removed.contains(&(kind, name.as_str()));
        let (site, joint) = (|name: &String| gone(ItemKind::Site, name), |name: &String| gone(ItemKind::Joint, name));
        let is_cut = |tendon: &mut Tendon| match &tendon.path {
            TendonPath::Fixed(joints) => joints.iter().any(|(name, _)| joint(name)),
            TendonPath::Spatial(waypoints) => waypoints.iter().any(|waypoint| match waypoint {
                Waypoint::Site(name) => site(name),
                Waypoint::Wrap { shape, side } => gone(ItemKind::Collider, shape) || side.as_ref().is_some_and(site),
                Waypoint::Pulley(_) => false,
            }),
        };
        let cut: HashSet<_> = self.tendons.extract_if(.., is_cut).map(|tendon| tendon.name).collect();
        let tendon = |name: &String| cut.contains(name) || gone(ItemKind::Tendon, name);
        self.retain_actuators(|actuator| !match &actuator.transmission {
            Transmission::Joint(name) | Transmission::JointInParent(name) => joint(name),
            Transmission::Tendon(name) => tendon(name),
            Transmission::Site(name) => site(name),
            Transmission::SiteFrom { site: first, reference: second }
            | Transmission::SliderCrank { crank: first, slider: second, .. } => site(first) || site(second),
            Transmission::Adhesion(name) => gone(ItemKind::Body, name),
            Transmission::Idle => false,
        });
        self.couplings.retain(|it| !coupled(it).any(joint));
        self.tendon_couplings.retain(|it| !coupled(it).any(tendon));
        self.remove_sensors_of(|kind, name| if kind == ItemKind::Tendon { tendon(name) } else { gone(kind, name) });
    }
}

fn coupled(coupling: &Coupling) -> impl Iterator<Item = &String> {
    [&coupling.follower].into_iter().chain(&coupling.leader)
}

fn retain_marked<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}
