//! Deformables in a scene, and their prepared meshes.

use std::f64::consts::{FRAC_PI_2, PI};

use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::internal::{Prepared, Resolved, prepare_deformable};
use kinetra_scene::{Body, CompliantDistance, Deformable, Elements, Joint, Scene};

#[track_caller]
fn near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

fn prepared(deformable: &Deformable) -> Prepared {
    prepare_deformable(deformable).unwrap()
}

fn repairs(deformable: &Deformable) -> Vec<String> {
    deformable.validate().unwrap().into_iter().map(|warning| warning.message).collect()
}

#[track_caller]
fn refused(deformable: Deformable, words: &str) {
    let error = deformable.named("it").validate().unwrap_err().to_string();
    assert!(error.starts_with("deformable \"it\": ") && error.contains(words), "{error}");
}

pub type Mesh = (Vec<Vec3<f64>>, Vec<[u32; 3]>);

/// A closed surface over the unit square, with every seam doubled and rounded to `f32`, as a renderer has it.
pub fn render_mesh(count: u32, surface: impl Fn(f64, f64) -> Vec3<f64>) -> Mesh {
    let grid = Deformable::cloth_grid([1.0; 2], [count; 2]).unwrap();
    let Elements::Cloth(triangles) = grid.elements else { unreachable!() };
    (grid.vertices.iter().map(|at| surface(at.x + 0.5, at.y + 0.5).cast::<f32>().cast()).collect(), triangles)
}

pub fn turned(axis: Vec3<f64>, angle: f64, point: Vec3<f64>) -> Vec3<f64> {
    Quat::from_axis_angle(axis, angle) * point
}

pub fn globe(count: u32, radius: f64) -> Mesh {
    render_mesh(count, |u, v| turned(Vec3::Z, 2.0 * PI * u, turned(Vec3::Y, -PI * v, -Vec3::Z * radius)))
}

const SQUARE: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
const CORNER: [[f64; 3]; 5] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 1.0, 1.0]];

#[test]
fn a_grid_has_the_masses_and_widths_of_its_squares() {
    let cloth = prepared(&Deformable::cloth_grid([3.0, 2.0], [4, 3]).unwrap().with_mass(6.0).at([5.0, 0.0, 1.0]));
    assert_eq!((cloth.positions.len(), cloth.edges.len(), cloth.hinges.len()), (12, 9 + 8 + 6, 23 - 10));
    assert_eq!((cloth.origin, cloth.volume, cloth.tethered), (Vec3::new(5.0, 0.0, 1.0), 0.0, true));
    near(cloth.masses.iter().sum(), 6.0, 1e-12);
    // Eight half squares of 1 kg meet there.
    near(cloth.masses[5], 8.0 * 0.5 / 3.0, 1e-12);
    for edge in &cloth.edges {
        near(edge.cotangent_weight, if edge.length > 1.2 { 0.0 } else { edge.area }, 1e-12);
    }
    assert!(cloth.hinges.iter().all(|hinge| hinge.angle == 0.0) && cloth.warnings.is_empty());
}

#[test]
fn a_hinge_has_the_angle_of_its_fold() {
    let fold =
        |z| Deformable::cloth([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, z]], [[0, 1, 2], [1, 0, 3]]);
    near(prepared(&fold(-1.0)).hinges[0].angle, FRAC_PI_2, 1e-12);
    near(prepared(&fold(1.0)).hinges[0].angle, -FRAC_PI_2, 1e-12);
}

#[test]
fn stiffness_follows_the_theory_of_plates_beams_and_solids() {
    let plate = Deformable::cloth_grid([1.0; 2], [2; 2]).unwrap().with_thickness(0.1).with_youngs_modulus(1000.0);
    let plate = prepared(&plate.with_poissons_ratio(0.25));
    near(plate.stiffness.stretch_compliance, 1.0 / 100.0, 1e-15);
    near(plate.stiffness.shear_compliance, 1.0 / 40.0, 1e-15);
    near(plate.stiffness.bending, 1.0 / 11.25, 1e-15);
    assert!(!plate.tethered);

    let rod = Deformable::rod_between([0.0; 3], [2.0, 0.0, 0.0], 4, 0.1).unwrap();
    let rod = prepared(&rod.with_youngs_modulus(4e4).with_shear_modulus(1e4).with_stretch_stiffness(f64::INFINITY));
    near(rod.stiffness.bending, PI, 1e-12);
    near(rod.stiffness.twist, PI / 2.0, 1e-12);
    near(rod.masses.iter().sum(), 20.0 * PI, 1e-12);
    assert_eq!(rod.stiffness.stretch_compliance, 0.0);

    let block = Deformable::solid_box([0.5, 1.0, 1.5], [3, 4, 5]).unwrap();
    let block = prepared(&block.with_youngs_modulus(1000.0).with_poissons_ratio(0.25));
    assert_eq!((block.stiffness.lambda, block.stiffness.mu), (400.0, 400.0));
    assert_eq!((block.tetrahedra.len(), block.triangles.len()), (6 * 24, 4 * (6 + 8 + 12)));
    near(block.volume, 6.0, 1e-12);
    near(block.masses.iter().sum(), 6000.0, 1e-9);
    assert_eq!(block.warnings, []);
}

