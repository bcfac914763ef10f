//! The side panel and the timeline.

use three_d::egui::{
    Button, CollapsingHeader, Color32, ComboBox, Grid, Label, Panel, ScrollArea, Slider, SliderClamping, Ui,
};

use super::plots;
use crate::layers::Layer;
use crate::scenes::SCENES;
use crate::source::Source;
use crate::viewer::input::HELP;
use crate::viewer::{SPEEDS, Viewer};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    if let Some(error) = viewer.error.clone() {
        Panel::top("error").show_inside(ui, |ui| {
            ui.colored_label(Color32::LIGHT_RED, error);
            if ui.button("Dismiss").clicked() {
                viewer.error = None;
            }
        });
    }
    if !viewer.has_panels {
        return;
    }
    Panel::bottom("timeline").exact_size(32.0).show_inside(ui, |ui| ui.horizontal_centered(|ui| timeline(ui, viewer)));
    Panel::left("side").default_size(300.0).show_inside(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| side(ui, viewer));
    });
}

fn timeline(ui: &mut Ui, viewer: &mut Viewer) {
    if ui.add(Button::new(if viewer.is_playing { "Pause" } else { "Play" }).min_size([50.0, 0.0].into())).clicked() {
        viewer.is_playing ^= true;
    }
    for (label, key) in [("Back", ','), ("Step", '.'), ("Reload", 'r')] {
        if ui.button(label).clicked() {
            viewer.press_key(key);
        }
    }
    ui.spacing_mut().slider_width = 70.0;
    ui.add(Slider::new(&mut viewer.speed, SPEEDS[0]..=SPEEDS[1]).logarithmic(true).max_decimals(3).suffix("×"));
    ui.monospace(format!("{:8.3} s", viewer.subject.time()));

    let mut tick = viewer.subject.tick();
    ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(20.0);
    let slider = Slider::new(&mut tick, viewer.subject.ticks()).show_value(false).smart_aim(false).trailing_fill(true);
    if ui.add(slider).changed() {
        viewer.seek(tick);
    }
}

fn side(ui: &mut Ui, viewer: &mut Viewer) {
    ui.add_space(4.0);
    choose_source(ui, viewer);
    warnings(ui, viewer);
    if let Some(player) = viewer.subject.player() {
        section(ui, if player.is_vehicle { "Vehicle" } else { "Character" }, true, |ui| {
            ui.label(match player.is_vehicle {
                true => "W A S D or the arrows drive. E is the handbrake.",
                false => "W A S D or the arrows walk. E jumps, and C crouches.",
            });
            ui.strong(&player.status);
            ui.checkbox(&mut viewer.follows_player, "Follow it");
        });
    }
    if viewer.subject.is_simulated() {
        section(ui, "Overlays", true, |ui| overlays(ui, viewer));
        section(ui, "Energy (J)", true, |ui| plots::energy(ui, &*viewer.subject));
        section(ui, "Time of a step (ms)", true, |ui| {
            plots::stages(ui, &*viewer.subject);
            ui.label(format!("{:.2}× real time", if viewer.is_playing { viewer.achieved_speed } else { 0.0 }));
        });
        controls(ui, viewer);
    }
    section(ui, "Mouse and keys", !viewer.subject.is_simulated(), |ui| {
        Grid::new("keys").show(ui, |ui| {
            for (key, effect) in HELP {
                ui.strong(key);
                ui.label(effect);
                ui.end_row();
            }
        });
    });
}

fn section(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(starts_open).show_unindented(ui, contents);
}

fn choose_source(ui: &mut Ui, viewer: &mut Viewer) {
    let mut chosen = None;
    ComboBox::from_id_salt("source")
        .width(ui.available_width())
        .truncate()
        .selected_text(viewer.source.title())
        .show_ui(ui, |ui| {
            for source in viewer.last_file.iter().cloned().chain(SCENES.iter().map(Source::BuiltIn)) {
                if ui.selectable_label(source.title() == viewer.source.title(), source.title()).clicked() {
                    chosen = Some(source);
                }
            }
        });
    if let (Source::File(path, old), Some(keyframes)) = (&viewer.source, &viewer.keyframes) {
        let mut options = old.clone();
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut options.ground, "Add a floor");
            ui.checkbox(&mut options.hold, "Hold the pose");
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("urdf")) {
                ui.checkbox(&mut options.floating_base, "Free base");
            }
        });
        if !keyframes.is_empty() {
            let shown = options.keyframe.clone().unwrap_or("none".into());
            ComboBox::from_label("Keyframe").selected_text(shown).show_ui(ui, |ui| {
                ui.selectable_value(&mut options.keyframe, None, "none");
                for name in keyframes {
                    ui.selectable_value(&mut options.keyframe, Some(name.clone()), name);
                }
            });
        }
        chosen = chosen.or((options != *old).then(|| Source::File(path.clone(), options)));
    }
    if let Some(source) = chosen {
        viewer.reopen(source);
    }
}

fn warnings(ui: &mut Ui, viewer: &Viewer) {
    for warning in viewer.subject.warnings().into_iter().filter(|it| !viewer.warnings.contains(it)) {
        ui.colored_label(Color32::YELLOW, warning);
    }
    if !viewer.warnings.is_empty() {
        let title = format!("Warnings ({})", viewer.warnings.len());
        section(ui, &title, false, |ui| viewer.warnings.iter().for_each(|warning| drop(ui.label(warning))));
    }
}

fn overlays(ui: &mut Ui, viewer: &mut Viewer) {
    ui.horizontal_wrapped(|ui| {
        for &layer in Layer::all() {
            let mut is_on = viewer.layers.has(layer);
            ui.checkbox(&mut is_on, layer.label());
            viewer.layers.set(layer, is_on);
        }
    });
}

fn controls(ui: &mut Ui, viewer: &mut Viewer) {
    let controls = viewer.controls();
    if controls.is_empty() {
        return;
    }
    section(ui, "Controls", true, |ui| {
        ui.spacing_mut().slider_width = 90.0;
        for (index, mut control) in controls.into_iter().enumerate() {
            ui.horizontal(|ui| {
                let [low, high] = control.range;
                let slider = Slider::new(&mut control.value, low..=high).clamping(SliderClamping::Never);
                if ui.add(slider.custom_formatter(|value, _| format!("{value:.2}"))).changed() {
                    viewer.set_control(index, control.value);
                }
                ui.add(Label::new(control.name).truncate());
            });
        }
    });
}
