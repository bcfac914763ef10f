//! Deformables against shapes, each other and themselves.

use std::f64::consts::{FRAC_PI_2, PI};

use kinetra::prelude::*;
use kinetra::{Deformable, Number};

use super::*;
use crate::support::*;

fn triangles<S: Number>(world: &World<S>, deformable: DeformableHandle) -> Vec<[Vec3<f64>; 3]> {
    let points = vertices(world, deformable);
    world
        .deformable(deformable)
        .unwrap()
        .triangles()
        .iter()
        .map(|it| it.map(|vertex| points[vertex as usize]))
        .collect()
}

/// Each about 0.4 m wide, with its top at z = 0.2.
fn shapes() -> Vec<(&'static str, Shape<f64>)> {
    let corners: Vec<_> =
        (0..8).map(|k| Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -0.2 } else { 0.2 }))).collect();
    let tent = [[0.0, 0.0, 0.2], [0.3, 0.0, 0.0], [0.0, 0.3, 0.0], [-0.3, 0.0, 0.0], [0.0, -0.3, 0.0]].map(Vec3::from);
    let hill: Vec<_> = (0..25).map(|k| if k == 12 { 0.2 } else { 0.1 }).collect();
    let knobs = [-0.1, 0.1].map(|x| (Pose::from_translation([x, 0.0, 0.05]), Shape::sphere(0.15).unwrap()));
    let shapes = [
        ("sphere", Shape::sphere(0.2)),
        ("capsule", Shape::capsule(0.1, 0.1)),
        ("cylinder", Shape::cylinder(0.2, 0.2)),
        ("cone", Shape::cone(0.3, 0.2)),
        ("cuboid", Shape::cuboid([0.2; 3])),
        ("ellipsoid", Shape::ellipsoid([0.3, 0.15, 0.2])),
        ("hull", Shape::convex_hull(&corners)),
        ("mesh", Shape::triangle_mesh(&tent, &[[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]])),
        ("height field", Shape::height_field(&hill, 5, [0.4; 2], 0.5)),
        ("compound", Shape::compound(knobs)),
    ];
    shapes.into_iter().map(|(name, shape)| (name, shape.unwrap())).collect()
}

