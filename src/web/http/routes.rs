//! What each address gives.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::{self, FromRequest, Path, RawPathParams};
use axum::http::{StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use include_dir::{Dir, include_dir};

use super::connections::Deadline;
use super::door::{Door, Visitor, busy, not_found};
use super::guard::{PICTURE_POLICY, REPORT_POLICY, refuse, too_slow};
use crate::publish;
use crate::web::room::Answer;
use crate::web::room::command::{Command, Refusal, Request};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");
/// Proxies close a stream that stays silent.
const HEARTBEAT: Duration = Duration::from_secs(15);

pub fn all(door: Door) -> Router {
    let mut routes = Router::new();
    for root in ["", "/seat/{token}"] {
        routes = routes
            .route(&format!("{root}/"), get(|_: Visitor| file(Path("index.html".to_string()))))
            .route(&format!("{root}/table"), get(look).post(command))
            .route(&format!("{root}/report"), get(report))
            .route(&format!("{root}/picture/{{id}}"), get(picture));
    }
    // A messenger may drop the last slash of a link.
    let with_slash = async |_: Visitor, Path(token): Path<String>| Redirect::temporary(&format!("{token}/"));
    routes
        .route("/seat/{token}", get(with_slash))
        .route("/seat/{token}/events", get(events))
        .route("/page/{*name}", get(file))
        .fallback(async || not_found())
        .with_state(door)
}

/// These hold nothing of the game.
async fn file(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let shared = (name == "style/published.css").then_some(publish::STYLE.as_bytes());
    match shared.or_else(|| Some(PAGE.get_file(&name)?.contents())) {
        Some(contents) => ([(header::CONTENT_TYPE, kind)], contents).into_response(),
        None => not_found(),
    }
}

async fn report(visitor: Visitor) -> Response {
    let page = visitor.in_turn(|room, caller| match room.report(caller) {
        Some(page) => ([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(page.to_string())).into_response(),
        None => refuse(StatusCode::NOT_FOUND, "no comparison has finished"),
    });
    page.await.unwrap_or_else(|refusal| *refusal)
}

async fn picture(visitor: Visitor, named: RawPathParams) -> Response {
    let id: String = named.iter().filter(|(name, _)| *name == "id").map(|(_, id)| id).collect();
    let picture = visitor.in_turn(move |room, caller| {
        let Some(picture) = room.picture(caller, &id) else { return not_found() };
        let headers = [
            (header::CONTENT_TYPE, picture.media_type),
            (header::CONTENT_SECURITY_POLICY, PICTURE_POLICY),
            // Its address is a hash of its bytes.
            (header::CACHE_CONTROL, "private, max-age=86400, immutable"),
        ];
        (headers, picture.bytes.clone()).into_response()
    });
    picture.await.unwrap_or_else(|refusal| *refusal)
}

/// Each event is only a number that goes up. The page then asks for the table, as its own seat sees it.
async fn events(mut visitor: Visitor) -> Response {
    visitor.door.revisions.mark_changed();
    let next = async |mut visitor: Visitor| {
        visitor.door.revisions.changed().await.ok()?;
        visitor.caller()?;
        let revision = *visitor.door.revisions.borrow_and_update();
        Some((Ok::<_, Infallible>(Event::default().data(revision.to_string())), visitor))
    };
    let stream = Sse::new(futures_util::stream::unfold(visitor, next)).keep_alive(KeepAlive::new().interval(HEARTBEAT));
    // Without this, nginx holds events back.
    ([("x-accel-buffering", "no")], stream).into_response()
}

async fn look(visitor: Visitor) -> Response {
    answer(visitor, Request { version: None, command: Command::Look {} }).await
}

async fn command(
    visitor: Visitor,
    Extension(Deadline(deadline)): Extension<Deadline>,
    request: extract::Request,
) -> Response {
    match tokio::time::timeout_at(deadline, Json::from_request(request, &())).await {
        Ok(Ok(Json(request))) => answer(visitor, request).await,
        Ok(Err(rejection)) => refuse(rejection.status(), &rejection.body_text()),
        Err(_) => too_slow(),
    }
}

async fn answer(visitor: Visitor, request: Request) -> Response {
    let reply = match visitor.in_turn(|room, caller| room.answer(caller, request)).await {
        Ok(Ok(Answer::Now(reply))) => Ok(reply),
        Ok(Ok(Answer::Later(work))) => tokio::task::spawn_blocking(work).await.unwrap_or(Err(Refusal::Busy)),
        Ok(Err(refusal)) => Err(refusal),
        Err(response) => return *response,
    };
    match reply {
        Ok(reply) => Json(reply).into_response(),
        Err(Refusal::Stale) => refuse(StatusCode::CONFLICT, "the table has changed"),
        Err(Refusal::OnlyTheHost) => refuse(StatusCode::FORBIDDEN, "only the host can do that"),
        Err(Refusal::Busy) => busy(),
        Err(Refusal::Because(why)) => refuse(StatusCode::BAD_REQUEST, &why),
    }
}
