//! The answer to each request about one open file.

use lsp_types::*;
use serde_json::json;

use super::names::{Names, Word};
use super::project::Project;
use super::reports::Reports;
use super::workspace::{Document, Workspace};
use super::{completion, hover, outline, rename};
use crate::game::Options;
use crate::source::Span;
use crate::syntax::ast::Namespace;
use crate::{examples, syntax};

pub const RUN_EXAMPLE: &str = "houserule.runExample";

pub struct File<'a> {
    pub workspace: &'a Workspace,
    pub reports: &'a Reports,
    pub project: &'a Project,
    pub document: &'a Document,
}

/// Or why the request is refused.
pub type Answer<T> = Result<Option<T>, String>;

impl File<'_> {
    fn at_word<T>(
        &self,
        place: &TextDocumentPositionParams,
        answer: impl FnOnce(&Names, &Word) -> Answer<T>,
    ) -> Answer<T> {
        let Some(names) = Names::of(self.project) else { return Ok(None) };
        names.word_at(self.document.text.offset(place.position)).map_or(Ok(None), |word| answer(&names, &word))
    }

    fn range(&self, span: Span) -> Range {
        self.document.text.range(span.bytes())
    }

    pub fn hover(&self, params: HoverParams) -> Answer<Hover> {
        self.at_word(&params.text_document_position_params, |names, word| {
            let contents = hover::hover(names, word).map(|value| MarkupContent { kind: MarkupKind::Markdown, value });
            Ok(contents.map(|contents| Hover { contents: contents.into(), range: Some(self.range(word.span)) }))
        })
    }

    pub fn completion(&self, params: CompletionParams) -> Answer<CompletionResponse> {
        let (text, position) = (&self.document.text, params.text_document_position_params.position);
        Ok(Some(completion::complete(self.workspace, self.project, text, text.offset(position)).into()))
    }

    pub fn definition(&self, params: DefinitionParams) -> Answer<DefinitionResponse> {
        let (Some(names), place) = (Names::of(self.project), &params.text_document_position_params) else {
            return Ok(None);
        };
        let (bundle, offset) = (names.bundle, self.document.text.offset(place.position));
        let is_here = |span: Span| self.project.span(offset..offset).is_some_and(|cursor| span.covers(cursor));
        let linked = bundle.links.iter().filter(|link| is_here(link.named_at));
        let files = linked.filter_map(|link| bundle.sources.files.iter().position(|file| file.path == link.path));
        let tables = bundle.tables.iter().filter(|(span, table)| is_here(**span) && table.text.file != span.file);
        let mut places: Vec<Span> = files
            .chain(tables.map(|(_, table)| table.text.file as usize))
            .map(|file| Span::new(file as u32, 0, 0))
            .collect();
        places.extend(
            names.word_at(offset).filter(|_| places.is_empty()).map_or(Vec::new(), |word| names.declarations(&word)),
        );
        Ok(Some(Definition::LocationList(self.workspace.locations(&bundle.sources, places)).into()))
    }

    pub fn references(&self, params: ReferenceParams) -> Answer<Vec<Location>> {
        self.at_word(&params.text_document_position_params, |names, word| {
            Ok(Some(rename::references(self.workspace, names, word, params.context.include_declaration)))
        })
    }

    pub fn prepare_rename(&self, params: PrepareRenameParams) -> Answer<PrepareRenameResult> {
        self.at_word(&params.text_document_position_params, |names, word| {
            rename::objection(names, word).map_or(Ok(Some(self.range(word.span).into())), Err)
        })
    }

    pub fn rename(&self, params: RenameParams) -> Answer<WorkspaceEdit> {
        self.at_word(&params.text_document_position_params, |names, word| {
            let new = crate::load::text::normalise(&params.new_name);
            let changes =
                rename::rename(self.workspace, names, word, &new)?.into_iter().filter_map(|(path, ranges)| {
                    Some((
                        self.workspace.uri(&path)?,
                        ranges.into_iter().map(|range| TextEdit::new(range, new.clone())).collect(),
                    ))
                });
            Ok(Some(WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() }))
        })
    }

    pub fn outline(&self, _: DocumentSymbolParams) -> Answer<DocumentSymbolResponse> {
        Ok(Names::of(self.project).and_then(|names| outline::outline(&names, &self.document.text)).map(Into::into))
    }

    pub fn colours(&self, _: SemanticTokensParams) -> Answer<SemanticTokens> {
        let data = Names::of(self.project).and_then(|names| outline::colours(&names, &self.document.text));
        Ok(data.map(|data| SemanticTokens { result_id: None, data }))
    }

    /// A file that does not parse is left as it is.
    pub fn formatting(&self, _: DocumentFormattingParams) -> Answer<Vec<TextEdit>> {
        let text = &self.document.text;
        let edit = |new: String| {
            let new = if text.written.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
            TextEdit::new(text.range(0..text.normal.len()), new)
        };
        Ok(syntax::format(&text.normal).ok().map(|new| Vec::from_iter((new != text.normal).then(|| edit(new)))))
    }

    /// Each example of the file, with the command that runs it.
    fn examples(&self) -> Vec<(Range, Command)> {
        let (Some(names), Some(unit)) = (Names::of(self.project), self.project.unit()) else { return Vec::new() };
        let own = names.parts.0.iter().filter(|part| {
            part.namespace == Namespace::Example && part.item.is_some() && part.name.span.file == unit.number
        });
        let command = |title: &str| Command {
            title: "Run example".to_string(),
            tooltip: None,
            command: RUN_EXAMPLE.to_string(),
            arguments: Some(vec![json!(self.document.uri), json!(title)]),
        };
        own.filter_map(|part| {
            Some((self.range(unit.file.outline.around(part.name.span)?.span), command(&part.name.text)))
        })
        .collect()
    }

    pub fn code_lenses(&self, _: CodeLensParams) -> Answer<Vec<CodeLens>> {
        let lens = |(range, command): (Range, Command)| CodeLens {
            range: Range::new(range.start, range.start),
            command: Some(command),
            data: None,
        };
        Ok(Some(self.examples().into_iter().map(lens).collect()))
    }

    pub fn code_actions(&self, params: CodeActionParams) -> Answer<Vec<CodeActionResponse>> {
        let is_near =
            |range: Range| range.start.line <= params.range.end.line && params.range.start.line <= range.end.line;
        let mut actions = Vec::new();
        for finding in self.reports.findings(&self.project.path).into_iter().filter(|one| is_near(one.diagnostic.range))
        {
            actions.extend(finding.fixes.into_iter().map(|(title, edit)| CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![finding.diagnostic.clone()]),
                edit: Some(WorkspaceEdit {
                    changes: Some([(self.document.uri.clone(), vec![edit])].into()),
                    ..Default::default()
                }),
                ..Default::default()
            }));
        }
        // Some editors show no lenses.
        let runs = self.examples().into_iter().filter(|(range, _)| is_near(*range) && params.context.only.is_none());
        Ok(Some(actions.into_iter().map(Into::into).chain(runs.map(|(_, command)| command.into())).collect()))
    }

    /// Says how it went, and marks the line that failed.
    pub fn run_example(&self, title: &str) -> serde_json::Value {
        let options = Options { example: Some(title.to_string()), ..Options::default() };
        let problems = match (self.project.faults.first(), &self.project.rules) {
            (None, Some(rules)) => rules
                .build(&options)
                .and_then(|game| examples::run(&game).map_err(|error| game.problems(vec![error])))
                .err(),
            (fault, _) => Some(fault.cloned().unwrap_or_default()),
        };
        let (kind, message) = match &problems {
            None => (MessageType::Info, format!("Passed: \"{title}\"")),
            Some(problems) => {
                self.reports.add(self.workspace, &self.project.path, problems);
                let cause = problems.diagnostics.first().map_or("the file cannot be read", |first| &first.message);
                (MessageType::Error, format!("Failed: \"{title}\": {cause}"))
            }
        };
        let shown = ShowMessageParams { kind, message: crate::source::printable(&message) };
        self.reports.send(lsp_server::Notification::new(ShowMessageNotification::METHOD.to_string(), shown));
        json!({ "passed": problems.is_none(), "diagnostics": problems.unwrap_or_default().to_json() })
    }
}
