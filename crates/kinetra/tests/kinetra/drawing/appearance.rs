use std::f64::consts::PI;
use std::sync::Arc;

use kinetra::draw::{Appearance, Color, Figure, Owner, Part};
use kinetra::prelude::*;
use kinetra::{Visual, VisualGeometry};

use super::{figures, one_of_everything, volume, widened};
use crate::support::{FRAME, assert_near, ball, cube, run, sample};

const RED: Color = [1.0, 0.0, 0.0, 1.0];
const BLUE: Color = [0.0, 0.0, 1.0, 1.0];

fn part_of(shape: Shape<f64>) -> Part {
    let mut world = World::<f64>::new();
    world.add_body(&Body::fixed().with_collider(Collider::new(shape))).unwrap();
    figures(&world)[0].parts()[0].clone()
}

fn colors(figure: &Figure) -> Vec<Color> {
    figure.parts().iter().map(Part::color).collect()
}

fn marker() -> Visual {
    Visual::new(VisualGeometry::Shape(Shape::sphere(0.1).unwrap())).with_color(BLUE)
}

#[test]
fn each_solid_encloses_its_volume_and_its_normals_face_out() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let brick = Shape::cuboid([0.1, 0.2, 0.3]).unwrap();
    let turned = Pose::new(Vec3::X, Quat::from_axis_angle(Vec3::Y, 1.0));
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    // 32 chords lose 0.64% of a circle, and 1.6% of a ball.
    let solids = [
        (Shape::sphere(0.5), PI / 6.0, 0.017),
        (Shape::ellipsoid([1.0, 0.5, 0.25]), PI / 6.0, 0.017),
        (Shape::capsule(0.5, 1.0), PI / 6.0 + PI / 2.0, 0.017),
        (Shape::capsule(0.5, 0.0), PI / 6.0, 0.017),
        (Shape::cylinder(0.5, 1.0), PI / 2.0, 0.007),
        (Shape::cone(0.5, 1.0), PI / 6.0, 0.007),
        (Ok(brick.clone()), 0.048, 1e-6),
        (Shape::convex_hull(&corners), 1.0 / 6.0, 1e-6),
        (Shape::triangle_mesh(&corners, &faces), 1.0 / 6.0, 1e-6),
        (Shape::compound([(Pose::IDENTITY, brick.clone()), (turned, brick)]), 0.096, 1e-6),
    ];
    for (shape, expected, tolerance) in solids {
        let part = part_of(shape.unwrap());
        let mesh = part.mesh();
        assert_near(volume(mesh) / expected, 1.0, tolerance);
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| widened(mesh.positions()[vertex as usize]));
            let facing = (b - a).cross(c - a).normalized().unwrap();
            assert!(triangle.iter().all(|&vertex| widened(mesh.normals()[vertex as usize]).dot(facing) > 0.9));
        }
    }
}

#[test]
fn terrain_has_its_holes_and_a_plane_is_marked() {
    let field = Shape::height_field(&[0.0, 0.1, 0.2, 0.0, 0.1, 0.2], 3, [1.0, 1.0], 1.0).unwrap();
    let terrain = part_of(field.with_holes(&[false, true, false, false]).unwrap());
    assert_eq!((terrain.mesh().triangles().len(), terrain.is_double_sided(), terrain.is_plane()), (3, true, false));
    let slope = Vec3::new(-0.1, 0.0, 1.0).normalized().unwrap();
    terrain.mesh().normals().iter().for_each(|&normal| assert_near(widened(normal).dot(slope), 1.0, 1e-6));
    assert!(part_of(Shape::plane()).is_plane());
}

#[test]
fn visuals_hide_only_the_colliders_that_have_no_colour() {
    let mut world = World::<f64>::new();
    let hidden = Collider::sphere(0.3).unwrap().with_color([1.0, 1.0, 1.0, 0.0]);
    let body = cube(1.0, 1.0).with_visual(marker()).with_collider(Collider::sphere(0.2).unwrap().with_color(RED));
    world.add_body(&body.with_collider(hidden)).unwrap();
    assert_eq!(colors(&figures(&world)[0]), [BLUE, RED]);
    let mut colliders = Appearance::of_colliders();
    colliders.update(&world);
    assert_eq!(colliders.figures()[0].parts().len(), 3);
}

#[test]
fn mjcf_shows_what_mujoco_shows() {
    let text = r#"<mujoco><worldbody><body>
        <geom size="1"/> <geom size="2" group="3"/> <geom size="3" contype="0" conaffinity="0" rgba="1 0 0 1"/>
    </body></worldbody></mujoco>"#;
    let (world, _) = World::<f64>::from_scene(&kinetra::load_str(text, ".", &LoadOptions::default()).unwrap()).unwrap();
    assert_eq!(colors(&figures(&world)[0]), [RED, [0.5, 0.5, 0.5, 1.0]]);
}

