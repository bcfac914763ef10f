//! Reading and steering a character.

use kinetra_collision::Material;
use kinetra_math::{Pose, Quat, Vec3};

use super::{CharacterData, unit_up};
use crate::error::{not_negative, require};
use crate::state::State;
use crate::{BodyHandle, BodyMut, CharacterHandle, ColliderHandle, Number, Party, World, WorldError};

/// No speed that a character is given may be higher (m/s).
const MOST_SPEED: i32 = 10_000;

/// What a character stands on. Vectors are in the world's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<S> {
    /// The collider and its body.
    pub party: Party,
    /// The triangle or child of the collider's shape.
    pub part: u32,
    /// Where it stands (m).
    pub point: Vec3<S>,
    /// The ground's unit normal.
    pub normal: Vec3<S>,
    /// The ground's velocity at that point, with that of a conveyor belt (m/s).
    pub velocity: Vec3<S>,
    /// The ground's angular velocity (rad/s).
    pub angular_velocity: Vec3<S>,
    /// The material at that point.
    pub material: Material,
}

/// Something other than ground that stopped, turned or pushed a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterHit<S> {
    /// The collider and its body.
    pub party: Party,
    /// The triangle or child of the collider's shape.
    pub part: u32,
    /// On the collider, in the world (m).
    pub point: Vec3<S>,
    /// The unit normal, towards the character.
    pub normal: Vec3<S>,
}

/// A character of a world, to read.
#[derive(Clone, Copy)]
pub struct CharacterRef<'a, S> {
    state: &'a State<S>,
    index: u32,
}

/// A character of a world, to steer. What it is told takes effect in the next step.
pub struct CharacterMut<'a, S> {
    state: &'a mut State<S>,
    index: u32,
}

impl<S: Number> World<S> {
    /// A character, to read.
    pub fn character(&self, character: CharacterHandle) -> Result<CharacterRef<'_, S>, WorldError> {
        Ok(CharacterRef { state: &self.state, index: self.state.find_character(character)? })
    }

    /// A character, to steer.
    pub fn character_mut(&mut self, character: CharacterHandle) -> Result<CharacterMut<'_, S>, WorldError> {
        Ok(CharacterMut { index: self.state.find_character(character)?, state: &mut self.state })
    }

    /// All characters.
    pub fn characters(&self) -> impl Iterator<Item = CharacterRef<'_, S>> {
        let all = self.state.characters.indices().map(|index| CharacterRef { state: &self.state, index });
        all.filter(|character| character.data().exists(&self.state))
    }
}

impl<S: Number> std::fmt::Debug for CharacterRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("CharacterRef").field("position", &self.position()).finish_non_exhaustive()
    }
}

impl<S: Number> std::fmt::Debug for CharacterMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<'a, S: Number> CharacterRef<'a, S> {
    fn data(self) -> &'a CharacterData<S> {
        &self.state.characters[self.index]
    }

    /// Its handle.
    pub fn handle(self) -> CharacterHandle {
        CharacterHandle(self.state.characters.key(self.index))
    }

    /// Its kinematic body, by which events and queries name it.
    pub fn body(self) -> BodyHandle {
        self.data().body
    }

    /// Its capsule.
    pub fn collider(self) -> ColliderHandle {
        self.data().collider
    }

    /// Its body's frame, which has its origin at the feet and z up, and turns with the ground.
    pub fn pose(self) -> Pose<S> {
        self.state.bodies[self.body().0.index].pose
    }

    /// Where its feet are (m).
    pub fn position(self) -> Vec3<S> {
        self.pose().translation
    }

    /// How it really moved in the last step, in the world's frame (m/s).
    pub fn velocity(self) -> Vec3<S> {
        self.data().velocity
    }

    /// Its unit up axis.
    pub fn up(self) -> Vec3<S> {
        self.data().up
    }

    /// What it stands on. There is nothing in the air, or on a slope that is too steep.
    pub fn ground(self) -> Option<Ground<S>> {
        self.data().footing.map(|footing| footing.ground)
    }

    /// What it met in the last step.
    pub fn hits(self) -> &'a [CharacterHit<S>] {
        &self.data().hits
    }

    /// Whether it crouches, by choice or for want of room.
    pub fn is_crouching(self) -> bool {
        self.data().crouched
    }

    /// Its present height (m).
    pub fn height(self) -> S {
        self.data().posture().height
    }
}

