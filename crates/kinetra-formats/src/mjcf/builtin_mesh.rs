//! The meshes that `<mesh builtin>` generates.

use std::f64::consts::{PI, TAU};

use kinetra_math::Vec3;

use crate::error::Loaded;
use crate::mesh::Mesh;
use crate::xml::{Attribute, Element};

/// Bounds the vertices along any one direction.
const MOST_STEPS: u32 = 500;

/// Whether it is a solid. The others are surfaces, for tactile sensors and cloth.
pub fn is_supported(builtin: Attribute) -> bool {
    let is_flat = || {
        let params = builtin.element.peek("params").and_then(|params| params.numbers().ok());
        params.is_some_and(|params| params.get(6).is_some_and(|&dimensions| dimensions < 3.0))
    };
    !["wedge", "plate", "square", "disc"].contains(&builtin.text()) && !is_flat()
}

/// About how many vertices and triangles it would have, without making them. Zero if its parameters are not valid.
pub fn part_count(builtin: Attribute) -> usize {
    let params = builtin.element.peek("params").and_then(|params| params.numbers().ok()).unwrap_or_default();
    let whole = |value: f64, most: u32| if (0.0..=f64::from(most)).contains(&value) { value as usize } else { 0 };
    match (builtin.text(), &params[..]) {
        ("sphere", &[subdivisions]) => 80 << (2 * whole(subdivisions, 4)),
        ("hemisphere", &[steps]) => 16 * whole(steps, 10).pow(2),
        ("cone", &[corners, _]) => 2 * whole(corners, MOST_STEPS),
        ("supersphere" | "supertorus", &[steps, ..]) => 3 * whole(steps, MOST_STEPS).pow(2),
        ("grid" | "box" | "cylinder" | "ellipsoid", &[i, j, k, ..]) => {
            let [i, j, k] = [i, j, k].map(|count| whole(count, 100));
            i * j * k - i.saturating_sub(2) * j.saturating_sub(2) * k.saturating_sub(2)
        }
        _ => 0,
    }
}

pub fn generate(element: Element, builtin: Attribute) -> Loaded<Mesh> {
    let params = element.required("params")?;
    let whole = |value: f64, least: u32, most: u32| match (f64::from(least)..=f64::from(most)).contains(&value) {
        true if value.fract() == 0.0 => Ok(value as u32),
        _ => Err(params.invalid(&format!("a whole number from {least} to {most} for each count"))),
    };
    let require = |holds: bool, expected: &str| if holds { Ok(()) } else { Err(params.invalid(expected)) };
    match builtin.text() {
        "sphere" => Ok(icosphere(whole(params.number()?, 0, 4)?)),
        "hemisphere" => Ok(hemisphere(whole(params.number()?, 0, 10)? + 1)),
        "cone" => {
            let [corners, top] = params.array()?;
            require((0.0..=1.0).contains(&top), "a count and a radius from 0 to 1")?;
            Ok(cone(whole(corners, 3, MOST_STEPS)?, top))
        }
        "supersphere" => {
            let [steps, around, along] = params.array()?;
            require(around >= 0.0 && along >= 0.0, "a count and two exponents that are not negative")?;
            Ok(supersphere(whole(steps, 3, MOST_STEPS)?, around, along))
        }
        "supertorus" => {
            let [steps, radius, minor, major] = params.array()?;
            let holds = radius > 0.0 && radius <= 1.0 && minor > 0.0 && major > 0.0;
            require(holds, "a count, a radius above 0 and up to 1, and two positive exponents")?;
            Ok(supertorus(whole(steps, 3, MOST_STEPS)?, radius, minor, major))
        }
        kind @ ("grid" | "box" | "cylinder" | "ellipsoid") => {
            let ([i, j, k, x, y, z] | [i, j, k, x, y, z, 3.0]) = params.numbers()?[..] else {
                return Err(params.invalid("three counts and three spacings"));
            };
            Ok(lattice(kind, [whole(i, 2, 100)?, whole(j, 2, 100)?, whole(k, 2, 100)?], Vec3::new(x, y, z)))
        }
        _ => {
            Err(builtin.invalid("sphere, hemisphere, cone, supersphere, supertorus, grid, box, cylinder or ellipsoid"))
        }
    }
}

/// Points that stand for their convex hull.
fn cloud(vertices: impl IntoIterator<Item = Vec3<f64>>) -> Mesh {
    Mesh { vertices: vertices.into_iter().collect(), triangles: Vec::new() }
}

/// Triangles around a point, each turned to face away from it.
fn facing_out(triangles: Vec<[Vec3<f64>; 3]>, inside: Vec3<f64>) -> Mesh {
    let turned =
        |[a, b, c]: [Vec3<f64>; 3]| if (b - a).cross(c - a).dot(a - inside) < 0.0 { [a, c, b] } else { [a, b, c] };
    let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    Mesh { vertices: triangles.into_iter().flat_map(turned).collect(), triangles: indices }
}

/// Cuts a triangle into `steps²`, and pushes their corners out to the unit sphere.
fn bulge([a, b, c]: [Vec3<f64>; 3], steps: u32) -> Vec<[Vec3<f64>; 3]> {
    let at = |i: u32, j: u32| {
        let point = a * f64::from(steps - i - j) + b * f64::from(i) + c * f64::from(j);
        point / point.length()
    };
    let mut triangles = Vec::new();
    for (i, j) in (0..steps).flat_map(|i| (0..steps - i).map(move |j| (i, j))) {
        triangles.push([at(i, j), at(i + 1, j), at(i, j + 1)]);
        if i + j + 1 < steps {
            triangles.push([at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]);
        }
    }
    triangles
}

