//! The cards that each player had and played in one game, and its opening.

use std::collections::BTreeMap;

use super::associations::Share;
use super::associations::{Associations, Stratum};
use super::details::Details;
use crate::diagnostic::counted;
use crate::engine::{Coverage, GameInstance, Holders, Move};
use crate::lab::stats::Merge;
use crate::model::{CardId, Model, Type};

/// An action and one of its choices.
type Role = (usize, usize);

pub struct Exposure<'a> {
    model: &'a Model,
    namesakes: &'a [usize],
    seating: usize,
    /// At the first decision, if there was one.
    holders: Option<Holders>,
    plays: Vec<Plays>,
    opening: Option<Opening>,
}

/// The cards chosen in one role.
struct Plays {
    role: Role,
    /// For each player, how many cards they chose each time.
    sizes: Vec<Vec<usize>>,
    /// For each face, the players who have chosen it.
    players: Vec<u16>,
    /// Each face, a player who chose it, and the first of their times that they did.
    firsts: Vec<(usize, usize, usize)>,
}

/// The first real choice.
struct Opening {
    name: String,
    player: usize,
    moves: usize,
}

/// The shares of many games by face, since to look each up by its name would take longer than the game did.
#[derive(Default)]
pub struct Ledger {
    dealt: Vec<Share>,
    played: Vec<Share>,
    by_role: BTreeMap<Role, Vec<Share>>,
}

fn share_of(shares: &mut Vec<Share>, face: usize) -> &mut Share {
    shares.resize_with(shares.len().max(face + 1), Share::default);
    &mut shares[face]
}

impl Ledger {
    pub fn add_to(self, model: &Model, details: &mut Details) {
        let add = |shares: Vec<Share>, list: &mut Associations| {
            for (face, share) in model.world.faces.iter().zip(shares).filter(|(_, share)| share.games > 0) {
                list.share_of(&face.spellings[0]).merge(&share);
            }
        };
        add(self.dealt, &mut details.dealt);
        add(self.played, &mut details.played);
        self.by_role.into_iter().for_each(|(role, shares)| {
            add(shares, details.played_by_action.entry(role_name(model, role)).or_default())
        });
    }
}

/// How a game came out.
struct Fate {
    number: u64,
    winners: u16,
    /// By player.
    seats: Vec<Stratum>,
}

impl Fate {
    fn has_won(&self, player: usize) -> bool {
        self.winners >> player & 1 == 1
    }

    /// Counts the players who had or did one thing, and gives their bits.
    fn add(&self, share: &mut Share, cases: impl IntoIterator<Item = (usize, Stratum)>) -> u16 {
        let mut players = 0;
        for (player, stratum) in cases {
            players |= 1 << player;
            share.add_stratum(stratum);
        }
        share.add(self.number, players, self.winners);
        players
    }
}

impl<'a> Exposure<'a> {
    /// The game must have just been set up.
    pub fn new(model: &'a Model, namesakes: &'a [usize], instance: &GameInstance, seating: usize) -> Self {
        let holders = instance.to_move().map(|_| instance.holders());
        Self { model, namesakes, seating, holders, plays: Vec::new(), opening: None }
    }

    /// Hears of a move just before it is made.
    pub fn note(&mut self, instance: &GameInstance, player: usize, chosen: &Move) {
        let model = self.model;
        for (choice, (ty, value)) in chosen.typed_choices(model).enumerate() {
            let (Some(action), Type::CARD | Type::CARDS) = (chosen.action, ty) else { continue };
            let faces = || value.members().cards().filter_map(|card| face_of(model, card));
            if let size @ 1.. = faces().count() {
                let Plays { sizes, players, firsts, .. } = self.plays_in((self.namesakes[action], choice));
                for face in faces() {
                    firsts.extend((players[face] >> player & 1 == 0).then_some((face, player, sizes[player].len())));
                    players[face] |= 1 << player;
                }
                sizes[player].push(size);
            }
        }
        if self.opening.is_none() && instance.move_count() > 1 {
            self.opening =
                Some(Opening { name: self.opening_name(instance, chosen), player, moves: instance.move_count() });
        }
    }

    pub fn has_opening(&self) -> bool {
        self.opening.is_some()
    }

    fn plays_in(&mut self, role: Role) -> &mut Plays {
        let at = self.plays.iter().position(|plays| plays.role == role).unwrap_or_else(|| {
            let world = &self.model.world;
            let (sizes, players) = (vec![Vec::new(); world.players.len()], vec![0; world.faces.len()]);
            self.plays.push(Plays { role, sizes, players, firsts: Vec::new() });
            self.plays.len() - 1
        });
        &mut self.plays[at]
    }