#[test]
fn a_helix_has_frames_along_it_without_twist() {
    let helix = (0..40).map(|step| turned(Vec3::Z, 0.3 * f64::from(step), Vec3::new(1.0, 0.0, 0.1 * f64::from(step))));
    let hair = Deformable::rods([helix.clone(), helix], 0.01);
    let rods = prepared(&hair.clone().with_clamps(hair.roots()).with_clamps([39]).with_pins([41]));
    assert_eq!(rods.strands, [0..39, 39..78]);
    let clamps: Vec<_> = rods.pins.iter().map(|pin| (pin.particle, pin.clamped_edge)).collect();
    assert_eq!(clamps, [(0, Some(0)), (39, Some(38)), (40, Some(39)), (41, None)]);
    for (edge, frames) in rods.edges[..38].iter().zip(rods.frames.windows(2)) {
        let [start, end] = edge.particles.map(|particle| rods.positions[particle as usize]);
        near((frames[0] * Vec3::Z * edge.length - (end - start)).length(), 0.0, 1e-12);
        near((frames[0].inverse() * frames[1]).z, 0.0, 1e-12);
    }
}

#[test]
fn the_seams_of_a_render_mesh_are_welded_anywhere() {
    let (vertices, triangles) = globe(33, 0.5);
    let ball = |offset: f64| {
        let moved = vertices.iter().map(|&vertex| vertex + Vec3::repeat(offset));
        Deformable::cloth(moved, triangles.clone()).with_pressure(100.0)
    };
    let (here, far) = (prepared(&ball(0.0)), prepared(&ball(1000.0)));
    assert_eq!((here.positions.len(), here.triangles.len()), (32 * 31 + 2, 2 * 32 * 31));
    assert_eq!(here.particle_of_vertex, far.particle_of_vertex);
    assert_eq!(here.particle_of_vertex[33], here.particle_of_vertex[65]);
    near(here.volume, PI / 6.0, 0.01 * PI / 6.0);
    near(far.volume, here.volume, 1e-9);
    let said = [
        "the deformable: its vertex 1 coincides with another, and is welded to it; so with 94 more",
        "the deformable: its triangle 0 has an edge without length, and is left out; so with 63 more",
    ];
    assert_eq!(repairs(&ball(0.0)), said);
    refused(ball(0.0).with_weld(false), "it is open at the edge from vertex");
}

#[test]
fn winding_is_made_alike_and_outward() {
    let (vertices, mut triangles) = globe(9, 1.0);
    let volume = prepared(&Deformable::cloth(vertices.clone(), triangles.clone())).volume;
    triangles.iter_mut().enumerate().filter(|(index, _)| index % 5 != 0).for_each(|(_, it)| it.swap(0, 1));
    near(prepared(&Deformable::cloth(vertices, triangles)).volume, volume, 1e-12);

    let mut sheet = Deformable::cloth_grid([1.0; 2], [3; 2]).unwrap();
    let Elements::Cloth(triangles) = &mut sheet.elements else { unreachable!() };
    triangles[0].swap(0, 1);
    assert_eq!(repairs(&sheet), ["the deformable: its triangle 0 faces the wrong way, and is turned over"]);
}

#[test]
fn a_flat_triangle_at_a_junction_leaves_no_slit() {
    let vertices = SQUARE.into_iter().chain([[0.5, 0.5, 0.0]]);
    let cloth = Deformable::cloth(vertices, [[0, 1, 2], [0, 2, 4], [0, 4, 3], [4, 2, 3]]);
    assert_eq!(repairs(&cloth), ["the deformable: its triangle 1 has no area, and takes a part of its neighbour"]);
    assert_eq!((prepared(&cloth).edges.len(), prepared(&cloth).hinges.len()), (8, 4));
}

