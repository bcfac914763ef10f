use kinetra_collision::internal::Surface;
use kinetra_collision::{CombineRule, Filter};
use kinetra_formats::{LoadOptions, load};
use kinetra_math::Vec3;
use kinetra_scene::internal::Resolved;
use kinetra_scene::{Coupling, Exclusion, Integrator, Solver};

use crate::meshes::{binary_stl, cuboid, mjcf_with_mesh};
use crate::{Folder, assert_within, colliders, mjcf, warnings};

const TWO_LINKS: &str = r#"<worldbody><site name="wall"/>
    <body name="a"><joint name="a" range="-9 9" damping="1" stiffness="2" frictionloss="3"/><geom name="a" size="1"/>
      <body name="b"><joint name="b" type="slide"/><geom name="b" size="1" contype="0" conaffinity="0"/>
        <site name="tip" pos="1 2 3"/></body></body></worldbody>"#;

#[test]
fn includes_nest_and_find_their_assets() {
    let folder = Folder::new();
    folder.write("parts/cube.stl", binary_stl(&cuboid([0.0; 3], [0.5; 3])));
    folder.write("parts/geom.xml", "<mujocoinclude>\n<geom type='mesh' mesh='cube' typo='1'/></mujocoinclude>");
    let part = r#"<mujoco><asset><mesh file="cube.stl"/></asset>
        <worldbody><body name="cube"><include file="geom.xml"/></body></worldbody></mujoco>"#;
    folder.write("parts/part.xml", part);
    let scene = folder.load("scene.xml", r#"<mujoco><include file="parts/part.xml"/></mujoco>"#).unwrap();
    assert_within(&[scene.body("cube").unwrap().mass_properties.unwrap().mass], &[125.0], 1e-10);
    let [warning] = &scene.warnings[..] else { panic!() };
    assert!(warning.to_string().ends_with("geom.xml:2: <geom typo> is not applied"), "{warning}");
}

#[test]
fn a_mesh_that_gives_mass_is_needed_even_when_missing_geometry_is_skipped() {
    let (folder, options) = (Folder::new(), LoadOptions::default().with_skip_missing_geometry(true));
    let text = mjcf_with_mesh("absent.stl");
    assert!(load(folder.write("weighed.xml", &text), &options).is_err());
    let path = folder.write("given.xml", text.replace("<geom", r#"<inertial pos="0 0 0" mass="1"/><geom"#));
    assert!(load(&path, &LoadOptions::default()).is_err());
    let scene = load(&path, &options).unwrap();
    assert_eq!(warnings(&scene), [r#"<mesh name="m">: it touches nothing: cannot find "absent.stl""#]);
}

#[test]
fn condim_chooses_the_coefficients() {
    let geom = |condim| format!(r#"<geom size="1" condim="{condim}" friction="0.7 0.02" contype="2" priority="5"/>"#);
    let scene = mjcf(&format!("<worldbody>{}</worldbody>", [1, 3, 4, 6].map(geom).concat()));
    let materials = colliders(&scene).into_iter().map(|it| Surface::<f64>::new(&it.material).unwrap());
    let materials = materials.map(|surface| surface.combine(&surface));
    let coefficients: Vec<_> = materials.map(|it| [it.friction, it.torsional_friction, it.rolling_friction]).collect();
    assert_eq!(coefficients, [[0.0; 3], [0.7, 0.0, 0.0], [0.7, 0.02, 0.0], [0.7, 0.02, 0.0001]]);
    let first = colliders(&scene)[0];
    assert_eq!(first.filter, Filter::mjcf(2, 1));
    assert_eq!((first.material.priority, first.material.friction_rule), (5, CombineRule::Max));
}

#[test]
fn a_geom_that_nothing_can_touch_is_a_visual_unless_it_is_paired() {
    let alone = mjcf(TWO_LINKS);
    assert!(alone.collider("b").is_err() && alone.body("b").unwrap().visuals.len() == 1);
    let contact = r#"<contact><pair geom1="a" geom2="b" friction="2 2"/><exclude body1="world" body2="b"/></contact>"#;
    let paired = mjcf(&[TWO_LINKS, contact].concat());
    assert_eq!(paired.collider("b").unwrap().filter, Filter::mjcf(0, 0));
    assert_eq!((paired.pairs[0].material.friction, &paired.exclusions[..]), (2.0, &[Exclusion::new("world", "b")][..]));
    let mass = |scene| Resolved::new(scene).unwrap().bodies[2].mass_properties;
    assert_eq!(mass(&alone), mass(&paired));
}

#[test]
fn equalities_become_couplings_and_constraints() {
    let equalities = r#"<equality><joint joint1="b" joint2="a" polycoef="0.1 2 3"/><joint joint1="a" polycoef="0.5"/>
        <connect name="pin" site1="tip" site2="wall" active="false"/></equality>"#;
    let scene = mjcf(&[TWO_LINKS, equalities].concat());
    let quadratic = Coupling::polynomial("b", "a", [0.1, 2.0, 3.0, 0.0, 0.0]);
    assert_eq!(scene.couplings, [quadratic, Coupling::constant("a", 0.5)]);
    let (bodies, pin) = scene.constraints().next().unwrap();
    assert_eq!((bodies, pin.frames[0].translation), ([scene.body_id("b").ok(), None], Vec3::new(1.0, 2.0, 3.0)));
    assert!(pin.collide_connected && !pin.enabled);
}

#[test]
fn an_unsupported_actuator_keeps_its_place_in_the_controls() {
    let rest = r#"<actuator><general joint="a" gaintype="user" dyntype="filter"/><pid joint="a"/><motor name="last" joint="b"/></actuator>
        <keyframe><key name="k" time="2" qpos="0.5" ctrl="1 2 3 4"/></keyframe>"#;
    let scene = mjcf(&[TWO_LINKS, rest].concat());
    assert_eq!(scene.actuators().iter().map(|it| it.joint()).collect::<Vec<_>>(), [None, None, None, Some("b")]);
    let key = scene.keyframe("k").unwrap();
    assert_eq!((key.time, key.qpos, key.ctrl), (2.0, vec![0.5, 0.0], vec![1.0, 2.0, 3.0, 4.0]));
    assert_eq!(key.act, [0.0]);
    let idle = |what| format!("{what} is not applied: its control does nothing");
    assert_eq!(warnings(&scene), [idle("<general> with gaintype=\"user\""), idle("<pid>")]);
}

#[test]
fn options_choose_the_solver_and_the_integrator() {
    let options = |attributes: &str| mjcf(&format!("<option {attributes}/>")).options;
    assert_eq!((options("").solver, options("").integrator), (Solver::Newton, Integrator::Euler));
    assert_eq!(options("solver='CG'").solver, Solver::Newton);
    let own = options("solver='PGS' integrator='RK4' iterations='7' ls_iterations='3' tolerance='0.5'");
    assert_eq!((own.solver, own.integrator), (Solver::Pgs, Integrator::Rk4));
    assert_eq!((own.optimizer.iterations, own.optimizer.line_search_iterations, own.optimizer.tolerance), (7, 3, 0.5));
    let discrete = mjcf("<option integrator='discrete'/>");
    assert_eq!((discrete.options.integrator, discrete.warnings.len()), (Integrator::ImplicitFast, 1));
}

#[test]
fn flags_take_out_what_they_disable() {
    let flags = r#"<option timestep="0.01"><flag constraint="disable" gravity="disable" damper="disable"/></option>"#;
    let scene = mjcf(&[flags, TWO_LINKS].concat());
    assert_eq!((scene.options.timestep, scene.options.gravity, scene.options.contacts), (0.01, Vec3::ZERO, false));
    let joint = scene.joint("a").unwrap();
    assert_eq!((joint.range, joint.friction_loss, joint.damping, joint.stiffness), (None, 0.0, 0.0, 2.0));
}

#[test]
fn the_compiler_bounds_balances_and_scales_masses() {
    let scene = mjcf(
        r#"<compiler boundmass="1" boundinertia="0.5" balanceinertia="true" settotalmass="12"/><worldbody>
        <body><inertial pos="0 0 0" mass="2" diaginertia="1 1 7"/></body><body/>
        <body><geom type="box" size="1 1 1" mass="3"/></body></worldbody>"#,
    );
    let masses = Resolved::new(&scene).unwrap().bodies.into_iter().map(|it| it.mass_properties);
    let numbers: Vec<_> = masses.flat_map(|it| [it.mass, it.inertia.xx, it.inertia.zz]).collect();
    assert_within(&numbers, &[4.0, 6.0, 6.0, 2.0, 1.0, 1.0, 6.0, 4.0, 4.0], 1e-14);
}

#[test]
fn a_body_of_plain_geoms_follows_edits_of_them() {
    let mut scene = mjcf(TWO_LINKS);
    scene.collider_mut("a").unwrap().mass = kinetra_scene::ColliderMass::Total(5.0);
    assert_eq!(Resolved::new(&scene).unwrap().bodies[1].mass_properties.mass, 5.0);
}
