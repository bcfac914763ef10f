//! The points and elements of each type of `<flexcomp>`, numbered as MuJoCo numbers them, since pins count on that.

use std::collections::HashMap;
use std::f64::consts::PI;

use kinetra_math::{Real, Vec3};

use crate::error::Loaded;
use crate::mesh::{self, Mesh};
use crate::mjcf::Context;
use crate::mjcf::defaults::Styled;
use crate::xml::Element;
use crate::{LoadProblem, files};

const MOST_POINTS: u64 = 1 << 22;

/// The six tetrahedra of a grid's cell. A corner's bits 2, 1 and 0 are its x, y and z.
const CELL: [[u32; 4]; 6] = [[0, 4, 2, 3], [0, 1, 4, 3], [4, 6, 2, 3], [4, 7, 6, 3], [4, 1, 5, 3], [4, 5, 7, 3]];

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Grid,
    Box,
    Cylinder,
    Ellipsoid,
    Square,
    Disc,
    Circle,
    Mesh,
    Gmsh,
    Direct,
}

pub const TYPES: [(&str, Type); 10] = [
    ("grid", Type::Grid),
    ("box", Type::Box),
    ("cylinder", Type::Cylinder),
    ("ellipsoid", Type::Ellipsoid),
    ("square", Type::Square),
    ("disc", Type::Disc),
    ("circle", Type::Circle),
    ("mesh", Type::Mesh),
    ("gmsh", Type::Gmsh),
    ("direct", Type::Direct),
];

pub struct Points {
    pub positions: Vec<Vec3<f64>>,
    pub dimension: usize,
    /// One more for each element than there are dimensions. Each is in range.
    pub corners: Vec<u32>,
}

/// `None`, after a warning, if they cannot be had.
pub fn read(context: &Context, styled: &Styled, kind: Type) -> Loaded<Option<Points>> {
    let element = styled.element;
    let dimension = styled.keyword("dim", &[("1", 1), ("2", 2), ("3", 3)], 2)?;
    let scale = Vec3::from(styled.array("scale", [1.0; 3])?);
    styled.ignore(&["count", "spacing", "origin"]);
    let generated = |make: &dyn Fn(&Grid) -> Points| Ok(Some(make(&Grid::read(element)?)));
    match kind {
        Type::Grid => generated(&|grid| grid.filled(dimension)),
        Type::Square => generated(&|grid| grid.filled(2)),
        Type::Disc => generated(&Grid::disc),
        Type::Circle => generated(&Grid::circle),
        Type::Box | Type::Cylinder | Type::Ellipsoid if dimension == 1 => {
            Err(element.broken_rule("its type has no form in one dimension; set `dim` to 2 or 3"))
        }
        Type::Box | Type::Cylinder | Type::Ellipsoid => generated(&|grid| grid.shell(kind, dimension)),
        Type::Direct => direct(element, dimension, scale).map(Some),
        Type::Mesh if dimension > 1 => {
            let Mesh { vertices, triangles } = surface(context, element)?;
            let origin = Vec3::from(styled.array("origin", [0.0; 3])?);
            let mut points = around(origin, vertices, &triangles, dimension);
            points.positions.iter_mut().for_each(|position| *position = position.scale(scale));
            Ok(Some(points))
        }
        Type::Mesh | Type::Gmsh => {
            element.warn_by_name("it is left out: `gmsh` files, and the lines of a mesh, are not supported");
            Ok(None)
        }
    }
}

fn direct(element: Element, dimension: usize, scale: Vec3<f64>) -> Loaded<Points> {
    let (point, listed) = (element.required("point")?, element.required("element")?);
    let (numbers, corners) = (point.numbers()?, listed.list::<u32>("indices from 0")?);
    let (triples, []) = numbers.as_chunks::<3>() else { return Err(point.invalid("a multiple of three numbers")) };
    if !corners.len().is_multiple_of(dimension + 1) || corners.iter().any(|&corner| corner as usize >= triples.len()) {
        let (each, count) = (dimension + 1, triples.len());
        return Err(listed.invalid(&format!("{each} indices for each element, all below {count}")));
    }
    Ok(Points { positions: triples.iter().map(|&it| Vec3::from(it).scale(scale)).collect(), dimension, corners })
}

fn surface(context: &Context, element: Element) -> Loaded<Mesh> {
    if let Some(name) = element.get("mesh") {
        return context.assets.meshes.find(name)?.in_file_order();
    }
    let missing = || element.error(LoadProblem::Missing("the attribute `file` or `mesh`".to_owned()));
    let path = context.compiler.of(element).find_asset(element.get("file").ok_or_else(missing)?);
    let path = path.map_err(|problem| element.error(problem))?;
    element.spend_on_file(&path)?;
    mesh::read_in_order(&path, &files::extension(&path)).map_err(|problem| element.error(problem))
}

/// The triangles, or in three dimensions the tetrahedra that join them to a centre, which becomes the first point.
fn around(center: Vec3<f64>, mut positions: Vec<Vec3<f64>>, triangles: &[[u32; 3]], dimension: usize) -> Points {
    if dimension == 2 {
        return Points { positions, dimension, corners: triangles.concat() };
    }
    positions.insert(0, center);
    Points { positions, dimension, corners: triangles.iter().flat_map(|[a, b, c]| [0, a + 1, b + 1, c + 1]).collect() }
}

pub struct Grid {
    pub counts: [u32; 3],
    spacing: Vec3<f64>,
}

/// Every triple below `counts`, with the last changing fastest.
pub fn places(counts: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..counts[0]).flat_map(move |x| (0..counts[1]).flat_map(move |y| (0..counts[2]).map(move |z| [x, y, z])))
}

