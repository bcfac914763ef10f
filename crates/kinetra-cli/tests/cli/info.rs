//! `kinetra info`, and what all commands share.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, assert_near, row};

#[test]
fn a_floating_base_comes_first_in_the_coordinates() {
    let info = Folder::new().json("info pendulum.urdf --floating-base");
    assert_eq!((&info["nq"], &info["nv"], &info["nu"]), (&json!(8), &json!(7), &json!(1)));
    assert_near(&info["mass"], 5.0, 0.0);
    assert_eq!(info["joints"][0]["kind"], "free");
    let pivot =
        json!({"name": "pivot", "kind": "hinge", "body": "bob", "qpos_index": 7, "qvel_index": 6, "range": null});
    assert_eq!(info["joints"][1], pivot);
}

#[test]
fn the_tables_list_joints_with_their_places_and_ranges() {
    let text = Folder::new().text("info arm.urdf");
    assert!(text.starts_with("arm: 10 bodies, 9 colliders, 12.670 kg\n"), "{text}");
    assert_eq!(row(&text, "elbow"), ["elbow", "hinge", "forearm", "2", "2", "-1.3000 to 1.3000"]);
}

#[test]
fn warnings_stay_out_of_the_json() {
    let folder = Folder::new();
    folder.write("odd.urdf", "<robot name='odd'>\n<link name='only'/>\n<magnet/></robot>");
    assert_eq!(folder.json("info odd.urdf")["nv"], 0);
    assert!(folder.run("info odd.urdf --json").stderr.starts_with("warning: odd.urdf:3: <magnet>"));
}

#[test]
fn a_bad_model_file_is_named() {
    let folder = Folder::new();
    folder.write("cut.urdf", "<robot name='cut'>\n<link name=");
    folder.assert_refuses("info absent.xml", "absent.xml: cannot read it");
    folder.assert_refuses("info cut.urdf", "cut.urdf:");
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new().command("info arm.urdf").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
