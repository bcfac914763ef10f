//! `kinetra run`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, row};

/// A ball of radius 0.1 m, 10 m over a floor.
const BALL: &str = r#"<mujoco>
  <option timestep="0.01"/>
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <body name="ball" pos="0 0 10"><freejoint/><geom size="0.1"/></body>
  </worldbody>
  <keyframe><key name="late" time="7" qpos="3 0 0.1 1 0 0 0"/></keyframe>
</mujoco>"#;

pub fn with_ball() -> Folder {
    let folder = Folder::new();
    folder.write("ball.xml", BALL);
    folder
}

#[track_caller]
fn end(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("run {arguments}"))["states"][0].take()
}

#[test]
fn a_ball_falls_as_semi_implicit_euler_says_in_every_precision() {
    let folder = with_ball();
    for (precision, tolerance) in [("f64", 1e-11), ("f32", 2e-4), ("fixed", 2e-6)] {
        for substeps in [1, 8] {
            let flags = format!("--solver impulse --precision {precision} --substeps {substeps}");
            let state = end(&folder, &format!("ball.xml --time 1 {flags}"));
            assert_near(&state["time"], 1.0, tolerance);
            assert_near(&state["qvel"][2], -9.81, tolerance);
            assert_near(&state["qpos"][2], 10.0 - 9.81 / 2.0 * (1.0 + 0.01 / f64::from(substeps)), tolerance);
        }
    }
}

#[test]
fn flags_override_the_files_solver_and_integrator() {
    let folder = with_ball();
    let converged = "--iterations 200 --ls-iterations 50 --tolerance 1e-12";
    for (integrator, lead) in [("euler", 0.01), ("explicit-euler", -0.01), ("verlet", 0.0), ("rk4", 0.0)] {
        let result = folder.json(&format!("run ball.xml --time 1 --solver pgs --integrator {integrator} {converged}"));
        assert_eq!(result["solver"], "pgs");
        assert_near(&result["states"][0]["qpos"][2], 10.0 - 9.81 / 2.0 * (1.0 + lead), 1e-11);
    }
    for (flags, warning) in [
        ("--solver impulse --integrator rk4", "the integrator rk4 is not applied"),
        ("--solver impulse --tolerance 1", "--tolerance are not applied"),
        ("--precision fixed", "newton needs f32 or f64, so the impulse solver is used"),
    ] {
        let outcome = folder.run(&format!("run ball.xml --steps 1 {flags}"));
        assert!(outcome.code == Some(0) && outcome.stderr.contains(warning), "{flags}: {}", outcome.stderr);
    }
}

#[test]
fn the_floor_stops_the_ball_unless_contacts_are_off() {
    let folder = with_ball();
    assert_near(&end(&folder, "ball.xml")["qpos"][2], 0.1, 1e-3);
    assert_near(&end(&folder, "ball.xml --no-contacts")["qvel"][2], -9.81 * 5.0, 1e-10);
}

#[test]
fn time_is_rounded_to_steps_and_counts_from_the_keyframe() {
    let folder = with_ball();
    for keyframe in ["late", "0"] {
        let result = folder.json(&format!("run ball.xml --keyframe {keyframe} --time 0.1 --timestep 0.004"));
        assert_eq!(result["steps"], 25);
        assert_near(&result["states"][0]["time"], 7.1, 1e-12);
        assert_near(&result["states"][0]["qpos"][0], 3.0, 1e-9);
    }
}

