//! Finding where two states first differ.

use crate::{Step, Value};

/// Where two values differ, and what each has there.
#[derive(Debug)]
#[expect(missing_docs, reason = "the summary names both")]
pub struct Mismatch {
    pub path: Vec<Step>,
    pub values: [String; 2],
}

/// The first difference, in the order of writing.
pub fn compare(first: &Value, second: &Value) -> Option<Mismatch> {
    let under = |step: Step, mut mismatch: Mismatch| {
        mismatch.path.insert(0, step);
        mismatch
    };
    let same = match (first, second) {
        (Value::List(a), Value::List(b)) => {
            let within = |index| {
                let [a, b] = [a, b].map(|items| items.get(index).unwrap_or(&Value::Null));
                compare(a, b).map(|mismatch| under(Step::Item(index), mismatch))
            };
            if let Some(mismatch) = (0..a.len().max(b.len())).find_map(within) {
                return Some(mismatch);
            }
            a.len() == b.len()
        }
        (Value::Record(a), Value::Record(b)) => {
            let within = |&(name, _): &(&str, Value)| {
                let [a, b] =
                    [a, b].map(|fields| fields.iter().find(|it| it.0 == name).map_or(&Value::Null, |it| &it.1));
                compare(a, b).map(|mismatch| under(Step::Field(name.into()), mismatch))
            };
            let same_names = a.iter().map(|field| field.0).eq(b.iter().map(|field| field.0));
            return a.iter().chain(if same_names { &[] } else { &b[..] }).find_map(within);
        }
        (Value::Null, Value::Null) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Whole(a), Value::Whole(b)) => a == b,
        (Value::Negative(a), Value::Negative(b)) => a == b,
        (Value::Single(a), Value::Single(b)) => a.to_bits() == b.to_bits(),
        (Value::Double(a), Value::Double(b)) => a.to_bits() == b.to_bits(),
        (Value::Fixed(a), Value::Fixed(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => a == b,
        _ => false,
    };
    (!same).then(|| Mismatch { path: Vec::new(), values: [first.to_string(), second.to_string()] })
}
