//! The shapes that a `<geometry>` describes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kinetra_collision::{Shape, ShapeError};
use kinetra_math::Vec3;
use kinetra_scene::VisualGeometry;

use super::packages::Packages;
use crate::error::Loaded;
use crate::limits::Limit;
use crate::mesh::{self, Mesh};
use crate::xml::Element;
use crate::{LoadOptions, LoadProblem, files};

pub struct GeometryReader<'a> {
    options: &'a LoadOptions,
    packages: Packages,
    /// By file, the bits of the scale, and whether the triangles are kept.
    meshes: HashMap<(PathBuf, [u64; 3], bool), Vec<Shape<f64>>>,
}

impl<'a> GeometryReader<'a> {
    pub fn new(folder: &Path, options: &'a LoadOptions) -> Self {
        Self { options, packages: Packages::new(folder, &options.package_folders), meshes: HashMap::new() }
    }

    /// The shapes of a `<collision>`: one for a primitive, and one for each object in a mesh file.
    pub fn shapes(&mut self, collision: Element) -> Loaded<Vec<Shape<f64>>> {
        let element = described(collision)?;
        if element.tag() != "mesh" {
            return match primitive(element) {
                Err(error)
                    if matches!(error.problem, LoadProblem::Shape(ShapeError::InvalidSize { value: 0.0, .. })) =>
                {
                    element.doubt_by_name("a size is zero, so it touches nothing");
                    Ok(Vec::new())
                }
                shape => Ok(vec![shape?]),
            };
        }
        // PyBullet's mark for terrain and the like.
        let keeps_triangles = collision.get("concave").is_some_and(|it| matches!(it.text(), "yes" | "true"));
        let (scale, name) = (scale(element)?, element.required("filename")?.text());
        let path = match self.packages.find(element.required("filename")?) {
            Err(_) if self.options.skip_missing_geometry => {
                element.doubt_by_name(format_args!("it touches nothing: cannot find {name:?}"));
                return Ok(Vec::new());
            }
            path => path.map_err(|problem| element.error(problem))?,
        };
        let key = (path, scale.to_array().map(f64::to_bits), keeps_triangles);
        if let Some(shapes) = self.meshes.get(&key) {
            return Ok(shapes.clone());
        }
        element.spend_on_file(&key.0)?;
        let pieces = mesh::read(&key.0, &files::extension(&key.0)).map_err(|problem| element.error(problem))?;
        element.spend(Limit::MeshParts, pieces.iter().map(Mesh::part_count).sum())?;
        let mut shapes = Vec::new();
        for piece in pieces {
            let piece = piece.scaled(scale);
            match if keeps_triangles { piece.surface() } else { piece.collision_shape(self.options) } {
                Err(ShapeError::Empty) => element.doubt_by_name("an object in it has no area, and touches nothing"),
                shape => shapes.push(shape.map_err(|error| element.error(error))?),
            }
        }
        self.meshes.insert(key, shapes.clone());
        Ok(shapes)
    }

    /// What a `<visual>` looks like. Its mesh is found but not read.
    pub fn appearance(&self, visual: Element) -> Loaded<VisualGeometry> {
        let element = described(visual)?;
        if element.tag() != "mesh" {
            return primitive(element).map(VisualGeometry::Shape);
        }
        let path = self.packages.find(element.required("filename")?).map_err(|problem| element.error(problem))?;
        Ok(VisualGeometry::MeshFile { path, scale: scale(element)? })
    }
}

/// The element inside `<geometry>`.
fn described(owner: Element) -> Loaded<Element> {
    let geometry = owner.required_child("geometry")?;
    let shape = geometry.children().next().map(Element::mark_read);
    shape.ok_or_else(|| geometry.error(LoadProblem::Missing("a <box>, <cylinder>, <sphere> or <mesh>".to_owned())))
}

fn primitive(element: Element) -> Loaded<Shape<f64>> {
    let size = |name| element.required(name)?.number();
    let shape = match element.tag() {
        "box" => Shape::cuboid(Vec3::from(element.required("size")?.array()?) / 2.0),
        "sphere" => Shape::sphere(size("radius")?),
        "cylinder" => Shape::cylinder(size("radius")?, size("length")? / 2.0),
        "capsule" => Shape::capsule(size("radius")?, size("length")? / 2.0),
        _ => return Err(element.broken_rule("the shape is unknown; use a box, cylinder, capsule, sphere or mesh")),
    };
    shape.map_err(|error| element.error(error))
}

fn scale(mesh: Element) -> Loaded<Vec3<f64>> {
    let Some(scale) = mesh.get("scale") else { return Ok(Vec3::repeat(1.0)) };
    match scale.numbers()?[..] {
        [all] => Ok(Vec3::repeat(all)),
        _ => scale.array().map(Vec3::from),
    }
}