#[test]
fn what_is_welded_to_a_kinematic_body_is_drawn_with_it() {
    let mut scene = Scene::new();
    let host = scene.add_body(Body::kinematic().with_collider(Collider::sphere(0.2).unwrap()));
    let guest = Body::fixed().at([1.0, 0.0, 0.0]).with_collider(Collider::sphere(0.3).unwrap().with_color(RED));
    scene.add_child(host, guest.with_visual(marker())).unwrap();
    let [figure] = &figures(&World::<f64>::from_scene(&scene).unwrap().0)[..] else { panic!() };
    assert_eq!(colors(figure), [BLUE, RED]);
    assert!(figure.parts().iter().all(|part| part.pose().translation == Vec3::X));
}

#[test]
fn ids_last_until_a_shape_changes_and_equal_shapes_share_a_mesh() {
    let (mut world, mut appearance) = (World::<f64>::new(), Appearance::new());
    let [a, b] = [0.0, 2.0].map(|x| world.add_body(&ball(0.5, 1.0).at([x, 0.0, 0.0])).unwrap());
    let mut look = |world: &World<f64>| {
        appearance.update(world);
        appearance.figures().to_vec()
    };
    let first = look(&world);
    assert!(Arc::ptr_eq(first[0].parts()[0].mesh(), first[1].parts()[0].mesh()));
    run(&mut world, 0.1, FRAME);
    let collider = world.body(b).unwrap().colliders().next().unwrap();
    world.collider_mut(collider).unwrap().set_shape(Shape::sphere(0.6).unwrap()).unwrap();
    let second = look(&world);
    assert_eq!((second[0].id(), second[0].pose()), (first[0].id(), world.body(a).unwrap().pose()));
    assert_ne!(second[1].id(), first[1].id());
    world.remove_body(a).unwrap();
    assert_eq!(look(&world).iter().map(Figure::owner).collect::<Vec<_>>(), [Owner::Body(b)]);
}

#[test]
fn looks_go_with_snapshots_and_files_but_are_not_hashed() {
    let plain = Body::dynamic().with_collider(Collider::sphere(0.2).unwrap());
    let dressed = Body::dynamic().named("ball").with_collider(Collider::sphere(0.2).unwrap().with_color(RED));
    let (mut world, mut other) = (World::<f64>::new(), World::<f64>::new());
    let body = world.add_body(&dressed.with_visual(marker())).unwrap();
    other.add_body(&plain).unwrap();
    assert_eq!(world.state_hash(), other.state_hash());

    let before = world.snapshot();
    world.remove_body(body).unwrap();
    let heir = world.add_body(&plain).unwrap();
    assert_eq!((world.body(heir).unwrap().name(), world.colliders().next().unwrap().color()), ("", None));
    world.restore(&before);
    for world in [World::<f64>::from_bytes(&world.to_compact_bytes()).unwrap(), world] {
        let figure = &figures(&world)[0];
        assert_eq!((figure.name(), colors(figure)), ("ball", vec![BLUE, RED]));
    }
}

#[test]
fn a_saved_robot_looks_the_same() {
    let (world, _) = World::<f64>::from_scene(&sample("arm.urdf")).unwrap();
    let describe = |world| figures(world).iter().map(|it| (it.name().to_owned(), it.pose(), colors(it))).collect();
    let read = World::<f64>::from_bytes(&world.to_bytes()).unwrap();
    let [before, after]: [Vec<_>; 2] = [&world, &read].map(describe);
    assert!(before.len() > 5 && before == after);
}

#[test]
fn wheels_and_deformables_follow_the_world() {
    let (mut world, mut appearance) = (one_of_everything(), Appearance::new());
    appearance.update(&world);
    run(&mut world, 0.3, FRAME);
    appearance.update(&world);
    assert_eq!(appearance.figures().len(), 4 + 4 + 3);
    for figure in appearance.figures() {
        let mesh = figure.parts()[0].mesh();
        match figure.owner() {
            Owner::Wheel(vehicle, index) => {
                let wheel = world.vehicle(vehicle).unwrap().wheels().nth(index).unwrap();
                let points = mesh.positions().iter().map(|&point| figure.parts()[0].pose() * widened(point));
                assert_eq!(figure.pose(), wheel.pose());
                assert_near(points.map(|point| point.y).fold(0.0, f64::max), wheel.description().width / 2.0, 1e-6);
            }
            Owner::Deformable(handle) => {
                let deformable = world.deformable(handle).unwrap();
                let radius = if figure.name() == "rope" { 0.02 } else { 0.0 };
                for &point in mesh.positions() {
                    let distances = deformable.vertices().map(|vertex| (vertex - widened(point)).length());
                    assert_near(distances.fold(f64::MAX, f64::min), radius, 1e-6);
                }
                match figure.name() {
                    "block" => assert_near(volume(mesh), deformable.volume(), 1e-5),
                    // An octagon has 2√2 r², and each tip is a pyramid.
                    "rope" => assert_near(volume(mesh) / (8f64.sqrt() * 0.0004 * (0.8 + 0.04 / 3.0)), 1.0, 0.03),
                    _ => assert!(figure.parts()[0].is_double_sided()),
                }
            }
            _ => {}
        }
    }
}
