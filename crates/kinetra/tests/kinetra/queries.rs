//! Scene queries, against asking every collider in turn.

use kinetra::prelude::*;
use kinetra::{BodyKind, CastOptions, ColliderHandle, ColliderRef, ConvexMethod, Hit, WorldError};

use crate::shapes::*;
use crate::support::*;

/// Bodies of every kind and shape, on four layers, after some steps and edits.
fn clutter(random: &mut Random, threads: usize) -> World<f64> {
    let (mut world, shapes) = (empty(Settings::default().with_threads(threads)), solids(0.4));
    for (_, ground) in grounds(0.2) {
        let tilt = Quat::from_rotation_vector(random.vector(0.3));
        let at = random.vector(0.5) - Vec3::Z * 5.0;
        world.add_body(&Body::fixed().with_collider(ground).with_rotation(tilt).at(at)).unwrap();
    }
    let mut bodies = Vec::new();
    for index in 0..90 {
        let collider = Collider::new(shapes[index % shapes.len()].1.clone()).with_pose(random.pose(0.3));
        let collider = collider.with_filter(Filter::new(1 << (index % 4), u32::MAX)).with_trigger(index % 15 == 0);
        let body = match index % 3 {
            0 => Body::fixed(),
            1 => Body::kinematic().with_linear_velocity(random.vector(2.0)),
            _ => Body::dynamic().with_angular_velocity(random.vector(5.0)),
        };
        let body = body.with_collider(collider.with_user_data(index as u64)).with_pose(random.pose(4.0));
        bodies.push(world.add_body(&body).unwrap());
    }
    run(&mut world, 0.3, FRAME);
    bodies[..9].iter().for_each(|&body| world.body_mut(body).unwrap().set_pose(random.pose(4.0)).unwrap());
    bodies[9..14].iter().for_each(|&body| world.remove_body(body).unwrap());
    bodies[14..19].iter().for_each(|&body| world.body_mut(body).unwrap().set_enabled(false));
    world
}

