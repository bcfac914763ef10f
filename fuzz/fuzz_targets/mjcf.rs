//! Loads MJCF.

#![no_main]

use kinetra_fuzz::{models, mutate};

libfuzzer_sys::fuzz_target!(init: models::prepare("mjcf", "xml"), |bytes: &[u8]| models::check(bytes));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate(data, size, most, seed, models::change)
});