impl Grid {
    pub fn read(element: Element) -> Loaded<Self> {
        let mut counts = [10; 3];
        if let Some(count) = element.get("count") {
            let expected = "three whole numbers above 0, whose product is below four million";
            counts = count.list(expected)?.try_into().map_err(|_| count.invalid(expected))?;
            if !(1..=MOST_POINTS).contains(&counts.iter().fold(1u64, |all, &it: &u32| all.saturating_mul(it.into()))) {
                return Err(count.invalid(expected));
            }
        }
        Ok(Self { counts, spacing: element.array_or("spacing", [0.02; 3])?.into() })
    }

    /// Its counts, with one point along each axis that a grid of this dimension lacks.
    pub fn counts_in(&self, dimension: usize) -> [u32; 3] {
        [0, 1, 2].map(|axis| if axis < dimension { self.counts[axis] } else { 1 })
    }

    fn half_extents(&self) -> Vec3<f64> {
        Vec3::from(self.counts.map(|count| f64::from(count - 1) / 2.0)).scale(self.spacing)
    }

    fn filled(&self, dimension: usize) -> Points {
        let counts @ [_, depth, height] = self.counts_in(dimension);
        let position = |place: [u32; 3]| {
            Vec3::from([0, 1, 2].map(|axis| f64::from(place[axis]) - f64::from(counts[axis] - 1) / 2.0))
                .scale(self.spacing)
        };
        let pattern = [&[0, 4][..], &[0, 4, 6, 0, 6, 2], CELL.as_flattened()][dimension - 1];
        let corners = places([0, 1, 2].map(|axis| counts[axis] - u32::from(axis < dimension))).flat_map(|[x, y, z]| {
            pattern.iter().map(move |bits| ((x + (bits >> 2)) * depth + y + (bits >> 1 & 1)) * height + z + (bits & 1))
        });
        Points { positions: places(counts).map(position).collect(), dimension, corners: corners.collect() }
    }

    /// MuJoCo scales the rounded square by its size once more, and so does this.
    fn disc(&self) -> Points {
        let (mut points, [width, depth, _]) = (self.filled(2), self.counts);
        points.positions.iter_mut().for_each(|position| *position = rounded(*position).scale(self.half_extents()));
        // Every diagonal points away from the middle.
        for (cell, [x, y, _]) in points.corners.as_chunks_mut().0.iter_mut().zip(places([width - 1, depth - 1, 1])) {
            let [a, b, c, _, _, d] = *cell;
            if (x < width / 2) != (y < depth / 2) {
                *cell = [a, b, d, b, c, d];
            }
        }
        points
    }

    fn circle(&self) -> Points {
        let count = self.counts[0] - 1;
        let radius = self.spacing.x / 2.0 / (PI / f64::from(count)).sine_cosine().0;
        let position = |index| {
            let (sine, cosine) = (2.0 * PI * f64::from(index) / f64::from(count)).sine_cosine();
            Vec3::new(cosine, sine, 0.0) * radius
        };
        let corners = (0..count).flat_map(|index| [index, (index + 1) % count]).collect();
        Points { positions: (0..count).map(position).collect(), dimension: 1, corners }
    }

    /// The outer points, side by side: low and high z, then y, then x. In two dimensions the top is open.
    fn shell(&self, kind: Type, dimension: usize) -> Points {
        let (mut positions, mut indices, mut triangles) = (Vec::new(), HashMap::new(), Vec::new());
        let sides = [[2, 0, 1], [1, 0, 2], [0, 1, 2]].into_iter().flat_map(|axes| [(axes, false), (axes, true)]);
        for ([normal, along, across], is_high) in
            sides.filter(|&(axes, is_high)| dimension == 3 || axes[0] != 2 || !is_high)
        {
            let mut index = |u, v| {
                let mut place = [if is_high { self.counts[normal] - 1 } else { 0 }; 3];
                (place[along], place[across]) = (u, v);
                *indices.entry(place).or_insert_with(|| {
                    positions.push(self.on_shell(kind, place));
                    positions.len() as u32 - 1
                })
            };
            let (rows, columns) = (self.counts[along], self.counts[across]);
            let side: Vec<_> = places([rows, columns, 1]).map(|[u, v, _]| index(u, v)).collect();
            for [u, v, _] in places([rows - 1, columns - 1, 1]) {
                let [a, b, c, d] = [0, columns, columns + 1, 1].map(|offset| side[(u * columns + v + offset) as usize]);
                triangles.extend(match is_high == (normal == 1) {
                    false => [[a, b, c], [a, c, d]],
                    // The walls of an open shell all lean the same way round.
                    true if dimension == 2 && normal != 2 => [[b, a, d], [b, d, c]],
                    true => [[a, c, b], [a, d, c]],
                });
            }
        }
        around(Vec3::ZERO, positions, &triangles, dimension)
    }

    fn on_shell(&self, kind: Type, place: [u32; 3]) -> Vec3<f64> {
        let share = |axis: usize| 2.0 * f64::from(place[axis]) / f64::from((self.counts[axis] - 1).max(1)) - 1.0;
        let on_cube = Vec3::from([0, 1, 2].map(share));
        let on_shape = match kind {
            Type::Cylinder => rounded(on_cube),
            Type::Ellipsoid => on_cube / on_cube.length(),
            _ => on_cube,
        };
        on_shape.scale(self.half_extents())
    }
}

/// Takes each square about the z axis to the circle within it.
fn rounded(Vec3 { x, y, z }: Vec3<f64>) -> Vec3<f64> {
    Vec3::new(x, y, 0.0).normalized().unwrap_or(Vec3::ZERO) * x.abs().max(y.abs()) + Vec3::Z * z
}
