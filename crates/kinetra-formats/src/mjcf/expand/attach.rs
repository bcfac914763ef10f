//! `<attach>`, and the `<model>` assets that it names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::names::{Copied, REFERRING_SECTIONS, references, rename};
use super::{AttachedKeyframes, add_section, child_ids, expand_model, item_ids};
use crate::LoadProblem;
use crate::error::Loaded;
use crate::limits::Limit;
use crate::mjcf::assets;
use crate::xml::{Document, Element, Id};

/// How deeply models may name each other.
const MOST_NESTED: usize = 8;

/// The attributes that name a class or an asset.
const SHARED_NAMES: [&str; 5] = ["class", "childclass", "mesh", "hfield", "material"];

/// The files of attached models. Each is read once.
#[derive(Default)]
pub struct Files {
    read: BTreeMap<PathBuf, ModelFile>,
    /// Those that are being expanded.
    open: Vec<PathBuf>,
}

#[derive(Clone)]
struct ModelFile {
    path: PathBuf,
    root: Id,
    /// Whether it, or a model that it attaches, has any.
    has_keyframes: bool,
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

impl Files {
    pub fn folders(&self, document: &Document) -> Vec<(usize, PathBuf)> {
        self.read.values().map(|file| (document.element(file.root).model(), folder_of(&file.path).to_owned())).collect()
    }

    fn read(&mut self, document: &mut Document, asset: Id, folder: &Path) -> Loaded<ModelFile> {
        let element = document.element(asset).mark_read();
        element.get("content_type").map(|it| it.keyword(&[("text/xml", ())])).transpose()?;
        let path = element.find_model_file(folder)?;
        if let Some(file) = self.read.get(&path) {
            return Ok(file.clone());
        }
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        element
            .require(!self.open.contains(&identity), "the model names itself, perhaps through others; remove one")?;
        element.require(self.open.len() < MOST_NESTED, "models name each other over 8 deep; nest them less")?;
        let root = document.add_model(&path, asset)?;
        document.element(root).require(document.element(root).tag() == "mujoco", "it is not MJCF; attach only that")?;
        self.open.push(identity);
        let attached = expand_model(document, root, folder_of(&path), self)?;
        self.open.pop();
        let has_keyframes = !attached.is_empty() || !item_ids(document.element(root), "keyframe").is_empty();
        Ok(self.read.entry(path.clone()).or_insert(ModelFile { path, root, has_keyframes }).clone())
    }
}

/// Expands the `<attach>` elements of one model.
pub struct Attacher {
    root: Id,
    models: HashMap<String, ModelFile>,
    /// The models and prefixes whose classes and assets have been copied.
    declared: HashSet<(Id, String)>,
    /// The model's own, by tag and attribute.
    options: HashMap<[String; 2], String>,
    pub keyframes: Vec<AttachedKeyframes>,
}

impl Attacher {
    pub fn new(document: &mut Document, root: Id, folder: &Path, files: &mut Files) -> Loaded<Self> {
        let mut models = HashMap::new();
        for asset in item_ids(document.element(root), "asset") {
            if document.element(asset).tag() == "model" {
                let file = files.read(document, asset, folder)?;
                let name = document.element(asset).get("name").or(document.element(file.root).peek("model"));
                let name = name.map_or("MuJoCo Model", |name| name.text()).to_owned();
                if models.insert(name.clone(), file).is_some() {
                    return Err(document.element(asset).error(LoadProblem::DuplicateName { kind: "model", name }));
                }
            }
        }
        let options = options(document.element(root)).map(|(_, key, value)| (key, value.to_owned())).collect();
        Ok(Self { root, models, declared: HashSet::new(), options, keyframes: Vec::new() })
    }

