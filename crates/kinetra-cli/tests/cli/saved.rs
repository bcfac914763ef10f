//! `kinetra run --save` and `--resume`.

use crate::support::*;

fn resumes_to_the_bit(flags: &str) {
    let folder = Folder::new();
    folder.write("ramp.csv", "time,front_left_knee\n0,-1\n0.3,-2\n");
    let controls = "--controls ramp.csv --interpolate";
    let straight = folder.json(&format!("run quadruped.xml --steps 60 {flags} {controls}"));
    folder.text(&format!("run quadruped.xml --steps 17 --save world.kinetra {flags} {controls}"));
    std::fs::remove_file(folder.path("quadruped.xml")).unwrap();
    let middle = folder.json(&format!("run --resume world.kinetra --steps 20 --save world.kinetra {controls}"));
    let resumed = folder.json(&format!("run --resume world.kinetra --steps 23 --threads 2 {controls}"));
    for key in ["states", "name", "solver", "precision", "timestep"] {
        assert_eq!(resumed[key], straight[key], "{key} under {flags}");
    }
    assert_ne!(middle["states"][0]["hash"], straight["states"][0]["hash"]);
}

#[test]
fn a_resumed_run_ends_as_a_straight_one() {
    resumes_to_the_bit("--solver impulse --timestep 0.004");
    resumes_to_the_bit("--solver newton --integrator rk4");
}

#[test]
fn a_saved_world_keeps_its_number_type() {
    resumes_to_the_bit("--precision f32");
    resumes_to_the_bit("--precision fixed");
}

#[test]
fn saving_and_resuming_refuse_what_they_cannot_do() {
    let folder = Folder::new();
    folder.text("run pendulum.urdf --steps 3 --save world.kinetra");
    let bytes = std::fs::read(folder.path("world.kinetra")).unwrap();
    folder.write("short.kinetra", &bytes[..bytes.len() / 2]);
    folder.assert_refuses("run --resume short.kinetra", "short.kinetra: the saved world is cut short");
    folder.assert_refuses("run --resume pendulum.urdf", "not a saved world");
    folder.assert_refuses("run --resume absent.kinetra", "cannot read absent.kinetra");
    folder.assert_refuses("run --resume world.kinetra --solver pgs", "cannot be used with");
    folder.assert_refuses("run world.kinetra", "give --resume");
    folder.assert_refuses("run pendulum.urdf --save pendulum.urdf", "is in use");
    folder.assert_refuses("run pendulum.urdf --save a.csv --out a.csv", "is in use");
    folder.assert_refuses("run pendulum.urdf --save absent/world.kinetra", "a folder that exists");
}
