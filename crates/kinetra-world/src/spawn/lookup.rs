//! From a scene's own indices to what stands for them in the world. What has been removed gives `None`.

use super::{Home, SpawnRef};
use crate::Number;
use crate::error::Checked;
use crate::state::State;
use crate::store::NONE;
use crate::tree::{ActuatorReading, JointData, TendonData, Tree};

impl<S: Number> State<S> {
    pub fn spawn_ref(&self, index: u32) -> SpawnRef<'_, S> {
        SpawnRef { state: self, index }
    }

    /// A body's name in its scene, which is empty if it has none.
    pub fn body_name(&self, body: u32) -> &str {
        let (spawn, handle) = (self.bodies[body].spawn, self.body_handle(body));
        let links = if spawn == NONE { &[][..] } else { &self.spawns[spawn].layout.links };
        links.iter().find(|link| link.body == handle).map_or("", |link| &link.name)
    }
}

impl<'a, S: Number> SpawnRef<'a, S> {
    #[inline]
    pub(crate) fn body_index(self, link: usize) -> Option<u32> {
        self.state.bodies.find(self.layout().links[link].body.0)
    }

    pub(crate) fn collider_index(self, collider: usize) -> Option<u32> {
        self.state.colliders.find(self.layout().colliders[collider].1.0)
    }

    /// Which of the scene's bodies a body of the world is.
    #[inline]
    pub(crate) fn link_of(self, body: u32) -> Option<usize> {
        let links = &self.layout().links_by_body;
        // A scene's bodies are mostly in consecutive slots.
        let guess = links.get(body.wrapping_sub(links.first()?.0) as usize).filter(|it| it.0 == body);
        let &(_, link) = guess.or_else(|| links.get(links.partition_point(|&(other, _)| other < body)))?;
        (self.body_index(link) == Some(body)).then_some(link)
    }

    pub(crate) fn tree_indices(self) -> &'a [u32] {
        &self.layout().trees
    }

    /// `None` for the free joint of a rigid body.
    #[inline]
    pub(crate) fn tree_joint(self, joint: usize) -> Option<(&'a Tree<S>, &'a JointData<S>)> {
        let Home::Tree { tree, joint } = self.layout().joints[joint].home else { return None };
        Some((&self.state.trees[tree], &self.state.trees[tree].joints[joint]))
    }

    /// The articulation and the link that the joint of this name moves.
    pub(crate) fn link_of_joint(self, name: &str) -> Checked<Option<(u32, usize)>> {
        let Home::Tree { tree, joint } = self.joint(name)?.home else { return Ok(None) };
        Ok(Some((tree, self.state.trees[tree].model.joints()[joint].link())))
    }

    /// `None` if no force acts along it.
    pub(crate) fn tree_tendon(self, tendon: usize) -> Option<(&'a Tree<S>, &'a TendonData<S>)> {
        let (tree, own) = self.layout().tendons[tendon].home?;
        Some((&self.state.trees[tree], &self.state.trees[tree].tendons[own]))
    }

    /// As its articulation's smooth forces were last evaluated.
    pub(crate) fn actuator_reading(self, actuator: usize) -> ActuatorReading<S> {
        let loose = || self.state.loose_place(self.index, actuator).map(|place| &self.state.loose[place]);
        match self.layout().actuators[actuator].1 {
            Some((tree, own)) => self.state.trees[tree].smooth.actuators[own],
            None => loose().map(|it| it.reading(self.state.clock.dt)).unwrap_or_default(),
        }
    }
}
