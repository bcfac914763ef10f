use std::f64::consts::FRAC_PI_2;

use kinetra::draw::{Color, Overlays, Painter};
use kinetra::prelude::*;

use super::one_of_everything;
use crate::support::{FRAME, GRAVITY, assert_near, ball, cube, run, with_floor};

#[derive(Default)]
struct Canvas {
    lines: Vec<([Vec3<f64>; 2], Color)>,
    points: Vec<Vec3<f64>>,
}

impl Painter for Canvas {
    fn line(&mut self, from: Vec3<f64>, to: Vec3<f64>, color: Color) {
        self.lines.push(([from, to], color));
    }

    fn point(&mut self, at: Vec3<f64>, _: Color) {
        self.points.push(at);
    }
}

type Switch = fn(&mut Overlays) -> &mut bool;

fn drawn(world: &World<f64>, switch: Switch) -> Canvas {
    let (mut overlays, mut canvas) = (Overlays::default(), Canvas::default());
    *switch(&mut overlays) = true;
    overlays.draw(world, &mut canvas);
    canvas
}

#[test]
fn outlines_lie_on_their_shapes_and_boxes_around_them() {
    let mut world = World::<f64>::new();
    let center = Vec3::new(1.0, 2.0, 3.0);
    let body = world.add_body(&ball(0.5, 1.0).at(center)).unwrap();
    for (switch, reach) in [((|it| &mut it.shapes) as Switch, 0.5), (|it| &mut it.bounding_boxes, 0.75f64.sqrt())] {
        let lines = drawn(&world, switch).lines;
        assert!(lines.len() >= 12);
        lines.iter().flat_map(|line| line.0).for_each(|end| assert_near((end - center).length(), reach, 1e-12));
    }
    world.remove_body(body).unwrap();
    world.add_body(&cube(2.0, 1.0)).unwrap();
    let edges = drawn(&world, |it| &mut it.shapes).lines;
    assert_eq!(edges.iter().map(|([from, to], _)| (*to - *from).length()).collect::<Vec<_>>(), [2.0; 12]);
}

#[test]
fn a_resting_box_shows_its_corners_its_weight_and_its_sleep() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    world.add_body(&cube(1.0, 10.0).at([0.0, 0.0, 0.5])).unwrap();
    let awake = drawn(&world, |it| &mut it.sleep).lines[0].1;
    run(&mut world, 2.0, FRAME);
    assert_ne!(drawn(&world, |it| &mut it.sleep).lines[0].1, awake);
    let points = drawn(&world, |it| &mut it.contacts).points;
    assert_eq!(points.len(), 4);
    points.iter().for_each(|point| assert_near((point.abs() - Vec3::new(0.5, 0.5, 0.0)).length(), 0.0, 1e-3));
    let [from, to] = drawn(&world, |it| &mut it.forces).lines[0].0;
    assert_near(from.length(), 0.0, 1e-3);
    assert_near((to - from).z / Overlays::default().force_scale, 10.0 * GRAVITY, 0.1);
}

#[test]
fn a_joints_frame_is_not_moved_by_the_later_joints_of_its_link() {
    let mut link = ball(0.1, 1.0).at([0.0, 0.0, 1.0]);
    link.joints = vec![Joint::hinge(Vec3::Z), Joint::slide(Vec3::X), Joint::hinge(Vec3::Y)];
    link.joints[2].anchor = Vec3::new(0.0, 0.0, 0.5);
    let mut scene = Scene::new();
    scene.add_body(link);
    let (mut world, spawn) = World::<f64>::from_scene(&scene).unwrap();
    world.spawned_mut(spawn).unwrap().set_qpos(&[FRAC_PI_2, 2.0, 0.7]).unwrap();
    let expected = [([0.0, 0.0, 1.0], Vec3::Z), ([0.0, 2.0, 1.0], Vec3::Y), ([0.0, 2.0, 1.5], -Vec3::X)];
    let frames = world.spawned(spawn).unwrap().joint_frames();
    for ((_, frame), (anchor, axis)) in frames.iter().zip(expected) {
        assert_near((frame.translation - Vec3::from(anchor)).length(), 0.0, 1e-12);
        assert_near((frame.rotation * Vec3::Z).dot(axis), 1.0, 1e-12);
    }
    let anchors: Vec<_> = frames.iter().map(|(_, frame)| frame.translation).collect();
    assert_eq!((drawn(&world, |it| &mut it.joints).points, anchors.len()), (anchors, 3));
}

#[test]
fn each_overlay_keeps_to_its_own_things() {
    let mut world = one_of_everything();
    run(&mut world, 0.1, FRAME);
    let mut canvas = Canvas::default();
    Overlays::NONE.draw(&world, &mut canvas);
    assert!(canvas.lines.is_empty() && canvas.points.is_empty());
    let places = [((|it| &mut it.characters) as Switch, -5.0, 1), (|it| &mut it.wheels, 5.0, 4)];
    for (switch, y, footholds) in places {
        let Canvas { lines, points } = drawn(&world, switch);
        assert!(lines.len() > 60 && lines.iter().all(|(ends, _)| (ends[0].y - y).abs() < 1.0));
        assert_eq!(points.len(), footholds);
    }
    // Euler's formula gives the edges of a disc of 25 vertices and 32 triangles, and of a closed surface.
    let block = world.deformables().last().unwrap().triangles().len() * 3 / 2;
    assert_eq!(drawn(&world, |it| &mut it.deformables).lines.len(), (25 + 32 - 1) + 8 + block);

    let body = world.bodies().nth(1).unwrap().handle();
    world.add_constraint(None, body, &Constraint::hinge()).unwrap();
    assert_eq!(drawn(&world, |it| &mut it.joints).points, [world.body(body).unwrap().position()]);
}
