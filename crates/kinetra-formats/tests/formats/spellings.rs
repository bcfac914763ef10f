//! Files as people and their tools write them.

use crate::meshes::{Triangles, binary_stl, cuboid, mjcf_with_mesh, obj, text_stl};
use crate::{Folder, bounds, colliders, link, mjcf, robot, robot_with_mesh, try_text, warnings};

const BLOCK: [f64; 6] = [-1.0, 0.0, 0.0, 1.0, 2.0, 3.0];

fn block() -> Triangles {
    cuboid([-1.0, 0.0, 0.0], [1.0, 2.0, 3.0])
}

#[test]
fn numbers_may_be_spelled_in_any_usual_way() {
    let geom = |attributes: &str| {
        let scene = mjcf(&format!("<worldbody><geom size='1' {attributes}/></worldbody>"));
        format!("{:?}", colliders(&scene))
    };
    let plain = geom("pos='-0.5 2 1000' priority='-10' condim='4' contype='2'");
    assert_eq!(geom("pos='\t-.5\r\n+2.  1E+03 ' priority=' -10 ' condim=' 4' contype='+2'"), plain);
    assert_eq!(geom("pos='\u{2212}5e\u{2212}1\u{a0}02 1e3' priority='-1e1' condim='4.0' contype='2.0'"), plain);
    let error = try_text("<mujoco><worldbody><geom size='1' priority='1.5'/></worldbody></mujoco>").unwrap_err();
    assert!(error.to_string().contains("give a whole number"), "{error}");
}

#[test]
fn anything_may_come_before_the_declaration() {
    for start in ["\r\n  ", "<!-- licence -->\n", "\u{feff}\u{feff}", "xacro: in-order processing is the default\n"] {
        let text = format!("{start}<?xml version='1.0' encoding='utf-16'?>\n{}", robot(&link("a", "")));
        let unmarked = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into_bytes(), unmarked] {
            assert_eq!(Folder::new().load("ROBOT.URDF", bytes).unwrap().name, "test");
        }
    }
}

#[test]
fn a_path_may_be_written_as_on_windows_or_as_a_uri() {
    let folder = Folder::new();
    folder.write("Pièces moulées/Bras Supérieur.STL", binary_stl(&block()));
    for model in [
        mjcf_with_mesh(r".\Pièces moulées\Bras Supérieur.STL"),
        mjcf_with_mesh("PIÈCES MOULÉES/bras supérieur.stl"),
        robot_with_mesh(r"package://arm\pièces moulées\Bras Supérieur.stl"),
        robot_with_mesh("package://arm/Pi%C3%A8ces%20moul%C3%A9es/Bras%20Sup%C3%A9rieur.STL"),
    ] {
        let latin_1 = model.chars().map(|letter| letter as u8).collect();
        for bytes in [model.into_bytes(), latin_1] {
            let scene = folder.load("modèle 1.xml", bytes).unwrap();
            assert_eq!(bounds(colliders(&scene)[0], Default::default()), BLOCK);
        }
    }
}

#[test]
fn a_mesh_in_text_may_be_saved_in_any_usual_way() {
    let folder = Folder::new();
    for (file, text) in [("block.obj", obj(&[block()])), ("block.stl", text_stl(&block()))] {
        let variants: [Vec<u8>; 7] = [
            format!("\u{feff}{text}").into(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \n\n\t").replace(' ', " \t ").into(),
            text.replace(" 0 ", " +0.E-01 ").into(),
            text.trim_end().into(),
        ];
        for (index, bytes) in variants.into_iter().enumerate() {
            folder.write(file, bytes);
            let scene = folder.load("model.urdf", robot_with_mesh(file)).unwrap_or_else(|it| panic!("{index}: {it}"));
            assert_eq!(bounds(colliders(&scene)[0], Default::default()), BLOCK, "{file}, {index}");
        }
    }
}

#[test]
fn a_mesh_may_have_the_quirks_of_its_exporter() {
    let corners =
        [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]].map(|it| it.map(|at| ["0 0 0", "1,5 0 0", "0 2 0", "0 0 3"][at]));
    let facet = |[a, b, c]: [&str; 3]| {
        format!(
            "facet normal -nan(ind) 1.#QNAN 0\nouter loop\nvertex {a}\nvertex {b}\nvertex {c}\nend loop\nend facet\n"
        )
    };
    let facets = corners.map(facet).concat();
    let obj = "mtllib\nusemtl\nv 0 0 0 # a\nv 1,5 0 0\nv 0 2 0\nv 0 0 3\nvt 0.5\nvn nan\nf 1/1/1 2/1/1 \\\r\n3/1/1\nf 1//-3 4//-2 2//-1 # b";
    let folder = Folder::new();
    for (file, text) in [
        ("nameless.stl", format!("solid\n{facets}endsolid\n\u{1a}")),
        ("named.stl", format!("solid pièce vertex\n{facets}end solid other")),
        ("quirks.obj", obj.to_owned()),
    ] {
        folder.write(file, text);
        let scene = folder.load("model.urdf", robot_with_mesh(file)).unwrap();
        assert_eq!(bounds(colliders(&scene)[0], Default::default()), [0.0, 0.0, 0.0, 1.5, 2.0, 3.0], "{file}");
    }
    for (old, new, reason) in [("vertex 0 2 0\n", "", "three vertices"), ("0 2 0", "0 2", "line \"vertex 0 2\"")] {
        folder.write("bad.stl", format!("solid\n{}endsolid", facets.replace(old, new)));
        assert!(folder.load("model.urdf", robot_with_mesh("bad.stl")).unwrap_err().to_string().contains(reason));
    }
}

#[test]
fn a_file_that_is_no_whole_model_says_so() {
    assert!(warnings(&try_text("<robot/>").unwrap())[0].contains("the scene is empty"));
    assert!(try_text("<mujocoinclude/>").unwrap_err().to_string().contains("load the file that includes it"));
}

#[test]
fn a_xacro_template_is_recognised_wherever_it_shows() {
    for text in [
        robot(&link("a", "<xacro:cylinder_inertia mass='1'/>")),
        robot_with_mesh("file://$(find arm)/base.stl"),
        "<mujoco><worldbody><xacro:leg side='left'/></worldbody></mujoco>".to_owned(),
    ] {
        let error = try_text(&text).unwrap_err();
        assert!(error.to_string().contains("run xacro"), "{error}");
    }
    assert!(warnings(&try_text(&robot(&link("${prefix}base", ""))).unwrap())[0].contains("run xacro"));
}
