use kinetra_collision::ShapeView;
use kinetra_formats::{LoadOptions, load};
use kinetra_math::Pose;
use kinetra_scene::Collider;

use crate::{Folder, assert_within, bounds, colliders, robot_with_mesh};

pub type Triangles = Vec<[[f32; 3]; 3]>;

/// A prism's sides and ends, for corners numbered by their bits: x, then y, then z.
const QUADS: [[usize; 4]; 6] = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

pub fn cuboid(low: [f32; 3], high: [f32; 3]) -> Triangles {
    let corner = |bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { low[axis] } else { high[axis] });
    QUADS.iter().flat_map(|&[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)]).collect()
}

/// Its header starts like a text file's, as those of some exporters do.
pub fn binary_stl(triangles: &Triangles) -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid binary").into_bytes();
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for triangle in triangles {
        bytes.extend([0; 12].into_iter().chain(triangle.as_flattened().iter().flat_map(|it| it.to_le_bytes())));
        bytes.extend([0; 2]);
    }
    bytes
}

pub fn text_stl(triangles: &Triangles) -> String {
    let vertices = |triangle: &[[f32; 3]; 3]| triangle.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
    let facets =
        triangles.iter().map(|it| format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", vertices(it)));
    format!("solid part\n{}endsolid part\n", facets.collect::<String>())
}

pub fn obj(objects: &[Triangles]) -> String {
    let face =
        |triangle: &[[f32; 3]; 3]| triangle.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat() + "f -3 -2 -1\n";
    let object =
        |(index, it): (usize, &Triangles)| format!("o part{index}\n{}", it.iter().map(face).collect::<String>());
    "mtllib absent.mtl\n".to_owned() + &objects.iter().enumerate().map(object).collect::<String>()
}

pub fn msh(triangles: &Triangles) -> Vec<u8> {
    let count = triangles.len() as u32;
    let positions = triangles.as_flattened().as_flattened().iter().map(|it| it.to_bits());
    [3 * count, 0, 0, count].into_iter().chain(positions).chain(0..3 * count).flat_map(u32::to_le_bytes).collect()
}

/// A 1 cm cube, and then these nodes.
pub fn collada(nodes: &str) -> String {
    let points: String = (0..8).map(|bits| format!("{} {} {} ", bits & 1, bits >> 1 & 1, bits >> 2)).collect();
    let corners: String = QUADS.as_flattened().iter().map(|corner| format!("0 {corner} ")).collect();
    format!(
        r##"<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema"><asset><unit meter="0.01"/></asset>
        <library_geometries><geometry id="cube"><mesh>
          <source id="points"><float_array>{points} 50 50 50</float_array></source>
          <vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
          <polylist><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#corners" offset="1"/>
            <vcount>4 4 4 4 4 4</vcount><p>{corners}</p></polylist>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#scene"/></scene></COLLADA>"##
    )
}

pub const NODES: &str = r##"<node><translate>10 0 0</translate><rotate>0 0 1 90</rotate>
    <node id="inner"><scale>2 3 4</scale><instance_geometry url="#cube"/></node></node>
    <node><matrix>1 0 0 0  0 1 0 0  0 0 -1 20  0 0 0 1</matrix><instance_node url="#inner"/></node>"##;

pub fn png(width: u32, color: png::ColorType, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, (pixels.len() / color.samples()) as u32 / width);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

pub fn binary_heights() -> Vec<u8> {
    let heights = [10.0_f32, 20.0, 30.0, 40.0, 50.0, 10.0].map(f32::to_bits);
    [2, 3].into_iter().chain(heights).flat_map(u32::to_le_bytes).collect()
}

pub fn mjcf_with_mesh(file: &str) -> String {
    format!(
        r#"<mujoco><asset><mesh name="m" file="{file}"/></asset>
        <worldbody><body name="base"><geom type="mesh" mesh="m"/></body></worldbody></mujoco>"#
    )
}

pub fn mjcf_with_heights(file: &str) -> String {
    format!(
        r#"<mujoco><asset><hfield name="h" file="{file}" size="3 1 4 0.5"/></asset>
        <worldbody><geom type="hfield" hfield="h"/></worldbody></mujoco>"#
    )
}

pub fn heights(collider: &Collider) -> Vec<f64> {
    let ShapeView::HeightField(field) = collider.shape.view() else { panic!() };
    field.heights().to_vec()
}

#[test]
fn the_objects_of_one_file_stay_apart_in_urdf_and_are_one_hull_in_mjcf() {
    let folder = Folder::new();
    let floor = cuboid([-1.0, -1.0, 0.0], [1.0, 1.0, 0.1]);
    let walls = [-1.0, 0.9].map(|x| cuboid([x, -1.0, 0.1], [x + 0.1, 1.0, 1.0]));
    let pieces = [floor, walls[0].clone(), walls[1].clone()];
    folder.write("tray.obj", obj(&pieces));
    folder.write("tray.stl", pieces.iter().map(text_stl).collect::<String>());
    for file in ["tray.obj", "tray.stl"] {
        let scene = folder.load("tray.urdf", robot_with_mesh(file)).unwrap();
        let boxes: Vec<_> = colliders(&scene).iter().flat_map(|it| bounds(it, Pose::IDENTITY)).collect();
        let expected = [[-1., -1., 0., 1., 1., 0.1], [-1., -1., 0.1, -0.9, 1., 1.], [0.9, -1., 0.1, 1., 1., 1.]];
        assert_within(&boxes, expected.as_flattened(), 1e-7);

        let scene = folder.load("tray.xml", mjcf_with_mesh(file)).unwrap();
        let [hull] = colliders(&scene)[..] else { panic!() };
        assert_within(&[hull.shape.mass_properties(1.0).mass], &[4.0], 1e-6);
    }
}

#[test]
fn every_mesh_format_gives_the_same_box() {
    let (folder, block) = (Folder::new(), cuboid([0.0, 0.0, 1.0], [0.5, 0.25, 2.0]));
    let cloud: String = obj(std::slice::from_ref(&block)).replace("f -3 -2 -1\n", "");
    for (file, bytes) in [
        ("binary.stl", binary_stl(&block)),
        ("padded.stl", [binary_stl(&block), vec![0; 3]].concat()),
        ("text.STL", text_stl(&block).to_uppercase().replace('\n', "\r\n").into()),
        ("faces.obj", obj(std::slice::from_ref(&block)).into()),
        ("cloud.obj", cloud.into()),
        ("legacy.msh", msh(&block)),
    ] {
        folder.write(file, bytes);
        let scene = folder.load("block.xml", mjcf_with_mesh(file)).unwrap();
        assert_within(&bounds(colliders(&scene)[0], Pose::IDENTITY), &[0.0, 0.0, 1.0, 0.5, 0.25, 2.0], 1e-12);
        assert_within(&[scene.body("base").unwrap().mass_properties.unwrap().mass], &[125.0], 1e-10);
    }
}

#[test]
fn collada_applies_its_unit_and_every_instance_of_nested_nodes() {
    let folder = Folder::new();
    folder.write("cubes.dae", collada(NODES));
    let scene = folder.load("cubes.urdf", robot_with_mesh("cubes.dae")).unwrap();
    let mut boxes: Vec<_> = colliders(&scene).iter().map(|it| bounds(it, Pose::IDENTITY)).collect();
    boxes.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_within(&boxes.concat(), &[0., 0., 0.16, 0.02, 0.03, 0.2, 0.07, 0., 0., 0.1, 0.02, 0.04], 1e-12);
}

#[test]
fn a_concave_mesh_keeps_its_cavity_on_request() {
    let folder = Folder::new();
    // Two unit cubes with a gap of 1 between them.
    folder.write("pair.stl", binary_stl(&[0.0, 2.0].map(|x| cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0])).concat()));
    let options = LoadOptions::default().with_convex_decomposition(Default::default());
    for path in [folder.write("a.urdf", robot_with_mesh("pair.stl")), folder.write("a.xml", mjcf_with_mesh("pair.stl"))]
    {
        let volume = |options| colliders(&load(&path, options).unwrap())[0].shape.mass_properties(1.0).mass;
        assert_within(&[volume(&LoadOptions::default()), volume(&options)], &[3.0, 2.0], 1e-3);
    }
}

