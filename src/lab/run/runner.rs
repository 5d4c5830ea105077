//! Plays the games of one arm on one thread, and adds them up.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::bots::{Bots, Spec};
use crate::bots::{Decision, Opinion};
use crate::diagnostic::Diagnostic;
use crate::engine::{GameInstance, Outcome, Rng, View};
use crate::game::Game;
use crate::lab::metrics::Ledger;
use crate::lab::metrics::first_namesake;
use crate::lab::metrics::{Details, Inspector, LeadStats, MetricReaders, Totals, Verdict, Witness};
use crate::lab::plan::Plan;
use crate::{examples, render};

/// A game and who plays it.
pub struct Fixture<'a> {
    pub game: &'a Game,
    /// Each player's bot. Games take these in turn.
    pub seatings: Vec<Vec<Spec>>,
    pub readers: MetricReaders,
    /// For each action, its [`first_namesake`].
    namesakes: Vec<usize>,
}

impl<'a> Fixture<'a> {
    pub fn new(game: &'a Game, seatings: Vec<Vec<Spec>>) -> Self {
        let namesakes = (0..game.model().actions.len()).map(|action| first_namesake(game.model(), action)).collect();
        Self { game, readers: MetricReaders::new(game, &seatings), seatings, namesakes }
    }

    fn is_random(&self) -> bool {
        self.seatings.iter().flatten().all(Spec::is_random)
    }

    pub fn is_quick(&self) -> bool {
        self.seatings.iter().flatten().all(Spec::is_quick)
    }

    pub fn bot_names(&self) -> Vec<Vec<String>> {
        self.seatings.iter().map(|seating| seating.iter().map(Spec::to_string).collect()).collect()
    }

    /// It keeps track of what the players know only if a bot needs that.
    pub fn instance(&self, plan: &Plan) -> GameInstance {
        let (program, is_traced) =
            (&self.game.program, self.seatings.iter().flatten().any(|bot| bot.needs_knowledge(self.game)));
        let mut instance =
            if is_traced { GameInstance::traced(program) } else { GameInstance::untraced(program).busy() };
        instance.set_limits(plan.limits);
        instance
    }

    /// The bots of that seating, which are made when it first comes up.
    pub fn bots<'b>(&self, made: &'b mut [Option<Bots>], seating: usize) -> Result<&'b mut Bots, Diagnostic> {
        Ok(match &mut made[seating] {
            Some(bots) => bots,
            none => none.insert(Bots::new(self.game, self.seatings[seating].iter().map(Some))?),
        })
    }

    pub fn no_games(&self) -> Totals {
        Totals::new(&self.readers.measures, Details::new(self.game))
    }
}

pub struct Runner<'a> {
    fixture: &'a Fixture<'a>,
    plan: &'a Plan,
    is_random: bool,
    has_chance: bool,
    instance: GameInstance,
    rngs: Vec<Rng>,
    /// By seating.
    bots: Vec<Option<Bots>>,
    inspector: Option<Inspector<'a>>,
    /// The verdicts that are not yet in the totals, and the place of the last game's among them.
    buckets: Vec<OutcomeBucket>,
    bucket: usize,
    /// The last game's other measures.
    values: Vec<i64>,
    totals: Totals,
    /// More that is not yet in the totals.
    ledger: Ledger,
}

/// Games with one verdict, and the values that it settles.
struct OutcomeBucket {
    verdict: Verdict,
    values: Vec<i64>,
    games: u64,
}

/// More buckets than this would be slow to search.
const MOST_BUCKETS: usize = 32;

impl<'a> Runner<'a> {
    pub fn new(fixture: &'a Fixture<'a>, plan: &'a Plan) -> Self {
        let (program, is_random) = (&fixture.game.program, fixture.is_random());
        let instance = fixture.instance(plan);
        Self {
            fixture,
            plan,
            is_random,
            has_chance: program.chance_site().is_some(),
            instance,
            rngs: Vec::new(),
            bots: fixture.seatings.iter().map(|_| None).collect(),
            inspector: None,
            buckets: Vec::new(),
            bucket: 0,
            values: vec![0; fixture.readers.measures.len() - fixture.readers.settled],
            totals: fixture.no_games(),
            ledger: Ledger::default(),
        }
    }

    /// Plays game `number`, but does not count it yet. Gives `false` if it was stopped first.
    #[inline(always)]
    pub fn play(&mut self, number: u64, stop: &AtomicBool) -> Result<bool, Diagnostic> {
        let (game, seed) = (self.fixture.game, self.plan.seed);
        self.rngs.clear();
        for player in 0..game.program.layout.players {
            self.rngs.push(Rng::for_player(seed, number, player.into()));
        }
        let mut seating = 0;
        if !self.is_random {
            seating = ((number - 1) % self.bots.len() as u64) as usize;
            self.play_move_by_move(number, seating, stop)?;
        } else if number <= self.plan.sample {
            seating = ((number - 1) % self.bots.len() as u64) as usize;
            self.follow_random_game(number, seating, stop)?;
        } else if game.model().example.is_some() {
            examples::begin(game, &mut self.instance, Rng::for_chance(seed, number))?;
            self.instance.play_out(&mut self.rngs);
        } else {
            self.instance.play_new(self.has_chance.then(|| Rng::for_chance(seed, number)), &mut self.rngs);
        }
        let lead_stats =
            self.inspector.as_ref().map_or(LeadStats::default(), |inspector| inspector.lead_stats(&self.instance));
        let Some(verdict) = Verdict::at(&self.instance, seating) else { return Ok(false) };
        self.fixture.readers.read(&self.instance, lead_stats, &mut self.values);
        self.bucket = self
            .buckets
            .iter()
            .position(|bucket| bucket.verdict == verdict)
            .unwrap_or_else(|| self.new_bucket(verdict));
        Ok(true)
    }

