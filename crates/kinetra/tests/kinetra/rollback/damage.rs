//! Saved worlds that are damaged, or that lie.

use std::ops::Range;

use fastrand::Rng;
use kinetra::SavedWorldError;
use minicbor::data::Type;

use super::random_edits::{act, rounds};
use super::*;

fn refusal(bytes: &[u8]) -> SavedWorldError {
    World::<f64>::from_bytes(bytes).unwrap_err()
}

fn small_world() -> Vec<u8> {
    let (mut world, _) = with_floor::<f64>(awake());
    tower(&mut world, 0.0, 1);
    tick(&mut world);
    world.to_bytes()
}

#[test]
fn any_cut_and_any_changed_byte_is_refused() {
    let bytes = small_world();
    for at in 0..bytes.len() {
        assert!(matches!(refusal(&bytes[..at]), SavedWorldError::Truncated { .. }));
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        match refusal(&changed) {
            SavedWorldError::Foreign => assert!(at < 12),
            SavedWorldError::Truncated { .. } => assert!((16..24).contains(&at)),
            error => assert!(matches!(error, SavedWorldError::Altered), "{at}: {error}"),
        }
    }
    assert!(matches!(refusal(&[&bytes[..], b"\n"].concat()), SavedWorldError::Altered));
    assert!(matches!(refusal(b"<mujoco/>"), SavedWorldError::Foreign));
}

#[test]
fn what_a_later_version_wrote_is_refused_by_name() {
    let bytes = small_world();
    let mut later = bytes.clone();
    later[12] = 2;
    let cases = [
        (reframed(&later, content(&bytes)), "format version 2"),
        (rewritten(&bytes, b"\x69can_sleep", b"\x65aroma\x07\x69can_sleep"), "`aroma` in bodies.items[0]"),
        (rewritten(&bytes, b"\x66Cuboid", b"\x65Torus"), "`Torus` in colliders.items[1].shape"),
    ];
    for (bytes, novelty) in cases {
        let expected =
            format!("the saved world is from a later version of kinetra: it has {novelty}; upgrade to read it");
        assert_eq!(refusal(&bytes).to_string(), expected);
    }
}

#[test]
fn a_lie_is_placed_and_costs_little_memory() {
    let bytes = small_world();
    let cases: [(&[u8], &[u8], &str); 5] = [
        (b"first_collider\x01", b"first_collider\x00", "bodies.items[1]: its list of colliders holds another's"),
        (b"members\x81\x01", b"members\x81\x1a\xff\xff\xff\xf0", "awake: the order is not of the members"),
        (b"order\x81\x01", b"order\x81\x1a\xff\xff\xff\xf0", "awake: an index is out of range"),
        (b"items\x82", b"items\x9b\x00\x00\x00\xff\xff\xff\xff\xff", "not valid"),
        (b"\x67Dynamic", b"\x64Link", "bodies.items[1]: a link is in no articulation"),
    ];
    for (old, new, expected) in cases {
        let (lie, mut message) = (rewritten(&bytes, old, new), String::new());
        let used = allocation_counter::measure(|| message = refusal(&lie).to_string()).bytes_max;
        assert!(message.contains(expected) && used < 200_000, "{message}, in {used} bytes");
    }
    assert!(refusal(&reframed(&bytes, &[0x81; 100_000])).to_string().contains("nested too deeply"));
}

/// Every item of some content: its type, its bytes, and the names of the fields that lead to it.
fn list_items(decoder: &mut minicbor::Decoder, way: &str, items: &mut Vec<(String, Type, Range<usize>)>) {
    let (kind, start) = (decoder.datatype().unwrap(), decoder.position());
    match kind {
        Type::Array => (0..decoder.array().unwrap().unwrap()).for_each(|_| list_items(decoder, way, items)),
        Type::Map | Type::MapIndef => {
            let length = decoder.map().unwrap();
            for _ in 0..length.unwrap_or(u64::MAX) {
                let Ok(name) = decoder.str() else { break };
                list_items(decoder, &format!("{way}.{name}"), items);
            }
        }
        _ => decoder.skip().unwrap(),
    }
    items.push((way.into(), kind, start..decoder.position()));
}

/// Each kind of field is as likely as any other to get a value of its own type that it should not have.
fn survives_lies(world: &World<f64>, seed: u64, count: usize) -> usize {
    let (random, spare) = (&mut Rng::with_seed(seed), sample("arm.urdf"));
    let bytes = if seed % 4 == 3 { world.to_compact_bytes() } else { world.to_bytes() };
    let (content, mut items) = (content(&bytes), Vec::new());
    list_items(&mut minicbor::Decoder::new(content), "", &mut items);
    items.sort_by(|a, b| a.0.cmp(&b.0));
    let fields: Vec<_> = items.chunk_by(|a, b| a.0 == b.0).collect();
    let (mut accepted, mut fatal) = (0, Vec::new());
    for _ in 0..count {
        let field = *random.choice(&fields).unwrap();
        let [(way, kind, place), (_, _, sibling)] = [(); 2].map(|()| random.choice(field).unwrap());
        let mut lie = minicbor::Encoder::new(Vec::new());
        let floats = [f64::NAN, f64::INFINITY, -f64::INFINITY, 0.0, -1.0, 1e-310, 1e300, -1e300, 1e12, 3.5];
        let wholes = [random.u32(..4), random.u32(..70), random.u32(..300), 1 << 20, 1 << 31, u32::MAX];
        match kind {
            Type::F64 => lie.f64(random.choice(floats).unwrap()).map(drop).unwrap(),
            Type::U8 | Type::U16 | Type::U32 => lie.u32(random.choice(wholes).unwrap()).map(drop).unwrap(),
            Type::Bool => lie.bool(content[place.start] == 0xf4).map(drop).unwrap(),
            Type::Array if random.bool() => lie.array(0).map(drop).unwrap(),
            _ => lie.writer_mut().extend(&content[sibling.clone()]),
        }
        let lie = lie.into_writer();
        let bytes = reframed(&bytes, &[&content[..place.start], &lie, &content[place.end..]].concat());
        let mut actions = random.fork();
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let Ok(mut world) = World::<f64>::from_bytes(&bytes) else { return 0 };
            observations(&world);
            tick(&mut world);
            (0..4).for_each(|_| _ = act(&mut world, actions.u64(..), &spare));
            1
        }));
        accepted += outcome.inspect_err(|_| fatal.push(format!("{way} as {lie:x?}"))).unwrap_or(0);
    }
    assert!(fatal.is_empty(), "seed {seed}: {fatal:#?}");
    accepted
}

#[test]
fn no_lie_makes_reading_or_stepping_panic() {
    let scenes = ["contraption.xml", "sensors.xml", "forces/actuators.xml", "forces/fluid.xml", "forces/tendons.xml"];
    for seed in rounds() {
        let solver = if seed % 3 == 2 { Solver::Newton } else { Solver::Impulse };
        let mut world = playground::<f64>(Settings::default().with_solver(solver), &[scenes[seed as usize % 5]]);
        world.spawn(&soft_scene()).unwrap();
        (0..30).for_each(|_| tick(&mut world));
        let accepted = survives_lies(&world, seed, 150);
        assert!((10..140).contains(&accepted), "{accepted} lies could be true");
    }
}