    /// Turns the element into a frame that holds the copy.
    pub fn attach(&mut self, document: &mut Document, attach: Id) -> Loaded {
        let element = document.element(attach);
        let prefix = element.required("prefix")?.text().to_owned();
        let find = |name: &str| {
            let unknown = || element.error(LoadProblem::UnknownName { kind: "model", name: name.to_owned() });
            self.models.get(name).cloned().ok_or_else(unknown)
        };
        let file = element.get("model").map(|name| find(name.text())).transpose()?;
        let source = file.as_ref().map_or(self.root, |file| file.root);
        element.spend(Limit::Visits, document.element(source).descendants().map(|it| 1 + it.size() / 256).sum())?;
        let parts = chosen_parts(element, document.element(source), file.is_some())?;
        let renamed = |name: &str| format!("{prefix}{name}");
        // Within one model, the copy shares the classes and the assets.
        let shared_name = |name: &str| match name {
            _ if file.is_none() => name.to_owned(),
            "main" if prefix.is_empty() => format!("main of {source:?}"),
            _ => renamed(name),
        };
        if file.is_some() && self.declared.insert((source, prefix.clone())) {
            self.copy_declarations(document, source, &shared_name)?;
        }

        let class = parts.first().map_or("main", |&part| inherited_class(document.element(part)));
        let (class, mut copied, mut pairs) = (shared_name(class), Copied::default(), Vec::new());
        document.empty_as("frame", attach);
        document.set(attach, "childclass", class)?;
        for part in parts {
            copied.add_tree(document.element(part));
            pairs.extend(document.copy(part, attach)?);
        }
        rename(document, &pairs, &["name"], &renamed)?;
        rename(document, &pairs, &SHARED_NAMES, &shared_name)?;
        for tag in REFERRING_SECTIONS {
            for item in item_ids(document.element(source), tag) {
                let references = references(document.element(item));
                if references.iter().all(|it| copied.has(it) || it.is_to_world() && tag != "sensor") {
                    copied.add(tag, document.element(item));
                    let section = add_section(document, self.root, tag, item)?;
                    let copies = copied.copy_item(document, (item, section), &renamed)?;
                    restyle(document, &copies, &shared_name)?;
                    pairs.extend(copies);
                }
            }
        }
        if let Some(file) = file.filter(|file| file.has_keyframes) {
            let source = document.element(source);
            self.keyframes.push(AttachedKeyframes::new(attach, (source, file.path), prefix, &pairs));
        }
        Ok(())
    }

    /// Copies what a model declares outside its tree of bodies.
    fn copy_declarations(&self, document: &mut Document, source: Id, renamed: &dyn Fn(&str) -> String) -> Loaded {
        // The options of the model that attaches hold for the whole.
        for (element, key, value) in options(document.element(source)) {
            if self.options.get(&key).is_none_or(|own| own != value) {
                element.warn(format!("<{}> of an attached model is not applied", key.join(" ")));
            }
        }
        let main = add_section(document, self.root, "default", source)?;
        document.set(main, "class", renamed("main"))?;
        for section in child_ids(document.element(source)) {
            match document.element(section).tag() {
                "compiler" | "deformable" | "extension" => drop(document.copy(section, self.root)?),
                "default" => {
                    let pairs = document.copy(section, self.root)?;
                    restyle(document, &pairs, renamed)?;
                }
                "asset" => {
                    let assets = add_section(document, self.root, "asset", section)?;
                    for asset in child_ids(document.element(section)) {
                        let (tag, name) = (document.element(asset).tag(), assets::name(document.element(asset)));
                        if tag != "model" {
                            let name = renamed(name);
                            let pairs = document.copy(asset, assets)?;
                            document.set(pairs[0].1, "name", name)?;
                            restyle(document, &pairs, renamed)?;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Points a copy at the copies of its classes and assets.
fn restyle(document: &mut Document, pairs: &[(Id, Id)], renamed: &dyn Fn(&str) -> String) -> Loaded {
    if document.element(pairs[0].1).peek("class").is_none() {
        document.set(pairs[0].1, "class", "main".to_owned())?;
    }
    rename(document, pairs, &SHARED_NAMES, renamed)
}

/// The body or the frame that is to be copied, or all that is in the world.
fn chosen_parts(attach: Element, source: Element, is_other_model: bool) -> Loaded<Vec<Id>> {
    let (kind, name) = match (attach.get("body"), attach.get("frame")) {
        (Some(_), Some(_)) => return Err(attach.broken_rule("it has both `body` and `frame`; keep one")),
        (Some(name), _) if name.text() != "world" => ("body", name.text()),
        (_, Some(name)) => ("frame", name.text()),
        _ if is_other_model => return Ok(item_ids(source, "worldbody")),
        _ => return Err(attach.broken_rule("it has no `model`, so it needs a `body` or a `frame`; name one")),
    };
    let mut tree = source.children().filter(|section| section.tag() == "worldbody").flat_map(Element::descendants);
    let found = tree.find(|it| it.tag() == kind && it.peek("name").is_some_and(|own| own.text() == name));
    let found = found.ok_or_else(|| attach.error(LoadProblem::UnknownName { kind, name: name.to_owned() }))?;
    let unfinished = found.descendants().any(|it| ["attach", "replicate"].contains(&it.tag()));
    attach.require(!unfinished, "what it copies is not complete before it; move it after the end of that")?;
    Ok(vec![found.id()])
}

fn inherited_class(part: Element<'_>) -> &str {
    let mut around = std::iter::successors(part.parent(), |element| element.parent());
    around.find_map(|element| element.peek("childclass").or(element.peek("class"))).map_or("main", |name| name.text())
}

/// Each attribute in a model's `<option>`: its element, that one's tag with its own name, and its text.
fn options(root: Element<'_>) -> impl Iterator<Item = (Element<'_>, [String; 2], &str)> {
    let elements = root.children().filter(|it| it.tag() == "option").flat_map(Element::descendants);
    elements.flat_map(|it| it.attributes().map(move |(name, value)| (it, [it.tag(), name].map(str::to_owned), value)))
}
