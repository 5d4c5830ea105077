//! Keeps other sites out. Any page in the browser can send requests to a loopback port, or point its own name at one.

use std::net::IpAddr;
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// The lab's report is one file with its styles inside. It runs nothing and fetches nothing.
pub const REPORT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; sandbox";

pub const PICTURE_POLICY: &str = "default-src 'none'; sandbox";

#[derive(Clone)]
pub struct Site {
    pub port: u16,
    /// How the links begin, if there are invitations.
    pub origin: Option<String>,
    pub timeout: Duration,
}

pub async fn guard(State(site): State<Site>, request: Request, next: Next) -> Response {
    let mut response = match objection(request.headers(), request.uri().path(), &site) {
        Some(why) => refuse(StatusCode::FORBIDDEN, why),
        None => tokio::time::timeout(site.timeout, next.run(request)).await.unwrap_or_else(|_| too_slow()),
    };
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("cache-control", "no-store"),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        ("cross-origin-resource-policy", "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub fn too_slow() -> Response {
    refuse(StatusCode::REQUEST_TIMEOUT, "the request took too long")
}

pub fn refuse(status: StatusCode, why: &str) -> Response {
    (status, Json(json!({ "error": why }))).into_response()
}

fn objection(headers: &HeaderMap, path: &str, Site { port, origin, .. }: &Site) -> Option<&'static str> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST.as_str()).unwrap_or_default();
    let (name, named_port) = host.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((host, "80"));
    // Only a name can be pointed at this computer by someone else.
    let is_address = origin.is_some() && name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let is_direct =
        (is_address || name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && named_port == port.to_string();
    let is_announced = origin
        .as_deref()
        .and_then(|origin| origin.split_once("://"))
        .is_some_and(|(_, own)| own.eq_ignore_ascii_case(host));
    if !is_direct && !is_announced {
        return Some(match origin {
            Some(_) => {
                "the table does not answer to this name; behind a tunnel or proxy, give its address with `--url`"
            }
            None => "the table answers only to 127.0.0.1 and localhost, at its own port",
        });
    }
    let is_own = |from: &str| {
        from == format!("http://{host}") || origin.as_deref().is_some_and(|own| own.eq_ignore_ascii_case(from))
    };
    // A link from elsewhere may open the page, which holds nothing of the game.
    let is_the_page =
        path == "/" || path.strip_prefix("/seat/").is_some_and(|rest| !rest.trim_end_matches('/').contains('/'));
    let is_foreign = text(header::ORIGIN.as_str()).is_some_and(|from| !is_own(from))
        || (!is_the_page && text("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none"));
    is_foreign.then_some("the table answers only to its own page")
}
