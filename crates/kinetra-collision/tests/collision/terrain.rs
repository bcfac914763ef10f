//! Meshes, height fields and compounds.

use kinetra_collision::{ConvexMethod, Material, Shape};
use kinetra_math::{Pose, Quat, Real, Scalar, Vec3};

use crate::samples::{CONVEX_KINDS, Samples, Touch, Tracked, V, in_every_type, reach};

fn lattice(cells: u32, step: f64, height: impl Fn(f64, f64) -> f64) -> Vec<V> {
    let at = |index: u32| (f64::from(index) - f64::from(cells) / 2.0) * step;
    let places = (0..=cells).flat_map(|row| (0..=cells).map(move |column| (at(column), at(row))));
    places.map(|(x, y)| Vec3::new(x, y, height(x, y))).collect()
}

/// A mesh with the triangles of the [`field`] of the same arguments.
pub fn grid(cells: u32, step: f64, height: impl Fn(f64, f64) -> f64) -> Shape<f64> {
    let firsts = (0..cells).flat_map(|row| (0..cells).map(move |column| row * (cells + 1) + column));
    let triangles: Vec<_> =
        firsts.flat_map(|k| [[k, k + 1, k + cells + 2], [k, k + cells + 2, k + cells + 1]]).collect();
    Shape::triangle_mesh(&lattice(cells, step, height), &triangles).unwrap()
}

pub fn field(cells: u32, step: f64, height: impl Fn(f64, f64) -> f64) -> Shape<f64> {
    let heights: Vec<_> = lattice(cells, step, height).iter().map(|point| point.z).collect();
    Shape::height_field(&heights, cells as usize + 1, [step; 2], 1.0).unwrap()
}

/// The surface of a hull, with each triangle's vertices its own.
pub fn skin(hull: &Shape<f64>) -> Shape<f64> {
    let kinetra_collision::ShapeView::ConvexHull(hull) = hull.view() else { panic!("not a hull") };
    let fans = hull.faces().flat_map(|(_, face)| (2..face.len()).flat_map(|k| [face[0], face[k - 1], face[k]]));
    let vertices: Vec<_> = fans.map(|index| hull.vertices()[index as usize]).collect();
    let triangles: Vec<_> = (0..vertices.len() as u32 / 3).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    Shape::triangle_mesh(&vertices, &triangles).unwrap()
}

pub fn cube_corners(half: f64) -> Vec<V> {
    (0..8).map(|k| Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { half } else { -half }))).collect()
}

fn touches<S: Scalar>(a: &Shape<f64>, b: &Shape<f64>, pose: Pose<f64>) -> Vec<Touch> {
    Tracked::<S>::new(a, b).afresh(pose, 0.02, ConvexMethod::Auto).0
}

fn deepest(touches: &[Touch]) -> f64 {
    touches.iter().map(Touch::separation).fold(f64::MAX, f64::min)
}

#[test]
fn sliding_over_inner_edges_meets_only_the_normal_of_the_slope() {
    fn check<S: Scalar>(ramp: &Shape<f64>) {
        let (mut samples, up) = (Samples::new(10), Vec3::new(-0.364, 0.0, 1.0).normalized().unwrap());
        for kind in 0..CONVEX_KINDS {
            let shape = samples.convex(kind, 0.3);
            let mut pair = Tracked::<S>::new(ramp, &shape);
            for (rotation, line) in
                [(Quat::IDENTITY, 0.0), (Quat::between(Vec3::Z, Vec3::Y), 0.013), (samples.rotation(), 0.2)]
            {
                let rotation = Quat::between(Vec3::Z, up) * rotation;
                let lift = up * (reach(&shape, Pose::from_rotation(rotation), -up) - 0.003);
                for step in -25..25 {
                    let x = f64::from(step) * 0.0213;
                    let pose = Pose::new(Vec3::new(x, line, 0.364 * x) + lift, rotation);
                    let (touches, _) = pair.collide(pose, 0.02, ConvexMethod::Auto);
                    let label = format!("{} kind {kind} line {line} step {step}: {touches:?}", S::NAME);
                    assert!(touches.len() == 1 && (touches[0].normal - up).length() < 1e-5, "{label}");
                    assert!((touches[0].separation() + 0.003).abs() < 0.6e-3, "{label}");
                }
            }
        }
    }
    in_every_type!(check, &grid(8, 0.5, |x, _| 0.364 * x));
    in_every_type!(check, &field(8, 0.5, |x, _| 0.364 * x));
}

