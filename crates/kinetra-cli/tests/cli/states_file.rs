//! Reading `--states`.

use crate::support::Folder;

const COMMAND: &str = "dynamics pendulum.urdf --states states.json";

#[test]
fn files_saved_on_windows_read_alike() {
    let (folder, text) = (Folder::new(), "\u{feff}[\r\n\t{\"qpos\": [5E-1]}\r\n]\r\n");
    folder.write("states.json", r#"[{"qpos": [0.5]}]"#);
    let expected = folder.json(COMMAND);
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        folder.write("states.json", bytes);
        assert_eq!(folder.json(COMMAND), expected);
    }
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    let folder = Folder::new();
    folder.assert_refuses(COMMAND, "cannot read states.json");
    let cases: [(&[u8], &str); 10] = [
        (b"", "states.json: it is not a JSON list of states"),
        (b"PK\x03\x04\x14\0", "states.json: it is not text"),
        (b"[]", "states.json: the list is empty"),
        (br#"{"qpos": [1]}"#, "give a list of states, in square brackets"),
        (b"[0.5]", "expected a state, such as"),
        (br#"[{"qpose": [1]}]"#, "unknown field `qpose`, expected one of `qpos`"),
        (br#"[{"qpos": [1], "qpos": [2]}]"#, "duplicate field `qpos`"),
        (b"[\n{\"qpos\": [NaN]}]", "at line 2 column 11, at `NaN`; numbers must be finite"),
        (br#"[{"qpos": [1e999]}]"#, "number out of range"),
        (br#"[{}, {"qvel": [1, 2]}]"#, "states.json: state 1: `qvel` has 2 numbers; this model needs 1"),
    ];
    for (contents, message) in cases {
        folder.write("states.json", contents);
        folder.assert_refuses(COMMAND, message);
    }
}

#[test]
fn too_many_states_or_matrices_are_refused() {
    let folder = Folder::new();
    folder.write("states.json", format!("[{}{{}}]", "{},".repeat(100_000)));
    folder.assert_refuses(COMMAND, "it has 100001 states; give at most 100000");
    folder.write("states.json", format!("[{}{{}}]", "{},".repeat(99_999)));
    folder.assert_refuses("dynamics humanoid.xml --states states.json --derivatives", "700000 matrices of");
    folder.assert_refuses("run humanoid.xml --states states.json", "100000 worlds of this model would take over 4 GB");
}

#[test]
fn values_that_a_command_does_not_use_get_one_warning() {
    let folder = Folder::new();
    folder.write("states.json", r#"[{"ctrl": [1], "act": []}, {"ctrl": [2]}]"#);
    let outcome = folder.run(COMMAND);
    assert_eq!(outcome.code, Some(0));
    assert_eq!(outcome.stderr, "warning: states.json: `ctrl` has no effect on this command\n");
}
