//! HTML and SVG as a tree. It is written out with every text escaped, or sent to the page, which builds it node by node.

use std::fmt::{self, Write};

use quick_xml::escape::escape;
use serde::Serialize;

use crate::source::printable;

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Markup"))]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "MarkupElement"))]
pub struct Element {
    tag: &'static str,
    /// A name that begins with `--` is a style property.
    attributes: Vec<(&'static str, String)>,
    children: Vec<Node>,
}

pub fn element(tag: &'static str) -> Element {
    Element { tag, attributes: Vec::new(), children: Vec::new() }
}

/// With two decimals at most.
pub fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

impl Element {
    pub fn set(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    pub fn class(self, names: impl Into<String>) -> Self {
        self.set("class", names)
    }

    pub fn numbers<const N: usize>(self, names: [&'static str; N], values: [f64; N]) -> Self {
        names.into_iter().zip(values).fold(self, |element, (name, value)| element.set(name, number(value)))
    }

    /// Its left, top, width and height.
    pub fn frame(self, frame: [f64; 4]) -> Self {
        self.numbers(["x", "y", "width", "height"], frame)
    }

    pub fn view_box(self, frame: [f64; 4]) -> Self {
        self.set("viewBox", frame.map(number).join(" "))
    }

    pub fn child(self, child: impl Into<Node>) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item: Into<Node>>) -> Self {
        self.children.extend(children.into_iter().map(Into::into));
        self
    }
}

pub fn circle([x, y]: [f64; 2], radius: f64) -> Element {
    element("circle").numbers(["cx", "cy", "r"], [x, y, radius])
}

pub fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> Element {
    element("line").numbers(["x1", "y1", "x2", "y2"], [x1, y1, x2, y2])
}

impl From<Element> for Node {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::Text(text.split('\n').map(printable).collect::<Vec<_>>().join("\n"))
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (styles, plain): (Vec<_>, Vec<_>) = self.attributes.iter().partition(|(name, _)| name.starts_with("--"));
        write!(f, "<{}", self.tag)?;
        plain.iter().try_for_each(|(name, value)| write!(f, " {name}=\"{}\"", escape(value)))?;
        if !styles.is_empty() {
            let styles: Vec<String> = styles.iter().map(|(name, value)| format!("{name}:{value}")).collect();
            write!(f, " style=\"{}\"", escape(styles.join(";")))?;
        }
        f.write_char('>')?;
        self.children.iter().try_for_each(|child| match child {
            Node::Text(text) => f.write_str(&escape(text)),
            Node::Element(element) => element.fmt(f),
        })?;
        write!(f, "</{}>", self.tag)
    }
}

/// A file that stands alone, runs nothing and fetches nothing.
pub fn page(title: &str, styles: &[&'static str], body: Element) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">{}<style>\n{}</style></head>{body}</html>\n",
        element("title").child(title),
        styles.concat(),
    )
}
