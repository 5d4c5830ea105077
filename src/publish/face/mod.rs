//! The fronts and backs of cards, 100 by 140, and pieces. The table, the rulebook and printed sheets all use these.

mod content;
mod courts;
mod custom;
mod ornament;
mod playing;
pub mod suits;

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::markup::{Element, circle, element};
use super::typeset::label;
use crate::compose::Rulebook;
use crate::game::Game;
use crate::model::world::Ink;
use crate::model::{CardId, PlayerId, World};
use crate::render::descriptions::Descriptions;
use crate::render::pictures::{Picture, Pictures};
use crate::syntax::ast::Namespace;
pub use content::{Content, title};
pub use ornament::pattern;
pub use playing::Standard;

/// How much of a face is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// What can be read of a small card.
    Brief,
    Full,
    /// The style sheet picks one by the card's size.
    Both,
}

/// Where a drawing finds its pictures.
#[derive(Clone, Copy)]
pub enum Linking {
    /// At `picture/ID`.
    Served,
    /// In [`Faces::embedded_pictures`].
    Embedded,
    Without,
}

pub struct Faces {
    game: Game,
    pub pictures: Pictures,
    /// By face, what is said above a `card` block.
    descriptions: BTreeMap<usize, String>,
}

pub struct Drawn {
    pub svg: Element,
    /// The parts that there was no room for in full.
    pub cut: Vec<&'static str>,
}

impl Faces {
    pub fn new(game: &Game, book: &Rulebook, descriptions: Descriptions, pictures: Pictures) -> Self {
        let holders = book.entries().filter_map(|entry| entry.item.holder.as_ref());
        let described = holders.filter(|holder| holder.namespace == Namespace::Card).filter_map(|holder| {
            let text = Some(descriptions.at(holder.name.span).join("\n")).filter(|text| !text.is_empty())?;
            Some((game.model().world.find_face(&holder.name.text)?, text))
        });
        Self { game: game.clone(), pictures, descriptions: described.collect() }
    }

    pub fn world(&self) -> &World {
        &self.game.model().world
    }

    pub fn content(&self, card: CardId) -> Content {
        Content::of(self.game.model(), card, self.descriptions.get(&self.world().cards[card].face))
    }

    pub fn picture(&self, card: CardId) -> Option<&Arc<Picture>> {
        self.pictures.by_face.get(&self.world().cards[card].face)
    }

    pub fn front(&self, card: CardId, detail: Detail, linking: Linking) -> Drawn {
        let world = self.world();
        let picture = self.picture(card).and_then(|picture| match linking {
            Linking::Served => Some(cropped(element("image").set("href", format!("picture/{}", picture.id)))),
            Linking::Embedded => Some(element("use").set("href", format!("#picture-{}", picture.id))),
            Linking::Without => None,
        });
        let (kind, brief, (full, cut)) = match Standard::of(world, card) {
            Some(standard) => ("standard", standard.brief(), (standard.full(), Vec::new())),
            None => {
                let content = self.content(card);
                ("custom", custom::brief(&content, picture.as_ref()), custom::full(&content, picture.as_ref()))
            }
        };
        let parts = match detail {
            Detail::Brief => vec![brief],
            Detail::Full => vec![full],
            Detail::Both => vec![brief.class("brief"), full.class("full")],
        };
        let class = format!("face {kind} ink-{}", ink_name(world, card).unwrap_or("black"));
        Drawn { svg: card_svg().class(class).children(parts), cut }
    }

    /// Each picture once, for drawings that have them [`Linking::Embedded`].
    pub fn embedded_pictures(&self) -> Element {
        let distinct: BTreeMap<&str, _> = self.pictures.by_face.values().map(|one| (one.id.as_str(), one)).collect();
        let symbol = |(id, picture): (&str, &Arc<Picture>)| {
            let data = format!("data:{};base64,{}", picture.media_type, BASE64_STANDARD.encode(&picture.bytes));
            let image = cropped(element("image").set("width", "100%").set("height", "100%").set("href", data));
            element("symbol").set("id", format!("picture-{id}")).child(image)
        };
        element("svg").class("definitions").children(distinct.into_iter().map(symbol))
    }

    /// In a square of 100.
    pub fn piece(&self, card: CardId, owner: Option<PlayerId>) -> Element {
        let (world, text) = (self.world(), lettering(self.world(), card, owner));
        let size = if world.face(card).spellings.len() > 1 { 62.0 } else { 38.0 };
        let disc = element("svg").view_box([0.0, 0.0, 100.0, 100.0]).class("disc");
        dyed(disc, world, owner).child(circle([50.0; 2], 47.0)).child(label(&text, [50.0; 2], size, 76.0))
    }
}

fn cropped(image: Element) -> Element {
    image.set("preserveAspectRatio", "xMidYMid slice")
}

fn card_svg() -> Element {
    element("svg").view_box([0.0, 0.0, 100.0, 140.0])
}

pub fn dyed(drawing: Element, world: &World, owner: Option<PlayerId>) -> Element {
    owner.into_iter().fold(drawing, |drawing, owner| drawing.set("--owner", super::colours::of_player(world, owner)))
}

/// It takes its colour from `--owner`.
pub fn back() -> Element {
    card_svg().class("reverse").children(ornament::back())
}

pub fn ink_name(world: &World, card: CardId) -> Option<&'static str> {
    Ink::NAMED.iter().find(|(_, ink)| Some(*ink) == world.ink(card)).map(|(name, _)| *name)
}

/// A piece has its last short name, or else letters if there are several kinds or its owner's name is a letter.
pub fn lettering(world: &World, card: CardId, owner: Option<PlayerId>) -> String {
    let name = owner.map_or("", |owner| &world.players[owner].name);
    match &world.face(card).spellings[..] {
        // The selector keeps a chess pawn from being drawn as an emoji.
        [_, .., mark] => format!("{mark}\u{fe0e}"),
        [name] if world.faces.iter().filter(|face| face.is_piece).count() > 1 => name.chars().take(2).collect(),
        _ if name.chars().count() == 1 => name.to_uppercase(),
        _ => String::new(),
    }
}
