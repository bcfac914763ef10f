use kinetra_formats::{LoadOptions, load};

use crate::{Folder, joint, link, mjcf, robot, try_text, warnings};

#[test]
fn an_error_gives_file_line_element_problem_and_remedy() {
    let folder = Folder::new();
    let text = "<robot>\r\n<link name='wrist'>\r\n<inertial>\r\n  <mass value='-0.3'/></inertial></link></robot>";
    let message = folder.load("arm.urdf", text).unwrap_err().to_string();
    let expected =
        r#"arm.urdf:4: <mass> in <link name="wrist">: value="-0.3" is not valid; give a number that is not negative"#;
    assert!(message.ends_with(expected), "{message}");
    for path in [folder.0.path().join("absent.xml"), folder.0.path().to_owned()] {
        let error = load(&path, &LoadOptions::default()).unwrap_err();
        assert!(error.file == path && error.to_string().contains("cannot read it"), "{error}");
    }
}

/// Each text has its fault on line 2.
#[track_caller]
fn assert_errors(cases: impl IntoIterator<Item = (String, &'static str)>) {
    for (text, words) in cases {
        let error = try_text(&text).unwrap_err();
        let message = error.to_string();
        assert!(error.line == Some(2) && message.contains(words) && message.contains("; "), "{message}");
    }
}

#[test]
fn bad_xml_is_explained() {
    let cases = [
        ("<mujoco>\n<worldbody>", "<worldbody> is never closed"),
        ("<mujoco>\n</robot>", "not well-formed"),
        ("<mujoco/>\n<mujoco/>", "second root"),
        ("<mujoco>\n<option timestep=1/></mujoco>", "not well-formed"),
        ("\n<sdf/>", "format is unknown"),
    ];
    assert_errors(cases.map(|(text, words)| (text.to_owned(), words)));
}

#[test]
fn bad_mjcf_is_explained() {
    let in_body = [
        (r#"<geom size="0,5"/>"#, "decimal points"),
        (r#"<geom size="nan"/>"#, "finite"),
        (r#"<geom size="-1"/>"#, "radius is -1"),
        (r#"<geom/>"#, "`size` is missing"),
        (r#"<geom size="1" type="cube"/>"#, "one of: plane"),
        (r#"<geom size="1" class="absent"/>"#, r#"no default class named "absent""#),
        (r#"<geom type="mesh" mesh="absent"/>"#, r#"no mesh named "absent""#),
        (r#"<geom size="1" quat="1 0 0 0" euler="0 0 0"/>"#, "two ways"),
        (r#"<geom size="1" type="capsule" fromto="1 1 1 1 1 1"/>"#, "two different points"),
        (r#"<joint axis="0 0 0"/>"#, "axis is zero"),
        (r#"<joint limited="true"/>"#, "`range` is empty"),
        (r#"<body pos="1 2"/>"#, "3 numbers"),
        (r#"<body name="b"/>"#, r#"more than one body is named "b""#),
        (r#"<body><freejoint/></body>"#, "child of the world"),
        (r#"<body><joint/><geom type="plane"/></body>"#, "has a plane"),
    ];
    let body = |inside| format!("<mujoco><worldbody><body name='b'>\n{inside}</body></worldbody></mujoco>");
    assert_errors(in_body.map(|(inside, words)| (body(inside), words)));
    let at_top = [
        (r#"<actuator><motor joint="absent"/></actuator>"#, r#"no joint named "absent""#),
        (r#"<keyframe><key qpos="1"/></keyframe>"#, "at most 0"),
        (r#"<option timestep="0"/>"#, "positive"),
        (r#"<include file="absent.xml"/>"#, "cannot find"),
        (r#"<equality><weld body1="world"/></equality>"#, "to itself"),
    ];
    assert_errors(at_top.map(|(inside, words)| (format!("<mujoco>\n{inside}</mujoco>"), words)));
}

#[test]
fn bad_urdf_is_explained() {
    let cases = [
        (joint("fixed", "a", "absent", ""), r#"no link named "absent""#),
        (joint("fixed", "b", "a", "").replace("\"a\" type", "\"x\" type") + &joint("fixed", "b", "a", ""), "a parent"),
        (link("c", ""), "both lack a parent"),
        (link("c", "") + &joint("fixed", "c", "c", ""), "on a loop"),
        (link("c", "") + &joint("screw", "b", "c", ""), "one of: revolute"),
        (link("c", "") + &joint("fixed", "b", "c", r#"<origin xyz="${x} 0 0"/>"#), "run xacro"),
        (r#"<xacro:include filename="other"/>"#.to_owned(), "run xacro"),
    ];
    let start = [link("a", ""), link("b", ""), joint("fixed", "a", "b", "")].concat();
    assert_errors(cases.map(|(fault, words)| (robot(&format!("{start}\n{fault}")), words)));
}

#[test]
fn whatever_is_not_applied_is_named_once() {
    let scene = mjcf(
        r#"<option densty="1000" viscosity="0"/>
        <default><geom adhesion="1"/><goem/><default class="unused"><joint typo="1"/></default></default>
        <worldbody><light/><geom size="1" contype="0" conaffinity="0"/><geom size="1" frictoin="2"/>
        <geom size="1" frictoin="2"/><composite/><body><joint damping="1 2"/></body></worldbody>
        <tendon><fixd/></tendon><sensor><giro/></sensor><visual><map/></visual>"#,
    );
    let expected = [
        "<option densty> is not applied",
        "<geom adhesion> is not applied",
        "<goem> in <default> is not applied",
        "<geom frictoin> is not applied (2 places)",
        "<composite> in <worldbody> is not applied",
        "only the first number of <joint damping> is applied",
        "<fixd> in <tendon> is not applied",
        "<giro> in <sensor> is not applied",
    ];
    assert_eq!(warnings(&scene), expected);
    assert_eq!(scene.warnings.iter().flat_map(|it| it.line).collect::<Vec<_>>(), [1, 2, 2, 3, 4, 4, 5, 5]);
}

#[test]
fn doubtful_urdf_is_named() {
    let inside = r#"<axis>0 0 1</axis><limit lower="0" upper="-1" effort="0"/><mimic joint="absent"/>"#;
    let parts = [link("a", ""), link("b", ""), joint("revolute", "a", "b", inside), "<gazebo><a:b/></gazebo>".into()];
    let expected = [
        "<joint name=\"b\">: its `lower` limit is above its `upper`, so it is left unlimited",
        "<limit effort> is not positive, and is taken as no limit",
        "the text in <axis> is not applied",
        "<mimic> in <joint name=\"b\">: it is not applied: there is no joint named \"absent\"",
        "<gazebo> in <robot> is not applied",
    ];
    assert_eq!(warnings(&try_text(&robot(&parts.concat())).unwrap()), expected);
}

#[test]
fn any_usual_encoding_gives_the_same_names() {
    let (folder, text) = (Folder::new(), "<robot name='café &amp; bar'><!-- a -- b --><link name='a'/></robot>");
    let marked = format!("\u{feff}{text}");
    let encodings: [Vec<u8>; 4] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ];
    for bytes in encodings {
        assert_eq!(folder.load("robot.urdf", bytes).unwrap().name, "café & bar");
    }
}
