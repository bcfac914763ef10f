//! `kinetra run --out FILE.glb`.

use kinetra::draw::Recording;

use crate::support::{Folder, assert_near};

#[test]
fn the_last_frame_is_the_state_that_is_reported() {
    let folder = Folder::new();
    let run = "run humanoid.xml --keyframe shove --time 0.25";
    let report = folder.json(&format!("{run} --out fall.GLB --fps 10"));
    assert_eq!(report["states"], folder.json(run)["states"]);
    let recording = Recording::read_file(folder.path("fall.GLB")).unwrap();
    assert_eq!(recording.times().len(), 4);
    assert_near(&report["states"][0]["time"], recording.times()[3], 1e-6);
    // The floor comes first, and then the root.
    let root = recording.frame(3).unwrap()[1].pose().translation.to_array();
    (0..3).for_each(|axis| assert_near(&report["states"][0]["qpos"][axis], root[axis], 1e-6));
}

#[test]
fn states_play_one_after_another() {
    let folder = Folder::new();
    folder.write("two.json", "[{}, {}]");
    folder.text("run arm.urdf --states two.json --time 0.1 --out arm.glb --fps 10");
    let recording = Recording::read_file(folder.path("arm.glb")).unwrap();
    let tenths: Vec<_> = recording.times().iter().map(|time| (time * 10.0).round()).collect();
    assert_eq!(tenths, [0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn a_refused_run_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.glb", "old");
    folder.assert_refuses("run arm.urdf --out old.glb --fps 0", "--fps: the frame rate is 0");
    folder.assert_refuses("run arm.urdf --out old.glb --keyframe none", "no keyframe");
    folder.assert_refuses("run arm.urdf --out old.csv --fps 10", "give --out FILE.glb");
    folder.assert_refuses("run arm.urdf --out old.gltf", "end the name in .glb");
    folder.assert_refuses("run arm.urdf --out absent/new.glb", "cannot write absent/new.glb");
    assert_eq!(std::fs::read(folder.path("old.glb")).unwrap(), b"old");
}
