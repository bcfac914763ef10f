//! The triangles of a COLLADA scene, in metres. Each instance of a geometry is a piece.
//!
//! As in ROS, `up_axis` turns nothing: a mesh's axes are its link's.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::rc::Rc;
use std::str::FromStr;

use kinetra_math::{Mat3, Quat, Vec3};

use super::painted::PaintedPiece;
use super::{Mesh, fan};
use crate::limits::Limit;
use crate::xml::{Attribute, Document, Element};

/// Instances of instances multiply, and may form a cycle. This bounds what a file can expand to.
const MOST_NODES: usize = 100_000;

type Decoded<T> = Result<T, String>;

/// `x ↦ linear x + offset`.
#[derive(Clone, Copy)]
struct Affine {
    linear: Mat3<f64>,
    offset: Vec3<f64>,
}

impl Affine {
    fn linear(linear: Mat3<f64>) -> Self {
        Self { linear, offset: Vec3::ZERO }
    }

    fn scaling(factors: Vec3<f64>) -> Self {
        Self::linear(Mat3::from_columns(Vec3::X * factors.x, Vec3::Y * factors.y, Vec3::Z * factors.z))
    }

    fn after(self, inner: Self) -> Self {
        Self { linear: self.linear * inner.linear, offset: self.linear * inner.offset + self.offset }
    }

    fn apply(self, mut mesh: Mesh) -> Decoded<Mesh> {
        mesh.vertices.iter_mut().for_each(|vertex| *vertex = self.linear * *vertex + self.offset);
        if self.linear.x.cross(self.linear.y).dot(self.linear.z) < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Mesh::new(mesh.vertices, mesh.triangles)
    }
}

/// Is shown each `<instance_geometry>`, in the order of the pieces.
type Observer<'o> = &'o mut dyn for<'a> FnMut(&File<'a>, Element<'a>) -> Decoded<()>;

pub fn decode(bytes: &[u8]) -> Decoded<Vec<Mesh>> {
    decode_observed(bytes, &mut |_, _| Ok(()))
}

pub fn decode_painted(bytes: &[u8]) -> Decoded<Vec<PaintedPiece>> {
    let mut colors = Vec::new();
    let pieces = decode_observed(bytes, &mut |file, instance| file.colors(instance).map(|own| colors.push(own)))?;
    colors.resize(pieces.len(), Vec::new());
    Ok(pieces.into_iter().zip(colors).collect())
}

fn decode_observed(bytes: &[u8], observe: Observer) -> Decoded<Vec<Mesh>> {
    let document = Document::parse(&kinetra_files::decode_text(bytes), Path::new("COLLADA"), Rc::default())
        .map_err(|error| error.to_string())?;
    let root = document.root();
    let unit = root.child("asset").and_then(|asset| asset.child("unit"));
    let metres = unit.map_or(Ok(1.0), |unit| unit.number_or("meter", 1.0)).map_err(|error| error.to_string())?;
    let to_metres = Affine::scaling(Vec3::repeat(metres));
    let file = File::new(root);
    let scene = match root.child("scene").and_then(|scene| scene.child("instance_visual_scene")) {
        Some(instance) => Some(file.target(instance, "url", "visual_scene")?),
        None => root.child("library_visual_scenes").and_then(|library| library.child("visual_scene")),
    };
    match scene {
        Some(scene) => file.instances(scene, to_metres, observe),
        None => {
            let geometries = root.all("library_geometries").flat_map(|library| library.all("geometry"));
            geometries.map(|geometry| to_metres.apply(file.geometry(geometry)?)).collect()
        }
    }
}

/// Elements by tag and id: exporters reuse an id for elements of different kinds.
struct File<'a>(HashMap<(&'a str, &'a str), Element<'a>>);

impl<'a> File<'a> {
    fn new(root: Element<'a>) -> Self {
        Self(
            root.descendants()
                .filter_map(|element| Some(((element.tag(), element.get("id")?.text()), element)))
                .collect(),
        )
    }

