//! Visuals that are files of their own.

use kinetra::draw::{Appearance, Color, Part};
use kinetra::prelude::*;
use kinetra::{Visual, VisualGeometry};

use super::volume;
use crate::support::{assert_near, cube};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

/// Of a cube whose visual is the first of these files, mirrored and doubled along x.
fn appearance(files: &[(&str, &str)], color: Option<Color>) -> Appearance {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let path = folder.path().join(files[0].0);
    let mut visual = Visual::new(VisualGeometry::MeshFile { path, scale: Vec3::new(-2.0, 1.0, 1.0) });
    visual.color = color;
    let (mut world, mut appearance) = (World::<f64>::new(), Appearance::new());
    for _ in 0..2 {
        world.add_body(&cube(3.0, 1.0).named("shell").with_visual(visual.clone())).unwrap();
        appearance.update(&world);
    }
    appearance
}

fn parts(appearance: &Appearance) -> Vec<(usize, Color)> {
    appearance.figures()[0].parts().iter().map(|part: &Part| (part.mesh().triangles().len(), part.color())).collect()
}

#[test]
fn a_mirrored_mesh_keeps_its_outside_out_and_its_edges_sharp() {
    let appearance = appearance(&[("a.obj", &format!("{CORNERS}f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"))], None);
    let mesh = appearance.figures()[0].parts()[0].mesh();
    assert_near(volume(mesh), 1.0 / 3.0, 1e-6);
    assert_eq!(mesh.positions().len(), 12);
}

#[test]
fn colliders_stand_in_for_a_mesh_that_cannot_be_read() {
    let appearance = appearance(&[("a.stl", "not a mesh")], None);
    let [warning] = appearance.warnings() else { panic!("{:?}", appearance.warnings()) };
    assert!(warning.message.contains("\"shell\"") && warning.message.contains("a.stl"), "{warning}");
    assert_near(volume(appearance.figures()[1].parts()[0].mesh()), 27.0, 1e-6);
}

#[test]
fn an_obj_has_its_materials_colours_unless_the_visual_has_one() {
    let obj = format!("mtllib a.mtl\n{CORNERS}usemtl red\nf 1 3 2\nusemtl glass\nf 1 2 4\nusemtl red\nf 1 4 3\n");
    let files = [("a.obj", &*obj), ("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl glass\nKd 0 0 1\nd 0.5\n")];
    assert_eq!(parts(&appearance(&files, None)), [(2, [1.0, 0.0, 0.0, 1.0]), (1, [0.0, 0.0, 1.0, 0.5])]);
    assert!(parts(&appearance(&files, Some([0.25; 4]))).iter().all(|part| part.1 == [0.25; 4]));
    assert_eq!(parts(&appearance(&files[..1], None)).iter().map(|part| part.0).collect::<Vec<_>>(), [3]);
}

#[test]
fn collada_has_its_effects_colours() {
    let dae = r##"<COLLADA>
      <library_effects><effect id="e"><profile_COMMON><technique><phong>
        <diffuse><color>0 1 0 1</color></diffuse>
      </phong></technique></profile_COMMON></effect></library_effects>
      <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
      <library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array>0 0 0 1 0 0 0 1 0 0 0 1</float_array></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles material="paint"><input semantic="VERTEX" source="#v"/><p>0 2 1 0 1 3</p></triangles>
        <triangles><input semantic="VERTEX" source="#v"/><p>1 2 3</p></triangles>
      </mesh></geometry></library_geometries>
      <library_visual_scenes><visual_scene><node><instance_geometry url="#g"><bind_material><technique_common>
        <instance_material symbol="paint" target="#m"/>
      </technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
    </COLLADA>"##;
    let parts = parts(&appearance(&[("a.dae", dae)], None));
    assert_eq!((parts.len(), parts[0], parts[1].0), (2, (2, [0.0, 1.0, 0.0, 1.0]), 1));
}
