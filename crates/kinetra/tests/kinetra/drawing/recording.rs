use kinetra::draw::{Figure, Recording, RecordingError};
use kinetra::prelude::*;
use serde_json::{Value, json};

use super::player::Player;
use super::{figures, one_of_everything, widened};
use crate::support::{FRAME, assert_near, ball, cube, run, sample, with_floor};

fn film(world: &mut World<f64>, recording: &mut Recording, steps: usize, dt: f64) {
    recording.record(world).unwrap();
    for _ in 0..steps {
        world.step(dt).unwrap();
        recording.record(world).unwrap();
    }
    recording.capture(world).unwrap();
}

fn recorded(world: &mut World<f64>, steps: usize, dt: f64) -> Recording {
    let mut recording = Recording::new(30.0).unwrap();
    film(world, &mut recording, steps, dt);
    recording
}

/// In the world.
fn vertices(figure: &Figure) -> Vec<Vec3<f64>> {
    let parts = figure.parts().iter();
    parts.flat_map(|it| it.mesh().positions().iter().map(|&at| figure.pose() * it.pose() * widened(at))).collect()
}

/// Where a player shows the vertices of a world that has z up.
fn played(player: &Player, name: &str, time: f64) -> Vec<Vec3<f64>> {
    player.vertices(name, time).into_iter().map(|[x, up, z]| Vec3::new(x, -z, up)).collect()
}

#[track_caller]
fn assert_same_points(found: &[Vec3<f64>], expected: &[Vec3<f64>]) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(found, expected)| assert_near((*found - *expected).length(), 0.0, 5e-6));
}

#[test]
fn the_last_frame_of_a_robot_is_its_final_poses() {
    let scene = sample("humanoid.xml");
    let (mut world, robot) = World::<f64>::from_scene(&scene).unwrap();
    let shove = scene.keyframes().unwrap().into_iter().find(|it| it.name == "shove").unwrap();
    world.spawned_mut(robot).unwrap().set_keyframe(&shove).unwrap();
    let player = Player::new(&recorded(&mut world, 101, 0.002).to_glb().unwrap());
    assert_near(player.duration(), 0.202, 1e-7);
    let links: Vec<_> = figures(&world).into_iter().filter(|figure| figure.name() != "world").collect();
    assert!(links.len() > 10);
    for link in links {
        assert_eq!(link.pose(), world.spawned(robot).unwrap().link(link.name()).unwrap().pose());
        assert_same_points(&played(&player, link.name(), player.duration()), &vertices(&link));
    }
}

#[test]
fn the_last_frame_has_wheels_and_deformables_where_they_end() {
    let mut world = one_of_everything();
    let player = Player::new(&recorded(&mut world, 21, FRAME).to_glb().unwrap());
    let wheels = ["vehicle 0 wheel 0", "vehicle 0 wheel 1", "vehicle 0 wheel 2", "vehicle 0 wheel 3"];
    let names = [&["crate", "body 2", "body 3"][..], &wheels, &["cloth", "rope", "block"]].concat();
    for (name, figure) in names.into_iter().zip(&figures(&world)[1..]) {
        assert_same_points(&played(&player, name, player.duration()), &vertices(figure));
    }
    let cloth = played(&player, "cloth", player.duration());
    for vertex in world.deformables().next().unwrap().vertices() {
        assert!(cloth.iter().any(|point| (*point - vertex).length() < 5e-6));
    }
}

