//! Which colliders may touch.

use kinetra_collision::internal::Surface;
use kinetra_math::Scalar;
use kinetra_record::{Fields, Part, Read, Reader, Stored, Value, Writer, ensure, record};
use kinetra_scene::ContactPair;

use crate::error::applicable;
use crate::state::State;
use crate::store::{Adjacency, Arena, NONE};
use crate::{BodyHandle, Number, World, WorldError};

/// A link's relatives, as far as they keep it from colliding. Each is the index of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Family {
    /// The topmost link that it is welded to.
    pub weld: u32,
    /// The `weld` of the moving link that its own `weld` hangs from, if those two do not collide.
    pub parent: u32,
    /// Its root, if no two links of its tree collide.
    pub shy_root: u32,
}

impl Family {
    pub const NONE: Self = Self { weld: NONE, parent: NONE, shy_root: NONE };

    fn excludes(self, other: Self) -> bool {
        let same = |a: u32, b: u32| a == b && a != NONE;
        same(self.weld, other.weld)
            || same(self.parent, other.weld)
            || same(self.weld, other.parent)
            || same(self.shy_root, other.shy_root)
    }
}

/// Exceptions to the filters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules<S> {
    /// Pairs of bodies that never collide.
    exclusions: Arena<()>,
    excluded: Adjacency,
    /// Pairs of colliders that always do, with a surface of their own.
    explicit_pairs: Arena<ExplicitPair<S>>,
    explicit: Adjacency,
    /// No such pair has had a longer [`Surface::reach`] (m).
    pub widest_reach: f64,
}

/// A checked [`ContactPair`].
#[derive(Clone, Debug)]
pub(crate) struct ExplicitPair<S> {
    pub surface: Surface<S>,
    pub second_friction: Option<[f64; 2]>,
    pub friction_solref: Option<[f64; 2]>,
}

record!(ExplicitPair<S> { saved { surface, second_friction, friction_solref } });

/// Two lists, since nothing refers to a rule by its index.
impl<S: Stored> Part for Rules<S> {
    fn copy_from(&mut self, from: &Self) {
        let Self { exclusions, excluded, explicit_pairs, explicit, widest_reach } = self;
        exclusions.clone_from(&from.exclusions);
        excluded.clone_from(&from.excluded);
        explicit_pairs.clone_from(&from.explicit_pairs);
        explicit.clone_from(&from.explicit);
        *widest_reach = from.widest_reach;
    }

    fn write_to(&self, out: &mut Writer) {
        let mut exclusions: Vec<_> = self.excluded.links().map(|(_, [a, b])| [a.min(b), a.max(b)]).collect();
        exclusions.sort_unstable();
        let mut pairs: Vec<_> =
            self.explicit.links().map(|(it, ends)| (ends, self.explicit_pairs[it].clone())).collect();
        pairs.reverse();
        out.begin();
        out.field("exclusions", &exclusions);
        out.field("pairs", &pairs);
        out.field("widest_reach", &self.widest_reach);
        out.end();
    }

    fn read_over(&mut self, value: &Value, reader: &mut Reader) -> Read {
        let mut fields = Fields::of(value)?;
        for [a, b] in fields.read::<Vec<[u32; 2]>>("exclusions", reader)? {
            self.excluded.link(self.exclusions.insert(()), [reader.plausible(a)?, reader.plausible(b)?]);
        }
        for ([a, b], pair) in fields.read::<Vec<([u32; 2], ExplicitPair<S>)>>("pairs", reader)? {
            self.explicit.link(self.explicit_pairs.insert(pair), [reader.plausible(a)?, reader.plausible(b)?]);
        }
        self.widest_reach = fields.read("widest_reach", reader)?;
        fields.finish()
    }
}

fn edge_between(graph: &Adjacency, [a, b]: [u32; 2]) -> Option<u32> {
    // Walking both lists in step ends with the shorter, and either has the edge.
    let mut both = graph.edges(a).zip(graph.edges(b));
    both.find_map(|((at_a, from_a), (at_b, from_b))| (from_a == b).then_some(at_a).or((from_b == a).then_some(at_b)))
}

