//! The face of a card that has just a suit and a rank.

use super::courts::court;
use super::suits;
use crate::model::world::PropertyValue;
use crate::model::{CardId, World};
use crate::publish::markup::{Element, element, number};
use crate::publish::typeset::label;
use crate::render::pictures::design_of;

const THIRD: f64 = 1.0 / 3.0;
/// From two to ten, the heights of the pips in the two side columns and in the middle one, from -1 to 1.
const PIPS: [[&[f64]; 2]; 9] = [
    [&[], &[-1.0, 1.0]],
    [&[], &[-1.0, 0.0, 1.0]],
    [&[-1.0, 1.0], &[]],
    [&[-1.0, 1.0], &[0.0]],
    [&[-1.0, 0.0, 1.0], &[]],
    [&[-1.0, 0.0, 1.0], &[-0.5]],
    [&[-1.0, 0.0, 1.0], &[-0.5, 0.5]],
    [&[-1.0, -THIRD, THIRD, 1.0], &[0.0]],
    [&[-1.0, -THIRD, THIRD, 1.0], &[-2.0 * THIRD, 2.0 * THIRD]],
];

pub struct Standard {
    pub suit: String,
    pub rank: String,
    /// The rank as it is in the corner.
    pub index: String,
    /// The places of the suit and the rank in their orders.
    pub order: [i64; 2],
}

impl Standard {
    /// A card that a `face` declaration is for has none.
    pub fn of(world: &World, card: CardId) -> Option<Self> {
        let values = &world.face(card).values;
        let find = |name: &str| {
            let &(property, value) = values.iter().find(|(property, _)| world.properties[*property].name == name)?;
            Some((value, world.properties[property].values.iter().find(|named| named.value == value)))
        };
        let word =
            |(value, named): (i64, Option<&PropertyValue>)| named.map_or(value.to_string(), |one| one.name.clone());
        let (suit, rank) =
            find("suit").zip(find("rank")).filter(|_| values.len() == 2 && design_of(world, card).is_none())?;
        let index = rank.1.and_then(|named| named.spellings.first().cloned()).unwrap_or_else(|| word(rank));
        Some(Self { suit: word(suit), rank: word(rank), index, order: [suit.0, rank.0] })
    }

    /// A negative scale turns it upside down.
    fn sign(&self, [x, y]: [f64; 2], scale: f64) -> Element {
        let transform = format!("translate({} {}) scale({})", number(x), number(y), number(scale));
        element("path").set("d", suits::outline(&self.suit, self.order[0])).set("transform", transform)
    }

    /// A large index and one sign.
    pub(super) fn brief(&self) -> Element {
        let index = label(&self.index, [21.0, 24.0], 40.0, 36.0);
        element("g").children([index, self.sign([20.0, 59.0], 1.15), self.sign([63.0, 101.0], 2.5)])
    }

    pub(super) fn full(&self) -> Element {
        let corner = |angle: u32| {
            let parts = [label(&self.index, [13.5, 17.0], 25.0, 21.0), self.sign([13.5, 39.0], 0.72)];
            element("g").set("transform", format!("rotate({angle} 50 70)")).children(parts)
        };
        let name = suits::traditional(&self.suit)
            .is_none()
            .then(|| label(&self.suit.replace('_', " "), [50.0, 9.0], 9.0, 46.0));
        element("g").children(self.middle()).children([corner(0), corner(180)]).children(name)
    }

    fn middle(&self) -> Vec<Element> {
        let pip = |x: f64, height: f64| self.sign([x, 70.0 + height * 41.0], if height > 0.0 { -0.92 } else { 0.92 });
        match if self.rank == "ace" { Ok(1) } else { self.rank.parse::<i64>() } {
            Err(_) => court(&self.rank, &self.sign([68.5, 42.0], 0.42)),
            Ok(1) => vec![self.sign([50.0, 70.0], 2.3)],
            Ok(count @ 2..=10) => {
                let [sides, centre] = PIPS[count as usize - 2];
                let sides = sides.iter().flat_map(|&height| [pip(35.0, height), pip(65.0, height)]);
                sides.chain(centre.iter().map(|&height| pip(50.0, height))).collect()
            }
            Ok(_) => vec![label(&self.rank, [50.0, 56.0], 36.0, 48.0), self.sign([50.0, 92.0], 1.2)],
        }
    }
}
