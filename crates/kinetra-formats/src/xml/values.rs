//! Numbers and keywords in attributes.

use std::str::FromStr;

use super::{Element, StoredAttribute};
use crate::error::Loaded;
use crate::error::has_xacro_expression;
use crate::{LoadError, LoadProblem};

/// Also takes a typeset minus sign, and a whole number that is written as `3.0` or `1e3`.
fn parse<T: FromStr>(word: &str) -> Option<T> {
    word.parse().ok().or_else(|| word.replace('\u{2212}', "-").parse::<f64>().ok()?.to_string().parse().ok())
}

/// An attribute of an [`Element`].
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub element: Element<'a>,
    pub(super) stored: &'a StoredAttribute,
}

impl<'a> Attribute<'a> {
    pub fn text(self) -> &'a str {
        &self.stored.value
    }

    pub fn mark_read(self) {
        self.stored.read.set(true);
    }

    /// The error that says what to give instead.
    pub fn invalid(self, expected: &str) -> LoadError {
        let mut value: String = self.text().chars().take(60).collect();
        if value.len() < self.text().len() {
            value.push('…');
        }
        let expected = match self.text() {
            text if has_xacro_expression(text) => format!("{expected}: run xacro on the file first"),
            _ => expected.to_owned(),
        };
        let attribute = self.stored.name.as_str().into();
        self.element.error(LoadProblem::InvalidValue { attribute, value: value.into(), expected: expected.into() })
    }

    /// Any number of words of one type.
    pub fn list<T: FromStr>(self, expected: &str) -> Loaded<Vec<T>> {
        self.text().split_whitespace().map(|word| parse(word).ok_or_else(|| self.invalid(expected))).collect()
    }

    /// Any number of finite numbers.
    pub fn numbers(self) -> Loaded<Vec<f64>> {
        let expected = "finite numbers with decimal points, separated by spaces";
        let numbers: Vec<f64> = self.list(expected)?;
        if numbers.iter().all(|number| number.is_finite()) { Ok(numbers) } else { Err(self.invalid(expected)) }
    }

    pub fn array<const N: usize>(self) -> Loaded<[f64; N]> {
        self.numbers()?.try_into().map_err(|_| self.invalid(&format!("{N} numbers")))
    }

    pub fn number(self) -> Loaded<f64> {
        let number = parse(self.text().trim()).filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.invalid("one finite number, with a decimal point"))
    }

    /// Replaces as many of `values` as it has numbers.
    pub fn overwrite(self, values: &mut [f64]) -> Loaded {
        let (given, most) = (self.numbers()?, values.len());
        let too_many = || self.invalid(&format!("at most {most} numbers"));
        values.get_mut(..given.len()).ok_or_else(too_many)?.copy_from_slice(&given);
        Ok(())
    }

    /// Whether it holds nothing but zeros.
    pub fn is_zero(self) -> bool {
        self.text().split_whitespace().all(|word| parse(word) == Some(0.0))
    }

    pub fn integer(self) -> Loaded<i32> {
        parse(self.text().trim()).ok_or_else(|| self.invalid("a whole number"))
    }

    pub fn boolean(self) -> Loaded<bool> {
        self.keyword(&[("false", false), ("true", true)])
    }

    pub fn not_negative(self) -> Loaded<f64> {
        let number = self.number()?;
        if number >= 0.0 { Ok(number) } else { Err(self.invalid("a number that is not negative")) }
    }

    /// What the keyword stands for.
    pub fn keyword<T: Copy>(self, choices: &[(&str, T)]) -> Loaded<T> {
        let find = |text: &str| choices.iter().find(|(word, _)| *word == text).map(|&(_, value)| value);
        let chosen = find(self.text().trim()).or_else(|| find(&parse::<i32>(self.text().trim())?.to_string()));
        let words = || choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
        chosen.ok_or_else(|| self.invalid(&format!("one of: {}", words())))
    }
}

impl Element<'_> {
    pub fn number_or(self, name: &str, default: f64) -> Loaded<f64> {
        self.get(name).map_or(Ok(default), Attribute::number)
    }

    pub fn array_or<const N: usize>(self, name: &str, default: [f64; N]) -> Loaded<[f64; N]> {
        self.get(name).map_or(Ok(default), Attribute::array)
    }
}
