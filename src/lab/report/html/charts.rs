//! The kinds of chart: intervals, lengths, a grid and a map.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::markup::{Markup, svg};
use crate::lab::metrics::{CellUse, Details};
use crate::lab::report::sheet::{Look, Whisker};
use crate::render::style::width_of;
use crate::source::printable;

/// Narrow enough to be read on a phone. Wider windows set charts side by side.
pub const WIDTH: u32 = 360;
pub const AXIS_HEIGHT: u32 = 24;
const LETTER_WIDTH: u32 = 7;

pub const INK: RGBColor = RGBColor(0x22, 0x28, 0x31);
pub const MUTED: RGBColor = RGBColor(0x66, 0x70, 0x7c);
pub const FAINT: RGBColor = RGBColor(0xe8, 0xea, 0xed);
pub const CALM: RGBColor = RGBColor(0x2b, 0x6c, 0xa3);
pub const MARKED: RGBColor = RGBColor(0xc2, 0x41, 0x0c);

pub fn lettering(colour: RGBColor, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&colour).pos(Pos::new(anchor, VPos::Center))
}

/// Without the noise in a float's last digits.
pub fn tick(value: f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

pub fn shortened(label: &str, most: usize) -> String {
    let mut short = String::new();
    for c in printable(label).chars() {
        if width_of(&short) >= most {
            return short + "…";
        }
        short.push(c);
    }
    short
}

/// An axis that holds the values, with some room.
pub fn span(values: impl Iterator<Item = f64>) -> Option<std::ops::Range<f64>> {
    let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
    let (least, most) = ends.reduce(|(least, most), (value, _)| (least.min(value), most.max(value)))?;
    let room =
        if most - least > 1e-6 * most.abs().max(1.0) { (most - least) * 0.06 } else { most.abs().max(10.0) / 10.0 };
    Some(least - room..most + room)
}

/// Values are multiplied by `factor` for the axis, and `reference` is drawn as a line.
pub fn intervals(whiskers: &[Whisker], factor: f64, reference: Option<f64>) -> Markup {
    /// Longer labels go above their lines.
    const LONGEST_BESIDE: usize = 17;
    const LONGEST_ABOVE: usize = 48;
    let Some(longest) = whiskers.iter().map(|whisker| width_of(&whisker.label)).max() else { return Markup::default() };
    let is_stacked = longest > LONGEST_BESIDE;
    let (left, row_height) = if is_stacked { (12, 32) } else { (longest as u32 * LETTER_WIDTH + 12, 22) };
    let right = whiskers.iter().map(|whisker| width_of(&whisker.figure)).max().unwrap_or(0) as u32 * LETTER_WIDTH + 14;
    let ends = whiskers.iter().flat_map(|Whisker { estimate, .. }| [estimate.low, estimate.value, estimate.high]);
    let std::ops::Range { start: least, end: most } =
        span(ends.chain(reference).map(|end| end * factor)).unwrap_or(-1.0..1.0);
    let rows = whiskers.len() as f64;

    svg(WIDTH, whiskers.len() as u32 * row_height + AXIS_HEIGHT + 4, |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin_left(left)
            .margin_right(right.min(WIDTH / 3))
            .x_label_area_size(AXIS_HEIGHT)
            .build_cartesian_2d(least..most, 0.0..rows)?;
        (chart.configure_mesh().disable_y_mesh().max_light_lines(0).bold_line_style(FAINT).axis_style(MUTED))
            .set_all_tick_mark_size(4)
            .x_labels(5)
            .x_label_formatter(&|&value| tick(value))
            .label_style(lettering(MUTED, HPos::Center))
            .draw()?;
        chart.draw_series(reference.map(|at| PathElement::new([(at * factor, 0.0), (at * factor, rows)], MUTED)))?;
        for (row, Whisker { label, estimate, figure, look }) in whiskers.iter().enumerate() {
            let height = rows - row as f64 - if is_stacked { 0.72 } else { 0.5 };
            let at = |value: f64| chart.backend_coord(&((value * factor).clamp(least, most), height));
            let (colour, ink) = match look {
                Look::Plain => (CALM, INK),
                Look::Quiet => (MUTED, MUTED),
                Look::Marked => (MARKED, MARKED),
            };
            let dot = at(estimate.value);
            canvas.draw(&PathElement::new([at(estimate.low), at(estimate.high)], colour.stroke_width(2)))?;
            canvas.draw(&Circle::new(dot, 4, colour.filled()))?;
            // A hollow dot tells it from a change without the help of colour.
            if *look == Look::Quiet {
                canvas.draw(&Circle::new(dot, 3, WHITE.filled()))?;
            }
            let start = (0, dot.1 - if is_stacked { 13 } else { 0 });
            canvas.draw(&Text::new(shortened(label, LONGEST_ABOVE), start, lettering(INK, HPos::Left)))?;
            canvas.draw(&Text::new(figure.as_str(), (WIDTH as i32, dot.1), lettering(ink, HPos::Right)))?;
        }
        Ok(())
    })
}

