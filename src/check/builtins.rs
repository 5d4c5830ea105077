//! The names that every game has. An author's own names come first, and `expr/calls.rs` gives each its meaning.

use std::fmt;
use std::ops::RangeInclusive;

pub struct Signature {
    pub name: &'static str,
    /// How many values it takes.
    pub arity: RangeInclusive<usize>,
    /// How it is written, for a hint.
    pub usage: &'static str,
    /// What it takes and gives, in a designer's words.
    pub types: &'static str,

    pub doc: &'static str,
}

impl Signature {
    /// The words for what can stand before its dot.
    pub fn subjects(&self) -> impl Iterator<Item = &'static str> {
        let given = self.types.split_once("->").map_or("", |(given, _)| given);
        let first = if *self.arity.end() > 1 { given.split(',').next().unwrap_or(given) } else { given };
        first.split([' ', ',']).filter(|word| !word.is_empty())
    }
}

impl BuiltIn {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|built_in| built_in.signature().name == name)
    }

    /// The one of that name, if it can take so many values.
    pub fn taking(name: &str, given: usize) -> Option<Self> {
        Self::named(name).filter(|built_in| built_in.signature().arity.contains(&given))
    }

    /// Whether it gives way to any other meaning of its name, however far off. Each new built-in must.
    pub fn is_weak(self) -> bool {
        self as usize > Self::Can as usize
    }

    pub fn signature(self) -> &'static Signature {
        &SIGNATURES[self as usize]
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.signature().name)
    }
}

