//! Sets a rulebook as markup.

use super::document::{Block, Document, Figure, Mark, Rule};
use crate::publish::face::Faces;
use crate::publish::markup::{self, Element, element};

impl Document {
    pub fn to_markup(&self) -> Element {
        let sections = self.sections.iter().map(|section| {
            element("section").child(element("h2").child(section.title)).children(section.blocks.iter().map(block))
        });
        element("article")
            .class("rulebook")
            .child(element("h1").child(self.title.as_str()))
            .children(self.summary.iter().map(|summary| paragraph(summary).class("summary")))
            .children(self.introduction.iter().map(block))
            .children(sections)
    }

    pub fn to_html(&self, faces: &Faces) -> String {
        let has_examples = self.sections.iter().any(|section| section.title == "Examples");
        let body = element("body").children(has_examples.then(|| faces.embedded_pictures())).child(self.to_markup());
        markup::page(&self.title, &[crate::publish::STYLE, include_str!("../style/book.css")], body)
    }
}

fn paragraph(text: &str) -> Element {
    element("p").child(text)
}

fn block(block: &Block) -> Element {
    match block {
        Block::Paragraph { text } => paragraph(text),
        Block::Rule(one) => rule(one, "div"),
        Block::Sequence { rules } => element("ol").children(rules.iter().map(|one| rule(one, "li"))),
        Block::Table { rows } => {
            let row = |cells: &Vec<String>| {
                element("tr").children(cells.iter().map(|cell| element("td").child(cell.as_str())))
            };
            element("table").child(element("tbody").children(rows.iter().map(row)))
        }
        Block::Figures { figures } => {
            let figure = |Figure { caption, picture, .. }: &Figure| {
                let caption = (!caption.is_empty()).then(|| element("figcaption").child(caption.as_str()));
                element("figure").children(caption).child(picture.clone())
            };
            element("div").class("figures").children(figures.iter().map(figure))
        }
    }
}

fn rule(rule: &Rule, tag: &'static str) -> Element {
    let mark = |Mark { label, note }: &Mark| {
        element("p")
            .class("changed")
            .child(element("b").child(label.as_str()))
            .children(note.iter().map(|note| format!(" {note}")))
    };
    element(tag)
        .class("item")
        .children((!rule.name.is_empty()).then(|| element("h3").child(rule.name.as_str())))
        .children(rule.description.iter().map(|text| paragraph(text)))
        .children((!rule.outline.is_empty()).then(|| paragraph(&rule.outline.join(" ")).class("outline")))
        .children(rule.marks.iter().map(mark))
        .children(rule.source.iter().map(|source| element("pre").child(source.as_str())))
        .children(rule.parts.iter().map(block))
}
