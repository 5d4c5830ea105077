//! The words that begin a line, each with an example, and plain words for what the parser wants.

use super::scene::{Place, Scene};
use crate::diagnostic::{Diagnostic, quoted};
use crate::syntax::Rule;

/// A word that begins a line, and examples of such a line.
pub type Form = (&'static str, &'static [&'static str]);

const DECLARATIONS: &[Form] = &[
    ("game", &["game \"Title\"", "game \"Title\" extends other"]),
    ("use", &["use standard_cards"]),
    ("players", &["players south facing up, north facing down", "players 1 to 4"]),
    ("team", &["team evens = [p2, p4]"]),
    ("setting", &["setting hand_size = 5 in 1..10"]),
    ("board", &["board 7 by 6", "board { . . . }"]),
    ("place", &["place York, Kings_Lynn", "place Hull at (4, 2)"]),
    ("route", &["route York - Leeds - Hull", "route ferry: Hull -> Bruges length 3"]),
    ("places", &["places from \"towns.csv\"", "places from \"map.xlsx\" sheet \"Towns\", routes in \"Roads\""]),
    ("routes", &["routes from \"roads.csv\""]),
    ("region", &["region home = S for south, N for north"]),
    ("pattern", &["pattern sideways { x @ x }"]),
    ("property", &["property suit = cups as C, coins as O", "property rank = 1..7"]),
    (
        "cards",
        &[
            "cards pack = each rank and suit",
            "cards extras = wild, blank",
            "cards pool from \"game.xlsx\" sheet \"Units\", names in \"Unit\", copies in \"Qty\"",
        ],
    ),
    ("card", &["card Sapper { when died(this, cell): hurt(adjacent(cell).cards, 2) }"]),
    ("deck", &["deck aggro = 3 Scout, 2 Hawk", "deck control = column \"Control\""]),
    ("die", &["die combat = hit, hit, miss"]),
    ("piece", &["piece pawn"]),
    ("secret", &["secret piece spy", "secret action hide(cell in board): put spy on cell"]),
    ("ink", &["ink red = cards where red"]),
    ("face", &["face troop = cost, attack, text, picture \"art/{name}.png\" for pool where cost > 0"]),
    ("zone", &["zone deck hidden, holds standard_deck", "zone hand per player, seen by owner"]),
    ("variable", &["variable pot = 0", "variable leader: player"]),
    ("score", &["score points per player = 0"]),
    ("measure", &["measure battles = 0"]),
    ("note", &["note quiet_moves = 0"]),
    ("stat", &["stat attack, health", "stat reach per player = 1 at most 3"]),
    ("define", &["define high(card) = card.rank > 10", "define burn(card) { put card on discard }"]),
    ("setup", &["setup: shuffle deck"]),
    ("turn", &["turn: ask me to play"]),
    ("play", &["play: repeat: take turn"]),
    ("step", &["step burn after refill: deal 1 from deck to discard"]),
    ("action", &["action lay(card in me.hand) is play: put card on pile"]),
    ("restrict", &["restrict lay as only_red: red(card)"]),
    ("allow", &["allow move as far: to in leap(from)"]),
    ("event", &["event battle(attacker: card, cell)"]),
    ("timing", &["timing after each play: flip, sweep", "timing hide after flip"]),
    ("effect", &["effect burn when exposed(card) where red(card) once at sweep: put card on discard"]),
    ("order", &["order triggers: active first, oldest first", "order deaths: chosen by active"]),
    ("strategy", &["strategy money { buy Gold }"]),
    ("house", &["house quick \"Smaller hands\" { replace setting hand_size = 3 }"]),
    ("with", &["with aces, twos"]),
    ("without", &["without aces"]),
    ("replace", &["replace setting hand_size = 3"]),
    ("remove", &["remove effect burn"]),
    ("reorder", &["reorder step refill before play", "reorder timing hide before flip"]),
    ("example", &["example \"title\" { expect not over }"]),
];

const STATEMENTS: &[Form] = &[
    ("put", &["put card on discard", "put card on cell face down"]),
    ("deal", &["deal 2 from deck to me.hand"]),
    ("board", &["board { white:king . black:king }"]),
    ("turn", &["turn card face up"]),
    ("shuffle", &["shuffle deck"]),
    ("show", &["show me.hand to opponent"]),
    ("reveal", &["reveal card in me.hand where red(card)"]),
    ("let", &["let size = count(me.hand)"]),
    ("if", &["if empty(deck): shuffle pile"]),
    ("for", &["for player in players: deal 1 from deck to player.hand"]),
    ("while", &["while any(me.hand): ask me to play"]),
    ("repeat", &["repeat 3: ask me to play"]),
    ("stop", &["stop"]),
    ("ask", &["ask me to play", "ask me to attack, defend or pass"]),
    ("choose", &["choose target in board.cards \"Who is hit?\": put target on discard"]),
    ("silence", &["silence target until end of turn"]),
    ("announce", &["announce damage(cell)"]),
    ("cancel", &["cancel"]),
    ("take", &["take turn"]),
    ("win", &["win me \"ran out of cards\""]),
    ("lose", &["lose me \"could not move\""]),
    ("draw", &["draw \"the deck ran out\""]),
    ("knock", &["knock out me \"ran out of lives\""]),
    ("say", &["say \"{me} takes the trick\""]),
    ("tell", &["tell me \"the top card is {deck.top.suit}\"", "tell me which card in deck where red(card)"]),
    ("step", &["step mix: shuffle deck"]),
];

const CARD_RULES: &[Form] = &[
    ("when", &["when played(this): deal 1 from deck to me.hand"]),
    ("before", &["before hurt(this, amount): amount -= 1"]),
    ("after", &["after attack(this, target): put target on discard"]),
    ("at", &["at dawn: me.life += 1"]),
    ("effect", &["effect blast when died(this): opponent.life -= 1"]),
    ("while", &["while in play: this.attack += 1"]),
    ("pattern", &["pattern reach { x @ x }"]),
    ("action", &["action zap(target in board.cards) is play: put target on discard"]),
];

const ADVICE: &[Form] = &[
    ("prefer", &["prefer buy(card) by card.cost"]),
    ("estimate", &["estimate by turn_number"]),
    ("setting", &["setting greed = 4 in 1..9"]),
    ("remove", &["remove buy Silver"]),
];

const EXAMPLE_LINES: &[Form] = &[
    ("with", &["with aces"]),
    ("without", &["without aces"]),
    ("set", &["set hand_size = 3"]),
    ("given", &["given south to play, south.hand = [KH, 5S]"]),
    ("so", &["so far chance: ? ? KS JH, ann: bet"]),
    ("chance", &["chance 6"]),
    ("play", &["play attack KH b5"]),
    ("expect", &["expect pile = [KH]", "expect count(deck) == 3", "expect south wins"]),
];

pub fn forms(place: Place) -> &'static [Form] {
    match place {
        Place::Declarations => DECLARATIONS,
        Place::Statements => STATEMENTS,
        Place::Card => CARD_RULES,
        Place::Strategy => ADVICE,
        Place::Example => EXAMPLE_LINES,
        Place::Drawing => &[],
    }
}

pub fn openers(place: Place) -> impl Iterator<Item = &'static str> {
    forms(place).iter().map(|form| form.0)
}

