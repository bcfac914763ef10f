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
