use kinetra::prelude::*;

use super::*;
use crate::pick;
use crate::viewer::input::Tool;

/// Takes what is seen at a point, and moves the pointer up by a metre's worth. Returns how far the figure rose.
fn lift(viewer: &mut Viewer, figure: &str, point: Vec3<f64>) -> f64 {
    viewer.camera.orbit([0.0, 0.18]);
    let start = height(viewer, figure);
    viewer.press_button(Tool::Pull, seen(viewer, point));
    viewer.move_pointer(seen(viewer, point + Vec3::Z));
    viewer.play_for(1.0).unwrap();
    assert_eq!(viewer.subject.warnings(), [""; 0]);
    height(viewer, figure) - start
}

/// Of its highest point.
fn height(viewer: &Viewer, figure: &str) -> f64 {
    pick::bounds(viewer.subject.figures().iter().filter(|it| it.name() == figure)).unwrap().max.z
}

fn on_a_floor(body: Body) -> World<f64> {
    let mut world = World::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane())).unwrap();
    world.add_body(&body.named("it").at([0.0, 0.0, 0.5])).unwrap();
    world
}

fn ball(mass: f64) -> Collider {
    Collider::sphere(0.5).unwrap().with_mass(mass)
}

#[test]
fn a_sleeping_body_of_any_mass_is_lifted_and_dropped() {
    for mass in [0.01, 1000.0] {
        let mut viewer = open_world(&on_a_floor(Body::dynamic().with_collider(ball(mass))));
        viewer.camera.distance = 30.0;
        viewer.play_for(1.5).unwrap();
        assert!(viewer.subject.figures()[1].is_asleep());
        let rise = lift(&mut viewer, "it", Vec3::Z * 0.99);
        assert!((rise - 1.0).abs() < 0.06, "{rise}");
        viewer.release_button();
        viewer.play_for(1.0).unwrap();
        assert!((position(&viewer, "it").z - 0.5).abs() < 0.01);
    }
}

#[test]
fn a_kinematic_body_stays_where_it_is_left_and_a_fixed_one_turns_the_camera() {
    let mut viewer = open_world(&on_a_floor(Body::kinematic().with_collider(ball(1.0))));
    viewer.camera.distance = 30.0;
    assert!((lift(&mut viewer, "it", Vec3::Z * 0.5) - 1.0).abs() < 0.03);
    viewer.move_pointer([0.5, 0.5]);
    viewer.play_for(0.05).unwrap();
    viewer.release_button();
    let left_at = position(&viewer, "it");
    viewer.play_for(0.5).unwrap();
    assert_eq!(position(&viewer, "it"), left_at);

    let mut viewer = open_world(&on_a_floor(Body::fixed().with_collider(ball(1.0))));
    assert_eq!(lift(&mut viewer, "it", Vec3::Z * 0.5), 0.0);
    assert!(viewer.camera.pose().translation.z < 0.0);
}

#[test]
fn a_whole_robot_hangs_from_a_light_link() {
    let mut viewer = open("models/quadruped.xml");
    viewer.camera.distance = 30.0;
    let shank = position(&viewer, "front_right_shank") - Vec3::Z * 0.01;
    let rise = lift(&mut viewer, "front_right_shank", shank);
    assert!((0.85..1.25).contains(&rise) && position(&viewer, "trunk").z > 0.7, "{rise}");
}

#[test]
fn cloth_is_lifted_by_a_vertex_and_not_torn_from_its_pins() {
    let sheet = Deformable::cloth_grid([1.0; 2], [5; 2]).unwrap().named("sheet").at([0.0, 0.0, 0.01]).with_mass(1.0);
    let corners = sheet.vertices_where(|at| at.x.abs() > 0.49 && at.y.abs() > 0.49);
    for (sheet, rises) in [(sheet.clone(), 0.9..1.2), (sheet.with_pins(corners), 0.0..0.15)] {
        let mut world = World::new();
        world.add_body(&Body::fixed().with_collider(Collider::plane())).unwrap();
        world.add_deformable(&sheet).unwrap();
        let mut viewer = open_world(&world);
        viewer.camera.distance = 30.0;
        viewer.camera.orbit([0.0, -0.05]);
        let rise = lift(&mut viewer, "sheet", Vec3::new(0.01, 0.02, 0.01));
        assert!(rises.contains(&rise), "{rise}");
        viewer.release_button();
        viewer.play_for(1.5).unwrap();
        assert!(height(&viewer, "sheet") < 0.3);
    }
}
