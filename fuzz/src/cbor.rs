//! Changes to the content of a saved world.

use std::ops::Range;

use fastrand::Rng;
use minicbor::data::Type;
use minicbor::{Decoder, Encoder};

const FLOATS: [f64; 10] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -1.0, 1e-310, 1e300, -1e300, 1e12, 3.5];

struct Item<'a> {
    /// The name of the innermost field that holds it.
    field: &'a str,
    kind: Type,
    bytes: Range<usize>,
}

fn list<'a>(decoder: &mut Decoder<'a>, field: &'a str, depth: u32, items: &mut Vec<Item<'a>>) -> Option<()> {
    let (kind, start, depth) = (decoder.datatype().ok()?, decoder.position(), depth.checked_sub(1)?);
    match kind {
        Type::Array => (0..decoder.array().ok()??).try_for_each(|_| list(decoder, field, depth, items))?,
        Type::Map | Type::MapIndef => {
            for _ in 0..decoder.map().ok()?.unwrap_or(u64::MAX) {
                let Ok(name) = decoder.str() else { break };
                list(decoder, name, depth, items)?;
            }
        }
        _ => decoder.skip().ok()?,
    }
    items.push(Item { field, kind, bytes: start..decoder.position() });
    Some(())
}

/// Gives one item another value of its type. A short list is as likely to be changed as a long one.
pub fn change(content: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut items = Vec::new();
    list(&mut Decoder::new(content), "", 64, &mut items)?;
    let salt = random.u64(..);
    let field =
        items.iter().map(|it| it.field).min_by_key(|it| xxhash_rust::xxh3::xxh3_64_with_seed(it.as_bytes(), salt))?;
    items.retain(|it| it.field == field);
    let (item, sibling) = (random.choice(&items)?, random.choice(&items)?);
    let wholes = [random.u32(..4), random.u32(..70), random.u32(..300), 1 << 20, 1 << 31, u32::MAX];
    let (mut new, mut old) = (Encoder::new(Vec::new()), Decoder::new(&content[item.bytes.clone()]));
    match (item.kind, random.u8(..8)) {
        (_, 0) => drop(new.null()),
        (Type::F64, 2..) => drop(new.f64(random.choice(FLOATS)?)),
        (Type::U8 | Type::U16 | Type::U32, 2..) => drop(new.u32(random.choice(wholes)?)),
        (Type::Bool, _) => drop(new.bool(!old.bool().ok()?)),
        (Type::Array, 2) => drop(new.array(0)),
        // Its first item is left out, or comes twice.
        (Type::Array, choice @ 3..6) => {
            let (length, first) = (old.array().ok()??.checked_sub(1)?, old.position());
            let rest = old.skip().ok().map(|()| old.position())?;
            let copies = if choice == 3 { 2 } else { 0 };
            new.array(length + copies as u64).ok()?;
            new.writer_mut().extend([&old.input()[first..rest].repeat(copies), &old.input()[rest..]].concat());
        }
        _ => new.writer_mut().extend(&content[sibling.bytes.clone()]),
    }
    Some([&content[..item.bytes.start], new.writer(), &content[item.bytes.end..]].concat())
}
