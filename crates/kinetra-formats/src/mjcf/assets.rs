//! `<asset>`. A file is read when something first needs it, and once.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use kinetra_collision::Shape;
use kinetra_math::{MassProperties, Pose, Quat, Vec3};
use kinetra_scene::VisualGeometry;

use super::compiler::Compiler;
use super::defaults::{Class, Defaults, Styled};
use super::mesh_mass::{self, Method};
use super::{builtin_mesh, height_field, items, placement};
use crate::error::Loaded;
use crate::limits::Limit;
use crate::mesh::{self, Mesh};
use crate::xml::{Attribute, Element, Names};
use crate::{LoadOptions, LoadProblem, files};

/// Choosing a hull's corners takes time in proportion to their number, for each corner of the mesh.
const MOST_CHOSEN_CORNERS: i32 = 1000;

pub struct Assets<'a> {
    pub meshes: Names<'a, MeshAsset<'a>>,
    pub height_fields: Names<'a, HeightFieldAsset<'a>>,
    /// The colour of each material.
    pub materials: Names<'a, [f32; 4]>,
}

impl<'a> Assets<'a> {
    pub fn read(root: Element<'a>, compiler: &Compiler, defaults: &Defaults<'a>) -> Loaded<Self> {
        let mut assets =
            Self { meshes: Names::new("mesh"), height_fields: Names::new("hfield"), materials: Names::new("material") };
        let mut generated_parts = 0;
        for element in items(root, "asset") {
            let path = element.get("file").map(|file| compiler.of(element).find_asset(file));
            match element.tag() {
                "mesh" => {
                    // A line of text stands for much work, so too many are refused before any is made.
                    generated_parts += element.peek("builtin").map_or(0, builtin_mesh::part_count);
                    Limit::MeshParts.check(generated_parts).map_err(|problem| element.error(problem))?;
                    let mesh = MeshAsset::new(defaults.style(element, "mesh", Class::MAIN)?, path)?;
                    assets.meshes.insert(element, name(element), mesh)?;
                }
                "hfield" => {
                    element.mark_read().ignore_parts(&["size", "nrow", "ncol", "elevation", "content_type"]);
                    let field = HeightFieldAsset { element, path, shape: OnceCell::new() };
                    assets.height_fields.insert(element, name(element), field)?;
                }
                "material" => {
                    let styled = defaults.style(element, "material", Class::MAIN)?;
                    styled.layers.iter().for_each(|layer| layer.ignore());
                    let color = styled.overlay("rgba", [1.0; 4])?.map(|channel| channel as f32);
                    assets.materials.insert(element, element.name(), color)?;
                }
                "texture" | "skin" => element.ignore(),
                _ => {}
            }
        }
        Ok(assets)
    }
}

/// The given name, or else that of the file without its folder and extension.
pub fn name(asset: Element<'_>) -> &str {
    let file = asset.get("file").map_or("", Attribute::text).rsplit(['/', '\\']).next().unwrap_or_default();
    asset.get("name").map_or_else(|| file.rsplit_once('.').map_or(file, |(stem, _)| stem), Attribute::text)
}

/// Where an asset's file was found, if it names one.
type Found = Option<Result<PathBuf, LoadProblem>>;

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Loaded<T>) -> Loaded<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

pub struct HeightFieldAsset<'a> {
    pub element: Element<'a>,
    path: Found,
    shape: OnceCell<Shape<f64>>,
}

impl HeightFieldAsset<'_> {
    pub fn is_missing(&self) -> bool {
        matches!(self.path, Some(Err(_)))
    }

    pub fn shape(&self) -> Loaded<Shape<f64>> {
        let path = || self.path.clone().transpose().map_err(|problem| self.element.error(problem));
        cached(&self.shape, || height_field::read(self.element, path()?.as_deref())).cloned()
    }
}

pub struct MeshAsset<'a> {
    pub styled: Styled<'a>,
    path: Found,
    scale: Vec3<f64>,
    /// The frame that the vertices are taken into before they are scaled, in the file's.
    reference: Pose<f64>,
    method: Method,
    /// Whether a plugin would generate it, or it is a built-in surface.
    pub is_generated: bool,
    mesh: OnceCell<Mesh>,
    shape: OnceCell<Shape<f64>>,
    surface: OnceCell<Shape<f64>>,
    unit_mass: OnceCell<MassProperties<f64>>,
    appearance: OnceCell<VisualGeometry>,
}

