//! Reading a JSON list of states.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kinetra::Keyframe;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::output::{self, counted};
use crate::text_file;

/// Each state gets a world or a mass matrix of its own, however few bytes it has in the file.
const MOST_STATES: usize = 100_000;

/// One state. What it leaves out takes the model's initial value.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"a state, such as {"qpos": [0.1, 0.2]}"#)]
pub struct GivenState {
    pub qpos: Option<Vec<f64>>,
    pub qvel: Option<Vec<f64>>,
    pub act: Option<Vec<f64>>,
    pub ctrl: Option<Vec<f64>>,
    pub qacc: Option<Vec<f64>>,
    pub tau: Option<Vec<f64>>,
}

impl GivenState {
    /// Each array's key and values, with the length that a model which starts at `initial` needs.
    fn arrays(&self, initial: &Keyframe) -> [(&'static str, Option<&[f64]>, usize); 6] {
        let dofs = initial.qvel.len();
        [
            ("qpos", self.qpos.as_deref(), initial.qpos.len()),
            ("qvel", self.qvel.as_deref(), dofs),
            ("act", self.act.as_deref(), initial.act.len()),
            ("ctrl", self.ctrl.as_deref(), initial.ctrl.len()),
            ("qacc", self.qacc.as_deref(), dofs),
            ("tau", self.tau.as_deref(), dofs),
        ]
    }
}

/// Reads the states at `path`, or gives one initial state. Checks the lengths of the keys in `used`, and warns of
/// values under any other.
pub fn read(path: Option<&Path>, initial: &Keyframe, used: &[&str]) -> Result<Vec<GivenState>> {
    let Some(path) = path else { return Ok(vec![GivenState::default()]) };
    let states = parse(&text_file::read(path, "JSON")?).with_context(|| path.display().to_string())?;

    let mut unused = Vec::new();
    for (index, state) in states.iter().enumerate() {
        for (key, values, needed) in state.arrays(initial) {
            let Some(values) = values else { continue };
            if used.contains(&key) {
                let (path, found) = (path.display(), counted(values.len(), "number", "numbers"));
                ensure!(
                    values.len() == needed,
                    "{path}: state {index}: `{key}` has {found}; this model needs {needed}"
                );
            } else if !values.is_empty() && !unused.contains(&key) {
                unused.push(key);
                output::warn(format_args!("{}: `{key}` has no effect on this command", path.display()));
            }
        }
    }
    Ok(states)
}

fn parse(text: &str) -> Result<Vec<GivenState>> {
    if !text.trim_start().starts_with('[') {
        if text.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok() {
            bail!("it holds one object; give a list of states, in square brackets");
        }
        bail!(r#"it is not a JSON list of states, such as [{{"qpos": [0.1, 0.2]}}]"#);
    }
    let count = serde_json::from_str::<Vec<IgnoredAny>>(text).map_err(|error| explain(&error, text))?.len();
    ensure!(count <= MOST_STATES, "it has {count} states; give at most {MOST_STATES} at a time");
    let states: Vec<GivenState> = serde_json::from_str(text).map_err(|error| explain(&error, text))?;
    ensure!(!states.is_empty(), "the list is empty; give at least one state, or [{{}}] for the initial one");
    Ok(states)
}

/// Adds what stands at a syntax error, which is often a `NaN` that Python wrote.
fn explain(error: &serde_json::Error, text: &str) -> anyhow::Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let word: String = rest.chars().take_while(|letter| letter.is_alphabetic()).take(20).collect();
    if error.is_syntax() && !word.is_empty() {
        anyhow!("{error}, at `{word}`; numbers must be finite, and keys in double quotes")
    } else {
        anyhow!("{error}")
    }
}
