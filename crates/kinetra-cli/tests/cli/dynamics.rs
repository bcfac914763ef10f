//! `kinetra dynamics`.

use crate::support::{Folder, assert_near, row};

#[test]
fn a_pendulum_has_its_closed_form_terms() {
    let folder = Folder::new();
    folder.write("states.json", r#"[{"qacc": [2]}, {"qpos": [1.0471975511965976], "qvel": [3], "tau": [1]}]"#);
    let states = &folder.json("dynamics pendulum.urdf --states states.json")["states"];
    assert_near(&states[0]["mass_matrix"][0][0], 0.6, 1e-14);
    assert_near(&states[0]["bias"][0], -9.81, 1e-14);
    assert_near(&states[0]["tau"][0], 0.6 * 2.0 - 9.81, 1e-14);
    assert_near(&states[1]["qacc"][0], (1.0 + 9.81 / 2.0) / 0.6, 1e-13);
    assert!(states[0].get("qacc").is_none() && states[1].get("tau").is_none());
}

#[test]
fn without_a_states_file_the_tables_are_of_the_initial_state() {
    let text = Folder::new().text("dynamics pendulum.urdf --floating-base");
    assert_eq!(row(&text, "pivot"), ["pivot", "-9.8100"]);
    assert!(text.lines().any(|line| line.contains(".vz") && line.ends_with(" 49.0500")), "{text}");
}

#[test]
fn a_state_that_has_no_answer_is_named() {
    let folder = Folder::new();
    folder.write("zero.json", r#"[{}, {"qpos": [0, 0, 0, 0, 0, 0, 0, 0]}]"#);
    folder.assert_refuses("dynamics pendulum.urdf --floating-base --states zero.json", "state 1: the quaternion of");
    folder.write("fast.json", r#"[{"qvel": [1e200, 1e200, 0, 0, 0, 0, 0, 0]}]"#);
    folder.assert_refuses("dynamics arm.urdf --states fast.json", "state 0: the result is too large");
}

#[test]
fn a_pendulum_has_its_closed_form_derivatives() {
    let folder = Folder::new();
    folder.write("states.json", r#"[{"qpos": [0.5235987755982988], "qacc": [2], "tau": [1]}]"#);
    let state = &folder.json("dynamics pendulum.urdf --states states.json --derivatives")["states"][0];
    let (mass, slope) = (0.6, 9.81 / 2.0);
    let of_tau = [("tau_by_qpos", slope), ("tau_by_qvel", 0.0), ("tau_by_qacc", mass)];
    let of_qacc = [("qacc_by_qpos", -slope / mass), ("qacc_by_qvel", 0.0), ("qacc_by_tau", 1.0 / mass)];
    of_tau.into_iter().chain(of_qacc).for_each(|(key, expected)| assert_near(&state[key][0][0], expected, 1e-13));
    assert!(folder.text("dynamics pendulum.urdf --states states.json --derivatives").contains("qacc_by_qpos[0]"));
}

#[test]
fn the_armature_of_a_tendon_is_not_left_out_silently() {
    let folder = Folder::new();
    let model = |attribute: &str| {
        format!(
            "<mujoco><worldbody><body><joint name='j' {attribute}/><geom size='1'/></body></worldbody>
             <tendon><fixed name='belt' armature='1'><joint joint='j' coef='2'/></fixed></tendon></mujoco>"
        )
    };
    folder.write("belt.xml", model(""));
    let message = "belt.xml: tendon \"belt\": its armature is not applied";
    assert!(folder.run("dynamics belt.xml").stderr.contains(message));
    folder.assert_refuses("dynamics belt.xml --strict", message);
    folder.write("sprung.xml", model("springdamper='1 1'"));
    assert!(folder.run("info sprung.xml").stderr.contains("not applied to the gains of <joint springdamper>"));
}