#[test]
fn the_skin_of_a_hull_is_met_where_the_hull_is() {
    fn check<S: Scalar>() {
        let mut samples = Samples::new(11);
        for round in 0..60 * CONVEX_KINDS {
            let cube = Shape::convex_hull(&cube_corners(0.7)).unwrap();
            let hull = if samples.below(2) == 0 { cube } else { samples.hull(20, Vec3::new(1.0, 0.8, 0.6)) };
            let shape = samples.convex(round % CONVEX_KINDS, 0.6);
            let (mut solid, mut pose) =
                (Tracked::<f64>::new(&hull, &shape), Pose::new(samples.direction() * 2.5, samples.rotation()));
            let (far, distance) = solid.afresh(pose, 9.0, ConvexMethod::GjkEpa);
            pose.translation += far[0].normal * ([-0.002, 0.002, 0.01, 0.03][samples.below(4)] - distance);
            let distance = solid.afresh(pose, 9.0, ConvexMethod::GjkEpa).1;
            let (touches, bound) = Tracked::<S>::new(&skin(&hull), &shape).afresh(pose, 0.02, ConvexMethod::Auto);
            let label = format!("{} round {round}, {distance} along {:?}: {touches:?}", S::NAME, far[0].normal);
            assert!(bound <= distance.max(0.0) + 1e-5, "{label}: {bound}");
            assert!(
                if distance > 0.02 { touches.is_empty() } else { (deepest(&touches) - distance).abs() < 2.5e-3 },
                "{label}"
            );
        }
    }
    in_every_type!(check);
}

#[test]
fn a_box_over_the_edge_of_a_table_is_not_pushed_by_its_side() {
    fn check<S: Scalar>(table: &Shape<f64>) {
        let (mut samples, cube) = (Samples::new(12), Shape::cuboid([0.3; 3]).unwrap());
        for _ in 0..300 {
            let rotation = Quat::from_rotation_vector(samples.vector(-1.0, 1.0).scale(Vec3::new(1e-3, 1e-3, 1.0)));
            let pose = Pose::new(Vec3::new(samples.between(0.55, 1.15), samples.between(-1.1, 1.1), 1.298), rotation);
            let touches = touches::<S>(table, &cube, pose);
            assert!((-0.004..0.0).contains(&deepest(&touches)), "{} {pose:?} {touches:?}", S::NAME);
            assert!(touches.iter().all(|touch| touch.normal.z > 0.999), "{} {pose:?} {touches:?}", S::NAME);
        }
    }
    in_every_type!(check, &skin(&Shape::convex_hull(&cube_corners(1.0)).unwrap()));
    in_every_type!(check, &field(4, 0.5, |_, _| 1.0));
}

#[test]
fn a_ball_on_rough_ground_is_as_far_as_the_nearest_triangle() {
    let height = |x: f64, y: f64| 0.2 * (5.0 * x + 1.0).sine_cosine().0 * (4.0 * y).sine_cosine().1;
    let (mut samples, ball, terrain) = (Samples::new(13), Shape::sphere(0.25).unwrap(), field(12, 0.3, height));
    let kinetra_collision::ShapeView::HeightField(view) = terrain.view() else { panic!("not a height field") };
    let to_triangle = |point: V, [a, b, c]: [V; 3]| {
        let normal = (b - a).cross(c - a).normalized().unwrap();
        let edges = [(a, b - a), (b, c - b), (c, a - c)];
        let to_edge = |(from, edge): (V, V)| {
            (from + edge * ((point - from).dot(edge) / edge.dot(edge)).clamp(0.0, 1.0) - point).length()
        };
        let is_over = edges.iter().all(|&(from, edge)| edge.cross(point - from).dot(normal) >= 0.0);
        if is_over { normal.dot(point - a).abs() } else { edges.map(to_edge).into_iter().fold(f64::MAX, f64::min) }
    };
    for shape in [&terrain, &grid(12, 0.3, height)] {
        let mut pair = Tracked::<f32>::new(shape, &ball);
        for _ in 0..1500 {
            let Vec3 { x, y, .. } = samples.vector(-1.7, 1.7);
            let center = Vec3::new(x, y, height(x, y) + samples.between(0.2, 0.4));
            let distances = (0..288).map(|part| to_triangle(center, view.triangle(part).unwrap()));
            let distance = distances.fold(f64::MAX, f64::min) - 0.25;
            let (touches, bound) = pair.collide(Pose::from_translation(center), 0.02, ConvexMethod::Auto);
            assert!(bound <= distance + 1e-5, "{center:?}: {bound} above {distance}");
            assert!(
                distance > 0.019 || (deepest(&touches) - distance).abs() < 3e-4,
                "{center:?} {distance} {touches:?}"
            );
        }
    }
}

