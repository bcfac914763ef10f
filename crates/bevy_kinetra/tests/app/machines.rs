//! Characters, vehicles and robots.

use bevy_kinetra::kinetra::Scene;

use super::*;

#[test]
fn a_character_walks_upright_and_faces_where_the_game_says() {
    let mut game = Game::new();
    let (floor, hero) = (game.floor(), game.spawn((PhysicsCharacter::default(), Transform::from_xyz(0.0, 0.1, 0.0))));
    let aura = PhysicsCollider(Collider::sphere(0.1).unwrap().with_trigger(true));
    let hand = game.spawn((aura, Transform::from_xyz(0.0, 1.0, -1.0), ChildOf(hero)));
    game.run(16);
    let about_face = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    game.edit::<Transform>(hero).rotation = about_face;
    game.physics_mut().character_mut(hero).unwrap().walk([0.0, 0.0, 2.0]).unwrap();
    game.run(32);
    assert_near(game.transform(hero).translation, [0.0, 0.0, 1.0], 0.025);
    assert_eq!(game.transform(hero).rotation, about_face);
    let (physics, held) = (game.physics(), game.global(hand).translation);
    assert_near(physics.collider(hand).unwrap().pose().translation.to_bevy(), held.into(), 1e-5);
    let ground = physics.character(hero).unwrap().ground().unwrap();
    assert_eq!(physics.party(ground.party).body, floor);

    game.edit::<PhysicsCharacter>(hero).height = 1.0;
    game.edit::<Transform>(hero).translation.x = 7.0;
    game.run(1);
    assert_eq!((game.physics().character(hero).unwrap().height(), game.counts()), (1.0, [2, 3, 0]));
    assert_near(game.transform(hero).translation, [7.0, 0.0, 1.0], 0.025);
    game.entity(hero).despawn();
    game.run(1);
    assert_eq!((game.physics().world().characters().count(), game.counts()), (0, [1, 1, 0]));
}

#[test]
fn a_car_drives_forward_on_its_wheels() {
    let mut game = Game::new();
    game.floor();
    let shell = PhysicsCollider(Collider::cuboid([0.85, 0.3, 2.0]).unwrap().with_mass(1200.0));
    let vehicle = PhysicsVehicle::new(Vehicle::car(2.6, 1.6, 0.2));
    let car = game.spawn((PhysicsBody(Body::dynamic()), shell, vehicle, Transform::from_xyz(0.0, 0.53, 0.0)));
    let front_left = game.spawn((VehicleWheel(0), ChildOf(car)));
    game.run(1);
    assert_near(game.transform(front_left).translation, [-0.8, -0.2, -1.3], 0.02);
    assert_near(game.transform(front_left).rotation.to_scaled_axis(), [0.0; 3], 1e-3);

    game.physics_mut().vehicle_mut(car).unwrap().set_throttle(1.0).unwrap();
    game.run(8);
    let spin = game.transform(front_left).rotation.to_scaled_axis();
    assert_near(spin.normalize(), [-1.0, 0.0, 0.0], 1e-3);
    game.run(56);
    assert!(game.velocity(car).z < -2.0 && game.velocity(car).x.abs() < 1e-3);

    game.edit::<PhysicsVehicle>(car).steering_time = 1.0;
    let fifth = game.spawn((VehicleWheel(4), ChildOf(car)));
    game.run(2);
    game.expect_failure(fifth, "no wheel");
    assert_eq!(game.physics().world().vehicles().count(), 1);
    game.entity(car).remove::<PhysicsVehicle>();
    game.run(1);
    assert_eq!(game.physics().world().vehicles().count(), 0);
}

#[test]
fn a_robot_stands_upright_with_an_entity_for_each_link() {
    let mut game: Game = Game::with(KinetraPlugin::default().with_timestep(0.004));
    let quadruped = model("quadruped.xml");
    let robot = game.spawn((quadruped.clone(), Transform::from_xyz(3.0, 1.0, 0.0)));
    game.run(50);
    let link = |game: &Game, name| game.physics().link(robot, name).unwrap();
    let (trunk, hip) = (link(&game, "trunk"), link(&game, "front_left_hip"));
    assert_near(game.global(trunk).translation, [3.0, 1.36, 0.0], 0.02);
    assert_near(game.global(trunk).rotation * Vec3::Z, [0.0, 1.0, 0.0], 0.02);
    assert_near(game.global(hip).translation - game.global(trunk).translation, [-0.07, 0.0, -0.21], 0.01);
    let children = game.app.world().get::<Children>(robot).unwrap().to_vec();
    assert_eq!(children.len(), quadruped.scene().bodies().len());
    for (child, (_, body)) in children.iter().zip(quadruped.scene().bodies()) {
        assert_eq!(game.app.world().get::<Name>(*child).unwrap().as_str(), body.name);
        assert_near(game.global(*child).translation, game.position(*child).into(), 1e-6);
    }

    game.entity(robot).insert((quadruped.with_keyframe("crouch"), Transform::from_xyz(-3.0, 0.0, 0.0)));
    game.run(1);
    assert_eq!((link(&game, "trunk"), game.counts()[0]), (trunk, children.len()));
    assert_near(game.global(trunk).translation, [-3.0, 0.2246, 0.0], 1e-3);

    game.entity(robot).insert(model("arm.urdf"));
    game.run(2);
    assert!(!game.exists(trunk) && game.exists(link(&game, "palm")));
    game.entity(robot).remove::<Robot>();
    game.run(2);
    assert!(game.counts() == [0; 3] && game.app.world().get::<Children>(robot).is_none());
}

#[test]
fn links_take_joints_and_colliders_but_no_teleport_or_removal() {
    let mut game = weightless();
    let robot = game.spawn(model("arm.urdf"));
    game.run(1);
    let palm = game.physics().link(robot, "palm").unwrap();
    let (before, at) = (game.counts(), game.transform(palm).translation);
    let load = game.spawn(ball(5.0, 0.0, 0.0));
    game.spawn(PhysicsConstraint::new(palm, load, Constraint::rope(20.0)));
    game.spawn((PhysicsCollider(Collider::sphere(0.01).unwrap().with_trigger(true)), ChildOf(palm)));
    game.edit::<Transform>(palm).translation.y += 1.0;
    game.run(2);
    game.expect_failure(palm, "articulation");
    assert_eq!(game.counts(), [before[0] + 1, before[1] + 2, before[2] + 1]);
    assert_near(game.transform(palm).translation, at.into(), 1e-3);

    game.entity(palm).despawn();
    game.run(1);
    game.expect_failure(palm, "articulation");
    game.entity(robot).despawn();
    game.run(1);
    assert_eq!(game.counts(), [1, 1, 0]);
}

#[test]
fn what_is_welded_to_a_scenes_kinematic_body_follows_its_transform() {
    let mut scene = Scene::new();
    let hand = scene.add_body(Body::kinematic().named("hand"));
    scene.add_child(hand, Body::fixed().named("bat").at([0.0, 0.0, 2.0]).with_collider(sphere().0)).unwrap();
    let mut game = weightless();
    let robot = game.spawn(Robot::new(scene));
    game.run(1);
    let [hand, bat] = ["hand", "bat"].map(|name| game.physics().link(robot, name).unwrap());
    game.edit::<Transform>(hand).translation.x = 1.0;
    game.run(2);
    assert_near(game.global(bat).translation, [1.0, 2.0, 0.0], 1e-6);
    assert_near(game.physics().world().colliders().next().unwrap().pose().translation.to_bevy(), [1.0, 2.0, 0.0], 1e-6);
}