macro_rules! built_ins {
    ($($variant:ident $name:literal $least:literal..=$most:literal $types:literal $usage:literal $doc:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BuiltIn { $($variant,)* }

        impl BuiltIn {
            pub const ALL: &[BuiltIn] = &[$(BuiltIn::$variant,)*];
        }

        const SIGNATURES: &[Signature] =
            &[$(Signature { name: $name, arity: $least..=$most, usage: $usage, types: $types, doc: $doc },)*];
    };
}

built_ins! {
    True "true" 0..=0 "truth" "`true`"
        "Holds.",
    False "false" 0..=0 "truth" "`false`"
        "Does not hold.",
    None "none" 0..=0 "nothing" "`none`"
        "No card, player or other thing. It equals only itself.",
    Me "me" 0..=0 "player" "`me`"
        "Whoever chooses: in a turn its player, in an action its taker, in an effect whoever caused the event.",
    Active "active" 0..=0 "player" "`active`"
        "Whose turn it is.",
    NextPlayer "next_player" 0..=0 "player" "`next_player`"
        "Who takes the next turn. Rules may change it.",
    TurnNumber "turn_number" 0..=0 "number" "`turn_number`"
        "How many turns have begun.",
    Cancelled "cancelled" 0..=0 "truth" "`cancelled`"
        "Whether the action about to happen has been cancelled.",
    Board "board" 0..=0 "cells" "`board`"
        "Every cell.",
    Adjacent "adjacent" 0..=1 "cells -> cells" "`adjacent(cell)`"
        "The cells that share an edge with these. Alone, it is that pattern.",
    Teams "teams" 0..=0 "teams" "`teams`"
        "Every team.",
    Players "players" 0..=1 "team -> players" "`players` or `team.players`"
        "A team's members. Alone, every player.",
    Opponents "opponents" 0..=1 "player -> players" "`opponents` or `player.opponents`"
        "Those who are not on the player's side. Alone, of `me`.",
    Opponent "opponent" 0..=1 "player -> player" "`opponent` or `player.opponent`"
        "The other player of two. Alone, of `me`.",
    Cards "cards" 0..=1 "place or player -> cards" "`cards`, `zone.cards`, `cell.cards` or `player.cards`"
        "The cards in a place, or those that a player owns. Alone, every card.",
    Left "left" 1..=2 "player, number -> player" "`left(player)` or `left(player, seats)`"
        "The next player in turn order, or the one so many seats on.",
    Right "right" 1..=2 "player, number -> player" "`right(player)` or `right(player, seats)`"
        "The player before in turn order, or the one so many seats back.",
    Team "team" 1..=1 "player -> team" "`player.team`"
        "The player's team.",
    Owner "owner" 1..=1 "card, zone or route -> player" "`card.owner` or `zone.owner`"
        "Whose it is, or `none`.",
    Number "number" 1..=1 "zone, player or cell -> number" "`zone.number` or `player.number`"
        "Its place in its row of zones, in turn order or on the board, from 1.",
    Top "top" 1..=1 "place -> card" "`zone.top` or `cell.top`"
        "The card on top. It is missing if there is none.",
    Bottom "bottom" 1..=1 "place -> card" "`zone.bottom` or `cell.bottom`"
        "The card at the bottom. It is missing if there is none.",
    Above "above" 1..=1 "card -> cards" "`above(card)`"
        "The cards that lie on it.",
    Zone "zone" 1..=1 "card -> zone" "`card.zone`"
        "The zone that it lies in, or `none`.",
    Cell "cell" 1..=2 "card, or two numbers -> cell" "`card.cell` or `cell(column, row)`"
        "The cell that a card lies in, or the one at a column and row; or `none`.",
    Cells "cells" 1..=1 "player or cards -> cells" "`player.cells` or `cards.cells`"
        "The cells whose top card the player owns, or those that the cards lie in.",
    FaceUp "face_up" 1..=1 "card -> truth" "`face_up(card)`"
        "Whether it lies face up.",
    FaceDown "face_down" 1..=1 "card -> truth" "`face_down(card)`"
        "Whether it lies face down.",
    Row "row" 1..=1 "cell -> number" "`cell.row`"
        "Its row, from 1 at the bottom.",
    Column "column" 1..=1 "cell -> number" "`cell.column`"
        "Its column, from 1 at the left.",
    BackEdge "back_edge" 1..=1 "player -> cells" "`player.back_edge`"
        "The cells nearest to the player.",
    FarEdge "far_edge" 1..=1 "player -> cells" "`player.far_edge`"
        "The cells furthest from the player.",
    Around "around" 2..=3 "cells, pattern, player -> cells" "`around(cell, pattern)`"
        "The cells that the pattern reaches from any of these.",
    Stretch "stretch" 2..=2 "pattern, number -> pattern" "`stretch(pattern, distance)`"
        "The pattern at each distance from 1 to so many times its own.",
    Overshoots "overshoots" 3..=3 "cell, pattern, player -> truth" "`overshoots(cell, pattern, player)`"
        "Whether the pattern lands behind that player's back edge.",
    Slide "slide" 3..=4 "cell, pattern, cells, player -> cells" "`slide(cell, pattern, open_cells)`"
        "Each step repeated through the open cells, and onto the first other cell.",
    Connected "connected" 2..=4 "cells, cells, pattern, player -> cells" "`connected(cell, cells)`"
        "Those of the second cells that are joined to the first by steps.",
    Line "line" 2..=2 "cell, cells -> number" "`line(cell, cells)`"
        "The length of the longest straight line of these cells through the first.",
    Empty "empty" 1..=1 "things -> truth" "`empty(things)`"
        "Whether there are none.",
    Any "any" 1..=1 "things or conditions -> truth" "`any(things)` or `any(condition for thing in things)`"
        "Whether there are any, or whether any holds.",
    All "all" 1..=1 "conditions -> truth" "`all(condition for thing in things)`"
        "Whether every one holds.",
    Count "count" 1..=1 "things -> number" "`count(things)`"
        "How many there are.",
    Sum "sum" 1..=16 "numbers -> number" "`sum(a, b)`, `sum(things by number)` or `sum(number for thing in things)`"
        "Their total.",
    Max "max" 1..=16 "numbers -> number" "`max(a, b)` or `max(things by number)`"
        "The greatest. It is missing if there are none.",
    Min "min" 1..=16 "numbers -> number" "`min(a, b)` or `min(things by number)`"
        "The least. It is missing if there are none.",
    Abs "abs" 1..=1 "number -> number" "`abs(number)`"
        "The number without its sign.",
    First "first" 1..=1 "things -> thing" "`first(things)`"
        "The first in their order, which of a pile is the bottom card.",
    Last "last" 1..=1 "things -> thing" "`last(things)`"
        "The last in their order, which of a pile is the top card.",
    Overlap "overlap" 2..=2 "things, things -> things" "`overlap(things, others)`"
        "What two sets share.",
    Highest "highest" 1..=1 "things by number -> things" "`highest(thing in things by number)`"
        "All that tie for the highest key.",
    Lowest "lowest" 1..=1 "things by number -> things" "`lowest(thing in things by number)`"
        "All that tie for the lowest key.",
    Groups "groups" 1..=1 "cards by key -> sets of cards" "`groups(card in cards by key)`"
        "A set of cards for each key.",
    Runs "runs" 1..=1 "cards by number -> sets of cards" "`runs(card in cards by number)`"
        "A set of cards for each unbroken stretch of keys.",
    Subsets "subsets" 1..=2 "cards, sizes -> sets of cards" "`subsets(cards)` or `subsets(cards, size)`"
        "Every subset but the empty one, or those of these sizes.",
    Random "random" 1..=1 "things -> thing" "`random(things)`"
        "One at random.",
    Can "can" 1..=10 "player, action, choices -> truth" "`can(action)`, `can(action, card)` or `player.can(action)`"
        "Whether an action or group has a legal move, perhaps with its first choices given.",
    Play "play" 0..=0 "cards" "`play`"
        "The cards on the board, and in zones that are `in play`.",
    Silenced "silenced" 0..=1 "card -> truth" "`silenced` or `silenced(card)`"
        "Whether its own rules are switched off. Alone, every such card.",
    Out "out" 0..=1 "player -> truth" "`out` or `out(player)`"
        "Whether the player has been knocked out. Alone, every such player.",
    Kinds "kinds" 1..=1 "cards -> cards" "`kinds(cards)`"
        "One card of each name among these.",
    Copies "copies" 1..=1 "card -> cards" "`copies(card)`"
        "Every card with its name, itself included.",
    Printed "printed" 1..=1 "stat -> value" "`printed(card.attack)`"
        "A stat as it is printed, without modifiers.",
    Decks "decks" 0..=0 "decks" "`decks`"
        "Every deck.",
    Place "place" 1..=1 "card or word -> place" "`place(card)` or `place(card.destination)`"
        "The place of a map that has the same name, or `none`.",
    Routes "routes" 0..=2 "cells or player, cells -> routes" "`routes`, `routes(cell)`, `routes(from, to)` or `player.routes`"
        "The routes that touch some cells, lead from some to others, or are a player's. Alone, every route.",
    Route "route" 2..=2 "cell, cell -> route" "`route(from, to)`"
        "The route from one cell to the other, or `none`.",
    Ends "ends" 1..=1 "routes -> cells" "`route.ends`"
        "The cells that these routes join.",
    Length "length" 1..=1 "route -> number" "`route.length`"
        "What it adds to a distance.",
    Distance "distance" 2..=4 "cells, cells, cells, routes or pattern -> number" "`distance(from, to)`, perhaps with open cells and routes after them"
        "The length of the shortest way, or `none` if there is no way.",
    Within "within" 2..=4 "cells, number, cells, routes or pattern -> cells" "`within(from, distance)`, perhaps with open cells and routes after them"
        "The cells that are no further away than that.",
    Afterwards "afterwards" 1..=1 "value -> value" "`afterwards CONDITION` or `afterwards(VALUE)`"
        "What a formula would come to once the move in question has been made.",
    Most "most" 1..=3 "player, action, number -> number" "`most(action)`, `most(action, limit)` or `player.most(action)`"
        "The most moves of an action or group that a player could make in a row.",
    Repeats "repeats" 0..=1 "players -> number" "`repeats` or `repeats(players)`"
        "How many earlier turns of these players began from this position. Alone, of whoever is to move.",
}