#[test]
fn a_height_field_pushes_a_buried_shape_up_and_a_mesh_has_two_sides() {
    let mut samples = Samples::new(14);
    for round in 0..10 * CONVEX_KINDS {
        let shape = samples.convex(round % CONVEX_KINDS, 0.15);
        let mut pose = Pose::new(samples.vector(-0.5, 0.5), samples.rotation());
        pose.translation.z = -0.6;
        let buried = touches::<f32>(&field(20, 0.2, |_, _| 0.0), &shape, pose);
        assert!(buried.iter().all(|touch| touch.normal.z > 0.999), "round {round}: {buried:?}");
        assert!((deepest(&buried) + reach(&shape, pose, -Vec3::Z)).abs() < 1e-3, "round {round}: {buried:?}");
        for (ceiling, level) in [(grid(20, 0.2, |_, _| 0.0), 0.0), (field(20, 0.2, |_, _| 0.0), -1.0)] {
            pose.translation.z += level + 0.005 - reach(&shape, pose, Vec3::Z);
            let below = touches::<f32>(&ceiling, &shape, pose);
            assert!(below.iter().all(|touch| touch.normal.z < -0.999), "round {round} at {level}: {below:?}");
            assert!((deepest(&below) + 0.005).abs() < 1e-3, "round {round} at {level}: {below:?}");
        }
    }
}

#[test]
fn a_hole_lets_a_shape_in_and_has_walls() {
    let holes: Vec<_> = (0..18).map(|part| part / 2 == 4).collect();
    let terrain = field(3, 1.0, |_, _| 0.0).with_holes(&holes).unwrap();
    for shape in [Shape::sphere(0.2).unwrap(), Shape::cuboid([0.2; 3]).unwrap()] {
        assert!(touches::<f32>(&terrain, &shape, Pose::IDENTITY).is_empty());
        let wall = touches::<f32>(&terrain, &shape, Pose::from_translation([0.305, 0.1, -0.4]));
        assert!(wall.iter().all(|touch| touch.normal.x < -0.999) && (deepest(&wall) + 0.005).abs() < 1e-5, "{wall:?}");
    }
}

#[test]
fn coplanar_triangles_merge_by_material() {
    let materials: Vec<u16> = (0..800).map(|part| u16::from(part >= 400)).collect();
    let floor = grid(20, 0.1, |_, _| 0.0).with_materials(&[Material::default(); 2], &materials).unwrap();
    let found = touches::<f32>(&floor, &Shape::cuboid([0.43; 3]).unwrap(), Pose::from_translation([0.0, 0.0, 0.429]));
    assert_eq!(found.len(), 2, "{found:?}");
    for touch in found {
        let side = if touch.parts[0] >= 400 { 1.0 } else { -1.0 };
        assert!(touch.points.len() == 4 && touch.points.iter().all(|point| point.0.y * side > -1e-3), "{touch:?}");
    }
}

#[test]
fn triangles_without_area_touch_nothing() {
    let vertices =
        [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 0.2], [0.0, 0.0, 0.4], [0.0, 0.0, 0.6]];
    let mesh = Shape::triangle_mesh(&vertices.map(Vec3::from), &[[3, 4, 5], [3, 3, 3], [0, 1, 2], [0, 1, 2]]).unwrap();
    let found = touches::<f32>(&mesh, &Shape::sphere(0.5).unwrap(), Pose::from_translation([0.0, 0.0, 0.49]));
    assert!(found.len() == 1 && found[0].parts == [2, 0] && (deepest(&found) + 0.01).abs() < 1e-6, "{found:?}");
}

