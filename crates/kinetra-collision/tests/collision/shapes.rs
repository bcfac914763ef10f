//! Mass properties, bounds and the errors of shapes.

use kinetra_collision::internal::inner_ball;
use kinetra_collision::{Material, Shape, ShapeError, ShapeView};
use kinetra_math::{Fixed, MassProperties, Mat3, Pose, Quat, Vec3};

use crate::samples::{CONVEX_KINDS, Samples, V, highest, reach};
use crate::terrain::{cube_corners, field, grid, skin};

/// Where the vertical line through (`x`, `y`) is inside a convex shape.
fn column(shape: &Shape<f64>, x: f64, y: f64) -> Option<[f64; 2]> {
    let square = x * x + y * y;
    let about_zero = |is_inside: bool, half: f64| is_inside.then_some([-half, half]);
    match shape.view() {
        ShapeView::Sphere { radius: r } => about_zero(square < r * r, (r * r - square).sqrt()),
        ShapeView::Capsule { radius: r, half_height } => {
            about_zero(square < r * r, half_height + (r * r - square).sqrt())
        }
        ShapeView::Cylinder { radius: r, half_height } => about_zero(square < r * r, half_height),
        ShapeView::Cone { radius: r, half_height: h } => {
            (square < r * r).then_some([-h, h - 2.0 * h * square.sqrt() / r])
        }
        ShapeView::Cuboid { half_extents: half } => about_zero(x.abs() < half.x && y.abs() < half.y, half.z),
        ShapeView::Ellipsoid { radii } => {
            let rest = 1.0 - Vec3::new(x / radii.x, y / radii.y, 0.0).length_squared();
            about_zero(rest > 0.0, radii.z * rest.sqrt())
        }
        ShapeView::ConvexHull(hull) => {
            let span = hull.faces().fold([f64::MIN, f64::MAX], |[low, high], (normal, corners)| {
                let z = normal.dot(hull.vertices()[corners[0] as usize] - Vec3::new(x, y, 0.0)) / normal.z;
                if normal.z > 0.0 { [low, high.min(z)] } else { [low.max(z), high] }
            });
            (span[0] < span[1]).then_some(span)
        }
        other => panic!("{other:?} is not convex"),
    }
}

/// At unit density, by the midpoint rule over the vertical columns within `half` of the origin.
fn integrated(half: V, column: impl Fn(f64, f64) -> Option<[f64; 2]>) -> (f64, V, Mat3<f64>) {
    const STEPS: i32 = 300;
    let (mut volume, mut first, mut second) = (0.0, Vec3::ZERO, Mat3::ZERO);
    let share = |step: i32| f64::from(2 * step + 1 - STEPS) / f64::from(STEPS);
    for (x, y) in (0..STEPS).flat_map(|i| (0..STEPS).map(move |j| (half.x * share(i), half.y * share(j)))) {
        let Some([low, high]) = column(x, y) else { continue };
        let (middle, height) = (Vec3::new(x, y, 0.5 * (low + high)), high - low);
        let piece = height * 4.0 * half.x * half.y / f64::from(STEPS * STEPS);
        (volume, first) = (volume + piece, first + middle * piece);
        second += (Mat3::outer(middle, middle) + Mat3::outer(Vec3::Z, Vec3::Z) * (height * height / 12.0)) * piece;
    }
    let spread = second - Mat3::outer(first, first / volume);
    (volume, first / volume, Mat3::IDENTITY * (spread.x.x + spread.y.y + spread.z.z) - spread)
}

fn assert_mass(found: MassProperties<f64>, (mass, center, inertia): (f64, V, Mat3<f64>), tolerance: f64) {
    let size = |matrix: Mat3<f64>| matrix.x.length() + matrix.y.length() + matrix.z.length();
    assert!((found.mass / mass - 1.0).abs() < tolerance, "{found:?} for a mass of {mass}");
    assert!((found.center - center).length() < tolerance, "{found:?} for a centre of {center:?}");
    assert!(size(found.inertia.to_matrix() - inertia) < tolerance * size(inertia), "{found:?} for {inertia:?}");
}

fn parts(properties: MassProperties<f64>) -> (f64, V, Mat3<f64>) {
    (properties.mass, properties.center, properties.inertia.to_matrix())
}

#[test]
fn convex_masses_match_numeric_integration() {
    let mut samples = Samples::new(20);
    for kind in 0..CONVEX_KINDS {
        let shape = samples.convex(kind, 1.0);
        let bounds = shape.aabb(Pose::IDENTITY);
        let (volume, center, inertia) = integrated(bounds.max.max(-bounds.min), |x, y| column(&shape, x, y));
        assert_mass(shape.mass_properties(700.0), (700.0 * volume, center, inertia * 700.0), 1e-3);
    }
}

#[test]
fn a_height_field_has_the_mass_of_its_slab_less_its_holes() {
    let holes: Vec<_> = (0..18).map(|part| part / 2 == 0).collect();
    let slab = field(3, 1.0, |x, y| 0.3 * x - 0.2 * y).with_holes(&holes).unwrap();
    let column = |x: f64, y: f64| (x > -0.5 || y > -0.5).then_some([0.3 * x - 0.2 * y - 1.0, 0.3 * x - 0.2 * y]);
    assert_mass(slab.mass_properties(1.0), integrated(Vec3::repeat(1.5), column), 1e-4);
}

