//! The list of commands, each with examples for its `--help`.

use clap::{Parser, Subcommand};

use super::authoring::{check, fmt, list, new, perft, profile, publish, show, test};
use super::playing::{engine, play, replay, run};
use super::studies::{cards, compare, experiment, matchups, merge, sim, tune};
use super::{Output, learning};

macro_rules! examples {
    ($($call:literal),*) => {
        concat!("Examples:", $("\n  houserule ", $call),*)
    };
}

/// A rules engine for card and board games: write a rule file, switch house rules on and off, and see what they do.
#[derive(Parser)]
#[command(name = "houserule", version)]
#[command(after_help = examples!("list", "serve breach", "compare breach --try aces", "new my-game"))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the shipped games
    #[command(after_help = examples!("list"))]
    List(list::ListArgs),
    /// Show a game's board, patterns, house rules and timing, and the names that a variant can change
    #[command(after_help = examples!("show breach --with aces", "show breach-chain --source"))]
    Show(show::ShowArgs),
    /// Write a rule file to start from: a small game, a variant or a copy
    #[command(after_help = examples!("new towers", "new my-breach --extends breach"))]
    New(new::NewArgs),
    /// Report errors and warnings in rule files
    #[command(after_help = examples!("check my-breach.rules"))]
    Check(check::CheckArgs),
    /// Run the examples written in rule files
    #[command(after_help = examples!("test my-breach.rules", "test breach --only shield --trace"))]
    Test(test::TestArgs),
    /// Format rule files in place
    #[command(after_help = examples!("fmt my-breach.rules", "fmt --check one.rules other.rules"))]
    Fmt(fmt::FmtArgs),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    #[cfg(feature = "lsp")]
    #[command(after_help = examples!("lsp"))]
    Lsp {
        /// Some editors add this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Set a game out as rules to read, with the chosen house rules worked in
    #[command(after_help = examples!("rulebook breach --with aces", "rulebook skirmish --html rules.html"))]
    Rulebook(publish::RulebookArgs),
    /// Lay the cards and the board out at true size, to print and cut
    #[command(after_help = examples!("print skirmish --html cards.html", "print realm --paper letter --no-backs --html cards.html"))]
    Print(publish::PrintArgs),
    /// Let bots play a game, and tell what happens
    #[command(after_help = examples!("run breach --with aces --seed 1", "run hearts --bots ismcts:100 --record game.toml"))]
    Run(run::RunArgs),
    /// Play at the terminal, against bots or other people
    #[command(after_help = examples!("play breach", "play gatewar --bots human,human", "play --resume game.toml"))]
    Play(play::PlayArgs),
    /// Open a table in the browser
    #[cfg(feature = "web")]
    #[command(after_help = examples!("serve hearts", "serve my-breach.rules --with aces --port 8000", "serve skirmish --invite --listen 0.0.0.0"))]
    Serve(super::playing::serve::ServeArgs),
    /// Tell a saved game again
    #[command(after_help = examples!("replay game.toml --trace"))]
    Replay(replay::ReplayArgs),
    /// Play many games on all cores and report on them
    #[command(after_help = examples!("sim breach --with twos", "sim connect-four --bots ismcts:200 --games 100 --html report.html"))]
    Sim(sim::SimArgs),
    /// Set variants side by side on the same deals, and say what changed
    #[command(after_help = examples!(
        "compare breach --try aces --try aces,twos",
        "compare breach --sweep cards_per_turn=1..4 --precision 1",
        "compare breach --combinations aces,twos,raiders",
        "compare breach breach-chain --bots ismcts:200"
    ))]
    Compare(compare::CompareArgs),
    /// Rank the cards by what it costs a side to do without each
    #[command(after_help = examples!("cards skirmish --bots strategy:tactician", "cards realm --bots expert:0 --actions buy"))]
    Cards(cards::CardsArgs),
    /// Set every deck, strategy or bot against every other
    #[command(after_help = examples!("matchups skirmish", "matchups skirmish --sides south_deck,north_deck --bots strategy:tactician"))]
    Matchups(matchups::MatchupsArgs),
    /// Search for the settings that meet your targets
    #[command(after_help = examples!("tune pig --vary goal=10..100 --vary equal_turns --target turns=20..30 --target first_mover_advantage=0"))]
    Tune(tune::TuneArgs),
    /// Run a study that is written down in a TOML file
    #[command(after_help = examples!("experiment study.toml --html report.html"))]
    Experiment(experiment::ExperimentArgs),
    /// Join the shards of a run
    #[command(after_help = examples!("merge shard-1.json shard-2.json --csv figures.csv"))]
    Merge(merge::MergeArgs),
    /// Have the bot `expert` learn a game ahead of time
    #[command(after_help = examples!("learn breach --with aces", "learn realm --games 1000000"))]
    Learn(learning::LearnArgs),
    /// Count the move sequences of a given length
    #[command(after_help = examples!("perft connect-four 6"))]
    Perft(perft::PerftArgs),
    /// Show which lines of the rules take the time
    #[command(after_help = examples!("profile chess", "profile realm --bots strategy:money --seconds 5"))]
    Profile(profile::ProfileArgs),
    /// Answer another program, in JSON Lines on standard input and output
    #[command(after_help = examples!("engine < requests.jsonl"))]
    Engine,
    /// Print the script that lets a shell complete commands and flags
    #[command(after_help = examples!("completions bash > ~/.local/share/bash-completion/completions/houserule"))]
    Completions { shell: clap_complete::Shell },
    /// Print this program's licence, and the notices for the libraries in it
    #[command(alias = "licences", after_help = examples!("licenses"))]
    Licenses,
}

