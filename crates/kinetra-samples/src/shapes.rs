//! Every kind of shape, with hulls, meshes and a decomposition that are built here, and queries against them.

use std::f64::consts::TAU;

use kinetra_collision::{CastOptions, DecompositionOptions, Ray, Shape};
use kinetra_math::functions::{cos, sin, sin_cos};
use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::{Body, Collider, Scene};
use kinetra_world::{Number, QueryFilter};

use crate::bodies::scene_of;
use crate::{Outcome, Sample};

/// One of each shape that can move, each about half a metre across.
pub fn solids() -> Outcome<Vec<Shape<f64>>> {
    let on_spiral = |index: u32| {
        let (height, (sine, cosine)) = (f64::from(index) / 10.0 - 0.95, sin_cos(2.4 * f64::from(index)));
        let radius = (1.0 - height * height).sqrt();
        Vec3::new(0.3 * radius * cosine, 0.25 * radius * sine, 0.2 * height)
    };
    let dumbbell = [
        (Pose::from_translation([-0.2, 0.0, 0.0]), Shape::sphere(0.12)?),
        (Pose::from_translation([0.1, 0.0, 0.0]), Shape::cuboid([0.2, 0.1, 0.08])?),
    ];
    let (vertices, triangles) = ring();
    Ok(vec![
        Shape::sphere(0.25)?,
        Shape::capsule(0.15, 0.15)?,
        Shape::cuboid([0.25, 0.2, 0.15])?,
        Shape::cylinder(0.25, 0.15)?,
        Shape::cone(0.25, 0.2)?,
        Shape::ellipsoid([0.3, 0.2, 0.15])?,
        Shape::convex_hull(&(0..20).map(on_spiral).collect::<Vec<_>>())?,
        Shape::compound(dumbbell)?,
        Shape::convex_decomposition(&vertices, &triangles, DecompositionOptions::default().with_max_pieces(4))?,
    ])
}

/// Two triangles for each cell of a grid. `vertex` numbers its corners by column and row.
fn cells(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> u32) -> Vec<[u32; 3]> {
    let cell = |(i, j)| {
        let corners = [vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)];
        [[corners[0], corners[1], corners[2]], [corners[0], corners[2], corners[3]]]
    };
    (0..rows).flat_map(|j| (0..columns).map(move |i| (i, j))).flat_map(cell).collect()
}

/// A closed mesh: a torus of six by four cells.
fn ring() -> (Vec<Vec3<f64>>, Vec<[u32; 3]>) {
    let vertex = |index: u32| {
        let (around, across) = (TAU * f64::from(index % 6) / 6.0, TAU * (f64::from(index / 6) + 0.5) / 4.0);
        let radius = 0.25 + 0.1 * cos(across);
        Vec3::new(radius * cos(around), radius * sin(around), 0.1 * sin(across))
    };
    ((0..24).map(vertex).collect(), cells(6, 4, |i, j| i % 6 + 6 * (j % 4)))
}

/// The solids in a row along x, about `center`, each tilted a little.
fn row(solids: &[Shape<f64>], center: [f64; 3]) -> Vec<Body> {
    let body = |(shape, place): (&Shape<f64>, i32)| {
        let tilt = Quat::from_rotation_vector(Vec3::new(0.1, 0.03 * f64::from(place), 0.4 + center[2]));
        Body::dynamic()
            .with_pose(Pose::new(Vec3::X * f64::from(place) + center.into(), tilt))
            .with_collider(shape.clone())
    };
    solids.iter().zip(-4..).map(body).collect()
}

/// Each solid falls on the floor, and another on top of it.
pub fn every_shape<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let mut solids = solids()?;
    let mut bodies = row(&solids, [0.0, 0.0, 0.35]);
    solids.rotate_left(2);
    bodies.extend(row(&solids, [0.03, 0.02, 1.0]));
    sample.place(&scene_of(bodies), origin).map(drop)
}

/// Hills as a height field and as a mesh, with a row of solids over each.
fn hills() -> Outcome<Scene> {
    const COLUMNS: u32 = 13;
    let vertex = |index: u32| {
        let (x, y) = (f64::from(index % COLUMNS) - 6.0, f64::from(index / COLUMNS) - 2.0);
        Vec3::new(x, y, 0.3 + 0.1 * sin(1.3 * x) * cos(y) + 0.03 * y * y)
    };
    let vertices: Vec<_> = (0..5 * COLUMNS).map(vertex).collect();
    let heights: Vec<_> = vertices.iter().map(|vertex| vertex.z).collect();
    let field = Shape::height_field(&heights, COLUMNS as usize, [1.0; 2], 0.2)?;
    let mesh = Shape::triangle_mesh(&vertices, &cells(COLUMNS - 1, 4, |i, j| i + COLUMNS * j))?;
    let (solids, mut bodies) = (solids()?, Vec::new());
    for (ground, y) in [(field, -3.0), (mesh, 3.0)] {
        bodies.push(Body::fixed().at([0.0, y, 0.0]).with_collider(Collider::new(ground)));
        bodies.extend(row(&solids, [0.3, y + 0.2, 0.8]));
    }
    Ok(scene_of(bodies))
}

pub fn terrain<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    sample.place(&hills()?, origin).map(drop)
}

/// A ray, a cast, a nearest point, a distance and an overlap that roam over hills and fixed solids.
pub fn queries<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let mut scene = hills()?;
    scene.bodies_mut().for_each(|body| body.joints.clear());
    sample.place(&scene, origin)?;
    let probe = Shape::cuboid(Vec3::repeat(S::from_f64(0.1)))?;
    sample.script(move |world, tick, readings| {
        let (filter, reach) = (QueryFilter::default(), S::from_int(5));
        let step = |count: u32, length: f64| S::from_int(count as i32) * S::from_f64(length);
        let start = (origin + Vec3::new(-3.68, -2.77, 1.4)).cast()
            + Vec3::new(step(tick % 18, 0.5), step(tick / 18 % 2, 6.0), S::ZERO);
        let (pose, mut found) = (Pose::from_translation(start), Vec::new());
        let hits = [
            world.cast_ray(&Ray::new(start, -Vec3::Z), &filter)?,
            world.cast_shape(&probe, pose, -Vec3::Z, CastOptions::default(), &filter)?,
            world.closest_point(start, reach, &filter)?,
            world.distance(&probe, pose, reach, &filter)?,
        ];
        for hit in hits {
            readings.push(hit.ok_or("a query missed the hills")?.distance);
        }
        world.overlaps(&probe, Pose::from_translation(start - Vec3::Z * S::HALF), &filter, &mut found)?;
        readings.push(S::from_int(found.len() as i32));
        Ok(())
    });
    Ok(())
}
