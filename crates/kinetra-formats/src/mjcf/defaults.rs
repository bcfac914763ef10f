//! Default classes. They hold elements rather than values, so they serve any attribute of any element.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::actuator;
use super::compiler::{Compiler, TRISTATE};
use crate::error::Loaded;
use crate::limits::at_most;
use crate::xml::{Attribute, Element, Names};

/// The elements that have defaults, other than actuators.
const KINDS: [&str; 11] =
    ["mesh", "material", "joint", "geom", "site", "camera", "light", "pair", "equality", "tendon", "flex"];

/// These bound the work of reading an element's defaults, which is done again for each that inherits them.
const MOST_LAYERS: usize = 100;
const MOST_BYTES: usize = 4096;

#[derive(Clone, Copy)]
pub struct Class(usize);

impl Class {
    pub const MAIN: Self = Self(0);
}

pub struct Defaults<'a> {
    /// For each class and kind, the elements that it inherits and then its own.
    classes: Vec<BTreeMap<&'a str, Rc<Vec<Element<'a>>>>>,
    names: Names<'a, Class>,
}

impl<'a> Defaults<'a> {
    pub fn read(root: Element<'a>) -> Loaded<Self> {
        let mut defaults = Self { classes: vec![BTreeMap::new()], names: Names::new("default class") };
        defaults.names.insert(root, "main", Class::MAIN)?;
        let mut pending: Vec<_> = root.all("default").rev().map(|element| (element, None)).collect();
        while let Some((element, parent)) = pending.pop() {
            let class = defaults.add_class(element, parent)?;
            pending.extend(element.all("default").rev().map(|child| (child, Some(class))));
        }
        Ok(defaults)
    }

    fn add_class(&mut self, element: Element<'a>, parent: Option<Class>) -> Loaded<Class> {
        let mut class = parent.map_or(Class::MAIN, |_| Class(self.classes.len()));
        if parent.is_none() && element.model() != 0 {
            class = self.outermost_of_attached(element)?;
        } else if let Some(parent) = parent {
            self.names.insert(element, element.required("class")?.text(), class)?;
            self.classes.push(self.classes[parent.0].clone());
        } else if let Some(name) = element.get("class").filter(|name| name.text() != "main") {
            self.names.insert(element, name.text(), class)?;
        }
        for child in element.children() {
            let kind = match child.tag() {
                tag if actuator::TAGS.contains(&tag) => "actuator",
                tag if KINDS.contains(&tag) => tag,
                _ => continue,
            };
            // Until something inherits from it, it changes nothing.
            child.ignore();
            let size = child.descendants().map(Element::size).sum();
            at_most(MOST_BYTES, "bytes in one default", size).map_err(|problem| child.error(problem))?;
            let layers = Rc::make_mut(self.classes[class.0].entry(kind).or_default());
            layers.push(child);
            child.require(layers.len() <= MOST_LAYERS, "it inherits from over 100 defaults; nest the classes less")?;
        }
        Ok(class)
    }

    /// An attached model's classes inherit nothing from the model that attaches it.
    fn outermost_of_attached(&mut self, element: Element<'a>) -> Loaded<Class> {
        let name = element.required("class")?.text();
        if let Some(&class) = self.names.get(name) {
            return Ok(class);
        }
        let class = Class(self.classes.len());
        self.classes.push(BTreeMap::new());
        self.names.insert(element, name, class).map(|()| class)
    }

    /// The class that an attribute names, if there is one.
    pub fn class_or(&self, name: Option<Attribute>, inherited: Class) -> Loaded<Class> {
        name.map_or(Ok(inherited), |name| self.names.find(name).copied())
    }

    /// An element with the defaults of this kind from its own class, or else from the inherited one.
    pub fn style(&self, element: Element<'a>, kind: &str, inherited: Class) -> Loaded<Styled<'a>> {
        let class = self.class_or(element.get("class"), inherited)?;
        let inherited = self.classes[class.0].get(kind).into_iter().flat_map(|layers| layers.iter().copied());
        Ok(Styled { element, layers: inherited.chain([element]).map(Element::mark_relevant).collect() })
    }
}

/// An element with its defaults.
pub struct Styled<'a> {
    pub element: Element<'a>,
    /// The outermost default first, and the element itself last.
    pub layers: Vec<Element<'a>>,
}

