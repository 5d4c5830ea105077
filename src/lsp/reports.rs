//! Errors and warnings: those that are quick to find at once, and all that `check` finds a moment later.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lsp_server::Message;
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Notification, PublishDiagnosticsNotification};
use lsp_types::{PublishDiagnosticsParams, Range, TextEdit};

use super::project::Project;
use super::workspace::{Document, Workspace};
use crate::diagnostic::{Diagnostic, Problems, Severity};
use crate::game::Options;
use crate::source::{Span, printable};
use crate::{lint, stack};

/// How long typing must pause before the slow checks begin.
const PAUSE: Duration = Duration::from_millis(150);

pub type Outbox = Box<dyn Fn(Message) + Send>;

#[derive(Clone, PartialEq)]
pub struct Finding {
    pub diagnostic: lsp_types::Diagnostic,
    pub fixes: Vec<(String, TextEdit)>,
}

struct Shown {
    document: Document,
    /// It tells one reading of the file from the next, even when it was another file that changed.
    round: u64,
    quick: Vec<Finding>,
    slow: Vec<Finding>,
}

#[derive(Default)]
struct Board {
    shown: HashMap<String, Shown>,
    outbox: Option<Outbox>,
    rounds: u64,
}

struct Job {
    workspace: Workspace,
    path: String,
    round: u64,
}

pub struct Reports {
    board: Arc<Mutex<Board>>,
    jobs: mpsc::Sender<Job>,
}

impl Reports {
    pub fn new(outbox: Outbox) -> Self {
        let (board, (jobs, waiting)) =
            (Arc::new(Mutex::new(Board { outbox: Some(outbox), ..Board::default() })), mpsc::channel());
        let shared = board.clone();
        std::thread::spawn(move || stack::for_compiling(move || check_in_full(&shared, &waiting)));
        Self { board, jobs }
    }

    pub fn send(&self, message: impl Into<Message>) {
        lock(&self.board).send(message.into());
    }

    /// Shows what is wrong with the game as its file has it, and with the house rule or example that was just changed.
    pub fn renew(&self, workspace: &Workspace, project: &Project) {
        let Some(document) = workspace.open.get(&project.path).cloned() else { return };
        let earlier = lock(&self.board).shown.remove(&project.path);
        let (old, new) = (earlier.as_ref().map_or("", |shown| &shown.document.text.normal), &document.text.normal);
        let changed_at = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let here = project.span(changed_at..changed_at).and_then(|place| project.analysis_at(place));
        let analyses = project.analysis(Options::default()).into_iter().chain(here);
        let quick = findings(workspace, project, analyses.flat_map(|analysis| analysis.errors.clone()).collect());
        let slow = earlier.as_ref().map_or(Vec::new(), |shown| carried_over(&shown.slow, old, new));
        let mut board = lock(&self.board);
        board.rounds += 1;
        let (path, round) = (project.path.clone(), board.rounds);
        board.shown.insert(path.clone(), Shown { document, round, quick, slow });
        board.publish(&path);
        let _ = self.jobs.send(Job { workspace: workspace.clone(), path, round });
    }

    /// It stays until the file changes.
    pub fn add(&self, workspace: &Workspace, path: &str, problems: &Problems) {
        let mut board = lock(&self.board);
        let found = problems.diagnostics.iter().filter_map(|one| finding(workspace, path, problems, one));
        board.shown.entry(path.to_string()).and_modify(|shown| shown.quick.extend(found));
        board.publish(path);
    }

    pub fn forget(&self, path: &str) {
        let mut board = lock(&self.board);
        board.shown.entry(path.to_string()).and_modify(|shown| (shown.quick, shown.slow) = Default::default());
        board.publish(path);
        board.shown.remove(path);
    }

    pub fn findings(&self, path: &str) -> Vec<Finding> {
        lock(&self.board).shown.get(path).map_or(Vec::new(), Shown::all)
    }
}

/// A check that is still running must not keep the connection open.
impl Drop for Reports {
    fn drop(&mut self) {
        *lock(&self.board) = Board::default();
    }
}