#[test]
fn each_repair_is_reported() {
    let cases = [
        (
            Deformable::rope([[0.0; 3], [0.0; 3], [1.0; 3]], 0.1).with_weld(false),
            "segment 0 has an edge without length",
        ),
        (Deformable::rods([vec![[0.0; 3]], vec![[0.0; 3], [1.0; 3]]], 0.1), "strand 0 has no length"),
        (Deformable::cloth(SQUARE, [[0, 1, 2], [0, 2, 3], [2, 1, 0]]), "triangle 2 repeats another"),
        (Deformable::cloth(SQUARE, [[0, 1, 2]]), "vertex 3 is in no element"),
        (Deformable::solid(CORNER, [[0, 1, 2, 3], [2, 1, 3, 4]]), "tetrahedron 1 is inverted"),
        (Deformable::solid(SQUARE.into_iter().chain([[1.0; 3]]), [[0, 1, 2, 4], [0, 1, 2, 3]]), "1 has no volume"),
    ];
    for (deformable, words) in cases {
        assert!(repairs(&deformable).concat().contains(words), "{words}: {:?}", repairs(&deformable));
        let mesh = prepared(&deformable);
        assert!(mesh.edges.iter().all(|edge| edge.length > 0.9) && mesh.masses.iter().all(|&mass| mass > 0.0));
    }
}

#[test]
fn what_cannot_be_repaired_is_refused_by_name() {
    let sheet = || Deformable::cloth(SQUARE, [[0, 1, 2], [0, 2, 3]]);
    refused(Deformable::cloth(SQUARE, [[0, 1, 2], [0, 2, 4]]), "its triangle 1 refers to vertex 4");
    refused(Deformable::cloth(CORNER, [[0, 1, 2], [0, 1, 3], [0, 1, 4]]), "its triangles [0, 1, 2] share the edge");
    refused(Deformable::cloth([[0.0; 3], [1.0; 3], [2.0; 3]], [[0, 1, 2]]), "it has no triangle of any size");
    refused(Deformable::solid(CORNER, [[0, 1, 2, 3], [0, 1, 2, 4]]), "its tetrahedra [0, 1] overlap");
    refused(Deformable::rope([[0.0; 3], [f64::NAN; 3]], 0.1), "its vertex 1 is at [NaN");
    refused(Deformable::new(SQUARE, Elements::Rods(vec![vec![0, 1], vec![1, 2]])), "strand 1 uses vertex 1 again");
    refused(sheet().with_pins([4]), "its pin 0 refers to vertex 4");
    refused(sheet().with_pins([0]).with_pins_on("hand", [0]), "to two different bodies");
    refused(sheet().with_clamps([0]), "only rods");
    refused(sheet().with_pressure(1.0), "it is open");
    refused(sheet().with_mass(0.0), "its mass is 0");
    refused(sheet().with_poissons_ratio(0.5), "Poisson's ratio is 0.5");
    refused(sheet().with_substeps(0), "0 substeps");
    refused(Deformable::solid(CORNER, [[0, 1, 2, 3]]).with_bending_stiffness(1.0), "only cloth and rods");
    assert!(Deformable::cloth_grid([1.0; 2], [1, 5]).is_err());
    assert!(Deformable::solid_box([1.0; 3], [u32::MAX; 3]).is_err());
}

#[test]
fn random_meshes_are_refused_or_sound() {
    let (mut random, mut sound) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..4000 {
        let vertices: Vec<_> = (0..7).map(|_| [(); 3].map(|()| f64::from(random.u32(..3)))).collect();
        let indices: Vec<_> = (0..random.usize(..20)).map(|_| random.u32(..7)).collect();
        let elements = match round % 4 {
            0 => Elements::Cloth(indices.as_chunks().0.to_vec()),
            1 => Elements::Rope(indices.as_chunks().0.to_vec()),
            2 => Elements::Rods(indices.chunks(4).map(<[u32]>::to_vec).collect()),
            _ => Elements::Solid(indices.as_chunks().0.to_vec()),
        };
        let Ok(mesh) = prepare_deformable(&Deformable::new(vertices, elements)) else { continue };
        sound += 1;
        assert!(mesh.edges.iter().all(|edge| edge.length > 0.99 && edge.cotangent_weight.is_finite()));
        assert!(mesh.hinges.iter().all(|hinge| hinge.angle.is_finite() && hinge.particles[2] != hinge.particles[3]));
        assert!(mesh.frames.iter().all(|frame| (frame.dot(*frame) - 1.0).abs() < 1e-9));
        assert!(mesh.tethers(&[0]).iter().all(|tether| tether.length.is_finite()));
    }
    assert!(sound > 1000, "{sound}");
}