fn icosphere(subdivisions: u32) -> Mesh {
    let golden = (1.0 + 5.0_f64.sqrt()) / 2.0;
    let in_plane = [[1.0, golden], [-1.0, golden], [1.0, -golden], [-1.0, -golden]];
    let corners = in_plane.map(|[a, b]| [Vec3::new(a, b, 0.0), Vec3::new(0.0, a, b), Vec3::new(b, 0.0, a)]).concat();
    let mut triangles = Vec::new();
    for (i, j, k) in (0..12).flat_map(|i| (0..i).flat_map(move |j| (0..j).map(move |k| (i, j, k)))) {
        // Of an icosahedron's corners, only neighbours are at an acute angle.
        if [(i, j), (j, k), (k, i)].iter().all(|&(a, b)| corners[a].dot(corners[b]) > 0.0) {
            triangles.extend(bulge([corners[i], corners[j], corners[k]], 1));
        }
    }
    for _ in 0..subdivisions {
        triangles = triangles.into_iter().flat_map(|triangle| bulge(triangle, 2)).collect();
    }
    facing_out(triangles, Vec3::ZERO)
}

/// The upper half of an octahedron, rounded and closed.
fn hemisphere(steps: u32) -> Mesh {
    let rim = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y];
    let mut triangles: Vec<_> =
        (0..4).flat_map(|side| bulge([Vec3::Z, rim[side], rim[(side + 1) % 4]], steps)).collect();
    let on_rim = triangles.iter().filter(|[a, b, c]| a.z > 0.0 && b.z == 0.0 && c.z == 0.0);
    let base: Vec<_> = on_rim.map(|&[_, b, c]| [Vec3::ZERO, b, c]).collect();
    triangles.extend(base);
    facing_out(triangles, Vec3::Z * 0.25)
}

fn cone(corners: u32, top: f64) -> Mesh {
    cloud((0..corners).flat_map(|corner| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(corner) / f64::from(corners));
        [Vec3::new(cosine, sine, -1.0), Vec3::new(top * cosine, top * sine, 1.0)]
    }))
}

/// The cosine and the sine, each raised to a power with its sign kept.
fn superellipse(angle: f64, exponent: f64) -> [f64; 2] {
    [libm::cos(angle), libm::sin(angle)].map(|value| libm::pow(value.abs(), exponent).copysign(value))
}

/// A surface over `steps × steps` cells, which `at` places by two fractions. Its outside is along `∂u × ∂v`.
fn sheet(steps: u32, at: impl Fn(f64, f64) -> Vec3<f64>) -> Mesh {
    let cells = |count: u32| (0..count).flat_map(move |v| (0..count).map(move |u| (u, v)));
    let fraction = |step: u32| f64::from(step) / f64::from(steps);
    let index = |u: u32, v: u32| v * (steps + 1) + u;
    let halves = |(u, v)| {
        [[index(u, v), index(u + 1, v), index(u, v + 1)], [index(u + 1, v), index(u + 1, v + 1), index(u, v + 1)]]
    };
    let vertices = cells(steps + 1).map(|(u, v)| at(fraction(u % steps), fraction(v))).collect();
    Mesh { vertices, triangles: cells(steps).flat_map(halves).collect() }
}

fn supersphere(steps: u32, around: f64, along: f64) -> Mesh {
    sheet(steps, |u, v| {
        let ([x, y], [width, z]) = (superellipse(TAU * u - PI, around), superellipse(PI * (v - 0.5), along));
        if v == 0.0 || v == 1.0 { Vec3::Z * z } else { Vec3::new(width * x, width * y, z) }
    })
}

fn supertorus(steps: u32, radius: f64, minor: f64, major: f64) -> Mesh {
    sheet(steps, |u, v| {
        let ([x, y], [out, z]) = (superellipse(TAU * u, major), superellipse(TAU * v.fract(), minor));
        Vec3::new((1.0 + radius * out) * x, (1.0 + radius * out) * y, radius * z)
    })
}

/// The surface points of a grid in a box, pulled in to a cylinder or an ellipsoid if it is one.
fn lattice(kind: &str, counts: [u32; 3], spacing: Vec3<f64>) -> Mesh {
    let [xs, ys, zs] =
        counts.map(|count| (0..count).map(move |index| f64::from(2 * index) / f64::from(count - 1) - 1.0));
    let rows = xs.flat_map(|x| ys.clone().map(move |y| (x, y)));
    let points = rows.flat_map(|(x, y)| zs.clone().map(move |z| Vec3::new(x, y, z)));
    let half = Vec3::from(counts.map(|count| f64::from(count - 1) / 2.0)).scale(spacing);
    cloud(points.filter(|point| point.abs().max_component() == 1.0).map(|point| {
        let across = Vec3::new(point.x, point.y, 0.0);
        let rounded = match kind {
            "ellipsoid" => point / point.length(),
            "cylinder" => across.normalized().unwrap_or(across) * across.abs().max_component() + Vec3::Z * point.z,
            _ => point,
        };
        rounded.scale(half)
    }))
}
