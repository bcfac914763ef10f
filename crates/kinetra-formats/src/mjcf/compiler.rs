//! `<compiler>`: units, folders, and the rules for mass.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::error::Loaded;
use crate::xml::{Attribute, Element};
use crate::{LoadProblem, files};

/// MJCF's `[false, true, auto]`, with `None` for the last.
pub const TRISTATE: [(&str, Option<bool>); 3] = [("false", Some(false)), ("true", Some(true)), ("auto", None)];

pub struct Compiler<'a> {
    /// Radians in the file's unit of angle.
    pub angle_unit: f64,
    /// Letters from `xyzXYZ`. Lower case turns with the frame.
    pub euler_sequence: [u8; 3],
    pub auto_limits: bool,
    /// `None`: only where there is no `<inertial>`.
    pub inertia_from_geoms: Option<bool>,
    pub inertia_groups: RangeInclusive<i32>,
    pub least_mass: f64,
    pub least_inertia: f64,
    pub balance_inertia: bool,
    pub total_mass: Option<Attribute<'a>>,
    pub fit_to_bounds: bool,
    pub align_free: bool,
    strip_paths: bool,
    folder: PathBuf,
    mesh_folder: PathBuf,
    /// Those of attached models, by their numbers.
    attached: HashMap<usize, Self>,
}

impl<'a> Compiler<'a> {
    /// The settings of the model itself, with those of the models that it attaches.
    pub fn read_all(root: Element<'a>, folder: &Path, models: &[(usize, PathBuf)]) -> Loaded<Self> {
        let mut by_model = HashMap::<_, Vec<_>>::new();
        root.all("compiler").for_each(|element| by_model.entry(element.model()).or_default().push(element));
        let of_model = |model| by_model.get(model).map_or(&[][..], Vec::as_slice);
        let attached = models.iter().map(|(model, folder)| Ok((*model, Self::read_model(of_model(model), folder)?)));
        Ok(Self { attached: attached.collect::<Loaded<_>>()?, ..Self::read(root, folder)? })
    }

    pub fn read(root: Element<'a>, folder: &Path) -> Loaded<Self> {
        Self::read_model(&root.all("compiler").filter(|it| it.model() == root.model()).collect::<Vec<_>>(), folder)
    }

    /// The settings of the model that an element was written in.
    pub fn of(&self, element: Element) -> &Self {
        self.attached.get(&element.model()).unwrap_or(self)
    }

    /// There may be several, as after includes; the last to give an attribute holds.
    fn read_model(elements: &[Element<'a>], folder: &Path) -> Loaded<Self> {
        let all = || elements.iter().copied();
        for element in all() {
            element.ignore_parts(&["texturedir", "usethread", "discardvisual", "fusestatic", "passthrough"]);
            element.ignore_parts(&["saveinertial", "savecompiled", "savecanonical", "conflict", "lengthrange"]);
        }
        let get = |name| all().filter_map(|element| element.get(name)).fold(None, |_, last| Some(last));
        let flag = |name, default| get(name).map_or(Ok(default), Attribute::boolean);
        let bound = |name| get(name).map_or(Ok(0.0), Attribute::not_negative);
        get("coordinate").map(|it| it.keyword(&[("local", ())])).transpose()?;
        let degree = std::f64::consts::PI / 180.0;
        let mesh_folder = get("meshdir").or(get("assetdir")).map_or("", Attribute::text);
        Ok(Self {
            angle_unit: get("angle").map_or(Ok(degree), |it| it.keyword(&[("degree", degree), ("radian", 1.0)]))?,
            euler_sequence: get("eulerseq").map_or(Ok(*b"xyz"), euler_sequence)?,
            auto_limits: flag("autolimits", true)?,
            inertia_from_geoms: get("inertiafromgeom").map_or(Ok(None), |it| it.keyword(&TRISTATE))?,
            inertia_groups: get("inertiagrouprange").map_or(Ok(0..=5), group_range)?,
            least_mass: bound("boundmass")?,
            least_inertia: bound("boundinertia")?,
            balance_inertia: flag("balanceinertia", false)?,
            total_mass: get("settotalmass"),
            fit_to_bounds: flag("fitaabb", false)?,
            align_free: flag("alignfree", false)?,
            strip_paths: flag("strippath", false)?,
            folder: folder.to_owned(),
            mesh_folder: files::portable(mesh_folder),
            attached: HashMap::new(),
        })
    }

    /// The file of a mesh or a height field. One that an included file names may also be beside that file.
    pub fn find_asset(&self, file: Attribute) -> Result<PathBuf, LoadProblem> {
        let spelled = files::portable(file.text());
        let name = spelled.file_name().filter(|_| self.strip_paths).map_or(spelled.as_path(), Path::new);
        let beside = file.element.included_from_folder().into_iter();
        let beside = beside.flat_map(|folder| [folder.join(name), folder.join(&self.mesh_folder).join(name)]);
        let candidates = std::iter::once(self.folder.join(&self.mesh_folder).join(name)).chain(beside);
        file.element.shared().finder.find(file.text(), candidates)
    }
}

fn euler_sequence(attribute: Attribute) -> Loaded<[u8; 3]> {
    let letters = <[u8; 3]>::try_from(attribute.text().as_bytes()).ok();
    let letters = letters.filter(|letters| letters.iter().all(|letter| b"xyzXYZ".contains(letter)));
    letters.ok_or_else(|| attribute.invalid("three letters from xyzXYZ"))
}

fn group_range(attribute: Attribute) -> Loaded<RangeInclusive<i32>> {
    match attribute.list("two whole numbers")?[..] {
        [first, last] => Ok(first..=last),
        _ => Err(attribute.invalid("two whole numbers")),
    }
}
