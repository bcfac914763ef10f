//! The manual's links lead somewhere, its commands run, and its Rust is among the doctests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Folder;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Its lines, each with the label of the block of code that it is in, if any.
struct Page {
    /// From the repository's root.
    name: String,
    lines: Vec<(Option<String>, String)>,
}

impl Page {
    fn read(name: &str) -> Self {
        let (mut block, mut lines) = (None, Vec::new());
        for line in read(name).lines() {
            match line.trim_start().strip_prefix("```") {
                Some(label) => block = block.is_none().then(|| label.to_owned()),
                None => lines.push((block.clone(), line.to_owned())),
            }
        }
        Self { name: name.into(), lines }
    }

    fn all() -> Vec<Self> {
        let names = files_in("docs").filter(|name| name.ends_with(".md"));
        names.chain(["README.md".into()]).map(|name| Self::read(&name)).collect()
    }

    fn lines_in(&self, block: Option<&str>) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(move |line| line.0.as_deref() == block).map(|line| &*line.1)
    }

    fn links(&self) -> impl Iterator<Item = &str> {
        let links = self.lines_in(None).flat_map(|line| line.split("](").skip(1));
        links.map(|rest| rest.split_once(')').unwrap().0).filter(|link| !link.starts_with("https://"))
    }

    /// As GitHub makes them of headings.
    fn anchors(&self) -> impl Iterator<Item = String> {
        self.lines_in(None).filter(|line| line.starts_with('#')).map(|line| {
            let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
            words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
        })
    }
}

fn path(name: &str) -> PathBuf {
    Path::new(ROOT).join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

fn files_in(folder: &str) -> impl Iterator<Item = String> {
    fs::read_dir(path(folder)).unwrap().map(move |file| format!("{folder}/{}", file.unwrap().file_name().display()))
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for page in Page::all().iter().chain([&Page::read("benches/peers/README.md")]) {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path(&page.name) } else { path(&page.name).with_file_name(file) };
            let has_anchor = || Page::read(target.to_str().unwrap()).anchors().any(|it| it == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = Page::read("README.md");
    for name in files_in("docs").filter(|name| name.ends_with(".md")) {
        let is_its_row = |line: &str| line.starts_with("| [") && line.contains(&format!("]({name}) |"));
        assert!(readme.lines_in(None).any(is_its_row), "{name}");
    }
}

#[test]
fn all_rust_is_run_as_doctests() {
    let crates = read("crates/kinetra/src/lib.rs") + &read("crates/bevy_kinetra/src/lib.rs");
    for Page { name, lines } in Page::all() {
        // Rustdoc takes a block without a label for Rust.
        let labels = lines.iter().filter_map(|line| line.0.as_deref());
        for label in labels.filter(|label| label.is_empty() || label.starts_with("rust")) {
            assert_eq!(label, "rust", "{name}");
            assert!(crates.contains(&format!("include_str!(\"../../../{name}\")")), "{name} is not in `mod manual`");
        }
    }
}

#[test]
fn commands_run() {
    let folder = Folder::new();
    fs::create_dir(folder.path("models")).unwrap();
    files_in("models").for_each(|name| folder.write(&name, read(&name)));
    let pages = Page::all();
    let lines = pages.iter().flat_map(|page| page.lines_in(Some("sh"))).map(|line| line.split('#').next().unwrap());
    let commands =
        lines.filter_map(|line| line.strip_prefix("kinetra ").or(line.strip_prefix("cargo run --release -- ")));
    let commands: Vec<_> = commands.collect();
    assert!(commands.len() >= 4);
    for command in commands {
        assert!(!folder.text(command).is_empty(), "{command}");
    }
}
