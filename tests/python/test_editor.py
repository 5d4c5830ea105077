"""`houserule lsp` through the client of pygls, as several real editors describe themselves."""

import sys
from pathlib import Path

import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

COMMAND = [str(Path(sys.executable).with_name("houserule")), "lsp"]
URI = "untitled:Untitled-1"
DOCUMENT = types.TextDocumentIdentifier(URI)
TEXT = """game "🎲 Mine" extends breach
house far "Further" { replace define reach(card) = card.rnak }
define boom = count(players.hand.cards)
example "it begins" {
  expect boom > 0
}
"""


@pytest_lsp.fixture(
    params=["visual-studio-code", "neovim"], config=ClientServerConfig(server_command=COMMAND)
)
async def client(request, lsp_client: LanguageClient):
    capabilities = client_capabilities(request.param)
    await lsp_client.initialize_session(types.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


async def test_an_unsaved_file_is_mended_explored_and_run(client: LanguageClient):
    item = types.TextDocumentItem(URI, "houserule", 1, TEXT)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    while not client.diagnostics.get(URI):
        await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    (fault,) = client.diagnostics[URI]
    asked = types.CodeActionParams(DOCUMENT, fault.range, types.CodeActionContext([fault]))
    (edit,) = (await client.text_document_code_action_async(asked))[0].edit.changes[URI]
    assert edit.new_text == "rank"

    offered = await client.text_document_completion_async(
        types.CompletionParams(DOCUMENT, fault.range.start)
    )
    assert {"rank", "suit"} <= {one.label for one in offered}

    change = types.TextDocumentContentChangePartial(edit.range, edit.new_text)
    version = types.VersionedTextDocumentIdentifier(2, URI)
    client.text_document_did_change(types.DidChangeTextDocumentParams(version, [change]))
    hover = await client.text_document_hover_async(
        types.HoverParams(DOCUMENT, types.Position(1, 38))
    )
    assert not client.diagnostics[URI]
    assert "long_range" in hover.contents.value

    renamed = await client.text_document_rename_async(
        types.RenameParams(DOCUMENT, types.Position(2, 8), "held")
    )
    assert [one.range.start.line for one in renamed.changes[URI]] == [2, 4]

    outline = await client.text_document_document_symbol_async(types.DocumentSymbolParams(DOCUMENT))
    assert [one.name for one in outline[1:]] == ["far", "boom", "it begins"]

    (lens,) = await client.text_document_code_lens_async(types.CodeLensParams(DOCUMENT))
    run = types.ExecuteCommandParams(lens.command.command, lens.command.arguments)
    assert (await client.workspace_execute_command_async(run))["passed"]