impl<'a> Styled<'a> {
    /// An element that takes no defaults.
    pub fn plain(element: Element<'a>) -> Self {
        Self { element, layers: vec![element.mark_read()] }
    }

    /// The attribute from the innermost layer that has it. It is marked as read in all.
    pub fn get(&self, name: &str) -> Option<Attribute<'a>> {
        self.layers.iter().filter_map(|layer| layer.get(name)).fold(None, |_, inner| Some(inner))
    }

    pub fn number(&self, name: &str, default: f64) -> Loaded<f64> {
        self.get(name).map_or(Ok(default), Attribute::number)
    }

    pub fn integer(&self, name: &str, default: i32) -> Loaded<i32> {
        self.get(name).map_or(Ok(default), Attribute::integer)
    }

    pub fn boolean(&self, name: &str, default: bool) -> Loaded<bool> {
        self.get(name).map_or(Ok(default), Attribute::boolean)
    }

    pub fn keyword<T: Copy>(&self, name: &str, choices: &[(&str, T)], default: T) -> Loaded<T> {
        self.get(name).map_or(Ok(default), |attribute| attribute.keyword(choices))
    }

    /// Exactly `N` numbers.
    pub fn array<const N: usize>(&self, name: &str, default: [f64; N]) -> Loaded<[f64; N]> {
        self.get(name).map_or(Ok(default), Attribute::array)
    }

    /// Up to `N` numbers. Each layer replaces only as many as it gives.
    pub fn overlay<const N: usize>(&self, name: &str, mut values: [f64; N]) -> Loaded<[f64; N]> {
        self.layers.iter().filter_map(|layer| layer.get(name)).try_for_each(|it| it.overwrite(&mut values))?;
        Ok(values)
    }

    /// A range, if the switch that goes with it is on, or is `auto` and the range is given.
    pub fn limits(&self, switch: &str, name: &str, compiler: &Compiler) -> Loaded<Option<[f64; 2]>> {
        let range @ [lowest, highest] = self.array(name, [0.0; 2])?;
        let broken = |message: String| Err(self.element.broken_rule(message));
        match self.keyword(switch, &TRISTATE, None)? {
            Some(false) => Ok(None),
            None if range == [0.0; 2] => Ok(None),
            None if !compiler.of(self.element).auto_limits => {
                broken(format!("it has `{name}`, and `autolimits` is off; set `{switch}`"))
            }
            _ if lowest < highest => Ok(Some(range)),
            Some(true) => {
                broken(format!("`{switch}` is true and `{name}` is empty; give the lower end, then a higher"))
            }
            None => {
                self.element.doubt_by_name(format_args!("its `{name}` is empty, so it is left unlimited"));
                Ok(None)
            }
        }
    }

    /// Declares that these attributes have no bearing on the physics of this element.
    pub fn ignore(&self, names: &[&str]) {
        self.layers.iter().for_each(|layer| layer.ignore_parts(names));
    }

    /// Warns of each of these attributes that holds anything but zeros, `false` or `none`.
    ///
    /// It is not enough to leave them unread: another element of the class may have reason to ignore them.
    pub fn warn_unless_off(&self, names: &[&str]) {
        for name in names {
            if let Some(set) = self.get(name).filter(|it| !it.is_zero() && !["false", "none"].contains(&it.text())) {
                set.element.warn_not_applied(name);
            }
        }
    }

    /// Warns if a polynomial has more than its linear term, and returns that.
    pub fn linear_term(&self, name: &str) -> Loaded<f64> {
        let [linear, higher @ ..] = self.overlay(name, [0.0; 3])?;
        if higher != [0.0; 2] {
            self.element.warn(format!("only the first number of <{} {name}> is applied", self.element.tag()));
        }
        Ok(linear)
    }
}
