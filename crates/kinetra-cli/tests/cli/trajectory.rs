//! `kinetra run --out`.

use std::fs::read_to_string;

use serde_json::json;

use crate::run::with_ball;

#[test]
fn the_file_has_every_step_of_every_state_and_ends_with_the_result() {
    let folder = with_ball();
    folder.write("states.json", r#"[{}, {"qvel": [1, 0, 0, 0, 0, 2]}]"#);
    let result = folder.json("run ball.xml --steps 3 --states states.json --threads 2 --out path.csv");
    let text = read_to_string(folder.path("path.csv")).unwrap();
    let (header, rows) = text.split_once('\n').unwrap();
    assert!(header.starts_with("state,time,qpos.ball.x,") && header.ends_with(",qvel.ball.wz"), "{header}");

    let rows: Vec<Vec<f64>> = rows.lines().map(|row| row.split(',').map(|it| it.parse().unwrap()).collect()).collect();
    assert_eq!(rows.len(), 8);
    assert_eq!(rows[4], [1.0, 0.0, 0.0, 0.0, 10.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 2.0]);
    for (row, state) in [(&rows[3], &result["states"][0]), (&rows[7], &result["states"][1])] {
        assert_eq!(json!([row[1], row[2..9], row[9..]]), json!([state["time"], state["qpos"], state["qvel"]]));
    }
}

#[test]
fn a_refused_run_overwrites_nothing() {
    let folder = with_ball();
    let model = read_to_string(folder.path("ball.xml")).unwrap();
    folder.write("old.csv", "kept");
    folder.assert_refuses("run ball.xml --out ./ball.xml", "is an input");
    folder.assert_refuses("run ball.xml --keyframe absent --out old.csv", "no keyframe");
    folder.assert_refuses("run ball.xml --out absent/path.csv", "cannot write absent/path.csv");
    assert_eq!(read_to_string(folder.path("ball.xml")).unwrap(), model);
    assert_eq!(read_to_string(folder.path("old.csv")).unwrap(), "kept");
}

#[test]
fn each_row_has_the_sensors_of_its_own_state_and_the_result_those_of_the_last_step() {
    let folder = with_ball();
    let body = r#"<body><joint name="drop" type="slide"/><geom size="1"/><site name="imu"/></body>"#;
    let sensors = r#"<jointvel name="rate" joint="drop"/><framelinacc objtype="site" objname="imu"/><clock/>"#;
    folder.write("drop.xml", format!("<mujoco><worldbody>{body}</worldbody><sensor>{sensors}</sensor></mujoco>"));
    for solver in ["impulse", "newton"] {
        let result = folder.json(&format!("run drop.xml --steps 3 --solver {solver} --out path.csv"));
        let text = read_to_string(folder.path("path.csv")).unwrap();
        let (header, rows) = text.split_once('\n').unwrap();
        assert!(header.contains("qvel.drop,sensor.rate,sensor.sensor_1.0,") && header.ends_with(",sensor.sensor_2"));
        let rows: Vec<Vec<f64>> =
            rows.lines().map(|row| row.split(',').map(|it| it.parse().unwrap()).collect()).collect();
        assert_eq!(rows.len(), 4);
        assert!(rows.iter().all(|row| row[3] == row[4] && (row[1] - row[8]).abs() < 1e-15), "{rows:?}");
        assert_eq!(result["states"][0]["sensordata"], json!(rows[2][4..]));
    }
    assert_eq!(folder.json("info drop.xml")["sensors"][2], json!({"name": "", "index": 4, "size": 1}));
    folder.write("states.json", r#"[{"qvel": [2]}]"#);
    let state = &folder.json("run drop.xml --steps 0 --states states.json")["states"][0];
    assert_eq!((&state["sensordata"][0], &state["qvel"][0]), (&json!(2.0), &json!(2.0)));
}
