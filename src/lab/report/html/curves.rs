//! Charts of estimates against a number.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::charts::{AXIS_HEIGHT, CALM, FAINT, INK, MARKED, MUTED, WIDTH, lettering, shortened, span, tick};
use super::markup::{Markup, svg};
use crate::lab::report::sheet::{Look, Whisker};

/// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] =
    [CALM, RGBColor(0xd5, 0x5e, 0), RGBColor(0, 0x9e, 0x73), RGBColor(0xcc, 0x79, 0xa7), RGBColor(0xe6, 0x9f, 0), INK];
const HEIGHT: u32 = 220;
const KEY_LINE: u32 = 18;
const MOST_TICKS: usize = 8;

/// Each series has a name, which may be empty, and its points. They are joined by lines, or else the marked ones are labelled.
pub fn plot(series: &[(&str, &[(f64, Whisker)])], are_joined: bool, factor: f64, reference: Option<f64>) -> Markup {
    let points = || series.iter().flat_map(|(_, points)| points.iter());
    let ends = points().flat_map(|(_, Whisker { estimate, .. })| [estimate.low, estimate.value, estimate.high]);
    let (Some(across), Some(up)) =
        (span(points().map(|point| point.0)), span(ends.chain(reference).map(|end| end * factor)))
    else {
        return Markup::default();
    };
    let key = if series.len() > 1 { series.len().div_ceil(2) as u32 * KEY_LINE } else { 0 };
    svg(WIDTH, HEIGHT + key, |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(8)
            .margin_right(10)
            .margin_bottom(key)
            .x_label_area_size(AXIS_HEIGHT)
            .y_label_area_size(46)
            .build_cartesian_2d(across.clone(), up.clone())?;
        (chart.configure_mesh().disable_x_mesh().max_light_lines(0).bold_line_style(FAINT).axis_style(MUTED))
            .x_labels(0)
            .y_labels(6)
            .y_label_formatter(&|&value| tick(value))
            .label_style(lettering(MUTED, HPos::Center))
            .draw()?;
        chart.draw_series(
            reference.map(|at| PathElement::new([(across.start, at * factor), (across.end, at * factor)], MUTED)),
        )?;
        let at = |place: f64, value: f64| chart.backend_coord(&(place, (value * factor).clamp(up.start, up.end)));
        let mut next_tick = i32::MIN;
        for (place, point) in series.iter().take(1).flat_map(|(_, points)| points.iter()) {
            let (x, y) = chart.backend_coord(&(*place, up.start));
            if x >= next_tick {
                let label = if are_joined { shortened(&point.label, 8) } else { tick(*place) };
                canvas.draw(&Text::new(label, (x, y + 13), lettering(MUTED, HPos::Center)))?;
                next_tick = x + (WIDTH as usize / (MOST_TICKS + 3)) as i32;
            }
        }
        for (number, (name, points)) in series.iter().enumerate() {
            let colour = COLOURS[number % COLOURS.len()];
            let line: Vec<_> =
                points.iter().filter(|_| are_joined).map(|(place, point)| at(*place, point.estimate.value)).collect();
            canvas.draw(&PathElement::new(line, colour.stroke_width(2)))?;
            for (place, Whisker { label, estimate, look, .. }) in points.iter() {
                let (colour, dot) = (if *look == Look::Marked { MARKED } else { colour }, at(*place, estimate.value));
                canvas
                    .draw(&PathElement::new([at(*place, estimate.low), at(*place, estimate.high)], colour.mix(0.5)))?;
                canvas.draw(&Circle::new(dot, 3, colour.filled()))?;
                if *look == Look::Marked {
                    let (shift, anchor) =
                        if dot.0 > WIDTH as i32 * 2 / 3 { (-7, HPos::Right) } else { (7, HPos::Left) };
                    canvas.draw(&Text::new(shortened(label, 16), (dot.0 + shift, dot.1), lettering(MARKED, anchor)))?;
                }
            }
            if key > 0 {
                let (x, y) =
                    (20 + (number % 2) as i32 * WIDTH as i32 / 2, (HEIGHT + number as u32 / 2 * KEY_LINE + 10) as i32);
                canvas.draw(&Circle::new((x, y), 4, colour.filled()))?;
                canvas.draw(&Text::new(shortened(name, 20), (x + 10, y), lettering(INK, HPos::Left)))?;
            }
        }
        Ok(())
    })
}
