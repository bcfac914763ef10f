//! Files that are broken, or made to exhaust a reader.

use kinetra_formats::{LoadError, LoadOptions, LoadProblem, load, load_str};
use kinetra_scene::Scene;

use crate::meshes::*;
use crate::{Folder, joint, link, mjcf, robot, robot_with_mesh, try_text, warnings};

/// A load may succeed or fail, but gives a valid scene or an error with a line and a remedy.
#[track_caller]
fn assert_orderly(result: Result<Scene, LoadError>) {
    match result {
        Ok(scene) => scene.validate().unwrap(),
        Err(error) => assert!(error.line.is_some() && error.to_string().contains("; "), "{error}"),
    }
}

#[test]
fn an_include_cycle_is_an_error() {
    let folder = Folder::new();
    folder.write("b.xml", r#"<mujoco><include file="./a.xml"/></mujoco>"#);
    let error = folder.load("a.xml", r#"<mujoco><include file="b.xml"/></mujoco>"#).unwrap_err();
    assert!(error.file.ends_with("b.xml") && error.to_string().contains("only once"), "{error}");
}

#[test]
fn deep_nesting_needs_no_stack() {
    const DEPTH: usize = 20_000;
    let nested = |open: &str, close: &str| open.repeat(DEPTH) + &close.repeat(DEPTH);
    let scene = mjcf(&format!("<worldbody>{}</worldbody>", nested("<body><joint/><frame>", "</frame></body>")));
    assert_eq!(scene.bodies().len(), DEPTH);

    let piece =
        |at: usize| link(&at.to_string(), "") + &joint("continuous", &(at - 1).to_string(), &at.to_string(), "");
    let chain = link("0", "") + &(1..DEPTH).map(piece).collect::<String>();
    assert_eq!(try_text(&robot(&chain)).unwrap().bodies().len(), DEPTH);

    let classes: String = (0..DEPTH).map(|class| format!("<default class='{class}'><geom/>")).collect();
    let error = try_text(&format!("<mujoco>{classes}{}</mujoco>", "</default>".repeat(DEPTH))).unwrap_err();
    assert!(error.to_string().contains("nest the classes less"));
}

#[test]
fn entities_are_not_expanded() {
    let text = r#"<!DOCTYPE robot [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><robot name="&b;"><link name="a"/></robot>"#;
    assert_eq!(try_text(text).unwrap().name, "&b;");
}

#[test]
fn a_heap_of_links_in_one_place_turns_self_collision_off() {
    let ball = r#"<collision><geometry><sphere radius="1"/></geometry></collision>"#;
    let piece = |at: usize| link(&at.to_string(), ball) + &joint("continuous", "base", &at.to_string(), "");
    let scene = try_text(&robot(&(link("base", "") + &(0..3000).map(piece).collect::<String>()))).unwrap();
    assert!(warnings(&scene)[0].contains("self-collision is turned off") && scene.exclusions.is_empty());
}

#[test]
fn assets_that_are_cut_short_or_claim_too_much_are_refused() {
    let (folder, block) = (Folder::new(), cuboid([0.0; 3], [1.0; 3]));
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() * 2 / 3].to_vec();
    for (file, bytes) in [
        ("cut.stl", cut(binary_stl(&block))),
        ("cut_text.stl", cut(text_stl(&block).into())),
        ("huge.stl", vec![0xff; 200]),
        ("empty.stl", Vec::new()),
        ("pointer.stl", "version https://git-lfs.github.com/spec/v1\n".into()),
        ("index.obj", "v 0 0 0\nf 1 2 99999999999\n".into()),
        ("cut.msh", cut(msh(&block))),
        ("huge.msh", vec![0xff; 200]),
        ("cut.dae", cut(collada(NODES).into())),
        ("cycle.dae", collada(r##"<node id="a"><instance_node url="#a"/><instance_node url="#a"/></node>"##).into()),
        ("cut.png", cut(png(3, png::ColorType::Grayscale, &[1, 2, 3, 4, 5, 6]))),
        ("huge.bin", vec![0xff; 200]),
    ] {
        folder.write(file, bytes);
        let error = folder.load("model.xml", model_for(file)).unwrap_err();
        assert!(matches!(&error.problem, LoadProblem::InvalidAsset { path, .. } if path.ends_with(file)), "{error}");
    }
}

fn model_for(file: &str) -> String {
    if file.ends_with(".png") || file.ends_with(".bin") { mjcf_with_heights(file) } else { mjcf_with_mesh(file) }
}

#[test]
fn no_damage_to_an_asset_causes_a_panic() {
    let (folder, block) = (Folder::new(), cuboid([0.0; 3], [1.0; 3])[1..5].to_vec());
    for (file, bytes) in [
        ("binary.stl", binary_stl(&block)),
        ("text.stl", text_stl(&block).into()),
        ("faces.obj", obj(std::slice::from_ref(&block)).into()),
        ("legacy.msh", msh(&block)),
        ("scene.dae", collada(NODES).into()),
        ("image.png", png(3, png::ColorType::Grayscale, &[1, 2, 3, 4, 5, 6])),
        ("heights.bin", binary_heights()),
    ] {
        let models = [folder.write("model.xml", model_for(file)), folder.write("model.urdf", robot_with_mesh(file))];
        for at in 0..bytes.len() {
            let with = |byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
            for damaged in [bytes[..at].to_vec(), with(b'9'), with([0xff, 0x7f, b'\n', b'-'][at / 3 % 4])] {
                folder.write(file, damaged);
                assert_orderly(load(&models[at % 2], &LoadOptions::default()));
            }
        }
    }
}

#[test]
fn no_value_of_an_attribute_causes_a_panic() {
    let shape = r#"<collision><origin xyz="0 0 0" rpy="0 0 0"/><geometry><box size="1 1 1"/></geometry></collision>"#;
    let limit = r#"<origin xyz="0 0 0"/><axis xyz="0 0 1"/><limit lower="1" upper="2" effort="1" velocity="1"/>"#;
    let mimic = format!(r#"{limit}<mimic joint="b" multiplier="2"/>"#);
    let links = ["a", "b", "c"].map(|name| link(name, shape)).concat();
    let urdf = robot(&(links + &joint("revolute", "a", "b", limit) + &joint("prismatic", "a", "c", &mimic)));
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/data");
    for text in [include_str!("data/features.xml"), &urdf] {
        let pieces: Vec<&str> = text.split('"').collect();
        for at in (1..pieces.len()).step_by(2) {
            for word in ["", "0", "-1", "1e308", "1e-300"] {
                let value = vec![word; pieces[at].split_whitespace().count()].join(" ");
                let damaged = [&pieces[..at], &[&value], &pieces[at + 1..]].concat().join("\"");
                assert_orderly(load_str(&damaged, folder, &LoadOptions::default()));
            }
        }
    }
}