#[test]
fn a_box_has_one_mass_as_a_hull_a_mesh_and_a_compound() {
    let pose = Pose::new(Vec3::new(3.0, -2.0, 1.0), Quat::from_rotation_vector(Vec3::new(0.3, 0.9, -0.4)));
    let half = Vec3::new(0.2, 0.5, 0.9);
    let expected = parts(Shape::cuboid(half).unwrap().mass_properties(3.0).in_parent(pose));
    let corners: Vec<_> = cube_corners(1.0).iter().map(|corner| pose * corner.scale(half)).collect();
    let hull = Shape::convex_hull(&corners).unwrap();
    let halves =
        [-0.45, 0.45].map(|z| (Pose::from_translation([0.0, 0.0, z]), Shape::cuboid([0.2, 0.5, 0.45]).unwrap()));
    let nested = Shape::compound([(pose, Shape::compound(halves).unwrap())]).unwrap();
    for shape in [skin(&hull), hull, nested] {
        assert_mass(shape.mass_properties(3.0), expected, 1e-12);
    }
    assert_eq!(grid(2, 1.0, |x, y| x * y).mass_properties(1.0).mass, 0.0);
    assert_eq!(Shape::plane().mass_properties(1.0).mass, 0.0);
}

#[test]
fn bounds_are_tight_and_balls_fit() {
    let mut samples = Samples::new(21);
    for round in 0..20 * CONVEX_KINDS {
        let (shape, pose) =
            (samples.convex(round % CONVEX_KINDS, 1.0), Pose::new(samples.vector(-5.0, 5.0), samples.rotation()));
        let (bounds, fixed) = (shape.aabb(pose), shape.cast::<Fixed>().unwrap().aabb(pose.cast()));
        let extreme =
            |sign: f64| Vec3::from([Vec3::X, Vec3::Y, Vec3::Z].map(|axis| sign * reach(&shape, pose, axis * sign)));
        assert!((bounds.min - extreme(-1.0)).length() + (bounds.max - extreme(1.0)).length() < 1e-12, "{shape:?}");
        assert!(
            (fixed.min.cast() - bounds.min).length() + (fixed.max.cast() - bounds.max).length() < 1e-7,
            "{shape:?}"
        );
        let (center, radius) = inner_ball(&shape);
        assert!(
            highest(&mut samples, Vec3::Z, |way| reach(&shape, Pose::IDENTITY, way)) <= shape.outer_radius() + 1e-12
        );
        assert!(
            highest(&mut samples, Vec3::Z, |way| center.dot(way) + radius - reach(&shape, Pose::IDENTITY, way)) <= 1e-9
        );
    }
}

#[test]
fn bad_sizes_are_errors() {
    for size in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e9] {
        let made = [
            Shape::sphere(size),
            Shape::capsule(size, 1.0),
            Shape::cylinder(1.0, size),
            Shape::cone(size, 1.0),
            Shape::cuboid([1.0, size, 1.0]),
            Shape::ellipsoid([1.0, 1.0, size]),
            Shape::height_field(&[0.0; 4], 2, [1.0, size], 1.0),
            Shape::height_field(&[0.0; 4], 2, [1.0; 2], size),
        ];
        assert!(made.iter().all(|shape| matches!(shape, Err(ShapeError::InvalidSize { .. }))), "{size}: {made:?}");
    }
    assert!(Shape::capsule(1.0, 0.0).is_ok() && Shape::capsule(1.0, f64::NAN).is_err());
    assert!(matches!(Shape::sphere(1e-12).unwrap().cast::<Fixed>(), Err(ShapeError::InvalidSize { .. })));
}

#[test]
fn bad_meshes_grids_and_compounds_are_errors() {
    let (corners, ball) = (cube_corners(1.0), Shape::sphere(1.0).unwrap());
    assert!(matches!(Shape::triangle_mesh(&corners, &[[0, 1, 8]]), Err(ShapeError::InvalidIndex { index: 8, .. })));
    assert_eq!(Shape::triangle_mesh(&corners, &[[0, 1, 1]]), Err(ShapeError::Empty));
    assert!(matches!(
        Shape::convex_hull(&[Vec3::X, Vec3::repeat(f64::NAN)]),
        Err(ShapeError::InvalidPoint { index: 1, .. })
    ));
    for (count, columns) in [(0, 0), (4, 0), (3, 3), (5, 2), (4, 1)] {
        assert!(matches!(
            Shape::height_field(&vec![0.0; count], columns, [1.0; 2], 1.0),
            Err(ShapeError::InvalidGrid { .. })
        ));
    }
    assert_eq!(Shape::<f64>::compound([]), Err(ShapeError::Empty));
    for child in [(Pose::IDENTITY, Shape::plane()), (Pose::from_translation([f64::NAN; 3]), ball.clone())] {
        assert!(matches!(Shape::compound([child]), Err(ShapeError::InvalidChild { index: 0, .. })));
    }
    let flat = || field(1, 1.0, |_, _| 0.0);
    assert_eq!(ball.with_holes(&[]), Err(ShapeError::WrongKind));
    assert!(matches!(flat().with_holes(&[true]), Err(ShapeError::WrongCount { .. })));
    assert!(matches!(flat().with_materials(&[Material::default()], &[0, 1]), Err(ShapeError::InvalidIndex { .. })));
}