pub fn opens(place: Place, word: &str) -> bool {
    openers(place).any(|opener| opener == word)
}

pub fn example(place: Place, word: &str) -> Option<String> {
    forms(place).iter().find(|form| form.0 == word).map(|form| quoted(form.1, "or"))
}

pub fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("k_").map(str::to_string)
}

pub fn keywords() -> Vec<String> {
    Rule::all_rules().iter().filter_map(|&rule| keyword(rule)).chain(["mod".to_string()]).collect()
}

/// The one thing that would best carry the clause on.
pub fn wanted(scene: &Scene) -> Option<String> {
    const MOST_LISTED: usize = 5;
    let parts = [
        (Rule::statement, "a statement"),
        (Rule::card_rule, "a rule"),
        (Rule::card_body, "`:` and a rule, or several between `{` and `}`,"),
        (Rule::advice, "a move"),
        (Rule::criterion, "`oldest first`, `newest first`, `active first` or `chosen by PLAYER`"),
        (Rule::deck_entry, "some cards"),
        (Rule::body, "`:` and a statement, or several between `{` and `}`,"),
        (Rule::zone_option, "`open`, `hidden`, `seen by`, `per player`, `holds` or `refills from`"),
        (Rule::anchor, "`before` or `after`"),
        (Rule::coordinate, "a number"),
        (Rule::place, "the name of a place"),
        (Rule::chain, "a route, such as `York - Leeds`"),
        (Rule::design_part, "a column, a pattern or `picture`"),
        (Rule::piece, "a name"),
        (Rule::equals, "`=`"),
        (Rule::colon, "`:`"),
        (Rule::open_brace, "`{`"),
        (Rule::file_name, "a name"),
        (Rule::text, "a text in double quotes"),
        (Rule::move_text, "a move"),
        (Rule::pile_card, "a card"),
        (Rule::name, "a name"),
    ];
    if scene.wants_value() {
        return Some("a value".to_string());
    }
    let mut keywords = scene.expected_keywords();
    if keywords == ["face"] {
        keywords = vec!["face up".to_string(), "face down".to_string()];
    }
    let part = parts.iter().find(|(rule, _)| scene.expects(*rule)).map(|(_, words)| words.to_string());
    part.or_else(|| (1..=MOST_LISTED).contains(&keywords.len()).then(|| quoted(&keywords, "or")))
}

impl Scene<'_> {
    pub fn expected_keywords(&self) -> Vec<String> {
        self.expected.iter().filter_map(|&rule| keyword(rule)).collect()
    }

    /// Adds an example of how the clause is written.
    pub fn with_form(&self, error: Diagnostic) -> Diagnostic {
        match example(self.place, self.opening().text) {
            Some(example) => error.hint(format!("`{}` is written like this: {example}", self.opening().text)),
            None => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_in_a_hint_parses() {
        for (forms, before, after) in [
            (DECLARATIONS, "", ""),
            (CARD_RULES, "card A {\n", "\n}"),
            (ADVICE, "strategy s {\n", "\n}"),
            (STATEMENTS, "setup {\n", "\n}"),
            (EXAMPLE_LINES, "example \"e\" {\n", "\n}"),
        ] {
            for example in forms.iter().flat_map(|form| form.1) {
                assert!(crate::syntax::parse_in_full(0, &format!("{before}{example}{after}")).is_ok(), "{example}");
            }
        }
    }
}
