//! Tendons, and the parts of keyframes and flags that go with them. Their forces are tested in a world.

use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::Transmission;

use crate::{mjcf, try_text};

const RIG: &str = r#"<worldbody><site name="a"/><geom name="drum" type="cylinder" size="1 1"/>
    <geom name="box" type="box" size="1 1 1"/><body mocap="true" pos="1 0 0"/><body mocap="true" pos="2 0 0"/>
    <body><joint name="j"/><geom size="1"/><site name="b" pos="3 0 0"/></body></worldbody>"#;

#[test]
fn a_spool_is_left_out_with_a_warning_for_all_that_needs_it() {
    let rest = r#"<tendon><spatial name="t"><site site="a"/><geom geom="drum" turns="2"/><site site="b"/></spatial></tendon>
        <equality><tendon tendon1="t"/></equality><actuator><intvelocity tendon="t"/></actuator>"#;
    let scene = mjcf(&[RIG, rest].concat());
    assert!(scene.tendons.is_empty() && scene.tendon_couplings.is_empty());
    assert_eq!(
        (&scene.actuators()[0].transmission, scene.initial_state().unwrap().act.len()),
        (&Transmission::Idle, 1)
    );
    assert_eq!(scene.warnings.iter().filter(|it| it.message.contains("left out")).count(), 3, "{:?}", scene.warnings);
}

#[test]
fn a_faulty_tendon_or_transmission_is_reported_at_its_line() {
    let spatial = |inside| {
        format!(
            r#"<tendon><fixed><joint joint="j" coef="1"/></fixed>{}<spatial name="t">{inside}</spatial></tendon>"#,
            "\n"
        )
    };
    let actuator = |element| format!("<actuator>\n{element}</actuator>");
    let cases = [
        (spatial(r#"<site site="a"/><geom geom="box"/><site site="b"/>"#), "a sphere or a cylinder"),
        (spatial(r#"<site site="a"/>"#), "lacks an end"),
        (spatial(r#"<site site="a"/><site site="c"/>"#), r#""c""#),
        (actuator(r#"<motor joint="j" site="a"/>"#), "keep one"),
        (actuator(r#"<damper joint="j" kv="1"/>"#), "`ctrlrange`"),
        (actuator(r#"<motor cranksite="a" slidersite="b"/>"#), "rod's length"),
    ];
    for (fault, words) in cases {
        let error = try_text(&format!("<mujoco>{RIG}{fault}</mujoco>")).unwrap_err();
        assert!(error.line == Some(4) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_key_sets_activations_and_as_many_mocap_bodies_as_it_gives() {
    let rest = r#"<actuator><motor joint="j"/><position joint="j" timeconst="1"/></actuator>
        <keyframe><key name="k" act="0.5" mpos="4 5 6" mquat="1 0 0 0 0 0 0 2"/></keyframe>"#;
    let key = mjcf(&[RIG, rest].concat()).keyframe("k").unwrap();
    let poses = [Pose::from_translation([4.0, 5.0, 6.0]), Pose::new(Vec3::X * 2.0, Quat::new(0.0, 0.0, 0.0, 1.0))];
    assert_eq!((key.act, key.kinematic_poses), (vec![0.5], poses.to_vec()));
}

#[test]
fn flags_disable_tendons_fluid_and_actuators() {
    let rest = r#"<option density="1"><flag limit="disable" spring="disable" damper="disable" actuation="disable"/></option>
        <tendon><fixed range="0 1" stiffness="1" damping="1" frictionloss="2"><joint joint="j" coef="1"/></fixed></tendon>
        <actuator><motor joint="j"/></actuator>"#;
    let scene = mjcf(&[RIG, rest].concat());
    let tendon = &scene.tendons[0];
    assert_eq!((tendon.range, tendon.stiffness, tendon.damping, tendon.friction_loss), (None, 0.0, 0.0, 2.0));
    assert!(scene.options.fluid.is_vacuum() && !scene.actuators()[0].enabled);
}
