//! MuJoCo's four ways to weigh a mesh.

use kinetra_collision::Shape;
use kinetra_math::{MassProperties, Sym3, Vec3};

use crate::mesh::Mesh;
use crate::{LoadProblem, inertia};

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// Its convex hull.
    Convex,
    /// The solid that it encloses.
    Exact,
    /// As `Exact`, but every tetrahedron counts as positive, which overweighs a concave mesh.
    Legacy,
    /// Its surface.
    Shell,
}

pub const METHODS: [(&str, Method); 4] =
    [("convex", Method::Convex), ("exact", Method::Exact), ("legacy", Method::Legacy), ("shell", Method::Shell)];

type Triangle = [Vec3<f64>; 3];

/// The mass properties at a density of 1 kg/m³, or 1 kg/m² for a shell.
///
/// Each triangle is joined to the centroid of the surface, and those tetrahedra give the centre of mass. Joined to
/// that centre, they give the mass and the inertia.
pub fn of(mesh: &Mesh, method: Method) -> Result<MassProperties<f64>, LoadProblem> {
    if method == Method::Shell && mesh.triangles.is_empty() {
        return Err(LoadProblem::Rule(
            "a shell needs faces; give the mesh some, or use `inertia=\"convex\"`".to_owned(),
        ));
    } else if method == Method::Convex || mesh.triangles.is_empty() {
        return Ok(Shape::convex_hull(&mesh.vertices)?.mass_properties(1.0));
    }
    let about = |apex: Vec3<f64>| mesh.triangles.iter().map(move |it| it.map(|at| mesh.vertices[at as usize] - apex));
    let area = |[a, b, c]: Triangle| (b - a).cross(c - a).length() / 2.0;
    let weight = |triangle @ [a, b, c]: Triangle| match method {
        Method::Shell => area(triangle),
        Method::Legacy => a.dot(b.cross(c)).abs() / 6.0,
        _ => a.dot(b.cross(c)) / 6.0,
    };
    // A simplex with n corners, whose sum is s, has the centroid s / n and ∫ r rᵀ = (Σ v vᵀ + s sᵀ) / (n (n + 1)).
    let corners = if method == Method::Shell { 3.0 } else { 4.0 };
    let apex = centroid(about(Vec3::ZERO), area, 3.0);
    let center = apex + centroid(about(apex), weight, corners);
    let (mut mass, mut spread) = (0.0, Sym3::ZERO);
    for triangle @ [a, b, c] in about(center) {
        let squares = [a, b, c, a + b + c].into_iter().fold(Sym3::ZERO, |sum, it| sum + Sym3::outer(it, it));
        mass += weight(triangle);
        spread += squares * (weight(triangle) / (corners * (corners + 1.0)));
    }
    if mass > 0.0 {
        return Ok(MassProperties { mass, center, inertia: inertia::from_spread(spread) });
    }
    Err(LoadProblem::Rule(
        "it is flat or inside out, so it has no mass; repair it, or use `inertia=\"shell\"`".to_owned(),
    ))
}

fn centroid(triangles: impl Iterator<Item = Triangle>, weight: impl Fn(Triangle) -> f64, corners: f64) -> Vec3<f64> {
    let (total, moment) = triangles.fold((0.0, Vec3::ZERO), |(total, moment), triangle @ [a, b, c]| {
        (total + weight(triangle), moment + (a + b + c) * weight(triangle))
    });
    moment / (total * corners)
}
