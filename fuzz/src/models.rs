//! Seeds, changes and the check for MJCF and URDF.

use std::fs;
use std::sync::OnceLock;

use fastrand::Rng;
use kinetra_formats::{LoadOptions, load_str};

use crate::{in_repository, seed};

/// It holds the meshes and the models that the seeds name.
const DATA: &str = "crates/kinetra-formats/tests/formats/data";
const SEED_FOLDERS: [&str; 5] =
    [DATA, "fuzz/seeds", "models", "crates/kinetra/tests/reference", "crates/kinetra/tests/reference/forces"];
const WORDS: [&str; 14] =
    ["", "0", "1", "2", "3", "-1", "7", "1e308", "-1e308", "1e-300", "1e-9", "1e9", "2147483647", "world"];

/// The text of every seed, from which parts are grafted.
static DONOR: OnceLock<String> = OnceLock::new();

/// Seeds a target with the repository's files of this extension.
pub fn prepare(target: &str, extension: &str) {
    let entries = SEED_FOLDERS.into_iter().flat_map(|folder| fs::read_dir(in_repository(folder)).expect("seeds"));
    let paths = entries.flatten().map(|entry| entry.path());
    let mut donor = String::new();
    for (index, path) in paths.filter(|path| path.extension().is_some_and(|it| it == extension)).enumerate() {
        let text = fs::read_to_string(path).expect("reading a seed");
        seed(target, &format!("seed-{index}"), text.as_bytes());
        donor.push_str(&text);
    }
    DONOR.get_or_init(|| donor);
}

/// A load gives an error with a line and a remedy, or a scene that can be used.
pub fn check(bytes: &[u8]) {
    let options = LoadOptions::new().with_floating_base(bytes.len() % 4 == 1).with_strict(bytes.len() % 16 == 2);
    let options = options.with_skip_missing_geometry(bytes.len().is_multiple_of(3));
    match load_str(&String::from_utf8_lossy(bytes), in_repository(DATA), &options) {
        Ok(scene) => {
            scene.keyframes().expect("a loaded scene is valid");
            drop(scene.to_model::<f64>());
        }
        Err(error) => assert!(error.line.is_some() && error.to_string().contains("; "), "{error}"),
    }
}

/// The start and the end of some piece that begins with `first` and ends with `last`, and has neither between.
fn piece(text: &str, first: &str, last: &str, random: &mut Rng) -> Option<(usize, usize)> {
    let from = text.floor_char_boundary(random.usize(..=text.len()));
    let end = from + text[from..].find(last)?;
    Some((text[..end].rfind(first)?, end + last.len()))
}

/// Some attribute: where the space before it is, and the start and the end of its value.
fn attribute(text: &str, random: &mut Rng) -> Option<(usize, usize, usize)> {
    let (space, start) = piece(text, " ", "=\"", random)?;
    Some((space, start, start + text[start..].find('"')?))
}

/// Changes a value, or adds or removes an attribute or an element without children.
pub fn change(bytes: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let text = str::from_utf8(bytes).ok()?;
    let donor = if random.bool() { text } else { DONOR.get()? };
    let ((space, start, end), (other_space, other_start, other_end)) =
        (attribute(text, random)?, attribute(donor, random)?);
    let (range, new) = match random.u8(..8) {
        0 => (start..end, vec![random.choice(WORDS)?; text[start..end].split(' ').count()].join(" ")),
        1 | 2 => {
            let mut words: Vec<_> = text[start..end].split(' ').collect();
            let place = random.usize(..words.len());
            words[place] = random.choice(WORDS)?;
            (start..end, words.join(" "))
        }
        3 => {
            let name = &text[space..start];
            let (at, _) = random.choice(donor.match_indices(name).collect::<Vec<_>>())?;
            (start..end, donor[at + name.len()..].split('"').next()?.to_owned())
        }
        4 => (space..if random.bool() { space } else { end + 1 }, donor[other_space..=other_end].to_owned()),
        5 if random.bool() => (start..end, donor[other_start..other_end].to_owned()),
        5 => (space..end + 1, String::new()),
        choice => {
            let ((start, end), (from, to)) = (piece(text, "<", "/>", random)?, piece(donor, "<", "/>", random)?);
            if choice == 6 { (start..start, donor[from..to].to_owned()) } else { (start..end, String::new()) }
        }
    };
    Some([&text[..range.start], &new, &text[range.end..]].concat().into_bytes())
}
