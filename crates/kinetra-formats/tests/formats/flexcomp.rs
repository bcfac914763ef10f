//! How a `<flexcomp>`'s parameters map. `mujoco_reference` compares its meshes.

use kinetra_scene::internal::prepare_deformable;
use kinetra_scene::{Deformable, Elements, Scene};

use crate::{Folder, assert_within, mjcf, try_text, warnings};

fn text(attributes: &str, inside: &str) -> String {
    format!(r#"<worldbody><flexcomp name="f" {attributes}>{inside}</flexcomp></worldbody>"#)
}

#[track_caller]
fn flex(attributes: &str, inside: &str) -> Deformable {
    let scene = mjcf(&text(attributes, inside));
    assert_eq!(warnings(&scene), [""; 0]);
    scene.deformables()[0].clone()
}

fn pins<'a>(scene: &'a Scene, name: &str) -> Vec<(u32, Option<&'a str>)> {
    scene.deformable(name).unwrap().pins.iter().map(|pin| (pin.vertex, pin.body.as_deref())).collect()
}

const SHEET: &str = r#"count="3 3 1""#;
const TAUT: &str = r#"<edge equality="true"/>"#;

#[test]
fn a_shell_has_the_stiffness_of_its_own_thickness() {
    let stiffness = |mode: &str, edge: &str| {
        let elasticity = format!(r#"<elasticity young="1000" poisson="0.25" thickness="0.1" elastic2d="{mode}"/>"#);
        let it = prepare_deformable(&flex(SHEET, &(elasticity + edge))).unwrap().stiffness;
        [it.stretch_compliance, it.shear_compliance, it.bending]
    };
    assert_within(&stiffness("both", ""), &[0.01, 0.025, 1.0 / 11.25], 1e-15);
    assert_within(&stiffness("stretch", ""), &[0.01, 0.025, 0.0], 1e-15);
    assert_within(&stiffness("bend", TAUT), &[0.0, 0.0, 1.0 / 11.25], 1e-15);
    assert_within(&stiffness("none", TAUT), &[0.0; 3], 0.0);
}

#[test]
fn a_line_is_a_rope_or_with_a_modulus_a_rod() {
    let line = r#"dim="1" count="5 1 1" spacing="0.5 1 1""#;
    let spring = flex(line, r#"<edge stiffness="100"/>"#);
    assert!(matches!(spring.elements, Elements::Rope(_)) && spring.stretch_stiffness == Some(50.0));

    let rod = flex(line, &format!(r#"{TAUT}<elasticity young="1e7" shear="3e6"/><pin id="0 1 4"/>"#));
    assert_eq!(rod.elements, Elements::Rods(vec![vec![0, 1, 2, 3, 4]]));
    assert_eq!((rod.youngs_modulus, rod.shear_modulus), (Some(1e7), Some(3e6)));
    assert_eq!(rod.pins.iter().map(|pin| pin.clamped).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn equalities_hold_edges_and_vertices_in_every_replica() {
    let scene = mjcf(&format!(
        r#"<worldbody><replicate count="2" offset="1 0 0" sep="-">
             <body name="pole"><joint/><geom size="0.1"/></body><flexcomp name="flag" {SHEET}/>
           </replicate></worldbody>
           <equality>
             <flex flex="flag"/><connect body1="flag_0" anchor="0 0 0"/><connect body1="pole" body2="flag_2" anchor="0 0 0"/>
           </equality>"#
    ));
    assert_eq!(warnings(&scene), [""; 0]);
    assert_eq!(pins(&scene, "flag-1"), [(0, None), (2, Some("pole-1"))]);
    assert_eq!(scene.deformables()[1].pose.translation.x, 1.0);
}

#[test]
fn an_attached_model_brings_its_flexes_and_their_meshes() {
    let folder = Folder::new();
    // Two triangles, with the edge between them doubled.
    folder.write("parts/sail.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\ng b\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 4 5 6\nf 1 2 3\n");
    let sail = format!(r#"<flexcomp name="sail" type="mesh" file="sail.obj" mass="6">{TAUT}<pin id="4"/></flexcomp>"#);
    folder.write("parts/boat.xml", format!("<mujoco><worldbody><body name='mast'>{sail}</body></worldbody></mujoco>"));
    let text = r#"<mujoco><asset><model name="boat" file="parts/boat.xml"/></asset>
        <worldbody><attach model="boat" prefix="a/"/></worldbody></mujoco>"#;
    let scene = folder.load("sea.xml", text).unwrap();
    assert_eq!(pins(&scene, "a/sail"), [(4, Some("a/mast"))]);
    assert_eq!(prepare_deformable(&scene.deformables()[0]).unwrap().masses, [1.0, 2.0, 2.0, 1.0]);
    assert!(matches!(&scene.warnings[..], [it] if it.line == Some(1) && it.message.contains("vertex 3 coincides")));
}

#[test]
fn what_is_not_applied_is_named() {
    let cases = [
        (SHEET, "", "nothing in the file keeps its edges from stretching"),
        (r#"dim="3" count="2 2 2""#, TAUT, "it has no `young`"),
        (r#"type="gmsh" file="a.msh""#, "", "it is left out"),
        (r#"count="3 3 1" dof="trilinear""#, r#"<pin id="7"/>"#, "<pin> in <flexcomp> is not applied"),
        (r#"type="circle" dim="1""#, r#"<elasticity young="1"/>"#, "its `young` is not applied"),
    ];
    for (attributes, inside, words) in cases {
        let scene = mjcf(&text(attributes, inside));
        assert!(warnings(&scene).concat().contains(words), "{:?}", warnings(&scene));
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let cases = [
        (r#"count="0 3 1""#, "", "count="),
        (r#"count="9999 9999 9999""#, "", "count="),
        (r#"count="1 3 1""#, "", "it has no triangle"),
        (r#"count="3 3 1" spacing="0 0 0""#, "", "it has no triangle"),
        (r#"type="box" count="1 1 1" dim="3""#, "", "it has no tetrahedron"),
        (r#"type="circle" count="1 1 1""#, "", "it has no segment"),
        (r#"count="3 3 1" mass="-9""#, "", "its mass is -1"),
        (SHEET, r#"<pin id="9"/>"#, "from 0 to below [9]"),
        (SHEET, r#"<pin gridrange="0 0 1"/>"#, "groups of 4"),
        (SHEET, r#"<elasticity young="1" elastic2d="both"/>"#, "give a positive `thickness`"),
        (r#"type="direct" point="0 0 0 1 0 0 0 1 0" element="0 1 3""#, "", "all below 3"),
        (r#"type="mesh""#, "", "`file` or `mesh`"),
    ];
    for (attributes, inside, words) in cases {
        let error = try_text(&format!("<mujoco>\n{}</mujoco>", text(attributes, inside))).unwrap_err();
        assert!(error.line == Some(2) && error.to_string().contains(words), "{error}");
    }
}
