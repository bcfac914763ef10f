//! Deformables in `kinetra info` and `kinetra run`.

use std::fs::read_to_string;

use serde_json::json;

use crate::support::{Folder, assert_near, row};

/// A sheet that falls freely, and a rope that hangs straight from a pin.
fn with_laundry() -> Folder {
    let folder = Folder::new();
    let sheet = r#"name="sheet" count="3 2 1" spacing="1 1 1" pos="0 0 5" mass="3"><edge equality="true"/>"#;
    let rope =
        r#"name="line" type="direct" dim="1" point="9 0 2 9 0 1" element="0 1"><edge equality="true"/><pin id="0"/>"#;
    let flexes = format!("<flexcomp {sheet}</flexcomp><flexcomp {rope}</flexcomp>");
    folder.write("laundry.xml", format!("<mujoco><worldbody>{flexes}</worldbody></mujoco>"));
    folder
}

#[test]
fn info_lists_them() {
    let folder = with_laundry();
    assert_eq!(row(&folder.text("info laundry.xml"), "sheet")[1..5], ["cloth", "6", "4", "0"]);
    let info = folder.json("info laundry.xml");
    let line = json!({
        "name": "line", "kind": "rope", "vertex_count": 2, "element_count": 1, "pin_count": 1, "mass": 1.0, "elements": [[0, 1]],
    });
    assert_eq!((&info["nq"], &info["deformables"][1]), (&json!(0), &line));
}

#[test]
fn run_reports_and_writes_their_vertices() {
    let folder = with_laundry();
    let result = folder.json("run laundry.xml --time 0.5 --out path.csv");
    let (sheet, line) = (&result["states"][0]["deformables"][0], &result["states"][0]["deformables"][1]);
    assert_eq!((&sheet["name"], &line["name"]), (&json!("sheet"), &json!("line")));
    assert_near(&sheet["vertices"][5][2], 5.0 - 9.81 / 8.0, 0.005);
    assert_near(&sheet["velocities"][5][2], -9.81 / 2.0, 1e-6);
    assert_near(&line["vertices"][1][2], 1.0, 1e-6);

    let text = read_to_string(folder.path("path.csv")).unwrap();
    let (header, rows) = text.split_once('\n').unwrap();
    assert!(header.starts_with("state,time,vertex.sheet.0.x,") && header.ends_with(",vertex.line.1.z"), "{header}");
    let rows: Vec<Vec<f64>> = rows.lines().map(|row| row.split(',').map(|it| it.parse().unwrap()).collect()).collect();
    assert_eq!((rows.len(), &rows[0][2..5]), (251, &[-1.0, -0.5, 5.0][..]));
    assert_eq!(json!(rows[250][2..20].chunks(3).collect::<Vec<_>>()), sheet["vertices"]);

    let text = folder.text("run laundry.xml --time 0.5");
    let cells: Vec<f64> = row(&text, "sheet")[1..].iter().map(|cell| cell.parse().unwrap()).collect();
    assert!((cells[2] - 3.774).abs() < 0.005 && (cells[4] - 4.905).abs() < 0.005, "{text}");
}

#[test]
fn a_fall_has_the_error_of_its_substeps() {
    let result = with_laundry().json("run laundry.xml --steps 1 --timestep 1 --deformable-substeps 4");
    assert_near(&result["states"][0]["deformables"][0]["vertices"][0][2], 5.0 - 9.81 * 10.0 / 16.0, 1e-5);
}
