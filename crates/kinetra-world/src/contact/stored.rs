//! Contacts in a saved world. All is cached, but for which colliders the user has been told are touching.

use kinetra_collision::ShapeView;
use kinetra_math::{Scalar, Vec3};
use kinetra_record::{Fields, Part, Read, Reader, Stored, Value, Writer, ensure, record};

use super::{Contacts, Pair, Patch, Tie, Watch};
use crate::state::State;
use crate::store::{NONE, Vacant};
use crate::{BodyKind, Number};

record!(Pair<S> { saved { colliders, first_patch, pose, allowance, cache as "seed", reported } derived { watch: NONE } });
record!(Watch<S> { saved { pair, slack } derived { colliders: [NONE; 2] } });
record!(Tie<S> {
    saved { next, colour, touching, restless, expected_load }
    derived { pair: NONE, bodies: [NONE; 2], nodes: [NONE; 2], point_count: 0 }
});

impl<S: Scalar> Vacant for Pair<S> {
    fn vacant() -> Read<Self> {
        Ok(Self::new([NONE; 2]))
    }
}

impl<S: Scalar> Vacant for Patch<S> {
    fn vacant() -> Read<Self> {
        Ok(Self::new(Vec3::ZERO, Default::default(), Vec3::ZERO, [0; 2]))
    }
}

impl<S: Scalar> Contacts<S> {
    fn touching(&self) -> Vec<[u32; 2]> {
        let pairs = self.pairs.indices().map(|pair| &self.pairs[pair]);
        let mut touching: Vec<_> = pairs.filter(|pair| pair.reported).map(|pair| pair.colliders).collect();
        touching.sort_unstable();
        touching
    }
}

macro_rules! contacts {
    ($($cached:ident),*) => {
        impl<S: Stored> Part for Contacts<S> {
            fn copy_from(&mut self, from: &Self) {
                let Self { $($cached,)* colours } = self;
                $($cached.copy_from(&from.$cached);)*
                colours.clone_from(&from.colours);
            }

            fn write_to(&self, out: &mut Writer) {
                out.begin();
                out.field("touching", &self.touching());
                if out.begin_cache() {
                    $(out.field(stringify!($cached), &self.$cached);)*
                    out.end();
                }
                out.end();
            }

            fn read_over(&mut self, value: &Value, reader: &mut Reader) -> Read {
                let mut fields = Fields::of(value)?;
                let touching: Vec<[u32; 2]> = fields.read("touching", reader)?;
                if let Some(mut cache) = fields.cache(reader)? {
                    $(self.$cached = cache.read(stringify!($cached), reader)?;)*
                } else {
                    touching.iter().for_each(|&colliders| self.resume_pair(colliders));
                }
                ensure(touching == self.touching(), "the pairs that touch are not those listed, in order")?;
                fields.finish()
            }
        }
    };
}

contacts!(pairs, graph, watches, travel, patches, ties, active, stirred, grounded);

impl<S: Scalar> Contacts<S> {
    /// Starts a pair that was touching. The next step says so if it no longer is.
    fn resume_pair(&mut self, colliders: [u32; 2]) {
        let pair = self.pairs.insert(Pair { reported: true, ..Pair::new(colliders) });
        self.watches.push(Watch { pair, colliders, slack: -S::ONE });
        self.stirred.insert(pair);
    }
}

impl<S: Number> State<S> {
    /// After reading: checks each index, and derives what was left out.
    pub fn settle_contacts(&mut self, has_cache: bool) -> Read {
        let pairs: Vec<_> = self.contacts.pairs.indices().map(|it| (it, self.contacts.pairs[it].colliders)).collect();
        ensure(pairs.iter().all(|pair| self.can_be_pair(pair.1)), "two colliders are paired that cannot be")?;
        let (contacts, slots) = (&mut self.contacts, self.colliders.slots());
        if !has_cache {
            contacts.travel = vec![S::ZERO; slots as usize];
        }
        let whole = contacts.travel.len() == slots as usize && contacts.ties.len() == contacts.patches.slots() as usize;
        ensure(whole, "a list has the wrong length")?;
        for (place, watch) in (0..).zip(&mut contacts.watches) {
            let unwatched = contacts.pairs.holds(watch.pair) && contacts.pairs[watch.pair].watch == NONE;
            ensure(unwatched, "a watched pair is not there, or is watched twice")?;
            (contacts.pairs[watch.pair].watch, watch.colliders) = (place, contacts.pairs[watch.pair].colliders);
        }
        pairs.iter().try_for_each(|pair| self.settle_patches(pair.0))?;

        let Contacts { pairs: all, patches, ties, active, stirred, grounded, graph, .. } = &mut self.contacts;
        ensure(patches.indices().all(|it| ties[it as usize].pair != NONE), "a patch is in no pair's list")?;
        let is_awake = |&patch: &u32| {
            patches.holds(patch) && ties[patch as usize].nodes.iter().any(|&node| self.awake.contains(node))
        };
        ensure(active.members().iter().all(is_awake), "an active patch is not there, or is asleep")?;
        ensure(stirred.members().iter().all(|&pair| all.holds(pair)), "a stirred pair is not there")?;
        ensure(grounded.members().iter().all(|&collider| collider < slots), "a grounded collider is not there")?;
        graph.settle(pairs, has_cache)
    }

    /// Wakes what touches something, but has lost the patches through which a change there would wake it.
    pub fn wake_without_patches(&mut self) {
        for collider in self.contacts.touching().into_flattened() {
            let node = self.bodies[self.colliders[collider].body].node;
            if !self.awake.contains(node) {
                self.wake(node);
            }
        }
    }

    fn can_be_pair(&self, colliders: [u32; 2]) -> bool {
        colliders.iter().all(|&it| self.colliders.holds(it)) && {
            let [a, b] = colliders.map(|collider| self.colliders[collider].body);
            a != b && self.bodies[a].enabled && self.bodies[b].node != NONE
        }
    }

    fn settle_patches(&mut self, pair: u32) -> Read {
        let contacts = &mut self.contacts;
        let Pair { colliders, first_patch: mut patch, allowance, watch, .. } = contacts.pairs[pair];
        let bodies = colliders.map(|collider| self.colliders[collider].body);
        let nodes = bodies.map(|body| self.bodies[body].node);
        let linked = bodies.iter().any(|&body| self.bodies[body].kind == BodyKind::Link);
        // After a change of shape, a patch names the old one's parts until the next step replaces it.
        let is_stale = allowance < S::ZERO && contacts.watches.get(watch as usize).is_some_and(|it| it.slack < S::ZERO);
        let part_counts = colliders.map(|collider| match self.colliders[collider].shape.view() {
            ShapeView::TriangleMesh(mesh) => mesh.triangles().len(),
            ShapeView::HeightField(field) => field.triangle_count(),
            ShapeView::Compound(children) => children.len(),
            _ => 1,
        });
        while patch != NONE {
            let is_new = contacts.patches.holds(patch) && contacts.ties[patch as usize].pair == NONE;
            ensure(is_new, "a patch is not there, or is listed twice")?;
            let (data, tie) = (&contacts.patches[patch], &mut contacts.ties[patch as usize]);
            let in_range = data.parts.iter().zip(part_counts).all(|(&part, count)| (part as usize) < count);
            ensure(in_range || is_stale, "a patch is on a part that its shape lacks")?;
            (tie.pair, tie.bodies, tie.nodes, tie.point_count) = (pair, bodies, nodes, data.point_count() as u8);
            contacts.colours.claim(nodes, tie.colour, linked)?;
            patch = tie.next;
        }
        Ok(())
    }
}