pub fn check_draping<S: Number>() {
    for (name, shape) in shapes() {
        // No vertex is over the middle, so it is the triangles that meet a tip.
        let cloth = sheet(10, 0.3).with_radius(0.005).with_friction(1.0).with_damping(5.0);
        let (mut world, cloth) = alone::<S>(&cloth, awake());
        world.add_body(&Body::fixed().with_collider(Collider::new(shape.clone()).with_friction(1.0))).unwrap();
        run(&mut world, 0.75, FRAME);
        let (filter, mut hits) = (QueryFilter::default(), Vec::new());
        let drape = triangles(&world, cloth);
        let skin = Shape::triangle_mesh(
            drape.as_flattened(),
            &(0..drape.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect::<Vec<_>>(),
        );
        world.overlaps(&skin.unwrap().cast().unwrap(), Pose::IDENTITY, &filter, &mut hits).unwrap();
        assert!(hits.is_empty(), "the cloth is in the {name}");
        let top = vertices(&world, cloth).iter().map(|it| it.z).fold(f64::MIN, f64::max);
        assert!((0.13..0.26).contains(&top), "the cloth's top is at {top} on the {name}");
    }
}

#[test]
fn cloth_drapes_over_every_shape_and_no_triangle_enters_it() {
    check_draping::<f64>();
}

#[test]
fn cloth_on_a_slope_slides_only_if_it_is_steeper_than_its_friction() {
    for (slope, friction) in [(0.3, 0.5), (0.6, 0.3)] {
        let (sine, cosine) = (libm::sin(slope), libm::cos(slope));
        let settings = awake().with_gravity([GRAVITY * sine, 0.0, -GRAVITY * cosine]);
        let (mut world, cloth) = alone::<f64>(&sheet(4, 0.001).with_friction(friction), settings);
        world.add_body(&Body::fixed().with_collider(Collider::plane().with_friction(friction))).unwrap();
        run(&mut world, 1.0, FRAME);
        let expected = (GRAVITY * (sine - friction * cosine)).max(0.0) / 2.0;
        assert_near(center(&world, cloth).x, expected, 0.01 * expected + 1e-6);
    }
}

#[test]
fn a_belt_and_a_moving_platform_carry_cloth() {
    let belt = Material::default().with_surface_velocity([0.5, 0.0, 0.0]);
    let slab = || Collider::cuboid([5.0, 5.0, 0.1]).unwrap().at([0.0, 0.0, -0.1]);
    let platform = Body::kinematic().with_collider(slab()).with_linear_velocity([0.5, 0.0, 0.0]);
    for ground in [Body::fixed().with_collider(slab().with_material(belt)), platform] {
        let (mut world, cloth) = alone::<f64>(&sheet(4, 0.001), Settings::default());
        world.add_body(&ground).unwrap();
        run(&mut world, 1.0, FRAME);
        assert_near(world.deformable(cloth).unwrap().linear_velocity().x, 0.5, 1e-3);
    }
}

#[test]
fn fast_cloth_does_not_pass_through_a_thin_plate_or_a_mesh() {
    let square = [[-2.0, -2.0, 0.0], [2.0, -2.0, 0.0], [2.0, 2.0, 0.0], [-2.0, 2.0, 0.0]].map(Vec3::from);
    for shape in [Shape::cuboid([2.0, 2.0, 0.001]), Shape::triangle_mesh(&square, &[[0, 1, 2], [0, 2, 3]])] {
        let (mut world, cloth) = alone::<f64>(&sheet(5, 1.0).with_linear_velocity([0.0, 0.0, -50.0]), awake());
        world.add_body(&Body::fixed().with_collider(Collider::new(shape.unwrap()))).unwrap();
        run(&mut world, 0.2, FRAME);
        assert_near(lowest(&vertices(&world, cloth)), 0.002, 0.0015);
    }
}

#[test]
fn what_is_smaller_than_an_element_does_not_slip_between_vertices() {
    let rope = Deformable::rope_between([-0.5, 0.0, 0.05], [0.5, 0.0, 0.05], 5, 0.005).unwrap();
    let (mut world, rope) = alone::<f64>(&rope, awake());
    let bar = Collider::capsule_between([0.0, -1.0, 0.0], [0.0, 1.0, 0.0], 0.01).unwrap();
    world.add_body(&Body::fixed().with_collider(bar)).unwrap();
    run(&mut world, 0.7, FRAME);
    assert_near(vertices(&world, rope)[2].z, 0.015, 0.02);

    let (mut world, _) = alone::<f64>(&hammock(6), awake());
    let marble = world.add_body(&ball(0.02, 0.05).at([0.03, 0.05, 1.2])).unwrap();
    run(&mut world, 1.0, FRAME);
    assert_near(position(&world, marble).z, 1.0, 0.03);
}

#[test]
fn an_overlap_at_the_start_is_undone_gently() {
    let (mut world, _) = with_floor::<f64>(awake());
    let cloth = world.add_deformable(&sheet(4, -0.01)).unwrap();
    for _ in 0..60 {
        run(&mut world, FRAME, FRAME);
        assert!(top_speed(&world, cloth) < 0.2);
    }
    assert_near(lowest(&vertices(&world, cloth)), 0.001, 1e-5);
}

fn crosses([from, to]: [Vec3<f64>; 2], [a, b, c]: [Vec3<f64>; 3]) -> bool {
    let side = |p: Vec3<f64>, q: Vec3<f64>, r: Vec3<f64>, s: Vec3<f64>| (q - p).cross(r - p).dot(s - p);
    let around = [side(from, to, a, b), side(from, to, b, c), side(from, to, c, a)];
    let through = around.iter().all(|&it| it > 1e-18) || around.iter().all(|&it| it < -1e-18);
    side(a, b, c, from) * side(a, b, c, to) < 0.0 && through
}

fn count_crossings(all: &[[Vec3<f64>; 3]]) -> usize {
    let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
    let near =
        pairs.filter(|(a, b)| (a[0] - b[0]).length_squared() < 0.01 && !a.iter().any(|corner| b.contains(corner)));
    near.filter(|(a, b)| (0..3).any(|k| crosses([a[k], a[(k + 1) % 3]], **b))).count()
}

#[test]
fn a_folded_sheet_and_one_dropped_on_it_come_to_rest_without_crossing() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    let cloth = Deformable::cloth_grid([0.4; 2], [25; 2]).unwrap().with_thickness(0.003).with_self_collision(true);
    let folded = world.add_deformable(&cloth).unwrap();
    // The half at x > 0 goes round a half circle, three cells long, and back over the other.
    let radius = 0.05 / PI;
    let fold = |at: &Vec3<f64>| {
        let turn = ((at.x + 0.025) / radius).clamp(0.0, PI);
        let straight = (at.x + 0.025).min(0.0) - (at.x - 0.025).max(0.0);
        Vec3::new(straight + radius * libm::sin(turn), at.y, 0.0015 + radius * (1.0 - libm::cos(turn)))
    };
    world.deformable_mut(folded).unwrap().set_vertices(&cloth.vertices.iter().map(fold).collect::<Vec<_>>()).unwrap();
    let dropped = cloth.at([-0.05, 0.02, 0.15]).with_rotation(Quat::from_axis_angle(Vec3::Z, 0.3));
    let dropped = world.add_deformable(&dropped).unwrap();
    run(&mut world, 5.0, FRAME);
    assert_eq!(count_crossings(&[triangles(&world, folded), triangles(&world, dropped)].concat()), 0);
    assert_near(top_speed(&world, folded).max(top_speed(&world, dropped)), 0.0, 0.02);
    assert!(world.deformables().all(|it| it.is_asleep()));
    // Three layers, each 3 mm thick.
    let down = Ray::new([-0.1, 0.0, 1.0], [0.0, 0.0, -1.0]);
    let top = world.cast_ray_at_deformables(&down, &QueryFilter::default()).unwrap().unwrap();
    assert_eq!(top.deformable, dropped);
    assert_near(top.point.z, 0.0075, 0.001);
}

