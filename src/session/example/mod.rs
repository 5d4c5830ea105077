//! The present position as an `example` to paste into a rule file.

mod given;
mod so_far;

use super::game::Session;
use super::snapshot::Snapshot;
use crate::diagnostic::Diagnostic;
use crate::engine::{CardView, EventKind, GameInstance, Outcome, Rng, View};
use crate::game::{Game, Options, Rules};
use crate::model::PlayerId;
use crate::model::world::BUILT_IN_VARIABLES;
use crate::{examples, load};

/// The games, and the moves of each, over which an example is held against the true game.
const PLAYOUTS: u64 = 4;
const MOVES_COMPARED: usize = 40;
const ELSEWHERE: &str = "# Play starts from its top, and so with a new turn. It will not go on as this game would.";

impl Session {
    /// Names only the cards that `viewer` knows. It is tried out, and what an example cannot say becomes a comment.
    ///
    /// `given` lines start play from its top, which may deal again or be elsewhere in a turn. Then the example has the
    /// moves `so far` in their place.
    pub fn as_example(&self, viewer: Option<PlayerId>) -> String {
        let mut given = given::lines(&self.instance, viewer);
        let (_, with_nothing_hidden) = self.written(given::lines(&self.instance, None));
        if !with_nothing_hidden.is_some_and(|game| self.goes_on_like(&game)) {
            if let Some((text, Some(game))) = so_far::lines(self, viewer).map(|lines| self.written(lines))
                && self.looks_like(&game, viewer)
            {
                return text;
            }
            given.insert(0, ELSEWHERE.to_string());
        }
        self.written(given).0
    }

    /// The example's text, and the game that starts at it if that passes.
    fn written(&self, position: Vec<String>) -> (String, Option<Game>) {
        let (world, mut snapshot) = (&self.game.model().world, Snapshot::of(&self.game.sources));
        let mut lines = [self.switches(&snapshot), position].concat();
        lines.extend(self.to_move().map(|player| format!("expect {} to play", world.players[player].name)));
        lines.sort_by_key(|line| line.starts_with("expect"));
        let (title, rules) = (self.title(), format!("{}\n", snapshot.files[&snapshot.root]));
        loop {
            let (mut text, mut starts) = (format!("example \"{title}\" {{\n"), Vec::new());
            for line in &lines {
                starts.push(rules.len() + text.len());
                text += &format!("  {}\n", line.replace('\n', "\n  "));
            }
            text += "}\n";
            snapshot.files.insert(snapshot.root.clone(), format!("{rules}{text}"));
            let faults = match tested(&snapshot, &title) {
                Ok(game) => return (text, Some(game)),
                Err(faults) => faults,
            };
            let places = faults.into_iter().flat_map(|fault| fault.labels).filter(|(span, _)| span.file == load::ROOT);
            let mut is_changed = false;
            for line in places.filter_map(|(span, _)| starts.iter().rposition(|&start| start <= span.start as usize)) {
                if !lines[line].starts_with('#') {
                    lines[line] = format!("# An example cannot say: {}", lines[line].replace('\n', "\n# "));
                    is_changed = true;
                }
            }
            if !is_changed {
                return (text, None);
            }
        }
    }

    /// Whether the other game begins at what the viewer sees now.
    fn looks_like(&self, other: &Game, viewer: Option<PlayerId>) -> bool {
        begun(other).is_some_and(|other| are_alike(&self.instance, &other, viewer))
    }

    /// Whether the other game, which hides the same cards, stays like this one through some random moves.
    fn goes_on_like(&self, other: &Game) -> bool {
        let Some(start) = begun(other) else { return false };
        (0..PLAYOUTS).all(|number| {
            let (mut own, mut other) = (self.instance.clone(), start.clone());
            let mut rng = Rng::for_player(0, number, PlayerId::default());
            [&mut own, &mut other].into_iter().for_each(|game| game.hand_over(Rng::for_chance(0, number)));
            own.take_history();
            for _ in 0..MOVES_COMPARED {
                let moves = own.notation().texts_for_person(false);
                if !are_alike(&own, &other, None) {
                    return own.outcome() == Some(Outcome::Unfinished);
                } else if moves.is_empty() {
                    break;
                }
                let index = rng.below(moves.len() as u64) as usize;
                let Some(same) = other.notation().find(&moves[index]) else { return false };
                own.play(index);
                other.play(same);
                // Copies can be numbered differently, and would then be shuffled differently.
                if own.take_history().iter().any(|event| matches!(event.kind, EventKind::Shuffled { .. })) {
                    break;
                }
            }
            true
        })
    }

    /// One that no example has yet.
    fn title(&self) -> String {
        let plain = format!("the position after move {}", self.moves_made());
        let is_taken =
            |title: &String| self.game.sources.files.iter().any(|file| file.text.contains(&format!("\"{title}\"")));
        let numbered = (2..).map(|number| format!("{plain} ({number})"));
        std::iter::once(plain.clone()).chain(numbered).find(|title| !is_taken(title)).unwrap_or_default()
    }

    /// The house rules and settings that differ from the file's own.
    fn switches(&self, snapshot: &Snapshot) -> Vec<String> {
        let usual = Rules::load(snapshot, &snapshot.root).and_then(|rules| rules.build(&Options::default())).ok();
        let Options { with, without, settings, .. } = self.game.switches_from(usual.as_ref());
        let lists = [("with", with), ("without", without)].into_iter().filter(|(_, names)| !names.is_empty());
        let sets = settings.iter().map(|(name, value)| format!("set {name} = {value}"));
        lists.map(|(word, names)| format!("{word} {}", names.join(", "))).chain(sets).collect()
    }
}

/// The game at that example, or what `houserule test` would say of it.
fn tested(snapshot: &Snapshot, title: &str) -> Result<Game, Vec<Diagnostic>> {
    let options = Options { example: Some(title.to_string()), ..Options::default() };
    let game = Rules::load(snapshot, &snapshot.root).and_then(|rules| rules.build(&options));
    let game = game.map_err(|problems| problems.diagnostics)?;
    examples::run(&game).map_err(|fault| vec![fault]).map(|()| game)
}

fn begun(game: &Game) -> Option<GameInstance> {
    let mut instance = GameInstance::traced(&game.program);
    examples::begin(game, &mut instance, Rng::for_chance(0, 1)).ok().map(|()| instance)
}

/// Whether the cards that the viewer can look at, the variables and the number of moves are the same.
fn are_alike(one: &GameInstance, other: &GameInstance, viewer: Option<PlayerId>) -> bool {
    let outlook = |instance: &GameInstance| {
        let world = instance.world();
        let view = viewer.map_or_else(|| View::of(instance, None), |viewer| View::for_person(instance, viewer, false));
        let face = |card: &CardView| (card.card.map(|card| world.cards[card].face), card.face_up);
        let piles: Vec<Vec<_>> = view.piles.iter().map(|pile| pile.iter().map(face).collect()).collect();
        let variables: Vec<_> = view.variables.into_iter().skip(BUILT_IN_VARIABLES).collect();
        (piles, variables, instance.to_move(), instance.move_count())
    };
    outlook(one) == outlook(other)
}
