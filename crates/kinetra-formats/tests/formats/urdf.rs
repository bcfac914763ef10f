use std::f64::consts::FRAC_PI_2;

use kinetra_dynamics::JointKind::{Ball, Free, Hinge, Slide};
use kinetra_formats::{Drive, LoadOptions, LoadProblem, load, load_str};
use kinetra_math::Vec3;
use kinetra_scene::internal::Resolved;
use kinetra_scene::{Coupling, Exclusion, VisualGeometry};

use crate::meshes::{binary_stl, cuboid};
use crate::{Folder, assert_within, colliders, joint, link, robot, robot_with_mesh, try_text, warnings};

const LIMIT: &str = r#"<limit lower="0.5" upper="2" effort="30" velocity="4"/>"#;

/// A base with one child for each joint.
fn star(joints: &[(&str, &str, &str)]) -> String {
    let limbs = joints.iter().map(|(name, kind, inside)| link(name, "") + &joint(kind, "base", name, inside));
    robot(&(link("base", "") + &limbs.collect::<String>()))
}

#[test]
fn packages_are_found_without_ros_and_a_missing_visual_is_a_warning() {
    let folder = Folder::new();
    let mesh = folder.write("my arm/meshes/Base Link.STL", binary_stl(&cuboid([0.0; 3], [1.0; 3])));
    let text = robot(&link(
        "base",
        r#"<collision><geometry><mesh filename="package://my arm/meshes/Base Link.STL"/></geometry></collision>
        <visual><geometry><mesh filename="package://my%20arm\meshes\base link.stl" scale="1 2 3"/></geometry></visual>
        <visual><geometry><mesh filename="package://my arm/meshes/absent.dae"/></geometry></visual>"#,
    ));
    let scene = folder.load("my arm/urdf/arm.urdf", text).unwrap();
    assert_eq!(colliders(&scene).len(), 1);
    let [visual] = &scene.body("base").unwrap().visuals[..] else { panic!() };
    let VisualGeometry::MeshFile { path, scale } = &visual.geometry else { panic!() };
    assert_eq!((std::fs::read(path).unwrap(), *scale), (std::fs::read(mesh).unwrap(), Vec3::new(1.0, 2.0, 3.0)));
    let expected =
        r#"<visual> in <link name="base">: it is not drawn: cannot find "package://my arm/meshes/absent.dae""#;
    assert_eq!((warnings(&scene), scene.warnings[0].line), (vec![expected], Some(3)));
}

#[test]
fn a_missing_collision_mesh_lists_the_paths_tried_or_is_skipped_on_request() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    let path = folder.write("arm/urdf/arm.urdf", robot_with_mesh("package://parts/base.stl"));
    let error = load(&path, &LoadOptions::default()).unwrap_err();
    let LoadProblem::FileNotFound { tried, .. } = &error.problem else { panic!("{error}") };
    assert!(tried.iter().any(|path| path.ends_with("arm/parts/base.stl")));
    assert!(tried.iter().all(|path| error.to_string().contains(path.to_str().unwrap())));

    let skipped = load(&path, &LoadOptions::default().with_skip_missing_geometry(true)).unwrap();
    assert!(colliders(&skipped).is_empty() && warnings(&skipped)[0].contains("it touches nothing"));

    elsewhere.write("parts/base.stl", binary_stl(&cuboid([0.0; 3], [1.0; 3])));
    let found = load(&path, &LoadOptions::default().with_package_folder(elsewhere.0.path())).unwrap();
    assert_eq!(colliders(&found).len(), 1);
}