impl<S: Scalar> Rules<S> {
    pub fn set_excluded(&mut self, bodies: [u32; 2], excluded: bool) {
        match (edge_between(&self.excluded, bodies), excluded) {
            (None, true) => self.excluded.link(self.exclusions.insert(()), bodies),
            (Some(edge), false) => {
                self.excluded.unlink(edge);
                self.exclusions.remove(edge);
            }
            _ => {}
        }
    }

    pub fn add_explicit_pair(&mut self, colliders: [u32; 2], surface: Surface<S>, pair: &ContactPair) {
        self.widest_reach = self.widest_reach.max(surface.reach());
        let ContactPair { second_friction, friction_solref, .. } = *pair;
        let edge = self.explicit_pairs.insert(ExplicitPair { surface, second_friction, friction_solref });
        self.explicit.link(edge, colliders);
    }

    #[inline(always)]
    pub fn explicit_pair(&self, colliders: [u32; 2]) -> Option<&ExplicitPair<S>> {
        if self.explicit_pairs.slots() == 0 {
            return None;
        }
        edge_between(&self.explicit, colliders).map(|edge| &self.explicit_pairs[edge])
    }

    #[inline(always)]
    pub fn explicit_surface(&self, colliders: [u32; 2]) -> Option<&Surface<S>> {
        self.explicit_pair(colliders).map(|pair| &pair.surface)
    }

    pub fn forget_body(&mut self, body: u32) {
        while let Some((edge, _)) = self.excluded.cursor(body).next(&self.excluded) {
            self.excluded.unlink(edge);
            self.exclusions.remove(edge);
        }
    }

    pub fn forget_collider(&mut self, collider: u32) {
        while let Some((edge, _)) = self.explicit.cursor(collider).next(&self.explicit) {
            self.explicit.unlink(edge);
            self.explicit_pairs.remove(edge);
        }
    }
}

impl<S: Number> State<S> {
    pub fn settle_rules(&self) -> Read {
        let Rules { excluded, explicit, widest_reach, .. } = &self.rules;
        let known = excluded.links().flat_map(|link| link.1).all(|body| self.bodies.holds(body))
            && explicit.links().flat_map(|link| link.1).all(|collider| self.colliders.holds(collider));
        ensure(known, "a rule names a body or a collider that is not there")?;
        ensure(widest_reach.is_finite(), "the reach is not finite")
    }

    /// Whether filters, kinship and exclusions let two colliders meet, whatever their kinds.
    pub fn may_meet(&self, colliders: [u32; 2]) -> bool {
        let [a, b] = colliders.map(|collider| &self.colliders[collider]);
        let bodies = [a.body, b.body];
        a.body != b.body
            && (self.rules.explicit_surface(colliders).is_some()
                || a.filter.collides_with(b.filter)
                    && !self.bodies[a.body].family.excludes(self.bodies[b.body].family)
                    && edge_between(&self.rules.excluded, bodies).is_none()
                    && !self.joined_apart(bodies))
    }

    /// Whether two colliders push each other when they meet.
    pub fn may_collide(&self, colliders: [u32; 2]) -> bool {
        let [a, b] = colliders.map(|collider| &self.colliders[collider]);
        self.settings.contacts
            && !(a.trigger || b.trigger)
            && (self.bodies[a.body].is_movable() || self.bodies[b.body].is_movable())
            && self.may_meet(colliders)
    }
}

impl<S: Number> World<S> {
    /// Stops two bodies from colliding with each other, or lets them again.
    pub fn set_excluded(&mut self, first: BodyHandle, second: BodyHandle, excluded: bool) -> Result<(), WorldError> {
        let bodies = [first.find(&self.state.bodies)?, second.find(&self.state.bodies)?];
        applicable(first != second, "a body never collides with itself", "give two different bodies")?;
        self.state.rules.set_excluded(bodies, excluded);
        self.state.refilter_between(bodies);
        Ok(())
    }
}
