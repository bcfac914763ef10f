//! `kinetra view`.

use std::os::unix::fs::symlink;
use std::process::Command;

#[test]
fn it_starts_the_viewer_or_says_how_to_install_it() {
    // A link in a folder of its own, since a viewer may have been built beside the binary.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (program, on_path) = (folder.path().join("kinetra"), folder.path().join("bin"));
    std::fs::hard_link(env!("CARGO_BIN_EXE_kinetra"), &program).unwrap();
    std::fs::create_dir(&on_path).unwrap();
    let view = |arguments: &[&str]| {
        let output = Command::new(&program).env("PATH", &on_path).arg("view").args(arguments).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };

    let (code, message) = view(&["car"]);
    assert!(code == Some(1) && message.contains("cargo install --locked --path crates/kinetra-view"), "{message}");

    symlink("/bin/echo", on_path.join("kinetra-view")).unwrap();
    assert_eq!(view(&["--help", "my robot.xml", "--time", "2"]), (Some(0), "--help my robot.xml --time 2\n".into()));

    symlink("/bin/sh", folder.path().join("kinetra-view")).unwrap();
    assert_eq!(view(&["-c", "exit 3"]), (Some(3), String::new()));
}
