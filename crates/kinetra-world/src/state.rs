//! Everything about a world that can affect a later step.

use kinetra_record::overlay;

use crate::body::BodyData;
use crate::broad::Broad;
use crate::character::CharacterData;
use crate::clock::Clock;
use crate::collider::ColliderData;
use crate::constraint::Constraints;
use crate::contact::Contacts;
use crate::deformable::Deformables;
use crate::driver::Trail;
use crate::error::Checked;
use crate::looks::Looks;
use crate::rules::Rules;
use crate::settings::{Settings, Tuning};
use crate::spawn::{LooseActuator, Spawn};
use crate::store::{ActiveList, Arena};
use crate::tree::Trees;
use crate::trigger::Triggers;
use crate::vehicle::VehicleData;
use crate::{Event, Number};

/// Its parts refer to each other by index. Each module adds the methods for its own part.
///
/// A *node* is what islands are made of: a dynamic rigid body, or a whole articulation under the index of its first
/// moving link.
#[derive(Clone, Debug)]
pub(crate) struct State<S> {
    pub settings: Settings,
    pub tuning: Tuning<S>,
    pub clock: Clock<S>,
    pub bodies: Arena<BodyData<S>>,
    pub colliders: Arena<ColliderData<S>>,
    pub trees: Trees<S>,
    pub spawns: Arena<Spawn<S>>,
    /// By spawn, and then in the scene's order.
    pub loose: Vec<LooseActuator<S>>,
    pub characters: Arena<CharacterData<S>>,
    pub vehicles: Arena<VehicleData<S>>,
    pub deformables: Deformables<S>,
    /// The spawns that have sensors.
    pub sensing: ActiveList,
    /// The spawns that lasting forces act on.
    pub pushed: ActiveList,
    /// The nodes that are awake. Whatever touches or is joined to one of them is awake too.
    pub awake: ActiveList,
    /// The kinematic bodies that are moving.
    pub driven: ActiveList,
    /// Bodies whose motion was changed since the last step, so that their bounding boxes may not cover it.
    pub edited: ActiveList,
    pub broad: Broad<S>,
    pub rules: Rules<S>,
    pub contacts: Contacts<S>,
    pub triggers: Triggers<S>,
    pub constraints: Constraints<S>,
    pub trail: Trail<S>,
    /// A file has it beside the state, which keeps it out of the hash.
    pub looks: Looks,
    /// Raised since the last step ended.
    pub events: Vec<Event<S>>,
}

// A new part also needs its place in `State::read`, if it has indices to check or anything to derive.
overlay!(State<S: Number> {
    first { bodies, colliders, spawns, settings, events }
    saved { trees, loose, characters, vehicles, constraints, awake, driven, contacts, triggers, rules, clock }
    added { deformables }
    cached { edited, broad }
    derived { tuning, sensing, pushed, trail, looks }
});

impl<S: Number> State<S> {
    pub fn new(settings: Settings) -> Checked<Self> {
        Ok(Self {
            tuning: Tuning::new(&settings)?,
            settings,
            clock: Clock::default(),
            bodies: Arena::default(),
            colliders: Arena::default(),
            trees: Trees::default(),
            spawns: Arena::default(),
            loose: Vec::new(),
            characters: Arena::default(),
            vehicles: Arena::default(),
            deformables: Deformables::default(),
            sensing: ActiveList::default(),
            pushed: ActiveList::default(),
            awake: ActiveList::default(),
            driven: ActiveList::default(),
            edited: ActiveList::default(),
            broad: Broad::default(),
            rules: Rules::default(),
            contacts: Contacts::default(),
            triggers: Triggers::default(),
            constraints: Constraints::default(),
            trail: Trail::default(),
            looks: Looks::default(),
            events: Vec::new(),
        })
    }

    /// The bodies of a node: itself, or the moving links of its articulation.
    #[inline]
    pub fn node_bodies(&self, node: u32) -> impl Iterator<Item = u32> {
        let links = self.trees.get(self.bodies[node].tree).map_or(&[][..], |tree| &tree.moving_bodies[1..]);
        std::iter::once(node).chain(links.iter().copied())
    }

    /// Calls `visit` for each of [`Self::node_bodies`], with the state to change.
    #[inline]
    pub fn for_node_bodies(&mut self, node: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let tree = self.bodies[node].tree;
        visit(self, node);
        for index in 1..self.trees.get(tree).map_or(0, |tree| tree.moving_bodies.len()) {
            let body = self.trees[tree].moving_bodies[index];
            visit(self, body);
        }
    }
}