    fn target(&self, user: Element<'a>, attribute: &str, tag: &'static str) -> Decoded<Element<'a>> {
        let id = user.get(attribute).map_or("", Attribute::text).trim_start_matches('#');
        self.0.get(&(tag, id)).copied().ok_or_else(|| format!("it has no <{tag}> with the id {id:?}"))
    }

    fn instances(&self, scene: Element<'a>, to_metres: Affine, observe: Observer) -> Decoded<Vec<Mesh>> {
        let (mut pieces, mut pending) = (Vec::new(), vec![(scene, to_metres)]);
        let (mut nodes, mut size, mut meshes) = (0, 0, HashMap::new());
        while let Some((node, outer)) = pending.pop() {
            let transform = node.children().try_fold(outer, then_transform)?;
            for child in node.children() {
                match child.tag() {
                    "node" => pending.push((child, transform)),
                    "instance_node" => pending.push((self.target(child, "url", "node")?, transform)),
                    "instance_geometry" => {
                        observe(self, child)?;
                        let mesh: &Mesh = match meshes.entry(child.get("url").map(Attribute::text)) {
                            Entry::Occupied(entry) => entry.into_mut(),
                            Entry::Vacant(entry) => {
                                entry.insert(self.geometry(self.target(child, "url", "geometry")?)?)
                            }
                        };
                        size += mesh.part_count();
                        pieces.push(transform.apply(mesh.clone())?);
                    }
                    "instance_controller" => return Err("it has a skinned or morphed mesh".to_owned()),
                    _ => {}
                }
                nodes += 1;
                if nodes > MOST_NODES || Limit::MeshParts.check(size).is_err() {
                    return Err("its nodes instance each other without end, or too often".to_owned());
                }
            }
        }
        Ok(pieces)
    }

    /// Of each triangle of an instance: the diffuse colour of its material, and opaque, since exporters disagree on
    /// which end of the scale is transparent.
    fn colors(&self, instance: Element<'a>) -> Decoded<Vec<Option<[f32; 4]>>> {
        let diffuse = |binding: Element<'a>| {
            let material = self.target(binding, "target", "material").ok()?;
            let effect = self.target(material.child("instance_effect")?, "url", "effect").ok()?;
            let shader = effect.child("profile_COMMON")?.child("technique")?;
            let color = shader.children().find_map(|shader| shader.child("diffuse"))?.child("color")?;
            words(color).ok()?.first_chunk().map(|&[red, green, blue]| [red, green, blue, 1.0])
        };
        let bindings = instance.descendants().filter(|element| element.tag() == "instance_material");
        let bound: HashMap<_, _> = bindings.map(|it| (it.get("symbol").map(Attribute::text), diffuse(it))).collect();
        let (mut colors, mut triangles) = (Vec::new(), Vec::new());
        for primitive in self.target(instance, "url", "geometry")?.child("mesh").into_iter().flat_map(Element::children)
        {
            add_triangles(primitive, &mut triangles)?;
            colors
                .resize(triangles.len(), bound.get(&primitive.get("material").map(Attribute::text)).copied().flatten());
        }
        Ok(colors)
    }

    fn geometry(&self, geometry: Element<'a>) -> Decoded<Mesh> {
        let Some(mesh) = geometry.child("mesh").or(geometry.child("convex_mesh")) else { return Ok(Mesh::default()) };
        let mut triangles = Vec::new();
        for primitive in mesh.children() {
            add_triangles(primitive, &mut triangles)?;
        }
        if triangles.is_empty() {
            return Ok(Mesh::default());
        }
        let input = mesh.child("vertices").and_then(|it| input(it, "POSITION")).ok_or("a mesh has no positions")?;
        // Some exporters give each mesh's source the same id, so the mesh's own come first.
        let id = input.get("source").map(|source| source.text().trim_start_matches('#'));
        let own = mesh.all("source").find(|source| source.get("id").map(Attribute::text) == id);
        let source = own.map_or_else(|| self.target(input, "source", "source"), Ok)?;
        let numbers: Vec<f64> = words(source.child("float_array").ok_or("a source has no <float_array>")?)?;
        let accessor = source.child("technique_common").and_then(|technique| technique.child("accessor"));
        let (first, stride) = accessor
            .map_or(Ok((0, 3)), |it| -> Decoded<_> { Ok((count(it, "offset", 0)?, count(it, "stride", 3)?.max(3))) })?;
        let points = numbers.get(first..).unwrap_or_default().chunks(stride).filter_map(<[f64]>::first_chunk);
        Mesh::new(points.map(|&point| Vec3::from(point)).collect(), triangles).map(without_unused_vertices)
    }
}