    /// Cards from a hand are left out where something else is chosen too, or no opening would come up twice.
    fn opening_name(&self, instance: &GameInstance, chosen: &Move) -> String {
        let (world, Some(action)) = (&self.model.world, chosen.action) else { return "pass".to_string() };
        let action = &self.model.actions[action];
        let words = chosen.typed_choices(self.model).map(|(ty, value)| match ty {
            Type::CARD if world.zone_at(instance.place_of(value.id())).is_none() => {
                world.place_name(instance.place_of(value.id()))
            }
            Type::CARD if action.choices.len() > 1 => "…".to_string(),
            Type::CARDS => counted(value.set().len(), "card"),
            ty => world.describe(ty, value),
        });
        std::iter::once(action.name.clone()).chain(words).collect::<Vec<_>>().join(" ")
    }

    /// Adds game `number`, which has ended.
    pub fn count(
        &self,
        number: u64,
        winners: u16,
        instance: &GameInstance,
        coverage: &Coverage,
        details: &mut Details,
        ledger: &mut Ledger,
    ) {
        let seat = |player: usize| Stratum::of_seat(self.seating, player, instance.tally().first_player.index());
        let fate = Fate { number, winners, seats: (0..self.model.world.players.len()).map(seat).collect() };
        // A game can run a long way before its first decision, and cards that were won by then were not dealt.
        let moments = [&coverage.holders_at_first_turn, &self.holders, &coverage.holders_at_first_take];
        match moments.into_iter().flatten().next() {
            Some(holders) => self.count_dealt(&fate, holders, &mut details.dealt, &mut ledger.dealt),
            None => self.count_dealt(&fate, &instance.holders(), &mut details.dealt, &mut ledger.dealt),
        }
        self.count_played(&fate, details, ledger);
        if let Some(Opening { name, player, moves }) = &self.opening {
            let (list, stratum) = (&mut details.openings, fate.seats[*player].with(*moves, 0));
            list.add_baseline(stratum, 1, fate.has_won(*player));
            let players = fate.add(list.share_of(name), [(*player, stratum)]);
            list.usual.add(number, players, winners);
        }
    }

    fn count_dealt(&self, fate: &Fate, holders: &Holders, list: &mut Associations, shares: &mut Vec<Share>) {
        let (mut sizes, mut faces) = (vec![0; fate.seats.len()], vec![0u16; self.model.world.faces.len()]);
        for (card, &holder) in holders.iter().enumerate() {
            if let Some((face, player)) = face_of(self.model, card.into()).zip(holder) {
                sizes[player.index()] += 1;
                faces[face] |= 1 << player.index();
            }
        }
        let everyone = || (0..sizes.len()).map(|player| (player, fate.seats[player].with(sizes[player], 0)));
        everyone().for_each(|(player, stratum)| list.add_baseline(stratum, 1, fate.has_won(player)));
        list.usual.add(fate.number, ((1u32 << sizes.len()) - 1) as u16, fate.winners);
        for (face, players) in faces.into_iter().enumerate().filter(|&(_, players)| players != 0) {
            fate.add(share_of(shares, face), everyone().filter(|(player, _)| players >> player & 1 == 1));
        }
    }

    /// Winners often play more cards than losers, so a player's third card is held against other third cards.
    fn count_played(&self, fate: &Fate, details: &mut Details, ledger: &mut Ledger) {
        let mut in_any_role = vec![0; self.model.world.faces.len()];
        for Plays { role, sizes, firsts, .. } in &self.plays {
            let list = details.played_by_action.entry(role_name(self.model, *role)).or_default();
            let shares = ledger.by_role.entry(*role).or_default();
            let stratum =
                |player: usize, ordinal: usize| fate.seats[player].with(sizes[player][ordinal], ordinal as u64);
            for (player, sizes) in sizes.iter().enumerate() {
                for (ordinal, &size) in sizes.iter().enumerate() {
                    list.add_baseline(stratum(player, ordinal), size as u64, fate.has_won(player));
                }
            }
            let mut firsts = firsts.clone();
            firsts.sort_unstable();
            for of_face in firsts.chunk_by(|a, b| a.0 == b.0) {
                let (face, cases) =
                    (of_face[0].0, of_face.iter().map(|&(_, player, at)| (player, stratum(player, at))));
                let players = fate.add(share_of(shares, face), cases);
                list.usual.add(fate.number, players, fate.winners);
                in_any_role[face] |= players;
            }
        }
        for (face, players) in in_any_role.into_iter().enumerate().filter(|&(_, players)| players != 0) {
            details.played.usual.add(fate.number, players, fate.winners);
            share_of(&mut ledger.played, face).add(fate.number, players, fate.winners);
        }
    }
}

fn role_name(model: &Model, (action, choice): Role) -> String {
    let action = &model.actions[action];
    let of_cards = action.choices.iter().filter(|one| matches!(model.type_of(one.local), Type::CARD | Type::CARDS));
    match action.choices.get(choice).filter(|_| of_cards.count() > 1) {
        Some(choice) => format!("{}.{}", action.name, model.locals[choice.local.0].name),
        None => action.name.clone(),
    }
}

/// A piece has none that matters.
fn face_of(model: &Model, card: CardId) -> Option<usize> {
    Some(model.world.cards[card].face).filter(|&face| !model.world.faces[face].is_piece)
}