/// Calls `check` many times for each of several filters, with the colliders that the filter should let through.
fn for_filters(mut check: impl FnMut(&World<f64>, &QueryFilter<'_, f64>, &[ColliderRef<'_, f64>], &mut Random)) {
    let mut random = Random(1);
    let world = clutter(&mut random, 1);
    let shunned: Vec<_> = world.bodies().step_by(2).map(|body| body.handle()).collect();
    let (all, odd) = (QueryFilter::default(), |collider: ColliderRef<'_, f64>| collider.user_data() % 2 == 1);
    let kind = |collider: ColliderRef<'_, f64>| world.body(collider.body()).unwrap().kind();
    type Rule<'a> = &'a dyn Fn(ColliderRef<'_, f64>) -> bool;
    let filters: [(_, Rule<'_>); 8] = [
        (all, &|it| !it.is_trigger()),
        (all.with_triggers(true), &|_| true),
        (all.with_mask(0b0110), &|it| !it.is_trigger() && it.filter().layers() & 0b0110 != 0),
        (all.colliding_with(Filter::new(1, 8)), &|it| !it.is_trigger() && it.filter().layers() == 8),
        (all.without_bodies(&shunned), &|it| !it.is_trigger() && !shunned.contains(&it.body())),
        (all.with_kinds(&[BodyKind::Kinematic]), &|it| kind(it) == BodyKind::Kinematic),
        (all.with_kinds(&[BodyKind::Dynamic]), &|it| kind(it) == BodyKind::Dynamic),
        (all.with_predicate(&odd), &|it| !it.is_trigger() && odd(it)),
    ];
    for (filter, rule) in filters {
        let seen: Vec<_> =
            world.colliders().filter(|&it| world.body(it.body()).unwrap().is_enabled() && rule(it)).collect();
        (0..150).for_each(|_| check(&world, &filter, &seen, &mut random));
    }
}

/// A distance, a separation, a collider, a part and a normal.
type Answer = (f64, f64, ColliderHandle, u32, Vec3<f64>);

fn sorted(answers: impl Iterator<Item = Answer>) -> Vec<Answer> {
    let mut answers: Vec<_> = answers.collect();
    answers.sort_by(|a, b| (a.0, a.1, a.2, a.3).partial_cmp(&(b.0, b.1, b.2, b.3)).unwrap());
    answers
}

/// Returns how many there were.
#[track_caller]
fn assert_same<'a>(
    hits: impl IntoIterator<Item = &'a Hit<f64>>,
    answers: impl IntoIterator<Item = &'a Answer>,
) -> usize {
    let (hits, answers) = (Vec::from_iter(hits), Vec::from_iter(answers));
    assert_eq!(hits.len(), answers.len());
    for (hit, &&(distance, separation, collider, part, normal)) in hits.iter().zip(&answers) {
        assert_eq!((hit.party.collider, hit.part), (collider, part));
        assert!((hit.distance - distance).abs() + (hit.separation - separation).abs() < 1e-9, "{hit:?}");
        assert!((hit.normal - normal).length() < 1e-6, "{hit:?}");
    }
    hits.len()
}

#[test]
fn rays_agree_with_brute_force() {
    let (mut hits, mut count) = (Vec::new(), 0);
    for_filters(|world, filter, seen, random| {
        let (origin, direction) = (random.vector(4.0), random.vector(1.0).normalized().unwrap());
        let ray = Ray::new(origin, direction * 3.0).with_max_distance(9.0 + 6.0 * random.signed());
        let expected = sorted(seen.iter().flat_map(|it| {
            let hits = it.shape().cast_ray_all(it.pose(), &ray).unwrap();
            hits.into_iter().map(|hit| (hit.distance, 0.0, it.handle(), hit.part, hit.normal))
        }));
        count += assert_same(&world.cast_ray(&ray, filter).unwrap(), expected.first());
        assert_eq!(world.ray_hits_any(&ray, filter).unwrap(), !expected.is_empty());
        world.cast_ray_all(&ray, filter, &mut hits).unwrap();
        assert_same(&hits, &expected);
        assert!(hits.iter().all(|hit| (hit.point - (origin + direction * hit.distance)).length() < 1e-9));
    });
    assert!(count > 100);
}

#[test]
fn shape_casts_agree_with_brute_force() {
    let (shapes, mut count) = (solids(0.3), 0);
    for_filters(|world, filter, seen, random| {
        let (shape, start, direction) = (&shapes[count % shapes.len()].1, random.pose(4.0), random.vector(1.0));
        let options = CastOptions::default().with_max_distance(6.0).with_gap(0.05).with_sliding(random.signed() > 0.0);
        let expected = sorted(seen.iter().filter_map(|it| {
            let hit = it.shape().cast_shape(it.pose(), shape, start, direction, options).unwrap()?;
            Some((hit.distance, hit.separation, it.handle(), hit.parts[0], hit.normal))
        }));
        count += assert_same(&world.cast_shape(shape, start, direction, options, filter).unwrap(), expected.first());
    });
    assert!(count > 100);
}

#[test]
fn closest_points_and_distances_agree_with_brute_force() {
    let (shapes, mut count) = (solids(0.3), 0);
    for_filters(|world, filter, seen, random| {
        let (shape, pose) = (&shapes[count % shapes.len()].1, random.pose(4.0));
        let (point, limit) = (pose.translation, if random.signed() > 0.0 { 0.8 } else { f64::INFINITY });
        let expected = sorted(seen.iter().filter_map(|it| {
            let at = it.shape().closest_point(it.pose(), point, limit).unwrap()?;
            Some((at.distance, at.distance, it.handle(), at.part, at.normal))
        }));
        let nearest = world.closest_point(point, limit, filter).unwrap();
        assert_same(&nearest, expected.first());
        assert!(nearest.is_none_or(|hit| (hit.point + hit.normal * hit.separation - point).length() < 1e-9));
        let expected = sorted(seen.iter().filter_map(|it| {
            let at = it.shape().distance(it.pose(), shape, pose, limit).unwrap()?;
            Some((at.distance, at.distance, it.handle(), at.parts[0], at.normal))
        }));
        count += assert_same(&world.distance(shape, pose, limit, filter).unwrap(), expected.first());
    });
    assert!(count > 200);
}

#[test]
fn overlaps_and_manifolds_agree_with_brute_force() {
    let (shapes, mut found, mut hits, mut count) = (solids(1.0), Vec::new(), Vec::new(), 0);
    for_filters(|world, filter, seen, random| {
        let (shape, pose) = (&shapes[count % shapes.len()].1, random.pose(5.0));
        world.overlaps(shape, pose, filter, &mut found).unwrap();
        let inside = seen.iter().filter(|it| it.shape().overlaps(it.pose(), shape, pose).unwrap());
        assert!(found.iter().map(|party| party.collider).eq(inside.map(|it| it.handle())));
        let mut expected = Vec::new();
        for it in seen {
            for manifold in it.shape().contacts(it.pose(), shape, pose, 0.1, ConvexMethod::Auto).unwrap() {
                let answer = |gap| (gap, gap, it.handle(), manifold.parts()[0], manifold.normal());
                expected.extend(manifold.points().iter().map(|point| answer(point.separation)));
            }
        }
        world.shape_contacts(shape, pose, 0.1, filter, &mut hits).unwrap();
        count += assert_same(&hits, &expected);
    });
    assert!(count > 200);
}

#[test]
fn a_lidar_on_threads_sees_what_single_rays_do_and_queries_stop_allocating() {
    let mut random = Random(2);
    let (world, filter, mut hits) = (clutter(&mut random, 3), QueryFilter::default(), Vec::new());
    let rays: Vec<_> = (0..1000).map(|_| Ray::new([0.0; 3], random.vector(1.0))).collect();
    world.cast_rays(&rays, &filter, &mut hits).unwrap();
    let is_same = || rays.iter().map(|ray| world.cast_ray(ray, &filter).unwrap()).eq(hits.iter().copied());
    std::thread::scope(|scope| [scope.spawn(is_same), scope.spawn(is_same)].map(|it| assert!(it.join().unwrap())));

    let (shape, mut points, mut parties) = (Shape::cylinder(1.0, 1.0).unwrap(), Vec::new(), Vec::new());
    let mut ask = || {
        world.cast_ray_all(&rays[0], &filter, &mut points).unwrap();
        world.cast_shape(&shape, Pose::IDENTITY, Vec3::X, CastOptions::default(), &filter).unwrap();
        world.distance(&shape, Pose::IDENTITY, 5.0, &filter).unwrap();
        world.overlaps(&shape, Pose::IDENTITY, &filter, &mut parties).unwrap();
        world.shape_contacts(&shape, Pose::IDENTITY, 0.5, &filter, &mut points).unwrap();
    };
    ask();
    assert_eq!(allocation_counter::measure(ask).count_total, 0);
}

#[test]
fn a_tie_goes_to_the_first_collider_and_a_stand_in_sees_what_it_would_meet() {
    let mut world = empty::<f32>(weightless());
    let bodies: Vec<_> = (0..30).map(|_| world.add_body(&cube(1.0, 1.0)).unwrap()).collect();
    world.body_mut(bodies[0]).unwrap().set_enabled(false);
    world.body_mut(bodies[0]).unwrap().set_enabled(true);
    world.set_excluded(bodies[0], bodies[1], true).unwrap();
    let (ray, all) = (Ray::new([3.3, 0.1, 0.2], [-1.0, 0.02, 0.03]), QueryFilter::default());
    let first = |filter| world.cast_ray(&ray, &filter).unwrap().unwrap().party.body;
    assert_eq!(first(all), bodies[0]);
    assert_eq!(first(all.without_body(bodies[0])), bodies[1]);
    assert_eq!(first(all.as_collider(first_collider(&world, bodies[0]))), bodies[2]);
}

#[test]
fn a_hit_names_the_triangle_its_material_and_the_user_data() {
    let materials = [0.1, 0.9].map(|friction| Material::default().with_friction(friction));
    let mesh = Collider::new(flat_mesh(1, 2.0).with_materials(&materials, &[0, 1]).unwrap()).with_user_data(5);
    let mut world = empty::<f64>(awake());
    world.add_body(&Body::fixed().with_collider(mesh).with_user_data(6)).unwrap();
    for (part, y) in [(0, -0.5), (1, 0.5)] {
        let hit = world.cast_ray(&Ray::new([0.0, y, 2.0], -Vec3::Z), &QueryFilter::default()).unwrap().unwrap();
        assert_eq!((hit.part, hit.material, hit.distance, hit.normal), (part, materials[part as usize], 2.0, Vec3::Z));
        assert_eq!((hit.party.collider_user_data, hit.party.body_user_data), (5, 6));
    }
}

#[test]
fn bad_queries_are_errors() {
    let (mut world, floor) = with_floor::<f32>(awake());
    let (all, ball, nowhere) = (QueryFilter::default(), Shape::sphere(1.0).unwrap(), [f32::NAN, 0.0, 0.0]);
    let (good, lost) = (Ray::new([0.0; 3], Vec3::X), Pose::from_translation(nowhere));
    let errors = [
        world.cast_ray(&Ray::new([0.0; 3], [0.0; 3]), &all).err(),
        world.ray_hits_any(&good.with_max_distance(-1.0), &all).err(),
        world.cast_rays(&[good, Ray::new(nowhere, Vec3::X)], &all, &mut Vec::new()).err(),
        world.cast_shape(&ball, Pose::IDENTITY, nowhere, CastOptions::default(), &all).err(),
        world.overlaps(&ball, lost, &all, &mut Vec::new()).err(),
        world.closest_point(nowhere, 1.0, &all).err(),
        world.distance(&ball, Pose::IDENTITY, f32::NAN, &all).err(),
        world.shape_contacts(&ball, Pose::IDENTITY, -0.1, &all, &mut Vec::new()).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(WorldError::Query(_)))), "{errors:?}");
    let stale = all.as_collider(first_collider(&world, floor));
    world.remove_body(floor).unwrap();
    assert!(matches!(world.cast_ray(&good, &stale), Err(WorldError::StaleHandle { .. })));
}