#[test]
fn soft_bodies_collide_with_each_other_and_conserve_momentum() {
    let (mut world, left) =
        alone::<f64>(&block(0.3, 3).with_mass(1.0).with_linear_velocity([4.0, 0.0, 0.0]), weightless());
    let right = world.add_deformable(&block(0.3, 4).with_mass(3.0).at([0.6, 0.02, 0.03])).unwrap();
    run(&mut world, 0.5, FRAME);
    let [of_left, of_right] = [left, right].map(|it| world.deformable(it).unwrap().linear_velocity());
    assert_near((of_left + of_right * 3.0 - Vec3::X * 4.0).length(), 0.0, 1e-9);
    assert_near(of_right.x, 1.5, 0.5);
}

#[test]
fn a_soft_block_and_a_rope_are_borne_by_cloth_and_by_rope() {
    let (mut world, cloth) = alone::<f64>(&hammock(9).with_radius(0.004).with_damping(10.0), awake());
    let load =
        world.add_deformable(&block(0.2, 3).with_mass(1.0).at([0.0, 0.0, 1.15]).with_linear_damping(3.0)).unwrap();
    run(&mut world, 2.0, FRAME);
    assert_near(center(&world, load).z, 1.07, 0.04);
    assert_near(pin_force(&world, cloth).z, -2.0 * GRAVITY, 0.04 * GRAVITY);

    let rope = Deformable::rope_between([-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], 15, 0.01)
        .unwrap()
        .with_mass(0.1)
        .with_linear_damping(5.0);
    let (mut world, line) = alone::<f64>(&rope.clone().with_pins([0, 15]), awake());
    world.add_deformable(&rope.at([0.0, 0.0, 0.05]).with_rotation(Quat::from_axis_angle(Vec3::Z, FRAC_PI_2))).unwrap();
    run(&mut world, 3.0, FRAME);
    assert_near(pin_force(&world, line).z, -0.2 * GRAVITY, 0.004 * GRAVITY);
}

#[test]
fn filters_keep_deformables_from_shapes_and_from_each_other() {
    let (mut world, _) = with_floor::<f64>(awake());
    world.add_deformable(&sheet(4, 0.001)).unwrap();
    let ghost = world.add_deformable(&sheet(4, 0.1).with_filter(Filter::new(2, 2))).unwrap();
    run(&mut world, 1.0, FRAME);
    assert_near(center(&world, ghost).z, 0.1 - GRAVITY / 2.0, 0.01);
}
