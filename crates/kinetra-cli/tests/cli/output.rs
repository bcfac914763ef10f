//! What a run leaves in files, on a terminal and in its exit status, whatever its input and however it ends.

use std::fs::{read_dir, read_to_string};

use crate::run::with_ball;
use crate::support::Folder;

#[test]
fn a_name_stays_text() {
    let (folder, name) = (Folder::new(), "=1+1;=2\t@3\n\"-4\",\u{1b}[2J");
    let written = "=1+1;=2&#9;@3&#10;&quot;-4&quot;,&#27;[2J";
    let body = format!("<body><joint name='{written}' range='1 0'/><geom size='1'/></body>");
    folder.write("model.xml", format!("<mujoco><worldbody>{body}</worldbody></mujoco>"));
    assert_eq!(folder.json("info model.xml")["joints"][0]["name"], name);
    let outcome = folder.run("run model.xml --steps 1 --out path.csv");
    assert!(outcome.stdout.contains("[2J") && !(outcome.stdout + &outcome.stderr).contains('\u{1b}'));

    let text = read_to_string(folder.path("path.csv")).unwrap();
    let heading = r#"=1+1\u{3b}=2\t@3\n""-4"",\u{1b}[2J"#;
    assert_eq!(text.lines().next().unwrap(), format!(r#"state,time,"qpos.{heading}","qvel.{heading}""#));
}

#[test]
fn an_interrupted_run_leaves_the_old_files() {
    let folder = with_ball();
    let names = ["old.csv", "old.kinetra"];
    names.iter().for_each(|name| folder.write(name, "kept"));
    let mut child = folder.command("run ball.xml --steps 1000000000 --out old.csv --save old.kinetra").spawn().unwrap();
    let has_rows = || folder.path("old.csv.0.part").metadata().is_ok_and(|draft| draft.len() > 0);
    while !has_rows() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_rows() && names.iter().all(|name| read_to_string(folder.path(name)).unwrap() == "kept"));

    folder.text("run ball.xml --steps 1 --out old.csv");
    assert_eq!(read_to_string(folder.path("old.csv")).unwrap().lines().count(), 3);
}

#[test]
fn a_read_only_file_is_refused_before_the_run_and_no_draft_is_left() {
    let folder = with_ball();
    folder.write("old", "kept");
    let mut permissions = folder.path("old").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("old"), permissions).unwrap();
    let count = || read_dir(folder.path("")).unwrap().count();
    let before = count();
    for flags in ["--out old --save new", "--out new --save old"] {
        folder.assert_refuses(&format!("run ball.xml --steps 1000000000 {flags}"), "cannot write old: it is read-only");
    }
    assert_eq!((count(), &*read_to_string(folder.path("old")).unwrap()), (before, "kept"));
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let folder = with_ball();
    folder.write("bad", "neither");
    for (code, commands) in [
        (1, ["info absent.xml", "run bad", "run --resume bad", "run ball.xml --states bad"]),
        (2, ["", "fly ball.xml", "run ball.xml --time soon", "run ball.xml --interpolate"]),
    ] {
        commands.iter().for_each(|command| assert_eq!(folder.run(command).code, Some(code), "{command}"));
    }
}

#[test]
fn closed_pipes_change_no_exit_status() {
    let folder = with_ball();
    for (command, code) in [("--help", 0), ("run ball.xml --steps 1 --json", 0), ("info absent.xml", 1), ("fly", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(command).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{command}");
    }
}

#[test]
#[cfg(unix)]
fn a_trajectory_may_go_to_a_pipe() {
    assert!(with_ball().text("run ball.xml --steps 1 --out /dev/stdout").starts_with("state,time,"));
}