    #[cold]
    fn new_bucket(&mut self, verdict: Verdict) -> usize {
        if self.buckets.len() == MOST_BUCKETS {
            self.add_buckets();
        }
        self.buckets.push(OutcomeBucket { verdict, values: self.fixture.readers.settled_by(verdict), games: 0 });
        self.buckets.len() - 1
    }

    fn add_buckets(&mut self) {
        for OutcomeBucket { values, games, .. } in self.buckets.drain(..) {
            self.totals.measures.iter_mut().zip(values).for_each(|((_, sums), value)| sums.add_times(value, games));
        }
    }

    pub fn into_totals(mut self) -> Totals {
        self.add_buckets();
        self.ledger.add_to(self.fixture.game.model(), &mut self.totals.details);
        self.totals
    }

    /// The last game's value of the measure at that place.
    pub fn value(&self, place: usize) -> i64 {
        let settled = &self.buckets[self.bucket].values;
        settled.get(place).copied().unwrap_or_else(|| self.values[place - settled.len()])
    }

    /// Sets a game up, with an inspector if it `is_followed`.
    fn begin(&mut self, number: u64, seating: usize, is_followed: bool) -> Result<(), Diagnostic> {
        let (game, instance) = (self.fixture.game, &mut self.instance);
        is_followed.then(|| instance.start_coverage());
        examples::begin(game, instance, Rng::for_chance(self.plan.seed, number))?;
        self.inspector = is_followed.then(|| {
            Inspector::new(game.model(), &self.fixture.namesakes, &self.fixture.seatings[seating], instance, seating)
        });
        Ok(())
    }

    #[inline(never)]
    fn follow_random_game(&mut self, number: u64, seating: usize, stop: &AtomicBool) -> Result<(), Diagnostic> {
        self.begin(number, seating, true)?;
        while let Some((player, inspector)) = self.instance.to_move().zip(self.inspector.as_mut())
            && !stop.load(Ordering::Relaxed)
        {
            let draw = self.instance.random_move(&mut self.rngs[player.index()]);
            inspector.note(&self.instance, player.index(), Decision { index: draw.index, opinion: Opinion::default() });
            self.instance.play_random(draw, if inspector.needs_every_move() { &mut [] } else { &mut self.rngs });
        }
        Ok(())
    }

    #[inline(never)]
    fn play_move_by_move(&mut self, number: u64, seating: usize, stop: &AtomicBool) -> Result<(), Diagnostic> {
        self.begin(number, seating, number <= self.plan.sample || !self.fixture.is_quick())?;
        let (instance, bots) = (&mut self.instance, self.fixture.bots(&mut self.bots, seating)?);
        bots.begin(self.plan.seed, number);
        while let Some((player, decision)) = bots.next_move(instance, stop)? {
            let index = decision.index;
            if let Some(inspector) = &mut self.inspector {
                inspector.note(instance, player.index(), decision);
            }
            instance.play(index);
        }
        Ok(())
    }

    /// How the last game ended.
    pub fn outcome(&self) -> Option<Outcome> {
        self.instance.outcome()
    }

    /// The moves made and offered in the last game.
    pub fn choices(&self) -> [u64; 2] {
        [self.instance.tally().moves, self.instance.tally().offered]
    }

    /// Counts the game just played.
    #[inline(always)]
    pub fn count(&mut self, number: u64) {
        let tally = self.instance.tally();
        self.totals.add(&self.values, tally.turns, tally.offered);
        self.buckets[self.bucket].games += 1;
        if let Err(family) = self.buckets[self.bucket].verdict.end {
            let causes = self.inspector.as_ref().map_or(Vec::new(), |inspector| inspector.stall_causes(&self.instance));
            if self.totals.witnesses.get(&family).is_none_or(|known| known.yields_to(&causes, number)) {
                self.totals.witnesses.insert(family, self.witness(number, causes));
            }
        }
        if let Some(inspector) = &self.inspector
            && let Some(coverage) = self.instance.end_coverage()
        {
            inspector.count(number, &self.instance, &coverage, &mut self.totals.details, &mut self.ledger);
            self.inspector = None;
        }
    }

    fn witness(&self, number: u64, causes: Vec<String>) -> Witness {
        let (game, instance) = (self.fixture.game, &self.instance);
        let (world, view) = (&game.model().world, View::of(instance, None));
        let blame = match instance.outcome() {
            Some(Outcome::Failed(failure)) => Some(failure.explain(&game.program, &game.sources)),
            Some(Outcome::Stuck { player, site }) => {
                let message = format!("{} had no legal move", world.players[player].name);
                let blame = Diagnostic::warning(game.program.sites[site as usize].span, message);
                Some(blame.hint("say what happens then, with `or pass` or `otherwise`"))
            }
            _ => None,
        };
        let plain = |line: &String| anstream::adapter::strip_str(line).to_string();
        Witness {
            number,
            causes,
            blame: blame
                .map_or(Vec::new(), |blame| blame.render(&game.sources, false).lines().map(String::from).collect()),
            drawing: render::board::draw(world, &view).iter().map(plain).collect(),
            state: render::json::state(world, &view),
        }
    }
}