#[test]
fn a_compound_touches_as_its_children_do_in_either_order() {
    let mut samples = Samples::new(15);
    let mut compound = || {
        let child = |kind| (Pose::new(samples.vector(-0.6, 0.6), samples.rotation()), samples.convex(kind, 0.3));
        (0..CONVEX_KINDS).map(child).collect::<Vec<_>>()
    };
    let (children, second) = (compound(), Shape::compound(compound()).unwrap());
    let (whole, mut found) = (Shape::compound(children.clone()).unwrap(), 0);
    let others = [
        second,
        Shape::plane(),
        grid(4, 1.0, |x, _| 0.1 * x),
        field(4, 1.0, |_, y| 0.1 * y),
        Shape::sphere(0.4).unwrap(),
    ];
    for other in others.iter().cycle().take(60) {
        let pose = Pose::new(samples.vector(-0.9, 0.9), Quat::from_rotation_vector(samples.vector(-2.0, 2.0)));
        let (forward, bound) = Tracked::<f64>::new(&whole, other).afresh(pose, 0.02, ConvexMethod::Auto);
        let backward = touches::<f64>(other, &whole, pose.inverse());
        for (part, (at, child)) in (0..).zip(&children) {
            let alone = touches::<f64>(child, other, at.inverse_mul(pose));
            let of_part = |all: &[Touch], side: usize| {
                all.iter().filter(|touch| touch.parts[side] == part).cloned().collect::<Vec<_>>()
            };
            for among in [of_part(&forward, 0), of_part(&backward, 1)] {
                assert!((deepest(&among) - deepest(&alone)).abs() < 1e-3, "{among:?} {alone:?}");
            }
            for (touch, local) in of_part(&forward, 0).iter().zip(&alone) {
                assert!((touch.normal - at.rotation * local.normal).length() < 1e-4, "{touch:?} {local:?}");
                assert!((touch.points[0].0 - *at * local.points[0].0).length() < 1e-4, "{touch:?} {local:?}");
            }
            assert!(bound <= deepest(&alone).max(0.0) + 1e-6);
            found += alone.len();
        }
    }
    assert!(found > 100, "only {found} contacts were compared");
}

#[test]
fn surfaces_do_not_collide_with_each_other() {
    let surfaces = [Shape::plane(), grid(2, 1.0, |x, _| x), field(2, 1.0, |_, y| y)];
    for (a, b) in surfaces.iter().flat_map(|a| surfaces.iter().map(move |b| (a, b))) {
        assert!(touches::<f64>(a, b, Pose::IDENTITY).is_empty());
    }
}

#[test]
fn sliding_over_flush_tiles_meets_only_their_tops() {
    fn check<S: Scalar>(tiles: &Shape<f64>, shape: &Shape<f64>, rotation: Quat<f64>) {
        let mut pair = Tracked::<S>::new(tiles, shape);
        for (sunk, step) in [0.002, 0.0, -0.0001].into_iter().flat_map(|sunk| (0..300).map(move |step| (sunk, step))) {
            let height = 0.5 - sunk + reach(shape, Pose::from_rotation(rotation), -Vec3::Z);
            let pose = Pose::new(Vec3::new(f64::from(step) * 0.00713, 0.05, height), rotation);
            let (touches, _) = pair.collide(pose, 0.02, ConvexMethod::Auto);
            let label = format!("{} {shape:?} sunk {sunk} step {step}: {touches:?}", S::NAME);
            assert!(touches.iter().all(|touch| (touch.normal - Vec3::Z).length() < 2e-3), "{label}");
            assert!((deepest(&touches) + sunk).abs() < 3e-4, "{label}");
        }
    }
    let tile = |k: i32| (Pose::from_translation([f64::from(k), 0.0, 0.0]), Shape::cuboid([0.5; 3]).unwrap());
    let (tiles, mut samples) = (Shape::compound((0..4).map(tile)).unwrap(), Samples::new(16));
    for shape in (0..4).map(|kind| samples.convex(kind, 0.3)) {
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            in_every_type!(check, &tiles, &shape, Quat::between(Vec3::Z, axis));
        }
    }
}

#[test]
fn a_corner_in_the_foot_of_a_wall_touches_wall_and_floor() {
    let slab = |at: [f64; 3], half: [f64; 3]| (Pose::from_translation(at), Shape::cuboid(half).unwrap());
    let slabs =
        Shape::compound([slab([0.0, 0.0, -1.5], [2.0, 2.0, 0.5]), slab([1.5, 0.0, 0.0], [0.5, 2.0, 1.0])]).unwrap();
    let spike =
        Shape::convex_hull(&[[0.0; 3], [-0.5, 0.1, 0.3], [-0.5, -0.1, 0.3], [-0.3, 0.0, 0.5]].map(Vec3::from)).unwrap();
    for room in [slabs, skin(&Shape::convex_hull(&cube_corners(1.0)).unwrap())] {
        let found = touches::<f32>(&room, &spike, Pose::from_translation([0.99999, 0.3, -0.99999]));
        for normal in [Vec3::Z, -Vec3::X] {
            assert!(
                found.iter().any(|touch| touch.normal.dot(normal) > 0.999 && touch.separation() < 1e-4),
                "{found:?}"
            );
        }
    }
}
