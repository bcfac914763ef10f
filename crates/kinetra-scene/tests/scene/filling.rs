//! Closed meshes filled with tetrahedra.

use std::f64::consts::PI;

use kinetra_collision::Shape;
use kinetra_math::{Pose, Real, Vec3};
use kinetra_scene::internal::prepare_deformable;
use kinetra_scene::{Deformable, Elements};

use crate::deformables::{Mesh, globe, render_mesh, turned};

/// Checks that no tetrahedron is a sliver, and that every outer vertex is on the surface. Returns the volume.
#[track_caller]
fn sound_volume(solid: &Deformable, distance: impl Fn(Vec3<f64>) -> f64) -> f64 {
    let mesh = prepare_deformable(solid).unwrap();
    assert_eq!(solid.elements, Elements::Solid(mesh.tetrahedra.clone()), "it needed repairs");
    for tetrahedron in &mesh.tetrahedra {
        let [a, b, c, d] = tetrahedron.map(|corner| mesh.positions[corner as usize]);
        for [a, b, c, d] in [[a, b, c, d], [a, c, b, d], [a, d, b, c], [b, c, a, d], [b, d, a, c], [c, d, a, b]] {
            let (u, v) = ((b - a).cross(c - a), (b - a).cross(d - a));
            let angle = u.cross(v).length().arctangent(u.dot(v)).to_degrees();
            assert!((10.0..166.0).contains(&angle), "a dihedral angle of {angle}°");
        }
    }
    for &corner in mesh.triangles.as_flattened() {
        assert!(distance(mesh.origin + mesh.positions[corner as usize]).abs() < 1e-6);
    }
    mesh.volume
}

#[track_caller]
fn filled_volume((vertices, triangles): &Mesh, cell_size: f64) -> f64 {
    let shape = Shape::triangle_mesh(vertices, triangles).unwrap();
    let solid = Deformable::filled(vertices.clone(), triangles.clone(), cell_size).unwrap();
    sound_volume(&solid, |at| shape.closest_point(Pose::IDENTITY, at, 1.0).unwrap().unwrap().distance)
}

fn cuboid(half_extents: [f64; 3], place: impl Fn(Vec3<f64>) -> Vec3<f64>) -> Mesh {
    let mesh = prepare_deformable(&Deformable::solid_box(half_extents, [2; 3]).unwrap()).unwrap();
    (mesh.positions.into_iter().map(place).collect(), mesh.triangles)
}

fn joined((mut vertices, mut triangles): Mesh, other: Mesh) -> Mesh {
    triangles.extend(other.1.iter().map(|triangle| triangle.map(|corner| corner + vertices.len() as u32)));
    vertices.extend(other.0);
    (vertices, triangles)
}

/// Chords that are a cell long lie below a unit sphere by a share of its volume that goes with their square.
#[test]
fn a_ball_converges_to_its_volume() {
    for cell_size in [0.61, 0.5, 0.37, 0.23, 0.16] {
        let volume = sound_volume(&Deformable::solid_sphere(1.0, cell_size).unwrap(), |at| at.length() - 1.0);
        let lost = 1.0 - volume / (4.0 / 3.0 * PI);
        assert!(lost > 0.0 && lost < 0.5 * cell_size * cell_size, "{lost} at {cell_size}");
    }
}

#[test]
fn a_torus_with_seams_is_filled_around_its_hole() {
    let torus = render_mesh(49, |u, v| {
        let ring = turned(Vec3::Z, 2.0 * PI * u, Vec3::X + turned(Vec3::Y, 2.0 * PI * v, Vec3::X * 0.4));
        turned(Vec3::X, 0.7, ring) + Vec3::repeat(3.0)
    });
    let share = filled_volume(&torus, 0.13) / (2.0 * PI * PI * 0.16);
    assert!((0.97..1.0).contains(&share), "{share}");
    let fill = || Deformable::filled(torus.0.clone(), torus.1.clone(), 0.2).unwrap();
    assert_eq!(fill(), fill());
    assert!(fill().validate().unwrap()[0].message.contains("welded"));
}

#[test]
fn a_box_keeps_its_edges_along_the_axes_and_its_volume_in_any_turn() {
    let aligned = filled_volume(&cuboid([0.5, 0.31, 0.2], |at| at), 0.1);
    assert!((aligned - 0.248).abs() < 1e-9, "{aligned}");
    for step in 1..8 {
        let axis = Vec3::new(1.0, f64::from(step), 2.0).normalized().unwrap();
        let share = filled_volume(&cuboid([0.5, 0.3, 0.2], |at| turned(axis, f64::from(step), at)), 0.08) / 0.24;
        assert!((0.96..1.0).contains(&share), "{share}");
    }
}

#[test]
fn a_cavity_stays_empty_and_an_overlap_counts_once() {
    let hollow = joined(cuboid([0.5; 3], |at| at), cuboid([0.3; 3], |at| -at));
    let inside_out = (hollow.0.iter().map(|&at| -at).collect(), hollow.1.clone());
    let overlapping = joined(cuboid([0.5; 3], |at| at), cuboid([0.5; 3], |at| at + Vec3::repeat(0.7)));
    for (mesh, volume) in [(hollow, 1.0 - 0.216), (inside_out, 1.0 - 0.216), (overlapping, 2.0 - 0.027)] {
        let filled = filled_volume(&mesh, 0.1);
        assert!((filled - volume).abs() < 0.005 * volume, "{filled} for {volume}");
    }
}

#[test]
fn what_cannot_be_filled_is_refused() {
    let refusal =
        |(vertices, triangles): Mesh, size| Deformable::filled(vertices, triangles, size).unwrap_err().to_string();
    let (vertices, triangles) = globe(9, 1.0);
    assert!(refusal((vertices, triangles[..100].to_vec()), 0.2).contains("it is open"));
    assert!(refusal(globe(9, 1.0), 5.0).contains("give a smaller cell size"));
    assert!(refusal(globe(9, 1.0), 1e-4).contains("give a larger cell size"));
    assert!(refusal(globe(9, 1.0), f64::NAN).contains("its cell size is NaN"));
}