#[test]
fn things_come_rest_and_go_at_their_frames_in_a_player_and_in_a_replay() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    let name = "\"checksum\":\"</script>\n\\ é";
    let first = world.add_body(&cube(1.0, 1.0).named(name).at([0.0, 0.0, 0.6])).unwrap();
    let sheet = Deformable::cloth_grid([1.0, 1.0], [3, 3]).unwrap().named("sheet").at([3.0, 0.0, 0.05]);
    let sheet = world.add_deformable(&sheet).unwrap();
    let (mut recording, mut expected) = (Recording::new(10.0).unwrap(), Vec::new());
    for frame in 0..24 {
        match frame {
            3 => _ = world.add_body(&ball(0.2, 1.0).named("late").at([0.0, 3.0, 1.0])).unwrap(),
            18 => {
                assert!(world.body(first).unwrap().is_asleep() && world.deformable(sheet).unwrap().is_asleep());
                world.body_mut(first).unwrap().set_linear_velocity([0.0, 0.0, 3.0]).unwrap();
                world.deformable_mut(sheet).unwrap().set_velocities(&[Vec3::Z * 2.0; 9]).unwrap();
            }
            21 => world.remove_body(first).unwrap(),
            _ => {}
        }
        recording.capture(&world).unwrap();
        expected.push(figures(&world));
        run(&mut world, 0.1, FRAME);
    }
    let file = recording.to_glb().unwrap();
    let (player, replay) = (Player::new(&file), Recording::from_glb(&file).unwrap());
    assert_eq!((replay.times().len(), replay.up(), replay.frame(24).is_none()), (24, Vec3::Z, true));
    for (frame, expected) in expected.iter().enumerate() {
        assert_near(replay.times()[frame], frame as f64 / 10.0, 1e-6);
        for name in [name, "sheet", "late"] {
            let of = |figures: &[Figure]| figures.iter().filter(|it| it.name() == name).flat_map(vertices).collect();
            let [expected, read, kept]: [Vec<_>; 3] =
                [of(expected), of(&replay.frame(frame).unwrap()), of(&recording.frame(frame).unwrap())];
            assert_same_points(&played(&player, name, replay.times()[frame]), &expected);
            assert_same_points(&read, &expected);
            assert_same_points(&kept, &expected);
        }
    }
}

#[test]
fn a_replay_has_each_owner_colour_and_normal() {
    let mut world = one_of_everything();
    let folder = tempfile::tempdir().unwrap();
    recorded(&mut world, 4, FRAME).write_file(folder.path().join("all.glb")).unwrap();
    let (replay, expected) = (Recording::read_file(folder.path().join("all.glb")).unwrap(), figures(&world));
    let found = replay.frame(2).unwrap();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        assert_eq!((found.owner(), found.name()), (expected.owner(), expected.name()));
        assert_same_points(&vertices(found), &vertices(expected));
        for (a, b) in found.parts().iter().zip(expected.parts()) {
            assert_eq!((a.name(), a.is_plane(), a.is_double_sided()), (b.name(), b.is_plane(), b.is_double_sided()));
            (0..4).for_each(|channel| assert_near(a.color()[channel].into(), b.color()[channel].into(), 1e-6));
            let [a, b] = [a, b].map(|part| part.mesh().normals().iter().copied().map(widened).collect::<Vec<_>>());
            assert_same_points(&a, &b);
        }
    }
    // sRGB's 0.8 is 0.6038 of the light.
    let materials = &Player::new(&replay.to_glb().unwrap()).document["materials"];
    assert_near(materials[2]["pbrMetallicRoughness"]["baseColorFactor"][0].as_f64().unwrap(), 0.6038, 1e-4);
    assert_eq!(materials[2]["alphaMode"], "BLEND");
}

#[test]
fn a_world_with_y_up_is_not_turned() {
    let mut world = World::<f64>::with_settings(Settings::default().with_gravity([0.1, -9.8, 0.0])).unwrap();
    world.add_body(&cube(1.0, 1.0).named("crate").at([1.0, 2.0, 3.0])).unwrap();
    let player = Player::new(&recorded(&mut world, 0, FRAME).to_glb().unwrap());
    let points: Vec<_> = player.vertices("crate", 0.0).into_iter().map(Vec3::from).collect();
    assert_same_points(&points, &vertices(&figures(&world)[0]));
}

