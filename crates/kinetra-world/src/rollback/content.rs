//! What a saved world holds, within its frame.

use kinetra_math::{Pose, Scalar};
use kinetra_record::{Fault, Fields, Part, Purpose, Read, Reader, Value, Writer, ensure};

use crate::state::State;
use crate::tree::Trees;
use crate::{Number, SavedWorldError, World};

/// Caches are read only by the version that wrote them.
const CACHE_EDITION: &str = env!("CARGO_PKG_VERSION");

/// Refuses a pose that no world can have held. A body that has blown up may be left with a quaternion of zero.
pub(crate) fn ensure_pose<S: Scalar>(pose: Pose<S>) -> Read {
    let square = pose.rotation.to_array().into_iter().fold(S::ZERO, |sum, part| sum + part * part);
    let valid = pose.is_finite() && (square == S::ZERO || (square - S::ONE).abs() < S::from_f64(0.01));
    ensure(valid, "a pose is not finite, or its quaternion is not of unit length")
}

/// A file's content, around what `write` puts under `key`.
pub(crate) fn write_content(key: &str, with_cache: bool, write: &dyn Fn(&mut Writer)) -> Vec<u8> {
    let mut out = Writer::new(Purpose::File, with_cache);
    out.begin();
    out.field("cache_edition", &with_cache.then(|| CACHE_EDITION.to_owned()));
    out.key(key);
    write(&mut out);
    out.key("shared");
    out.shared_items();
    out.end();
    out.into_bytes()
}

/// What `read` makes of all that is under `key`.
pub(crate) fn read_content<T>(
    key: &str,
    content: &[u8],
    read: fn(&Value, &mut Reader) -> Read<T>,
) -> Result<T, SavedWorldError> {
    let value = Value::parse(content)?;
    let mut top = Fields::of(&value)?;
    let with_cache = matches!(top.take("cache_edition")?, Value::Text(CACHE_EDITION));
    let reader = &mut Reader::new(top.take("shared")?.list()?, with_cache, content.len());
    let value = top.take(key)?;
    top.finish()?;
    Ok(read(value, reader)?)
}

impl<S: Number> World<S> {
    pub(super) fn write_content(&self, with_cache: bool) -> Vec<u8> {
        write_content("world", with_cache, &|out| S::write_world(self, out))
    }

    pub(crate) fn write_state(&self, out: &mut Writer) {
        out.begin();
        out.field("state", &self.state);
        self.state.looks.write(out);
        if out.begin_cache() {
            out.field("events", &self.events);
            out.field("moved", &self.moved);
            out.end();
        }
        out.end();
    }

    pub(crate) fn read_content(content: &[u8]) -> Result<Self, SavedWorldError> {
        read_content("world", content, Self::read_state)
    }

    pub(crate) fn read_state(value: &Value, reader: &mut Reader) -> Read<Self> {
        let mut fields = Fields::of(value)?;
        let mut world = Self::around(State::read(fields.take("state")?, reader)?);
        world.state.looks.read(&mut fields, reader)?;
        if let Some(mut cache) = fields.cache(reader)? {
            (world.events, world.moved) = (cache.read("events", reader)?, cache.read("moved", reader)?);
        }
        fields.finish()?;
        Ok(world)
    }
}

impl<S: Number> State<S> {
    /// Each stage relies on the checks of those before it.
    fn read(value: &Value, reader: &mut Reader) -> Read<Self> {
        let (mut first, has_cache) = (Fields::of(value)?, reader.has_cache());
        let within = |name| move |fault: Fault| fault.within(name);
        let mut state = Self::new(first.read("settings", reader)?).map_err(Fault::new).map_err(within("settings"))?;
        (state.bodies, state.colliders) = (first.read("bodies", reader)?, first.read("colliders", reader)?);
        state.events = first.read("events", reader)?;
        state.trees = Trees::read_slots(first.take("trees")?, reader).map_err(within("trees"))?;
        state.read_spawns(first.take("spawns")?, reader).map_err(within("spawns"))?;
        state.read_over(value, reader)?;

        state.settle_bodies(has_cache).map_err(within("bodies"))?;
        state.settle_rules().map_err(within("rules"))?;
        state.settle_constraints(has_cache).map_err(within("constraints"))?;
        state.settle_contacts(has_cache).map_err(within("contacts"))?;
        state.settle_boxes(has_cache).map_err(within("broad"))?;
        state.settle_triggers(has_cache).map_err(within("triggers"))?;
        state.settle_characters().map_err(within("characters"))?;
        state.settle_vehicles().map_err(within("vehicles"))?;
        state.settle_deformables().map_err(within("deformables"))?;
        if !has_cache {
            state.wake_without_patches();
        }
        Ok(state)
    }
}
