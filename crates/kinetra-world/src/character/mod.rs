//! Characters: capsules that go where they are told, as far as the world lets them.
//!
//! A character moves after the solver, among bodies that are then where the step leaves them. The solver sees its
//! kinematic body as something that stands its ground or gives way, and that never advances on anything. All that a
//! character does to a body is done by bounded forces, before the solver.

mod description;
mod footing;
mod forces;
mod motion;
mod mover;
mod planes;
mod stored;
mod view;

use std::sync::Arc;

pub use description::Character;
use description::{Physique, Posture};
use kinetra_collision::Shape;
use kinetra_math::{Pose, Quat, Scalar, Vec3};
use kinetra_scene::{Body, Collider};
use mover::Mover;
pub use view::{CharacterHit, CharacterMut, CharacterRef, Ground};

use crate::error::{Checked, not_negative};
use crate::nearby::{Nearby, Touch};
use crate::state::State;
use crate::{BodyHandle, BodyKind, CharacterHandle, ColliderHandle, Number, World, WorldError};

#[derive(Clone, Debug)]
pub(crate) struct CharacterData<S> {
    physique: Arc<Physique<S>>,
    pub body: BodyHandle,
    collider: ColliderHandle,
    /// Where its last step left its body. If the body is elsewhere, the user has moved it.
    pose: Pose<S>,
    up: Vec3<S>,
    gravity: Option<S>,
    /// The velocity that the user asks for.
    walk: Vec3<S>,
    wants_to_crouch: bool,
    crouched: bool,
    /// The velocity of its ground, which it keeps in the air. The next two are relative to it.
    carrier: Vec3<S>,
    /// Along `up`, in the air (m/s).
    rise: S,
    /// What blows have given it, across `up`.
    shove: Vec3<S>,
    /// Its mean velocity in the last step.
    velocity: Vec3<S>,
    footing: Option<Footing<S>>,
    hits: Vec<CharacterHit<S>>,
}

#[derive(Clone, Copy, Debug)]
struct Footing<S> {
    ground: Ground<S>,
    /// The normal of the plane in which it sets off.
    floor: Vec3<S>,
    /// The part of the ground's velocity that is its surface's own.
    belt: Vec3<S>,
    /// Of the ground's body, when the step began.
    start_pose: Pose<S>,
    /// The speed along `up` that the character would have if only its weight on the ground held it up (m/s).
    free_speed: S,
}

#[derive(Default)]
pub(crate) struct Scratch<S> {
    nearby: Nearby<S>,
    touches: Vec<Touch<S>>,
    hits: Vec<Touch<S>>,
}

impl<S: Scalar> CharacterData<S> {
    /// Upright and at rest, at the origin.
    fn new(physique: Physique<S>, body: BodyHandle, collider: ColliderHandle) -> Self {
        Self {
            physique: Arc::new(physique),
            body,
            collider,
            pose: Pose::IDENTITY,
            up: Vec3::Z,
            gravity: None,
            walk: Vec3::ZERO,
            wants_to_crouch: false,
            crouched: false,
            carrier: Vec3::ZERO,
            rise: S::ZERO,
            shove: Vec3::ZERO,
            velocity: Vec3::ZERO,
            footing: None,
            hits: Vec::with_capacity(4),
        }
    }

    pub fn shift_origin(&mut self, origin: Vec3<S>) {
        self.pose.translation -= origin;
        self.hits.iter_mut().for_each(|hit| hit.point -= origin);
        if let Some(footing) = &mut self.footing {
            footing.ground.point -= origin;
        }
    }

    fn posture(&self) -> &Posture<S> {
        &self.physique.postures[usize::from(self.crouched)]
    }

    /// The part of a vector that is across its up axis.
    fn level(&self, vector: Vec3<S>) -> Vec3<S> {
        vector - self.up * vector.dot(self.up)
    }

    fn forget_motion(&mut self) {
        (self.carrier, self.shove, self.velocity) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        (self.rise, self.footing) = (S::ZERO, None);
        self.hits.clear();
    }
}

