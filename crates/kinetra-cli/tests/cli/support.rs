//! A scratch folder with some models, in which to run the binary.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// 2 kg at 0.5 m from a hinge, level at zero: an inertia of 0.6 kg·m², and 9.81 N·m of gravity.
const PENDULUM: &str = r#"<robot name="pendulum">
  <link name="stand">
    <inertial><mass value="3"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <link name="bob">
    <inertial>
      <origin xyz="0.5 0 0"/><mass value="2"/><inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="pivot" type="continuous"><parent link="stand"/><child link="bob"/><axis xyz="0 1 0"/></joint>
</robot>"#;

pub struct Folder(TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// With `pendulum.urdf` and the sample models.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("pendulum.urdf", PENDULUM);
        folder.write("arm.urdf", include_str!("../../../../models/arm.urdf"));
        folder.write("humanoid.xml", include_str!("../../../../models/humanoid.xml"));
        folder.write("quadruped.xml", include_str!("../../../../models/quadruped.xml"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kinetra"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        let Outcome { code, stdout, stderr } = self.run(arguments);
        assert_eq!(code, Some(0), "{arguments}: {stderr}");
        stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// The command fails without a panic, prints no result, and says `message`.
    #[track_caller]
    pub fn assert_refuses(&self, arguments: &str, message: &str) {
        let Outcome { code, stdout, stderr } = self.run(arguments);
        assert!(matches!(code, Some(1 | 2)) && stdout.is_empty(), "{arguments}: {code:?}\n{stdout}{stderr}");
        assert!(stderr.contains("error: ") && stderr.contains(message), "{arguments}: {stderr}");
    }
}

/// The cells of the first row of a table that begins with `label`.
#[track_caller]
pub fn row<'a>(text: &'a str, label: &str) -> Vec<&'a str> {
    let cells = |line: &'a str| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>();
    text.lines()
        .map(cells)
        .find(|cells| cells.first() == Some(&label))
        .unwrap_or_else(|| panic!("no {label} in\n{text}"))
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found} is not {expected}");
}
