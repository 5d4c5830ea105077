//! Moves whose legality gives away a card that the mover cannot know.
//!
//! The text of a rule does not always show this, since `face_up(card) and red(card)` is safe. So a few games
//! are played, and at each decision the cards that the mover cannot know are dealt afresh.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Diagnostic;
use crate::engine::{GameInstance, Imaginer, Limits, Outcome, Rng, Status};
use crate::game::Game;
use crate::model::PlayerId;

const GAMES: u64 = 4;
const LENGTH: Limits = Limits { turns: 60, moves: 60 };
const DEALS_PER_DECISION: usize = 2;
/// In moves that are replayed for one deal.
const EFFORT: u64 = 1_000;
/// Decisions with more legal moves than this are played but not compared.
const MOST_MOVES: usize = 1_000;
/// The moves that may be compared in one `check`, under all house rules together.
const MOVES_IN_ALL: usize = 500_000;

#[derive(Default)]
pub struct Search {
    moves_compared: usize,
}

impl Search {
    pub fn warnings(&mut self, game: &Game) -> Vec<Diagnostic> {
        let model = game.model();
        if !game.program.has_secrets || model.offers_only_what_is_seen() {
            return Vec::new();
        }
        let mut instance = GameInstance::traced(&game.program);
        instance.set_limits(LENGTH);
        let (declares_secrets, seals_moves) = (model.declares_secrets(), model.seals_moves());
        let mut trial = Trial {
            declares_secrets,
            seals_moves,
            instance: GameInstance::traced(&game.program),
            imaginer: Imaginer::default(),
        };
        trial.imaginer.effort = EFFORT;
        // One move that shows it, for each action.
        let mut telling: BTreeMap<String, String> = BTreeMap::new();
        for number in 1..=GAMES {
            let mut rng = Rng::for_player(0, number, PlayerId::default());
            instance.begin(Some(Rng::for_chance(0, number)));
            while let Status::Decision(player) = *instance.status()
                && self.moves_compared < MOVES_IN_ALL
            {
                if instance.move_count() <= MOST_MOVES {
                    for text in trial.unsure_moves(&instance, player, &mut rng) {
                        telling.entry(text.split(' ').next().unwrap_or_default().to_string()).or_insert(text);
                    }
                }
                self.moves_compared += instance.move_count().min(MOST_MOVES);
                instance.play(rng.below(instance.move_count() as u64) as usize);
            }
            // An endless rule is slow to fail, and `run` explains it.
            if matches!(instance.outcome(), Some(Outcome::Failed(_))) {
                break;
            }
        }
        let actions = model.actions.iter().filter_map(|action| Some((action, telling.remove(&action.name)?)));
        actions
            .map(|(action, text)| {
                let (what, how, whose) = match declares_secrets {
                    true => ("something", "the secrets were", "secret"),
                    false => ("a card", "the hidden cards lay", "card"),
                };
                let message =
                    format!("whether `{}` is legal depends on {what} that the mover cannot know", action.name);
                let cure = if declares_secrets { "" } else { "test `face_up(...)` first, or " };
                Diagnostic::warning(action.span, message)
                    .label(format!("in a trial game, `{text}` was legal or not as {how}"))
                    .hint(format!("the list of legal moves would give the {whose} away"))
                    .hint(format!("{cure}allow the move and let its body look at the {whose}"))
            })
            .collect()
    }
}

struct Trial {
    declares_secrets: bool,
    seals_moves: bool,
    instance: GameInstance,
    imaginer: Imaginer,
}

impl Trial {
    /// The moves that are legal in only some of the deals that `player` cannot tell apart.
    fn unsure_moves(&mut self, truth: &GameInstance, player: PlayerId, rng: &mut Rng) -> Vec<String> {
        let texts = |instance: &GameInstance| instance.notation().texts().into_iter().collect::<BTreeSet<String>>();
        let (legal, mut unsure) = (texts(truth), Vec::new());
        for _ in 0..DEALS_PER_DECISION {
            if !self.declares_secrets && !self.seals_moves {
                Imaginer::redeal(truth, player, rng, &mut self.instance);
            } else if !self.imaginer.imagine(truth, player, rng, &mut self.instance) {
                break;
            }
            if *self.instance.status() == Status::Decision(player) && self.instance.move_count() <= MOST_MOVES {
                unsure.extend(legal.symmetric_difference(&texts(&self.instance)).cloned());
            } else if !self.seals_moves {
                // The mover had nothing left to choose. With sealed moves, it may just be that others choose again first.
                unsure.extend(legal.iter().cloned());
            }
        }
        unsure
    }
}