fn lock(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shown {
    fn all(&self) -> Vec<Finding> {
        let mut all = Vec::<Finding>::new();
        for one in self.quick.iter().chain(&self.slow) {
            all.extend((!all.iter().any(|other| are_alike(one, other))).then(|| one.clone()));
        }
        all
    }
}

/// One fault may be worded differently under other house rules.
fn are_alike(one: &Finding, other: &Finding) -> bool {
    let places = |Finding { diagnostic, .. }: &Finding| {
        (diagnostic.range, diagnostic.severity, diagnostic.related_information.clone())
    };
    places(one) == places(other)
}

impl Board {
    fn send(&self, message: Message) {
        if let Some(outbox) = &self.outbox {
            outbox(message);
        }
    }

    fn publish(&self, path: &str) {
        let Some(shown) = self.shown.get(path) else { return };
        let diagnostics = shown.all().into_iter().map(|one| one.diagnostic).collect();
        let params = PublishDiagnosticsParams {
            uri: shown.document.uri.clone(),
            version: Some(shown.document.version),
            diagnostics,
        };
        self.send(lsp_server::Notification::new(PublishDiagnosticsNotification::METHOD.to_string(), params).into());
    }
}

fn check_in_full(board: &Mutex<Board>, waiting: &Receiver<Job>) {
    while let Ok(first) = waiting.recv() {
        let jobs: Vec<Job> =
            std::iter::once(first).chain(std::iter::from_fn(|| waiting.recv_timeout(PAUSE).ok())).collect();
        for Job { workspace, path, round } in jobs {
            if lock(board).shown.get(&path).is_none_or(|shown| shown.round != round) {
                continue;
            }
            let project = Project::open(&workspace, &path);
            let problems = project.rules.as_ref().map(|rules| lint::check(rules, &Options::default()));
            let mut slow = findings(&workspace, &project, problems.unwrap_or_default().diagnostics);
            let mut board = lock(board);
            if let Some(shown) = board.shown.get_mut(&path).filter(|shown| shown.round == round) {
                slow.retain(|one| !shown.quick.iter().any(|other| are_alike(one, other)));
                shown.slow = slow;
                board.publish(&path);
            }
        }
    }
}

/// Those outside the lines that have changed, so that they do not flicker until they are found again.
fn carried_over(findings: &[Finding], old: &str, new: &str) -> Vec<Finding> {
    let above = old.split('\n').zip(new.split('\n')).take_while(|(old, new)| old == new).count() as u32;
    let below = old.rsplit('\n').zip(new.rsplit('\n')).take_while(|(old, new)| old == new).count() as u32;
    let [old_lines, new_lines] = [old, new].map(|text| text.split('\n').count() as u32);
    let moved = |finding: &Finding| {
        let mut diagnostic = finding.diagnostic.clone();
        let Range { start, end } = &mut diagnostic.range;
        if end.line >= above {
            (start.line + below >= old_lines).then_some(())?;
            [start, end].into_iter().for_each(|place| place.line = place.line + new_lines - old_lines);
        }
        Some(Finding { diagnostic, fixes: Vec::new() })
    };
    findings.iter().filter_map(moved).collect()
}

/// The project's faults, and those of the diagnostics that are more than echoes of them.
fn findings(workspace: &Workspace, project: &Project, mut found: Vec<Diagnostic>) -> Vec<Finding> {
    let found = project.rules.as_ref().map(|rules| {
        let sources = &rules.bundle.sources;
        // A warning about another file is shown when that is open.
        let is_here = |one: &Diagnostic| {
            one.labels.iter().any(|(span, _)| {
                sources.file(*span).path == project.path || !sources.file(*span).path.ends_with(".rules")
            })
        };
        found.retain(|one| {
            !project.is_echo(sources, one) && (one.severity == Severity::Error || (project.is_whole() && is_here(one)))
        });
        rules.problems(found)
    });
    let all = project
        .faults
        .iter()
        .chain(&found)
        .flat_map(|problems| problems.diagnostics.iter().map(move |one| (problems, one)));
    all.filter_map(|(problems, one)| finding(workspace, &project.path, problems, one)).collect()
}

/// One that lies in another file is shown on the first line of this one.
fn finding(
    workspace: &Workspace,
    path: &str,
    Problems { sources, .. }: &Problems,
    one: &Diagnostic,
) -> Option<Finding> {
    let (text, is_here) = (&workspace.open.get(path)?.text, |span: Span| sources.file(span).path == path);
    let own = one.labels.iter().position(|(span, _)| is_here(*span));
    let elsewhere =
        one.span().filter(|_| own != Some(0)).map_or(String::new(), |span| format!("{}: ", sources.place(span)));
    let label = own.map(|own| one.labels[own].1.clone()).filter(|label| !label.is_empty());
    let hints = one.hints.iter().map(|hint| format!("hint: {hint}"));
    let lines = [elsewhere + &one.message].into_iter().chain(label).chain(one.details.iter().cloned()).chain(hints);
    let others = one.labels.iter().enumerate().filter(|(index, _)| Some(*index) != own);
    let related = others.filter_map(|(_, (span, label))| {
        let location = workspace.locations(sources, [*span]).pop()?;
        Some(DiagnosticRelatedInformation {
            location,
            message: printable(if label.is_empty() { "here" } else { label }),
        })
    });
    let first_line = 0..text.normal.find('\n').unwrap_or(text.normal.len());
    let diagnostic = lsp_types::Diagnostic {
        range: text.range(own.map_or(first_line, |own| one.labels[own].0.bytes())),
        severity: Some(if one.severity == Severity::Error {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        }),
        source: Some("houserule".to_string()),
        message: lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n").into(),
        related_information: Some(related.collect()),
        ..Default::default()
    };
    let fixes =
        one.fixes.iter().filter_map(|fix| fix.edit(sources)).filter(|(span, _)| is_here(*span)).map(|(span, new)| {
            let title = match (sources.text(span), new.trim()) {
                ("", new) => format!("Add `{new}`"),
                (old, "") => format!("Remove `{old}`"),
                (_, new) => format!("Write `{new}`"),
            };
            (title, TextEdit::new(text.range(span.bytes()), new))
        });
    Some(Finding { diagnostic, fixes: fixes.collect() })
}
