//! `houserule engine`, as a function from a line to its reply. `docs/protocol.md` describes it.

mod request;

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use crate::diagnostic::{Diagnostic, Problems, counted};
use crate::engine::chance::Stream;
use crate::engine::view::move_as_seen;
use crate::engine::{Outcome, Status, Table};
use crate::game::{Game, Options, Rules};
use crate::limits::{CHOSEN_SEEDS, ENGINE_TABLES, LINE_BYTES};
use crate::load::store::Store;
use crate::record::{Sitting, luck};
use crate::tell;
use request::{Load, Request, Start};

/// It reads nothing but rule files, and those from its store.
pub struct Engine<'a> {
    store: &'a dyn Store,
    /// For requests that bring no seed of their own.
    seeds: Stream,
    loaded: Option<(Game, Options)>,
    tables: BTreeMap<u64, Sitting>,
    /// How many tables there have been. A closed one's number is not used again.
    opened: u64,
    usual_table: Option<u64>,
}

type Answer = Result<Json, Problems>;

impl<'a> Engine<'a> {
    pub fn new(store: &'a dyn Store, seed: u64) -> Self {
        let seeds = Stream::for_chance(seed, 0);
        Self { store, seeds, loaded: None, tables: BTreeMap::new(), opened: 0, usual_table: None }
    }

    /// Every line gets one reply. One that is not `ok` has changed nothing.
    pub fn reply(&mut self, line: &[u8]) -> Json {
        let mut id = None;
        let request = read_object(line).and_then(|mut fields| {
            id = fields.shift_remove("id");
            Request::read(fields)
        });
        let answer = request.map_err(Problems::from).and_then(|request| self.answer(request));
        let mut reply = json!({ "ok": answer.is_ok() });
        id.into_iter().for_each(|id| reply["id"] = id);
        joined(
            reply,
            answer.unwrap_or_else(|problems| {
                let first = problems.diagnostics.first().map(|first| &first.message);
                json!({ "error": first, "diagnostics": problems.to_json() })
            }),
        )
    }

    fn answer(&mut self, request: Request) -> Answer {
        match request {
            Request::Load(load) => self.load(&load),
            Request::Start(start) => self.start(&start),
            Request::Legal { table } => self.at(table, |sitting| Ok(json!({ "legal": sitting.legal_moves() }))),
            Request::Apply { table, r#move } => self.at(table, |sitting| {
                sitting.play(&r#move)?;
                Ok(last_move(sitting))
            }),
            Request::Chance { table, outcome } => {
                self.at(table, |sitting| sitting.settle(&outcome.into_text()).map(|()| json!({})))
            }
            Request::View { table, player } => self.at(table, |sitting| {
                let viewer = player.map(|name| tell::find_player(sitting.game(), &name)).transpose()?;
                Ok(json!({ "state": tell::json::state(&sitting.game().model().world, &sitting.table().view(viewer)) }))
            }),
            Request::Clone { table } => {
                let copy = self.find(table)?.1.clone();
                self.open(copy)
            }
            Request::Undo { table, moves } => self.at(table, |sitting| {
                let too_many =
                    || Diagnostic::unplaced(format!("only {} can be undone", counted(sitting.moves_made(), "move")));
                sitting.go_to(sitting.moves_made().checked_sub(moves.unwrap_or(1)).ok_or_else(too_many)?);
                Ok(json!({}))
            }),
            Request::Result { table } => {
                self.at(table, |sitting| Ok(json!({ "result": result(sitting.game(), sitting.table()) })))
            }
            Request::Save { table } => self.at(table, |sitting| Ok(json!({ "record": sitting.to_record()? }))),
            Request::Restore { record, seed, chance } => {
                let mut sitting = Sitting::from_record("record", record.as_bytes())?;
                if chance == request::Chance::Random {
                    sitting.leave_to_chance(self.seed_or_any(seed));
                }
                self.open_as_usual(sitting)
            }
            Request::Close { table } => {
                let number = self.find(table)?.0;
                self.tables.remove(&number);
                Ok(json!({ "table": number }))
            }
        }
    }

