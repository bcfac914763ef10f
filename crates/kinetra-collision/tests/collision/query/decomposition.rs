use kinetra_collision::{DecompositionOptions, Shape, ShapeError};
use kinetra_math::{Fixed, Pose, Quat, Vec3};

use super::oracle::{assert_near, level, parts};
use super::samples::{Mesh, Samples, lathe, torus};

const CUP: [[f64; 2]; 6] = [[0.0, 0.0], [0.5, 0.0], [0.5, 1.0], [0.44, 1.0], [0.44, 0.08], [0.0, 0.08]];

fn decompose((vertices, triangles): &Mesh, options: DecompositionOptions) -> Shape<f64> {
    Shape::convex_decomposition(vertices, triangles, options).unwrap()
}

fn holds(shape: &Shape<f64>, point: Vec3<f64>) -> bool {
    parts(shape).iter().any(|(_, pose, part)| level(part, pose.inverse_point(point)) < 1e-5)
}

fn clearance(shape: &Shape<f64>, point: [f64; 3]) -> f64 {
    shape.closest_point(Pose::IDENTITY, point, f64::MAX).unwrap().unwrap().distance
}

fn assert_covered(shape: &Shape<f64>, (vertices, triangles): &Mesh, is_solid: impl Fn(Vec3<f64>) -> bool) {
    for [a, b, c] in triangles.iter().map(|indices| indices.map(|index| vertices[index as usize])) {
        assert!(holds(shape, a) && holds(shape, (a + b + c) / 3.0));
    }
    let mut samples = Samples::new();
    assert!((0..20_000).map(|_| samples.point(2.0)).filter(|&point| is_solid(point)).all(|point| holds(shape, point)));
}

/// Two arms 2 m long, 0.7 m wide and 1 m high.
fn letter_l() -> Mesh {
    let outline = [[0.0, 0.0], [2.0, 0.0], [2.0, 0.7], [0.7, 0.7], [0.7, 2.0], [0.0, 2.0]];
    let vertices = [0.0, 1.0].iter().flat_map(|&z| outline.map(|[x, y]| Vec3::new(x, y, z))).collect();
    let ends = (1..5).flat_map(|at| [[0, at + 1, at], [6, at + 6, at + 7]]);
    let sides = (0..6).flat_map(|at| [[at, (at + 1) % 6, (at + 1) % 6 + 6], [at, (at + 1) % 6 + 6, at + 6]]);
    (vertices, ends.chain(sides).collect())
}

#[test]
fn an_l_is_two_boxes_however_it_is_turned_or_wound() {
    for (turn, inverted) in [(Vec3::ZERO, false), (Vec3::new(0.4, -0.9, 0.3), false), (Vec3::ZERO, true)] {
        let (mut mesh, turn) = (letter_l(), Quat::from_rotation_vector(turn));
        mesh.0.iter_mut().for_each(|vertex| *vertex = turn * *vertex);
        mesh.1.iter_mut().filter(|_| inverted).for_each(|indices| indices.reverse());
        let shape = decompose(&mesh, DecompositionOptions::default());
        assert_eq!(parts(&shape).len(), 2);
        assert_near(shape.mass_properties(1.0).mass, 2.31, 1e-6);
        assert_near(clearance(&shape, (turn * Vec3::new(1.0, 1.0, 0.5)).to_array()), 0.3, 1e-6);
        assert_covered(&shape, &mesh, |point| {
            let point = turn.inverse() * point;
            point.min_component() > 0.0 && point.z < 1.0 && point.x.min(point.y) < 0.7 && point.x.max(point.y) < 2.0
        });
    }
}

#[test]
fn a_cup_keeps_its_cavity_even_with_holes_and_flipped_triangles() {
    let whole = lathe(&CUP, 24);
    let mut torn = whole.clone();
    torn.1 = (0..)
        .zip(&whole.1)
        .filter(|(at, _)| at % 61 != 3)
        .map(|(at, &[a, b, c])| if at % 5 == 0 { [b, a, c] } else { [a, b, c] })
        .collect();
    for mesh in [whole, torn] {
        let shape = decompose(&mesh, DecompositionOptions::default());
        assert!(parts(&shape).len() <= 32);
        for z in [0.6, 0.8, 1.0] {
            assert!(clearance(&shape, [0.0, 0.0, z]) > 0.39, "{}", clearance(&shape, [0.0, 0.0, z]));
        }
        assert!(clearance(&shape, [0.0, 0.0, 0.2]) > 0.08);
        assert_covered(&shape, &mesh, |Vec3 { x, y, z }| {
            let radius = (x * x + y * y).sqrt();
            z > 0.0 && z < 1.0 && radius < 0.49 && (radius > 0.44 || z < 0.08)
        });
    }
}

#[test]
fn a_torus_keeps_its_hole_within_any_budget() {
    let mesh = torus(1.0, 0.3, [32, 12]);
    for (max_pieces, hole) in [(4, 0.4), (8, 0.6), (32, 0.65)] {
        let shape = decompose(&mesh, DecompositionOptions::default().with_max_pieces(max_pieces));
        assert!(parts(&shape).len() <= max_pieces);
        assert!(clearance(&shape, [0.0; 3]) > hole, "{max_pieces} pieces leave {}", clearance(&shape, [0.0; 3]));
        assert_covered(&shape, &mesh, |Vec3 { x, y, z }| {
            Vec3::new((x * x + y * y).sqrt() - 1.0, 0.0, z).length() < 0.28
        });
    }
}

#[test]
fn a_convex_mesh_is_one_hull_and_a_sheet_gets_a_thickness() {
    let drum = lathe(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], 20);
    assert_eq!(parts(&decompose(&drum, DecompositionOptions::default())).len(), 1);

    let mut sheet = letter_l();
    sheet.1.retain(|indices| indices.iter().all(|&index| index < 6));
    let shape = decompose(&sheet, DecompositionOptions::default());
    assert_covered(&shape, &sheet, |_| false);
    assert!(clearance(&shape, [1.2, 1.2, 0.0]) > 0.45 && clearance(&shape, [0.3, 0.3, 0.1]) > 0.09);
}

#[test]
fn the_result_repeats_and_bad_input_is_a_typed_error() {
    let (mesh, options) = (letter_l(), DecompositionOptions::default());
    assert_eq!(decompose(&mesh, options), decompose(&mesh, options));
    let (vertices, triangles) = mesh;
    let fixed: Vec<Vec3<Fixed>> = vertices.iter().map(|vertex| vertex.cast()).collect();
    assert_eq!(parts(&Shape::convex_decomposition(&fixed, &triangles, options).unwrap().cast().unwrap()).len(), 2);
    for bad in [
        options.with_max_pieces(0),
        options.with_max_pieces(usize::MAX),
        options.with_tolerance(f64::NAN),
        options.with_tolerance(-1.0),
    ] {
        assert_eq!(Shape::convex_decomposition(&vertices, &triangles, bad), Err(ShapeError::InvalidDecomposition));
    }
    assert_eq!(Shape::convex_decomposition(&vertices, &[[0, 0, 1]], options), Err(ShapeError::Empty));
    assert!(matches!(
        Shape::convex_decomposition(&vertices, &[[0, 1, 99]], options),
        Err(ShapeError::InvalidIndex { .. })
    ));
    let lost = [Vec3::X, Vec3::Y, Vec3::Z * f64::NAN];
    assert!(matches!(Shape::convex_decomposition(&lost, &[[0, 1, 2]], options), Err(ShapeError::InvalidPoint { .. })));
}