#[test]
fn tethers_are_as_long_as_the_unrolled_cloth() {
    let flat = Deformable::cloth_grid([1.0, 0.7], [21, 15]).unwrap();
    let mut rolled = flat.clone();
    // Each of the twenty strips turns by 0.15 rad and keeps its width.
    let radius = 0.025 / turned(Vec3::Z, 0.075, Vec3::X).y;
    rolled.vertices.iter_mut().for_each(|at| *at = turned(Vec3::Y, 3.0 * at.x, Vec3::new(0.0, at.y, radius)));
    let tethers = prepared(&rolled).tethers(&[0, 20]);
    assert_eq!(tethers.len(), 21 * 15 - 2);
    for tether in tethers {
        let to = |anchor: u32| (flat.vertices[tether.particle as usize] - flat.vertices[anchor as usize]).length();
        assert!(tether.length > to(tether.anchor) - 1e-9, "{tether:?} would pull at rest");
        near(tether.length, to(0).min(to(20)), 0.01 * tether.length);
    }
    let bent = prepared(&Deformable::rope(SQUARE, 0.1)).tethers(&[0]);
    assert_eq!(bent.iter().map(|tether| tether.length).collect::<Vec<_>>(), [1.0, 2.0, 3.0]);
}

fn banner() -> Scene {
    let mut scene = Scene::new();
    let pole = scene.add_body(Body::fixed().named("pole"));
    let cloth = Deformable::cloth(SQUARE, [[0, 1, 2], [0, 2, 3]]).named("flag").at([1.0, 0.0, 0.0]);
    scene.add_deformable(cloth.with_pins([0]).with_pins_on("pole", [3]).with_linear_velocity(Vec3::X)).unwrap();
    scene.add_compliant_distance(None, pole, CompliantDistance::new(1.0, 1e-3).named("stay")).unwrap();
    scene
}

#[test]
fn deformables_follow_their_scene() {
    let (mut scene, turn) = (Scene::new(), Quat::from_axis_angle(Vec3::Z, FRAC_PI_2));
    let arm =
        scene.add_body(Body::link(Joint::slide(Vec3::Z).with_initial_position(2.0)).named("arm").with_rotation(turn));
    scene.attach(&banner(), Pose::new(Vec3::Z, turn), "a/").unwrap();
    scene.attach_to("arm", &banner(), Pose::from_translation(Vec3::X), "b/").unwrap();
    let resolved = Resolved::new(&scene).unwrap();
    let expected = [([0.0, 1.0, 1.0], [None, Some(2)]), ([0.0, 2.0, 2.0], [Some(0), Some(1)])];
    for (it, (corner, bodies)) in resolved.deformables.iter().zip(expected) {
        near((it.prepared.origin + it.prepared.positions[0] - corner.into()).length(), 0.0, 1e-12);
        near((it.prepared.velocities[0] - Vec3::Y).length(), 0.0, 1e-12);
        assert_eq!(it.pin_bodies, bodies);
    }
    let stays: Vec<_> = resolved.distances.iter().map(|it| (it.bodies, it.distance.anchors[0])).collect();
    assert_eq!(stays, [([None, Some(2)], Vec3::Z), ([Some(0), Some(1)], Vec3::X)]);
    assert!(scene.attach(&banner(), Pose::IDENTITY, "a/").is_err());

    scene.remove_body(arm).unwrap();
    assert_eq!((scene.deformable("b/flag").unwrap().pins.len(), scene.compliant_distances().len()), (0, 1));
    scene.deformable_mut("a/flag").unwrap().pins[1].body = Some("mast".to_owned());
    assert!(scene.validate().unwrap_err().to_string().contains("no body named \"mast\""));
    scene.remove_deformable("a/flag").unwrap();
    scene.validate().unwrap();
}

#[test]
fn a_floor_is_clear_of_deformables() {
    let mut scene = Scene::new();
    let hand = scene.add_body(Body::dynamic().named("hand"));
    let rope = |length: f64| Deformable::rope([Vec3::ZERO, -Vec3::Z * length], 0.1);
    scene.add_deformable(rope(1.0)).unwrap();
    scene.add_deformable(rope(3.0).with_pins_on("hand", [0])).unwrap();
    let floor = scene.add_floor().unwrap();
    near(scene.get(floor).unwrap().pose.translation.z, -1.101, 1e-12);
    near(scene.get(hand).unwrap().pose.translation.z, 2.0, 1e-12);
    near(scene.deformables()[1].pose.translation.z, 2.0, 1e-12);
}
