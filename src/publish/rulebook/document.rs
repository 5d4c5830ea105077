//! A rulebook before it is set as text or as a page. It is also what `rulebook --json` gives.

use serde::Serialize;

use crate::publish::markup::Element;

#[derive(Serialize)]
pub struct Document {
    pub title: String,
    pub summary: Option<String>,
    pub introduction: Vec<Block>,
    pub sections: Vec<Section>,
}

#[derive(Serialize)]
pub struct Section {
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Block {
    Paragraph {
        text: String,
    },
    Rule(Rule),
    /// Rules that come one after another.
    Sequence {
        rules: Vec<Rule>,
    },
    Table {
        rows: Vec<Vec<String>>,
    },
    /// Side by side.
    Figures {
        figures: Vec<Figure>,
    },
}

#[derive(Default, Serialize)]
pub struct Rule {
    pub name: String,
    /// The author's paragraphs.
    pub description: Vec<String>,
    /// What the rules themselves show.
    pub outline: Vec<String>,
    /// The rule as it is written, if it has no description.
    pub source: Option<String>,
    pub marks: Vec<Mark>,
    pub parts: Vec<Block>,
}

/// A house rule or variant that has brought a rule in, or changed it.
#[derive(PartialEq, Serialize)]
pub struct Mark {
    pub label: String,
    pub note: Option<String>,
}

#[derive(Serialize)]
pub struct Figure {
    pub caption: String,
    pub lines: Vec<String>,
    #[serde(skip)]
    pub picture: Element,
}

impl Block {
    pub fn paragraphs(texts: impl IntoIterator<Item = String>) -> Vec<Self> {
        texts.into_iter().map(|text| Self::Paragraph { text }).collect()
    }

    pub fn sequence(rules: Vec<Rule>) -> Option<Self> {
        (!rules.is_empty()).then_some(Self::Sequence { rules })
    }
}

/// `break_through` as `Break through`.
pub fn heading(name: &str) -> String {
    let words = name.replace('_', " ").replace('.', ": ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
