//! `replicate`, `attach` and generated meshes, where they meet their limits; and strict loads.

use kinetra_collision::ShapeView;
use kinetra_formats::{LoadOptions, LoadProblem, load_str};

use crate::{Folder, colliders, mjcf, try_text, warnings};

const LINK: &str = r#"<body name="a"><joint name="a"/><geom size="0.1"/></body>"#;

#[track_caller]
fn assert_refused(inside: &str, reason: &str) {
    let message = try_text(&format!("<mujoco>{inside}</mujoco>")).unwrap_err().to_string();
    assert!(message.contains(reason), "{message}");
}

#[test]
fn bad_copies_are_errors() {
    for (tree, reason) in [
        (r#"<replicate count="0"/>"#, "from 1 to a million"),
        (r#"<body><replicate count="2"><joint/></replicate></body>"#, "holds a joint directly"),
        (r#"<attach model="absent" prefix=""/>"#, "no model named \"absent\""),
        (r#"<attach body="absent" prefix="p"/>"#, "no body named \"absent\""),
        (r#"<attach prefix="p"/>"#, "needs a `body` or a `frame`"),
        (r#"<body name="b"><attach body="b" prefix="p"/></body>"#, "is not complete"),
        (r#"<body name="b"/><attach body="b" prefix=""/>"#, "more than one body"),
    ] {
        assert_refused(&format!("<worldbody>{tree}</worldbody>"), reason);
    }
}

#[test]
fn models_that_name_each_other_are_an_error() {
    let folder = Folder::new();
    folder.write("b.xml", r#"<mujoco><asset><model file="a.xml"/></asset></mujoco>"#);
    let error = folder.load("a.xml", r#"<mujoco><asset><model file="b.xml"/></asset></mujoco>"#).unwrap_err();
    assert!(error.to_string().contains("names itself"), "{error}");
}

#[test]
fn attachments_nest_and_name_the_options_that_they_lose() {
    let folder = Folder::new();
    let attaching = |file: &str, prefix: &str| {
        let asset = format!(r#"<asset><model name="m" file="{file}"/></asset>"#);
        format!(r#"<mujoco>{asset}<worldbody><attach model="m" prefix="{prefix}"/></worldbody></mujoco>"#)
    };
    let settings = r#"<compiler angle="radian"/><option timestep="1"/><default><joint range="0 2"/></default>"#;
    let key = r#"<keyframe><key name="k" qpos="1.5"/></keyframe>"#;
    folder.write("parts/inner.xml", format!("<mujoco>{settings}<worldbody>{LINK}</worldbody>{key}</mujoco>"));
    folder.write("parts/middle.xml", attaching("inner.xml", ""));
    let scene = folder.load("outer.xml", attaching("parts/middle.xml", "p/")).unwrap();
    assert_eq!(scene.joint("p/a").unwrap().range, Some([0.0, 2.0]));
    assert_eq!(scene.keyframe("p/k").unwrap().qpos, [1.5]);
    assert_eq!(warnings(&scene), ["<option timestep> of an attached model is not applied"]);
}

#[test]
fn an_equality_across_the_edge_of_a_replicate_warns() {
    let outside = LINK.replace("\"a\"", "\"b\"");
    let tree = format!(r#"<worldbody>{outside}<replicate count="2">{LINK}</replicate></worldbody>"#);
    let scene = mjcf(&format!(r#"{tree}<equality><joint joint1="a" joint2="b"/></equality>"#));
    assert!(scene.couplings.is_empty() && warnings(&scene)[0].contains("left out"));
}

fn with_mesh(attributes: &str) -> String {
    format!(r#"<asset><mesh name="m" {attributes}/></asset><worldbody><geom type="mesh" mesh="m"/></worldbody>"#)
}

#[test]
fn a_limited_hull_has_that_many_corners_and_most_of_the_volume() {
    let shape = |limit: i32| {
        colliders(&mjcf(&with_mesh(&format!(r#"builtin="sphere" params="3" maxhullvert="{limit}""#))))[0].shape.clone()
    };
    let (whole, limited) = (shape(-1), shape(64));
    assert!(matches!(limited.view(), ShapeView::ConvexHull(hull) if hull.vertices().len() == 64));
    // The best 64 points of a sphere hold about 0.91 of it.
    assert!(limited.mass_properties(1.0).mass > 0.85 * whole.mass_properties(1.0).mass);
}

#[test]
fn bad_mesh_parameters_are_errors() {
    assert_refused(&with_mesh(r#"builtin="sphere" params="9""#), "from 0 to 4");
    assert_refused(&with_mesh(r#"builtin="cone" params="1e9 1""#), "from 3 to 500");
    assert_refused(&with_mesh(r#"builtin="egg" params="1""#), "give sphere");
    assert_refused(&with_mesh(r#"builtin="sphere" params="1" maxhullvert="3""#), "above 3");
}

#[test]
fn a_strict_load_refuses_what_is_unsupported_and_not_what_is_doubtful() {
    let strictly = |inside: &str| {
        let text = format!("<mujoco><worldbody>{inside}</worldbody></mujoco>");
        load_str(&text, "", &LoadOptions::new().with_strict(true))
    };
    let error = strictly("<composite/>\n<geom size='1' frictoin='1'/>").unwrap_err();
    assert!(matches!(&error.problem, LoadProblem::Unsupported(all) if all.len() == 2));
    assert!(error.to_string().ends_with("<text>:2: <geom frictoin> is not applied"), "{error}");
    let doubtful = strictly(r#"<body><inertial pos="0 0 0" mass="1" diaginertia="1 1 5"/></body>"#).unwrap();
    assert_eq!(doubtful.warnings.len(), 1);
}