    fn load(&mut self, load: &Load) -> Answer {
        let rules = match (&load.game, &load.text) {
            (Some(name), None) => Rules::load(self.store, name),
            (None, Some(text)) => Rules::from_text(text),
            _ => Err(Problems::error("`load` takes either `game` or `text`")),
        };
        let options = load.options();
        let game = rules?.build(&options)?;
        let description = without_type(tell::json::start(&game));
        self.loaded = Some((game, options));
        Ok(description)
    }

    fn start(&mut self, start: &Start) -> Answer {
        let seed = self.seed_or_any(start.seed);
        let (game, options) =
            self.loaded.as_ref().ok_or(Diagnostic::unplaced("no game is loaded: send `load` first"))?;
        let begin = if start.chance == request::Chance::Manual { Sitting::start_by_hand } else { Sitting::start };
        let sitting = begin(game, options, start.limits(), seed, start.number()?)?;
        Ok(joined(self.open_as_usual(sitting)?, json!({ "seed": seed })))
    }

    fn seed_or_any(&mut self, seed: Option<u64>) -> u64 {
        seed.unwrap_or_else(|| self.seeds.below(CHOSEN_SEEDS))
    }

    fn open(&mut self, sitting: Sitting) -> Answer {
        if self.tables.len() >= ENGINE_TABLES {
            return Err(Problems::error(format!("{ENGINE_TABLES} tables are open: `close` one first")));
        }
        self.opened += 1;
        let standing = standing(self.opened, &sitting);
        self.tables.insert(self.opened, sitting);
        Ok(standing)
    }

    fn open_as_usual(&mut self, sitting: Sitting) -> Answer {
        self.open(sitting).inspect(|_| self.usual_table = Some(self.opened))
    }

    fn find(&mut self, table: Option<u64>) -> Result<(u64, &mut Sitting), Diagnostic> {
        let number = table.or(self.usual_table).ok_or(Diagnostic::unplaced("no game has begun: send `start` first"))?;
        let sitting =
            self.tables.get_mut(&number).ok_or(Diagnostic::unplaced(format!("table {number} is not open")))?;
        Ok((number, sitting))
    }

    /// Acts at a table, and adds how it then stands.
    fn at(&mut self, table: Option<u64>, act: impl FnOnce(&mut Sitting) -> Result<Json, Diagnostic>) -> Answer {
        let (number, sitting) = self.find(table)?;
        let fields = act(sitting).map_err(|error| sitting.game().problems(vec![error]))?;
        Ok(joined(standing(number, sitting), fields))
    }
}

fn read_object(line: &[u8]) -> Result<Map<String, Json>, Diagnostic> {
    if line.len() > LINE_BYTES {
        return Err(Diagnostic::unplaced(format!("this line is longer than {LINE_BYTES} bytes")));
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    serde_json::from_slice(line)
        .map_err(|error| Diagnostic::unplaced(format!("this line is not a JSON object: {error}")))
}

fn joined(mut object: Json, more: Json) -> Json {
    if let (Json::Object(fields), Json::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

fn without_type(mut line: Json) -> Json {
    line.as_object_mut().and_then(|fields| fields.shift_remove("type"));
    line
}

/// What the table waits for.
fn standing(number: u64, sitting: &Sitting) -> Json {
    let world = &sitting.game().model().world;
    let status = match *sitting.table().status() {
        Status::Decision(player) => json!({ "status": "move", "player": world.players[player].name }),
        Status::Chance(_) => json!({ "status": "chance", "chance": luck::event(world, sitting.table()) }),
        Status::Over(_) => json!({ "status": "over" }),
    };
    joined(json!({ "table": number, "moves": sitting.moves_made() }), status)
}

/// The move in its usual spelling, and as each player saw it.
fn last_move(sitting: &Sitting) -> Json {
    let (model, step) = (sitting.game().model(), sitting.last_step());
    let seen =
        model.world.players.iter().enumerate().map(|(viewer, player)| {
            (player.name.clone(), move_as_seen(model, &step.history, Some(viewer), None).into())
        });
    json!({ "move": step.text, "seen": seen.collect::<Map<_, _>>() })
}

/// How the game ended, if it has.
pub fn result(game: &Game, table: &Table) -> Option<Json> {
    let outcome = table.outcome()?;
    let mut result = without_type(tell::json::end(game, table, outcome, None));
    if let Outcome::Failed(failure) = outcome {
        result["failure"] = failure.explain(&game.program, &game.sources).to_json(&game.sources);
    }
    Some(result)
}