#[test]
fn an_impossible_inertia_is_kept_with_a_warning() {
    let inertial = r#"<inertial><mass value="0.01"/><inertia ixx="1.486e-6" iyy="2e-7" izz="8.31e-7"/></inertial>"#;
    let scene = try_text(&robot(&format!(r#"<link name="tip">{inertial}</link>"#))).unwrap();
    let inertia = scene.body("tip").unwrap().mass_properties.unwrap().inertia;
    assert_eq!(inertia.diagonal().to_array(), [1.486e-6, 2e-7, 8.31e-7]);
    let expected = r#"<link name="tip">: its inertia breaks the triangle inequality, and is used as written"#;
    assert_eq!(warnings(&scene), [expected]);
}

#[test]
fn a_moment_that_rounding_made_negative_is_zero_with_a_warning() {
    let inertial = r#"<inertial><mass value="0.5"/><inertia ixx="-5e-20" iyy="-5e-20" izz="0"/></inertial>"#;
    let scene = try_text(&robot(&format!(r#"<link name="point">{inertial}</link>"#))).unwrap();
    assert_eq!(scene.to_model::<f64>().unwrap().link_masses()[0].inertia.diagonal(), Vec3::ZERO);
    assert!(matches!(warnings(&scene)[..], [warning] if warning.contains("taken as zero")));
}

#[test]
fn roll_pitch_and_yaw_turn_about_fixed_axes() {
    let origin = format!(r#"<origin xyz="1 2 3" rpy="{FRAC_PI_2} 0 {FRAC_PI_2}"/>"#);
    let inertial = format!(r#"<inertial>{origin}<mass value="1"/><inertia ixx="2" iyy="3" izz="4"/></inertial>"#);
    let scene = try_text(&robot(&format!(r#"<link name="a">{inertial}</link>"#))).unwrap();
    let mass = scene.body("a").unwrap().mass_properties.unwrap();
    // x goes to y, y to z, and z to x.
    assert_within(
        &[mass.center, mass.inertia.diagonal()].map(Vec3::to_array).concat(),
        &[1., 2., 3., 4., 2., 3.],
        1e-14,
    );
}

#[test]
fn every_joint_type_gets_its_freedoms() {
    let text = star(&[
        ("a", "revolute", &format!(r#"{LIMIT}<dynamics damping="0.2" friction="0.3"/>"#)),
        ("b", "continuous", LIMIT),
        ("c", "prismatic", LIMIT),
        ("d", "fixed", r#"<axis xyz="0 0 0"/>"#),
        ("e", "planar", r#"<axis xyz="0 2 0"/>"#),
        ("f", "floating", ""),
    ]);
    let kinds = |floating| {
        let scene = load_str(&text, "", &LoadOptions::default().with_floating_base(floating)).unwrap();
        assert_eq!(warnings(&scene), [""; 0]);
        Resolved::new(&scene).unwrap().joints.iter().map(|it| it.joint.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(false), [Hinge, Hinge, Slide, Slide, Slide, Hinge, Free]);
    assert_eq!(kinds(true), [Free, Hinge, Hinge, Slide, Slide, Slide, Hinge, Slide, Slide, Slide, Ball]);

    let scene = try_text(&text).unwrap();
    let [a, b, x, y] = ["a", "b", "e_x", "e_y"].map(|name| scene.joint(name).unwrap());
    assert_eq!((a.axis, a.range, a.damping, a.friction_loss), (Vec3::X, Some([0.5, 2.0]), 0.2, 0.3));
    assert_eq!((a.initial_position, b.range), (Some(0.5), None));
    assert_within(&x.axis.cross(y.axis).to_array(), &[0.0, 1.0, 0.0], 1e-15);
}

#[test]
fn a_mimic_follows_its_leader_and_has_no_drive() {
    let mimic = r#"<limit lower="-3" upper="3"/><mimic joint="leader" multiplier="-1" offset="0.25"/>"#;
    let scene = try_text(&star(&[("follower", "prismatic", mimic), ("leader", "prismatic", LIMIT)])).unwrap();
    assert_eq!(scene.couplings, [Coupling::linear("follower", "leader", -1.0, 0.25).named("follower")]);
    assert_eq!(scene.initial_state().unwrap().qpos, [-0.25, 0.5]);
    assert_eq!(scene.actuators().iter().map(|it| it.joint()).collect::<Vec<_>>(), [Some("leader")]);
}

#[test]
fn drives_stay_within_effort_and_velocity() {
    let text = star(&["a", "b", "c", "d"].map(|name| (name, "revolute", LIMIT)));
    let options = LoadOptions::default()
        .with_drive(Drive::Position { stiffness: 100.0, damping: 5.0 })
        .with_joint_drive("b", Drive::Velocity { damping: 7.0 })
        .with_joint_drive("c", Drive::Torque)
        .with_joint_drive("d", Drive::Passive);
    let scene = load_str(&text, "", &options).unwrap();
    let laws: Vec<_> = scene.actuators().iter().map(|it| (it.gain, it.bias, it.control_range.unwrap())).collect();
    let position = (100.0, [0.0, -100.0, -5.0], [0.5, 2.0]);
    assert_eq!(laws, [position, (7.0, [0.0, 0.0, -7.0], [-4.0, 4.0]), (1.0, [0.0; 3], [-30.0, 30.0])]);
    assert!(scene.actuators().iter().all(|it| it.force_range == Some([-30.0, 30.0]) && it.speed_limit == Some(4.0)));
    assert_eq!(scene.initial_state().unwrap().ctrl, [0.5, 0.0, 0.0]);
    let error = load_str(&text, "", &options.with_joint_drive("typo", Drive::Torque)).unwrap_err();
    assert!(matches!(error.problem, LoadProblem::UnknownName { name, .. } if name == "typo"));
}

#[test]
fn jointed_links_and_those_that_overlap_at_load_are_excluded() {
    let ball = r#"<collision name="same"><geometry><sphere radius="0.1"/></geometry></collision>"#;
    let at = |x: f64, y: f64| format!(r#"<origin xyz="{x} {y} 0"/>"#);
    let links = ["base", "upper", "fore", "hand"].map(|name| link(name, ball)).concat();
    // The hand's box overlaps the base's, but only the forearm's ball does.
    let joints = [("base", "upper", at(1.0, 0.0)), ("upper", "fore", at(-1.15, 0.0)), ("fore", "hand", at(0.3, 0.15))];
    let text = robot(&(links + &joints.map(|(a, b, origin)| joint("continuous", a, b, &origin)).concat()));
    let scene = try_text(&text).unwrap();
    let pairs = [("base", "upper"), ("base", "fore"), ("upper", "fore"), ("fore", "hand")];
    assert_eq!(scene.exclusions, pairs.map(|(a, b)| Exclusion::new(a, b)));
    assert_eq!(warnings(&scene), ["these links overlap at load, so they never collide: base with fore"]);

    let apart = load_str(&text, "", &LoadOptions::default().with_self_collision(false)).unwrap();
    assert!(apart.warnings.is_empty() && !apart.body("base").unwrap().self_collision);
}

#[test]
fn only_a_file_without_any_inertial_is_weighed_by_its_shapes() {
    let cube = r#"<link name="cube"><collision><geometry><box size="0.1 0.1 0.2"/></geometry></collision></link>"#;
    let mass_with = |base: &str| {
        let scene = try_text(&robot(&[base, cube, &joint("continuous", "base", "cube", "")].concat())).unwrap();
        [Resolved::new(&scene).unwrap().bodies[1].mass_properties.mass, scene.warnings.len() as f64]
    };
    assert_within(&mass_with(r#"<link name="base"/>"#), &[2.0, 1.0], 1e-14);
    assert_eq!(mass_with(&link("base", "")), [0.0, 0.0]);
}
