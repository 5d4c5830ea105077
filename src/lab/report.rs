//! A run's summary, as JSON and as text.

use serde_json::{Map, Value as Json, json};

use super::sim::Summary;
use super::stats::{Moments, wilson, z95};
use crate::game::Game;
use crate::model::World;
use crate::tell::board::{BOLD, DIM, padded, styled, width_of};
use crate::tell::json::FORMAT;

fn measure_name(world: &World, variable: usize, index: usize) -> String {
    let variable = &world.variables[variable];
    variable.per.map_or(variable.name.clone(), |_| format!("{}.{}", world.players[index].name, variable.name))
}

impl Summary {
    fn branching(&self) -> f64 {
        self.offered as f64 / self.moves.sum.max(1) as f64
    }

    /// Each team's name, with a member who stands for it.
    fn teams(world: &World) -> impl Iterator<Item = (&String, usize)> {
        world.teams.iter().filter_map(|team| Some((&team.name, team.members.first()?)))
    }

    /// Up to a dozen equal ranges of turns, each with its number of games.
    fn histogram(&self) -> Vec<(usize, usize, u64)> {
        const MOST_BARS: usize = 12;
        let shortest = self.lengths.iter().position(|&games| games > 0).unwrap_or(0);
        let round_sizes = (0..6).flat_map(|power| [1, 2, 5].map(|step| step * 10usize.pow(power)));
        let longest = self.lengths.len().saturating_sub(1);
        let size = round_sizes.into_iter().find(|size| longest / size - shortest / size < MOST_BARS).unwrap_or(1 << 16);
        let bars = self.lengths.chunks(size).enumerate().skip(shortest / size);
        bars.map(|(bar, lengths)| (bar * size, bar * size + size - 1, lengths.iter().sum())).collect()
    }

    pub fn to_json(&self, game: &Game, seed: u64) -> Json {
        let (model, world) = (game.model(), &game.model().world);
        let spread = |values: &Moments| json!({ "mean": values.mean(), "sd": values.sd() });
        let by_player = |value: &dyn Fn(usize) -> Json| -> Map<String, Json> {
            world.players.iter().enumerate().map(|(index, player)| (player.name.clone(), value(index))).collect()
        };
        let interval = |count: u64| json!(wilson(count, self.games));
        let endings: Map<String, Json> = model
            .endings
            .iter()
            .zip(&self.endings)
            .map(|(reason, [won, drawn])| (reason.clone(), json!(won + drawn)))
            .collect();
        let settings: Map<String, Json> = world
            .settings
            .iter()
            .map(|setting| {
                (setting.name.clone(), world.describe(setting.ty, &setting.value).parse().unwrap_or_default())
            })
            .collect();
        let histogram: Vec<Json> = self
            .histogram()
            .into_iter()
            .map(|(from, to, games)| json!({ "from": from, "to": to, "games": games }))
            .collect();
        let mut report = json!({
            "format": FORMAT, "game": world.title, "with": model.houses, "settings": settings, "games": self.games, "seed": seed,
            "wins": by_player(&|player| json!(self.wins[player])), "first_player_wins": self.first_player_wins,
            "draws": self.draws(), "unfinished": self.unfinished.count, "stuck": self.stuck.count, "failed": self.failed.count,
            "intervals": { "wins": by_player(&|player| interval(self.wins[player])), "first_player_wins": interval(self.first_player_wins) },
            "endings": endings, "turns": spread(&self.turns), "moves": spread(&self.moves), "branching": self.branching(), "histogram": histogram,
        });
        if !world.teams.is_empty() {
            report["team_wins"] = Self::teams(world)
                .map(|(name, member)| (name.clone(), json!(self.wins[member])))
                .collect::<Map<_, _>>()
                .into();
        }
        if !self.scores.is_empty() {
            report["scores"] = by_player(&|player| spread(&self.scores[player])).into();
        }
        if !self.measures.is_empty() {
            report["measures"] = self
                .measures
                .iter()
                .map(|(variable, index, values)| (measure_name(world, *variable, *index), spread(values)))
                .collect::<Map<_, _>>()
                .into();
        }
        report
    }

    pub fn to_lines(&self, game: &Game) -> Vec<String> {
        let (model, world) = (game.model(), &game.model().world);
        let rate = |count: u64| {
            let (low, high) = wilson(count, self.games);
            let percent = 100.0 * count as f64 / self.games.max(1) as f64;
            format!(
                "{percent:5.1}%  {}  {count}",
                styled(DIM, format!("{:<14}", format!("{:.1} to {:.1}", 100.0 * low, 100.0 * high)))
            )
        };
        let mean = |values: &Moments| {
            let reach = z95() * values.sd() / (values.count.max(1) as f64).sqrt();
            format!(
                "{:6.2}  {}  sd {:.1}",
                values.mean(),
                styled(DIM, format!("{:<14}", format!("± {reach:.2}"))),
                values.sd()
            )
        };
        let players = || world.players.iter().map(|player| player.name.clone());
        let mut wins: Vec<(String, String)> = players().zip(self.wins.iter().map(|&wins| rate(wins))).collect();
        wins.extend(Self::teams(world).map(|(name, member)| (format!("team {name}"), rate(self.wins[member]))));
        wins.extend((world.players.len() > 1).then(|| ("first player".to_string(), rate(self.first_player_wins))));
        let mut endings: Vec<(String, u64)> = Vec::new();
        for (reason, &[won, drawn]) in model.endings.iter().zip(&self.endings) {
            endings.extend([
                (reason.clone(), won),
                (format!("{}: {reason}", if world.players.len() > 1 { "drawn" } else { "not won" }), drawn),
            ]);
        }
        endings.extend(
            [("unfinished", self.unfinished), ("stuck", self.stuck), ("failed", self.failed)]
                .map(|(word, trouble)| (word.to_string(), trouble.count)),
        );
        let length = vec![
            ("turns".to_string(), mean(&self.turns)),
            ("moves".to_string(), mean(&self.moves)),
            ("choices a move".to_string(), format!("{:6.2}", self.branching())),
        ];
        let bars = self.histogram();
        let tallest = bars.iter().map(|bar| bar.2).max().unwrap_or(0).max(1);
        let bar = |&(from, to, games): &(usize, usize, u64)| {
            let filled = "█".repeat((u128::from(games) * 40).div_ceil(tallest.into()) as usize);
            (
                if from == to { from.to_string() } else { format!("{from} to {to}") },
                format!("{:5.1}%  {filled}", 100.0 * games as f64 / self.games.max(1) as f64),
            )
        };
        let sections = [
            ("Wins, with 95% intervals", wins),
            (
                "How games ended",
                endings
                    .into_iter()
                    .filter(|(_, count)| *count > 0)
                    .map(|(reason, count)| (reason, rate(count)))
                    .collect(),
            ),
            ("Mean scores", players().zip(self.scores.iter().map(mean)).collect()),
            (
                "Measures",
                self.measures
                    .iter()
                    .map(|(variable, index, values)| (measure_name(world, *variable, *index), mean(values)))
                    .collect(),
            ),
            ("Mean length", length),
            ("Games by turns", bars.iter().map(bar).collect()),
        ];
        let width = sections.iter().flat_map(|(_, rows)| rows).map(|(name, _)| width_of(name)).max().unwrap_or(0);
        let mut lines = Vec::new();
        for (title, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
            lines.extend([String::new(), styled(BOLD, title)]);
            lines.extend(
                rows.iter()
                    .map(|(name, figures)| format!("  {}  {figures}", padded(name, width)).trim_end().to_string()),
            );
        }
        lines
    }
}