/// `shares` are of the games in each range of `size` turns from `first`. `beyond` is that of all longer games,
/// if any arm has some.
pub fn lengths(first: usize, size: usize, shares: &[f64], beyond: Option<f64>) -> Markup {
    let tallest = shares.iter().copied().chain(beyond).fold(0.01, f64::max);
    let bars = shares.len() as i32;
    let end = f64::from(bars) + if beyond.is_some() { 2.0 } else { 0.0 };
    svg(WIDTH, 150, |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(8)
            .margin_right(10)
            .x_label_area_size(AXIS_HEIGHT)
            .y_label_area_size(42)
            .build_cartesian_2d(0.0..end, 0.0..tallest * 105.0)?;
        (chart.configure_mesh().disable_x_mesh().max_light_lines(0).bold_line_style(FAINT).axis_style(MUTED))
            .x_labels(0)
            .y_labels(5)
            .y_label_formatter(&|&value| tick(value) + "%")
            .label_style(lettering(MUTED, HPos::Center))
            .draw()?;
        let bar = |from: f64, share: f64, colour: RGBColor| {
            Rectangle::new([(from + 0.06, 0.0), (from + 0.94, share * 100.0)], colour.filled())
        };
        chart.draw_series(shares.iter().zip(0..).map(|(&share, at)| bar(f64::from(at), share, CALM)))?;
        chart.draw_series(beyond.map(|share| bar(end - 1.0, share, MARKED)))?;
        // A bar of one length has that under its middle, and a range has its start under its edge.
        let (offset, every) =
            (if size == 1 { 0.5 } else { 0.0 }, [1, 2, 5, 10].into_iter().find(|every| bars <= 8 * every));
        for at in (0..shares.len()).filter(|at| (first / size + at).is_multiple_of(every.unwrap_or(10) as usize)) {
            let (x, y) = chart.backend_coord(&(at as f64 + offset, 0.0));
            canvas.draw(&Text::new((first + at * size).to_string(), (x, y + 13), lettering(MUTED, HPos::Center)))?;
        }
        Ok(())
    })
}

