//! Reads a saved world or batch, and steps one that is accepted. An input is the content alone, so its
//! checksum is always right.

#![no_main]

use kinetra_fuzz::{cbor, in_repository, mutate, seed};
use kinetra_samples::Sample;
use kinetra_world::{Batch, Settings, World};

fn content(file: &[u8]) -> &[u8] {
    &file[24..file.len() - 8]
}

fn framed(content: &[u8]) -> Vec<u8> {
    let mut file = [b"\x89kinetra\r\n\x1a\n\x01\0\x02\0", &(content.len() as u64).to_le_bytes()[..], content].concat();
    file.extend(xxhash_rust::xxh3::xxh3_64(&file).to_le_bytes());
    file
}

/// Each sample that is small, and the files of version 1, which hold every kind of thing: with caches and without.
fn prepare() {
    for (name, _) in Sample::<f64>::features() {
        let mut sample = Sample::<f64>::feature(name, [0.0; 3].into(), Settings::default()).expect("a sample");
        (0..12).for_each(|_| _ = sample.step().expect("a step"));
        for (form, file) in [("whole", sample.world.to_bytes()), ("compact", sample.world.to_compact_bytes())] {
            assert_eq!(framed(content(&file)), file);
            if file.len() < 50_000 {
                seed("saved_world", &format!("{name}-{form}"), content(&file));
            }
        }
    }
    for name in ["version-1", "version-1-soft", "version-1-batch"] {
        let path = in_repository(&format!("crates/kinetra/tests/reference/{name}.kinetra"));
        let old = std::fs::read(path).expect("a saved world");
        seed("saved_world", name, content(&old));
        if let Ok(mut world) = World::<f64>::from_bytes(&old) {
            world.step(1.0 / 120.0).expect("a step");
            seed("saved_world", &format!("{name}-whole"), content(&world.to_bytes()));
        } else {
            seed(
                "saved_world",
                &format!("{name}-whole"),
                content(&Batch::<f64>::from_bytes(&old).expect("a batch").to_bytes()),
            );
        }
    }
}

libfuzzer_sys::fuzz_target!(init: prepare(), |content: &[u8]| {
    let file = framed(content);
    if content.get(..32).is_some_and(|start| start.windows(5).any(|word| word == b"batch")) {
        drop(Batch::<f64>::from_bytes(&file).map(|mut batch| (batch.step(1.0 / 120.0, 1), batch.reset(None))));
    } else if let Ok(mut world) = World::<f64>::from_bytes(&file) {
        World::<f64>::from_bytes(&world.to_bytes()).expect("what was read can be saved and read again");
        drop(world.step(1.0 / 120.0));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate(data, size, most, seed, cbor::change)
});
