//! Snapshots, hashes and saved worlds.

use std::ffi::c_char;

use kinetra::{SavedWorldError, Snapshot, World};

use crate::border::{Buffer, Failure, Outcome, Table, Typed, items, text};
use crate::handles::{KinetraSnapshot, KinetraWorld};
use crate::status::KinetraStatus;
use crate::world::{AnyWorld, WORLDS};

type AnySnapshot = any!(Snapshot);

static SNAPSHOTS: Table<AnySnapshot> = Table::new("snapshot");

/// `typed!`, for two things that must have one number type.
macro_rules! alike {
    ($pair:expr, ($first:ident, $second:ident) => $body:expr) => {
        match $pair {
            (Typed::F32($first), Typed::F32($second)) => $body,
            (Typed::F64($first), Typed::F64($second)) => $body,
            (Typed::Fixed($first), Typed::Fixed($second)) => $body,
            _ => return Err(Failure::new(KinetraStatus::NotApplicable, "the two have different number types")),
        }
    };
}

/// Creates a snapshot of all that can change in a world. It shares the world's shapes and scenes, and may outlive it.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_snapshot_create(
    world: KinetraWorld,
    mut snapshot: Option<&mut KinetraSnapshot>,
) -> KinetraStatus {
    call! {
        let snapshot = need!(snapshot);
        snapshot.id = SNAPSHOTS.insert(retyped!(&*WORLDS.get(world.id)?.read()?, world => world.snapshot()));
    }
}

/// Destroys a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_snapshot_destroy(snapshot: KinetraSnapshot) -> KinetraStatus {
    call!(SNAPSHOTS.remove(snapshot.id)?)
}

/// Overwrites a snapshot of the same number type. It allocates only for what has grown.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_save(world: KinetraWorld, snapshot: KinetraSnapshot) -> KinetraStatus {
    call! {
        let (world, snapshot) = (WORLDS.get(world.id)?, SNAPSHOTS.get(snapshot.id)?);
        alike!((&*world.read()?, &mut *snapshot.write()?), (world, snapshot) => world.save(snapshot));
    }
}

/// Makes a world the one that was saved, with its handles, events and settings. Only its threads stay its own.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_restore(world: KinetraWorld, snapshot: KinetraSnapshot) -> KinetraStatus {
    call! {
        let (world, snapshot) = (WORLDS.get(world.id)?, SNAPSHOTS.get(snapshot.id)?);
        alike!((&mut *world.write()?, &*snapshot.read()?), (world, snapshot) => world.restore(snapshot));
    }
}

/// Writes a fingerprint of a world's state. It is the same on any platform, for one version of kinetra.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_get_state_hash(world: KinetraWorld, mut hash: Option<&mut u64>) -> KinetraStatus {
    call!(*need!(hash) = reading!(world => world.state_hash()))
}

/// Writes where two worlds first differ, by body and field, or an empty string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_diff(
    world: KinetraWorld,
    other: KinetraWorld,
    text: *mut c_char,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let text = Buffer::list("text", text, capacity, need!(count))?;
        let (world, other) = (WORLDS.get(world.id)?, WORLDS.get(other.id)?);
        let difference = alike!((&*world.read()?, &*other.read()?), (world, other) => world.diff(other));
        text.fill_text(&difference.map(|difference| difference.to_string()).unwrap_or_default())?;
    }
}

/// Writes the whole world, in a form that any platform and any later version can read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_to_bytes(
    world: KinetraWorld,
    bytes: *mut u8,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let bytes = Buffer::list("bytes", bytes, capacity, need!(count))?;
        let saved = reading!(world => world.to_bytes());
        bytes.fill(&mut saved.into_iter())?;
    }
}

fn read(bytes: &[u8]) -> Outcome<AnyWorld> {
    let number = match World::from_bytes(bytes) {
        Err(SavedWorldError::NumberType { found: "f32", .. }) => Typed::F32(()),
        Err(SavedWorldError::NumberType { .. }) => Typed::Fixed(()),
        read => return Ok(Typed::F64(Box::new(read?))),
    };
    Ok(retyped!(number, () => World::from_bytes(bytes)?))
}

/// Creates the world that was saved, in its number type and with its handles. It uses no threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_from_bytes(
    bytes: *const u8,
    count: usize,
    mut world: Option<&mut KinetraWorld>,
) -> KinetraStatus {
    call! {
        let world = need!(world);
        world.id = WORLDS.insert(read(items("bytes", bytes, count)?)?);
    }
}

/// Writes the bytes of `kinetra_world_to_bytes` to a file. A failure or a crash leaves any old file as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_write_file(world: KinetraWorld, path: *const c_char) -> KinetraStatus {
    call! {
        let path = text("path", path)?;
        reading!(world => world.write_file(path)?)
    }
}

/// As `kinetra_world_from_bytes`, from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_read_file(
    path: *const c_char,
    mut world: Option<&mut KinetraWorld>,
) -> KinetraStatus {
    call! {
        let (world, path) = (need!(world), text("path", path)?);
        let refusal = |error| Failure::new(KinetraStatus::BadFile, format!("{path}: {error}"));
        world.id = WORLDS.insert(read(&std::fs::read(path).map_err(refusal)?)?);
    }
}
