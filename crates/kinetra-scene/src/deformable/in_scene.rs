//! A scene's deformables.

use kinetra_math::Pose;

use super::Deformable;
use super::prepare::{Prepared, prepare};
use crate::error::Item;
use crate::resolve::{Names, Resolved};
use crate::{ItemKind, Scene, SceneError};

/// A valid [`Deformable`].
#[derive(Clone, Debug)]
pub struct ResolvedDeformable<'a> {
    /// The source.
    pub deformable: &'a Deformable,
    /// Its mesh, as a solver needs it.
    pub prepared: Prepared,
    /// The index of the body of each of the prepared pins; `None` is the world.
    pub pin_bodies: Vec<Option<usize>>,
}

impl ResolvedDeformable<'_> {
    /// The least z of its skin.
    pub(crate) fn lowest_point(&self) -> f64 {
        let lowest = self.prepared.positions.iter().map(|position| position.z).fold(f64::INFINITY, f64::min);
        self.prepared.origin.z + lowest - self.deformable.radius
    }
}

impl Scene {
    /// Checks and adds a deformable, and returns its index. Repairs to its mesh join the [`warnings`](Self::warnings).
    /// The bodies that it is pinned to may be added later.
    pub fn add_deformable(&mut self, deformable: Deformable) -> Result<usize, SceneError> {
        let index = self.deformables.len();
        let prepared = prepare(Item::numbered(ItemKind::Deformable, &deformable.name, index), &deformable)?;
        self.warnings.extend(prepared.warnings);
        self.deformables.push(deformable);
        Ok(index)
    }

    /// The deformables, in the order in which they were added.
    pub fn deformables(&self) -> &[Deformable] {
        &self.deformables
    }

    /// The deformables, to edit.
    pub fn deformables_mut(&mut self) -> &mut [Deformable] {
        &mut self.deformables
    }

    /// The deformable of this name.
    pub fn deformable(&self, name: &str) -> Result<&Deformable, SceneError> {
        Ok(&self.deformables[self.deformable_index(name)?])
    }

    /// The deformable of this name, to edit.
    pub fn deformable_mut(&mut self, name: &str) -> Result<&mut Deformable, SceneError> {
        let index = self.deformable_index(name)?;
        Ok(&mut self.deformables[index])
    }

    /// Removes the deformable of this name.
    pub fn remove_deformable(&mut self, name: &str) -> Result<Deformable, SceneError> {
        Ok(self.deformables.remove(self.deformable_index(name)?))
    }

    fn deformable_index(&self, name: &str) -> Result<usize, SceneError> {
        crate::edit::position(ItemKind::Deformable, name, self.deformables.iter().map(|it| &it.name))
    }

    /// Takes the deformables of `other`, which is given in the frame of this scene's `link`, into the world's frame.
    /// What was pinned to its world is pinned to that link.
    pub(crate) fn carry_deformables(&self, other: &mut Scene, link: &str) -> Result<(), SceneError> {
        if other.deformables.is_empty() {
            return Ok(());
        }
        let (resolved, id) = (Resolved::new(self)?, self.body_id(link)?);
        let index = resolved.bodies.iter().position(|body| body.id == id).ok_or(SceneError::UnknownBody)?;
        let world_from_link = resolved.placement(&resolved.initial.qpos).bodies[index];
        for deformable in &mut other.deformables {
            deformable.move_by(world_from_link);
            deformable
                .pins
                .iter_mut()
                .filter(|pin| pin.body.is_none())
                .for_each(|pin| pin.body = Some(link.to_owned()));
        }
        Ok(())
    }
}

impl Deformable {
    pub(crate) fn move_by(&mut self, new_from_old: Pose<f64>) {
        self.pose = new_from_old * self.pose;
        self.linear_velocity = new_from_old.rotation * self.linear_velocity;
        self.angular_velocity = new_from_old.rotation * self.angular_velocity;
    }

    /// Its own name, and those of the bodies that it is pinned to.
    pub(crate) fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.pins.iter_mut().filter_map(|pin| pin.body.as_mut()).chain([&mut self.name])
    }
}

impl Resolved<'_> {
    pub(crate) fn resolve_deformables(&mut self) -> Result<(), SceneError> {
        if self.scene.deformables.is_empty() {
            return Ok(());
        }
        Names::new(ItemKind::Deformable, self.scene.deformables.iter().map(|it| &it.name))?;
        let bodies = Names::new(ItemKind::Body, self.bodies.iter().map(|it| &it.body.name))?;
        for (index, deformable) in self.scene.deformables.iter().enumerate() {
            let item = Item::numbered(ItemKind::Deformable, &deformable.name, index);
            let prepared = prepare(item, deformable)?;
            let names = prepared.pins.iter().map(|pin| pin.body.as_deref());
            let pin_bodies =
                names.map(|name| name.map(|name| bodies.find(item, name)).transpose()).collect::<Result<_, _>>()?;
            self.deformables.push(ResolvedDeformable { deformable, prepared, pin_bodies });
        }
        Ok(())
    }
}
