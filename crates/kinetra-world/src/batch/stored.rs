//! A batch as bytes: each of its worlds as in a saved world, with what they share written once.

use std::sync::{Arc, Mutex};

use kinetra_record::{Fault, Fields, Part, Read, Reader, Value, ensure};

use super::{Batch, MOST_WORLDS, Status};
use crate::rollback::{framed, read_content, unframed, write_content};
use crate::{Number, SavedWorldError, World};

impl<S: Number> Batch<S> {
    /// Every world with its status, and what a reset goes back to. See [`World::to_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let content = write_content("batch", true, &|out| {
            out.begin();
            out.field("spawn", &self.spawn);
            out.key("initial");
            S::write_world(&self.initial, out);
            out.key("worlds");
            out.list(self.world_count());
            self.worlds.iter().for_each(|world| S::write_world(world, out));
            out.key("statuses");
            self.statuses.write_to(out);
            out.end();
        });
        framed(S::NAME, &content)
    }

    /// The batch that was saved. It has one thread.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SavedWorldError> {
        S::read_batch(unframed(S::NAME, bytes)?)
    }

    pub(crate) fn read_content(content: &[u8]) -> Result<Self, SavedWorldError> {
        read_content("batch", content, Self::read_fields)
    }

    fn read_fields(value: &Value, reader: &mut Reader) -> Read<Self> {
        let mut fields = Fields::of(value)?;
        let initial = World::read_state(fields.take("initial")?, reader).map_err(|fault| fault.within("initial"))?;
        let spawn = initial.spawned(fields.read("spawn", reader)?).map_err(Fault::new)?.handle();
        let mut worlds = Vec::new();
        for (slot, value) in fields.take("worlds")?.list()?.iter().enumerate() {
            let mut world = World::read_state(value, reader).map_err(|fault| fault.at(slot).within("worlds"))?;
            world.state.share_models(spawn, &initial.state);
            worlds.push(world);
        }
        let statuses: Vec<Status> = fields.read("statuses", reader)?;
        let whole = (1..=MOST_WORLDS).contains(&worlds.len()) && statuses.len() == worlds.len();
        ensure(whole, "it has no worlds, too many, or not one status for each")?;
        fields.finish()?;
        Ok(Self { worlds, statuses, initial: Arc::new(initial), spawn, pool: None, crews: Mutex::default() })
    }
}
