//! A scene's constraints.

use kinetra_math::Pose;

use super::Constraint;
use crate::error::Item;
use crate::{BodyId, ItemKind, Scene, SceneError};

#[derive(Clone, Debug)]
pub struct StoredConstraint {
    /// `None` is the world.
    pub bodies: [Option<BodyId>; 2],
    pub constraint: Constraint,
}

impl StoredConstraint {
    /// Moves whichever frame is on the world.
    pub fn move_world_frame(&mut self, new_from_old: Pose<f64>) {
        for (_, frame) in self.bodies.iter().zip(&mut self.constraint.frames).filter(|(body, _)| body.is_none()) {
            *frame = new_from_old * *frame;
        }
    }
}

impl Scene {
    /// Joins two different bodies. `None` is the world.
    pub fn add_constraint(
        &mut self,
        body_a: impl Into<Option<BodyId>>,
        body_b: impl Into<Option<BodyId>>,
        constraint: Constraint,
    ) -> Result<(), SceneError> {
        let bodies = [body_a.into(), body_b.into()];
        self.check_two_bodies(Item::numbered(ItemKind::Constraint, &constraint.name, self.constraints.len()), bodies)?;
        self.constraints.push(StoredConstraint { bodies, constraint });
        Ok(())
    }

    pub(crate) fn check_two_bodies(&self, item: Item, bodies: [Option<BodyId>; 2]) -> Result<(), SceneError> {
        bodies.iter().flatten().try_for_each(|&id| self.get(id).map(drop))?;
        item.require(bodies[0] != bodies[1], "it joins a body to itself; give two different bodies")
    }

    /// Every constraint with its bodies, in the order in which they were added.
    pub fn constraints(&self) -> impl ExactSizeIterator<Item = ([Option<BodyId>; 2], &Constraint)> {
        self.constraints.iter().map(|stored| (stored.bodies, &stored.constraint))
    }

    /// Every constraint, to edit.
    pub fn constraints_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Constraint> {
        self.constraints.iter_mut().map(|stored| &mut stored.constraint)
    }

    /// The constraint of this name.
    pub fn constraint(&self, name: &str) -> Result<&Constraint, SceneError> {
        Ok(&self.constraints[self.constraint_index(name)?].constraint)
    }

    /// The constraint of this name, to edit.
    pub fn constraint_mut(&mut self, name: &str) -> Result<&mut Constraint, SceneError> {
        let index = self.constraint_index(name)?;
        Ok(&mut self.constraints[index].constraint)
    }

    /// Removes the constraint of this name.
    pub fn remove_constraint(&mut self, name: &str) -> Result<Constraint, SceneError> {
        let index = self.constraint_index(name)?;
        Ok(self.constraints.remove(index).constraint)
    }

    fn constraint_index(&self, name: &str) -> Result<usize, SceneError> {
        crate::edit::position(ItemKind::Constraint, name, self.constraints.iter().map(|it| &it.constraint.name))
    }
}