impl<S: Number> CharacterData<S> {
    /// A character goes with its body, and with its collider.
    fn exists(&self, state: &State<S>) -> bool {
        state.colliders.find(self.collider.0).is_some()
    }

    /// It waits while its body is disabled or of another kind.
    fn is_active(&self, state: &State<S>) -> bool {
        let body = &state.bodies[self.body.0.index];
        self.exists(state) && body.enabled && body.kind == BodyKind::Kinematic
    }

    fn gravity(&self, state: &State<S>) -> S {
        self.gravity.unwrap_or_else(|| state.tuning.gravity.length())
    }

    fn mover<'a>(&'a self, state: &'a State<S>, scratch: &'a mut Scratch<S>) -> Mover<'a, S> {
        let (pose, collider) = (state.bodies[self.body.0.index].pose, self.collider.0.index);
        Mover { state, scratch, physique: &self.physique, posture: self.posture(), collider, up: self.up, pose }
    }
}

fn unit_up<S: Scalar>(up: Vec3<S>) -> Checked<Vec3<S>> {
    let unit = up.normalized().filter(|up| up.is_finite());
    unit.ok_or(WorldError::InvalidValue { what: "the up axis", requirement: "finite and not zero" })
}

impl<S: Number> World<S> {
    /// Adds a character, with a kinematic body whose origin is at its feet and whose z axis is up.
    pub fn add_character(&mut self, character: &Character) -> Result<CharacterHandle, WorldError> {
        let physique = Physique::<S>::new(character)?;
        let against_gravity = (-self.state.settings.gravity).normalized().unwrap_or(Vec3::Z);
        let up = unit_up(character.up.unwrap_or(against_gravity))?;
        let gravity = character.gravity.map(|gravity| not_negative("the gravity", gravity.cast())).transpose()?;
        let standing = &physique.postures[0];
        let capsule: Shape<f64> = standing.capsule.cast()?;
        let collider = Collider::new(capsule).with_pose(standing.pose.cast()).with_mass(character.mass);
        let body = Body::kinematic()
            .with_pose(Pose::new(character.position, Quat::between(Vec3::Z, up)))
            .with_collider(collider.with_filter(character.filter).with_user_data(character.user_data));
        let body = self.add_body(&body.with_user_data(character.user_data))?;

        let state = &mut self.state;
        let data = &state.bodies[body.0.index];
        let collider = ColliderHandle(state.colliders.key(data.first_collider));
        let index = state.characters.insert(CharacterData {
            pose: data.pose,
            up: up.cast(),
            gravity,
            ..CharacterData::new(physique, body, collider)
        });
        Ok(CharacterHandle(state.characters.key(index)))
    }

    /// Removes a character and its body. Removing the body does the same.
    pub fn remove_character(&mut self, character: CharacterHandle) -> Result<(), WorldError> {
        let index = self.state.find_character(character)?;
        self.remove_body(self.state.characters[index].body)
    }
}

impl<S: Number> State<S> {
    fn find_character(&self, character: CharacterHandle) -> Checked<u32> {
        let index = character.find(&self.characters)?;
        if self.characters[index].exists(self) { Ok(index) } else { Err(WorldError::StaleHandle { kind: "character" }) }
    }

    /// The bodies of the characters that a step may move.
    pub fn character_bodies(&self) -> impl Iterator<Item = u32> {
        let characters = self.characters.indices().map(|index| &self.characters[index]);
        characters.filter(|character| character.is_active(self)).map(|character| character.body.0.index)
    }

    /// Calls `visit` for each character, with the rest of the state to change.
    fn for_characters(&mut self, mut visit: impl FnMut(&mut Self, &mut CharacterData<S>)) {
        let mut characters = std::mem::take(&mut self.characters);
        for index in 0..characters.slots() {
            if characters.contains(index) {
                let character = &mut characters[index];
                if character.is_active(self) {
                    visit(self, character);
                    continue;
                }
                character.leave_ground(self);
                character.forget_motion();
                if !character.exists(self) {
                    characters.remove(index);
                }
            }
        }
        self.characters = characters;
    }
}
