//! Scenes and shapes as bytes, in the form that they have within a saved world.

use kinetra_record::{Fault, Purpose, Reader, Record, Value, Writer};

use crate::error::{Outcome, invalid};

pub fn to_bytes(record: &impl Record) -> Vec<u8> {
    let mut out = Writer::new(Purpose::File, false);
    out.list(2);
    record.write_to(&mut out);
    out.shared_items();
    out.into_bytes()
}

pub fn from_bytes<T: Record>(bytes: &[u8]) -> Outcome<T> {
    let read = || {
        let whole = Value::parse(bytes)?;
        let parts = whole.list_of(2)?;
        T::read_from(&parts[0], &mut Reader::new(parts[1].list()?, false, bytes.len()))
    };
    read().map_err(|fault: Fault| {
        invalid(format_args!("the pickle is damaged, or of a later version: {} {}", fault.place(), fault.problem()))
    })
}
