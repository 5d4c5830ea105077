//! The routes. Requests wait in a short queue for the room, which answers them one at a time.

use std::io;
use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use include_dir::{Dir, include_dir};
use serde_json::json;
use tokio::sync::oneshot;

use super::command::{Command, Refusal, Request};
use super::guard::{REPORT_POLICY, guard};
use super::room::Room;
use crate::limits;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

type Job = Box<dyn FnOnce(&mut Room) + Send>;
type Queue = SyncSender<Job>;

/// Answers requests until `stop` is set.
pub fn serve(listener: TcpListener, room: &mut Room, stop: &AtomicBool) -> io::Result<()> {
    let (queue, jobs) = mpsc::sync_channel::<Job>(limits::WAITING_REQUESTS);
    let routes = Router::new()
        .route("/", get(|| file(Path("index.html".to_string()))))
        .route("/page/{*name}", get(file))
        .route("/table", get(look).post(command))
        .route("/report", get(report))
        .fallback(async || refuse(StatusCode::NOT_FOUND, "there is no such page"))
        .layer(DefaultBodyLimit::max(limits::REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), guard))
        .with_state(queue);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let network = std::thread::spawn(move || {
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
    });
    while !stop.load(Ordering::Relaxed) {
        match jobs.recv_timeout(Duration::from_millis(100)) {
            Ok(job) => job(room),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return network.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }
    }
    Ok(())
}

pub fn refuse(status: StatusCode, why: &str) -> Response {
    (status, Json(json!({ "error": why }))).into_response()
}

async fn file(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match PAGE.get_file(&name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.contents()).into_response(),
        None => refuse(StatusCode::NOT_FOUND, "there is no such page"),
    }
}

async fn report(State(queue): State<Queue>) -> Response {
    in_turn(&queue, |room| match room.report() {
        Some(page) => ([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(page.to_string())).into_response(),
        None => refuse(StatusCode::NOT_FOUND, "no comparison has finished"),
    })
    .await
}

async fn look(queue: State<Queue>) -> Response {
    command(queue, Ok(Json(Request { version: None, command: Command::Look {} }))).await
}

async fn command(State(queue): State<Queue>, request: Result<Json<Request>, JsonRejection>) -> Response {
    let request = match request {
        Ok(Json(request)) => request,
        Err(rejection) => return refuse(rejection.status(), &rejection.body_text()),
    };
    in_turn(&queue, |room| match room.answer(request) {
        Ok(reply) => Json(reply).into_response(),
        Err(Refusal::Stale) => refuse(StatusCode::CONFLICT, "the table has changed"),
        Err(Refusal::Because(why)) => refuse(StatusCode::BAD_REQUEST, &why),
    })
    .await
}

async fn in_turn(queue: &Queue, work: impl FnOnce(&mut Room) -> Response + Send + 'static) -> Response {
    let (sender, answer) = oneshot::channel();
    let job = move |room: &mut Room| {
        // Nobody is waiting for a request that timed out or was given up.
        if !sender.is_closed() {
            let _ = sender.send(work(room));
        }
    };
    // A job that finds the queue full is dropped, and its sender with it.
    drop(queue.try_send(Box::new(job)));
    answer.await.unwrap_or_else(|_| refuse(StatusCode::SERVICE_UNAVAILABLE, "the table is busy"))
}
