//! `--profile`: the mean step of a run.

use std::fmt;

use kinetra::Profile;
use serde::{Serialize, Serializer};

use crate::output::table;

#[derive(Serialize)]
pub struct MeanProfile {
    #[serde(serialize_with = "as_object")]
    seconds: Vec<(&'static str, f64)>,
    #[serde(serialize_with = "as_object")]
    counts: Vec<(&'static str, f64)>,
}

fn as_object<S: Serializer>(entries: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().copied())
}

impl MeanProfile {
    pub fn of<'a>(profiles: impl Iterator<Item = &'a Profile>) -> Self {
        let mut sum = Profile::default();
        profiles.for_each(|profile| sum += profile);
        let steps = sum.steps().max(1) as f64;
        Self {
            seconds: sum.stages().map(|(name, time)| (name, time.as_secs_f64() / steps)).collect(),
            counts: sum.counts().map(|(name, count)| (name, count as f64 / steps)).collect(),
        }
    }
}

impl fmt::Display for MeanProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: f64 = self.seconds.iter().map(|stage| stage.1).sum();
        let stages = self.seconds.iter().copied().chain([("total", total)]).map(|(name, seconds)| {
            let share = if total > 0.0 { 100.0 * seconds / total } else { 0.0 };
            vec![name.replace('_', " "), format!("{:.1}", seconds * 1e6), format!("{share:.1}%")]
        });
        writeln!(f, "{}", table(&["stage", "µs a step", "share"], 1, stages))?;
        let counts = self.counts.iter().map(|(name, count)| vec![name.replace('_', " "), format!("{count:.1}")]);
        writeln!(f, "\n{}", table(&["count", "mean of a step"], 1, counts))
    }
}
