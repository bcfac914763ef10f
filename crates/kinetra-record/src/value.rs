//! The part of CBOR that files use, parsed.

use kinetra_math::Fixed;
use minicbor::Decoder;
use minicbor::data::{IanaTag, Type};
use minicbor::decode::Error;

use crate::{Fault, Read};

/// No record lies deeper than this, so a file cannot exhaust the stack.
const MOST_DEPTH: usize = 48;
/// The power of two of a fixed-point number's last bit.
pub(crate) const FIXED_EXPONENT: i8 = -32;

/// One item of a file.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each holds what it is named for")]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Whole(u64),
    Negative(i64),
    Single(f32),
    Double(f64),
    Fixed(Fixed),
    Text(&'a str),
    List(Box<[Value<'a>]>),
    Record(Box<[(&'a str, Value<'a>)]>),
}

impl<'a> Value<'a> {
    /// The one item that fills `bytes`. Memory is in proportion to their number, whatever lengths they claim.
    pub fn parse(bytes: &'a [u8]) -> Read<Self> {
        let mut decoder = Decoder::new(bytes);
        let value = Self::next(&mut decoder, 0).map_err(Fault::new)?;
        crate::ensure(decoder.position() == bytes.len(), "something follows the last item").map(|()| value)
    }

    fn next(decoder: &mut Decoder<'a>, depth: usize) -> Result<Self, Error> {
        if depth > MOST_DEPTH {
            return Err(Error::message("items are nested too deeply"));
        }
        Ok(match decoder.datatype()? {
            Type::Null => decoder.null().map(|()| Self::Null)?,
            Type::Bool => Self::Bool(decoder.bool()?),
            Type::U8 | Type::U16 | Type::U32 | Type::U64 => Self::Whole(decoder.u64()?),
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => Self::Negative(decoder.i64()?),
            Type::F32 => Self::Single(decoder.f32()?),
            Type::F64 => Self::Double(decoder.f64()?),
            Type::String => Self::Text(decoder.str()?),
            Type::Tag => {
                let head = (decoder.tag()?, decoder.array()?, decoder.i8()?);
                if head != (IanaTag::Bigfloat.tag(), Some(2), FIXED_EXPONENT) {
                    return Err(Error::message("a tagged item is not a fixed-point number"));
                }
                Self::Fixed(Fixed::from_bits(decoder.i64()?))
            }
            Type::Array | Type::ArrayIndef => {
                let (length, mut items) = (decoder.array()?, Vec::new());
                while has_more(decoder, length, items.len())? {
                    items.push(Self::next(decoder, depth + 1)?);
                }
                Self::List(items.into())
            }
            Type::Map | Type::MapIndef => {
                let (length, mut fields) = (decoder.map()?, Vec::new());
                while has_more(decoder, length, fields.len())? {
                    fields.push((decoder.str()?, Self::next(decoder, depth + 1)?));
                }
                Self::Record(fields.into())
            }
            other => return Err(Error::type_mismatch(other)),
        })
    }

    /// The error for a value that is not `expected`.
    #[cold]
    pub fn is_not(&self, expected: &str) -> Fault {
        Fault::new(format_args!("{self} is not {expected}"))
    }

    /// Its items, if it is a list.
    pub fn list(&self) -> Read<&[Self]> {
        if let Self::List(items) = self { Ok(items) } else { Err(self.is_not("a list")) }
    }

    /// Its items, if it is a list of this length.
    pub fn list_of(&self, length: usize) -> Read<&[Self]> {
        let items = self.list()?;
        if items.len() == length { Ok(items) } else { Err(self.is_not(&format!("a list of {length}"))) }
    }

    /// The name and the content of an enum's variant.
    pub fn variant(&self) -> Read<(&str, &Self)> {
        match self {
            Self::Text(name) => Ok((name, &Value::Null)),
            Self::Record(fields) if fields.len() == 1 => Ok((fields[0].0, &fields[0].1)),
            _ => Err(self.is_not("a name, or a record of one field")),
        }
    }
}

/// Whether a list or a record goes on after `count` items. It steps over the mark that ends one of no stated length.
fn has_more(decoder: &mut Decoder, length: Option<u64>, count: usize) -> Result<bool, Error> {
    if let Some(length) = length {
        return Ok((count as u64) < length);
    }
    let ends = decoder.datatype()? == Type::Break;
    decoder.set_position(decoder.position() + usize::from(ends));
    Ok(!ends)
}

/// Numbers in full, and containers in brief.
impl std::fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Null => formatter.write_str("nothing"),
            Self::Bool(value) => value.fmt(formatter),
            Self::Whole(value) => value.fmt(formatter),
            Self::Negative(value) => value.fmt(formatter),
            Self::Single(value) => write!(formatter, "{value:?}"),
            Self::Double(value) => write!(formatter, "{value:?}"),
            Self::Fixed(value) => write!(formatter, "{value:?}"),
            Self::Text(text) => write!(formatter, "{text:?}"),
            Self::List(items) => write!(formatter, "a list of {}", items.len()),
            Self::Record(fields) if fields.len() == 1 => write!(formatter, "a {}", fields[0].0.escape_debug()),
            Self::Record(_) => formatter.write_str("a record"),
        }
    }
}
