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