impl Command {
    /// Gives whether all went well.
    pub fn run(self, out: Output) -> anyhow::Result<bool> {
        match self {
            Self::Check(args) => check::check(&args, out),
            Self::Fmt(args) => fmt::fmt(&args, out),
            #[cfg(feature = "lsp")]
            Self::Lsp { .. } => crate::lsp::serve(),
            Self::Run(args) => run::run(&args, out),
            Self::Play(args) => play::play(&args, out),
            #[cfg(feature = "web")]
            Self::Serve(args) => super::playing::serve::serve(&args, out),
            Self::Replay(args) => replay::replay(&args, out),
            Self::Engine => engine::engine(out),
            Self::Sim(args) => sim::sim(&args, out),
            Self::Compare(args) => compare::compare(&args, out),
            Self::Cards(args) => cards::cards(&args, out),
            Self::Matchups(args) => matchups::matchups(&args, out),
            Self::Tune(args) => tune::tune(&args, out),
            Self::Experiment(args) => experiment::experiment(&args, out),
            Self::Merge(args) => merge::merge(&args, out),
            Self::Test(args) => test::test(&args, out),
            Self::Learn(args) => learning::learn(&args, out),
            Self::Perft(args) => perft::perft(&args, out),
            Self::Profile(args) => profile::profile(&args, out),
            Self::Completions { shell } => completions(shell, out),
            Self::Licenses => licenses(out),
            Self::List(args) => list::list(&args, out),
            Self::Show(args) => show::show(&args, out),
            Self::Rulebook(args) => publish::rulebook(&args, out),
            Self::Print(args) => publish::print(&args, out),
            Self::New(args) => new::new(&args, out),
        }
    }
}

fn licenses(out: Output) -> anyhow::Result<bool> {
    write!(out, "{}\n{}", include_str!("../../LICENSE"), include_str!("../../NOTICE"))?;
    Ok(true)
}

/// The generator panics if it cannot write, so it writes to memory.
fn completions(shell: clap_complete::Shell, out: Output) -> anyhow::Result<bool> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut <Cli as clap::CommandFactory>::command(), "houserule", &mut script);
    out.write_all(&script)?;
    Ok(true)
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::Cli;

    #[test]
    fn every_command_has_examples_that_are_right_calls() {
        let cli = Cli::command();
        for command in cli.get_subcommands() {
            let help = command.get_after_help().unwrap().to_string();
            for example in help.lines().skip(1) {
                let words: Vec<&str> =
                    example.split_whitespace().take_while(|word| !["<", ">"].contains(word)).collect();
                assert_eq!(words[1], command.get_name());
                Cli::try_parse_from(words).map(drop).unwrap_or_else(|error| panic!("{example}: {error}"));
            }
        }
    }
}
