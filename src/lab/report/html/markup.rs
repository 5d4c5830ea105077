//! HTML into which nothing but this program's own constants can get unescaped.

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, IntoDrawingArea, SVGBackend};

use crate::source::printable;

#[derive(Clone, Default)]
pub struct Markup(String);

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), Box<dyn std::error::Error>>;

impl Markup {
    pub fn constant(html: &'static str) -> Self {
        Self(html.to_string())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn and(self, next: Markup) -> Self {
        Self(self.0 + &next.0)
    }

    /// Puts it inside an element, such as `p class=note`. Nothing stays nothing.
    pub fn within(self, opening: &'static str) -> Self {
        if self.is_empty() { self } else { self.always_within(opening) }
    }

    pub fn always_within(self, opening: &'static str) -> Self {
        let name = opening.split(' ').next().unwrap_or(opening);
        Self(format!("<{opening}>{}</{name}>", self.0))
    }

    /// Puts something before it. Nothing stays nothing.
    pub fn under(self, heading: Markup) -> Self {
        if self.is_empty() { self } else { heading.and(self) }
    }
}

impl FromIterator<Markup> for Markup {
    fn from_iter<I: IntoIterator<Item = Markup>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::and)
    }
}

impl From<Markup> for String {
    fn from(markup: Markup) -> String {
        markup.0
    }
}

pub fn text(text: impl AsRef<str>) -> Markup {
    let escaped = printable(text.as_ref()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    Markup(escaped.replace('"', "&quot;").replace('\'', "&apos;"))
}

/// A sentence, with the names in backticks set as code.
pub fn prose(sentence: &str) -> Markup {
    let parts = sentence.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { text(part).within("code") } else { text(part) }).collect()
}

/// Plotters escapes the texts that it draws, but leaves control characters to the caller.
pub fn svg(width: u32, height: u32, draw: impl FnOnce(&Canvas) -> Drawn) -> Markup {
    let mut image = String::new();
    let drawn = draw(&SVGBackend::with_string(&mut image, (width, height)).into_drawing_area());
    drawn.map_or_else(|error| text(format!("This chart could not be drawn: {error}")), |()| Markup(image))
}

pub fn section(title: &str, note: &str, body: Markup) -> Markup {
    body.under(text(title).within("h2").and(text(note).within("p class=note"))).within("section")
}

/// A chart on its card.
pub fn figure(title: &str, remark: &str, chart: Markup) -> Markup {
    chart.under(text(title).within("b").and(text(remark).within("small")).within("figcaption")).within("figure")
}

pub fn grid(figures: impl IntoIterator<Item = Markup>) -> Markup {
    figures.into_iter().collect::<Markup>().within("div class=grid")
}

/// Hidden until the reader asks for it.
pub fn folded(summary: &str, body: Markup) -> Markup {
    body.under(text(summary).within("summary")).within("details")
}
