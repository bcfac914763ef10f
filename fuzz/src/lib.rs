//! What the targets share: seeds, and mutations that keep an input well-formed, so that it gets past the parser.

pub mod cbor;
#[cfg(feature = "models")]
pub mod models;

use std::path::{Path, PathBuf};

use fastrand::Rng;

/// A path from the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Adds an input to the corpus that cargo-fuzz gives a target.
pub fn seed(target: &str, name: &str, bytes: &[u8]) {
    let folder = in_repository("fuzz/corpus").join(target);
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join(name), bytes)).expect("writing a seed");
}

/// Changes the first `size` bytes of `data` by `change`, or now and then as libFuzzer would. Returns the new size.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32, change: Change) -> usize {
    let random = &mut Rng::with_seed(seed.into());
    let changed = if random.u8(..5) == 0 { None } else { change(&data[..size], random) };
    match changed.filter(|changed| changed.len() <= most) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

/// Makes another input of one, if it can.
pub type Change = fn(&[u8], &mut Rng) -> Option<Vec<u8>>;