impl<'a> MeshAsset<'a> {
    fn new(styled: Styled<'a>, path: Found) -> Loaded<Self> {
        styled.ignore(&["normal", "texcoord", "facetexcoord", "smoothnormal", "material"]);
        // These are read if the mesh is used.
        styled.ignore(&["vertex", "face", "content_type", "maxhullvert", "builtin", "params"]);
        let rotation = styled.get("refquat").map_or(Ok(Quat::IDENTITY), placement::quaternion)?;
        let is_generated = styled.element.peek("builtin").is_some_and(|it| !builtin_mesh::is_supported(it))
            || styled.element.children().any(|child| child.tag() == "plugin");
        Ok(Self {
            is_generated,
            path,
            scale: styled.array("scale", [1.0; 3])?.into(),
            reference: Pose::new(styled.array("refpos", [0.0; 3])?.into(), rotation),
            method: styled.keyword("inertia", &mesh_mass::METHODS, Method::Legacy)?,
            styled,
            mesh: OnceCell::new(),
            shape: OnceCell::new(),
            surface: OnceCell::new(),
            unit_mass: OnceCell::new(),
            appearance: OnceCell::new(),
        })
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.path, Some(Err(_)))
    }

    pub fn mesh(&self) -> Loaded<&Mesh> {
        cached(&self.mesh, || self.load(|path, format| mesh::read(path, format).map(Mesh::joined)))
    }

    /// Its mesh, with the vertices numbered as in its file.
    pub fn in_file_order(&self) -> Loaded<Mesh> {
        self.styled.element.spend(Limit::TextBytes, self.styled.element.size())?;
        self.load(mesh::read_in_order)
    }

    fn load(&self, read: fn(&Path, &str) -> Result<Mesh, LoadProblem>) -> Loaded<Mesh> {
        let element = self.styled.element;
        let mut mesh = match self.path.clone().transpose().map_err(|problem| element.error(problem))? {
            Some(path) => {
                element.spend_on_file(&path)?;
                let format = self.format()?.map_or_else(|| files::extension(&path), Into::into);
                read(&path, &format).map_err(|problem| element.error(problem))?
            }
            None => match element.get("builtin") {
                Some(builtin) => builtin_mesh::generate(element, builtin)?,
                None => inline_mesh(element)?,
            },
        };
        element.spend(Limit::MeshParts, mesh.part_count())?;
        mesh.vertices.iter_mut().for_each(|vertex| *vertex = self.reference.inverse_point(*vertex));
        Ok(mesh.scaled(self.scale))
    }

    fn format(&self) -> Loaded<Option<&'static str>> {
        let types = [("model/stl", "stl"), ("model/obj", "obj"), ("model/vnd.mujoco.msh", "msh")];
        self.styled.get("content_type").map(|it| it.keyword(&types)).transpose()
    }

    /// One shape for the whole file, however many objects it holds.
    pub fn shape(&self, options: &LoadOptions) -> Loaded<Shape<f64>> {
        let make = || {
            let most = match self.styled.get("maxhullvert") {
                Some(most) if most.integer()? > MOST_CHOSEN_CORNERS => {
                    most.element.warn(format!("a <mesh maxhullvert> above {MOST_CHOSEN_CORNERS} is not applied"));
                    usize::MAX
                }
                Some(most) if most.integer()? > 3 => most.integer()? as usize,
                Some(most) if most.integer()? != -1 => return Err(most.invalid("a number above 3, or -1 for no limit")),
                _ => usize::MAX,
            };
            self.mesh()?
                .collision_shape(options)
                .and_then(|shape| mesh::limit_corners(shape, most))
                .map_err(|error| self.styled.element.error(error))
        };
        cached(&self.shape, make).cloned()
    }

    /// Its triangles, as a shape.
    pub fn surface(&self) -> Loaded<Shape<f64>> {
        cached(&self.surface, || self.mesh()?.surface().map_err(|error| self.styled.element.error(error))).cloned()
    }

    pub fn vertex_count(&self) -> Loaded<usize> {
        let element = self.styled.element;
        match element.peek("builtin").filter(|builtin| ["wedge", "plate"].contains(&builtin.text())) {
            Some(_) => Ok(element.required("params")?.numbers()?.iter().take(2).product::<f64>() as usize),
            None => Ok(self.mesh()?.vertices.len()),
        }
    }

    /// Its mass properties at a density of 1.
    pub fn unit_mass(&self) -> Loaded<MassProperties<f64>> {
        let make = || mesh_mass::of(self.mesh()?, self.method).map_err(|problem| self.styled.element.error(problem));
        cached(&self.unit_mass, make).copied()
    }

    /// Its file, unread, if a viewer can place that by a scale alone; otherwise its triangles.
    pub fn appearance(&self) -> Loaded<VisualGeometry> {
        let make = || {
            let is_plain = self.reference == Pose::IDENTITY;
            match &self.path {
                Some(Ok(path)) if is_plain && ["stl", "obj", "dae"].contains(&&*files::extension(path)) => {
                    return Ok(VisualGeometry::MeshFile { path: path.clone(), scale: self.scale });
                }
                _ => {}
            }
            let Mesh { vertices, triangles } = self.mesh()?;
            if triangles.is_empty() {
                let hull = Shape::convex_hull(vertices).map_err(|error| self.styled.element.error(error))?;
                return Ok(VisualGeometry::Shape(hull));
            }
            Ok(VisualGeometry::Triangles { vertices: vertices[..].into(), triangles: triangles[..].into() })
        };
        cached(&self.appearance, make).cloned()
    }
}

fn inline_mesh(element: Element) -> Loaded<Mesh> {
    let missing = || element.error(LoadProblem::Missing("the attribute `file` or `vertex`".to_owned()));
    let vertex = element.get("vertex").ok_or_else(missing)?;
    let vertices = triples(vertex, vertex.numbers()?)?.into_iter().map(Vec3::from).collect();
    let triangles = element.get("face").map_or(Ok(Vec::new()), |face| triples(face, face.list("indices from 0")?))?;
    Mesh::new(vertices, triangles).map_err(|reason| element.broken_rule(format!("{reason}; count from 0")))
}

fn triples<T: Copy>(attribute: Attribute, numbers: Vec<T>) -> Loaded<Vec<[T; 3]>> {
    match numbers.as_chunks() {
        (triples, []) => Ok(triples.to_vec()),
        _ => Err(attribute.invalid("a multiple of three numbers")),
    }
}