#[test]
fn after_no_steps_each_state_is_as_given() {
    let folder = Folder::new();
    folder.write("states.json", r#"[{"qpos": [0.25], "act": []}, {"qvel": [-2]}]"#);
    let states = &folder.json("run pendulum.urdf --steps 0 --states states.json")["states"];
    assert_eq!([&states[0]["qpos"], &states[0]["qvel"]], [&json!([0.25]), &json!([0.0])]);
    assert_eq!([&states[1]["qpos"], &states[1]["qvel"]], [&json!([0.0]), &json!([-2.0])]);
    assert_eq!([&states[1]["act"], &states[1]["sensordata"]], [&json!([]); 2]);
    assert_ne!(states[0]["hash"], states[1]["hash"]);
}

#[test]
fn a_control_is_held_throughout() {
    let folder = Folder::new();
    folder.write("states.json", r#"[{"ctrl": [-9.81]}]"#);
    assert_near(&end(&folder, "pendulum.urdf --time 1 --no-sleep --states states.json")["qpos"][0], 0.0, 1e-9);
}

#[test]
fn a_state_ends_alike_alone_among_others_and_on_any_threads() {
    let folder = Folder::new();
    let states: Vec<_> = (0..3).map(|k| json!({"ctrl": vec![0.1 * f64::from(k); 12]})).collect();
    let run = |states: &[Value], threads: usize| {
        folder.write("states.json", json!(states).to_string());
        folder.json(&format!("run quadruped.xml --steps 100 --states states.json --threads {threads}"))["states"].take()
    };
    let together = run(&states, 1);
    assert_ne!(together[1]["hash"], together[2]["hash"]);
    assert_eq!(run(&states[2..], 1)[0], together[2]);
    assert_eq!(run(&states, 2), together);
    assert_eq!(run(&states, 8), together);
}

#[test]
fn the_humanoid_stands_and_falls_when_shoved() {
    let folder = Folder::new();
    let text = folder.text("run humanoid.xml --time 3");
    assert!(text.starts_with("humanoid: 1500 steps of 0.002 s, newton solver, f64\n"), "{text}");
    assert!((row(&text, "pelvis")[3].parse::<f64>().unwrap() - 0.95).abs() < 0.005, "{text}");
    // On its back, the pelvis is at its own radius.
    assert_near(&end(&folder, "humanoid.xml --keyframe shove --time 4")["qpos"][2], 0.09, 0.01);
}

#[test]
fn holding_drives_keep_the_pose_that_a_state_gives() {
    let folder = Folder::new();
    folder.write("states.json", r#"[{"qpos": [0.4]}]"#);
    assert_near(&end(&folder, "pendulum.urdf --hold --time 1 --states states.json")["qpos"][0], 0.4, 0.01);
    assert!(end(&folder, "pendulum.urdf --time 0.3 --states states.json")["qpos"][0].as_f64().unwrap() > 0.8);
}

#[test]
fn the_ground_catches_a_floating_urdf() {
    let folder = Folder::new();
    folder.write(
        "crate.urdf",
        r#"<robot name="crate"><link name="crate">
        <inertial><mass value="1"/><inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
        <collision><geometry><box size="1 1 0.5"/></geometry></collision></link></robot>"#,
    );
    assert_near(&end(&folder, "crate.urdf --floating-base --ground --time 1")["qpos"][2], 0.25, 1e-3);
    assert_near(&end(&folder, "crate.urdf --floating-base --time 1")["qvel"][2], -9.81, 1e-10);
}

#[test]
fn a_world_that_stops_being_finite_is_an_error_and_the_others_are_still_reported() {
    let folder = Folder::new();
    folder.write("states.json", json!([{}, {"qvel": vec![1e200; 18]}]).to_string());
    let outcome = folder.run("run quadruped.xml --steps 10 --states states.json --json");
    assert_eq!(outcome.code, Some(1), "{}", outcome.stderr);
    assert!(outcome.stderr.starts_with("error: state 1: body \"trunk\" stopped being finite"), "{}", outcome.stderr);
    let states = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["states"];
    assert_eq!(states[0], end(&folder, "quadruped.xml --steps 10"));
    assert_eq!(states[1]["frozen"][0]["body"], "trunk");
    assert_eq!(states[1]["kinetic_energy"], 0.0);
}

#[test]
fn bad_flags_and_states_are_refused() {
    let folder = with_ball();
    folder.write("zero.json", r#"[{}, {"qpos": [0, 0, 0, 0, 0, 0, 0]}]"#);
    folder.write("far.json", r#"[{"qpos": [1e12, 0, 0, 1, 0, 0, 0]}]"#);
    folder.write("ctrl.json", r#"[{"ctrl": [1]}]"#);
    for (flags, message) in [
        ("--solver cg", "[possible values: impulse, pgs, newton]"),
        ("--solver newton --precision fixed", "need f32 or f64"),
        ("--tolerance -1", "give a number, 0 or more"),
        ("--steps 1 --time 1", "cannot be used with"),
        ("--steps -1", "invalid value '-1' for '--steps <N>'"),
        ("--time -1", "give a number of seconds, 0 or more"),
        ("--time nan", "give a number of seconds, 0 or more"),
        ("--time 1e300", "too many steps"),
        ("--time 0.001", "less than a step of 0.01 s"),
        ("--timestep 0", "from 1e-7 to 1000"),
        ("--substeps 0", "1..=1024"),
        ("--threads 0", "1..=1024"),
        ("--keyframe early", "there is no keyframe \"early\"; give one of: late"),
        ("--states zero.json", "state 1: "),
        ("--states far.json --precision fixed --solver impulse", "state 0: "),
        ("--states ctrl.json", "`ctrl` has 1 number; this model needs 0"),
    ] {
        folder.assert_refuses(&format!("run ball.xml {flags}"), message);
    }
}

#[test]
fn a_long_run_reports_progress() {
    let folder = with_ball();
    let mut command = folder.command("run ball.xml --steps 1000000000000");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    let line = line.unwrap().unwrap();
    assert!(line.starts_with("progress: ") && line.contains(" of 1000000000000 steps"), "{line}");
}

#[test]
fn a_profile_gives_the_mean_step_and_changes_no_result() {
    let folder = Folder::new();
    folder.write("two.json", "[{}, {}]");
    let run = "run humanoid.xml --steps 20 --states two.json";
    let (plain, profiled) = (folder.json(run), folder.json(&format!("{run} --profile")));
    assert_eq!((plain.get("profile"), &plain["states"]), (None, &profiled["states"]));
    assert_eq!(profiled["profile"]["counts"]["islands"], 1.0);
    let stages = profiled["profile"]["seconds"].as_object().unwrap().values();
    let total: f64 = stages.map(|seconds| seconds.as_f64().unwrap()).sum();
    assert!(total > 0.0 && 40.0 * total <= profiled["step_seconds"].as_f64().unwrap());
    let text = folder.text("run pendulum.urdf --steps 3 --profile");
    assert_eq!((row(&text, "total")[2], row(&text, "awake bodies")[1]), ("100.0%", "1.0"));
}