#[test]
fn frames_keep_their_rate_and_go_on_after_a_reset() {
    let (mut world, mut recording) = (World::<f64>::new(), Recording::new(30.0).unwrap());
    world.set_time(100.0).unwrap();
    film(&mut world, &mut recording, 1000, 0.002);
    assert_eq!(recording.times().len(), 61);
    recording.times().iter().zip(0..).for_each(|(time, frame)| assert_near(*time, f64::from(frame) / 30.0, 0.002));
    world.set_time(0.0).unwrap();
    recording.record(&world).unwrap();
    assert_near(recording.times()[61], 61.0 / 30.0, 1e-9);

    let body = world.add_body(&ball(1.0, 1.0)).unwrap();
    recording.capture(&world).unwrap();
    assert_eq!((recording.times().len(), recording.frame(61).unwrap().len()), (62, 1));
    world.remove_body(body).unwrap();
    recording.capture(&world).unwrap();
    assert!(Recording::from_glb(&recording.to_glb().unwrap()).unwrap().frame(61).unwrap().is_empty());
    for rate in [f64::MIN_POSITIVE, 1.0, f64::MAX] {
        assert!(Recording::from_glb(&Recording::new(rate).unwrap().to_glb().unwrap()).unwrap().times().is_empty());
    }
    assert!([0.0, -1.0, f64::NAN, f64::INFINITY].iter().all(|&rate| Recording::new(rate).is_err()));
}

/// A file with another document, and the checksum that goes with that.
fn with_document(file: &[u8], document: &Value) -> Vec<u8> {
    let (text, numbers) =
        (document.to_string(), &file[20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize..]);
    let lengths = [20 + text.len() + numbers.len(), text.len()].map(|length| (length as u32).to_le_bytes());
    let mut file = [&file[..8], &lengths[0], &lengths[1], b"JSON", text.as_bytes(), numbers].concat();
    if let Some(start) = text.find("\"checksum\":\"").map(|place| 20 + place + 12) {
        let hash = xxhash_rust::xxh3::xxh3_64(&[&file[..start], &file[start + 16..]].concat());
        file[start..start + 16].copy_from_slice(format!("{hash:016x}").as_bytes());
    }
    file
}

fn leaves(value: &Value, pointer: &str, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(i, it)| leaves(it, &format!("{pointer}/{i}"), found))
        }
        Value::Object(fields) => fields.iter().for_each(|(key, it)| leaves(it, &format!("{pointer}/{key}"), found)),
        _ => found.push(pointer.to_owned()),
    }
}

#[test]
fn a_damaged_or_foreign_file_is_an_error_and_never_a_panic() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    world.add_body(&Body::dynamic().with_collider(Collider::cuboid([0.1; 3]).unwrap().at(Vec3::Z))).unwrap();
    world.add_deformable(&Deformable::cloth_grid([1.0, 1.0], [2, 2]).unwrap().at([0.0, 0.0, 2.0])).unwrap();
    let file = recorded(&mut world, 4, FRAME).to_glb().unwrap();
    let refusal = |file: &[u8]| Recording::from_glb(file).unwrap_err();
    assert!(matches!(refusal(b"<mujoco/>"), RecordingError::NotGlb));
    assert!(refusal(&file[..file.len() - 1]).to_string().contains("cut short"));
    assert!(matches!(
        refusal(&with_document(&file, &json!({ "asset": { "version": "2.0" } }))),
        RecordingError::Foreign
    ));
    for place in (0..file.len()).step_by(29) {
        let mut altered = file.clone();
        altered[place] ^= 1;
        refusal(&altered);
        refusal(&file[..place]);
    }

    let (mut document, mut pointers, mut refused) = (Player::new(&file).document, Vec::new(), 0);
    assert!(Recording::from_glb(&with_document(&file, &document)).is_ok());
    leaves(&document, "", &mut pointers);
    for (pointer, value) in pointers.iter().flat_map(|it| [json!(0), json!(1), json!(u64::MAX)].map(|to| (it, to))) {
        let old = std::mem::replace(document.pointer_mut(pointer).unwrap(), value);
        match Recording::from_glb(&with_document(&file, &document)) {
            Ok(read) => assert!((0..read.times().len()).all(|it| read.frame(it).is_some()) && read.to_glb().is_ok()),
            Err(_) => refused += 1,
        }
        *document.pointer_mut(pointer).unwrap() = old;
    }
    assert!(refused > 200, "{refused}");
    document["asset"]["extras"]["kinetra_recording"] = 2.into();
    assert!(matches!(refusal(&with_document(&file, &document)), RecordingError::Newer));
}
