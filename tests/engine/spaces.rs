use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Episode, Spaces};
use crate::engine::{CardView, Limits, Rng, Seat, View};
use crate::game::{Options, Rules};
use crate::load::store::{Disk, shipped_games};
use crate::model::PlayerId;

fn observed(spaces: &Spaces, episode: &Episode, player: PlayerId) -> (Vec<f32>, Vec<i8>) {
    let (mut observation, mut mask) = (vec![0.0; spaces.observer.size()], vec![0; spaces.vocabulary.names.len()]);
    episode.observe(player, &mut observation, &mut mask);
    (observation, mask)
}

fn allowed(spaces: &Spaces, episode: &Episode) -> Vec<usize> {
    (0..spaces.vocabulary.names.len()).filter(|&token| episode.allows(token)).collect()
}

/// The number of the move that each way through the masks ends in.
fn reachable(spaces: &Spaces, episode: &Episode) -> Vec<usize> {
    let onward = |token: usize| {
        let mut next = episode.clone();
        next.step(token).map_or_else(|| reachable(spaces, &next), |index| vec![index])
    };
    allowed(spaces, episode).into_iter().flat_map(onward).collect()
}

fn each_position(rules: Rules, moves: usize, mut visit: impl FnMut(&Arc<Spaces>, &Episode)) {
    let spaces = Arc::new(Spaces::new(&rules.build(&Options::default()).unwrap().program));
    let (mut episode, mut rng) = (Episode::new(&spaces, Limits::default()), Rng::for_chance(1, 1));
    episode.begin(1, 1);
    for made in 0..moves {
        if episode.instance().to_move().is_none() {
            break;
        } else if made % 8 == 0 {
            visit(&spaces, &episode);
        }
        while let tokens = allowed(&spaces, &episode)
            && episode.step(tokens[rng.below(tokens.len() as u64) as usize]).is_none()
        {}
    }
}

fn assert_each_move_has_one_way(name: &str, spaces: &Spaces, episode: &Episode) {
    let (ways, count) = (reachable(spaces, episode), episode.instance().move_count());
    assert_eq!((ways.len(), BTreeSet::from_iter(ways).len()), (count, count), "{name}");
}

fn assert_cards_are_as_viewed(name: &str, spaces: &Spaces, episode: &Episode) {
    let (game, observer, player) = (episode.instance(), &spaces.observer, PlayerId::default());
    let (view, (observation, _)) =
        (View::of(game, game.is_traced().then_some(player)), observed(spaces, episode, player));
    let [counts, order] =
        [2, 3].map(|part| observation[observer.parts[part].start..].chunks(observer.parts[part].shape[1]));
    for ((&place, counts), order) in observer.places.iter().zip(counts).zip(order) {
        let (kinds, pile) = (&observer.kinds.names, &view.piles[place]);
        for column in 0..counts.len() {
            let fits = |card: &CardView| match kinds.get(column) {
                Some(kind) => card.card.map_or("?", |card| game.world().card_name(card)) == kind,
                None if column == counts.len() - 1 => card.face_up,
                None => card.owner == Some(PlayerId::new(column - kinds.len())),
            };
            let expected = [
                pile.iter().filter(|card| fits(card)).count(),
                pile.iter().rev().position(fits).map_or(0, |above| above + 1),
            ];
            assert_eq!([counts[column] as usize, order[column] as usize], expected, "{name}: {place:?}, {column}");
        }
    }
}

#[test]
fn in_every_shipped_game_each_move_has_one_spelling_and_nothing_hidden_is_observed() {
    for name in shipped_games().into_iter().filter(|name| !name.starts_with("breach-") && !name.starts_with("gatewar-"))
    {
        each_position(Rules::load(&Disk, name).unwrap(), 26, |spaces, episode| {
            if episode.instance().move_count() < 100 {
                assert_each_move_has_one_way(name, spaces, episode);
            }
            let game = episode.instance();
            assert_cards_are_as_viewed(name, spaces, episode);
            for player in game.world().players.keys().filter(|_| game.is_traced()) {
                let imagined =
                    Seat::of(game, player).unwrap().imagine(3).ok().filter(|other| other.to_move() == game.to_move());
                if let Some(imagined) = imagined {
                    assert!(
                        observed(spaces, episode, player) == observed(spaces, &Episode::at(spaces, imagined), player),
                        "{name}"
                    );
                }
            }
        });
    }
}

#[test]
fn a_number_of_any_size_can_be_spelt() {
    let text = "game \"Bids\"\nplayers ann, bob\nvariable pot = 1000\nturn: ask me to bid\n\
        action bid(sum in [0 - pot, -3, 0, 7, 10, 100, pot, pot + 1]): pot += 1\n";
    each_position(Rules::from_text(text).unwrap(), 1, |spaces, episode| {
        assert!(spaces.vocabulary.names.len() < 30);
        assert_each_move_has_one_way("bids", spaces, episode);
    });
}