impl<S: Number> CharacterMut<'_, S> {
    /// The character, to read.
    pub fn get(&self) -> CharacterRef<'_, S> {
        CharacterRef { state: self.state, index: self.index }
    }

    fn data(&mut self) -> &mut CharacterData<S> {
        &mut self.state.characters[self.index]
    }

    fn body(&mut self) -> BodyMut<'_, S> {
        BodyMut { index: self.data().body.0.index, state: self.state }
    }

    fn check_speed(what: &'static str, velocity: Vec3<S>) -> Result<(), WorldError> {
        let valid = velocity.is_finite() && velocity.abs().max_component() <= S::from_int(MOST_SPEED);
        require(valid, what, "finite, and at most 10,000 m/s")
    }

    /// Has it walk at this velocity over its ground until told otherwise, and steer so in the air (m/s). The part
    /// along its up axis is ignored.
    pub fn walk(&mut self, velocity: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let velocity = velocity.into();
        Self::check_speed("the velocity", velocity)?;
        self.data().walk = velocity;
        Ok(())
    }

    /// Has it leave its ground at this speed (m/s), if it has any. Says whether it had.
    pub fn jump(&mut self, speed: S) -> Result<bool, WorldError> {
        Self::check_speed("the speed", Vec3::repeat(not_negative("the speed", speed)?))?;
        let grounded = self.data().footing.is_some();
        if grounded {
            self.set_vertical_speed(speed)?;
        }
        Ok(grounded)
    }

    /// Sets its speed along its up axis, relative to its last ground, wherever it is (m/s): for a second jump, a
    /// ladder or a jet pack.
    pub fn set_vertical_speed(&mut self, speed: S) -> Result<(), WorldError> {
        Self::check_speed("the speed", Vec3::repeat(speed))?;
        if speed > S::ZERO
            && let Some(footing) = self.data().footing.take()
            && let Some(ground) = self.state.bodies.find(footing.ground.party.body.0)
        {
            self.state.wake(self.state.bodies[ground].node);
        }
        self.data().rise = speed;
        Ok(())
    }

    /// Has it crouch, or stand up as soon as there is room.
    pub fn set_crouching(&mut self, crouching: bool) {
        self.data().wants_to_crouch = crouching;
    }

    /// Teleports its feet. It goes on walking, and forgets all other motion.
    pub fn set_position(&mut self, position: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        self.body().set_position(position)?;
        let mut characters = std::mem::take(&mut self.state.characters);
        let character = &mut characters[self.index];
        character.leave_ground(self.state);
        character.forget_motion();
        character.pose.translation = self.state.bodies[character.body.0.index].pose.translation;
        self.state.characters = characters;
        Ok(())
    }

    /// Tilts it about its feet, so that it stands and falls along another axis.
    pub fn set_up(&mut self, up: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let (up, pose) = (unit_up(up.into())?, self.get().pose());
        let rotation = Quat::between(pose.rotation * Vec3::Z, up) * pose.rotation;
        self.body().set_pose(Pose::new(pose.translation, rotation))?;
        let rotation = self.get().pose().rotation;
        let character = self.data();
        (character.up, character.pose.rotation) = (up, rotation);
        Ok(())
    }

    /// Sets its acceleration as it falls (m/s²). With `None`, that is the size of the world's gravity.
    pub fn set_gravity(&mut self, gravity: Option<S>) -> Result<(), WorldError> {
        self.data().gravity = gravity.map(|gravity| not_negative("the gravity", gravity)).transpose()?;
        Ok(())
    }
}
