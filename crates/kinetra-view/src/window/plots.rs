//! Plots of the last seconds.

use egui_plot::{AxisHints, Line, Plot, VLine};
use three_d::egui::{Color32, Label, RichText, Ui};

use crate::subject::{Reading, Subject};

/// In seconds.
const SPAN: f64 = 8.0;
/// For the costliest stages, in their order in a step.
const COLORS: [Color32; 6] = [
    Color32::from_rgb(240, 110, 90),
    Color32::from_rgb(90, 170, 240),
    Color32::from_rgb(245, 190, 80),
    Color32::from_rgb(120, 200, 110),
    Color32::from_rgb(190, 140, 235),
    Color32::from_rgb(90, 210, 205),
];

struct Curve<'a> {
    name: String,
    color: Color32,
    value: Box<dyn Fn(&Reading) -> f64 + 'a>,
}

impl<'a> Curve<'a> {
    fn new(name: &str, color: Color32, value: impl Fn(&Reading) -> f64 + 'a) -> Self {
        Self { name: name.replace('_', " "), color, value: Box::new(value) }
    }
}

pub fn energy(ui: &mut Ui, subject: &dyn Subject) {
    let curves = [
        Curve::new("kinetic", COLORS[0], |it| it.kinetic_energy),
        Curve::new("gravity", COLORS[1], |it| it.gravitational_energy),
        Curve::new("sum", Color32::WHITE, |it| it.kinetic_energy + it.gravitational_energy),
    ];
    plot(ui, "energy", subject, &curves, 2);
}

pub fn stages(ui: &mut Ui, subject: &dyn Subject) {
    let readings = visible(subject);
    let Some(first) = readings.first() else { return plot(ui, "stages", subject, &[], 1) };
    let cost = |stage: usize| readings.iter().map(|it| it.stages[stage].1).sum::<f64>();
    let mut costs: Vec<_> = (0..first.stages.len()).map(|stage| (stage, cost(stage))).collect();
    costs.sort_by(|a, b| b.1.total_cmp(&a.1));
    costs.truncate(COLORS.len());
    costs.sort_by_key(|it| it.0);
    let mut curves: Vec<_> = (costs.into_iter().zip(COLORS))
        .map(|((stage, _), color)| Curve::new(first.stages[stage].0, color, move |it| 1e3 * it.stages[stage].1))
        .collect();
    curves.push(Curve::new("all", Color32::WHITE, |it| 1e3 * it.stages.iter().map(|stage| stage.1).sum::<f64>()));
    plot(ui, "stages", subject, &curves, 3);

    if let Some(reading) = current(&readings, subject) {
        let counts: Vec<_> = reading.counts.iter().map(|(name, count)| format!("{count}\u{a0}{name}")).collect();
        ui.small(counts.join(", ").replace('_', "\u{a0}"));
    }
}

/// The latest readings, or those about the present after a long rewind.
fn visible(subject: &dyn Subject) -> Vec<&Reading> {
    let end = subject.readings().back().map_or(0.0, |it| it.time).min(subject.time() + SPAN / 2.0);
    subject.readings().iter().filter(|it| (end - SPAN..=end).contains(&it.time)).collect()
}

fn current<'a>(readings: &[&'a Reading], subject: &dyn Subject) -> Option<&'a Reading> {
    readings.iter().copied().rfind(|it| it.tick <= subject.tick())
}

/// With a legend under it that gives each curve's present value.
fn plot(ui: &mut Ui, id: &str, subject: &dyn Subject, curves: &[Curve<'_>], decimals: usize) {
    let readings = visible(subject);
    let plot = Plot::new(id).height(100.0).include_y(0.0).grid_spacing(12.0..=80.0);
    let plot = plot.custom_y_axes(vec![AxisHints::new_y().label_spacing(12.0..=13.0).min_thickness(34.0)]);
    let plot = plot.custom_x_axes(vec![AxisHints::new_x().label_spacing(26.0..=27.0)]);
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).show(ui, |plot| {
        for Curve { name, color, value } in curves {
            let points: Vec<_> = readings.iter().map(|it| [it.time, value(it)]).collect();
            plot.line(Line::new(name, points).color(*color).width(1.2_f32));
        }
        plot.vline(VLine::new("now", subject.time()).color(Color32::GRAY));
    });
    // Rows of a fixed count, so that what is below does not jump as the figures change.
    let now = current(&readings, subject);
    for row in curves.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, Curve { name, color, value }) in columns.iter_mut().zip(row) {
                let text = format!("{:.decimals$} {name}", now.map_or(0.0, value));
                ui.add(Label::new(RichText::new(text).color(*color).size(11.0)).truncate());
            }
        });
    }
}
