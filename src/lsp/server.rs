//! Keeps the open files up to date, and hands each request to its answer.

use std::collections::HashMap;
use std::sync::Arc;

use lsp_server::{ErrorCode, Message, Response};
use lsp_types::*;
use serde_json::{Value as Json, from_value, json};

use super::outline::COLOURS;
use super::project::Project;
use super::reports::{Outbox, Reports};
use super::requests::{Answer, File, RUN_EXAMPLE};
use super::text::Text;
use super::workspace::{Document, Workspace, path_of};

pub fn capabilities() -> Json {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::Incremental, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": true,
        "codeLensProvider": {},
        "executeCommandProvider": { "commands": [RUN_EXAMPLE] },
        "semanticTokensProvider": { "legend": { "tokenTypes": COLOURS, "tokenModifiers": [] }, "full": true },
    })
}

pub struct Server {
    workspace: Workspace,
    reports: Reports,
    /// By path. One that is missing is out of date.
    projects: HashMap<String, Project>,
    /// The files whose errors have yet to be shown. The last is the one being typed in.
    unreported: Vec<String>,
}

type Refusal = (ErrorCode, String);

impl Server {
    pub fn new(workspace: Workspace, outbox: Outbox) -> Self {
        Self { workspace, reports: Reports::new(outbox), projects: HashMap::new(), unreported: Vec::new() }
    }

    pub fn handle(&mut self, message: Message) {
        match message {
            Message::Request(request) => {
                let response = match self.answer(&request.method, request.params) {
                    Ok(result) => Response::new_ok(request.id, result),
                    Err((code, message)) => Response::new_err(request.id, code as i32, message),
                };
                self.reports.send(response);
            }
            // The protocol has no way to refuse one that is malformed.
            Message::Notification(notice) => drop(self.note(&notice.method, notice.params)),
            Message::Response(_) => {}
        }
    }

    /// Shows the errors of one file that has changed. Gives whether there was any such file.
    pub fn report_next(&mut self) -> bool {
        self.unreported.last().cloned().inspect(|path| self.report(path)).is_some()
    }

    fn report(&mut self, path: &str) {
        let was_unreported = self.unreported.extract_if(.., |other| other == path).count() > 0;
        if was_unreported && self.workspace.open.contains_key(path) {
            let project = self.projects.entry(path.to_string()).insert_entry(Project::open(&self.workspace, path));
            self.reports.renew(&self.workspace, project.get());
        }
    }

    fn note(&mut self, method: &str, params: Json) -> serde_json::Result<()> {
        let changed = match method {
            "textDocument/didOpen" => {
                let TextDocumentItem { uri, version, text, .. } =
                    from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                let path = path_of(&uri);
                self.workspace.open.insert(path.clone(), Document { uri, version, text: Arc::new(Text::new(text)) });
                Some(path)
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = from_value(params)?;
                let path = path_of(&text_document.text_document_identifier.uri);
                let Some(document) = self.workspace.open.get_mut(&path) else { return Ok(()) };
                document.version = text_document.version;
                content_changes
                    .into_iter()
                    .for_each(|change| document.text = Arc::new(changed(&document.text, change)));
                Some(path)
            }
            "textDocument/didClose" => {
                let path = path_of(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri);
                self.workspace.open.remove(&path);
                self.projects.remove(&path);
                self.reports.forget(&path);
                Some(path)
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => None,
            _ => return Ok(()),
        };
        self.outdate(changed);
        Ok(())
    }

    /// Of all the games that have that file, or could come to. Without one, any file on the disk may have changed.
    fn outdate(&mut self, changed: Option<String>) {
        let is_apart = |project: &Project| {
            let has = |path: &String| {
                project.sources().is_some_and(|sources| sources.files.iter().any(|file| file.path == *path))
            };
            project.is_whole() && changed.as_ref().is_some_and(|path| !has(path))
        };
        self.projects.retain(|_, project| is_apart(project));
        self.unreported =
            self.workspace.open.keys().filter(|path| !self.projects.contains_key(*path)).cloned().collect();
        self.unreported.sort_by_key(|path| Some(path) == changed.as_ref());
    }

    fn answer(&mut self, method: &str, params: Json) -> Result<Json, Refusal> {
        match method {
            "textDocument/hover" => self.with::<HoverRequest, _>(params, |file, params| file.hover(params)),
            "textDocument/completion" => {
                self.with::<CompletionRequest, _>(params, |file, params| file.completion(params))
            }
            "textDocument/definition" => {
                self.with::<DefinitionRequest, _>(params, |file, params| file.definition(params))
            }
            "textDocument/references" => {
                self.with::<ReferencesRequest, _>(params, |file, params| file.references(params))
            }
            "textDocument/prepareRename" => {
                self.with::<PrepareRenameRequest, _>(params, |file, params| file.prepare_rename(params))
            }
            "textDocument/rename" => self.with::<RenameRequest, _>(params, |file, params| file.rename(params)),
            "textDocument/documentSymbol" => {
                self.with::<DocumentSymbolRequest, _>(params, |file, params| file.outline(params))
            }
            "textDocument/semanticTokens/full" => {
                self.with::<SemanticTokensRequest, _>(params, |file, params| file.colours(params))
            }
            "textDocument/formatting" => {
                self.with::<DocumentFormattingRequest, _>(params, |file, params| file.formatting(params))
            }
            "textDocument/codeLens" => self.with::<CodeLensRequest, _>(params, |file, params| file.code_lenses(params)),
            "textDocument/codeAction" => {
                self.with::<CodeActionRequest, _>(params, |file, params| file.code_actions(params))
            }
            "workspace/executeCommand" if params["command"] == RUN_EXAMPLE => {
                let (uri, title): (Uri, String) = from_value(params["arguments"].clone()).map_err(malformed)?;
                Ok(self.file(&uri).map_or(Json::Null, |file| file.run_example(&title)))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not something that this server does"))),
        }
    }

    fn with<R: Request<Result = Option<T>>, T: serde::Serialize>(
        &mut self,
        params: Json,
        answer: fn(&File, R::Params) -> Answer<T>,
    ) -> Result<Json, Refusal> {
        let uri: Uri = from_value(params["textDocument"]["uri"].clone()).map_err(malformed)?;
        let params = from_value(params).map_err(malformed)?;
        let result = self.file(&uri).map_or(Ok(None), |file| answer(&file, params));
        result.map(|result| json!(result)).map_err(|why| (ErrorCode::RequestFailed, why))
    }

    fn file(&mut self, uri: &Uri) -> Option<File<'_>> {
        let path = path_of(uri);
        self.report(&path);
        let (project, document) = (self.projects.get(&path)?, self.workspace.open.get(&path)?);
        Some(File { workspace: &self.workspace, reports: &self.reports, project, document })
    }
}

fn changed(text: &Text, change: TextDocumentContentChangeEvent) -> Text {
    match change {
        TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
            text.edited([(part.range, &*part.text)])
        }
        TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => Text::new(whole.text),
    }
}

fn malformed(error: serde_json::Error) -> Refusal {
    (ErrorCode::InvalidParams, error.to_string())
}
