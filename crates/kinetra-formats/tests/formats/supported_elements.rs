//! `docs/supported-elements.md` against what the readers do.

use kinetra_formats::{LoadOptions, load_str};

use crate::{joint, link, mjcf, robot, try_text, warnings};

const UNSUPPORTED: &str = include_str!("data/unsupported.xml");

/// The names in one column of the page's tables, counted from 1.
fn names(column: usize) -> Vec<&'static str> {
    let rows = include_str!("../../../../docs/supported-elements.md").lines().filter(|line| line.starts_with('|'));
    let names: Vec<_> =
        rows.flat_map(|row| row.split('|').nth(column).unwrap().split('`').skip(1).step_by(2)).collect();
    assert!(names.len() > 20);
    names
}

#[track_caller]
fn assert_has_words(text: &str, names: &[&str]) {
    let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let absent: Vec<_> = names.iter().filter(|name| !words.contains(name)).collect();
    assert!(absent.is_empty(), "{absent:?} are not in:\n{text}");
}

#[test]
fn what_is_called_unsupported_warns_by_name() {
    let urdf = robot(&(link("a", "") + "<gazebo/><mujoco/><sensor/>"));
    let scenes =
        [try_text(UNSUPPORTED).unwrap(), try_text(&urdf).unwrap(), mjcf("<keyframe><key plastic='1'/></keyframe>")];
    assert_has_words(&scenes.iter().flat_map(warnings).collect::<Vec<_>>().join("\n"), &names(4));
}

#[test]
fn what_is_called_visual_loads_strictly() {
    let visual = r#"<visual><geometry><sphere radius="1"/></geometry><material name="m"/></visual><self_filter/>"#;
    let hinge = joint("continuous", "a", "b", "<calibration/><safety_controller/>");
    let urdf = robot(&[&link("a", visual), &link("b", ""), &hinge, "<transmission/><ros2_control/>"].concat());
    let texts = [include_str!("data/visual_only.xml"), &urdf];
    assert_has_words(&texts.concat(), &names(3));
    for text in texts {
        assert_eq!(warnings(&load_str(text, "", &LoadOptions::new().with_strict(true)).unwrap()), [""; 0]);
    }
}

#[test]
fn unsupported_sensors_keep_their_sizes() {
    let sizes: Vec<_> = try_text(UNSUPPORTED).unwrap().sensors.iter().map(|sensor| sensor.size()).collect();
    assert_eq!(sizes, [1, 2, 3 * 9, 5, 4 * 4, 1]);
}