#[test]
fn a_flat_mesh_collides_as_its_triangles() {
    let folder = Folder::new();
    folder.write("sheet.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    let scene = folder.load("sheet.urdf", robot_with_mesh("sheet.obj")).unwrap();
    assert!(matches!(colliders(&scene)[0].shape.view(), ShapeView::TriangleMesh(mesh) if mesh.triangles().len() == 2));
}

#[test]
fn height_fields_are_normalised_and_images_start_at_the_top() {
    let folder = Folder::new();
    let grey = [40, 50, 10, 10, 20, 30];
    folder.write("grey.png", png(3, png::ColorType::Grayscale, &grey));
    folder.write("colour.PNG", png(3, png::ColorType::Rgb, grey.map(|red| [red, 255 - red, 7]).as_flattened()));
    folder.write("heights.bin", binary_heights());
    for file in ["grey.png", "colour.PNG", "heights.bin"] {
        let scene = folder.load("terrain.xml", mjcf_with_heights(file)).unwrap();
        assert_eq!(heights(colliders(&scene)[0]), [0.0, 1.0, 2.0, 3.0, 4.0, 0.0]);
        let corners = bounds(colliders(&scene)[0], Pose::IDENTITY);
        assert_within(&[&corners[..2], &corners[3..]].concat(), &[-3.0, -1.0, 3.0, 1.0, 4.0], 1e-12);
    }
}
