//! `kinetra run --controls`, and `--strict`.

use crate::support::{Folder, assert_near};

/// A kilogram on each of two rails, so that each final speed is the integral of a control.
fn with_rails() -> Folder {
    let rail = |name: &str| {
        format!(r#"<body><joint name="{name}" type="slide" axis="1 0 0"/><geom size="1" mass="1" contype="0"/></body>"#)
    };
    let motors = r#"<actuator><motor name="left" joint="a"/><motor joint="b"/></actuator>"#;
    let folder = Folder::new();
    folder.write("rails.xml", format!("<mujoco><worldbody>{}{}</worldbody>{motors}</mujoco>", rail("a"), rail("b")));
    folder
}

const RUN: &str = "run rails.xml --timestep 0.1 --steps 10 --no-sleep --controls table.csv";

#[test]
fn several_states_each_follow_the_table() {
    let folder = with_rails();
    folder.write("states.json", r#"[{"ctrl": [1, 7]}, {"ctrl": [2, 0]}, {"ctrl": [3, -7]}]"#);
    folder.write("table.csv", "time,left\n0.3,2.5\n");
    let states = &folder.json(&format!("{RUN} --states states.json --threads 2"))["states"];
    for (state, first) in [1.0, 2.0, 3.0].into_iter().enumerate() {
        assert_near(&states[state]["qvel"][0], 0.3 * first + 0.7 * 2.5, 1e-12);
        assert_near(&states[state]["qvel"][1], 7.0 * (2.0 - first), 1e-12);
    }
}

#[test]
fn each_row_holds_until_the_next_and_other_controls_stay() {
    let folder = with_rails();
    folder.write("states.json", r#"[{"ctrl": [1, 7]}]"#);
    let tables = [
        "time,left\n0.3,2.5\n0.7,-4\n",
        "\u{feff}A push\r\n\r\n\"Left\";Time (s);\r\n2,5;0,3;\r\n;;\r\n\u{2212}4;0,7;\r\n",
        "time\tleft\n0,3\t2,500\n0,7\t-4",
        "# time\tleft\n3e-1\t2.5\n# now brake\n 0.7 \t-4",
    ];
    for table in tables {
        folder.write("table.csv", table);
        let qvel = &folder.json(&format!("{RUN} --states states.json"))["states"][0]["qvel"];
        assert_near(&qvel[0], 0.3 * 1.0 + 0.4 * 2.5 - 0.3 * 4.0, 1e-12);
        assert_near(&qvel[1], 7.0, 1e-12);
    }
}

#[test]
fn a_table_in_latin_1_names_the_same_actuator() {
    let folder = with_rails();
    folder.write("rails.xml", std::fs::read_to_string(folder.path("rails.xml")).unwrap().replace("left", "épaule"));
    folder.write("table.csv", b"Pouss\xe9e\ntime;\xc9PAULE\n0;2,5\n");
    assert_near(&folder.json(RUN)["states"][0]["qvel"][0], 2.5, 1e-12);
}

#[test]
fn interpolation_ramps_from_row_to_row() {
    let folder = with_rails();
    folder.write("table.csv", "time,actuator_1\n0,0\n0.5,5\n");
    let qvel = &folder.json(&format!("{RUN} --interpolate"))["states"][0]["qvel"];
    assert_near(&qvel[1], 0.1 * (1.0 + 2.0 + 3.0 + 4.0) + 0.5 * 5.0, 1e-12);
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    let folder = with_rails();
    for (table, message) in [
        ("0,1\n", "such as time,left"),
        ("time,lift\n0,1", "table.csv:1: there is no actuator \"lift\""),
        ("time,left,left\n0,1,1", "two columns"),
        ("time,left\n", "no rows"),
        ("time,left\n0,nan", "table.csv:2: \"left\" is \"nan\""),
        ("time,left\n#N/A,1\n1,1", "\"time\" is \"#N/A\""),
        ("time;left\n0;1.200\n0,5;1", "table.csv:2: \"1.200\" might have a separator of thousands"),
        ("time;left\n0.5;-1,200", "might have a separator"),
        ("time\tleft\n0\t1,200", "might have a separator"),
        ("time,left\n0,", "has no value"),
        ("time,left\n0,1,5", "no heading"),
        ("time,left\n1,0\n\n0,0", "table.csv:4: the time 0 does not come after 1"),
    ] {
        folder.write("table.csv", table);
        folder.assert_refuses(RUN, message);
    }
    folder.write("table.csv", "time,left\n0,1");
    folder.assert_refuses(&format!("{RUN} --out table.csv"), "is an input");
}

#[test]
fn strict_makes_an_unsupported_feature_an_error() {
    let folder = with_rails();
    folder.write("cloth.xml", "<mujoco><worldbody>\n<composite/></worldbody></mujoco>");
    assert!(folder.run("run cloth.xml --steps 1").stderr.contains("<composite>"));
    for command in ["run", "info"] {
        folder.assert_refuses(&format!("{command} cloth.xml --strict"), "cloth.xml:2: <composite> in <worldbody>");
    }
    folder.text("run rails.xml --steps 1 --strict");
}
