//! Writing state: to a file, to be compared, or into a hash.

use std::convert::Infallible;

use kinetra_math::Fixed;
use minicbor::Encoder;
use minicbor::data::IanaTag;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::Part;
use crate::value::FIXED_EXPONENT;

/// A hash takes in what has been written whenever it is this many bytes, which a cache holds.
const HASH_CHUNK: usize = 8192;

/// What the writing is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Everything, to the bit, and what is shared only once.
    File,
    /// Large shared data is left out, or written in brief. The two zeros are one, and so are all NaNs.
    Comparison,
    /// The same, without names.
    Hash,
}

/// Where state is written to.
pub struct Writer {
    purpose: Purpose,
    with_cache: bool,
    bytes: Vec<u8>,
    hasher: Xxh3,
    /// The index of each shared item, by where it lies in memory, and by what it wrote.
    by_address: FxHashMap<usize, u32>,
    by_content: FxHashMap<Vec<u8>, u32>,
}

type Encoded<'a, 'b> = Result<&'a mut Encoder<&'b mut Vec<u8>>, minicbor::encode::Error<Infallible>>;

impl Writer {
    /// One that has written nothing.
    pub fn new(purpose: Purpose, with_cache: bool) -> Self {
        let (bytes, hasher, by_address, by_content) = Default::default();
        Self { purpose, with_cache, bytes, hasher, by_address, by_content }
    }

    /// Whether it must be possible to read the state back.
    #[inline]
    pub fn is_for_file(&self) -> bool {
        self.purpose == Purpose::File
    }

    /// All that it wrote.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The hash of all that it wrote.
    pub fn into_hash(mut self) -> u64 {
        self.hasher.update(&self.bytes);
        self.hasher.digest()
    }

    #[inline]
    fn encode(&mut self, encode: impl for<'a, 'b> FnOnce(&'a mut Encoder<&'b mut Vec<u8>>) -> Encoded<'a, 'b>) {
        encode(&mut Encoder::new(&mut self.bytes)).expect("a vector takes all bytes");
    }

    /// A hash takes a number's bits as they are, which is faster than encoding it.
    #[inline]
    fn number(&mut self, bits: u64, encode: fn(&mut Self, u64)) {
        match self.purpose {
            Purpose::Hash => self.bytes.extend_from_slice(&bits.to_le_bytes()),
            _ => encode(self, bits),
        }
    }

    /// Writes the absence of a value.
    pub fn null(&mut self) {
        self.encode(|out| out.null());
    }

    #[inline]
    pub(crate) fn bool(&mut self, value: bool) {
        self.number(value.into(), |it, bits| it.encode(|out| out.bool(bits != 0)));
    }

    #[inline]
    pub(crate) fn whole(&mut self, value: u64) {
        self.number(value, |it, bits| it.encode(|out| out.u64(bits)));
    }

    pub(crate) fn signed(&mut self, value: i64) {
        self.encode(|out| out.i64(value));
    }

    #[inline]
    pub(crate) fn single(&mut self, value: f32) {
        let plain = if value.is_nan() { 0x7fc0_0000 } else { (value + 0.0).to_bits() };
        let bits = if self.is_for_file() { value.to_bits() } else { plain };
        self.number(bits.into(), |it, bits| it.encode(|out| out.f32(f32::from_bits(bits as u32))));
    }

    #[inline]
    pub(crate) fn double(&mut self, value: f64) {
        let plain = if value.is_nan() { 0x7ff8 << 48 } else { (value + 0.0).to_bits() };
        let bits = if self.is_for_file() { value.to_bits() } else { plain };
        self.number(bits, |it, bits| it.encode(|out| out.f64(f64::from_bits(bits))));
    }

    #[inline]
    pub(crate) fn fixed(&mut self, value: Fixed) {
        self.number(value.to_bits().cast_unsigned(), |it, bits| {
            it.encode(|out| out.tag(IanaTag::Bigfloat)?.array(2)?.i8(FIXED_EXPONENT)?.i64(bits.cast_signed()));
        });
    }

    /// Writes a text, which may be the name of a variant that holds nothing.
    pub fn text(&mut self, text: &str) {
        self.encode(|out| out.str(text));
    }

    /// Begins a list. That many values must follow.
    #[inline]
    pub fn list(&mut self, length: usize) {
        self.number(length as u64, |it, length| it.encode(|out| out.array(length)));
    }

    /// Writes a list.
    pub fn items<T: Part>(&mut self, items: &[T]) {
        self.list(items.len());
        items.iter().for_each(|item| item.write_to(self));
    }

    /// Begins a variant. One value must follow.
    pub fn variant(&mut self, name: &str) {
        self.encode(|out| out.map(1)?.str(name));
    }

    /// Begins a record.
    pub fn begin(&mut self) {
        if self.purpose != Purpose::Hash {
            self.encode(|out| out.begin_map());
        }
    }

    /// Begins a field. One value must follow.
    #[inline]
    pub fn key(&mut self, name: &str) {
        if self.purpose != Purpose::Hash {
            self.text(name);
        }
    }

    /// Writes a field.
    #[inline]
    pub fn field(&mut self, name: &str, value: &impl Part) {
        self.key(name);
        value.write_to(self);
    }

    /// Writes a field that older files lack, unless it is blank.
    pub fn added_field(&mut self, name: &str, value: &impl Part) {
        if !value.is_blank() {
            self.text(name);
            value.write_to(self);
        }
    }

    /// Begins the record of a record's cached fields, if they are wanted.
    pub fn begin_cache(&mut self) -> bool {
        if self.with_cache {
            self.key("cache");
            self.begin();
        }
        self.with_cache
    }

    /// Ends a record.
    pub fn end(&mut self) {
        if self.purpose != Purpose::Hash {
            self.encode(|out| out.end());
        } else if self.bytes.len() >= HASH_CHUNK {
            self.hasher.update(&self.bytes);
            self.bytes.clear();
        }
    }

    /// Writes a value that many may hold. A file has it once, and its index wherever it is held.
    ///
    /// It lies at `address` for as long as this writer lives, and nothing else that is shared does.
    pub fn shared(&mut self, address: usize, write: &dyn Fn(&mut Self)) {
        if !self.is_for_file() {
            return write(self);
        }
        if !self.by_address.contains_key(&address) {
            let outer = std::mem::take(&mut self.bytes);
            write(self);
            let (content, next) = (std::mem::replace(&mut self.bytes, outer), self.by_content.len() as u32);
            self.by_address.insert(address, *self.by_content.entry(content).or_insert(next));
        }
        self.whole(self.by_address[&address].into());
    }

    /// Writes the list of all that has been shared. An item refers only to those before it.
    pub fn shared_items(&mut self) {
        let mut items: Vec<_> = self.by_content.drain().collect();
        items.sort_unstable_by_key(|item| item.1);
        self.list(items.len());
        items.iter().for_each(|item| self.bytes.extend_from_slice(&item.0));
    }
}