/// Meshes may share a source, and a hull must hold only a mesh's own points.
fn without_unused_vertices(Mesh { vertices, mut triangles }: Mesh) -> Mesh {
    let (mut used, mut new_indices) = (Vec::new(), vec![None; vertices.len()]);
    for index in triangles.as_flattened_mut() {
        let old = *index as usize;
        *index = *new_indices[old].get_or_insert_with(|| {
            used.push(vertices[old]);
            used.len() as u32 - 1
        });
    }
    Mesh { vertices: used, triangles }
}

/// `outer` after the transform that `element` is, if it is one.
fn then_transform(outer: Affine, element: Element) -> Decoded<Affine> {
    if !["matrix", "translate", "rotate", "scale", "lookat", "skew"].contains(&element.tag()) {
        return Ok(outer);
    }
    Ok(outer.after(match (element.tag(), &words::<f64>(element)?[..]) {
        ("matrix", rows) if rows.len() == 16 => {
            let column = |index: usize| Vec3::new(rows[index], rows[4 + index], rows[8 + index]);
            Affine { linear: Mat3::from_columns(column(0), column(1), column(2)), offset: column(3) }
        }
        ("translate", &[x, y, z]) => Affine { linear: Mat3::IDENTITY, offset: Vec3::new(x, y, z) },
        ("scale", &[x, y, z]) => Affine::scaling(Vec3::new(x, y, z)),
        ("rotate", &[x, y, z, degrees]) => {
            let turn = Vec3::new(x, y, z).normalized().map(|axis| Quat::from_axis_angle(axis, degrees.to_radians()));
            Affine::linear(turn.unwrap_or_default().to_matrix())
        }
        // It aims a camera or a light, whose nodes hold no triangles.
        ("lookat", _) => Affine::linear(Mat3::IDENTITY),
        (tag, _) => return Err(format!("a node's <{tag}> is malformed or not supported")),
    }))
}

fn add_triangles(primitive: Element, triangles: &mut Vec<[u32; 3]>) -> Decoded<()> {
    let kind = primitive.tag();
    if !["triangles", "polylist", "polygons", "trifans", "tristrips"].contains(&kind) {
        return Ok(());
    }
    // Each corner has one index for each distinct offset of the inputs.
    let last = primitive.all("input").try_fold(0, |last, it| count(it, "offset", 0).map(|offset| offset.max(last)))?;
    let offset = count(input(primitive, "VERTEX").ok_or("a primitive has no vertices")?, "offset", 0)?;
    let sizes = (kind == "polylist").then(|| primitive.child("vcount")).flatten();
    for list in primitive.all("p").chain(primitive.all("ph").filter_map(|holed| holed.child("p"))) {
        let corners: Vec<u32> = words(list)?.into_iter().skip(offset).step_by(last.saturating_add(1)).collect();
        match kind {
            "triangles" if !corners.len().is_multiple_of(3) => return Err("a triangle is cut short".to_owned()),
            "triangles" => triangles.extend(corners.as_chunks::<3>().0),
            "tristrips" => triangles.extend(corners.windows(3).enumerate().map(|(index, it)| match index % 2 {
                0 => [it[0], it[1], it[2]],
                _ => [it[1], it[0], it[2]],
            })),
            "polylist" => {
                let mut rest = &corners[..];
                for size in words(sizes.ok_or("a <polylist> has no <vcount>")?)? {
                    let (polygon, after) = rest.split_at_checked(size).ok_or("a polygon is cut short")?;
                    triangles.extend(fan(polygon));
                    rest = after;
                }
            }
            _ => triangles.extend(fan(&corners)),
        }
    }
    Ok(())
}

fn input<'a>(parent: Element<'a>, semantic: &str) -> Option<Element<'a>> {
    parent.all("input").find(|input| input.get("semantic").is_some_and(|it| it.text() == semantic))
}

fn count(element: Element, name: &str, default: usize) -> Decoded<usize> {
    let parsed = element.get(name).map_or(Ok(default), |attribute| attribute.text().trim().parse());
    parsed.map_err(|_| format!("the `{name}` of an <{}> is not a whole number", element.tag()))
}

fn words<T: FromStr>(element: Element) -> Decoded<Vec<T>> {
    // Geometries may share a source, which each then reads.
    element.spend(Limit::Visits, 1 + element.text().len() / 16).map_err(|error| error.problem.to_string())?;
    let parse = |word: &str| word.parse().map_err(|_| format!("a <{}> holds \"{word:.40}\"", element.tag()));
    element.text().split_ascii_whitespace().map(parse).collect()
}