/// Each cell's share of the arrivals, darkest at `hottest`.
pub fn board(details: &Details, hottest: f64) -> Markup {
    const MARGIN: f64 = 22.0;
    const LARGEST_CELL: f64 = 44.0;
    const SMALLEST_WITH_FIGURE: f64 = 27.0;
    if let Some(graph) = &details.graph {
        let (points, links) = graph.laid_out(details.board.len());
        return map(details, &points, &links, hottest);
    }
    let (skew, row_height) = if details.is_hex { (0.5, 0.75f64.sqrt()) } else { (0.0, 1.0) };
    // In cell widths, to the right and down.
    let place =
        |cell: &CellUse| (f64::from(cell.column) - skew * f64::from(cell.row), -row_height * f64::from(cell.row));
    let extent = |along: fn((f64, f64)) -> f64| {
        let all = || details.board.iter().map(place).map(along);
        (all().reduce(f64::min).unwrap_or(0.0), all().reduce(f64::max).unwrap_or(0.0))
    };
    let ((left, right), (top, bottom)) = (extent(|(x, _)| x), extent(|(_, y)| y));
    let size = ((f64::from(WIDTH) - 2.0 * MARGIN) / (right - left + 1.0)).min(LARGEST_CELL);
    let start = (f64::from(WIDTH) - size * (right - left)) / 2.0;
    let pixel =
        |(x, y): (f64, f64)| ((start + (x - left) * size).round() as i32, ((y - top + 0.6) * size).round() as i32);
    let (corners, turned, radius) = if details.is_hex { (6, 0.0, 0.54) } else { (4, 0.5, 0.68) };

    svg(WIDTH, ((bottom - top + 1.2) * size + MARGIN) as u32, |canvas| {
        for cell in &details.board {
            let ((x, y), share) = (place(cell), cell.arrivals as f64 / details.arrivals());
            let corner = |corner: i32| {
                let (across, up) =
                    libm::sincos((f64::from(corner) + turned) * std::f64::consts::TAU / f64::from(corners));
                pixel((x + radius * across, y + radius * up))
            };
            let heat = share / hottest;
            canvas.draw(&Polygon::new((0..corners).map(corner).collect::<Vec<_>>(), shade(heat).filled()))?;
            if size >= SMALLEST_WITH_FIGURE {
                let ink = lettering(if heat > 0.6 { WHITE } else { INK }, HPos::Center);
                canvas.draw(&Text::new(format!("{:.1}", 100.0 * share), pixel((x, y)), ink))?;
            }
            let (edge, ink) = (0.5 + 11.0 / size, || lettering(MUTED, HPos::Center));
            if !details.board.iter().any(|other| other.row == cell.row && other.column < cell.column) {
                canvas.draw(&Text::new((u32::from(cell.row) + 1).to_string(), pixel((x - edge, y)), ink()))?;
            }
            if !details.board.iter().any(|other| other.column == cell.column && other.row < cell.row) {
                let (letter, below) = (shortened(&cell.name, 1).replace('…', ""), edge + skew / 5.0);
                canvas.draw(&Text::new(letter, pixel((x + skew * below, y + below)), ink()))?;
            }
        }
        Ok(())
    })
}

/// The same for places at `points`, each with its name under it.
fn map(details: &Details, points: &[[f64; 2]], links: &[[usize; 2]], hottest: f64) -> Markup {
    /// Pixels between the nearest places. A large map is wider than the other charts, and the page scales it down.
    const PITCH: f64 = 66.0;
    const RADIUS: i32 = 17;
    const LONGEST_NAME: usize = 11;
    const LARGEST: f64 = 20_000.0;
    let [width, height] = [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(0.0, f64::max));
    let pitch = PITCH.min(LARGEST / width.max(height));
    let across = (pitch * (width + 1.4)).max(WIDTH.into());
    let pixel = |[x, y]: [f64; 2]| {
        ((across / 2.0 + (x - width / 2.0) * pitch) as i32, ((height - y) * pitch + 0.4 * PITCH) as i32)
    };
    svg(across as u32, (height * pitch + PITCH) as u32, |canvas| {
        for ends in links {
            canvas.draw(&PathElement::new(
                ends.map(|end| pixel(points[end])),
                RGBColor(0xb8, 0xbf, 0xc8).stroke_width(2),
            ))?;
        }
        for (place, &point) in details.board.iter().zip(points) {
            let (at, share) = (pixel(point), place.arrivals as f64 / details.arrivals());
            canvas.draw(&Circle::new(at, RADIUS + 1, MUTED.filled()))?;
            canvas.draw(&Circle::new(at, RADIUS, shade(share / hottest).filled()))?;
            let ink = lettering(if share / hottest > 0.6 { WHITE } else { INK }, HPos::Center);
            canvas.draw(&Text::new(format!("{:.1}", 100.0 * share), at, ink))?;
            let name = shortened(&place.name.replace('_', " "), LONGEST_NAME);
            canvas.draw(&Text::new(name, (at.0, at.1 + RADIUS + 11), lettering(INK, HPos::Center)))?;
        }
        Ok(())
    })
}

fn shade(heat: f64) -> RGBColor {
    let mix = |cold: u8, hot: u8| (f64::from(cold) + (f64::from(hot) - f64::from(cold)) * heat.clamp(0.0, 1.0)) as u8;
    RGBColor(mix(0xf1, 0x0b), mix(0xf6, 0x45), mix(0xfa, 0x7a))
}
