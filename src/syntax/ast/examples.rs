//! The lines of an `example`.

use super::formulas::Expr;
use super::name::Name;
use super::parts::Drawing;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Switch {
    pub house: Name,
    pub on: bool,
}

/// An example's place in its file. Its lines are parsed when they are first asked for.
#[derive(Debug)]
pub struct Example {
    pub span: Span,
    pub(in crate::syntax) lines: std::sync::OnceLock<Result<Vec<ExampleLine>, Diagnostic>>,
}

#[derive(Debug)]
pub struct ExampleLine {
    pub kind: ExampleLineKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExampleLineKind {
    Switch(Switch),
    Set(Name, Expr),
    Given(Fact),
    /// How a coming random pick comes out.
    Chance(Name),
    /// The same, for a pick that comes before the first choice.
    GivenChance(Name),
    /// A move or an outcome of chance on the way to the position.
    SoFar(Name),
    Play(Name),
    Expect(Fact),
}

/// Something that an example sets up or expects.
#[derive(Debug)]
pub enum Fact {
    Board(Drawing),
    /// Where the cards go that the example does not name.
    Rest(Expr),
    ToPlay(Expr),
    Knows {
        player: Expr,
        cards: Expr,
        knows: bool,
    },
    /// A zone's or cell's cards from bottom to top, or a variable's list of values.
    Pile(Expr, Vec<Name>),
    Value(Expr, Expr),
    Legal {
        text: Name,
        legal: bool,
    },
    Result {
        winners: Option<Expr>,
        reason: Option<Name>,
    },
    /// With its reason.
    Lost(Option<Name>),
    /// A strategy, and the move that it makes.
    Chooses(Expr, Name),
    Holds(Expr),
}

impl Fact {
    /// The cards of a pile, with `4 of seed` as four.
    pub fn written_out(mut items: &[Name]) -> Vec<&Name> {
        let mut cards = Vec::new();
        while let [first, rest @ ..] = items {
            let (copies, card) = match (first.text.parse::<usize>(), rest) {
                (Ok(copies), [of, card, ..]) if of.text == "of" => (Some(copies), card),
                _ => (None, first),
            };
            // One more than any game has is enough to be refused.
            let room = (limits::SET_SIZE + 1).saturating_sub(cards.len());
            cards.extend(std::iter::repeat_n(card, copies.map_or(1, |copies| copies.min(room))));
            items = &items[if copies.is_some() { 3 } else { 1 }..];
        }
        cards
    }
}
